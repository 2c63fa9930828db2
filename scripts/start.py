"""Set up .venv from the lock file, then run the demo or the tests. Needs nothing but Python 3.11 or later.

python3 scripts/start.py demo [snakemake options]
python3 scripts/start.py test [pytest options]
python3 scripts/start.py install
"""

import os
import subprocess
import sys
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


def run(program: str, *arguments: str) -> None:
    own = {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}", "VIRTUAL_ENV": str(ENVIRONMENT)}
    if status := subprocess.run([TOOLS / program, *arguments], cwd=ROOT, env=os.environ | own, check=False).returncode:
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is the first that an older Python meets)
        sys.exit("EnsInfer needs Python 3.11 or later")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    if not (TOOLS / "uv").exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
        run("python", "-m", "pip", "install", "--quiet", "uv")
    run("uv", "sync", "--frozen", "--inexact", "--compile-bytecode", "--python", str(TOOLS / "python"))
    if command := COMMANDS[sys.argv[1]]:
        run(*command, *sys.argv[2:])


if __name__ == "__main__":
    main()
