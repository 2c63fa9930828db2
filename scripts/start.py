"""Set up .venv from the lock file, then run the demo or the tests. uv finds or fetches the right Python.

python3 scripts/start.py demo [snakemake options]
python3 scripts/start.py test [pytest options]
python3 scripts/start.py install
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
TOOLS = ENVIRONMENT / "bin"
COMMANDS = {
    "demo": ["ensinfer", "run", "--source", "demo", "--gold-complete", "--out", "results/demo", "--"],
    "test": ["pytest", "--numprocesses", "auto", "--dist", "worksteal"],
    "install": [],
}


def run(program: Path, *arguments: str) -> None:
    own = {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}", "VIRTUAL_ENV": str(ENVIRONMENT)}
    if status := subprocess.run([program, *arguments], cwd=ROOT, env=os.environ | own, check=False).returncode:
        sys.exit(status)


def install() -> None:
    sync = ("sync", "--frozen", "--inexact", "--compile-bytecode")
    if (TOOLS / "uv").exists():
        run(TOOLS / "uv", *sync)
        return
    with tempfile.TemporaryDirectory() as folder:  # not in .venv, which may need another Python than this one
        venv.create(folder, with_pip=True, symlinks=True)
        run(Path(folder, "bin", "python"), "-m", "pip", "install", "--quiet", "uv")
        run(Path(folder, "bin", "uv"), *sync)


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    install()
    if command := COMMANDS[sys.argv[1]]:
        run(TOOLS / command[0], *command[1:], *sys.argv[2:])


if __name__ == "__main__":
    main()
