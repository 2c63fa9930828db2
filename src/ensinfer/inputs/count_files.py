"""A folder with one file of counts a sample: HTSeq, STAR, featureCounts, salmon, kallisto or RSEM."""

import re
import zlib
from collections import Counter
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.errors import InputError, some, unknown
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.expression import not_measured
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.numbers import is_number
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table, heading, read_rows
from ensinfer.inputs.text import delimiter_of

# Where a program leaves other files beside its counts; genes before transcripts.
KNOWN_ENDINGS = ("ReadsPerGene.out.tab", "quant.genes.sf", "genes.results", "quant.sf", "abundance.tsv")
SUFFIXES = (".txt", ".tsv", ".csv", ".tab", ".count", ".counts", ".cnt", ".htseq", ".out")
COUNT_HEADINGS = ("numreads", "estcounts", "expectedcount", "count", "counts", "readcount", "rawcount", "reads")
STRANDS = ["unstranded", "stranded_first", "stranded_second"]  # STAR's columns, by the names that GDC gives them
STRANDED = 0.8  # of the reads lie on one strand, in a stranded library


def read_count_files(folder: Path, spec: DatasetSpec) -> Matrix:
    import pandas as pd

    files = _count_files(folder, spec)
    tables = [_read(path) for path in files]
    first = tables[0]
    for path, table in zip(files, tables, strict=True):
        if not table.index.equals(first.index) and not table.index.sort_values().equals(first.index.sort_values()):
            raise InputError(
                f"{path}: does not list the genes of {files[0].name} ({len(table)} against {len(first)} rows). "
                "Count all samples with one annotation, and keep other files out of the folder"
            )
    columns = _count_columns(files, tables, spec.layer)
    counts = pd.concat([table[column] for table, column in zip(tables, columns, strict=True)], axis=1)
    read = f", from their column {columns[0]!r}" if len(first.columns) > 1 and len(set(columns)) == 1 else ""
    notes = [Note(f"Each of {len(files)} files of counts is one sample{read}.")]
    symbols = {title: first[title].fillna("").astype(str).tolist() for title in first if heading(title) == "genename"}
    samples = _sample_names([str(path.relative_to(folder)) for path in files])
    return Matrix(
        str(folder), counts.index.tolist(), samples, counts.to_numpy(float), True, other_names=symbols, notes=notes
    )


def _count_files(folder: Path, spec: DatasetSpec) -> list[Path]:
    others = {path.resolve() for path in spec.files.values()}
    names = {
        path: path.name.removesuffix(".gz")
        for path in sorted([*folder.glob("*"), *folder.glob("*/*")])
        if path.is_file() and path.resolve() not in others and not re.match(r"[.~]|readme", path.name, re.I)
    }
    for ending in KNOWN_ENDINGS:
        if found := [path for path, name in names.items() if name.endswith(ending)]:
            return found
    kinds = {
        path: (path.parent == folder, Path(name).suffix) for path, name in names.items() if name.endswith(SUFFIXES)
    }
    common = Counter(kinds.values()).most_common(1)
    if not common or common[0][1] < 2:
        raise InputError(
            f"{folder}: is a folder, but holds neither 10x's matrix.mtx nor a file of counts for each sample"
        )
    return [path for path, kind in kinds.items() if kind == common[0][0]]


def _read(path: Path) -> Any:
    """A data frame by gene, in which the columns of numbers are numeric."""
    import pandas as pd

    top = Table(str(path), list(islice(read_rows(path), 10)))
    has_header = not any(map(is_number, top.rows[0].cells[1:]))
    if top.width < 2 or len(top.rows) < 2:
        raise InputError(f"{path}: is not a table of genes and counts. Keep other files out of the folder")
    is_star = top.rows[0].cells[0] == "N_unmapped" and top.width == 4
    titles = top.header if has_header else ["gene", *(STRANDS if is_star else map(str, range(2, top.width + 1)))]
    try:
        return pd.read_csv(
            path,
            sep=delimiter_of(path),
            skiprows=top.rows[has_header].line - 1,
            names=titles,
            dtype={titles[0]: str},
            na_values={title: ["", "NA"] for title in titles[1:]},
            keep_default_na=False,
            index_col=False,
            encoding="utf-8-sig",
            low_memory=False,
        ).set_index(titles[0])
    except (ValueError, EOFError, OSError, zlib.error) as error:
        raise InputError(f"{path}: is not a readable table of counts ({error})") from None


def _count_columns(files: list[Path], tables: list[Any], given: str | None) -> list[str]:
    if given is None and all(set(STRANDS) <= set(table) for table in tables):
        sums = np.array([table.loc[~table.index.str.startswith("N_"), STRANDS[1:]].sum() for table in tables])
        sums = sums[sums.sum(axis=1) > 0]
        shares = sums[:, 0] / sums.sum(axis=1)
        is_stranded = [(shares > STRANDED).all(), (shares < 1 - STRANDED).all()]
        given = STRANDS[1 + is_stranded.index(True)] if any(is_stranded) else STRANDS[0]
    chosen = []
    for path, table in zip(files, tables, strict=True):
        titles = list(table.select_dtypes("number"))
        if given is not None and given not in titles:
            raise InputError(f"{path}: {unknown('column', given, titles)}")
        measured = [title for at, title in enumerate(titles) if at not in not_measured(titles)]
        found = [given] if given else [title for title in titles if heading(title) in COUNT_HEADINGS] or measured
        if not found:
            raise InputError(f"{path}: has no column that holds only numbers")
        if len(found) > 1:
            raise InputError(f"{path}: the counts could be in any of the columns {some(found)}. Name one with --layer")
        chosen.append(found[0])
    return chosen


def _sample_names(paths: list[str]) -> list[str]:
    """Without the ending that all share, from its first separator on."""
    paths = [re.sub(r"[._]?ReadsPerGene", ".ReadsPerGene", path.removesuffix(".gz")) for path in paths]
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*map(reversed, paths), strict=False))
    shared = "".join(letters[0] for letters in alike)[::-1]
    ending = re.search(r"[./].*|_[a-z]*(count|htseq|quant|reads).*", shared, re.I)
    return [path.removesuffix(ending[0] if ending else "") for path in paths]
