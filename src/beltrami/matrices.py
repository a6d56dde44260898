"""Wishart samples from a file: matrices as they are, or built from dated prices or returns."""

import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beltrami import dates
from beltrami.errors import BeltramiError, located, require_known
from beltrami.numeric.spd.mixture.fit import MAX_SIZE, SINGULAR, is_regular
from beltrami.tables import Table, read_array, read_table, read_text

EXAMPLE = Path(__file__).parent / "data" / "euro_rates.csv"
PERIODS, HOLIDAYS = ("week", "month"), ("shorten", "repeat")
# Singular periods are the calm ones, so leaving many out would bend the estimate.
MAX_SINGULAR, MIN_PERIODS = 0.05, 20
# No run of holidays is longer, so such a step is a hole in the data.
MAX_DAYS = 7
EMPTY = (
    "pass --skip-empty to set aside the periods with empty cells, or choose others by --from "
    "and --to"
)
_ENTRY = re.compile(r"\D*([1-3])\D?([1-3])\D*")


class Samples(NamedTuple):
    """`set_aside` counts the periods that were left out, by the reason."""

    matrices: Any
    df: Any
    names: list[str]
    set_aside: dict[str, int]
    notes: list[str]


def holds_matrices(path: Path) -> bool:
    """Whether a file shows by itself that it has no prices."""
    with located(str(path)):
        return path.suffix.lower() == ".npy" or "df" in read_table(read_text(path)).columns


def read_matrices(path: str | Path, df: float | None = None) -> Samples:
    """From an array of shape (n, m, m), or from rows of all entries or of the upper triangle.

    Columns such as y11, y12, y22 may come in any order, and one named df gives each row's own.
    """
    with located(str(path)):
        if Path(path).suffix.lower() == ".npy":
            array, names, lines = np.array(read_array(Path(path))), [], None
            if array.dtype.kind not in "fiu" or array.ndim not in (1, 2, 3):
                raise BeltramiError(
                    f"it has shape {array.shape} and type {array.dtype}, and must be real matrices"
                )
        else:
            table = read_table(read_text(Path(path)))
            if "df" in table.columns and df is not None:
                raise BeltramiError("it has a column df, so --df does not apply")
            df = (
                table.numbers(["df"], missing="each row needs one")[:, 0]
                if "df" in table.columns
                else df
            )
            names = [
                x
                for x in table.columns
                if x != "df" and not _is_label(table, x) and not re.fullmatch(dates.NAMES, x)
            ]
            names = [x for x in names if _ENTRY.fullmatch(x)] or names
            array, lines = (
                table.numbers(names, missing="a matrix needs all its entries")
                if names
                else np.zeros((1, 0)),
                table.lines,
            )
        if df is None:
            raise BeltramiError(
                "give --df for matrices, or a file with a column of dates for prices"
            )
        matrices = array if array.ndim == 3 else _from_entries(array.reshape(len(array), -1), names)
        if lines and len(bad := np.flatnonzero(~is_regular(_eigenvalues(matrices)))):
            raise BeltramiError(
                f"line {lines[bad[0]]}: the matrix is singular or indefinite, as are "
                f"{len(bad) - 1} more. A row lists its entries in the order 11, 12, 22, unless "
                "its columns are named so"
            )
        return Samples(matrices, df, [], {}, [])


def _from_entries(rows: Any, names: list[str]) -> Any:
    m, count = {1: 1, 3: 2, 4: 2, 6: 3, 9: 3}.get(rows.shape[1], 0), rows.shape[1]
    if not m:
        raise BeltramiError(
            f"it has {count} columns of numbers: a matrix of size 1, 2 or 3 has 1, 3 or 6, or 4 "
            "or 9 in full"
        )
    places = list(np.ndindex(m, m) if count == m * m else zip(*np.triu_indices(m), strict=True))
    if named := [(int(x[1]) - 1, int(x[2]) - 1) for x in map(_ENTRY.fullmatch, names) if x]:
        if sorted(x if count == m * m else tuple(sorted(x)) for x in named) != places:
            raise BeltramiError(f"the columns {', '.join(names)} are not the entries of one matrix")
        places = named
    matrices, (i, j) = np.empty((len(rows), m, m)), np.transpose(places)
    matrices[:, j, i] = rows
    matrices[:, i, j] = rows
    return matrices


def _eigenvalues(matrices: Any) -> Any:
    return np.linalg.eigvalsh(matrices)[..., ::-1]


def _dated(
    table: Table, date: str | None, date_format: str | None, start: str | None, end: str | None
) -> tuple[str, Any, Table]:
    """The date column, its days in rising order, and the rows between two dates in that order."""
    name = (
        table.name(date)
        if date
        else next((x for x in table.columns if re.fullmatch(dates.NAMES, x)), "")
    )
    if not name and table.has_numbers(name := next(iter(table.columns))):
        raise BeltramiError(
            "no column of dates was found: name it with --date, or give --df if the rows are "
            "matrices"
        )
    days = dates.read_dates(table, name, date_format).astype("datetime64[D]")
    order = np.argsort(days, kind="stable")
    if len(twice := np.flatnonzero(np.diff(days[order]) == np.timedelta64(0))):
        first, second = order[twice[0] : twice[0] + 2]
        raise BeltramiError(
            f"line {table.lines[second]}: the date {days[first]} is also on line "
            f"{table.lines[first]}"
        )
    try:
        low, high = np.datetime64(start or days.min()), np.datetime64(end or days.max()) + 1
    except ValueError:
        raise BeltramiError(
            "--from and --to are written like 2010, 2010-06 or 2010-06-30"
        ) from None
    if not len(order := order[(low <= days[order]) & (days[order] < high)]):
        raise BeltramiError(
            f"no row lies between --from and --to: the dates run from {days.min()} to {days.max()}"
        )
    return name, days[order], table.take(order)


def _is_label(table: Table, name: str) -> bool:
    """A column of words, or an unnamed one beside a header. Any other may be meant as numbers."""
    text = "".join(table.columns[name]).strip()
    unnamed = name.isdigit() and not all(map(str.isdigit, table.columns))
    return unnamed or bool(text and not re.search(r"\d", text))


def _values(table: Table, names: list[str], returns: bool, skip_empty: bool) -> Any:
    """Returns, or the logarithms of prices."""
    values = table.numbers(names, missing=None if skip_empty else EMPTY)
    if not returns and len(bad := np.argwhere(values <= 0)):
        row, column = bad[0]
        raise BeltramiError(
            f"line {table.lines[row]}: {names[column]} = {values[row, column]:g} is no price; "
            "pass --returns if these are returns"
        )
    return values if returns else np.log(values)


def read_prices(
    path: str | Path,
    columns: list[str] | None = None,
    *,
    period: str = "week",
    returns: bool = False,
    holidays: str = "shorten",
    skip_empty: bool = False,
    start: str | None = None,
    end: str | None = None,
    date: str | None = None,
    date_format: str | None = None,
) -> Samples:
    """For each period, Σ (q − q̄)(q − q̄)′ over its k daily log-returns q, which is W(k − 1, σ).

    σ is then the covariance of one day's return. A holiday shortens its week, unless `holidays` is
    "repeat": the paper's rule, which repeats the last price on every weekday that has none.

    >>> samples = read_prices(EXAMPLE, ["USD", "JPY"], end="2010")
    >>> samples.matrices.shape, sorted(set(samples.df.tolist()))
    ((52, 2, 2), [3, 4])
    """
    require_known("period", period, PERIODS)
    require_known("holiday rule", holidays, HOLIDAYS)
    with located(str(path)):
        date, days, table = _dated(read_table(read_text(Path(path))), date, date_format, start, end)
        names = (
            [table.name(x) for x in columns]
            if columns
            else [x for x in table.columns if x != date and not _is_label(table, x)]
        )
        if not 1 <= len(set(names)) == len(names) <= MAX_SIZE:
            raise BeltramiError(
                "choose one to three different --columns from "
                f"{', '.join(x for x in table.columns if x != date)[:300]}"
            )
        values = _values(table, names, returns, skip_empty)
        if not returns:
            # A return across a hole is not one day's.
            whole = np.diff(days) <= np.timedelta64(MAX_DAYS)
            days, values = days[1:], np.where(whole[:, None], np.diff(values, axis=0), np.nan)
        matrices, df, aside = _scatters(days, values, period, holidays == "repeat")
        regular = is_regular(_eigenvalues(matrices))
        singular = f"singular, with a ratio of eigenvalues below {SINGULAR:.0e}"
        aside[singular] = int(np.count_nonzero(~regular))
        account = "; ".join(f"{n:,} {reason}" for reason, n in aside.items() if n)
        total = sum(aside.values()) + np.count_nonzero(regular)
        if aside[singular] > MAX_SINGULAR * len(regular):
            still = (
                matrices[~regular].diagonal(0, 1, 2)
                <= SINGULAR * np.trace(matrices[~regular], 0, 1, 2)[:, None]
            ).sum(axis=0)
            cause = (
                f"{names[still.argmax()]} stands still in {still.max():,}, as a pegged or "
                "suspended price does"
                if still.any()
                else "the columns move in step"
            )
            raise BeltramiError(
                f"of {total:,} {period}s, {account}. What is left would mislead: {cause}"
            )
        if np.count_nonzero(regular) < MIN_PERIODS:
            raise BeltramiError(
                f"only {np.count_nonzero(regular)} of {total} {period}s can be used, and "
                f"{MIN_PERIODS} are needed" + f". Set aside: {account}" * bool(account)
            )
        degrees = ", ".join(
            f"{k} in {n:,}" for k, n in sorted(Counter(df[regular].tolist()).items(), reverse=True)
        )
        notes = [
            f"{total:,} {period}s of {' and '.join(names)}, from {days[0]} to {days[-1]}",
            f"Degrees of freedom: {degrees}",
        ]
        return Samples(
            matrices[regular], df[regular], names, {k: n for k, n in aside.items() if n}, notes
        )


def _scatters(days: Any, returns: Any, period: str, repeat: bool) -> tuple[Any, Any, Counter[str]]:
    # Day 0 was a Thursday, and weeks begin on Monday.
    keys = (
        (days.astype(int) + 3) // 7
        if period == "week"
        else days.astype("datetime64[M]").astype(int)
    )
    m, aside, matrices, df = returns.shape[1], Counter[str](), [], []
    labels, starts = np.unique(keys, return_index=True)
    for key, q in zip(labels, np.split(returns, starts[1:]), strict=False):
        if repeat:
            ends = np.array([key, key + 1])
            ends = (
                (7 * ends - 3).astype("datetime64[D]")
                if period == "week"
                else ends.astype("datetime64[M]").astype("datetime64[D]")
            )
            weekdays = np.busday_count(max(ends[0], days[0]), min(ends[1], days[-1] + 1))
            q = np.pad(q, [(0, max(weekdays - len(q), 0)), (0, 0)])
        if np.isnan(q).any():
            aside[f"with an empty cell or a hole of over {MAX_DAYS} days"] += 1
        elif len(q) <= m:
            aside[f"with fewer than {m + 1} returns"] += 1
        else:
            # What is left of equal returns is rounding.
            centred = np.where(
                np.ptp(q, axis=0) > 1e-13 * abs(q).max(axis=0), q - q.mean(axis=0), 0
            )
            matrices.append(centred.T @ centred)
            df.append(len(q) - 1)
    return np.reshape(matrices, (-1, m, m)), np.array(df, int), aside
