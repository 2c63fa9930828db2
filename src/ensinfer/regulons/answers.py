"""A finished network with all that follows from it, each part computed when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ensinfer.errors import InputError
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.layout import WORK
from ensinfer.models.network import Network
from ensinfer.models.specific import specific_scores
from ensinfer.numerics import unit_rows
from ensinfer.regulons.activity import ActivityModel
from ensinfer.regulons.support import LEVEL, association
from ensinfer.regulons.table import regulator_table
from ensinfer.regulons.targets import Regulons, regulons_of


@dataclass(frozen=True)
class Answers:
    dataset: Dataset
    gold: Gold
    network: Network

    @classmethod
    def load(cls, dataset: Path, gold: Path, network: Path) -> Answers:
        return cls(Dataset.load(dataset), Gold.load(gold), Network.load(network))

    @classmethod
    def of_folder(cls, results: Path) -> Answers:
        if not (results / WORK / "network.npz").exists():
            raise InputError(f"{results}: is not the results folder of a finished run")
        return cls.load(*(results / WORK / f"{name}.npz" for name in ("dataset", "gold", "network")))

    @cached_property
    def labels(self) -> list[str]:
        """Each gene's symbol, or else its name."""
        symbols = self.dataset.gene_table.symbols.tolist() if self.dataset.gene_table else self.dataset.genes
        return [symbol or name for symbol, name in zip(symbols, self.dataset.genes, strict=True)]

    @cached_property
    def activation(self) -> np.ndarray:
        """The probability that a pair's regulator activates its target. In 0.1.0's networks, the correlation's sign."""
        if self.network.activation is not None:
            return self.network.activation
        profiles = unit_rows(self.dataset.expression)
        return (profiles[self.dataset.regulators] @ profiles.T >= 0).astype(np.float16)

    @cached_property
    def specific(self) -> np.ndarray:
        specific = np.zeros_like(self.network.scores)
        for rows in self.network.row_groups:
            specific[rows] = specific_scores(self.network.scores[rows], self.dataset.candidates[rows])
        return specific

    @cached_property
    def association(self) -> np.ndarray:
        return association(self.dataset)

    @cached_property
    def supported(self) -> np.ndarray:
        """The pairs that may be predicted targets. Any other's score rests on nothing of its regulator's own."""
        network, candidates = self.network, self.dataset.candidates
        if network.tests and not network.tests.knows_pairs:
            return np.zeros_like(candidates)
        rows = (self.association <= LEVEL) | (False if network.extended is None else network.extended)
        if network.tests and network.tests.expression_helps:  # checked probabilities then judge each pair
            rows |= self.dataset.has_expression[self.dataset.regulators]
        return candidates & (rows[:, None] | (False if network.backed is None else network.backed))

    @cached_property
    def regulons(self) -> Regulons:
        return regulons_of(self.dataset, self.gold, self.network, self.specific, self.activation, self.supported)

    @cached_property
    def regulators(self) -> dict[str, np.ndarray]:
        return regulator_table(self.dataset, self.gold, self.network, self.regulons, self.association)

    @cached_property
    def activity_model(self) -> ActivityModel:
        return ActivityModel.of(self.dataset, self.regulons, self.network.responses)
