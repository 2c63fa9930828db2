"""Stumpf's ensemble: an edge is called if at least k0 of the k methods call it."""

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.models.base import RowScorer, State


def call_threshold(training: Training) -> float:
    """A method calls as large a share of the pairs as are edges: those ranked above this quantile."""
    return 1 - float(training.edges.sum() / training.known.sum())


def fit_vote(evidence: Evidence, training: Training, seed: int) -> State:
    """k0 is the number of votes with the best F1 on the training pairs."""
    threshold, labels = call_threshold(training), training.edges[training.known]
    votes = np.array([ranks[training.known] > threshold for ranks in evidence.ranks]).sum(axis=0, dtype=np.int16)
    called, hits = (
        np.bincount(some, minlength=len(evidence.layers) + 1)[::-1].cumsum()[::-1] for some in (votes, votes[labels])
    )
    return {"threshold": np.array(threshold), "k0": np.array(1 + np.argmax((hits / (called + labels.sum()))[1:]))}


def vote_scorer(state: State, evidence: Evidence, training: Training) -> RowScorer:
    """The k0-th best rank, less the threshold: positive just where the vote passes, and graded on both sides."""
    return lambda rows: np.sort(evidence.ranks[:, rows], axis=0)[-int(state["k0"])] - state["threshold"]
