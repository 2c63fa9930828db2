"""The README's and the tutorial's commands, as they are written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ensinfer.sources import PROJECT

ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def run_blocks(page, folder):
    """Those that set up the environment are run by CI and by the deployment tests."""
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)
    for language, code in blocks:
        if "scripts/start.py" not in code:
            command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
            subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)


def test_the_tutorial(tmp_path):
    run_blocks("docs/tutorial.md", tmp_path)
    for result in ("first/report.html", "second/network.tsv", "top100.graphml", "genie3.tsv"):
        assert (tmp_path / result).stat().st_size > 1000


def test_the_readme(tmp_path):
    from support import simulated_files

    names = {"expression": "expression.csv", "tfs": "tfs.txt", "time": "samples.tsv", "gold": "known_edges.csv"}
    for role, path in simulated_files(tmp_path / "data").items():
        shutil.copy(path, tmp_path / names[role])
    run_blocks("README.md", tmp_path)
    assert "times as well as chance" in (tmp_path / "my_network/report.html").read_text()


@pytest.mark.parametrize(
    "page",
    [PROJECT / "README.md", PROJECT / "config/README.md", *sorted(PROJECT.glob("docs/*.md"))],
    ids=lambda page: page.name,
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
