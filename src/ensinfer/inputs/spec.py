"""Which files make up a data set, and how to read them."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ensinfer.settings import CommaList, Settings

FILE_ROLES = ("expression", "tfs", "time", "gold")


class DatasetSpec(Settings):
    source: str | None = Field(None, description="A public data set, by name, in place of files.")
    expression: Path | None = Field(None, description="Expression matrix: CSV, TSV, .gz, .xlsx, .h5ad or 10x folder.")
    tfs: Path | None = Field(None, description="Candidate regulators, one a line. Without it, every gene is one.")
    time: Path | None = Field(None, description="PseudoTime.csv, meta_data.tsv or a sheet of sample, series, time.")
    gold: Path | None = Field(None, description="Known edges, as an edge list or a matrix.")
    gold_complete: bool = Field(False, description="Regulators with no gold edge truly have none (simulations).")
    orientation: Literal["auto", "genes_in_rows", "genes_in_columns"] = Field(
        "auto", description="Auto matches the other files' names against both axes."
    )
    normalise: Literal["auto", "counts", "log", "none"] = Field(
        "auto",
        description="Counts: equal library sizes, then log1p. Auto does that if all values are counts.",
    )
    duplicates: Literal["refuse", "sum", "mean"] = Field("refuse", description="How to merge rows of one gene name.")
    variable_genes: int | None = Field(None, ge=1, description="Keep this many most variable genes, and the TFs.")
    effort: Literal["auto", "full", "economy"] = Field(
        "auto", description="Economy pools cells and runs cheaper methods. Auto does that on genome-scale data only."
    )
    layer: str | None = Field(None, description="The .h5ad layer to read in place of X; 'raw' for .raw.")
    gene_column: str | None = Field(
        None, description="The column, of a table or of .h5ad var, with gene names; for 10x, 'id'."
    )
    pseudotime: Annotated[list[str], CommaList] = Field(
        [], description="The .h5ad obs columns with pseudotime, one a branch."
    )

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        if (self.source is None) == (self.expression is None):
            raise ValueError("give either 'expression' (your own file) or 'source' (a public data set)")
        if self.time and self.pseudotime:
            raise ValueError("give either 'time' or 'pseudotime', not both")
        return self

    @property
    def files(self) -> dict[str, Path]:
        return {role: path.expanduser() for role in FILE_ROLES if (path := getattr(self, role))}
