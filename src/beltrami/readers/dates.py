"""Columns of dates, in any one spelling that leaves no doubt."""

import re
from typing import Any

import numpy as np

from beltrami.errors import BeltramiError
from beltrami.readers.tables import MISSING, Table

NAMES = r"(date|day|time|datetime|timestamp|datum)\b.*|.*[ _](date|time)"
_DAYS = (
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %d, %Y",
    "%d %B %Y",
    "%B %d, %Y",
    *(f"%d{x}%m{x}{year}" for x in "/.-" for year in ("%Y", "%y")),
    *(f"%m{x}%d{x}{year}" for x in "/-" for year in ("%Y", "%y")),
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_USUAL = ("ISO8601", *(day + clock for day in _DAYS for clock in _CLOCKS))
_ZONE = re.compile(r"(?<=:\d\d)(\.\d+)? ?(z|[-+]\d\d:?\d\d)$")


def read_dates(table: Table, name: str, spelling: str | None = None) -> Any:
    """The column as datetime64. With a time zone, it is the local time that is written."""
    import pandas as pd

    texts = pd.Series([_ZONE.sub(r"\1", x).upper() for x in table.texts(name)])

    def refuse(k: Any, problem: str) -> BeltramiError:
        cell = table.columns[name][k].strip()[:40]
        return BeltramiError(f"line {table.lines[k]}: {name} = {cell!r} {problem}")

    def read(cells: Any, form: str) -> Any:
        times = pd.to_datetime(cells, format=form, errors="coerce").to_numpy("datetime64[us]")
        # A year of two digits is no year of four.
        return np.where(times < np.datetime64("1000"), np.datetime64("NaT", "us"), times)

    if len(empty := np.flatnonzero(texts.str.lower().isin(MISSING))):
        raise BeltramiError(f"line {table.lines[empty[0]]}: {name} is empty")
    if not spelling and texts.str.fullmatch(r"[1-7]\d{4}").all():  # a spreadsheet's day numbers
        return (np.datetime64("1899-12-30") + texts.to_numpy(int)).astype("datetime64[us]")
    try:
        forms = [spelling] if spelling else _USUAL
        readings = [read(texts, x) for x in forms if not np.isnat(read(texts[:3], x)).all()]
    except (ValueError, re.error) as error:
        raise BeltramiError(f"the date format {spelling!r} is not understood: {error}") from None
    whole = [x for x in readings if not np.isnat(x).any()]
    if not whole:
        first = max((np.isnat(x).argmax() for x in readings), default=0)
        hint = " like the others" if first else "; give its --date-format"
        raise refuse(first, f"is not a date{hint}")
    for other in whole[1:]:
        if (differs := other != whole[0]).any():
            hint = "give --date-format, such as %d/%m/%Y or %m/%d/%Y"
            raise refuse(differs.argmax(), f"is ambiguous: {hint}")
    return whole[0]
