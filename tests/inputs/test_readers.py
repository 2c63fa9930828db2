"""Files as users save them: each gives the right values, or a message that names the cause."""

import gzip

import anndata
import numpy as np
import pandas as pd
import pytest
from reading import CLEAN, FRAME, GENES, VALUES, edges_of, said, series_of
from scipy import sparse
from scipy.io import mmwrite

from ensinfer.errors import InputError
from ensinfer.inputs.edge_names import split_edge_names
from ensinfer.inputs.loci import locus_order


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.removeprefix("gene,"),
        CLEAN.removeprefix("gene"),
        "My experiment,,,,\n\n# exported today\n" + CLEAN.replace("\n", ",,\n") + ",,,,\n\n",
        CLEAN.replace("Sox2", ' "Sox2"').replace(",2.25", ", 2.25 "),
        CLEAN + "Total,11,11.75,12.75,15.75\n",
        CLEAN + "T,1.5,4.5,2.5,6.5\n",
        FRAME.T.rename_axis("sample").to_csv(),
        FRAME.iloc[::-1, ::-1].to_csv(),
        FRAME.reset_index().to_csv(),
        FRAME.reset_index().iloc[:, ::-1].to_csv(index=False),
        FRAME.assign(Length=900, Remarks=["checked", "", "", "odd"]).to_csv(),
        "," + CLEAN.replace("\n", "\n,"),
    ],
)
def test_spellings_of_one_matrix(load, text):
    dataset = load(text)
    assert (dataset.genes, dataset.samples) == (GENES, list(FRAME))
    np.testing.assert_array_equal(dataset.expression, VALUES)


def test_a_second_column_of_names_matches_and_can_be_chosen(load):
    text = FRAME.reset_index().set_axis(pd.Index(["E1", "E2", "E3", "E4"], name="id")).to_csv()
    assert load(text, tfs="Sox2\n").regulator_names == ["E1"]
    np.testing.assert_array_equal(load(text, tfs="Sox2\n", options={"gene_column": "gene"}).expression, VALUES)


def test_gzip_and_xlsx(load, tmp_path):
    FRAME.to_excel(tmp_path / "x.xlsx")
    for dataset in (load(gzip.compress(CLEAN.encode()), "x.csv.gz"), load(tmp_path / "x.xlsx")):
        np.testing.assert_array_equal(dataset.expression, VALUES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "x.csv: the file is empty"),
        ("gene,s1,s2\n", "header but no data"),
        ("a\nb\nc\n", "one column only"),
        (CLEAN.replace("1.5", "NA"), "3 of 16 values are missing, as of 'Nanog' in 's2'.*--missing"),
        (CLEAN.replace("2.25", "inf"), "is infinite"),
        (CLEAN.replace("2.25", "high"), "line 2, column 's2': 'high' is not a number"),
        (CLEAN.replace(",6.5", ""), "line 5: 'T' has 3 values"),
        (CLEAN.replace("Klf4", "T"), "gene names occur more than once: 'T'"),
        (CLEAN.replace("s2", "s1"), "sample names occur more than once"),
        (CLEAN.replace("2.25", '"2,250"'), "the comma could be"),
        (CLEAN.partition("\n")[2], "first line holds values"),
        (CLEAN.encode("utf-16"), "is not UTF-8 text"),
    ],
)
def test_faults_of_a_matrix(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_names_stay_text_and_dates_are_flagged(load):
    dataset = load(CLEAN.replace("Sox2", "007").replace("Nanog", "NA").replace("Klf4", "1-Mar"), tfs="007\nNA\n")
    assert dataset.regulator_names == ["007", "NA"]
    assert any(note.warning and "'1-Mar'" in note.text for note in dataset.notes)


def test_other_files_orient_a_matrix_and_say_so(load):
    transposed = FRAME.T.to_csv()
    for dataset in (
        load(transposed, tfs="Sox2\n"),
        load(transposed, time=",PseudoTime\ns1,1\ns2,2\ns3,3\ns4,4\n"),
        load(transposed, gold="Sox2,T\n")[0],
    ):
        np.testing.assert_array_equal(dataset.expression, VALUES)
        assert "Genes are the columns" in said(dataset)


def test_duplicates_merge_on_request_and_constants_go(load):
    dataset = load(CLEAN + "T,1,1,1,1\nFlat,2,2,2,2\n", options={"duplicates": "sum"})
    np.testing.assert_array_equal(dataset.expression[-1], VALUES[-1] + 1)
    assert "Dropped 1 constant genes: 'Flat'" in said(dataset)


def test_counts_are_normalised_once_and_empty_samples_dropped(load):
    counts = (FRAME * 4).astype(int)
    dataset = load(counts.assign(s5=0).to_csv())
    np.testing.assert_allclose(dataset.expression, np.log1p(counts / counts.sum() * counts.sum().median()).sort_index())
    assert "failed libraries (almost no counts): 's5'" in said(dataset)
    again = load(pd.DataFrame(dataset.expression, dataset.genes, dataset.samples).to_csv())
    np.testing.assert_array_equal(again.expression, dataset.expression)


def test_variable_genes_keep_the_tfs_and_emptied_cells_go(load):
    text = "gene,s1,s2,s3,s4,s5\nTF,.1,.2,.1,.2,0\nA,9,1,5,1,0\nB,1,8,1,4,0\nC,3,3,3,3,3.5\n"
    dataset = load(text, tfs="name\nTF\n", options={"variable_genes": 2})
    assert (dataset.genes, dataset.samples) == (["A", "B", "TF"], ["s1", "s2", "s3", "s4"])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_with_layer_gene_column_and_pseudotime(load, tmp_path, form):
    obs = pd.DataFrame({"dpt": [0.3, 0.1, np.inf, 0.2]}, pd.Index(FRAME.columns, dtype=object))
    var = pd.DataFrame(
        {"symbol": FRAME.index.astype(object)}, pd.Index([f"ENSG{n}" for n in range(4)], dtype=object), dtype=object
    )
    data = anndata.AnnData(form(np.eye(4)), obs, var, layers={"logged": form(FRAME.T.to_numpy())})
    data.write_h5ad(path := tmp_path / "x.h5ad")
    dataset = load(path, tfs="Sox2\n", options={"layer": "logged", "gene_column": "symbol", "pseudotime": "dpt"})
    np.testing.assert_array_equal(dataset.expression, VALUES)
    assert series_of(dataset) == [{"s2": 0.1, "s4": 0.2, "s1": 0.3}]
    assert load(path, tfs="Sox2\n").regulator_names == ["ENSG0"]
    with pytest.raises(InputError, match=r"unknown layer 'counts'.*logged"):
        load(path, options={"layer": "counts"})


def test_10x_folder_without_its_antibodies(load, tmp_path):
    counts = (FRAME * 4).astype(int)
    (folder := tmp_path / "tenx").mkdir()
    with gzip.open(folder / "matrix.mtx.gz", "wb") as file:
        mmwrite(file, sparse.coo_matrix(np.vstack([counts, [900, 1, 1, 1]])))
    features = (
        "".join(f"E{n}\t{gene}\tGene Expression\n" for n, gene in enumerate(counts.index))
        + "CD3\tCD3\tAntibody Capture\n"
    )
    (folder / "features.tsv.gz").write_bytes(gzip.compress(features.encode()))
    (folder / "barcodes.tsv").write_text("\n".join(counts.columns))
    np.testing.assert_array_equal(load(folder).expression, load(counts.to_csv()).expression)


def test_gene_net_weaver_series(load):
    dataset = load('"Time"\tG1\tG2\tG3\n\n0.0\t.1\t.5\t.2\n50.0\t.2\t.4\t.1\n\n0.0\t.3\t.3\t.5\n50.0\t.4\t.1\t.2\n')
    assert [list(dataset.expression[0, one.samples]) for one in dataset.series] == [[0.1, 0.2], [0.3, 0.4]]
    assert list(dataset.series[1].times) == [0, 50]


@pytest.mark.parametrize(
    "text",
    [
        "Sox2\nT",
        "TF\nSox2\nT\n",
        '\ufeff"Sox2" \r\n"T"\r\n\r\n',
        ",TF,index\n0,Sox2,0\n1,T,1\n",
        "Sox2,T",
        "SOX2\nt\nAbsent\nT\n",
        '"x"\n"1" "Sox2"\n"2" "T"\n',
    ],
)
def test_spellings_of_one_tf_list(load, text):
    assert load(tfs=text).regulator_names == ["Sox2", "T"]


def test_unmatched_tfs_show_names_from_both_files(load):
    with pytest.raises(InputError, match=r"tfs.txt: none of its names \('ENSG1'\).*x.csv \('Klf4'"):
        load(tfs="ENSG1\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",PseudoTime1,PseudoTime2\ns1,0,0\ns2,1,NA\ns3,,2\ns4,Inf,\n", [{"s1": 0, "s2": 1}, {"s1": 0, "s3": 2}]),
        ("PseudoTime\ns4,0\ns3,1\ns2,1\ns1,2\n", [{"s4": 0, "s2": 1, "s3": 1, "s1": 2}]),
        ("Sample\tSeries\tTime (h)\ns3\ta\t10h\ns1\ta\t1h\ns2\ta\t2 h\ns4\t\t\n", [{"s1": 60, "s2": 120, "s3": 600}]),
        (
            "sample,series,time,replicate\ns1,a,0,1\ns2,a,5,1\ns3,a,0,2\ns4,a,5,2\n",
            [{"s1": 0, "s2": 5}, {"s3": 0, "s4": 5}],
        ),
        (
            "isTs\tprevCol\tdel.t\tcondName\nTRUE\ts1\t5\ts2\nTRUE\tNA\tNA\ts1\nTRUE\ts2\t2\ts4\nTRUE\ts2\t1\ts3\n",
            [{"s1": 0, "s2": 5, "s3": 6}, {"s2": 5, "s4": 7}],
        ),
    ],
)
def test_time_layouts(load, text, expected):
    assert series_of(load(time=text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,time\ns1,0\ns2,1\ns3,2\ns04,3\n", "Only in this file: 's04'. Only in the matrix: 's4'"),
        ("sample,time\ns1,1h\ns2,30\n", "give all a unit"),
        ("sample,time\ns1,1\ns1,2\n", "two different times"),
        ("sample,series,when\ns1,a,1\ns2,a,2\n", "no column 'time'"),
        ("prevCol,del.t,condName\ns2,1,s1\ns1,1,s2\n", "run in a circle"),
        ("prevCol,del.t,condName\nNA,NA,s1\ns1,0,s2\n", "must be a positive number"),
    ],
)
def test_faults_of_a_time_file(load, text, message):
    with pytest.raises(InputError, match=message):
        load(time=text)


@pytest.mark.parametrize(
    "text",
    [
        "Sox2,Klf4\nSox2,Nanog\nT,Klf4\n",
        "Gene1,Gene2,Type\nSOX2,KLF4,+\nSOX2,KLF4,+\nSOX2,NANOG,-\nT,KLF4,+\nT,T,+\nT,Absent,+\n",
        "Klf4\tSox2\nNanog\tSox2\nKlf4\tT\n",
        "target,evidence,TF\nKlf4,chip,Sox2\nNanog,chip,Sox2\nKlf4,chip,T\n",
        "Sox2\tKlf4\t1\nSox2\tNanog\t1\nT\tKlf4\t1\nT\tNanog\t0\n",
        '"Sox2"\t"T"\n"Klf4"\t1\t1\n"Nanog"\t-1\t0\n"T"\t0\t0\n',
        ",Klf4,Nanog,Sox2\nSox2,1,1,\nT,1,,\n",
    ],
)
def test_spellings_of_one_gold_standard(load, text):
    assert edges_of(*load(tfs="Sox2\nT\n", gold=text)) == {("Sox2", "Klf4"), ("Sox2", "Nanog"), ("T", "Klf4")}


def test_lost_edges_are_accounted_for_and_unassayed_regulators_unlabelled(load):
    files = {"tfs": "Sox2\nT\n", "gold": "Sox2,Klf4\nSox2,Klf4\nSox2,Sox2\nSox2,X\nKlf4,Nanog\n"}
    _, gold = load(**files)
    for phrase in ("kept 1 of 5", "1 name a gene without", "1 start at a gene", "1 are self-edges", "1 are repeats"):
        assert phrase in said(gold)
    assert "usable expression ('Sox2 > X')" in said(gold)
    assert list(gold.labelled) == [0]
    assert list(load(**files, options={"gold_complete": True})[1].labelled) == [0, 1]


def test_a_square_matrix_that_could_point_either_way_is_refused(load):
    with pytest.raises(InputError, match="either the rows or the columns"):
        load(gold=",Sox2,T\nSox2,0,1\nT,0,0\n")


def test_edge_names_with_underscores():
    pairs = [(regulator, target) for regulator in ("NF_kB", "p53", "a_b_c") for target in ("x_1", "y", "z_2")]
    assert split_edge_names("table", [f"{a}_{b}" for a, b in pairs]) == pairs


def test_only_locus_tags_give_an_order():
    assert list(locus_order(["b0010", "b0002", "b0007c"])) == [2, 0, 1]
    for prefix in ("BSU0", "AT2G2", "SAOUHSC_0", "BSU_RS0", "Solyc01g00", "Zm00001d02", "Rv"):
        assert list(locus_order([f"{prefix}0020", f"{prefix}0010"])) == [1, 0]
    for prefix in ("ENSG0000", "G", "gene", "Gene_", "TF", "ILMN_1", "CG", "TRINITY_DN", "A_23_P1", "contig"):
        assert not locus_order([f"{prefix}0020", f"{prefix}0010"]).size
