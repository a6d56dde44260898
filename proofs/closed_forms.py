"""The closed form of a catalogue quantity or of a model's, as an expression or as code."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sympy as sp
from beltrami.proofs.catalogue import Quantity, quantity
from beltrami.proofs.catalogue.quantity import ORDINARY, Argument
from beltrami.symbolic.ar.programs import PROGRAMS
from beltrami.symbolic.code import FORMATS, Input, Program, render
from beltrami.symbolic.language.printers import text
from mpmath import mpf

from beltrami.errors import BeltramiError, located, refusal, require_known

LETTERS = {"roots": "xi", "other": "eta", "series": "z", "scale": "sigma", "lag": "h", "df": "N"}
LETTERS |= {"poles": "xi", "zeros": "eta", "coefficients": "a", "reflections": "alpha"}
# A symbolic determinant of size 8 has 18,000 terms.
MAX_SIZE, MAX_LENGTH = {1: 12, 2: 7}, 200


def _symbols(argument: Argument, size: int) -> Any:
    letter = LETTERS.get(argument.name, argument.name)
    if argument.axes == 2:
        return sp.Matrix(
            size,
            size,
            lambda i, j: sp.Symbol(f"{letter}_{min(i, j) + 1}{max(i, j) + 1}", real=True),
        )
    if argument.axes == 1:
        return sp.symbols(
            f"{letter}_1:{size + 1}", **({"real": True} if argument.kind == "real" else {})
        )
    if argument.kind == "integer":
        return sp.Symbol(letter, integer=True, nonnegative=True)
    return sp.Symbol(letter, real=True)


def _inputs(entry: Quantity, size: int, length: int | None, *, code: bool) -> list[Input]:
    """Text leaves the optional arguments at their defaults. Code takes a scale as well."""
    wanted = [a for a in entry.arguments if not a.optional or (code and a.axes)]
    limit = MAX_SIZE[max(1, *(a.axes for a in wanted))] - 2 * any(a.optional for a in wanted)
    # Beyond size 2 the spherical function is an integral, which is no code.
    limit = (entry.max_derived or limit) - (code and entry.name == "spherical_function")
    if not 1 <= size <= limit:
        raise refusal("size", f"must be from 1 to {limit} for {entry.name}", (), size)
    if length is not None and not (entry.name == "log_likelihood" and size <= length <= MAX_LENGTH):
        raise refusal(
            "length", f"goes with log_likelihood, from its size to {MAX_LENGTH}", (), length
        )
    return [
        Input(a.name, _symbols(a, (length or size + 1) if a.name == "series" else size))
        for a in wanted
        if a.name != "partition"
    ]


def derive(
    name: str,
    size: int = 2,
    *,
    to: str | None = None,
    length: int | None = None,
    partition: Sequence[int] | None = None,
) -> Any:
    """A quantity in symbols, for order p or matrix size m equal to `size`.

    With `to`, it is text in that format, or a function with the quantity's own arguments. A series
    has `length` values, p + 1 by default. In a formula a lag is not negative; code takes any.
    A zonal polynomial is derived for one `partition`, which is [2] by default.

    >>> derive("log_phi", 1)
    log(1 - Abs(xi_1)**2)
    """
    entry = quantity(name)
    if partition is not None and name != "zonal_polynomial":
        raise refusal("partition", "goes with zonal_polynomial")
    fixed = [[2] if partition is None else partition] if name == "zonal_polynomial" else []

    def program() -> Program:
        inputs = _inputs(entry, size, length, code=True)
        symbols = [x.symbols for x in inputs]
        steps, result = (
            PROGRAMS[name](*symbols) if name in PROGRAMS else ([], entry.symbolic(*fixed, *symbols))
        )
        real = isinstance(entry.reference(*next(entry.points(ORDINARY, 1)), digits=1), mpf)
        shapes = ", ".join(
            f"{x.name} has size {sp.Matrix(x.symbols).rows}"
            for x in inputs
            if not isinstance(x.symbols, sp.Symbol)
        )
        comment = ". ".join(
            filter(None, [f"{name}: {entry.convention}", shapes, "No input checks."])
        )
        return Program(name, inputs, steps, result, comment, real)

    def formula() -> Any:
        return entry.symbolic(
            *fixed, *(x.symbols for x in _inputs(entry, size, length, code=False))
        )

    return formula() if to is None else render(formula, to, program)


def derive_from_file(name: str, path: Path, arguments: list[str], to: str, size: int | None) -> str:
    """A quantity of the model in a file, in a format. Each of the model's sizes is `size`."""
    from beltrami.proofs.claims.files import read

    require_known("format", to.lower(), FORMATS)
    model = read(path, 0).model
    with located(f"{path}: [model]"):
        if model is None:
            raise BeltramiError("the file has none")
        if size is not None:
            if not model.family.sizes:
                raise BeltramiError("it has no size, so --size does not go with it")
            model = model.at(**{text(n): size for n in model.family.sizes})
        return model.export(name, *arguments, to=to)
