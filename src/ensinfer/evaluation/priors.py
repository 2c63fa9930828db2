"""Scores made with known edges as a prior, such that no regulator's scores have seen its own edges."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ensinfer.evaluation.folds import deal, out_of_fold
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold

FOLDS = 3


def cross_fitted(run: Callable[[Dataset], Layer], dataset: Dataset, gold: Gold, train: np.ndarray, seed: int) -> Layer:
    """A training regulator is scored with the other folds' edges as prior; any other, with all of `train`.

    Both methods raise the scores of prior edges. Level 2 would learn that, and find it missing where it matters.
    """

    def with_edges_of(regulators: np.ndarray) -> Layer:
        priors = np.zeros(gold.edges.shape, np.float32)
        priors[regulators] = gold.edges[regulators]
        given = replace(dataset, priors=priors).expressed()
        return run(given if np.any(given.priors) else replace(given, priors=None)).padded(priors.shape)

    start = time.perf_counter()
    layer = with_edges_of(train)
    if folds := deal(gold, train, FOLDS, seed):
        layer.values[np.sort(train)] = out_of_fold(lambda fold: with_edges_of(fold.train).values[fold.test], folds)
    parameters = {**layer.origin.parameters, "priors": "cross-fitted"}
    return layer.noting(seconds=time.perf_counter() - start, parameters=parameters, had_priors=True)
