"""The part of the network that the page can look up: the best edges of every gene, of every regulator and of all."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.methods import METHODS
from ensinfer.models.new_targets import FOLDS
from ensinfer.numerics import at
from ensinfer.reporting.edges import NetworkTable

MOST_BYTES = 7_000_000  # which leaves room for the figures in a page of 10 MB
BYTES_AN_EDGE = 48  # and one for each layer
DIAGRAM_TARGETS = 16
SUPPORTING = 0.97  # the quantile from which a layer is said to support a pair
# A layer's rank of a pair is one of these characters: not measured, no score, then ever rarer on a log scale.
LEVELS = "-.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
LEVELS_A_DECADE = 15


@dataclass(frozen=True)
class Depth:
    """The page holds this many of the best edges, both with the known ones and without."""

    overall: int = 2000
    of_regulator: int = 100
    of_gene: int = 10

    def smaller(self) -> Depth:
        """A gene's three best regulators are the last to go."""
        if self.of_regulator > 10 or self.of_gene > 3:
            return replace(
                self, of_regulator=max(10, self.of_regulator * 2 // 3), of_gene=max(3, self.of_gene * 2 // 3)
            )
        return replace(self, of_regulator=max(1, self.of_regulator // 2), of_gene=max(1, self.of_gene - 1))


def _places(table: NetworkTable) -> np.ndarray:
    """Each pair's place in the ranking, from 0. A pair that is no candidate comes after all."""
    places = np.full(table.answers.network.scores.shape, len(table.order), np.int32)
    places.flat[table.order] = np.arange(len(table.order), dtype=np.int32)
    return places


def _best(places: np.ndarray, count: int) -> np.ndarray:
    """Each row's best places, in order."""
    count = min(count, places.shape[1])
    return np.sort(np.partition(places, count - 1)[:, :count])


def _shown_places(table: NetworkTable, most: int) -> tuple[np.ndarray, Depth]:
    depth, last = Depth(), len(table.order)
    places = _places(table)
    views = (places, np.where(table.answers.gold.edges, last, places))
    overall = [_best(view.reshape(1, -1), depth.overall) for view in views]
    of_regulators = [_best(view, depth.of_regulator) for view in views]
    of_genes = [_best(view.T, depth.of_gene) for view in views]
    while True:
        lists = [*overall, *(one[:, : depth.of_regulator] for one in of_regulators)]
        lists += [one[:, : depth.of_gene] for one in of_genes]
        shown = np.setdiff1d(np.concatenate([one.ravel() for one in lists]), last)
        if len(shown) <= most or depth == depth.smaller():
            return shown, depth
        depth = depth.smaller()


def _levels(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    """Pairs x layers, as positions in LEVELS."""
    rarity = -np.log10(1 - at(evidence.ranks, pairs))
    levels = 2 + (LEVELS_A_DECADE * rarity).astype(int).clip(max=len(LEVELS) - 3)
    levels[at(evidence.scores, pairs) == 0] = 1
    for name, measured in evidence.measured.items():
        levels[~measured.ravel()[pairs], evidence.layers.index(name)] = 0
    return levels


def _support(table: NetworkTable, evidence: Evidence, pairs: np.ndarray) -> list[str]:
    """In a word or two, what speaks for each pair."""
    network = table.answers.network
    reasons: dict[str, np.ndarray] = {}
    if network.extended is not None and evidence.pretrained:
        without_own = evidence.pretrained.log_odds.ravel()[pairs] - np.log(FOLDS - 1)
        raised = network.scores.ravel()[pairs] > without_own + 1
        reasons["known targets"] = network.extended[pairs // network.scores.shape[1]] & raised
    high = (at(evidence.ranks, pairs) >= SUPPORTING) & (at(evidence.scores, pairs) != 0)
    for name, supports in zip(evidence.layers, high.T, strict=True):
        word = name if name not in METHODS else "time course" if METHODS[name].needs_time else "co-expression"
        reasons[word] = reasons.get(word, False) | supports
    if network.neighbours is not None:
        reasons["neighbour"] = network.neighbours.ravel()[pairs]
    kinds, which = np.unique(np.array(list(reasons.values())).T, axis=0, return_inverse=True)
    words = [
        ", ".join(word for word, applies in zip(reasons, kind, strict=True) if applies) or "weak" for kind in kinds
    ]
    return [words[kind] for kind in which.ravel()]


def _plain(values: np.ndarray) -> list:
    """JSON has no NaN."""
    return [None if value != value else value for value in values.tolist()]


def page_data(table: NetworkTable, evidence: Evidence) -> dict[str, Any]:
    answers = table.answers
    dataset = answers.dataset
    symbols = ["" if label == gene else label for gene, label in zip(dataset.genes, answers.labels, strict=True)]
    room = MOST_BYTES - sum(len(name) + 3 for name in (*dataset.genes, *symbols)) - 300 * len(dataset.regulators)
    places, depth = _shown_places(table, room // (BYTES_AN_EDGE + len(evidence.layers)))
    pairs = table.order[places]
    rows, targets = np.divmod(pairs, len(dataset.genes))
    columns = table.rows(pairs)
    support, which = np.unique(_support(table, evidence, pairs), return_inverse=True)
    edges = {"rank": places + 1, "row": rows, "target": targets, "support": which}
    edges |= {name: columns[name].to_numpy() for name in ("sign", "known")}
    numbers = [
        "score",
        "specific",
        *["probability"] * bool(answers.network.calibration),
        *["stability"] * bool(table.reruns),
    ]
    edges |= {
        name: columns[name].to_numpy().astype(np.float64).round(3 if name == "probability" else 2) for name in numbers
    }
    regulons = answers.regulons.listed()
    return {
        "genes": dataset.genes,
        "symbols": symbols,
        "expressed": int(dataset.has_expression.sum()),
        "pairs": len(table.order),
        "knownOfGene": answers.gold.edges.sum(axis=0).tolist(),
        "depth": asdict(depth),
        "layers": evidence.layers,
        "levels": {"characters": LEVELS, "aDecade": LEVELS_A_DECADE},
        "supports": support.tolist(),
        "edges": {name: _plain(values) for name, values in edges.items()},
        "evidence": "".join(np.array(list(LEVELS))[_levels(evidence, pairs)].ravel()),
        "regulators": {"gene": dataset.regulators.tolist()}
        | {name: _plain(values) for name, values in answers.regulators.items() if name not in ("regulator", "symbol")},
        "regulons": [
            # A repressed target is negative; 1 is added so that gene 0 has a sign too.
            ((regulons.genes[own] + 1) * np.sign(regulons.weights[own])).astype(int).tolist()
            for own in (
                np.flatnonzero(regulons.rows == row)[:DIAGRAM_TARGETS] for row in range(len(dataset.regulators))
            )
        ],
    }
