"""Claims whose verdict turns on a part of their range, an edge, or a point that is left out."""

import pytest
from beltrami.proofs.claims import files
from beltrami.proofs.claims.runner import examine
from beltrami.symbolic.reading import Context
from formulas import own_claim

from beltrami import BeltramiError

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
    outcome = examine(own_claim(statement, where, seconds=30))[0]
    assert "fault" not in outcome.details
    return outcome.verdict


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


def test_a_derivative_does_not_reach_into_a_value():
    where = {"f": "function", "x": "real", "y": "real"}
    assert verdict("Subs(diff(f(x, y), x), y, x) == diff(f(x, x), x)", where) == "refuted"
    assert verdict("Subs(diff(x*y, x), y, x) == x", where) == "proved"


def outcome_of(tmp_path, text):
    (path := tmp_path / "claims.toml").write_text(text)
    *_, last = files.read(path, 20).claims.values()
    return examine(last)[0]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [("E(c*sin(c)) == exp(-1)", "undecided"), ("E(cos(c)) == exp(-1)", "proved")],
)
def test_an_expectation_must_converge_absolutely(tmp_path, statement, expected):
    text = f'[random]\nc = "cauchy(0, 1)"\n[[claim]]\nid = "a"\nstatement = "{statement}"'
    assert outcome_of(tmp_path, text).verdict == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("E(diff(u*m, m)) == m", "undecided"),
        ("diff(E(u*m), m) == m", "proved"),
        ("E(Subs(E(x*m), m, x)) == 1", "proved"),
    ],
)
def test_a_random_variable_is_not_caught_by_what_stands_around_it(tmp_path, statement, expected):
    text = f"""
        [where]
        m = "real(0, oo)"
        [random]
        u = "uniform(0, m)"
        x = "normal(1, 2)"
        [[claim]]
        id = "a"
        statement = "{statement}"
    """
    assert outcome_of(tmp_path, text).verdict == expected


@pytest.mark.slow
def test_a_step_says_nothing_where_it_is_undefined(tmp_path):
    """At a³ = 5 the series ends after its first term."""
    text = """
        [where]
        a = "real(1, 2)"
        [[claim]]
        id = "a"
        statement = "hyper([a^3 - 5], [a^3 - 5], 1) == E"
        steps = ["hyper([a^3 - 5], [a^3 - 5], 1) == E*gamma(a^3 - 5)/gamma(a^3 - 5)"]
    """
    assert outcome_of(tmp_path, text).verdict != "proved"


@pytest.mark.slow
def test_levi_civitas_connection_needs_no_skewness(tmp_path):
    text = """
        [where]
        m = "real"
        [model]
        density = "(x - m)^2*exp(-(x - m)^2/2)/sqrt(2*pi)"
        sample = { x = "real" }
        [[claim]]
        id = "a"
        statement = "connection(0, m, m, m) == 0"
    """
    assert outcome_of(tmp_path, text).verdict == "proved"


def test_an_order_term_does_not_pass_over_an_assumption():
    claim = own_claim("exp(-1/x) == O(x, (x, 0))", {"x": "real"}, ["x > 0"])
    assert examine(claim)[0].verdict == "undecided"


def test_a_strict_inequality_is_not_proved_from_almost_all_rotations():
    """It fails at −I."""
    assert verdict("tr(Q) > -2", {"Q": "orthogonal(2)"}) == "undecided"
    assert verdict("tr(Q) >= -2", {"Q": "orthogonal(2)"}) == "proved"


def test_an_arbitrary_function_may_be_zero():
    assert verdict("f(x)^2 > 0", {"f": "function", "x": "real"}) == "refuted"


def test_a_ratio_is_not_compared_with_itself():
    where = {"x": "vector(3)", "i": "integer(1, 3)"}
    assert verdict("proportional(x[i], 1, i)", where) == "undecided"


def test_two_random_variables_share_no_variable_of_integration(tmp_path):
    text = """
        [random]
        x = "normal(0, eye(2))"
        x_1 = "cauchy(0, 1)"
        [[claim]]
        id = "a"
        statement = "E(cos(x[1] - x_1)) == 1"
    """
    assert "x_1 is kept" in outcome_of(tmp_path, text).details["error"]


def test_an_order_term_does_not_pass_over_a_range():
    assert verdict("y == O(1, (x, oo))", {"x": POSITIVE, "y": "real(x, oo)"}) == "undecided"


@pytest.mark.slow
def test_a_claim_with_an_empty_range_is_of_no_use(tmp_path):
    text = """
        [[claim]]
        id = "small"
        statement = "Abs(200 - n) + k == 200 - n + k"
        where = { n = "integer(1, oo)", k = "integer(n, 200)" }
        [[claim]]
        id = "all"
        statement = "Abs(200 - n)*tr(A) == (200 - n)*tr(A)"
        where = { n = "integer(1, oo)", A = "matrix(n, n)" }
        uses = ["small"]
    """
    assert outcome_of(tmp_path, text).verdict in ("exact", "refuted")


@pytest.mark.parametrize(
    ("statement", "where", "expected"),
    [
        ("diff(t^2, (t, n + 3)) == 0", {"n": "integer(-1, oo)", "t": "real"}, "refuted"),
        ("diff(t^60, (t, 30*n)) > 0", {"n": "integer(1, 3)", "t": POSITIVE}, "exact"),
    ],
)
def test_no_value_of_a_size_is_taken_for_granted(statement, where, expected):
    assert verdict(statement, where) == expected


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"where": {"ϕ": "real", "φ": "real"}}, "read as one name"),
        ({"random": {"x": "normal(pi, 1)", "pi": "beta(1, 1)"}}, "pi is a constant"),
        ({"where": {"t": "real(0, pi)"}, "let": {"pi": "10"}}, "pi is a constant"),
    ],
)
def test_one_name_has_one_meaning(tables, message):
    with pytest.raises(BeltramiError, match=message):
        Context().extended(**tables)
