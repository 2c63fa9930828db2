"""Which files make up a data set, and how to read them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ensinfer.settings import Settings

FILE_ROLES = ("expression", "tfs", "time", "gold", "samples", "annotation")
TF_LISTS = ("human", "mouse")


def _split(given: Any, commas: str) -> Any:
    items = [given] if isinstance(given, str | int | float) else given
    if not isinstance(items, list | tuple):
        return given
    return [part.strip() for item in items for part in re.split(commas, str(item)) if part.strip()]


def _conditions(given: Any) -> Any:
    if isinstance(given, Mapping):
        lists = {column: values if isinstance(values, list) else [values] for column, values in given.items()}
        given = [f"{column}={value}" for column, values in lists.items() for value in values]
    return _split(given, r",(?=[^,=]+=)")


Columns = Annotated[list[str], BeforeValidator(lambda given: _split(given, ","))]


class DatasetSpec(Settings):
    source: str | None = Field(None, description="A public data set, by name, in place of files.")
    expression: Path | None = Field(
        None, description="Expression: a table, .h5ad, .h5, .loom, .zarr, a 10x folder or a folder of count files."
    )
    tfs: Path | None = Field(
        None, description="Candidate regulators: a list, a table, 'human' or 'mouse'. Without it, every gene is one."
    )
    time: Path | None = Field(None, description="PseudoTime.csv, meta_data.tsv or a sheet of sample, series, time.")
    gold: Path | None = Field(None, description="Known edges, as an edge list, a matrix or GMT.")
    samples: Path | None = Field(None, description="A sample table with any columns. An .h5ad brings its obs.")
    annotation: Path | None = Field(None, description="GFF3 or GTF, for gene symbols, positions and operons.")
    batch: str | None = Field(None, description="A column of the sample table whose differences are not evidence.")
    group_by: str | None = Field(None, description="A column of cell types or organs, to compare activity between.")
    keep: Annotated[list[str], BeforeValidator(_conditions)] = Field(
        [], description="COLUMN=VALUE: use these samples only. Repeat it for several."
    )
    responsive: str | None = Field(None, description="Keep the genes that respond to this column, and the TFs.")
    variable_genes: int | None = Field(None, ge=1, description="Keep this many most variable genes, and the TFs.")
    effort: Literal["auto", "full", "settled", "economy"] = Field(
        "auto",
        description="Settled stops each method once its ranking has. Economy also pools cells, and leaves out "
        "costly methods. Auto goes by the data's size.",
    )
    gold_complete: bool = Field(False, description="Regulators with no gold edge truly have none (simulations).")
    gold_column: str | None = Field(
        None, description="The column of the known edges with a flag, score or p-value; 'none' if every row is an edge."
    )
    gold_threshold: float | None = Field(
        None, description="A known edge has a p-value of at most this, or a score of at least this magnitude."
    )
    gold_regulators: Literal["auto", "rows", "columns", "first", "second"] = Field(
        "auto", description="Where the regulators are: a matrix's rows or columns, or a list's first or second names."
    )
    orientation: Literal["auto", "genes_in_rows", "genes_in_columns"] = Field(
        "auto", description="Auto matches the other files' names against both axes."
    )
    normalise: Literal["auto", "counts", "log", "none"] = Field(
        "auto", description="Counts: equal library sizes, then log1p. Auto does that unless the values look logged."
    )
    duplicates: Literal["refuse", "sum", "mean"] = Field("refuse", description="How to merge rows of one gene name.")
    missing: Literal["auto", "fill", "drop", "refuse"] = Field(
        "auto", description="Missing values: fill with the gene's mean, or drop the gene. Auto fills a few."
    )
    layer: str | None = Field(
        None, description="The layer to read in place of X ('raw' for .raw), or the column of per-sample count files."
    )
    gene_column: str | None = Field(
        None, description="The column, of a table or of .h5ad var, with gene names; for 10x, 'id'."
    )
    tf_column: str | None = Field(None, description="The column of the TF table that names the regulators.")
    sample_column: str | None = Field(None, description="The column of the sample table that names the samples.")
    time_column: Columns = Field([], description="The column with the time; two, such as day,hour, add up; or 'none'.")
    series_columns: Columns = Field([], description="The columns that tell time series apart, besides the replicate.")
    replicate_column: str | None = Field(None, description="The column with the replicate.")
    perturbed_column: str | None = Field(None, description="The column with each sample's perturbed genes.")
    perturbation_column: str | None = Field(None, description="The column with knockout, knockdown or overexpression.")
    pseudotime: Columns = Field([], description="The columns of obs or the sample table with pseudotime, one a branch.")
    sample_kind: Literal["auto", "bulk", "cells"] = Field(
        "auto", description="Whether timed samples are bulk or single cells. Auto takes many sparse ones as cells."
    )

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        if (self.source is None) == (self.expression is None):
            raise ValueError("give either 'expression' (your own file) or 'source' (a public data set)")
        if self.time_column and self.pseudotime:
            raise ValueError("give either 'time_column' or 'pseudotime', not both")
        if faulty := [condition for condition in self.keep if "=" not in condition]:
            raise ValueError(f"keep {faulty[0]!r}: expected COLUMN=VALUE")
        return self

    @property
    def tf_list(self) -> str | None:
        """The public list that `tfs` names, unless a file has that name."""
        name = str(self.tfs).casefold()
        return name if self.tfs and name in TF_LISTS and not self.tfs.is_file() else None

    @property
    def files(self) -> dict[str, Path]:
        """The user's own files, by role."""
        roles = [role for role in FILE_ROLES if not (role == "tfs" and self.tf_list)]
        return {role: path.expanduser() for role in roles if (path := getattr(self, role))}
