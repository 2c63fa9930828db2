"""Options that several commands share, made from the settings that they fill so that each is described once."""

import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from ensinfer.errors import InputError
from ensinfer.settings import Settings

Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Seed of all randomness.")]
Threads = Annotated[
    int | None, typer.Option(min=1, max=4096, metavar="N", help="Threads to use.  [default: all cores]")
]
Cores = Annotated[int | None, typer.Option(min=1, max=4096, metavar="N", help="Cores to use.  [default: all]")]
Methods = Annotated[str | None, typer.Option(metavar="A,B", help="The level-1 methods to run.  [default: all]")]
Models = Annotated[str | None, typer.Option(metavar="A,B", help="The level-2 models to evaluate.  [default: all]")]
Splits = Annotated[int, typer.Option(metavar="N", help="Random 2:1 splits of the labelled regulators.")]
Parameters = Annotated[
    list[str] | None, typer.Option("--set", metavar="METHOD.NAME=VALUE", help="A method's parameter.")
]
Verbose = Annotated[bool, typer.Option("--verbose", help="Show all of Snakemake's output.")]
SnakemakeOptions = Annotated[list[str] | None, typer.Argument(metavar="[-- SNAKEMAKE OPTIONS]", hidden=True)]
Command = Callable[..., None]


def options_from(
    settings: type[Settings], into: str, without: Iterable[str] = (), required: Iterable[str] = ()
) -> Callable[[Command], Command]:
    """Give a command one option for each field, and hand it the validated settings as the argument `into`."""
    fields = {name: field for name, field in settings.model_fields.items() if name not in without}

    def option(name: str) -> inspect.Parameter:
        field = fields[name]
        flag, annotation = f"--{name.replace('_', '-')}", field.annotation
        metavar = "|".join(get_args(annotation)) if get_origin(annotation) is Literal else None
        described = typer.Option(flag, help=field.description, metavar=metavar)
        default = inspect.Parameter.empty if name in required else field.default
        kind = Annotated[str if metavar else annotation, described]  # type: ignore[valid-type]
        return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_settings(**given: Any) -> None:
            values = {name: given.pop(name) for name in fields}
            command(
                **given,
                **{into: settings.parse({k: v for k, v in values.items() if v is not None}, "options")},
            )

        parameters: list[inspect.Parameter] = []
        for name, own in inspect.signature(command).parameters.items():
            parameters += map(option, fields) if name == into else [own.replace(kind=own.KEYWORD_ONLY)]
        with_settings.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_settings.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_settings

    return decorate


def assignments(given: Iterable[str] | None) -> dict[str, str]:
    """`--set name=value`, as a mapping."""
    result = {}
    for item in given or ():
        name, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"--set {item!r}: expected name=value")
        result[name.strip()] = value.strip()
    return result


def check_output(out: Path, inputs: Iterable[Path | None]) -> None:
    """Before the work, not after it."""
    if out.is_dir():
        raise InputError(f"{out}: is a folder, but --out must name a file")
    if any(path and path.exists() and out.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out}: is one of the inputs, and would be overwritten")
    out.parent.mkdir(parents=True, exist_ok=True)
