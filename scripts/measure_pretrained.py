"""Print the tables of docs/pretrained.md. Level-1 scores are kept in the given folder, as by train_pretrained.py."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from scored_studies import Study, public_study

from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.holdout import evaluate
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.inputs.loading import load_edges, resolve
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.models import MODELS
from ensinfer.models.pretrained import pretrained_log_odds, weights_for, with_pretrained
from ensinfer.models.pretrained.data_kind import kind_of
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.ranking import Ranking

BACTERIA = ("bsubtilis", "ecoli")
OTHERS = ("yeast", "mesc", "mesc_chip", "mesc_nonspecific", "mesc_lofgof", "hesc_small", "arabidopsis")
DREAM5 = ("dream5_1", "dream5_4")
SERIES = (
    *("dream3_2_20dt", "dream3_3_25dt", "dream3_4_100dt", "dream3_5_50dt"),
    *("dream4_1_50dt", "dream4_2_100dt", "dream4_4_25dt", "dream4_5_50dt"),
)
SPLITS = 20


def row(*cells: str | float) -> None:
    print("|", " | ".join(cell if isinstance(cell, str) else f"{cell:.3f}" for cell in cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def judged_pairs(source: str, study: Study) -> np.ndarray:
    """Those of the labelled regulators or, for DREAM5, those that its gold file lists."""
    if source in DREAM5:
        return load_edges(resolve(DatasetSpec(source=source)).files["gold"], study.dataset).measured
    return study.dataset.candidates & np.isin(np.arange(len(study.gold.edges)), study.gold.labelled)[:, None]


def precision(scores: np.ndarray, study: Study, judged: np.ndarray) -> float:
    return Ranking.of(scores[judged], study.gold.edges[judged]).average_precision


def published_genie3(source: str, folder: Path) -> np.ndarray:
    """With its 1,000 trees, as the forest of a default run would flatter the comparison."""
    study = public_study(source, folder, "full", ["genie3"])
    return Evidence.collect(study.dataset, study.layers).scores[0]


def without_labels(folder: Path) -> None:
    heading("data", "taken for", "chance", "`genie3`", "best method", "`pretrained`", "over `genie3`")
    for source in (*BACTERIA, *OTHERS, *DREAM5, "boolode_gsd"):
        study = public_study(source, folder, expression_only=source in DREAM5)
        evidence = collect_evidence(study.dataset, study.layers)
        judged = judged_pairs(source, study)
        methods = {
            name: precision(scores, study, judged)
            for name, scores in zip(evidence.layers, evidence.scores, strict=True)
        }
        if source not in DREAM5:
            methods["genie3"] = precision(published_genie3(source, folder), study, judged)
        best = max(methods, key=methods.__getitem__)
        ours = precision(pretrained_log_odds(evidence), study, judged)
        kind = ", ".join(f"{name} {share:.1f}" for name, share in kind_of(evidence)._asdict().items() if share >= 0.05)
        chance = study.gold.edges[judged].mean()
        ratio = f"{ours / methods['genie3']:.2f}"
        row(f"`{source}`", kind, chance, methods["genie3"], f"{methods[best]:.3f} `{best}`", ours, ratio)


def controls(source: str, folder: Path) -> dict[str, np.ndarray]:
    """The scores when some of the evidence is taken away."""
    study = public_study(source, folder)
    evidence = Evidence.collect(study.dataset, study.layers)
    coexpression = evidence.coexpression
    assert coexpression
    tags = replace(coexpression, operons=np.full_like(coexpression.operons, -1))
    unordered = replace(evidence, coexpression=replace(tags, loci=tags.loci[:0]))
    generator = np.random.default_rng(0)
    shuffled = replace(study.dataset, expression=generator.permuted(study.dataset.expression, axis=1))
    noise = [replace(layer, values=generator.random(layer.values.shape, np.float32)) for layer in study.layers]
    noisy = Evidence.collect(shuffled, noise)
    views = {
        "all": evidence,
        "gene order, no operons or strands": replace(evidence, coexpression=tags),
        "no gene order": unordered,
        "no gene order, `correlation` the only method": unordered.only(["correlation"]),
        "no expression matrix, as in `stack`": replace(evidence, coexpression=None, origins={}),
        "each gene's values shuffled, random method scores": noisy,
    }
    weights = weights_for(study.dataset)
    scores = {name: pretrained_log_odds(with_pretrained(view, weights)) for name, view in views.items()}
    abundance = np.broadcast_to(coexpression.mean_rank[evidence.regulators, None], evidence.candidates.shape)
    genie3 = published_genie3(source, folder)
    return scores | {"the regulator's mean expression alone": abundance, "`genie3`": genie3}


def what_it_rests_on(folder: Path) -> None:
    heading("evidence", *(f"`{source}` {how}" for source in BACTERIA for how in ("pooled", "by regulator")))
    table: dict[str, list[float]] = {}
    for source in BACTERIA:
        study = public_study(source, folder)
        judged = judged_pairs(source, study)
        for name, scores in controls(source, folder).items():
            rows = np.flatnonzero((study.gold.edges & judged).any(axis=1))
            rankings = [Ranking.of(scores[r, judged[r]], study.gold.edges[r, judged[r]]) for r in rows]
            by_regulator = float(np.mean([ranking.average_precision for ranking in rankings]))
            table.setdefault(name, []).extend([precision(scores, study, judged), by_regulator])
    for name, values in table.items():
        row(name, *values)


def new_regulators(folder: Path) -> None:
    heading("data", "`pretrained`", "`context`")
    for name, sources in {**{f"`{one}`": (one,) for one in BACTERIA}, "DREAM time series": SERIES}.items():
        studies = [public_study(source, folder) for source in sources]
        trials = [Trial(collect_evidence(s.dataset, s.layers), s.gold, make_splits(s.gold, SPLITS, 0)) for s in studies]
        accuracies = [[evaluate(MODELS[model], "model", t) for t in trials] for model in ("pretrained", "context")]
        row(name, *(float(np.mean([one.mean("average_precision") for one in some])) for some in accuracies))


def main() -> None:
    tables = {table.__name__: table for table in (without_labels, what_it_rests_on, new_regulators)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    arguments = parser.parse_args()
    for name in arguments.tables:
        tables[name](arguments.folder)


if __name__ == "__main__":
    main()
