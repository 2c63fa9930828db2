"""A predictor's accuracy on the test regulators of each split."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ensinfer import storage
from ensinfer.evaluation.baselines import BASELINES, single_method
from ensinfer.evaluation.folds import TEST_SHARE, Fold, run_folds
from ensinfer.evaluation.trial import Trial
from ensinfer.models import MODELS
from ensinfer.models.base import Model
from ensinfer.ranking import Ranking

Kind = Literal["method", "model", "baseline"]

METRICS = (
    *("average_precision", "auprc_ratio", "auprc_trapezoid", "auroc", "early_precision_ratio"),
    *("median_auprc_ratio", "auprc_ratio_without_neighbours"),
)
RECALLS = np.linspace(0.005, 1, 200)


class Measurement(NamedTuple):
    """Of one split."""

    metrics: tuple[float, ...]  # in the order of METRICS
    precisions: np.ndarray  # at RECALLS


@dataclass(frozen=True)
class Accuracy:
    predictor: str
    kind: Kind
    metrics: dict[str, list[float]]  # one value a split
    precisions: list[float]  # at RECALLS, averaged over the splits
    held_out_share: float = TEST_SHARE

    @classmethod
    def of(cls, predictor: str, kind: Kind, splits: list[Measurement], held_out_share: float = TEST_SHARE) -> Accuracy:
        metrics = dict(zip(METRICS, np.array([split.metrics for split in splits]).T.tolist(), strict=True))
        precisions = np.mean([split.precisions for split in splits], axis=0)
        return cls(predictor, kind, metrics, precisions.tolist(), held_out_share)

    def mean(self, metric: str = "auprc_ratio") -> float:
        """Over the splits that have it; NaN if none does."""
        values = [value for value in self.metrics[metric] if not np.isnan(value)]
        return float(np.mean(values)) if values else np.nan


def auprc_ratio(scores: np.ndarray, labels: np.ndarray) -> float:
    """NaN without a true edge."""
    if not labels.any():
        return np.nan
    ranking = Ranking.of(scores, labels)
    return ranking.average_precision / ranking.prevalence


def ratio_of_each(scores: np.ndarray, labels: np.ndarray, scored: np.ndarray) -> np.ndarray:
    """Each row's own AUPRC ratio."""
    return np.array(
        [auprc_ratio(row[among], edges[among]) for row, edges, among in zip(scores, labels, scored, strict=True)]
    )


def measure(scores: np.ndarray, labels: np.ndarray, scored: np.ndarray, neighbours: np.ndarray | None) -> Measurement:
    """All are regulators x genes."""
    ranking = Ranking.of(scores[scored], labels[scored])
    distant = np.zeros_like(scored) if neighbours is None else scored & ~neighbours
    metrics = (
        ranking.average_precision,
        ranking.average_precision / ranking.prevalence,
        ranking.auprc_trapezoid,
        ranking.auroc,
        ranking.early_precision / ranking.prevalence,
        float(np.nanmedian(ratio_of_each(scores, labels, scored))),
        auprc_ratio(scores[distant], labels[distant]),
    )
    return Measurement(metrics, ranking.precision_at(RECALLS))


def evaluate(model: Model, kind: Kind, trial: Trial) -> Accuracy:
    evidence = trial.evidence

    def measure_split(split: Fold) -> Measurement:
        neighbours = None if evidence.neighbours is None else evidence.neighbours[split.test]
        scores = trial.predict(model, split)
        return measure(scores, trial.gold.edges[split.test], evidence.candidates[split.test], neighbours)

    return Accuracy.of(model.name, kind, run_folds(measure_split, trial.splits))


def evaluate_references(trial: Trial) -> list[Accuracy]:
    """Each method alone, and the three predictors that every model is tested against."""
    predictors: list[tuple[Model, Kind]] = [
        *((single_method(name, position), "method") for position, name in enumerate(trial.evidence.layers)),
        *((baseline, "baseline") for baseline in BASELINES.values()),
        (MODELS["average_rank"], "model"),
    ]
    return [evaluate(model, kind, trial) for model, kind in predictors]


def save_accuracies(path: Path, accuracies: Iterable[Accuracy]) -> None:
    storage.write_text(path, json.dumps([asdict(accuracy) for accuracy in accuracies]))


def load_accuracies(paths: Iterable[Path]) -> dict[str, Accuracy]:
    return {one["predictor"]: Accuracy(**one) for path in paths for one in json.loads(path.read_bytes())}


def save_by_hidden(path: Path, by_hidden: dict[str, list[Accuracy]]) -> None:
    storage.write_text(path, json.dumps({hidden: list(map(asdict, found)) for hidden, found in by_hidden.items()}))


def load_by_hidden(path: Path) -> dict[str, list[Accuracy]]:
    return {hidden: [Accuracy(**one) for one in found] for hidden, found in json.loads(path.read_bytes()).items()}
