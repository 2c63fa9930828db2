"""The errors that users are meant to see: a message, never a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A file, setting or argument cannot be used. The message names it and the cause."""


class NotApplicableError(InputError):
    """A method or model cannot work on this data set. The workflow skips it and reports why."""


class MethodError(RuntimeError):
    """A method, or the program or container behind it, failed."""


def some(names: Iterable[object], limit: int = 5) -> str:
    """The first few names, for a message."""
    listed = [repr(str(name)) for name in names]
    rest = f" and {len(listed) - limit} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + rest


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices."""
    choices = list(choices)
    close = get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices) or '(none)'}")
