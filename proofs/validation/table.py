"""Tables of values that were computed elsewhere, as people save them."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import ORDINARY, Argument, Point, Quantity
from beltrami.proofs.validation.diagnosis import diagnose
from beltrami.proofs.validation.result import Regime, Validation
from beltrami.proofs.validation.score import Case, Precision, judge
from beltrami.proofs.validation.spelling import as_point, from_json, spell_value
from beltrami.proofs.validation.validate import claimed, entry_for
from beltrami.proofs.validation.vectors import FORMAT_VERSION

from beltrami.errors import BeltramiError, located
from beltrami.readers.tables import MISSING, complex_number, read_table, read_text
from beltrami.runtime.workers import worker_pool

MAX_BYTES, CHUNK = 1 << 27, 2000
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,4})?")
Row = tuple[str, dict[str, str]]


def _csv_rows(text: str, needed: set[str]) -> list[Row]:
    table = read_table(text, needed)
    columns = {name: table.texts(name) for name in table.columns} | table.with_points(
        sorted(needed)
    )
    return [
        (f"line {n}", {name: cells[k] for name, cells in columns.items()})
        for k, n in enumerate(table.lines)
    ]


def _json_rows(text: str, entry: Quantity) -> list[Row]:
    try:
        data = json.loads(text)
        if data["quantity"] != entry.name:
            raise BeltramiError(f"these are vectors for {data['quantity']}")
        axes = {a.name: a.axes for a in entry.arguments} | {"value": entry.result_axes}
        return [
            (
                f"case {case['id']}",
                {"regime": case["regime"], "format_version": str(data["format_version"])}
                | {
                    name: spell_value(from_json(x, axes[name]))
                    for name, x in {**case["input"], "value": case["value"]}.items()
                    if x is not None
                },
            )
            for case in data["cases"]
        ]
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise BeltramiError(f"it is not a file of `beltrami vectors`: {error}") from None


def _cell(argument: Argument, text: str) -> Any:
    """A number, in any of the usual spellings, or lists of them in brackets."""
    if argument.kind in ("word", "flag"):
        return text if argument.kind == "word" else {"true": True, "false": False}[text]
    if "[" not in text:
        return complex("nan") if text in MISSING else complex_number(text)
    nested = json.loads(re.sub(r"[^\[\],\s][^\[\],]*", r'"\g<0>"', text))
    return np.vectorize(complex_number, [complex])(np.char.strip(np.array(nested, str)))


def _printing(texts: Sequence[str]) -> tuple[int, int | None]:
    """The most significant digits in a column, and its number of decimals if that is fixed."""
    numbers = [Decimal(x).as_tuple() for text in texts for x in _NUMBER.findall(text)]
    digits = {len(n.digits) for n in numbers}
    places = {n.exponent for n in numbers}
    fixed = len(places) == 1 and len(digits) > 1 and not any("e" in text for text in texts)
    return max(digits, default=17), -int(places.pop()) if fixed else None


@dataclass(frozen=True)
class _Line:
    place: str
    regime: str
    point: Point
    value: Any


def _lines(entry: Quantity, rows: Sequence[Row]) -> Iterator[_Line]:
    result = Argument("value", "complex")
    for place, row in rows:
        if row.get("format_version", "").strip() not in ("", str(FORMAT_VERSION)):
            raise BeltramiError(
                f"{place}: format version {row['format_version']} needs a later beltrami"
            )
        values: dict[str, Any] = {}
        for argument in (*entry.arguments, result):
            text = row.get(argument.name.lower(), "")
            if not text and not argument.optional:
                raise BeltramiError(f"{place}: {argument.name} is empty")
            try:
                values |= {argument.name: _cell(argument, text)} if text else {}
            except (ValueError, KeyError, RecursionError):
                raise BeltramiError(
                    f"{place}: {argument.name} = {text[:40]!r} is not a number"
                ) from None
        if "measure" in values and "scale" not in values:
            values["scale"] = np.eye(len(np.atleast_2d(values["y"])))
        yield _Line(
            place,
            row.get("regime") or "table",
            as_point(entry, values),
            np.asarray(values["value"]),
        )


def _judged(
    entry: Quantity | str,
    lines: Sequence[_Line],
    precision: Precision,
    digits: int,
    places: int | None,
) -> list[Case]:
    entry, cases = entry_for(entry, None) if isinstance(entry, str) else entry, []
    for line in lines:
        size = float(np.max(np.abs(line.value), initial=0))
        last = math.floor(math.log10(size)) + 1 - digits if 0 < size < math.inf else -400
        # Half a unit of the last place, in each part of a complex number.
        printing = (
            0.5 * 10.0 ** (last if places is None else -places) * (1 + np.any(line.value.imag))
        )
        with located(line.place):
            cases.append(
                judge(entry, line.point, line.value, precision, printing * (4 <= digits < 17))
            )
    return cases


def _read(path: Path, entry: Quantity) -> list[Row]:
    text = read_text(path, MAX_BYTES)
    needed = {a.name.lower() for a in entry.arguments if not a.optional} | {"value"}
    rows = _json_rows(text, entry) if text.lstrip().startswith("{") else _csv_rows(text, needed)
    if not rows:
        raise BeltramiError("it has no rows")
    return [
        (place, {k.lower(): x.strip().lower().replace("−", "-") for k, x in row.items()})
        for place, row in rows
    ]


def validate_table(
    name: str,
    path: str | Path,
    *,
    model: Any = None,
    precision: str | int = "double",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Validation:
    """Score a CSV of inputs and a `value` column, or a filled-in file of `beltrami vectors`.

    Numbers that are printed to fewer digits than a double has are judged as such.
    """
    entry, cases = entry_for(name, model), []
    with located(str(path)):
        rows = _read(Path(path), entry)
        lines = list(_lines(entry, rows))
        digits, places = _printing([row["value"] for _, row in rows])
        numeric = [a.name.lower() for a in entry.arguments if a.kind in ("real", "complex")]
        given, given_places = _printing([row.get(x, "") for _, row in rows for x in numeric])
        # Short inputs are round numbers. Those as long as the values were printed likewise.
        rounded = max(digits - 2, 6) <= given < 17 and (places is None or given_places is not None)
        claim = Precision(claimed(precision), 5 * 10.0**-given * rounded)
        chunks = [lines[k : k + CHUNK] for k in range(0, len(lines), CHUNK)]
        with worker_pool() as pool:
            later = [] if model else chunks[1:]
            jobs = [pool.submit(_judged, name, x, claim, digits, places) for x in later]
            cases += _judged(entry, chunks[0], claim, digits, places)  # while the workers start
            for k, chunk in enumerate(chunks[1:]):
                progress(len(cases), len(lines))
                cases += jobs[k].result() if jobs else _judged(entry, chunk, claim, digits, places)
    progress(len(cases), len(lines))
    groups: dict[str, list[Case]] = {}
    for line, case in zip(lines, cases, strict=True):
        groups.setdefault(line.regime, []).append(case)
    groups = dict(sorted(groups.items(), key=lambda pair: pair[0] != ORDINARY))
    first = next((group for group in groups.values() if not all(c.passed for c in group)), [])
    printed = f"{digits} digits" if places is None else f"{places} decimals"
    notes = [f"The values are printed to {printed}, and are judged as such"] * (4 <= digits < 17)
    notes += [f"The inputs are taken to be rounded to {given} digits"] * rounded
    notes += [f"It was held to {precision} precision"] * (claim.eps != Precision().eps)
    regimes = [Regime(regime, group) for regime, group in groups.items()]
    diagnosis = diagnose(entry, first[:40:2], first[1:40:2], None)
    return Validation(entry, regimes, None, ["all that is not in the table"], notes, diagnosis)
