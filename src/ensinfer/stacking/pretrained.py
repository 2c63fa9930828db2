"""A small neural network that learnt on simulations how to read the methods' scores. It needs no labels."""

from functools import cache, reduce

import numpy as np

from ensinfer import parallel, storage
from ensinfer.sources import RESOURCES
from ensinfer.stacking.base import State, row_blocks, tail
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.surroundings import Features, Surroundings, as_table, expression_features

MODEL_FILE = RESOURCES / "pretrained.npz"
# The methods that the network knows by name. Any other counts only where none of these is present.
KNOWN = (
    *("bayes_lag", "bayes_steady", "correlation", "dyngenie3", "genie3", "grisli", "grnboost2", "grnvbem"),
    *("inferelator", "leap", "outpredict", "pidc", "ppcor", "scribe", "singe"),
)
# These give log-odds, which mean the same in every data set. The others' scores mean something only as ranks.
ABSOLUTE = ("bayes_lag", "bayes_steady")
IN_CONTEXT = (*ABSOLUTE, "genie3", "grnboost2")
MOST_REGULATORS = 120  # in the simulations; the network is not asked to extrapolate


class PretrainedFeatures:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.layers = {name: evidence.methods.index(name) for name in KNOWN if name in evidence.native}
        voters = list(self.layers.values()) or range(len(evidence.methods))
        self.consensus = Surroundings(
            reduce(np.add, (tail(evidence.ranks[layer]) for layer in voters)) / len(voters), evidence
        )
        self.contexts = {
            name: Surroundings(evidence.scores[layer] if name in ABSOLUTE else tail(evidence.ranks[layer]), evidence)
            for name, layer in self.layers.items()
            if name in IN_CONTEXT
        }

    def of(self, rows: np.ndarray) -> Features:
        evidence = self.evidence
        features = {name: tail(evidence.ranks[layer, rows]) for name, layer in self.layers.items()}
        features |= {
            f"{name}_odds": evidence.scores[self.layers[name], rows] for name in ABSOLUTE if name in self.layers
        }
        for name, context in self.contexts.items():
            features |= {f"{name}_{key}": values for key, values in context.own(rows).items()}
        features |= {f"has_{name}": np.ones(1, np.float32) for name in self.layers}
        features["log_regulators"] = np.log(np.array([min(len(evidence.regulators), MOST_REGULATORS)], np.float32))
        if evidence.profiles:  # how far to trust the methods that use time depends on what kind of time there is
            time_course, cells = evidence.profiles.design[:, None]
            features |= {"time_course": time_course, "cells": cells}
            features["trusted_lag_odds"] = time_course * features.get("bayes_lag_odds", 0)
        features["consensus"] = self.consensus.scores[rows]
        return features | self.consensus.wider(rows) | expression_features(evidence, rows)

    def table(self, rows: np.ndarray, columns: list[str], kept: np.ndarray | None = None) -> np.ndarray:
        """What is missing is 0, as it was in training."""
        features, missing = self.of(rows), np.zeros(1, np.float32)
        shape = (len(rows), self.evidence.scores.shape[2])
        return as_table({name: features.get(name, missing) for name in columns}, shape, kept)


def forward(weights: State, table: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The scaled inputs, the hidden layer and the log-odds. Inputs also reach the output directly."""
    inputs = (table.clip(weights["lowest"], weights["highest"]) - weights["centre"]) / weights["spread"]
    hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    return inputs, hidden, hidden @ weights["output"] + inputs @ weights["direct"] + weights["bias"]


@cache
def _shipped() -> tuple[list[str], State]:
    with storage.opened(MODEL_FILE, "pretrained") as (header, arrays):
        return header["columns"], {name: arrays[name] for name in arrays if name != "header"}


def pretrained_log_odds(evidence: Evidence) -> np.ndarray:
    """Regulators x genes."""
    (columns, weights), features = _shipped(), PretrainedFeatures(evidence)
    blocks = row_blocks(np.arange(len(evidence.regulators)), evidence)
    scored = parallel.each(lambda rows: forward(weights, features.table(rows, columns))[-1], blocks)
    return np.concatenate(list(scored)).reshape(evidence.candidates.shape)


def prior_of(evidence: Evidence) -> np.ndarray:
    """The same, computed once for each evidence."""
    return evidence.once("prior", lambda: pretrained_log_odds(evidence))
