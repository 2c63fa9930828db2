"""Perturbed time courses, steady states and differentiating cells, measured with noise."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ensinfer import parallel
from ensinfer.kernels.kinetics import integrate
from ensinfer.simulate.design import Design
from ensinfer.simulate.interventions import Intervention, bulk_interventions, guide_library
from ensinfer.simulate.network import Kinetics, random_kinetics

SETTLING = 600.0  # minutes
DIFFERENTIATION = 1000.0
FORK = 0.3  # of the way through it
DRIFT = 0.5  # of a perturbation, at each time point
STAGES = 50
LINEAGES = 200
CELL_STATE = 0.25  # of a perturbation: how the cells of a screen differ whatever their guide


@dataclass(frozen=True)
class Simulation:
    genes: list[str]
    regulators: list[str]
    samples: list[str]
    values: Any  # genes x samples: an array of intensities, or a sparse matrix of counts
    time: list[tuple[Any, ...]]  # a sample sheet or pseudotime table, with its header
    edges: list[tuple[str, str, str]]
    sample_table: dict[str, list[str]] = field(default_factory=dict)  # perturbed, perturbation and batch, if any

    @property
    def sample_rows(self) -> list[Any]:
        """The sample table with a column of names, under its header."""
        columns = {"sample": self.samples} | self.sample_table
        return [tuple(columns), *zip(*columns.values(), strict=True)]

    @property
    def has_time(self) -> bool:
        return any(row[-1] != "" for row in self.time[1:])


@dataclass(frozen=True)
class Measured:
    values: Any
    time: list[tuple[Any, ...]]
    interventions: list[Intervention]  # one a sample
    batches: np.ndarray


class Organism:
    """A network at rest, and the cultures grown from it."""

    def __init__(self, design: Design, generator: np.random.Generator) -> None:
        self.design = design
        self.kinetics: Kinetics = random_kinetics(design, generator)
        self.no_drive = np.zeros(design.transcripts + design.regulators)
        self.switched = generator.random(design.regulators) < design.hidden
        self.mrna, self.protein = np.full(design.transcripts, 0.5), np.full(design.regulators, 0.5)
        # A regulator acts only on targets whose threshold is near its level, as evolution would have it.
        mistuning = generator.lognormal(0, design.mistuning, len(self.kinetics.regulator))
        for _ in range(3):
            self.kinetics.threshold[:] = (self.protein[self.kinetics.regulator] * mistuning).clip(0.02, 1)
            integrate(self.kinetics, self.mrna, self.protein, self.no_drive, SETTLING, 0.0, generator)
        shape = (design.programmes, design.transcripts)
        self.programmes = 0.3 * self.mrna * generator.normal(size=shape) * (generator.random(shape) < 0.4)
        further = generator.integers(design.transcripts, size=design.genes - design.transcripts)
        self.transcript_of = np.concatenate([np.arange(design.transcripts), further])

    def perturbation(self, generator: np.random.Generator, only_regulators: bool = False) -> np.ndarray:
        """A push on some transcripts, on the unseen programmes, and on some switched proteins, which no mRNA shows."""
        design = self.design
        chances = np.full(design.transcripts, design.perturbed)
        chances[design.regulators :] *= 0 if only_regulators else 1 - design.specific
        pushed = generator.random(design.transcripts) < chances
        switched = self.switched & (generator.random(len(self.switched)) < 2 * design.perturbed)
        pushes = pushed * (generator.random(design.transcripts) - self.mrna)
        pushes += generator.normal(size=design.programmes) @ self.programmes
        return np.concatenate([pushes, switched * generator.normal(size=len(switched))])

    def drive(self, intervention: Intervention) -> np.ndarray:
        drive = self.no_drive.copy()
        drive[list(intervention.regulators)] = intervention.push(self.mrna)
        return drive

    def grow(self, phases: list[tuple[np.ndarray, float]], generator: np.random.Generator) -> np.ndarray:
        """Genes x phases: the mRNA after each (drive, minutes), starting from a noisy rest."""
        mrna, protein, levels = self.mrna.copy(), self.protein.copy(), []
        for drive, minutes in [(self.no_drive, SETTLING / 4), *phases]:
            integrate(self.kinetics, mrna, protein, drive, float(minutes), self.design.noise, generator)
            levels.append(mrna.astype(np.float32))
        return np.array(levels[1:]).T[self.transcript_of]


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _batch_factors(design: Design) -> np.ndarray:
    """Genes x batches. They have their own generator, so that the same cultures can be measured with and without."""
    spread = design.batch_effect * (design.batches > 1)
    return np.random.default_rng([design.seed, 1]).lognormal(0, spread, (design.genes, design.batches))


def _bulk(organism: Organism, generator: np.random.Generator) -> Measured:
    """Each perturbation acts for the first half of its series and is then lifted."""
    design = organism.design
    plans, sheet = [], []
    for name in _numbered("P", design.series):
        drive, steps = organism.perturbation(generator), design.time_points - 1
        phases = [(drive if step < steps / 2 else organism.no_drive, design.interval) for step in range(steps)]
        if design.programmes:  # a culture keeps changing as it grows
            drifts = np.cumsum([organism.perturbation(generator) for _ in phases], axis=0) * DRIFT
            phases = [(push + drift, minutes) for (push, minutes), drift in zip(phases, drifts, strict=True)]
        for replicate in _numbered(f"{name}r", design.replicates):
            plans.append([(organism.no_drive, 0.0), *phases])
            points = _numbered(f"{replicate}_t", design.time_points)
            sheet += [(sample, replicate, f"{step * design.interval:g}") for step, sample in enumerate(points)]
    for name in _numbered("steady", design.steady):
        plans.append([(organism.perturbation(generator), SETTLING)])
        sheet.append((name, "", ""))
    targeted = bulk_interventions(design, generator)
    interventions = [Intervention()] * len(sheet) + targeted
    plans += [[(organism.drive(intervention), SETTLING)] for intervention in targeted]
    sheet += [(name, "", "") for name in _numbered("culture", len(targeted))]
    batches = np.repeat(np.arange(len(plans)) % design.batches, [len(plan) for plan in plans])

    cultures = list(zip(plans, generator.spawn(len(plans)), strict=True))
    levels = np.hstack(list(parallel.each(lambda culture: organism.grow(*culture), cultures)))
    error = design.measurement_noise
    measured = levels * generator.lognormal(0, error, levels.shape) + generator.normal(0, error / 8, levels.shape)
    measured = measured.clip(0) * _batch_factors(design)[:, batches]
    if design.scale == "log":
        measured = np.log2(measured * generator.lognormal(6, 1, (design.genes, 1)) + 20)
    return Measured(measured.round(4), [("sample", "series", "time"), *sheet], interventions, batches)


class Sequencer:
    """Turns single cells' mRNA into counts."""

    def __init__(self, organism: Organism, generator: np.random.Generator) -> None:
        self.design = organism.design
        abundance = generator.lognormal(0, 1, self.design.genes)
        abundance *= self.design.depth / (abundance * organism.mrna[organism.transcript_of]).mean()
        self.abundance = abundance[:, None] * _batch_factors(self.design)
        self.batches = np.arange(self.design.cells) % self.design.batches
        self.runs = np.array_split(np.arange(self.design.cells), min(LINEAGES, self.design.cells))

    def count(self, levels: np.ndarray, run: int, generator: np.random.Generator) -> Any:
        from scipy.sparse import csc_array

        cells, dropout = self.runs[run], self.design.dropout
        expected = levels * self.abundance[:, self.batches[cells]] * generator.lognormal(0, 0.3, len(cells))
        missed = generator.random(expected.shape) * (dropout + (1 - dropout) * expected) < dropout
        return csc_array((generator.poisson(expected) * ~missed).astype(np.int32))


def _screen(organism: Organism, generator: np.random.Generator) -> Measured:
    """Perturb-seq: each cell has one guide, and a state of its own."""
    from scipy.sparse import hstack

    design = organism.design
    library = guide_library(design, generator)
    guides = [library[number] for number in generator.integers(len(library), size=design.cells)]
    sequencer = Sequencer(organism, generator)
    generators = generator.spawn(len(sequencer.runs))

    def sequence(run: int) -> Any:
        own = generators[run]
        drives = [
            organism.drive(guides[cell]) + CELL_STATE * organism.perturbation(own, only_regulators=True)
            for cell in sequencer.runs[run]
        ]
        return sequencer.count(np.hstack([organism.grow([(drive, SETTLING)], own) for drive in drives]), run, own)

    counts = hstack(list(parallel.each(sequence, range(len(generators)))), format="csc")
    sheet = [("sample", "series", "time"), *((cell, "", "") for cell in _numbered("cell", design.cells))]
    return Measured(counts, sheet, guides, sequencer.batches)


def _single_cells(organism: Organism, generator: np.random.Generator) -> Measured:
    """Signals on the regulators rise along a shared trunk, then differently on each branch."""
    from scipy.sparse import hstack

    design = organism.design
    trunk, *fates = (organism.perturbation(generator, only_regulators=True) for _ in range(design.branches + 1))
    sequencer = Sequencer(organism, generator)
    progress = np.arange(1, STAGES + 1) / STAGES
    sizes = [len(run) for run in sequencer.runs]
    generators = generator.spawn(len(sizes))

    def lineage(number: int) -> tuple[Any, np.ndarray]:
        own = generators[number]
        # Cells also differ in ways that have nothing to do with their fate.
        quirk, fate = 0.5 * organism.perturbation(own, only_regulators=True), fates[number % design.branches]
        drives = [quirk + trunk * min(at / FORK, 1) + fate * max(at - FORK, 0) / (1 - FORK) for at in progress]
        stages = own.integers(STAGES, size=sizes[number])
        levels = organism.grow([(drive, DIFFERENTIATION / STAGES) for drive in drives], own)[:, stages]
        return sequencer.count(levels, number, own), progress[stages]

    counts, times = zip(*parallel.each(lineage, range(len(sizes))), strict=True)
    time, branch = np.concatenate(times), np.repeat(np.arange(len(sizes)) % design.branches, sizes)
    estimated = (time + generator.normal(0, 0.03, design.cells)).round(5)
    table = [
        (
            cell,
            *(estimated[at] if time[at] <= FORK or branch[at] == fate else "NA" for fate in range(design.branches)),
        )
        for at, cell in enumerate(_numbered("cell", design.cells))
    ]
    sheet = [("", *_numbered("PseudoTime", design.branches)), *table]
    return Measured(hstack(counts, format="csc"), sheet, [Intervention()] * design.cells, sequencer.batches)


def simulate(design: Design) -> Simulation:
    generator = np.random.default_rng(design.seed)
    organism = Organism(design, generator)
    is_targeted = any(design.targeted.values())
    cells = _screen if is_targeted else _single_cells
    measured = (cells if design.cells else _bulk)(organism, generator)
    regulators = _numbered("TF", design.regulators)
    genes, kinetics = regulators + _numbered("G", design.genes - design.regulators), organism.kinetics
    edges = [
        (genes[kinetics.regulator[edge]], genes[target], "+" if kinetics.activates[edge] else "-")
        for target, transcript in enumerate(organism.transcript_of)
        for edge in range(kinetics.first_edge[transcript], kinetics.first_edge[transcript + 1])
        if kinetics.regulator[edge] != target
    ]
    table = {}
    if is_targeted:
        table["perturbed"] = [intervention.label(regulators) for intervention in measured.interventions]
        table["perturbation"] = [intervention.kind for intervention in measured.interventions]
    if design.batches > 1:
        table["batch"] = [f"batch{number + 1}" for number in measured.batches]
    samples = [row[0] for row in measured.time[1:]]
    return Simulation(genes, regulators, samples, measured.values, measured.time, sorted(edges), table)
