"""An unfolded tree at one point, exactly or in ball arithmetic, at the working precision."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import whole
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import Call, Node, Pow
from beltrami.symbolic.points import differences, grid, integrals, linear, moments, series, tails
from beltrami.symbolic.points.derivatives import (
    EVERYTHING,
    Slope,
    Swapped,
    barred,
    derivative,
    formula_of,
    is_limit,
    squared_modulus,
    variable_of,
)
from beltrami.symbolic.points.grid import Rule
from beltrami.symbolic.points.landmarks import cut_distances, double, switches
from beltrami.symbolic.points.values import (
    DivergesError,
    NoValueError,
    UnableError,
    Value,
    around,
    conjugate,
    finite,
    function_value,
    off_cut,
    power,
    truth,
)
from flint import acb, arb, fmpq

# Standard errors in the radius of a simulated value. A true claim misses it once in 10⁶ runs.
SIGMAS = 5
_CONSTANTS: dict[str, Callable[[], Any]] = {
    "I": lambda: 1j,
    "pi": arb.pi,
    "E": arb.const_e,
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
}
NO_SWAP = "a derivative is not shown to pass under an integral or sum"


@dataclass
class Notes:
    """What came up on the way: why a radius is only an estimate, and how much work was done."""

    estimates: set[str] = field(default_factory=set)
    work: int = 0
    most_work: float = math.inf
    # The grids in use at this point, on which integrals share their common parts.
    grids: dict[Any, Any] = field(default_factory=dict)


class Balls:
    """Gives the value of a node, or raises a `NoValueError` that says why there is none.

    Inside an integral, the `moving` variable leaves the real axis. The integrand is then continued
    analytically, with conj f(x) read as conj f(x̄), and has no value where it meets a cut.
    """

    own: Node | None = None
    moving: Node | None = None
    analytic = False
    parent: Balls

    def __init__(self, point: Mapping[Any, Any] | None = None, rule: Rule | None = None) -> None:
        self.values: dict[Node, Value] = {}
        self.rule, self.notes = rule or Rule(), Notes()
        for x, value in (point or {}).items():
            self.values[x] = self(value) if isinstance(value, Node) else value

    def __call__(self, e: Node) -> Value:
        value = self.values.get(e)
        if value is None:
            if self.own is not None and self.own not in e.free:
                value = self.parent(e)
            else:
                self.notes.work += 1
                value = _METHODS.get(type(e), Balls._other)(self, e)
            self.values[e] = value
        return value

    def ball(self, e: Node) -> acb:
        return finite(acb(self(e)), "it")

    def within(self, x: Node, value: Value) -> Balls:
        """The same, with a value for a bound variable."""
        if self.notes.work > self.notes.most_work:
            raise UnableError("it takes too much work")
        inner = object.__new__(Balls)
        inner.values, inner.own, inner.parent = {x: value}, x, self
        inner.rule, inner.notes = self.rule, self.notes
        if x is not self.moving:
            inner.moving, inner.analytic = self.moving, self.analytic
        return inner

    def continued(self, x: Node, value: acb, analytic: bool) -> Balls:
        inner = self.within(x, value)
        inner.moving, inner.analytic = x, analytic
        return inner

    def _moved(self, change: Callable[[acb], acb], analytic: bool) -> Balls:
        """The same, with the moving variable somewhere else."""
        assert self.own
        value = self.values[self.own]
        if self.own is self.moving:
            return self.parent.continued(self.own, change(value), analytic)
        return self.parent._moved(change, analytic).within(self.own, value)

    def _is_continued(self, e: Node) -> bool:
        if self.moving is None or self.moving not in e.free:
            return False
        return self.analytic or not self(self.moving).imag.is_zero()

    def _add(self, e: tree.Add) -> Value:
        return sum(map(self, e.terms))

    def _mul(self, e: tree.Mul) -> Value:
        return math.prod(map(self, e.factors))

    def _power(self, e: Pow) -> Value:
        if self.moving is not None and self._is_continued(e.base):
            if smooth := squared_modulus(e.base, e.exponent):
                return self(smooth)
            if self.analytic and whole(self(e.exponent)) is None and not off_cut(self.ball(e.base)):
                return (self(e.exponent) * self._log_on_cut(e.base)).exp()
        return power(self(e.base), self(e.exponent))

    def _log_on_cut(self, u: Node) -> acb:
        """The continuation of log u from a stretch of the axis on which u is negative."""
        on_axis = self._moved(lambda x: acb(x.real), False).ball(u)
        if not (on_axis.imag.is_zero() and self.ball(u).real < 0):
            raise UnableError("the integrand meets a branch cut")
        return (-self.ball(u)).log() + acb(0, arb.pi())

    def _call(self, e: Call) -> Value:
        function, last = record(e.name), e.arguments[-1]
        is_continued = self._is_continued(e)
        if is_continued and e.name == "conjugate":
            if "mirror" not in vars(self):
                self.mirror = self._moved(acb.conjugate, self.analytic)
            return conjugate(self.mirror(last))
        if is_continued and function.definition and (not function.holomorphic or e.name == "sqrt"):
            return self(instance(e, function.definition))
        arguments = list(map(self, e.arguments))
        has_cut = self.analytic and function.cuts and not function.cutless(*arguments)
        distances = (cut.distance(acb(arguments[-1])) for cut in function.cuts)
        if has_cut and self._is_continued(last) and not all(map(off_cut, distances)):
            if e.name == "log":
                return self._log_on_cut(last)
            raise UnableError("the integrand meets a branch cut")
        self.notes.work += 30 * bool(function.reach)
        value = function_value(function, arguments)
        # A function of real numbers is continued only where it is constant, as floor may be.
        if is_continued and not function.holomorphic and not acb(value).is_exact():
            raise UnableError(f"{e.name} is not analytic there")
        return value

    def _slope(self, e: Slope) -> Value:
        if self.moving in e.free:
            if e.chain is None:
                raise UnableError("a derivative with no formula cannot be integrated")
            self._require_defined(e.body)
            return self(e.chain)
        if e.chain is not None:
            try:
                self._require_defined(e.body)
                if not (self._crosses_a_cut(e) or self._is_at_a_switch(e)):
                    return finite(self(e.chain), "a derivative")
            except NoValueError:
                pass  # it may exist all the same, as that of |max(x, 0)| does for x < 0
        return differences.derivative(self, e)

    def _crosses_a_cut(self, e: Slope) -> bool:
        """Then the chain rule gives the slope on one side of a jump."""
        x = variable_of(e.by)

        def is_cutless(f: Node) -> bool:
            if not isinstance(f, tree.Call) or any(x in order.free for order in f.parts[:-1]):
                return False
            return bool(record(f.name).cutless(*map(self, f.parts)))

        moving = (u for f, u in cut_distances(e.body) if x in u.free and not is_cutless(f))
        on_cuts = (u for u in moving if not off_cut(self.ball(u)))
        return any(barred(x) is not x or 0 not in self.ball(derivative(u, x)).imag for u in on_cuts)

    def _is_at_a_switch(self, e: Slope) -> bool:
        """Then the formula of one case, or the integrand at one point, says nothing of a slope."""
        moving = (u for u in switches(e.body) if variable_of(e.by) in u.free)
        return any(0 in self.ball(u) for u in moving)

    def _require_defined(self, e: Node) -> None:
        """A model's quantities have been checked to exist, and would cost twice the work."""
        if not self.rule.trusting:
            self(e)

    def _swapped(self, e: Swapped) -> Value:
        if not integrals.may_swap(self, e.original):
            raise UnableError(NO_SWAP)
        try:
            return self(e.inside)
        except DivergesError:
            raise UnableError(NO_SWAP) from None

    def _when(self, e: tree.When) -> Value:
        if self.analytic and any(self.moving in test.free for test in e.conditions):
            raise UnableError("a case distinction is not analytic")
        answers = [truth(test.sign, self(test.left), self(test.right)) for test in e.conditions]
        if False not in answers and None in answers:
            raise UnableError("a condition is not decided")
        return self(e.then if all(answers) else e.otherwise)

    def _subs(self, e: forms.Subs) -> Value:
        if self.moving in e.free:
            return self(formula_of(e))
        given = dict(zip(e.function.variables, map(self, e.values), strict=True))
        there = Balls({x: self(x) for x in e.function.free - {EVERYTHING}} | given, self.rule)
        there.notes = self.notes
        return there(e.function.body)

    def _converges(self, e: forms.Converges) -> Value:
        try:
            self.ball(e.body)
        except DivergesError:
            return fmpq(0)
        return fmpq(1)

    def _over(self, e: tree.Over) -> Value:
        if moments.is_nested(e) and self.moving not in e.free and not self.rule.nodes:
            with suppress(UnableError):
                return moments.integral(self, e)
        if is_limit(e) and (self.rule.takes(e) or grid.is_needed(e)):
            return grid.estimate(self, e)
        if isinstance(e, tree.Integral):
            return integrals.integral(self, e)
        return series.total(self, e)

    def _computed(self, e: tree.Named) -> Value:
        assert e.meaning.code
        result = e.meaning.code(*(double(self(a)) for a in e.arguments))
        value, error = result if isinstance(result, tuple) else (result, 0.0)
        self.notes.estimates.add("simulation" if e.meaning.simulated else "code")
        radius = error * (SIGMAS if e.meaning.simulated else 1) + grid.ROUNDING * abs(value)
        return around(acb(complex(value)), float(radius), real=not complex(value).imag)

    def _constant(self, e: tree.Constant) -> Value:
        if e.name not in _CONSTANTS:
            raise UnableError("oo is no number, and can only be a limit of an integral or sum")
        return acb(_CONSTANTS[e.name]())

    def _other(self, e: Node) -> Value:
        raise UnableError(f"{getattr(e, 'name', type(e).__name__)} has no value")


_METHODS: dict[type, Callable[[Balls, Any], Value]] = {
    tree.Number: lambda _, e: e.value,
    tree.Constant: Balls._constant,
    tree.Add: Balls._add,
    tree.Mul: Balls._mul,
    Pow: Balls._power,
    Call: Balls._call,
    Slope: Balls._slope,
    Swapped: Balls._swapped,
    tree.When: Balls._when,
    tree.Integral: Balls._over,
    tree.Sum: Balls._over,
    tree.Product: Balls._over,
    tree.Limit: tails.limit,
    tree.Named: Balls._computed,
    forms.Subs: Balls._subs,
    forms.Converges: Balls._converges,
    forms.Bounded: tails.is_bounded,
    forms.Lowest: lambda balls, e: linear.lowest(list(map(balls, e.entries))),
    linear.Square: lambda balls, e: linear.Values(list(map(balls, e.entries))),
    linear.Determinant: lambda balls, e: balls(e.matrix).matrix.det(),
    linear.InverseEntry: lambda balls, e: balls(e.matrix).inverse[e.row, e.column],
}


def rational(e: Node) -> fmpq | None:
    """The value of a formula with no variables, if it comes out as an exact rational."""
    value = Balls()(e)
    return value if isinstance(value, fmpq) else None
