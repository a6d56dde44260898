"""The functions that are not holomorphic: parts of a complex number, and the larger of two."""

from typing import Any

import numpy as np
from beltrami.symbolic.functions.record import NEGATIVE, Function
from flint import acb, fmpq

LANGUAGES = ("numpy", "mpmath", "c", "julia", "r", "octave")


def _part(name: str, ball: Any, array: Any, spelled: str = "", **more: Any) -> Function:
    """`spelled` has its name in each language, if they have it."""
    spellings = {x: f"{f}({{}})" for x, f in zip(LANGUAGES, spelled.split(), strict=False)}
    spellings |= more.pop("spellings", {})
    return Function(name, ("z",), ball, array, holomorphic=False, spellings=spellings, **more)


def _extreme(name: str, sign: str, pick: Any, array: Any) -> Function:
    return Function(
        name,
        ("a", "b"),
        lambda a, b: acb(getattr(a.real, pick.__name__)(b.real)),
        lambda a, b: array(np.real(a), np.real(b)),
        latex=rf"\{pick.__name__}\left(#1, #2\right)",
        holomorphic=False,
        real_only=True,
        kink="a - b",
        branches=("a", "b") if sign == "+" else ("b", "a"),
        definition=f"(a + b {sign} Abs(a - b))/2",
        rational=pick,
    )


RECORDS = (
    _part(
        "conjugate",
        acb.conjugate,
        np.conj,
        "np.conj mp.conj conj conj Conj conj",
        aliases=("conj",),
        latex=r"\overline{#1}",
        rational=lambda z: z,
    ),
    _part(
        "re",
        lambda z: acb(z.real),
        np.real,
        "np.real mp.re creal real Re real",
        aliases=("Re",),
        definition="(z + conjugate(z))/2",
        rational=lambda z: z,
    ),
    _part(
        "im",
        lambda z: acb(z.imag),
        np.imag,
        "np.imag mp.im cimag imag Im imag",
        aliases=("Im",),
        definition="(z - conjugate(z))/(2*I)",
        rational=lambda z: fmpq(0),
    ),
    _part(
        "Abs",
        lambda z: acb(abs(z)),
        np.abs,
        "np.abs abs cabs abs Mod abs",
        aliases=("abs",),
        latex=r"\left|#1\right|",
        kink="z",
        branches=("z", "-z"),
        definition="sqrt(z*conjugate(z))",
        rational=abs,
    ),
    _part(
        "sign",
        lambda z: z.sgn() if 0 not in z else acb("nan"),
        lambda z: z / np.abs(z),
        kink="z",
        undefined=lambda z: z == 0,
        branches=("1", "-1"),
        definition="z/Abs(z)",
        rational=lambda z: z / abs(z),
    ),
    _part(
        "arg",
        lambda z: acb(z.arg()) if 0 not in z else acb("nan"),
        np.angle,
        spellings={
            "numpy": "np.angle({} + 0j)",
            "mpmath": "mp.arg({})",
            "c": "carg({} + 0.0*I)",
            "julia": "angle({} + 0.0im)",
            "r": "Arg({} + 0i)",
            "octave": "arg({})",
        },
        cuts=(NEGATIVE,),
        undefined=lambda z: z == 0,
        definition="im(log(z))",
    ),
    _extreme("Max", "+", max, np.maximum),
    _extreme("Min", "-", min, np.minimum),
)
