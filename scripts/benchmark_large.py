"""Whole runs on large data: the public sets beside an earlier release, and a genome in up to half a million cells.

Usage: python scripts/benchmark_large.py FOLDER public [PYTHON], where PYTHON has the earlier release installed;
or python scripts/benchmark_large.py FOLDER genome, which needs 30 GB of disk.
"""

import shutil
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
from timing import files_of, measure, options, show, whole_run

from ensinfer.inputs.loading import resolve
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.pipeline.read import read_study

SOURCES = ("bsubtilis", "ecoli", "mesc", "dream5_1")
GENOME = {"genes": 20_000, "regulators": 1500, "cells": 20_000, "depth": 0.3}
COPIES, KEPT = 25, 0.9  # of the cells; the share of their detected genes that each copy keeps


def plain_files(source: str, folder: Path) -> dict[str, Path]:
    """What release 0.1.0 reads too: the public matrix and times, with the TFs and the edges as plain lists."""
    spec = StudySpec(source=source)
    dataset, gold = read_study(spec)
    names, (rows, genes) = dataset.expressed().regulator_names, np.nonzero(gold.edges)
    edges = pd.DataFrame({"Gene1": np.array(dataset.regulator_names)[rows], "Gene2": np.array(dataset.genes)[genes]})
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tfs.txt").write_text("\n".join(names))
    edges[edges.Gene1.isin(names)].to_csv(folder / "gold.csv", index=False)
    public = {role: path for role, path in resolve(spec).files.items() if role in ("expression", "time")}
    if source == "dream5_1":  # whose samples have no names
        pd.read_csv(public["expression"], sep="\t").T.add_prefix("chip").to_csv(folder / "expression.csv")
        public["expression"] = folder / "expression.csv"
    return public | {"tfs": folder / "tfs.txt", "gold": folder / "gold.csv"}


def public(folder: Path, earlier: str = "") -> None:
    columns = {}
    for source in SOURCES:
        files = plain_files(source, folder / source)
        column = columns[source] = whole_run(folder / source / "now", files)
        if earlier:
            shutil.rmtree(out := folder / source / "earlier", ignore_errors=True)
            column["earlier release, s"] = measure("ensinfer", "run", *options(files), "--out", out, python=earlier)[0]
            column["ratio"] = column["earlier release, s"] / column["whole run, s"]
            print(f"{source}: {column['ratio']:.2f} times as fast", flush=True)
    show("seconds", columns)


def with_more_cells(source: Path, copies: int, path: Path) -> Path:
    """Written a copy at a time, as the whole would not fit in memory."""
    cells, generator = anndata.read_h5ad(source), np.random.default_rng(0)
    names = pd.Index([f"{name}-{copy}" for copy in range(copies) for name in cells.obs_names], dtype=object)
    anndata.AnnData(obs=pd.DataFrame(index=names), var=cells.var).write_h5ad(path)
    with h5py.File(path, "r+") as file:
        for copy in range(copies):
            counts = cells.X.tocsr(copy=True)
            counts.data *= generator.random(counts.nnz, np.float32) < KEPT
            counts.eliminate_zeros()
            if copy:
                anndata.io.sparse_dataset(file["X"]).append(counts)
            else:
                anndata.io.write_elem(file, "X", counts, dataset_kwargs={"indptr_dtype": np.int64})
    return path


def genome(folder: Path) -> None:
    """Without pseudotime, as an atlas has none."""
    files = files_of(folder, GENOME)
    columns = {}
    for copies in (1, COPIES):
        cells = copies * GENOME["cells"]
        expression = with_more_cells(files["expression"], copies, folder / f"{cells}.h5ad")
        given = {"expression": expression, "tfs": files["tfs"], "gold": files["gold"]}
        columns[f"{cells:,} cells"] = whole_run(folder / str(cells), given)
        assert anndata.read_h5ad(folder / str(cells) / "activity.h5ad", backed="r").n_obs == cells
    show("seconds", columns)


if __name__ == "__main__":
    {"public": public, "genome": genome}[sys.argv[2]](Path(sys.argv[1]).absolute(), *sys.argv[3:])
