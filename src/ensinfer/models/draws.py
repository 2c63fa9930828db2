"""A sample of pairs, weighted back to all of them."""

from typing import NamedTuple

import numpy as np


class Draw(NamedTuple):
    positions: np.ndarray  # flat and ascending
    weights: np.ndarray  # how many pairs each stands for

    @classmethod
    def of(cls, pairs: np.ndarray) -> Draw:
        positions = np.flatnonzero(pairs)
        return cls(positions, np.broadcast_to(1.0, len(positions)))

    def at_most(self, most: int, generator: np.random.Generator) -> Draw:
        if len(self.positions) <= most:
            return self
        kept = np.sort(generator.choice(len(self.positions), most, replace=False))
        return Draw(self.positions[kept], self.weights[kept] * len(self.positions) / most)

    def preferring(self, preference: np.ndarray, most: int, generator: np.random.Generator) -> Draw:
        if len(self.positions) <= most:
            return self
        chances = (most * preference / preference.sum()).clip(max=1)
        kept = generator.random(len(chances)) < chances
        return Draw(self.positions[kept], self.weights[kept] / chances[kept])
