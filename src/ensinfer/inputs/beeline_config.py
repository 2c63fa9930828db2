"""BEELINE's configuration, in its first layout (`name`, `cellData`) and its later one (`dataset_id`, `runs`)."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ensinfer.errors import InputError
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import require_file

OUR_NAMES = {"pearson": "correlation", "scinge": "singe"}  # all others are BEELINE's, in lower case


class Algorithm(NamedTuple):
    name: str  # of its folder
    parameters: dict[str, str]
    image: str | None

    @property
    def method(self) -> str:
        return OUR_NAMES.get(self.name.lower(), self.name.lower())


class Experiment(NamedTuple):
    datasets: dict[Path, DatasetSpec]  # by their folder below the outputs
    algorithms: list[Algorithm]  # those that should run
    outputs: Path


def _single(value: Any) -> Any:
    """BEELINE wraps most values in a list."""
    if isinstance(value, list) and len(value) != 1:
        raise ValueError(f"{value} lists several values; give one")
    return value[0] if isinstance(value, list) else value


def _datasets(entry: dict[str, Any], inputs: Path) -> dict[Path, DatasetSpec]:
    name = Path(str(entry.get("dataset_id") or entry["name"]))
    gold = inputs / name / (entry.get("trueEdges") or entry.get("groundTruthNetwork") or "GroundTruthNetwork.csv")
    listed = entry.get("runs") or []
    runs = {name / str(run["run_id"]): run for run in ([listed] if isinstance(listed, dict) else listed)}
    if entry.get("scan_run_subdirectories"):
        runs = {name / folder.name: {} for folder in sorted((inputs / name).iterdir()) if folder.is_dir()}
    found = {}
    for folder, run in (runs or {name: entry}).items():
        time = inputs / folder / (run.get("cellData") or run.get("pseudoTimeData") or "PseudoTime.csv")
        expression = inputs / folder / run.get("exprData", "ExpressionData.csv")
        require_file(expression)
        found[folder] = DatasetSpec(
            expression=expression,
            time=time if time.exists() else None,
            gold=gold if gold.exists() else None,
            orientation="genes_in_rows",
        )
    return found


def _algorithms(entries: list[dict[str, Any]]) -> list[Algorithm]:
    found: dict[str, Algorithm] = {}
    for entry in entries:
        given = dict(entry.get("params") or {})
        # Without `should_run`, BEELINE runs an algorithm of the first layout, and skips one of the later.
        if not _single(given.pop("should_run", entry.get("should_run", "algorithm_id" not in entry))):
            continue
        parameters = {key: str(_single(value)) for key, value in given.items()}
        algorithm = Algorithm(str(entry.get("algorithm_id") or entry["name"]), parameters, _single(entry.get("image")))
        if algorithm.method in found:
            raise ValueError(f"{found[algorithm.method].name} and {algorithm.name} are the same method; run one")
        found[algorithm.method] = algorithm
    return list(found.values())


def _collection_in_outputs(settings: dict[str, Any]) -> str:
    """The first layout repeats, below the outputs, all of the data's path that follows `inputs/`."""
    collection = str(settings.get("dataset_dir") or "")
    if any("dataset_id" in entry for entry in settings["datasets"]):
        return collection
    _, inputs, below = f"{Path(settings['input_dir'], collection)}/".partition("inputs/")
    return below if inputs else collection


def read_experiment(path: Path) -> Experiment:
    """Its paths start from the current folder, as BEELINE's do."""
    require_file(path)
    try:
        config = yaml.safe_load(path.read_bytes())
        settings, output = config["input_settings"], config["output_settings"]
        collection = str(settings.get("dataset_dir") or "")
        datasets: dict[Path, DatasetSpec] = {}
        for entry in settings["datasets"]:
            if _single(entry.get("should_run", True)):
                datasets |= _datasets(entry, Path(settings["input_dir"], collection).absolute())
        run = str(output.get("experiment_id") or output.get("run_id") or "")
        outputs = Path(output["output_dir"], run, _collection_in_outputs(settings))
        return Experiment(datasets, _algorithms(settings["algorithms"]), outputs)
    except InputError:
        raise
    except (yaml.YAMLError, KeyError, TypeError, AttributeError, ValueError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{path}: is not a BEELINE config that can be run: {fault}") from None
