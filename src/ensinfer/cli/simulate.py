"""`ensinfer simulate`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ensinfer import parallel
from ensinfer.cli.options import Threads, options_from
from ensinfer.console import ProgressLines, say
from ensinfer.simulate.design import Design


@options_from(Design, "design")
def simulate(
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    design: Design,
    h5ad: Annotated[bool, typer.Option("--h5ad", help="Write the matrix as .h5ad, which suits large ones.")] = False,
    threads: Threads = None,
) -> None:
    """Make a network and expression data whose truth is known.

    \b
    Examples:
      ensinfer simulate --genes 200 --regulators 30 --series 8 --replicates 2 --out bulk
      ensinfer simulate --genes 2000 --regulators 150 --cells 5000 --h5ad --out cells
    """
    from ensinfer.simulate import experiments
    from ensinfer.simulate.files import write_simulation

    out.mkdir(parents=True, exist_ok=True)  # so that a bad folder shows at once
    with parallel.using(threads or parallel.available_cores(), ProgressLines("simulate")):
        simulation = experiments.simulate(design)
    files = write_simulation(simulation, out, h5ad)
    options = " ".join(f"--{role} {shlex.quote(str(path))}" for role, path in files.items())
    options += " --batch batch" if design.batches > 1 else ""
    say(f"Simulated {design.genes} genes x {design.samples} samples with {len(simulation.edges)} edges. Next:")
    say(f"  ensinfer run {options} --gold-complete --out results")
