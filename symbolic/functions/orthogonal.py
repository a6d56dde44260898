"""Orthogonal polynomials, and the associated Legendre functions."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from beltrami.symbolic.functions.record import (
    ABOVE_ONE,
    BELOW_MINUS_ONE,
    NO_BALL,
    Function,
    at_gamma_pole,
    expanded,
    natural,
    polynomial,
    whole,
)
from flint import acb, fmpq, fmpq_poly, fmpz_poly
from scipy import special

MOST_WRITTEN, LARGEST_DEGREE = 30, 200
# A term c·rf(x₁, k₁)·rf(x₂, k₂)···baseᵏ, as (c, [(x₁, k₁), ...], base, k).
Terms = Iterator[tuple[fmpq, list[tuple[Any, int]], Any, int]]


class _Text(str):
    """A formula that arithmetic builds up, so that one sum gives both numbers and text."""

    def __add__(self, other: Any) -> "_Text":
        return _Text(f"({self} + ({other}))")


def _laguerre(n: int, a: Any, z: Any) -> Terms:
    for k in range(n + 1):
        c = fmpq((-1) ** k, math.factorial(k) * math.factorial(n - k))
        yield c, [(a + (k + 1), n - k)], z, k


def _gegenbauer(n: int, a: Any, z: Any) -> Terms:
    for k in range(n // 2 + 1):
        c = fmpq((-1) ** k * 2 ** (n - 2 * k), math.factorial(k) * math.factorial(n - 2 * k))
        yield c, [(a, n - k)], z, n - 2 * k


def _jacobi(n: int, a: Any, b: Any, z: Any) -> Terms:
    for k in range(n + 1):
        c = fmpq(1, 2**k * math.factorial(k) * math.factorial(n - k))
        yield c, [(a + b + (n + 1), k), (a + (k + 1), n - k)], z + -1, k


def _total(terms: Terms) -> Any:
    """With products for powers, which stay finite on a ball around 0."""
    return sum(
        math.prod([*(x + j for x, count in rising for j in range(count)), *[base] * k], start=c)
        for c, rising, base, k in terms
    )


def _at_whole_degrees(array: Any) -> Any:
    return lambda n, *x: np.where((n == np.round(np.real(n))) & (n >= 0), array(n, *x), np.nan)


def _with_parameters(
    name: str, arguments: tuple[str, ...], terms: Callable[..., Terms], array: Any, **more: Any
) -> Function:
    """A polynomial in all but its degree. Other degrees have no one value at some parameters."""

    def ball(n: acb, *x: acb) -> acb:
        return NO_BALL if (degree := natural(n)) is None else acb(_total(terms(degree, *x)))

    def rational(n: fmpq, *x: fmpq) -> fmpq | None:
        return None if (degree := natural(n, MOST_WRITTEN)) is None else _total(terms(degree, *x))

    def written(n: fmpq | None, *_: Any) -> str | None:
        if (degree := natural(n, MOST_WRITTEN)) is None:
            return None
        return " + ".join(
            f"({c})*{base}^{k}" + "".join(f"*rf({x}, {count})" for x, count in rising)
            for c, rising, base, k in terms(degree, *map(_Text, arguments[1:]))
        )

    return Function(
        name,
        arguments,
        ball,
        _at_whole_degrees(array),
        reach={"n": LARGEST_DEGREE},
        rational=rational,
        special=written,
        asymptotics=(expanded(written),),
        **more,
    )


def _classical(
    name: str, ball: Any, array: Any, coefficients: Callable[[int], Any], **more: Any
) -> Function:
    """A function of any degree, which is a polynomial for a whole one."""

    def written(n: fmpq | None, _: Any) -> str | None:
        degree = natural(n, 2 * MOST_WRITTEN)
        return None if degree is None else polynomial(coefficients(degree), "z")

    def rational(n: fmpq, z: fmpq) -> fmpq | None:
        degree = natural(n, LARGEST_DEGREE)
        return None if degree is None else fmpq(coefficients(degree)(z))

    return Function(
        name,
        ("n", "z"),
        ball,
        array,
        reach={"n": 1e3},
        rational=rational,
        special=written,
        asymptotics=(expanded(written, "z"),),
        **more,
    )


def _hermite(scale: int) -> Callable[[int], fmpq_poly]:
    def coefficients(n: int) -> fmpq_poly:
        p = fmpq_poly([1])
        for _ in range(n):
            p = fmpq_poly([0, scale]) * p - p.derivative()
        return p

    return coefficients


def _hermite_array(array: Any) -> Any:
    return _at_whole_degrees(lambda n, z: array(np.abs(n).astype(int), z))


def _plain_laguerre(n: int) -> fmpq_poly:
    return fmpq_poly([fmpq((-1) ** k * math.comb(n, k), math.factorial(k)) for k in range(n + 1)])


def _chebyshev(letter: str, derivative: str) -> Function:
    return _classical(
        f"chebyshev{letter}",
        lambda n, z: getattr(z, f"chebyshev_{letter}")(n),
        _at_whole_degrees(getattr(special, f"eval_cheby{letter}")),
        getattr(fmpz_poly, f"chebyshev_{letter}"),
        latex=rf"{letter.upper()}_{{#1}}\left(#2\right)",
        spellings={"mpmath": f"mp.cheby{letter}({{}}, {{}})"},
        cuts=(BELOW_MINUS_ONE,),
        cutless=lambda n, z: whole(n) is not None,
        derivatives={"z": derivative},
        parities=("", f"(-1)^n*chebyshev{letter}(n, -z)"),
        lowering=f"2*z*chebyshev{letter}(n - 1, z) - chebyshev{letter}(n - 2, z)",
    )


def _ferrers_p(n: acb, m: acb, z: acb) -> acb:
    degree, order = natural(n), natural(m)
    if degree is None or order is None:
        return NO_BALL if 1 in z or -1 in z else z.legendre_p(n, m)
    p = _legendre_derivative(degree, order)
    powers = math.prod([-(1 - z * z).sqrt() if order % 2 else acb(1), *[1 - z * z] * (order // 2)])
    return powers * sum(math.prod([z] * k, start=c) for k, c in enumerate(p.coeffs()))


def _legendre_derivative(degree: int, order: int) -> fmpq_poly:
    p = fmpq_poly.legendre_p(degree)
    for _ in range(order):
        p = p.derivative()
    return p


def _ferrers_p_special(n: fmpq | None, m: fmpq | None, _: Any) -> str | None:
    if m == 0:
        return "legendre(n, z)"
    degree, order = natural(n, MOST_WRITTEN), natural(m, MOST_WRITTEN)
    if degree is None or order is None:
        return None
    p = _legendre_derivative(degree, order)
    return f"(-sqrt(1 - z^2))^{order}*({polynomial(p, 'z')})" if order <= degree else "0"


def _ferrers_q(n: acb, m: acb, z: acb) -> acb:
    is_singular = 1 in z or -1 in z or at_gamma_pole(n + m + 1)
    return NO_BALL if is_singular else z.legendre_q(n, m)


def _ferrers_q_special(n: fmpq | None, m: fmpq | None, _: Any) -> str | None:
    """Christoffel's formula (DLMF 14.7.i)."""
    if m != 0 or (degree := natural(n, MOST_WRITTEN)) is None:
        return None
    p = fmpq_poly.legendre_p
    rest = sum((p(k - 1) * p(degree - k) / k for k in range(1, degree + 1)), fmpq_poly())
    return f"legendre(n, z)*(log(1 + z) - log(1 - z))/2 - ({polynomial(rest, 'z')})"


def _ferrers(name: str, letter: str, ball: Any, written: Any, **more: Any) -> Function:
    """The kind that is real between −1 and 1, which is mpmath's type 2."""
    raised = f"(m - n - 1)*{name}(n + 1, m, z) + (n + 1)*z*{name}(n, m, z)"
    return Function(
        name,
        ("n", "m", "z"),
        ball,
        latex=rf"{letter.upper()}_{{#1}}^{{#2}}\left(#3\right)",
        spellings={"mpmath": f"mp.legen{letter}({{}}, {{}}, {{}})"},
        reach={"n": LARGEST_DEGREE, "m": LARGEST_DEGREE},
        cuts=(ABOVE_ONE, BELOW_MINUS_ONE),
        derivatives={"z": f"({raised})/(1 - z^2)"},
        special=written,
        asymptotics=(expanded(written),),
        **more,
    )


RECORDS = (
    _classical(
        "hermite",
        lambda n, z: z.hermite_h(n),
        _hermite_array(special.eval_hermite),
        _hermite(2),
        latex=r"H_{#1}\left(#2\right)",
        spellings={"mpmath": "mp.hermite({}, {})"},
        derivatives={"z": "2*n*hermite(n - 1, z)"},
        lowering="2*z*hermite(n - 1, z) - 2*(n - 1)*hermite(n - 2, z)",
    ),
    _classical(
        "hermite_prob",
        lambda n, z: (z / acb(2).sqrt()).hermite_h(n) / 2 ** (n / 2),
        _hermite_array(special.eval_hermitenorm),
        _hermite(1),
        latex=r"\mathit{He}_{#1}\left(#2\right)",
        definition="hermite(n, z/sqrt(2))/2^(n/2)",
        derivatives={"z": "n*hermite_prob(n - 1, z)"},
    ),
    _chebyshev("t", "n*chebyshevu(n - 1, z)"),
    _chebyshev("u", "((n + 1)*chebyshevt(n + 1, z) - z*chebyshevu(n, z))/(z^2 - 1)"),
    _classical(
        "laguerre",
        lambda n, z: z.hypgeom([-n], [1]),
        _at_whole_degrees(special.eval_laguerre),
        _plain_laguerre,
        latex=r"L_{#1}\left(#2\right)",
        spellings={"mpmath": "mp.hyp1f1(-({}), 1, {})"},
        derivatives={"z": "-n*hyper([1 - n], [2], z)"},
        lowering="((2*n - 1 - z)*laguerre(n - 1, z) - (n - 1)*laguerre(n - 2, z))/n",
        series="hyper([-n], [1], z)",
    ),
    _with_parameters(
        "assoc_laguerre",
        ("n", "a", "z"),
        _laguerre,
        special.eval_genlaguerre,
        latex=r"L_{#1}^{(#2)}\left(#3\right)",
        derivatives={"z": "assoc_laguerre(n, a, z) - assoc_laguerre(n, a + 1, z)"},
    ),
    _with_parameters(
        "gegenbauer",
        ("n", "a", "z"),
        _gegenbauer,
        lambda n, a, z: np.where(a > 0, special.eval_gegenbauer(n, a, z), np.nan),
        latex=r"C_{#1}^{(#2)}\left(#3\right)",
        # These two do not lower the degree, which may be 0.
        derivatives={
            "z": "((n + 2*a)*z*gegenbauer(n, a, z) - (n + 1)*gegenbauer(n + 1, a, z))/(1 - z^2)"
        },
    ),
    _with_parameters(
        "jacobi",
        ("n", "a", "b", "z"),
        _jacobi,
        lambda n, a, b, z: np.where((a > -1) & (b > -1), special.eval_jacobi(n, a, b, z), np.nan),
        latex=r"P_{#1}^{(#2, #3)}\left(#4\right)",
        derivatives={"z": "(n + a + b + 1)*(jacobi(n, a + 1, b, z) - jacobi(n, a, b, z))/(1 + z)"},
    ),
    _ferrers("assoc_legendre", "p", _ferrers_p, _ferrers_p_special, aliases=("legenp",)),
    _ferrers("legenq", "q", _ferrers_q, _ferrers_q_special),
)
