"""The look that all figures share."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from ensinfer.storage import atomically

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED, SKY, PINK, GREY = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
    "#8c939b",
)
KIND_COLOURS = {"model": BLUE, "baseline": ORANGE, "method": GREY}

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "grid.color": "#e6e8eb",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # names come from users' files
}


def styled() -> AbstractContextManager[None]:
    return matplotlib.rc_context(STYLE)


def save_figure(figure: Figure, stem: Path) -> None:
    """As PNG and as PDF."""
    with atomically(stem.with_suffix(".png")) as partial:
        figure.savefig(partial, dpi=160)
    figure.set_layout_engine("none")  # laid out once is enough
    with atomically(stem.with_suffix(".pdf")) as partial:
        figure.savefig(partial, metadata={"CreationDate": None})


def explanation(text: str) -> Figure:
    """What stands in for a figure that the data do not allow."""
    figure = Figure((7, 1))
    figure.text(0.5, 0.5, text, ha="center", va="center", wrap=True)
    return figure
