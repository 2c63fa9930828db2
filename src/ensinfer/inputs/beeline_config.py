"""BEELINE's configuration, in its first layout (`name`, `cellData`) and its later one (`dataset_id`, `runs`)."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ensinfer.errors import InputError
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import require_file


class Experiment(NamedTuple):
    datasets: dict[Path, DatasetSpec]  # by their folder below the outputs
    algorithms: dict[str, dict[str, str]]  # those that should run, with their parameters
    outputs: Path


def _single(value: Any) -> Any:
    """BEELINE wraps most values in a list."""
    if isinstance(value, list) and len(value) != 1:
        raise ValueError(f"{value} lists several values; give one")
    return value[0] if isinstance(value, list) else value


def _datasets(entry: dict[str, Any], inputs: Path) -> dict[Path, DatasetSpec]:
    name = Path(str(entry.get("dataset_id") or entry["name"]))
    gold = inputs / name / (entry.get("trueEdges") or entry.get("groundTruthNetwork") or "GroundTruthNetwork.csv")
    runs = {name / str(run["run_id"]): run for run in entry.get("runs") or ()}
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
        algorithms = {}
        for entry in settings["algorithms"]:
            parameters = dict(entry.get("params") or {})
            if _single(parameters.pop("should_run", entry.get("should_run", True))):
                algorithms[entry.get("algorithm_id") or entry["name"]] = {
                    key: str(_single(value)) for key, value in parameters.items()
                }
        run = str(output.get("experiment_id") or output.get("run_id") or "")
        return Experiment(datasets, algorithms, Path(output["output_dir"], run, collection))
    except InputError:
        raise
    except (yaml.YAMLError, KeyError, TypeError, AttributeError, ValueError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{path}: is not a BEELINE config that can be run: {fault}") from None
