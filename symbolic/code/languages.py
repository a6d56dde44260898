"""How each language spells a function. Every value in it is complex.

Adding 0i turns an imaginary part of −0 into +0, so that log(−x) takes its principal value.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from beltrami.symbolic.functions import NAMES


def _calls(language: str) -> dict[str, str]:
    """The functions of the table that a language has itself."""
    return {name: f.spellings[language] for name, f in NAMES.items() if language in f.spellings}


@dataclass(frozen=True)
class Language:
    """Patterns for `str.format`. In `entry`, i, j and the flat k count from 0; I, J from 1."""

    comment: str
    opening: str
    assign: str
    finish: str
    loop: str
    entry: tuple[str, str, str]
    array: str
    calls: Mapping[str, str]
    imaginary: str
    pi: str = "pi"
    power: str = "{}^{}"
    whole_power: str = "{}^{}"
    fraction: str = "{}/{}"
    end: str = ""
    declare: str = ""
    preamble: str = ""
    helpers_last: bool = False


def _python(prefix: str, **more: object) -> Language:
    return Language(
        comment="# {}",
        opening="def {name}({arguments}):",
        assign="{} = {}",
        finish="return {}",
        imaginary="1j",
        pi=f"{prefix}.pi",
        whole_power="{}**{}",
        **more,  # type: ignore[arg-type]
    )


LANGUAGES = {
    "numpy": _python(
        "np",
        preamble="import numpy as np",
        power="({} + 0j)**{}",
        loop="for step in range(int(np.max(np.real({})))):",
        entry=(
            "np.asarray({x}, complex)",
            "np.asarray({x}, complex)[..., {i}]",
            "np.asarray({x}, complex)[..., {i}, {j}]",
        ),
        array="np.stack(np.broadcast_arrays({entries}), -1).reshape(*zero.shape, {shape})",
        calls=_calls("numpy")
        # A loop runs equally long for all points of an array.
        | {
            "whole": "np.floor(np.max(np.real({})))",
            "below": "np.where(np.real({}) < np.real({}), {}, {})",
        },
    ),
    "mpmath": _python(
        "mp",
        preamble="import mpmath as mp",
        power="{}**{}",
        loop="for step in range(int(mp.re({}))):",
        entry=("mp.mpmathify({x})", "mp.mpmathify({x}[{i}])", "mp.matrix({x})[{i}, {j}]"),
        array="{nested}",
        fraction="mp.mpf({})/{}",
        calls=_calls("mpmath")
        | {"precision": "mp.mp.prec", "below": "({2} if mp.re({0}) < mp.re({1}) else {3})"}
        | {"hyper": "mp.hyper({}, {}, {})", "EulerGamma": "mp.euler", "Catalan": "mp.catalan"},
    ),
    "c": Language(
        comment="// {}",
        preamble="#include <complex.h>\n#include <math.h>",
        opening="{signature} {{",
        declare="double complex ",
        assign="{} = {};",
        finish="return {};",
        loop="for (double step = 1, steps = creal({}); step <= steps; step++) {{",
        end="}",
        entry=("{x}", "{x}[{i}]", "{x}[{k}]"),
        array="",
        imaginary="I",
        pi="3.14159265358979323846",
        power="cpow({} + 0.0*I, {})",
        whole_power="whole_power({}, {})",
        fraction="{}.0/{}.0",
        calls=_calls("c")
        | {"whole": "floor(creal({}))", "below": "(creal({}) < creal({}) ? {} : {})"},
    ),
    "julia": Language(
        comment="# {}",
        opening="function {name}({arguments})",
        assign="{} = {}",
        finish="return {}",
        loop="for step in 1:floor(Int, real({}))",
        end="end",
        entry=("complex(float({x}))", "complex(float({x}[{I}]))", "complex(float({x}[{I}, {J}]))"),
        array="reshape([{columns}], {shape})",
        imaginary="im",
        power="({} + 0.0im)^{}",
        calls=_calls("julia")
        | {"whole": "floor(real({}))", "below": "(real({}) < real({}) ? {} : {})"},
    ),
    "r": Language(
        comment="# {}",
        opening="{name} <- function({arguments}) {{",
        assign="{} <- {}",
        finish="{}",
        loop="for (step in seq_len(floor(Re({})))) {{",
        end="}",
        entry=("as.complex({x})", "as.complex({x}[{I}])", "as.complex({x}[{I}, {J}])"),
        array="array(c({columns}), c({shape}))",
        imaginary="1i",
        power="({} + 0i)^{}",
        calls=_calls("r")
        | {"whole": "floor(Re({}))", "below": "(if (Re({}) < Re({})) {} else {})"},
    ),
    "octave": Language(
        comment="% {}",
        opening="function result = {name}({arguments})",
        assign="{} = {};",
        finish="result = {};",
        loop="for step = 1:floor(real({}))",
        end="end",
        entry=("{x}", "{x}({I})", "{x}({I}, {J})"),
        array="reshape([{columns}], [{shape}, 1])",
        imaginary="1i",
        helpers_last=True,
        calls=_calls("octave")
        | {"whole": "floor(real({}))", "below": "merge(real({}) < real({}), {}, {})"},
    ),
}

C_WHOLE_POWER = """\
// z^n by squaring, which unlike cpow is exact for small n and right at z = 0.
static double complex whole_power(double complex z, double complex n) {
    double complex product = 1;
    for (long long k = creal(n); k > 0; k /= 2, z *= z)
        if (k % 2) product *= z;
    return product;
}"""
