"""Enclosures of SymPy expressions in ball arithmetic, which is how a witness is confirmed."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

import flint
import sympy as sp
from beltrami.symbolic.notation import Held
from flint import acb, arb, fmpq
from sympy import Expr

from beltrami.errors import UnsupportedError

NAN = acb(math.nan, math.nan)
MAX_TERMS = 10**5

_CONSTANTS: dict[Expr, Callable[[], Any]] = {
    sp.I: lambda: acb(0, 1),
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
}
_SAME_NAME = ("exp", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "coth", "gamma", "erf")
_MEROMORPHIC: dict[Any, Callable[..., acb]] = {
    **{getattr(sp, name): getattr(acb, name) for name in (*_SAME_NAME, "erfc", "zeta")},
    sp.factorial: lambda z: (z + 1).gamma(),
    sp.beta: lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    sp.binomial: lambda n, k: (n - k + 1).rising(k) * (k + 1).rgamma(),
    sp.polygamma: lambda n, z: z.polygamma(n),
}


def _off_negatives(z: acb) -> bool:
    return bool(z.real > 0 or 0 not in z.imag)


def _off_both(z: acb) -> bool:
    return _off_negatives(1 - z) and _off_negatives(1 + z)


# Each with the test that its last argument is clear of the branch cut.
_WITH_CUT: dict[Any, tuple[Callable[..., acb], Callable[[acb], bool]]] = {
    sp.log: (acb.log, _off_negatives),
    sp.loggamma: (acb.lgamma, _off_negatives),
    sp.asin: (acb.asin, _off_both),
    sp.acos: (acb.acos, _off_both),
    sp.atanh: (acb.atanh, _off_both),
    sp.atan: (acb.atan, lambda z: _off_both(z * 1j)),
    sp.asinh: (acb.asinh, lambda z: _off_both(z * 1j)),
    sp.acosh: (acb.acosh, lambda z: _off_negatives(z - 1)),
    sp.polylog: (lambda s, z: z.polylog(s), lambda z: _off_negatives(1 - z)),
    sp.legendre: (lambda n, z: z.legendre_p(n, 0), lambda z: _off_negatives(1 + z)),
    sp.besselj: (lambda n, z: z.bessel_j(n), _off_negatives),
    sp.besseli: (lambda n, z: z.bessel_i(n), _off_negatives),
    sp.besselk: (lambda n, z: z.bessel_k(n), _off_negatives),
}
_SPECIAL = {*_MEROMORPHIC, *_WITH_CUT}
FUNCTIONS = (*_MEROMORPHIC, *_WITH_CUT, sp.hyper, sp.Abs, sp.re, sp.im, sp.conjugate)


class Balls:
    """Evaluates at one point and at the current working precision. Undefined values are NaN.

    Inside an integral, the variables in `moving` leave the real axis. The integrand is then
    continued analytically, with conj f(x) read as conj f(x̄), and is NaN where it meets a cut.
    """

    # Evaluations of an integrand that may be spent, for each bit of precision.
    effort = 40

    def __init__(
        self, values: Mapping[Expr, acb], moving: tuple[Expr, ...] = (), analytic: bool = False
    ) -> None:
        self.values, self.moving, self.analytic = dict(values), moving, analytic

    @classmethod
    def at(cls, point: Mapping[Expr, Expr]) -> Balls:
        return cls({x: cls({})(value) for x, value in point.items()})

    def __call__(self, e: Expr) -> acb:
        if e not in self.values:
            self.values[e] = self._evaluate(e)
        return self.values[e]

    def _with(self, x: Expr, value: acb, *, moving: bool, analytic: bool = False) -> Balls:
        variables = {k: v for k, v in self.values.items() if k.is_Symbol or k.is_Indexed}
        inner = (*self.moving, x) if moving else self.moving
        return type(self)(variables | {x: value}, inner, self.analytic or analytic)

    def _conjugate(self, e: Expr) -> acb:
        mirror = self
        for x in self.moving:
            mirror = mirror._with(x, self.values[x].conjugate(), moving=False)
        return mirror(e).conjugate()

    def _evaluate(self, e: Expr) -> acb:
        args = e.args
        if e.is_Rational:
            return acb(fmpq(int(e.p), int(e.q)))
        if e in _CONSTANTS:
            return acb(_CONSTANTS[e]())
        if e in (sp.nan, sp.zoo, sp.oo, -sp.oo):
            return NAN
        if isinstance(e, Held):
            return self(args[0])
        if e.is_Add:
            return sum(map(self, args), acb(0))
        if e.is_Mul:
            return math.prod(map(self, args))
        if e.is_Pow:
            return self._power(*args)
        if isinstance(e, sp.conjugate):
            return self._conjugate(args[0])
        if isinstance(e, sp.re | sp.im | sp.Abs):
            return self._part(e.func, args[0])
        if e.func in _SPECIAL and not all(self(a).is_finite() for a in args):
            return NAN  # Arb may abort the process on these
        if e.func in _MEROMORPHIC:
            return _MEROMORPHIC[e.func](*map(self, args))
        if e.func in _WITH_CUT:
            function, clear = _WITH_CUT[e.func]
            return function(*map(self, args)) if self._clear(clear, args[-1]) else NAN
        if isinstance(e, sp.hyper):
            entire = len(e.ap) <= len(e.bq)
            if not (entire or self._clear(lambda z: _off_negatives(1 - z), e.argument)):
                return NAN
            return self(e.argument).hypgeom(list(map(self, e.ap)), list(map(self, e.bq)))
        if isinstance(e, sp.Sum | sp.Product | sp.Integral):
            *inner, (x, *ends) = e.limits
            body = e.func(e.function, *inner) if inner else e.function
            if len(ends) != 2:
                raise UnsupportedError("an integral needs both its limits")
            if isinstance(e, sp.Integral):
                return self.integral(body, x, *ends)
            return self.series(e.func, body, x, *ends)
        return self.other(e)

    def other(self, e: Expr) -> acb:
        raise UnsupportedError(f"no enclosure of {type(e).__name__} is available")

    def _clear(self, test: Callable[[acb], bool], z: Expr) -> bool:
        return not self.analytic or z.free_symbols.isdisjoint(self.moving) or test(self(z))

    def _power(self, base: Expr, exponent: Expr) -> acb:
        if isinstance(base, sp.Abs) and self.moving and exponent.is_Integer and exponent.is_even:
            return (self(base.args[0]) * self._conjugate(base.args[0])) ** (int(exponent) // 2)
        z, n = self(base), self(exponent)
        if n.is_exact() and (whole := n.unique_fmpz()) is not None:
            # Powers of a ball around 0 are only finite as products.
            return math.prod([z] * int(whole), start=acb(1)) if 0 <= whole < 9 else z**n
        if not self._clear(_off_negatives, base):
            return NAN
        return z.sqrt() if exponent == sp.S.Half else z**n

    def _part(self, part: Any, z: Expr) -> acb:
        value = self(z)
        on_axis = not self.analytic and all(self.values[x].imag == 0 for x in self.moving)
        if on_axis or z.free_symbols.isdisjoint(self.moving):
            return acb({sp.re: value.real, sp.im: value.imag, sp.Abs: abs(value)}[part])
        bar = self._conjugate(z)
        if part is sp.Abs:
            return (value * bar).sqrt(analytic=self.analytic)
        return (value + bar) / 2 if part is sp.re else (value - bar) / 2j

    def integral(self, body: Expr, x: Expr, low: Expr, high: Expr) -> acb:
        if low.is_infinite or high.is_infinite:
            raise UnsupportedError("no enclosure of an improper integral is available")
        a, b = self(low), self(high)
        if not (a.imag == 0 and b.imag == 0):
            raise UnsupportedError("the limits of an integral must be real")

        failures: list[BaseException] = []

        def integrand(t: acb, analytic: bool) -> acb:
            try:
                return (
                    acb(0) if failures else self._with(x, t, moving=True, analytic=analytic)(body)
                )
            except BaseException as error:  # it cannot pass through Arb, which calls this
                failures.append(error)
                return acb(0)

        value = acb.integral(integrand, a, b, eval_limit=self.effort * flint.ctx.prec)
        if failures:
            raise failures[0]
        return value

    def series(self, kind: Any, body: Expr, k: Expr, low: Expr, high: Expr) -> acb:
        first, last = self(low).unique_fmpz(), self(high).unique_fmpz()
        exact = self(low).is_exact() and self(high).is_exact()
        if not exact or first is None or last is None or not -1 <= last - first <= MAX_TERMS:
            raise UnsupportedError("no enclosure of an infinite or reversed sum is available")
        terms = [self._with(k, acb(n), moving=False)(body) for n in range(first, last + 1)]
        return sum(terms, acb(0)) if kind is sp.Sum else math.prod(terms, start=acb(1))


def show(ball: acb, digits: int = 12) -> str:
    """A ball's midpoint, to as many of `digits` as are certain.

    >>> show(acb(fmpq(1, 3), 2), 5), show(acb(0, -0.5))
    ('0.33333 + 2i', '-0.5i')
    """

    def part(x: arb) -> str:
        if 0 in x:
            return "0"
        mantissa, _, exponent = x.str(digits, radius=False, more=False).partition("e")
        trimmed = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
        return str(trimmed + (f"e{exponent}" if exponent else ""))

    x, y = part(ball.real), part(ball.imag)
    if "0" in (x, y):
        return x if y == "0" else f"{y}i"
    return f"{x} + {y}i".replace("+ -", "- ")
