"""Scores made with known edges as a prior, such that no regulator's scores have seen its own edges."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ensinfer.engines.scores import Scores
from ensinfer.inputs.dataset import Dataset, Gold

FOLDS = 3


def cross_fitted(
    run: Callable[[Dataset], Scores], dataset: Dataset, gold: Gold, train: np.ndarray, seed: int
) -> Scores:
    """A training regulator is scored with the other folds' edges as prior; any other, with all of `train`.

    Both methods raise the scores of prior edges. Level 2 would learn that, and find it missing where it matters.
    """

    def with_edges_of(regulators: np.ndarray) -> Scores:
        priors = np.zeros(gold.edges.shape, np.float32)
        priors[regulators] = gold.edges[regulators]
        return run(replace(dataset, priors=priors if priors.any() else None))

    scores = with_edges_of(train)
    seconds, shuffled = scores.seconds, np.random.default_rng(seed).permutation(train)
    for fold in (shuffled[start::FOLDS] for start in range(min(FOLDS, len(train)))):
        without_fold = with_edges_of(np.setdiff1d(train, fold))
        scores.values[fold] = without_fold.values[fold]
        seconds += without_fold.seconds
    return replace(scores, seconds=seconds, parameters={**scores.parameters, "priors": "cross-fitted"})
