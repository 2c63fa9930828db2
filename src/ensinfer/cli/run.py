"""`ensinfer run`: writes a config into the output folder and lets Snakemake do the rest there."""

import fcntl
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ensinfer import parallel, storage
from ensinfer.cli.console import say
from ensinfer.cli.options import Seed, assignments, options_from
from ensinfer.config import Config
from ensinfer.errors import InputError
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import require_file
from ensinfer.layout import WORK, check_nothing_is_overwritten
from ensinfer.methods import METHODS
from ensinfer.sources import PROJECT
from ensinfer.stacking.models import MODELS

EPILOG = f"Methods: {', '.join(METHODS)}.\n\nModels: {', '.join(MODELS)}."

Methods = Annotated[str | None, typer.Option(metavar="A,B", help="The level-1 methods to run.  [default: all]")]
Parameters = Annotated[
    list[str] | None, typer.Option("--set", metavar="METHOD.NAME=VALUE", help="A method's parameter.")
]
Cores = Annotated[int | None, typer.Option(min=1, max=4096, metavar="N", help="Cores to use.  [default: all]")]


def config_for(spec: DatasetSpec, settings: list[str] | None, **chosen: Any) -> Config:
    for path in spec.files.values():
        require_file(path)
    parameters: dict[str, dict[str, str]] = {}
    for key, value in assignments(settings).items():
        method, dot, name = key.partition(".")
        if not dot:
            raise InputError(f"--set {key}: name the method too, as in genie3.n_trees=200")
        parameters.setdefault(method.lower(), {})[name] = value
    absolute = spec.model_copy(update={role: path.absolute() for role, path in spec.files.items()})
    given = {key: value for key, value in chosen.items() if value is not None}
    return Config.parse({"datasets": {"data": absolute}, "results": ".", "parameters": parameters, **given}, "options")


@options_from(DatasetSpec, "spec")
def run(
    out: Annotated[Path, typer.Option(help="The results folder. Running again resumes, or updates what changed.")],
    spec: DatasetSpec,
    methods: Methods = None,
    models: Annotated[str | None, typer.Option(metavar="A,B", help="The level-2 models.  [default: all]")] = None,
    splits: Annotated[int, typer.Option(metavar="N", help="Random 2:1 splits of the labelled regulators.")] = 20,
    settings: Parameters = None,
    cores: Cores = None,
    seed: Seed = 0,
    snakemake: Annotated[list[str] | None, typer.Argument(metavar="[-- SNAKEMAKE OPTIONS]", hidden=True)] = None,
) -> None:
    """Run the whole workflow on your files, through to the report.

    \b
    Examples:
      ensinfer run --expression counts.csv --tfs tfs.txt --time samples.tsv --gold chip.csv --out results
      ensinfer run --source bsubtilis --methods genie3,pidc --out bsubtilis -- --dry-run
    """
    config = config_for(spec, settings, methods=methods, models=models, splits=splits, seed=seed)
    check_nothing_is_overwritten(out, spec.files.values())
    (out / WORK).mkdir(parents=True, exist_ok=True)
    config_file = out.absolute() / WORK / "config.json"
    with (out / WORK / "lock").open("w") as lock:
        try:  # Snakemake's own lock outlives a killed run; this one does not
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{out}: another run is using this folder") from None
        storage.write_text(config_file, json.dumps(config.model_dump(mode="json", exclude_defaults=True), indent=2))
        command = [
            *(sys.executable, "-m", "snakemake", *(snakemake or ())),
            *(
                "--snakefile",
                PROJECT / "workflow" / "Snakefile",
                "--directory",
                out,
                "--configfile",
                config_file,
            ),
            *("--cores", str(cores or parallel.available_cores()), "--nolock"),
        ]
        if data := os.environ.get("ENSINFER_DATA"):  # jobs run in the results folder
            os.environ["ENSINFER_DATA"] = str(Path(data).absolute())
        status = subprocess.run(command, check=False, pass_fds=[lock.fileno()]).returncode
    if status == 0 and (out / "report.html").exists():
        say(f"Report: {out / 'report.html'}")
    raise typer.Exit(status)
