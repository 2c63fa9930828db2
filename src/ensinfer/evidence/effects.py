"""Each perturbed gene's total effect on every gene, from all the experiments and guides that hit it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ensinfer.evidence.controls import Contrasts
from ensinfer.inputs.perturbations import KNOCKOUT, UNSTATED, perturbed_genes
from ensinfer.numerics import divide

CLEAR = 3.0  # a z-score that is seldom noise
RIDGE = 0.05  # shares out the effect of genes that were only ever perturbed together


@dataclass(frozen=True)
class Effects:
    genes: np.ndarray  # the perturbed ones, ascending
    z: np.ndarray  # those x all genes; positive if the target follows the perturbed gene
    own: np.ndarray  # how clearly each moved itself in the intended direction, as a z-score
    failed: list[str]  # reagents that did nothing, although another against the same gene did


def _agreement(z: np.ndarray, contrasts: Contrasts) -> np.ndarray:
    """For each perturbation, a z-score for showing the response of the other reagents against the same genes."""
    siblings = defaultdict(list)
    for number, perturbation in enumerate(contrasts.perturbations):
        siblings[frozenset((target.gene, target.dose) for target in perturbation.targets)].append(number)
    agreement = np.zeros(len(z))
    for members in siblings.values():
        others = divide(z[members].sum(axis=0) - z[members], (len(members) - 1) ** 0.5)
        pattern = np.sign(others) * (np.abs(others) - 2).clip(0)
        agreement[members] = divide((z[members] * pattern).sum(axis=1), np.linalg.norm(pattern, axis=1))
    return agreement


def total_effects(contrasts: Contrasts) -> Effects:
    """A regression of the responses on the doses. A reagent's dose grows with the signs that it worked."""
    genes = np.array(perturbed_genes(contrasts.perturbations), np.int64)
    z, own = contrasts.z.copy(), contrasts.z[:, genes]
    doses = np.zeros_like(own)
    for number, perturbation in enumerate(contrasts.perturbations):
        for target in perturbation.targets:
            column = np.searchsorted(genes, target.gene)
            inferred = -KNOCKOUT if own[number, column] > CLEAR else KNOCKOUT
            doses[number, column] = inferred if target.dose == UNSTATED else target.dose
            z[number, target.gene] = 0  # set from outside, so no response to anything
    own = (own * np.sign(doses)).clip(0)
    worked = np.maximum(own, _agreement(z, contrasts)[:, None] * (doses != 0))
    design = doses * contrasts.precision[:, None] + np.sign(doses) * worked
    design = divide(design, np.linalg.norm(design, axis=0))
    weights = np.linalg.solve(design.T @ design + RIDGE * np.eye(len(genes), dtype=design.dtype), design.T)
    weights = divide(weights, np.linalg.norm(weights, axis=1, keepdims=True))

    is_idle = (worked < CLEAR / 2) & (worked.max(axis=0, initial=0) > 2 * CLEAR)
    reagents = [
        (target.reagent, is_idle[number, np.searchsorted(genes, target.gene)])
        for number, perturbation in enumerate(contrasts.perturbations)
        for target in perturbation.targets
    ]
    failed = {name for name, idle in reagents if idle} - {name for name, idle in reagents if not idle}
    return Effects(genes, (weights @ z).astype(np.float32), (np.abs(design) * own).sum(axis=0), sorted(failed))
