"""What a level-2 model is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.features.base import row_blocks
from ensinfer.features.training import Training

State = dict[str, np.ndarray]  # what a model has learnt: plain arrays, so that it is stored without pickle
RowScorer = Callable[[np.ndarray], np.ndarray]  # some regulators -> their scores for all genes


@dataclass(frozen=True)
class Model:
    name: str
    summary: str
    fit: Callable[[Evidence, Training, int], State]
    scorer: Callable[[State, Evidence, Training], RowScorer]
    needs_labels: bool = True
    needs_network: bool = False  # looks at other pairs than the one it scores
    # The features that it learnt from, and that other data lack.
    lacking: Callable[[State, Evidence, Training], list[str]] = lambda *_: []
    uses_own_targets: bool = False  # in the final network, regulators with known edges are ranked from those too
    from_expression_alone: str | None = None  # the model that it is always shown beside
    batch: str | None = None  # the job in which it is evaluated, if not one of its own

    def predict(self, state: State, evidence: Evidence, training: Training, regulators: np.ndarray) -> np.ndarray:
        """These regulators x all genes."""
        score = self.scorer(state, evidence, training)
        return np.concatenate([score(rows) for rows in row_blocks(regulators, evidence)])

    def fit_and_predict(
        self, evidence: Evidence, training: Training, regulators: np.ndarray, seed: int
    ) -> tuple[State, np.ndarray]:
        """The only way in which labels reach a model: those of `training`, and nothing of the rest."""
        state = self.fit(evidence, training, seed)
        return state, self.predict(state, evidence, training, regulators)


def learns_nothing(evidence: Evidence, training: Training, seed: int) -> State:
    return {}
