"""`ensinfer run`"""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer.cli.console import say
from ensinfer.cli.launch import ONLY_DATASET, config_for, launch
from ensinfer.cli.options import Cores, Methods, Models, Parameters, Seed, SnakemakeOptions, Splits, options_from
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.layout import check_nothing_is_overwritten
from ensinfer.methods import METHODS
from ensinfer.stacking.models import MODELS
from ensinfer.stacking.saved import SavedModel

EPILOG = f"Methods: {', '.join(METHODS)}.\n\nModels: {', '.join(MODELS)}."


@options_from(DatasetSpec, "spec")
def run(
    out: Annotated[Path, typer.Option(help="The results folder. Running again resumes, or updates what changed.")],
    spec: DatasetSpec,
    methods: Methods = None,
    models: Models = None,
    splits: Splits = 20,
    settings: Parameters = None,
    saved_model: Annotated[
        Path | None, typer.Option(help="Another run's model.npz, to apply in place of --gold.")
    ] = None,
    cores: Cores = None,
    seed: Seed = 0,
    snakemake: SnakemakeOptions = None,
) -> None:
    """Run the whole workflow on your files, through to the report.

    \b
    Examples:
      ensinfer run --expression counts.csv --tfs tfs.txt --time samples.tsv --gold chip.csv --out results
      ensinfer run --source bsubtilis --methods genie3,pidc --out bsubtilis -- --dry-run
    """
    if saved_model:
        saved_model, methods = saved_model.absolute(), methods or ",".join(SavedModel.load(saved_model).methods)
    config = config_for(
        spec, settings, methods=methods, models=models, splits=splits, seed=seed, saved_model=saved_model
    )
    check_nothing_is_overwritten(out, config.input_files(ONLY_DATASET))
    status = launch(config, out, cores, snakemake or ())
    if status == 0 and (out / "report.html").exists():
        say(f"Report: {out / 'report.html'}")
    raise typer.Exit(status)
