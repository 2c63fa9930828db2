"""What a results folder holds."""

from collections.abc import Iterable
from pathlib import Path

from ensinfer.errors import InputError

WORK = "work"  # everything between the inputs and the results
FIGURES = ("auprc_ratio", "paired_gain", "precision_recall", "crowd")
EXPORTS = {
    "pyscenic": "adjacencies.tsv",
    "beeline": "rankedEdges.csv",
    "decoupler": "decoupler.csv",
    "graphml": "network.graphml",
    "parquet": "network.parquet",
}
RESULTS = ("network.tsv", "cutoffs.tsv", "metrics.tsv", "significance.tsv", "crowd.tsv", "model.npz", "report.html")


def check_nothing_is_overwritten(folder: Path, inputs: Iterable[Path]) -> None:
    """Snakemake removes a job's outputs before it starts, so a user's own network.tsv there would be lost."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, but the results need a folder")
    pictures = [f"figures/{name}.{kind}" for name in FIGURES for kind in ("png", "pdf")]
    names = [*RESULTS, f"{WORK}/config.json", *pictures, *(f"exports/{name}" for name in EXPORTS.values())]
    present = [folder / name for name in names if (folder / name).exists()]
    for path in inputs:
        if any(path.samefile(result) for result in present):
            raise InputError(f"{path}: is an input, but a result of that name would replace it. Choose another folder")
    if present and not any((folder / name).exists() for name in (f"{WORK}/lock", "logs/dataset.log")):
        raise InputError(f"{present[0]}: was not made by EnsInfer, and would be replaced. Choose another folder")
