"""A statement at given sizes, written out in plain numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, cast

import numpy as np
from beltrami.symbolic.language import forms, shapes, tree
from beltrami.symbolic.language.forms import Array, Law
from beltrami.symbolic.language.operators import cases
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import ONE, ZERO, Add, Lambda, Mul, Node, Relation, number
from beltrami.symbolic.points.derivatives import product, total
from beltrami.symbolic.points.domains import Disc, Domain, Reals
from beltrami.symbolic.sized import laws, matrices, quantities
from beltrami.symbolic.sized.declared import Declarations, Declared, Dependent, Entries, between
from beltrami.symbolic.sized.matrices import Matrix, each, single, table
from beltrami.symbolic.sized.plain import (
    NoSuchSizeError,
    TooLargeError,
    decided,
    folded,
    is_plain,
    structural,
    unaveraged,
)
from beltrami.symbolic.sized.variables import Chart, Range, expected

from beltrami.errors import BeltramiError, UnsupportedError

Scope = Mapping[Node, Matrix]
# A model's quantity, from its name, its arguments, and the bound variables around it.
Members = Callable[[str, Sequence[Matrix], Sequence[Node]], Matrix]
MAX_WORK = 300_000
_WIDEST: dict[str, Domain] = {"real": Reals(), "complex": Disc(), "integer": Reals()}


class Explicit:
    """`where` and `assume` are about the plain variables that stand for the declared ones."""

    def __init__(
        self,
        declared: Declarations,
        sizes: Mapping[Node, int],
        random: Mapping[Node, Law] | None = None,
        members: Members | None = None,
        most_work: float = MAX_WORK,
    ) -> None:
        self.random, self.members, self.work_left = random or {}, members, most_work
        # The outcome that each variable of integration belongs to.
        self._owners: dict[Node, Node] = {}
        self.scope: dict[Node, Matrix] = {n: single(number(k)) for n, k in sizes.items()}
        self.where: dict[Node, Domain] = {}
        self.assume: list[Relation] = []
        self._done: dict[tuple[Any, ...], Matrix] = {}
        self._declared, self._bound = declared, list[Node]()
        for x in declared:
            self._declare(x)

    def _declare(self, x: Node) -> None:
        if x in self.scope or isinstance(x, forms.Unknown):
            return
        chart, domain = Chart(text(x), 0), self._declared[x]
        if isinstance(x, Array):
            self.scope[x] = chart.of_variable(x, self.range(domain), *self.shape(x, self.scope))
            if clash := {*map(text, chart.where)} & {*map(text, [*self._declared, *self.where])}:
                raise BeltramiError(f"{clash.pop()} is kept for an entry of {x.name}")
        else:
            chart.where[x] = self.range(domain)
        self.assume += chart.assume
        for y, span in chart.where.items():
            self.where[y], bounds = span.hull(y) if isinstance(span, Dependent) else (span, [])
            self.assume += bounds

    def range(self, domain: Declared, scope: Scope | None = None) -> Range:
        """A domain, or that of its entries, with the sizes put in."""
        span = domain.each if isinstance(domain, Entries) else domain
        if not isinstance(span, Dependent):
            return cast(Range, span)
        for x in (x for end in span.ends for x in end.free if isinstance(x, Array)):
            if x in self._declared:
                self._declare(x)
        ends = [folded(self.number(end, scope)) for end in span.ends]
        try:
            return between(span.word, *ends)
        except BeltramiError as error:
            raise NoSuchSizeError(str(error)) from None

    def number(self, e: Node, scope: Scope | None = None) -> Any:
        return self(e, scope).item()

    def integer(self, e: Node, scope: Scope) -> int:
        n = folded(self.number(e, scope))
        if not isinstance(n, tree.Number):
            raise UnsupportedError(f"{text(e)} must be known, to write out what depends on it")
        if n.denominator != 1:
            raise NoSuchSizeError(f"{text(e)} = {text(n)} is no integer")
        return n.numerator

    def shape(self, e: Node, scope: Scope) -> tuple[int, int]:
        rows, columns = (self.integer(n, scope) for n in shapes.shape(e))
        if min(rows, columns) < 1:
            raise NoSuchSizeError(f"{text(e)[:60]} is empty")
        self._spend(rows * columns)
        return rows, columns

    def _spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise TooLargeError("it is too large to write out")

    def __call__(self, e: Node, scope: Scope | None = None) -> Matrix:
        scope = self.scope if scope is None else scope
        if e in scope:
            return scope[e]
        if is_plain(e) and e.free.isdisjoint(scope) and e.free.isdisjoint(self.random):
            return single(e)
        given = (tuple(scope[x].flat) if x in scope else None for x in e.free)
        if (key := (e, *given, *self._bound)) not in self._done:
            self._done[key] = self._written(e, scope)
            self._spend(self._done[key].size)
        return self._done[key]

    def _written(self, e: Node, scope: Scope) -> Matrix:
        match e:
            case tree.Symbol() | Array():
                raise BeltramiError(f"{text(e)} is random, and must stand inside E, Var or Cov")
            case forms.Short():
                return self(e.body, scope)
            case Add(terms):
                size = self.shape(e, scope)
                values = [np.broadcast_to(self(term, scope), size) for term in terms]
                return table(*size, lambda i, j: Add(tuple(value[i, j] for value in values)))
            case Mul(factors):
                return self._product(factors, scope)
            case tree.Pow(base, exponent) if shapes.shape(base) != shapes.NUMBER:
                self._spend(len(matrix := self(base, scope)) ** 3)
                return matrices.power(matrix, self.integer(exponent, scope))
            case tree.Call(name, (argument,)):
                return each(lambda x: tree.call(name, x), self(argument, scope))
            case forms.Applied(function, arguments):
                numbers = tuple(self.number(a, scope) for a in arguments)
                return single(forms.Applied(function, numbers))
            case forms.Operation(name, arguments):
                return self._operation(e, name, arguments, scope)
            case forms.Cell():
                return single(self._cell(e, scope))
            case forms.Blocks():
                return self._blocks(e, scope)
            case forms.Quantity(name, arguments, of_model):
                given = [self(a, scope) for a in arguments]
                if of_model and self.members:
                    return self.members(name, given, self._bound)
                return quantities.value(name, given)
        return self._operator(e, scope)

    def _operator(self, e: Node, scope: Scope) -> Matrix:
        match e:
            case forms.Table(_, _, Lambda((i, j), body)):
                return table(
                    *self.shape(e, scope),
                    lambda a, b: self.number(body, {**scope, **_at({i: a + 1, j: b + 1})}),
                )
            case tree.Sum() | tree.Product() if e.variable in structural(e.body):
                return self._unrolled(e, scope)
            case tree.Over(function, low, high):
                ends = self.number(low, scope), self.number(high, scope)
                return each(lambda f: type(e)(f, *ends), self.function(function, scope))
            case tree.Limit(function, end, side):
                place = self.number(end, scope)
                return each(lambda f: tree.Limit(f, place, side), self.function(function, scope))
            case tree.When(conditions, then, otherwise):
                tests = [r for test in conditions for r in self.conditions(test, scope)]
                if (holds := decided(tests)) is not None:
                    return np.broadcast_to(
                        self(then if holds else otherwise, scope), self.shape(e, scope)
                    )
                branches = self(then, scope), self(otherwise, scope)
                return each(lambda *pair: tree.When(tuple(tests), *pair), *branches)
            case tree.Derivative(body, by):
                is_vector = shapes.shape(body) != shapes.NUMBER
                return self._derivative(self(body, scope), by, scope, is_vector)
            case forms.Repeated(body, by, count):
                if (n := self.integer(count, scope)) < 0:
                    raise NoSuchSizeError(f"there is no derivative of order {n}")
                if n > 60:
                    raise UnsupportedError("derivatives go up to the order 60")
                return reduce(
                    lambda f, _: self._derivative(f, by, scope), range(n), self(body, scope)
                )
            case forms.Subs():
                return self._substituted(e, scope)
        return single(e.map(lambda part: self.number(part, scope)))

    def _product(self, factors: Sequence[Node], scope: Scope) -> Matrix:
        numbers: list[Node] = []
        matrix = None
        for k, factor in enumerate(factors, 1):
            value = self(factor, scope)
            if shapes.shape(factor) == shapes.NUMBER:
                numbers.append(value.item())
                continue
            if matrix is not None:
                self._spend(matrix.size * value.shape[1])
            matrix = value if matrix is None else matrices.times(matrix, value)
            if shapes.shape(Mul(tuple(factors[:k]))) == shapes.NUMBER:
                numbers.append(matrix.item())
                matrix = None
        if matrix is None:
            return single(Mul(tuple(numbers)) if len(numbers) > 1 else numbers[0])
        return each(lambda x: Mul((*numbers, x)), matrix) if numbers else matrix

    def _operation(self, e: Node, name: str, arguments: Sequence[Node], scope: Scope) -> Matrix:
        if name == "E":
            return self._expectation(arguments[0], scope)
        if name in ("eye", "ones", "zeros"):
            rows, columns = self.shape(e, scope)
            filling = ONE if name == "ones" else ZERO
            return matrices.eye(rows) if name == "eye" else np.full((rows, columns), filling)
        a, *others = (self(argument, scope) for argument in arguments)
        match name:
            case "T":
                return a.T
            case "inv":
                self._spend(a.size * len(a))
                return matrices.inverse(a)
            case "det":
                return single(matrices.determinant(a))
            case "tr":
                return single(total(a.diagonal()))
            case "vec":
                return a.reshape(-1, 1, order="F")
            case "kron":
                self.shape(e, scope)
                return matrices.kronecker(a, *others)
            case "diag" if others:
                return matrices.diagonal([a, *others])
            case "diag" if shapes.shape(arguments[0]).columns is ONE:
                return table(*self.shape(e, scope), lambda i, j: a[i, 0] if i == j else ZERO)
        return a.diagonal().reshape(-1, 1)

    def _cell(self, e: forms.Cell, scope: Scope) -> Any:
        matrix, place = self(e.matrix, scope), [self.integer(k, scope) for k in e.indices]
        matrix = matrix.ravel() if len(place) == 1 else matrix
        if not all(1 <= k <= n for k, n in zip(place, matrix.shape, strict=True)):
            size = " × ".join(map(str, matrix.shape))
            raise NoSuchSizeError(
                f"{text(e)[:60]} asks for entry {', '.join(map(str, place))} at size {size}; "
                "entries are counted from 1"
            )
        return matrix[tuple(k - 1 for k in place)]

    def _blocks(self, e: forms.Blocks, scope: Scope) -> Matrix:
        heights, widths = ([self.integer(n, scope) for n in x] for x in shapes.block_sizes(e))
        return np.block(
            [
                [np.broadcast_to(self(x, scope), (h, w)) for x, w in zip(row, widths, strict=True)]
                for row, h in zip(e.grid, heights, strict=True)
            ]
        )

    def function(self, f: Lambda, scope: Scope) -> Matrix:
        """A function of numbers, for each entry of the body."""
        outer = self._bound
        self._bound = [*outer, *f.variables]
        try:
            body = self(f.body, {x: v for x, v in scope.items() if x not in f.variables})
        finally:
            self._bound = outer
        return each(lambda entry: Lambda(f.variables, entry), body)

    def _unrolled(self, e: tree.Over, scope: Scope) -> Matrix:
        if tree.infinite(e.low) or tree.infinite(e.high):
            raise UnsupportedError(f"an endless range of {text(e.variable)} cannot be written out")
        first, last = self.integer(e.low, scope), self.integer(e.high, scope)
        if last < first - 1:
            raise NoSuchSizeError(f"the range from {first} to {last} is reversed")
        self._spend(last - first)
        terms = [self(e.body, {**scope, **_at({e.variable: k})}) for k in range(first, last + 1)]
        join = total if isinstance(e, tree.Sum) else lambda row: product(ONE, *row)
        return table(*self.shape(e, scope), lambda i, j: join([term[i, j] for term in terms]))

    def _derivative(self, f: Matrix, by: Node, scope: Scope, is_vector: bool = False) -> Matrix:
        """By a symmetric matrix S, it is the symmetric G in df = tr(G·dS)."""
        variables = self(by, scope)
        self._spend(20 * f.size * variables.size)
        if shapes.shape(by) == shapes.NUMBER:
            return each(tree.Derivative, f, variables)
        if is_vector:
            return each(tree.Derivative, f, variables.T)
        places = Counter(variables.flat)  # which are two for an entry off the diagonal of S

        def gradient(x: Node) -> Node:
            return (
                tree.Derivative(f.item(), x) / 2 if places[x] > 1 else tree.Derivative(f.item(), x)
            )

        return each(gradient, variables)

    def _substituted(self, e: forms.Subs, scope: Scope) -> Matrix:
        inner, variables, values = dict(scope), [], []
        parts = list(tree.nodes(e.function))
        varied = _varied(e.function)
        # A derivative or an expectation would also act on the variables of a value put in early.
        may_catch = varied or not self.random.keys().isdisjoint(e.function.free)
        has_member = any(isinstance(d, forms.Quantity) and d.of_model for d in parts)
        for x, place in zip(e.function.variables, e.values, strict=True):
            value = np.broadcast_to(self(place, scope), self.shape(x, scope))
            is_caught = may_catch and any(z.free for z in value.flat)
            if x not in varied and not has_member and not is_caught:
                inner[x] = value
                continue
            own = single(x)
            if isinstance(x, Array):
                chart = Chart(x.name, x.serial)
                own = inner[x] = chart.of_variable(x, _WIDEST[x.kind], *value.shape)
            for y, z in zip(own.flat, value.flat, strict=True):
                if isinstance(y, tree.Symbol) and y not in variables:
                    variables.append(y)
                    values.append(z)
        if not variables:
            return self(e.function.body, inner)
        functions = self.function(Lambda(tuple(variables), e.function.body), inner)
        return each(lambda f: forms.Subs(f, tuple(values)), functions)

    def outcome(self, x: Node, domain: Declared, scope: Scope) -> tuple[Matrix, Chart]:
        """A variable that is to be integrated over, in the variables of integration."""
        if isinstance(x, Array) and x.is_unitary:
            raise BeltramiError(f"{x.structure} matrices cannot be integrated over")
        chart = Chart(text(x), 0 if x not in self.random else -1)
        outcome = chart.of_sample(x, self.range(domain, scope), *self.shape(x, scope))
        for y in chart.where:
            owner = self._owners.setdefault(y, x)
            if owner is not x or (y in self.where and y is not x):
                raise BeltramiError(f"{text(y)} is kept for a part of another variable")
        return outcome, chart

    def _expectation(self, f: Node, scope: Scope) -> Matrix:
        inner, ranges, weights = dict(scope), dict[Node, Range](), []
        for x, law in self.random.items():
            if x in unaveraged(f):
                inner[x], chart = self.outcome(x, laws.support(law), scope)
                moves = any(y.free - chart.where.keys() for y in inner[x].flat)
                if moves and _varied(f):
                    raise UnsupportedError(f"{text(x)} has a range that moves, under a derivative")
                ranges |= chart.where
                weights += [self.number(laws.density(law, x), inner), *chart.jacobian]
        return each(lambda entry: expected(product(ONE, entry, *weights), ranges), self(f, inner))

    def links(self, r: Relation, scope: Scope | None = None) -> Iterator[tuple[Any, Relation]]:
        """The relations between numbers that it amounts to, each with the place of its entry."""
        left, right = np.broadcast_arrays(self(r.left, scope), self(r.right, scope))
        if left.size == 1:
            yield (), Relation(r.sign, left.item(), right.item())
        elif r.sign == "==":
            for i, j in np.ndindex(left.shape):
                place = (i + 1, j + 1) if left.shape[1] > 1 else (i + 1,)
                yield place, Relation("==", left.item(i, j), right.item(i, j))
        elif r.sign == "!=":
            raise UnsupportedError("!= compares numbers, and not matrices")
        else:
            small, large = (left, right) if "<" in r.sign else (right, left)
            excess = each(lambda a, b: a if b is ZERO else a - b, large, small)
            yield (
                "lowest",
                Relation(r.sign.replace("<", ">"), forms.Lowest(tuple(excess.flat)), ZERO),
            )

    def conditions(self, test: Node, scope: Scope | None = None) -> list[Relation]:
        if isinstance(test, Relation):
            return [link for _, link in self.links(test, scope)]
        return [Relation(">", self.number(cases(test, ONE, ZERO), scope), ZERO)]


def _varied(e: Node) -> set[Node]:
    """The variables by which something in it is differentiated."""
    slopes = (d for d in tree.nodes(e) if isinstance(d, tree.Derivative | forms.Repeated))
    return {x for d in slopes for x in d.by.free}


def _at(indices: Mapping[Node, int]) -> dict[Node, Matrix]:
    return {k: single(number(n)) for k, n in indices.items()}
