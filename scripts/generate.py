"""Rewrite all that follows from the registries: conda environments, the config schema and the docs' tables.

A test fails while any of it is out of date.
"""

import re
from collections.abc import Iterable
from pathlib import Path

import yaml

from ensinfer.config import Config, schema
from ensinfer.engines.settings import CustomMethod, EngineSettings
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.methods import METHODS, Method
from ensinfer.models import MODELS
from ensinfer.settings import Settings

ROOT = Path(__file__).parents[1]
BANNER = "# Written by scripts/generate.py.\n"

EVERY_JOB = ("python", "numpy", "pydantic", "threadpoolctl", "typer")
CONDA_PINS = {  # a set that conda-forge solves for this Python
    "anndata": "0.13.4",
    "biopython": "1.88",
    "jinja2": "3.1.6",
    "matplotlib-base": "3.11.2",
    "numba": "0.65.1",
    "numpy": "2.4.6",
    "openpyxl": "3.1.5",
    "pandas": "3.0.6",
    "pooch": "1.9.0",
    "py-xgboost": "3.4.2=cpu*",
    "pyarrow": "24.0.0",
    "pydantic": "2.13.5",
    "python": (ROOT / ".python-version").read_text(encoding="utf-8").strip(),
    "scikit-learn": "1.9.0",
    "scipy": "1.18.1",
    "threadpoolctl": "3.7.0",
    "typer": "0.27.3",
}


PIP_PINS = ["pyfaidx==0.9.5", "pyjaspar==4.0.0"]  # not on conda-forge


def environment(libraries: Iterable[str], pip: Iterable[str] = ()) -> str:
    pinned: list[object] = [f"{name}={CONDA_PINS[name]}" for name in dict.fromkeys([*EVERY_JOB, *libraries])]
    pinned += ["pip", {"pip": list(pip)}] if pip else []
    return BANNER + yaml.safe_dump({"channels": ["conda-forge"], "dependencies": pinned})


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    header = list(header)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def settings_rows(settings: type[Settings]) -> list[list[str]]:
    def default(value: object) -> str:
        if isinstance(value, list) and len(value) > 3:
            return "all"
        return "" if value in (None, [], {}) else f"`{str(value).lower() if isinstance(value, bool) else value}`"

    return [
        [f"`{name}`", "required" if field.is_required() else default(field.default), field.description or ""]
        for name, field in settings.model_fields.items()
    ]


def method_row(method: Method) -> list[str]:
    traits = {
        "needs time": method.needs_time,
        "takes priors": method.uses_priors,
        "undirected": not method.directed,
        "signed": method.signed,
        "shardable": method.shardable,
    }
    return [
        f"`{method.name}`",
        method.summary,
        ", ".join(name for name, has in traits.items() if has),
        method.citation,
    ]


def tables() -> dict[str, str]:
    parameters = [[f"`{name}`", *row] for name, method in METHODS.items() for row in settings_rows(method.parameters)]
    return {
        "settings": table(("key", "default", "meaning"), settings_rows(Config)),
        "dataset": table(("key", "default", "meaning"), settings_rows(StudySpec)),
        "engine": table(("key", "default", "meaning"), settings_rows(EngineSettings)),
        "custom": table(("key", "default", "meaning"), settings_rows(CustomMethod)),
        "methods": table(("method", "score", "traits", "citation"), map(method_row, METHODS.values())),
        "parameters": table(("method", "parameter", "default", "meaning"), parameters),
        "models": table(("model", "what it is"), ([f"`{name}`", model.summary] for name, model in MODELS.items())),
    }


def generated() -> dict[Path, str]:
    files = {ROOT / "envs" / f"{name}.yaml": environment(method.libraries) for name, method in METHODS.items()}
    # Jobs that only start a container or a command use Snakemake's own Python, but Snakemake wants an environment.
    files[ROOT / "envs" / "engine.yaml"] = environment(())
    files[ROOT / "envs" / "workflow.yaml"] = environment(CONDA_PINS, PIP_PINS)
    files[ROOT / "workflow/schemas/config.schema.yaml"] = BANNER + yaml.safe_dump(
        schema(), sort_keys=False, allow_unicode=True, width=110
    )
    made, marked = tables(), re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in [*ROOT.glob("docs/*.md"), *ROOT.glob("config/*.md")]:
        files[page] = marked.sub(lambda match: match[1] + made[match[2]] + match[3], page.read_text(encoding="utf-8"))
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
