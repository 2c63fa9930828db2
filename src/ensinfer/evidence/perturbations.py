"""Knockouts, knockdowns and overexpression as evidence: what moves when a regulator is moved, and by no other path."""

import numpy as np

from ensinfer.errors import some
from ensinfer.evidence.controls import contrasts
from ensinfer.evidence.effects import Effects, total_effects
from ensinfer.evidence.fusion import bayes_factor_layer
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.batches import is_sparse
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.inputs.perturbations import perturbations_of
from ensinfer.methods.sparse_bayes import stabilised
from ensinfer.numerics import sigmoid

NAME = "perturbations"
RESPONDS = 2.5  # the z-score from which a gene can be a step on a path
MOST_MEDIATORS = 30
# Log Bayes factor of an edge, from a logistic regression on simulations with `pretrained` as an offset.
NO_RESPONSE, DIRECT, ANY_RESPONSE, RIVAL, HUB = -0.9, 2.0, 0.25, 0.6, 0.6
STRONG, STRONG_BY_CHANCE = 4.0, 3e-4  # a z-score, and how often noise with an estimated variance reaches it
LEAST_WEIGHT = 0.1
FEWEST_MOVED = 0.25  # of the perturbed genes. A cut need not lower the mRNA, so this only warns


def unexplained(effects: Effects) -> np.ndarray:
    """The size of each response, less what the strongest path through another perturbed gene would give."""
    sizes = np.abs(effects.z)
    clear = effects.z * (sizes > RESPONDS)
    # The share of a mediator's own perturbation that each other perturbation amounts to.
    reach = (clear[:, effects.genes] / effects.own.clip(3)).clip(-1, 1).astype(np.float32)
    for row, shares in enumerate(reach):
        weakest = np.sort(np.abs(shares))[-MOST_MEDIATORS:][0]
        mediators = np.flatnonzero((np.abs(shares) >= weakest) & (shares != 0))
        paths = shares[mediators, None] * clear[mediators] * np.sign(effects.z[row])
        sizes[row] -= paths.max(axis=0, initial=0)
    return sizes.clip(0)


def signal_share(effects: Effects) -> float:
    """Of the strong responses, those that are not noise. It is low if no perturbation worked."""
    strong = np.count_nonzero(np.abs(effects.z) > STRONG)
    return max(1 - STRONG_BY_CHANCE * effects.z.size / strong, LEAST_WEIGHT) if strong else LEAST_WEIGHT


def log_bayes_factors(effects: Effects) -> np.ndarray:
    direct = unexplained(effects)
    evidence = np.log1p(direct**2 / 4)  # heavy-tailed, as indirect effects are
    targets = np.log(0.3 + sigmoid(2 * (direct - 3.5)).sum(axis=1, keepdims=True))
    # The regulator that moves a gene most is the likeliest cause of the others' effects on it.
    rival = evidence.max(axis=0) - evidence
    return signal_share(effects) * (
        NO_RESPONSE
        + DIRECT * evidence
        + ANY_RESPONSE * np.abs(effects.z).clip(max=4)
        - RIVAL * rival
        + HUB * (targets - targets.mean())
    )


def perturbation_layer(dataset: Dataset) -> tuple[Layer, list[Note]]:
    """Measured for the perturbed regulators. Positive values are activation."""
    # A square root evens out the noise of bulk data, but would only widen the gap above single cells' zeros.
    compared = contrasts(dataset if is_sparse(dataset) else stabilised(dataset), perturbations_of(dataset))
    effects = total_effects(compared)
    rows = np.isin(dataset.regulators, effects.genes)
    if not rows.any():
        return Layer.skip(NAME, "needs a perturbed regulator, with controls or other perturbations in its batch"), []
    kept = np.isin(effects.genes, dataset.regulators)
    log_factors, signs = np.zeros((2, *dataset.candidates.shape), np.float32)
    log_factors[rows] = log_bayes_factors(effects)[kept]
    signs[rows] = effects.z[kept]
    notes = [Note(f"Perturbations give evidence on {rows.sum()} of {len(rows)} regulators.")]
    own = effects.own[dataset.has_expression[effects.genes]]
    if len(own) and np.mean(own > RESPONDS) < FEWEST_MOVED:
        text = f"Only {np.sum(own > RESPONDS)} of {len(own)} perturbed genes clearly moved as stated. Check the labels."
        notes.append(Note(text, warning=True))
    if effects.failed:
        notes.append(Note(f"These did nothing, unlike others against the same gene: {some(effects.failed)}."))
    return bayes_factor_layer(NAME, log_factors, rows[:, None] & dataset.candidates, signs), notes
