import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from ensinfer.inputs.dataset import Dataset, GeneTable, Gold
from ensinfer.models.network import Network
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.exports import export


def test_odd_names_survive_every_reader(tmp_path):
    table = replace(GeneTable.unknown(3), symbols=np.array(["", "", "<Sox2>"]))
    dataset = Dataset(["#x", "a\x01b", "c"], list("stuv"), np.eye(3, 4), np.arange(2), gene_table=table)
    network = Network("vote", np.arange(6, dtype=np.float32).reshape(2, 3))
    edges = NetworkTable(Answers(dataset, Gold.empty(2, 3), network))
    export("graphml", tmp_path / "n.graphml", edges, 4)
    nodes = ElementTree.parse(tmp_path / "n.graphml").findall(".//{*}node")
    assert [node.find("*[@key='name']").text for node in nodes] == ["#x", r"a\x01b", "<Sox2>"]
    export("pyscenic", tmp_path / "n.tsv", edges)
    lines = [line for line in (tmp_path / "n.tsv").read_text().splitlines() if not line.startswith("#")]
    assert {row["TF"] for row in csv.DictReader(lines, delimiter="\t")} == {"#x", r"a\x01b"}
