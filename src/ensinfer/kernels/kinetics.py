"""Stochastic mRNA and protein kinetics under Hill regulation, for the simulator."""

from typing import Any

import numpy as np

from ensinfer.kernels.jit import inner, kernel


@inner
def _activity(model: Any, gene: int, protein: np.ndarray) -> float:
    """Transcription between 0 and 1, from a blend of AND, OR and additive logic."""
    first, last = model.first_edge[gene], model.first_edge[gene + 1]
    if first == last:
        return model.basal[gene]
    all_on, all_off, total, strengths = 1.0, 1.0, 0.0, 0.0
    for edge in range(first, last):
        ratio = protein[model.regulator[edge]] / model.threshold[edge]
        bound = ratio
        for _ in range(model.cooperativity[edge] - 1):
            bound *= ratio
        on = (bound if model.activates[edge] else 1.0) / (1 + bound)
        strength = model.strength[edge]
        all_on *= 1 - strength * (1 - on)
        all_off *= 1 - strength * on
        total += strength * on
        strengths += strength
    logic = model.logic[gene]
    regulated = logic[0] * all_on + logic[1] * (1 - all_off) + logic[2] * total / strengths
    return model.basal[gene] + (1 - model.basal[gene]) * regulated


@inner
def _step(level: float, aim: float, share: float, noise: float, kick: float) -> float:
    """Relax a share of the way to the aim, with the Langevin noise of making and degrading molecules."""
    return max(level + share * (aim - level) + noise * np.sqrt(share * (aim + level)) * kick, 0.0)


@kernel
def integrate(
    model: Any,
    mrna: np.ndarray,
    protein: np.ndarray,
    drive: np.ndarray,
    minutes: float,
    noise: float,
    generator: np.random.Generator,
) -> None:
    """Advance both levels in place. `drive` pushes each gene's transcription, then each protein's log activity."""
    steps = int(np.ceil(minutes / 5))
    if steps == 0:
        return
    mrna_share = -np.expm1(-model.mrna_decay * minutes / steps)
    protein_share = -np.expm1(-model.protein_decay * minutes / steps)
    activation = np.exp(drive[len(mrna) :])
    for _ in range(steps):
        for gene in range(len(mrna)):
            aim = min(max(_activity(model, gene, protein) + drive[gene], 0.0), 1.0)
            mrna[gene] = _step(mrna[gene], aim, mrna_share[gene], noise, generator.standard_normal())
        for gene in range(len(protein)):
            aim = mrna[gene] * activation[gene]
            protein[gene] = _step(protein[gene], aim, protein_share[gene], noise, generator.standard_normal())
