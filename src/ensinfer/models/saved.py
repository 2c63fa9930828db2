"""A fitted model as a file, to be applied to the same genes again or to other data."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ensinfer import storage
from ensinfer.errors import InputError, some
from ensinfer.evidence.collection import Evidence
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.names import Names
from ensinfer.methods import METHODS
from ensinfer.models.base import State
from ensinfer.models.calibration import Calibration
from ensinfer.models.migrations import model_from_version_1


@dataclass(frozen=True)
class SavedModel:
    model: str
    layers: list[str]
    state: State = field(repr=False)
    pretrained: State = field(repr=False)  # the weights that it started from; the shipped ones may have changed since
    # The known edges, of which some features are made: regulator -> target -> sign, or 0 if none was stated.
    edges: dict[str, dict[str, int]] = field(repr=False)
    labelled: list[str] = field(repr=False)
    uses_own_targets: bool = False  # regulators with known edges are ranked from those as well
    seed: int = 0
    calibration: Calibration | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        model: str,
        state: State,
        dataset: Dataset,
        evidence: Evidence,
        gold: Gold,
        uses_own_targets: bool,
        seed: int,
    ) -> SavedModel:
        names = dataset.regulator_names
        edges: dict[str, dict[str, int]] = {}
        for row, gene in zip(*np.nonzero(gold.edges), strict=True):
            sign = 0 if gold.signs is None else int(gold.signs[row, gene])
            edges.setdefault(names[row], {})[dataset.genes[gene]] = sign
        weights = evidence.pretrained.weights if evidence.pretrained else {}
        labelled = [names[row] for row in gold.labelled]
        return cls(model, evidence.layers, state, weights, edges, labelled, uses_own_targets, seed)

    def require(self, layers: list[str]) -> None:
        if absent := [name for name in self.layers if name not in layers]:
            timed = [name for name in absent if name in METHODS and METHODS[name].needs_time]
            advice = f". {some(timed, 20)} run only on data with time (--time)" if timed else ""
            raise InputError(f"the saved model needs scores that this run does not have: {some(absent, 20)}{advice}")

    def gold_in(self, dataset: Dataset) -> Gold:
        """The edges that it learnt from, as far as this data set has their genes."""
        genes = Names.of(dataset)
        rows = {gene: row for row, gene in enumerate(dataset.regulators)}
        edges = np.zeros(dataset.candidates.shape, bool)
        signs = np.zeros(edges.shape, np.int8)
        for regulator, targets in self.edges.items():
            if (row := rows.get(genes.find(regulator))) is not None:
                found = genes.find_all(list(targets))
                edges[row, found[found >= 0]] = True
                signs[row, found[found >= 0]] = np.array(list(targets.values()))[found >= 0]
        edges &= dataset.candidates
        labelled = sorted(rows[gene] for gene in genes.find_all(self.labelled) if gene in rows)
        return Gold(edges, np.array(labelled, np.int64), signs=signs * edges if signs.any() else None)

    def save(self, path: str | os.PathLike[str]) -> None:
        header = {name: getattr(self, name) for name in IN_HEADER}
        arrays = storage.prefixed("state", self.state) | storage.prefixed("pretrained", self.pretrained)
        arrays |= storage.prefixed("calibration", self.calibration._asdict() if self.calibration else {})
        storage.save(Path(path), "model", header, arrays)

    @classmethod
    def load(cls, path: Path) -> SavedModel:
        with storage.opened(path, "model") as (header, arrays):
            if header["version"] == 1:
                header, arrays = model_from_version_1(header, arrays)
            calibration = storage.under("calibration", arrays)
            return cls(
                state=storage.under("state", arrays),
                pretrained=storage.under("pretrained", arrays),
                calibration=Calibration(**calibration) if calibration else None,
                **{name: header[name] for name in IN_HEADER},
            )


IN_HEADER = ("model", "layers", "edges", "labelled", "uses_own_targets", "seed")
