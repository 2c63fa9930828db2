"""network.tsv, and beside it the cut-offs, the regulators, their regulons and the folder of exports."""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer.jobs import Out, run_job
from ensinfer.layout import EXPORTS
from ensinfer.models.cutoffs import Cutoff
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.edges import NetworkTable, load_rerun
from ensinfer.reporting.exports import export, write_gmt
from ensinfer.reporting.tables import write_columns, write_table


def network(
    dataset: Path, gold: Path, network: Path, out: Out, reruns: Annotated[list[Path] | None, typer.Argument()] = None
) -> None:
    answers = Answers.load(dataset, gold, network)
    table = NetworkTable(answers, [load_rerun(rerun) for rerun in reruns or []])
    table.write(out)
    write_table(out.with_name("cutoffs.tsv"), Cutoff._fields, answers.network.cutoffs)
    write_columns(out.with_name("regulators.tsv"), answers.regulators)
    write_gmt(out.with_name("regulons.gmt"), answers)
    for form, name in EXPORTS.items():
        export(form, out.with_name("exports") / name, table)


if __name__ == "__main__":
    run_job(network)
