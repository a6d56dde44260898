"""The value of a tree in the field of functions."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations
from typing import Any

from beltrami.symbolic.exact import matrices, reduction
from beltrami.symbolic.exact.circle import Circle
from beltrami.symbolic.exact.derivation import Derivation
from beltrami.symbolic.exact.expectations import expectation
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Atom, Field
from beltrami.symbolic.exact.logarithms import mean_with_logs
from beltrami.symbolic.exact.ranges import Ranges
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.substitution import Substitution
from beltrami.symbolic.exact.waves import has_exponentials, mean_with_exponentials
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import at_gamma_pole
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import OMEGA, Lambda, Node, Relation, has
from beltrami.symbolic.points.derivatives import squared_modulus
from beltrami.symbolic.points.domains import Disc, Reals, Where
from beltrami.symbolic.points.values import truth

from beltrami.errors import UnsupportedError

# Values of indices, sizes and the parameters of definitions.
Scope = Mapping[Any, int | Element]

COLLECT_BELOW = math.log(200)
MAX_TERMS, MAX_EXPONENT, MAX_DEFINITE = 10**6, 10**6, 4


class Interpreter:
    """Evaluates trees on one domain, at fixed sizes. `opaque` symbols are not unfolded."""

    new_field: Callable[[Where], Any] = Field

    def __init__(
        self,
        where: Where,
        sizes: Mapping[Any, int] | None = None,
        assume: Sequence[Relation] = (),
        opaque: Collection[tree.Meaning] = (),
    ) -> None:
        self.field: Field = type(self).new_field(where)
        self.sizes, self.opaque = dict(sizes or {}), opaque
        self._memory: dict[Hashable, Any] = {}
        self.ranges = Ranges(self)
        # Whether to bring each named symbol to one quotient, which suits small, dense models.
        self.eager = False
        for relation in assume:
            self.assume(relation)

    def __call__(self, e: Node, scope: Scope | None = None) -> Element:
        scope = self.sizes if scope is None else scope
        if isinstance(e, tree.Symbol):
            value = scope.get(e)
            if value is None:
                return self.field.atom(e)
            return value if isinstance(value, Element) else self.field.constant(value)
        if isinstance(e, tree.Number):
            return self.field.constant(e.value)
        return self._remember(e, scope, lambda: self._evaluate(e, scope))  # type: ignore[no-any-return]

    def _remember(self, e: Node, scope: Scope, compute: Callable[[], Any], *more: Hashable) -> Any:
        values = map(scope.get, e.free)
        key = (e, *more, *(v.key if isinstance(v, Element) else v for v in values))
        if key not in self._memory:
            self._memory[key] = compute()
        return self._memory[key]

    def forget(self) -> None:
        """So that what is evaluated next notes its divisors again."""
        self._memory.clear()

    def integer(self, e: Node, scope: Scope) -> int:
        if isinstance(value := scope.get(e), int):
            return value
        n = self(e, scope).collected().rational
        if n is None or n.denominator != 1:
            raise UnsupportedError(f"{text(e)} is not a known integer")
        return int(n.numerator)

    def assume(self, relation: Relation) -> None:
        """Learn signs from an inequality. One that teaches nothing is safely ignored."""
        if relation.sign == "==" or OMEGA in relation.free:
            return None
        if relation.sign == "!=":
            return self._assume_nonzero(relation.left - relation.right)
        if isinstance(relation.left, forms.Lowest):
            return self._assume_definite(relation.left.entries, strict=relation.is_strict)
        small, large = relation.parts if "<" in relation.sign else reversed(relation.parts)
        consequences = [large - small]
        if isinstance(small, tree.Call) and small.name == "Abs":
            (inner,) = small.arguments
            consequences = [large, large - inner, large + inner, large**2 - small**2]
        for consequence in consequences:
            with suppress(UnsupportedError, ArithmeticError):
                value = self(consequence)
                if self.field.is_real(value):
                    self.field.signs.assume_positive(value, strict=relation.is_strict)
                    if relation.is_strict:
                        self._assume_off_the_cut(consequence, value)
        return None

    def _assume_nonzero(self, e: Node) -> None:
        with suppress(UnsupportedError, ArithmeticError):
            for monomial in self(e).collected().terms:
                if all(not self.field.atoms[g].arguments for g in self(e).generators):
                    self.field.signs.nonzero |= {f for f, k in monomial if k > 0}

    def _assume_off_the_cut(self, e: Node, positive: Element) -> None:
        """That is what |u| + Re u > 0 says."""
        for modulus in (x for x in tree.nodes(e) if isinstance(x, tree.Call) and x.name == "Abs"):
            for u in (*modulus.arguments, -modulus.arguments[0]):
                if not (self(modulus + tree.call("re", u)) - positive).collected().terms:
                    self.field.signs.off_the_cut += [self(u), self.field.conjugate(self(u))]
                    self._assume_nonzero(u)

    def _assume_definite(self, entries: Sequence[Node], *, strict: bool) -> None:
        n = math.isqrt(len(entries))
        subsets = (rows for k in range(n) for rows in combinations(range(n), k + 1))
        for rows in subsets if n <= MAX_DEFINITE else ():
            with suppress(UnsupportedError, ArithmeticError):
                block = [[self(entries[i * n + j]) for j in rows] for i in rows]
                minor = matrices.determinant(self.field, block)
                self.field.signs.assume_positive(minor, strict=strict)

    def require_for_each_integer(self, divisors: Iterable[int]) -> None:
        """A method that divides must not do so by what is 0 at one value of an integer."""
        field = self.field
        for f in divisors:
            has_integer = any(map(field.is_integer, field.variables(field.factor(f))))
            if has_integer and not field.signs.never_zero(f):
                raise UnsupportedError(f"{written(field.factor(f))} may be 0 at some integer")

    @contextmanager
    def own_divisions(self) -> Iterator[None]:
        earlier, self.field.divisors = self.field.divisors, set()
        try:
            yield
            self.require_for_each_integer(self.field.divisors)
        finally:
            self.field.divisors |= earlier

    def _evaluate(self, e: Node, scope: Scope) -> Element:
        field = self.field
        match e:
            case tree.Constant(name) if e is not tree.INFINITY:
                return field.exp(field.constant(1)) if name == "E" else field.atom(e)
            case tree.Entry(family, indices):
                place = tuple(tree.number(self.integer(k, scope)) for k in indices)
                return field.atom(tree.Entry(family, place))
            case tree.Add(terms):
                return _tidied(field.sum(self(term, scope) for term in terms))
            case tree.Mul(factors):
                values = (self(factor, scope) for factor in factors)
                return field.product(sorted(values, key=lambda x: len(x.terms)))
            case tree.Pow(base, exponent):
                return self._power(base, exponent, scope)
            case tree.Call(name, arguments):
                return reduction.reduced(self, name, [self(a, scope) for a in arguments])
            case tree.Integral():
                return self.ranges.integral(e, scope)
            case tree.Sum() if e.high is tree.INFINITY:
                return self.ranges.series(e, scope)
            case tree.Sum(_, tree.ZERO, high) if field.variables(self(high, scope)):
                return self.ranges.finite_sum(e, scope)
            case tree.Sum(function, low, high):
                scopes = self._each(function, low, high, scope)
                return field.sum(self(e.body, inner) for inner in scopes)
            case tree.Product(function, low, high):
                scopes = self._each(function, low, high, scope)
                return field.product(self(e.body, inner).collected() for inner in scopes)
            case tree.Named():
                return self._named(e, scope)
            case forms.Applied(function, arguments):
                values = (self(a, scope) for a in arguments)
                return field.atom(function, *map(self._real, values))
            case forms.Subs():
                return self._substituted(e, scope)
            case forms.Expected():
                return expectation(self, e, scope)
        return self._operator(e, scope)

    def _real(self, value: Element) -> Element:
        if not self.field.is_real(value):
            raise UnsupportedError(f"{written(value)} is not shown to be real")
        return value

    def _substituted(self, e: forms.Subs, scope: Scope) -> Element:
        inner, images = dict(scope), {}
        for x, place in zip(e.function.variables, e.values, strict=True):
            inner[x] = dummy = self.ranges.dummy(x, Disc() if x.kind == "complex" else Reals())
            value = self(place, scope)
            images[min(dummy.generators)] = value if x.kind == "complex" else self._real(value)
        return self._there(e.function.body, inner, Substitution(self, images.get))

    def _there(self, body: Node, scope: Scope, there: Substitution) -> Element:
        """What the body is divided by, also if it cancels, must not be 0 there."""
        field = self.field
        earlier, field.divisors = field.divisors, set()
        self.forget()
        try:
            value = self(body, scope)
        finally:
            own, field.divisors = field.divisors, earlier
        for f in own:
            field.constant(1) / there(field.factor(f))
        return there(value)

    def formed(self, atom: Atom, arguments: Sequence[Element]) -> Element:
        """The same function at other arguments."""
        if isinstance(atom.head, str):
            return reduction.reduced(self, atom.head, list(arguments))
        return self.field.atom(atom.head, *arguments, derivatives=atom.derivatives)

    def _power(self, base: Node, exponent: Node, scope: Scope) -> Element:
        if smooth := squared_modulus(base, exponent):
            return self(smooth, scope)
        power = self(exponent, scope).collected()
        if any(abs(c) > MAX_EXPONENT for c in power.terms.values()):
            raise UnsupportedError("a power is too large to expand")
        return self.field.power(self(base, scope), power)

    def _each(self, function: Lambda, low: Node, high: Node, scope: Scope) -> Iterator[Scope]:
        first, last = self.integer(low, scope), self.integer(high, scope)
        if not -1 <= last - first <= MAX_TERMS:
            raise UnsupportedError(f"the range from {first} to {last} is reversed or too long")
        return ({**scope, function.variables[0]: k} for k in range(first, last + 1))

    def _named(self, e: tree.Named, scope: Scope) -> Element:
        values, formula = [self(a, scope) for a in e.arguments], e.meaning.formula
        if e.meaning.is_arbitrary or e.meaning in self.opaque:
            return self.field.atom(e.meaning, *values)
        if formula is None:
            raise UnsupportedError(f"{text(e)} has no exact definition")
        key = (e.meaning, *(value.key for value in values))
        if key not in self._memory:
            inner = self.sizes | dict(zip(formula.variables, values, strict=True))
            value = self(formula.body, inner)
            self._memory[key] = value.shortest() if self.eager else value
        return self._memory[key]  # type: ignore[no-any-return]

    def _operator(self, e: Node, scope: Scope) -> Element:
        field = self.field
        match e:
            case tree.When(conditions, then, otherwise):
                holds = all(self._holds(test, scope) for test in conditions)
                return self(then if holds else otherwise, scope)
            case tree.Pick(index, options):
                if not 1 <= (k := self.integer(index, scope)) <= len(options):
                    raise UnsupportedError(f"there is no option {k}")
                return self(options[k - 1], scope)
            case tree.Mean(body):
                if OMEGA in field.where or OMEGA in scope:
                    raise UnsupportedError("a mean over ω is taken, so ω cannot have a domain")
                circle = self._remember(OMEGA, scope, lambda: Circle(field, self(OMEGA)))
                integrand = self(body, scope)
                if self.eager and has(body, tree.InverseAt):  # most poles of its terms cancel
                    integrand = integrand.collected()
                return _tidied(self.mean(circle, integrand))
            case tree.Derivative(body, by):
                return self._derive(body, [(field.constant(1), self(by, scope))], scope)
            case tree.Along(body, arrows, number):
                return self._derive(body, self._pairs(arrows, number, scope), scope)
            case tree.At(body, changes, number):
                values = {self._variable(x): v for x, v in self._pairs(changes, number, scope)}
                return field.substitute(self(body, scope), values)
            case tree.Det(entry, size):
                return matrices.determinant(field, self._matrix(entry, size, scope))
            case tree.InverseAt():
                return self._inverse_at(e, scope)
        raise UnsupportedError(f"no exact method for {getattr(e, 'name', type(e).__name__)}")

    def _holds(self, test: Relation, scope: Scope) -> bool:
        gap = (self(test.left, scope) - self(test.right, scope)).collected()
        if (value := gap.rational) is not None:
            return bool(truth(test.sign, value, 0))
        if (sign := self.field.signs.of(gap)) and sign.strict:
            return bool(truth(test.sign, sign.direction, 0))
        self.field.kinks |= gap.factors
        raise UnsupportedError(f"it is not known whether {text(test)}")

    def _pairs(self, pairs: Lambda, number: Node, scope: Scope) -> list[Any]:
        scopes = self._each(pairs, tree.ONE, number, scope)
        return [tuple(self(side, inner) for side in pairs.body.parts) for inner in scopes]

    def _matrix(self, entry: Lambda, size: Node, scope: Scope) -> matrices.Matrix:
        (i, j), n = entry.variables, range(1, self.integer(size, scope) + 1)
        return [[self(entry.body, {**scope, i: a, j: b}) for b in n] for a in n]

    def _inverse_at(self, e: tree.InverseAt, scope: Scope) -> Element:
        n, a, b = (self.integer(k, scope) for k in (e.size, e.row, e.column))
        if not 1 <= min(a, b) <= max(a, b) <= n:
            raise UnsupportedError(f"an {n} x {n} matrix has no entry {a}, {b}")

        def inverse() -> matrices.Matrix:
            return matrices.inverse(self.field, self._matrix(e.entry, e.size, scope))

        return self._remember(e.entry, scope, inverse, n)[a - 1][b - 1]  # type: ignore[no-any-return]

    def mean(self, circle: Circle, integrand: Element) -> Element:
        field = self.field
        along = Derivation(field, {circle.z: field.constant(1)}, self.partial)

        def dilogarithm(x: Element) -> Element:
            return reduction.reduced(self, "polylog", [field.constant(2), x])

        with self.own_divisions():
            if has_exponentials(circle, integrand):
                return mean_with_exponentials(self, circle, integrand)
            return mean_with_logs(circle, integrand, along, dilogarithm)

    def partial(self, name: str, k: int, arguments: tuple[Element, ...]) -> Element:
        function = record(name)
        if (formula := function.derivatives.get(function.arguments[k])) is None:
            raise UnsupportedError(f"no derivative of {name} by argument {k + 1}")
        provided = () if function.definition else function.provided
        for margin in (reduction.at(self, name, x, list(arguments)) for x in provided):
            is_fixed = margin.rational is not None and not at_gamma_pole(margin.rational)
            if (
                not is_fixed
                and self.field.signs.of(margin + self.field.conjugate(margin)) != POSITIVE
            ):
                raise UnsupportedError(f"{name} may jump where {written(margin)} is not positive")
        with self.own_divisions():
            return reduction.at(self, name, formula, list(arguments))

    def _variable(self, element: Element) -> int:
        field = self.field
        if (x := field.as_generator(element)) is not None:
            inner = (
                min(field.atoms[x].arguments[0].generators)
                if field.atoms[x].head == "conjugate"
                else x
            )
            if field.atoms[inner].is_variable and not field.is_integer(inner):
                return x
        raise UnsupportedError(f"{written(element)} is not a variable")

    def _derive(self, f: Node, arrows: list[tuple[Element, Element]], scope: Scope) -> Element:
        field = self.field
        velocity: dict[int, Element] = {}
        for speed, variable in arrows:
            x = self._variable(variable)
            velocity[x] = velocity.get(x, field.constant(0)) + speed
        key = frozenset((x, v.key) for x, v in velocity.items())
        derive: Derivation = self._memory.setdefault(key, Derivation(field, velocity, self.partial))
        return self._slope(f, derive, scope)

    def _slope(self, f: Node, derive: Derivation, scope: Scope) -> Element:
        if isinstance(f, tree.Call) and f.name == "log":  # no branch has to be chosen
            inside = self(f.arguments[0], scope).collected()
            return derive(inside) / inside
        return derive(self(f, scope))


def _tidied(element: Element) -> Element:
    return element.collected() if element.expansion_cost() < COLLECT_BELOW else element
