"""One method's result."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer import storage
from ensinfer.errors import MethodError
from ensinfer.inputs.dataset import Dataset


@dataclass(frozen=True)
class Scores:
    method: str
    values: np.ndarray  # regulators x targets, float32; empty if skipped
    signed: bool = False
    parameters: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    engine: str = "native"
    ours: bool = True  # computed by our implementation, which the pretrained model knows
    skipped: str = ""  # why there are no values
    failed: bool = False

    @classmethod
    def skip(cls, method: str, reason: str, failed: bool = False) -> "Scores":
        return cls(method, np.empty((0, 0), np.float32), skipped=reason, failed=failed)

    @classmethod
    def checked(
        cls,
        method: str,
        values: np.ndarray,
        dataset: Dataset,
        signed: bool,
        parameters: dict[str, Any],
        targets: np.ndarray | None = None,
    ) -> "Scores":
        """In single precision, with self-pairs at 0."""
        targets = np.arange(len(dataset.genes)) if targets is None else targets
        values = values.astype(np.float32, order="C")
        values[dataset.regulators[:, None] == targets] = 0
        if not np.isfinite(values).all():
            target = dataset.genes[targets[np.argmin(np.isfinite(values).all(axis=0))]]
            raise MethodError(f"{method} gave the target {target!r} a score that is not finite")
        return cls(method, values, signed, parameters)

    @classmethod
    def join(cls, shards: list["Scores"]) -> "Scores":
        if incomplete := [shard for shard in shards if shard.skipped]:
            return incomplete[0]
        values = np.hstack([shard.values for shard in shards]) if len(shards) > 1 else shards[0].values
        return replace(shards[0], values=values, seconds=sum(shard.seconds for shard in shards))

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
