"""What the other columns of an edge list say: whether there is an edge, how strong it is, and its sign."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ensinfer.errors import InputError, some, unknown
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.pairs import Pairs
from ensinfer.inputs.tables import heading, words_of

NO = re.compile(
    r"0([.,]0*)?|n|no|f|false|ns|n\.s\.|absent|(no|not|non|un)[ _-]?(bound|bind|sig|inter|edge|targ|det|reg|eff).*"
)
YES = re.compile(r"1([.,]0*)?|y|yes|t|true|x")
ACTIVATES = re.compile(r"\+|activat\w*|stimulat\w*|induc\w*|pos(itive)?|up[\w-]*|->")
REPRESSES = re.compile(r"[-\N{MINUS SIGN}]|repress\w*|inhibit\w*|neg(ative)?|down[\w-]*|-\|")
# By a word of the heading. Under an OUTCOME, "-" and "negative" deny the edge; elsewhere they are its sign.
OUTCOMES = {"bound", "binds", "binding", "result", "hit", "call", "called", "detected", "significant", "sig", "outcome"}
FLAGS = {"edge", "exist", "exists", "label", "interaction", "interacts", "status", "flag", "regulates", "present"}
FLAGS |= {"validated", "confirmed", "verified", "interact", "positive", "supported"}
SIGNS = {"sign", "mor", "effect", "mode", "type", "direction", "regulation"}
WEIGHTS = {"weight", "edgeweight", "value", "strength"}
SCORES = {"score", "importance", "probability", "prob", "confidence", "correlation", "cor", "corr", "rho", "coef", "z"}
CHANGES = {"fc", "logfc", "lfc", "fold", "foldchange", "enrichment", "zscore"}
P_VALUE = re.compile(r"(.*(p|q)val(ue)?s?|p|q|padj|adjp|padjust(ed)?|.*fdr|pvaladj|pvalsadj|adjustedp)")
ADJUSTED = re.compile(r"adj|fdr|^q|qval")
ABOUT = {
    *("pmid", "pmids", "pubmed", "references", "reference", "distance", "dist", "position", "start", "end", "rank"),
    *("index", "unnamed", "year", "id", "directed", "consensus", "curation", "resources", "sources", "length", "tss"),
}
DIRECTIONS = {"stimulation": 1, "activation": 1, "activator": 1, "inhibition": -1, "repression": -1, "repressor": -1}
ENTRIES = "the entry"  # stands for a heading in a matrix
Kind = Literal["flag", "p-value", "score", "weight", "change", "unknown flag", "unknown number"]


@dataclass(frozen=True)
class Column:
    title: str
    kind: Kind
    values: np.ndarray  # of each pair; NaN where there is none


@dataclass(frozen=True)
class Statements:
    columns: list[Column]
    signs: np.ndarray  # of each pair, as stated in words or by columns of their own

    def of_kind(self, *kinds: Kind) -> list[Column]:
        """In that order, and adjusted p-values before plain ones."""
        found = [column for column in self.columns if column.kind in kinds]
        return sorted(found, key=lambda one: (kinds.index(one.kind), not ADJUSTED.search(heading(one.title))))

    def named(self, title: str, source: str) -> Column:
        for column in self.columns:
            if title == column.title or heading(title) == heading(column.title):
                return column
        raise InputError(f"{source}: {unknown('column of values', title, [one.title for one in self.columns])}")


def read_statements(source: str, pairs: Pairs) -> Statements:
    signs = np.zeros(len(pairs.targets), np.int8)
    if pairs.entries is not None:
        return Statements([Column(ENTRIES, "weight", pairs.entries)], signs)
    columns, directions = [], np.zeros(len(signs), np.int8)
    for title, cells in pairs.columns.items():
        words, levels = set(words_of(title)), {cell: cell.casefold() for cell in set(cells)}
        given = [level for level in levels.values() if level == "-" or not is_missing(level)]
        if not given or (words & ABOUT and not words & (SCORES | WEIGHTS)) or {"is", "tf"} <= words:
            continue
        direction = sum({DIRECTIONS[word] for word in words & DIRECTIONS.keys()})
        if direction and all(YES.fullmatch(level) or NO.fullmatch(level) for level in given):  # as OmniPath has it
            directions += direction * _each(cells, {c: bool(YES.fullmatch(v)) for c, v in levels.items()}, np.int8)
            continue
        is_alone = len(pairs.columns) == 1 or title.isdigit()  # without headings, there is nothing else to go by
        is_outcome = bool(words & OUTCOMES) and not words & SIGNS
        numbers = [level for level in given if is_number(level.removeprefix("<"))]
        if numbers and len(numbers) == len(given) - ("-" in given):
            values = _numbers(source, cells, pairs.lines)
            columns.append(Column(title, _kind_of_numbers(title, values, is_alone), values))
            continue
        if len(numbers) > 2 and len(numbers) > len(given) / 2 and _kind_by_heading(title):
            _numbers(source, cells, pairs.lines)  # names the cell that is no number
        denied = {level for level in given if NO.fullmatch(level) or (is_outcome and REPRESSES.fullmatch(level))}
        if len(given) > len(denied) + 2:  # F is then a grade, say
            denied = {level for level in denied if len(level) > 1 or level == "0"}
        is_ticked = "" in levels and bool(words & (OUTCOMES | FLAGS)) and all(map(YES.fullmatch, given))
        if is_ticked or (denied and (len(given) <= 6 or words & (OUTCOMES | FLAGS | SIGNS))):
            is_plain = words & (OUTCOMES | FLAGS | SIGNS | WEIGHTS) or any(len(level) > 5 for level in denied)
            blank = np.nan if all(YES.fullmatch(level) or level in denied for level in given) or is_outcome else 1
            flags = {c: blank if v not in given else float(v not in denied) for c, v in levels.items()}
            kind: Kind = "flag" if is_plain or is_alone else "unknown flag"
            columns.append(Column(title, kind, _each(cells, flags, np.float64)))
        stated = {c: bool(ACTIVATES.fullmatch(v)) - bool(REPRESSES.fullmatch(v)) for c, v in levels.items()}
        is_signed = words & SIGNS or sum(map(abs, stated.values())) >= max(len(given) / 3, 1 + ("-" in given))
        if is_signed and not is_outcome and "strand" not in words:
            signs = np.where(signs == 0, _each(cells, stated, np.int8), signs)
    return Statements(columns, np.where(signs == 0, np.sign(directions), signs))


def _each(cells: np.ndarray, meanings: dict, kind: type) -> np.ndarray:
    return np.fromiter(map(meanings.__getitem__, cells), kind, len(cells))


def _numbers(source: str, cells: np.ndarray, lines: np.ndarray | None) -> np.ndarray:
    numbers = NumberReader(source)
    places = dict(zip(cells[::-1], range(len(cells)) if lines is None else lines[::-1], strict=True))
    values = {cell: numbers.one(cell.removeprefix("<"), f"line {line}") for cell, line in places.items()}
    numbers.finish()
    return _each(cells, values, np.float64)


def _kind_by_heading(title: str) -> Kind | None:
    words = set(words_of(title))
    if "log" in words and words & {"p", "q", "fdr", "padj"}:
        return "score"
    if P_VALUE.fullmatch(heading(title)) or P_VALUE.fullmatch("".join(words_of(title))):
        return "score" if "log" in title.casefold() else "p-value"
    kinds: dict[Kind, set[str]] = {"change": CHANGES, "score": SCORES, "weight": WEIGHTS | SIGNS}
    return next((kind for kind, known in kinds.items() if words & known), None)


def _kind_of_numbers(title: str, values: np.ndarray, is_alone: bool) -> Kind:
    kind = _kind_by_heading(title)
    if kind == "p-value" and np.nanmax(values) > 1:  # MACS writes -log10 p under this heading
        return "score"
    is_known = is_alone or not (OUTCOMES | FLAGS).isdisjoint(words_of(title))
    if kind != "p-value" and np.isin(values[~np.isnan(values)], (-1, 0, 1)).all():
        return "flag" if kind or is_known or (values < 0).any() else "unknown flag"
    return kind or ("weight" if (is_known and not title.isdigit()) or title == "3" else "unknown number")


def signs_of(statements: Statements) -> np.ndarray:
    """Numbers state signs only if some are negative. A fold change does not, as a knockout turns it round."""
    signs = statements.signs
    for column in statements.of_kind("flag", "weight", "score"):
        if (column.values < 0).any():
            signs = np.where(signs == 0, np.sign(np.nan_to_num(column.values)).astype(np.int8), signs)
    return signs


def known_edges(
    source: str, statements: Statements, possible: int, title: str | None, threshold: float | None
) -> tuple[np.ndarray, str]:
    """Which pairs are edges, and by what rule, in words. The file could have listed `possible` pairs."""
    everything = np.ones(len(statements.signs), bool)
    if title == "none":
        return everything, ""
    graded = statements.of_kind("p-value", "score", "weight", "change", "unknown number")
    if title is not None:
        column = statements.named(title, source)
    elif threshold is not None:
        rivals = [one for one in graded if one.kind != "unknown number"] or graded
        if not rivals or len({one.kind == "p-value" or one.title for one in rivals}) > 1:
            found = f"could apply to {some(one.title for one in rivals)}" if rivals else "needs a column of scores"
            raise InputError(f"{source}: --gold-threshold {found}. Name one with --gold-column")
        column = rivals[0]
    else:
        flags = [one for one in statements.of_kind("flag", "unknown flag") if not _is_stated(one).all()]
        flags = [one for one in flags if one.kind == "flag"] or flags
        if flags and (flags[0].kind != "flag" or len({_is_stated(one).tobytes() for one in flags}) > 1):
            raise InputError(
                f"{source}: {some(one.title for one in flags)} may or may not say which rows are edges. "
                "Set --gold-column to the column that does, or to none if every row is an edge"
            )
        graded = [one for one in graded if one.kind != "unknown number" or _may_hold_non_edges(one, possible)]
        if not flags and not graded:
            return everything, ""
        column = (flags or graded)[0]

    if threshold is not None:
        is_p = column.kind == "p-value"
        edges = column.values <= threshold if is_p else (np.abs(column.values) >= threshold) & _is_stated(column)
        for flag in statements.of_kind("flag") if title is None else ():
            edges &= _is_stated(flag)
        return edges, f"{column.title!r} is {'at most' if is_p else 'at least'} {threshold:g}"
    if _may_hold_non_edges(column, possible):
        raise InputError(
            f"{source}: {column.title!r} runs from {np.nanmin(column.values):.3g} to {np.nanmax(column.values):.3g}, "
            "so some pairs may not be edges. Set --gold-threshold, or --gold-column none if every pair given is an edge"
        )
    if column.kind == "p-value":
        return ~np.isnan(column.values), f"{column.title!r} is given"
    is_flag = column.kind in ("flag", "unknown flag")
    return _is_stated(
        column
    ) if is_flag or column.title == ENTRIES else column.values != 0, f"{column.title!r} is not 0 or no"


def _is_stated(column: Column) -> np.ndarray:
    return np.nan_to_num(column.values) != 0


def _may_hold_non_edges(column: Column, possible: int) -> bool:
    if column.kind == "p-value":
        return bool(np.nanmax(column.values) > 0.05)
    sizes = np.abs(column.values[_is_stated(column)])
    if len(np.unique(sizes)) < 2:
        return False
    if len(sizes) > possible / 2 and len(np.unique(sizes)) > 3:
        return True
    if (column.values == 0).any():  # the file has its own way to deny an edge, if that is what the column is for
        return column.kind == "unknown number"
    if column.kind in ("weight", "unknown number"):
        return column.title != ENTRIES and bool(sizes.min() < 0.05 * sizes.max() and sizes.min() < 1)
    return bool(sizes.min() < 0.5 * sizes.max())
