"""One scatter matrix for each week or month of dated prices or returns."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from beltrami.errors import BeltramiError, located, require_known
from beltrami.matrices.samples import Samples, usable
from beltrami.numeric.spd.mixture.fit import MAX_SIZE, SINGULAR
from beltrami.readers import dates
from beltrami.readers.tables import Table, read_table, read_text

PERIODS, HOLIDAYS = ("week", "month"), ("shorten", "repeat")
# Singular periods are the calm ones, so leaving many out would bend the estimate.
MAX_SINGULAR, MIN_PERIODS = 0.05, 20
# No run of holidays is longer, so such a step is a hole in the data.
MAX_DAYS = 7
EMPTY = (
    "pass --skip-empty to set aside the periods with empty cells, or choose others by --from "
    "and --to"
)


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

    >>> from beltrami.matrices import EXAMPLE
    >>> samples = read_prices(EXAMPLE, ["USD", "JPY"], end="2010")
    >>> samples.matrices.shape, sorted(set(samples.df.tolist()))
    ((52, 2, 2), [3, 4])
    """
    require_known("period", period, PERIODS)
    require_known("holiday rule", holidays, HOLIDAYS)
    with located(str(path)):
        table = read_table(read_text(Path(path)))
        date = table.name(date) if date else _date_column(table)
        days, table = _between(table, dates.read_dates(table, date, date_format), start, end)
        names = _price_columns(table, columns, date)
        values = table.numbers(names, missing=None if skip_empty else EMPTY)
        if not returns:
            days, values = days[1:], _log_returns(values, days, table, names)
        matrices, df, aside = _scatters(days, values, period, holidays == "repeat")
        total, kept = len(df) + aside.total(), usable(matrices)
        aside[f"singular, with a ratio of eigenvalues below {SINGULAR:.0e}"] = int((~kept).sum())
        account = "; ".join(f"{n:,} {reason}" for reason, n in (+aside).items())
        if (~kept).sum() > MAX_SINGULAR * len(kept):
            cause = _why_singular(matrices[~kept], names)
            raise BeltramiError(
                f"of {total:,} {period}s, {account}. What is left would mislead: {cause}"
            )
        if kept.sum() < MIN_PERIODS:
            few = (
                f"only {kept.sum()} of {total} {period}s can be used, and {MIN_PERIODS} are needed"
            )
            raise BeltramiError(f"{few}. Set aside: {account}" if account else few)
    degrees = sorted(Counter(df[kept].tolist()).items(), reverse=True)
    notes = [
        f"{total:,} {period}s of {' and '.join(names)}, from {days[0]} to {days[-1]}",
        "Degrees of freedom: " + ", ".join(f"{k} in {n:,}" for k, n in degrees),
    ]
    return Samples(matrices[kept], df[kept], names, dict(+aside), notes)


def _date_column(table: Table) -> str:
    """The one that is named so, or else the first."""
    name = next(iter(table.named(dates.NAMES) or table.columns))
    if not re.fullmatch(dates.NAMES, name) and table.has_numbers(name):
        raise BeltramiError(
            "no column of dates was found: name it with --date, or give --df if the rows are "
            "matrices"
        )
    return name


def _price_columns(table: Table, wanted: list[str] | None, date: str) -> list[str]:
    names = list(map(table.name, wanted)) if wanted else [x for x in table.values if x != date]
    if not 1 <= len(set(names)) == len(names) <= MAX_SIZE:
        listed = ", ".join(x for x in table.columns if x != date)
        raise BeltramiError(f"choose one to three different --columns from {listed[:300]}")
    return names


def _between(table: Table, times: Any, start: str | None, end: str | None) -> tuple[Any, Table]:
    """The days between two dates in rising order, and their rows."""
    days = times.astype("datetime64[D]")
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
    return days[order], table.take(order)


def _log_returns(prices: Any, days: Any, table: Table, names: list[str]) -> Any:
    """They are NaN across a hole, where a return is not one day's."""
    if len(bad := np.argwhere(prices <= 0)):
        row, column = bad[0]
        raise BeltramiError(
            f"line {table.lines[row]}: {names[column]} = {prices[row, column]:g} is no price; "
            "pass --returns if these are returns"
        )
    unbroken = np.diff(days) <= np.timedelta64(MAX_DAYS)
    return np.where(unbroken[:, None], np.diff(np.log(prices), axis=0), np.nan)


def _periods(days: Any, period: str) -> tuple[Any, Any]:
    """For each day, the first day of its period and of the next."""
    if period == "week":
        monday = np.busday_offset(days, 0, roll="backward", weekmask="Mon")
        return monday, monday + 7
    month = days.astype("datetime64[M]")
    return month.astype(days.dtype), (month + 1).astype(days.dtype)


def _scatters(days: Any, returns: Any, period: str, repeat: bool) -> tuple[Any, Any, Counter[str]]:
    m, aside, matrices, df = returns.shape[1], Counter[str](), [], []
    first, following = _periods(days, period)
    starts = np.unique(first, return_index=True)[1]
    for k, q in zip(starts, np.split(returns, starts[1:]), strict=False):
        if repeat:
            weekdays = np.busday_count(max(first[k], days[0]), min(following[k], days[-1] + 1))
            q = np.pad(q, [(0, max(weekdays - len(q), 0)), (0, 0)])
        if np.isnan(q).any():
            aside[f"with an empty cell or a hole of over {MAX_DAYS} days"] += 1
        elif len(q) <= m:
            aside[f"with fewer than {m + 1} returns"] += 1
        else:
            # What is left of equal returns is rounding.
            varies = np.ptp(q, axis=0) > 1e-13 * abs(q).max(axis=0)
            centred = np.where(varies, q - q.mean(axis=0), 0)
            matrices.append(centred.T @ centred)
            df.append(len(q) - 1)
    return np.reshape(matrices, (-1, m, m)), np.array(df, int), aside


def _why_singular(matrices: Any, names: list[str]) -> str:
    variances = matrices.diagonal(0, 1, 2)
    still = (variances <= SINGULAR * variances.sum(axis=1, keepdims=True)).sum(axis=0)
    if not still.any():
        return "the columns move in step"
    name = names[still.argmax()]
    return f"{name} stands still in {still.max():,}, as a pegged or suspended price does"
