"""`ensinfer export`"""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer.cli.options import check_output
from ensinfer.errors import InputError, unknown
from ensinfer.layout import EXPORTS, RESULTS, WORK


def export(
    results: Annotated[Path, typer.Argument(help="A results folder.")],
    form: Annotated[str, typer.Option("--format", metavar="|".join(EXPORTS), help="Which program will read it.")],
    out: Annotated[Path, typer.Option(help="The file to write.")],
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Edges to keep.  [default: as in exports/]")
    ] = None,
) -> None:
    """Write a finished network for another program, cut where you choose.

    \b
    Example:
      ensinfer export results --format graphml --top 500 --out top500.graphml
    """
    from ensinfer.reporting import exports
    from ensinfer.reporting.edges import NetworkTable

    if form.lower() not in EXPORTS:
        raise unknown("format", form, EXPORTS)
    if not (results / WORK / "network.npz").exists():
        raise InputError(f"{results}: is not the results folder of a finished run")
    check_output(out, (results / name for name in RESULTS))
    files = (results / WORK / f"{name}.npz" for name in ("dataset", "gold", "network"))
    exports.export(form.lower(), out, NetworkTable.load(*files), top)
