"""What the workflow checks before its first job."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ensinfer.cli.console import say, warn_about
from ensinfer.config import Config
from ensinfer.errors import InputError
from ensinfer.inputs.tables import require_file
from ensinfer.layout import check_nothing_is_overwritten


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
        for name, spec in config.datasets.items():
            for path in spec.files.values():
                require_file(path)
            check_nothing_is_overwritten(Path(config.results.replace("{dataset}", name)), spec.files.values())
    return config


def check_inputs(config: Config) -> None:
    """Reads every data set, so that a fault in the last does not wait for hours of work on the first."""
    from ensinfer.inputs.loading import load_dataset, load_gold

    with _ending_on_faults():
        for spec in config.datasets.values():
            dataset = load_dataset(spec)
            warn_about(dataset.notes + load_gold(spec, dataset).notes)
