"""Random 2:1 splits of the labelled regulators, the same for every predictor."""

from typing import NamedTuple

import numpy as np

from ensinfer.inputs.dataset import Gold
from ensinfer.stacking.network import FEWEST_TO_JUDGE

TEST_SHARE = 1 / 3
MOST_TEST_PAIRS = 2_000_000  # at genome scale, only as many of a split's test regulators are scored


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def why_not_evaluable(gold: Gold) -> str:
    """Empty if accuracy can be measured."""
    count = len(gold.with_edges)
    if count == 0:
        return "No known edges were given, so accuracy cannot be measured."
    if count < FEWEST_TO_JUDGE:
        return (
            f"Only {count} {'regulator has' if count == 1 else 'regulators have'} known edges, so accuracy cannot "
            f"be measured: holding out a third of them says something from {FEWEST_TO_JUDGE} on."
        )
    return ""


def make_splits(gold: Gold, count: int, seed: int) -> list[Split]:
    """None if accuracy cannot be measured. A split is drawn again if one side has no edge at all."""
    generator = np.random.default_rng(seed)
    with_edges = gold.with_edges
    splits: list[Split] = []
    while len(splits) < (0 if why_not_evaluable(gold) else count):
        test, train = np.split(generator.permutation(gold.labelled), [round(len(gold.labelled) * TEST_SHARE)])
        test = test[: max(1, MOST_TEST_PAIRS // gold.edges.shape[1])]
        if np.isin(train, with_edges).any() and np.isin(test, with_edges).any():
            splits.append(Split(np.sort(train), np.sort(test)))
    return splits
