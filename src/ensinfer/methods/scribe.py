"""Restricted directed information: what a regulator's past adds to the target's own past."""

from typing import Annotated

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, by_target
from ensinfer.methods.trajectories import WindowSettings, trajectories, window_length
from ensinfer.numerics import divide
from ensinfer.settings import CommaList

FEWEST_TUPLES = 20


class Parameters(WindowSettings):
    delays: Annotated[list[Annotated[int, Field(ge=1)]], CommaList] = Field(
        [1], min_length=1, description="Delays in windows; a pair keeps its best."
    )
    standardise: bool = Field(True, description="Scale genes to unit variance, to which the estimate is sensitive.")
    max_tuples: int = Field(
        1000, ge=FEWEST_TUPLES, le=10_000, description="More are thinned evenly; cost is quadratic."
    )


def scribe(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    from ensinfer.kernels.directed_information import conditional_information, in_lanes

    series = trajectories(dataset, parameters.max_points)
    # Between close times a gene changes by little more than noise, so steps are taken between moving averages.
    window = min(parameters.window or window_length(series), max(len(one.times) for one in series))
    means = [sliding_window_view(one.values, window, axis=1).mean(axis=2) for one in series if len(one.times) >= window]
    values = np.hstack(means)
    varies = np.ptp(values, axis=1) > 0
    if parameters.standardise:
        values = divide(values, values.std(axis=1, keepdims=True))
    place_in_series = np.concatenate([np.arange(one.shape[1]) for one in means])
    lagged = []
    for delay in parameters.delays:
        now = np.flatnonzero(place_in_series >= delay * window)
        if len(now) >= FEWEST_TUPLES:
            now = now[np.linspace(0, len(now) - 1, min(len(now), parameters.max_tuples)).astype(int)]
            lagged.append((now, in_lanes(values[dataset.regulators][:, now - delay * window])))
    if not lagged:
        raise NotApplicableError(
            f"needs {FEWEST_TUPLES} pairs of time points {min(parameters.delays) * window} steps apart"
        )

    def information(target: int) -> np.ndarray:
        own = values[target]
        best = np.max(
            [conditional_information(sources, own[now], own[None, now - window]) for now, sources in lagged], axis=0
        )
        return best[: len(dataset.regulators)] * varies[dataset.regulators] * varies[target]

    return by_target(information, targets)


METHOD = Method(
    name="scribe",
    summary="Information that the regulator's past gives about the target, beyond the target's own past.",
    citation="Qiu et al. (2020), Cell Syst 10:265",
    parameters=Parameters,
    run=scribe,
    seconds=lambda size, given: size.pairs * len(given.delays) * 2.5e-10 * min(size.steps, given.max_tuples) ** 2,
    needs_time=True,
    at_genome_scale=False,
    libraries=("numba",),
)
