"""What commands say while they run, and how they end when something is wrong."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ensinfer.errors import InputError, MethodError

if TYPE_CHECKING:
    from ensinfer.inputs.dataset import Note

SECONDS_BETWEEN_REPORTS = 10


def say(text: str) -> None:
    """To standard error, with control characters from users' files made harmless."""
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)


def warn_about(notes: Iterable[Note]) -> None:
    for note in notes:
        if note.warning:
            say(f"Warning: {note.text}")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class ProgressLines:
    """A line every few seconds with the time remaining. Lines suit logs and parallel jobs, where bars do not."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.stage_start = self.last_report = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done == total:
            self.stage_start = now
        elif now - self.last_report >= SECONDS_BETWEEN_REPORTS:
            self.last_report = now
            remaining = (now - self.stage_start) * (total - done) / done
            say(f"{self.label}: {done / total:.0%} done, about {duration(remaining)} left")


def run_guarded(command: Callable[[], object]) -> None:
    """Faults in the input or the file system end with one message. Anything else is our bug, and shows as one."""
    # We make our own threads. Idle BLAS ones would spin beside them.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    gc.set_threshold(100_000)  # loading a library makes that many objects, and no garbage
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        command()
    except (InputError, MethodError) as error:
        say(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        say(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
        sys.exit(2)
    finally:
        gc.freeze()  # or Python takes a tenth of a second to dismantle the libraries
