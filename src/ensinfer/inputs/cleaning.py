"""From a matrix as read to one fit for inference. Sparse input stays sparse throughout."""

from dataclasses import replace
from typing import Any

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.expression import Matrix
from ensinfer.inputs.names import Names, dates_among, repeated
from ensinfer.inputs.spec import DatasetSpec

MIN_GENES, MIN_SAMPLES = 3, 4
FAILED_LIBRARY = 0.02  # of the median sample's total
NOT_GENES = ("time", "pseudotime", "total", "sum")
BLOCK = 256


def dense(values: Any) -> np.ndarray:
    return np.ascontiguousarray(values if isinstance(values, np.ndarray) else values.toarray(), np.float64)


def _stored(values: Any) -> np.ndarray:
    return values if isinstance(values, np.ndarray) else values.data


def by_gene(values: Any, statistic: Any) -> np.ndarray:
    """Computed on dense blocks, so that sparse and dense input agree to the last bit."""
    starts = range(0, values.shape[0], BLOCK)
    return np.concatenate([statistic(dense(values[start : start + BLOCK]), axis=1) for start in starts])


def _totals(values: Any) -> np.ndarray:
    return np.asarray(values.sum(axis=0, dtype=np.float64)).ravel()


def _keep_genes(matrix: Matrix, kept: Any) -> Matrix:
    if np.array_equal(kept, np.arange(len(matrix.rows))):
        return matrix
    return replace(matrix, rows=[matrix.rows[row] for row in kept], values=matrix.values[kept])


def _keep_samples(matrix: Matrix, kept: Any) -> Matrix:
    if np.array_equal(kept, np.arange(len(matrix.columns))):
        return matrix
    return replace(matrix, columns=[matrix.columns[column] for column in kept], values=matrix.values[:, kept])


def clean(matrix: Matrix, spec: DatasetSpec, regulators: list[str], notes: list[Note]) -> Matrix:
    """Genes and samples come out sorted by name, so that no result depends on their order in the file."""
    values = matrix.values
    matrix = replace(matrix, values=np.asarray(values) if not hasattr(values, "tocsr") else values.tocsr())
    _check_size(matrix, "")
    _check_values(matrix)
    matrix = _keep_samples(matrix, sorted(range(len(matrix.columns)), key=matrix.columns.__getitem__))
    matrix = _merge_duplicates(_drop_non_genes(matrix, notes), spec.duplicates, notes)
    is_counts = _is_counts(matrix.values)
    matrix = _drop_failed_samples(matrix, notes)
    _check_size(matrix, " after failed samples are dropped")
    matrix = _drop_constant_genes(matrix, notes)
    _check_size(matrix, " after constant genes are dropped")
    matrix = _normalise(matrix, "counts" if spec.normalise == "auto" and is_counts else spec.normalise, notes)
    if spec.variable_genes:
        matrix = _keep_variable_genes(matrix, spec.variable_genes, regulators, notes)
        matrix = _drop_failed_samples(matrix, notes, share=0)
        _check_size(matrix, " after variable genes are selected")
    return matrix


def _check_size(matrix: Matrix, when: str) -> None:
    if len(matrix.rows) < MIN_GENES or len(matrix.columns) < MIN_SAMPLES:
        raise InputError(
            f"{matrix.source}: has {len(matrix.rows)} genes and {len(matrix.columns)} samples{when}; "
            f"at least {MIN_GENES} and {MIN_SAMPLES} are needed"
        )


def _check_values(matrix: Matrix) -> None:
    if twice := repeated(matrix.columns):
        raise InputError(f"{matrix.source}: sample names occur more than once: {some(twice)}")
    if not np.isfinite(_stored(matrix.values)).all():
        faulty = np.flatnonzero(~np.isfinite(by_gene(matrix.values, np.sum)))
        raise InputError(f"{matrix.source}: missing or infinite values in {some(matrix.rows[row] for row in faulty)}")


def _drop_non_genes(matrix: Matrix, notes: list[Note]) -> Matrix:
    if dates := dates_among(matrix.rows):
        notes.append(Note(f"Gene names look like dates, as a spreadsheet makes of MARCH1: {some(dates)}.", True))
    # HTSeq ends its tables with __no_feature and the like.
    stray = {name for name in matrix.rows if name.casefold() in NOT_GENES or name.startswith("__")}
    if stray:
        notes.append(Note(f"Dropped as not genes: {some(sorted(stray))}.", True))
    kept = [row for row, name in enumerate(matrix.rows) if name not in stray]
    return _keep_genes(matrix, sorted(kept, key=matrix.rows.__getitem__))


def _merge_duplicates(matrix: Matrix, policy: str, notes: list[Note]) -> Matrix:
    if not (twice := repeated(matrix.rows)):
        return matrix
    names, first, group, sizes = np.unique(matrix.rows, return_index=True, return_inverse=True, return_counts=True)
    if policy == "refuse":
        later = np.flatnonzero(first[group] != np.arange(len(group)))
        differs = (dense(matrix.values[later]) != dense(matrix.values[first[group[later]]])).any(axis=1)
        if differs.any():
            raise InputError(
                f"{matrix.source}: gene names occur more than once: {some(np.unique(names[group[later[differs]]]))}. "
                "Rename them, or set 'duplicates' (--duplicates) to sum or mean"
            )
        notes.append(Note(f"Identical rows were read once: {some(twice)}."))
        return _keep_genes(matrix, first)

    from scipy.sparse import csr_array

    weights = np.ones(len(group)) if policy == "sum" else 1 / sizes[group]
    notes.append(Note(f"Rows of one name were merged by their {policy}: {some(twice)}."))
    merging = csr_array((weights, (group, np.arange(len(group)))))
    return replace(matrix, rows=names.tolist(), values=merging @ matrix.values)


def _is_counts(values: Any) -> bool:
    stored = _stored(values)
    return bool(stored.size and stored.min() >= 0 and stored.max() > 1 and (stored == np.floor(stored)).all())


def _drop_failed_samples(matrix: Matrix, notes: list[Note], share: float = FAILED_LIBRARY) -> Matrix:
    if _stored(matrix.values).min(initial=0) < 0:  # centred values have no library size
        return matrix
    totals = _totals(matrix.values)
    failed = totals <= share * np.median(totals)
    if failed.any():
        names = [matrix.columns[column] for column in np.flatnonzero(failed)]
        notes.append(Note(f"Dropped {len(names)} failed libraries (almost no counts): {some(names)}.", True))
    return _keep_samples(matrix, np.flatnonzero(~failed))


def _drop_constant_genes(matrix: Matrix, notes: list[Note]) -> Matrix:
    varies = by_gene(matrix.values, np.ptp) > 0
    if not varies.all():
        names = [matrix.rows[row] for row in np.flatnonzero(~varies)]
        notes.append(Note(f"Dropped {len(names)} constant genes: {some(names)}."))
    return _keep_genes(matrix, np.flatnonzero(varies))


def _normalise(matrix: Matrix, how: str, notes: list[Note]) -> Matrix:
    stored = _stored(matrix.values)
    if how in ("auto", "none"):
        notes.append(Note("The values are used as given."))
        if how == "auto" and stored.min() >= 0 and stored.max() > 1000:
            notes.append(Note("The values do not look logged. For TPM and the like, set 'normalise' to log.", True))
        return matrix
    if stored.min() < 0:
        raise InputError(f"{matrix.source}: has negative values, so 'normalise: {how}' cannot apply")
    values = matrix.values.astype(np.float64)
    if how == "counts":
        totals = np.maximum(_totals(values), np.finfo(np.float32).tiny)
        factors = np.median(totals) / totals
        _stored(values)[...] *= factors if isinstance(values, np.ndarray) else factors[values.indices]
        notes.append(Note(f"Raw counts: each sample was scaled to {np.median(totals):,.0f} counts, then log(1 + x)."))
    else:
        notes.append(Note("The values were transformed by log(1 + x)."))
    np.log1p(_stored(values), out=_stored(values))
    return replace(matrix, values=values)


def _keep_variable_genes(matrix: Matrix, count: int, regulators: list[str], notes: list[Note]) -> Matrix:
    genes = Names(matrix.rows)
    kept = set(np.argsort(-by_gene(matrix.values, np.var), kind="stable")[:count].tolist())
    kept |= {genes.find(name) for name in regulators if name in genes}
    notes.append(Note(f"Kept the {count} most variable genes and the TFs: {len(kept)} of {len(matrix.rows)}."))
    return _keep_genes(matrix, sorted(kept))
