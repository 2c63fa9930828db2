"""Which top edges a run on half of the samples keeps."""

from collections.abc import Callable, Iterable

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.models.pretrained import with_pretrained
from ensinfer.models.saved import SavedModel
from ensinfer.pipeline.collect import screened
from ensinfer.pipeline.fit import gene_neighbours, rank_pairs
from ensinfer.reporting.tables import best_first

FEWEST_SERIES = 4  # to draw whole time series rather than single samples


def half_of(dataset: Dataset, number: int, seed: int) -> Dataset:
    """Runs 0 and 1 take the two halves of one draw, runs 2 and 3 those of the next, and so on."""
    generator = np.random.default_rng([seed, number // 2])

    def half(count: int) -> np.ndarray:
        return np.flatnonzero(generator.permutation(count) % 2 == number % 2)

    series = dataset.series if not dataset.pseudotime and len(dataset.series) >= FEWEST_SERIES else []
    single = np.setdiff1d(np.arange(len(dataset.samples)), [sample for one in series for sample in one.samples])
    chosen = [single[half(len(single))], *(series[at].samples for at in half(len(series)))]
    return dataset.subset(samples=np.unique(np.concatenate(chosen)))


def top_edges_of_half(
    half: Dataset, gold: Gold, saved: SavedModel, layers_of: Callable[[Dataset], Iterable[Layer]], count: int
) -> np.ndarray:
    """Level 1 runs again, and the fitted model ranks its scores. A layer that the half cannot give is silent."""
    layers = {layer.name: layer for layer in screened(layers_of(half), half, gold) if not layer.origin.skipped}
    needed = (layers.get(name) or Layer.silent(name, half.candidates.shape) for name in saved.layers)
    evidence = with_pretrained(Evidence.collect(half, needed), saved.pretrained)
    network = rank_pairs(saved, evidence, gene_neighbours(half, evidence), saved.gold_in(half))
    return best_first(network.scores, half.candidates)[:count]
