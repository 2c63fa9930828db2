"""The evidence and the labels of one data set, handed to a model one fold at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ensinfer.evaluation.folds import Fold
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.features.training import Training
from ensinfer.inputs.dataset import Gold
from ensinfer.models.base import Model
from ensinfer.models.pretrained import with_pretrained


@dataclass(frozen=True)
class Trial:
    evidence: Evidence
    gold: Gold
    splits: Sequence[Fold] = ()
    seed: int = 0
    # The layers that take known edges as a prior, made again with those of a fold's training regulators alone.
    with_priors: Callable[[Fold], Sequence[Layer]] = lambda fold: ()

    def evidence_of(self, fold: Fold) -> Evidence:
        """A layer whose run failed in this fold says nothing in it: the one made with all labels would leak them."""
        layers = [layer for layer in self.with_priors(fold) if layer.name in self.evidence.layers]
        if not layers:
            return self.evidence
        shape = self.evidence.candidates.shape
        layers = [Layer.silent(layer.name, shape) if layer.origin.skipped else layer for layer in layers]
        weights = self.evidence.pretrained.weights if self.evidence.pretrained else None
        return with_pretrained(self.evidence.with_layers(layers), weights)

    def training(self, regulators: np.ndarray) -> Training:
        return Training.of(self.gold, regulators, self.evidence.candidates)

    def predict(self, model: Model, fold: Fold) -> np.ndarray:
        """The fold's test regulators x genes."""
        return model.fit_and_predict(self.evidence_of(fold), self.training(fold.train), fold.test, self.seed)[1]
