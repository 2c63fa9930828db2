"""The paper's real-data experiment: four ensembles, with and without the three methods that are worst on training."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ensinfer.evaluation.folds import Fold, make_splits
from ensinfer.evaluation.holdout import evaluate, evaluate_references
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.inputs.dataset import Gold
from ensinfer.models import classifier, classifiers
from ensinfer.models.base import Model, RowScorer
from ensinfer.numerics import divide
from ensinfer.paper.models import published_model
from ensinfer.ranking import Ranking

REAL_DATA_METHODS = [
    *("outpredict", "inferelator", "grnboost2", "genie3", "pidc"),
    *("leap", "scode", "scribe", "sincerities", "ppcor"),
]
WEEDED = 3


class ScaledTrial(Trial):
    """Each method's scores run from 0 to 1 among the training regulators and, apart, among the test ones."""

    def evidence_of(self, fold: Fold) -> Evidence:
        scores = self.evidence.scores.copy()
        for rows in (fold.train, fold.test):
            among = scores[:, rows][:, self.evidence.candidates[rows]]
            lowest, span = among.min(axis=1)[:, None, None], np.ptp(among, axis=1)[:, None, None]
            scores[:, rows] = divide(scores[:, rows] - lowest, span)
        return replace(self.evidence, scores=scores)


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
    # The authors split all regulators, and count those that were never assayed as having no targets.
    gold = replace(gold, labelled=np.arange(len(gold.edges)))
    trial = Trial(papers_methods, gold, make_splits(gold, splits, seed, plain=True), seed)
    scaled = ScaledTrial(trial.evidence, gold, trial.splits, seed)
    # The published forest would take hours at this size. Our own stands in for it, and likewise for AdaBoost.
    ensembles = [
        published_model("logistic"),
        published_model("naive_bayes"),
        classifier("random_forest", "", classifiers.fit_random_forest, classifiers.score_trees, 20_000, raw=True),
        classifier("adaboost", "", classifiers.fit_adaboost, classifiers.score_adaboost, 10_000, raw=True),
    ]
    variants = [
        variant for model in ensembles for variant in (replace(model, name=f"{model.name} A"), without_the_worst(model))
    ]
    accuracies = [*evaluate_references(trial), *(evaluate(model, "model", scaled) for model in variants)]
    for accuracy in accuracies:
        columns = (accuracy.metrics[name] for name in ("average_precision", "auprc_ratio", "auprc_trapezoid"))
        for split, (precision, ratio, trapezoid) in enumerate(zip(*columns, strict=True)):
            about = {"split": split, "predictor": accuracy.predictor, "kind": accuracy.kind}
            yield about | {"trapezoid": trapezoid * ratio / precision, "average_precision": ratio}
