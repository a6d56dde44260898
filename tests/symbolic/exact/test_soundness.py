"""Random expressions against evaluation at points: what is certified must never be contradicted."""

import os

import sympy as sp
from beltrami.symbolic import Disc, Integers, Reals
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language.door import from_sympy
from formulas import counterexample, keyed, points, value_at
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import I, Rational, conjugate, cos, exp, log, oo, pi, sin, sqrt

from beltrami.errors import UnsupportedError

a, b = sp.symbols("a b")
x, y, t = sp.symbols("x y t", real=True)
n = sp.Symbol("n", integer=True)
EXAMPLES = settings(max_examples=int(os.environ.get("BELTRAMI_EXAMPLES", "60")))
HALF = Rational(1, 2)

discs = st.sampled_from([Disc(HALF), Disc(1), Disc(Rational(11, 10))])
intervals = st.sampled_from(
    [Reals(0, 1), Reals(-1, 1), Reals(0, oo), Reals(-oo, -1), Reals(), Reals(1, 3)]
)
counts = st.sampled_from([Integers(0, 1), Integers(-2, 3), Integers(1, oo)])
domains = st.fixed_dictionaries({a: discs, b: discs, x: intervals, y: intervals, n: counts}).map(
    keyed
)


def sums(*atoms):
    terms = st.builds(
        sp.Mul, st.sampled_from([1, -1, 2, -HALF]), *[st.sampled_from([1, *atoms])] * 2
    )
    return st.lists(terms, min_size=1, max_size=3).map(lambda parts: sp.Add(*parts))


real_sums = sums(x, y, n, a * conjugate(a), a + conjugate(a), cos(t), sqrt(x**2), exp(y), pi / 3)


@EXAMPLES
@given(st.lists(real_sums, min_size=6, max_size=6), domains, real_sums)
def test_a_certified_sign_holds_at_points(expressions, where, assumed):
    assume = (
        [from_sympy(sp.Gt(assumed, 0, evaluate=False))]
        if assumed.free_symbols and len(assumed.args) == 2
        else []
    )
    setting = Setting(where, assume)
    for e in (*expressions, expressions[0] * assumed):
        if sign := setting.field.signs.of(setting.value(e)):
            tried, relation = points(setting, e, simple=30, random=20), ">" if sign.strict else ">="
            assert counterexample(sign.direction * e, relation, 0, tried) is None


wave = exp(I * t)
factors = sums(a * wave, conjugate(b) / wave, x * cos(t), y * sin(t), wave)
periodic = st.one_of(
    st.builds(lambda f, g: f / g, factors, factors),
    st.builds(lambda f, g: f / sp.Abs(1 - g, evaluate=False) ** 2, factors, factors),
    st.builds(lambda f, g: f * log(1 + g) / (wave - a), factors, factors),
    st.builds(lambda f, g: log(sp.Abs(f, evaluate=False) ** 2) * log(1 - g), factors, factors),
)
powers = st.builds(
    lambda f, k, rate: f * t**k * exp(rate),
    sums(t, log(t), x, 1 - t),
    st.sampled_from([0, 1, -1, x, y - 1, HALF, a]),
    sums(t, t**2, x * t, y * t**2, I * t),
)
integrals = st.one_of(
    st.builds(sp.Integral, periodic, st.sampled_from([(t, -pi, pi), (t, 0, pi), (t, pi, -3 * pi)])),
    st.builds(
        sp.Integral,
        powers,
        st.sampled_from([(t, 0, 1), (t, 0, oo), (t, -oo, oo), (t, x, 2), (t, 2, y)]),
    ),
)


@EXAMPLES
@given(st.lists(integrals, min_size=4, max_size=4), domains)
def test_an_exact_integral_agrees_with_quadrature(cases, where):
    for integral in cases:
        setting = Setting(where)
        try:
            if integral.has(sp.zoo, sp.nan):
                continue
            form = setting.closed_form(integral)
        except (UnsupportedError, ZeroDivisionError):
            continue
        for point in points(setting, integral, random=2):
            exact, estimate = value_at(form, point, 64), value_at(integral, point, 64)
            if exact is not None and estimate is not None:
                gap = abs(exact - estimate).lower()
                assert gap <= 1e-6 * (1 + abs(exact).upper()), (integral, form, point)
