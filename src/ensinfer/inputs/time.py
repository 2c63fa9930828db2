"""Time as series, from a sample sheet, a table of pseudotime or an Inferelator meta_data.tsv."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.clock import is_time_heading, read_times, time_columns
from ensinfer.inputs.dataset import Note, Series
from ensinfer.inputs.factors import REPLICATES, find_factors, has_word, is_not_time, series_rows
from ensinfer.inputs.names import repeated
from ensinfer.inputs.numbers import as_number, is_missing, is_number
from ensinfer.inputs.sheets import Sheet, column_named
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import heading

MOST_BULK_TIMES = 100
BRANCH_HEADINGS = ("lineage", "curve", "branch", "dpt", "latenttime")


class Timing(NamedTuple):
    series: dict[str, dict[str, float]]  # series -> sample -> time
    pseudotime: bool


def read_timing(sheet: Sheet, spec: DatasetSpec, needed: bool, are_cells: bool, notes: list[Note]) -> Timing | None:
    """None if the sheet states no time and none is `needed`. `are_cells` is what the matrix suggests."""
    if spec.pseudotime:
        return _branches(sheet, [column_named(name, sheet.columns, "pseudotime") for name in spec.pseudotime])
    if spec.time_column == ["none"]:
        return None
    if spec.time_column:
        titles = [column_named(name, sheet.columns, "time-column") for name in spec.time_column]
        return _sample_sheet(sheet, titles, spec, are_cells, notes)
    if sheet.find("prevcol"):
        return _linked_samples(sheet)
    titles = time_columns(sheet, needed)
    branches = [title for title in sheet.columns if "pseudotime" in heading(title)]
    if titles and branches and sheet.find("time", "timepoint", "times", "hours", "hour", "minutes", "day", "days"):
        raise InputError(
            f"{sheet.source}: has both a time ({titles[0]!r}) and a pseudotime ({branches[0]!r}). "
            "Choose one with --time-column or --pseudotime"
        )
    if branches:
        return _branches(sheet, branches)
    if titles:
        return _sample_sheet(sheet, titles, spec, are_cells, notes)
    if not needed:
        return None
    if any(map(is_time_heading, sheet.columns)):  # and all are blank
        return Timing({}, pseudotime=False)
    if not sheet.columns or not all(_is_branch(*column, are_cells) for column in sheet.columns.items()):
        raise InputError(
            f"{sheet.source}: has no column 'time' (found {some(sheet.columns) or 'one column only'}). Name the column "
            "with --time-column or --pseudotime, or give a table without times as --samples"
        )
    return _branches(sheet, list(sheet.columns))


def _is_branch(title: str, column: np.ndarray, are_cells: bool) -> bool:
    """Under a heading that says nothing, it takes cells, or a scale from 0 with a value of its own for most."""
    cells = [cell for cell in column if not is_missing(cell)]
    if not cells or not all(map(is_number, cells)) or is_not_time(title):
        return False
    if title.isdigit() or heading(title).startswith(BRANCH_HEADINGS):
        return True
    values = np.array([as_number(cell) for cell in cells])
    return len(set(cells)) > 0.75 * len(cells) and (are_cells or values.min() < 0.02 * values.max())


def _branches(sheet: Sheet, titles: list[str]) -> Timing:
    series: dict[str, dict[str, float]] = {}
    for title in titles:
        branch = _timed(sheet.source, sheet.samples, read_times(sheet, [title]))
        if branch not in series.values():  # some tables repeat a column
            series[title] = branch
    return Timing(series, pseudotime=True)


def _timed(source: str, samples: Sequence[str], times: np.ndarray) -> dict[str, float]:
    pairs = {(sample, time) for sample, time in zip(samples, times.tolist(), strict=True) if not np.isnan(time)}
    if twice := repeated(sample for sample, _ in sorted(pairs)):
        raise InputError(f"{source}: samples have two different times in one series: {some(twice)}")
    return dict(sorted(pairs))


def _sample_sheet(sheet: Sheet, titles: list[str], spec: DatasetSpec, are_cells: bool, notes: list[Note]) -> Timing:
    all_times = read_times(sheet, titles)
    rows = np.flatnonzero(~np.isnan(all_times))
    timed, times = sheet.take(rows), all_times[rows]
    replicate = next((title for title in sheet.columns if has_word(title, REPLICATES)), None)
    replicate = sheet.find("replicate", "rep") or replicate
    if spec.replicate_column:
        replicate = column_named(spec.replicate_column, sheet.columns, "replicate-column")
    chosen = [column_named(name, sheet.columns, "series-columns") for name in spec.series_columns]
    if spec.sample_kind == "auto":
        is_ordering = len(set(times)) > MOST_BULK_TIMES and not (sheet.find("series") or replicate)
        are_cells = is_ordering or (are_cells and not sheet.find("series"))
    if chosen or are_cells:
        stated = sheet.find("series", "branch", "condition", "treatment", "genotype")
        keys = [*chosen, None if chosen else stated, None if are_cells else replicate]
        factors = {title: timed.columns[title] for title in keys if title}
    else:
        factors = find_factors(timed, times, titles, replicate)
    members, lent = series_rows(factors, times)
    series = {name: _timed(sheet.source, [timed.samples[row] for row in at], times[at]) for name, at in members.items()}

    told_apart = f"; series are told apart by {some(factors, 9)}" if factors else ""
    if [title.casefold() for title in (*titles, *factors)] != ["time", "series"]:
        notes.append(Note(f"The time is {' plus '.join(map(repr, titles))}{told_apart}."))
    if lent:
        notes.append(Note("The untreated first time point starts each series that has none of its own."))
    placed = {sample for one in series.values() if len(set(one.values())) > 1 for sample in one}
    if placed and (alone := [sample for sample in timed.samples if sample not in placed]):
        notes.append(Note(f"Samples with a time, but in no series, count as steady state: {some(alone)}.", True))
    in_series = set(zip(*(timed.columns[title] for title in factors), strict=True))
    keys_of_all = zip(sheet.samples, all_times, *(sheet.columns[title] for title in factors), strict=True)
    if untimed := [sample for sample, time, *key in keys_of_all if np.isnan(time) and tuple(key) in in_series]:
        notes.append(Note(f"Samples of a series that have no time count as steady state: {some(untimed)}.", True))
    return Timing(series, are_cells)


def _linked_samples(sheet: Sheet) -> Timing:
    """Each sample names the one before it. Where links fork, every further branch starts at the fork."""
    before, step = sheet.find("prevcol"), sheet.find("delt")
    if before is None or step is None:
        raise InputError(f"{sheet.source}: an Inferelator meta_data.tsv needs condName, prevCol and del.t")
    listed = set(sheet.samples)
    links: dict[str, tuple[str, float]] = {}
    rows = zip(sheet.lines, sheet.samples, sheet.columns[before].tolist(), read_times(sheet, [step]), strict=True)
    for line, sample, earlier, gap in rows:
        if earlier not in listed and is_missing(earlier):
            continue
        if earlier not in listed:
            raise InputError(f"{sheet.source}, line {line}: prevCol {earlier!r} is not a condName")
        if not gap > 0:
            raise InputError(f"{sheet.source}, line {line}: del.t of {sample!r} must be a positive number")
        if links.setdefault(sample, (earlier, gap)) != (earlier, gap):
            raise InputError(f"{sheet.source}, line {line}: {sample!r} is given two different predecessors")

    later = defaultdict(list)
    for sample, (earlier, gap) in sorted(links.items()):
        later[earlier].append((sample, gap))
    series: dict[str, dict[str, float]] = {}
    starts = [(root, 0.0) for root in sorted(later) if root not in links]
    for origin, origin_time in starts:
        while later[origin]:
            sample, time, chain = origin, origin_time, {origin: origin_time}
            while later[sample]:
                following, gap = later[sample].pop(0)
                if later[sample] and sample != origin:
                    starts.append((sample, time))
                sample, time = following, time + gap
                chain[sample] = time
            series[f"{origin} to {sample}"] = chain
    if circular := sorted(sample for sample, rest in later.items() if rest):
        raise InputError(f"{sheet.source}: the prevCol links run in a circle through {some(circular)}")
    return Timing(series, pseudotime=False)


def to_series(timing: Timing, samples: list[str], notes: list[Note]) -> list[Series]:
    positions = {sample: position for position, sample in enumerate(samples)}
    series = []
    for title, times in timing.series.items():
        points = sorted((time, positions[sample]) for sample, time in times.items() if sample in positions)
        if len({time for time, _ in points}) > 1:
            series.append(Series(title, np.array([at for _, at in points]), np.array([time for time, _ in points])))
    if not series:
        notes.append(Note("No series has two different times, so time is not used.", True))
        return []
    series.sort(key=lambda one: one.samples.tolist())
    outside = len(samples) - len(np.unique(np.concatenate([one.samples for one in series])))
    if timing.pseudotime:
        sizes = ", ".join(f"{one.name}: {len(one.samples)}" for one in series)
        notes.append(Note(f"Cells on each pseudotime branch: {sizes}; on none: {outside}."))
    else:
        lengths = [len(np.unique(one.times)) for one in series]
        span = f"{min(lengths)} to {max(lengths)}" if min(lengths) < max(lengths) else str(lengths[0])
        notes.append(Note(f"{len(series)} series of {span} time points; {outside} steady-state samples."))
    return series
