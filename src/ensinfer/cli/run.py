"""`ensinfer run`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from ensinfer.cli.launch import ONLY_DATASET, config_for, launch
from ensinfer.cli.options import (
    Cores,
    Methods,
    Models,
    Parameters,
    Seed,
    SnakemakeOptions,
    Splits,
    Verbose,
    options_from,
)
from ensinfer.console import say
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.methods import METHODS
from ensinfer.models import MODELS
from ensinfer.models.saved import SavedModel
from ensinfer.ownership import check_nothing_is_overwritten

EPILOG = f"Methods: {', '.join(METHODS)}.\n\nModels: {', '.join(MODELS)}."


@options_from(StudySpec, "spec")
def run(
    out: Annotated[Path, typer.Option(help="The results folder. Running again resumes, or updates what changed.")],
    spec: StudySpec,
    methods: Methods = None,
    models: Models = None,
    splits: Splits = 20,
    settings: Parameters = None,
    saved_model: Annotated[
        Path | None, typer.Option(help="Another run's model.npz, to apply in place of --gold.")
    ] = None,
    stability: Annotated[
        int, typer.Option(metavar="N", help="Reruns on half of the samples, to rate the top edges.")
    ] = 0,
    cores: Cores = None,
    seed: Seed = 0,
    verbose: Verbose = False,
    snakemake: SnakemakeOptions = None,
) -> None:
    """Run the whole workflow on your files, through to the report.

    \b
    Examples:
      ensinfer run --expression counts.csv --tfs tfs.txt --time samples.tsv --gold chip.csv --out results
      ensinfer run --source bsubtilis --methods genie3,pidc --out bsubtilis -- --dry-run
    """
    if saved_model:
        saved_model = saved_model.absolute()
        methods = methods or ",".join(name for name in SavedModel.load(saved_model).layers if name in METHODS)
    config = config_for(
        spec,
        settings,
        methods=methods,
        models=models,
        splits=splits,
        seed=seed,
        saved_model=saved_model,
        stability=stability,
    )
    check_nothing_is_overwritten(out, config.input_files(ONLY_DATASET))
    status = launch(config, out, cores, snakemake or (), verbose)
    if status == 0 and not snakemake:
        verdict = json.loads((out / "summary.json").read_bytes())["verdict"]
        say("\n" + "\n".join(verdict))
    if status == 0 and (out / "report.html").exists():
        say(f"\nReport: {out / 'report.html'}\nBeside it: network.tsv, regulators.tsv, regulons.gmt, activity.tsv")
    raise typer.Exit(status)
