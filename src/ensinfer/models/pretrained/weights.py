"""The shipped weights: one set that saw every training species, and for each species one that did not."""

from functools import cache
from pathlib import Path

import numpy as np

from ensinfer import storage
from ensinfer.inputs.dataset import Dataset
from ensinfer.models.base import State
from ensinfer.sources import RESOURCES

WEIGHTS_FILE = RESOURCES / "pretrained.npz"
FEWEST_SHARED_REGULATORS = 6  # with fewer, no accuracy is reported that their edges could flatter


@cache
def _stored(path: Path) -> State:
    with storage.opened(path, "pretrained") as (_, arrays):
        return {name: arrays[name] for name in arrays if name != "header"}


def read_weights(path: Path = WEIGHTS_FILE, without: str | None = None) -> State:
    """`without` names a training species."""
    stored = _stored(path)
    network = {name: values for name, values in stored.items() if "/" not in name}
    return network | storage.prefixed("real", storage.under(f"without {without}" if without else "real", stored))


def signature(dataset: Dataset) -> np.ndarray:
    """The mean and the spread of each regulator that varies. They tell a data set whatever its names and order."""
    values = dataset.expression[dataset.regulators]
    values = values[np.ptp(values, axis=1) > 0]
    return np.column_stack([values.mean(axis=1), values.std(axis=1)])


def seen_species(dataset: Dataset) -> str | None:
    """The training species of which this is a public data set, or some genes of one."""
    own = signature(dataset)
    for species, stored in storage.under("signature", _stored(WEIGHTS_FILE)).items():
        alike = np.isclose(own[:, None], stored, rtol=1e-6, atol=1e-7).all(axis=2)
        if alike.any(axis=0).sum() >= FEWEST_SHARED_REGULATORS:
            return species
    return None


def weights_for(dataset: Dataset) -> State:
    """A public set gets weights that never saw its species, so that the accuracy measured on it is honest."""
    return read_weights(without=seen_species(dataset))
