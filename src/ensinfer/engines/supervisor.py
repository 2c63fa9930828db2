"""A method in a process of its own, so that a crash or a time limit ends in a message rather than in silence."""

import multiprocessing
import signal
import traceback
from collections.abc import Callable
from typing import Any

from ensinfer.engines.processes import cleaning_up_on_termination
from ensinfer.errors import InputError, MethodError

SECONDS_TO_CLEAN_UP = 15


def _child(work: Callable[[], None], report: Any) -> None:
    try:
        work()
    except KeyboardInterrupt:
        report.send("it was interrupted")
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
    child.start()
    try:
        with cleaning_up_on_termination():
            child.join(minutes and 60 * minutes)
        if child.is_alive():
            return f"it exceeded its time limit of {minutes:g} min"
    except KeyboardInterrupt:
        child.join(2)  # from a terminal it has had the same signal, and is removing its container
        raise
    finally:
        child.terminate()
        child.join(SECONDS_TO_CLEAN_UP)
        child.kill()
    if child.exitcode and child.exitcode < 0:
        return f"it was ended by {signal.Signals(-child.exitcode).name}" + ", as when memory runs out" * (
            child.exitcode == -9
        )
    return reports.recv() if reports.poll() else f"it ended with status {child.exitcode}" if child.exitcode else ""
