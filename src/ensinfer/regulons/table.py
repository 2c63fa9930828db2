"""One row a regulator: regulators.tsv."""

import numpy as np

from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.models.network import Network
from ensinfer.numerics import divide, sigmoid
from ensinfer.regulons.support import FALSE_HUBS, hub_test
from ensinfer.regulons.targets import Regulons

MOSTLY = 0.7  # of a regulon's weight, to call its regulator an activator or a repressor


def regulator_table(
    dataset: Dataset, gold: Gold, network: Network, regulons: Regulons, association_p: np.ndarray
) -> dict[str, np.ndarray]:
    count = len(dataset.regulators)
    listed = regulons.listed()

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(listed.rows, values, count)

    known = total(listed.known).astype(int)
    new = total(~listed.known).astype(int)
    activating = divide(total(listed.weights.clip(0)), total(np.abs(listed.weights)))
    modes = np.select(
        [known + new == 0, activating >= MOSTLY, activating <= 1 - MOSTLY], ["", "activator", "repressor"], "both"
    )
    sources = np.array(["none: no support", "known targets", "predicted targets", "known and predicted targets"])
    hub_scores, hub_rates = hub_test(np.bincount(regulons.rows, regulons.strong, count), association_p)
    scores = network.scores[listed.rows, listed.genes]
    expected = total(~listed.known * (network.calibration(scores) if network.calibration else sigmoid(scores)))
    unknown = np.full(count, np.nan)
    return {
        "regulator": np.array(dataset.regulator_names),
        "symbol": dataset.gene_table.symbols[dataset.regulators] if dataset.gene_table else np.full(count, ""),
        "assayed": (np.isin(np.arange(count), gold.labelled) | gold.edges.any(axis=1)).astype(int),
        "expressed": dataset.has_expression[dataset.regulators].astype(int),
        "known_targets": known,
        "new_targets": new,
        "regulon": sources[(known > 0) + 2 * (new > 0)],
        "mode": modes,
        "hub_score": hub_scores.round(2) + 0.0,
        "hub_fdr": hub_rates.round(4),
        "hub": (hub_rates <= FALSE_HUBS).astype(int),
        "held_out_auprc_ratio": unknown if network.held_out_ratios is None else network.held_out_ratios.round(2),
        "expected_new_edges": expected.round(2) if network.calibration else unknown,
        "assay_rank": np.argsort(np.lexsort((-known, -expected))) + 1,
    }
