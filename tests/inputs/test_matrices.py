"""Counts, layouts of expression, and limits."""

import gzip
import os
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from reading import CLEAN, random_counts, random_matrix, said, scaled_and_logged
from scipy import sparse
from scipy.io import mmwrite

from ensinfer.errors import InputError
from ensinfer.inputs import single_cell, text, values
from ensinfer.inputs.frames import as_matrix
from ensinfer.inputs.full_matrix import read_full_matrix
from ensinfer.inputs.spec import DatasetSpec

COUNTS = random_counts()
NUMBERS = np.arange(len(COUNTS)) * 37 + 900


def as_anndata(counts, form=sparse.csr_matrix, **var):
    frame = pd.DataFrame(var, counts.index.rename(None), dtype=object)
    return anndata.AnnData(form(counts.T.to_numpy(np.float32)), pd.DataFrame(index=counts.columns), frame)


@pytest.mark.parametrize(
    "frame",
    [
        COUNTS.assign(GeneID=NUMBERS, width=NUMBERS, baseMean=0.5, log2FoldChange=-1.5, stat=2.5, padj=np.nan),
        COUNTS.assign(biotype="protein_coding", chromosome_name=["1", "X"] * 15, gene_length=NUMBERS),
        pd.concat([COUNTS.add_suffix("_count"), (COUNTS / 7).add_suffix("_fpkm")], axis=1),
        pd.concat([COUNTS, COUNTS[:3].set_axis(["no_feature", "too_low_aQual", "N_unmapped"]) * 99]),
        COUNTS.assign(Total=COUNTS.sum(axis=1), mean_wt=COUNTS.mean(axis=1), sd=COUNTS.std(axis=1)),
        COUNTS.T.rename_axis("sample").assign(genotype="wt", batch=[1, 2] * 4),
    ],
)
def test_what_is_not_data_is_left_out(load, frame):
    np.testing.assert_allclose(load(frame.to_csv(), tfs="Gn00\n").expression, scaled_and_logged(COUNTS))


def test_unnamed_rows_of_counts_lose_no_gene(load):
    counts = COUNTS.rename({"Gn00": "Abc"})
    dataset = load(counts.T.to_csv(index=False), tfs="Abc\nGn01\n")
    np.testing.assert_allclose(dataset.expression, scaled_and_logged(counts))


def test_unlogged_values_are_scaled_and_logged_unless_told_otherwise(load):
    estimated = COUNTS * 1.0137
    np.testing.assert_allclose(load(estimated.to_csv()).expression, scaled_and_logged(estimated))
    np.testing.assert_allclose(load(estimated.to_csv(), options={"normalise": "none"}).expression, estimated)


@pytest.mark.parametrize("mark", [".", ",", " "])
def test_thousands_separators_are_never_misread(load, mark):
    with pytest.raises(InputError, match="no thousands separators"):
        load(COUNTS.map(lambda count: f"{count:,}".replace(",", mark)).to_csv(sep=";"))


def test_empty_droplets_do_not_set_the_scale(load):
    cells = random_counts(samples=20)
    empty = pd.DataFrame(np.random.default_rng(0).poisson(0.5, (30, 300)), cells.index).add_prefix("drop")
    dataset = load(pd.concat([cells, empty], axis=1).to_csv())
    np.testing.assert_allclose(dataset.expression, scaled_and_logged(cells))
    assert "Dropped 300 empty droplets" in said(dataset)


def test_variable_genes_allow_for_the_mean(load):
    generator = np.random.default_rng(0)
    means = np.geomspace(0.1, 5000, 2000)[:, None] * np.ones(40)
    varying = np.arange(1200, 2000, 16)
    means[varying] *= np.exp(generator.normal(0, 0.4, (50, 40)))
    counts = pd.DataFrame(generator.poisson(means), [f"Gn{number:04}" for number in range(2000)]).add_prefix("s")
    assert len(set(load(counts.to_csv(), options={"variable_genes": 50}).genes) & set(counts.index[varying])) >= 45


def test_a_few_missing_values_are_filled_or_dropped(load):
    matrix = random_matrix(list(COUNTS.index), list(COUNTS))
    matrix.iloc[0, -1] = matrix.iloc[1, :5] = np.nan
    dataset = load(matrix.to_csv())
    assert dataset.expression[0, -1] == pytest.approx(matrix.iloc[0].mean())
    assert "Dropped 1 genes with missing values: 'Gn01'. Filled 1 missing values" in said(dataset)
    assert load(matrix.to_csv(), options={"missing": "drop"}).genes == list(matrix.index[2:])
    with pytest.raises(InputError, match="6 of 240 values are missing"):
        load(matrix.to_csv(), options={"missing": "refuse"})


def test_a_lone_table_of_samples_by_genes_is_never_a_network_of_samples(load):
    matrix = random_matrix(
        [f"Abc{number}" for number in range(12)], [f"leaf{letter}" for letter in "ABCDEFGH"]
    ).rename_axis(None)
    assert load(matrix.to_csv()).genes == sorted(matrix.index)
    with pytest.raises(InputError, match=r"could be its rows.*--orientation"):
        load(matrix.T.to_csv())
    assert load(matrix.add_suffix("_rep1").T.to_csv()).genes == sorted(matrix.index)
    assert load(matrix.T.to_csv(), options={"orientation": "genes_in_columns"}).genes == sorted(matrix.index)


def htseq(counts):
    return counts.to_csv(sep="\t", header=False) + "__no_feature\t99999\n"


def star(counts):
    columns = pd.concat([counts + 9, counts // 50, counts], axis=1)
    return "N_unmapped\t9\t9\t9\nN_noFeature\t9\t999999\t9\n" + columns.to_csv(sep="\t", header=False)


def feature_counts(counts):
    table = pd.DataFrame({"Chr": "1;1", "Start": "5;9", "Length": NUMBERS, f"{counts.name}.bam": counts})
    return '# Program:featureCounts v2; Command:"featureCounts" "-a"\n' + table.rename_axis("Geneid").to_csv(sep="\t")


def salmon(counts):
    table = pd.DataFrame({"Length": NUMBERS, "TPM": counts / 3, "NumReads": counts * 1.0})
    return table.rename_axis("Name")[:: 1 if counts.name < "lib004" else -1].to_csv(sep="\t")


@pytest.mark.parametrize(
    ("name", "writer"),
    [
        ("{}.counts.txt", htseq),
        ("{}_ReadsPerGene.out.tab", star),
        ("{}_counts.tsv", feature_counts),
        ("{}/quant.sf", salmon),
    ],
)
def test_a_folder_of_count_files(load, tmp_path, name, writer):
    for sample, counts in COUNTS.items():
        (path := tmp_path / "counts" / name.format(sample)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(writer(counts))
    (tmp_path / "counts/README.txt").write_text("Counted in May.")
    dataset = load(tmp_path / "counts")
    assert dataset.samples == list(COUNTS)
    np.testing.assert_allclose(dataset.expression, scaled_and_logged(COUNTS))
    path.write_text(writer(counts.rename({"Gn03": "Other"})))
    with pytest.raises(InputError, match="does not list the genes"):
        load(tmp_path / "counts")


def test_geo_characteristics_are_the_sample_table(load):
    head = '!Series_title\t"A study"\n!Sample_characteristics_ch1\t' + "\t".join(['"organ: root"', '"organ: leaf"'] * 4)
    body = COUNTS.rename_axis("ID_REF").to_csv(sep="\t")
    dataset = load(
        f"{head}\n!series_matrix_table_begin\n{body}!series_matrix_table_end\n", options={"keep": "organ=leaf"}
    )
    assert dataset.samples == list(COUNTS)[1::2]


def test_stock_cell_ranger_output_repeats_symbols(load, tmp_path):
    (folder := tmp_path / "outs/filtered_feature_bc_matrix").mkdir(parents=True)
    mmwrite(folder / "matrix.mtx", sparse.coo_matrix(COUNTS[:4]))
    (folder / "features.tsv").write_text("E2\tTbce\nE1\tTbce\nE3\tSox2\nE4\tT\n")
    (folder / "barcodes.tsv").write_text("\n".join(COUNTS))
    dataset = load(tmp_path, tfs="E1\n")
    assert (dataset.genes, dataset.regulator_names) == (["E2", "Sox2", "T", "Tbce"], ["Tbce"])


def test_peaks_and_antibodies_are_not_genes(load, tmp_path):
    counts = pd.concat([COUNTS, COUNTS[:2].set_axis(pd.Index(["chr1:100-600", "CD3"], dtype=object))])
    as_anndata(counts, feature_types=["Gene Expression"] * 31 + ["Antibody Capture"]).write_h5ad(tmp_path / "x.h5ad")
    np.testing.assert_allclose(load(tmp_path / "x.h5ad").expression, scaled_and_logged(COUNTS))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("x.h5ad", np.asarray),
        ("x.h5ad", sparse.csr_matrix),
        ("x.h5ad", sparse.csc_matrix),
        ("x.zarr", sparse.csr_matrix),
    ],
)
def test_a_file_read_in_blocks_gives_the_same(load, tmp_path, monkeypatch, name, form):
    monkeypatch.setattr(single_cell, "MOST_IN_MEMORY", 10)
    monkeypatch.setattr(values, "BLOCK", 7)
    counts = random_counts(samples=30)
    counts.iloc[5] = 3
    data, path = as_anndata(counts.iloc[::-1, np.random.default_rng(0).permutation(30)], form), tmp_path / name
    data.write_zarr(path) if path.suffix == ".zarr" else data.write_h5ad(path)
    expected = scaled_and_logged(counts.drop("Gn05"))
    np.testing.assert_allclose(load(path).expression, expected)
    with_constant = scaled_and_logged(counts)
    for given in (None, data, counts, *([anndata.read_h5ad(path, backed="r")] if path.suffix == ".h5ad" else [])):
        spec = DatasetSpec(expression=path)
        full = read_full_matrix(spec, ["Gn07", "Absent", "GN01"], None if given is None else as_matrix(given, spec))
        assert (len(list(full.values.blocks())), list(full.found)) == (5, [True, False, True])
        np.testing.assert_allclose(full.values.dense(), with_constant.loc[["Gn07", "Gn01"], full.samples], rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.csv.gz", gzip.compress(b"a" * 2000), "line past the limit"),
        ("x.csv.gz", gzip.compress(CLEAN.encode())[:-20], "damaged or cut short"),
        ("x.csv.gz", gzip.compress(b"a,b\n" * 2000), "limit of 1,000 lines"),
        ("x.h5", b"text", "not a readable HDF5"),
        ("x.h5ad", b"text", "not a readable .h5ad"),
        ("x.xlsx", b"text", "not a readable .xlsx"),
        ("x.rds", b"text", ".rds files are not read"),
        ("x.txt", b'!Series_title\t"A"\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\n', "has no values"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_files_that_cannot_be_read_are_named(load, monkeypatch, name, content, message):
    monkeypatch.setattr(text, "LONGEST_LINE", 1000)
    monkeypatch.setattr(text, "MOST_LINES", 1000)
    with pytest.raises(InputError, match=message):
        load(content, name)


def test_a_pipe_is_read_as_a_file_is(load):
    source, sink = os.pipe()
    os.write(sink, COUNTS.to_csv().encode())
    os.close(sink)
    np.testing.assert_allclose(load(Path(f"/dev/fd/{source}")).expression, scaled_and_logged(COUNTS))
    os.close(source)
