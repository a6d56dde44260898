"""The closed form of a catalogue quantity, in symbols of a given size."""

from typing import Any

import sympy as sp
from beltrami.proofs.catalogue import quantity
from beltrami.proofs.catalogue.quantity import Argument

from beltrami.errors import refusal

LETTERS = {"roots": "xi", "other": "eta", "series": "z", "scale": "sigma", "lag": "h", "df": "N"}
# A symbolic determinant of size 8 has 18,000 terms.
MAX_SIZE = {1: 12, 2: 7}


def _symbols(argument: Argument, size: int) -> Any:
    letter = LETTERS.get(argument.name, argument.name)
    if argument.axes == 2:
        return sp.Matrix(
            size,
            size,
            lambda i, j: sp.Symbol(f"{letter}_{min(i, j) + 1}{max(i, j) + 1}", real=True),
        )
    if argument.axes == 1:
        # A series needs one value more than the order to show an innovation.
        return sp.symbols(f"{letter}_1:{size + 1 + (argument.name == 'series')}")
    if argument.kind == "integer":
        return sp.Symbol(letter, integer=True, nonnegative=True)
    return sp.Symbol(letter, real=True)


def derive(name: str, size: int = 2) -> Any:
    """A quantity in symbols, for order p or matrix size m equal to `size`.

    Optional arguments keep their defaults, a lag is not negative, and a series has p + 1 values.

    >>> derive("log_phi", 1)
    log(1 - Abs(xi_1)**2)
    """
    entry = quantity(name)
    required = [argument for argument in entry.arguments if not argument.optional]
    limit = MAX_SIZE[max(1, *(argument.axes for argument in required))]
    if not 1 <= size <= limit:
        raise refusal("size", f"must be from 1 to {limit} for {name}", (), size)
    return entry.symbolic(*(_symbols(argument, size) for argument in required))
