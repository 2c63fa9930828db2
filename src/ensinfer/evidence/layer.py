"""One source's evidence on every pair: a method's scores, a motif's occupancy, an outside network."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer import storage
from ensinfer.errors import MethodError
from ensinfer.inputs.dataset import Dataset, Note


@dataclass(frozen=True)
class Origin:
    """How a layer was made, or why it could not be."""

    parameters: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    engine: str = "native"
    ours: bool = True  # computed by our implementation, which the pretrained model knows
    bayes_factors: bool = False  # strengths are ln(1 + Bayes factor), which add to log-odds
    trust: float | None = None  # for those from outside the samples: how far they passed a test of their own, 0 to 1
    skipped: str = ""  # why there are no values
    failed: bool = False
    from_expression: bool = True
    had_priors: bool = False
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def from_header(cls, stored: dict[str, Any]) -> Origin:
        return replace(cls(**stored), notes=[Note(*note) for note in stored.get("notes", [])])


@dataclass(frozen=True)
class Layer:
    name: str
    values: np.ndarray  # regulators x targets, float32; empty if skipped
    signed: bool = False  # values carry the sign of the effect, and their magnitude ranks
    measured: np.ndarray | None = None  # the pairs that the source speaks of; None if that is all of them
    origin: Origin = field(default_factory=Origin)

    @classmethod
    def skip(cls, name: str, reason: str, failed: bool = False) -> Layer:
        return cls(name, np.empty((0, 0), np.float32), origin=Origin(skipped=reason, failed=failed))

    @classmethod
    def silent(cls, name: str, shape: tuple[int, ...]) -> Layer:
        """One that has measured no pair."""
        return cls(name, np.zeros(shape, np.float32), measured=np.zeros(shape, bool))

    @classmethod
    def checked(
        cls, name: str, values: np.ndarray, dataset: Dataset, signed: bool, targets: np.ndarray | None = None
    ) -> Layer:
        """In single precision, with self-pairs at 0."""
        targets = np.arange(len(dataset.genes)) if targets is None else targets
        values = values.astype(np.float32, order="C")
        values[dataset.regulators[:, None] == targets] = 0
        if not np.isfinite(values).all():
            target = dataset.genes[targets[np.argmin(np.isfinite(values).all(axis=0))]]
            raise MethodError(f"{name} gave the target {target!r} a score that is not finite")
        return cls(name, values, signed)

    @classmethod
    def join(cls, shards: list[Layer]) -> Layer:
        if incomplete := [shard for shard in shards if shard.origin.skipped]:
            return incomplete[0]
        if len(shards) == 1:
            return shards[0]
        whole = replace(shards[0], values=np.hstack([shard.values for shard in shards]))
        return whole.noting(seconds=sum(shard.origin.seconds for shard in shards))

    def noting(self, **origin: Any) -> Layer:
        return replace(self, origin=replace(self.origin, **origin))

    def padded(self, shape: tuple[int, ...]) -> Layer:
        """For a data set with regulators that lack expression. They come last, and their pairs are not measured."""
        if self.values.shape == shape:
            return self
        widths = [(0, whole - part) for whole, part in zip(shape, self.values.shape, strict=True)]
        measured = np.ones(self.values.shape, bool) if self.measured is None else self.measured
        return replace(self, values=np.pad(self.values, widths), measured=np.pad(measured, widths))

    @property
    def strength(self) -> np.ndarray:
        """What pairs are ranked by."""
        return np.abs(self.values) if self.signed else self.values

    def save(self, path: Path) -> None:
        save_layers(path, [self])

    @classmethod
    def load(cls, path: Path) -> Layer:
        return load_layers(path)[0]


def save_layers(path: Path, layers: Sequence[Layer]) -> None:
    records = [{"method": layer.name, "signed": layer.signed, **asdict(layer.origin)} for layer in layers]
    arrays = {f"values{number or ''}": layer.values for number, layer in enumerate(layers)}
    arrays |= {f"measured{number}": one.measured for number, one in enumerate(layers) if one.measured is not None}
    storage.save(path, "scores", {"records": records}, arrays)


def load_layers(path: Path) -> list[Layer]:
    with storage.opened(path, "scores") as (header, arrays):
        records = header["records"] if "records" in header else [header["record"]]  # version 1 held one layer
        return [
            Layer(
                record.pop("method"),
                arrays[f"values{number or ''}"],
                record.pop("signed"),
                arrays.get(f"measured{number}"),
                Origin.from_header(record),
            )
            for number, record in enumerate(records)
        ]
