"""Users' own methods: a command, a Python function, or scores computed elsewhere."""

import csv
import pkgutil
import runpy
import shutil
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.engines.containers import Runtime
from ensinfer.engines.processes import run_program
from ensinfer.engines.settings import CustomMethod
from ensinfer.errors import InputError, MethodError
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.loading import load_scores

ENTRY_POINTS = "ensinfer.methods"


def write_inputs(dataset: Dataset, folder: Path) -> None:
    """What a command finds in its working folder."""
    times = [
        (dataset.samples[at], one.name, time)
        for one in dataset.series
        for at, time in zip(one.samples, one.times.tolist(), strict=True)
    ]
    profiles = ([gene, *values.tolist()] for gene, values in zip(dataset.genes, dataset.expression, strict=True))
    tables = {
        "expression.tsv": (["gene", *dataset.samples], profiles),
        "samples.tsv": (["sample", "series", "time"], times),
    }
    for name, (header, rows) in tables.items():
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(header)
            writer.writerows(rows)
    (folder / "tfs.txt").write_text("".join(f"{name}\n" for name in dataset.regulator_names), encoding="utf-8")


def run_command(
    method: CustomMethod, dataset: Dataset, values: dict[str, Any], runtime: Runtime, folder: Path
) -> np.ndarray:
    """Each {name} of `values` in the command is replaced, within its argument."""
    write_inputs(dataset, folder)
    for file in method.files:
        shutil.copy(file, folder)
    arguments = list(method.command)
    for name, value in values.items():
        arguments = [argument.replace(f"{{{name}}}", str(value)) for argument in arguments]
    if method.image:
        runtime.run(method.image, arguments, folder)
    else:
        run_program(
            arguments,
            folder,
            "Its conda environment is used only under `--sdm conda`" if method.conda else "Is it on PATH?",
        )
    if not (folder / "edges.tsv").exists():
        raise MethodError("the command wrote no edges.tsv")
    return load_scores(folder / "edges.tsv", dataset, method.signed)


def find_function(reference: str | Callable[..., Any]) -> Callable[..., Any]:
    if callable(reference):
        return reference
    place, _, name = reference.rpartition(":")
    try:
        if not place:
            return entry_points(group=ENTRY_POINTS)[name].load()
        return runpy.run_path(place)[name] if place.endswith(".py") else pkgutil.resolve_name(reference)
    except (ImportError, AttributeError, KeyError, ValueError) as error:
        raise InputError(f"python: {reference!r} cannot be loaded ({type(error).__name__}: {error})") from None


def run_function(
    reference: str | Callable[..., Any], dataset: Dataset, parameters: dict[str, Any], seed: int
) -> np.ndarray:
    """It has the signature of our own methods."""
    targets = np.arange(len(dataset.genes))
    scores = np.asarray(find_function(reference)(dataset, parameters, targets, seed), np.float64)
    if scores.shape != (len(dataset.regulators), len(targets)):
        raise MethodError(
            f"{reference} returned {scores.shape}, not regulators x targets {len(dataset.regulators), len(targets)}"
        )
    return scores
