"""A random forest predicts each target's next value, preferring the regulators that a prior names."""

from typing import Literal

import numpy as np
from pydantic import Field

from ensinfer import parallel
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.size import forest_seconds
from ensinfer.methods.base import Method, by_target
from ensinfer.methods.forests import Forests, Trees
from ensinfer.methods.trajectories import TimeSettings, Transitions, steady_profiles, trajectories

TAUS = (5.0, 1.0, 45.0)
TRIAL_TARGETS, TRIAL_TREES = 32, 40


class Parameters(TimeSettings):
    n_trees: Trees = 300
    mode: Literal["auto", "time_step", "ode_log", "ode"] = Field(
        "auto", description="The response. Auto tries time_step and ode_log, and takes the best out of bag."
    )
    tau: float | None = Field(None, gt=0, description="Time constant of the ODE modes. Unset: 5, 1 and 45 are tried.")


def prior_odds(dataset: Dataset, target: int) -> np.ndarray | None:
    """The relative chance of drawing each regulator. One that was never assayed is neither favoured nor shunned."""
    if dataset.priors is None:
        return None
    prior, is_target = dataset.priors[:, target].astype(np.float64), dataset.regulators == target
    if dataset.has_binary_priors:
        odds = np.where((prior != 0) | is_target, np.e, np.where(dataset.assayed, 1 / np.e, 1.0))
    else:
        odds = np.where(is_target, 0.0, 1 + np.abs(prior))
    return np.where(odds > 0, (odds / max(odds.max(), 1)).clip(1e-3), 0.0)  # rarer draws would stall the sampler


def stretches(parameters: Parameters, steps: np.ndarray) -> list[np.ndarray]:
    """For each variant, the factor on a transition's change: the response is x + factor (x' - x)."""
    lengths = steps if parameters.mode == "ode" else np.log(steps + (steps.min() <= 1))
    time_step = [np.ones_like(steps)] * (parameters.mode in ("auto", "time_step"))
    taus = () if parameters.mode == "time_step" else [parameters.tau] if parameters.tau else TAUS
    return [*time_step, *(tau / lengths for tau in taus)]


def outpredict(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    before, after, steps = Transitions.of(trajectories(dataset, parameters.max_points))
    steady, change = steady_profiles(dataset), after - before
    predictors = np.hstack([before[dataset.regulators], steady[dataset.regulators]])
    forests = Forests(dataset, predictors, seed, own_past=steady.size == 0)

    def grow(
        target: int, stretch: np.ndarray, n_trees: int | None, out_of_bag: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        response = np.concatenate([before[target] + stretch * change[target], steady[target]])
        return forests.grow(target, response, n_trees, prior_odds(dataset, target), out_of_bag=out_of_bag)

    def forecast_error(stretch: np.ndarray) -> float:
        trial = np.unique(np.linspace(0, len(before) - 1, TRIAL_TARGETS).astype(int))  # the same for every shard
        predicted = np.array([grow(target, stretch, TRIAL_TREES, True)[1][: len(steps)] for target in trial])
        return float(np.nanmean(((predicted - before[trial]) / stretch - change[trial]) ** 2))

    variants = stretches(parameters, steps)
    best = variants[np.argmin(list(parallel.each(forecast_error, variants))) if len(variants) > 1 else 0]
    return by_target(lambda target: grow(target, best, parameters.n_trees)[0], targets)


METHOD = Method(
    name="outpredict",
    summary="Importance of each regulator in a random forest that predicts the target's next value.",
    citation="Cirrone et al. (2020), Sci Rep 10:6804",
    parameters=Parameters,
    run=outpredict,
    seconds=lambda size, given: forest_seconds(size, size.steps + size.steady, given.n_trees),
    needs_time=True,
    uses_priors=True,
    settled={"n_trees": None},
    libraries=("numba",),
)
