"""Matrices as they are: in an array, or one to a row of a table."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from beltrami.errors import BeltramiError, located
from beltrami.matrices.samples import Samples, usable
from beltrami.readers import dates
from beltrami.readers.tables import HEAD, Table, read_array, read_table, read_text

NO_DF = "give --df for matrices, or a file with a column of dates for prices"
_ENTRY = re.compile(r"\D*([1-3])\D?([1-3])\D*")


def holds_matrices(path: Path) -> bool:
    """Whether a file shows by itself that it has no prices."""
    if path.suffix.lower() == ".npy":
        return True
    with located(str(path)):
        head = read_text(path).split("\n", 2 * HEAD)[: 2 * HEAD]
        return "df" in read_table("\n".join(head)).columns


def read_matrices(path: str | Path, df: float | None = None) -> Samples:
    """From an array of shape (n, m, m), or from rows of all entries or of the upper triangle.

    Columns such as y11, y12, y22 may come in any order, and one named df gives each row's own.
    """
    with located(str(path)):
        if Path(path).suffix.lower() != ".npy":
            return _from_table(read_table(read_text(Path(path))), df)
        array = np.array(read_array(Path(path)))
        if array.dtype.kind not in "fiu" or array.ndim not in (1, 2, 3):
            kind = f"shape {array.shape} and type {array.dtype}"
            raise BeltramiError(f"it has {kind}, and must be real matrices")
        if df is None:
            raise BeltramiError(NO_DF)
        matrices = array if array.ndim == 3 else _assembled(np.c_[array], [])
        return Samples(matrices, df, [], {}, [])


def _from_table(table: Table, df: Any) -> Samples:
    if "df" in table.columns:
        if df is not None:
            raise BeltramiError("it has a column df, so --df does not apply")
        df = table.numbers(["df"], missing="each row needs one")[:, 0]
    if df is None:
        raise BeltramiError(NO_DF)
    names = [x for x in table.values if x != "df" and not re.fullmatch(dates.NAMES, x)]
    names = list(filter(_ENTRY.fullmatch, names)) or names
    if not names:
        raise BeltramiError("it has no column of numbers")
    matrices = _assembled(table.numbers(names, missing="a matrix needs all its entries"), names)
    if len(bad := np.flatnonzero(~usable(matrices))):
        raise BeltramiError(
            f"line {table.lines[bad[0]]}: the matrix is singular or indefinite, as are "
            f"{len(bad) - 1} more. A row lists its entries in the order 11, 12, 22, unless "
            "its columns are named so"
        )
    return Samples(matrices, df, [], {}, [])


def _assembled(rows: Any, names: list[str]) -> Any:
    count = rows.shape[1]
    if not (m := {1: 1, 3: 2, 4: 2, 6: 3, 9: 3}.get(count)):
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
