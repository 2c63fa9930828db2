"""Known edges, outside evidence and TF tables in the forms that databases and labs give them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from reading import edges_of, random_matrix

from ensinfer.errors import InputError
from ensinfer.inputs.frames import as_matrix, as_table
from ensinfer.inputs.loading import load_edges, load_scores
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.pipeline.read import read_expression, read_labels

TFS = "Sox2\nT\n"
EDGES = {("Sox2", "Klf4"), ("Sox2", "Nanog"), ("T", "Klf4")}


def four_rows(header, *cells):
    """The three edges and then a pair that is none."""
    pairs = ("Sox2,Klf4", "Sox2,Nanog", "T,Klf4", "T,Nanog")
    return header + "\n" + "".join(f"{pair},{cell}\n" for pair, cell in zip(pairs, cells, strict=False))


@pytest.mark.parametrize(
    "text",
    [
        four_rows("TF,target,assay,bound", "Y1H,1", "Y1H,1", "Y1H,1", "Y1H,0"),
        four_rows("TF,target,interaction", "Y", "Y", "Y", "N"),
        four_rows("TF,target,lab,EMSA", "a,bound", "a,bound", "b,bound", "b,not bound"),
        four_rows("TF,target,result", "positive", "positive", "positive", "negative"),
        four_rows("TF,target,binding", "+", "+", "+", "-"),
        four_rows("TF,target,target_is_TF", 1, 0, 1),
        four_rows("TF,target,confidence", "A", "B", "C") + "T,Klf4,F\n",
        four_rows("", "Y1H,Y", "Y1H,Y", "Y1H,Y", "Y1H,N"),
        four_rows("TF,target,hit", "x", "x", "x", ""),
        four_rows("TF,target,padj,significant", "0,TRUE", "0.01,TRUE", "0.02,TRUE", "0.6,FALSE"),
        four_rows("TF,target,pvalue", "0", "1e-8", "<0.001"),
        four_rows("TF,target,distance", "0", "-150", "20"),
        four_rows("tf,target,confidence,mor", "A,1", "B,1", "A,-1"),
        "Gene name,Regulator name\nKlf4,Sox2\nNanog,Sox2\nKlf4,T\n",
        ",tf_list\nKlf4,Sox2; T\nNanog,Sox2\nT,\n",
        'regulator,targets\nSox2,"Klf4, Nanog"\nT,Klf4\n',
        "Sox2\tpd\tKlf4\nSox2\tpd\tNanog\nT\tpd\tKlf4\n",
        "Sox2\tpd\tKlf4\tNanog\nT\tpd\tKlf4\n",
        "Sox2\tKlf4\tActivation\t123;456\nSox2\tNanog\tUnknown\t7\nT\tKlf4\tRepression\t8\n",
        "TF,gene,source\nSox2,Klf4,ENCODE\nSox2,Nanog,ReMap\nT,Klf4,ENCODE\n",
        "regulator,Klf4,Nanog,Sox2,T\nSox2,1,1,0,0\nT,1,NA,0,0\n",
    ],
)
def test_forms_of_the_same_edges(load, text):
    assert edges_of(*load(tfs=TFS, gold=text)) == EDGES


def test_omnipath(load):
    header = (
        "source,target,source_genesymbol,target_genesymbol,is_directed,is_stimulation,is_inhibition,consensus_direction"
    )
    rows = [
        "P1,P2,Sox2,Klf4,True,True,False,True",
        "P1,P3,Sox2,Nanog,True,False,True,False",
        "P4,P2,T,Klf4,True,False,False,False",
    ]
    dataset, gold = load(gold="\n".join([header, *rows]))
    assert edges_of(dataset, gold) == EDGES
    assert list(gold.signs[gold.edges]) == [1, -1, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (four_rows("TF,target,effect", "+", "-", "?"), [1, -1, 0]),
        (four_rows("TF,target,mode", "Activation", "repression", "dual"), [1, -1, 0]),
        (four_rows("source,target,weight", "1", "-1", "1"), [1, -1, 1]),
        (four_rows("TF,target,effect", "+", "-", "+") + "T,Klf4,-\n", [1, -1, 0]),
        (",Sox2,T\nKlf4,-1,1\nNanog,1,0\nT,0,0\n", [-1, 1, 1]),
        (four_rows("source,target,weight", "1", "1", "1"), None),
        (four_rows("TF,target,strand", "+", "-", "+"), None),
    ],
)
def test_signs(load, text, expected):
    _, gold = load(tfs=TFS, gold=text)
    assert (None if gold.signs is None else list(gold.signs[gold.edges])) == expected


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        (four_rows("TF,target,pvalue", 0, 0.001, 0.01, 0.7), "--gold-threshold", {"gold_threshold": 0.05}),
        (four_rows("TF,target,p,FDR", "0,0", "0,0.01", "0,0.01", "0.04,0.2"), "'FDR' runs", {"gold_threshold": 0.05}),
        (four_rows("TF,target,score", 0.9, 0.8, -0.7, 0.1), "--gold-threshold", {"gold_threshold": 0.5}),
        (four_rows("TF,target,lab,checked", "a,1", "a,1", "a,1", "a,0"), "--gold-column", {"gold_column": "checked"}),
        (four_rows("TF,target,score", 90, 8, 70), "--gold-column none", {"gold_column": "none"}),
        (
            ",Sox2,T,Klf4,Nanog\nSox2,0,0,1,1\nT,0,0,1,0\nKlf4,0,0,0,0\nNanog,0,0,0,0",
            "--gold-regulators",
            {"gold_regulators": "rows"},
        ),
    ],
)
def test_two_readings_are_refused_until_an_option_decides(load, text, message, options):
    with pytest.raises(InputError, match=message):
        load(gold=text)
    assert edges_of(*load(gold=text, options=options)) == EDGES


def test_headings_are_never_overruled(load):
    text = "regulator,target\nKlf4,Sox2\nNanog,Sox2\nNanog,T\nT,Sox2\n"
    assert edges_of(*load(tfs=TFS, gold=text)) == {("T", "Sox2")}


def test_all_pairs_are_no_gold_standard(load):
    genes = [f"Gn{number}" for number in range(9)]
    text = "TF,target\n" + "".join(f"{tf},{gene}\n" for tf in genes[:3] for gene in genes)
    with pytest.raises(InputError, match="an edge to every gene"):
        load(random_matrix(genes, list("abcd")).to_csv(), gold=text)


def test_numeric_identifiers_make_no_matrix(load):
    matrix = random_matrix(["7157", "4609", "672", "1026"], list("abcd")).to_csv()
    assert edges_of(*load(matrix, gold="7157\t1026\t1\n4609\t672\t1\n4609\t1026\t0\n")) == {
        ("7157", "1026"),
        ("4609", "672"),
    }


@pytest.mark.parametrize(
    ("text", "values", "measured", "signs"),
    [
        ("TF,target\nSox2,Klf4\n", [[1, 0, 0, 0], [0] * 4], [[1, 1, 0, 1], [0] * 4], None),
        ("TF,target,bound\nSox2,Klf4,1\nT,Klf4,0\n", [[1, 0, 0, 0], [0] * 4], [[1, 0, 0, 0]] * 2, None),
        (
            four_rows("TF,target,pval", 0.01, 1, 0.1, "NA"),
            [[2, 0, 0, 0], [1, 0, 0, 0]],
            [[1, 1, 0, 0], [1, 0, 0, 0]],
            None,
        ),
        (
            ",Sox2,T\nKlf4,-2,0\nNanog,NA,3\nSox2,0,0\n",
            [[2, 0, 0, 0], [0, 3, 0, 0]],
            [[1, 0, 0, 0], [1, 1, 1, 0]],
            [-1, 1],
        ),
    ],
)
def test_evidence_knows_what_was_measured(load, write, text, values, measured, signs):
    edges = load_edges(write("e.csv", text), load(tfs=TFS))
    np.testing.assert_allclose(edges.values, values)
    np.testing.assert_array_equal(edges.measured, measured)
    assert (None if edges.signs is None else list(edges.signs[edges.values > 0])) == signs


@pytest.mark.parametrize("text", [four_rows("TF,target,score", -2, 0, 5), ",Sox2,T\nKlf4,-2,5\nNanog,0,NA\n"])
def test_unsigned_scores_keep_their_order_above_missing_pairs(load, write, text):
    scores = load_scores(write("e.csv", text), load(tfs=TFS), signed=False)
    assert 0 == scores[1, 1] < scores[0, 0] < scores[0, 1] < scores[1, 0]


@pytest.mark.parametrize(("tfs", "expected"), [(None, ["AP1", "Flat", "Oct4"]), ("Sox2\nOCT4\nMyc\n", ["OCT4"])])
def test_regulators_without_expression(write, tfs, expected):
    matrix = random_matrix(["Sox2", "Klf4", "Nanog", "Ab", "AB", "Flat"], list("abcd"))
    matrix.loc["Flat"] = 1.5
    text = "TF,target\nSox2,Klf4\nSox2,Oct4\nOct4,Nanog\nAP1,Klf4\nFlat,Klf4\nMyc,Absent\nab,Klf4\n"
    spec = StudySpec(expression="frame", gold=write("gold.csv", text), tfs=tfs and write("tfs.txt", tfs))
    wider, gold = read_labels(spec, read_expression(spec, as_matrix(matrix, spec)))
    assert wider.genes[-wider.unexpressed :] == expected
    assert wider.absent_regulators == (["Myc", "OCT4"] if tfs else [])
    assert (expected[-1], "Nanog") in edges_of(wider, gold)
    assert not gold.edges[~wider.candidates].any()


@pytest.mark.parametrize(
    "text",
    [
        "TF,target\nSox2,Klf4\nSox2,Nanog\nT,Sox2\nT,T\n",
        "Is TF?,Symbol\nYes,Sox2\nNo,Klf4\nyes,T\n",
        "Gene,TF\nSox2,TRUE\nKlf4,FALSE\nT,TRUE\n",
        "Entry\tGene Names\tLength\nP1\tSox2 Sox-2\t319\nP2\tT Bra\t436\nP3\t\t9\n",
        "Entry\tGene Names\nP1\tAbc1 Sox2 F1.2\nP2\tDef2 T\n",
        "Symbol,class\nSox2,TF\nKlf4,non-TF\nT,TF\n",
        "# my list\nSox2\n#Klf4\nT\n",
    ],
)
def test_forms_of_a_tf_table(load, text):
    assert load(tfs=text).regulator_names == ["Sox2", "T"]


def test_a_list_that_hardly_matches_or_could_be_two_is_refused(load):
    matrix = random_matrix([f"Gn{number}" for number in range(300)], list("abcd")).to_csv()
    with pytest.raises(InputError, match=r"only 1 of its 51 names.*--annotation"):
        load(matrix, tfs="Gn1\n" + "".join(f"Other{number}\n" for number in range(50)))
    with pytest.raises(InputError, match="either could be the regulators"):
        load(tfs="Sox2,Klf4\nT,Nanog\n")


def test_a_tf_whose_name_starts_like_a_comment(load):
    matrix = random_matrix(["#x", "Aa", "Bb"], list("abcd")).to_csv()
    dataset, gold = load(matrix, tfs="#x\nAa\n", gold="#x,Bb\nAa,Bb\n")
    assert edges_of(dataset, gold) == {("#x", "Bb"), ("Aa", "Bb")}


def test_objects_are_read_as_files_are(load):
    matrix = random_matrix(["Sox2", "T", "Klf4", "Nanog"], list("abcdef"))
    samples = pd.DataFrame({"organ": list("xxxxyy"), "time": [0, 1, 2, 3, 0, 1]}, matrix.columns)
    known = pd.DataFrame([(*edge, 0.01) for edge in EDGES] + [("T", "Nanog", 0.9)], columns=["TF", "target", "padj"])
    options = {"keep": "organ=x", "gold_threshold": 0.05}
    spec = StudySpec(expression="frame", **options)
    tables = {"tfs": as_table("tfs", ["Sox2", "T"]), "samples": as_table("samples", samples)}
    dataset = read_expression(spec, as_matrix(matrix.reset_index(), spec), **tables)
    dataset, gold = read_labels(spec, dataset, as_table("gold", known))
    from_files, _ = load(matrix.to_csv(), tfs=TFS, gold=known.to_csv(), samples=samples.to_csv(), options=options)
    assert edges_of(dataset, gold) == EDGES
    for field in ("genes", "samples", "expression", "series", "sample_table"):
        np.testing.assert_equal(getattr(dataset, field), getattr(from_files, field))


def test_scores_are_read_with_numpy_alone():
    code = "import sys, ensinfer.inputs.loading; print({'scipy', 'pandas', 'h5py'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
