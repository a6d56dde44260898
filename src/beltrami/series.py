"""Reading a complex series, evenly spaced in time, from a file."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beltrami import dates
from beltrami.errors import BeltramiError, located
from beltrami.tables import Table, complex_number, read_array, read_table, read_text

GAP = "a gap breaks the series, so fill it in or fit one unbroken stretch"
_TIME = dates.NAMES + r"|(t|m?jd|years?|seconds?)(\b|_).*"
_REAL, _IMAG = (
    rf"(.*[ _])?({x})([ _(].*)?"
    for x in ("re|real|x|u|east(ward)?", "im|imag|imaginary|y|v|north(ward)?")
)
_SPEED, _DIRECTION = r".*(speed|spd).*", r"(.*[ _])?(w?dir(ection)?|from|heading|bearing)([ _(].*)?"


class Series(NamedTuple):
    """`interval` is the step of the file's time column, if it has one, in days for dates."""

    values: Any
    interval: float | None
    unit: str
    notes: list[str]


def _named(table: Table, pattern: str) -> list[str]:
    return [name for name in table.columns if re.fullmatch(pattern, name)]


def _columns(table: Table, time: str | None) -> tuple[list[str], bool]:
    """The columns that their names point to, and whether they are a speed and a direction."""
    for polar, patterns in ((True, (_SPEED, _DIRECTION)), (False, (_REAL, _IMAG))):
        if all(len(_named(table, pattern)) == 1 for pattern in patterns):
            return [_named(table, pattern)[0] for pattern in patterns], polar
    rest = [name for name in table.columns if name != time and table.has_numbers(name)]
    written = [
        name
        for name in rest
        if any(x.strip(" )")[-1:] in ("i", "j", "m") for x in table.texts(name)[:60])
    ]
    if len(written or rest) == 1 or list(table.columns) == ["1", "2"] == rest:
        return written or rest, False
    raise BeltramiError(
        f"say which of the columns {', '.join(list(table.columns)[:20])} hold the series: "
        "--column Z, --real X --imag Y, or --speed S --direction D"
    )


def _spacing(table: Table, time: str, date_format: str | None) -> tuple[float | None, str]:
    """The step of the times, which must be even. It is None if they are coarser than the rows."""
    if (
        table.has_numbers(time)
        and not date_format
        and not all(re.fullmatch(r"(19|20)\d{6}", x) for x in table.texts(time))
    ):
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
        time = table.name(time) if time else next(iter(_named(table, _TIME)), None)
        columns, polar = (
            (list(map(table.name, columns)), polar) if columns else _columns(table, time)
        )
        if len(set(columns)) < len(columns):
            raise BeltramiError(f"the column {columns[0]} is given twice")
        step, unit = _spacing(table, time, date_format) if time else (None, "steps")
        values = table.numbers(columns, float if len(columns) == 2 else complex_number, GAP)
        notes = [
            f"Read {' and '.join(columns)}"
            + " as speed and direction" * polar
            + " as real and imaginary parts" * (len(columns) == 2 and not polar)
        ]
        if step is None:
            notes += [
                f"{time} repeats, so it cannot show gaps: the rows are taken as consecutive"
            ] * bool(time)
            if doubtful := [
                n for n, cells in table.blank.items() if cells or len(table.columns) == 1
            ]:
                raise BeltramiError(
                    f"line {doubtful[0]} is empty, and no time column tells if a value is "
                    f"missing: {GAP}"
                )
            notes += [f"Skipped {len(table.blank)} empty lines"] * bool(table.blank)
        if polar:
            if len(
                bad := np.flatnonzero(
                    (values[:, 0] < 0) | (values[:, 1] < -180) | (values[:, 1] > 360)
                )
            ):
                raise BeltramiError(
                    f"line {table.lines[bad[0]]}: the speed is negative, or the direction is not "
                    "in degrees up to 360"
                )
            # A bearing runs clockwise from north, and says where the flow comes from.
            z = -1j * values[:, 0] * np.exp(-1j * np.radians(values[:, 1]))
        else:
            z = values @ [1, 1j][: len(columns)]
        if step and step < 0:
            z, step, notes = (
                z[::-1],
                -step,
                [*notes, "The newest row is first, so the rows were reversed"],
            )
        return Series(z, step, unit, notes)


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
