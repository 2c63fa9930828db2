"""What an ensemble has to beat."""

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.models.base import Model, RowScorer, State, learns_nothing
from ensinfer.ranking import Ranking


def _scores_of_method(state: State, evidence: Evidence, training: Training) -> RowScorer:
    return evidence.scores[int(state["method"])].__getitem__


def _popularity(state: State, evidence: Evidence, training: Training) -> RowScorer:
    shares = training.edges.sum(axis=0) / len(training.regulators)
    return lambda rows: np.tile(shares, (len(rows), 1))


def single_method(name: str, position: int) -> Model:
    return Model(name, "", lambda *_: {"method": np.array(position)}, _scores_of_method, needs_labels=False)


def _best_on_training(evidence: Evidence, training: Training, seed: int) -> State:
    labels = training.edges[training.known]
    precisions = [Ranking.of(scores[training.known], labels).average_precision for scores in evidence.scores]
    return {"method": np.array(np.argmax(precisions))}


BASELINES = {
    model.name: model
    for model in (
        Model(
            "best_single",
            "The method that is best on the training regulators.",
            _best_on_training,
            _scores_of_method,
        ),
        Model(
            "popularity",
            "The share of training regulators that bind the target. Uses no expression data.",
            learns_nothing,
            _popularity,
        ),
    )
}
