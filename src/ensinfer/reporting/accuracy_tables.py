"""metrics.tsv and significance.tsv."""

from pathlib import Path

from ensinfer.evaluation.holdout import METRICS, Accuracy
from ensinfer.evaluation.significance import Comparison, compare_all
from ensinfer.reporting.tables import write_table

METRIC_COLUMNS = ("split", "predictor", "kind", *METRICS)


def metric_rows(accuracies: dict[str, Accuracy]) -> list[tuple]:
    rows = [
        (split, accuracy.predictor, accuracy.kind, *values)
        for accuracy in accuracies.values()
        for split, values in enumerate(zip(*(accuracy.metrics[metric] for metric in METRICS), strict=True))
    ]
    return sorted(rows, key=lambda row: row[0])


def write_metrics(path: Path, accuracies: dict[str, Accuracy]) -> None:
    write_table(path, METRIC_COLUMNS, metric_rows(accuracies))


def write_significance(path: Path, accuracies: dict[str, Accuracy]) -> None:
    write_table(path, Comparison._fields, compare_all(accuracies))
