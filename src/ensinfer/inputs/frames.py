"""Python objects as the readers' tables, so that they pass the same checks as files."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ensinfer.errors import InputError, some
from ensinfer.inputs.expression import Matrix
from ensinfer.inputs.loading import read_expression
from ensinfer.inputs.single_cell import from_anndata
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table


def as_matrix(given: Any, spec: DatasetSpec) -> Matrix:
    if isinstance(given, str | os.PathLike):
        return read_expression(Path(given), spec)
    if hasattr(given, "var_names"):
        return from_anndata("expression", given, spec)
    if not isinstance(given, pd.DataFrame):
        raise InputError(f"expression: expected a DataFrame, an AnnData or a file, not {type(given).__name__}")
    if text := [name for name, kind in given.dtypes.items() if not pd.api.types.is_numeric_dtype(kind)]:
        raise InputError(f"expression: the columns {some(text)} are not numeric; names belong in the index")
    rows, columns = ([str(name).strip() for name in names] for names in given.axes)
    return Matrix(
        "expression", rows, columns, given.to_numpy(np.float64, na_value=np.nan), corner=str(given.index.name or "")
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
