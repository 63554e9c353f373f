cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport uint64_t

cdef enum:
    MOST_JOBS = 64  # Of a round, and so of threads too. Each has a bit in a word.

ctypedef int (*Job)(void* context, int job, int thread) except -1 nogil


@cython.final
cdef class ThreadPool:
    cdef int size  # The caller's thread is number 0, and counts.
    cdef int jobs
    cdef Job job
    cdef void* context
    cdef object limits, error
    cdef list threads
    cdef bint is_started
    cdef PyThread_type_lock[MOST_JOBS] signals  # Each thread waits on its own.
    cdef PyThread_type_lock mutex  # Guards what follows.
    cdef uint64_t unclaimed  # Jobs.
    cdef uint64_t idle, busy  # Threads that wait for a signal, and those with a job in hand.
    cdef int unfinished
    cdef bint has_failed, is_closing

    cdef int run(self, Job job, void* context) except -1 nogil
