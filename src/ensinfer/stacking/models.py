"""The registry of level-2 models."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ensinfer.errors import unknown
from ensinfer.stacking import learners
from ensinfer.stacking.base import Model, RowScorer, State, at, tail
from ensinfer.stacking.context import context_scorer, fit_context
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.pretrained import prior_of
from ensinfer.stacking.training import Training
from ensinfer.stacking.vote import fit_vote, vote_scorer

NO_POPULARITY = "context_no_popularity"


def classifier(
    name: str,
    summary: str,
    fit: Callable[[np.ndarray, np.ndarray, np.ndarray, int], State],
    score: Callable[[State, np.ndarray], np.ndarray],
    most_pairs: int,
    raw: bool = False,
) -> Model:
    """A model that sees each pair alone: its methods' tail ranks, or else their `raw` scores."""

    def features(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
        return at(evidence.scores, pairs) if raw else tail(at(evidence.ranks, pairs))

    def fit_sample(evidence: Evidence, training: Training, seed: int) -> State:
        pairs, labels, weights = training.sample(most_pairs, seed)
        return fit(features(evidence, pairs), labels, weights, seed)

    def scorer(state: State, evidence: Evidence, training: Training) -> RowScorer:
        genes = np.arange(evidence.scores.shape[2])
        return lambda rows: score(state, features(evidence, (rows[:, None] * len(genes) + genes).ravel())).reshape(
            len(rows), -1
        )

    return Model(name, f"{summary} Learns from at most {most_pairs:,} pairs.", fit_sample, scorer)


def learns_nothing(evidence: Evidence, training: Training, seed: int) -> State:
    return {}


MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Model(
            "context",
            "Blends the methods, then weighs each pair against its regulator, its target, its co-expressed genes "
            "and the other regulators' known edges.",
            fit_context,
            context_scorer,
            needs_network=True,
        ),
        Model(
            NO_POPULARITY,
            "The same from expression alone, without the features made of known edges or gene order.",
            partial(fit_context, beyond_expression=False),
            context_scorer,
            needs_network=True,
        ),
        Model(
            "pretrained",
            "A small neural network that learnt on simulations how to read the methods' scores. Needs no labels.",
            learns_nothing,
            lambda state, evidence, training: prior_of(evidence).__getitem__,
            needs_labels=False,
            needs_network=True,
        ),
        classifier(
            "naive_bayes",
            "The paper's model: Gaussian, on the raw scores of the methods with positive excess kurtosis.",
            learners.fit_naive_bayes,
            learners.score_naive_bayes,
            500_000,
            raw=True,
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
            learns_nothing,
            lambda state, evidence, training: lambda rows: evidence.ranks[:, rows].mean(axis=0, dtype=np.float64),
            needs_labels=False,
        ),
        Model(
            "vote",
            "At least k0 methods call the edge, with k0 chosen on the training regulators. A positive score is a yes.",
            fit_vote,
            vote_scorer,
        ),
    )
}
DEFAULT_MODEL = "context"
DEFAULT_WITHOUT_LABELS = "pretrained"


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]
