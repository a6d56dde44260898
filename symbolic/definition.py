"""What defines a model, read from text or SymPy objects, and the tensors that it gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.domain import Disc, Domain, Integers, Point, Reals
from beltrami.symbolic.notation import D, Mean, Pick, When, define, omega, replaced
from beltrami.symbolic.parse import Parser, symbol
from beltrami.symbolic.setting import Setting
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
MAX_VARIABLES = 24


def read_where(where: Any) -> dict[Expr, Domain]:
    """Variables by name or symbol, with domains as text or objects."""
    if not isinstance(where, Mapping) or len(where) > MAX_VARIABLES:
        raise BeltramiError(
            f"it must be a table of at most {MAX_VARIABLES} names and their domains"
        )
    found = {}
    for name, domain in where.items():
        with located(str(name)[:100]):
            span = (
                domain if isinstance(domain, Disc | Reals | Integers) else Parser({}).domain(domain)
            )
            variable = symbol(str(name), span)
            if getattr(name, "is_real", False) and not variable.is_real:
                raise BeltramiError(f"it is a real symbol, but its domain is {span}")
            found[variable] = span
    return found


def read_formula(value: Any, names: Mapping[str, Expr], *, free: bool = False) -> Expr:
    """Text, or a SymPy object whose symbols are matched by name. `free` lets others through."""
    if not isinstance(value, sp.Basic):
        is_number = isinstance(value, float | complex) or hasattr(value, "denominator")
        return exact("a formula", value) if is_number else Parser(names).expression(value)
    value = (
        value.func(*(exact("a side", x) for x in value.args), evaluate=False)
        if value.is_Relational
        else exact("a formula", value)
    )
    unknown = sorted(str(x) for x in value.free_symbols if str(x) not in names)
    if unknown and not free:
        raise BeltramiError(f"the name {unknown[0]!r} is not declared in where")
    parts = {x: names[str(x)] for x in value.free_symbols if str(x) in names}
    if value.is_Relational:
        return value.func(*(replaced(x, parts) for x in value.args), evaluate=False)
    return replaced(value, parts)


def read_relations(value: Any, names: Mapping[str, Expr], operators: Any = None) -> list[Expr]:
    if isinstance(value, sp.Rel):
        return [read_formula(value, names)]
    if isinstance(value, bool | sp.Basic):
        raise BeltramiError(f"{value} is no relation: give text, or use Eq(..., evaluate=False)")
    return Parser(names, operators).relations(value)


def read_assumptions(assume: Any, names: Mapping[str, Expr]) -> list[Expr]:
    listed = assume if isinstance(assume, list | tuple) else [assume]
    with located("assume"):
        relations = [r for text in listed for r in read_relations(text, names)]
        if any(isinstance(r, sp.Eq) for r in relations):
            raise BeltramiError("it takes inequalities only; for an equality, substitute instead")
    return relations


def by_name(*wheres: Mapping[Expr, Domain]) -> dict[str, Expr]:
    return {str(x): x for where in wheres for x in where}


@dataclass(frozen=True)
class Definition:
    kind: str
    formula: Any
    where: Mapping[Expr, Domain]
    assume: Sequence[Expr]
    sample: Mapping[Expr, Domain]

    def expression(self, f: Any, more: Mapping[str, Expr]) -> Expr:
        """A function of the parameters. Further SymPy symbols, such as a free κ, are constants."""
        return read_formula(f, {**more, **by_name(self.where)}, free=True)

    def point(self, values: Mapping[Any, Any], setting: Setting) -> Point:
        names = by_name(self.where)
        if set(map(str, values)) != set(names):
            raise BeltramiError(f"a point must give exactly these values: {', '.join(names)}")
        point = {names[str(x)]: read_formula(value, {}) for x, value in values.items()}
        for x, value in point.items():
            if not self.where[x].contains(value):
                raise BeltramiError(
                    f"{x} = {values.get(x, values.get(str(x)))} must lie in {self.where[x]}"
                )
        if not setting.admits(point):
            raise BeltramiError("the point must meet the model's assumptions")
        return point

    def total(self, f: Expr) -> Expr:
        """The integral or sum over the sample space."""
        for x, span in self.sample.items():
            f = (sp.Sum if isinstance(span, Integers) else sp.Integral)(f, (x, span.low, span.high))  # type: ignore[union-attr]
        return f

    def _moment(self, coordinates: Sequence[Expr], *indices: Expr) -> Expr:
        scores = sp.Mul(
            *(D(log(self.formula, evaluate=False), Pick(a, *coordinates)) for a in indices)
        )
        if self.kind == "density":
            return self.total(scores * self.formula)
        constant = sp.S.One if self.kind == "complex_spectrum" else sp.S.Half
        return (len(indices) - 1) * constant * Mean(scores)

    def metric(self, coordinates: Sequence[Expr]) -> Callable[[Expr, Expr], Expr]:
        """g(a, b) over the coordinates, as notation."""
        if self.kind not in ("potential", "metric"):
            moment = define("moment", "M_{#1#2}", lambda a, b: self._moment(coordinates, a, b))
            return lambda a, b: When(a <= b, moment(a, b), moment(b, a))
        p, n = len(self.where), len(coordinates)
        if self.kind == "metric":
            block = self.formula
        else:
            block = sp.Matrix(
                p, p, lambda i, j: D(D(self.formula, coordinates[i]), conjugate(coordinates[j]))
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
    bound = by_name(sample) | ({"omega": omega, "ω": omega} if "spectrum" in kind else {})
    if clash := set(bound) & set(by_name(parameters)):
        raise BeltramiError(f"{clash.pop()} cannot be a parameter as well as a sample or frequency")
    names = by_name(parameters) | bound
    count = sum(isinstance(d, Disc) for d in parameters.values())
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


def _read_matrix(value: Any, names: Mapping[str, Expr], sizes: set[int]) -> sp.Matrix:
    rows = value.tolist() if isinstance(value, sp.MatrixBase) else value
    rows = rows if isinstance(rows, list | tuple) else [[rows]]
    square = all(isinstance(row, list | tuple) and len(row) == len(rows) for row in rows)
    if len(rows) not in sizes or not square:
        raise BeltramiError(
            f"it must be a list of {min(sizes)} rows, each with {min(sizes)} formulas"
        )
    return sp.Matrix([[read_formula(entry, names) for entry in row] for row in rows])
