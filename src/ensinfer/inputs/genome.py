"""Genes' promoters, cut from a FASTA file that stays on disk."""

import gzip
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.annotation import Annotation
from ensinfer.inputs.chromosomes import match_chromosomes
from ensinfer.inputs.dataset import GeneTable, Note
from ensinfer.inputs.peaks import Peaks
from ensinfer.inputs.tables import require_file

# Bases before a gene's start. A promoter ends early at the next gene, but is never shorter than the least.
UPSTREAM, OPERON_UPSTREAM, LEAST_UPSTREAM = 1000, 400, 200
# Where genes lie further apart than a promoter is long, they have untranslated ends, which regulators bind too.
DOWNSTREAM = 100
PEAK_REACH = 10_000  # in such genomes, on either side of the start
BASES = bytes(byte if byte in b"ACGT" else ord("N") for byte in bytes(range(256)).upper())


@dataclass(frozen=True)
class Promoters:
    sequences: list[str]  # of A, C, G, T and N, on the forward strand; empty where no chromatin is open
    of_gene: np.ndarray  # each gene's position among them, or -1; the genes of an operon share one
    notes: list[Note]


@contextmanager
def _indexed(path: Path) -> Iterator[Any]:
    """The index is temporary, as the genome's folder is not ours to write to. So is an unpacked copy of a .gz file."""
    import pyfaidx

    require_file(path)
    with TemporaryDirectory() as folder:
        plain = Path(folder, "genome.fa") if path.suffix.lower() in (".gz", ".bgz") else path
        try:
            if plain != path:
                with gzip.open(path) as packed, plain.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
            fasta = pyfaidx.Fasta(str(plain), indexname=str(Path(folder, "genome.fai")), as_raw=True)
        except (pyfaidx.FastaIndexingError, ValueError, IndexError, EOFError, OSError, zlib.error) as error:
            raise InputError(f"{path}: expected a genome as FASTA, plain or named .gz ({error})") from None
        with fasta:
            yield fasta


def leaders(genes: GeneTable) -> np.ndarray:
    """For genes in order along their chromosomes, the first transcribed gene of each one's operon."""
    rows = np.arange(len(genes.starts))
    if (genes.operons < 0).all():
        return rows
    first, last = (np.searchsorted(genes.operons, genes.operons, side) for side in ("left", "right"))
    return np.where(genes.strands == "-", last - 1, first)


def promoter_windows(genes: GeneTable, with_peaks: bool) -> np.ndarray:
    """Rows of (start, end), for genes in order along their chromosomes."""
    before = np.full(len(genes.starts), PEAK_REACH)
    after = before.copy()
    for chromosome in np.unique(genes.chromosomes):
        rows = np.flatnonzero(genes.chromosomes == chromosome)
        before[rows[1:]] = genes.starts[rows[1:]] - np.maximum.accumulate(genes.ends[rows[:-1]])
        after[rows[:-1]] = genes.starts[rows[1:]] - genes.ends[rows[:-1]]
    is_reverse, is_spacious = genes.strands == "-", np.median(before) > UPSTREAM
    longest = OPERON_UPSTREAM if (genes.operons >= 0).any() else UPSTREAM
    upstream, downstream = np.where(is_reverse, after, before).clip(LEAST_UPSTREAM, longest), 0
    if is_spacious:
        reach, downstream = (PEAK_REACH, PEAK_REACH) if with_peaks else (UPSTREAM, DOWNSTREAM)
        upstream[:] = reach
    starts = np.where(is_reverse, genes.ends - downstream, genes.starts - upstream)
    return np.column_stack([starts, starts + upstream + downstream]).clip(0)


def _cut(sequence: Any, window: np.ndarray, open_intervals: np.ndarray | None) -> str:
    start, end = window
    parts = window[None]
    if open_intervals is not None:
        first, last = np.searchsorted(open_intervals[:, 1], start, "right"), np.searchsorted(open_intervals[:, 0], end)
        parts = open_intervals[first:last].clip(start, end)
    bases = "N".join(sequence[a:b] for a, b in parts.clip(max=len(sequence)).tolist() if a < b)
    return bases.encode("ascii", "replace").translate(BASES).decode()


def _records(path: Path, annotation: Annotation) -> Iterator[tuple[str, Any]]:
    """The chromosomes that the annotation has too, under its names."""
    with _indexed(path) as fasta:
        matched = match_chromosomes(fasta.keys(), str(path), annotation.genes.chromosomes.tolist(), annotation.source)
        yield from ((ours, fasta[theirs]) for theirs, ours in matched.items())


def read_promoters(genome: Path, annotation: Annotation, genes: Sequence[str], peaks: Peaks | None = None) -> Promoters:
    table, rows = annotation.genes, annotation.rows_of(genes)
    rows = np.where((rows >= 0) & (table.strands[rows] != ""), leaders(table)[rows], -1)
    windows, wanted = promoter_windows(table, peaks is not None), np.unique(rows[rows >= 0])
    intervals = {}
    if peaks:
        matched = match_chromosomes(peaks.intervals, peaks.source, table.chromosomes.tolist(), annotation.source)
        intervals = {ours: peaks.intervals[theirs] for theirs, ours in matched.items()}
    found: dict[int, str] = {}
    for chromosome, sequence in _records(genome, annotation):
        here = table.chromosomes == chromosome
        if table.starts[here].max() >= len(sequence):
            raise InputError(
                f"{genome}: {chromosome!r} has {len(sequence):,} bases, but {annotation.source} has a gene at "
                f"{table.starts[here].max() + 1:,}. Are they of one assembly, and is the file complete?"
            )
        if not sequence[: min(len(sequence), 1000)].replace("-", "N").isalpha():  # an index would count these as bases
            raise InputError(f"{genome}: {chromosome!r} has spaces or digits among its bases. Remove them")
        if not peaks or chromosome in intervals:
            found |= {row: _cut(sequence, windows[row], intervals.get(chromosome)) for row in wanted[here[wanted]]}
    if not any(sequence.strip("N") for sequence in found.values()):
        cause = f"no peak of {peaks.source} is near a gene" if peaks else "no gene has a strand and bases before it"
        raise InputError(f"{genome}: gives no promoter, as {cause}")

    places = {row: place for place, row in enumerate(sorted(found))}
    of_gene = np.array([places.get(row, -1) for row in rows])
    notes = [Note(f"{(of_gene >= 0).sum()} of {len(genes)} genes have one of {len(places)} promoters.")]
    if absent := sorted({table.chromosomes[row] for row in wanted if row not in found}):
        files = f"{genome} or {peaks.source}" if peaks else genome
        notes.append(Note(f"Genes on {some(absent)} have no promoter: not found in {files}.", warning=True))
    return Promoters([found[row] for row in places], of_gene, notes)
