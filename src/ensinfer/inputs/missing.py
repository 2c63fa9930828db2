"""Missing values: a few are filled, and the genes or samples that lack many are dropped."""

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Note

# The shares that may be missing: of a sample, of a gene, and of the genes that remain.
OF_SAMPLE, OF_GENE, OF_ALL = 0.5, 0.25, 0.1


def without_missing(
    source: str,
    genes: list[str],
    samples: list[str],
    values: np.ndarray,
    policy: str,
    are_counts: bool,
    notes: list[Note],
) -> tuple[list[str], list[str], np.ndarray]:
    gaps = np.isnan(values)
    gene, sample = np.argwhere(gaps)[0]
    found = f"{source}: {gaps.sum()} of {gaps.size} values are missing, as of {genes[gene]!r} in {samples[sample]!r}."
    measured = ~gaps.all(axis=1)
    if policy == "refuse" or not measured.any():
        raise InputError(f"{found} Fill them in, or set --missing to fill or drop")
    # Counts with gaps but no 0 were probably saved with blanks for zeros.
    are_zeros = are_counts and not (values == 0).any() and gaps.sum() > 20 and np.nanmin(values) <= 1
    if policy == "auto" and (are_zeros or gaps[measured].mean() > OF_ALL):
        raise InputError(f"{found} If they stand for 0, write 0; if not, set --missing to fill or drop")

    columns = gaps[measured].mean(axis=0) <= OF_SAMPLE
    if not columns.all():
        lost = [name for name, is_kept in zip(samples, columns, strict=True) if not is_kept]
        notes.append(Note(f"Dropped {len(lost)} samples that lack most values: {some(lost)}.", True))
    allowed = {"auto": OF_GENE * columns.sum(), "fill": columns.sum() - 1, "drop": 0}[policy]
    rows = gaps[:, columns].sum(axis=1) <= allowed
    if not rows.all():
        lost = [name for name, is_kept in zip(genes, rows, strict=True) if not is_kept]
        notes.append(Note(f"Dropped {len(lost)} genes with missing values: {some(lost)}.", True))
    genes, samples = np.array(genes)[rows].tolist(), np.array(samples)[columns].tolist()
    values, gaps = values[np.ix_(rows, columns)], gaps[np.ix_(rows, columns)]
    if gaps.any():
        sizes = np.maximum(np.nansum(values, axis=0), 1) if are_counts else np.ones(len(samples))
        values = np.where(gaps, np.nanmean(values / sizes, axis=1, keepdims=True) * sizes, values)
        filled = some(genes[row] for row in np.flatnonzero(gaps.any(axis=1)))
        notes.append(Note(f"Filled {gaps.sum()} missing values with their gene's mean: {filled}.", True))
    return genes, samples, values
