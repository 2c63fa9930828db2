"""What the workflow checks before its first job."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ensinfer.cli.console import say
from ensinfer.config import Config
from ensinfer.errors import InputError
from ensinfer.inputs.tables import require_file
from ensinfer.layout import check_nothing_is_overwritten
from ensinfer.stacking.saved import SavedModel


@contextmanager
def _ending_on_faults() -> Iterator[None]:
    """Snakemake would wrap an exception in a traceback; it lets an exit through."""
    try:
        yield
    except (InputError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2)


def checked_config(given: Mapping[str, Any]) -> Config:
    """Quick enough for every start: reads no data."""
    with _ending_on_faults():
        config = Config.parse(given, "config")
        for name in config.datasets:
            for path in config.input_files(name):
                require_file(path)
                if "{" in str(path):
                    raise InputError(f"{path}: Snakemake reads braces in a path as a wildcard. Rename or link the file")
            check_nothing_is_overwritten(Path(config.results.replace("{dataset}", name)), config.input_files(name))
    return config


def check_inputs(config: Config, cores: int | None) -> None:
    """Reads every data set, so that a fault in the last does not wait for hours of work on the first."""
    from ensinfer.cli.forecast import describe
    from ensinfer.engines.custom import find_function
    from ensinfer.inputs.loading import load_dataset, load_gold, load_scores

    with _ending_on_faults():
        if config.saved_model:
            SavedModel.load(config.saved_model).require(config.all_methods)
        for name, spec in config.datasets.items():
            dataset = load_dataset(spec)
            gold = load_gold(spec, dataset)
            for method in config.own_methods:
                custom = config.plan(method, name).custom
                if custom and custom.scores:
                    load_scores(custom.scores, dataset, custom.signed)
                if custom and custom.python:
                    find_function(custom.python)
            say(describe(config, dataset, gold, cores))
