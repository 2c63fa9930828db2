"""Values on a data set's pairs, from any edge list or matrix: known edges, priors, evidence, scores made elsewhere."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Dataset, Gold, Note
from ensinfer.inputs.edge_values import Column, known_edges, read_statements, signs_of
from ensinfer.inputs.names import Names, folded
from ensinfer.inputs.pairs import Pairs, read_pairs
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table

SMALLEST_P = 1e-300
EXAMPLES = 3  # of the edges that are lost for each reason


@dataclass(frozen=True)
class Edges:
    """Each array is regulators x genes."""

    values: np.ndarray  # higher is stronger: a score's magnitude, -log10 p, or 1 for an edge; 0 where none is given
    measured: np.ndarray  # the pairs that the file speaks of, be it to deny them
    signs: np.ndarray | None  # 1, -1, or 0 where not stated; None if none is
    notes: list[Note]


class EdgeFile:
    """A file's pairs, matched to the genes of a data set and turned so that regulators come first."""

    def __init__(self, table: Table, dataset: Dataset, side: str | None = None) -> None:
        """`side` is the option `gold_regulators`, for the files that it applies to."""
        self.table, self.dataset, self.genes = table, dataset, Names.of(dataset)
        self.notes: list[Note] = []
        self.pairs = self._oriented(read_pairs(table, self.genes), side)
        self.genes.check_isoforms(table.source, self.pairs.regulator_names + self.pairs.target_names)
        self.statements = read_statements(table.source, self.pairs)
        first, second = self._positions(self.pairs)
        self.row_of = np.full(len(dataset.genes) + 1, -1)
        self.row_of[dataset.regulators] = np.arange(len(dataset.regulators))
        self.named_regulators, self.named_targets = first, np.where(dataset.has_expression[second], second, -1)
        self.regulators, self.targets = first[self.pairs.regulators], self.named_targets[self.pairs.targets]
        self.rows = self.row_of[self.regulators]

    def _positions(self, pairs: Pairs) -> list[np.ndarray]:
        return np.split(self.genes.find_all(pairs.regulator_names + pairs.target_names), [len(pairs.regulator_names)])

    def _oriented(self, pairs: Pairs, side: str | None) -> Pairs:
        is_matrix = pairs.entries is not None
        if side not in (None, "auto"):
            if is_matrix != (side in ("rows", "columns")):
                form = "a matrix: set rows or columns" if is_matrix else "a list: set first or second"
                raise InputError(f"{self.table.source}: --gold-regulators is {side}, but the file is {form}")
            return pairs.swapped() if side in ("rows", "second") and not pairs.is_directed else pairs
        if pairs.is_directed:
            return pairs
        is_turned = self._is_turned(pairs)
        if is_turned is None:
            where = "the rows or the columns" if is_matrix else "the first or the second column"
            option = f"Set --gold-regulators to {'rows or columns' if is_matrix else 'first or second'}, or head"
            what = "the column of names regulator or target" if is_matrix else "the columns regulator and target"
            raise InputError(
                f"{self.table.source}: either {where} could be the regulators. {option if side else 'Head'} {what}"
            )
        if is_turned:
            where = "rows" if is_matrix else "second column"
            self.notes.append(Note(f"{self.table.name}: the regulators are in its {where}."))
        return pairs.swapped() if is_turned else pairs

    def _is_turned(self, pairs: Pairs) -> bool | None:
        """None where nothing tells."""
        expressed = np.flatnonzero(self.dataset.has_expression)
        left, right = (
            names[at] for names, at in zip(self._positions(pairs), (pairs.regulators, pairs.targets), strict=True)
        )
        sides = [np.intersect1d(side, expressed) for side in (left, right)]
        if not all(map(len, sides)):
            return False
        first, second = (float(np.isin(side, self.dataset.regulators).mean()) for side in sides)
        if second > 0.9 and first < 0.75 * second:  # in a screen of TFs' promoters, too, all targets are TFs
            return True if first < 0.5 or pairs.entries is not None else None
        if pairs.entries is None:
            is_lopsided = len(sides[0]) >= max(10, 3 * len(sides[1]))
            return None if first <= second and is_lopsided else False
        if first > second:
            return False
        if len(pairs.regulator_names) != len(pairs.target_names):
            return len(pairs.regulator_names) > len(pairs.target_names)
        is_symmetric = set(zip(left, right, pairs.entries, strict=True)) == set(
            zip(right, left, pairs.entries, strict=True)
        )
        return False if is_symmetric else None

    @cached_property
    def usable(self) -> np.ndarray:
        return (self.rows >= 0) & (self.targets >= 0) & (self.regulators != self.targets)

    def matrix(self, values: np.ndarray) -> np.ndarray:
        """Regulators x genes. A pair given twice keeps its largest magnitude; each pair lost is accounted for."""
        stated = np.nan_to_num(values) != 0
        losses = {
            "name a gene without usable expression": (self.regulators < 0) | (self.targets < 0),
            "start at a gene that is not in the list of regulators": self.rows < 0,
            "are self-edges": self.regulators == self.targets,
        }
        reasons, kept = [], stated.copy()
        for reason, lost in losses.items():
            if count := int((kept & lost).sum()):
                reasons.append(f"{count} {reason} ({self._examples(kept & lost)})")
            kept &= ~lost
        names = self.pairs.regulator_names + self.pairs.target_names
        if not kept.any():
            raise InputError(
                f"{self.table.source}: none of its {stated.sum()} edges can be used{': ' if reasons else ''}"
                f"{'; '.join(reasons)}. Its names ({some(names, 3)}) must be those of the matrix "
                f"({some(self.dataset.genes, 3)}), or be linked to them by --annotation"
            )
        matrix = np.zeros((len(self.dataset.regulators), len(self.dataset.genes)), np.float32)
        order = np.flatnonzero(kept)[np.lexsort((values[kept], np.abs(values[kept])))]
        matrix[self.rows[order], self.targets[order]] = values[order]
        distinct = int(np.count_nonzero(matrix))
        if distinct < len(order):
            reasons.append(f"{len(order) - distinct} are repeats")
        lost_text = f" Of the rest, {'; '.join(reasons)}." if reasons else ""
        text = f"{self.table.name}: kept {distinct} of {stated.sum()} edges.{lost_text}"
        self.notes.append(Note(text, bool(len(order) < stated.sum() / 2)))
        if inexact := self.genes.inexact(names):
            self.notes.append(Note(f"{self.table.name}: names matched in another case or version: {some(inexact)}."))
        return matrix

    def _examples(self, chosen: np.ndarray) -> str:
        pairs, first = self.pairs, np.flatnonzero(chosen)[:EXAMPLES]
        named = (
            f"{pairs.regulator_names[pairs.regulators[at]]} > {pairs.target_names[pairs.targets[at]]}" for at in first
        )
        return some(named) + (", ..." if chosen.sum() > EXAMPLES else "")

    def mask(self, chosen: np.ndarray) -> np.ndarray:
        mask = np.zeros(self.dataset.candidates.shape, bool)
        mask[self.rows[chosen & self.usable], self.targets[chosen & self.usable]] = True
        return mask

    def signs(self, chosen: np.ndarray) -> np.ndarray | None:
        """A pair that is given both signs has none."""
        stated = signs_of(self.statements)
        signs = self.mask(chosen & (stated > 0)).astype(np.int8) - self.mask(chosen & (stated < 0))
        return signs if signs.any() else None

    def known(self, spec: DatasetSpec) -> np.ndarray:
        """Whether each pair is an edge."""
        possible = len(self.pairs.regulator_names) * max(len(self.pairs.target_names), len(self.dataset.genes) / 2)
        edges, rule = known_edges(
            self.table.source, self.statements, int(possible), spec.gold_column, spec.gold_threshold
        )
        if not edges.all():
            self.notes.append(
                Note(f"{self.table.name}: {edges.sum()} of {len(edges)} pairs are edges: those where {rule}.")
            )
        return edges

    @cached_property
    def strength(self) -> Column | None:
        """The column that best ranks the pairs."""
        found = self.statements.of_kind("score", "weight", "p-value", "change", "flag", "unknown number")
        found.sort(key=lambda column: len(np.unique(np.abs(column.values))) < 2)
        return found[0] if found else None

    def scores(self) -> np.ndarray:
        """Of each pair, with the sign that its number has; 1 in a plain list, and NaN where one is missing."""
        if self.strength is None:
            return np.ones(len(self.targets))
        values = self.strength.values
        if np.isinf(values).any():
            raise InputError(f"{self.table.source}: has an infinite score")
        return -np.log10(np.maximum(values, SMALLEST_P)) if self.strength.kind == "p-value" else values

    def undenied_scores(self) -> np.ndarray:
        """0 where a flag says that there is no edge."""
        scores = self.scores()
        for flag in self.statements.of_kind("flag"):
            scores = np.where(flag.values == 0, 0, scores)
        return scores

    def measured(self, scores: np.ndarray) -> np.ndarray:
        """A list of edges speaks of all genes of its regulators. One that holds non-edges speaks of its own pairs."""
        given, is_list = ~np.isnan(scores), self.pairs.entries is None
        regulators, targets = len(self.pairs.regulator_names), len(self.pairs.target_names)
        is_grid = self.strength is not None and regulators > 1 and len(scores) >= 0.9 * regulators * (targets - 1)
        if is_list and (is_grid or (scores == 0).any()):
            return self.mask(given)
        rows = np.isin(np.arange(len(self.dataset.regulators)), self.row_of[self.named_regulators])
        columns = np.isin(np.arange(len(self.dataset.genes)), self.named_targets) | is_list
        return np.outer(rows, columns) & self.dataset.candidates & (self.mask(given) | ~self.mask(~given))


def read_edges(table: Table, dataset: Dataset) -> Edges:
    file = EdgeFile(table, dataset)
    scores = file.undenied_scores()
    values = file.matrix(np.abs(scores))
    if file.strength and file.pairs.entries is None:
        file.notes.append(Note(f"{table.name}: the values are those of {file.strength.title!r}."))
    return Edges(values, file.measured(scores), file.signs(np.nan_to_num(scores) != 0), file.notes)


def read_gold(table: Table, dataset: Dataset, spec: DatasetSpec) -> Gold:
    file = EdgeFile(table, dataset, spec.gold_regulators)
    known = file.known(spec)
    edges = file.matrix(known.astype(np.float32)) != 0
    with_edges = edges.any(axis=1)
    if (edges == dataset.candidates)[with_edges].all() and edges.sum() > 20:
        raise InputError(
            f"{table.source}: every regulator in it has an edge to every gene, so there is nothing to tell edges from. "
            "If it lists all pairs, say which are edges with --gold-column or --gold-threshold"
        )
    labelled = np.arange(len(edges)) if spec.gold_complete else np.flatnonzero(with_edges)
    rest = "the gold standard is declared complete" if spec.gold_complete else "the others count as not assayed"
    file.notes.append(Note(f"{with_edges.sum()} of {len(edges)} regulators have known edges; {rest}."))
    return Gold(edges, labelled, file.notes, file.signs(known))


def regulators_without_expression(table: Table, dataset: Dataset, spec: DatasetSpec) -> list[str]:
    file = EdgeFile(table, dataset, spec.gold_regulators)
    absent = np.unique(file.pairs.regulators[file.known(spec) & (file.regulators < 0) & (file.targets >= 0)])
    listed = Names(dataset.absent_regulators, dataset.aliases)
    found: dict[str, str] = {}
    for name in sorted(file.pairs.regulator_names[at] for at in absent):
        gene = file.genes.spelling(name)
        if not gene and file.genes.resembles(name):
            continue
        if dataset.regulators_listed and not (gene := listed.spelling(gene or name)):
            continue
        found.setdefault(gene or folded(name), gene or name)
    return sorted(set(found.values()) - set(dataset.genes))
