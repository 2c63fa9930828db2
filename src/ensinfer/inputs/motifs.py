"""Binding motifs from a MEME or JASPAR file, or from JASPAR itself, and the regulators that they belong to."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.inputs.names import Names
from ensinfer.inputs.tables import require_file
from ensinfer.inputs.text import lines_of

JASPAR_RELEASE = "JASPAR2024"
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
MATRIX_ROW = re.compile(rf"([ACGT])?[\s:|\[]*((?:{NUMBER.pattern}(?:\s+|(?=\])|$))+)\]?", re.I)


@dataclass(frozen=True)
class Motif:
    title: str  # its identifier and name
    frequencies: np.ndarray  # positions x (A, C, G, T); rows sum to 1


@dataclass(frozen=True)
class Motifs:
    of_regulator: list[list[Motif]]
    notes: list[Note]


def _motif(title: str, counts: np.ndarray) -> Motif:
    return Motif(title, counts / counts.sum(axis=1, keepdims=True))


def read_motifs(path: Path) -> list[Motif]:
    """MEME has a row for each position under `MOTIF`; JASPAR has one for each base under `>`."""
    require_file(path)
    records: list[tuple[int, str, list[re.Match[str]]]] = []
    for number, line in enumerate(map(str.strip, lines_of(path)), 1):
        if line.startswith((">", "MOTIF")):
            records.append((number, line, []))
        elif records and line.startswith("letter-probability"):  # it may follow a matrix of log-odds
            records[-1][2].clear()
        elif records and (row := MATRIX_ROW.fullmatch(line)):
            records[-1][2].append(row)
    if not records:
        raise InputError(f"{path}: has no line that starts with 'MOTIF' or '>'; expected motifs as MEME or JASPAR")
    motifs = []
    for number, line, matches in records:
        title, by_base = line.removeprefix(">").removeprefix("MOTIF").strip(), line.startswith(">")
        rows = [row[2].split() for row in sorted(matches, key=lambda row: (row[1] or "").upper())]
        counts = np.array(rows if len({len(row) for row in rows}) == 1 else [[]], float)
        counts = counts.T if by_base else counts
        if counts.shape[1] != 4 or not np.isfinite(counts).all() or counts.min() < 0 or not counts.any(axis=1).all():
            layout = "four equally long rows, for A, C, G and T" if by_base else "a row of four for each position"
            raise InputError(f"{path}, line {number}: the motif {title!r} needs counts or frequencies: {layout}")
        motifs.append(_motif(title, counts))
    return motifs


class _Owners:
    """The regulators that a motif's title names: `MA0099.3 FOS::JUN`, `M00001_2.00 ABF1`, `AHR_HUMAN.H11MO.0.B`."""

    def __init__(self, dataset: Dataset) -> None:
        self.genes = Names.of(dataset)
        self.rows = {name: row for row, name in enumerate(dataset.regulator_names)}

    def of(self, title: str) -> set[int]:
        genes = set()
        for word in re.split(r"::|[\s,;/()]+", title):
            spellings = [one for one in (word, word.split(".")[0], word.split("_")[0]) if not one.isdecimal()]
            genes.add(next(filter(None, map(self.genes.spelling, spellings)), ""))
        return {self.rows[gene] for gene in genes if gene in self.rows}


def _from_jaspar(owners: _Owners) -> tuple[list[Motif], str]:
    """The core collection's latest versions, of the taxonomic group that names the most regulators."""
    from pyjaspar import jaspardb

    database = jaspardb(release=JASPAR_RELEASE)
    # Fetching every motif takes seconds, so the names are listed first.
    listed = database.conn.execute(
        "SELECT BASE_ID, MAX(VERSION), NAME, VAL FROM MATRIX JOIN MATRIX_ANNOTATION USING (ID) "
        "WHERE COLLECTION = 'CORE' AND TAG = 'tax_group' GROUP BY BASE_ID ORDER BY BASE_ID"
    ).fetchall()
    named = {(group, owner) for *_, name, group in listed for owner in owners.of(name)}
    groups = Counter(sorted(group for group, _ in named))
    chosen = max(groups, key=groups.__getitem__, default="any species")
    motifs = []
    for identifier, version, name, group in listed:
        if group == chosen and owners.of(name):
            counts = database.fetch_motif_by_id(f"{identifier}.{version}").counts
            motifs.append(_motif(f"{identifier}.{version} {name}", np.array([counts[base] for base in "ACGT"]).T))
    database.conn.close()
    return motifs, f"{JASPAR_RELEASE} ({chosen})"


def load_motifs(source: Path | None, dataset: Dataset) -> Motifs:
    """From a file or, without one, from JASPAR."""
    owners, regulators = _Owners(dataset), dataset.regulator_names
    if source:
        motifs, name = read_motifs(source), str(source)
        if not any(owners.of(motif.title) for motif in motifs):
            raise InputError(
                f"{source}: no motif ({some((motif.title for motif in motifs), 3)}) is named after a regulator "
                f"({some(regulators, 3)}), or after its symbol in the annotation"
            )
    elif dataset.gene_table and (dataset.gene_table.operons >= 0).any():
        # Names such as crp would find the motifs of a fly.
        motifs, name = [], "JASPAR, which has none for bacteria"
    else:
        motifs, name = _from_jaspar(owners)
    of_regulator: list[list[Motif]] = [[] for _ in regulators]
    for motif in motifs:
        for owner in owners.of(motif.title):
            of_regulator[owner].append(motif)
    unmatched = [regulator for regulator, own in zip(regulators, of_regulator, strict=True) if not own]
    notes = [Note(f"{len(regulators) - len(unmatched)} of {len(regulators)} regulators have a motif in {name}.")]
    if unmatched:
        notes.append(Note(f"Without a motif: {some(unmatched)}.", warning=len(unmatched) == len(regulators)))
    if unused := [motif.title for motif in motifs if not owners.of(motif.title)]:
        notes.append(Note(f"Motifs that name no regulator: {some(unused)}."))
    return Motifs(of_regulator, notes)
