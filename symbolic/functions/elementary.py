"""The exponential and the logarithm, and the circular and hyperbolic functions and inverses."""

from typing import Any

import numpy as np
from beltrami.symbolic.functions.record import (
    ABOVE_ONE,
    BELOW_MINUS_ONE,
    NEGATIVE,
    Cut,
    Function,
    exactly,
)
from flint import acb

REAL_CUTS, IMAGINARY_CUTS = (ABOVE_ONE, BELOW_MINUS_ONE), (Cut(1, 1j), Cut(1, -1j))
UNIT, HALF_TURN = ("-1", "1"), ("-pi/2", "pi/2")
ATAN, ATANH = "I*(log(1 - I*z) - log(1 + I*z))/2", "(log(1 + z) - log(1 - z))/2"
ASIN = "-I*log(I*z + sqrt(1 - z^2))"
ASINH, ACOSH = "log(z + sqrt(1 + z^2))", "log(z + sqrt(z - 1)*sqrt(z + 1))"


def _standard(name: str, derivative: str, *smooth_where: str, **more: Any) -> Function:
    """One that every language has. Adding 0i turns an imaginary part of −0 into +0."""
    long = f"arc{name[1:]}" if name.startswith("a") else name
    spellings = {
        "numpy": f"np.{long}({{}} + 0j)",
        "mpmath": f"mp.{name}({{}})",
        "c": f"c{name}({{}} + 0.0*I)",
        "julia": f"{name}({{}} + 0.0im)",
        "r": f"{name}({{}} + 0i)",
        "octave": f"{name}({{}})",
    } | more.pop("spellings", {})
    forms = getattr(acb, name), getattr(np, long)
    more |= {"spellings": spellings, "smooth_where": smooth_where}
    return Function(name, ("z",), *forms, derivatives={"z": derivative}, **more)


def _reciprocal(name: str, other: str, definition: str = "") -> Function:
    divisor = other.replace("tan", "sin")
    return Function(
        name,
        ("z",),
        getattr(acb, name),
        lambda z: 1 / getattr(np, other)(z),
        undefined=lambda z: z == 0 and other.startswith(("sin", "tan")),
        smooth_where=(f"{divisor}(z)^2",),
        definition=definition or f"1/{other}(z)",
    )


RECORDS = (
    _standard("exp", "exp(z)", latex=r"e^{#1}", limits=("0", "")),
    _standard("log", "1/z", "z", aliases=("ln",), cuts=(NEGATIVE,), undefined=lambda z: z == 0),
    _standard(
        "sqrt", "1/(2*sqrt(z))", "z", latex=r"\sqrt{#1}", cuts=(NEGATIVE,), definition="z^(1/2)"
    ),
    _standard("sin", "cos(z)", definition="(exp(I*z) - exp(-I*z))/(2*I)", bounds=UNIT),
    _standard("cos", "-sin(z)", definition="(exp(I*z) + exp(-I*z))/2", bounds=UNIT),
    _standard("tan", "1/cos(z)^2", "cos(z)^2", definition="sin(z)/cos(z)"),
    _standard("sinh", "cosh(z)", definition="(exp(z) - exp(-z))/2"),
    _standard("cosh", "sinh(z)", definition="(exp(z) + exp(-z))/2"),
    _standard("tanh", "sech(z)^2", definition="sinh(z)/cosh(z)", bounds=UNIT, limits=UNIT),
    _reciprocal("cot", "tan", definition="cos(z)/sin(z)"),
    _reciprocal("coth", "tanh", definition="cosh(z)/sinh(z)"),
    _reciprocal("sec", "cos"),
    _reciprocal("csc", "sin"),
    _reciprocal("sech", "cosh"),
    _reciprocal("csch", "sinh"),
    _standard(
        "asin",
        "1/sqrt(1 - z^2)",
        "1 - z^2",
        cuts=REAL_CUTS,
        reflection="-asin(z)",
        values={"0": "0", "1/2": "pi/6", "sqrt(1/2)": "pi/4", "sqrt(3/4)": "pi/3", "1": "pi/2"},
        asymptotics=(exactly(ASIN),),
        alternative=lambda z: ASIN,
    ),
    _standard(
        "acos",
        "-1/sqrt(1 - z^2)",
        "1 - z^2",
        cuts=REAL_CUTS,
        reflection="pi - acos(z)",
        values={"0": "pi/2", "1/2": "pi/3", "sqrt(1/2)": "pi/4", "sqrt(3/4)": "pi/6", "1": "0"},
        asymptotics=(exactly("pi/2 - asin(z)"),),
        alternative=lambda z: "pi/2 - asin(z)",
    ),
    _standard(
        "atan",
        "1/(1 + z^2)",
        cuts=IMAGINARY_CUTS,
        undefined=lambda z: z * z == -1,
        reflection="-atan(z)",
        values={"0": "0", "sqrt(1/3)": "pi/6", "1": "pi/4", "sqrt(3)": "pi/3"},
        asymptotics=(
            exactly("pi/2 - atan(1/z)", "z", 0.49),
            exactly("-pi/2 - atan(1/z)", "-z", 0.49),
            exactly(ATAN),
        ),
        alternative=lambda z: ATAN,
        bounds=HALF_TURN,
        limits=HALF_TURN,
    ),
    _standard(
        "asinh",
        "1/sqrt(1 + z^2)",
        cuts=IMAGINARY_CUTS,
        reflection="-asinh(z)",
        values={"0": "0", "1": "log(1 + sqrt(2))"},
        asymptotics=(exactly("-asinh(-z)", "-z", 0.49), exactly(ASINH)),
        alternative=lambda z: ASINH,
    ),
    _standard(
        "acosh",
        "1/(sqrt(z - 1)*sqrt(z + 1))",
        "z - 1",
        cuts=(Cut(-1, 1),),
        values={"1": "0", "0": "I*pi/2", "-1": "I*pi"},
        asymptotics=(exactly(ACOSH),),
        alternative=lambda z: ACOSH,
        # R's own may have a negative real part.
        spellings={"r": "(2*log(sqrt(({0} + 1)/2 + 0i) + sqrt(({0} - 1)/2 + 0i)))"},
    ),
    _standard(
        "atanh",
        "1/(1 - z^2)",
        "1 - z^2",
        cuts=REAL_CUTS,
        undefined=lambda z: z * z == 1,
        reflection="-atanh(z)",
        values={"0": "0"},
        asymptotics=(exactly(ATANH),),
        alternative=lambda z: ATANH,
    ),
)
