"""Statements on which one step of the checker could go wrong unseen. Each truth is by hand."""

import pytest
import sympy as sp
from beltrami.proofs.claims.runner import examine
from beltrami.symbolic import Model, closed_form, export, wirtinger
from formulas import own_claim

from beltrami import BeltramiError

pytestmark = pytest.mark.slow

WHERE = {"x": "real", "y": "real", "z": "complex", "p": "real(0, oo)", "u": "real(0, 1)"}
WHERE |= {"n": "integer(0, oo)", "a": "disc(1.1)"}

FALSE = {
    "on a small island": "sqrt(((x - 5)^2 + (y - 7)^2 + (p - 3)^2 - 1)^2)"
    " == (x - 5)^2 + (y - 7)^2 + (p - 3)^2 - 1",
    "at the size 3, counted from 0": "Subs(diff(sin(t), (t, n)), t, 0) >= 0",
    "a pole times 0": "factorial(Max(30 - n, 0) + 1) == (31 - n)*factorial(Max(30 - n, 0))",
    "a sawtooth beyond its period": "Sum(sin(k*p)/k, (k, 1, oo)) == (pi - p)/2",
    "a sum passes its bound very late": "Sum(1/k, (k, 1, n)) < 10",
    "a binomial coefficient is 0 at a pole of gamma": "Abs(binomial(200, n)) > 0",
    "and an integral then diverges": "Integral(exp(-t*binomial(200, n)^2), (t, 0, oo))"
    "*binomial(200, n)^2 == 1",
    "the whole path moves": "diff(Integral(conjugate(t), (t, 0, z)), z) == conjugate(z)",
    "a coefficient is tiny, not 0": "Integral(exp(-t) + (exp(1e-40) - 1)/t, (t, 1, oo)) == 1/E",
    "a slope hides a divergence": "Integral(diff(t + Sum(1/k, (k, 1, oo)), t), (t, 1, 2)) == 1",
    "a sum passes its bound late": "Sum(1/k, (k, 1, n)) < 8",
    "a polynomial of high odd degree": "Sum(x^k/factorial(k), (k, 0, n + 60)) > 0",
    "at one number": "Sum((x - 37/7)^2/(1 + (x - 37/7)^2)^k, (k, 0, oo)) == 1 + (x - 37/7)^2",
    "a slope across a path": "Integral(diff(conjugate(z), z), (z, 0, 1)) == 1",
    "on a cut at an irrational point": "sqrt(1/exp(z)) == 1/sqrt(exp(z))",
}
NOT_HOLDING = {
    "a pole on a region": "gamma(Max(30 - n, 0))^2 >= 0",
    "a slope is a pole times 0": "Min(30 - n, 0)*diff(zeta(Max(30 - n, 0), p), p) == 0",
    "a series from a negative index": "Sum(Max(-k, 0)*besselj(k, 1), (k, -2, oo)) == 0",
    "a series of integrals diverges": "Sum(Integral((t*a)^k, (t, 0, 1)), (k, 0, oo))"
    " == -log(1 - a)/a",
    "its terms stay above 0": "Sum(Integral((t/2)^k, (t, 0, 1)) + 1e-9, (k, 0, oo)) == 2*log(2)",
    "late terms are undefined": "Sum(digamma(30 - k) - digamma(30 - k), (k, 0, oo)) == 0",
}
TRUE = {
    "one point has a slope": "diff(Piecewise(((exp(x) - 1)/x, Ne(x, 0)), (1, True)), x) > 0",
    "an integrand jumps at a limit": "diff(Integral(0^(t^2), (t, 0, x)), x) == 0",
    "a step outlasts a period": "diff(zeta(u) + sin(p*u)/p, u) == diff(zeta(u), u) + cos(p*u)",
    "a ratio is very near 1": "Sum((1 - exp(-p - 1500))^k, (k, 0, oo)) == exp(p + 1500)",
    "a quotient is shifted": "gamma((n + 1)/(n + 2) + 1) == (n + 1)/(n + 2)*gamma((n + 1)/(n + 2))",
    "a curved phase is whole": "Sum(sin(pi*k^2) + 1/(k*3^k), (k, 1, oo)) == log(3/2)",
    "a frequency is many turns": "Sum(sin(pi*3^n*k) + 1/2^k, (k, 1, oo)) == 1",
    "a ratio is just below 1": "Sum(erf(p)^k, (k, 0, oo)) == 1/erfc(p)",
    "a jump moves": "diff(Integral(s*im(log(t - u)), (t, 0, 1), (s, 0, 1)), u) == pi/2",
    "the mass is off the grid": "Integral(exp(-((s - t)^2 + (s + t - 3000)^2)/2), (s, -oo, oo),"
    " (t, -oo, oo)) > 3",
    "a nested series peaks late": "Sum(Sum(2^(-j - k), (j, k, oo)) + exp(-(k - 200)^2/10),"
    " (k, 0, oo)) > 8",
    "an exact value is too long": "cosh(123456.789)^2 - sinh(123456.789)^2 + x^2 > 1/2",
    "doubles round onto a cut": "Integral(log(exp(-I*pi)*(s + t)), (s, 0, 1), (t, 0, 1))"
    " == 2*log(2) - 3/2 + I*pi",
    "doubles cancel": "Integral((1 - erf(s + t + 6))/erfc(s + t + 6), (s, 0, 1), (t, 0, 1)) == 1",
    "mass lies at 1e20": "Integral(exp(-s - t) + 1e20/(s + t + 1e20)^3, (s, 0, oo), (t, 0, oo))"
    " == 3/2",
    "a quotient converges slowly": "diff(x*Abs(x)^0.0001, x) == 1.0001*Abs(x)^0.0001",
    "a jump has no slope": "diff(conjugate(sqrt(conjugate(z))), z) == 1/(2*sqrt(z))",
    "Cauchy and Riemann": "Integral(diff(z^2, conjugate(z)), (z, 0, I)) == 0",
    "a rate is beyond doubles": "Sum(exp(-k*10^400), (k, 0, oo)) > 1/2",
}


def outcome(statement, assume=()):
    found = examine(own_claim(statement, WHERE, assume))[0]
    assert "fault" not in found.details
    return found


@pytest.mark.parametrize("statement", FALSE.values(), ids=FALSE)
def test_what_is_false_is_refuted(statement):
    assert outcome(statement).verdict == "refuted"


@pytest.mark.parametrize("statement", NOT_HOLDING.values(), ids=NOT_HOLDING)
def test_what_is_false_or_has_no_value_does_not_hold(statement):
    assert outcome(statement).verdict in ("refuted", "undecided")


@pytest.mark.parametrize("statement", TRUE.values(), ids=TRUE)
def test_what_is_true_is_not_refuted(statement):
    assert outcome(statement).verdict != "refuted"


@pytest.mark.parametrize(
    ("statement", "assume", "verdict"),
    [
        ("x + y > 30", ["10 < x < 11", "20 < y < 21"], "proved"),
        ("x + y > 30", ["(x - 10)^2 + (y - 20)^2 < 1"], "refuted"),
        ("Abs(z) < 10", ["Abs(z)*Abs(z - 30 - 20*I) < 30"], "refuted"),
        ("Abs(zeta(z)) > 1/10", ["0 < re(z) < 1"], "refuted"),
    ],
)
def test_a_small_region_of_the_assumptions_is_found(statement, assume, verdict):
    assert outcome(statement, assume).verdict == verdict


def test_no_closed_form_takes_a_negative_index_for_positive():
    k = sp.Symbol("k", integer=True)
    with pytest.raises(BeltramiError):
        closed_form(sp.Sum(sp.Max(-k, 0), (k, -3, sp.oo)))


@pytest.mark.parametrize(
    "statement",
    [
        "diff(Abs(x - 3)*(Abs(x + y - 6) - Abs(x - y)), x, y)"
        " == diff(Abs(x - 3)*(Abs(x + y - 6) - Abs(x - y)), y, x)",
        "(diff(sqrt(Abs((x - 37)*(y - 11))), x)*diff(sqrt(Abs((x - 37)*(y - 11))), y))^2 == 1/16",
        "diff(hyper([x^2 - 10], [2*x^2 - 20], y), y) == hyper([x^2 - 9], [2*x^2 - 19], y)/2",
    ],
)
def test_what_fails_at_one_corner_or_parameter_is_not_proved(statement):
    assert outcome(statement).verdict != "proved"


def test_a_kink_that_is_written_as_a_root_moves_too():
    """The metric of a location family is constant."""
    density = "3/8*exp(-sqrt((x - m)^2) - (x - m)/2)"
    model = Model({"m": "real"}, density=density, sample={"x": "real"})
    assert model.evaluate("connection", 0, at={"m": 1}) == pytest.approx(0, abs=1e-6)


def test_a_parameter_that_is_bound_does_not_stay_free_in_a_quantity():
    law = {"density": "r^k*exp(-r)/factorial(k)", "sample": {"k": "integer(0, oo)"}}
    model = Model({"r": "real(0, oo)"}, **law)
    claim = own_claim("Integral(jeffreys^2, (r, 1, 2)) == 1/r", {}, (), model)
    assert examine(claim)[0].verdict in ("refuted", "undecided")
    assert model.laplacian("Integral(jeffreys^2, (r, 1, 2))") == 0


def test_a_closed_form_has_its_own_value_at_a_kink():
    x, t = sp.symbols("x t", real=True)
    form = closed_form(sp.Integral(sp.Abs(x) * sp.exp(-sp.Abs(x) * t), (t, 0, sp.oo)))
    assert [form.subs(x, value) for value in (-2, 0, 3)] == [1, 0, 1]


def test_an_assumption_may_be_undefined_at_an_integer():
    where = {"n": "integer(0, 5)"}
    claim = own_claim("Sum(k, (k, 1, n)) == n*(n + 1)/2", where, ["1/n > 0"])
    assert examine(claim)[0].verdict == "proved"


def test_no_derivative_is_taken_by_a_complex_limit():
    t, z = sp.symbols("t z")
    with pytest.raises(BeltramiError, match="no formula"):
        wirtinger(sp.Integral(sp.conjugate(t), (t, 0, z)), z)


def test_a_density_that_is_off_the_grid_gives_no_metric():
    density = "exp(-(x - y)^2/2)*2/(sqrt(2*pi)*pi*cosh(x + y - m))"
    model = Model({"m": "real"}, density=density, sample={"x": "real", "y": "real"})
    with pytest.raises(BeltramiError, match="does not reach"):
        model.evaluate("metric", at={"m": 3000})


def test_a_pole_that_leaves_the_circle_in_a_narrow_range_gives_no_closed_form():
    spectrum = "Abs(1 - 2*exp(-100*(a - 37)^2)*exp(I*omega))^2*exp(a)"
    with pytest.raises(BeltramiError, match="no closed form"):
        _ = Model({"a": "real"}, real_spectrum=spectrum).metric


z, x = sp.Symbol("z"), sp.Symbol("x", real=True)


@pytest.mark.parametrize(
    "formula", [sp.arg(z), sp.Max(x, 1, -x), sp.log(sp.acos(z / 5) - 2), sp.binomial(z, 3)], ids=str
)
def test_exported_code_is_right_on_the_negative_axis(formula):
    names = {}
    exec(export(formula, "numpy"), names)
    for value in (-1, -3):
        expected = complex(formula.subs({z: value, x: value}))
        assert names["f"](value) == pytest.approx(expected, rel=1e-12)
