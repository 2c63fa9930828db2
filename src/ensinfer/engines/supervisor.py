"""A method in a process of its own, so that a crash or a time limit ends in a message rather than in silence."""

import multiprocessing
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any

from ensinfer.errors import InputError, MethodError

SECONDS_TO_CLEAN_UP = 15


def _exit_cleanly(number: int, _: object) -> None:
    """Schedulers stop jobs by SIGTERM, which by default skips every `finally`. A second one must not cut in."""
    for stopping in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stopping, signal.SIG_IGN)
    sys.exit(128 + number)


def _child(work: Callable[[], None], report: Any) -> None:
    try:
        work()
    except (MethodError, InputError, OSError) as error:
        report.send(str(error)[:2000])
    except Exception as error:
        traceback.print_exc()  # a fault in the method's code, whose author will want this in the log
        report.send(f"{type(error).__name__}: {error}"[:2000])


def supervise(work: Callable[[], None], minutes: float | None) -> str:
    """Why the work failed; empty if it did not."""
    forking = multiprocessing.get_context("fork")
    reports, report = forking.Pipe(duplex=False)
    child = forking.Process(target=_child, args=(work, report))
    for stopping in (signal.SIGTERM, signal.SIGINT):  # the child inherits these
        signal.signal(stopping, _exit_cleanly)
    child.start()
    try:
        child.join(minutes and 60 * minutes)
        if child.is_alive():
            return f"it exceeded its time limit of {minutes:g} min"
    finally:
        # Repeated, as a signal that one of a library's threads takes does not wake the waiting main thread.
        for _ in range(SECONDS_TO_CLEAN_UP):
            child.terminate()
            child.join(1)
        child.kill()
    if child.exitcode and child.exitcode < 0:
        return f"it was ended by {signal.Signals(-child.exitcode).name}" + ", as when memory runs out" * (
            child.exitcode == -9
        )
    return reports.recv() if reports.poll() else f"it ended with status {child.exitcode}" if child.exitcode else ""
