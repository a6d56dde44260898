"""The value of a tree in the field with indices, which holds for every size.

It is right wherever the tree is defined, off a thin set. For that, all that a method divides by
beyond the tree's own divisors must be `plainly_thin`: for each size, and also at equal indices.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from beltrami.symbolic.exact.circle import Circle
from beltrami.symbolic.exact.derivation import Derivation
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Atom
from beltrami.symbolic.exact.interpreter import Interpreter, Scope
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.indexed.field import (
    EQUAL,
    LESS,
    Determinant,
    IndexedField,
    Indicator,
    Inverse,
    Total,
)
from beltrami.symbolic.indexed.generic import Genericity
from beltrami.symbolic.indexed.limits import summed
from beltrami.symbolic.indexed.lowering import Lowering, layout
from beltrami.symbolic.indexed.renaming import Guarded, Renaming
from beltrami.symbolic.indexed.slopes import Direction, Slopes
from beltrami.symbolic.indexed.squares import Squares
from beltrami.symbolic.indexed.sums import Sums
from beltrami.symbolic.indexed.wick import Moments
from beltrami.symbolic.indexed.words import Words
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.forms import Array, Cell, Operation
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import normal
from beltrami.symbolic.language.tree import ONE, Node, Relation, Symbol
from beltrami.symbolic.points.domains import Disc, Integers, Reals
from beltrami.symbolic.sized import laws
from beltrami.symbolic.sized.declared import Declarations, Dependent, Entries, Smooth, mentioned
from beltrami.symbolic.sized.plain import is_plain
from flint import fmpq

from beltrami.errors import UnsupportedError


class Calculus(Interpreter):
    field: IndexedField
    new_field = IndexedField

    def __init__(self, declared: Declarations, lower: Lowering) -> None:
        super().__init__({})
        self.field.calculus, self.lower = self, lower
        self.sums, self.squares, self.words = Sums(self), Squares(self), Words(self)
        self.generic = Genericity(self)
        self._lowered = cache(lower.__call__)
        self._renamings: dict[Any, Renaming] = {}
        self.array_sizes: list[Node] = []
        bounds = [r for x, domain in declared.items() for r in self._declare(x, domain)]
        for x, law in lower.random.items():
            self._declare(x, laws.support(law))
        self._declare_indices(declared)
        for relation in filter(is_plain, bounds):
            self.assume(relation)
        for size in self.array_sizes:
            if self.field.signs.of(self(size) - self.field.constant(fmpq(1, 2))) != POSITIVE:
                raise UnsupportedError(f"the size {text(size)} is not shown to be at least 1")

    def _declare(self, x: Any, domain: Any) -> list[Relation]:
        field, bounds = self.field, list[Relation]()
        if isinstance(domain, Smooth):
            return []
        span = domain.each if isinstance(domain, Entries) else domain
        if isinstance(span, Dependent):
            span, bounds = span.hull(x)
        if isinstance(x, Array):
            self.array_sizes += [n for n in (x.rows, x.columns) if n is not ONE]
            array, x = x, Symbol(x.name, x.kind, (), x.serial)
            field.arrays[x] = array
            if array.is_hermitian or array.is_symmetric:  # this matters only if it is 1 × 1
                span = Reals(0) if array.is_definite and array.rows is ONE else Reals()
        field.where[x] = span
        return bounds

    def _declare_indices(self, declared: Declarations) -> None:
        """An integer from 1 to some end is an index, unless it is itself a size or an end."""
        ends = {x for domain in declared.values() for x in mentioned(domain)}
        ends.update(*(size.free for size in self.array_sizes))
        for x, domain in declared.items():
            if isinstance(x, Symbol) and x.kind == "integer" and x not in ends:
                if isinstance(domain, Dependent) and domain.ends[0] is ONE:
                    self.field.sizes[x] = normal(domain.ends[1])
                elif isinstance(domain, Integers) and domain.low == 1 and domain.count < 1000:
                    self.field.sizes[x] = tree.number(domain.high)

    def renamed(self, element: Element, values: Mapping[Symbol, Element]) -> Element:
        """What a renaming divides by has been divided by already, at other indices."""
        key = frozenset((k, value.key) for k, value in values.items())
        if key not in self._renamings:
            self._renamings[key] = Renaming(self, values)
        with self.aside():
            return self._renamings[key](element)

    @contextmanager
    def aside(self) -> Iterator[None]:
        earlier, self.field.divisors = self.field.divisors, set()
        try:
            yield
        finally:
            self.field.divisors = earlier

    def formed(self, atom: Atom, arguments: Sequence[Element]) -> Element:
        field, head = self.field, atom.head
        if array := field.array_of(atom):
            return field.entry(array, *arguments)
        if isinstance(head, Indicator):
            return field.indicator(head, *arguments)
        if isinstance(head, Total):
            return self.sums.over(arguments[0], head.indices)
        if isinstance(head, Inverse):
            return self.squares.inverse(arguments[0], head.size, *arguments[1:])
        if isinstance(head, Determinant):
            return self.squares.determinant(arguments[0], head.size)
        return super().formed(atom, arguments)

    def require_for_each_integer(self, divisors: Iterable[int]) -> None:
        for f in list(divisors):
            if not self.generic.plainly_thin(f):
                raise UnsupportedError(
                    f"{written(self.field.factor(f))} may be 0 at some size or index"
                )

    def entry(self, matrix: Node, indices: Sequence[Element]) -> Element:
        """That of a formula which has not been lowered."""
        rows, columns = layout(matrix)
        if len(rows) > 1 or len(columns) > 1:
            raise UnsupportedError(f"no method for every size takes {text(matrix)[:60]} here")
        slots = [Symbol(name, "integer", (), 999) for name in ("i", "j")][: len(rows + columns)]
        lowered = self._lowered(matrix, tuple(slots[: len(rows)]), tuple(slots[len(rows) :]))
        return self(lowered, dict(zip(slots, indices, strict=False)))

    def added_up(self, vector: Node) -> Element:
        return self(self.lower.summed(layout(vector).rows, lambda k: self.lower(vector, k)))

    def _evaluate(self, e: Node, scope: Scope) -> Element:
        field = self.field
        match e:
            case tree.Add(terms):  # collecting could part a term from its indicator
                return field.sum(self(term, scope) for term in terms)
            case Cell(Array() as array, indices):
                return field.entry(array, *(self(k, scope) for k in indices))
            case Operation("within", (k, size)):
                if size.free & {*scope} or not self.sums.is_within(self(k, scope), size):
                    raise UnsupportedError(f"{text(k)} is not shown to lie from 1 to {text(size)}")
                return field.constant(1)
            case Operation("E", (body, x, raw)):
                law = self.lower.random[x]
                if not law.free.isdisjoint(scope):
                    raise UnsupportedError("no exact method for a law whose parameter is replaced")
                moments = Moments(self, x, law)
                moments.require_polynomial(self(raw, scope))
                return moments.of(self(body, scope))
            case tree.Sum() if not tree.infinite(e.high) and self._is_indexed(e):
                return summed(self, e, scope, lambda inner: self(e.body, inner))
            case tree.Product() if not tree.infinite(e.high) and self._is_indexed(e):
                return field.exp(self._logarithm(e, scope))
            case tree.When() if weights := self._indicators(e.conditions, scope):
                pairs = zip(weights, (e.then, e.otherwise), strict=True)
                return field.sum(w * self(x, scope) for w, x in pairs if w.terms)
            case tree.Det(entry, size):
                return self.squares.determinant(self._entry_of(entry, size, scope), size)
            case tree.InverseAt(entry, size, row, column):
                place = self(row, scope), self(column, scope)
                return self.squares.inverse(
                    self._entry_of(entry, size, scope), size, *place, is_new=True
                )
            case tree.Derivative(body, by):
                return self._slope(body, self._slopes(by, scope), scope)
            case forms.Subs(tree.Lambda(variables)) if any(isinstance(x, Array) for x in variables):
                return self._at_arrays(e, scope)
        return super()._evaluate(e, scope)

    def mean(self, circle: Circle, integrand: Element) -> Element:
        """It is continuous in the entries, so a difference of poles that cancels may be 0."""
        field = self.field
        others = (g for g in integrand.generators - {circle.z} if field.indices_in(g))
        is_rational = all(map(self.generic.is_entry, others))
        plain = (h for g in integrand.generators if not field.indices_in(g) for h in field.below(g))
        if not is_rational or any(map(field.is_integer, plain)):
            return super().mean(circle, integrand)
        with self.aside():
            mean = circle.mean(integrand).collected()
        self.require_for_each_integer(f for term in mean.terms for f, k in term if k < 0)
        return mean

    def _is_indexed(self, e: tree.Over) -> bool:
        """Other sums are left to the methods for plain formulas."""
        has_entries = any(isinstance(x, Cell) and e.variable in x.free for x in tree.nodes(e.body))
        return has_entries or e.high in self.array_sizes or (e.low is ONE and bool(e.high.free))

    def _entry_of(self, entry: tree.Lambda, size: Node, scope: Scope) -> Element:
        slots = self.field.slots(size, size)
        outer = (
            value for x, value in scope.items() if x in entry.free and isinstance(value, Element)
        )
        if self.field.indices(*outer).intersection(slots) or size.free & {
            *scope,
            *self.field.sizes,
        }:
            raise UnsupportedError("no exact method for a matrix that changes with an index")
        return self(
            entry.body,
            {**scope, **dict(zip(entry.variables, map(self.field.atom, slots), strict=True))},
        )

    def _indicators(
        self, tests: Sequence[Relation], scope: Scope
    ) -> tuple[Element, Element] | None:
        """Those of conditions on integers, and of their failing, each as a sum of products."""
        field = self.field
        holds, fails = field.constant(1), field.constant(0)
        for test in tests:
            a, b = (self(side, scope) for side in test.parts)
            if not all(map(field.is_integer, (a - b).generators)):
                return None
            ways = {
                "<": field.indicator(LESS, a, b),
                "=": field.indicator(EQUAL, a, b),
                ">": field.indicator(LESS, b, a),
            }
            sign = test.sign.replace("!=", "<>")
            fails += holds * field.sum(w for mark, w in ways.items() if mark not in sign)
            holds *= field.sum(w for mark, w in ways.items() if mark in sign)
        return holds, fails

    def _logarithm(self, e: Node, scope: Scope) -> Element:
        """Any logarithm, on whatever branch: only its exponential is used."""
        field = self.field
        match e:
            case tree.Product() if not tree.infinite(e.high) and self._is_indexed(e):
                return summed(self, e, scope, lambda inner: self._logarithm(e.body, inner))
            case tree.When() if weights := self._indicators(e.conditions, scope):
                pairs = zip(weights, (e.then, e.otherwise), strict=True)
                return field.sum(w * self._logarithm(x, scope) for w, x in pairs if w.terms)
        return self.logarithm(self(e, scope))

    def logarithm(self, value: Element) -> Element:
        field, product = self.field, value.collected()
        if not product.terms:
            raise UnsupportedError("a factor of a product is 0")
        rest, logs = field.coefficient(product), []
        for factor, n, atom in field.powers(product):
            if atom and atom.head == "exp":
                logs.append(field.constant(n) * atom.arguments[0])
                continue
            (f,) = factor.factors
            if n > 0 and not self.generic.plainly_thin(f, at_distinct_indices=True):
                raise UnsupportedError(
                    f"the factor {written(factor)} may be 0 at some size or index"
                )
            lead = field.signs.dominant(f)
            sign = field.constant(-1 if lead and (lead.rational or 0) < 0 else 1)
            with self.aside():
                logs.append(field.constant(n) * field.log(sign * factor))
            rest *= sign**n
        return field.sum([field.log(rest), *logs])

    def _slopes(self, by: Node, scope: Scope) -> Derivation:
        is_gradient = isinstance(by, Operation) and by.name == "gradient"
        x, is_barred = by.parts[0] if is_gradient else by, False
        while isinstance(x, tree.Call):
            x, is_barred = x.arguments[0], not is_barred
        if not isinstance(x, Cell):
            return Slopes(self, {self._variable(self(by, scope)): self.field.constant(1)})
        array: Any = x.matrix
        indices = tuple(self(k, scope) for k in x.indices)
        if array.is_hermitian and is_barred:
            indices = indices[::-1]
        is_barred = is_barred and array.kind == "complex" and not array.is_hermitian
        return Slopes(self, {}, Direction(array, indices, is_barred, is_gradient))

    def _at_arrays(self, e: forms.Subs, scope: Scope) -> Element:
        """The body is formed for all real or complex entries, and these are then replaced."""
        field, values = (
            self.field,
            dict[Any, Node](zip(e.function.variables, e.values, strict=True)),
        )
        for x, value in values.items():
            if getattr(x, "structure", "") not in ("vector", "matrix") or value.free & {*scope}:
                raise UnsupportedError("no method for every size takes this substitution")
            self._declare(x, Disc() if x.kind == "complex" else Reals())

        def image(g: int) -> Element | None:
            array = field.array_of(atom := field.atoms[g])
            if array is None or array not in values:
                return None
            value = self.entry(values[array], atom.arguments)
            return value if array.kind == "complex" else self._real(value)

        return self._there(e.function.body, scope, Guarded(self, image))
