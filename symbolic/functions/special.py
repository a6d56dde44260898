"""Error, zeta, Bessel, Legendre and hypergeometric functions."""

import math
from functools import cache
from typing import Any

import numpy as np
from beltrami.symbolic.functions import laws
from beltrami.symbolic.functions.record import (
    ABOVE_ONE,
    BELOW_MINUS_ONE,
    NEGATIVE,
    NO_BALL,
    Asymptotic,
    Function,
    at_gamma_pole,
    exactly,
    natural,
    polynomial,
    whole,
)
from flint import acb, acb_poly, fmpq, fmpq_poly
from scipy import special

MOST_TERMS = 10_000


def _erfc_series(n: int, _: Any) -> tuple[str, str]:
    """For a phase up to π/4, the error is at most the next term (DLMF 7.12.i)."""

    def term(j: int) -> str:
        return f"({(-1) ** j * math.prod(range(1, 2 * j, 2))}/{2**j})/z^{2 * j + 1}"

    scale = "exp(-z^2)/sqrt(pi)"
    return f"{scale}*({' + '.join(map(term, range(n)))})", f"{scale}*{term(n)}"


def _zeta_special(s: fmpq | None, a: fmpq | None) -> str | None:
    n = whole(s)
    if n is None or abs(n) > 100:
        return None
    if n <= 0:
        return polynomial(fmpq_poly.bernoulli_poly(1 - n) / (n - 1), "a")
    if n % 2 == 0 and a == 1:
        return f"({abs(fmpq.bernoulli(n)) / (2 * math.factorial(n))})*(2*pi)^{n}"
    return None


def _zeta_series(n: int, _: Any, a: fmpq | None) -> tuple[str, ...]:
    """The rest is at most (n + 1)^−σ·(1 + (n + 1)/(σ − 1)), for σ = Re s."""
    if a != 1:
        return ()
    head = " + ".join(f"{k}^(-s)" for k in range(1, n + 1))
    return head, f"{n + 1}^(-s)*(1 + {n + 1}/(re(s) - 1))"


def _polylog_special(s: fmpq | None, z: fmpq | None) -> str | None:
    if z == 0:
        return "0"
    if s is not None and s > 1 and z in (fmpq(1), fmpq(-1)):
        return "zeta(s)" if z == 1 else "(2^(1 - s) - 1)*zeta(s)"
    if s == 2 and z == fmpq(1, 2):
        return "pi^2/12 - log(2)^2/2"
    if s == 1:
        return "-log(1 - z)"
    if s is None or (n := natural(-s, 20)) is None:
        return None
    # Applying z·d/dz to p/(1 − z)^k gives z·(p′·(1 − z) + k·p)/(1 − z)^(k + 1).
    p = z_ = fmpq_poly([0, 1])
    for k in range(1, n + 1):
        p = z_ * (p.derivative() * (1 - z_) + k * p)
    return f"({polynomial(p, 'z')})/(1 - z)^{n + 1}"


def _dilogarithm(formula: str) -> Any:
    return lambda _, s, z: (formula,) if s == 2 else ()


def _legendre(degree: acb, z: acb) -> acb:
    if (n := whole(degree)) is None:
        return z.legendre_p(degree, 0)
    return acb_poly(fmpq_poly.legendre_p(max(n, -1 - n)).coeffs())(z)


def _legendre_special(degree: fmpq | None, z: fmpq | None) -> str | None:
    if (n := whole(degree)) is not None and abs(n) < 100:
        return polynomial(fmpq_poly.legendre_p(max(n, -1 - n)), "z")
    return "1" if z == 1 else None


def _hankel(n: int, w: str) -> tuple[str, str]:
    """Hankel's series Σ aₖ(ν)/wᵏ, and a bound on its error for |phase w| ≤ π (DLMF 10.40.iii)."""

    def term(k: int) -> str:
        return "".join(f"(4*nu^2 - {(2 * j - 1) ** 2})/{8 * j}*" for j in range(1, k + 1)) + (
            f"({w})^(-{k})"
        )

    growth = "exp(2*Abs(nu^2 - 1/4)/Abs(z))"
    return f"({' + '.join(map(term, range(n)))})", f"{2 * n + 2}*{growth}*{term(n)}"


def _waves(*waves: tuple[str, str]) -> Any:
    """The sum of scale·(Hankel's series in w), over pairs (scale, w)."""

    def terms(n: int, *_: Any) -> tuple[str, ...]:
        parts = [[f"{scale}*{x}" for x in _hankel(n, w)] for scale, w in waves]
        return " + ".join(main for main, _ in parts), *(error for _, error in parts)

    return terms


def _bessel(letter: str, derivative: str, *asymptotics: Asymptotic, **more: Any) -> Function:
    return Function(
        f"bessel{letter}",
        ("nu", "z"),
        lambda nu, z: getattr(z, f"bessel_{letter}")(nu),
        getattr(special, f"{letter}v"),
        latex=rf"{letter.upper()}_{{#1}}\left(#2\right)",
        spellings={"mpmath": f"mp.bessel{letter}({{}}, {{}})"},
        reach={"nu": 1e4},
        cuts=(NEGATIVE,),
        derivatives={"z": derivative},
        asymptotics=asymptotics,
        **more,
    )


# What J and I have in common.
_FIRST_KIND: dict[str, Any] = {
    "special": lambda nu, z: str(int(nu == 0)) if z == 0 and nu is not None and nu >= 0 else None,
    "cutless": lambda nu, z: whole(nu) is not None,
    "undefined": lambda nu, z: z == 0 and acb(nu).real < 0 and not acb(nu).contains_integer(),
}


def _besselk_near_zero(_: int, nu: fmpq | None, z: Any) -> tuple[str, str]:
    """By its series for order 0. For z > 0 and μ ≥ |Re ν|, |K_ν(z)| ≤ K_μ(z) ≤ Γ(μ)(2/z)^μ/2."""
    if nu == 0:
        return "-(log(z/2) + EulerGamma)*besseli(0, z)", "z^2/2"
    mu = "(Abs(re(nu)) + 1/64)"
    return "0", f"gamma({mu})*(2/z)^{mu}/2"


def _bessely_near_zero(_: int, nu: fmpq | None, z: Any) -> tuple[str, ...]:
    """By its series (DLMF 10.8.2) for order 0."""
    if nu == 0:
        return "2*(log(z/2) + EulerGamma)*besselj(0, z)/pi", "z^2/4"
    if whole(nu) is not None:
        return ()
    return (laws.BESSEL_SERIES["y"],)


def _hankel_function(kind: int, sign: str, unit: complex) -> Function:
    return Function(
        f"hankel{kind}",
        ("nu", "z"),
        lambda nu, z: z.bessel_j(nu) + unit * z.bessel_y(nu),
        getattr(special, f"hankel{kind}"),
        latex=rf"H^{{({kind})}}_{{#1}}\left(#2\right)",
        spellings={"mpmath": f"mp.hankel{kind}({{}}, {{}})"},
        undefined=lambda nu, z: z == 0,
        reach={"nu": 1e4},
        cuts=(NEGATIVE,),
        # It must never be an atom, since conjugation turns it into the other kind.
        definition=f"besselj(nu, z) {sign} I*bessely(nu, z)",
    )


def _hypergeometric(a: list[acb], b: list[acb], z: acb) -> acb:
    """A series that ends is a polynomial, even if a later term would divide by zero."""
    last = _last_term(a)
    if last is None or last > MOST_TERMS:
        return z.hypgeom(a, b) if len(a) <= len(b) + 1 or z == 0 else acb("nan")
    total = term = acb(1)
    for k in range(last):
        term *= z * math.prod(x + k for x in a) / math.prod(x + k for x in (*b, 1))
        total += term
    return total


def _last_term(a: Any) -> int | None:
    return min((n for x in a if (n := natural(-x)) is not None), default=None)


@cache
def hypergeometric(p: int, q: int) -> Function:
    """ₚF_q, which is written hyper([a, ...], [b, ...], z)."""
    a, b = [f"a{k}" for k in range(p)], [f"b{k}" for k in range(q)]
    raised = [f"[{', '.join(f'{x} + 1' for x in row)}]" for row in (a, b)]
    ratio = "".join(f"*{x}" for x in a) + "".join(f"/{x}" for x in b)
    slots = [f"#{k + 1}" for k in range(p + q + 1)]

    def undefined(*x: Any) -> bool:
        last, pole = _last_term(x[:p]), _last_term(x[p:-1])
        return pole is not None and (last is None or last > pole)

    return Function(
        f"hyper_{p}_{q}",
        (*a, *b, "z"),
        lambda *x: _hypergeometric(list(x[:p]), list(x[p:-1]), x[-1]),
        {(0, 1): special.hyp0f1, (1, 1): special.hyp1f1, (2, 1): special.hyp2f1}.get((p, q)),
        latex=rf"{{}}_{{{p}}}F_{{{q}}}\left({', '.join(slots[:p])}; {', '.join(slots[p:-1])}; "
        rf"{slots[-1]}\right)",
        undefined=undefined,
        poles=tuple(b),
        provided=tuple(b) if a else (),
        laws=laws.of_hypergeometric(a, b),
        reach=dict.fromkeys([*a, *b], 1e4),
        cuts=(ABOVE_ONE,) if p > q else (),
        derivatives={"z": f"hyper({raised[0]}, {raised[1]}, z){ratio}"},
        lowering=laws.HYPERGEOMETRIC.get((p, q), ""),
        special=lambda *known: "1" if known[-1] == 0 else None,
    )


def _regularized(a: list[acb], b: list[acb], z: acb) -> acb:
    if len(a) > len(b) + 1 and _last_term(a) is None and not z.is_zero():
        return NO_BALL
    return z.hypgeom(a, b, regularized=True)


@cache
def regularized(p: int, q: int) -> Function:
    """ₚF_q over the gamma function of each lower parameter, which is entire in them."""
    plain = hypergeometric(p, q)
    a, b = plain.arguments[:p], plain.arguments[p:-1]
    rows = [f"[{', '.join(row)}]" for row in (a, b)]
    raised = [f"[{', '.join(f'{x} + 1' for x in row)}]" for row in (a, b)]
    quotient = f"hyper({rows[0]}, {rows[1]}, z)" + "".join(f"/gamma({x})" for x in b)
    slope = f"hyper_regularized({raised[0]}, {raised[1]}, z)" + "".join(f"*{x}" for x in a)
    return Function(
        f"hyper_regularized_{p}_{q}",
        plain.arguments,
        lambda *x: _regularized(list(x[:p]), list(x[p:-1]), x[-1]),
        latex=plain.latex.replace("F_", r"\tilde{F}_"),
        reach=plain.reach,
        cuts=plain.cuts,
        definition=quotient,
        series=quotient,
        provided=b,
        derivatives={"z": slope},
    )


RECORDS = (
    Function(
        "erf",
        ("z",),
        acb.erf,
        special.erf,
        spellings={"mpmath": "mp.erf({})"},
        derivatives={"z": "2*exp(-z^2)/sqrt(pi)"},
        reflection="-erf(z)",
        values={"0": "0"},
        asymptotics=(exactly("1 - erfc(z)", "z", 1 / 4), exactly("erfc(-z) - 1", "-z", 1 / 4)),
        smooth_where=(),
        bounds=("-1", "1"),
        limits=("-1", "1"),
    ),
    Function(
        "erfc",
        ("z",),
        acb.erfc,
        special.erfc,
        spellings={"mpmath": "mp.erfc({})"},
        derivatives={"z": "-2*exp(-z^2)/sqrt(pi)"},
        definition="1 - erf(z)",
        asymptotics=(Asymptotic("z", 1 / 4, _erfc_series), exactly("2 - erfc(-z)", "-z", 1 / 4)),
        smooth_where=(),
        bounds=("0", "2"),
        limits=("2", "0"),
    ),
    Function(
        "zeta",
        ("s", "a"),
        acb.zeta,
        lambda s, a: special.zeta(s) if np.all(a == 1) else special.zeta(s, a),
        default=1,
        reach={"s": 1e5, "a": 1e5},
        latex=r"\zeta\left(#1, #2\right)",
        spellings={"mpmath": "mp.zeta({}, {})"},
        undefined=lambda s, a: s == 1 or (at_gamma_pole(a) and acb(s).real > 0),
        cuts=(NEGATIVE,),
        cutless=lambda s, a: whole(s) is not None,
        derivatives={"a": "-s*zeta(s + 1, a)"},
        recurrence=("1", "-a^(-s)"),
        special=_zeta_special,
        asymptotics=(Asymptotic("s", 1 / 4, _zeta_series),),
        alternative=laws.zeta_as_polygamma,
        poles=("s - 1", "a"),
        simple_pole=1,
        smooth_where=("s - 1", "a"),
        laws=(laws.RIEMANN,),
        spread=("Sum", "N^s*zeta(s, N*a)"),
    ),
    Function(
        "polylog",
        ("s", "z"),
        lambda s, z: z.polylog(s),
        lambda s, z: np.where(s == 2, special.spence(1 - z), np.nan),
        latex=r"\operatorname{Li}_{#1}\left(#2\right)",
        spellings={"mpmath": "mp.polylog({}, {})"},
        undefined=lambda s, z: z == 1 and acb(s).real <= 1,
        reach={"s": 1e3},
        cuts=(ABOVE_ONE,),
        derivatives={"z": "polylog(s - 1, z)/z"},
        special=_polylog_special,
        smooth_where=("1 - z",),
        asymptotics=(
            Asymptotic(
                "1/(1 - z)", 1, _dilogarithm("pi^2/6 - log(z)*log(1 - z) - polylog(2, 1 - z)")
            ),
            Asymptotic("-z", 1, _dilogarithm("-pi^2/6 - log(-z)^2/2 - polylog(2, 1/z)")),
        ),
    ),
    Function(
        "legendre",
        ("n", "z"),
        _legendre,
        special.eval_legendre,
        latex=r"P_{#1}\left(#2\right)",
        undefined=lambda n, z: z == -1 and not acb(n).contains_integer(),
        reach={"n": 200},
        cuts=(BELOW_MINUS_ONE,),
        cutless=lambda n, z: whole(n) is not None,
        derivatives={"z": "n*(z*legendre(n, z) - legendre(n - 1, z))/(z^2 - 1)"},
        special=_legendre_special,
        lowering="((2*n - 1)*z*legendre(n - 1, z) - (n - 1)*legendre(n - 2, z))/n",
        parities=("", "(-1)^n*legendre(n, -z)"),
        poles=("z + 1",),
        series="hyper([-n, n + 1], [1], (1 - z)/2)",
    ),
    _bessel(
        "j",
        "(besselj(nu - 1, z) - besselj(nu + 1, z))/2",
        Asymptotic(
            "z",
            0.49,
            _waves(
                ("exp(I*(z - nu*pi/2 - pi/4))/sqrt(2*pi*z)", "-I*z"),
                ("exp(-I*(z - nu*pi/2 - pi/4))/sqrt(2*pi*z)", "I*z"),
            ),
        ),
        exactly(laws.BESSEL_SERIES["j"], "1/z"),
        **_FIRST_KIND,
        **laws.of_bessel("j"),
    ),
    _bessel(
        "i",
        "(besseli(nu - 1, z) + besseli(nu + 1, z))/2",
        Asymptotic(
            "z",
            0,
            _waves(("exp(z)/sqrt(2*pi*z)", "-z"), ("I*exp(I*pi*nu - z)/sqrt(2*pi*z)", "z")),
        ),
        exactly(laws.BESSEL_SERIES["i"], "1/z"),
        **_FIRST_KIND,
        **laws.of_bessel("i"),
    ),
    _bessel(
        "k",
        "-(besselk(nu - 1, z) + besselk(nu + 1, z))/2",
        Asymptotic("z", 1 / 2, _waves(("sqrt(pi/(2*z))*exp(-z)", "z"))),
        Asymptotic("1/z", 0, _besselk_near_zero),
        undefined=lambda nu, z: z == 0,
        special=laws.besselk_special,
        **laws.of_bessel("k"),
    ),
    _bessel(
        "y",
        "(bessely(nu - 1, z) - bessely(nu + 1, z))/2",
        Asymptotic(
            "z",
            0.49,
            _waves(
                ("-I*exp(I*(z - nu*pi/2 - pi/4))/sqrt(2*pi*z)", "-I*z"),
                ("I*exp(-I*(z - nu*pi/2 - pi/4))/sqrt(2*pi*z)", "I*z"),
            ),
        ),
        Asymptotic("1/z", 1, _bessely_near_zero),
        # At the orders −1/2, −3/2, ... it is a multiple of J, and tends to 0.
        undefined=lambda nu, z: z == 0 and (acb(nu).real >= 0 or 0 not in acb(nu).cos_pi()),
        **laws.of_bessel("y"),
    ),
    _hankel_function(1, "+", 1j),
    _hankel_function(2, "-", -1j),
)
