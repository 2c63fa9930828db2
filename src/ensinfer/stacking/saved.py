"""A fitted model as a file, to be applied to the same genes again or to other data."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ensinfer import storage
from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.names import Names
from ensinfer.stacking.base import State
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.models import model_named
from ensinfer.stacking.training import Training


@dataclass(frozen=True)
class SavedModel:
    model: str
    methods: list[str]
    state: State
    targets: dict[str, list[str]]  # of each regulator that it learnt from; some features are made of them

    @classmethod
    def of(cls, model: str, state: State, dataset: Dataset, evidence: Evidence, training: Training) -> "SavedModel":
        targets = {
            dataset.regulator_names[row]: [dataset.genes[gene] for gene in np.flatnonzero(training.edges[row])]
            for row in training.regulators
        }
        return cls(model, evidence.methods, state, targets)

    def require(self, methods: list[str]) -> None:
        if absent := [method for method in self.methods if method not in methods]:
            raise InputError(f"the saved model needs scores that this run does not have: {some(absent, 20)}")

    def apply(self, dataset: Dataset, evidence: Evidence) -> np.ndarray:
        """Regulators x genes."""
        self.require(evidence.methods)
        known, edges = np.zeros((2, *evidence.candidates.shape), bool)
        genes, regulators = Names(dataset.genes), Names(dataset.regulator_names)
        for regulator, targets in self.targets.items():
            if (row := regulators.find(regulator)) >= 0:
                known[row] = evidence.candidates[row]
                edges[row, [genes.find(target) for target in targets if target in genes]] = True
        training, rows = Training(known, edges & known), np.arange(len(known))
        return model_named(self.model).predict(self.state, evidence.only(self.methods), training, rows)

    def save(self, path: Path) -> None:
        storage.save(path, "model", {"model": self.model, "methods": self.methods, "targets": self.targets}, self.state)

    @classmethod
    def load(cls, path: Path) -> "SavedModel":
        with storage.opened(path, "model") as (header, arrays):
            state = {name: arrays[name] for name in arrays if name != "header"}
            return cls(header["model"], header["methods"], state, header["targets"])
