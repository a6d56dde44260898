"""Reading a complex series, evenly spaced in time, from a file."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beltrami.errors import BeltramiError, located
from beltrami.readers import dates
from beltrami.readers.tables import HEAD, Table, complex_number, read_array, read_table, read_text

GAP = "a gap breaks the series, so fill it in or fit one unbroken stretch"
_TIME = dates.NAMES + r"|(t|m?jd|years?|seconds?)(\b|_).*"
_REAL, _IMAG = (
    rf"(.*[ _])?({x})([ _(].*)?"
    for x in ("re|real|x|u|east(ward)?", "im|imag|imaginary|y|v|north(ward)?")
)
_SPEED, _DIRECTION = r".*(speed|spd).*", r"(.*[ _])?(w?dir(ection)?|from|heading|bearing)([ _(].*)?"
_COMPLEX = re.compile(r"[ijm][\s)]*$", re.IGNORECASE)


class Series(NamedTuple):
    """`interval` is the step of the file's time column, if it has one, in days for dates."""

    values: Any
    interval: float | None
    unit: str
    notes: list[str]


def _columns(table: Table, time: str | None) -> tuple[list[str], bool]:
    """The columns that their names point to, and whether they are a speed and a direction."""
    for polar, patterns in ((True, (_SPEED, _DIRECTION)), (False, (_REAL, _IMAG))):
        if all(len(table.named(pattern)) == 1 for pattern in patterns):
            return [table.named(pattern)[0] for pattern in patterns], polar
    rest = [name for name in table.columns if name != time and table.has_numbers(name)]
    written = [name for name in rest if any(map(_COMPLEX.search, table.columns[name][:HEAD]))]
    if len(written or rest) == 1 or list(table.columns) == ["1", "2"] == rest:
        return written or rest, False
    raise BeltramiError(
        f"say which of the columns {', '.join(list(table.columns)[:20])} hold the series: "
        "--column Z, --real X --imag Y, or --speed S --direction D"
    )


def _spacing(table: Table, time: str, date_format: str | None) -> tuple[float | None, str]:
    """The step of the times, which must be even. It is None if they are coarser than the rows."""
    is_date = date_format or all(re.fullmatch(r"(19|20)\d{6}", x) for x in table.texts(time))
    if table.has_numbers(time) and not is_date:
        t, unit = table.numbers([time], missing=GAP)[:, 0], f"units of {time}"
    else:
        when = dates.read_dates(table, time, date_format)
        t, unit = (when - when[0]) / np.timedelta64(1, "D"), "days"
    steps = np.diff(t)
    if not len(steps) or (step := float(np.quantile(steps, 0.5, method="nearest"))) == 0:
        return None, "steps"
    # Months differ by a tenth, and printed times are rounded.
    if len(uneven := np.flatnonzero(abs(steps / step - 1) > 0.12)):
        k = uneven[0]
        raise BeltramiError(
            f"line {table.lines[k + 1]}: {time} moves by {steps[k]:g}, where the usual step is "
            f"{step:g}. The rows must be evenly spaced, and {GAP}"
        )
    return float(steps.mean()), unit


def read_series(
    path: Path, columns: list[str], polar: bool, time: str | None, date_format: str | None
) -> Series:
    """From one complex column, or two columns. With `polar` they hold a speed and a bearing."""
    with located(str(path)):
        if path.suffix.lower() == ".npy":
            return Series(_from_array(read_array(path), columns), None, "steps", [])
        table = read_table(read_text(path))
        time = table.name(time) if time else next(iter(table.named(_TIME)), None)
        if not columns:
            columns, polar = _columns(table, time)
        columns = list(map(table.name, columns))
        if len(set(columns)) < len(columns):
            raise BeltramiError(f"the column {columns[0]} is given twice")
        step, unit = _spacing(table, time, date_format) if time else (None, "steps")
        if len(columns) == 1:
            z, reading = table.numbers(columns, complex_number, GAP)[:, 0], ""
        elif polar:
            z, reading = _from_bearings(table, columns), " as speed and direction"
        else:
            z = table.numbers(columns, missing=GAP) @ [1, 1j]
            reading = " as real and imaginary parts"
        notes = [f"Read {' and '.join(columns)}{reading}"]
        if step is None:
            notes += _untimed(table, time)
        elif step < 0:
            z, step = z[::-1], -step
            notes.append("The newest row is first, so the rows were reversed")
        return Series(z, step, unit, notes)


def _from_bearings(table: Table, columns: list[str]) -> Any:
    """A bearing runs clockwise from north, and says where the flow comes from."""
    speed, bearing = table.numbers(columns, missing=GAP).T
    if len(bad := np.flatnonzero((speed < 0) | (bearing < -180) | (bearing > 360))):
        raise BeltramiError(
            f"line {table.lines[bad[0]]}: the speed is negative, or the direction is not in "
            "degrees up to 360"
        )
    return -1j * speed * np.exp(-1j * np.radians(bearing))


def _untimed(table: Table, time: str | None) -> list[str]:
    """What is assumed of rows that no times order. An empty one may stand for a missing value."""
    for line, has_cells in table.blank.items():
        if has_cells or len(table.columns) == 1:
            raise BeltramiError(
                f"line {line} is empty, and no time column tells if a value is missing: {GAP}"
            )
    repeats = f"{time} repeats, so it cannot show gaps: the rows are taken as consecutive"
    return [repeats] * bool(time) + [f"Skipped {len(table.blank)} empty lines"] * bool(table.blank)


def _from_array(array: Any, columns: list[str]) -> Any:
    if columns:
        raise BeltramiError("an array has no named columns")
    if array.ndim == 2 and array.shape[1] == 2 and array.dtype.kind in "fiu":
        array = array @ [1, 1j]
    if array.dtype.kind not in "fiuc" or array.squeeze().ndim != 1:
        raise BeltramiError(
            f"it has shape {array.shape} and type {array.dtype}: give N complex numbers, or N × "
            "2 real ones"
        )
    if not (finite := np.isfinite(array)).all():
        raise BeltramiError(f"entry {finite.argmin()} is not finite: {GAP}")
    return array.ravel()
