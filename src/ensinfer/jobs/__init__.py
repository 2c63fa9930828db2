"""Snakemake's side. A job is a module that reads its files, calls a stage of the pipeline and writes the result."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ensinfer.console import run_guarded

Out = Annotated[Path, typer.Option()]


def run_job(job: Callable[..., None]) -> None:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command()(job)
    run_guarded(app)
