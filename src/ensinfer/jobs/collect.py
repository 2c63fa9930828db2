"""Gather the layers, and rank each."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ensinfer import parallel
from ensinfer.errors import InputError
from ensinfer.evidence.layer import Layer, load_layers
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.jobs import Out, run_job
from ensinfer.pipeline.collect import collect_evidence


def collect(dataset: Path, gold: Path, scores: list[Path], out: Out, threads: int = 1, allow_failures: int = 0) -> None:
    def loaded() -> Iterator[Layer]:
        for path in scores:
            for layer in load_layers(path):
                if layer.origin.failed and not allow_failures:
                    path.unlink()
                    raise InputError(
                        f"{layer.name} failed in an earlier run, which allowed that. Run again to retry it"
                    )
                yield layer

    layers = (Layer.join(list(shards)) for _, shards in groupby(loaded(), lambda shard: shard.name))
    with parallel.using(threads):
        collect_evidence(Dataset.load(dataset), layers, Gold.load(gold)).save(out)


if __name__ == "__main__":
    run_job(collect)
