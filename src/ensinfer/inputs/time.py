"""Time as series, from a BEELINE pseudotime table, an Inferelator meta_data.tsv or a sample sheet."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Note, Series
from ensinfer.inputs.names import Names, repeated
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.tables import Table, heading

MINUTES = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1 / 60),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 1.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 60.0),
    **dict.fromkeys(("d", "day", "days"), 1440.0),
    **dict.fromkeys(("w", "wk", "week", "weeks"), 10080.0),
}
WITH_UNIT = re.compile(r"([+-]?[\d.,]+)\s*([a-z]+)")
# More samples than this in one unnamed series are taken to be single cells.
MOST_BULK_SAMPLES = 100


class Timing(NamedTuple):
    source: str
    samples: list[str]  # all that the file names, with or without a time
    series: dict[str, dict[str, float]]  # series -> sample -> time
    pseudotime: bool
    untimed: tuple[str, ...] = ()  # in a series, yet without a time


def read_timing(table: Table) -> Timing:
    if len(table.rows) < 2:
        raise InputError(f"{table.source}: has no rows of samples")
    if table.find_column("prevcol") is not None:
        return _linked_samples(table)
    if (time := table.find_column("time", "timepoint", "times", "hours", "hour", "minutes", "day", "days")) is not None:
        return _sample_sheet(table, time)
    return _pseudotime(table)


def _read_times(table: Table, column: int, start: int = 1) -> list[float]:
    """NaN where there is none. Times with units become minutes."""
    numbers = NumberReader(table.source)
    times, bare, with_unit = [], "", ""
    for (line, _), cell in zip(table.rows[start:], table.column(column, start), strict=True):
        match = WITH_UNIT.fullmatch(cell.casefold())
        if match and match[2] in MINUTES:
            times.append(numbers.one(match[1], f"line {line}") * MINUTES[match[2]])
            with_unit = cell
        else:
            times.append(numbers.one(cell, f"line {line}"))
            bare = cell if np.isfinite(times[-1]) and times[-1] else bare
    numbers.finish()
    if bare and with_unit:
        raise InputError(f"{table.source}: the time {with_unit!r} has a unit and {bare!r} has none; give all a unit")
    return [time if np.isfinite(time) else np.nan for time in times]


def _pseudotime(table: Table) -> Timing:
    first = table.rows[0].cells
    start = 0 if len(first) > 1 and first[0] and all(is_number(cell) or is_missing(cell) for cell in first[1:]) else 1
    width = max(len(row.cells) for row in table.rows)
    if width < 2:
        raise InputError(f"{table.source}: has one column; expected sample names, then their times")
    titles = first[-(width - 1) :] if start and len(first) >= width - 1 else [str(n) for n in range(1, width)]
    if any(heading(title) in ("series", "replicate", "condition") for title in titles):
        raise InputError(f"{table.source}: has no column 'time' (found {some(titles)})")
    columns = [at for at, title in enumerate(titles, 1) if "pseudotime" in heading(title)] or list(range(1, width))
    samples = table.column(0, start)
    series: dict[str, dict[str, float]] = {}
    for column in columns:
        branch = _timed(table.source, samples, _read_times(table, column, start))
        if branch not in series.values():  # some tables repeat a column
            title = titles[column - 1]
            series[title if title not in series else f"{title} {column}"] = branch
    return Timing(table.source, samples, series, pseudotime=True)


def _timed(source: str, samples: list[str], times: list[float]) -> dict[str, float]:
    pairs = {(sample, time) for sample, time in zip(samples, times, strict=True) if not np.isnan(time)}
    if any(not sample for sample, _ in pairs):
        raise InputError(f"{source}: a time is given without a sample's name")
    if twice := repeated(sample for sample, _ in sorted(pairs)):
        raise InputError(f"{source}: samples have two different times in one series: {some(twice)}")
    return dict(sorted(pairs))


def _sample_sheet(table: Table, time_column: int) -> Timing:
    sample_column = table.find_column("sample", "sampleid", "samplename", "cell", "cellid", "id") or 0
    if sample_column in (time_column, table.find_column("series")):
        raise InputError(f"{table.source}: has no column 'sample' (found {some(table.header)})")
    samples = table.column(sample_column, 1)
    times = _read_times(table, time_column)
    keys = [
        table.column(column, 1)
        for names in (("series", "condition", "treatment", "group", "branch"), ("replicate", "rep"))
        if (column := table.find_column(*names)) is not None
    ]
    members = defaultdict(list)
    for row in range(len(samples)):
        members[" ".join(key[row] for key in keys) or "time"].append(row)
    series = {
        name: _timed(table.source, [samples[row] for row in rows], [times[row] for row in rows])
        for name, rows in members.items()
    }
    untimed = tuple(
        samples[row] for name, rows in members.items() for row in rows if series[name] and np.isnan(times[row])
    )
    return Timing(table.source, samples, series, not keys and len(samples) > MOST_BULK_SAMPLES, untimed if keys else ())


def _linked_samples(table: Table) -> Timing:
    """Each sample names the one before it. Where links fork, every further branch starts at the fork."""
    name, before, step = (table.find_column(title) for title in ("condname", "prevcol", "delt"))
    if name is None or before is None or step is None:
        raise InputError(f"{table.source}: an Inferelator meta_data.tsv needs condName, prevCol and del.t")
    samples = table.column(name, 1)
    listed = set(samples)
    links: dict[str, tuple[str, float]] = {}
    rows = zip(table.rows[1:], samples, table.column(before, 1), _read_times(table, step), strict=True)
    for (line, _), sample, earlier, gap in rows:
        if earlier not in listed and is_missing(earlier):
            continue
        if earlier not in listed:
            raise InputError(f"{table.source}, line {line}: prevCol {earlier!r} is not a condName")
        if not gap > 0:
            raise InputError(f"{table.source}, line {line}: del.t of {sample!r} must be a positive number")
        if links.setdefault(sample, (earlier, gap)) != (earlier, gap):
            raise InputError(f"{table.source}, line {line}: {sample!r} is given two different predecessors")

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
        raise InputError(f"{table.source}: the prevCol links run in a circle through {some(circular)}")
    return Timing(table.source, samples, series, pseudotime=False)


def check_samples(timing: Timing, samples: list[str], source: str, notes: list[Note]) -> None:
    """Names left over on both sides mean that the files spell them differently."""
    names = Names(samples)
    matched = {names.find(name) for name in timing.samples}
    only_timed = [name for name in dict.fromkeys(timing.samples) if name not in names]
    only_measured = [name for position, name in enumerate(samples) if position not in matched]
    if only_timed and only_measured:
        raise InputError(
            f"{timing.source}: its samples do not match those of {source}. "
            f"Only in the time file: {some(only_timed)}. Only in the matrix: {some(only_measured)}"
        )
    if timing.untimed:
        notes.append(
            Note(f"Samples of a series that have no time count as steady state: {some(timing.untimed)}.", True)
        )
    if only_timed:
        notes.append(Note(f"Samples with a time but no expression were ignored: {some(only_timed)}.", True))
    if only_measured:
        notes.append(Note(f"Samples missing from the time file count as steady state: {some(only_measured)}.", True))


def to_series(timing: Timing, samples: list[str], notes: list[Note]) -> list[Series]:
    names = Names(samples)
    series = []
    for title, times in timing.series.items():
        points = sorted((time, names.find(sample)) for sample, time in times.items() if sample in names)
        if len({time for time, _ in points}) > 1:
            series.append(Series(title, np.array([at for _, at in points]), np.array([time for time, _ in points])))
    if not series:
        notes.append(Note("The time file has no series with two different times, so time is not used.", True))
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
