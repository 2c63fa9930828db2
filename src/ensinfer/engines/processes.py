"""Other programs, run so that they never outlive the job."""

import contextlib
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from ensinfer.errors import MethodError


@contextlib.contextmanager
def cleaning_up_on_termination() -> Iterator[None]:
    """Schedulers stop jobs by SIGTERM, which by default skips every `finally`."""
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def run_program(arguments: Sequence[str], folder: Path, if_missing: str) -> None:
    """Without a shell. Its output goes to the job's log."""
    import psutil

    try:
        process = psutil.Popen(list(arguments), cwd=folder, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        raise MethodError(f"the program {arguments[0]!r} was not found. {if_missing}") from None
    try:
        with cleaning_up_on_termination():
            status = process.wait()
    except BaseException:
        with contextlib.suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
        raise
    if status:
        raise MethodError(f"{arguments[0]} ended with status {int(status)}")
