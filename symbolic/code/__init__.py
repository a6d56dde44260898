"""Closed forms as text, or as a complete function in another language."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp
from beltrami.symbolic.code import printing
from beltrami.symbolic.code.languages import LANGUAGES
from beltrami.symbolic.code.program import Input, Program
from beltrami.symbolic.code.singularities import regular
from beltrami.symbolic.code.writer import write

from beltrami.errors import require_known

__all__ = ["FORMATS", "Input", "Program", "export", "render"]

_TEXT = {"unicode": printing.unicode, "latex": printing.latex, "sympy": printing.text}
FORMATS = (*_TEXT, *LANGUAGES)


def render(formula: Callable[[], Any], to: str, program: Callable[[], Program]) -> str:
    """Text from the formula, or code from the program. Only the one that is needed is made."""
    require_known("format", to.lower(), FORMATS)
    if to.lower() in _TEXT:
        return _TEXT[to.lower()](formula())
    return write(program(), LANGUAGES[to.lower()])


def export(
    formula: Any,
    to: str,
    name: str = "f",
    arguments: Sequence[sp.Symbol] | None = None,
    *,
    comment: str = "",
    real: bool = False,
) -> str:
    """An expression, matrix or array as unicode, latex or sympy, or as a function.

    The languages are numpy, mpmath, c, julia, r and octave. The function takes the `arguments`,
    then any other symbols by name. It works in complex numbers, and with `real` it returns the real
    part. Removable singularities such as log(1 − a)/a at 0 are taken out.

    >>> x = sp.Symbol("x", real=True)
    >>> print(export(1 / (1 - x**2), "julia", "gain", real=True))
    function gain(x)
        x_ = complex(float(x))
        return real(1/(1 - x_^2))
    end
    """

    def each(change: Callable[[Any], Any]) -> Any:
        return formula.applyfunc(change) if hasattr(formula, "applyfunc") else change(formula)

    def program() -> Program:
        first = list(arguments or ())
        symbols = [*first, *sorted(formula.free_symbols - set(first), key=str)]
        inputs = [Input(str(x), x) for x in symbols]
        return Program(name, inputs, [], each(regular), comment, real)

    formula = sp.sympify(formula, strict=True)
    return render(lambda: formula, to, program)
