"""Ranked edges as tables: the final network, and one method's scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.numerics import unit_rows
from ensinfer.reporting.tables import best_first, in_blocks, inert, write_blocks
from ensinfer.stacking.evidence import candidate_pairs
from ensinfer.stacking.network import Network


def _names(dataset: Dataset, pairs: np.ndarray, genes: list[str]) -> tuple[Any, Any]:
    rows, columns = np.divmod(pairs, len(genes))
    names = pa.array(genes)
    return names.take(dataset.regulators[rows]), names.take(columns)


def ranked_edges(dataset: Dataset, scores: np.ndarray, genes: list[str]) -> Iterator[Any]:
    """BEELINE's three columns, best first."""
    for pairs in in_blocks(best_first(scores, candidate_pairs(dataset.regulators, len(genes)))):
        yield pa.table([*_names(dataset, pairs, genes), scores.ravel()[pairs]], ["Gene1", "Gene2", "EdgeWeight"])


def write_ranked_edges(path: Path, dataset: Dataset, scores: np.ndarray) -> None:
    genes = [inert(gene) for gene in dataset.genes]
    write_blocks(path, ranked_edges(dataset, scores, genes), genes, "\t")


@dataclass(frozen=True)
class NetworkTable:
    dataset: Dataset
    gold: Gold
    network: Network

    @classmethod
    def load(cls, dataset: Path, gold: Path, network: Path) -> "NetworkTable":
        return cls(Dataset.load(dataset), Gold.load(gold), Network.load(network))

    @cached_property
    def order(self) -> np.ndarray:
        return best_first(self.network.scores, candidate_pairs(self.dataset.regulators, len(self.dataset.genes)))

    @cached_property
    def signs(self) -> np.ndarray:
        profiles = unit_rows(self.dataset.expression)
        return np.where(profiles[self.dataset.regulators] @ profiles.T < 0, np.int8(-1), np.int8(1))

    def rows(self, pairs: np.ndarray, genes: list[str] | None = None) -> Any:
        """An Arrow table of these pairs."""
        regulators, targets = _names(self.dataset, pairs, genes or self.dataset.genes)
        scores, calibration = self.network.scores.ravel()[pairs], self.network.calibration
        return pa.table(
            {
                "regulator": regulators,
                "target": targets,
                "score": scores,
                "probability": calibration(scores).round(5) if calibration else pa.nulls(len(pairs), pa.float64()),
                "sign": self.signs.ravel()[pairs],
                "known": self.gold.edges.ravel()[pairs].astype(np.int8),
            }
        )

    def write(self, path: Path) -> None:
        genes = [inert(gene) for gene in self.dataset.genes]
        write_blocks(path, (self.rows(pairs, genes) for pairs in in_blocks(self.order)), genes, "\t")
