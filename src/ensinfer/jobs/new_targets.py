"""Accuracy on hidden edges of known regulators."""

from pathlib import Path

from ensinfer import parallel
from ensinfer.evaluation.holdout import save_by_hidden
from ensinfer.evidence.collection import Evidence
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.jobs import Out, run_job
from ensinfer.pipeline.new_targets import evaluate_hidden_edges
from ensinfer.reporting.accuracy_tables import NEW_TARGET_COLUMNS, new_target_rows
from ensinfer.reporting.tables import write_table


def new_targets(
    dataset: Path, evidence: Path, gold: Path, out: Out, table: Out, seed: int = 0, threads: int = 1
) -> None:
    with parallel.using(threads):
        found = evaluate_hidden_edges(Dataset.load(dataset), Evidence.load(evidence), Gold.load(gold), seed)
    save_by_hidden(out, found)
    write_table(table, NEW_TARGET_COLUMNS, new_target_rows(found))


if __name__ == "__main__":
    run_job(new_targets)
