"""Threads within one job. BLAS stays single-threaded, so results and load do not depend on its choices."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from threadpoolctl import threadpool_limits

Progress = Callable[[int, int], None]  # (done, all)

_job: ContextVar[tuple[int, Progress | None]] = ContextVar("job", default=(1, None))


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def using(threads: int, progress: Progress | None = None) -> Iterator[None]:
    """Let `each` use this many threads. Work inside `each` is not split again."""
    token = _job.set((threads, progress))
    try:
        with threadpool_limits(1):
            yield
    finally:
        _job.reset(token)


def each[Item, Result](function: Callable[[Item], Result], items: Sequence[Item] | Any) -> Iterator[Result]:
    """`map`, in order, on the job's threads."""
    threads, progress = _job.get()
    if threads == 1 and progress is None:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        with threadpool_limits(1):  # again, for libraries that were loaded since
            for done, result in enumerate(pool.map(function, items), 1):
                if progress:
                    progress(done, len(items))
                yield result
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C must not wait for the whole queue
