"""From the evidence and the known edges to the accuracy on hidden edges of known regulators."""

from functools import partial

import numpy as np

from ensinfer.evaluation.holdout import Accuracy
from ensinfer.evaluation.new_targets import evaluate_new_targets, operons_of
from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.models import DEFAULT_MODEL
from ensinfer.models.pretrained import with_pretrained
from ensinfer.pipeline.fit import final_model, gene_neighbours


def pair_scores(evidence: Evidence, gold: Gold, seed: int = 0) -> np.ndarray:
    """What the model of new targets starts from: the default model's scores, given these known edges."""
    training = Training.of(gold, gold.labelled, evidence.candidates)
    everyone = np.arange(len(evidence.regulators))
    return final_model(DEFAULT_MODEL, training).fit_and_predict(evidence, training, everyone, seed)[1]


def evaluate_hidden_edges(dataset: Dataset, evidence: Evidence, gold: Gold, seed: int) -> dict[str, list[Accuracy]]:
    """By what was hidden: `edges` at random, and whole `operons` where the genes have them."""
    # A layer that had the known edges as a prior would carry the hidden ones.
    clean = [name for name in evidence.layers if not evidence.origins[name].had_priors]
    if not clean or not gold.edges.any():
        return {}
    if clean != evidence.layers:
        evidence = with_pretrained(evidence.only(clean), evidence.pretrained.weights if evidence.pretrained else None)
    neighbours = gene_neighbours(dataset, evidence)
    operons = operons_of(dataset.gene_table)
    ways = {"edges": None} | ({} if operons is None else {"operons": operons})
    found = {
        way: evaluate_new_targets(evidence, neighbours, gold, partial(pair_scores, evidence, seed=seed), seed, units)
        for way, units in ways.items()
    }
    return {way: accuracies for way, accuracies in found.items() if accuracies}
