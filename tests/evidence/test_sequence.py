import gzip
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from support import dataset_of

from ensinfer.errors import InputError
from ensinfer.evidence.motifs import motif_layers
from ensinfer.evidence.occupancy import Scanner
from ensinfer.inputs.annotation import read_annotation
from ensinfer.inputs.chromosomes import match_chromosomes
from ensinfer.inputs.genome import Promoters, read_promoters
from ensinfer.inputs.motifs import Motif, Motifs, load_motifs, read_motifs
from ensinfer.inputs.peaks import read_peaks

MEME = """MEME version 4

ALPHABET= ACGT

Background letter frequencies
A 0.25 C 0.25 G 0.25 T 0.25

MOTIF M1_2.00 g001
letter-probability matrix: alength= 4 w= 2 nsites= 4 E= 0
 0.75 0.25 0 0
 0.0 0.0 5e-1 0.5
URL none
"""
JASPAR = ">MA1.1\tg000::G002\nA  [ 3 0 ]\nC  [ 1 0]\nG  [0 2 ]\nT  [ 0 2 ]\n"


def random_bases(count, seed=0):
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), count))


def annotation_of(write, *genes, chromosome="1"):
    lines = [f"{chromosome}\t.\tgene\t{a + 1}\t{b}\t.\t{strand}\t.\tID={name}\n" for name, a, b, strand in genes]
    return read_annotation(write("genes.gff3", "".join(lines)))


BASES = random_bases(9000)
SPACED = ("a", 1500, 2000, "+"), ("b", 2500, 3000, "+"), ("c", 3300, 4000, "-"), ("d", 4700, 5000, "-")


def test_promoters_end_at_the_next_gene_and_names_of_chromosomes_are_matched(write):
    lines = "\n".join(BASES[start : start + 60].lower() for start in range(0, len(BASES), 60))
    genome = write("genome.fa.gz", gzip.compress(f">chrUn\nACGT\n>chrI some words\n{lines}\n".encode()))
    promoters = read_promoters(genome, annotation_of(write, *SPACED), ["c", "x", "a", "b"])
    assert promoters.of_gene.tolist() == [2, -1, 0, 1]
    assert promoters.sequences == [BASES[500:1500], BASES[2000:2500], BASES[4000:4700]]


def test_an_operon_has_the_promoter_of_its_first_gene(write):
    genes = ("a", 1000, 2000, "+"), ("b", 2010, 3000, "+"), ("c", 3300, 4000, "-"), ("d", 4005, 5000, "-")
    promoters = read_promoters(write("genome.fa", f">1\n{BASES}\n"), annotation_of(write, *genes), list("abcd"))
    assert [promoters.sequences[at] for at in promoters.of_gene] == [BASES[600:1000]] * 2 + [BASES[5000:5400]] * 2


def test_peaks_keep_the_open_parts(write):
    peaks = read_peaks(write("peaks.bed", "track name=x\nchr1\t1400\t1600\nchr1\t6e+02\t700\nchr1\t650\t800\n"))
    promoters = read_promoters(write("genome.fa", f">1\n{BASES}\n"), annotation_of(write, *SPACED), ["a", "b"], peaks)
    assert promoters.sequences == [f"{BASES[600:800]}N{BASES[1400:1500]}", ""]
    with pytest.raises(InputError, match="line 2"):
        read_peaks(write("bad.bed", "chr1\t1\t5\nchr1\t9\t7\n"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f">NC_001133.9\n{BASES}", "share no chromosome"),
        (">1\nACGT", "one assembly"),
        (BASES, "expected a genome"),
        (f">1\nAC GT{BASES}", "spaces"),
    ],
    ids=["names", "short", "no header", "spaces"],
)
def test_a_wrong_genome_is_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_promoters(write("genome.fa", text), annotation_of(write, *SPACED), ["a"])


def test_x_is_ten_only_where_there_is_no_x():
    assert match_chromosomes(["chrX", "chrM"], "", ["10", "X", "MT"], "") == {"chrX": "X", "chrM": "MT"}
    assert match_chromosomes(["chrIX", "chrX"], "", ["chr09", "chr10"], "") == {"chrIX": "chr09", "chrX": "chr10"}


@pytest.mark.parametrize(("text", "owners"), [(MEME, [0, 1, 0]), (JASPAR, [1, 0, 1])], ids=["meme", "jaspar"])
def test_motif_files(write, text, owners):
    path = write("motifs.txt", text)
    assert read_motifs(path)[0].frequencies.tolist() == [[0.75, 0.25, 0, 0], [0, 0, 0.5, 0.5]]
    motifs = load_motifs(path, dataset_of(np.zeros((3, 2))))
    assert [len(own) for own in motifs.of_regulator] == owners
    assert "Without a motif" in motifs.notes[1].text
    with pytest.raises(InputError, match="needs counts"):
        read_motifs(write("cut.txt", text.replace(" 0.5\n", "\n").replace("T  [ 0 2 ]", "")))


def test_jaspar_is_the_default_and_keeps_to_one_group_of_species():
    dataset = replace(dataset_of(np.zeros((4, 2))), genes=["YEL009C", "PHO4", "ABF1", "x"], aliases={"GCN4": "YEL009C"})
    motifs = load_motifs(None, dataset)
    assert [len(own) for own in motifs.of_regulator] == [1, 1, 1, 0]  # plants have an ABF1 too
    assert "CACGTG" in "".join("ACGT"[base] for base in motifs.of_regulator[1][0].frequencies.argmax(axis=1))


def test_the_scan_is_the_sum_over_all_sites_of_both_strands():
    sequences = [random_bases(40), "", "ACG", f"{random_bases(20, 1)}N{random_bases(9, 2)}"]
    motifs = [np.random.default_rng(width).dirichlet(np.ones(4), width) for width in (9, 3, 4, 13)]
    scanner = Scanner(sequences)

    def summed(odds, sequence):
        sites = (sequence[start : start + len(odds)] for start in range(len(sequence) - len(odds) + 1))
        return sum(
            odds[np.arange(len(odds)), list(map("ACGT".index, site))].prod() for site in sites if "N" not in site
        )

    def other_strand(sequence):
        return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))

    expected = [
        [(summed(odds, one) + summed(odds, other_strand(one))) / 2 for one in sequences]
        for odds in map(scanner.odds, motifs)
    ]
    assert np.allclose(scanner.scan(motifs), expected, rtol=1e-4)


def test_planted_sites_are_found_and_trusted_unless_co_expression_speaks_against_them():
    generator = np.random.default_rng(0)
    words, module = [random_bases(9, seed) for seed in range(1000, 1005)], np.arange(300) % 6
    has_site = (generator.random(300) < 0.6) & (module < 5)
    sequences = [random_bases(200, gene) + (words[module[gene]] if has_site[gene] else "") for gene in range(300)]
    promoters = Promoters(sequences, np.arange(300), [])
    motifs = Motifs([[Motif(word, np.eye(4)[list(map("ACGT".index, word))])] for word in words] + [[]], [])
    noise = generator.normal(size=(300, 30))
    (layer, _), _ = motif_layers(
        dataset_of(noise + generator.normal(size=(6, 30))[module], range(6)), promoters, motifs
    )
    is_target = np.arange(6)[:, None] == module
    assert layer.measured.any(axis=1).tolist() == [True] * 5 + [False]
    without_site = layer.measured & ~has_site
    assert roc_auc_score(is_target[without_site], layer.values[without_site]) > 0.9
    assert layer.origin.trust > 0.8
    other_modules = generator.normal(size=(6, 30))[np.arange(300) // 50]
    assert motif_layers(dataset_of(noise + 2 * other_modules, range(6)), promoters, motifs)[0][0].origin.trust == 0
    assert motif_layers(dataset_of(noise, range(6)), promoters, motifs)[0][0].origin.trust > 0.7
