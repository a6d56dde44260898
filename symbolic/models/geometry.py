"""Geometry from a metric. The results are notation, which `closed_form` carries out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp
from beltrami.symbolic.language.notation import D, Det, InverseAt, Pick, define
from sympy import Expr, Lambda, conjugate

from beltrami.errors import require_same_size

_i, _j = sp.symbols("i j", cls=sp.Dummy)


def _picker(options: Sequence[Any]) -> Callable[[Expr], Expr]:
    return lambda k: Pick(k, *options)


def _entries(coordinates: Sequence[Expr], metric: Any) -> tuple[Any, int, Any]:
    matrix, n = sp.Matrix(metric), len(coordinates)
    for size in matrix.shape:
        require_same_size("metric", size, "coordinates", n)
    return _picker(coordinates), n, lambda i, j: Pick((i - 1) * n + j, *matrix)


class Kahler:
    """The geometry of ds² = 2 Σ g(i, j) dzⁱ dz̄ʲ, with indices from 1 to `size`.

    The formulas for the Laplacian and the curvature hold where `torsion` vanishes.

    >>> from beltrami.symbolic import closed_form
    >>> z = sp.Symbol("z")
    >>> disc = Kahler.of([z], [[1 / (1 - z * conjugate(z)) ** 2]])
    >>> closed_form(disc.scalar_curvature())
    -4
    """

    def __init__(self, z: Callable[[Expr], Expr], size: Any, metric: Callable[..., Expr]) -> None:
        self.z, self.size = z, size
        self.metric = g = define("g", r"g_{#1\overline{#2}}", lambda i, j: metric(i, j))
        matrix = Lambda((_i, _j), g(_i, _j))
        # Σⱼ inverse(i, j) g(k, j) = δᵢₖ, so it is the transpose of the inverse matrix.
        self.inverse = define(
            "ginv", r"g^{#1\overline{#2}}", lambda i, j: InverseAt(matrix, size, j, i)
        )
        self.volume = define("pi_J", r"\pi_J", lambda: Det(matrix, size))
        self.laplacian = define(
            "Laplacian",
            r"\Delta\left(#1\right)",
            lambda f: 2 * self.trace(lambda i, j: self.d(self.dbar(f, j), i)),
        )
        self.gradient_norm = define(
            "gradient_norm",
            r"\left|\partial #1\right|^2",
            lambda f: self.trace(lambda i, j: self.d(f, i) * self.dbar(f, j)),
        )
        self.ricci = define(
            "Ric",
            r"R_{#1\overline{#2}}",
            lambda i, j: -self.d(self.dbar(sp.log(self.volume()), j), i),
        )
        self.scalar_curvature = define("R", "R", lambda: 2 * self.trace(self.ricci))

    @classmethod
    def of(cls, coordinates: Sequence[Expr], metric: Any) -> Kahler:
        """From a list of complex symbols and the matrix of g(i, j)."""
        return cls(*_entries(coordinates, metric))

    def d(self, f: Expr, i: Any) -> Expr:
        return D(f, self.z(i))

    def dbar(self, f: Expr, j: Any) -> Expr:
        return D(f, conjugate(self.z(j), evaluate=False))

    def trace(self, tensor: Callable[[Expr, Expr], Expr]) -> Expr:
        i, j = sp.Dummy("i"), sp.Dummy("j")
        return sp.Sum(self.inverse(i, j) * tensor(i, j), (j, 1, self.size), (i, 1, self.size))

    def torsion(self, i: Any, j: Any, k: Any) -> Expr:
        """∂ᵢg(j, k) − ∂ⱼg(i, k), which vanishes exactly when the metric is Kähler."""
        return self.d(self.metric(j, k), i) - self.d(self.metric(i, k), j)


class Riemannian:
    """The geometry of ds² = Σ g(a, b) dxᵃ dxᵇ. A complex z counts as two coordinates, z and z̄.

    >>> from beltrami.symbolic import closed_form
    >>> x, y = sp.symbols("x y", real=True)
    >>> closed_form(Riemannian.of([x, y], sp.eye(2) / y**2).scalar_curvature())
    -2
    """

    def __init__(self, x: Callable[[Expr], Expr], size: Any, metric: Callable[..., Expr]) -> None:
        self.x, self.size = x, size
        d, total = self.d, self.total
        self.metric = g = define("g", "g_{#1#2}", lambda a, b: metric(a, b))
        matrix = Lambda((_i, _j), g(_i, _j))
        self.inverse = up = define("ginv", "g^{#1#2}", lambda a, b: InverseAt(matrix, size, a, b))
        self.determinant = define("det_g", r"\det g", lambda: Det(matrix, size))
        # Levi-Civita's connection, with its last index down and then up.
        self.christoffel = first = define(
            "Gamma0",
            r"\Gamma^{(0)}_{#1#2#3}",
            lambda a, b, c: (d(g(b, c), a) + d(g(a, c), b) - d(g(a, b), c)) / 2,
        )
        self.connection = second = define(
            "Gamma0_up",
            r"{\Gamma^{(0)}_{#1#2}}^{#3}",
            lambda a, b, c: total(lambda e: first(a, b, e) * up(e, c)),
        )
        contracted = define(
            "Gamma0_trace", r"\Gamma^{#1}", lambda c: self.trace(lambda a, b: second(a, b, c))
        )
        self.laplacian = define(
            "Laplacian",
            r"\Delta\left(#1\right)",
            lambda f: (
                self.trace(lambda a, b: d(d(f, a), b)) - total(lambda c: contracted(c) * d(f, c))
            ),
        )
        self.gradient_norm = define(
            "gradient_norm",
            r"\left\|d #1\right\|^2",
            lambda f: self.trace(lambda a, b: d(f, a) * d(f, b)),
        )
        self.ricci = define(
            "Ric",
            "R_{#1#2}",
            lambda a, b: (
                total(lambda c: d(second(a, b, c), c) - d(second(c, b, c), a))
                + total(lambda c, e: second(c, e, c) * second(a, b, e))
                - total(lambda c, e: second(a, e, c) * second(c, b, e))
            ),
        )
        self.scalar_curvature = define("R", "R", lambda: self.trace(self.ricci))

    @classmethod
    def of(cls, coordinates: Sequence[Expr], metric: Any) -> Riemannian:
        """From a list of coordinates and the matrix of g(a, b)."""
        return cls(*_entries(coordinates, metric))

    def d(self, f: Expr, a: Any) -> Expr:
        return D(f, self.x(a))

    def total(self, term: Callable[..., Expr]) -> Expr:
        """The sum over all values of each argument of `term`."""
        names = ("mu", "nu", "rho", "sigma")[: term.__code__.co_argcount]
        indices = [sp.Dummy(name) for name in names]
        return sp.Sum(term(*indices), *((a, 1, self.size) for a in reversed(indices)))

    def trace(self, tensor: Callable[[Expr, Expr], Expr]) -> Expr:
        return self.total(lambda a, b: self.inverse(a, b) * tensor(a, b))

    def curl(self, tensor: Callable[..., Expr]) -> list[Expr]:
        """The entries that vanish just when the trace T(a, b, c)·g^(bc) is locally a gradient."""
        n = range(1, self.size + 1)
        trace = [sp.Add(*(tensor(a, b, c) * self.inverse(b, c) for b in n for c in n)) for a in n]
        return [self.d(trace[a - 1], b) - self.d(trace[b - 1], a) for a in n for b in n if a < b]
