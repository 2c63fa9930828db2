"""The network of the top regulators, and the heat map of activity."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ensinfer.regulons.activity import Activity
from ensinfer.regulons.answers import Answers
from ensinfer.regulons.comparison import Columns
from ensinfer.reporting.style import BLUE, GREY, ORANGE, explanation
from ensinfer.reporting.tables import legible

TOP_REGULATORS, TOP_TARGETS = 12, 6
MOST_ROWS, MOST_COLUMNS = 30, 39
LONGEST_LABEL = 30
NO_REGULONS = "No regulator has a regulon: the data support none."


def _label(name: str) -> str:
    return legible(name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…")


def top_regulators(answers: Answers) -> Figure:
    """On an inner ring, with their best targets on an outer one. A shared target is drawn once."""
    regulons, table, dataset = answers.regulons.listed(), answers.regulators, answers.dataset
    order = np.lexsort((table["assay_rank"], -table["hub_score"]))
    rows = order[np.isin(order, regulons.rows)][:TOP_REGULATORS]
    if not len(rows):
        return explanation(NO_REGULONS)
    edges = np.concatenate([np.flatnonzero(regulons.rows == row)[:TOP_TARGETS] for row in rows])
    hubs = dataset.regulators[rows]
    angles = {gene: 2 * np.pi * place / len(hubs) for place, gene in enumerate(hubs)}
    for place, hub in enumerate(hubs):
        own = [gene for gene in regulons.genes[edges[regulons.rows[edges] == rows[place]]] if gene not in angles]
        step = 2 * np.pi / len(hubs) / TOP_TARGETS
        angles |= {gene: angles[hub] + step * (at - (len(own) - 1) / 2) for at, gene in enumerate(own)}
    places = {gene: (0.55 if gene in hubs else 1) * np.exp(1j * angle) for gene, angle in angles.items()}

    figure = Figure((7.5, 7.9))
    axes = figure.subplots()
    for edge in edges:
        start, end = places[dataset.regulators[regulons.rows[edge]]], places[regulons.genes[edge]]
        colour = BLUE if regulons.weights[edge] > 0 else ORANGE
        arrow = {"arrowstyle": "-|>" if colour == BLUE else "|-|, widthA=0, widthB=0.3", "color": colour, "alpha": 0.8}
        arrow |= {
            "linestyle": "-" if regulons.known[edge] else "--",
            "linewidth": 0.6 + 1.6 * abs(regulons.weights[edge]),
        }
        axes.annotate(
            "", (end.real, end.imag), (start.real, start.imag), arrowprops=arrow | {"shrinkA": 10, "shrinkB": 5}
        )
    for gene, place in places.items():
        name = _label(answers.labels[gene])
        if gene in hubs:
            box = {"boxstyle": "round", "facecolor": "#1c2128", "linewidth": 0}
            axes.text(place.real, place.imag, name, ha="center", va="center", color="white", bbox=box)
            continue
        axes.plot(place.real, place.imag, "o", color=GREY, markersize=4)
        is_left = place.real < 0
        turn = np.degrees(angles[gene]) + 180 * is_left
        side = "right" if is_left else "left"
        axes.text(
            1.03 * place.real,
            1.03 * place.imag,
            name,
            rotation=turn,
            rotation_mode="anchor",
            ha=side,
            va="center",
            fontsize=8,
        )
    reach = 1.08 + 0.035 * max(len(_label(answers.labels[gene])) for gene in places)
    axes.set(
        xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", title="The top regulators and their best targets"
    )
    axes.set_axis_off()
    keys: dict[str, tuple[str, Any]] = {
        "activates": (BLUE, "-"),
        "represses": (ORANGE, "-"),
        "known": (GREY, "-"),
        "predicted": (GREY, "--"),
    }
    handles = [Line2D([], [], color=colour, linestyle=line, label=text) for text, (colour, line) in keys.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=4)
    return figure


def _means(of_samples: Activity, groups: Columns, times: Columns) -> tuple[pd.DataFrame, str]:
    """Regulators x groups, times or samples, with the most telling regulators only."""
    if len(groups["group"]):
        frame = pd.DataFrame(groups)
        best = frame[frame["rank"] <= max(1, MOST_ROWS // frame.group.nunique())].regulator.unique()[:MOST_ROWS]
        return frame.pivot_table("mean_activity", "regulator", "group").loc[best], "group"
    if len(times["time"]):
        means = pd.DataFrame(times).pivot_table("mean_activity", "regulator", ["series", "time"])
        lengths = (
            means.columns.get_level_values("series")
            .value_counts()
            .sort_index()
            .sort_values(ascending=False, kind="stable")
        )
        longest = lengths.index[: max(1, (lengths.cumsum() <= MOST_COLUMNS).sum())]
        means = means[sorted(longest)]
        means.columns = [f"{series}: {time:g}" for series, time in means.columns]
        across = "time" if len(longest) == len(lengths) else f"time, in {len(longest)} of {len(lengths)} series"
    else:
        means = pd.DataFrame(of_samples.values.T, of_samples.regulators, of_samples.samples)
        across = "sample"
    means = means.loc[means.std(axis=1).nlargest(MOST_ROWS).index]
    return means.iloc[np.argsort(means.to_numpy().argmax(axis=1), kind="stable")], across


def activity_map(answers: Answers, of_samples: Activity, groups: Columns, times: Columns) -> Figure:
    if not of_samples.regulators:
        return explanation(NO_REGULONS)
    means, across = _means(of_samples, groups, times)
    figure = Figure((7.5, 2.4 + 0.19 * len(means)))
    axes = figure.subplots()
    limit = np.quantile(np.abs(means), 0.99) or 1
    image = axes.imshow(means, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest")
    labels = dict(zip(answers.dataset.genes, answers.labels, strict=True))
    axes.set_yticks(range(len(means)), [_label(labels[name]) for name in means.index])
    shown = range(0, means.shape[1], 1 + means.shape[1] // 40)
    axes.set_xticks(
        shown, [_label(str(means.columns[at])) for at in shown], rotation=60, ha="right", rotation_mode="anchor"
    )
    axes.set_title(f"Activity by {across}")
    figure.colorbar(image, label="Activity (0 is the average sample's)", shrink=0.6)
    return figure
