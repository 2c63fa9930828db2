"""Which samples of a sheet form one series. Samples that differ in a described factor never do."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ensinfer.errors import InputError
from ensinfer.inputs.clock import MINUTES
from ensinfer.inputs.numbers import is_number
from ensinfer.inputs.sheets import Sheet
from ensinfer.inputs.tables import words_of

# What a column holds, by a word of its heading. A treatment starts at time 0, so its series may share that sample.
TREATMENTS = {"series", "condition", "treatment", "group", "branch", "drug", "dose", "stimulus", "perturbations"}
MATERIALS = {
    *("genotype", "strain", "organ", "tissue", "line", "ecotype", "cultivar", "species", "sex", "experiment", "study"),
    *("subject", "donor", "patient", "individual", "animal", "perturbed", "perturbation"),
}
REPLICATES = {"replicate", "replicates", "rep", "repeat", "biorep", "repl"}
TECHNICAL = {"batch", "lane", "flowcell", "plate", "date", "operator", "instrument", "day"}
LABELS = {"sample", "biosample", "accession", "id", "name", "title", "run", "library", "file", "fastq", "bam", "path"}
REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks"}
MEASUREMENTS = {"rin", "reads", "bases", "bytes", "size", "od", "depth", "mapped", "yield", "umi"}
UNTREATED = {"", "0", "control", "ctrl", "ctl", "untreated", "unstimulated", "uninfected", "none", "mock", "vehicle"}
TIME_IN_LABEL = rf"(?:t|tp|time|day|d|zt)?\d+(?:\.\d+)?(?:{'|'.join(sorted(MINUTES, key=len, reverse=True))})?"
Key = tuple[str, ...]


def has_word(title: str, words: set[str]) -> bool:
    return not words.isdisjoint(words_of(title))


def is_design(title: str) -> bool:
    return has_word(title, TREATMENTS | MATERIALS) and not has_word(title, REPLICATES | REMARKS)


def is_not_time(title: str) -> bool:
    return has_word(title, MATERIALS | REPLICATES | TECHNICAL | MEASUREMENTS | TREATMENTS - {"branch"})


def _groups(columns: Sequence[np.ndarray], rows: Sequence[int]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(str(column[row]) for column in columns)].append(row)
    return groups


def _share_over_time(column: np.ndarray, times: np.ndarray) -> float:
    """Of the samples after the first time, the share whose level is seen at several times."""
    later = times > times.min()
    spans = {level: len(set(times[column == level])) > 1 for level in set(column[later])}
    return float(np.mean([spans[level] for level in column[later]]))


def _separates(column: np.ndarray, factors: Sequence[np.ndarray], times: np.ndarray) -> bool:
    """Whether it tells apart samples that would otherwise be averaged."""
    return any(len(set(column[rows])) > 1 for rows in _groups([*factors, times], range(len(times))).values())


def _without_time(column: np.ndarray, times: np.ndarray) -> np.ndarray | None:
    """heat_2h as heat, if one part of every label only repeats the time."""
    for pattern in (rf"(?<![a-z\d]){TIME_IN_LABEL}(?![a-z\d])", TIME_IN_LABEL):
        found = [list(re.finditer(pattern, label.casefold())) for label in column]
        for place in (-1, 0):
            parts = [matches[place] if matches else None for matches in found]
            pairs = {(part[0], time) for part, time in zip(parts, times, strict=True) if part}
            if len(pairs) == len({text for text, _ in pairs}) == len({time for _, time in pairs}) > 1:
                cut = zip(column, parts, strict=True)
                return np.array([(a[: p.start()] + a[p.end() :]).strip(" _.-") if p else a for a, p in cut])
    return None


def find_factors(sheet: Sheet, times: np.ndarray, used: Sequence[str], replicate: str | None) -> dict[str, np.ndarray]:
    """The columns that tell series apart, for a sheet whose samples all have a time."""
    if len(set(times)) < 2:
        return {}
    columns = {title: column for title, column in sheet.columns.items() if title not in used}
    stated = sheet.find("series")
    factors: dict[str, np.ndarray] = {}
    doubtful = []
    for title in sorted(columns, key=lambda title: (title != stated, not is_design(title), title != replicate, title)):
        column = columns[title]
        is_known = is_design(title) or title == replicate
        are_numbers = all(is_number(cell) for cell in column if cell)
        if has_word(title, REMARKS | MEASUREMENTS if are_numbers else REMARKS) and not is_known:
            continue
        share = _share_over_time(column, times)
        if share == 0 and is_design(title) and not are_numbers and (cut := _without_time(column, times)) is not None:
            column, share = cut, _share_over_time(cut, times)
        separates = _separates(column, list(factors.values()), times)
        if title in (stated, replicate) or (is_known and stated is None):
            is_factor = share > 0 and (len(set(column)) > 1 or title in (stated, replicate))
        else:
            is_factor = separates and (share > 0 if is_known else share == 1 if are_numbers else share >= 0.5)
        if is_factor:
            factors[title] = column
        elif title != replicate and len(set(column)) < len(column) and (is_known or not are_numbers):
            doubtful += [] if has_word(title, LABELS | TECHNICAL | REPLICATES) and not is_known else [title]
    for title in doubtful:
        if _separates(columns[title], list(factors.values()), times):
            raise InputError(
                f"{sheet.source}: {title!r} tells apart samples of one time, but its values do not recur over time, so "
                "they could be separate series or replicates. Name the columns that make a series (--series-columns)"
            )
    return dict(sorted(factors.items(), key=lambda factor: factor[0] == replicate))


def series_rows(factors: dict[str, np.ndarray], times: np.ndarray) -> tuple[dict[str, list[int]], bool]:
    """The rows of each series, and whether an untreated start was lent to series that lack one."""
    groups = _groups(list(factors.values()), range(len(times)))
    fixed = [has_word(title, MATERIALS | REPLICATES | TECHNICAL) for title in factors]
    start = times.min(initial=np.inf)
    later_levels = [set(column[times > start]) for column in factors.values()]

    def can_start(baseline: Key, key: Key) -> bool:
        return all(
            level == other or (not is_fixed and (level not in later or (start == 0 and level.casefold() in UNTREATED)))
            for level, other, is_fixed, later in zip(baseline, key, fixed, later_levels, strict=True)
        )

    starts = {key: first for key, rows in groups.items() if (first := [row for row in rows if times[row] == start])}
    series: dict[str, list[int]] = {}
    lent = False
    for key, rows in groups.items():
        baselines = [] if key in starts else [baseline for baseline in starts if can_start(baseline, key)]
        name = " ".join(key).strip() or "time"
        name += f" ({len(series)})" if name in series else ""
        series[name] = starts[baselines[0]] + rows if len(baselines) == 1 else rows
        lent |= len(baselines) == 1
    return series, lent
