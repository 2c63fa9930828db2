"""The list of commands."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from ensinfer import __version__

COMMANDS = {
    "run": "Run the whole workflow on your files, through to the report.",
    "check": "Say what is read from your files, what will run, and its cost.",
    "infer": "Run one level-1 method and write its ranked edges.",
    "stack": "Run level 2 alone, on tables of scores.",
    "activity": "Score the regulators of a finished run in new samples.",
    "export": "Write a finished network for another program.",
    "beeline": "Run a BEELINE config, and write its rankedEdges.csv files.",
    "simulate": "Make a network and expression data whose truth is known.",
}


class LazyCommands(TyperGroup):
    """Each command lives in the module of its name, which is imported only when the command is called."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return TyperCommand(cmd_name, short_help=COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        module = import_module(f"ensinfer.cli.{name}")
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(name, epilog=getattr(module, "EPILOG", None), no_args_is_help=True)(getattr(module, str(name)))
        return name, typer.main.get_command(single), rest


app = typer.Typer(
    cls=LazyCommands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"ensinfer {__version__}")
        raise typer.Exit


@app.callback()
def ensinfer(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Infer which transcription factor regulates which gene, with an ensemble that learns from known edges.

    \b
    Example:
      ensinfer simulate --genes 100 --regulators 20 --out sim
      ensinfer run --expression sim/ExpressionData.csv --tfs sim/tfs.txt \\
                   --time sim/samples.tsv --gold sim/refNetwork.csv --out results
    """
