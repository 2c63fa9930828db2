"""From the evidence and all known edges, or a saved model, to the final network."""

from dataclasses import replace

import numpy as np

from ensinfer.errors import some
from ensinfer.evaluation.folds import calibration_folds, out_of_fold, why_not_evaluable
from ensinfer.evaluation.holdout import ratio_of_each
from ensinfer.evaluation.nulls import null_tests
from ensinfer.evaluation.signs import evaluate_signs
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.features.training import Training
from ensinfer.inputs.dataset import Dataset, Gold, Note
from ensinfer.models import DEFAULT_WITHOUT_LABELS, model_named
from ensinfer.models.base import Model
from ensinfer.models.calibration import IDENTITY, Calibration
from ensinfer.models.cutoffs import HeldOut, cutoffs
from ensinfer.models.network import Network
from ensinfer.models.new_targets import predict_new_targets
from ensinfer.models.pretrained import with_pretrained
from ensinfer.models.saved import SavedModel
from ensinfer.models.signs import predict_signs


def final_model(chosen: str, training: Training) -> Model:
    model = model_named(chosen)
    return model if training.can_teach or not model.needs_labels else model_named(DEFAULT_WITHOUT_LABELS)


def held_out_scores(model: Model, trial: Trial) -> np.ndarray:
    """Labelled regulators x genes, each scored by a model that did not see it."""
    folds = calibration_folds(trial.gold, trial.seed)
    return out_of_fold(lambda fold: trial.predict(model, fold).astype(np.float32), folds)


def gene_neighbours(dataset: Dataset, evidence: Evidence) -> GeneNeighbours:
    assert evidence.coexpression, "evidence that was collected for a data set has it"
    return GeneNeighbours.of(evidence.coexpression, dataset.gene_table)


def rank_pairs(saved: SavedModel, evidence: Evidence, neighbours: GeneNeighbours, gold: Gold) -> Network:
    """What a fitted model makes of any evidence, be it the one that it learnt from or not."""
    training = Training.of(gold, gold.labelled, evidence.candidates)
    everyone = np.arange(len(evidence.regulators))
    scores = model_named(saved.model).predict(saved.state, evidence, training, everyone).astype(np.float32)
    extended = np.zeros(len(scores), bool)
    if saved.uses_own_targets:
        new = predict_new_targets(evidence, neighbours, gold.edges, scores, saved.seed)
        # Both kinds of rows become log-odds of an edge, so that one ranking serves for all.
        scores = saved.calibration.as_log_odds(scores) if saved.calibration else scores
        scores[new.regulators] = new.scores
        extended[new.regulators] = True
    activation = predict_signs(evidence, neighbours, gold.signs, saved.seed)
    if gold.signs is not None:
        activation = np.where(gold.signs == 0, activation, gold.signs > 0)
    return Network(
        saved.model,
        scores,
        neighbours=evidence.neighbours,
        extended=extended,
        activation=activation.astype(np.float16),
        backed=evidence.backed,
        responses=evidence.responses,
    )


def _checked(network: Network, saved: SavedModel, trial: Trial, held_out: HeldOut) -> Network:
    evidence, gold = trial.evidence, trial.gold
    ratios = np.full(len(gold.edges), np.nan)
    ratios[gold.labelled] = ratio_of_each(held_out.scores, held_out.labels, held_out.scored)
    parts = [held_out]
    if saved.calibration and network.extended is not None and (rows := network.extended).any():
        unassayed = held_out._replace(
            scores=saved.calibration.as_log_odds(held_out.scores), weight=(~rows).sum() / len(gold.labelled)
        )
        parts = [HeldOut(network.scores[rows], gold.edges[rows], evidence.candidates[rows])]
        parts += [unassayed] if unassayed.weight else []
    return replace(
        network,
        calibration=IDENTITY if saved.uses_own_targets else saved.calibration,
        cutoffs=cutoffs(network.scores[evidence.candidates], parts),
        tests=null_tests(evidence, gold, held_out, trial.seed),
        held_out_ratios=ratios,
    )


def _fit_network(dataset: Dataset, trial: Trial, chosen: str) -> tuple[Network, SavedModel]:
    evidence, gold = trial.evidence, trial.gold
    training = trial.training(gold.labelled)
    model = final_model(chosen, training)
    state = model.fit(evidence, training, trial.seed)
    uses_own_targets = model_named(chosen).uses_own_targets and bool(gold.edges.any())
    saved = SavedModel.of(model.name, state, dataset, evidence, gold, uses_own_targets, trial.seed)
    neighbours = gene_neighbours(dataset, evidence)
    if why_not_evaluable(gold):
        return rank_pairs(saved, evidence, neighbours, gold), saved
    held_out = HeldOut(held_out_scores(model, trial), gold.edges[gold.labelled], evidence.candidates[gold.labelled])
    calibration = Calibration.fit(held_out.scores[held_out.scored], held_out.labels[held_out.scored])
    saved = replace(saved, calibration=calibration)
    network = _checked(rank_pairs(saved, evidence, neighbours, gold), saved, trial, held_out)
    return replace(network, sign_errors=evaluate_signs(evidence, neighbours, gold, trial.seed, None)), saved


def _apply_saved(saved: SavedModel, dataset: Dataset, evidence: Evidence) -> Network:
    """Without probabilities: they were checked on other data."""
    saved.require(evidence.layers)
    evidence = with_pretrained(evidence.only(saved.layers), saved.pretrained)
    gold = saved.gold_in(dataset)
    training = Training.of(gold, gold.labelled, evidence.candidates)
    notes = []
    if lacking := model_named(saved.model).lacking(saved.state, evidence, training):
        text = (
            f"These data lack features that the saved model learnt from: {some(lacking, 20)}. They need the genes "
            "or the gene order of the run that saved it. The model ranks by its other features."
        )
        notes.append(Note(text, warning=True))
    network = rank_pairs(saved, evidence, gene_neighbours(dataset, evidence), gold)
    return replace(network, from_saved_model=True, notes=notes)


def final_network(dataset: Dataset, trial: Trial, model: str | SavedModel) -> tuple[Network, SavedModel]:
    """By the model of this name, fitted on all labelled regulators, or by a saved one."""
    if isinstance(model, SavedModel):
        return _apply_saved(model, dataset, trial.evidence), model
    return _fit_network(dataset, trial, model)
