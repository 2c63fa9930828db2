"""`ensinfer activity`"""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer.cli.options import check_output, options_from
from ensinfer.console import say
from ensinfer.errors import InputError
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.ownership import check_export, record_export

READING = ("expression", "annotation", "orientation", "normalise", "duplicates", "missing", "layer", "gene_column")


@options_from(DatasetSpec, "spec", without=set(DatasetSpec.model_fields) - set(READING), required=["expression"])
def activity(
    results: Annotated[Path, typer.Argument(help="A results folder.")],
    spec: DatasetSpec,
    out: Annotated[Path, typer.Option(help="Where to write samples x regulators: a .tsv, .csv or .h5ad file.")],
) -> None:
    """Score the regulators of a finished run in new samples. Higher is more active.

    \b
    Example:
      ensinfer activity results --expression new_counts.csv --out activity.tsv
    """
    from ensinfer.inputs.embeddings import read_embeddings
    from ensinfer.pipeline.activity import activity_in
    from ensinfer.regulons.answers import Answers
    from ensinfer.reporting.activity_files import write_activity, write_h5ad

    answers = Answers.of_folder(results)
    check_output(out, spec.files.values())
    check_export(results, out)
    if not answers.activity_model.regulators:
        raise InputError(f"{results}: no regulator of that run has a regulon, so there is no activity to score")
    found = activity_in(answers, spec)
    if found.genes_missing:
        say(f"Warning: {found.genes_missing} of the run's genes are not in the data, and are left out.")
    if out.suffix.lower() == ".h5ad":
        write_h5ad(out, found, {}, read_embeddings(spec.files["expression"], found.samples))
    else:
        write_activity(out, found, "," if out.suffix.lower() == ".csv" else "\t")
    record_export(results, out)
    say(f"Wrote the activity of {len(found.regulators)} regulators in {len(found.samples)} samples to {out}")
