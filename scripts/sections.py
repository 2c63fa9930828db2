"""What the measuring scripts share: sections that are chosen by name, and print Markdown tables."""

import sys
from collections.abc import Callable

from ensinfer import parallel


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def run_sections(*sections: Callable[[], None]) -> None:
    """Those named after the folder, or all."""
    with parallel.using(parallel.available_cores()):
        for section in sections:
            if section.__name__ in sys.argv[2:] or len(sys.argv) == 2:
                section()
