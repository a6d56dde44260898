"""Values with estimated errors: multiple and improper integrals, and quantities that code computes.

These are balls like any other, but their radii are estimates and not bounds.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
import sympy as sp
from beltrami.symbolic.balls import Balls
from beltrami.symbolic.notation import Held, Named
from flint import acb, arb
from scipy import special
from sympy import Expr

from beltrami.errors import UnsupportedError

ROUNDING = 1e-13
# Standard errors in the radius of a simulated value. A true claim misses it once in 10⁶ runs.
SIGMAS = 5


def _from_above(z: Any) -> Any:
    """On the negative axis a principal branch is the limit from above, but NumPy heeds −0."""
    return z + 0j if np.iscomplexobj(z) else z


def _power(a: Any, b: Any) -> Any:
    if np.isrealobj(b) and np.all(b == np.round(b)):  # so a negative base stays exactly real
        return np.multiply(a, 1.0) ** b
    return np.emath.power(_from_above(a), b)


_NUMPY: dict[Any, Callable[..., Any]] = {
    **{getattr(sp, f): getattr(np, f) for f in ("exp", "sin", "cos", "sinh", "cosh", "tanh")},
    sp.log: lambda z: np.emath.log(_from_above(z)),
    sp.coth: lambda x: 1 / np.tanh(x),
    sp.acosh: np.arccosh,
    sp.Abs: np.abs,
    sp.re: np.real,
    sp.im: np.imag,
    sp.conjugate: np.conj,
    sp.gamma: special.gamma,
    sp.factorial: lambda n: special.gamma(n + 1),
    sp.binomial: special.binom,
    sp.loggamma: lambda z: special.loggamma(_from_above(z)),
    sp.polygamma: lambda n, x: np.where(np.imag(x) == 0, special.polygamma(n, np.real(x)), np.nan),
    sp.erf: special.erf,
    sp.erfc: special.erfc,
    sp.besseli: special.iv,
    sp.besselj: special.jv,
    sp.besselk: special.kv,
    sp.atan: np.arctan,
    sp.tan: np.tan,
    sp.beta: lambda a, b: special.gamma(a) * special.gamma(b) * special.rgamma(a + b),
    sp.Pow: _power,
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: math.prod(sorted(factors, key=np.size)),
}


class Computed(Named):
    """A quantity whose value comes from code, as an array or as (value, error)."""

    function: ClassVar[Callable[..., Any]]
    simulated: ClassVar[bool]


def computed(
    name: str, template: str, function: Callable[..., Any], *, simulated: bool = False
) -> Any:
    """A symbol for what `function` computes. A simulation returns its mean and standard error."""
    attributes = {"function": staticmethod(function), "simulated": simulated}
    return type(name, (Computed,), {"template": template, "body": None, **attributes})


def _rule(
    low: Any, high: Any, periodic: bool, nodes: int, reach: float, stretch: float
) -> tuple[Any, Any]:
    """The trapezoidal rule, after a change of variable that makes it converge geometrically."""
    u = (np.arange(nodes) + 0.5) / nodes
    u = u.reshape(-1, *[1] * np.ndim(low))
    if periodic:
        return low + 2 * np.pi * u, 2 * np.pi / nodes + 0 * u
    if np.isinf(low).all() and np.isinf(high).all():
        span = 7.6 * reach * stretch
        return 2 * np.sinh(span * (u - 0.5)), 2 * np.cosh(span * (u - 0.5)) * span / nodes
    if np.isinf(low).all():
        x, w = _rule(-high, -low, periodic, nodes, reach, stretch)
        return -x, w
    if np.isinf(high).all():
        span = 3.6 + 5.6 * stretch
        t = reach * (span * u - 3.6)
        x = np.exp(t - np.exp(-t))
        return low + x, x * (1 + np.exp(-t)) * span * reach / nodes
    t = 6.2 * reach * (u - 0.5)
    x = special.expit(np.pi * np.sinh(t))
    w = np.pi * np.cosh(t) * x * special.expit(-np.pi * np.sinh(t)) * 6.2 * reach / nodes
    return low + (high - low) * x, (high - low) * w


class _Grid:
    """Evaluates on arrays. Each integral puts its nodes on a new first axis."""

    def __init__(
        self, values: Mapping[Expr, Any], nodes: int, reach: float, stretch: float, axes: int = 0
    ) -> None:
        self.values, self.nodes, self.reach, self.axes = dict(values), nodes, reach, axes
        self.stretch, self.mass = stretch, 0.0

    def __call__(self, e: Expr) -> Any:
        if e not in self.values:
            self.values[e] = self._evaluate(e)
        return self.values[e]

    def _evaluate(self, e: Expr) -> Any:
        if e.is_Atom:
            return (
                int(e) if e.is_Integer and e > 0 else float(e) if e.is_extended_real else complex(e)
            )
        if isinstance(e, Computed):
            return e.function(*map(self, e.args))
        if isinstance(e, Held):
            return self(e.args[0])
        if isinstance(e, sp.Sum):
            return self._series(e)
        if not isinstance(e, sp.Integral):
            if e.func not in _NUMPY:
                raise UnsupportedError(f"{type(e).__name__} cannot be integrated numerically")
            return _NUMPY[e.func](*map(self, e.args))
        *inner, (x, low, high) = e.limits
        ends = (np.real(self(end)) + np.zeros((1,) * self.axes) for end in (low, high))
        # Each axis has nodes of its own, which keeps removable singularities off the grid.
        nodes = self.nodes + 2 * self.axes
        points, weights = _rule(*ends, high - low == 2 * sp.pi, nodes, self.reach, self.stretch)  # type: ignore[call-arg]
        return self._total(
            sp.Integral(e.function, *inner) if inner else e.function, x, points, weights
        )

    def _series(self, e: Expr) -> Any:
        """An infinite one is cut off while k! is a double, and earlier by the coarse rule."""
        *inner, (k, low, high) = e.limits
        first, last = float(self(low)), float(self(high))
        count = int(160 * self.reach**4 if last == np.inf else last - first + 1)
        points = (first + np.arange(count)).reshape(-1, *[1] * self.axes)
        return self._total(
            sp.Sum(e.function, *inner) if inner else e.function, k, points, 1 + 0 * points
        )

    def _total(self, body: Expr, x: Expr, points: Any, weights: Any) -> Any:
        kept = {k: v for k, v in self.values.items() if x not in k.free_symbols}
        inner = _Grid(kept | {x: points}, self.nodes, self.reach, self.stretch, self.axes + 1)
        terms = weights * inner(body)
        self.mass = float(np.sum(np.abs(terms)))
        return np.sum(terms, axis=0)


def _plain(ball: acb) -> float | complex:
    return float(ball.real) if ball.imag == 0 else complex(ball)


def _around(value: complex, error: float) -> acb:
    return acb(arb(value.real, error), arb(value.imag, error))


class Estimates(Balls):
    """Balls, with estimates where no enclosure is to be had."""

    nodes: ClassVar[int] = 96
    # How far the rule goes towards infinity: to about 45^stretch.
    stretch: ClassVar[float] = 1

    @classmethod
    def with_nodes(cls, nodes: int, stretch: float = 1) -> type[Estimates]:
        return type(cls.__name__, (cls,), {"nodes": nodes, "stretch": stretch})

    @staticmethod
    def needed(e: Expr) -> bool:
        """Whether an expression has anything that ball arithmetic cannot enclose quickly."""
        return bool(e.has(Computed) or e.atoms(sp.Integral))

    def integral(self, body: Expr, x: Expr, low: Expr, high: Expr) -> acb:
        return self._estimate(sp.Integral(body, (x, low, high)))

    def series(self, kind: Any, body: Expr, k: Expr, low: Expr, high: Expr) -> acb:
        if kind is sp.Sum and high == sp.oo and low.is_finite:
            return self._estimate(sp.Sum(body, (k, low, high)))
        return super().series(kind, body, k, low, high)

    def _estimate(self, e: Expr) -> acb:
        """The error is taken as ten times the change from a coarser, shorter rule."""
        values = {k: _plain(v) for k, v in self.values.items() if k.is_Symbol or k.is_Indexed}
        fine = _Grid(values, self.nodes, 1, self.stretch)
        coarse = _Grid(values, self.nodes // 10 * 8, 0.95, self.stretch)
        with np.errstate(all="ignore"):
            value, other = complex(fine(e)), complex(coarse(e))
        return _around(value, 10 * float(np.abs(value - other)) + ROUNDING * fine.mass)

    def other(self, e: Expr) -> acb:
        if not isinstance(e, Computed):
            return super().other(e)
        result = e.function(*(_plain(self(a)) for a in e.args))
        value, error = result if isinstance(result, tuple) else (result, 0.0)
        radius = error * (SIGMAS if e.simulated else 1) + ROUNDING * abs(value)
        return _around(complex(value), float(radius))
