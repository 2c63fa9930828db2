"""The page, and beside it the figures of accuracy, summary.json and crowd.tsv."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ensinfer import storage
from ensinfer.console import say
from ensinfer.evaluation.holdout import load_accuracies, load_by_hidden
from ensinfer.evidence.collection import Evidence
from ensinfer.jobs import Out, run_job
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.edges import NetworkTable, load_rerun
from ensinfer.reporting.report import Report, write_report
from ensinfer.reporting.summary import Summary
from ensinfer.reporting.verdict import verdict


def report(
    title: str,
    dataset: Path,
    gold: Path,
    evidence: Path,
    network: Path,
    hidden_edges: Path,
    accuracies: list[Path],
    out: Out,
    rerun: Annotated[list[Path] | None, typer.Option()] = None,
    protocol: str = "held_out",
    seed: int = 0,
) -> None:
    answers = Answers.load(dataset, gold, network)
    table = NetworkTable(answers, [load_rerun(path) for path in rerun or []])
    new_regulators = load_accuracies(accuracies)
    new_targets = load_by_hidden(hidden_edges)
    summary = Summary.of(answers, new_regulators, new_targets)
    loaded = Evidence.load(evidence)
    write_report(out, Report(title, table, loaded, summary, new_regulators, new_targets, protocol == "paper", seed))
    storage.write_text(out.with_name("summary.json"), json.dumps(summary.as_data(verdict(summary)), indent=2))
    say("\n".join(verdict(summary)))


if __name__ == "__main__":
    run_job(report)
