"""Threads that share out rounds of short jobs, without the GIL.

A round may take only some microseconds, which is less than a thread takes to wake. So a thread spins for a moment
before it sleeps, and the caller takes on every job that no other thread has begun.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.stdint cimport uint64_t

from threading import Thread

cdef extern from "pythread.h" nogil:
    int PyThread_acquire_lock_timed(PyThread_type_lock lock, long long microseconds, int is_interruptible)

cdef enum:
    SPINS = 2000  # About 50 microseconds.
    MICROSECONDS_BETWEEN_CHECKS = 10_000
    MICROSECONDS_WHILE_CLOSING = 200
    NO_JOB = -1
    CLOSED = -2


@cython.final
cdef class ThreadPool:
    """Serves one `with` block. Its end waits for any job that is still running, so cancel those after an exception."""

    def __cinit__(self, int size, int jobs, limits):
        self.size, self.jobs, self.limits, self.threads = min(size, jobs), jobs, limits, []
        self.mutex = _new_lock()
        for thread in range(self.size):
            self.signals[thread] = _new_lock()
            PyThread_acquire_lock(self.signals[thread], WAIT_LOCK)

    def __dealloc__(self):
        for thread in range(self.size):
            PyThread_free_lock(self.signals[thread])
        PyThread_free_lock(self.mutex)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        with nogil:
            _close(self)
        self.error = None
        while self.threads:
            self.threads.pop().join()

    cdef int run(self, Job job, void* context) except -1 nogil:
        """Calls `job` once with each number below `jobs`. After an exception, the pool must be closed."""
        if not self.is_started:
            with gil:
                _start_threads(self)
        _acquire(self.mutex)
        self.job, self.context = job, context
        self.unclaimed, self.unfinished = ~<uint64_t> 0 >> (MOST_JOBS - self.jobs), self.jobs
        _wake_idle(self)
        PyThread_release_lock(self.mutex)
        _take_jobs(self, 0)
        if not _spin(self.signals[0]):
            while not PyThread_acquire_lock_timed(self.signals[0], MICROSECONDS_BETWEEN_CHECKS, False):
                with gil:
                    PyErr_CheckSignals()
            _acquire(self.mutex)  # ThreadSanitizer does not see that a timed wait orders the threads too.
            PyThread_release_lock(self.mutex)
        if self.has_failed:
            with gil:
                raise self.error
        return 0

    def serve(self, int thread):
        try:
            with self.limits.uninterrupted(), nogil:
                while _take_jobs(self, thread) != CLOSED:
                    _acquire(self.signals[thread])
        except BaseException as error:
            self.error = error
            with nogil:
                _fail(self, thread)


cdef int _start_threads(ThreadPool self) except -1:
    self.is_started = True
    for number in range(1, self.size):
        thread = Thread(target=self.serve, args=(number,), name="planner-search", daemon=True)
        try:
            thread.start()
        except RuntimeError:
            break  # The system allows no more threads, and the others take on their jobs.
        self.threads.append(thread)
    return 0


cdef int _take_jobs(ThreadPool self, int thread) except -3 nogil:
    """Returns NO_JOB or CLOSED."""
    cdef int job = _claim(self, thread, False)
    while job >= 0:
        self.job(self.context, job, thread)
        job = _claim(self, thread, True)
    return job


cdef int _claim(ThreadPool self, int thread, bint has_finished_one) noexcept nogil:
    """A thread begins with the same jobs in each round, since their data is in its cache."""
    cdef int job = thread * self.jobs // self.size
    _acquire(self.mutex)
    if has_finished_one and not self.has_failed:
        self.unfinished -= 1
        if self.unfinished == 0:
            PyThread_release_lock(self.signals[0])
    if self.is_closing:
        job = CLOSED
    elif self.unclaimed:
        while not self.unclaimed >> job & 1:
            job = (job + 1) % self.jobs
        self.unclaimed ^= <uint64_t> 1 << job
    else:
        job = NO_JOB
        self.idle |= <uint64_t> 1 << thread
    self.busy = self.busy & ~(<uint64_t> 1 << thread) | <uint64_t> (job >= 0) << thread
    PyThread_release_lock(self.mutex)
    return job


cdef void _close(ThreadPool self) noexcept nogil:
    """Waits for the other threads' jobs. A `join` could be interrupted, and their context then freed under them."""
    _acquire(self.mutex)
    self.is_closing = True
    _wake_idle(self)
    while self.busy >> 1:
        PyThread_release_lock(self.mutex)
        PyThread_acquire_lock_timed(self.signals[0], MICROSECONDS_WHILE_CLOSING, False)
        _acquire(self.mutex)
    PyThread_release_lock(self.mutex)


cdef void _fail(ThreadPool self, int thread) noexcept nogil:
    """Ends the round at once."""
    _acquire(self.mutex)
    self.busy &= ~(<uint64_t> 1 << thread)
    if not (self.has_failed or self.is_closing):
        self.has_failed, self.unclaimed = True, 0
        PyThread_release_lock(self.signals[0])
    PyThread_release_lock(self.mutex)


cdef void _wake_idle(ThreadPool self) noexcept nogil:
    cdef int thread
    for thread in range(1, self.size):
        if self.idle >> thread & 1:
            PyThread_release_lock(self.signals[thread])
    self.idle = 0


cdef bint _spin(PyThread_type_lock lock) noexcept nogil:
    for _ in range(SPINS):
        if PyThread_acquire_lock(lock, NOWAIT_LOCK):
            return True
    return False


cdef void _acquire(PyThread_type_lock lock) noexcept nogil:
    if not _spin(lock):
        PyThread_acquire_lock(lock, WAIT_LOCK)


cdef PyThread_type_lock _new_lock() except NULL:
    cdef PyThread_type_lock lock = PyThread_allocate_lock()
    if lock == NULL:
        raise MemoryError
    return lock
