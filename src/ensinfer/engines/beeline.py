"""The original methods, in BEELINE's images, as containers/beeline.yaml describes them."""

import csv
import shlex
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ensinfer.engines.containers import MOUNT, Runtime
from ensinfer.errors import InputError, MethodError, unknown
from ensinfer.inputs.dataset import Dataset, Series
from ensinfer.methods.trajectories import pooled_series
from ensinfer.settings import Settings
from ensinfer.sources import PROJECT


class InputFile(Settings):
    file: str  # comma-separated if it ends in .csv, else tab-separated
    holds: Literal["expression", "time", "genes"]
    genes_in_rows: bool = True
    header: bool = True
    row_names: bool = True
    corner: str = ""
    time_bins: str = ""  # the parameter with the number of bins, whose midpoints become a last column


class OutputFile(Settings):
    file: str
    delimiter: str = "\t"
    columns: list[int | str] = []  # regulator, target and score; none for a bare matrix
    signed: bool = False
    ranks: bool = False


class Image(Settings):
    image: str
    directory: str = MOUNT  # where the command starts
    as_root: bool = False
    per_trajectory: bool = False
    inputs: list[InputFile]
    command: str
    parameters: dict[str, str] = {}
    native: dict[str, str] = {}
    output: OutputFile

    def resolved(self, given: dict[str, str]) -> dict[str, str]:
        for name in given:
            if name not in self.parameters:
                raise unknown(f"parameter of {self.image}", name, self.parameters)
        return self.parameters | given


@cache
def images() -> dict[str, Image]:
    import yaml

    described = yaml.safe_load((PROJECT / "containers" / "beeline.yaml").read_bytes())
    return {name: Image(**entry) for name, entry in described.items()}


def image_of(method: str, build: str | None = None) -> Image:
    """`build` names another build of the published image."""
    if method not in images():
        raise InputError(f"BEELINE's image of {method} is not supported; those of {', '.join(images())} are")
    return images()[method].model_copy(update={"image": build} if build else {})


def aliases(count: int) -> list[str]:
    """R rewrites names such as H2-K1, and one output is split at spaces. So the images see G1, G2, ..."""
    return [f"G{number}" for number in range(1, count + 1)]


def _bin_midpoints(times: np.ndarray, bins: int) -> np.ndarray:
    edges = np.unique(np.quantile(times, np.linspace(0, 1, bins + 1)))
    return ((edges[:-1] + edges[1:]) / 2)[(np.searchsorted(edges, times) - 1).clip(0)]


def write_input(path: Path, form: InputFile, dataset: Dataset, series: Series, parameters: dict[str, str]) -> None:
    genes, samples = aliases(len(dataset.genes)), [f"S{sample + 1}" for sample in series.samples]
    values: Iterable[Any] = dataset.expression[:, series.samples]
    rows, columns = genes, samples
    if form.holds == "time":
        rows, columns, values = samples, ["Time"], series.times[:, None]
    elif form.holds == "genes":
        columns, values = ["gene_short_name"], np.array(genes)[:, None]
    elif not form.genes_in_rows:
        rows, columns, values = samples, genes, dataset.expression[:, series.samples].T
        if form.time_bins:
            columns = [*genes, "Time"]
            values = np.column_stack([values, _bin_midpoints(series.times, int(parameters[form.time_bins]))])
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t", lineterminator="\n")
        if form.header:
            writer.writerow([form.corner] * form.row_names + columns)
        writer.writerows([name] * form.row_names + row.tolist() for name, row in zip(rows, values, strict=True))


def read_output(path: Path, form: OutputFile, dataset: Dataset) -> np.ndarray:
    """Regulators x genes. A pair that is not listed, or is NaN, scores 0."""
    import pandas as pd

    count = len(dataset.genes)
    try:
        if form.columns:
            table = pd.read_csv(path, sep=form.delimiter, header=0 if isinstance(form.columns[0], str) else None)
            sources, targets = (pd.Index(aliases(count)).get_indexer(table[column]) for column in form.columns[:2])
            if min(sources.min(initial=0), targets.min(initial=0)) < 0:
                raise ValueError("it names genes that were not in the input")
            rows, scores = pd.Index(dataset.regulators).get_indexer(sources), np.zeros((len(dataset.regulators), count))
            scores[rows[rows >= 0], targets[rows >= 0]] = table[form.columns[2]].to_numpy(float)[rows >= 0]
        else:
            matrix = pd.read_csv(path, sep=form.delimiter, header=None).to_numpy(float).reshape(count, count)
            scores = (count**2 - matrix if form.ranks else matrix).T[dataset.regulators]
    except FileNotFoundError:
        raise MethodError(f"the container wrote no {form.file}") from None
    except (ValueError, KeyError) as error:
        raise MethodError(f"the container's {form.file} cannot be read: {error}") from None
    if np.isnan(scores).mean() > 0.5:
        raise MethodError(f"most scores in the container's {form.file} are NaN")
    return np.nan_to_num(scores)


def run_image(
    image: Image, dataset: Dataset, parameters: dict[str, str], runtime: Runtime, scratch: Path
) -> np.ndarray:
    """Each pair's strongest score over the trajectories."""
    everything = Series("all", np.arange(len(dataset.samples)), np.zeros(len(dataset.samples)))
    best = None
    for series in pooled_series(dataset) if image.per_trajectory else [everything]:
        (folder := scratch / "trajectory").mkdir()
        for form in image.inputs:
            write_input(folder / form.file, form, dataset, series, parameters)
        quoted = {name: shlex.quote(value) for name, value in parameters.items()}
        command = image.command.format(work=MOUNT, genes=len(dataset.genes), samples=len(series.samples), **quoted)
        runtime.run(image.image, ["/bin/sh", "-c", command], folder, image.directory, image.as_root)
        scores = read_output(folder / image.output.file, image.output, dataset)
        strength = np.abs if image.output.signed else np.positive
        best = scores if best is None else np.where(strength(scores) > strength(best), scores, best)
        shutil.rmtree(folder)
    return np.asarray(best)
