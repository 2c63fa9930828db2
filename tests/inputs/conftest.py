import pytest
from reading import CLEAN
from support import load_gold

from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec


@pytest.fixture
def load(write):
    """Each file is given as its text, by its role."""

    def load_files(expression=CLEAN, name="x.csv", options=(), **others):
        files = {role: write(f"{role}.txt", text) for role, text in others.items()}
        path = write(name, expression) if isinstance(expression, str | bytes) else expression
        spec = DatasetSpec(expression=path, **files, **dict(options))
        dataset = load_dataset(spec)
        return (dataset, load_gold(spec, dataset)) if "gold" in others else dataset

    return load_files
