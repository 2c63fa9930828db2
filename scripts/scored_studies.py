"""Studies with their level-1 scores, kept in a folder so that only the first use computes them.

Empty the folder when a method has changed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ensinfer.engines.containers import Runtime
from ensinfer.engines.settings import Plan
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.methods import METHODS
from ensinfer.models.pretrained.kinetic import KNOWN
from ensinfer.pipeline.level1 import infer_layer
from ensinfer.pipeline.read import read_study
from ensinfer.simulate.studies import random_compendium, random_study

SIMULATED_TREES = 100  # enough for ranks
SAME_EXPRESSION = {"mesc_chip": "mesc", "mesc_nonspecific": "mesc", "mesc_lofgof": "mesc"}


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    gold: Gold
    layers: list[Layer]


def _scored(dataset: Dataset, gold: Gold, folder: Path, plans: Iterable[Plan]) -> Study:
    layers = []
    for plan in plans:
        if not (path := folder / f"{plan.method}.npz").exists():
            infer_layer(plan, dataset, Runtime("native", 1, None, False)).save(path)
        layers.append(Layer.load(path))
    return Study(dataset, gold, [layer for layer in layers if not layer.origin.skipped])


def public_study(
    source: str, folder: Path, effort: str = "auto", methods: Iterable[str] = METHODS, expression_only: bool = False
) -> Study:
    """As a default run reads and scores it."""
    dataset, gold = read_study(StudySpec(source=source, effort=effort))
    if expression_only:
        dataset = replace(dataset, series=[], sample_table={})
    name = f"{SAME_EXPRESSION.get(source, source)}_{dataset.effort}" + "_expression_only" * expression_only
    return _scored(dataset, gold, folder / name, (Plan(method=method) for method in methods))


def _plans_for_simulations() -> Iterable[Plan]:
    for name in KNOWN:
        has_trees = "n_trees" in METHODS[name].parameters.model_fields
        yield Plan(method=name, parameters={"n_trees": SIMULATED_TREES} if has_trees else {})


def simulated(number: int, folder: Path) -> Study:
    return _scored(*random_study(number), folder / f"sim{number}", _plans_for_simulations())


def simulated_compendium(number: int, folder: Path) -> Study:
    return _scored(*random_compendium(number), folder / f"compendium{number}", _plans_for_simulations())
