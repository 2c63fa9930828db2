"""The final model, fitted on every labelled regulator, and the network that it gives."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ensinfer import parallel, storage
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.stacking.base import Model, State
from ensinfer.stacking.calibration import Calibration, Cutoff, cutoffs
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.models import DEFAULT_MODEL, DEFAULT_WITHOUT_LABELS, model_named
from ensinfer.stacking.saved import SavedModel
from ensinfer.stacking.training import Training

# With fewer regulators that have known edges, an accuracy or a probability would say more about them than the model.
FEWEST_TO_JUDGE = 6
FOLDS = 10


@dataclass(frozen=True)
class Network:
    model: str
    scores: np.ndarray  # regulators x genes
    calibration: Calibration | None = None
    cutoffs: list[Cutoff] = field(default_factory=list)
    from_saved_model: bool = False

    def save(self, path: Path) -> None:
        calibration = self.calibration and [part.tolist() for part in self.calibration]
        header = {
            "model": self.model,
            "calibration": calibration,
            "cutoffs": self.cutoffs,
            "saved": self.from_saved_model,
        }
        storage.save(path, "network", header, {"scores": self.scores})

    @classmethod
    def load(cls, path: Path) -> "Network":
        with storage.opened(path, "network") as (header, arrays):
            calibration = header["calibration"] and Calibration(*map(np.array, header["calibration"]))
            return cls(
                header["model"],
                arrays["scores"],
                calibration,
                [Cutoff(*row) for row in header["cutoffs"]],
                header["saved"],
            )


def final_model(chosen: str | None, training: Training) -> Model:
    model = model_named(chosen or DEFAULT_MODEL)
    can_learn = training.edges.any() and (training.known & ~training.edges).any()
    return model if can_learn or not model.needs_labels else model_named(DEFAULT_WITHOUT_LABELS)


def fit_and_predict(
    model: Model, evidence: Evidence, gold: Gold, train: np.ndarray, test: np.ndarray, seed: int
) -> tuple[State, np.ndarray]:
    """The only way in which labels reach a model: those of `train`, and nothing of the rest."""
    training = Training.of(gold, train, evidence.candidates)
    state = model.fit(evidence, training, seed)
    return state, model.predict(state, evidence, training, test)


def out_of_fold(model: Model, evidence: Evidence, gold: Gold, seed: int) -> np.ndarray:
    """Labelled regulators x genes, each scored by a model that did not see it."""
    shuffled = np.random.default_rng(seed).permutation(gold.labelled)
    dealt = shuffled[np.argsort(~gold.edges[shuffled].any(axis=1), kind="stable")]  # spreads those with edges
    folds = [dealt[start::FOLDS] for start in range(min(FOLDS, len(dealt)))]

    def held_out(fold: np.ndarray) -> np.ndarray:
        return fit_and_predict(model, evidence, gold, np.setdiff1d(dealt, fold), fold, seed)[1].astype(np.float32)

    return np.concatenate(list(parallel.each(held_out, folds)))[np.argsort(np.concatenate(folds))]


def build_network(
    dataset: Dataset, evidence: Evidence, gold: Gold, chosen: str | None, seed: int
) -> tuple[Network, SavedModel]:
    candidates = evidence.candidates
    training = Training.of(gold, gold.labelled, candidates)
    model = final_model(chosen, training)
    state, scores = fit_and_predict(model, evidence, gold, gold.labelled, np.arange(len(candidates)), seed)
    network, saved = (
        Network(model.name, scores.astype(np.float32)),
        SavedModel.of(model.name, state, dataset, evidence, training),
    )
    if len(gold.with_edges) < FEWEST_TO_JUDGE:
        return network, saved
    scored = candidates[gold.labelled]
    held_out, labels = out_of_fold(model, evidence, gold, seed)[scored], gold.edges[gold.labelled][scored]
    table = cutoffs(network.scores[candidates], held_out, labels)
    return replace(network, calibration=Calibration.fit(held_out, labels), cutoffs=table), saved


def apply_saved(saved: SavedModel, dataset: Dataset, evidence: Evidence) -> Network:
    """Without probabilities: they were checked on other data."""
    return Network(saved.model, saved.apply(dataset, evidence).astype(np.float32), from_saved_model=True)
