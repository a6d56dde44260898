"""Columns of dates, in any one spelling that leaves no doubt."""

import re
from typing import Any

import numpy as np

from beltrami.errors import BeltramiError
from beltrami.tables import MISSING, Table

NAMES = r"(date|day|time|datetime|timestamp|datum)\b.*|.*[ _](date|time)"
_CLEAR = (
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %d, %Y",
    "%d %B %Y",
    "%B %d, %Y",
)
_DAY_FIRST = tuple(f"%d{x}%m{x}{year}" for x in "/.-" for year in ("%Y", "%y"))
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def read_dates(table: Table, name: str, spelling: str | None = None) -> Any:
    """The column as datetime64. With a time zone, it is the local time that is written."""
    import pandas as pd

    texts = pd.Series(
        [
            re.sub(r"(?<=:\d\d)(\.\d+)? ?(z|[-+]\d\d:?\d\d)$", r"\1", x).upper()
            for x in table.texts(name)
        ]
    )

    def refuse(k: Any, problem: str) -> BeltramiError:
        return BeltramiError(
            f"line {table.lines[k]}: {name} = {table.columns[name][k].strip()[:40]!r} {problem}"
        )

    if len(empty := np.flatnonzero(texts.str.lower().isin(MISSING))):
        raise BeltramiError(f"line {table.lines[empty[0]]}: {name} is empty")
    if not spelling and texts.str.fullmatch(r"[1-7]\d{4}").all():  # a spreadsheet's day numbers
        return (np.datetime64("1899-12-30") + texts.to_numpy(int)).astype("datetime64[us]")
    month_first = (
        x.replace("%d", "%_").replace("%m", "%d").replace("%_", "%m")
        for x in _DAY_FIRST
        if "." not in x
    )
    usual = [
        "ISO8601",
        *(day + clock for day in (*_CLEAR, *_DAY_FIRST, *month_first) for clock in _CLOCKS),
    ]
    try:
        fitting = [
            x
            for x in ([spelling] if spelling else usual)
            if pd.to_datetime(texts[:3], format=x, errors="coerce").notna().any()
        ]
        readings = [
            pd.to_datetime(texts, format=x, errors="coerce").to_numpy("datetime64[us]")
            for x in fitting
        ]
    except (ValueError, re.error) as error:
        raise BeltramiError(f"the date format {spelling!r} is not understood: {error}") from None
    # A year of two digits is no year of four.
    readings = [
        np.where(x < np.datetime64("1000"), np.datetime64("NaT", "us"), x) for x in readings
    ]
    whole = [x for x in readings if not np.isnat(x).any()]
    if not whole:
        first = max((np.isnat(x).argmax() for x in readings), default=0)
        raise refuse(
            first,
            "is not a date like the others" if first else "is not a date; give its --date-format",
        )
    for other in whole[1:]:
        if (other != whole[0]).any():
            raise refuse(
                (other != whole[0]).argmax(),
                "is ambiguous: give --date-format, such as %d/%m/%Y or %m/%d/%Y",
            )
    return whole[0]
