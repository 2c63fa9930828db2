"""The paper's real-data experiment: four ensembles, with and without the three methods that are worst on training."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.holdout import evaluate, evaluate_references
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.inputs.dataset import Gold
from ensinfer.models import MODELS
from ensinfer.models.base import Model, RowScorer
from ensinfer.paper.models import published_model
from ensinfer.ranking import Ranking

REAL_DATA_METHODS = [
    *("outpredict", "inferelator", "grnboost2", "genie3", "pidc"),
    *("leap", "scode", "scribe", "sincerities", "ppcor"),
]
WEEDED = 3


def without_the_worst(model: Model) -> Model:
    def fit(evidence: Evidence, training: Training, seed: int) -> Any:
        labels = training.edges[training.known]
        areas = [Ranking.of(scores[training.known], labels).auprc_trapezoid for scores in evidence.scores]
        kept = evidence.only([evidence.layers[at] for at in np.sort(np.argsort(areas)[min(WEEDED, len(areas) - 1) :])])
        return kept, model.fit(kept, training, seed)

    def scorer(state: Any, evidence: Evidence, training: Training) -> RowScorer:
        return model.scorer(state[1], state[0], training)

    return replace(model, name=f"{model.name} B", fit=fit, scorer=scorer)


def run_species(evidence: Evidence, gold: Gold, splits: int, seed: int) -> Iterator[dict[str, Any]]:
    """One row for each split and predictor, with both areas over the prevalence."""
    papers_methods = evidence.only([name for name in REAL_DATA_METHODS if name in evidence.layers])
    trial = Trial(papers_methods, gold, make_splits(gold, splits, seed, plain=True), seed)
    # The published forest would take hours at this size. Trees see only the order of a score, so ours can stand in.
    ensembles = [
        published_model("logistic"),
        published_model("naive_bayes"),
        MODELS["random_forest"],
        MODELS["adaboost"],
    ]
    variants = [
        variant for model in ensembles for variant in (replace(model, name=f"{model.name} A"), without_the_worst(model))
    ]
    accuracies = [*evaluate_references(trial), *(evaluate(model, "model", trial) for model in variants)]
    for accuracy in accuracies:
        columns = (accuracy.metrics[name] for name in ("average_precision", "auprc_ratio", "auprc_trapezoid"))
        for split, (precision, ratio, trapezoid) in enumerate(zip(*columns, strict=True)):
            about = {"split": split, "predictor": accuracy.predictor, "kind": accuracy.kind}
            yield about | {"trapezoid": trapezoid * ratio / precision, "average_precision": ratio}
