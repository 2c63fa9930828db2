"""From a data set to one method's layer."""

from functools import partial

from ensinfer.engines.containers import Runtime
from ensinfer.engines.dispatch import run_plan
from ensinfer.engines.settings import Plan
from ensinfer.errors import NotApplicableError
from ensinfer.evaluation.folds import Fold
from ensinfer.evaluation.priors import cross_fitted
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold


def infer_layer(plan: Plan, dataset: Dataset, runtime: Runtime, shard: tuple[int, int] = (0, 1)) -> Layer:
    """A method that does not apply gives a layer that says why."""
    try:
        return run_plan(plan, dataset.expressed(), runtime, shard)
    except NotApplicableError as reason:
        return Layer.skip(plan.method, str(reason))


def infer_with_priors(plan: Plan, dataset: Dataset, runtime: Runtime, gold: Gold, fold: Fold | None = None) -> Layer:
    """With the known edges of the fold's training regulators as prior or, without a fold, with all."""
    train = fold.train if fold else gold.labelled
    try:
        return cross_fitted(partial(run_plan, plan, runtime=runtime), dataset, gold, train, plan.seed)
    except NotApplicableError as reason:
        return Layer.skip(plan.method, str(reason))
