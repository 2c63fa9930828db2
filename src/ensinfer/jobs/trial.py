"""The files that the jobs which fit models have in common."""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer.evaluation.folds import Fold, make_splits
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Gold

PriorFiles = Annotated[list[Path] | None, typer.Argument(help="Each method's layer with each fold's prior.")]


def load_trial(
    evidence: Path, gold: Path, with_priors: list[Path] | None, splits: int, seed: int, plain: bool = False
) -> Trial:
    def layers_of(fold: Fold) -> list[Layer]:
        return [Layer.load(path) for path in with_priors or [] if path.stem.endswith(f".prior-{fold.name}")]

    labels = Gold.load(gold)
    return Trial(Evidence.load(evidence), labels, make_splits(labels, splits, seed, plain), seed, layers_of)
