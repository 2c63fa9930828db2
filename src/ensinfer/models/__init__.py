"""The registry of level-2 models."""

from collections.abc import Callable

import numpy as np

from ensinfer.errors import NotApplicableError, unknown
from ensinfer.evidence.collection import Evidence
from ensinfer.features import BLOCKS
from ensinfer.features.base import Block
from ensinfer.features.training import Training
from ensinfer.models import classifiers
from ensinfer.models.base import Model, RowScorer, State, learns_nothing
from ensinfer.models.context import ContextModel
from ensinfer.models.pretrained import pretrained_log_odds
from ensinfer.models.vote import fit_vote, vote_scorer
from ensinfer.numerics import at, tail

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

    return Model(name, f"{summary} Learns from at most {most_pairs:,} pairs.", fit_sample, scorer, batch="classifiers")


def in_context(name: str, summary: str, blocks: list[Block], from_expression_alone: str | None = None) -> Model:
    model = ContextModel(blocks)
    return Model(
        name,
        summary,
        model.fit,
        model.scorer,
        needs_network=True,
        lacking=model.lacking,
        uses_own_targets=any(block.reads_labels_of != "nobody" for block in blocks),
        from_expression_alone=from_expression_alone,
    )


MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        in_context(
            "context",
            "Blends the methods, then weighs each pair against its regulator, its target, its co-expressed genes "
            "and the other regulators' known edges.",
            list(BLOCKS.values()),
            from_expression_alone=NO_POPULARITY,
        ),
        in_context(
            NO_POPULARITY,
            "The same from expression alone, without the features made of known edges or gene order.",
            [block for block in BLOCKS.values() if block.from_expression],
        ),
        Model(
            "pretrained",
            "Learnt on simulations and public data how to read the methods' scores. Needs no labels.",
            learns_nothing,
            lambda state, evidence, training: pretrained_log_odds(evidence).__getitem__,
            needs_labels=False,
            needs_network=True,
            batch="references",
        ),
        classifier(
            "naive_bayes",
            "The paper's model: Gaussian, on the raw scores of the methods with positive excess kurtosis.",
            classifiers.fit_naive_bayes,
            classifiers.score_naive_bayes,
            100_000,
            raw=True,
        ),
        classifier("logistic", "L2 logistic regression.", classifiers.fit_logistic, classifiers.score_linear, 100_000),
        classifier(
            "sgd",
            "Logistic loss by averaged gradient steps.",
            classifiers.fit_sgd,
            classifiers.score_linear,
            50_000,
        ),
        classifier("svm", "Support vector machine, RBF kernel.", classifiers.fit_svm, classifiers.score_svm, 2_000),
        classifier("knn", "50 nearest neighbours, Manhattan.", classifiers.fit_knn, classifiers.score_knn, 2_000),
        classifier(
            "random_forest", "100 trees of depth 8.", classifiers.fit_random_forest, classifiers.score_trees, 20_000
        ),
        classifier(
            "adaboost", "100 stumps, Real AdaBoost.", classifiers.fit_adaboost, classifiers.score_adaboost, 10_000
        ),
        classifier("xgboost", "80 boosted trees of depth 3.", classifiers.fit_xgboost, classifiers.score_trees, 50_000),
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
            batch="references",
        ),
    )
}
# Libraries that may be installed and yet fail to load.
LIBRARIES = dict.fromkeys(("random_forest", "xgboost"), classifiers.load_xgboost)
# Shown only for comparison, and slower together than the final model: beyond small data, they run only if named.
OPTIONAL_MODELS = ("sgd", "svm", "knn", "random_forest", "adaboost", "xgboost")
DEFAULT_MODEL = "context"
DEFAULT_WITHOUT_LABELS = "pretrained"


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]


def require_library(name: str) -> None:
    try:
        if name in LIBRARIES:
            LIBRARIES[name]()
    except NotApplicableError as reason:
        raise NotApplicableError(f"the model {name} cannot be used, as {reason}") from None
