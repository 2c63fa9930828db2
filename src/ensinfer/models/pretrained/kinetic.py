"""A small neural network that learnt on simulations how to read the methods' scores."""

from functools import reduce

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Features, as_table
from ensinfer.features.blended_score import score_in_network
from ensinfer.features.expression import expression_features
from ensinfer.features.layer_scores import relative_scores
from ensinfer.models.base import RowScorer, State
from ensinfer.numerics import tail

# The methods that the network knows by name. Any other counts only where none of these is present.
KNOWN = (
    *("bayes_lag", "bayes_steady", "correlation", "dyngenie3", "genie3", "grisli", "grnboost2", "grnvbem"),
    *("inferelator", "leap", "outpredict", "pidc", "portia", "ppcor", "scribe", "singe"),
)
# These give log-odds, which mean the same in every data set. The others' scores mean something only as ranks.
ABSOLUTE = ("bayes_lag", "bayes_steady")
IN_CONTEXT = (*ABSOLUTE, "genie3", "grnboost2", "portia")
MOST_REGULATORS = 120  # in the simulations; the network is not asked to extrapolate


def expression_layers(evidence: Evidence) -> list[str]:
    """Other evidence is fused with the pretrained score afterwards. If there is no other choice, it serves here too."""
    others = {name for name, origin in evidence.origins.items() if origin.bayes_factors or not origin.from_expression}
    return [name for name in evidence.layers if name not in others] or evidence.layers


def mean_tail_rank(evidence: Evidence, layers: list[str]) -> np.ndarray:
    return reduce(np.add, (tail(evidence.ranks[evidence.layers.index(name)]) for name in layers)) / len(layers)


class KineticFeatures:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.layers = {name: evidence.layers.index(name) for name in KNOWN if name in evidence.native}
        consensus = mean_tail_rank(evidence, list(self.layers) or expression_layers(evidence))
        self.consensus = ScoreMatrix(consensus, evidence.candidates)
        self.matrices = {
            name: ScoreMatrix(
                evidence.scores[layer] if name in ABSOLUTE else tail(evidence.ranks[layer]), evidence.candidates
            )
            for name, layer in self.layers.items()
            if name in IN_CONTEXT
        }

    def of(self, rows: np.ndarray) -> Features:
        evidence = self.evidence
        features = {name: tail(evidence.ranks[layer, rows]) for name, layer in self.layers.items()}
        features |= {
            f"{name}_odds": evidence.scores[self.layers[name], rows] for name in ABSOLUTE if name in self.layers
        }
        for name, matrix in self.matrices.items():
            features |= {f"{name}_{key}": values for key, values in relative_scores(matrix, evidence, rows).items()}
            features[f"{name}_row_mean"] = matrix.row_mean[rows]
        features |= {f"has_{name}": np.ones(1, np.float32) for name in self.layers}
        features["log_regulators"] = np.log(np.array([min(len(evidence.regulators), MOST_REGULATORS)], np.float32))
        if coexpression := evidence.coexpression:  # how far to trust the methods that use time depends on its kind
            features |= {"time_course": coexpression.time_course, "cells": coexpression.ordered_cells}
            features["trusted_lag_odds"] = coexpression.time_course * features.get("bayes_lag_odds", 0)
        features["consensus"] = self.consensus.scores[rows]
        return features | score_in_network(self.consensus, evidence, rows) | expression_features(evidence, rows)

    def table(self, rows: np.ndarray, columns: list[str], kept: np.ndarray | None = None) -> np.ndarray:
        """The network learnt with methods left out: their features were 0 then too, and `has_` told it so."""
        features = self.of(rows)
        absent = np.zeros(1, np.float32)
        shape = (len(rows), self.evidence.candidates.shape[1])
        return as_table({name: features.get(name, absent) for name in columns}, shape, kept)


def scaled(weights: State, table: np.ndarray) -> np.ndarray:
    return (table.clip(weights["lowest"], weights["highest"]) - weights["centre"]) / weights["spread"]


def forward(weights: State, table: np.ndarray) -> np.ndarray:
    """The log-odds. Inputs reach them through one hidden layer, and directly."""
    inputs = scaled(weights, table)
    hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    return hidden @ weights["output"] + inputs @ weights["direct"] + weights["bias"]


def kinetic_scorer(weights: State, evidence: Evidence) -> RowScorer:
    features = KineticFeatures(evidence)
    columns = weights["columns"].tolist()
    return lambda rows: forward(weights, features.table(rows, columns)).reshape(len(rows), -1)
