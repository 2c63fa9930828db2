"""What the workflow checks before its first job."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from ensinfer.config import Config
from ensinfer.console import say
from ensinfer.errors import InputError
from ensinfer.inputs.tables import require_file
from ensinfer.jobs.costs import Forecast, describe, forecast, methods_that_run
from ensinfer.models.saved import SavedModel
from ensinfer.ownership import check_nothing_is_overwritten

ALREADY_CHECKED = "ENSINFER_CHECKED"  # set by a command that has read the data before it starts Snakemake


class Checked(NamedTuple):
    text: str
    forecast: Forecast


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
            check_nothing_is_overwritten(config.folder_of(name), config.input_files(name))
    return config


def check_dataset(config: Config, name: str, cores: int | None) -> Checked:
    """Reads all its files, and says what was found, what will run and what that will cost."""
    from ensinfer.engines.custom import find_function
    from ensinfer.inputs.loading import load_scores
    from ensinfer.pipeline.further_evidence import sources_of
    from ensinfer.pipeline.read import read_study

    dataset, gold = read_study(config.datasets[name])
    for method in config.own_methods:
        custom = config.plan(method, name).custom
        if custom and custom.scores:
            load_scores(custom.scores, dataset, custom.signed)
        if custom and custom.python:
            find_function(custom.python)
    sources = sources_of(config.datasets[name]).values()
    further = [layer for source in sources if source.applies(dataset) for layer in source.layers]
    if taken := set(further).intersection(config.custom):
        raise InputError(f"custom: these data give a layer {taken.pop()!r}; give your own method another name")
    if config.saved_model:
        SavedModel.load(config.saved_model).require([*methods_that_run(config, dataset), *further])
    notes = [note for source in sources for note in source.check(dataset)]
    expected = forecast(config, dataset, gold, cores or 1)
    return Checked(describe(expected, dataset, gold, notes, cores), expected)


def check_inputs(config: Config, cores: int | None) -> None:
    """Reads every data set, so that a fault in the last does not wait for hours of work on the first."""
    if ALREADY_CHECKED in os.environ:
        return
    with _ending_on_faults():
        for name in config.datasets:
            say(check_dataset(config, name, cores).text)
