"""Hostile names through the whole workflow, and the page in real browsers."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from browsers import BROWSERS
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from support import call, dataset_of, options, simulated_files

from ensinfer.inputs.dataset import Gold
from ensinfer.models.network import Network
from ensinfer.regulons.answers import Answers
from ensinfer.reporting import page_data
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.tables import best_first

pytestmark = pytest.mark.xdist_group("report")

NAMES = {
    "TF01": "<script>",
    "TF02": '</script><img src=x onerror="document.title=1">',
    "G001": "=1+1",
    "G002": "a,b & c",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    files = simulated_files(folder := tmp_path_factory.mktemp("hostile"), genes=120, regulators=14)
    pd.read_csv(files["expression"], index_col=0).rename(NAMES).to_csv(files["expression"])
    pd.read_csv(files["gold"]).replace(NAMES).to_csv(files["gold"], index=False)
    pd.read_csv(files["tfs"], header=None).replace(NAMES).to_csv(files["tfs"], index=False, header=False)
    call(
        "ensinfer",
        "run",
        *options(files),
        "--methods",
        "bayes_lag,leap",
        "--models",
        "context",
        "--splits",
        "3",
        "--out",
        folder / "out",
    )
    return folder / "out"


@pytest.fixture(scope="module")
def network(out):
    """Parquet keeps the names as they are."""
    edges = pd.read_parquet(out / "exports/network.parquet")
    return edges.assign(rank=edges.index + 1)


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with BROWSERS[request.param](downloads) as opened:
        opened.downloads = downloads
        opened.set_window_size(1200, 900)
        yield opened


@pytest.fixture
def page(browser, out):
    browser.get("about:blank")
    browser.get((out / "report.html").as_uri())
    return browser


def click(page, selector):
    page.execute_script("document.querySelector(arguments[0])?.click()", selector)


def search(page, text):
    box = page.find_element("id", "search")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys(text)


def shown(page, listing):
    rows = "[...document.querySelectorAll(`#${arguments[0]} tr`)].map(row => [...row.cells].map(c => c.textContent))"
    header, *body = page.execute_script(f"return {rows}", listing)
    return pd.DataFrame(body, columns=header)


def status(page, listing):
    return page.find_element("css selector", f"#{listing} .status").text


def test_names_stay_text_in_tables(out):
    targets = set(pd.read_csv(out / "network.tsv", sep="\t").target)
    assert targets >= {NAMES["TF01"], NAMES["TF02"], "'=1+1", "a,b & c"}
    assert "=1+1" in set(pd.read_parquet(out / "exports/network.parquet").target)
    call("ensinfer", "export", out, "--format", "graphml", "--top", "9999", "--out", out / "all.graphml")
    assert {node.get("id") for node in ElementTree.parse(out / "all.graphml").findall(".//{*}node")} >= set(
        NAMES.values()
    )


def test_the_page_works_offline_and_runs_no_name(page, network):
    assert "times as well as chance" in page.find_element("id", "verdict").text
    assert list(shown(page, "top-edges").Regulator) == list(network.regulator[:12])
    assert page.find_element("css selector", "#top-edges td").location["y"] < 900
    search(page, NAMES["TF02"])
    assert set(shown(page, "targets").Regulator) == {NAMES["TF02"]}
    assert page.title.endswith("regulatory network")
    assert page.execute_script("return [...document.images].map(image => image.naturalWidth > 0)") == [True] * 6
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0


@pytest.mark.parametrize("only_new", [False, True])
def test_sampled_genes_and_regulators_agree_with_the_network(page, network, only_new):
    if only_new:
        click(page, "#only-new")
        network = network[network.known == 0]
    for listing, role, depth in (("its-regulators", "target", 10), ("targets", "regulator", 100)):
        for name in network[role].drop_duplicates().sample(4, random_state=0):
            search(page, name.lower())
            click(page, f"#{listing} .all")
            rows, expected = shown(page, listing), network[network[role] == name]
            assert list(rows.Rank.str.replace(",", "").astype(int)) == list(expected["rank"][:depth])
            assert list(zip(rows.Regulator, rows.Target, strict=True)) == list(
                zip(expected.regulator[:depth], expected.target[:depth], strict=True)
            )
            np.testing.assert_allclose(rows.Score.astype(float), expected.score[:depth], atol=0.006)
            assert list(rows.Known == "yes") == list(expected.known[:depth] == 1)
            assert (f"of {len(expected)} " in status(page, listing)) == ("partial" in status(page, listing))
            assert ("partial" in status(page, listing)) == (len(expected) > depth)


def test_a_typo_is_told_from_a_gene(page):
    search(page, "G9999")
    assert "No gene of the network is named" in page.find_element("id", "found").text


def test_a_download_holds_the_rows_shown_and_no_formula(page):
    search(page, "=1+1")
    click(page, "#its-regulators .download")
    file = page.downloads / "its-regulators.tsv"
    WebDriverWait(page, 20).until(lambda _: file.exists() and file.stat().st_size)
    saved, rows = pd.read_csv(file, sep="\t"), shown(page, "its-regulators")
    assert list(saved.regulator) == list(rows.Regulator)
    assert set(saved.target) == {"'=1+1"}
    assert list(saved.score) == list(rows.Score.astype(float))


def test_back_restores_the_controls_with_their_tables(page, out):
    search(page, "TF05")
    click(page, "#only-new")
    before = shown(page, "targets")

    def comes_back():
        page.back()
        WebDriverWait(page, 20).until(lambda _: page.find_element("id", "search").get_property("value") == "TF05")
        assert page.find_element("id", "only-new").is_selected()
        pd.testing.assert_frame_equal(shown(page, "targets"), before)

    page.get((out / "figures/activity.png").as_uri())
    comes_back()
    click(page, "#targets td:nth-child(3) button")
    assert set(shown(page, "its-regulators").Target) == {before.Target[0]}
    comes_back()


OVERFLOWING = """
for (const part of document.querySelectorAll("details")) part.open = true;
for (const rule of document.styleSheets[0].cssRules) {
  if (arguments[0] && rule.media) rule.media.mediaText = rule.media.mediaText === "print" ? "all" : "not all";
}
const width = document.documentElement.clientWidth;
const parts = document.querySelectorAll(arguments[0] ? "body *" : "body *:not(img)");
return [...parts].filter((part) => part.getBoundingClientRect().right > width + 1).map(String);
"""


@pytest.mark.parametrize(
    ("width", "in_print"), [(390, False), (800, False), (690, True)], ids=["phone", "tablet", "A4"]
)
def test_nothing_overflows(browser, out, width, in_print):
    """In a frame, as a window cannot be so narrow. On a screen, a figure may be swiped within its box."""
    (out / "frame.html").write_text(f'<iframe src="report.html" width="{width}" height="800"></iframe>')
    browser.get((out / "frame.html").as_uri())
    browser.switch_to.frame(0)
    search(browser, NAMES["TF02"])
    assert browser.execute_script(OVERFLOWING, in_print) == []


def test_the_methods_paragraph_names_and_cites(out):
    paragraph = re.search(r'id="paragraph">(.*?)</p>', (out / "report.html").read_text(), re.DOTALL)[1]
    for phrase in ("14 candidate regulators and 120 genes", "Specht and Li", "Stumpf (2020", "3 random 2:1 splits"):
        assert phrase in paragraph


def test_a_large_network_keeps_every_genes_three_best_regulators():
    generator = np.random.default_rng(0)
    dataset = dataset_of(generator.random((900, 5)), range(60))
    scores = generator.random((60, 900), np.float32)
    table = NetworkTable(Answers(dataset, Gold.empty(60, 900), Network("pretrained", scores)))
    places, depth = page_data._shown_places(table, 4500)
    assert len(places) <= 4500
    best = np.argsort(-scores * dataset.candidates, axis=0)[:3] * 900 + np.arange(900)
    assert 3 <= depth.of_gene < 10
    assert set(best.ravel()) <= set(table.order[places])


def test_best_first_is_a_stable_sort():
    scores = np.random.default_rng(0).normal(size=(20, 30)).round(1).astype(np.float32)
    candidates = ~np.eye(20, 30, dtype=bool)
    expected = np.argsort(-scores.ravel(), kind="stable")
    np.testing.assert_array_equal(best_first(scores, candidates), expected[candidates.ravel()[expected]])
