"""The network in the forms that other programs read."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pyarrow as pa

from ensinfer.regulons.answers import Answers
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.tables import in_blocks, inert, legible, write_blocks, write_columns
from ensinfer.storage import atomically, write_text

MOST_EDGES = 1_000_000


def _positive(block: Any) -> np.ndarray:
    """Rises with the score and is never negative, as these programs expect. For log-odds, it is -ln(1 - p)."""
    return np.logaddexp(0, block["score"].to_numpy())


def _three_columns(names: list[str], value: Callable[[Any], np.ndarray], delimiter: str) -> Callable[..., None]:
    def write(path: Path, table: NetworkTable, pairs: np.ndarray) -> None:
        blocks = (table.rows(block, inert) for block in in_blocks(pairs))
        write_blocks(
            path,
            (pa.table([rows["regulator"], rows["target"], value(rows)], names) for rows in blocks),
            table.answers.dataset.genes,
            delimiter,
        )

    return write


def _parquet(path: Path, table: NetworkTable, pairs: np.ndarray) -> None:
    import pyarrow.parquet

    with atomically(path) as partial, pyarrow.parquet.ParquetWriter(partial, table.rows(pairs[:1]).schema) as writer:
        for block in in_blocks(pairs):
            writer.write_table(table.rows(block))


def _graphml_lines(table: NetworkTable, pairs: np.ndarray) -> Iterator[str]:
    dataset = table.answers.dataset
    types = {"score": "double", "probability": "double", "sign": "int", "known": "int", "specific": "double"}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield '<key id="is_regulator" for="node" attr.name="is_regulator" attr.type="boolean"/>\n'
    yield '<key id="name" for="node" attr.name="name" attr.type="string"/>\n'
    yield from (f'<key id="{key}" for="edge" attr.name="{key}" attr.type="{kind}"/>\n' for key, kind in types.items())
    yield '<graph edgedefault="directed">\n'
    genes = [legible(gene) for gene in dataset.genes]
    rows, targets = np.divmod(pairs, len(dataset.genes))
    nodes = np.union1d(dataset.regulators[rows], targets)
    for gene, is_regulator in zip(nodes, np.isin(nodes, dataset.regulators), strict=True):
        data = f'<data key="is_regulator">{str(is_regulator).lower()}</data>'
        data += f'<data key="name">{escape(legible(table.answers.labels[gene]))}</data>'
        yield f"<node id={quoteattr(genes[gene])}>{data}</node>\n"
    for edge in (edge for block in in_blocks(pairs) for edge in table.rows(block, legible).to_pylist()):
        data = "".join(f'<data key="{key}">{edge[key]:g}</data>' for key in types if edge[key] is not None)
        yield f"<edge source={quoteattr(edge['regulator'])} target={quoteattr(edge['target'])}>{data}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _graphml(path: Path, table: NetworkTable, pairs: np.ndarray) -> None:
    with atomically(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.writelines(_graphml_lines(table, pairs))


WRITERS: dict[str, Callable[[Path, NetworkTable, np.ndarray], None]] = {
    "pyscenic": _three_columns(["TF", "target", "importance"], _positive, "\t"),
    "beeline": _three_columns(["Gene1", "Gene2", "EdgeWeight"], _positive, "\t"),
    "decoupler": _three_columns(
        ["source", "target", "weight"], lambda rows: rows["sign"].to_numpy() * -np.expm1(-_positive(rows)), ","
    ),
    "graphml": _graphml,
    "parquet": _parquet,
}


def regulon_columns(answers: Answers) -> dict[str, np.ndarray]:
    """As decoupler takes a network."""
    regulons, genes = answers.regulons.listed(), np.array(answers.dataset.genes)
    sources = genes[answers.dataset.regulators[regulons.rows]]
    return {"source": sources, "target": genes[regulons.genes], "weight": regulons.weights.round(4)}


def write_gmt(path: Path, answers: Answers) -> None:
    """A line a regulon: its regulator, a description, and its targets best first."""
    regulons, table = answers.regulons.listed(), answers.regulators
    genes = [inert(" ".join(gene.split())) for gene in answers.dataset.genes]
    lines = []
    for row in np.unique(regulons.rows):
        described = f"{table['known_targets'][row]} known and {table['new_targets'][row]} predicted targets"
        targets = [genes[gene] for gene in regulons.genes[regulons.rows == row]]
        lines.append("\t".join([genes[answers.dataset.regulators[row]], described, *targets]) + "\n")
    write_text(path, "".join(lines))


def export(form: str, path: Path, table: NetworkTable, top: int | None = None) -> None:
    """Decoupler and Cytoscape take every edge that they are given as real; the others make their own cut."""
    if top is None and form == "decoupler":
        write_columns(path, regulon_columns(table.answers), ",")
    else:
        default = min(table.answers.network.top_edges, MOST_EDGES // 10) if form == "graphml" else MOST_EDGES
        WRITERS[form](path, table, table.order[: top or default])
