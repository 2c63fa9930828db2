"""What the readers produce: the data that methods see, and the labels that they must not."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from ensinfer import storage

# One array of text a column, under its heading; "" is a missing value. Not a data frame, so methods need no pandas.
SampleTable = dict[str, np.ndarray]
Effort = Literal["full", "settled", "economy"]


class Note(NamedTuple):
    """Something that was read, changed or dropped, in words for the user."""

    text: str
    warning: bool = False


class Series(NamedTuple):
    """One time course or pseudotime branch, in time order. Times may tie; series may share samples."""

    name: str
    samples: np.ndarray
    times: np.ndarray


@dataclass(frozen=True)
class GeneTable:
    """One entry a gene in each array. What is not known is "" or -1."""

    symbols: np.ndarray
    chromosomes: np.ndarray
    starts: np.ndarray  # from 0
    ends: np.ndarray  # past the last base
    strands: np.ndarray  # "+" or "-"
    operons: np.ndarray  # genes that are predicted to share a transcript share a number

    @classmethod
    def unknown(cls, genes: int) -> GeneTable:
        text, number = np.full(genes, ""), np.full(genes, -1)
        return cls(text, text, number, number, text, number)

    def take(self, genes: np.ndarray) -> GeneTable:
        return GeneTable(*(column[genes] for column in vars(self).values()))

    def followed_by(self, other: GeneTable) -> GeneTable:
        return GeneTable(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class Cells:
    """The cells behind a data set whose samples are metacells."""

    names: np.ndarray
    metacells: np.ndarray  # each cell's position among the samples
    table: SampleTable

    def in_metacells(self, new_positions: np.ndarray) -> Cells:
        """Those whose metacell has a new position; -1 drops one."""
        metacells = new_positions[self.metacells]
        kept = metacells >= 0
        return Cells(self.names[kept], metacells[kept], _rows(self.table, kept))


def _rows(table: SampleTable, rows: np.ndarray) -> SampleTable:
    return {heading: column[rows] for heading, column in table.items()}


def _new_positions(kept: np.ndarray, count: int) -> np.ndarray:
    positions = np.full(count, -1)
    positions[kept] = np.arange(len(kept))
    return positions


def candidate_pairs(regulators: np.ndarray, has_expression: np.ndarray) -> np.ndarray:
    """Each regulator with each other gene that has expression: the one definition that all models and metrics use."""
    return (regulators[:, None] != np.arange(len(has_expression))) & has_expression


def effort_in(header: dict[str, Any]) -> Effort:
    """Of a stored data set. Format 1 knew two levels."""
    return header.get("effort") or ("economy" if header["economy"] else "full")


@dataclass(frozen=True)
class Dataset:
    genes: list[str]
    samples: list[str]
    expression: np.ndarray  # genes x samples
    regulators: np.ndarray  # ascending positions in `genes`
    series: list[Series] = field(default_factory=list)  # samples in none of them are at steady state
    pseudotime: bool = False  # the series order single cells, rather than follow one culture
    notes: list[Note] = field(default_factory=list)
    effort: Effort = "full"
    priors: np.ndarray | None = None  # regulators x genes, 0 where no edge is known; lent for one run, never stored
    sample_table: SampleTable = field(default_factory=dict)
    gene_table: GeneTable | None = None
    cells: Cells | None = None
    unexpressed: int = 0  # this many of the last genes are regulators without expression, and their rows are 0
    batch: str | None = None  # a heading of the sample table
    group_by: str | None = None  # likewise
    aliases: dict[str, str] = field(default_factory=dict)  # another name, such as a symbol -> the gene's own
    dropped_genes: list[str] = field(default_factory=list)  # known to exist, so never taken for a gene spelt alike
    regulators_listed: bool = False  # a list of TFs was given
    absent_regulators: list[str] = field(default_factory=list)  # on that list, but without usable expression

    @cached_property
    def regulator_names(self) -> list[str]:
        return [self.genes[gene] for gene in self.regulators]

    @property
    def has_expression(self) -> np.ndarray:
        return np.arange(len(self.genes)) < len(self.genes) - self.unexpressed

    @cached_property
    def candidates(self) -> np.ndarray:
        return candidate_pairs(self.regulators, self.has_expression)

    @cached_property
    def assayed(self) -> np.ndarray:
        """Whether each regulator has a prior edge."""
        return np.zeros(len(self.regulators), bool) if self.priors is None else np.any(self.priors, axis=1)

    @cached_property
    def has_binary_priors(self) -> bool:
        return self.priors is not None and bool(np.isin(self.priors, (-1, 0, 1)).all())

    def subset(self, genes: np.ndarray | None = None, samples: np.ndarray | None = None) -> Dataset:
        """By ascending positions, or by masks. A series that is left with a single time is dropped."""
        genes = np.arange(len(self.genes))[slice(None) if genes is None else genes]
        samples = np.arange(len(self.samples))[slice(None) if samples is None else samples]
        regulators = _new_positions(genes, len(self.genes))[self.regulators]
        places = _new_positions(samples, len(self.samples))
        series = []
        for name, members, times in self.series:
            kept = places[members] >= 0
            if len(set(times[kept])) > 1:
                series.append(Series(name, places[members[kept]], times[kept]))
        return replace(
            self,
            genes=[self.genes[gene] for gene in genes],
            samples=[self.samples[sample] for sample in samples],
            expression=self.expression[np.ix_(genes, samples)],
            regulators=regulators[regulators >= 0],
            series=series,
            pseudotime=self.pseudotime and bool(series),
            priors=None if self.priors is None else self.priors[np.ix_(regulators >= 0, genes)],
            sample_table=_rows(self.sample_table, samples),
            gene_table=self.gene_table and self.gene_table.take(genes),
            cells=self.cells and self.cells.in_metacells(places),
            unexpressed=int((~self.has_expression[genes]).sum()),
        )

    def with_regulators(self, names: Sequence[str]) -> Dataset:
        """With further regulators that have no expression. They come last, so all other positions stay."""
        if not names:
            return self
        return replace(
            self,
            genes=[*self.genes, *names],
            expression=np.pad(self.expression, ((0, len(names)), (0, 0))),
            regulators=np.append(self.regulators, len(self.genes) + np.arange(len(names))),
            gene_table=self.gene_table and self.gene_table.followed_by(GeneTable.unknown(len(names))),
            unexpressed=self.unexpressed + len(names),
        )

    def expressed(self) -> Dataset:
        """What the level-1 methods are given."""
        return self.subset(genes=self.has_expression) if self.unexpressed else self

    def save(self, path: Path) -> None:
        header = {
            "genes": self.genes,
            "samples": self.samples,
            "series": [(one.name, one.samples.tolist(), one.times.tolist()) for one in self.series],
            "pseudotime": self.pseudotime,
            "notes": self.notes,
            "effort": self.effort,
            "headings": list(self.sample_table),
            "cell_headings": list(self.cells.table) if self.cells else None,
            "unexpressed": self.unexpressed,
            "batch": self.batch,
            "group_by": self.group_by,
            "regulators_listed": self.regulators_listed,
            "absent_regulators": self.absent_regulators,
        }
        arrays = {"expression": self.expression, "regulators": self.regulators}
        arrays |= {f"sample_column{number}": column for number, column in enumerate(self.sample_table.values())}
        arrays["other_names"] = np.frombuffer(json.dumps([self.aliases, self.dropped_genes]).encode(), np.uint8)
        arrays |= vars(self.gene_table) if self.gene_table else {}
        if self.cells:
            arrays |= {"cells": self.cells.names, "metacells": self.cells.metacells}
            arrays |= {f"cell_column{number}": column for number, column in enumerate(self.cells.table.values())}
        storage.save(path, "dataset", header, arrays)

    @classmethod
    def load(cls, path: Path) -> Dataset:
        with storage.opened(path, "dataset") as (header, arrays):

            def table(prefix: str, headings: list[str]) -> SampleTable:
                return {heading: arrays[f"{prefix}_column{number}"] for number, heading in enumerate(headings)}

            aliases, dropped = json.loads(arrays["other_names"].tobytes()) if "other_names" in arrays else ({}, [])
            gene_table = cells = None
            if "symbols" in arrays:
                gene_table = GeneTable(*(arrays[column.name] for column in fields(GeneTable)))
            if "cells" in arrays:
                cells = Cells(arrays["cells"], arrays["metacells"], table("cell", header["cell_headings"]))
            return cls(
                header["genes"],
                header["samples"],
                arrays["expression"],
                arrays["regulators"],
                [Series(name, np.array(samples), np.array(times)) for name, samples, times in header["series"]],
                header["pseudotime"],
                [Note(*note) for note in header["notes"]],
                effort_in(header),
                sample_table=table("sample", header.get("headings", [])),
                gene_table=gene_table,
                cells=cells,
                unexpressed=header.get("unexpressed", 0),
                batch=header.get("batch"),
                group_by=header.get("group_by"),
                aliases=aliases,
                dropped_genes=dropped,
                regulators_listed=header.get("regulators_listed", False),
                absent_regulators=header.get("absent_regulators", []),
            )


@dataclass(frozen=True)
class Gold:
    """The known edges. An unlabelled regulator was not assayed: its pairs are neither edges nor non-edges."""

    edges: np.ndarray  # regulators x genes, boolean
    labelled: np.ndarray  # ascending positions among the regulators
    notes: list[Note] = field(default_factory=list)
    signs: np.ndarray | None = None  # regulators x genes: 1 activates, -1 represses, 0 not stated; None if none is

    @classmethod
    def empty(cls, regulators: int, genes: int) -> Gold:
        return cls(np.zeros((regulators, genes), bool), np.empty(0, np.int64))

    @property
    def with_edges(self) -> np.ndarray:
        return np.flatnonzero(self.edges.any(axis=1))

    def save(self, path: Path) -> None:
        arrays = {"edges": np.flatnonzero(self.edges), "labelled": self.labelled}
        arrays |= {} if self.signs is None else {"signs": self.signs[self.edges]}
        storage.save(path, "gold", {"shape": self.edges.shape, "notes": self.notes}, arrays)

    @classmethod
    def load(cls, path: Path) -> Gold:
        with storage.opened(path, "gold") as (header, arrays):
            edges, signs = np.zeros(header["shape"], bool), None
            edges.flat[arrays["edges"]] = True
            if "signs" in arrays:
                signs = np.zeros(edges.shape, np.int8)
                signs[edges] = arrays["signs"]
            return cls(edges, arrays["labelled"], [Note(*note) for note in header["notes"]], signs)
