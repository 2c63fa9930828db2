"""One method's result."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer import storage


@dataclass(frozen=True)
class Scores:
    method: str
    values: np.ndarray  # regulators x targets, float32; empty if skipped
    signed: bool = False
    parameters: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    skipped: str = ""  # why there are no values

    @classmethod
    def skip(cls, method: str, reason: str) -> "Scores":
        return cls(method, np.empty((0, 0), np.float32), skipped=reason)

    @property
    def strength(self) -> np.ndarray:
        """What pairs are ranked by."""
        return np.abs(self.values) if self.signed else self.values

    @property
    def record(self) -> dict[str, Any]:
        """All but the values."""
        return {key: value for key, value in vars(self).items() if key != "values"}

    def save(self, path: Path) -> None:
        storage.save(path, "scores", {"record": self.record}, {"values": self.values})

    @classmethod
    def load(cls, path: Path) -> "Scores":
        with storage.opened(path, "scores") as (header, arrays):
            return cls(values=arrays["values"], **header["record"])
