from dataclasses import replace

import numpy as np

from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.holdout import evaluate
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Gold
from ensinfer.models import MODELS
from ensinfer.pipeline.collect import collect_evidence


def test_targets_beside_their_regulator_are_found_only_where_names_give_the_order(study):
    places = np.random.default_rng(0).permutation(len(study.dataset.genes))
    gold = Gold(np.isin(places - places[study.dataset.regulators, None], (1, 2)), np.arange(24))

    def ratio(names):
        layers = map(Layer, study.evidence.layers, study.evidence.scores, strict=True)
        evidence = collect_evidence(replace(study.dataset, genes=names), layers)
        return evaluate(MODELS["context"], "model", Trial(evidence, gold, make_splits(gold, 3, 0))).mean()

    assert ratio([f"BSU{10 * place:05}" for place in places]) > 10
    assert ratio([f"ENSG{place:011}" for place in places]) < 3
