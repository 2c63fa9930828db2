"""`ensinfer infer`"""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer import parallel
from ensinfer.cli.options import Seed, Threads, assignments, check_output, options_from
from ensinfer.console import ProgressLines, warn_about
from ensinfer.engines.native import run_native
from ensinfer.errors import InputError, NotApplicableError
from ensinfer.inputs.loading import with_priors
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table
from ensinfer.methods import METHODS, Method, method_named
from ensinfer.pipeline.read import read_expression


def _describe(method: Method) -> str:
    fields = method.parameters.model_fields.items()
    defaults = ", ".join(f"{name}={'auto' if field.default is None else field.default}" for name, field in fields)
    return f"  {method.name:12} {method.summary}{' Needs --time.' * method.needs_time}" + f"\n{'':15}{defaults}" * bool(
        defaults
    )


NOT_FOR_ONE_METHOD = ("source", "effort", "group_by", *(name for name in DatasetSpec.model_fields if "gold" in name))
EPILOG = "\b\nMethods, and their parameters for --set:\n" + "\n".join(map(_describe, METHODS.values()))


@options_from(DatasetSpec, "spec", without=NOT_FOR_ONE_METHOD, required=["expression"])
def infer(
    method: Annotated[str, typer.Argument(metavar="METHOD", help="One of the methods below.")],
    out: Annotated[Path, typer.Option(help="Where to write Gene1, Gene2, EdgeWeight: tab-separated, best first.")],
    spec: DatasetSpec,
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A parameter.")] = None,
    priors: Annotated[Path | None, typer.Option(help="Known edges, for the methods that take a prior.")] = None,
    threads: Threads = None,
    seed: Seed = 0,
) -> None:
    """Run one level-1 method and write its ranked edges.

    \b
    Example:
      ensinfer infer genie3 --expression expression.csv --tfs tfs.txt --set n_trees=200 --out edges.tsv
    """
    from ensinfer.reporting.edges import write_ranked_edges

    chosen = method_named(method.lower())
    parameters = chosen.parameters.parse(assignments(settings), f"--set for {chosen.name}")
    if priors and not chosen.uses_priors:
        able = ", ".join(name for name, method in METHODS.items() if method.uses_priors)
        raise InputError(f"{chosen.name} takes no --priors; these methods do: {able}")
    check_output(out, [*spec.files.values(), priors])
    dataset = read_expression(spec.model_copy(update={"effort": "full"})).expressed()
    if priors:
        dataset = with_priors(dataset, Table.read(priors))
    warn_about(dataset.notes)
    try:
        with parallel.using(threads or parallel.available_cores(), ProgressLines(chosen.name)):
            scores = run_native(chosen, dataset, parameters, seed)
    except NotApplicableError as reason:
        raise InputError(
            f"{chosen.name} {reason}{'' if dataset.series else ' (see --time)' * chosen.needs_time}"
        ) from None
    write_ranked_edges(out, dataset, scores.strength)
