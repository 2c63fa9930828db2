"""Ensemble inference of gene regulatory networks. From Python, use `infer` and `run`."""

from typing import TYPE_CHECKING, Any

from ensinfer.errors import InputError

if TYPE_CHECKING:
    from ensinfer.api import Result, infer, run

__version__ = "0.2.0"
__all__ = ["InputError", "Result", "infer", "run"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that commands and jobs start without pandas."""
    if name not in __all__:
        raise AttributeError(f"module 'ensinfer' has no attribute {name!r}")
    from ensinfer import api

    return getattr(api, name)
