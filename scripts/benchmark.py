"""Time and memory through Snakemake, the command line and Python, on simulated data of several shapes.

Usage: python scripts/benchmark.py FOLDER [SECTION ...]
"""

import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import files_of, measure, options, show, timed, whole_run

import ensinfer
from ensinfer import parallel
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.layout import EXPORTS
from ensinfer.pipeline.read import read_expression
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.exports import export
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate
from ensinfer.simulate.files import write_simulation
from ensinfer.sources import PROJECT

SHAPES: dict[str, dict[str, Any]] = {
    "small": {"genes": 150, "regulators": 30, "series": 8},
    "few_samples": {"genes": 4000, "regulators": 100, "series": 3, "time_points": 8},
    "many_cells": {"genes": 40, "regulators": 12, "cells": 5000},
    "sparse": {"genes": 400, "regulators": 50, "cells": 1500, "depth": 0.15},
}
WITH_FEATURES = {
    "300 genes": {"genes": 300, "regulators": 30, "steady": 40, "knockouts": 15},
    "6,000 genes": {"genes": 6000, "regulators": 300, "steady": 200, "knockouts": 100},
}
CORES = ("--cores", parallel.available_cores())


def shapes(folder: Path) -> None:
    columns = {}
    for name, design in SHAPES.items():
        files = files_of(folder / name, design)
        column = whole_run(folder / name / "run", files)
        column["ensinfer check"] = measure("ensinfer", "check", *options(files))[0]
        inputs = {role: path for role, path in files.items() if role != "gold"}
        column["grnboost2, command line"] = measure(
            "ensinfer", "infer", "grnboost2", *options(inputs), "--out", folder / "x.tsv"
        )[0]
        column["grnboost2, Python"] = timed(lambda inputs=inputs: ensinfer.infer("grnboost2", **inputs))
        table = NetworkTable(Answers.of_folder(folder / name / "run"))
        for form, file in EXPORTS.items():
            column[f"export {form}"] = timed(
                lambda form=form, file=file, table=table: export(form, folder / file, table)
            )
        columns[name] = column
    show("seconds", columns)


def interfaces(folder: Path) -> None:
    files = files_of(folder / "small", SHAPES["small"])
    shutil.rmtree(demo := folder / "demo", ignore_errors=True)
    snakemake = ("snakemake", *CORES, "--directory", demo)
    seconds = {
        "the demo": measure(*snakemake, cwd=PROJECT)[0],
        "a no-op snakemake": measure(*snakemake, cwd=PROJECT)[0],
    }
    seconds["ensinfer --help"] = measure("ensinfer", "--help")[0]
    seconds["ensinfer.run on `small`, context only"] = timed(lambda: ensinfer.run(**files))
    show("interface", {"seconds": seconds})


def readers(folder: Path) -> None:
    from scipy.io import mmwrite

    made = simulate(Design(genes=2000, regulators=50, cells=500, depth=0.5))
    frame, tenx = pd.DataFrame(made.values.toarray(), made.genes, made.samples), folder / "10x"
    paths = [write_simulation(made, folder, h5ad)["expression"] for h5ad in (False, True)]
    frame.to_csv(folder / "expression.csv.gz")
    frame.to_excel(folder / "expression.xlsx")
    tenx.mkdir(exist_ok=True)
    mmwrite(tenx / "matrix.mtx", made.values)
    (tenx / "genes.tsv").write_text("".join(f"{gene}\t{gene}\n" for gene in made.genes))
    (tenx / "barcodes.tsv").write_text("\n".join(made.samples))
    paths += [folder / "expression.csv.gz", folder / "expression.xlsx", tenx]
    show(
        "a million values",
        {
            "seconds": {
                path.name: timed(lambda path=path: read_expression(DatasetSpec(expression=path))) for path in paths
            }
        },
    )


def sequence_files(folder: Path, genes: list[str], regulators: list[str]) -> dict[str, Path]:
    """A random genome with a gene every 2,000 bases, and a random motif for each regulator."""
    generator = np.random.default_rng(0)
    bases = generator.choice(np.frombuffer(b"ACGT", np.uint8), 2000 * (len(genes) + 1))
    places = (f"1\t.\tgene\t{2000 * n + 1500}\t{2000 * n + 2500}\t.\t+\t.\tID={gene}\n" for n, gene in enumerate(genes))
    motifs = []
    for name in regulators:
        counts = generator.multinomial(100, generator.dirichlet(np.full(4, 0.3), 10)).T
        rows = (f"{base} [ {' '.join(map(str, row))} ]\n" for base, row in zip("ACGT", counts, strict=True))
        motifs.append(f">{name} {name}\n{''.join(rows)}")
    files = {"genome": folder / "genome.fa", "annotation": folder / "genes.gff3", "motifs": folder / "motifs.jaspar"}
    files["genome"].write_text(f">1\n{bases.tobytes().decode()}\n")
    files["annotation"].write_text("".join(places))
    files["motifs"].write_text("".join(motifs))
    return files


def features(folder: Path) -> None:
    """With `correlation` as the only method, so that what each feature adds shows."""
    columns = {}
    for name, design in WITH_FEATURES.items():
        files = files_of(folder / name, {"series": 0, "controls": 8, "batches": 2, **design})
        plain = {"expression": files["expression"], "tfs": files["tfs"]}
        dataset, table = read_expression(DatasetSpec(**plain)), {"samples": files["samples"]}
        edges = pd.read_csv(files["gold"])
        edges.sample(frac=0.5, random_state=0).to_csv(outside := folder / name / "outside.csv", index=False)
        added = {
            "no feature": {},
            "known edges": {"gold": files["gold"]},
            "perturbations": table,
            "the same, with batches and groups": table | {"batch": "batch", "group_by": "perturbation"},
            "motifs": sequence_files(folder / name, dataset.genes, dataset.regulator_names),
            "an outside network": {"evidence": f"outside={outside}"},
            "stability, 2 reruns": {"stability": 2},
        }
        added["all"] = {option: value for given in added.values() for option, value in given.items()}
        run = partial(ensinfer.run, **plain, methods=["correlation"])
        result = run(**added["all"])  # which also loads the libraries
        column = {f"Python: {title}": timed(partial(run, **given)) for title, given in added.items()}
        column["Python: activity in new samples"] = timed(partial(result.activity_in, files["expression"]))
        for title in ("no feature", "all"):
            shutil.rmtree(out := folder / name / "run", ignore_errors=True)
            chosen = options(plain | added[title] | {"methods": "correlation", "models": "context", "out": out})
            column[f"command line: {title}"] = measure("ensinfer", "run", *chosen)[0]
            where = ("--directory", out, "--configfile", out / "work" / "config.json")
            column[f"Snakemake: {title}"] = measure("snakemake", *CORES, *where, "--forceall", cwd=PROJECT)[0]
        new_samples = options({"expression": files["expression"], "out": folder / name / "activity.tsv"})
        column["command line: activity in new samples"] = measure("ensinfer", "activity", out, *new_samples)[0]
        columns[name] = column
    show("seconds", columns)


if __name__ == "__main__":
    sections = {section.__name__: section for section in (interfaces, shapes, readers, features)}
    for chosen in sys.argv[2:] or sections:
        sections[chosen](Path(sys.argv[1]).absolute())
