"""Tabulate accuracy, and test each model's gain."""

from pathlib import Path

from ensinfer.evaluation.holdout import load_accuracies
from ensinfer.jobs import Out, run_job
from ensinfer.reporting.accuracy_tables import METRIC_COLUMNS, metric_rows, write_significance
from ensinfer.reporting.tables import write_table


def metrics(accuracies: list[Path], out: Out, significance: Out) -> None:
    loaded = load_accuracies(accuracies)
    write_table(out, METRIC_COLUMNS, metric_rows(loaded.values()))
    write_significance(significance, loaded)


if __name__ == "__main__":
    run_job(metrics)
