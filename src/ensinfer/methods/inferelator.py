"""Bayesian best-subset regression of each target's production on the regulators' activities, over bootstraps."""

import numpy as np
from pydantic import Field

from ensinfer import parallel
from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method
from ensinfer.methods.trajectories import TimeSettings, Transitions, steady_profiles, trajectories
from ensinfer.numerics import divide, mean_ranks, unit_rows

MOST_ROWS = 65_535  # counts are 16-bit


class Parameters(TimeSettings):
    bootstraps: int = Field(20, ge=1, description="Resamples whose ranks are added up.")
    tau: float | None = Field(
        None, gt=0, description="Time constant of mRNA. Unset: the half-life of the median gene's autocorrelation."
    )
    max_predictors: int = Field(10, ge=1, le=16, description="Candidates a target, of which every subset is tried.")


def half_life(before: np.ndarray, after: np.ndarray, steps: np.ndarray) -> float:
    """The time in which the median gene forgets half of a deviation, in whatever unit the data have."""
    centred = before - before.mean(axis=1, keepdims=True)
    kept = divide((centred * after).sum(axis=1), (centred**2).sum(axis=1))[np.ptp(before, axis=1) > 0]
    return float(np.median(steps) / -np.log2(np.clip(np.median(kept), 0.05, 0.95) if len(kept) else 0.5))


def design_and_response(dataset: Dataset, parameters: Parameters) -> tuple[np.ndarray, np.ndarray]:
    """Genes x rows, twice: the transitions, then the steady samples."""
    steady = steady_profiles(dataset)
    if not dataset.series:
        return steady, steady
    before, after, steps = Transitions.of(trajectories(dataset, parameters.max_points))
    response = before + (parameters.tau or half_life(before, after, steps)) / steps * (after - before)
    return np.hstack([before, steady]), np.hstack([response, steady])


def activities(dataset: Dataset, design: np.ndarray, response: np.ndarray) -> np.ndarray:
    """A regulator with prior edges is as active as its targets say; any other, as its own mRNA."""
    result = design[dataset.regulators]
    if dataset.priors is not None and dataset.assayed.any():
        connectivity = dataset.priors[dataset.assayed].T.astype(np.float64)
        result[dataset.assayed] = np.linalg.pinv(connectivity) @ ((design + response) / 2)
    return result


def context_likelihood(
    activity: np.ndarray, response: np.ndarray, weights: np.ndarray, genes: np.ndarray
) -> np.ndarray:
    """Targets x regulators: mutual information, as z-scores among a regulator's targets and among its peers."""
    from ensinfer.kernels.subsets import BINS, mutual_information

    def binned(values: np.ndarray) -> np.ndarray:
        span = np.ptp(values, axis=1, keepdims=True)
        shares = (values - values.min(axis=1, keepdims=True)) / (span + np.spacing(span))
        return np.minimum(BINS * shares, BINS - 1).astype(np.uint8, order="C")

    activity = binned(activity)
    with_targets = mutual_information(binned(response), activity, weights)
    with_peers = mutual_information(activity, activity, weights)
    with_targets[genes, np.arange(len(genes))] = 0
    np.fill_diagonal(with_peers, 0)
    rounded, squares = with_targets.round(10), np.zeros_like(with_targets)
    for among in (with_targets, with_peers):
        if len(among) > 1:
            squares += divide(rounded - among.mean(axis=0), among.std(axis=0, ddof=1)).clip(0) ** 2
    return np.sqrt(squares)


def inferelator(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    from scipy.special import digamma

    from ensinfer.kernels.subsets import explained_shares

    design, response = design_and_response(dataset, parameters)
    activity, n = activities(dataset, design, response), design.shape[1]
    if n > MOST_ROWS:
        raise NotApplicableError(f"needs at most {MOST_ROWS:,} samples")
    most = min(parameters.max_predictors, len(activity))

    def bootstrap(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chosen pairs, as flat positions in targets x regulators, and their signed shares."""
        drawn, weights = np.unique(rows, return_counts=True)
        context = context_likelihood(activity[:, drawn], response[:, drawn], weights, dataset.regulators)
        candidates = np.zeros(context.shape, bool)
        np.put_along_axis(candidates, np.argpartition(-context, most - 1)[:, :most], True, axis=1)
        candidates &= context > 0
        if dataset.priors is not None:
            candidates |= dataset.priors.T != 0
        candidates[dataset.regulators, np.arange(len(activity))] = False
        predictors, responses = (unit_rows(values[:, rows]) * (n - 1) ** 0.5 for values in (activity, response))
        candidates &= predictors.any(axis=1) & responses.any(axis=1)[:, None]
        shares = explained_shares(
            predictors @ predictors.T, responses @ predictors.T, candidates, most, n, digamma(n / 2)
        )
        return np.flatnonzero(shares), shares[shares != 0]

    # Ranks count from that of the pairs never chosen, which all tie at 0.
    pairs = len(response) * len(activity)
    ranks, signs, highest = np.zeros(pairs), np.zeros(pairs), 0.0
    for chosen, shares in parallel.each(
        bootstrap, np.random.RandomState(seed).randint(0, n, (parameters.bootstraps, n))
    ):
        unchosen = pairs - len(chosen)
        ranks[chosen] += mean_ranks(np.abs(shares)) + (unchosen - 1) / 2
        signs[chosen] += shares
        highest += pairs - (unchosen + 1) / 2
    return np.copysign(ranks / highest, signs).reshape(len(response), -1).T[:, targets]


METHOD = Method(
    name="inferelator",
    summary="Variance explained by each regulator in the best small regression of the target, over bootstraps.",
    citation="Skok Gibbs et al. (2022), Bioinformatics 38:2519",
    parameters=Parameters,
    run=inferelator,
    seconds=lambda size, given: (
        given.bootstraps * size.genes * (2e-5 + size.regulators * (1e-7 + 3e-10 * (size.steps + size.steady)))
    ),
    uses_priors=True,
    signed=True,
    shardable=False,
    settled={"bootstraps": 10},
    libraries=("numba", "scipy"),
)
