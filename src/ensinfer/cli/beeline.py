"""`ensinfer beeline`"""

import re
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from ensinfer.cli.console import say
from ensinfer.cli.launch import launch
from ensinfer.cli.options import Cores, SnakemakeOptions
from ensinfer.config import Config
from ensinfer.engines.beeline import images
from ensinfer.engines.settings import BEELINE
from ensinfer.errors import InputError
from ensinfer.inputs.beeline_config import read_experiment
from ensinfer.inputs.dataset import Dataset
from ensinfer.layout import WORK
from ensinfer.methods import METHODS
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.pretrained import prior_of

MARKER = "made-by-ensinfer"


def _method_settings(algorithms: dict[str, dict[str, str]], engine: str) -> dict[str, Any]:
    methods, parameters, engines = [], {}, {}
    for algorithm, given in algorithms.items():
        name = algorithm.lower()
        if name not in METHODS:
            say(f"Warning: {algorithm} is not one of our methods, and is left out")
            continue
        methods.append(name)
        image = images().get(name)
        if image and engine != "native":
            used = {key: value for key, value in given.items() if key in image.parameters}
            engines[name] = {"engine": engine, "image": BEELINE, "parameters": used}
        else:
            used = {key: value for key, value in given.items() if image and key in image.native}
            parameters[name] = {image.native[key]: value for key, value in used.items() if image}
        if ignored := [key for key in given if key not in used]:
            say(f"Warning: these parameters of {algorithm} do not apply here: {', '.join(ignored)}")
    return {"methods": methods, "parameters": parameters, "engines": engines}


def beeline(
    config: Annotated[Path, typer.Option(help="BEELINE's config file. Run from the folder that its paths start in.")],
    out: Annotated[Path | None, typer.Option(help="Write here, in place of the config's output folder.")] = None,
    engine: Annotated[str, typer.Option(help="native; or docker or apptainer, for BEELINE's own images.")] = "native",
    cores: Cores = None,
    snakemake: SnakemakeOptions = None,
) -> None:
    """Run a BEELINE config, and write the rankedEdges.csv files that BEELINE's evaluator reads.

    \b
    Example:
      ensinfer beeline --config config-files/config.yaml
    """
    from ensinfer.reporting.edges import write_ranked_edges

    experiment = read_experiment(config)
    outputs = out or experiment.outputs
    names = {
        folder: "set_" * (not str(folder)[0].isalnum()) + re.sub(r"[^A-Za-z0-9_.-]", "_", str(folder))
        for folder in experiment.datasets
    }
    if len(set(names.values())) < len(names):
        raise InputError(f"{config}: two data sets' folders differ only in punctuation; rename one")
    datasets = {names[folder]: spec for folder, spec in experiment.datasets.items()}
    settings = {"datasets": datasets, "results": "{dataset}", **_method_settings(experiment.algorithms, engine)}
    ours = Config.parse(settings, str(config))
    folders = {name.lower(): name for name in [*experiment.algorithms, "ENSINFER"]}
    for place in (outputs / folder / folders[method] for folder in names for method in [*ours.methods, "ensinfer"]):
        if (place / "rankedEdges.csv").exists() and not (place / MARKER).exists():
            raise InputError(f"{place / 'rankedEdges.csv'}: is BEELINE's own result, and would be replaced. Use --out")

    if status := launch(ours, outputs / "ensinfer", cores, snakemake or ()):
        raise typer.Exit(status)
    for folder, name in names.items():
        if (work := outputs / "ensinfer" / name / WORK).joinpath("evidence.npz").exists():  # not after a dry run
            dataset, evidence = Dataset.load(work / "dataset.npz"), Evidence.load(work / "evidence.npz")
            # The evaluator will use the gold standard, so the ensemble here is the one that has seen none of it.
            scores = dict(zip(evidence.methods, evidence.scores, strict=True)) | {
                "ensinfer": np.logaddexp(0, prior_of(evidence))
            }
            for method, values in scores.items():
                (place := outputs / folder / folders[method]).mkdir(parents=True, exist_ok=True)
                (place / MARKER).touch()
                write_ranked_edges(
                    place / "rankedEdges.csv", dataset, values - min(values.min(), 0)
                )  # it ranks by magnitude
    say(f"Ranked edges are in {outputs}, and reports in {outputs / 'ensinfer'}")
