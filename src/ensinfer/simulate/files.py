"""A simulation as the files that a user would bring."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.simulate.experiments import Simulation
from ensinfer.storage import atomically


def _write_rows(path: Path, rows: Iterable[Iterable[Any]]) -> Path:
    with atomically(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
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

    cells, genes = (
        pd.DataFrame(index=pd.Index(names, dtype=object)) for names in (simulation.samples, simulation.genes)
    )
    with atomically(path) as partial:
        anndata.AnnData(simulation.values.T, obs=cells, var=genes).write_h5ad(partial)
    return path


def write_simulation(simulation: Simulation, folder: Path, h5ad: bool = False) -> dict[str, Path]:
    """Returns the files by their role in a data set."""
    is_bulk = simulation.time[0][0] == "sample"
    return {
        "expression": _write_h5ad(folder / "expression.h5ad", simulation)
        if h5ad
        else _write_rows(folder / "ExpressionData.csv", _expression_rows(simulation)),
        "tfs": _write_rows(folder / "tfs.txt", ([name] for name in simulation.regulators)),
        "time": _write_rows(folder / ("samples.tsv" if is_bulk else "PseudoTime.csv"), simulation.time),
        "gold": _write_rows(folder / "refNetwork.csv", [("Gene1", "Gene2", "Type"), *simulation.edges]),
    }
