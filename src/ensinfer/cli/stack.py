"""`ensinfer stack`"""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer.cli.options import Seed, check_output
from ensinfer.console import say
from ensinfer.inputs.wide_tables import read_wide_table
from ensinfer.models import DEFAULT_MODEL, MODELS, model_named
from ensinfer.pipeline.stack import stack_tables
from ensinfer.ranking import Ranking
from ensinfer.reporting.tables import write_table

EPILOG = "\b\nModels:\n" + "\n".join(f"  {model.name:14} {model.summary}" for model in MODELS.values())


def stack(
    train: Annotated[Path, typer.Option("--train", "-r", help="edge_name, one column a method, and edge_exist.")],
    test: Annotated[Path, typer.Option("--test", "-t", help="The same columns; edge_exist is not read.")],
    validation: Annotated[
        Path | None,
        typer.Option("--validation", "--val", "-v", help="A labelled table to measure accuracy on."),
    ] = None,
    model: Annotated[str, typer.Option(help="One of the models below.")] = DEFAULT_MODEL,
    out: Annotated[Path, typer.Option(help="Where to write edge_name, ensemble_score.")] = Path("ensemble_scores.csv"),
    seed: Seed = 0,
) -> None:
    """Run level 2 alone, on tables of scores in the format of the EnsInfer paper's authors.

    \b
    Example:
      ensinfer stack -r train.csv -v val.csv -t test.csv --model naive_bayes --out scores.csv
    """
    chosen = model_named(model.lower())
    check_output(out, (train, test, validation))
    training, testing = read_wide_table(train, labelled=True), read_wide_table(test, labelled=False)
    validating = [read_wide_table(validation, labelled=True)] if validation else []
    scores, *validated = stack_tables(chosen, training, [testing, *validating], seed)
    for table, predicted in zip(validating, validated, strict=True):
        columns = {
            f"ensemble ({chosen.name})": predicted,
            **dict(zip(table.methods, table.scores.T, strict=True)),
        }
        print(f"Average precision on the validation table (chance: {table.labels.mean():.4f})")
        for name, values in columns.items():
            print(f"  {Ranking.of(values, table.labels).average_precision:.4f}  {name}")
    write_table(out, ("edge_name", "ensemble_score"), zip(testing.edges, scores.tolist(), strict=True), ",")
    say(f"Wrote {out}")
