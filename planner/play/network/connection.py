"""One end of the socket game's connection."""

import socket
from contextlib import suppress

_DRAIN_SECONDS, _DRAIN_READS = 0.2, 5


class PeerGone(Exception):
    """The other side has closed the connection or fallen silent. `orderly` is a close between messages."""

    def __init__(self, what: str, *, orderly: bool = False) -> None:
        super().__init__(what)
        self.orderly = orderly


class Connection:
    def __init__(self, connection: socket.socket, timeout: float) -> None:
        self._socket, self._timeout = connection, timeout
        connection.settimeout(timeout)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except TimeoutError:
            raise PeerGone(f"read nothing for {self._timeout:g} s") from None
        except OSError:
            raise PeerGone("closed the connection", orderly=True) from None

    def receive(self, size: int) -> bytes:
        """Exactly `size` bytes, in however many pieces they come."""
        data = b""
        while len(data) < size:
            try:
                if hasattr(socket, "TCP_QUICKACK"):  # A peer that writes byte by byte waits for each ACK.
                    self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
                piece = self._socket.recv(size - len(data))
            except TimeoutError:
                raise PeerGone(f"sent nothing for {self._timeout:g} s") from None
            except OSError:
                piece = b""
            if not piece and data:
                raise PeerGone(f"closed the connection after {len(data)} of a view's {size} bytes")
            if not piece:
                raise PeerGone("closed the connection", orderly=True)
            data += piece
        return data

    def close(self) -> None:
        """Closing with input unread would reset the connection, and the peer could lose what was last sent."""
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            self._socket.settimeout(_DRAIN_SECONDS)
            for _ in range(_DRAIN_READS):
                if not self._socket.recv(1 << 16):
                    break
