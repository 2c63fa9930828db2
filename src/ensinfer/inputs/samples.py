"""All that is said about the samples, from the matrix's own file, --samples and --time, as one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.clock import is_time_heading
from ensinfer.inputs.dataset import Note, SampleTable
from ensinfer.inputs.factors import is_design
from ensinfer.inputs.names import Names
from ensinfer.inputs.numbers import as_number, is_number
from ensinfer.inputs.perturbed import with_perturbation_columns
from ensinfer.inputs.sheets import Sheet, column_named
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.time import Timing, read_timing


@dataclass(frozen=True)
class Description:
    sheet: Sheet
    kept: list[str]  # the samples that `keep` leaves
    timing: Timing | None
    batch: str | None
    group_by: str | None


def describe_samples(
    samples: list[str],
    own: Sheet | None,
    given: Sheet | None,
    time: Sheet | None,
    spec: DatasetSpec,
    genes: Names,
    are_cells: bool,
    notes: list[Note],
) -> Description:
    """`own` came with the matrix. Its columns are many and unchosen, so they give a time only on request."""
    sheet = _merged([one for one in (time, given, own) if one], samples)
    sheet = with_perturbation_columns(sheet, spec, genes)
    kept = _kept(sheet, samples, spec.keep, notes)
    timing = None
    asked = bool(spec.pseudotime or spec.time_column)
    if time or given or asked:
        timed = sheet
        if not asked:
            options = [*spec.series_columns, spec.replicate_column, spec.batch, "perturbed", "perturbation"]
            chosen = {*(time.columns if time else ()), *options, *filter(is_design, sheet.columns)}
            chosen |= {title for title in (given.columns if given else ()) if not (time and _tells_time(title))}
            timed = replace(sheet, columns={t: column for t, column in sheet.columns.items() if t in chosen})
            if time and not any(map(_tells_time, time.columns)):
                timed = time
        if spec.keep and not timed.find("prevcol"):
            timed = timed.take(np.flatnonzero(np.isin(timed.samples, kept)))
        timing = read_timing(timed, spec, time is not None, are_cells, notes)
    if not timing and not asked and (unused := list(filter(_tells_time, sheet.columns))):
        notes.append(Note(f"No time is used. To use {some(unused)}, set --time-column or --pseudotime."))
    batch, group_by = (
        name and _checked_factor(sheet, name, option)
        for name, option in ((spec.batch, "batch"), (spec.group_by, "group-by"))
    )
    return Description(sheet, kept, timing, batch, group_by)


def _tells_time(title: str) -> bool:
    return is_time_heading(title) or "pseudotime" in title.casefold()


def _merged(sheets: Sequence[Sheet], samples: list[str]) -> Sheet:
    """The first sheet's rows, then those of samples that it lacks, with the columns of all. Earlier sheets win."""
    if not sheets:
        return Sheet("", samples, {})
    first = sheets[0]
    listed = set(first.samples)
    rows = [*first.samples, *(sample for sample in samples if sample not in listed)]
    columns: SampleTable = {}
    for sheet in reversed(sheets[1:]):
        columns |= sheet.for_samples(rows)
    added = len(rows) - len(first.samples)
    own = {
        title: np.append(column, columns[title][len(column) :] if title in columns else np.full(added, ""))
        for title, column in first.columns.items()
    }
    lines = [*first.lines, *[0] * added] if first.lines else ()
    return replace(first, samples=rows, columns=own | columns | own, lines=lines)


def _checked_factor(sheet: Sheet, name: str, option: str) -> str:
    title = column_named(name, sheet.columns, option)
    if not (sheet.columns[title] != "").any():
        raise InputError(f"--{option}: the column {title!r} is empty")
    return title


def _level(cell: str) -> str | float:
    return as_number(cell) if is_number(cell) else cell.casefold()


def _kept(sheet: Sheet, samples: list[str], conditions: list[str], notes: list[Note]) -> list[str]:
    """A sample must have one of the values given for each column."""
    wanted: dict[str, list[str]] = {}
    for condition in conditions:
        name, _, value = (part.strip() for part in condition.partition("="))
        title = column_named(name, sheet.columns, "keep")
        levels = sorted(set(sheet.columns[title].tolist()))
        for one in [value] if value in levels else [part.strip() for part in value.split(",")]:
            alike = [one] if one in levels else [level for level in levels if _level(level) == _level(one)]
            if not alike:
                raise InputError(f"--keep {condition}: {title!r} is never {one!r}. It has {some(levels, 10)}")
            wanted.setdefault(title, []).extend(alike)
    if not wanted:
        return samples
    fits = np.all([np.isin(sheet.columns[title], values) for title, values in wanted.items()], axis=0)
    chosen = {sample for sample, fit in zip(sheet.samples, fits, strict=True) if fit}
    kept = [sample for sample in samples if sample in chosen]
    if not kept:
        raise InputError(f"--keep: no sample has {' and '.join(conditions)}")
    notes.append(Note(f"Kept {len(kept)} of {len(samples)} samples: {', '.join(conditions)}."))
    return kept
