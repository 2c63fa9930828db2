"""Hostile names through the whole workflow, and the page in a real browser."""

import os
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from support import call, options, simulated_files

from ensinfer.reporting.tables import best_first

pytestmark = pytest.mark.xdist_group("report")

NAMES = {"TF01": "<script>", "TF02": '</script><img src=x onerror="document.title=1">', "G01": "=1+1", "G02": "a,b & c"}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    files = simulated_files(folder := tmp_path_factory.mktemp("hostile"))
    pd.read_csv(files["expression"], index_col=0).rename(NAMES).to_csv(files["expression"])
    pd.read_csv(files["gold"]).replace(NAMES).to_csv(files["gold"], index=False)
    pd.read_csv(files["tfs"], header=None).replace(NAMES).to_csv(files["tfs"], index=False, header=False)
    call(
        "ensinfer",
        "run",
        *options(files),
        "--methods",
        "correlation,leap",
        "--models",
        "context",
        "--splits",
        "3",
        "--out",
        folder / "out",
    )
    return folder / "out"


@pytest.fixture
def browser():
    from selenium import webdriver

    program, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("needs Chromium and chromedriver")
    settings = webdriver.ChromeOptions()
    settings.binary_location = program
    quiet = (
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--no-first-run",
    )
    for flag in ("--headless", "--disable-gpu", *quiet, *["--no-sandbox"] * (os.geteuid() == 0)):
        settings.add_argument(flag)
    with webdriver.Chrome(settings, webdriver.ChromeService(driver)) as opened:
        yield opened


def test_names_stay_text_in_tables(out):
    targets = set(pd.read_csv(out / "network.tsv", sep="\t").target)
    assert targets >= {NAMES["TF01"], NAMES["TF02"], "'=1+1", "a,b & c"}
    assert "=1+1" in set(pd.read_parquet(out / "exports/network.parquet").target)
    call("ensinfer", "export", out, "--format", "graphml", "--top", "999", "--out", out / "all.graphml")
    assert {node.get("id") for node in ElementTree.parse(out / "all.graphml").findall(".//{*}node")} >= set(
        NAMES.values()
    )


def test_the_page_works_offline_and_runs_no_name(out, browser):
    from selenium.webdriver.support.select import Select

    def column(table, position):
        return [cell.text for cell in browser.find_elements("css selector", f"#{table} td:nth-child({position})")]

    browser.get((out / "report.html").as_uri())
    assert "times as well as chance" in browser.find_element("id", "verdict").text
    assert column("edge-table", 2) == list(pd.read_csv(out / "network.tsv", sep="\t").regulator[:25])
    browser.find_element("id", "search").send_keys("<script>")
    assert all("<script>" in pair for pair in zip(column("edge-table", 2), column("edge-table", 3), strict=True))
    Select(browser.find_element("id", "chosen")).select_by_index(0)
    assert set(column("target-table", 2)) == {NAMES["TF02"]}
    assert browser.title.endswith("regulatory network")
    assert browser.execute_script("return [...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.get_log("browser") == []


def test_best_first_is_a_stable_sort():
    scores = np.random.default_rng(0).normal(size=(20, 30)).round(1).astype(np.float32)
    candidates = ~np.eye(20, 30, dtype=bool)
    expected = np.argsort(-scores.ravel(), kind="stable")
    np.testing.assert_array_equal(best_first(scores, candidates), expected[candidates.ravel()[expected]])
