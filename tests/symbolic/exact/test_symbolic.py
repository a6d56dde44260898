"""The calculus and the zero test. A wrong "zero" is the worst fault that the package can have."""

import math

import mpmath
import pytest
import sympy as sp
from beltrami.symbolic import Disc, Integers, Reals, circle_mean, closed_form, wirtinger, zero_test
from beltrami.symbolic.exact.interpreter import Interpreter
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.notation import D
from formulas import counterexample, keyed, points
from hypothesis import given
from hypothesis import strategies as st
from sympy import Abs, I, Rational, conjugate, cos, exp, im, log, pi, re, sin, sqrt

from beltrami import BeltramiError, symbolic

a, b, c, z, w = sp.symbols("a b c z w")
x, y, t = sp.symbols("x y t", real=True)
n = sp.Symbol("n", integer=True)
DISCS = dict.fromkeys((a, b, c), Disc(1))
FUNCTIONS = [
    Abs(z),
    re(z**2) * im(z),
    conjugate(z) * log(1 + z),
    Abs(1 - z * conjugate(z) ** 2) ** 3,
    exp(I * Abs(z) ** 2) / z,
    conjugate(sqrt(z)) * z,
    sp.gamma(z + conjugate(z) / 2),
]


@pytest.mark.parametrize("f", FUNCTIONS, ids=str)
@pytest.mark.parametrize(("variable", "sign"), [(z, -1), (conjugate(z), 1)], ids=["z", "conj z"])
def test_wirtinger_derivatives_are_their_definition(f, variable, sign):
    plain = sp.lambdify(z, f, "mpmath")
    with mpmath.workdps(30):
        point = mpmath.mpc(0.5, 0.25)
        slopes = [mpmath.diff(lambda h, step=step: plain(point + h * step), 0) for step in (1, 1j)]
        expected = (slopes[0] + sign * 1j * slopes[1]) / 2
        for derivative in (wirtinger(f, variable), closed_form(D(f, variable))):
            assert abs(sp.lambdify(z, derivative, "mpmath")(point) - expected) < 1e-25


def test_wirtinger_where_sympy_gives_up():
    assert wirtinger(z, conjugate(z)) == 0
    assert wirtinger(Abs(z), z).subs(z, 7) == Rational(1, 2)
    with pytest.raises(BeltramiError, match="fresnels"):
        wirtinger(sp.fresnels(z), z)


@pytest.mark.parametrize(
    "f",
    [
        1 / Abs(1 - a * exp(-I * t)) ** 2,
        exp(3 * I * t) / Abs(1 - a * exp(-I * t)) ** 4,
        cos(t) ** 2 / ((exp(I * t) - a) * (1 - conjugate(b) * exp(I * t)) ** 3),
        Abs(1 - b * exp(I * t)) ** 2 / Abs(1 - a * exp(2 * I * t)) ** 2,
        1 / (5 - 4 * cos(t)),
        sin(t) ** 4,
    ],
    ids=str,
)
def test_circle_mean_against_quadrature(f):
    point = {a: Rational(1, 2) + I / 4, b: -I / 3}
    integrand = sp.lambdify((a, b, t), f, "numpy")
    values = [integrand(*map(complex, point.values()), k * math.tau / 200) for k in range(200)]
    assert complex(circle_mean(f, t, DISCS).subs(point)) == pytest.approx(sum(values) / 200, 1e-12)


@pytest.mark.parametrize("where", [{}, {a: Disc(Rational(101, 100))}])
def test_a_pole_that_may_cross_the_circle_is_refused(where):
    with pytest.raises(BeltramiError, match="not shown to avoid the circle"):
        circle_mean(1 / Abs(1 - a * exp(I * t)) ** 2, t, where)


@pytest.mark.parametrize("f", [1 / (1 - exp(I * t)), t, Abs(1 - exp(I * t) / 2), exp(I * t / 2)])
def test_other_means_are_refused(f):
    with pytest.raises(BeltramiError):
        circle_mean(f, t)


@pytest.mark.parametrize(
    ("e", "where"),
    [
        ((a * z**n + b * z ** (n - 1)) / z**n - a - b / z, {}),
        (
            Abs(1 - a * conjugate(b)) ** 2
            - Abs(a - b) ** 2
            - (1 - Abs(a) ** 2) * (1 - Abs(b) ** 2),
            {},
        ),
        (sin(z) ** 2 + cos(z) ** 2 - 1, {}),
        (sp.cosh(x) - 1 - 2 * sp.sinh(x / 2) ** 2, {}),
        (sqrt(z**2 + 1) ** 3 - (z**2 + 1) * sqrt(z**2 + 1), {}),
        (log(x * y) - log(x) - log(y), {x: Reals(0, 1), y: Reals(1, 5)}),
        (sqrt(x**2) + x, {x: Reals(-2, 0)}),
        (conjugate(log(1 - a)) - log(1 - conjugate(a)), DISCS),
        (sp.gamma(z + 2) - z * (z + 1) * sp.gamma(z), {}),
    ],
    ids=str,
)
def test_zero(e, where):
    assert zero_test(e, where).answer == "zero"


@pytest.mark.parametrize(
    ("e", "where"),
    [
        (Abs(a) ** 2 - a**2, DISCS),
        (log((1 - a) * (1 - b) * (1 - c)) - log(1 - a) - log(1 - b) - log(1 - c), {}),
        (log(x * y) - log(x) - log(y), {}),
        (sqrt(x**2) - x, {}),
        (sqrt(z**2) - z, {}),
        (sqrt(1 / x) - 1 / sqrt(x), {}),
        (log(exp(z)) - z, {}),
        (conjugate(log(x), evaluate=False) - log(x), {}),
        (conjugate(sqrt(x), evaluate=False) - sqrt(x), {}),
        ((x * y) ** t - x**t * y**t, {}),
        (exp(I * x) ** Rational(1, 3) - exp(I * x / 3), {}),
        (Abs(1 - x**2) - 1 + x**2, {x: Reals(0, Rational(101, 100))}),
        (a / (1 - a) - 1 / (1 - a) + 1 + Rational(1, 10**40), DISCS),
    ],
    ids=str,
)
def test_not_zero_comes_with_a_witness_that_sympy_confirms(e, where):
    decision = zero_test(e, where)
    assert decision.answer == "nonzero"
    assert abs(e.subs(decision.witness.point).evalf(60)) > 1e-45


@pytest.mark.parametrize(
    ("e", "where"),
    [
        (
            sp.polylog(x, sp.S(1) / 3)
            + sp.polylog(x, -sp.S(1) / 3)
            - 2 ** (1 - x) * sp.polylog(x, sp.S(1) / 9),
            {x: Reals(0, 1)},
        ),
        # These are defined nowhere, so they must not count as zero.
        (((x + 1) ** 2 - x**2 - 2 * x - 1) / (sin(x) ** 2 + cos(x) ** 2 - 1), {}),
        (((x + 1) ** 2 - x**2 - 2 * x - 1) / (sp.asin(x) + sp.acos(x) - pi / 2), {x: Reals(0, 1)}),
        (((x + 1) ** 2 - x**2 - 2 * x - 1) / (n**2 - n), {n: Integers(0, 1)}),
    ],
    ids=str,
)
def test_unknown(e, where):
    assert zero_test(e, where).answer == "unknown"


def test_an_unknown_function_is_refused():
    with pytest.raises(BeltramiError, match="cannot be part of a statement"):
        zero_test(sp.Function("f")(z))


def test_a_cancelled_factor_is_a_side_condition():
    assert zero_test((a**2 - b**2) / (a - b) - a - b, DISCS).conditions == (a - b,)
    assert zero_test((1 - a**2) / (1 - a) - 1 - a, DISCS).conditions == ()


FACTORS = [a - b, a - c, b - c, 1 - a * b, 1 - b * c, a, a + 2, b + c + 1]
products = st.lists(st.tuples(st.sampled_from(FACTORS), st.integers(-1, 1)), max_size=5).map(
    lambda pairs: sp.Mul(*(f**k for f, k in pairs))
)


@given(st.lists(products, min_size=1, max_size=4), products, st.booleans())
def test_taking_a_sum_apart_by_its_poles_agrees_with_sympy(terms, extra, spoil):
    terms = [*terms, -sp.factor(sp.together(sum(terms))), *[extra] * spoil]
    interpret = Interpreter({})
    assert vanishes(
        interpret.field.sum(interpret(from_sympy(term)) for term in terms), expand_below=-1
    ) == (not spoil)


leaves = st.sampled_from([a, x, y, sp.S(2), sp.S(-1), I, Rational(1, 2)])
unary = st.sampled_from([sqrt, log, exp, conjugate, re, Abs, lambda e: 1 / e, lambda e: e**y])
trees = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(lambda f, e: f(e), unary, inner),
        st.builds(sp.Add, inner, inner),
        st.builds(sp.Mul, inner, inner),
    ),
    max_leaves=5,
)


@given(st.lists(trees, min_size=8, max_size=8))
def test_a_closed_form_has_the_value_of_its_expression(expressions):
    """Splitting logarithms and roots must never change a branch."""
    where = {a: Disc(1), x: Reals(-3, -1), y: Reals(-1, 2)}
    for e in expressions:
        if e.has(sp.zoo, sp.nan, sp.arg, sp.atan2):
            continue
        try:
            form = closed_form(e, where)
        except ZeroDivisionError:
            continue
        tried = points(Setting(keyed(where)), a, x, y, random=6)
        assert counterexample(form, "==", e, tried) is None, (e, form)


def test_laplacian_uses_the_inverse_metric_the_right_way_round():
    """At real roots a transposed inverse gives −6 as well, so the point is complex."""
    metric, phi = symbolic.fisher_metric([a, b]), exp(symbolic.log_phi([a, b]))
    point = {a: Rational(1, 2), b: I / 3}
    for matrix, is_right in ((metric, True), (metric.T, False)):
        ratio = closed_form(symbolic.Kahler.of([a, b], matrix).laplacian(phi) / phi)
        assert (sp.simplify(ratio.subs(point)) == -6) == is_right


def test_riemannian_geometry_of_the_sphere():
    sphere = symbolic.Riemannian.of([x, y], sp.diag(1, sin(x) ** 2))
    assert closed_form(sphere.scalar_curvature()) == 2
    assert zero_test(sphere.laplacian(sin(x) * cos(y)) + 2 * sin(x) * cos(y)).answer == "zero"


def test_a_metric_that_is_not_kahler_has_torsion():
    geometry = symbolic.Kahler.of([z, w], sp.eye(2) * (1 + z * conjugate(z)))
    assert closed_form(geometry.torsion(1, 2, 2)) == conjugate(z)


def test_closed_forms_at_repeated_roots_and_short_series():
    half = Rational(1, 2)
    assert symbolic.autocovariance([half, half], 0) == (1 + half**2) / (1 - half**2) ** 3
    assert symbolic.log_likelihood([half, half], [0]) == -log(pi) - log(Rational(80, 27))
