"""What defines a model, read from text or SymPy objects, and the tensors that it gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from beltrami.symbolic.language.door import to_sympy
from beltrami.symbolic.language.notation import D, Inert, Mean, Pick, When, define
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import OMEGA, Node, Relation
from beltrami.symbolic.points.domains import Disc, Domain, Integers, Point, Reals
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.reading import by_name, read_assumptions, read_formula, read_where
from sympy import Expr, conjugate, log

from beltrami.errors import BeltramiError, located, require_known

CONVENTIONS = {
    "complex_spectrum": "The metric comes from a spectrum, with the constant 1/(2 pi).",
    "real_spectrum": "The metric comes from a spectrum, with the constant 1/(4 pi).",
    "density": "The metric is the covariance of the scores of one observation.",
    "potential": "The metric is the Hessian of a potential.",
    "metric": "The metric is as given.",
}
KINDS = tuple(CONVENTIONS)


@dataclass(frozen=True)
class Definition:
    """The `formula` is a tree, or for a metric the rows of its matrix."""

    kind: str
    formula: Any
    where: Mapping[Node, Domain]
    assume: Sequence[Relation]
    sample: Mapping[Node, Domain]

    @property
    def space(self) -> Space:
        return Space(self.where, self.assume, list(self.where))

    def point(self, values: Mapping[Any, Any]) -> Point:
        names = by_name(self.where)
        if set(map(str, values)) != set(names):
            raise BeltramiError(f"a point must give exactly these values: {', '.join(names)}")
        point = {names[str(x)]: read_formula(value, {}) for x, value in values.items()}
        for given, (x, value) in zip(values.values(), point.items(), strict=True):
            if not self.where[x].contains(value):
                raise BeltramiError(f"{text(x)} = {given} must lie in {self.where[x]}")
        if not self.space.admits(point):
            raise BeltramiError("the point must meet the model's assumptions")
        return point

    def total(self, f: Expr) -> Expr:
        """The integral or sum over the sample space."""
        for x, span in self.sample.items():
            assert isinstance(span, Integers | Reals)
            if isinstance(span, Integers):
                f = sp.Sum(f, (to_sympy(x), span.low, span.high))
            else:
                f = sp.Integral(f, (to_sympy(x), Inert(span.low), Inert(span.high)))
        return f

    def _moment(self, coordinates: Sequence[Expr], *indices: Expr) -> Expr:
        formula = Inert(self.formula)
        scores = sp.Mul(*(D(log(formula, evaluate=False), Pick(a, *coordinates)) for a in indices))
        if self.kind == "density":
            return self.total(scores * formula)
        constant = sp.S.One if self.kind == "complex_spectrum" else sp.S.Half
        return (len(indices) - 1) * constant * Mean(scores)

    def metric(self, coordinates: Sequence[Expr]) -> Callable[[Expr, Expr], Expr]:
        """g(a, b) over the coordinates, as notation."""
        if self.kind not in ("potential", "metric"):
            moment = define("moment", "M_{#1#2}", lambda a, b: self._moment(coordinates, a, b))
            return lambda a, b: When(a <= b, moment(a, b), moment(b, a))
        p, n = len(self.where), len(coordinates)
        if self.kind == "metric":
            block = sp.Matrix([list(map(Inert, row)) for row in self.formula])
        else:
            block = sp.Matrix(
                p,
                p,
                lambda i, j: D(D(Inert(self.formula), coordinates[i]), conjugate(coordinates[j])),
            )
        matrix = (
            block
            if block.rows == n
            else sp.BlockMatrix([[sp.zeros(p), block], [block.T, sp.zeros(p)]]).as_explicit()
        )
        return lambda a, b: Pick((a - 1) * n + b, *matrix)

    def skewness(self, coordinates: Sequence[Expr]) -> Callable[[Expr, Expr, Expr], Expr]:
        if self.kind in ("potential", "metric"):
            raise BeltramiError(
                f"T needs a spectrum or a density, and a {self.kind} does not give it"
            )
        return lambda a, b, c: self._moment(coordinates, a, b, c)


def read_definition(where: Any, assume: Any, formulas: Mapping[str, Any]) -> Definition:
    for key in formulas:
        require_known("key", key, (*KINDS, "sample", "assume"))
    kinds = [kind for kind in KINDS if kind in formulas]
    if len(kinds) != 1 or (kinds == ["density"]) != ("sample" in formulas):
        raise BeltramiError(
            f"it needs exactly one of {', '.join(KINDS)}; and sample goes with density"
        )
    (kind,), parameters = kinds, read_where(where)
    if not parameters or any(isinstance(span, Integers) for span in parameters.values()):
        raise BeltramiError(
            "its parameters, under where, must be real or complex, and at least one"
        )
    with located("sample"):
        sample = read_where(formulas.get("sample", {}))
        has_complex = any(isinstance(span, Disc) for span in sample.values())
        if has_complex or (kind == "density" and not sample):
            raise BeltramiError(
                "it needs real or integer variables; write a complex one as x + I*y"
            )
    bound = by_name(sample) | ({"omega": OMEGA, "ω": OMEGA} if "spectrum" in kind else {})
    if clash := set(bound) & set(by_name(parameters)):
        raise BeltramiError(f"{clash.pop()} cannot be a parameter as well as a sample or frequency")
    names = by_name(parameters) | bound
    count = sum(isinstance(d, Disc) for d in parameters.values())
    formula: Any
    with located(kind):
        if kind == "potential" and 0 < count < len(parameters):
            raise BeltramiError("the parameters must be all complex or all real")
        if kind == "metric":
            size = len(parameters) + (count if count < len(parameters) else 0)
            formula = _read_matrix(formulas[kind], names, {size, len(parameters) + count})
        else:
            formula = read_formula(formulas[kind], names)
    return Definition(
        kind, formula, parameters, read_assumptions(assume, by_name(parameters)), sample
    )


def _read_matrix(value: Any, names: Mapping[str, Node], sizes: set[int]) -> list[list[Node]]:
    rows = value.tolist() if isinstance(value, sp.MatrixBase) else value
    rows = rows if isinstance(rows, list | tuple) else [[rows]]
    square = all(isinstance(row, list | tuple) and len(row) == len(rows) for row in rows)
    if len(rows) not in sizes or not square:
        raise BeltramiError(
            f"it must be a list of {min(sizes)} rows, each with {min(sizes)} formulas"
        )
    return [[read_formula(entry, names) for entry in row] for row in rows]
