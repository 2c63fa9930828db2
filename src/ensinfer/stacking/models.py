"""The registry of level-2 models."""

from collections.abc import Callable

import numpy as np

from ensinfer.errors import unknown
from ensinfer.stacking import learners
from ensinfer.stacking.base import Model, State, at, tail
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.training import Training


def raw_scores(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    return at(evidence.scores, pairs)


def tail_ranks(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    return tail(at(evidence.ranks, pairs))


def classifier(
    name: str,
    summary: str,
    fit: Callable[[np.ndarray, np.ndarray, np.ndarray, int], State],
    score: Callable[[State, np.ndarray], np.ndarray],
    most_pairs: int,
    features: Callable[[Evidence, np.ndarray], np.ndarray] = tail_ranks,
) -> Model:
    def fit_sample(evidence: Evidence, training: Training, seed: int) -> State:
        pairs, labels, weights = training.sample(most_pairs, seed)
        return fit(features(evidence, pairs), labels, weights, seed)

    return Model(
        name,
        f"{summary} Learns from at most {most_pairs:,} pairs.",
        fit_sample,
        lambda state, evidence, pairs: score(state, features(evidence, pairs)),
    )


MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        classifier(
            "naive_bayes",
            "The paper's model: Gaussian, on the raw scores of the methods with positive excess kurtosis.",
            learners.fit_naive_bayes,
            learners.score_naive_bayes,
            500_000,
            raw_scores,
        ),
        classifier("logistic", "L2 logistic regression.", learners.fit_logistic, learners.score_linear, 100_000),
        classifier(
            "sgd",
            "Logistic loss by averaged gradient steps.",
            learners.fit_sgd,
            learners.score_linear,
            50_000,
        ),
        classifier("svm", "Support vector machine, RBF kernel.", learners.fit_svm, learners.score_svm, 2_000),
        classifier("knn", "50 nearest neighbours, Manhattan.", learners.fit_knn, learners.score_knn, 2_000),
        classifier("random_forest", "100 trees of depth 8.", learners.fit_random_forest, learners.score_trees, 20_000),
        classifier("adaboost", "100 stumps, Real AdaBoost.", learners.fit_adaboost, learners.score_adaboost, 10_000),
        classifier("xgboost", "80 boosted trees of depth 3.", learners.fit_xgboost, learners.score_trees, 50_000),
        Model(
            "average_rank",
            "The mean of the methods' ranks. Needs no labels.",
            lambda evidence, training, seed: {},
            lambda state, evidence, pairs: at(evidence.ranks, pairs).mean(axis=1, dtype=np.float64),
            needs_labels=False,
        ),
    )
}
DEFAULT_MODEL = "logistic"
DEFAULT_WITHOUT_LABELS = "average_rank"


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]
