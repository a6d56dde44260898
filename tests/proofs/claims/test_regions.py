"""False claims that hold on the part of their range where the hunt starts."""

import pytest
from beltrami.proofs.claims.runner import examine
from formulas import own_claim

POSITIVE, NATURAL = "real(0, oo)", "integer(0, oo)"
FALSE = [
    ("Limit((10^n + x^n)^(1/n), n, oo) == 10", {"x": POSITIVE, "n": NATURAL}),
    ("Integral(1/(10 + a*cos(x)), (x, 0, pi)) == pi/sqrt(100 - a^2)", {"a": POSITIVE}),
    ("Integral(1/cos(x)^2, (x, 0, t)) == tan(t)", {"t": "real(0, 2)"}),
    ("Sum((-1)^k*x^(2*k + 1)/(2*k + 1), (k, 0, oo)) == atan(x)", {"x": "real(0, 6/5)"}),
    ("Integral(sin(n*x)*sin((2*m + 11)*x), (x, 0, pi)) == 0", {"n": NATURAL, "m": NATURAL}),
    (
        "diff(f(x, y), x, x, x)*diff(f(x, y), x, y, y) == diff(f(x, y), x, x, y)^2",
        {"f": "function", "x": "real", "y": "real"},
    ),
]
WITHOUT_A_VALUE = [
    ("Sum(bernoulli(k)*x^k/factorial(k), (k, 0, oo)) == x/(exp(x) - 1)", {"x": "real"}),
    ("im(harmonic(x, 1/2)) == 0", {"x": "real(-3, 3)"}),
    ("im(hyper([n, 1], [], x)) == 0", {"x": "real(-1, 1)", "n": "integer(-oo, 1)"}),
]
TRUE = [
    ("Limit(zeta(s, 1/2) - 1/(s - 1), s, 1) == EulerGamma + 2*log(2)", {}),
    ("Limit(trigamma(x) - 1/x^2, x, 0) == pi^2/6", {}),
    ("Limit(besselk(0, x) + log(x), x, 0) == log(2) - EulerGamma", {}),
    ("Limit(2*sqrt(n) - Sum(1/sqrt(k), (k, 1, n)), n, oo) == -zeta(1/2)", {}),
    ("betainc(a, 2, 0, 1) == 1/(a*(a + 1))", {"a": "real(-1, 1)"}),
]


def verdict(statement, where):
    return examine(own_claim(statement, where, seconds=30))[0].verdict


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "where"), FALSE)
def test_a_failure_on_a_part_of_the_range_is_found(statement, where):
    assert verdict(statement, where) == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "where"), WITHOUT_A_VALUE)
def test_a_region_without_a_value_keeps_a_claim_from_passing(statement, where):
    assert verdict(statement, where) == "undecided"


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "where"), TRUE)
def test_limits_at_poles_and_of_partial_sums(statement, where):
    assert verdict(statement, where) in ("proved", "numeric")
    assert verdict(f"{statement} + 10^-9", where) == "refuted"


@pytest.mark.parametrize(
    ("statement", "weak", "strict"),
    [
        ("log(exp(z)) == z", "im(z) >= -pi", "im(z) > -pi"),
        ("Integral(exp(-z*t), (t, 0, oo)) == 1/z", "re(z) >= 0", "re(z) > 0"),
    ],
)
def test_a_weak_assumption_claims_its_edge(statement, weak, strict):
    claims = (own_claim(statement, {"z": "complex"}, [r, "im(z) < 3"]) for r in (weak, strict))
    assert [examine(claim)[0].verdict for claim in claims] == ["refuted", "proved"]
