"""The steps of PIDC that are loops: Bayesian-blocks binning, and unique information without visiting triples."""

import numpy as np

from ensinfer.kernels.jit import kernel

NO_INFORMATION = 1e-14


@kernel
def block_starts(distinct: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Whether each of the ascending distinct values starts a block of the best partition (Scargle et al. 2013)."""
    m = len(distinct)
    edges = np.empty(m + 1)
    edges[0], edges[m] = distinct[0], distinct[-1]
    below = np.zeros(m + 1)
    for k in range(m):
        below[k + 1] = below[k] + counts[k]
        if k:
            edges[k] = (distinct[k - 1] + distinct[k]) / 2
    worth, begins = np.zeros(m + 1), np.zeros(m + 1, np.int64)
    candidates, worths, alive = np.zeros(m + 1, np.int64), np.empty(m + 1), 1
    for end in range(1, m + 1):
        # As in the original, the penalty follows the block's right end rather than the sample size.
        penalty = 4 - np.log(73.53 * 0.05 * end**-0.478)
        best = -np.inf
        for place in range(alive):
            begin = candidates[place]
            inside, width = below[end] - below[begin], max(edges[end] - edges[begin], 1e-300)
            worths[place] = worth[begin] + inside * np.log(inside / width)
            if worths[place] > best:
                best, begins[end] = worths[place], begin
        worth[end] = best - penalty
        kept = 0
        for place in range(alive):  # a start that trails by more than one penalty can never win again (PELT)
            candidates[kept] = candidates[place]
            kept += worths[place] >= worth[end]
        candidates[kept] = end
        alive = kept + 1
    starts = np.zeros(m, np.bool_)
    end = m
    while end > 0:
        end = begins[end]
        starts[end] = True
    return starts


@kernel
def specific_information(
    joint: np.ndarray, own_sizes: np.ndarray, sizes: np.ndarray, offsets: np.ndarray, logs: np.ndarray
) -> np.ndarray:
    """What each gene tells about each of some bins, from those bins x all bins joint counts.

    Gene g has the bins offsets[g]:offsets[g + 1]; logs[n] is ln n, up to the number of samples.
    """
    samples = len(logs) - 1
    information = np.empty((len(joint), len(offsets) - 1))
    log_sizes = logs[sizes]
    for row in range(len(joint)):
        counts, own = joint[row], own_sizes[row]
        constant = own * (logs[samples] - logs[own])
        for gene in range(len(offsets) - 1):
            total = constant
            for other in range(np.uint64(offsets[gene]), np.uint64(offsets[gene + 1])):
                total += counts[other] * (logs[np.uint32(counts[other])] - log_sizes[other])
            information[row, gene] = total / samples
    return information


@kernel
def unique_shares(information: np.ndarray, order: np.ndarray, target: int) -> np.ndarray:
    """The share of each gene's information about the target that a third gene lacks, summed over third genes.

    `order` sorts each row. A value's excess over all smaller ones then follows from a running sum.
    """
    genes = information.shape[1]
    unique, mutual = np.zeros(genes), np.zeros(genes)
    for row in range(len(information)):
        smaller, their_sum = 0, 0.0
        for gene in order[row]:
            if gene != target:
                value = information[row, gene]
                unique[gene] += smaller * value - their_sum
                mutual[gene] += value
                smaller += 1
                their_sum += value
    for gene in range(genes):
        unique[gene] = max(unique[gene], 0.0) / mutual[gene] if mutual[gene] > NO_INFORMATION else 0.0
    return unique
