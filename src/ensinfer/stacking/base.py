"""What a level-2 model is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.training import Training

State = dict[str, np.ndarray]  # what a model has learnt: plain arrays, so that it is stored without pickle

PAIRS_AT_ONCE = 2**17


@dataclass(frozen=True)
class Model:
    name: str
    summary: str
    fit: Callable[[Evidence, Training, int], State]
    score: Callable[[State, Evidence, np.ndarray], np.ndarray]  # of pairs, by flat position
    needs_labels: bool = True

    def predict(self, state: State, evidence: Evidence, regulators: np.ndarray) -> np.ndarray:
        """These regulators x all genes, scored in blocks so that memory stays flat."""
        genes = evidence.scores.shape[2]
        scores = np.empty((len(regulators), genes))
        step = max(1, PAIRS_AT_ONCE // genes)
        for start in range(0, len(regulators), step):
            pairs = regulators[start : start + step, None] * genes + np.arange(genes)
            scores[start : start + step] = self.score(state, evidence, pairs.ravel()).reshape(-1, genes)
        return scores


def at(cube: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Pairs x layers, from layers x regulators x genes."""
    return cube.reshape(len(cube), -1).take(pairs, axis=1).T


def tail(quantiles: np.ndarray) -> np.ndarray:
    """Stretches the top of a ranking, where the edges are: the best tenth starts at 2.3, the best hundredth at 4.6."""
    return -np.log1p(-quantiles)
