"""Functions of real numbers that jump. None has a derivative, which would be wrong at a jump."""

from typing import Any

import numpy as np
from beltrami.symbolic.functions.record import NO_BALL, Asymptotic, Function
from flint import acb, arb, fmpq


def _real(name: str, arguments: str, ball: Any, array: Any, **more: Any) -> Function:
    return Function(
        name,
        tuple(arguments.split()),
        lambda *z: acb(ball(*(x.real for x in z))),
        lambda *z: array(*(np.where(np.imag(x) == 0, np.real(x), np.nan) for x in z)),
        real_only=True,
        holomorphic=False,
        **more,
    )


def _heaviside(x: arb) -> arb:
    return (x.sgn() + 1) / 2


def _remainder(a: fmpq, b: fmpq) -> fmpq:
    return a - b * (a / b).floor()


def _angle(y: arb, x: arb) -> acb:
    return NO_BALL if 0 in x and 0 in y else acb(acb(x, y).arg())


RECORDS = (
    _real(
        "floor",
        "z",
        arb.floor,
        np.floor,
        latex=r"\left\lfloor #1\right\rfloor",
        spellings={
            "numpy": "(np.floor(np.real({})) + 0j)",
            "mpmath": "mp.floor({})",
            "c": "floor(creal({}))",
            "julia": "floor(real({}))",
            "r": "floor(Re({}))",
            "octave": "floor(real({}))",
        },
        kink="sin(pi*z)",
        rational=lambda z: fmpq(z.floor()),
        asymptotics=tuple(Asymptotic(z, 0, lambda *_: ("z - 1/2", "1/2")) for z in ("z", "-z")),
    ),
    _real(
        "ceiling",
        "z",
        arb.ceil,
        np.ceil,
        aliases=("ceil",),
        latex=r"\left\lceil #1\right\rceil",
        kink="sin(pi*z)",
        definition="-floor(-z)",
        rational=lambda z: fmpq(z.ceil()),
    ),
    _real(
        "frac",
        "z",
        lambda x: x - x.floor(),
        lambda x: x - np.floor(x),
        kink="sin(pi*z)",
        definition="z - floor(z)",
        rational=lambda z: z - z.floor(),
    ),
    _real(
        "Mod",
        "a b",
        lambda a, b: a - b * (a / b).floor(),
        np.mod,
        latex=r"\left(#1\right) \bmod \left(#2\right)",
        undefined=lambda a, b: b == 0,
        kink="sin(pi*a/b)",
        definition="a - b*floor(a/b)",
        rational=_remainder,
    ),
    _real(
        "Heaviside",
        "z",
        _heaviside,
        lambda x: np.heaviside(x, 0.5),
        latex=r"\theta\left(#1\right)",
        spellings={
            "numpy": "(np.heaviside(np.real({}), 0.5) + 0j)",
            "mpmath": "((mp.sign({}) + 1)/2)",
        },
        kink="z",
        branches=("1", "0"),
        rational=lambda z: fmpq(1, 2) if z == 0 else fmpq(int(z > 0)),
        asymptotics=(
            Asymptotic("z", 0, lambda *_: ("1",)),
            Asymptotic("-z", 0, lambda *_: ("0",)),
            Asymptotic("1/z", 0, lambda *_: ("1",)),
            Asymptotic("-1/z", 0, lambda *_: ("0",)),
        ),
    ),
    _real(
        "atan2",
        "y x",
        _angle,
        lambda y, x: np.arctan2(y + 0.0, x),  # which turns −0 into +0
        undefined=lambda y, x: y == 0 and x == 0,
        composite=True,
        definition="arg(x + I*y)",
    ),
)
