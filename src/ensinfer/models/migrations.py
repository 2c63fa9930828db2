"""Models that earlier releases stored, in today's format."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ensinfer import storage
from ensinfer.models.pretrained import read_weights
from ensinfer.sources import RESOURCES


def model_from_version_1(
    header: dict[str, Any], arrays: Mapping[str, np.ndarray]
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Version 1 left out the pretrained weights, which were those of 0.1.0, and its features' covariance."""
    state = {name: arrays[name] for name in arrays if name != "header"}
    if "features" in state:
        renamed = {
            "regulator_swing": "regulator_variability",
            "target_swing": "target_variability",
            "swing_together": "variability_together",
        }
        state["features"] = np.array([renamed.get(name, name) for name in state["features"]])
        state["means"] = np.zeros(len(state["features"]))
        state["covariance"] = np.eye(len(state["features"]))
    pretrained = read_weights(RESOURCES / "pretrained_v1.npz")
    upgraded = storage.prefixed("state", state) | storage.prefixed("pretrained", pretrained)
    edges = {regulator: dict.fromkeys(targets, 0) for regulator, targets in header["targets"].items() if targets}
    known = {"edges": edges, "labelled": list(header["targets"]), "uses_own_targets": False}
    return {"model": header["model"], "layers": header["methods"], "seed": 0, **known}, upgraded
