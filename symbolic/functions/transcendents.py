"""sinc, inverse functions of a reciprocal, and those of Airy, Tricomi, Legendre and Lambert."""

from typing import Any

import numpy as np
from beltrami.symbolic.functions.record import (
    ABOVE_ONE,
    NEGATIVE,
    NO_BALL,
    Cut,
    Function,
    exactly,
)
from flint import acb, fmpq
from scipy import special

# It starts at −32/87, just right of the branch point −1/e. A cut may be longer than it has to be.
LAMBERT_CUT = Cut(32, 87)
_ZETA = "2*z^(3/2)/3"


def _of_reciprocal(name: str, inner: str, undefined: Any, at_zero: complex = 0) -> Function:
    """inner(1/z). If it has a value at 0, that is `at_zero` times π/2, and it jumps there."""

    def ball(z: acb) -> acb:
        return acb.pi() * at_zero / 2 if at_zero and z == 0 else getattr(1 / z, inner)()

    def array(z: Any) -> Any:
        # A slight clockwise turn takes the principal side of a cut.
        value = getattr(np, f"arc{inner[1:]}")((1 - 1e-100j) / z)
        return np.where(z == 0, np.pi * at_zero / 2 if at_zero else np.nan, value)

    zero = {1: "pi/2", 1j: "I*pi/2"}.get(at_zero)
    more: dict[str, Any] = {"provided": ("Abs(z)",), "special": lambda z: zero if z == 0 else None}
    return Function(
        name,
        ("z",),
        ball,
        array,
        spellings={"mpmath": f"mp.{name}({{}})"},
        undefined=undefined,
        holomorphic=False,
        composite=True,
        definition=f"{inner}(1/z)",
        **(more if at_zero else {}),
    )


def _airy(letter: str, order: int, at_zero: str, **more: Any) -> Function:
    name, prime = f"airy{letter}i", "'" if order else ""
    return Function(
        f"{name}prime" if order else name,
        ("z",),
        lambda z: getattr(z, f"airy_{letter}i")(derivative=order),
        lambda z: special.airy(z + 0j)[2 * (letter == "b") + order],
        latex=rf"\operatorname{{{letter.upper()}i}}{prime}\left(#1\right)",
        spellings={"mpmath": f"mp.{name}({{}}, derivative={order})"},
        reach={"z": 1e100},
        derivatives={"z": f"z*{name}(z)" if order else f"{name}prime(z)"},
        values={"0": at_zero},
        smooth_where=(),
        **more,
    )


RECORDS = (
    Function(
        "sinc",
        ("z",),
        acb.sinc,
        lambda z: np.sinc(z / np.pi),
        spellings={"numpy": "np.sinc(({})/np.pi)", "mpmath": "mp.sinc({})"},
        definition="sin(z)/z",
        provided=("Abs(z)",),
        continuous_in="z",
        derivatives={"z": "-z*hyper([], [5/2], -z^2/4)/3"},
        reflection="sinc(z)",
        rational=lambda z: fmpq(1) if z == 0 else None,
    ),
    _of_reciprocal("acot", "atan", lambda z: z * z == -1, at_zero=1),
    _of_reciprocal("acoth", "atanh", lambda z: z * z == 1, at_zero=1j),
    _of_reciprocal("asec", "acos", lambda z: z == 0),
    _of_reciprocal("acsc", "asin", lambda z: z == 0),
    _airy(
        "a",
        0,
        "3^(-2/3)/gamma(2/3)",
        asymptotics=(exactly(f"sqrt(z/3)*besselk(1/3, {_ZETA})/pi", "z", 1 / 4),),
    ),
    _airy(
        "a",
        1,
        "-3^(-1/3)/gamma(1/3)",
        asymptotics=(exactly(f"-z*besselk(2/3, {_ZETA})/(pi*sqrt(3))", "z", 1 / 4),),
    ),
    _airy("b", 0, "3^(-1/6)/gamma(2/3)"),
    _airy("b", 1, "3^(1/6)/gamma(1/3)"),
    Function(
        "hyperu",
        ("a", "b", "z"),
        lambda a, b, z: NO_BALL if 0 in z else z.hypgeom_u(a, b),
        latex=r"U\left(#1, #2, #3\right)",
        spellings={"mpmath": "mp.hyperu({}, {}, {})"},
        reach={"a": 1e3, "b": 1e3},
        cuts=(NEGATIVE,),
        derivatives={"z": "-a*hyperu(a + 1, b + 1, z)"},
        special=lambda a, b, z: "1" if a == 0 else None,
    ),
    Function(
        "elliptic_k",
        ("z",),
        acb.elliptic_k,
        special.ellipk,
        latex=r"K\left(#1\right)",
        spellings={"mpmath": "mp.ellipk({})"},
        undefined=lambda z: z == 1,
        cuts=(ABOVE_ONE,),
        derivatives={"z": "(elliptic_e(z) - (1 - z)*elliptic_k(z))/(2*z*(1 - z))"},
        values={"0": "pi/2"},
        series="pi*hyper([1/2, 1/2], [1], z)/2",
        smooth_where=("1 - z",),
    ),
    Function(
        "elliptic_e",
        ("z",),
        acb.elliptic_e,
        special.ellipe,
        latex=r"E\left(#1\right)",
        spellings={"mpmath": "mp.ellipe({})"},
        cuts=(ABOVE_ONE,),
        derivatives={"z": "(elliptic_e(z) - elliptic_k(z))/(2*z)"},
        values={"0": "pi/2", "1": "1"},
        series="pi*hyper([-1/2, 1/2], [1], z)/2",
        smooth_where=("1 - z",),
    ),
    Function(
        "LambertW",
        ("z",),
        acb.lambertw,
        special.lambertw,
        aliases=("lambertw",),
        latex=r"W\left(#1\right)",
        spellings={"mpmath": "mp.lambertw({})"},
        cuts=(LAMBERT_CUT,),
        derivatives={"z": "exp(-LambertW(z))/(1 + LambertW(z))"},
        values={"0": "0", "E": "1"},
        smooth_where=("z + 1/3",),
    ),
)
