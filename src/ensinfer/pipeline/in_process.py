"""All the stages one after another in this process, as the Python API runs them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ensinfer.config import Config
from ensinfer.engines.containers import Runtime
from ensinfer.errors import InputError, MethodError
from ensinfer.evaluation.folds import Fold, make_splits
from ensinfer.evaluation.holdout import Accuracy
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.models.saved import SavedModel
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.evaluate import evaluate_predictor, predictors_for
from ensinfer.pipeline.fit import final_network
from ensinfer.pipeline.further_evidence import Source
from ensinfer.pipeline.level1 import infer_layer, infer_with_priors
from ensinfer.pipeline.new_targets import evaluate_hidden_edges
from ensinfer.pipeline.stability import half_of, top_edges_of_half
from ensinfer.regulons.answers import Answers


@dataclass(frozen=True)
class Level1:
    """Every layer of one of the config's data sets, without jobs."""

    config: Config
    name: str
    sources: Sequence[Source]
    gold: Gold
    threads: int

    def of_method(self, method: str, dataset: Dataset, fold: Fold | None = None) -> Layer:
        plan = self.config.plan(method, self.name)
        runtime = Runtime(plan.where.engine, self.threads, plan.where.memory_mb, plan.where.limits)
        try:
            if method in self.config.priors:
                return infer_with_priors(plan, dataset, runtime, self.gold, fold)
            return infer_layer(plan, dataset, runtime)
        except (MethodError, InputError) as error:
            if not self.config.allow_failed_methods:
                raise
            return Layer.skip(method, f"failed: {error}", failed=True)

    def layers(self, dataset: Dataset) -> Iterator[Layer]:
        yield from (self.of_method(method, dataset) for method in self.config.all_methods)
        yield from (layer for source in self.sources for layer in source.run(dataset))

    def rerun_on_half(self, answers: Answers, saved: SavedModel, number: int) -> np.ndarray:
        half = half_of(answers.dataset, number, self.config.seed)
        return top_edges_of_half(half, self.gold, saved, self.layers, answers.network.top_edges)


@dataclass(frozen=True)
class Outcome:
    evidence: Evidence
    new_regulators: dict[str, Accuracy]
    new_targets: dict[str, list[Accuracy]]
    answers: Answers
    model: SavedModel
    reruns: list[np.ndarray]  # the top edges of each run on half of the samples


def run_stages(level1: Level1, dataset: Dataset, saved: SavedModel | None) -> Outcome:
    config, gold = level1.config, level1.gold
    with_priors: dict[str, list[Layer]] = {}

    def layers_of(fold: Fold) -> list[Layer]:
        """Made once for each fold, and shared by the models."""
        if fold.name not in with_priors:
            with_priors[fold.name] = [level1.of_method(method, dataset, fold) for method in config.priors]
        return with_priors[fold.name]

    evidence = collect_evidence(dataset, level1.layers(dataset), gold)
    splits = make_splits(gold, config.splits, config.seed, plain=config.protocol == "paper")
    trial = Trial(evidence, gold, splits, config.seed, layers_of)
    new_regulators = {
        accuracy.predictor: accuracy
        for name in predictors_for(config.evaluated_models)
        if name not in config.models_left_out(dataset.effort)
        for accuracy in evaluate_predictor(name, trial, config.protocol)
    }
    new_targets = evaluate_hidden_edges(dataset, evidence, gold, config.seed)
    network, model = final_network(dataset, trial, saved or config.network_model)
    answers = Answers(dataset, gold, network)
    reruns = [level1.rerun_on_half(answers, model, number) for number in range(config.stability)]
    return Outcome(evidence, new_regulators, new_targets, answers, model, reruns)
