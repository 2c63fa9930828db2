"""What makes a rule run again: a change to any code that its job imports, or to one of the user's files."""

from functools import cache
from pathlib import Path

import grimp

from ensinfer.methods import METHODS
from ensinfer.sources import PACKAGE, digest


@cache
def _imports() -> grimp.ImportGraph:
    """Without those of the package's front door and of the methods' registry, which name code and do not run it."""
    graph = grimp.build_graph("ensinfer", cache_dir=None)
    for listing in ("ensinfer", "ensinfer.methods"):
        for listed in graph.find_modules_directly_imported_by(listing):
            graph.remove_import(importer=listing, imported=listed)
    return graph


def _files_of(module: str) -> list[Path]:
    """Its source, and the templates that are named after it."""
    path = PACKAGE.joinpath(*module.split(".")[1:])
    if path.is_dir():
        return [path / "__init__.py"]
    return [path.with_suffix(".py"), *path.parent.glob(f"templates/{path.name}*.*")]


@cache
def code_digest(job: str, method: str | None = None) -> str:
    """Of a module of `jobs` and, if it runs one of our methods, of that method and no other."""
    roots = [f"ensinfer.jobs.{job}", *([METHODS[method].run.__module__] if method else [])]
    modules = {module for root in roots for module in (root, *_imports().find_upstream_modules(root))}
    return digest(file for module in modules for file in _files_of(module))


def file_stamps(files: list[Path]) -> list[tuple[int, int, int]]:
    """Snakemake only notices a newer file. A file's ctime cannot be set back, as its mtime can."""
    return [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in map(Path.stat, files)]
