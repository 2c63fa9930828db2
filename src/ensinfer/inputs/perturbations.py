"""What was done to each sample, from the sample table's columns `perturbed` and `perturbation`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ensinfer.errors import some
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.inputs.names import Names

JOINER = re.compile(r"[+|]")  # between the guides of one entry, as Cell Ranger and others write them
CONTROL_WORDS = (
    r"non.?target(ing|ed)?|no.?target|nt|ntc|wt|wild.?type|ctrl|ctl|control|neg(ative)?|nc|scrambled?|scr|mock|empty"
    r"|vector|ev|untreated|unperturbed|parental|safe.?(harbou?r|targeting)?|intergenic|e?gfp|luc(iferase)?|lacz"
    r"|none|na|n/a|nan|-"
)
CONTROL = re.compile(rf"((sg|sh|si)?({CONTROL_WORDS})[\s_.-]*)+", re.I)
# What surrounds a gene's name in that of a guide or strain, in the order in which it is taken off.
DECORATIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"[\s_.:#-]*(sg|g|gRNA|sgRNA|guide|sh|si)[_-]?\d+$|[\s_.:#-]+\d+$",
        r"^(sg|sh|si|gRNA|sgRNA|guide|delta|del|Δ|∆)[\s_.:-]*",
        r"[\s_.-]+(ko|kd|oe|ox)$|[Δ∆]$",
    )
]
NUMBERED = re.compile(r"([\s_.:#-]*(sg|g|gRNA|sgRNA|guide|human|mouse)?[\s_.:#-]*\d+)+$", re.I)

# The change in a regulator's activity that each kind is expected to make.
KNOCKOUT, UNSTATED = -1.0, 0.0
DOSES = {"knockout": KNOCKOUT, "knockdown": -0.6, "overexpression": 1.0, "": UNSTATED}


@dataclass(frozen=True)
class Target:
    gene: int
    dose: float  # negative for a loss, positive for a gain, 0 if the kind is not stated
    reagent: str  # as written: two guides against one gene need not work alike


@dataclass(frozen=True)
class Perturbation:
    targets: tuple[Target, ...] = ()
    unmatched: tuple[str, ...] = ()  # names of no gene in the data set

    @property
    def is_control(self) -> bool:
        return not (self.targets or self.unmatched)


def _undecorated(name: str) -> list[str]:
    """From the name as written to the barest."""
    spellings = [name]
    for decoration in DECORATIONS:
        spellings += [decoration.sub("", spelling) for spelling in spellings]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling]


def is_control(word: str) -> bool:
    return bool(CONTROL.fullmatch(NUMBERED.sub("", word)))


def gene_meant(name: str, genes: Names) -> str | None:
    """None for a control, "" for an unknown name. WT1 is a gene where there is one; CTRL is always a control."""
    for spelling in _undecorated(name):
        if CONTROL.fullmatch(spelling):
            return None
        if gene := genes.spelling(spelling):
            return gene
    return None if not name or is_control(name) else ""


def _parse(perturbed: str, kinds: str, genes: Names) -> Perturbation:
    entries, stated = perturbed.split(";"), kinds.split(";")
    if len(stated) != len(entries):
        stated = (stated if len(stated) == 1 else [""]) * len(entries)
    targets, unmatched = {}, set()
    for entry, kind in zip(entries, stated, strict=True):
        for name in map(str.strip, JOINER.split(entry)):
            gene = gene_meant(name, genes)
            if gene in genes.positions:
                targets[name] = Target(genes.positions[gene], DOSES[kind], name)
            elif gene is not None:
                unmatched.add(gene or name)
    return Perturbation(tuple(targets[name] for name in sorted(targets)), tuple(sorted(unmatched)))


def _names(dataset: Dataset) -> Names:
    return Names(dataset.genes, dataset.aliases, [*dataset.dropped_genes, *dataset.absent_regulators])


def perturbations_of(dataset: Dataset) -> list[Perturbation]:
    """One for each sample. Without a column `perturbed`, all are controls."""
    if "perturbed" not in dataset.sample_table:
        return [Perturbation()] * len(dataset.samples)
    blank = np.full(len(dataset.samples), "")
    columns = (dataset.sample_table.get(name, blank).tolist() for name in ("perturbed", "perturbation"))
    described = list(zip(*columns, strict=True))
    genes = _names(dataset)
    parsed = {(names, kinds): _parse(names, kinds, genes) for names, kinds in set(described)}
    return [parsed[labels] for labels in described]


def perturbed_genes(perturbations: Sequence[Perturbation]) -> list[int]:
    return sorted({target.gene for perturbation in set(perturbations) for target in perturbation.targets})


def with_perturbed_regulators(dataset: Dataset) -> Dataset:
    """With notes on what was read, and with the perturbed regulators that have no expression row.

    Those are the listed ones or, without a list of TFs, any.
    """
    if not np.any(dataset.sample_table.get("perturbed", "") != ""):
        return dataset
    absent = {name for perturbation in set(perturbations_of(dataset)) for name in perturbation.unmatched}
    if dataset.regulators_listed:
        added = sorted(absent.intersection(dataset.absent_regulators))
    else:  # only a number that is marked as a guide's is taken off: NKX2-1 and SIX1 stay as they are
        added = sorted({re.sub(r"[_.:-](sg|g|gRNA|sgRNA|guide)[_-]?\d+$", "", name) for name in absent})
    dataset = dataset.with_regulators(added)
    return replace(dataset, notes=[*dataset.notes, *_describe(dataset, added)])


def _describe(dataset: Dataset, added: list[str]) -> list[Note]:
    perturbations = perturbations_of(dataset)
    genes = perturbed_genes(perturbations)
    unmatched = sorted({name for perturbation in perturbations for name in perturbation.unmatched})
    controls = sum(perturbation.is_control for perturbation in perturbations)
    regulators = np.isin(genes, dataset.regulators).sum()
    notes = [
        Note(f"Samples perturb {len(genes)} genes, of which {regulators} are regulators; {controls} are controls.")
    ]
    if added:
        notes.append(Note(f"Perturbed, and kept as regulators though they match no expression row: {some(added)}."))
    if unmatched:
        text = f"Perturbed names that match no gene with expression (their samples are no controls): {some(unmatched)}."
        notes.append(Note(text, warning=True))
    if any(target.dose == UNSTATED for perturbation in set(perturbations) for target in perturbation.targets):
        notes.append(Note("Where no 'perturbation' is stated, it is a loss unless the gene's own expression rises."))
    return notes


def responses(dataset: Dataset) -> np.ndarray:
    """The expression that regressions should explain: a gene that was set from outside is back at its usual level."""
    if "perturbed" not in dataset.sample_table:
        return dataset.expression
    is_set = np.zeros(dataset.expression.shape, bool)
    for sample, perturbation in enumerate(perturbations_of(dataset)):
        is_set[[target.gene for target in perturbation.targets], sample] = True
    values = dataset.expression.copy()
    for gene in np.flatnonzero(is_set.any(axis=1) & ~is_set.all(axis=1)):
        values[gene, is_set[gene]] = values[gene, ~is_set[gene]].mean()
    return values
