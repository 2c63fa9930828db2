"""Random studies, read as a user's would be: the corpus for training and for tuning."""

from dataclasses import replace
from typing import Any

import numpy as np

from ensinfer.inputs.assembly import Inputs, assemble
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.edges import read_gold
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate

KINDS = ("time course", "compendium", "time course", "single cells")


def simulated_study(design: Design, tfs_known: bool = True, complete: bool = False) -> tuple[Dataset, Gold]:
    made = simulate(design)
    inputs = Inputs(
        Matrix("simulation", made.genes, made.samples, made.values, genes_in_rows=True),
        Table.of("regulators", zip(made.regulators)) if tfs_known else None,
        Table.of("time", made.time) if made.has_time else None,
        samples=Table.of("samples", made.sample_rows) if made.sample_table else None,
    )
    spec = DatasetSpec(expression="simulation", batch="batch" if design.batches > 1 else None, gold_complete=complete)
    dataset = assemble(inputs, spec)
    return dataset, read_gold(Table.of("edges", made.edges), dataset, spec)


def random_study(number: int) -> tuple[Dataset, Gold]:
    """The same study for the same number; its kind is KINDS[number % 4]."""
    generator = np.random.default_rng([7, number])
    uniform, kind = generator.uniform, KINDS[number % len(KINDS)]

    def integer(low: int, high: int) -> int:
        return int(generator.integers(low, high + 1))

    design: dict[str, Any] = {
        "seed": number,
        "in_degree": uniform(1.3, 3.5),
        "hubs": uniform(0.6, 1.6),
        "inputs": uniform(0.1, 0.6),
        "mistuning": uniform(0.5, 1.5),
        "half_life": uniform(22, 45),
        "perturbed": uniform(0.12, 0.35),
        "noise": uniform(0.03, 0.08),
        "measurement_noise": uniform(0.05, 0.14),
    }
    if kind == "time course":
        interval = generator.choice([12.5, 20, 25, 50, 50, 100])
        design |= {"genes": integer(70, 120), "regulators": integer(15, 65), "series": integer(4, 12)}
        design |= {"interval": interval, "time_points": int(1000 / interval) + 1}
        design |= {"scale": "linear" if uniform() < 0.7 else "log"}
    elif kind == "compendium":
        design |= {"genes": integer(250, 450), "regulators": integer(30, 70), "hidden": uniform(0.2, 0.9)}
        design |= {"series": integer(0, 10), "time_points": integer(3, 11), "steady": integer(30, 160)}
        design |= {"interval": uniform(15, 90), "replicates": integer(1, 2), "programmes": integer(1, 6)}
        design |= {"autoregulated": uniform(0.2, 0.6), "operon": uniform(1, 2.5), "specific": uniform(0.5, 1)}
        design |= {"in_degree": uniform(1.1, 2.2), "perturbed": uniform(0.04, 0.25)}
    else:
        design |= {"genes": integer(120, 250), "regulators": integer(25, 60), "hidden": uniform(0, 0.5)}
        design |= {"cells": integer(250, 700), "branches": integer(1, 3), "depth": np.exp(uniform(0.5, 3.5))}
    return simulated_study(Design(**design), tfs_known=kind != "time course" or uniform() < 0.35, complete=True)


def random_compendium(number: int) -> tuple[Dataset, Gold]:
    """Hundreds of samples in which the regulators' mRNA is their activity. One in four keeps its short series."""
    generator = np.random.default_rng([11, number])
    uniform = generator.uniform
    integer = generator.integers
    design = Design(
        seed=number,
        genes=int(integer(350, 650)),
        regulators=int(integer(40, 90)),
        in_degree=uniform(1.6, 3),
        hubs=uniform(0.8, 1.8),
        inputs=uniform(0.2, 0.7),
        mistuning=uniform(0.5, 1.5),
        half_life=uniform(22, 45),
        perturbed=np.exp(uniform(-3.5, -1)),
        specific=uniform(0, 1),
        noise=uniform(0.03, 0.08),
        measurement_noise=uniform(0.05, 0.2),
        series=int(integer(0, 20)),
        time_points=int(integer(3, 9)),
        interval=uniform(20, 100),
        steady=int(integer(80, 450)),
        autoregulated=uniform(0, 0.5),
        scale="linear" if uniform() < 0.6 else "log",
    )
    dataset, gold = simulated_study(design, complete=True)
    return (dataset if number % 4 == 3 else replace(dataset, series=[])), gold
