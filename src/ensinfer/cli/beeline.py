"""`ensinfer beeline`"""

import re
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from ensinfer.cli.launch import launch
from ensinfer.cli.options import Cores, SnakemakeOptions, Verbose
from ensinfer.config import Config
from ensinfer.console import say
from ensinfer.engines.beeline import images
from ensinfer.engines.settings import BEELINE
from ensinfer.errors import InputError
from ensinfer.evidence.collection import Evidence
from ensinfer.inputs.beeline_config import Algorithm, read_experiment
from ensinfer.inputs.dataset import Dataset
from ensinfer.layout import WORK
from ensinfer.methods import METHODS
from ensinfer.models.pretrained import pretrained_log_odds

MARKER = "made-by-ensinfer"
ENSEMBLE = "ENSINFER"


def _method_settings(algorithms: list[Algorithm], engine: str) -> dict[str, Any]:
    methods, parameters, engines = [], {}, {}
    for algorithm in algorithms:
        name, given = algorithm.method, algorithm.parameters
        if name not in METHODS:
            if name != ENSEMBLE.lower():
                say(f"Warning: {algorithm.name} is not one of our methods, and is left out")
            continue
        methods.append(name)
        image = images().get(name)
        wants_container = engine != "native" and algorithm.image != "local"
        if image and wants_container:
            used = {key: value for key, value in given.items() if key in image.parameters}
            engines[name] = {"engine": engine, "image": BEELINE, "beeline_image": algorithm.image, "parameters": used}
        else:
            if wants_container:
                say(f"Warning: no image of {algorithm.name} is supported, so our own {name} runs in its place")
            used = {key: value for key, value in given.items() if image and key in image.native}
            parameters[name] = {image.native[key]: value for key, value in used.items() if image}
        if ignored := [key for key in given if key not in used]:
            say(f"Warning: these parameters of {algorithm.name} do not apply here: {', '.join(ignored)}")
    return {"methods": methods, "parameters": parameters, "engines": engines}


def beeline(
    config: Annotated[Path, typer.Option(help="BEELINE's config file. Run from the folder that its paths start in.")],
    out: Annotated[Path | None, typer.Option(help="Write here, in place of the config's output folder.")] = None,
    engine: Annotated[str, typer.Option(help="native; or docker or apptainer, for BEELINE's own images.")] = "native",
    cores: Cores = None,
    verbose: Verbose = False,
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
    datasets = {names[folder]: spec.model_dump(exclude_defaults=True) for folder, spec in experiment.datasets.items()}
    settings = {"datasets": datasets, "results": "{dataset}", **_method_settings(experiment.algorithms, engine)}
    ours = Config.parse(settings, str(config))
    listed = {algorithm.method: algorithm.name for algorithm in experiment.algorithms}
    folders = {ENSEMBLE.lower(): ENSEMBLE} | listed
    for place in (outputs / folder / folders[method] for folder in names for method in [*ours.methods, "ensinfer"]):
        if (place / "rankedEdges.csv").exists() and not (place / MARKER).exists():
            raise InputError(f"{place / 'rankedEdges.csv'}: is BEELINE's own result, and would be replaced. Use --out")

    if status := launch(ours, outputs / "ensinfer", cores, snakemake or (), verbose):
        raise typer.Exit(status)
    for folder, name in names.items():
        if (work := outputs / "ensinfer" / name / WORK).joinpath("evidence.npz").exists():  # not after a dry run
            dataset, evidence = Dataset.load(work / "dataset.npz"), Evidence.load(work / "evidence.npz")
            # The evaluator will use the gold standard, so the ensemble here is the one that has seen none of it.
            scores = dict(zip(evidence.layers, evidence.scores, strict=True)) | {
                "ensinfer": np.logaddexp(0, pretrained_log_odds(evidence))
            }
            for method, values in scores.items():
                (place := outputs / folder / folders[method]).mkdir(parents=True, exist_ok=True)
                (place / MARKER).touch()
                write_ranked_edges(
                    place / "rankedEdges.csv", dataset, values - min(values.min(), 0)
                )  # it ranks by magnitude
    say(f"Ranked edges are in {outputs}, and reports in {outputs / 'ensinfer'}")
    if ENSEMBLE.lower() not in listed:
        say(f"BEELINE's evaluator scores only the algorithms in its config. For the ensemble, list {ENSEMBLE} there.")
