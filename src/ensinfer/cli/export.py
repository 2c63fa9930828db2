"""`ensinfer export`"""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer.cli.options import check_output
from ensinfer.errors import unknown
from ensinfer.layout import EXPORTS
from ensinfer.ownership import check_export, record_export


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
    from ensinfer.regulons.answers import Answers
    from ensinfer.reporting import exports
    from ensinfer.reporting.edges import NetworkTable

    if form.lower() not in EXPORTS:
        raise unknown("format", form, EXPORTS)
    answers = Answers.of_folder(results)
    check_output(out, ())
    check_export(results, out)
    exports.export(form.lower(), out, NetworkTable(answers), top)
    record_export(results, out)
