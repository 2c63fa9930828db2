"""From a matrix as read to one fit for inference."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.missing import without_missing
from ensinfer.inputs.names import dates_among, repeated
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.values import OnDisk, Values

MIN_GENES, MIN_SAMPLES = 3, 4
FAILED_LIBRARY = 0.02  # of the median sample's total
EMPTY_DROPLET = 0.1  # of the total of the cell that the median count belongs to
LARGEST_LOG = 30  # no count reaches 2 ** 30
MOST_DENSE_VALUES = 1_000_000_000
# The last rows of HTSeq, with or without their underscores, STAR's first, and what people add to a sheet.
NOT_A_GENE = re.compile(
    r"__.*|no_feature|ambiguous|too_low_aqual|not_aligned|alignment_not_unique"
    r"|n_(unmapped|multimapping|nofeature|ambiguous)|unassigned_\w+"
    r"|(pseudo)?time|time[ _]?points?|(grand |sub)?totals?( \w+)?|sum|average|mean|batch|replicate|eweight",
    re.I,
)


@dataclass(frozen=True)
class Expression:
    source: str
    genes: list[str]
    samples: list[str]
    values: Values
    fewest_samples: int = MIN_SAMPLES

    def of_genes(self, kept: Any) -> Expression:
        return replace(self, genes=[self.genes[at] for at in kept], values=self.values.of_genes(np.array(kept, int)))

    def of_samples(self, kept: Any) -> Expression:
        values = self.values.of_samples(np.array(kept, int))
        return replace(self, samples=[self.samples[at] for at in kept], values=values)

    def checked(self, when: str) -> Expression:
        if len(self.genes) < MIN_GENES or len(self.samples) < self.fewest_samples:
            raise InputError(
                f"{self.source}: has {len(self.genes)} genes and {len(self.samples)} samples{when}; "
                f"at least {MIN_GENES} and {self.fewest_samples} are needed"
            )
        return self

    def dense(self) -> np.ndarray:
        if len(self.genes) * len(self.samples) > MOST_DENSE_VALUES:
            raise InputError(
                f"{self.source}: {len(self.genes):,} genes x {len(self.samples):,} samples exceed the limit of "
                f"{MOST_DENSE_VALUES:,} values without pooling. Use --effort economy, --keep or --variable-genes"
            )
        return self.values.dense()


@dataclass(frozen=True)
class Survey:
    totals: np.ndarray  # of each sample
    lowest: float
    highest: float
    is_whole: bool
    has_missing: bool

    @classmethod
    def of(cls, expression: Expression) -> Survey:
        expression = expression.of_genes(expression.values.genes.argsort())  # as stored, so that nothing is moved
        totals = np.zeros(len(expression.samples))
        lowest, highest, is_whole, has_missing = 0.0, 0.0, True, False
        for positions, block in expression.values.blocks():
            if not np.isfinite(block.data).all():
                if len(infinite := np.unique(block.indices[np.isinf(block.data)])):
                    names = some(expression.genes[gene] for gene in infinite)
                    raise InputError(f"{expression.source}: infinite values in {names}")
                has_missing = True
                np.nan_to_num(block.data, copy=False)
            totals[positions] = block.sum(axis=1)
            lowest, highest = block.data.min(initial=lowest), block.data.max(initial=highest)
            is_whole = is_whole and bool((block.data == np.floor(block.data)).all())
        return cls(totals, lowest, highest, is_whole, has_missing)

    @property
    def is_unlogged(self) -> bool:
        return self.lowest >= 0 and self.highest > (1 if self.is_whole else LARGEST_LOG)


def clean(matrix: Matrix, spec: DatasetSpec, samples: list[str], for_inference: bool, notes: list[Note]) -> Expression:
    """The normalised matrix. Unless it is for inference, one sample is enough, and constant genes stay.

    Genes and samples come out sorted by name, so that no result depends on their order in the file.
    """
    values = Values.of(matrix.by_sample)
    values = values if matrix.features is None else values.of_genes(matrix.features)
    positions = {sample: position for position, sample in enumerate(matrix.columns)}
    whole = Expression(matrix.source, matrix.rows, matrix.columns, values, MIN_SAMPLES if for_inference else 1).checked(
        ""
    )
    whole = whole.of_samples([positions[sample] for sample in sorted(samples)]).checked(" after --keep")
    whole = _merge_duplicates(_drop_non_genes(whole, notes).checked(""), spec.duplicates, notes)
    whole = replace(whole, values=whole.values.settled()) if for_inference else whole
    survey = Survey.of(whole)
    how = spec.normalise if spec.normalise != "auto" else "counts" if survey.is_unlogged else "none"
    if how != "none" and survey.lowest < 0:
        raise InputError(f"{matrix.source}: has negative values, so 'normalise: {how}' cannot apply")
    totals = survey.totals
    if survey.has_missing:
        whole = _complete(whole, spec.missing, how == "counts", notes)
        totals = Survey.of(whole).totals
    if survey.lowest >= 0:  # centred values have no library size
        kept = _sound_samples(whole.samples, totals, how == "counts", notes)
        whole, totals = whole.of_samples(kept).checked(" after failed samples are dropped"), totals[kept]
    if not for_inference:
        return replace(whole, values=_normalised(whole.values, how, totals, survey, notes))
    varies, first = _varying_genes(whole, notes)
    whole = replace(whole, values=_normalised(whole.values, how, totals - first[~varies].sum(), survey, notes))
    return whole.of_genes(np.flatnonzero(varies)).checked(" after constant genes are dropped")


def _drop_non_genes(expression: Expression, notes: list[Note]) -> Expression:
    genes = expression.genes
    if dates := dates_among(genes):
        notes.append(Note(f"Gene names look like dates, as a spreadsheet makes of MARCH1: {some(dates)}.", True))
    if stray := set(filter(NOT_A_GENE.fullmatch, genes)):
        notes.append(Note(f"Dropped as not genes: {some(sorted(stray))}.", True))
    return expression.of_genes(
        sorted((at for at, gene in enumerate(genes) if gene not in stray), key=genes.__getitem__)
    )


def _merge_duplicates(expression: Expression, policy: str, notes: list[Note]) -> Expression:
    if not (twice := repeated(expression.genes)):
        return expression
    names, first, group, sizes = np.unique(expression.genes, return_index=True, return_inverse=True, return_counts=True)
    if policy != "refuse":
        notes.append(Note(f"Rows of one name were merged by their {policy}: {some(twice)}."))
        weights = np.ones(len(group)) if policy == "sum" else 1 / sizes[group]
        return replace(expression, genes=names.tolist(), values=expression.values.merged(group, weights))
    later = np.flatnonzero(first[group] != np.arange(len(group)))
    for _, block in expression.values.blocks():
        block.data[np.isnan(block.data)] = np.inf  # which equals itself
        if len(differing := (block[:, later] != block[:, first[group[later]]]).indices):
            unlike = np.unique(names[group[later[differing]]])
            raise InputError(
                f"{expression.source}: gene names occur more than once: {some(unlike)}. "
                "Rename them, or set 'duplicates' (--duplicates) to sum or mean"
            )
    notes.append(Note(f"Identical rows were read once: {some(twice)}."))
    return expression.of_genes(first)


def _complete(expression: Expression, policy: str, are_counts: bool, notes: list[Note]) -> Expression:
    if isinstance(expression.values.store, OnDisk):
        raise InputError(f"{expression.source}: has missing values, which are not filled in so large a file")
    names = expression.source, expression.genes, expression.samples
    genes, samples, values = without_missing(*names, expression.dense(), policy, are_counts, notes)
    return replace(expression, genes=genes, samples=samples, values=Values.of(values.T)).checked(
        " without missing values"
    )


def _sound_samples(samples: list[str], totals: np.ndarray, are_counts: bool, notes: list[Note]) -> np.ndarray:
    ordered = np.sort(totals)
    least = EMPTY_DROPLET * ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]
    if are_counts and np.median(totals) < least and (totals > least).sum() >= 10:
        notes.append(Note(f"Dropped {(totals <= least).sum()} empty droplets, of at most {least:,.0f} counts.", True))
        return np.flatnonzero(totals > least)
    failed = totals <= FAILED_LIBRARY * np.median(totals)
    if failed.any():
        names = [samples[at] for at in np.flatnonzero(failed)]
        notes.append(Note(f"Dropped {len(names)} failed libraries (almost no counts): {some(names)}.", True))
    return np.flatnonzero(~failed)


def _varying_genes(expression: Expression, notes: list[Note]) -> tuple[np.ndarray, np.ndarray]:
    """Whether each gene varies, and its value in the first sample."""
    first = expression.values.of_samples([0]).dense()[:, 0]
    differing, stored = np.zeros((2, len(first)))
    for _, block in expression.values.blocks():
        differing += np.bincount(block.indices, block.data != first[block.indices], len(first))
        stored += np.bincount(block.indices, minlength=len(first))
    varies = (differing > 0) | ((first != 0) & (stored < len(expression.samples)))
    if not varies.all():
        names = [expression.genes[gene] for gene in np.flatnonzero(~varies)]
        notes.append(Note(f"Dropped {len(names)} constant genes: {some(names)}."))
    return varies, first


def _normalised(values: Values, how: str, totals: np.ndarray, survey: Survey, notes: list[Note]) -> Values:
    if how == "none":
        notes.append(Note("The values are used as given."))
        if survey.lowest < 0 and survey.highest > 1000:
            notes.append(Note("The values do not look logged, but some are negative, so no log can be taken.", True))
        return values
    if how == "log":
        notes.append(Note("The values were transformed by log(1 + x)."))
        return replace(values, log=True)
    totals = np.maximum(totals, np.finfo(np.float32).tiny)
    kind = "Raw counts" if survey.is_whole else "Estimated counts or other unlogged values"
    notes.append(Note(f"{kind}: each sample was scaled to {np.median(totals):,.0f} counts, then log(1 + x)."))
    return replace(values, factors=np.median(totals) / totals, log=True)


def looks_like_cells(matrix: Matrix) -> bool:
    """Many samples, in which even the genes that are expressed are mostly 0."""
    if len(matrix.columns) <= 100:
        return False
    if isinstance(matrix.values, OnDisk):
        return True
    detected = np.asarray((matrix.values != 0).sum(axis=1)).ravel()
    return bool(detected.any() and detected[detected > 0].mean() < 0.5 * len(matrix.columns))
