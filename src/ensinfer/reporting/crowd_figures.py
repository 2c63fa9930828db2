"""Figures 1 to 5 of Stumpf (2020), computed, and the same questions asked of a user's methods."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ensinfer import crowds
from ensinfer.crowds.diagnosis import Diagnosis
from ensinfer.reporting.style import BLUE, GREEN, GREY, ORANGE, PINK, RED

# (shape, scale). These give the four mean costs that the paper quotes for weights above 0.9.
GAMMA_LAWS = {BLUE: (1, 1), GREEN: (1.5, 1), PINK: (2, 0.75), ORANGE: (2, 2)}
VOTES = np.arange(1, 11)


def model_weights() -> Figure:
    from scipy.stats import gamma

    figure = Figure((10, 3))
    cost_axes, weight_axes, mean_axes = figure.subplots(1, 3)
    costs, weights = np.linspace(0, 8, 400), np.linspace(0.005, 0.995, 400)
    for colour, (shape, scale) in GAMMA_LAWS.items():
        cost_axes.plot(costs, gamma.pdf(costs, shape, scale=scale), color=colour, label=f"shape {shape}, scale {scale}")
        weight_axes.plot(weights, crowds.weight_density(weights, shape, scale), color=colour)
        mean_axes.semilogy(weights, crowds.mean_cost_above(weights, shape, scale), color=colour)
    cost_axes.set(title="a  Costs", xlabel="Cost", ylabel="Density")
    cost_axes.legend()
    weight_axes.set(title="b  Weights, exp(-cost)", xlabel="Weight", ylabel="Density", ylim=(0, 4))
    mean_axes.set(title="c  Cost carried by the models kept", xlabel="Least weight kept", ylim=(1e-5, 5))
    return figure


def nuisance_models() -> Figure:
    figure, costs = Figure((8, 3.2)), np.geomspace(0.1, 100, 400)
    for axes, letter, useful in zip(figure.subplots(1, 2, sharey=True), "ab", (0.01, 0.1), strict=True):
        most_useless = (1 - useful - crowds.nuisance_share_to_dominate(useful, 0.1, costs)).clip(0)
        axes.fill_between(costs, most_useless, color="#222", label="nuisance models outweigh the useful")
        axes.set(title=f"{letter}  {useful:.0%} useful models, of cost 0.1", xlabel="Cost of a useless model")
        axes.set(xscale="log", xlim=(0.1, 100), ylim=(0, 1))
    figure.axes[0].set_ylabel("Share of useless models")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center")
    return figure


def _draw_outcome(panels: Any, letters: str, places: np.ndarray, outcome: crowds.Outcome, label: str) -> None:
    panels[0].plot(places, outcome.true_positives / 1000, "o-", color=BLUE)
    panels[1].semilogy(places, outcome.false_positives, "o-", color=RED)
    for name, colour in (("precision", GREEN), ("recall", BLUE), ("f1", ORANGE)):
        panels[2].plot(places, getattr(outcome, name), "o-", color=colour, label=name)
    panels[2].legend()
    titles = ("True edges found (thousands)", "False edges", "Quality")
    for axes, letter, title in zip(panels, letters, titles, strict=True):
        axes.set(title=f"{letter}  {title}", xlabel=label, xticks=places)


def vote_thresholds() -> Figure:
    figure = Figure((10, 3))
    outcome = crowds.expected_outcome([0.1] * 10, [0.1] * 10)
    _draw_outcome(figure.subplots(1, 3), "abc", VOTES, outcome, "Votes needed, of 10 methods")
    return figure


def ensemble_error() -> Figure:
    figure = Figure((8, 3.5))
    for axes, letter, methods in zip(figure.subplots(1, 2), "ab", (10, 100), strict=True):
        for colour, rate in ((BLUE, 0.1), (RED, 0.05)):
            votes, (called, missed) = (
                np.arange(1, methods + 1),
                crowds.ensemble_errors([rate] * methods, [rate] * methods),
            )
            axes.plot(votes, called, ".-", color=colour, label=f"false positives, members err {rate:.0%}")
            axes.plot(votes, missed, "--", color=colour, label=f"false negatives, members err {rate:.0%}")
            axes.axhline(rate, color=colour, linewidth=0.6)
        axes.set(title=f"{letter}  {methods} methods", xlabel="Votes needed", ylabel="Error rate of the vote")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def good_and_poor() -> Figure:
    figure, good = Figure((10, 5.6)), np.arange(11)
    for panels, letters, poor in zip(figure.subplots(2, 3), ("abc", "def"), (0.15, 0.25), strict=True):
        mixtures = ([0.1] * count + [poor] * (10 - count) for count in good)
        outcomes = [crowds.expected_outcome(rates, rates) for rates in mixtures]
        true, false = np.array([(one.true_positives[5], one.false_positives[5]) for one in outcomes]).T  # 6 votes
        label = f"Good methods of 10; the rest err {poor:.0%}"
        _draw_outcome(panels, letters, good, crowds.Outcome(true, false, outcomes[0].edges), label)
    return figure


STUMPF_FIGURES: dict[str, Callable[[], Figure]] = {
    f"figure{number}": draw
    for number, draw in enumerate((model_weights, nuisance_models, vote_thresholds, ensemble_error, good_and_poor), 1)
}


def crowd(diagnosis: Diagnosis) -> Figure:
    figure, names = Figure((10, 4.3)), [member.method for member in diagnosis.members]
    errors, voting = figure.subplots(1, 2)
    figure.colorbar(errors.imshow(diagnosis.correlations, cmap="Blues", vmin=0, vmax=1), shrink=0.7)
    errors.set_xticks(range(len(names)), names, rotation=90, fontsize=8)
    errors.set_yticks(range(len(names)), names, fontsize=8)
    errors.set_title("Correlation of the methods' false calls")
    votes = np.arange(1, len(names) + 1)
    for name, colour in (("precision", GREEN), ("recall", BLUE)):
        voting.plot(votes, getattr(diagnosis.observed, name), "o-", color=colour, label=f"{name}, observed")
        voting.plot(votes, getattr(diagnosis.predicted, name), "--", color=colour, label=f"{name}, if independent")
    voting.set(title="A vote among them", xlabel="Votes needed", xticks=votes, ylim=(0, 1.03))
    voting.grid(color=GREY, alpha=0.2)
    voting.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2)
    return figure
