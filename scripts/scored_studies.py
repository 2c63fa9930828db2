"""Studies with their level-1 scores, kept in a folder so that only the first use computes them.

Empty the folder when a method has changed.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from ensinfer.engines.native import run_native
from ensinfer.errors import NotApplicableError
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.loading import load_dataset, load_gold
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.methods import METHODS
from ensinfer.methods.base import Method
from ensinfer.models.pretrained.kinetic import KNOWN
from ensinfer.settings import Settings
from ensinfer.simulate.studies import random_compendium, random_study

# Other studies have forests of FEW_TREES, which is enough for ranks.
AT_DEFAULTS = ("bsubtilis", "ecoli", "mesc", "hesc_small", "arabidopsis", "dream_tune")
AT_ECONOMY = ("yeast", "dream5_4")
FEW_TREES = 100
SAME_EXPRESSION = {"mesc_chip": "mesc", "mesc_nonspecific": "mesc", "mesc_lofgof": "mesc"}
EXPRESSION_ONLY = ("dream5_1", "dream5_4")


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    gold: Gold
    layers: list[Layer]


def _parameters(method: Method, study: str) -> Settings:
    if study in AT_ECONOMY:
        return method.parameters(**method.economy or {})
    fewer = study not in AT_DEFAULTS and "n_trees" in method.parameters.model_fields
    return method.parameters(**{"n_trees": FEW_TREES} if fewer else {})


def _scored(name: str, dataset: Dataset, gold: Gold, folder: Path, methods: tuple[str, ...]) -> Study:
    layers = []
    for method in map(METHODS.__getitem__, methods):
        path = folder / name / f"{method.name}.npz"
        if not path.exists():
            try:
                run_native(method, dataset, _parameters(method, name)).save(path)
            except NotApplicableError as reason:
                Layer.skip(method.name, str(reason)).save(path)
        layers.append(Layer.load(path))
    return Study(dataset, gold, [layer for layer in layers if not layer.origin.skipped])


def public_study(source: str, folder: Path) -> Study:
    spec = DatasetSpec(source=source)
    dataset = load_dataset(spec)
    gold = load_gold(spec, dataset)
    if source in EXPRESSION_ONLY:
        dataset = replace(dataset, series=[], sample_table={})
    return _scored(SAME_EXPRESSION.get(source, source), dataset, gold, folder, tuple(METHODS))


def simulated(number: int, folder: Path) -> Study:
    return _scored(f"sim{number}", *random_study(number), folder, KNOWN)


def simulated_compendium(number: int, folder: Path) -> Study:
    return _scored(f"compendium{number}", *random_compendium(number), folder, KNOWN)
