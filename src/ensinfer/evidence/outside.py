"""Networks from elsewhere: the literature, a motif table, another study or species."""

from dataclasses import replace

import numpy as np

from ensinfer.evidence.layer import Layer, Origin
from ensinfer.inputs.dataset import Dataset, Gold, Note
from ensinfer.inputs.edges import Edges
from ensinfer.numerics import divide
from ensinfer.ranking import Ranking

# Independent assays of one network seldom share half of their edges. Shares are counted beyond chance.
REPEATED_SHARE = 0.8
BEYOND_ANY_METHOD = 0.95  # in average precision. A method that read the samples may well be right about its best edges
FEWEST_SHARED_EDGES = 5
COPIED_REGULATORS = 0.2  # of those that both have, with the very same targets


def outside_layer(name: str, edges: Edges, dataset: Dataset) -> Layer:
    """A file that only lists edges is taken to deny the other pairs of its regulators, and to ignore the others."""
    values = (edges.values * dataset.candidates).astype(np.float32)
    if not values.any():
        return Layer.skip(name, "has no edge from a regulator to another gene of the data set")
    denied = edges.measured & dataset.candidates & (values == 0)
    is_table = denied.sum() > np.count_nonzero(values)
    measured = (edges.measured if is_table else values.any(axis=1, keepdims=True)) & dataset.candidates
    origin = Origin(engine="file", ours=False, from_expression=False)
    if edges.signs is not None and edges.signs[values > 0].all():
        return Layer(name, values * edges.signs.astype(np.float32), True, measured, origin)
    return Layer(name, values, False, measured, origin)


def _excess(share: float, chance: float) -> float:
    return (share - chance) / max(1 - chance, 1e-9)


def _repetition(strengths: np.ndarray, edges: np.ndarray, compared: np.ndarray, is_method: bool) -> str:
    """How a source repeats the known edges, or "" if it does not."""
    listed, edges = (strengths > strengths[compared].min()) & compared, edges & compared
    hits = (listed & edges).sum(axis=1)
    if hits.sum() < FEWEST_SHARED_EDGES:
        return ""
    precision, recall = hits.sum() / listed.sum(), hits.sum() / edges.sum()
    prevalence, density = edges[compared].mean(), listed[compared].mean()
    average_precision = Ranking.of(strengths[compared], edges[compared]).average_precision
    if _excess(average_precision, prevalence) >= (BEYOND_ANY_METHOD if is_method else REPEATED_SHARE):
        return f"it ranks their known edges with an average precision of {average_precision:.2f}"
    if is_method:
        return ""
    if _excess(precision, prevalence) >= REPEATED_SHARE:
        return f"{precision:.0%} of its edges for them are known edges"
    if density <= 0.5 and _excess(recall, density) >= REPEATED_SHARE:
        return f"it lists {recall:.0%} of their known edges"
    large = edges.sum(axis=1) >= FEWEST_SHARED_EDGES
    copied = large & (divide(hits, (listed | edges).sum(axis=1)) >= 0.9)
    if copied.sum() > max(1, COPIED_REGULATORS * large.sum()):
        return f"it gives {copied.sum()} of them the very targets that are known"
    return ""


def without_repeats(layer: Layer, dataset: Dataset, gold: Gold) -> tuple[Layer, list[Note]]:
    """A source that repeats the known edges would hand the held-out ones back. It keeps only the other regulators."""
    if layer.origin.ours or layer.origin.had_priors or layer.origin.skipped:
        return layer, []
    whole = layer.padded(dataset.candidates.shape)
    measured = dataset.candidates if whole.measured is None else whole.measured & dataset.candidates
    labelled = np.isin(np.arange(len(measured)), gold.labelled)[:, None]
    compared = measured & labelled & whole.values.any(axis=1, keepdims=True)
    if not compared.any() or not (
        how := _repetition(whole.strength, gold.edges, compared, layer.origin.from_expression)
    ):
        return layer, []
    reason = f"repeats what is known of the labelled regulators: {how}"
    rest = measured & ~labelled
    if not whole.values[rest].any():
        return Layer.skip(layer.name, reason), [Note(f"{layer.name} {reason}. It is not used.", warning=True)]
    note = Note(f"{layer.name} {reason}. It is used for the other regulators only.", warning=True)
    return replace(whole, values=whole.values * rest, measured=rest), [note]
