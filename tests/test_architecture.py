import re

from ensinfer.sources import PACKAGE

BOTTOM_UP = [
    *("errors", "settings", "sources", "storage", "parallel", "numerics", "ranking", "layout", "kernels"),
    *("inputs", "simulate", "methods", "engines", "stacking", "evaluation", "crowds", "reporting", "paper"),
    *("config", "api", "cli", "__init__", "__main__"),
]


def test_imports_follow_the_data_flow():
    against = []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        imported = re.findall(r"from ensinfer\.(\w+)", path.read_text())
        against += [(path.name, other) for other in imported if BOTTOM_UP.index(other) > BOTTOM_UP.index(part)]
    assert against == []
