"""What a level-2 model is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.training import Training

State = dict[str, np.ndarray]  # what a model has learnt: plain arrays, so that it is stored without pickle
RowScorer = Callable[[np.ndarray], np.ndarray]  # some regulators -> their scores for all genes

PAIRS_AT_ONCE = 2**17


@dataclass(frozen=True)
class Model:
    name: str
    summary: str
    fit: Callable[[Evidence, Training, int], State]
    scorer: Callable[[State, Evidence, Training], RowScorer]
    needs_labels: bool = True
    needs_network: bool = False  # looks at other pairs than the one it scores

    def predict(self, state: State, evidence: Evidence, training: Training, regulators: np.ndarray) -> np.ndarray:
        """These regulators x all genes."""
        score = self.scorer(state, evidence, training)
        return np.concatenate([score(rows) for rows in row_blocks(regulators, evidence)])


def row_blocks(regulators: np.ndarray, evidence: Evidence) -> list[np.ndarray]:
    """Few enough regulators at a time for their features to stay small, whatever the data's size."""
    step = max(1, PAIRS_AT_ONCE // evidence.scores.shape[2])
    return [regulators[start : start + step] for start in range(0, len(regulators), step)]


def at(cube: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Pairs x layers, from layers x regulators x genes and flat positions."""
    return cube.reshape(len(cube), -1).take(pairs, axis=1).T


def tail(quantiles: np.ndarray) -> np.ndarray:
    """Stretches the top of a ranking, where the edges are: the best tenth starts at 2.3, the best hundredth at 4.6."""
    return -np.log(1 - quantiles)
