"""Rising, falling and double factorials, and the numbers of Bernoulli and Stieltjes."""

import math
from typing import Any

import numpy as np
from beltrami.symbolic.functions.record import (
    NEGATIVE,
    NO_BALL,
    Asymptotic,
    Function,
    at_gamma_pole,
    exactly,
    expanded,
    natural,
    polynomial,
    whole,
)
from flint import acb, arb, fmpq, fmpq_poly
from scipy import special

MOST_FACTORS, MOST_WRITTEN, LARGEST_DEGREE = 2000, 40, 1000


def _rising(x: acb, k: acb) -> acb:
    """A product for whole k, also where both gamma functions have a pole."""
    if (count := whole(k)) is None:
        return (x + k).gamma() * x.rgamma()
    if count < 0:
        return 1 / _rising(x + k, -k)
    # Arb takes a long product as a quotient of gamma functions, so it is kept off their poles.
    return (-1) ** (count % 2) * (1 - x - k).rising(k) if (x + k).real < 1 else x.rising(k)


def _falling(x: acb, k: acb) -> acb:
    return (x + 1).gamma() * (x - k + 1).rgamma() if whole(k) is None else _rising(x - k + 1, k)


def _rising_exactly(x: fmpq, k: fmpq) -> fmpq | None:
    count = whole(k)
    if count is None or abs(count) > MOST_FACTORS or abs(count) * x.height_bits() > 10**5:
        return None
    product = math.prod((x + j for j in range(min(count, 0), max(count, 0))), start=fmpq(1))
    return product if count >= 0 else 1 / product


def _has_pole(above: Any, below: Any) -> bool:
    """Whether Γ(above)/Γ(below) has a pole above, and is shown to have none below."""
    is_regular = acb(below).real > 0 or not acb(below).contains_integer()
    return at_gamma_pole(above) and bool(is_regular)


def _short_product(sign: str) -> Any:
    def written(_: Any, k: fmpq | None) -> str | None:
        if (count := whole(k)) is None or abs(count) > MOST_WRITTEN:
            return None
        above = "".join(f"*(x {sign} {j})" for j in range(count))
        return "1" + above + "".join(f"/(x {sign} ({j}))" for j in range(count, 0))

    return written


def _falling_far(_: int, x: fmpq | None, k: Any) -> tuple[str]:
    """At a negative whole x it has a value for whole k only."""
    if x is not None and at_gamma_pole(x + 1):
        return ("exp(I*pi*k)*rf(-x, k)",)
    return ("gamma(x + 1)*gamma(k - x)*sin(pi*(k - x))/pi",)


def _double_factorial(z: acb) -> acb:
    return 2 ** (z / 2) * (acb.pi() / 2) ** ((z.cos_pi() - 1) / 4) * (z / 2 + 1).gamma()


def _double_factorial_exactly(z: fmpq) -> fmpq | None:
    if (n := whole(z)) is None or abs(n) > MOST_FACTORS:
        return None
    return fmpq(math.prod(range(n, 0, -2)), math.prod(range(n + 2, 0, 2)))


def _harmonic(z: acb, m: acb) -> acb:
    """It has no value on the cut that an order which is not whole would give it, left of −1."""
    if (count := natural(z, 200)) is not None:
        return sum((acb(k) ** -m for k in range(1, count + 1)), acb(0))
    if m == 1:
        return (z + 1).digamma() + arb.const_euler()
    if whole(m) is None and not (z.real > -1 or 0 not in z.imag):
        return NO_BALL
    return m.zeta() - m.zeta(z + 1) if z.abs_upper() < 1e5 or z.real > 0 else NO_BALL


def _harmonic_exactly(z: fmpq, m: fmpq) -> fmpq | None:
    count, order = natural(z, MOST_FACTORS), whole(m)
    if count is None or order is None or count * abs(order) > 10 * MOST_FACTORS:
        return None
    return sum((fmpq(k) ** -order for k in range(1, count + 1)), fmpq(0))


def _harmonic_special(z: fmpq | None, m: fmpq | None) -> str | None:
    if z == 0:
        return "0"
    if m == 1:
        return "polygamma(0, z + 1) + EulerGamma"
    return None if whole(m) is None else "zeta(m) - zeta(m, z + 1)"


def _harmonic_far(_: int, z: Any, m: fmpq | None) -> tuple[str, ...]:
    if not natural(m, 100):
        return ()
    return ("(-1)^m*(polygamma(m - 1, 1) - polygamma(m - 1, z + 1))/factorial(m - 1)",)


def _bernoulli_exactly(n: fmpq, z: fmpq) -> fmpq | None:
    degree = natural(n, LARGEST_DEGREE)
    if degree is None or degree * z.height_bits() > 10**5:
        return None
    return fmpq_poly.bernoulli_poly(degree)(z) if z else fmpq.bernoulli(degree)


def _bernoulli_special(n: fmpq | None, _: Any) -> str | None:
    degree = natural(n, MOST_WRITTEN)
    return None if degree is None else polynomial(fmpq_poly.bernoulli_poly(degree), "z")


def _bernoulli_bound(_: int, n: Any, z: fmpq | None) -> tuple[str, ...]:
    """On [0, 1], its Fourier series gives |Bₙ| ≤ 2ζ(n)·n!/(2π)ⁿ."""
    return ("0", "4*gamma(n + 1)/(2*pi)^n") if z is not None and 0 <= z <= 1 else ()


def _stieltjes(n: acb, a: acb) -> acb:
    """Arb integrates for it, which takes very long on a wide ball."""
    if (order := natural(n)) is None or a.rad() > 2**-20:
        return NO_BALL
    return acb.stieltjes(order, a)


RECORDS = (
    Function(
        "rf",
        ("x", "k"),
        _rising,
        special.poch,
        aliases=("RisingFactorial",),
        latex=r"\left(#1\right)_{#2}",
        spellings={"mpmath": "mp.rf({}, {})"},
        undefined=lambda x, k: _has_pole(x + k, x),
        definition="gamma(x + k)/gamma(x)",
        provided=("x", "x + k"),
        continuous_in="x",
        poles=("x + k",),
        derivatives={
            "x": "rf(x, k)*(digamma(x + k) - digamma(x))",
            "k": "rf(x, k)*digamma(x + k)",
        },
        recurrence=("x + k", "0"),
        rational=_rising_exactly,
        special=_short_product("+"),
        asymptotics=(
            expanded(_short_product("+"), "x"),
            # The last factor is 1/Γ(x), and is 0 at its poles.
            exactly("gamma(x + k)*rf(x, 1 - x)", "x + k", 0.49),
        ),
        smooth_where=("x", "x + k"),
    ),
    Function(
        "ff",
        ("x", "k"),
        _falling,
        lambda x, k: special.poch(x - k + 1, k),
        aliases=("FallingFactorial",),
        latex=r"\left(#1\right)^{\underline{#2}}",
        spellings={"mpmath": "mp.ff({}, {})"},
        undefined=lambda x, k: _has_pole(x + 1, x - k + 1),
        definition="rf(x - k + 1, k)",
        rational=lambda x, k: _rising_exactly(x - k + 1, k),
        special=_short_product("-"),
        asymptotics=(Asymptotic("k - x", 0.49, _falling_far),),
    ),
    Function(
        "factorial2",
        ("z",),
        _double_factorial,
        lambda z: (
            2 ** (z / 2) * (np.pi / 2) ** ((np.cos(np.pi * z) - 1) / 4) * special.gamma(z / 2 + 1)
        ),
        latex=r"\left(#1\right)!!",
        spellings={"mpmath": "mp.fac2({})"},
        undefined=lambda z: at_gamma_pole(z / 2 + 1),
        definition="2^(z/2)*(pi/2)^((cos(pi*z) - 1)/4)*gamma(z/2 + 1)",
        rational=_double_factorial_exactly,
    ),
    Function(
        "harmonic",
        ("z", "m"),
        _harmonic,
        lambda z, m: np.where(m == 1, special.psi(z + 1) + np.euler_gamma, np.nan),
        default=1,
        latex=r"H\left(#1, #2\right)",
        undefined=lambda z, m: at_gamma_pole(z + 1) and acb(m).real > 0,
        reach={"m": 1e3},
        definition="zeta(m) - zeta(m, z + 1)",
        provided=("m - 1", "z + 1"),
        has_other_cut=True,
        poles=("z + 1",),
        derivatives={"z": "m*zeta(m + 1, z + 1)"},
        rational=_harmonic_exactly,
        special=_harmonic_special,
        asymptotics=(Asymptotic("z", 0.49, _harmonic_far),),
        smooth_where=("z + 1",),
    ),
    Function(
        "bernoulli",
        ("n", "z"),
        lambda n, z: NO_BALL if natural(n) is None else z.bernoulli_poly(whole(n)),
        default=0,
        latex=r"B\left(#1, #2\right)",
        reach={"n": LARGEST_DEGREE},
        derivatives={"z": "n*bernoulli(n - 1, z)"},
        rational=_bernoulli_exactly,
        special=_bernoulli_special,
        asymptotics=(expanded(_bernoulli_special), Asymptotic("n", 0, _bernoulli_bound)),
    ),
    Function(
        "stieltjes",
        ("n", "a"),
        _stieltjes,
        default=1,
        latex=r"\gamma\left(#1, #2\right)",
        undefined=lambda n, a: at_gamma_pole(a),
        reach={"n": 100, "a": 1e3},
        cuts=(NEGATIVE,),
        cutless=lambda n, a: n == 0,
        recurrence=("1", "-log(a)^n/a"),
        recurs=lambda n, a: natural(n) is not None,
        special=lambda n, a: "-polygamma(0, a)" if n == 0 else None,
    ),
)
