"""The value of a SymPy expression in the field of functions."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import sympy as sp
from beltrami.symbolic import notation
from beltrami.symbolic.algebra import matrices
from beltrami.symbolic.algebra.circle import Circle
from beltrami.symbolic.algebra.derivation import Derivation
from beltrami.symbolic.algebra.factored import Element
from beltrami.symbolic.algebra.field import Field
from beltrami.symbolic.algebra.functions import HOLOMORPHIC, applied, rewritten
from beltrami.symbolic.algebra.integrals import Integrator
from beltrami.symbolic.algebra.logarithms import mean_with_logs
from beltrami.symbolic.algebra.signs import POSITIVE
from beltrami.symbolic.domain import Integers, Reals, Where
from flint import fmpq
from sympy import Expr

from beltrami.errors import UnsupportedError

# Values of indices, sizes and the parameters of definitions.
Scope = Mapping[Expr, int | Element]

COLLECT_BELOW = math.log(200)
MAX_TERMS = 10**6
_ORDER = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}
_SLOTS = sp.symbols("u v", cls=sp.Dummy)
_LOGIC: dict[type, Callable[[list[bool]], bool]] = {sp.And: all, sp.Or: any}


@cache
def _free(e: Expr) -> tuple[Expr, ...]:
    return tuple(x for x in e.free_symbols if not x.is_Indexed)


@cache
def _entry(base: Expr, indices: tuple[int, ...]) -> Expr:
    return base[indices]


class Interpreter:
    """Evaluates expressions on one domain, at fixed sizes. `opaque` symbols are not unfolded."""

    def __init__(
        self,
        where: Where,
        sizes: Mapping[Expr, int] | None = None,
        assume: Sequence[Expr] = (),
        opaque: Collection[type] = (),
    ) -> None:
        self.field, self.sizes, self.opaque = Field(where), dict(sizes or {}), opaque
        self._memory: dict[Hashable, Any] = {}
        # Whether to bring each named symbol to one quotient, which suits small, dense models.
        self.eager = False
        for relation in assume:
            self.assume(relation)

    def __call__(self, e: Expr, scope: Scope | None = None) -> Element:
        scope = self.sizes if scope is None else scope
        if e.is_Symbol:
            value = scope.get(e)
            if value is None:
                return self.field.atom(e)
            return value if isinstance(value, Element) else self.field.constant(value)
        if e.is_Rational:
            return self.field.constant(fmpq(int(e.p), int(e.q)))
        return self._remember(e, scope, lambda: self._evaluate(e, scope))  # type: ignore[no-any-return]

    def _remember(self, e: Expr, scope: Scope, compute: Any, *extra: Hashable) -> Any:
        values = (scope.get(x) for x in _free(e))
        key = (e, *extra, *(v.key if isinstance(v, Element) else v for v in values))
        if key not in self._memory:
            self._memory[key] = compute()
        return self._memory[key]

    def integer(self, e: Expr, scope: Scope) -> int:
        value = scope.get(e) if e.is_Symbol else None
        if isinstance(value, int):
            return value
        n = self(e, scope).collected().rational
        if n is None or n.denominator != 1:
            raise UnsupportedError(f"{e} is not a known integer")
        return int(n.numerator)

    def assume(self, relation: Expr) -> None:
        """Learn signs from an inequality. One that teaches nothing is safely ignored."""
        if not isinstance(relation, sp.Lt | sp.Le | sp.Gt | sp.Ge) or relation.has(notation.omega):
            return
        strict, small, large = isinstance(relation, sp.Lt | sp.Gt), relation.lts, relation.gts
        consequences = [large - small]
        if isinstance(small, sp.Abs):
            (inner,) = small.args
            consequences = [large, large - inner, large + inner] if inner.is_real else [large]
            consequences.append(large**2 - small**2)
        for consequence in consequences:
            try:
                self.field.signs.assume_positive(self(consequence), strict=strict)
            except UnsupportedError:
                continue

    def _evaluate(self, e: Expr, scope: Scope) -> Element:
        field, args = self.field, e.args
        if e is sp.I or isinstance(e, sp.NumberSymbol):
            return field.exp(field.constant(1)) if e is sp.E else field.atom(e)
        if isinstance(e, sp.Indexed):
            return field.atom(_entry(e.base, tuple(self.integer(k, scope) for k in e.indices)))
        if e.is_Add:
            total = field.sum(self(a, scope) for a in args)
            return total.collected() if total.expansion_cost() < COLLECT_BELOW else total
        if e.is_Mul:
            return field.product(sorted((self(a, scope) for a in args), key=lambda x: len(x.terms)))
        if isinstance(e, sp.exp):
            return field.exp(self(args[0], scope))
        if (other := rewritten(e)) is not None:
            return self(other, scope)
        if e.is_Pow:
            return field.power(self(args[0], scope), self(args[1], scope))
        if isinstance(e, sp.log):
            return field.log(self(args[0], scope))
        if isinstance(e, sp.conjugate):
            return field.conjugate(self(args[0], scope))
        if isinstance(e, sp.Limit):
            return self._limit(e, scope)
        if isinstance(e, sp.Sum) and e.limits[-1][2] == sp.oo:
            return self._integral(e, scope)
        if isinstance(e, sp.Sum):
            return field.sum(self(e.function, inner) for inner in self._ranges(e.limits, scope))
        if isinstance(e, sp.Product):
            scopes = self._ranges(e.limits, scope)
            return field.product(self(e.function, inner).collected() for inner in scopes)
        if isinstance(e, sp.KroneckerDelta):
            return field.constant(int(self.integer(args[0], scope) == self.integer(args[1], scope)))
        if isinstance(e, sp.Integral):
            return self._integral(e, scope)
        if isinstance(e, notation.Notation):
            return self._notation(e, scope)
        if isinstance(e, HOLOMORPHIC):
            return self._function(e.func, [self(a, scope) for a in args])
        raise UnsupportedError(f"no exact method for {type(e).__name__}")

    def _ranges(self, limits: Sequence[Any], scope: Scope) -> Iterator[Scope]:
        if not limits:
            yield scope
            return
        index, low, high = limits[-1]
        first, last = self.integer(low, scope), self.integer(high, scope)
        if not -1 <= last - first <= MAX_TERMS:
            raise UnsupportedError(f"the range from {first} to {last} is reversed or too long")
        for k in range(first, last + 1):
            yield from self._ranges(limits[:-1], {**scope, index: k})

    def _holds(self, condition: Expr, scope: Scope) -> bool:
        if isinstance(condition, sp.Rel):
            return bool(_ORDER[condition.rel_op](*(self.integer(k, scope) for k in condition.args)))
        if condition.func in _LOGIC:
            return _LOGIC[condition.func]([self._holds(part, scope) for part in condition.args])
        if condition not in (sp.true, sp.false):
            raise UnsupportedError(f"{condition} is no condition on indices")
        return bool(condition)

    def _function(self, head: Any, arguments: list[Element]) -> Element:
        """A special function: an atom, once SymPy has evaluated or shifted what it can."""
        field, scope = self.field, dict(zip(_SLOTS, arguments, strict=False))
        # SymPy is not trusted with special functions inside others, so those are hidden from it.
        written = (
            slot if field.is_special(a) else sp.expand_mul(field.meaning(a.collected()))
            for slot, a in scope.items()
        )
        plain = applied(head, *written)
        simpler = sp.expand_func(plain)
        if plain.func is head and simpler == plain:
            return field.atom(head, *(self(a, scope) for a in plain.args))
        return self(simpler, scope)

    def _partial(self, head: Any, k: int, arguments: tuple[Element, ...]) -> Element:
        scope = dict(zip(_SLOTS, arguments, strict=False))
        try:
            return self(head(*scope).fdiff(k + 1), scope)
        except sp.core.function.ArgumentIndexError:
            raise UnsupportedError(f"no derivative of {head} by argument {k + 1}") from None

    def _limit(self, e: Expr, scope: Scope) -> Element:
        """By SymPy's algorithm for limits, which is the one part that is not done in the field."""
        f, x, end, side = e.args
        if str(side) == "+-":
            raise UnsupportedError("a limit must be taken from one side")
        t = sp.Dummy("t", positive=True)
        inner = {**scope, x: self(1 / t if end == sp.oo else end + (t if str(side) == "+" else -t))}
        value = sp.limit(self.field.meaning(self(f, inner).collected()).subs(t, 1 / t), t, sp.oo)
        if value.has(sp.Limit, sp.AccumBounds, sp.oo, -sp.oo, sp.zoo, sp.nan):
            raise UnsupportedError("no finite limit was found")
        return self(value)

    def _integral(self, e: Expr, scope: Scope) -> Element:
        """An integral, or a sum to infinity."""
        *inner, (x, *ends) = e.limits
        if len(ends) != 2:
            raise UnsupportedError("an integral needs both its limits")
        low, high = (end if end.is_infinite else self(end, scope).collected() for end in ends)
        finite = [end for end in (low, high) if isinstance(end, Element)]
        if not all(map(self.field.is_real, finite)):
            raise UnsupportedError("the limits of an integral must be real")
        # A variable of its own, so that a domain or an assumption on x outside cannot leak in.
        dummy = sp.Dummy(x.name, real=True)
        if isinstance(e, sp.Sum):
            self.field.where[dummy] = Integers(self.integer(ends[0], scope), sp.oo)
        elif all(end.is_number for end in ends) and ends[0] < ends[1]:
            self.field.where[dummy] = Reals(*ends)
        elif low != -sp.oo != high and all(self.field.signs.of(x) == POSITIVE for x in finite):
            self.field.where[dummy] = Reals(0, sp.oo)
        variable = self.field.atom(dummy)
        integrand = self(
            e.func(e.function, *inner) if inner else e.function, {**scope, x: variable}
        )
        if isinstance(e, sp.Sum):
            return Integrator(self, variable).series(integrand, self.integer(ends[0], scope))
        turns = (ends[1] - ends[0]) / (2 * sp.pi)
        if (2 * turns).is_Integer and variable.generators.isdisjoint(integrand.generators):
            circle = Circle(self.field, variable)
            if turns.is_Integer or ((ends[0] / sp.pi).is_Integer and circle.is_even(integrand)):
                return self._mean(circle, integrand) * self(2 * sp.pi * turns)
        return Integrator(self, variable).integral(integrand, low, high)

    def _mean(self, circle: Circle, integrand: Element) -> Element:
        along = Derivation(self.field, {circle.z: self.field.constant(1)}, self._partial)
        return mean_with_logs(
            circle,
            integrand,
            along,
            lambda x: self._function(sp.polylog, [self.field.constant(2), x]),
        )

    def _variable(self, element: Element) -> int:
        x = self.field.as_generator(element)
        if x is None or not notation.is_variable(self.field.atom_meaning(x)):
            raise UnsupportedError(f"{self.field.meaning(element)} is not a variable")
        return x

    def _notation(self, e: Expr, scope: Scope) -> Element:
        field, args = self.field, e.args
        if isinstance(e, notation.Named):
            values = [self(a, scope) for a in args]
            if e.is_arbitrary or type(e) in self.opaque:
                return field.atom(type(e), *values)
            if e.body is None:
                raise UnsupportedError(f"{e} has no exact definition")
            key = (type(e), *(value.key for value in values))
            if key not in self._memory:
                value = self(e.body, self.sizes | dict(zip(e.parameters, values, strict=True)))
                self._memory[key] = value.shortest() if self.eager else value
            return self._memory[key]  # type: ignore[no-any-return]
        if isinstance(e, notation.Held):
            return self(args[0], scope)
        if isinstance(e, notation.When):
            return self(args[1] if self._holds(args[0], scope) else args[2], scope)
        if isinstance(e, notation.Pick):
            if not 1 <= (k := self.integer(args[0], scope)) < len(args):
                raise UnsupportedError(f"there is no option {k}")
            return self(args[k], scope)
        if isinstance(e, notation.Mean):
            if notation.omega in field.where or notation.omega in scope:
                raise UnsupportedError("a mean over ω is taken, so ω cannot have a domain")
            circle = self._remember(sp.pi, scope, lambda: Circle(field, self(notation.omega)), "○")
            mean = self._mean(circle, self(args[0], scope))
            return mean.collected() if mean.expansion_cost() < COLLECT_BELOW else mean
        if isinstance(e, notation.D):
            return self._derive(args[0], [(sp.S.One, args[1], scope)], scope)
        if isinstance(e, notation.Along):
            f, arrow, n = args
            scopes = self._ranges([(arrow.variables[0], sp.S.One, n)], scope)
            return self._derive(f, [(*arrow.expr, inner) for inner in scopes], scope)
        if isinstance(e, notation.At):
            f, change, n = args
            scopes = self._ranges([(change.variables[0], sp.S.One, n)], scope)
            pairs = [[self(side, inner) for side in change.expr] for inner in scopes]
            return field.substitute(self(f, scope), {self._variable(x): v for x, v in pairs})
        if isinstance(e, notation.Det):
            return matrices.determinant(field, self._matrix(args[0], args[1], scope))
        if isinstance(e, notation.InverseAt):
            entry, size = args[:2]
            n, a, b = (self.integer(k, scope) for k in args[1:])
            if not 1 <= min(a, b) <= max(a, b) <= n:
                raise UnsupportedError(f"an {n} x {n} matrix has no entry {a}, {b}")
            compute = lambda: matrices.inverse(field, self._matrix(entry, size, scope))  # noqa: E731
            return self._remember(entry, scope, compute, n)[a - 1][b - 1]  # type: ignore[no-any-return]
        raise UnsupportedError(f"no exact method for {type(e).__name__}")

    def _matrix(self, entry: Expr, size: Expr, scope: Scope) -> matrices.Matrix:
        (i, j), n = entry.variables, range(1, self.integer(size, scope) + 1)
        return [[self(entry.expr, {**scope, i: a, j: b}) for b in n] for a in n]

    def _derive(self, f: Expr, arrows: list[tuple[Any, ...]], scope: Scope) -> Element:
        field = self.field
        velocity: dict[int, Element] = {}
        for speed, variable, inner in arrows:
            x = self._variable(self(variable, inner))
            velocity[x] = velocity.get(x, field.constant(0)) + self(speed, inner)
        key = frozenset((x, v.key) for x, v in velocity.items())
        derive = self._memory.setdefault(key, Derivation(field, velocity, self._partial))
        if isinstance(f, sp.log):  # no branch has to be chosen
            inside = self(f.args[0], scope).collected()
            return derive(inside) / inside  # type: ignore[no-any-return]
        return derive(self(f, scope))  # type: ignore[no-any-return]
