"""Invented data in the shapes of public files. Each reads as its clean form does."""

from pathlib import Path

import numpy as np
import pytest
from support import load_gold

from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec

CASES = Path(__file__).parent / "cases"
CLEAN = {
    "expression": "clean_expression.tsv",
    "gold": "clean_gold.tsv",
    "time": "clean_samples.tsv",
    "tfs": "clean_tfs.tsv",
}


def read(case, **given):
    files = {"expression": "expression.tsv", "tfs": "tfs.txt"} | given
    spec = DatasetSpec(**{key: CASES / case / name if "." in name else name for key, name in files.items()})
    dataset = load_dataset(spec)
    series = [(one.samples, one.times) for one in dataset.series]
    return dataset.expression, dataset.regulators, series, dataset.pseudotime, load_gold(spec, dataset).edges


@pytest.mark.parametrize(
    ("case", "role", "name", "options"),
    [
        ("counts-salmon", "expression", "salmon.merged.gene_counts.tsv", {}),
        ("counts-star-summary", "expression", "counts.tsv", {}),
        ("geo-series-matrix", "expression", "GSE0_series_matrix.txt.gz", {}),
        ("hdf5-cellranger", "expression", "filtered_feature_bc_matrix.h5", {}),
        ("hdf5-loom", "expression", "expr.loom", {}),
        ("ids-versioned-matrix", "expression", "counts.tsv", {}),
        ("no-row-names", "expression", "expression_data.tsv", {}),
        ("gold-celloracle", "gold", "base_grn.csv", {}),
        ("gold-gmt-pyscenic", "gold", "regulons.gmt", {}),
        ("gold-index-column", "gold", "trn.csv", {}),
        ("gold-sets-no-description", "gold", "targets.gmt", {}),
        ("gold-square-inferelator", "gold", "gold_standard.tsv", {"gold_regulators": "columns"}),
        ("semicolon-edge-list", "gold", "net.csv", {}),
        ("samples-bam-paths", "time", "samples.csv", {}),
        ("sheet-genotype", "time", "coldata.csv", {}),
        ("sheet-group-per-time", "time", "targets.tsv", {}),
        ("sheet-sra-run", "time", "SraRunTable.csv", {}),
        ("sheet-untreated-zero", "time", "coldata.csv", {}),
        ("tfs-is-tf-no", "tfs", "tf_table.tsv", {}),
    ],
)
def test_a_case_reads_as_its_clean_form(case, role, name, options):
    np.testing.assert_equal(read(case, **{role: name}, **options), read(case, **{role: CLEAN[role]}))


def test_time_points_in_the_first_column():
    found, clean = (read("time-points-column", expression=name) for name in ("series.txt", "clean_series.tsv"))
    np.testing.assert_equal(found, clean)
    assert [len(times) for _, times in found[2]] == [12]


def test_a_batch_is_no_pseudotime():
    _, _, series, pseudotime, _ = read("sheet-time-min", time="coldata.tsv")
    assert ([list(times) for _, times in series], pseudotime) == ([[0, 15, 30, 60, 120, 180]] * 2, False)


def test_a_workbook_with_a_far_cell():
    assert load_dataset(DatasetSpec(expression=CASES / "xlsx-far-cell/far.xlsx")).expression.shape == (5, 4)
