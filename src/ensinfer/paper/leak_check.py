"""Whether a recorded OutPredict run had a prior, as far as its scores tell."""

from typing import Any

import numpy as np

from ensinfer.inputs.wide_tables import WideTable
from ensinfer.paper.dream import training_rows
from ensinfer.ranking import Ranking


def outpredict_priors(recorded: WideTable, ours: WideTable) -> dict[str, Any]:
    """A prior favours a gene's own past, so it shows on the diagonal; one with test edges shows on the test set too."""
    column, test = recorded.methods.index("outpredict"), ~training_rows(recorded)
    is_self = np.array([len(set(edge.split("_"))) == 1 for edge in recorded.edges])
    scored = test & ~is_self
    precisions = [
        Ranking.of(table.scores[scored, column], table.labels[scored]).average_precision for table in (recorded, ours)
    ]
    return {
        "network": recorded.source,
        "median_self_score": float(np.median(recorded.scores[is_self, column])),
        "recorded_test_ap": precisions[0],
        "our_test_ap_without_prior": precisions[1],
    }
