"""What defines a model at given sizes, in plain variables, and the tensors that it gives."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np
import sympy as sp
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.forms import Array
from beltrami.symbolic.language.notation import D, Inert, Mean, Pick, When, define
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import ZERO, Node, Relation, call
from beltrami.symbolic.models.family import Family
from beltrami.symbolic.points.domains import Disc, Domain, Integers, Point
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.reading import by_name, read_formula
from beltrami.symbolic.sized import matrices
from beltrami.symbolic.sized.declared import Dependent
from beltrami.symbolic.sized.explicit import Explicit
from beltrami.symbolic.sized.matrices import Matrix
from beltrami.symbolic.sized.plain import NoSuchSizeError, TooLargeError
from beltrami.symbolic.sized.variables import Range, over
from sympy import Expr, conjugate

from beltrami.errors import BeltramiError, UnsupportedError

MAX_PARAMETERS, MAX_OUTCOMES = 24, 200


@dataclass(frozen=True, eq=False)
class Definition:
    """A density is that of the variables of `sample`. `arrays` has the entries of each array."""

    kind: str
    matrix: Matrix
    where: Mapping[Node, Domain]
    parameters: Sequence[Node]
    assume: Sequence[Relation]
    sample: Mapping[Node, Range]
    arrays: Mapping[Node, Matrix]

    @property
    def formula(self) -> Node:
        """A density, a potential, or the spectrum of one series."""
        return self.matrix.item()  # type: ignore[no-any-return]

    @property
    def space(self) -> Space:
        return Space(self.where, list(map(Unfolder(), self.assume)), list(self.where))

    def outcomes(self) -> tuple[dict[Node, Domain], list[Relation]]:
        """The sample space, as domains and assumptions."""
        hulls = {
            x: d.hull(x) if isinstance(d, Dependent) else (d, []) for x, d in self.sample.items()
        }
        return {x: h[0] for x, h in hulls.items()}, [r for h in hulls.values() for r in h[1]]

    def point(self, values: Mapping[Any, Any]) -> Point:
        """A vector or matrix may be given whole, or by its entries."""
        names, given = by_name(self.where), {str(x): value for x, value in values.items()}
        for name, x in by_name(self.arrays).items():
            if name in given:
                given |= self._entries(x, given.pop(name))
        if set(given) != set(names):
            raise BeltramiError(f"a point must give exactly these values: {', '.join(names)}")
        point = {names[name]: read_formula(value, Parser({})) for name, value in given.items()}
        for typed, (x, value) in zip(given.values(), point.items(), strict=True):
            if not self.where[x].contains(value):
                raise BeltramiError(f"{text(x)} = {typed} must lie in {self.where[x]}")
        if not self.space.admits(point):
            raise BeltramiError("the point must meet the model's assumptions")
        return point

    def _entries(self, x: Node, value: Any) -> dict[str, Any]:
        own, numbers = self.arrays[x], np.array(value, object)
        if numbers.size != own.size:
            raise BeltramiError(f"{text(x)} must be {own.shape[0]} × {own.shape[1]}")
        numbers = numbers.reshape(own.shape)
        is_mirrored = isinstance(x, Array) and (x.is_symmetric or x.is_hermitian)
        if is_mirrored and not np.allclose(a := numbers.astype(complex), a.conj().T):
            raise BeltramiError(f"{text(x)} must be symmetric, or Hermitian")
        return {text(y): z for y, z in zip(own.flat, numbers.flat, strict=True) if y in self.where}

    @cached_property
    def _impossible(self) -> list[tuple[Relation, ...]]:
        """The outcomes of probability 0 in a small sample space. They have no score."""
        spans = [d for d in self.sample.values() if isinstance(d, Integers)]
        if len(spans) < len(self.sample) or math.prod(d.count for d in spans) > MAX_OUTCOMES:
            return []
        setting, found = Setting(self.where, self.assume), []
        for values in product(*(range(d.low, d.high + 1) for d in spans)):
            outcome = dict(zip(self.sample, values, strict=True))
            with suppress(UnsupportedError, ArithmeticError):
                if not setting.value(self.formula, outcome).collected().terms:
                    found.append(
                        tuple(Relation("==", x, tree.number(k)) for x, k in outcome.items())
                    )
        return found

    def mean(self, f: Callable[[Node], Node]) -> Node:
        """The integral or sum of f(p)·p, where p is the density and is not 0."""

        def term(p: Node) -> Node:
            if isinstance(p, tree.When) and all(
                r.free.isdisjoint(self.parameters) for r in p.conditions
            ):
                return tree.When(p.conditions, term(p.then), term(p.otherwise))
            return p if p is ZERO else f(p) * p

        body = term(self.formula)
        for outcome in self._impossible:
            body = tree.When(outcome, ZERO, body)
        return over(body, self.sample)

    def _moment(self, coordinates: Sequence[Expr], *indices: Expr) -> Expr:
        variables = [from_sympy(Pick(a, *coordinates)) for a in indices]

        def scores(p: Node) -> Node:
            # A factor without parameters adds nothing to a score, and may be 0.
            if isinstance(p, tree.Mul):
                p = tree.Mul((tree.ONE, *(x for x in p.factors if x.free & {*self.parameters})))
            return tree.Mul(tuple(tree.Derivative(call("log", p), x) for x in variables))

        if self.kind == "density":
            return Inert(self.mean(scores))
        constant = sp.S.One if self.kind == "complex_spectrum" else sp.S.Half
        integrand = scores(self.formula) if self.matrix.size == 1 else self._trace(variables)
        return (len(indices) - 1) * constant * Mean(Inert(integrand))

    def _trace(self, variables: Sequence[Node]) -> Node:
        """tr(S⁻¹∂S·S⁻¹∂S···) for the spectral matrix S, made symmetric in three indices."""
        inverse = matrices.inverse(self.matrix)
        slopes = (
            matrices.each(tree.Derivative, self.matrix, matrices.single(x)) for x in variables
        )
        first, *others = (matrices.times(inverse, slope) for slope in slopes)
        orders = [others] if len(others) == 1 else [others, others[::-1]]
        products = (reduce(matrices.times, order, first) for order in orders)
        return tree.Add(tuple(x for m in products for x in m.diagonal())) / len(orders)

    def metric(self, coordinates: Sequence[Expr]) -> Callable[[Expr, Expr], Expr]:
        """g(a, b) over the coordinates, as notation."""
        if self.kind not in ("potential", "metric"):
            moment = define("moment", "M_{#1#2}", lambda a, b: self._moment(coordinates, a, b))
            return lambda a, b: When(a <= b, moment(a, b), moment(b, a))
        p, n = len(self.parameters), len(coordinates)
        if self.kind == "metric":
            block = sp.Matrix([list(map(Inert, row)) for row in self.matrix])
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


def at_sizes(family: Family, sizes: Mapping[Node, int]) -> Definition:
    explicit = Explicit(dict(family.where), sizes)
    entries = (y for x in family.parameters for y in explicit(x).flat)
    parameters = list(dict.fromkeys(y for y in entries if y in explicit.where))
    if not parameters:
        raise NoSuchSizeError("the model has no parameter")
    if len(parameters) > MAX_PARAMETERS:
        raise TooLargeError(f"a model may have at most {MAX_PARAMETERS} parameters")
    scope, sample, jacobian = dict(explicit.scope), dict[Node, Range](), []
    for x, domain in family.sample:
        scope[x], chart = explicit.outcome(x, domain, scope)
        sample |= chart.where
        jacobian += chart.jacobian
    matrix = explicit(family.formula, scope)
    if jacobian:
        matrix = matrices.single(tree.Mul((matrix.item(), *jacobian)))
    assume = [*explicit.assume, *(r for test in family.assume for r in explicit.conditions(test))]
    count = sum(isinstance(explicit.where[x], Disc) for x in parameters)
    if family.kind == "potential" and 0 < count < len(parameters):
        raise BeltramiError("potential: the parameters must be all complex or all real")
    size = len(parameters) + (count if count < len(parameters) else 0)
    if family.kind == "metric" and len(matrix) not in (size, len(parameters) + count):
        raise BeltramiError(
            f"metric: it is {len(matrix)} × {len(matrix)}, and must be {size} × {size}"
        )
    arrays: dict[Node, Matrix] = {x: explicit(x) for x, _ in family.where if isinstance(x, Array)}
    return Definition(family.kind, matrix, explicit.where, parameters, assume, sample, arrays)
