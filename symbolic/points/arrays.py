"""An unfolded tree on arrays of doubles, which is quick and proves nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.points import linear
from beltrami.symbolic.points.derivatives import Slope, formula_of, is_limit
from beltrami.symbolic.points.values import UnableError
from flint import fmpq

MOST_TERMS, FARTHEST = 130, 1e3
_CONSTANTS = {"I": 1j, "pi": np.pi, "E": np.e, "EulerGamma": np.euler_gamma}
_CONSTANTS |= {"Catalan": 0.915965594177219, "oo": np.inf}
_COMPARE = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_COMPARE |= {"==": np.equal, "!=": np.not_equal}


class Arrays:
    """Values stay real for as long as they can. Call it with NumPy's warnings off."""

    def __init__(self, values: Mapping[Node, Any]) -> None:
        self.values = dict(values)
        # Inside a sum or an integral: its variable, and what lies outside.
        self.own: tuple[Node, Arrays] | None = None

    def __call__(self, e: Node) -> Any:
        if e not in self.values:
            is_outside = self.own and self.own[0] not in e.free
            self.values[e] = self.own[1](e) if self.own and is_outside else self._evaluate(e)
        return self.values[e]

    def _evaluate(self, e: Node) -> Any:
        match e:
            case tree.Add(terms):
                return sum(sorted(map(self, terms), key=_size))
            case tree.Mul(factors):
                return math.prod(sorted(map(self, factors), key=_size))
            case tree.Pow(base, exponent):
                return _power(self(base), self(exponent))
            case tree.Call(name, arguments):
                return function_array(name, list(map(self, arguments)))
            case tree.Number(p, q):
                is_huge = p.bit_length() - q.bit_length() > 1000
                return np.float64(math.copysign(math.inf, p > 0 or -1) if is_huge else p / q)
            case tree.Constant(name):
                return np.asarray(_CONSTANTS[name])[()]
            case Slope() | forms.Subs():
                return self(formula_of(e))
            case linear.Square(entries):
                return linear.Doubles(list(map(self, entries)))
            case linear.Determinant(matrix):
                return self(matrix).determinant
            case linear.InverseEntry(matrix, row, column):
                return self(matrix).inverse[..., row, column]
            case forms.Lowest(entries):
                return linear.Doubles(list(map(self, entries))).lowest
            case tree.Relation(sign, left, right):
                return _COMPARE[sign](np.real(self(left)), np.real(self(right)))
            case tree.When(conditions, then, otherwise):
                holds = reduce(np.logical_and, map(self, conditions))
                return np.where(holds, self(then), self(otherwise))
            case tree.Named(tree.Meaning(code=code), arguments) if code:
                return code(*map(self, arguments))
            case tree.Over() if not is_limit(e):
                return self._finite(e)
        return self.other(e)

    def other(self, e: Node) -> Any:
        raise UnableError(f"a {type(e).__name__.lower()} cannot be evaluated in doubles")

    def within(self, x: Node, value: Any) -> Arrays:
        inner = object.__new__(type(self))
        vars(inner).update(vars(self), values={x: value}, own=(x, self))
        return inner

    def _finite(self, e: tree.Over) -> Any:
        """It is NaN where the range is long or reversed."""
        first, is_sum = np.real(self(e.low)), isinstance(e, tree.Sum)
        count = np.real(self(e.high)) - first + 1
        usable = (count >= 0) & (count <= MOST_TERMS)
        value = np.where(usable, float(not is_sum), np.nan)
        for k in range(int(np.max(np.where(usable, count, 0)))):
            term = self.within(e.variable, first + k)(e.body)
            value = np.where(k < count, value + term if is_sum else value * term, value)
        return value


def _size(x: Any) -> int:
    return getattr(x, "size", 1)


def _power(a: Any, b: Any) -> Any:
    if isinstance(b, float) and b.is_integer():
        return a**b
    if np.isrealobj(b) and (np.all(b == np.round(b)) or (np.isrealobj(a) and not np.any(a < 0))):
        return a**b
    return (a + 0j) ** b


def function_array(name: str, arguments: list[Any]) -> Any:
    """A function's principal values. NumPy would go by the sign of a zero on a cut."""
    function, (*others, z) = record(name), map(np.asarray, arguments)
    if function.array is None:
        raise UnableError(f"{name} cannot be evaluated in doubles")
    orders = [
        fmpq(int(x)) if x.ndim == 0 and np.isrealobj(x) and x % 1 == 0 else None for x in others
    ]
    for cut in () if function.cutless(*orders, None) else function.cuts:
        distance = cut.distance(z)
        if (on_cut := (distance.real < 0) & (distance.imag == 0)).any():
            z = np.where(on_cut, z + 1e-280j / cut.slope, z)
    if function.reach:  # SciPy may take very long far out
        *others, z = (np.where(np.abs(x) < FARTHEST, x, np.nan) for x in (*others, z))
    try:
        return function.array(*others, z)
    except TypeError:  # SciPy takes some arguments as real numbers only
        raise UnableError(f"{name} cannot be evaluated in doubles there") from None
