"""Incomplete gamma and beta functions, and the integrals of their kind."""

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
    natural,
    whole,
)
from flint import acb, arb, fmpq
from scipy import special

_LOWER_SERIES = "z^s*hyper([s], [s + 1], -z)/s"


def _diverges_at_zero(s: Any, z: Any) -> bool:
    """Whether ∫ t^(s − 1) dt does, and ends there."""
    return bool(z == 0 and acb(s).real <= 0)


def _lower(s: acb, z: acb) -> acb:
    return z.gamma_lower(s) if 0 not in z or s.real > 0 else NO_BALL


def _upper(s: acb, z: acb) -> acb:
    if 0 in z:
        return s.gamma() - z.gamma_lower(s) if s.real > 0 else NO_BALL
    return z.gamma_upper(s)


def _upper_special(s: fmpq | None, z: fmpq | None) -> str | None:
    if z == 0:
        return "gamma(s)" if s is None or s > 0 else None
    return "exp(-z)" if s == 1 else "sqrt(pi)*erfc(sqrt(z))" if s == fmpq(1, 2) else None


def _upper_series(n: int, *_: Any) -> tuple[str, str]:
    """By parts, the rest is the next term times ∫ (1 + t/z)^(s − 1 − n)·exp(−t) dt.

    For a phase up to 3π/4, |1 + t/z| ≥ 1/√2 and |log(1 + t/z)| ≤ √2·t/|z|. With |z| > 4|s − 1|,
    the integral is then below 2^(n/2 + 1).
    """

    def term(k: int) -> str:
        return "".join(f"(s - {j})*" for j in range(1, k + 1)) + f"z^(-{k})"

    scale = "z^(s - 1)*exp(-z)"
    return f"{scale}*({' + '.join(map(term, range(n)))})", f"{2 ** (n // 2 + 2)}*{scale}*{term(n)}"


def _upper_near_zero(_: int, s: fmpq | None, z: Any) -> tuple[str]:
    if s == 0:
        return ("z*hyper([1, 1], [2, 2], -z) - EulerGamma - log(z)",)
    return (f"gamma(s) - {_LOWER_SERIES}",)


def _expint(nu: acb, z: acb) -> acb:
    if 0 in z:
        return 1 / (nu - 1) if z == 0 and nu.real > 1 else NO_BALL
    return z.expint(nu)


def _expint_array(nu: Any, z: Any) -> Any:
    is_whole = (nu == np.round(np.real(nu))) & (np.real(nu) >= 0)
    return np.where(is_whole, special.expn(np.real(nu).astype(int), z), np.nan)


def _beta_between(a: acb, b: acb, x1: acb, x2: acb) -> acb:
    """At an end that is exactly 0 or 1, it is continued in a and b, as the beta function is."""

    def from_zero(x: acb) -> acb:
        if x in (0, 1):
            return _complete(a, b) if x == 1 else acb(0)
        is_near_a_pole = (0 in x and not a.real > 0) or (1 in x and not b.real > 0)
        return NO_BALL if is_near_a_pole else x.beta_lower(a, b)

    return from_zero(x2) - from_zero(x1) if a.gamma().is_finite() else NO_BALL


def _complete(a: acb, b: acb) -> acb:
    return a.gamma() * b.gamma() * (a + b).rgamma()


def _beta_has_a_pole(a: Any, b: Any, *ends: Any) -> bool:
    return any((x == 0 and at_gamma_pole(a)) or (x == 1 and at_gamma_pole(b)) for x in ends)


def _beta_special(a: Any, b: Any, x1: fmpq | None, x2: fmpq | None) -> str | None:
    if any(s is not None and s <= 0 for s in (a, b)):
        return None
    if x1 is not None and x1 == x2:
        return "0"
    if x1 == 0 and x2 == 1:
        return "beta(a, b)"
    if (m := natural(a, 20)) and (n := natural(b, 20)):
        steps = ((fmpq((-1) ** j * math.comb(n - 1, j), m + j), m + j) for j in range(n))
        return " + ".join(f"({c})*(x2^{k} - x1^{k})" for c, k in steps)
    return None


def _beta_share(a: Any, b: Any, x1: Any, x2: Any) -> Any:
    return special.betainc(a, b, x2) - special.betainc(a, b, x1)


def _erfi_series(n: int, _: Any) -> tuple[str, str]:
    """It is scale·∫ exp(−u)/√(1 − v) du up to z², for v = u/z².

    After n terms in v, the rest of the root is at most vⁿ/√(1 − v). Split the range at v = 1/2.
    """
    scale = "exp(z^2)/(sqrt(pi)*z)"
    terms = (f"({math.prod(range(1, 2 * j, 2))}/{2**j})/z^{2 * j}" for j in range(n))
    most = 2 ** (n + 2) * math.factorial(n + 1)
    return f"{scale}*({' + '.join(terms)})", f"{most}*{scale}/z^{2 * n}"


def _erfinv(z: acb) -> acb:
    return acb(arb.erfinv(z.real)) if abs(z.real) < 1 else NO_BALL


RECORDS = (
    Function(
        "lowergamma",
        ("s", "z"),
        _lower,
        lambda s, z: special.gammainc(s, z) * np.where(s > 0, special.gamma(s), np.nan),
        latex=r"\gamma\left(#1, #2\right)",
        spellings={"mpmath": "mp.gammainc({}, 0, {})"},
        undefined=lambda s, z: at_gamma_pole(s) or _diverges_at_zero(s, z),
        reach={"s": 1e4},
        cuts=(NEGATIVE,),
        cutless=lambda s, z: whole(s) is not None,
        definition="gamma(s) - uppergamma(s, z)",
        derivatives={"z": "z^(s - 1)*exp(-z)"},
        asymptotics=(exactly(_LOWER_SERIES, "1/z"),),
    ),
    Function(
        "uppergamma",
        ("s", "z"),
        _upper,
        lambda s, z: special.gammaincc(s, z) * np.where(s > 0, special.gamma(s), np.nan),
        latex=r"\Gamma\left(#1, #2\right)",
        spellings={"mpmath": "mp.gammainc({}, {})"},
        undefined=_diverges_at_zero,
        reach={"s": 1e4},
        cuts=(NEGATIVE,),
        cutless=lambda s, z: bool(natural(s)),
        derivatives={"z": "-z^(s - 1)*exp(-z)"},
        recurrence=("s", "z^s*exp(-z)"),
        stepped=0,
        smooth_where=("z",),
        special=_upper_special,
        asymptotics=(
            Asymptotic("z/(1 + Abs(s))", 3 / 4, _upper_series),
            Asymptotic("1/z", 1, _upper_near_zero),
        ),
    ),
    Function(
        "expint",
        ("nu", "z"),
        _expint,
        _expint_array,
        latex=r"E_{#1}\left(#2\right)",
        spellings={"mpmath": "mp.expint({}, {})"},
        undefined=lambda nu, z: _diverges_at_zero(nu - 1, z),
        reach={"nu": 1e4},
        cuts=(NEGATIVE,),
        definition="z^(nu - 1)*uppergamma(1 - nu, z)",
        provided=("Abs(z)",),
        derivatives={"z": "-expint(nu - 1, z)"},
        special=lambda nu, z: "1/(nu - 1)" if z == 0 and (nu is None or nu > 1) else None,
    ),
    Function(
        "Ei",
        ("z",),
        acb.ei,
        lambda z: np.where(np.imag(z) == 0, special.expi(np.real(z)), special.expi(z)),
        spellings={"mpmath": "mp.ei({})"},
        undefined=lambda z: z == 0,
        # On its cut it is real, which is the mean of the two sides.
        holomorphic=False,
        composite=True,
        definition="EulerGamma + (log(z) - log(1/z))/2 + z*hyper([1, 1], [2, 2], z)",
        derivatives={"z": "exp(z)/z"},
        asymptotics=(exactly("-uppergamma(0, -z)", "-z", 0),),
    ),
    Function(
        "Si",
        ("z",),
        acb.si,
        lambda z: special.sici(z)[0],
        spellings={"mpmath": "mp.si({})"},
        derivatives={"z": "sinc(z)"},
        reflection="-Si(z)",
        values={"0": "0"},
        asymptotics=(
            exactly("pi/2 + (uppergamma(0, I*z) - uppergamma(0, -I*z))/(2*I)", "z", 1 / 5),
            exactly("-Si(-z)", "-z", 1 / 5),
        ),
        smooth_where=(),
    ),
    Function(
        "Ci",
        ("z",),
        acb.ci,
        lambda z: special.sici(z)[1],
        spellings={"mpmath": "mp.ci({})"},
        undefined=lambda z: z == 0,
        cuts=(NEGATIVE,),
        derivatives={"z": "cos(z)/z"},
        asymptotics=(
            exactly("-(uppergamma(0, I*z) + uppergamma(0, -I*z))/2", "z", 1 / 5),
            exactly("EulerGamma + log(z) - z^2*hyper([1, 1], [2, 2, 3/2], -z^2/4)/4", "1/z"),
        ),
    ),
    Function(
        "betainc",
        ("a", "b", "x1", "x2"),
        _beta_between,
        lambda a, b, x1, x2: _beta_share(a, b, x1, x2) * special.beta(a, b),
        latex=r"\mathrm{B}_{(#3, #4)}\left(#1, #2\right)",
        spellings={"mpmath": "mp.betainc({}, {}, {}, {})"},
        undefined=_beta_has_a_pole,
        reach={"a": 1e4, "b": 1e4},
        holomorphic=False,
        composite=True,
        definition="(x2^a*hyper([a, 1 - b], [a + 1], x2) - x1^a*hyper([a, 1 - b], [a + 1], x1))/a",
        derivatives={"x1": "-x1^(a - 1)*(1 - x1)^(b - 1)", "x2": "x2^(a - 1)*(1 - x2)^(b - 1)"},
        special=_beta_special,
    ),
    Function(
        "betainc_regularized",
        ("a", "b", "x1", "x2"),
        lambda a, b, x1, x2: _beta_between(a, b, x1, x2) / _complete(a, b),
        _beta_share,
        latex=r"I_{(#3, #4)}\left(#1, #2\right)",
        spellings={"mpmath": "mp.betainc({}, {}, {}, {}, regularized=True)"},
        undefined=_beta_has_a_pole,
        reach={"a": 1e4, "b": 1e4},
        holomorphic=False,
        composite=True,
        definition="betainc(a, b, x1, x2)/beta(a, b)",
    ),
    Function(
        "erfi",
        ("z",),
        acb.erfi,
        special.erfi,
        spellings={"mpmath": "mp.erfi({})"},
        definition="-I*erf(I*z)",
        derivatives={"z": "2*exp(z^2)/sqrt(pi)"},
        asymptotics=(Asymptotic("z", 0, _erfi_series), exactly("-erfi(-z)", "-z", 0)),
        smooth_where=(),
    ),
    Function(
        "erfinv",
        ("z",),
        _erfinv,
        lambda z: special.erfinv(np.where(np.imag(z) == 0, np.real(z), np.nan)),
        latex=r"\operatorname{erf}^{-1}\left(#1\right)",
        spellings={"mpmath": "mp.erfinv(mp.re({}))"},
        undefined=lambda z: abs(acb(z)) >= 1,
        real_only=True,
        holomorphic=False,
        derivatives={"z": "sqrt(pi)*exp(erfinv(z)^2)/2"},
        reflection="-erfinv(z)",
        values={"0": "0"},
    ),
)
