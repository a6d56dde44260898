"""Tables as people save them: under a title, with any delimiter, decimal commas and empty rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from beltrami.errors import BeltramiError, require_known

MAX_BYTES, HEAD = 1 << 29, 60
MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "#n/a", "#num!", "."}
# What a real or complex number may be made of, unless it looks like a date.
_NUMBER = re.compile(r"(?!.*\d[-.]\d+[-.]\d)[\s\d.,()+−*eijm-]+", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_UNIT = re.compile(r"-|[(\[].*[)\]]|k?m/[sh]|%|°|deg(rees)?|arcsec")
_VALUE = re.compile(r"[\s(\[$€£−+-]*(\.?\d|,\d)|[a-z]{3,9}\.? \d{1,2},? \d{4}", re.IGNORECASE)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        # A pipe or a device has no size, so the reading itself stops at the limit too.
        too_long = path.stat().st_size > limit
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = "" if too_long else file.read(limit + 1)
    except OSError as error:
        raise BeltramiError(f"it cannot be read: {error.strerror}") from None
    if too_long or len(text) > limit:
        raise BeltramiError(f"it has more than the limit of {limit:,} bytes")
    if "\0" in text:
        raise BeltramiError("it is not plain text: save it as UTF-8")
    return text


def read_array(path: Path) -> Any:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)[...]
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise BeltramiError(
            f"it cannot be read as an array: {getattr(error, 'strerror', None) or error}"
        ) from None


def complex_number(text: str) -> complex:
    """1+2i, 1 + 2j, (1+2j) or 1+2im.

    >>> complex_number("1 - 2i")
    (1-2j)
    """
    if re.search(r"\([^ij()]*\)", text):  # accountants write a negative number so
        raise ValueError(text)
    plain = re.sub(r"[()]|\s+(?=[-+])|(?<=[-+])\s+", "", text)
    return complex(re.sub(r"\*?(im|i)\b", "j", plain).replace("+-", "-"))


def _ungrouped(texts: dict[str, list[str]]) -> dict[str, list[str]]:
    """Without currency signs, and without the thousands marks that some cell shows to be such."""
    every = "\n".join(map("\n".join, texts.values()))
    marks = "$€£¥'\xa0\u202f"
    for mark, point in (",.", ".,"):
        grouped = rf"(?m)^\W*\d{{1,3}}(\{mark}\d{{3}})+[{point}{mark}]\d+\W*$"
        stray = rf"\{mark}(?!\d{{3}}(?!\d))"  # a mark without three digits after it
        if mark in every and re.search(grouped, every) and not re.search(stray, every):
            marks += mark
    if not any(mark in every for mark in marks):
        return texts
    deletion = str.maketrans("", "", marks)
    return {name: [cell.translate(deletion) for cell in cells] for name, cells in texts.items()}


@dataclass
class Table:
    """Columns of text by their names in lower case. `lines` has each row's line in the file."""

    columns: dict[str, Sequence[str]]
    lines: Sequence[int]
    delimiter: str
    # The lines between the rows that hold nothing, and whether each has delimiters.
    blank: dict[int, bool]

    def name(self, wanted: str) -> str:
        require_known("column", wanted.strip().lower(), self.columns)
        return wanted.strip().lower()

    def named(self, pattern: str) -> list[str]:
        return [name for name in self.columns if re.fullmatch(pattern, name)]

    @property
    def values(self) -> list[str]:
        """The columns that may be meant as numbers: not words, nor unnamed beside a header."""
        has_header = not all(map(str.isdigit, self.columns))
        texts = {name: "".join(cells).strip() for name, cells in self.columns.items()}
        return [
            name
            for name, text in texts.items()
            if (re.search(r"\d", text) or not text) and not (has_header and name.isdigit())
        ]

    def take(self, rows: Sequence[int]) -> "Table":
        columns = {name: [cells[k] for k in rows] for name, cells in self.columns.items()}
        return Table(dict(columns), [self.lines[k] for k in rows], self.delimiter, {})

    def texts(self, name: str) -> list[str]:
        return [cell.strip().lower().replace("−", "-") for cell in self.columns[name]]

    def has_numbers(self, name: str) -> bool:
        """Whether most of the first cells that hold anything hold a number."""
        filled = (cell for cell in self.columns[name] if cell.strip().lower() not in MISSING)
        head = list(islice(filled, HEAD))
        return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in head) > len(head)

    def with_points(self, names: Sequence[str]) -> dict[str, list[str]]:
        """The cells, with decimal commas as points where the table shows that they are such."""
        texts = _ungrouped({name: self.texts(name) for name in names})

        def having(mark: str) -> list[tuple[int, str, str]]:
            cells = ((k, name, x) for name in names for k, x in enumerate(texts[name]) if mark in x)
            return [(k, name, x) for k, name, x in cells if "[" not in x]

        if commas := having(","):
            shown = self.delimiter == ";" or not all(_THOUSANDS.fullmatch(x) for *_, x in commas)
            if not shown or having("."):
                k, name, x = commas[0]
                raise BeltramiError(
                    f"line {self.lines[k]}: the comma in {name} = {x!r} may mark decimals or "
                    "thousands; write decimal points"
                )
        for k, name, x in commas:
            texts[name][k] = x.replace(",", ".")
        return texts

    def numbers(
        self, names: Sequence[str], kind: Callable[[str], Any] = float, missing: str | None = None
    ) -> Any:
        """An array with a column for each name. An empty cell is NaN, or refused as `missing`."""
        columns = []
        for name, cells in self.with_points(names).items():
            values = []
            for line, text in zip(self.lines, cells, strict=True):
                try:
                    values.append(np.nan if text in MISSING else kind(text))
                except ValueError:
                    raise BeltramiError(
                        f"line {line}: {name} = {text[:40]!r} is not a number"
                    ) from None
            column = np.array(values)
            bad = np.flatnonzero(np.isinf(column) if missing is None else ~np.isfinite(column))
            if len(bad):
                more = f", as in {len(bad) - 1:,} later rows" if len(bad) > 1 else ""
                problem = (
                    f"is empty{more}: {missing}" if cells[bad[0]] in MISSING else "is not finite"
                )
                raise BeltramiError(f"line {self.lines[bad[0]]}: {name} {problem}")
            columns.append(column)
        return np.stack(columns, axis=1)


def _is_data(row: Sequence[str]) -> bool:
    filled = [cell for cell in row if cell.strip()]
    return bool(filled) and 2 * sum(bool(_VALUE.match(cell)) for cell in filled) >= len(filled)


def _is_units(row: Sequence[str]) -> bool:
    return not _is_data(row) and any(_UNIT.fullmatch(cell.strip().lower()) for cell in row)


def _layout(head: list[str], needed: set[str]) -> tuple[str, int | None]:
    """The delimiter, and the index of the header: with the needed names, or over the data."""

    def cells(line: str, delimiter: str) -> list[str]:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        return [cell.strip().lower() for cell in row]

    tables = {d: [cells(line, d) for line in head] for d in ";\t|,"}
    if needed:
        for start in range(len(head)):
            for delimiter, rows in tables.items():
                if needed <= set(rows[start]):
                    return delimiter, start
        raise BeltramiError(f"no header was found with the columns {', '.join(sorted(needed))}")
    for delimiter, rows in tables.items():
        data = [k for k, row in enumerate(rows) if _is_data(row)]
        width = Counter(len(rows[k]) for k in data).most_common(1)[0][0] if data else 0
        if width > 1 or (width and delimiter == ","):
            first = next(k for k in data if len(rows[k]) == width)
            above = [k for k in range(first) if any(rows[k])]
            filled = [sum(map(bool, row)) for row in rows]
            named = [
                k for k in above if filled[k] >= filled[first] - 1 and len(rows[k]) >= width - 1
            ]
            if len(named) > 1 and _is_units(rows[named[-1]]) and not _is_units(rows[named[-2]]):
                named.pop()
            return delimiter, named[-1] if named else above[-1] if above else None
    raise BeltramiError("it has no rows of numbers")


def read_table(text: str, needed: frozenset[str] | set[str] = frozenset()) -> Table:
    """The table in a text. Columns without a header are named by their number, from 1.

    >>> read_table("A title\\n\\nT;X\\n1;2,5\\n").numbers(["x"])
    array([[2.5]])
    """
    lines = text.splitlines()
    csv.field_size_limit(MAX_BYTES)  # a cell may hold a large matrix
    try:
        delimiter, start = _layout(lines[:HEAD], set(needed))
        reader = csv.reader(islice(lines, start, None), delimiter=delimiter, skipinitialspace=True)
        header = [] if start is None else [cell.strip().lower() for cell in next(reader)]
        rows = ((reader.line_num + (start or 0), row) for row in reader)
        columns, places, blank = _body(rows, len(header))
    except csv.Error as error:
        raise BeltramiError(f"it cannot be read: {error}") from None
    names = [name or str(k + 1) for k, name in enumerate(header or [""] * len(columns))]
    if twice := [name for name in needed or names if names.count(name) > 1]:
        raise BeltramiError(f"line {(start or 0) + 1}: the column {twice[0]} is there twice")
    return Table(dict(zip(names, columns, strict=True)), places, delimiter, blank)


def _body(
    rows: Iterable[tuple[int, list[str]]], width: int
) -> tuple[list[list[str]], list[int], dict[int, bool]]:
    """The columns, the line of each row, and the blank lines. With no header, `width` is 0."""
    cells: list[str] = []
    places: list[int] = []
    blank, may_be_units = {}, width > 0
    for n, row in rows:
        if not "".join(row).strip():
            blank[n] = len(row) > 1
            continue
        if may_be_units:
            may_be_units = False
            if _is_units(row) and not any(map(_VALUE.match, row)):
                continue
        if len(row) != (width := width or len(row)):
            if "".join(row[width:]).strip():
                raise BeltramiError(
                    f"line {n} has more cells than the header: quote those with commas"
                )
            row = (row + [""] * width)[:width]
        cells += row
        places.append(n)
    if not places:
        raise BeltramiError("it has no rows")
    between = {n: has_cells for n, has_cells in blank.items() if places[0] < n < places[-1]}
    return [cells[k::width] for k in range(width)], places, between
