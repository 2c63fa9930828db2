"""Fresh installs of the last commit. They need the package index."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import options, simulated_files

from ensinfer.sources import PROJECT

pytestmark = pytest.mark.deployment

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_command_gives_a_report(tmp_path, origin):
    (folder := tmp_path / "a folder").mkdir()
    run(UV, "venv", "--python", sys.executable, "env", cwd=folder)
    if origin == "wheel":
        run(UV, "build", "--out-dir", folder, cwd=PROJECT)
    package = next(folder.glob("*.whl")) if origin == "wheel" else f"git+{PROJECT.as_uri()}"
    run(UV, "pip", "install", "--compile-bytecode", "--python", "env/bin/python", package, cwd=folder)
    files = simulated_files(folder / "my data")
    run(
        folder / "env/bin/ensinfer",
        "run",
        *options(files),
        "--methods",
        "leap,grnboost2",
        "--models",
        "context",
        "--out",
        "my results",
        cwd=folder,
    )
    assert "times as well as chance" in (folder / "my results/report.html").read_text()


def test_the_readmes_first_command_in_a_fresh_clone(tmp_path):
    run("git", "clone", PROJECT, "clone", cwd=tmp_path)
    run(Path(sys.base_prefix) / "bin/python3", "scripts/start.py", "demo", cwd=tmp_path / "clone")
    assert "times as well as chance" in (tmp_path / "clone/results/demo/report.html").read_text()
