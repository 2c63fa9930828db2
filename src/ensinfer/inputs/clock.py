"""Times as sample sheets write them: numbers, units, clock times and dates, in one column or two."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.sheets import Sheet
from ensinfer.inputs.tables import words_of

HOUR, DAY = 60.0, 1440.0
MINUTES = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1 / 60),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "mpi", "'"), 1.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "hpi", "hpf", "hpt", "hai", "zt", "ct"), HOUR),
    **dict.fromkeys(("d", "day", "days", "dpi", "dpf", "dpt", "dpa", "dag", "dap", "das", "div"), DAY),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks", "wpi"), 7 * DAY),
    **dict.fromkeys(("mo", "month", "months"), 30.4375 * DAY),
}
TIME_WORDS = {"time", "times", "timepoint", "timepoints", "tp", "timestamp", "datetime"}
OTHER_TIMES = {
    "pseudotime",
    "pseudo",
    "latent",
    "doubling",
    "generation",
    "run",
    "ischemic",
    "survival",
    "series",
    "course",
}
LIKE_TIME = {
    "t",
    "age",
    "elapsed",
    "duration",
    "date",
}  # unless the sheet is said to hold a time, these may be anything
START = ("baseline", "untreated", "control", "ctrl", "pre")
NOT_HEADINGS = {"s", "m", "d", "w", "ct", "dpt"}  # units after a number, but other things on their own
AMOUNT = re.compile(r"([+-]?[\d.,]+)[\s_-]*([a-z']+)[\s_]*")
LABELLED = re.compile(r"([a-z]+)[\s_.]*([+-]?\d.*)")
CLOCK = re.compile(r"(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?")
DATED = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d.*[a-z]{3}.*\d\d|[a-z]{3}.*\d.*\d{4}")


def unit_of(title: str) -> float | None:
    """In minutes, if the heading states one."""
    return next((MINUTES[word] for word in words_of(title) if word in MINUTES), None)


def is_time_heading(title: str) -> bool:
    words = words_of(re.sub(r"(?i)^time(?=[a-z]+$)(?!s$|point|stamp)", "time ", title))
    if not words or OTHER_TIMES.intersection(words):
        return False
    return bool(TIME_WORDS.intersection(words)) or words[0] in MINUTES.keys() - NOT_HEADINGS


def time_columns(sheet: Sheet, needed: bool) -> list[str]:
    """One heading, or two that add up, such as day and hour. An age or a date counts only where time is `needed`."""
    filled = [title for title, column in sheet.columns.items() if (column != "").any()]
    timed = [title for title in filled if is_time_heading(title)]
    dates = [title for title in filled if "date" in words_of(title) and title not in timed]
    for fine in timed:
        if _is_clock(sheet.columns[fine]):
            days = [title for title in timed if title != fine and unit_of(title) == DAY] or dates
            if len(days) == 1:
                return [days[0], fine]
    if len(timed) == 2 and (parts := _coarse_and_fine(sheet, timed)):
        return parts
    plain = [title for title in timed if TIME_WORDS.intersection(words_of(title))]
    rivals = plain or timed
    if needed and not rivals:
        rivals = [title for title in filled if LIKE_TIME.intersection(words_of(title))]
    patterns = {title: _pattern(sheet.columns[title]) for title in (*rivals, *timed)}
    if len({patterns[title] for title in rivals}) > 1:
        if not (exact := [title for title in rivals if title.casefold() == "time"]):
            raise InputError(f"{sheet.source}: the time could be in any of {some(rivals)}. Set --time-column")
        rivals = exact
    alike = [title for title in patterns if patterns[title] == patterns[rivals[0]]]
    return sorted(alike, key=lambda title: _only_counts(sheet.columns[title]))[:1]


def _only_counts(column: np.ndarray) -> bool:
    """T1, T2, T3 give the order of the time points; another column may give their spacing."""
    numbers = sorted(
        {int(match[1]) if (match := re.fullmatch(r"\D*(\d*)", cell)) and match[1] else -1 for cell in column if cell}
    )
    return numbers != [-1] and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _pattern(column: np.ndarray) -> tuple[int, ...]:
    """Equal for columns that group the samples alike."""
    first: dict[str, int] = {}
    return tuple(first.setdefault(cell, row) for row, cell in enumerate(column))


def _is_clock(column: np.ndarray) -> bool:
    return all(CLOCK.fullmatch(cell.casefold()) for cell in column if cell)


def _coarse_and_fine(sheet: Sheet, titles: list[str]) -> list[str]:
    """Both if the finer unit starts again within the coarser; the finer alone if it runs on."""
    coarse, fine = sorted(titles, key=lambda title: -(unit_of(title) or 0))
    long, short = unit_of(coarse), unit_of(fine)
    if not long or not short or long == short:
        return []
    return [coarse, fine] if np.nanmax(_in_minutes(sheet, fine)) < long else [fine]


def read_times(sheet: Sheet, titles: Sequence[str]) -> np.ndarray:
    """NaN where there is none. Bare numbers stay as they are; all else becomes minutes."""
    if len(titles) == 1:
        times = _read_column(sheet, titles[0])[0]
        if _is_clock(sheet.columns[titles[0]]):
            _check_one_day(sheet.source, list(dict.fromkeys(times[~np.isnan(times)].tolist())))
        return times
    return np.sum([_in_minutes(sheet, title) for title in titles], axis=0)


def _check_one_day(source: str, times: list[float]) -> None:
    """For clock times, in the order in which they first appear."""
    steps = np.diff(times)
    if (steps < 0).sum() == 1 and times[-1] < times[0] and max(times) < DAY and steps.min() < -DAY / 2:
        raise InputError(f"{source}: the clock times seem to pass midnight. Add a column 'day' or 'date'")


def _in_minutes(sheet: Sheet, title: str) -> np.ndarray:
    times, are_minutes = _read_column(sheet, title)
    unit = 1.0 if are_minutes else unit_of(title)
    if unit is None:
        raise InputError(f"{sheet.source}: {title!r} has no unit, so it cannot be added to another column of time")
    return times * unit


def _read_column(sheet: Sheet, title: str) -> tuple[np.ndarray, bool]:
    """The times, and whether they are known to be minutes."""
    cells = sheet.columns[title].tolist()
    places = dict(zip(reversed(cells), reversed(sheet.lines or range(1, len(cells) + 1)), strict=True))
    given = {cell: f"line {line}" for cell, line in reversed(places.items()) if not is_missing(cell)}
    if given and all(DATED.match(cell.casefold()) and not _amounts(cell.casefold()) for cell in given):
        moments = _dates(sheet.source, list(given))
        return np.array([moments.get(cell, np.nan) for cell in cells]), True

    numbers = NumberReader(sheet.source)
    read = {cell: _read_time(cell, where, title, numbers) for cell, where in given.items()}
    numbers.finish()
    examples = {kind: cell for cell, (time, kind) in read.items() if time and np.isfinite(time)}
    are_minutes = "unit" in examples
    scale = unit_of(title) if are_minutes and examples.keys() == {"unit", ""} else 1.0
    if scale is None or (len(examples) > 1 and examples.keys() != {"unit", ""}):
        raise InputError(f"{sheet.source}: the times {some(examples.values())} are not alike; give all a unit")
    times = {cell: time * (1.0 if kind else scale) for cell, (time, kind) in read.items() if np.isfinite(time)}
    return np.array([times.get(cell, np.nan) for cell in cells]), are_minutes


def _amounts(text: str) -> list[tuple[str, str]]:
    """1h 30min as its numbers and units."""
    parts = AMOUNT.findall(text)
    return parts if not AMOUNT.sub("", text) and all(unit in MINUTES for _, unit in parts) else []


def _read_time(cell: str, where: str, title: str, numbers: NumberReader) -> tuple[float, str]:
    """The time, and its kind: "unit" for minutes, "" for a bare number, or a label such as the t of T30."""
    text = re.sub(r"^(\d+h)(\d\d)$", r"\1\2min", cell.casefold())
    if is_number(text) or text in START:
        return numbers.one(text, where) if is_number(text) else 0.0, ""
    label = ""
    if labelled := LABELLED.fullmatch(text):
        label, text = labelled.groups()
    if is_number(text):
        return numbers.one(text, where) * MINUTES.get(label, 1.0), "unit" if label in MINUTES else label
    if clock := CLOCK.fullmatch(text):
        hours = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
        return hours * HOUR + int(clock[2]) + float(clock[3] or 0) / 60, "unit"
    if amounts := _amounts(text):
        return sum(numbers.one(number, where) * MINUTES[unit] for number, unit in amounts), "unit"
    raise InputError(
        f"{numbers.source}, {where}: {cell!r} in {title!r} is not a time such as 30, 2h, 14:30 or 2024-03-01. "
        "Correct it, or set --time-column to another column or to none"
    )


def _dates(source: str, cells: list[str]) -> dict[str, float]:
    """Minutes since the first."""
    from dateutil.parser import parse

    def read(day_first: bool) -> list[datetime] | None:
        try:
            moments = [parse(cell, dayfirst=day_first and not cell[:4].isdigit(), ignoretz=True) for cell in cells]
        except ValueError, OverflowError:
            return None
        for cell, moment in zip(cells, moments, strict=True):  # dateutil turns 13/01 round without a word
            if (first := re.match(r"(\d\d?)[-/.]\d", cell)) and int(first[1]) != (moment.month, moment.day)[day_first]:
                return None
        return moments

    readings = {
        tuple((moment - min(moments)).total_seconds() / 60 for moment in moments)
        for moments in (read(True), read(False))
        if moments
    }
    if len(readings) != 1:
        fault = "could be day first or month first" if readings else "cannot all be read in one way"
        raise InputError(f"{source}: the dates {some(cells, 3)} {fault}. Write them as 2024-03-01")
    return dict(zip(cells, readings.pop(), strict=True))
