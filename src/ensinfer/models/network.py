"""The final ranking of all pairs, with what held-out regulators say that its scores are worth."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ensinfer import storage
from ensinfer.inputs.dataset import Note
from ensinfer.models.calibration import Calibration
from ensinfer.models.cutoffs import Cutoff, suggested_cut

TARGETS_WITHOUT_A_CUT = 10  # for each regulator, on average


class SignErrors(NamedTuple):
    """Shares of the hidden signed edges, over all repeats."""

    edges: int
    model: float
    correlation: float
    majority: float  # of calling every edge by the commoner known sign


@dataclass(frozen=True)
class NullTests:
    p_values: dict[str, float]  # of each layer's knowing no pair, corrected for trying them all
    expression_helps: bool
    other_evidence: list[str]  # the layers that are not made of expression data, and do know pairs
    beats_chance: bool  # the ranking as a whole, in which popularity counts too

    @property
    def knows_pairs(self) -> bool:
        return self.beats_chance and (self.expression_helps or bool(self.other_evidence))


@dataclass(frozen=True)
class Network:
    model: str
    scores: np.ndarray  # regulators x genes
    calibration: Calibration | None = None
    cutoffs: list[Cutoff] = field(default_factory=list)
    from_saved_model: bool = False
    notes: list[Note] = field(default_factory=list)
    tests: NullTests | None = None  # None without enough known edges
    neighbours: np.ndarray | None = None  # the pairs whose genes lie close on the chromosome, if that is known
    # Networks of 0.1.0 have none of these.
    extended: np.ndarray | None = None  # the regulators that were ranked from their own known targets
    activation: np.ndarray | None = None  # regulators x genes: the probability that an edge there activates
    backed: np.ndarray | None = None  # the pairs that a perturbation, a motif or an outside network speaks for
    responses: np.ndarray | None = None  # of each gene to each perturbed regulator
    held_out_ratios: np.ndarray | None = None  # each regulator's own AUPRC ratio when it was held out; else NaN
    sign_errors: SignErrors | None = None

    @property
    def row_groups(self) -> list[np.ndarray]:
        """The regulators that each model ranked, as masks."""
        extended = np.zeros(len(self.scores), bool) if self.extended is None else self.extended
        return [rows for rows in (extended, ~extended) if rows.any()]

    @property
    def top_edges(self) -> int:
        """How many to take where a length is needed, with a cut or without."""
        return self.cut.top_edges if self.cut else TARGETS_WITHOUT_A_CUT * len(self.scores)

    @property
    def cut(self) -> Cutoff | None:
        """None unless the pairs above it are better than those of a ranking that knows no pair."""
        return suggested_cut(self.cutoffs) if not self.tests or self.tests.knows_pairs else None

    def save(self, path: Path) -> None:
        header = {
            "model": self.model,
            "calibration": self.calibration and [part.tolist() for part in self.calibration],
            "cutoffs": self.cutoffs,
            "saved": self.from_saved_model,
            "notes": self.notes,
            "tests": self.tests and asdict(self.tests),
            "sign_errors": self.sign_errors,
        }
        arrays = {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}
        storage.save(path, "network", header, arrays)

    @classmethod
    def load(cls, path: Path) -> Network:
        with storage.opened(path, "network") as (header, arrays):
            return cls(
                model=header["model"],
                calibration=header["calibration"] and Calibration(*map(np.array, header["calibration"])),
                cutoffs=[Cutoff(*row) for row in header["cutoffs"]],
                from_saved_model=header["saved"],
                notes=[Note(*note) for note in header.get("notes", [])],
                tests=NullTests(**header["tests"]) if header.get("tests") else None,
                sign_errors=SignErrors(*header["sign_errors"]) if header.get("sign_errors") else None,
                **{name: arrays[name] for name in arrays if name != "header"},
            )
