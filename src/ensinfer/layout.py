"""What a results folder holds."""

from collections.abc import Iterable
from pathlib import Path

from ensinfer.errors import InputError

WORK = "work"  # everything between the inputs and the results
FIGURES = ("auprc_ratio", "paired_gain", "precision_recall")
RESULTS = ("network.tsv", "cutoffs.tsv", "metrics.tsv", "significance.tsv", "report.html")


def check_nothing_is_overwritten(folder: Path, inputs: Iterable[Path]) -> None:
    """Snakemake removes a job's outputs before it starts, so a user's own network.tsv there would be lost."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, but the results need a folder")
    present = [folder / name for name in RESULTS if (folder / name).exists()]
    for path in inputs:
        if any(path.samefile(result) for result in present):
            raise InputError(f"{path}: is an input, but a result of that name would replace it. Choose another folder")
    if present and not any((folder / name).exists() for name in (f"{WORK}/lock", "logs/dataset.log")):
        raise InputError(f"{present[0]}: was not made by EnsInfer, and would be replaced. Choose another folder")
