"""metrics.tsv, metrics_new_targets.tsv and significance.tsv."""

from collections.abc import Iterable
from pathlib import Path

from ensinfer.evaluation.holdout import METRICS, Accuracy
from ensinfer.evaluation.significance import Comparison, compare_all
from ensinfer.reporting.tables import write_table

METRIC_COLUMNS = ("split", "predictor", "kind", *METRICS)
NEW_TARGET_COLUMNS = (*METRIC_COLUMNS, "hidden")


def metric_rows(accuracies: Iterable[Accuracy]) -> list[tuple]:
    rows = [
        (split, accuracy.predictor, accuracy.kind, *values)
        for accuracy in accuracies
        for split, values in enumerate(zip(*(accuracy.metrics[metric] for metric in METRICS), strict=True))
    ]
    return sorted(rows, key=lambda row: row[0])


def new_target_rows(by_hidden: dict[str, list[Accuracy]]) -> list[tuple]:
    """Predictors are named apart where whole operons were hidden, so that a mean by predictor mixes nothing."""
    return [
        (split, name if hidden == "edges" else f"{name}_by_{hidden.removesuffix('s')}", *rest, hidden)
        for hidden, accuracies in by_hidden.items()
        for split, name, *rest in metric_rows(accuracies)
    ]


def write_significance(path: Path, accuracies: dict[str, Accuracy]) -> None:
    write_table(path, Comparison._fields, compare_all(accuracies))
