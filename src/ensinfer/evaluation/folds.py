"""Which regulators are held out from which fit: the splits, the calibration's folds and those of the priors."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ensinfer import parallel
from ensinfer.features.twins import twin_groups
from ensinfer.inputs.dataset import Gold

# With fewer regulators that have known edges, an accuracy or a probability would say more about them than the model.
FEWEST_TO_JUDGE = 6
TEST_SHARE = 1 / 3
MOST_TEST_PAIRS = 2_000_000  # at genome scale, only as many of a split's test regulators are scored
MOST_SPLITS = 1000
CALIBRATION_FOLDS = 10


class Fold(NamedTuple):
    train: np.ndarray
    test: np.ndarray
    name: str = ""


def run_folds[Result](work: Callable[[Fold], Result], folds: Sequence[Fold]) -> list[Result]:
    return list(parallel.each(work, folds))


def out_of_fold(predict: Callable[[Fold], np.ndarray], folds: Sequence[Fold]) -> np.ndarray:
    """The folds' test regulators, ascending, x genes: each row from the fold that held it out."""
    return np.concatenate(run_folds(predict, folds))[np.argsort(np.concatenate([fold.test for fold in folds]))]


def judged(gold: Gold) -> np.ndarray:
    """The labelled regulators that have known edges."""
    return np.intersect1d(gold.labelled, gold.with_edges)


def why_not_evaluable(gold: Gold) -> str:
    """Empty if accuracy can be measured."""
    count = len(judged(gold))
    if not gold.edges.any():
        return "No known edges were given, so accuracy cannot be measured."
    if count and gold.edges[gold.labelled].sum() >= len(gold.labelled) * (gold.edges.shape[1] - 1):
        return "The known edges are all the pairs that there are, so nothing can be learnt or measured."
    distinct = len(np.unique(twin_groups(gold.edges)[judged(gold)]))
    if distinct < FEWEST_TO_JUDGE:
        twins = f" (or {distinct}, as some share most of their targets)" if distinct < count else ""
        return (
            f"Only {count} {'regulator has' if count == 1 else 'regulators have'} known edges{twins}, so accuracy "
            f"cannot be measured: holding out a third of them says something from {FEWEST_TO_JUDGE} on."
        )
    return ""


def _in_groups(regulators: np.ndarray, groups: np.ndarray) -> list[np.ndarray]:
    """In the order of each group's first member."""
    members: dict[int, list[int]] = {}
    for regulator in regulators:
        members.setdefault(groups[regulator], []).append(regulator)
    return [np.array(group) for group in members.values()]


def make_splits(gold: Gold, count: int, seed: int, plain: bool = False) -> list[Fold]:
    """Random 2:1 splits that keep twins on one side, unless `plain`. None if accuracy cannot be measured."""
    generator = np.random.default_rng(seed)
    with_edges = gold.with_edges
    twins = np.arange(len(gold.edges)) if plain else twin_groups(gold.edges)
    names = [] if why_not_evaluable(gold) else split_names(count, plain)
    firsts = np.unique(twins[gold.labelled])
    splits: list[Fold] = []
    while len(splits) < len(names):
        order = generator.permutation(firsts)
        ends = np.cumsum(np.bincount(twins[gold.labelled])[order])[:-1]
        held_out = order[: 1 + np.abs(ends - round(len(gold.labelled) * TEST_SHARE)).argmin()]
        train = gold.labelled[~np.isin(twins[gold.labelled], held_out)]
        scored = held_out[: max(1, MOST_TEST_PAIRS // gold.edges.shape[1])]
        test = gold.labelled[np.isin(twins[gold.labelled], scored)]
        if np.isin(train, with_edges).any() and np.isin(test, with_edges).any():  # or else it is drawn again
            splits.append(Fold(train, test, names[len(splits)]))
    return splits


def deal(gold: Gold, regulators: np.ndarray, count: int, seed: int) -> list[Fold]:
    """Folds that hold out each of these regulators once, twins together, and spread those with edges evenly."""
    edges = gold.edges & np.isin(np.arange(len(gold.edges)), regulators)[:, None]
    shuffled = np.random.default_rng(seed).permutation(regulators)
    dealt = _in_groups(shuffled[np.argsort(~edges[shuffled].any(axis=1), kind="stable")], twin_groups(edges))
    tests = [np.concatenate(dealt[start::count]) for start in range(min(count, len(dealt)))]
    names = fold_names(len(tests))
    return [Fold(np.setdiff1d(regulators, test), test, name) for test, name in zip(tests, names, strict=True)]


def calibration_folds(gold: Gold, seed: int) -> list[Fold]:
    return [] if why_not_evaluable(gold) else deal(gold, gold.labelled, CALIBRATION_FOLDS, seed)


def split_names(count: int, plain: bool = False) -> list[str]:
    return [f"{'plain_' * plain}split{number}" for number in range(count)]


def fold_names(count: int = CALIBRATION_FOLDS) -> list[str]:
    return [f"fold{number}" for number in range(count)]


def fold_named(name: str, gold: Gold, seed: int) -> Fold | None:
    """A split or a calibration fold, if the known edges allow it."""
    folds = [*make_splits(gold, MOST_SPLITS, seed), *make_splits(gold, MOST_SPLITS, seed, plain=True)]
    folds += calibration_folds(gold, seed)
    return next((fold for fold in folds if fold.name == name), None)
