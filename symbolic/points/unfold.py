"""A statement at given sizes and indices, with its definitions and matrices written out."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import ONE, Add, Lambda, Mul, Node, Number, number
from beltrami.symbolic.points import examples, linear
from beltrami.symbolic.points.derivatives import (
    Jet,
    barred,
    chained,
    slope,
    total,
    variable_of,
)
from beltrami.symbolic.points.values import UnableError, truth

Scope = Mapping[Any, Node]
_INDEXED = (tree.Entry, tree.Named, tree.Pick, tree.When, tree.Det, tree.InverseAt, tree.Along)


class Unfolder:
    """What is left has numbers, variables, functions, ranges, limits and `Slope`s."""

    def __init__(self, sizes: Mapping[Any, int] | None = None) -> None:
        self.sizes: Scope = {n: number(value) for n, value in (sizes or {}).items()}
        self._done: dict[tuple[Any, ...], Node] = {}

    def __call__(self, e: Node, indices: Mapping[Any, int] | None = None) -> Any:
        return self._walk(e, {**self.sizes, **{k: number(n) for k, n in (indices or {}).items()}})

    def _walk(self, e: Node, scope: Scope) -> Node:
        if not e.parts and not isinstance(e, tree.Named):
            return scope.get(e, e)
        key = (e, *map(scope.get, e.free))
        if key not in self._done:
            self._done[key] = self._unfolded(e, scope)
        return self._done[key]

    def _index(self, e: Node, scope: Scope) -> int:
        n = self._walk(e, scope)
        if not isinstance(n, Number) or n.denominator != 1:
            raise UnableError(f"{text(e)} is not a known integer")
        return n.numerator

    def _each(self, function: Lambda, scope: Scope, first: int, last: int) -> list[Any]:
        (k,) = function.variables
        return [self._walk(function.body, {**scope, k: number(n)}) for n in range(first, last + 1)]

    def _unfolded(self, e: Node, scope: Scope) -> Node:
        def walk(part: Node) -> Node:
            return self._walk(part, scope)

        match e:
            case Add() | Mul():
                return _folded(e.map(walk))
            case Lambda():
                return self._function(e, scope)
            case tree.Named(meaning, arguments) if meaning.formula:
                values = dict(zip(meaning.formula.variables, map(walk, arguments), strict=True))
                return self._walk(meaning.formula.body, {**self.sizes, **values})
            case tree.Named(meaning) if meaning.is_arbitrary:
                return Jet(text(e.map(walk)), ())
            case forms.Expected(body):  # the rules for nested integrals go by the modulus
                return walk(body)
            case forms.Applied(function, arguments):
                return examples.example(function, list(map(walk, arguments)))
            case tree.Sum() | tree.Product() if tree.has(e.body, _INDEXED):
                ends = walk(e.low), walk(e.high)
                if all(isinstance(end, Number) for end in ends):
                    return self._unrolled(e, scope)
            case tree.Pick(index, options):
                if not 1 <= (k := self._index(index, scope)) <= len(options):
                    raise UnableError(f"there is no option {k}")
                return walk(options[k - 1])
            case tree.When(conditions, then, otherwise):
                if (holds := _decided([walk(test) for test in conditions])) is not None:
                    return walk(then if holds else otherwise)
            case tree.Mean(body):
                inner = Lambda((tree.OMEGA,), walk(body))
                return tree.Integral(inner, -tree.PI, tree.PI) / (tree.PI * 2)
            case tree.Derivative(body, by):
                return slope(walk(body), _variable(walk(by)))
            case tree.Along(body, arrows, count):
                pairs = self._each(arrows, scope, 1, self._index(count, scope))
                return total(p.first * slope(walk(body), _variable(p.second)) for p in pairs)
            case tree.At(body, changes, count):
                pairs = self._each(changes, scope, 1, self._index(count, scope))
                return tree.substituted(chained(walk(body)), {p.first: p.second for p in pairs})
            case tree.Det() | tree.InverseAt():
                return self._of_matrix(e, scope)
        return e.map(walk)

    def _function(self, e: Lambda, scope: Scope) -> Lambda:
        """A bound variable is renamed if it would capture one in a value."""
        arriving = [y for x in e.free if x in scope for y in scope[x].free]
        taken = [*arriving, *e.body.free]
        names = {x: tree.fresh(x, taken) if x in arriving else x for x in e.variables}
        inner: dict[Any, Node] = {**scope, **names}
        return Lambda(tuple(names.values()), self._walk(e.body, inner))

    def _unrolled(self, e: tree.Over, scope: Scope) -> Node:
        first, last = self._index(e.low, scope), self._index(e.high, scope)
        if last < first - 1:
            raise UnableError(f"the range from {first} to {last} is reversed")
        terms = self._each(e.function, scope, first, last)
        if isinstance(e, tree.Sum):
            return _folded(total(terms))
        return _folded(Mul(tuple(terms))) if terms else ONE

    def _of_matrix(self, e: tree.Det | tree.InverseAt, scope: Scope) -> Node:
        (i, j), n = e.entry.variables, range(1, self._index(e.size, scope) + 1)
        if (key := (e.entry, n, *map(scope.get, e.entry.free))) not in self._done:
            scopes = ({**scope, i: number(a), j: number(b)} for a in n for b in n)
            self._done[key] = linear.Square(tuple(self._walk(e.entry.body, at) for at in scopes))
        matrix: Any = self._done[key]
        if isinstance(e, tree.Det):
            return linear.fitting(linear.Determinant(matrix))
        a, b = self._index(e.row, scope), self._index(e.column, scope)
        if a not in n or b not in n:
            raise UnableError(f"the matrix has no entry {a}, {b}")
        return linear.fitting(linear.InverseEntry(matrix, a - 1, b - 1))


def _folded(e: Node) -> Node:
    """Arithmetic on plain numbers, by which an index such as p + 1 becomes known."""
    values = [part.value for part in e.parts if isinstance(part, Number)]
    if not isinstance(e, Add | Mul) or len(values) < len(e.parts):
        return e
    return number(sum(values) if isinstance(e, Add) else math.prod(values))


def _decided(conditions: list[Any]) -> bool | None:
    if not all(isinstance(side, Number) for test in conditions for side in test.parts):
        return None
    return all(truth(test.sign, test.left.value, test.right.value) for test in conditions)


def _variable(by: Node) -> Node:
    """A variable or its conjugate, with no more bars than it needs."""
    if isinstance(by, tree.Call) and by.name == "conjugate":
        return barred(_variable(variable_of(by)))
    if not isinstance(by, tree.Symbol | tree.Entry):
        raise UnableError(f"{text(by)} is not a variable")
    return by
