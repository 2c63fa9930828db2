"""A modular regulatory network with hubs, and its rate constants. The regulators are the first transcripts."""

from typing import NamedTuple

import numpy as np

from ensinfer.simulate.design import Design

REGULATORS_IN_A_MODULE = 8
OWN_MODULE = 0.8  # the share of a gene's regulators expected from its own module
COREGULATED = 0.25  # the chance that a gene has the same regulators as the one before, as in an operon


class Kinetics(NamedTuple):
    """The edges of gene g are first_edge[g]:first_edge[g + 1]."""

    first_edge: np.ndarray
    regulator: np.ndarray
    activates: np.ndarray
    threshold: np.ndarray
    cooperativity: np.ndarray
    strength: np.ndarray
    logic: np.ndarray  # genes x the weights of (AND, OR, sum)
    basal: np.ndarray
    mrna_decay: np.ndarray
    protein_decay: np.ndarray


def _wire(design: Design, generator: np.random.Generator) -> list[np.ndarray]:
    """Each transcript's regulators."""
    count = design.regulators
    modules = generator.integers(max(1, count // REGULATORS_IN_A_MODULE), size=count)
    pull = generator.lognormal(0, design.hubs, count)
    pull /= pull.sum()
    parents: list[np.ndarray] = []
    for gene in range(design.transcripts):
        if gene < count and generator.random() < design.inputs:
            parents.append(np.empty(0, np.int64))
        elif gene > count and generator.random() < COREGULATED:
            parents.append(parents[-1])
        else:
            own = pull * (modules == modules[gene if gene < count else generator.choice(count, p=pull)])
            weights = (OWN_MODULE * own / own.sum() + (1 - OWN_MODULE) * pull) * (np.arange(count) != gene)
            degree = min(1 + generator.poisson(design.in_degree - 1), np.count_nonzero(weights))
            # The largest keys are a weighted draw without replacement.
            parents.append(np.sort(np.argsort(-weights / generator.exponential(size=count))[:degree]))
    if design.autoregulated:
        for gene in np.flatnonzero(generator.random(count) < design.autoregulated).tolist():
            parents[gene] = np.union1d(parents[gene], [gene])
    return parents


def random_kinetics(design: Design, generator: np.random.Generator) -> Kinetics:
    parents = _wire(design, generator)
    degrees, regulator = np.array([len(group) for group in parents]), np.concatenate(parents)
    activating = generator.beta(0.9, 0.6, design.regulators)  # most regulators mainly activate, or mainly repress

    def decay_rates(count: int) -> np.ndarray:
        return np.log(2) / (design.half_life * generator.normal(1, 0.3, count).clip(0.2, 1.8))

    return Kinetics(
        first_edge=np.concatenate([[0], np.cumsum(degrees)]),
        regulator=regulator,
        activates=generator.random(len(regulator)) < activating[regulator],
        threshold=np.full(len(regulator), 0.5),
        cooperativity=generator.choice([1, 2, 3, 4, 6], len(regulator), p=[0.2, 0.3, 0.25, 0.15, 0.1]),
        strength=generator.uniform(0.5, 1, len(regulator)),
        logic=generator.dirichlet([0.4, 0.2, 0.3], design.transcripts),
        basal=np.where(
            degrees > 0,
            generator.exponential(0.04, design.transcripts).clip(0, 0.3),
            generator.uniform(0.3, 0.8, design.transcripts),
        ),
        mrna_decay=decay_rates(design.transcripts),
        protein_decay=decay_rates(design.regulators),
    )
