"""The paper's Figures 2 and 3 from our runs, under its metric and under average precision."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ensinfer.evaluation.significance import LEVEL, corrected_test, resampling_test
from ensinfer.inputs import public
from ensinfer.paper.tables import our_name
from ensinfer.reporting.style import BLUE, GREY, KIND_COLOURS, RED

METRIC_LABELS = {"trapezoid": "trapezoid area (the paper's metric)", "average_precision": "average precision"}
# Data set: its title, the name of the authors' result files, and how our data differ from theirs.
SPECIES = {
    "bsubtilis": ("B. subtilis", "bsubtilis", "the paper's data"),
    "arabidopsis": ("Arabidopsis", "arabidopsis", "same genes; a gold standard of 72 regulators, not the paper's 29"),
    "mesc": ("mESC", None, "same study; other genes, and the STRING network"),
    "hesc_small": ("hESC", "hesc", "same study; 100 genes, not the paper's 1,115"),
    "hesc": ("hESC", "hesc", "the files named in the config"),
}


def published_ratios(dataset: str) -> pd.Series:
    """The authors' mean over their splits. They shared no mESC values."""
    if (stem := SPECIES[dataset][1]) is None:
        return pd.Series(dtype=float)
    means = {}
    for model, suffix in (("random_forest", "rf"), ("naive_bayes", "nb")):
        for column, mean in pd.read_csv(public.fetch(f"published/{stem}_auprc_{suffix}.csv")).mean().items():
            means[column.replace("Ensemble", model) if column.startswith("Ensemble") else our_name(column)] = mean
    return pd.Series(means)


def _by_split(results: pd.DataFrame, metric: str) -> tuple[pd.DataFrame, str]:
    """Splits x predictors, and the method that is best on the test regulators on average, as the paper chooses it."""
    table = results.pivot(index="split", columns="predictor", values=metric)[results.predictor.unique()]
    return table, table[results.query("kind == 'method'").predictor.unique()].mean().idxmax()


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """The numbers behind both figures."""
    rows = []
    for dataset, group in results.groupby("dataset", sort=False):
        published, kinds = published_ratios(dataset), group.groupby("predictor").kind.first()
        for metric in METRIC_LABELS:
            table, best = _by_split(group, metric)
            for name, ratios in table.items():
                gains = (ratios - table[best]).to_numpy()
                rows.append(
                    {
                        "dataset": dataset,
                        "metric": metric,
                        "predictor": name,
                        "kind": kinds[name],
                        "ratio": ratios.mean(),
                        "spread": ratios.std(),
                    }
                    | {"published": published.get(name, np.nan) if metric == "trapezoid" else np.nan}
                    | {"best_method": best, "gain": gains.mean(), "p_resampling": resampling_test(gains)}
                    | {
                        "p_corrected": corrected_test(gains)[0],
                        "gain_over_average_rank": (ratios - table.average_rank).mean(),
                    }
                    | {"p_average_rank": resampling_test((ratios - table.average_rank).to_numpy())}
                )
    return pd.DataFrame(rows)


def figure2(table: pd.DataFrame, metric: str) -> Figure:
    groups = table[table.metric == metric].groupby("dataset", sort=False)
    figure = Figure((9, 1.6 + 1.9 * len(groups)))
    for axes, (dataset, rows) in zip(
        figure.subplots(len(groups), sharex=True, squeeze=False).flat, groups, strict=True
    ):
        colours = [KIND_COLOURS[row.kind] for row in rows.itertuples()]
        bars = axes.bar(rows.predictor, rows.ratio, yerr=rows.spread, color=colours, ecolor=GREY, alpha=0.7)
        wins = (
            (rows.gain > 0)
            & (rows.p_resampling < LEVEL)
            & (rows.gain_over_average_rank > 0)
            & (rows.p_average_rank < LEVEL)
        )
        axes.bar_label(bars, np.where(wins, "*", ""), fontsize=12)
        axes.plot(rows.predictor, rows.published, "_", color=RED, markersize=13, markeredgewidth=2)
        axes.set(title=f"{SPECIES[dataset][0]}: {SPECIES[dataset][2]}", ylabel="Ratio to random")
        axes.margins(y=0.15)
        axes.tick_params(axis="x", rotation=90)
    figure.supxlabel(
        f"By {METRIC_LABELS[metric]}.{' Red: published.' * (metric == 'trapezoid')} "
        "A: the paper's ten methods; B: without the three worst on training.\n"
        "*: better than the best method and the average rank by the paper's test. "
        "Whiskers: the standard deviation over splits. No method had a prior.",
        fontsize=8,
    )
    return figure


def figure3(results: pd.DataFrame, metric: str) -> Figure:
    groups = results.groupby("dataset", sort=False)
    figure = Figure((10, 3.4))
    for axes, (dataset, group) in zip(figure.subplots(1, len(groups), squeeze=False).flat, groups, strict=True):
        table, best = _by_split(group, metric)
        gains = np.sort(table["naive_bayes A"] - table[best])
        axes.bar(range(len(gains)), gains, color=np.where(gains > 0, BLUE, RED))
        tests = f"p = {resampling_test(gains):.1g}; corrected {corrected_test(gains)[0]:.1g}"
        axes.set(title=f"{SPECIES[dataset][0]}, against {best}", xlabel=f"Splits, sorted\n{tests}", xticks=[])
    figure.axes[0].set_ylabel("Naive Bayes' gain in ratio to random")
    differences = [f"{SPECIES[dataset][0]}: {SPECIES[dataset][2]}." for dataset, _ in groups]
    figure.supxlabel(
        f"By {METRIC_LABELS[metric]}. {' '.join(differences[:2])}\n{' '.join(differences[2:])}", fontsize=8
    )
    return figure
