"""Ranked edges as tables: the final network, and one method's scores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ensinfer import storage
from ensinfer.inputs.dataset import Dataset
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.tables import best_first, in_blocks, inert, write_blocks

Spelling = Callable[[str], str]


def _names(dataset: Dataset, pairs: np.ndarray, genes: Sequence[str]) -> tuple[Any, Any]:
    rows, columns = np.divmod(pairs, len(genes))
    names = pa.array(genes)
    return names.take(dataset.regulators[rows]), names.take(columns)


def ranked_edges(dataset: Dataset, scores: np.ndarray, genes: list[str]) -> Iterator[Any]:
    """BEELINE's three columns, best first."""
    for pairs in in_blocks(best_first(scores, dataset.candidates)):
        yield pa.table([*_names(dataset, pairs, genes), scores.ravel()[pairs]], ["Gene1", "Gene2", "EdgeWeight"])


def write_ranked_edges(path: Path, dataset: Dataset, scores: np.ndarray) -> None:
    genes = [inert(gene) for gene in dataset.genes]
    write_blocks(path, ranked_edges(dataset, scores, genes), genes, "\t")


def save_rerun(path: Path, top_edges: np.ndarray) -> None:
    storage.save(path, "rerun", {}, {"pairs": top_edges})


def load_rerun(path: Path) -> np.ndarray:
    with storage.opened(path, "rerun") as (_, arrays):
        return arrays["pairs"]


@dataclass(frozen=True)
class NetworkTable:
    answers: Answers
    reruns: Sequence[np.ndarray] = ()  # the top edges of each run on half of the samples

    @cached_property
    def order(self) -> np.ndarray:
        return best_first(self.answers.network.scores, self.answers.dataset.candidates)

    def _stability(self, pairs: np.ndarray) -> Any:
        """Empty below the cut."""
        shares = np.mean([np.isin(pairs, kept) for kept in self.reruns], axis=0).round(3)
        return pa.array(shares, mask=~np.isin(pairs, self.order[: self.answers.network.top_edges]))

    def rows(self, pairs: np.ndarray, spelt: Spelling = str) -> Any:
        """An Arrow table of these pairs."""
        answers = self.answers
        dataset, network = answers.dataset, answers.network
        regulators, targets = _names(dataset, pairs, [spelt(gene) for gene in dataset.genes])
        scores = network.scores.ravel()[pairs]
        probabilities = (
            network.calibration(scores).round(5) if network.calibration else pa.nulls(len(pairs), pa.float64())
        )
        columns = {
            "regulator": regulators,
            "target": targets,
            "score": scores,
            "probability": probabilities,
            "sign": np.where(answers.activation.ravel()[pairs] < 0.5, np.int8(-1), np.int8(1)),
            "known": answers.gold.edges.ravel()[pairs].astype(np.int8),
            "specific": answers.specific.ravel()[pairs].astype(np.float64).round(3),
        }
        if network.neighbours is not None:
            columns["neighbour"] = network.neighbours.ravel()[pairs].astype(np.int8)
        if self.reruns:
            columns["stability"] = self._stability(pairs)
        if answers.labels != dataset.genes:
            symbols = _names(dataset, pairs, [spelt(label) for label in answers.labels])
            columns["regulator_symbol"], columns["target_symbol"] = symbols
        return pa.table(columns)

    def write(self, path: Path) -> None:
        blocks = (self.rows(pairs, inert) for pairs in in_blocks(self.order))
        write_blocks(path, blocks, [*self.answers.dataset.genes, *self.answers.labels], "\t")
