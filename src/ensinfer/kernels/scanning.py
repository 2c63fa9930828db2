"""Summed odds of many motifs over all positions of many sequences, by looking up whole words of bases."""

import numpy as np

from ensinfer.kernels.jit import kernel


@kernel
def summed_odds(words: np.ndarray, bounds: np.ndarray, tables: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Sequences x motifs. Sequence s is words[bounds[s]:bounds[s + 1]], and `words` runs on for the last offset.

    tables[part, word, motif] is the factor that the word at offsets[part] from a site's start gives to its odds.
    """
    motifs = tables.shape[2]
    sums = np.zeros((len(bounds) - 1, motifs), np.float32)
    odds = np.empty(motifs, np.float32)
    for sequence in range(len(sums)):
        total = sums[sequence]
        for position in range(bounds[sequence], bounds[sequence + 1]):
            factors = tables[0, words[position]]
            for motif in range(motifs):
                odds[motif] = factors[motif]
            for part in range(1, len(offsets)):
                factors = tables[part, words[position + offsets[part]]]
                for motif in range(motifs):
                    odds[motif] *= factors[motif]
            for motif in range(motifs):
                total[motif] += odds[motif]
    return sums
