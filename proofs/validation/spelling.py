"""Arguments as text, as they are typed on the command line."""

import ast
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import Argument, Point, Quantity

from beltrami.errors import BeltramiError, refusal, require_known

MAX_TEXT = 10**6
MAX_EXPONENT = 10**4


def spell(entry: Quantity, point: Point) -> str:
    """A point as `name=value` words, with the digits that identify each double.

    >>> from beltrami.proofs.catalogue import quantity
    >>> spell(quantity("autocovariance"), (np.array([0.5 + 0.25j]), 2))
    'roots=[0.5+0.25j] lag=2'
    """
    pairs = zip(entry.arguments, point, strict=False)
    return " ".join(f"{argument.name}={spell_value(x)}" for argument, x in pairs)


def spell_value(value: Any) -> str:
    array = np.asarray(value)
    is_real = np.iscomplexobj(array) and not array.imag.any()
    return re.sub(r"[ ()']", "", repr((array.real if is_real else array).tolist()))


def read(entry: Quantity, words: Sequence[str]) -> dict[str, Any]:
    """`name=value` words as exact arguments, in which 0.1 is 1/10. Nothing is run as code."""
    known, values = {a.name: a for a in entry.arguments}, {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals:
            raise BeltramiError(f"{word!r} must be written as name=value, for {entry.signature}")
        require_known("argument", name, known)
        if name in values:
            raise refusal(name, "is given twice")
        values[name] = _argument(known[name], value.strip())
    if missing := [a.name for a in entry.arguments if not a.optional and a.name not in values]:
        raise BeltramiError(f"{entry.signature} needs {' and '.join(missing)}")
    return values


def _argument(argument: Argument, text: str) -> Any:
    if argument.kind == "word":
        return text.lower()
    if argument.kind == "flag":
        require_known(f"value of {argument.name}", text.lower(), ("true", "false"))
        return text.lower() == "true"
    source = re.sub(r"(?<![a-z])[ij]\b", "j", text.lower())
    source = re.sub(r"(?<![\d.])j", "1j", source)
    try:
        if len(source) > MAX_TEXT:
            raise ValueError
        return _number(ast.parse(source, mode="eval").body, source.encode())
    except (SyntaxError, ValueError, ArithmeticError, RecursionError, MemoryError):
        shape = ("1/3 or 0.5-2e-3i", "[0.5, 0.3+0.4i]", "[[2, 1], [1, 2]]")[argument.axes]
        raise refusal(
            argument.name, f"must be finite numbers, written like {shape}", (), text
        ) from None


def _number(node: ast.expr, source: bytes) -> Any:
    from beltrami.numeric.reference import Gaussian

    if isinstance(node, ast.List | ast.Tuple):
        return [_number(entry, source) for entry in node.elts]
    if isinstance(node, ast.Constant) and type(node.value) in (int, float, complex):
        digits = source[node.col_offset : node.end_col_offset].decode()
        decimal = Decimal(digits.removesuffix("j"))
        if abs(decimal.adjusted()) > MAX_EXPONENT:
            raise OverflowError
        return (
            Gaussian(0, Fraction(decimal)) if digits.endswith("j") else Gaussian(Fraction(decimal))
        )
    if isinstance(node, ast.UnaryOp):
        a, b = Gaussian(0), _number(node.operand, source)
    elif isinstance(node, ast.BinOp):
        a, b = _number(node.left, source), _number(node.right, source)
    else:
        raise ValueError
    if isinstance(a, Gaussian) and isinstance(b, Gaussian):
        if isinstance(node.op, ast.Add | ast.UAdd):
            return a + b
        if isinstance(node.op, ast.Sub | ast.USub):
            return a - b
        if isinstance(node.op, ast.Div) and not b.imag:
            return a * Gaussian(1 / Fraction(b.real))
    raise ValueError


def to_json(value: Any, is_complex: bool) -> Any:
    """Nested lists, in which a complex number is [re, im]."""
    array = np.asarray(value)
    parts = np.stack([array.real, array.imag], -1).astype(float) if is_complex else array.real
    return parts.tolist()


def from_json(value: Any, axes: int) -> Any:
    """An array with this many axes, from numbers or [re, im] pairs. `null` is NaN."""
    if isinstance(value, str | bool | dict):
        raise TypeError("it is not a number")
    array = np.array(value, float)
    if array.ndim == axes + 1 and array.shape[-1] == 2:
        return np.ascontiguousarray(array).view(complex)[..., 0]
    return array.astype(complex)


def as_point(entry: Quantity, values: Mapping[str, Any]) -> Point:
    """Named arrays as the arguments that a function is called with, up to the first left out."""
    point = []
    for argument in takewhile(lambda a: a.name in values, entry.arguments):
        if argument.kind in ("word", "flag"):
            point.append(values[argument.name])
            continue
        array = np.array(values[argument.name], complex, ndmin=argument.axes)
        array = array if array.imag.any() else array.real
        whole = np.all((array == array.real.round()) & (abs(array) < 1e18))
        if argument.kind == "integer" and whole:
            array = array.astype(int)
        point.append(array if array.ndim else array.item())
    return tuple(point)


def read_point(entry: Quantity, text: str) -> Point:
    """`name=value` words as the nearest doubles."""

    def rounded(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(rounded, value))
        return value if isinstance(value, str | bool) else complex(value.real, value.imag)

    exact = read(entry, re.split(r"\s+(?=\w+=)", text.strip()))
    try:
        return as_point(entry, {name: rounded(value) for name, value in exact.items()})
    except (ValueError, OverflowError):
        raise BeltramiError(f"{text[:60]!r} is not a point in doubles") from None
