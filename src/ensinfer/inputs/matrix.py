"""An expression matrix as it is in its file, before any check."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ensinfer.inputs.dataset import Note
from ensinfer.inputs.sheets import Sheet, as_column
from ensinfer.inputs.tables import Table
from ensinfer.inputs.values import OnDisk


def sample_numbers(count: int) -> list[str]:
    return [f"sample{number:0{len(str(count))}}" for number in range(1, count + 1)]


@dataclass(frozen=True)
class Matrix:
    source: str
    rows: list[str]
    columns: list[str]
    values: Any  # rows x columns, as an array or a SciPy sparse matrix; or OnDisk, if the genes are the rows
    genes_in_rows: bool | None = None  # None where the format does not say
    corner: str = ""  # the heading above the row names
    time: Table | None = None  # times that came in the same file
    other_names: dict[str, list[str]] = field(default_factory=dict)  # further columns that describe the rows
    sheet: Sheet | None = None  # what the same file says about the samples
    numbered: bool = False  # the file does not name its samples
    features: np.ndarray | None = None  # the rows of `values` that `rows` names, if not all
    notes: list[Note] = field(default_factory=list)

    def transposed(self) -> Matrix:
        """From samples in rows, whose further columns then are a sample table."""
        columns = {title: as_column(cells) for title, cells in self.other_names.items() if title}
        sheet = Sheet(self.source, self.rows, columns) if columns else None
        return replace(self, rows=self.columns, columns=self.rows, values=self.values.T, other_names={}, sheet=sheet)

    def without_row_names(self) -> Matrix:
        """Where what were taken for names are the counts of one more gene."""
        values = np.column_stack([np.array(self.rows, float), self.values])
        return replace(
            self, rows=sample_numbers(len(values)), columns=[self.corner, *self.columns], values=values, numbered=True
        )

    @property
    def by_sample(self) -> Any:
        return self.values if isinstance(self.values, OnDisk) else self.values.T
