"""Functional equations for the records of the gamma, Bessel and hypergeometric functions."""

import math
from typing import Any

from beltrami.symbolic.functions.record import Law, natural, polynomial
from flint import fmpq, fmpq_poly

HALF, MOST_ORDER = fmpq(1, 2), 20
GAMMA_REFLECTION = "pi/(sin(pi*z)*gamma(1 - z))"

# Their differential equations, with each derivative written as a function of the same kind.
HYPERGEOMETRIC = {
    (0, 1): "(b0 - 1)*(b0 - 2)*(hyper([], [b0 - 2], z) - hyper([], [b0 - 1], z))/z",
    (1, 1): "(b0 - 1)*((b0 - 2)*hyper([a0 - 2], [b0 - 2], z)"
    " - (b0 - 2 - z)*hyper([a0 - 1], [b0 - 1], z))/(z*(a0 - 1))",
    (2, 1): "(b0 - 1)*((b0 - 2)*hyper([a0 - 2, a1 - 2], [b0 - 2], z)"
    " - (b0 - 2 - (a0 + a1 - 3)*z)*hyper([a0 - 1, a1 - 1], [b0 - 1], z))"
    "/(z*(1 - z)*(a0 - 1)*(a1 - 1))",
}


BESSEL_SERIES = {
    "j": "(z/2)^nu*hyper([], [nu + 1], -z^2/4)/gamma(nu + 1)",
    "i": "(z/2)^nu*hyper([], [nu + 1], z^2/4)/gamma(nu + 1)",
    "y": "(besselj(nu, z)*cos(pi*nu) - besselj(-nu, z))/sin(pi*nu)",
    "k": "pi*(besseli(-nu, z) - besseli(nu, z))/(2*sin(pi*nu))",
}
RIEMANN = Law("2*(2*pi)^(s - 1)*sin(pi*s/2)*gamma(1 - s)*zeta(1 - s)", at={"a": "1"}, simpler=False)
HURWITZ = Law("(-1)^(n + 1)*factorial(n)*zeta(n + 1, z)", positive=("n",), whole=("n",))
# Those of Newton, Kummer, Gauss, Euler and Pfaff.
_CLASSICAL = {
    (0, 0): (Law("exp(z)"),),
    (1, 0): (Law("(1 - z)^(-a0)"),),
    (1, 1): (
        Law("exp(z/2)*hyper([], [a0 + 1/2], z^2/16)", at={"b0": "2*a0"}),
        Law("exp(z)*hyper([b0 - a0], [b0], -z)", simpler=False),
    ),
    (2, 1): (
        Law(
            "gamma(b0)*gamma(b0 - a0 - a1)/(gamma(b0 - a0)*gamma(b0 - a1))",
            at={"z": "1"},
            positive=("b0 - a0 - a1",),
        ),
        Law("(1 - z)^(b0 - a0 - a1)*hyper([b0 - a0, b0 - a1], [b0], z)", simpler=False),
        *(
            Law(
                f"(1 - z)^(-{a})*hyper([{a}, b0 - {b}], [b0], z/(z - 1))",
                off_cut=("1 - z",),
                simpler=False,
            )
            for a, b in (("a0", "a1"), ("a1", "a0"))
        ),
    ),
}


def of_hypergeometric(upper: list[str], lower: list[str]) -> tuple[Law, ...]:
    """An upper parameter cancels an equal lower one."""

    def without(row: list[str], x: str) -> str:
        return ", ".join(y for y in row if y != x)

    cancelling = (
        Law(f"hyper([{without(upper, a)}], [{without(lower, b)}], z)", at={b: a})
        for a in upper
        for b in lower
    )
    return (*cancelling, *_CLASSICAL.get((len(upper), len(lower)), ()))


def gamma_multiplication(m: int, _: Any) -> str:
    factors = "".join(f"*gamma((z + {k})/{m})" for k in range(m))
    return f"(2*pi)^((1 - {m})/2)*{m}^(z - 1/2){factors}"


def gamma_below_a_half(z: fmpq | None) -> str | None:
    return GAMMA_REFLECTION if z is not None and HALF < z < 1 else None


def polygamma_multiplication(m: int, order: fmpq | None, _: Any) -> str | None:
    if (n := natural(order, MOST_ORDER)) is None:
        return None
    terms = " + ".join(f"polygamma(n, (z + {k})/{m})" for k in range(m))
    return f"({terms})/{m ** (n + 1)}" + ("" if n else f" + log({m})")


def polygamma_complement(order: fmpq | None, _: Any) -> str | None:
    """The derivatives of c = cot x are polynomials in it, since c′ = −1 − c²."""
    if (n := natural(order, MOST_ORDER)) is None:
        return None
    slope = fmpq_poly([0, 1])
    for _ in range(n):
        slope = slope.derivative() * fmpq_poly([-1, 0, -1])
    return f"{(-1) ** n}*polygamma(n, 1 - z) - pi^{n + 1}*({polynomial(slope, 'cot(pi*z)')})"


def polygamma_value(order: fmpq | None, z: fmpq | None) -> str | None:
    """Gauss's digamma theorem, where the other laws fall short of it and its cosines are known.

    Catalan's constant is (ψ′(1/4) − ψ′(3/4))/16, and the sum of these two is 2π².
    """
    if order == 0 and z is not None and z.q in (8, 12) and 0 < z < 1:
        q = int(z.q)
        terms = (f"cos({2 * k}*pi*z)*log((1 - cos({2 * k}*pi/{q}))/2)" for k in range(1, q // 2))
        cotangent = "sin(2*pi*z)/(1 - cos(2*pi*z))"
        return f"{' + '.join(terms)} - EulerGamma - log({2 * q}) - pi*{cotangent}/2"
    return "pi^2 + 8*Catalan" if (order, z) == (1, fmpq(1, 4)) else None


def zeta_as_polygamma(s: fmpq | None, a: fmpq | None) -> str | None:
    if (n := natural(s, MOST_ORDER)) is not None and n >= 2 and a != 1:
        return f"{(-1) ** n}*polygamma({n - 1}, a)/factorial({n - 1})"
    return "(2^s - 1)*zeta(s)" if a == HALF else None


def of_bessel(letter: str) -> dict[str, Any]:
    """The recurrence in the order, and the values for the orders 1/2 and −1/2."""
    near, far, *halves = {
        "j": ("", "-", "sin(z)", "cos(z)"),
        "y": ("", "-", "-cos(z)", "sin(z)"),
        "i": ("-", "+", "sinh(z)", "cosh(z)"),
        "k": ("", "+", "pi*exp(-z)/2", "pi*exp(-z)/2"),
    }[letter]
    values = dict(zip((HALF, -HALF), (f"sqrt(2/pi)*({f})/sqrt(z)" for f in halves), strict=True))
    f, turn = f"bessel{letter}", "(-1)^nu*" if letter in "jy" else ""
    return {
        "lowering": f"{near}2*(nu - 1)*{f}(nu - 1, z)/z {far} {f}(nu - 2, z)",
        "alternative": lambda nu, z: values.get(nu),
        "parities": (f"{turn}{f}(-nu, z)", f"(-1)^nu*{f}(nu, -z)" if letter in "ji" else ""),
        "series": BESSEL_SERIES[letter],
        "smooth_where": ("z",),
    }


def besselk_special(nu: fmpq | None, _: Any) -> str | None:
    """It is even in its order, and elementary at the orders n + 1/2."""
    if nu is not None and nu < 0:
        return "besselk(-nu, z)"
    if nu is None or (n := natural(nu - HALF, MOST_ORDER)) is None:
        return None
    terms = (f"{math.perm(n + k, 2 * k) // math.factorial(k)}/(2*z)^{k}" for k in range(n + 1))
    return f"sqrt(pi/2)*exp(-z)*({' + '.join(terms)})/sqrt(z)"
