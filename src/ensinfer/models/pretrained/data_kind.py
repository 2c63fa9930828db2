"""What kind of data these are, judged from the expression values, the design and the genes' order."""

from typing import NamedTuple

import numpy as np

from ensinfer.evidence.coexpression import NEAREST, Coexpression
from ensinfer.evidence.collection import Evidence

MOST_TARGETS = 1500  # that are asked for their closest genes
CLOSEST = 3
QUIET = 0.15  # real bulk samples share trends such as growth, and have a typical correlation of 0.2 or more
MOST_BACTERIAL_GENES = 10_000
UNDECIDED = 0.5


class DataKind(NamedTuple):
    """Shares that add up to 1."""

    kinetic: float  # the regulators' mRNA drives the targets, and little else does, as in a simulation
    bacterial: float
    eukaryotic: float
    unfamiliar: float  # unlike all that the weights learnt from


def _ramp(value: float, start: float, end: float) -> float:
    return float(np.clip((value - start) / (end - start), 0, 1))


def typical_correlation(unit: np.ndarray) -> float:
    """The root mean square over pairs of genes, less what the number of samples gives by chance."""
    genes, samples = unit.shape
    gram = unit @ unit.T if genes < samples else unit.T @ unit
    varying = max(int(unit.any(axis=1).sum()), 2)
    mean_square = (np.square(gram, dtype=np.float64).sum() - varying) / (varying * (varying - 1))
    return float(np.sqrt(max(mean_square - 1 / max(samples - 1, 1), 0)))


def regulator_excess(coexpression: Coexpression, regulators: np.ndarray) -> float:
    """How much more often than by chance a target's closest genes are regulators, in standard deviations."""
    profiles = coexpression.whitened
    varies = profiles.any(axis=1)
    is_regulator = np.isin(np.arange(len(profiles)), regulators) & varies
    targets = np.flatnonzero(varies & ~is_regulator)
    if len(targets) <= CLOSEST or not is_regulator.any():
        return 0
    by_spread = targets[coexpression.spread_rank[targets].argsort()]  # an order that does not rest on names
    targets = by_spread[:: 1 + len(targets) // MOST_TARGETS]
    closeness = np.abs(profiles[targets] @ profiles.T)
    closeness[np.arange(len(targets)), targets] = 0
    closest = np.argpartition(closeness, -CLOSEST)[:, -CLOSEST:]
    chance = is_regulator.sum() / varies.sum()
    return float((is_regulator[closest].mean() - chance) / np.sqrt(chance * (1 - chance)))


def operon_evidence(coexpression: Coexpression) -> float:
    """From 0 to 1: how far genes are expressed like the next one on the chromosome, as they are in bacteria."""
    if not len(coexpression.loci):
        return 0
    order = coexpression.loci.argsort()
    alike = (coexpression.whitened_neighbours[order[:-1], :NEAREST] == order[1:, None]).any(axis=1)
    return _ramp(alike.mean() - NEAREST / len(order), 0.05, 0.15)


def _small_panel(coexpression: Coexpression) -> float:
    """From 0 to 1. A few genes have no modules to speak of, and every real training set has a thousand or more."""
    return 1 - _ramp(len(coexpression.unit), 100, 400)


def _kinetic_share(coexpression: Coexpression, regulators: np.ndarray) -> float:
    quietness = QUIET - typical_correlation(coexpression.unit)
    if coexpression.single_cells[0]:  # whose noise alone makes them quiet
        quietness = min(quietness, 0)
    driven = _ramp(regulator_excess(coexpression, regulators) + quietness, 0, 0.1)
    # Lags tell regulators apart if the data are long series, of a small panel or with a point for each regulator.
    timed = float(coexpression.timed_samples[0])
    small = _small_panel(coexpression)
    enough = max(small, _ramp(timed / len(regulators), 0.3, 0.7))
    lagged = enough * _ramp(timed / coexpression.unit.shape[1], 0.25, 0.6)
    return max(driven, lagged, 0 if coexpression.single_cells[0] else UNDECIDED * small)


def _bacterial_share(coexpression: Coexpression) -> float:
    if len(coexpression.loci):
        return operon_evidence(coexpression)
    return 0 if coexpression.single_cells[0] or len(coexpression.unit) > MOST_BACTERIAL_GENES else UNDECIDED


def kind_of(evidence: Evidence) -> DataKind:
    coexpression = evidence.coexpression
    if not coexpression:  # the network alone has learnt to read scores that come without expression data
        return DataKind(kinetic=1, bacterial=0, eukaryotic=0, unfamiliar=0)
    kinetic = _kinetic_share(coexpression, evidence.regulators)
    familiar = (1 - kinetic) * (1 - _small_panel(coexpression))
    bacterial = familiar * _bacterial_share(coexpression)
    return DataKind(kinetic, bacterial, familiar - bacterial, (1 - kinetic) * _small_panel(coexpression))
