"""The gamma function and its relatives."""

import math
from typing import Any

import numpy as np
from beltrami.symbolic.functions import laws
from beltrami.symbolic.functions.record import (
    NEGATIVE,
    Asymptotic,
    Function,
    at_gamma_pole,
    exactly,
    expanded,
    natural,
    whole,
)
from flint import acb, fmpq, fmpz
from scipy import special

LARGEST_EXACT = 10_000


def _factorial(z: fmpq) -> fmpq | None:
    n = natural(z, LARGEST_EXACT)
    return None if n is None else fmpq(fmpz.fac_ui(n))


def _choose(n: fmpq, k: fmpq) -> fmpq | None:
    count = natural(k, LARGEST_EXACT)
    if count is None or count * n.height_bits() > 10**6:
        return None
    if natural(n, 2**60) is not None:
        return fmpq(fmpz.bin_uiui(int(n.p), count))
    above = math.prod(n.p - j * n.q for j in range(count))
    return fmpq(above, n.q**count * fmpz.fac_ui(count))


def _binomial(n: acb, k: acb) -> acb:
    """A polynomial in n for whole k, which is 0 for k < 0."""
    if at_gamma_pole(k + 1):
        return acb(0)
    if natural(k) is not None:
        return (n - k + 1).rising(k) * (k + 1).rgamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _falling(_: Any, k: fmpq | None) -> str | None:
    count = whole(k)
    if count is None or count > 40:
        return None
    factors = "".join(f"*(n - {j})/{j + 1}" for j in range(count))
    return f"{int(count >= 0)}{factors}"


def _stirling(n: int, _: Any) -> tuple[str, str]:
    """The error is at most the next term times sec(phase/2)^2n (DLMF 5.11.ii)."""

    def term(j: int) -> str:
        return f"({fmpq.bernoulli(2 * j) / (2 * j * (2 * j - 1))})/z^{2 * j - 1}"

    series = "".join(f" + {term(j)}" for j in range(1, n))
    return f"(z - 1/2)*log(z) - z + log(2*pi)/2{series}", f"{4**n}*{term(n)}"


def _polygamma_series(n: int, order: fmpq | None, _: Any) -> tuple[str, ...]:
    """By Euler and Maclaurin. Right of the imaginary axis, |z + t| ≥ (|z| + t)/√2."""
    if (m := natural(order, 100)) is None:
        return ()

    def term(j: int) -> str:
        c = fmpq.bernoulli(2 * j) * math.factorial(2 * j + m - 1) / math.factorial(2 * j)
        return f"({c})/z^{2 * j + m}"

    first = f"{math.factorial(m - 1)}/z^{m}" if m else "-log(z)"
    series = "".join(f" + {term(j)}" for j in range(1, n))
    main = f"{(-1) ** (m + 1)}*({first} + {math.factorial(m)}/(2*z^{m + 1}){series})"
    return main, f"{2 ** (n + m + 2)}*{term(n)}"


def _polygamma_near_zero(order: fmpq | None, _: Any) -> str | None:
    is_whole = natural(order) is not None
    return "polygamma(n, z + 1) - (-1)^n*factorial(n)/z^(n + 1)" if is_whole else None


def _polygamma_special(order: fmpq | None, z: fmpq | None) -> str | None:
    if natural(order) is None or z not in (fmpq(1), fmpq(1, 2)):
        return None
    if order == 0:
        return "-EulerGamma" if z == 1 else "-EulerGamma - 2*log(2)"
    value = "(-1)^(n + 1)*factorial(n)*zeta(n + 1)"
    return value if z == 1 else f"(2^(n + 1) - 1)*{value}"


def _polygamma_array(n: Any, z: Any) -> Any:
    if np.all(n == 0):
        return special.psi(z)
    is_plain = (np.imag(z) == 0) & (n == np.round(np.real(n))) & (np.real(n) >= 0)
    return np.where(is_plain, special.polygamma(np.real(n), np.real(z)), np.nan)


def _polygamma_of_order(name: str, order: int) -> Function:
    return Function(
        name,
        ("z",),
        lambda z: z.polygamma(order),
        lambda z: _polygamma_array(order, z),
        reach={"z": 1e300},
        undefined=at_gamma_pole,
        smooth_where=("z",),
        definition=f"polygamma({order}, z)",
        spread=("Sum", f"N^{order + 1}*({name}(N*z) - {int(not order)}*log(N))"),
    )


RECORDS = (
    Function(
        "gamma",
        ("z",),
        acb.gamma,
        special.gamma,
        latex=r"\Gamma\left(#1\right)",
        spellings={"mpmath": "mp.gamma({})"},
        undefined=at_gamma_pole,
        derivatives={"z": "gamma(z)*polygamma(0, z)"},
        poles=("z",),
        positive=True,
        recurrence=("z", "0"),
        rational=lambda z: _factorial(z - 1),
        values={"1/2": "sqrt(pi)"},
        asymptotics=(
            exactly("exp(loggamma(z))", "z", 2 / 3),
            exactly(laws.GAMMA_REFLECTION, "-z", 1 / 2),
            exactly("gamma(z + 1)/z", "1/z"),
        ),
        smooth_where=("z",),
        complement=lambda z: laws.GAMMA_REFLECTION,
        multiplication=laws.gamma_multiplication,
        alternative=laws.gamma_below_a_half,
        spread=("Product", "(2*pi)^((N - 1)/2)*N^(1/2 - N*z)*gamma(N*z)"),
    ),
    Function(
        "factorial",
        ("z",),
        lambda z: (z + 1).gamma(),
        lambda z: special.gamma(z + 1),
        latex=r"\left(#1\right)!",
        spellings={"mpmath": "mp.factorial({})"},
        undefined=lambda z: at_gamma_pole(z + 1),
        definition="gamma(z + 1)",
        rational=_factorial,
        smooth_where=("z + 1",),
    ),
    Function(
        "loggamma",
        ("z",),
        acb.lgamma,
        special.loggamma,
        latex=r"\log\Gamma\left(#1\right)",
        spellings={"mpmath": "mp.loggamma({})"},
        undefined=at_gamma_pole,
        cuts=(NEGATIVE,),
        derivatives={"z": "polygamma(0, z)"},
        poles=("z",),
        recurrence=("1", "log(z)"),
        values={"1": "0", "1/2": "log(pi)/2"},
        asymptotics=(
            Asymptotic("z", 2 / 3, _stirling),
            exactly("loggamma(z + 1) - log(z)", "1/z"),
        ),
        smooth_where=("z",),
    ),
    Function(
        "polygamma",
        ("n", "z"),
        lambda n, z: z.polygamma(n),
        _polygamma_array,
        latex=r"\psi^{(#1)}\left(#2\right)",
        spellings={"mpmath": "mp.polygamma({}, {})"},
        undefined=lambda n, z: natural(n) is not None and at_gamma_pole(z),
        poles=("z",),
        reach={"n": 1e3},
        cuts=(NEGATIVE,),
        cutless=lambda n, z: natural(n) is not None,
        derivatives={"z": "polygamma(n + 1, z)"},
        recurrence=("1", "(-1)^n*factorial(n)/z^(n + 1)"),
        recurs=lambda n, z: natural(n) is not None,
        special=_polygamma_special,
        asymptotics=(
            Asymptotic("z", 1 / 2, _polygamma_series),
            expanded(_polygamma_near_zero, "1/z"),
        ),
        smooth_where=("z",),
        complement=laws.polygamma_complement,
        multiplication=laws.polygamma_multiplication,
        alternative=laws.polygamma_value,
        laws=(laws.HURWITZ,),
    ),
    _polygamma_of_order("digamma", 0),
    _polygamma_of_order("trigamma", 1),
    Function(
        "beta",
        ("a", "b"),
        lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
        lambda a, b: special.gamma(a) * special.gamma(b) * special.rgamma(a + b),
        latex=r"\mathrm{B}\left(#1, #2\right)",
        undefined=lambda a, b: at_gamma_pole(a) or at_gamma_pole(b),
        definition="gamma(a)*gamma(b)/gamma(a + b)",
        smooth_where=("a", "b"),
    ),
    Function(
        "binomial",
        ("n", "k"),
        _binomial,
        special.binom,
        latex=r"\binom{#1}{#2}",
        undefined=lambda n, k: at_gamma_pole(n + 1) and 0 not in acb(k).sin_pi(),
        definition="gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))",
        provided=("n + 1",),
        continuous_in="n",
        poles=("n + 1",),
        derivatives={
            "n": "binomial(n, k)*(digamma(n + 1) - digamma(n - k + 1))",
            "k": "binomial(n, k)*(digamma(n - k + 1) - digamma(k + 1))",
        },
        rational=_choose,
        special=_falling,
        asymptotics=(
            exactly("gamma(n + 1)*gamma(k - n)*sin(pi*(k - n))/(pi*gamma(k + 1))", "k - n", 0.49),
            exactly("gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))", "n", 0.49),
        ),
        smooth_where=("n + 1", "k + 1", "n - k + 1"),
    ),
)
