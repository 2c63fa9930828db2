"""Genes of a GFF3 or GTF file: their names, their places, and the operons that those suggest."""

import csv
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import GeneTable
from ensinfer.inputs.names import Names, aliases_of
from ensinfer.inputs.tables import require_file
from ensinfer.inputs.text import check_length

COLUMNS = ("chromosome", "source", "kind", "start", "end", "score", "strand", "phase", "attributes")
IDENTIFIERS = ("locus_tag", "gene_id", "ID", "old_locus_tag", "GeneID")
SYMBOLS = ("gene_name", "gene", "gene_symbol", "symbol", "Name")
ATTRIBUTE = re.compile(r'\s*([^\s=;]+)[= ]\s*(?:"([^"]*)"|([^;]*))')
OPERON_GAP = 100  # bases, at most, between neighbours of one transcript
# About half of a bacterium's neighbours on one strand all but touch. In yeast, hardly any do.
TOUCHING_GAP, TOUCHING_SHARE = 50, 0.25


@dataclass(frozen=True)
class Annotation:
    """All genes of a file, by chromosome and start."""

    source: str
    ids: list[str]
    genes: GeneTable
    names: dict[str, list[list[str]]]  # by attribute, the surest first: each gene's values

    def rows_of(self, genes: Sequence[str], *other_names: Sequence[str]) -> np.ndarray:
        """Each gene's row here, or -1. The attribute that matches the most genes is asked first."""
        numbers = [f"\0{row}" for row in range(len(self.ids))]
        indices = [Names(numbers, aliases_of(numbers, column)) for column in self.names.values()]
        found = [index.find_all(names) for names in (genes, *other_names) for index in indices]
        rows = np.full(len(genes), -1)
        for matches in sorted(found, key=lambda matches: -(matches >= 0).sum()):
            rows = np.where((rows < 0) & ~np.isin(matches, rows), matches, rows)
        if (rows < 0).all():
            raise InputError(
                f"{self.source}: none of its genes ({some(self.ids, 3)}) is in the matrix ({some(genes, 3)}). "
                "Is it the annotation that the reads were counted with?"
            )
        return rows

    def table_of(self, rows: np.ndarray) -> GeneTable:
        return self.genes.followed_by(GeneTable.unknown(1)).take(rows)


def read_annotation(path: Path) -> Annotation:
    features = _read_features(path)
    attributes = [_attributes(text) for text in features["attributes"]]
    features["id"] = [_first(one, IDENTIFIERS) or _first(one, SYMBOLS) for one in attributes]
    features["row"] = range(len(features))
    # A gene may come in several parts: its exons, in a file that has no line for genes.
    parts = features[features["id"] != ""].groupby(["id", "chromosome", "strand"], as_index=False)
    genes = parts.agg(start=("start", "min"), end=("end", "max"), row=("row", "first"))
    genes = genes.sort_values("row").drop_duplicates("id").sort_values(["chromosome", "start", "id"])
    if genes.empty:
        raise InputError(f"{path}: has no gene with an ID, gene_id or locus_tag; expected GFF3 or GTF")
    attributes = [attributes[row] for row in genes["row"]]
    ids = genes["id"].tolist()
    symbols = [_first(one, SYMBOLS) for one in attributes]
    table = GeneTable(
        np.array(["" if symbol == name else symbol for symbol, name in zip(symbols, ids, strict=True)]),
        genes["chromosome"].to_numpy(str),
        genes["start"].to_numpy(np.int64) - 1,
        genes["end"].to_numpy(np.int64),
        np.where(genes["strand"].isin(["+", "-"]), genes["strand"].to_numpy(str), ""),
        np.full(len(ids), -1),
    )
    keys = [key for key in (*IDENTIFIERS, *SYMBOLS) if any(key in one for one in attributes)]
    names = {key: [one.get(key, []) for one in attributes] for key in keys}
    return Annotation(str(path), ids, replace(table, operons=predict_operons(table)), names)


def _read_features(path: Path) -> Any:
    """The lines of genes or, failing those, of their parts."""
    import pandas as pd

    require_file(path)
    check_length(path)
    genes, parts = [], []
    try:
        with pd.read_csv(
            path,
            sep="\t",
            names=COLUMNS,
            index_col=False,
            on_bad_lines="skip",
            dtype=str,
            na_filter=False,
            quoting=csv.QUOTE_NONE,
            encoding="utf-8-sig",
            chunksize=100_000,
        ) as chunks:
            for chunk in chunks:
                lines = chunk[~chunk["chromosome"].str.startswith("#")]
                genes.append(lines[lines["kind"].str.endswith("gene")])
                if not any(map(len, genes)):
                    parts.append(lines[lines["kind"].isin(["transcript", "exon", "CDS"])])
        features = pd.concat(genes if any(map(len, genes)) else parts)
        return features.astype({"start": np.int64, "end": np.int64})
    except (ValueError, OverflowError, EOFError, OSError, zlib.error) as error:
        raise InputError(f"{path}: is not a readable GFF3 or GTF file ({error})") from None


def _attributes(text: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, quoted, bare in ATTRIBUTE.findall(text):
        values = [quoted] if quoted else [unquote(value).strip() for value in bare.split(",")]
        if key in ("Dbxref", "db_xref"):
            key, values = "GeneID", [value.removeprefix("GeneID:") for value in values if value.startswith("GeneID:")]
        elif key == "ID":
            values = [re.sub(r"^gene[-:]", "", value) for value in values]
        elif key == "old_locus_tag":  # RefSeq escapes the commas between these
            values = [tag for value in values for tag in value.split(",")]
        if any(values):
            found.setdefault(key, []).extend(values)
    return found


def _first(attributes: dict[str, list[str]], keys: Sequence[str]) -> str:
    return next((attributes[key][0] for key in keys if key in attributes), "")


def predict_operons(genes: GeneTable) -> np.ndarray:
    """Runs of close neighbours on one strand, for genes in order. All -1 unless packed like a bacterium's."""
    in_line = (genes.chromosomes[1:] == genes.chromosomes[:-1]) & (genes.strands[1:] == genes.strands[:-1])
    gaps = genes.starts[1:] - genes.ends[:-1]
    touching = in_line & (np.abs(gaps) <= TOUCHING_GAP)
    if touching.sum() <= TOUCHING_SHARE * in_line.sum():
        return np.full(len(genes.starts), -1)
    return np.append(0, np.cumsum(~(in_line & (gaps <= OPERON_GAP))))
