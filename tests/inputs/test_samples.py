"""Sample sheets: joining them, their times and series, and the options that use their columns."""

import itertools

import anndata
import numpy as np
import pandas as pd
import pytest
from reading import random_matrix, said, series_of

from ensinfer.errors import InputError
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec

SAMPLES = [f"s{number:02}" for number in range(12)]
MATRIX = random_matrix(["Aa", "Bb", "Cc", "Dd"], SAMPLES)
TIMES = [0, 1, 2] * 4
HALVES, PAIRS = ["a"] * 6 + ["b"] * 6, ([1] * 3 + [2] * 3) * 2
FOUR_SERIES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]


def sheet(**columns):
    return pd.DataFrame({"sample": SAMPLES, **columns}).to_csv(index=False)


def members(dataset):
    return sorted(sorted(one.samples.tolist()) for one in dataset.series)


@pytest.mark.parametrize(
    "columns",
    [
        *(
            {title: HALVES, "rep": PAIRS}
            for title in ("genotype", "Strain", "organ", "diet", "growth factor", "cell line", "Treatment")
        ),
        {"subject": np.repeat([11, 12, 13, 14], 3)},
        {"temperature": [25.5] * 6 + [37.0] * 6, "Replicate #": PAIRS, "RIN": np.linspace(7, 9, 12).round(1)},
        {"series": HALVES, "mutation": PAIRS},
        {"group": [f"{half}_{time}h" for half, time in zip(HALVES, TIMES, strict=True)], "replicate": PAIRS},
        {"genotype": HALVES, "replicate": PAIRS, "batch": [1, 2, 2, 1, 1, 2] * 2, "notes": ["redo", *[""] * 11]},
        {"genotype": HALVES, "replicate": PAIRS, "fastq": [f"{name}.fq" for name in SAMPLES], "stage": TIMES},
    ],
)
@pytest.mark.parametrize("role", ["time", "samples"])
def test_every_described_factor_separates_series(load, columns, role):
    assert members(load(MATRIX.to_csv(), **{role: sheet(time=TIMES, **columns)})) == FOUR_SERIES


def test_factors_may_be_in_the_other_sheet(load):
    dataset = load(MATRIX.to_csv(), time=sheet(time=TIMES, rep=PAIRS), samples=sheet(genotype=HALVES))
    assert members(dataset) == FOUR_SERIES
    assert list(dataset.sample_table["genotype"]) == HALVES


def test_a_slip_of_case_is_no_new_level(load):
    levels = ["Mock", *["mock"] * 5, *["heat"] * 6]
    assert members(load(MATRIX.to_csv(), time=sheet(time=TIMES, treatment=levels, rep=PAIRS))) == FOUR_SERIES


def test_a_column_that_could_be_series_or_replicates_needs_the_option(load):
    text = sheet(time=TIMES, group=list("ABCABCDEFDEF"))
    with pytest.raises(InputError, match=r"'group' tells apart samples.*--series-columns"):
        load(MATRIX.to_csv(), time=text)
    text = sheet(time=TIMES, group=list("ABCABCDEFDEF"), pot=HALVES, copy=PAIRS)
    options = {"series_columns": "pot", "replicate_column": "copy"}
    assert members(load(MATRIX.to_csv(), time=text, options=options)) == FOUR_SERIES


@pytest.mark.parametrize(
    ("first", "times", "expected"),
    [
        (["none"] * 2, [0, 0], [[0, 1, 2, 3, 4, 5, 6], [0, 1, 7, 8, 9, 10, 11]]),
        (["", ""], [0, 0], [[0, 1, 2, 3, 4, 5, 6], [0, 1, 7, 8, 9, 10, 11]]),
        (["mock"] * 2, [0, 0], [[0, 1, 2, 3, 4, 5, 6], [0, 1, 7, 8, 9, 10, 11]]),
        (["heat"] * 2, [0, 0], [[0, 1, 7, 8, 9, 10, 11], [2, 3, 4, 5, 6]]),
    ],
)
def test_only_an_untreated_start_is_shared(load, first, times, expected):
    text = sheet(treatment=[*first, *["mock"] * 5, *["heat"] * 5], time=[*times, *[1, 2, 3, 4, 5] * 2])
    assert members(load(MATRIX.to_csv(), time=text)) == expected


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        *(
            ({title: [0, 5, 30]}, [0, 5, 30])
            for title in ("time_min", "Time (h)", "hpi", "ZT", "sampling time", "TimePoint")
        ),
        ({"age_days": [1, 3, 7]}, [1, 3, 7]),
        ({"timepoint": ["T1", "T2", "T3"], "hours": [0, 2, 24]}, [0, 2, 24]),
        ({"time": ["baseline", "1h", "2h"]}, [0, 60, 120]),
        ({"time": ["T0", "T5", "T30"]}, [0, 5, 30]),
        ({"timepoint": ["0", "30 min", "1h30"]}, [0, 30, 90]),
        ({"time": ["day 0", "D1", "2 dpi"]}, [0, 1440, 2880]),
        ({"time": ["9:00", "09:30", "1:15 PM"]}, [540, 570, 795]),
        ({"day": [0, 0, 1], "hour": [0, 18, 6]}, [0, 1080, 1800]),
        ({"day": [0, 1, 2], "hours": [0, 24, 48]}, [0, 24, 48]),
        ({"date": ["2024-02-28", "2024-02-29", "2024-03-01"]}, [0, 1440, 2880]),
        ({"date": ["30/01/2024", "31/01/2024", "01/02/2024"]}, [0, 1440, 2880]),
        ({"Date": ["1 Mar 2024", "1 Mar 2024", "2 Mar 2024"], "Time": ["08:00", "20:00", "08:00"]}, [480, 1200, 1920]),
        ({"time": ["2024-03-01 08:00", "2024-03-01T09:30", "2024-03-02 08:00"]}, [0, 90, 1440]),
    ],
)
def test_spellings_of_time(load, columns, expected):
    dataset = load(MATRIX.to_csv(), time=sheet(**{title: cells * 4 for title, cells in columns.items()}))
    assert [sorted(set(one.times)) for one in dataset.series] == [expected]
    assert not dataset.pseudotime


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"date": ["01/02/2024", "02/02/2024", "03/02/2024"] * 4}, "day first or month first"),
        ({"batch": PAIRS, "RIN": np.linspace(7, 9, 12)}, "no column 'time'.*--time-column"),
        ({"conc": np.linspace(7, 9, 12)}, "no column 'time'"),
        ({"time": ["22:00", "23:00", "01:00"] * 4}, "pass midnight"),
        ({"harvest time": TIMES, "treatment time": PAIRS}, "could be in any of.*--time-column"),
        ({"time": ["early", "mid", "late"] * 4}, "'early' in 'time' is not a time"),
    ],
)
def test_doubtful_times_are_refused(load, columns, message):
    with pytest.raises(InputError, match=message):
        load(MATRIX.to_csv(), time=sheet(**columns))


def test_many_bulk_samples_are_not_cells(load):
    names = [f"s{number:03}" for number in range(176)]
    text = pd.DataFrame({"sample": names, "time": np.arange(176) % 11}).to_csv(index=False)
    matrix = random_matrix(["Aa", "Bb", "Cc"], names).to_csv()
    assert not load(matrix, time=text).pseudotime
    assert load(matrix, time=text, options={"sample_kind": "cells"}).pseudotime


@pytest.mark.parametrize(
    "form", ["X{}", "/data/run 1/{}.sorted.bam", "{}Aligned.sortedByCoord.out.bam", "GSM77_{}_S1", "X.data.{}.bam"]
)
def test_samples_spelt_by_another_tool(load, form):
    names = ["1-a", "1-a-2", "11-a", "2-b"]
    columns = [form.format(name.replace("-", ".") if form[0] == "X" else name) for name in names]
    text = "id,time\n" + "".join(f"{name},{time}\n" for time, name in enumerate(names))
    dataset = load(random_matrix(["Aa", "Bb", "Cc"], columns).to_csv(), time=text)
    assert series_of(dataset) == [dict(zip(columns, range(4), strict=True))]


def test_one_name_for_two_libraries_is_no_match(load):
    matrix = random_matrix(["Aa", "Bb", "Cc"], ["a_L1.bam", "a_L2.bam", "b_L1.bam", "c_L1.bam"]).to_csv()
    with pytest.raises(InputError, match="Only in this file: 'a'"):
        load(matrix, time="sample,time\na,0\nb,1\nc,2\n")


@pytest.mark.parametrize("keep", ["organ=a", ["Organ=A", "rep=1,2"], {"organ": "a", "rep": [1, 2.0]}])
def test_keep(load, keep):
    dataset = load(MATRIX.to_csv(), samples=sheet(organ=HALVES, rep=PAIRS, time=TIMES), options={"keep": keep})
    assert (dataset.samples, members(dataset)) == (SAMPLES[:6], FOUR_SERIES[:2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": "organ=c"}, "'organ' is never 'c'. It has 'a', 'b'"),
        ({"batch": "orgna"}, "--batch: unknown column 'orgna'. Did you mean 'organ'"),
        ({"group_by": "type"}, "--group-by: unknown column"),
    ],
)
def test_options_must_name_what_the_table_has(load, options, message):
    with pytest.raises(InputError, match=message):
        load(MATRIX.to_csv(), samples=sheet(organ=HALVES), options=options)


def test_perturbations_get_one_spelling(load):
    text = sheet(guide=["AA", "Bb, Cc", "non-targeting", ""] * 3, how=["KO", "CRISPRi;OE", "KO", ""] * 3)
    table = load(
        MATRIX.to_csv(), samples=text, options={"perturbed_column": "guide", "perturbation_column": "how"}
    ).sample_table
    assert list(table["perturbed"][:4]) == ["Aa", "Bb;Cc", "", ""]
    assert list(table["perturbation"][:4]) == ["knockout", "knockdown;overexpression", "", ""]


def test_dream5_chip_features_follow_unnamed_samples(load):
    chips = "#Experiment\tDeletedGenes\tOverexpressedGenes\n" + "1\tNA\tNA\n2\tAa,Bb\tCc\n" * 6
    dataset = load(MATRIX.T.to_csv(index=False), samples=chips)
    np.testing.assert_array_equal(dataset.expression, MATRIX)
    rows = list(
        zip(*(dataset.sample_table[title] for title in ("Experiment", "perturbed", "perturbation")), strict=True)
    )
    assert rows[:2] == [("1", "", ""), ("2", "Aa;Bb;Cc", "knockout;knockout;overexpression")]
    with pytest.raises(InputError, match="can only be matched in order"):
        load(MATRIX.T.to_csv(index=False), samples=chips + "3\tNA\tNA\n")


def test_metacells_never_mix_batches_groups_or_perturbations(load, tmp_path):
    generator = np.random.default_rng(0)
    choices = {"run": ["1", "2"], "kind": ["T", "B"], "perturbed": ["Aa", "control"], "phase": ["G1", "S"]}
    obs = pd.DataFrame({title: generator.choice(levels, 1200) for title, levels in choices.items()}, dtype=object)
    obs.index = pd.Index([f"c{number:04}" for number in range(1200)], dtype=object)
    var = pd.DataFrame(index=pd.Index(MATRIX.index, dtype=object))
    anndata.AnnData(generator.uniform(1, 9, (1200, 4)), obs, var).write_h5ad(path := tmp_path / "x.h5ad")
    load(path, options={"effort": "economy", "batch": "Run", "group_by": "kind"}).save(tmp_path / "d.npz")
    dataset = Dataset.load(tmp_path / "d.npz")
    cells = dataset.cells
    assert (dataset.batch, dataset.group_by, list(cells.names)) == ("run", "kind", list(obs.index))
    for title in ("run", "kind", "perturbed"):
        np.testing.assert_array_equal(dataset.sample_table[title][cells.metacells], obs[title].replace("control", ""))
    assert set(dataset.sample_table["phase"]) == {"G1", "S", ""}
    means = pd.DataFrame(anndata.read_h5ad(path).X).groupby(cells.metacells).mean()
    np.testing.assert_allclose(dataset.expression.T, means)


@pytest.mark.parametrize("replicates", [1, 3])
def test_responsive_genes_differ_by_the_factor_not_by_time_or_organ(load, replicates):
    design = pd.DataFrame(
        itertools.product("xy", ["mock", "N"], range(replicates), range(8)),
        columns=["organ", "treatment", "rep", "time"],
    )
    design.index = [f"s{number:03}" for number in design.index]
    matrix = random_matrix([f"Gn{number:03}" for number in range(200)], design.index)
    matrix.iloc[:10] += 0.8 * (design.time * (design.treatment == "N")).to_numpy()
    matrix.iloc[10:20] += design.time.to_numpy()
    matrix.iloc[20:30] += 4 * (design.organ == "x").to_numpy()
    dataset = load(matrix.to_csv(), samples=design.to_csv(), tfs="Gn199\n", options={"responsive": "treatment"})
    assert {*matrix.index[:10], "Gn199"} <= set(dataset.genes)
    assert len(dataset.genes) <= 13
    assert "respond to 'treatment'" in said(dataset)


def test_a_sheet_of_blank_times_is_all_steady_state(load):
    assert load(MATRIX.to_csv(), time=sheet(series="", time="")).series == []


def test_columns_beside_samples_by_genes_describe_the_samples(load):
    dataset = load(MATRIX.T.assign(time=TIMES, genotype=HALVES, replicate=PAIRS).to_csv())
    assert (dataset.genes, members(dataset)) == (list(MATRIX.index), FOUR_SERIES)


def test_a_perturbed_gene_survives_selection(load):
    matrix = MATRIX.mul([1, 1, 1, 0.01], axis=0)
    dataset = load(matrix.to_csv(), samples=sheet(perturbed=["Dd_g1", ""] * 6), options={"variable_genes": 2})
    assert "Dd" in dataset.genes


def test_varala_shoots_from_the_files_as_they_are(data):
    design = data / "prepared/varala_design.tsv"
    spec = DatasetSpec(source="varala", samples=design, keep="organ=shoot", responsive="treatment")
    dataset = load_dataset(spec)
    assert (len(dataset.samples), len(dataset.series), {one.times[0] for one in dataset.series}) == (56, 6, {0})
    assert {"AT1G77760", "AT2G15620", "AT1G37130"} <= set(dataset.genes)  # the nitrate and nitrite reductases
