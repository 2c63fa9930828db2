"""Python objects as the readers' tables, so that they pass the same checks as files."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ensinfer.errors import InputError, some, unknown
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.expression import not_measured
from ensinfer.inputs.formats import read_expression_file
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.single_cell import from_anndata
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table


def as_matrix(given: Any, spec: DatasetSpec) -> Matrix:
    if isinstance(given, str | os.PathLike):
        return read_expression_file(Path(given).expanduser(), spec)
    if hasattr(given, "var_names"):
        return from_anndata("expression", given, spec)
    if not isinstance(given, pd.DataFrame):
        raise InputError(f"expression: expected a DataFrame, an AnnData or a file, not {type(given).__name__}")
    titles = [str(name).strip() for name in given.columns]
    text = [at for at, kind in enumerate(given.dtypes) if not pd.api.types.is_numeric_dtype(kind)]
    if stray := [titles[at] for at in text if pd.to_numeric(given.iloc[:, at], errors="coerce").notna().mean() > 0.75]:
        raise InputError(f"expression: the columns {some(stray)} are not numeric, though most of their cells are")
    left_out = sorted({*text, *not_measured(titles)})
    measured = [at for at in range(len(titles)) if at not in left_out]
    others = {
        titles[at]: [str(cell).strip() for cell in given.iloc[:, at].astype(object).fillna("")] for at in left_out
    }
    corner, rows = str(given.index.name or ""), [str(name).strip() for name in given.index]
    if spec.gene_column or (text and isinstance(given.index, pd.RangeIndex)):
        corner = spec.gene_column or titles[text[0]]
        if corner not in others:
            raise InputError(f"expression: {unknown('column', corner, others)}")
        rows = others.pop(corner)
    notes = [Note(f"Columns of annotation were not read as values: {some(others)}.")] if others else []
    values = given.iloc[:, measured].to_numpy(np.float64, na_value=np.nan)
    return Matrix(
        "expression", rows, [titles[at] for at in measured], values, corner=corner, other_names=others, notes=notes
    )


def as_table(role: str, given: Any) -> Table:
    """A file, a DataFrame, a Series, or an iterable of names or of rows. An index of names counts as a column."""
    if isinstance(given, Table):
        return given
    if isinstance(given, str | os.PathLike):
        return Table.read(Path(given))
    if isinstance(given, pd.Series) and role == "time":
        given = given.to_frame("pseudotime")
    if isinstance(given, pd.DataFrame):
        frame = (
            given
            if pd.api.types.is_integer_dtype(given.index)
            else given.rename_axis(given.index.name or "").reset_index()
        )
        rows = [frame.columns, *frame.astype(object).where(frame.notna(), "").itertuples(index=False)]
    else:
        rows = [row if isinstance(row, tuple | list | np.ndarray) else [row] for row in given]
    if not rows:
        raise InputError(f"{role}: is empty")
    return Table.of(role, rows)
