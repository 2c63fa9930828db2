"""What a block of features is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.training import Training

# Each is regulators x genes, or a column or a row that broadcasts to that.
Features = dict[str, np.ndarray]
RowFeatures = Callable[[np.ndarray], Features]  # some regulators -> their features for all genes

PAIRS_AT_ONCE = 2**17


class WeightPrior(NamedTuple):
    """The Gaussian prior of one weight."""

    mean: float
    spread: float
    lowest: float = -np.inf
    family: str = ""  # the weights of a family share a spread, which is learnt with them


SMALL_EFFECT = WeightPrior(0, 0.1, family="context")


@dataclass(frozen=True)
class Block:
    name: str
    # (evidence, the blended score, labels) -> the features, or None if the data lack what they are made of
    prepare: Callable[[Evidence, ScoreMatrix, Training], RowFeatures | None]
    reads_labels_of: Literal["nobody", "other regulators"] = "nobody"
    from_expression: bool = True  # made of the layers and the expression data, and of nothing else
    prior: WeightPrior = SMALL_EFFECT
    other_priors: Mapping[str, WeightPrior] = field(default_factory=dict)  # by feature

    def features(self, evidence: Evidence, blend: ScoreMatrix, training: Training) -> RowFeatures | None:
        """A block that declares no labels is shown none."""
        return self.prepare(
            evidence, blend, training.without_labels() if self.reads_labels_of == "nobody" else training
        )

    def prior_of(self, feature: str) -> WeightPrior:
        return self.other_priors.get(feature, self.prior)


def row_blocks(regulators: np.ndarray, evidence: Evidence) -> list[np.ndarray]:
    """Few enough regulators at a time for their features to stay small, whatever the data's size."""
    step = max(1, PAIRS_AT_ONCE // evidence.candidates.shape[1])
    return [regulators[start : start + step] for start in range(0, len(regulators), step)]


def as_table(features: Features, shape: tuple[int, int], kept: np.ndarray | None = None) -> np.ndarray:
    """Pairs x features, for all pairs or for those kept."""
    table = np.empty((len(features), shape[0] * shape[1] if kept is None else np.count_nonzero(kept)), np.float32)
    at = slice(None) if kept is None else np.flatnonzero(kept)
    for row, values in zip(table, features.values(), strict=True):
        row[:] = np.broadcast_to(values, shape).ravel()[at]
    return table.T
