"""What a results folder holds."""

WORK = "work"  # everything between the inputs and the results
ACCURACY_FIGURES = ("auprc_ratio", "paired_gain", "precision_recall", "crowd")
REGULON_FIGURES = ("network", "activity")
FIGURES = (*ACCURACY_FIGURES, *REGULON_FIGURES)
EXPORTS = {
    "pyscenic": "adjacencies.tsv",
    "beeline": "rankedEdges.csv",
    "decoupler": "decoupler.csv",
    "graphml": "network.graphml",
    "parquet": "network.parquet",
}
RESULTS = (
    *("report.html", "summary.json", "network.tsv", "regulators.tsv", "regulons.gmt", "model.npz"),
    *("activity.tsv", "activity.h5ad", "activity_by_group.tsv", "activity_by_time.tsv"),
    *("cutoffs.tsv", "metrics.tsv", "metrics_new_targets.tsv", "significance.tsv", "crowd.tsv"),
)
