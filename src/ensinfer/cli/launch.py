"""Starting the workflow from a command: a config is written into a folder, and Snakemake does the rest there."""

import fcntl
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ensinfer import parallel, storage
from ensinfer.cli.options import assignments
from ensinfer.config import Config
from ensinfer.errors import InputError
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import require_file
from ensinfer.layout import WORK
from ensinfer.sources import PROJECT

ONLY_DATASET = "data"


def config_for(spec: DatasetSpec, settings: list[str] | None, **chosen: Any) -> Config:
    """For one data set, whose results are the folder itself."""
    for path in spec.files.values():
        require_file(path)
    parameters: dict[str, dict[str, str]] = {}
    for key, value in assignments(settings).items():
        method, dot, name = key.partition(".")
        if not dot:
            raise InputError(f"--set {key}: name the method too, as in genie3.n_trees=200")
        parameters.setdefault(method.lower(), {})[name] = value
    absolute = spec.model_copy(update={role: path.absolute() for role, path in spec.files.items()})
    given = {key: value for key, value in chosen.items() if value is not None}
    return Config.parse(
        {"datasets": {ONLY_DATASET: absolute}, "results": ".", "parameters": parameters, **given}, "options"
    )


def launch(config: Config, folder: Path, cores: int | None, options: Sequence[str]) -> int:
    """Returns Snakemake's status."""
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    config_file = folder.absolute() / WORK / "config.json"
    with (folder / WORK / "lock").open("w") as lock:
        try:  # Snakemake's own lock outlives a killed run; this one does not
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another run is using this folder") from None
        storage.write_text(config_file, json.dumps(config.model_dump(mode="json", exclude_defaults=True), indent=2))
        command = [
            *(sys.executable, "-m", "snakemake", *options, "--snakefile", str(PROJECT / "workflow" / "Snakefile")),
            *("--directory", str(folder.absolute()), "--configfile", str(config_file)),
            *("--cores", str(cores or parallel.available_cores()), "--nolock"),
        ]
        if data := os.environ.get("ENSINFER_DATA"):  # jobs run in the results folder
            os.environ["ENSINFER_DATA"] = str(Path(data).absolute())
        return subprocess.run(command, check=False, pass_fds=[lock.fileno()]).returncode
