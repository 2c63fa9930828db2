"""A predictor's accuracy on the test regulators of each split."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ensinfer import parallel, storage
from ensinfer.engines.scores import Scores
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


@dataclass(frozen=True)
class Trial:
    """All that the predictors of one data set are judged on."""

    evidence: Evidence
    gold: Gold
    splits: list[Split]
    seed: int = 0
    with_priors: Sequence[Sequence[Path]] = ()  # for each split, the scores made with its training edges as prior

    def evidence_of(self, split: int) -> Evidence:
        return self.evidence.replacing(map(Scores.load, self.with_priors[split] if self.with_priors else ()))


def evaluate(model: Model, kind: Kind, trial: Trial) -> Accuracy:
    def rank(number: int) -> Ranking:
        train, test = trial.splits[number]
        scores = fit_and_predict(model, trial.evidence_of(number), trial.gold, train, test, trial.seed)[1]
        scored = trial.evidence.candidates[test]
        return Ranking.of(scores[scored], trial.gold.edges[test][scored])

    rankings = list(parallel.each(rank, range(len(trial.splits))))
    metrics = dict(zip(METRICS, np.array([measure(ranking) for ranking in rankings]).T.tolist(), strict=True))
    precisions = np.mean([ranking.precision_at(RECALLS) for ranking in rankings], axis=0)
    return Accuracy(model.name, kind, metrics, precisions.tolist())


def evaluate_references(trial: Trial) -> list[Accuracy]:
    """Each method alone, and the three predictors that every model is tested against."""
    predictors: list[tuple[Model, Kind]] = [
        *((single_method(name, position), "method") for position, name in enumerate(trial.evidence.methods)),
        *((baseline, "baseline") for baseline in BASELINES.values()),
        (MODELS["average_rank"], "model"),
    ]
    return [evaluate(model, kind, trial) for model, kind in predictors if trial.splits]


def save_accuracies(path: Path, accuracies: Iterable[Accuracy]) -> None:
    storage.write_text(path, json.dumps([asdict(accuracy) for accuracy in accuracies]))


def load_accuracies(paths: Iterable[Path]) -> dict[str, Accuracy]:
    return {one["predictor"]: Accuracy(**one) for path in paths for one in json.loads(path.read_bytes())}
