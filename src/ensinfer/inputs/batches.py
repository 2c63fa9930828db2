"""Levelling the batches that --batch names, so that their differences make no edges."""

from dataclasses import replace
from zlib import crc32

import numpy as np

from ensinfer.errors import InputError
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.numerics import divide

SPARSE = 0.1  # the share of zeros from which values are taken for single cells' counts
FEWEST_CELLS = 20  # in a batch, for its quantiles to be known
OWN_SPREAD = 0.3  # the share of a gene's own change of spread that is removed; the rest is more often biology


def batches_of(dataset: Dataset) -> list[np.ndarray]:
    """The samples of each. Without --batch there is one."""
    labels = dataset.sample_table[dataset.batch] if dataset.batch else np.zeros(len(dataset.samples))
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def is_sparse(dataset: Dataset) -> bool:
    return bool(np.mean(dataset.expression[dataset.has_expression] == 0) >= SPARSE)


def _resting_level(values: np.ndarray) -> np.ndarray:
    """Where most of a row's values lie. A mean would follow the few samples in which the gene responds."""
    level = np.median(values, axis=1, keepdims=True)
    width = 1.5 * np.median(np.abs(values - level), axis=1, keepdims=True)
    for _ in range(2):
        weights = np.exp(-(divide(values - level, width) ** 2) / 2)
        level = np.where(width > 0, np.average(values, axis=1, weights=weights, keepdims=True), level)
    return level


def _log_ratios(values: np.ndarray) -> np.ndarray:
    """Of each batch to the gene's geometric mean over batches; 0 for a gene with a value that is not positive."""
    logs = np.log(np.where((values > 0).all(axis=1, keepdims=True), values, 1))
    return logs - logs.mean(axis=1, keepdims=True)


def _shifted_and_scaled(values: np.ndarray, batches: list[np.ndarray]) -> np.ndarray:
    levels = np.hstack([_resting_level(values[:, batch]) for batch in batches])
    sizes = np.array([len(batch) for batch in batches])
    scales, large = np.zeros_like(levels), np.flatnonzero(sizes > 2)
    if len(large) > 1:
        spreads = _log_ratios(np.column_stack([values[:, batches[one]].std(axis=1, ddof=1) for one in large]))
        # On a linear scale a batch multiplies, and spread follows level. On a log scale it does not.
        heights = _log_ratios(levels[:, large])
        following = heights * np.clip(divide((spreads * heights).sum(), (heights**2).sum()), 0, 1)
        scales[:, large] = following + OWN_SPREAD * (spreads - following) * sizes[large] / (sizes[large] + 3)
    result, common = np.empty_like(values), np.average(levels, axis=1, weights=sizes, keepdims=True)
    for batch, level, scale in zip(batches, levels.T, scales.T, strict=True):
        result[:, batch] = (values[:, batch] - level[:, None]) / np.exp(scale[:, None]) + common
    # Methods treat values that are never negative as abundances. Raising a whole row changes nothing else.
    return result - result.min(axis=1, keepdims=True).clip(max=0) * (values.min() >= 0)


def _same_quantiles(dataset: Dataset, batches: list[np.ndarray]) -> np.ndarray:
    """Shifted zeros would still tell the batches apart, so each batch takes the values of all, by rank."""
    result = np.empty_like(dataset.expression)
    for name, values, levelled in zip(dataset.genes, dataset.expression, result, strict=True):
        ordered, ties = np.sort(values), np.random.default_rng(crc32(name.encode())).random(len(values))
        for batch in batches:
            places = (np.arange(len(batch)) + 0.5) * len(values) / len(batch)
            levelled[batch[np.lexsort((ties[batch], values[batch]))]] = ordered[places.astype(np.int64)]
    return result


def without_batch_effects(dataset: Dataset) -> Dataset:
    """Whatever differs only between batches is gone, be it technical or not."""
    batches = batches_of(dataset)
    if len(batches) == 1:
        return dataset
    alone = sum(len(batch) == 1 for batch in batches)
    if len(dataset.samples) - len(batches) < 3:
        raise InputError(
            f"--batch: {len(dataset.samples)} samples are in {len(batches)} batches, so next to nothing varies "
            "within a batch. Name a column that groups the samples, such as the study or the day"
        )
    if is_sparse(dataset) and np.median([len(batch) for batch in batches]) >= FEWEST_CELLS:
        expression = _same_quantiles(dataset, batches)
    else:
        expression = _shifted_and_scaled(dataset.expression, batches)
    notes = [Note(f"Each gene was levelled across {len(batches)} batches.")]
    if alone:
        notes.append(Note(f"{alone} samples are alone in their batch, and so give no evidence.", warning=True))
    return replace(dataset, expression=expression, notes=[*dataset.notes, *notes])
