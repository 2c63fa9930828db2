"""Symbols, versions and case; annotations."""

import gzip

import numpy as np
import pytest
from reading import edges_of, random_counts, random_matrix, scaled_and_logged

from ensinfer.errors import InputError
from ensinfer.inputs.annotation import read_annotation
from ensinfer.inputs.names import Names

# start, end, strand, symbol
GENES = [(101, 400, "+", "lacZ"), (421, 700, "+", "lacY"), (1501, 1800, "+", "crp"), (1811, 2000, "-", "fur")]
IDS = [f"b{number:04}" for number in range(1, 5)]


def annotation(kind, attributes, spread=1):
    return "##gff-version 3\n" + "".join(
        f"chr\tx\t{kind}\t{start * spread}\t{end * spread}\t.\t{strand}\t.\t"
        f"{attributes.format(id=name, symbol=symbol)}\n"
        for name, (start, end, strand, symbol) in zip(IDS, GENES, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        annotation("gene", "ID=gene-N{id};Name={symbol};locus_tag=N{id};old_locus_tag=x%2C{id}"),
        annotation("gene", "ID=gene:{id};Name={symbol};Note=a%3Bb") + "##FASTA\n>chr\nACGT\n",
        annotation("gene", 'gene_id "{id}"; gene_name "{symbol}"; note "a; b";'),
        annotation("exon", 'gene_id "{id}"; gene_name "{symbol}";')
        + 'chr\tx\texon\t150\t300\t.\t+\t.\tgene_id "b0001";\n',
        annotation("CDS", "ID={id};gene={symbol}").replace("\n", "\r\n"),
    ],
)
def test_an_annotation_gives_symbols_places_and_operons(load, write, text):
    path = write("genes.gff.gz", gzip.compress(text.encode()))
    matrix = random_matrix([*IDS, "novel"], list("wxyz")).to_csv()
    dataset, gold = load(matrix, tfs="Crp\n", gold="crp,lacZ\nCRP,b0002\n", options={"annotation": path})
    table = dataset.gene_table
    assert list(table.symbols) == ["lacZ", "lacY", "crp", "fur", ""]
    assert (list(table.starts), list(table.ends)) == ([100, 420, 1500, 1810, -1], [400, 700, 1800, 2000, -1])
    assert (list(table.strands), list(table.operons)) == (["+", "+", "+", "-", ""], [0, 0, 1, 2, -1])
    assert edges_of(dataset, gold) == {("b0003", "b0001"), ("b0003", "b0002")}


def test_a_spacious_genome_has_no_operons(write):
    assert set(read_annotation(write("a.gff3", annotation("gene", "ID={id}", spread=20))).genes.operons) == {-1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (annotation("gene", "ID={id}"), "none of its genes"),
        (">chr\nACGT\n", "expected GFF3 or GTF"),
        (b"\xff\xfe", "not UTF-8"),
    ],
)
def test_a_wrong_annotation_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(annotation=text)


def test_a_symbol_column_serves_without_an_annotation(load):
    matrix = random_matrix(IDS, list("wxyz")).rename_axis("gene_id").assign(gene_name=["lacZ", "dup", "dup", ""])
    dataset = load(matrix.to_csv(), tfs="lacZ\ndup\n")
    assert (dataset.regulator_names, list(dataset.gene_table.symbols)) == (["b0001"], ["lacZ", "dup", "dup", ""])


@pytest.mark.parametrize(
    ("genes", "name", "expected"),
    [
        (["ENSG00000141510.17"], "ENSG00000141510", 0),
        (["ENSG00000141510.17"], "ENSG00000141510.9", 0),
        (["AT1G01010"], "At1g01010.2", 0),
        (["Zm00001d027230"], "Zm00001d027230_T001", 0),
        (["AT1G01010.1", "AT1G01010.2"], "AT1G01010", -1),
        (["AC004556.1"], "AC004556.3", -1),
        (["Nkx2"], "Nkx2.5", -1),
        (["Dl", "dl"], "DL", -1),
        (["Dl", "Ubx", "Antp", "wg", "hh", "twi"], "dl", -1),
        (["crp", "fur", "lacZ"], "Crp", 0),
    ],
)
def test_names_match_only_where_one_gene_can_be_meant(genes, name, expected):
    assert Names(genes).find(name) == expected


def test_a_dropped_gene_does_not_pass_to_its_namesake(load):
    matrix = random_matrix(["dl", "Dl", "Aa", "Bb"], list("wxyz"))
    matrix.loc["dl"] = 5.5
    dataset, gold = load(matrix.to_csv(), tfs="dl\nAa\n", gold="TF,target\ndl,Bb\nAa,dl\nAa,Bb\n")
    assert (dataset.regulator_names, edges_of(dataset, gold)) == (["Aa"], {("Aa", "Bb")})


def test_isoforms_are_added_on_request(load):
    counts = random_counts(8).set_axis([f"AT1G0{1 + row // 2}010.{1 + row % 2}" for row in range(8)])
    with pytest.raises(InputError, match=r"several isoforms.*--duplicates sum"):
        load(counts.to_csv(), tfs="AT1G01010\n")
    dataset = load(counts.to_csv(), tfs="AT1G01010\n", options={"duplicates": "sum"})
    np.testing.assert_allclose(dataset.expression, scaled_and_logged(counts.groupby(np.arange(8) // 2).sum()))


def test_an_identifier_joined_to_its_symbol_matches_either(load):
    matrix = random_matrix([f"ENSG0000010000{row}|Abc{row}" for row in range(4)], list("wxyz"))
    assert list(load(matrix.to_csv(), tfs="Abc1\nENSG00000100003\n").regulators) == [1, 3]
