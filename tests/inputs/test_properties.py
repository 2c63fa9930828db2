"""One study, written in forms drawn at random from those that are accepted, always reads back the same."""

import gzip
import itertools
import random

import numpy as np
import pandas as pd
import pytest
from reading import edges_of, random_matrix, series_of
from support import load_gold

from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec

IDS = [f"ENSMUSG{number:011}" for number in range(101, 116)]
SYMBOLS = {name: f"Abc{number}" for number, name in enumerate(IDS)}
DESIGN = pd.DataFrame(itertools.product(["wt", "mut"], [1, 2], [0, 30, 120]), columns=["factor", "rep", "time"])
DESIGN.index = [f"{factor}-{rep}-m{time}" for factor, rep, time in DESIGN.to_numpy()]
MATRIX = random_matrix(IDS, DESIGN.index)
TFS = IDS[:4]
EDGES = {(tf, IDS[4 + (3 * row + step) % 11]) for row, tf in enumerate(TFS) for step in range(3)}


def save(frame, path, draw, header=True):
    """As one of the programs that people use would."""
    if draw.random() < 0.1:
        frame.to_excel(path := path.with_suffix(".xlsx"), index=False, header=header, startrow=draw.randrange(3))
        return path
    separator = draw.choice(",\t;")
    decimal = draw.choice(".,") if separator == ";" else "."
    text = frame.to_csv(index=False, header=header, sep=separator, decimal=decimal, quoting=draw.choice([0, 1]))
    text = draw.choice(["", "\ufeff", "# made by a script\n", "\n"]) + text + draw.choice(["", "\n\n"])
    content = text.replace("\n", draw.choice(["\n", "\r\n"])).encode()
    path = path.with_suffix(draw.choice([".txt", ".csv", ".txt.gz"]))
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def shuffled(frame, draw, axis=0):
    return frame.sample(frac=1, axis=axis, random_state=draw.randrange(1000))


def expression_table(draw, spell_sample):
    matrix = shuffled(shuffled(MATRIX, draw), draw, 1).rename(columns=spell_sample)
    matrix.insert(0, draw.choice(["gene_name", "Symbol"]), matrix.index.map(SYMBOLS))
    if draw.random() < 0.5:
        matrix[draw.choice(["Length", "padj", "entrez_id"])] = range(700, 715)
    return (
        matrix.rename(index=draw.choice(["{}", "{}.4"]).format).rename_axis(draw.choice(["", "gene_id"])).reset_index()
    )


def sample_sheet(draw):
    sheet = DESIGN.assign(
        time=DESIGN.time.map(draw.choice([int, "{} min".format, "T{}".format, lambda time: f"{time / 60}h"]))
    )
    sheet.columns = [
        draw.choice(titles) for titles in (["genotype", "series", "diet"], ["rep", "Replicate"], ["time", "Time point"])
    ]
    if draw.random() < 0.5:
        sheet["RIN"] = np.linspace(7, 9.2, 12).round(1)
    return shuffled(shuffled(sheet.rename_axis(draw.choice(["sample", "Run"])).reset_index(), draw), draw, 1)


def gold_table(draw, spell):
    pairs = pd.DataFrame(
        [(spell(tf), spell(gene), (tf, gene) in EDGES) for tf in TFS for gene in IDS[4:]], columns=[*"abc"]
    )
    form = draw.choice(["list", "flags", "matrix"])
    if form == "matrix":
        axes = draw.sample("ab", 2)
        return pairs.pivot(index=axes[0], columns=axes[1], values="c").astype(int).rename_axis("").reset_index()
    flags = dict(zip((True, False), draw.choice([(1, 0), ("yes", "no"), ("bound", "not bound")]), strict=True))
    table = pairs[pairs.c].drop(columns="c") if form == "list" else pairs.assign(c=pairs.c.map(flags))
    first, second = draw.choice([("TF", "target"), ("source", "target"), ("Regulator name", "Gene name")])
    table = table.rename(columns={"a": first, "b": second, "c": "bound"}).assign(assay="ChIP")
    return shuffled(shuffled(table, draw), draw, 1)


@pytest.mark.parametrize("seed", range(60))
def test_any_accepted_forms_give_the_same_study(tmp_path, seed):
    draw = random.Random(seed)
    spellings = [str, SYMBOLS.get, lambda name: SYMBOLS[name].upper(), "{}.2".format]
    spell_sample = draw.choice([str, "bam/{}.bam".format, lambda name: name.replace("-", ".")])
    tfs = pd.DataFrame({draw.choice(["TF", "Gene symbol"]): map(draw.choice(spellings), TFS)})
    spec = DatasetSpec(
        expression=save(expression_table(draw, spell_sample), tmp_path / "expression", draw),
        tfs=save(tfs, tmp_path / "tfs", draw, header=draw.random() < 0.5),
        gold=save(gold_table(draw, draw.choice(spellings)), tmp_path / "gold", draw),
        **{draw.choice(["time", "samples"]): save(sample_sheet(draw), tmp_path / "sheet", draw)},
    )
    dataset = load_dataset(spec)
    np.testing.assert_array_equal(dataset.expression, MATRIX.rename(columns=spell_sample)[dataset.samples])
    assert [name[:18] for name in dataset.regulator_names] == TFS
    assert {(tf[:18], gene[:18]) for tf, gene in edges_of(dataset, load_gold(spec, dataset))} == EDGES
    expected = [sorted(one.time.rename(spell_sample).items()) for _, one in DESIGN.groupby(["factor", "rep"])]
    assert sorted(sorted(one.items()) for one in series_of(dataset)) == sorted(expected)
