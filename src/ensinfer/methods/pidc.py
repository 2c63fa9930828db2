"""Partial information decomposition: how much of a pair's mutual information no third gene provides."""

import numpy as np

from ensinfer import parallel
from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.size import method_megabytes
from ensinfer.methods.base import Method, blocks_of, by_block
from ensinfer.settings import Settings

RESIDUE = 1e-9  # a unique contribution below this is rounding, and would distort the fitted gamma law


class Parameters(Settings):
    pass


def bayesian_bins(values: np.ndarray) -> np.ndarray:
    """Each sample's bin, from 0."""
    from ensinfer.kernels.information import block_starts

    distinct, rank, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) == 1:
        return rank
    return (np.cumsum(block_starts(distinct, counts)) - 1)[rank]


def unique_contributions(bins: np.ndarray) -> np.ndarray:
    """The symmetric genes x genes matrix of proportional unique contributions."""
    from ensinfer.kernels.information import specific_information, unique_shares

    genes, samples = bins.shape
    offsets = np.concatenate([[0], np.cumsum(bins.max(axis=1) + 1)])
    members = np.zeros((offsets[-1], samples), np.float32)
    members[bins + offsets[:-1, None], np.arange(samples)] = 1
    sizes = members.sum(axis=1).astype(np.int64)
    logs = np.log(np.arange(samples + 1).clip(1))

    def shares(block: np.ndarray) -> list[np.ndarray]:
        first, last = offsets[block[0]], offsets[block[-1] + 1]
        information = specific_information(members[first:last] @ members.T, sizes[first:last], sizes, offsets, logs)
        order = information.argsort(axis=1)
        own = [slice(offsets[gene] - first, offsets[gene + 1] - first) for gene in block]
        return [unique_shares(information[at], order[at], gene) for at, gene in zip(own, block, strict=True)]

    unique, blocks = np.zeros((genes, genes)), blocks_of(np.arange(genes))
    for block, one_way in zip(blocks, parallel.each(shares, blocks), strict=True):
        unique[block[0] : block[-1] + 1] += one_way
        unique[:, block[0] : block[-1] + 1] += np.transpose(one_way)
    return unique


def fit_gammas(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's maximum-likelihood shape and scale; NaN without two different positive values."""
    from scipy.special import digamma, polygamma

    used = values > RESIDUE
    count = used.sum(axis=1).clip(1)
    mean = np.maximum(values.sum(axis=1, where=used) / count, RESIDUE)
    spread = np.log(mean) - np.log(values, where=used, out=np.zeros_like(values)).sum(axis=1) / count
    spread[(spread < 1e-12) | (count < 2)] = np.nan
    shape = (3 - spread + np.sqrt((spread - 3) ** 2 + 24 * spread)) / (12 * spread)
    for _ in range(5):  # Newton's method, from within 1.5%
        shape -= (np.log(shape) - digamma(shape) - spread) / np.minimum(1 / shape - polygamma(1, shape), -1e-300)
    return shape, mean / shape


def pidc(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    from scipy.special import gammainc

    bins = np.array(list(parallel.each(bayesian_bins, dataset.expression)))
    informative = np.flatnonzero(bins.any(axis=1))
    if len(informative) < 3:
        raise NotApplicableError("needs 3 genes whose values fall into more than one bin; more samples would help")
    unique = unique_contributions(bins[informative])
    fits = [fit_gammas(unique[block]) for block in blocks_of(np.arange(len(unique)))]
    shape, scale = np.concatenate(fits, axis=1)

    def context(values: np.ndarray, genes: np.ndarray) -> np.ndarray:
        level = gammainc(shape[genes], values / scale[genes])
        return np.where(np.isnan(level), 0.5 * (values > RESIDUE), level)

    position = np.full(len(bins), -1)
    position[informative] = np.arange(len(informative))
    rows = position[dataset.regulators][:, None]

    def scores(block: np.ndarray) -> np.ndarray:
        columns = position[block]
        values = unique[rows, columns]
        return (context(values, rows) + context(values, columns)) * ((rows >= 0) & (columns >= 0))

    return by_block(scores, targets)


METHOD = Method(
    name="pidc",
    summary="Information about the target that is unique to the regulator, in the context of both genes.",
    citation="Chan, Stumpf and Babtie (2017), Cell Syst 5:251",
    parameters=Parameters,
    run=pidc,
    seconds=lambda size, given: size.genes**2 * (1.5e-7 + 6e-10 * size.samples),
    megabytes=lambda size: method_megabytes(size) + 9 * size.genes**2 / 1e6,
    directed=False,
    shardable=False,
    at_genome_scale=False,
    libraries=("numba", "scipy"),
)
