"""A predictor's accuracy on the test regulators of each split."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ensinfer import parallel, storage
from ensinfer.evaluation.baselines import BASELINES, single_method
from ensinfer.evaluation.splits import Split
from ensinfer.inputs.dataset import Gold
from ensinfer.ranking import Ranking
from ensinfer.stacking.base import Model
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.models import MODELS
from ensinfer.stacking.network import fit_and_predict

Kind = Literal["method", "model", "baseline"]

METRICS = ("average_precision", "auprc_ratio", "auprc_trapezoid", "auroc", "early_precision_ratio")
RECALLS = np.linspace(0.005, 1, 200)


@dataclass(frozen=True)
class Accuracy:
    predictor: str
    kind: Kind
    metrics: dict[str, list[float]]  # one value a split
    precisions: list[float]  # at RECALLS, averaged over the splits

    def mean(self, metric: str = "auprc_ratio") -> float:
        return float(np.mean(self.metrics[metric]))


def measure(ranking: Ranking) -> tuple[float, ...]:
    """In the order of METRICS."""
    return (
        ranking.average_precision,
        ranking.average_precision / ranking.prevalence,
        ranking.auprc_trapezoid,
        ranking.auroc,
        ranking.early_precision / ranking.prevalence,
    )


def evaluate(model: Model, kind: Kind, evidence: Evidence, gold: Gold, splits: list[Split], seed: int) -> Accuracy:
    def rank(split: Split) -> Ranking:
        scores = fit_and_predict(model, evidence, gold, split.train, split.test, seed)[1]
        scored = evidence.candidates[split.test]
        return Ranking.of(scores[scored], gold.edges[split.test][scored])

    rankings = list(parallel.each(rank, splits))
    metrics = dict(zip(METRICS, np.array([measure(ranking) for ranking in rankings]).T.tolist(), strict=True))
    precisions = np.mean([ranking.precision_at(RECALLS) for ranking in rankings], axis=0)
    return Accuracy(model.name, kind, metrics, precisions.tolist())


def evaluate_references(evidence: Evidence, gold: Gold, splits: list[Split], seed: int) -> list[Accuracy]:
    """Each method alone, and the three predictors that every model is tested against."""
    predictors: list[tuple[Model, Kind]] = [
        *((single_method(name, position), "method") for position, name in enumerate(evidence.methods)),
        *((baseline, "baseline") for baseline in BASELINES.values()),
        (MODELS["average_rank"], "model"),
    ]
    return [evaluate(model, kind, evidence, gold, splits, seed) for model, kind in predictors if splits]


def save_accuracies(path: Path, accuracies: Iterable[Accuracy]) -> None:
    storage.write_text(path, json.dumps([asdict(accuracy) for accuracy in accuracies]))


def load_accuracies(paths: Iterable[Path]) -> dict[str, Accuracy]:
    return {one["predictor"]: Accuracy(**one) for path in paths for one in json.loads(path.read_bytes())}
