"""How strongly each motif matches each promoter: the odds of all its sites, on both strands."""

from collections.abc import Sequence

import numpy as np

from ensinfer import parallel
from ensinfer.methods.base import blocks_of

WORD = 4  # bases that are looked up at once
PSEUDO_FREQUENCY = 0.01  # so that one mismatch does not rule a site out
MOTIFS_AT_ONCE = 32
BASES_OF_WORDS = np.indices([5] * WORD).reshape(WORD, -1)  # A, C, G, T and N are 0 to 4


class Scanner:
    def __init__(self, sequences: Sequence[str]) -> None:
        text = "N".join([*sequences, ""]).encode().translate(bytes.maketrans(b"ACGTN", bytes(range(5))))
        self.bases = np.frombuffer(text, np.uint8)
        self.bounds = np.cumsum([0, *(len(sequence) + 1 for sequence in sequences)])
        strong, weak = (np.array([one.count(a) + one.count(b) for one in sequences]) for a, b in ("GC", "AT"))
        self.lengths = strong + weak
        self.overall_gc = (strong.sum() + 1) / (self.lengths.sum() + 2)
        self.gc = (strong + 100 * self.overall_gc) / (self.lengths + 100)  # a short promoter says little of its own

    def odds(self, frequencies: np.ndarray) -> np.ndarray:
        """Positions x bases, against the composition of all promoters."""
        return (frequencies + PSEUDO_FREQUENCY) / (1 + 4 * PSEUDO_FREQUENCY) / composition(np.array(self.overall_gc))

    def scan(self, motifs: Sequence[np.ndarray]) -> np.ndarray:
        """Motifs x sequences. A site cannot include an N."""
        from ensinfer.kernels.scanning import summed_odds

        widths = np.array([len(motif) for motif in motifs])
        padded = np.pad(self.bases, (0, widths.max() + 2 * WORD), constant_values=4)
        words = np.zeros(len(padded) - WORD, np.uint16)
        for place in range(WORD):
            words = 5 * words + padded[place : place + len(words)]

        def scan_block(block: np.ndarray) -> np.ndarray:
            parts = -(-widths[block].max() // WORD)
            factors = np.ones((parts * WORD, 5, len(block), 2))
            for column, motif in enumerate(block):
                odds = self.odds(motifs[motif])
                factors[: len(odds), :4, column] = np.stack([odds, odds[::-1, ::-1]], axis=-1)
                factors[: len(odds), 4, column] = 0
            by_word = factors.reshape(parts, WORD, 5, -1)[:, np.arange(WORD)[:, None], BASES_OF_WORDS].prod(axis=1)
            sums = summed_odds(words, self.bounds, by_word.astype(np.float32, order="C"), np.arange(parts) * WORD)
            return sums.reshape(len(sums), -1, 2).mean(axis=2).T

        order = np.argsort(widths, kind="stable")
        return np.vstack(list(parallel.each(scan_block, blocks_of(order, MOTIFS_AT_ONCE))))[np.argsort(order)]

    def expected(self, frequencies: np.ndarray) -> np.ndarray:
        """The mean odds of one position in random DNA with each sequence's share of G and C."""
        return (composition(self.gc) @ self.odds(frequencies).T).prod(axis=1)


def composition(gc: np.ndarray) -> np.ndarray:
    return np.stack([1 - gc, gc, gc, 1 - gc], axis=-1) / 2
