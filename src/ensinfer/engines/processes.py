"""Other programs, run so that they never outlive the job."""

import contextlib
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ensinfer.errors import MethodError


def run_program(arguments: Sequence[str], folder: Path, if_missing: str) -> None:
    """Without a shell. Its output goes to the job's log."""
    import psutil

    try:
        process = psutil.Popen(list(arguments), cwd=folder, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        raise MethodError(f"the program {arguments[0]!r} was not found. {if_missing}") from None
    try:
        status = process.wait()
    except BaseException:
        with contextlib.suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
        raise
    if status:
        raise MethodError(f"{arguments[0]} ended with status {int(status)}")
