"""How a game's end is kept and reported. A limit or Ctrl-C loses none of the moves played."""

from argparse import Namespace
from typing import Any, NamedTuple

from planner.cli import output, targets
from planner.cli.signals import exit_code
from planner.language.diagnostics import InputError, counted, number_text
from planner.play.session import RECORD_SIGNATURE
from planner.system.files import OutputFile
from planner.system.limits import limit_of


class GameReport(NamedTuple):
    domain: str
    fields: dict[str, Any]  # What `--json` prints.
    text: str  # The moves.
    evidence: str = ""  # The traceback of a user's agent.
    signal: int | None = None  # The exit code, if a signal ended the game.

    def cut_short(self, stop: BaseException | None) -> "GameReport":
        """With the status that every command gives for one of `STOPS`."""
        if stop is None:
            return self
        if isinstance(stop, KeyboardInterrupt):
            fields = self.fields | output.error_fields(InputError("interrupted"))
            return self._replace(fields=fields, signal=exit_code(stop))
        return self._replace(fields=self.fields | {"status": "gave-up", "limit": limit_of(stop)})

    def verdict(self) -> str:
        fields = self.fields
        status = "interrupted" if self.signal else fields["status"]
        status = output.gave_up_text(fields["limit"]) if "limit" in fields else status
        counts = [f"cost {number_text(fields['cost'])}", counted(fields["replans"], "replan")]
        if "expanded" in fields:
            counts.append(f"{counted(fields['expanded'], 'state')} expanded")
        return f"{status} after {counted(fields['turns'], 'turn')}; {', '.join(counts)}"

    def print(self, as_json: bool) -> int:
        output.finish(as_json, self.fields, self.text)
        if self.evidence:
            output.note(self.evidence)
        if self.signal or not as_json:
            output.note(f"{self.domain}: {self.verdict()}")
        if "reason" in self.fields:
            output.note(self.fields["reason"])
        return self.signal or output.EXIT_FOR_STATUS[self.fields["status"]]


def record_file(args: Namespace) -> OutputFile | None:
    """The file of `--record`, if one was given."""
    return None if args.record is None else targets.output_file(args, args.record, RECORD_SIGNATURE)
