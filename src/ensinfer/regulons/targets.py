"""Each regulator's own targets, with signed and graded weights."""

from dataclasses import dataclass

import numpy as np

from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.models.network import Network
from ensinfer.numerics import tail

MOST_PREDICTED = 100  # targets of one regulator
# As shares of all pairs, by `specific`: those that count towards activity, and those that are members outright.
CONSIDERED, STRONG = 0.12, 0.01
FEWEST_MEMBERS = 5  # which decoupler needs; a regulon is filled up to this from the pairs considered
LEAST_PROBABILITY = 0.05  # of a predicted member, where there are probabilities
HIGHEST_GRADE = 5.0  # as a tail rank
SIGN_FLOOR = 0.1  # what is left of a weight whose sign is a coin toss
REFERENCE_PAIRS = 200_000


@dataclass(frozen=True)
class Regulons:
    """One entry a pair in each array, by regulator and then best first."""

    rows: np.ndarray  # positions among the regulators
    genes: np.ndarray
    weights: np.ndarray  # from -1 (surely a repressed target) to 1
    known: np.ndarray
    strong: np.ndarray  # among the most specific pairs of the whole network
    members: np.ndarray  # the others are too doubtful to list, and only refine the activity

    def where(self, kept: np.ndarray) -> Regulons:
        return Regulons(*(column[kept] for column in vars(self).values()))

    def listed(self) -> Regulons:
        return self.where(self.members)


def _grades(specific: np.ndarray, candidates: np.ndarray, rows: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """The tail ranks of these pairs among all candidates."""
    reference = specific[candidates]
    reference = np.sort(reference[:: 1 + len(reference) // REFERENCE_PAIRS])
    return tail(np.searchsorted(reference, specific[rows, genes]) / (len(reference) + 1))


def _place_in_row(rows: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """How many chosen entries of its row come before each. Rows are sorted."""
    before = np.cumsum(chosen) - chosen
    return before - before[np.searchsorted(rows, rows)]


def regulons_of(
    dataset: Dataset, gold: Gold, network: Network, specific: np.ndarray, activation: np.ndarray, supported: np.ndarray
) -> Regulons:
    """Known edges always belong. Predicted ones do only among the `supported` pairs."""
    candidates = dataset.candidates
    chosen = gold.edges & candidates
    count = min(MOST_PREDICTED, candidates.shape[1])
    for row in np.flatnonzero(supported.any(axis=1)):
        open_pairs = supported[row] & ~gold.edges[row]
        best = np.argsort(np.where(open_pairs, -specific[row], np.inf), kind="stable")[:count]
        chosen[row, best[open_pairs[best]]] = True
    rows, genes = np.nonzero(chosen)
    grades = np.zeros(len(rows))
    for group in network.row_groups:
        inside = group[rows]
        grades[inside] = _grades(specific, candidates & group[:, None], rows[inside], genes[inside])
    known = gold.edges[rows, genes]
    graded = (grades - 1).clip(0, HIGHEST_GRADE) / HIGHEST_GRADE
    size = np.where(known, (1 + graded) / 2, graded)

    order = np.lexsort((-specific[rows, genes], -size, rows))
    order = order[(known | (grades > -np.log(CONSIDERED)))[order]]
    rows, genes, grades, known, size = (column[order] for column in (rows, genes, grades, known, size))
    strong = grades > -np.log(STRONG)
    likely = network.calibration(network.scores[rows, genes]) >= LEAST_PROBABILITY if network.calibration else True
    members = known | (strong & likely)
    shortfall = FEWEST_MEMBERS - np.bincount(rows, members, len(candidates))
    members |= likely & (_place_in_row(rows, likely & ~members) < shortfall[rows])
    certainty = 2 * activation[rows, genes].astype(np.float64) - 1
    weights = size * np.where(certainty < 0, -1, 1) * (SIGN_FLOOR + (1 - SIGN_FLOOR) * np.abs(certainty))
    return Regulons(rows, genes, weights, known, strong, members).where(np.isin(rows, rows[members]))
