"""A simulation as the files that a user would bring."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.ownership import writing_into
from ensinfer.simulate.experiments import Simulation


def _write_rows(path: Path, rows: Iterable[Iterable[Any]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",", lineterminator="\n").writerows(rows)
    return path


def _expression_rows(simulation: Simulation) -> Iterable[Iterable[Any]]:
    yield ("gene", *simulation.samples)
    is_dense = isinstance(simulation.values, np.ndarray)
    values = simulation.values if is_dense else simulation.values.tocsr()
    for row, gene in enumerate(simulation.genes):
        yield (gene, *(values[row] if is_dense else values[[row]].toarray()[0]).tolist())


def _write_h5ad(path: Path, simulation: Simulation) -> Path:
    import anndata
    import pandas as pd

    cells = pd.DataFrame(simulation.sample_table, pd.Index(simulation.samples, dtype=object), dtype=object)
    genes = pd.DataFrame(index=pd.Index(simulation.genes, dtype=object))
    anndata.AnnData(simulation.values.T, obs=cells, var=genes).write_h5ad(path)
    return path


def write_simulation(simulation: Simulation, folder: Path, h5ad: bool = False) -> dict[str, Path]:
    """Returns the files by their role in a data set."""
    with writing_into(folder) as temporary:
        files = _write_files(simulation, temporary, h5ad)
    return {role: folder / path.name for role, path in files.items()}


def _write_files(simulation: Simulation, folder: Path, h5ad: bool) -> dict[str, Path]:
    if h5ad:
        files = {"expression": _write_h5ad(folder / "expression.h5ad", simulation)}
    else:
        files = {"expression": _write_rows(folder / "ExpressionData.csv", _expression_rows(simulation))}
    files["tfs"] = _write_rows(folder / "tfs.txt", ([name] for name in simulation.regulators))
    if simulation.has_time:
        is_bulk = simulation.time[0][0] == "sample"
        files["time"] = _write_rows(folder / ("samples.tsv" if is_bulk else "PseudoTime.csv"), simulation.time)
    if simulation.sample_table:
        files["samples"] = _write_rows(folder / "design.tsv", simulation.sample_rows)
    files["gold"] = _write_rows(folder / "refNetwork.csv", [("Gene1", "Gene2", "Type"), *simulation.edges])
    return files
