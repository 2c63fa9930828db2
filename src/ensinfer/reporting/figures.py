"""The figures of a data set's accuracy."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ensinfer.evaluation.holdout import RECALLS, Accuracy
from ensinfer.evaluation.significance import REFERENCES, compare, compare_all, paired_gains
from ensinfer.reporting.style import BLUE, GREEN, GREY, KIND_COLOURS, ORANGE, PINK, RED, SKY

MARKS = {"best_single": "*", "average_rank": "†", "popularity": "‡"}
KIND_LABELS = {"model": "ensemble", "baseline": "baseline", "method": "single method"}


def _jitter(count: int) -> np.ndarray:
    return np.random.default_rng(0).uniform(-0.22, 0.22, count)


def auprc_ratio(accuracies: dict[str, Accuracy], final: str) -> Figure:
    ordered = sorted(accuracies.values(), key=lambda one: (-list(KIND_COLOURS).index(one.kind), one.mean()))
    better = {(one.model, one.baseline) for one in compare_all(accuracies) if one.verdict == "better"}
    figure = Figure((7.5, 1.3 + 0.24 * len(ordered)))
    axes = figure.subplots()
    for row, one in enumerate(ordered):
        ratios = one.metrics["auprc_ratio"]
        axes.barh(row, one.mean(), 0.72, color=KIND_COLOURS[one.kind], alpha=0.9 if one.predictor == final else 0.55)
        axes.plot(ratios, row + _jitter(len(ratios)), ".", color="#222", markersize=2.5, alpha=0.6)
        marks = "".join(mark for name, mark in MARKS.items() if (one.predictor, name) in better)
        axes.text(1.01, row, f"{one.mean():.3g} {marks}", transform=axes.get_yaxis_transform(), va="center")
    axes.axvline(1, color="#222", linestyle=":", linewidth=1)
    axes.set_yticks(range(len(ordered)), [one.predictor for one in ordered])
    for label in axes.get_yticklabels():
        label.set_fontweight("bold" if label.get_text() == final else "normal")
    axes.set(ylim=(-0.7, len(ordered) - 0.3), title="Accuracy on held-out regulators")
    axes.set_xlabel(
        "AUPRC ratio (1 is random; bar: mean; dots: splits)\n"
        f"Significantly better than  {'   '.join(f'{mark} {name}' for name, mark in MARKS.items())}"
    )
    axes.grid(axis="x")
    handles = [Patch(color=colour, alpha=0.6, label=KIND_LABELS[kind]) for kind, colour in KIND_COLOURS.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure


def paired_gain(accuracies: dict[str, Accuracy], final: str) -> Figure:
    models = sorted((one for one in accuracies.values() if one.kind == "model"), key=Accuracy.mean)
    colours = {"better": GREEN, "worse": RED}
    figure = Figure((9, 1.4 + 0.3 * len(models)))
    for axes, name in zip(figure.subplots(1, len(REFERENCES), sharey=True), REFERENCES, strict=True):
        for row, model in enumerate(models):
            if model.predictor != name:
                gains, result = paired_gains(model, accuracies[name]), compare(model, accuracies[name])
                colour = colours.get(result.verdict, GREY)
                axes.plot(gains, row + _jitter(len(gains)), ".", color=colour, markersize=3, alpha=0.45)
                axes.errorbar(result.gain, row, xerr=np.nan_to_num(result.ci_high - result.gain), fmt="o", color=colour)
                label = "" if np.isnan(result.p_corrected) else f"p={result.p_corrected:.2g}"
                axes.text(1.0, row, label, transform=axes.get_yaxis_transform(), va="center", fontsize=7.5)
        axes.axvline(0, color="#222", linewidth=1)
        axes.set_yticks(range(len(models)), [model.predictor for model in models])
        axes.set(title=f"Gain over {name}", ylim=(-0.6, len(models) - 0.4))
    figure.supxlabel(
        "Difference in AUPRC ratio: each split, and the mean with its 95% interval (green: better; red: worse)",
        fontsize=9,
    )
    return figure


def precision_recall(accuracies: dict[str, Accuracy], final: str) -> Figure:
    colours = {
        "naive_bayes": PINK,
        "average_rank": SKY,
        "best_single": GREEN,
        "popularity": ORANGE,
        final: BLUE,
    }
    figure = Figure((7.5, 4))
    axes = figure.subplots()
    methods = [one for one in accuracies.values() if one.kind == "method"]
    for number, one in enumerate(methods):
        axes.plot(
            RECALLS,
            one.precisions,
            color=GREY,
            linewidth=0.6,
            alpha=0.6,
            label=None if number else "each method",
        )
    for name, colour in colours.items():
        if name in accuracies:
            label = f"{name} (AP {accuracies[name].mean('average_precision'):.3f})"
            axes.plot(
                RECALLS,
                accuracies[name].precisions,
                color=colour,
                linewidth=2.4 if name == final else 1.4,
                label=label,
            )
    chance = np.divide(methods[0].metrics["average_precision"], methods[0].metrics["auprc_ratio"]).mean()
    axes.axhline(chance, color="#222", linestyle=":", linewidth=1, label=f"random ({chance:.3f})")
    axes.set(xlabel="Recall: share of the known edges found", ylabel="Precision: share of the calls that are known")
    axes.set(xlim=(0, 1), ylim=(0, None), title="Precision and recall on held-out regulators, mean of the splits")
    axes.grid()
    axes.legend(reverse=True)
    return figure


ACCURACY_FIGURES: dict[str, Callable[[dict[str, Accuracy], str], Figure]] = {
    figure.__name__: figure for figure in (auprc_ratio, paired_gain, precision_recall)
}
