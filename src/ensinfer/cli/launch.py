"""Starting the workflow from a command: a config is written into a folder, and Snakemake does the rest there."""

import fcntl
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ensinfer import parallel, storage
from ensinfer.cli.options import assignments
from ensinfer.cli.progress import Progress, causes_of_failure
from ensinfer.config import Config
from ensinfer.console import say
from ensinfer.errors import InputError
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.inputs.tables import require_file
from ensinfer.jobs.preflight import ALREADY_CHECKED, check_dataset
from ensinfer.layout import WORK
from ensinfer.sources import PROJECT

ONLY_DATASET = "data"
SECONDS_BETWEEN_LOOKS = 0.5


def config_for(spec: StudySpec, settings: list[str] | None, **chosen: Any) -> Config:
    """For one data set, whose results are the folder itself."""
    for path in spec.all_files:
        require_file(path)
    parameters: dict[str, dict[str, str]] = {}
    for key, value in assignments(settings).items():
        method, dot, name = key.partition(".")
        if not dot:
            raise InputError(f"--set {key}: name the method too, as in genie3.n_trees=200")
        parameters.setdefault(method.lower(), {})[name] = value
    given = {key: value for key, value in chosen.items() if value is not None}
    return Config.parse(
        {"datasets": {ONLY_DATASET: spec.absolute()}, "results": ".", "parameters": parameters, **given}, "options"
    )


def _run_quietly(command: list[str], config: Config, folder: Path, cores: int, lock: int) -> int:
    forecasts = {}
    for name in config.datasets:
        checked = check_dataset(config, name, cores)
        say(checked.text)
        forecasts[folder / config.folder_of(name)] = checked.forecast
    progress = Progress(forecasts)
    output = folder / WORK / "snakemake.log"
    with output.open("wb") as written, output.open(encoding="utf-8", errors="replace") as lines:
        environment = os.environ | {ALREADY_CHECKED: "1"}
        with subprocess.Popen(command, stdout=written, stderr=written, env=environment, pass_fds=[lock]) as snakemake:
            try:
                while snakemake.returncode is None:
                    with suppress(subprocess.TimeoutExpired):
                        snakemake.wait(SECONDS_BETWEEN_LOOKS)
                    for line in lines.readlines():
                        progress.read(line)
                    progress.show()
            finally:  # on Ctrl-C, which Snakemake gets too, it must have stopped its jobs before the lock goes
                progress.clear()
                snakemake.wait()
    if snakemake.returncode:
        say("\n".join(causes_of_failure(output, folder)))
    return snakemake.returncode


def launch(config: Config, folder: Path, cores: int | None, options: Sequence[str], verbose: bool) -> int:
    """Returns Snakemake's status. Its own output is shown if that is asked for, or if it is given options."""
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    config_file = folder.absolute() / WORK / "config.json"
    cores = cores or parallel.available_cores()
    with (folder / WORK / "lock").open("w") as lock:
        try:  # Snakemake's own lock outlives a killed run; this one does not
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another run is using this folder") from None
        storage.write_text(config_file, json.dumps(config.model_dump(mode="json", exclude_defaults=True), indent=2))
        command = [
            *(sys.executable, "-m", "snakemake", *options, "--snakefile", str(PROJECT / "workflow" / "Snakefile")),
            *("--directory", str(folder.absolute()), "--configfile", str(config_file)),
            *("--cores", str(cores), "--nolock"),
        ]
        if data := os.environ.get("ENSINFER_DATA"):  # jobs run in the results folder
            os.environ["ENSINFER_DATA"] = str(Path(data).absolute())
        if verbose or options:
            return subprocess.run(command, check=False, pass_fds=[lock.fileno()]).returncode
        return _run_quietly(command, config, folder, cores, lock.fileno())
