"""Boolean rules, "activators and not repressors", that explain when each gene switches on or off."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from pydantic import Field

from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, by_target
from ensinfer.settings import Settings

FEWEST_STATES = 10
BESIDE_STEPS = 0.2  # the certainty of a link that only time orders, where series were seen to take others
NO_GRAPH = (
    f"needs {FEWEST_STATES} or more on/off states, most of them one gene's switch away from another, "
    "as in many cells with a few dozen genes"
)
SHRINKAGE = 5  # added to the size of each kind of state, so that a few stray ones cannot decide
COST_OF_A_GENE = 0.01  # of two rules that fit alike, the shorter wins
DECIMALS = 9  # sums that differ by rounding alone are ties


class Parameters(Settings):
    max_activators: int = Field(2, ge=1, le=3, description="Most activators in a rule.")
    max_repressors: int = Field(2, ge=0, le=3, description="Most repressors in a rule.")
    candidates: int = Field(8, ge=1, le=12, description="Regulators preselected for each target.")
    min_kept: float = Field(
        0.5, ge=0, le=1, description="A rule must leave the gene as it is in this share of the states where it stays."
    )
    rules: int = Field(10, ge=1, description="The best rules that are kept for each target.")


class StateGraph(NamedTuple):
    states: np.ndarray  # distinct ones x genes, on or off
    of_samples: np.ndarray  # each sample's state
    links: list[np.ndarray]  # for each gene, 2 x the pairs of states that differ in it alone


def _row_numbers(bits: np.ndarray) -> np.ndarray:
    """Equal rows get equal numbers, counted from 0."""
    packed = np.ascontiguousarray(np.packbits(bits, axis=1))
    return np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]


def _has_twin(bits: np.ndarray) -> np.ndarray:
    numbers = _row_numbers(bits)
    return np.bincount(numbers)[numbers] > 1


def _links(states: np.ndarray, gene: int) -> np.ndarray:
    numbers = _row_numbers(states & (np.arange(states.shape[1]) != gene))
    order = numbers.argsort(kind="stable")
    first = np.flatnonzero(np.diff(numbers[order]) == 0)
    return np.stack([order[first], order[first + 1]])


def state_graph(dataset: Dataset) -> StateGraph | None:
    """None if the states are too few, or too far apart."""
    on = (dataset.expression >= dataset.expression.mean(axis=1, keepdims=True)).T
    of_samples = _row_numbers(on)
    states = on[np.unique(of_samples, return_index=True)[1]]
    if len(states) < FEWEST_STATES:
        return None
    # Linked states agree in the whole of one half of the genes, which rules out large data sets at once.
    if np.mean(_has_twin(states[:, ::2]) | _has_twin(states[:, 1::2])) <= 0.5:
        return None
    links = [_links(states, gene) for gene in range(states.shape[1])]
    return StateGraph(states, of_samples, links) if len(np.unique(np.hstack(links))) > len(states) / 2 else None


class Switches(NamedTuple):
    happen: np.ndarray  # states x genes: the gene switches next
    certainty: np.ndarray  # the same shape, from 0 to 1


def find_switches(graph: StateGraph, dataset: Dataset) -> Switches:
    """A link leads the way that a series took it or else, less surely, from the earlier state to the later."""
    from scipy.sparse import csr_array

    count = len(graph.states)
    visits = [graph.of_samples[series.samples] for series in dataset.series]
    times = np.concatenate([series.times for series in dataset.series])
    seen = np.bincount(np.concatenate(visits), minlength=count)
    totals = np.bincount(np.concatenate(visits), times, count)
    mean_time = np.divide(totals, seen, out=np.full(count, np.nan), where=seen > 0)
    # Cells that are neighbours in pseudotime are not one cell's steps.
    before = np.concatenate([visited[:-1] for visited in visits])
    after = np.concatenate([visited[1:] for visited in visits])
    are_steps = np.concatenate([np.diff(series.times) > 0 for series in dataset.series]) & (not dataset.pseudotime)
    steps = csr_array((are_steps.astype(float), (before, after)), shape=(count, count))

    switches = Switches(np.zeros(graph.states.shape, bool), np.ones(graph.states.shape))
    for gene, (one, other) in enumerate(graph.links):
        if len(one):
            taken = steps[one, other] - steps[other, one]
            later = np.nan_to_num(mean_time[other] - mean_time[one])
            forward = np.where(taken != 0, np.sign(taken), np.sign(later) * (BESIDE_STEPS if taken.any() else 1))
            switches.happen[one[forward > 0], gene] = True
            switches.happen[other[forward < 0], gene] = True
            switches.certainty[one, gene] = switches.certainty[other, gene] = np.abs(forward)
    return switches


class Formulas(NamedTuple):
    values: np.ndarray  # formulas x states
    genes: np.ndarray  # formulas x inputs: which it names


def formulas(inputs: np.ndarray, most: int, empty: bool) -> Formulas:
    """Every and/or formula of up to `most` different rows of `inputs`. The first names none, and is `empty`."""
    found: list[tuple[np.ndarray, tuple[int, ...]]] = [(np.full(inputs.shape[1], empty), ())]
    for size in range(1, most + 1):
        for chosen in combinations(range(len(inputs)), size):
            rows = inputs[list(chosen)]
            values = [rows.all(axis=0), rows.any(axis=0)][:size]
            for first in range(size) if size == 3 else ():
                a, b, c = np.roll(rows, first, axis=0)
                values += [a & (b | c), a | (b & c)]
            found += [(np.asarray(one), chosen) for one in values]
    genes = np.zeros((len(found), len(inputs)))
    for named, (_, chosen) in zip(genes, found, strict=True):
        named[list(chosen)] = 1
    return Formulas(np.array([values for values, _ in found], float), genes)


def rule_scores(
    inputs: np.ndarray, own: np.ndarray, switches: np.ndarray, wanted: np.ndarray, given: Parameters
) -> np.ndarray:
    """For each input, the gain of the best rules that name it; negative for a repressor. A gene may activate itself."""
    patterns, of_states = np.unique(np.vstack([inputs, own]), axis=1, return_inverse=True)
    activators = formulas(patterns, given.max_activators, empty=True)
    repressors = formulas(patterns[:-1], given.max_repressors, empty=False)
    activating = activators.genes[:, :-1]

    def where_on(weights: np.ndarray) -> np.ndarray:
        """Activators x repressors: the total weight of the states in which that rule says "on"."""
        return (activators.values * np.bincount(of_states.ravel(), weights)) @ (1 - repressors.values).T

    stays = ~switches
    kept = where_on(stays * np.where(own, 1, -1)) + (stays & ~own).sum()
    # What "always on", "always off" or "as it is" explain is no evidence of any regulator.
    gains = where_on(wanted) - max(0, wanted.sum(), wanted[own].sum())
    gains -= COST_OF_A_GENE * (activators.genes.sum(axis=1)[:, None] + repressors.genes.sum(axis=1))
    allowed = (kept >= given.min_kept * stays.sum()) & (activating @ repressors.genes.T == 0)
    gains = (gains * allowed).clip(0).round(DECIMALS)
    best = gains >= np.sort(gains, axis=None)[-given.rules :][0]
    gains *= best / max(1, np.count_nonzero(gains * best))
    return gains.sum(axis=1) @ activating - gains.sum(axis=0) @ repressors.genes


def scns(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    if (graph := state_graph(dataset)) is None:
        raise NotApplicableError(NO_GRAPH)
    switching = find_switches(graph, dataset)
    regulators = graph.states[:, dataset.regulators].T
    centred = regulators - regulators.mean(axis=1, keepdims=True)

    def column(target: int) -> np.ndarray:
        own = graph.states[:, target]
        switches = switching.happen[:, target]
        certainty = switching.certainty[:, target]
        # Staying on, staying off, switching on and switching off weigh alike. Positive where the rule should say "on".
        kinds = 2 * own + switches
        wanted = np.where(own != switches, 0.5, -0.5) * certainty / (np.bincount(kinds, certainty)[kinds] + SHRINKAGE)
        relevance = np.abs(centred @ wanted).round(DECIMALS) * (dataset.regulators != target)
        chosen = np.lexsort((dataset.regulator_names, -relevance))[: parameters.candidates]
        chosen = chosen[relevance[chosen] > 0]
        scores = np.zeros(len(regulators))
        scores[chosen] = rule_scores(regulators[chosen], own, switches, wanted, parameters)
        return scores

    return by_target(column, targets)


METHOD = Method(
    name="scns",
    summary="How well the best Boolean rules that name the regulator explain the target's switching on and off.",
    citation="Woodhouse et al. (2018), BMC Syst Biol 12:59",
    parameters=Parameters,
    run=scns,
    seconds=lambda size, given: min(size.genes, 100) * (3e-3 + 5e-6 * size.samples) + 5e-9 * size.values,
    needs_time=True,
    signed=True,
    shardable=False,
    why_unsuited=lambda dataset: "" if state_graph(dataset) else NO_GRAPH,
    libraries=("scipy",),
)
