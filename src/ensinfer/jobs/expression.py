"""Read the data that the methods see."""

from ensinfer.inputs.spec import DatasetSpec
from ensinfer.jobs import Out, run_job
from ensinfer.pipeline.read import read_expression


def expression(spec: str, out: Out) -> None:
    read_expression(DatasetSpec.model_validate_json(spec)).save(out)


if __name__ == "__main__":
    run_job(expression)
