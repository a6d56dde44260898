"""The scorer, on values whose scores can be worked out by hand."""

import numpy as np
import pytest
from beltrami.proofs import CATALOGUE
from beltrami.proofs.validation.score import EPS, Case, Precision, judge, sensitivity, tolerance
from beltrami.proofs.validation.targets import Fault

EIGENVALUE, METRIC, JEFFREYS = (
    CATALOGUE[x] for x in ("helgason_eigenvalue", "fisher_metric", "log_jeffreys")
)
# λ = −s² at m = 1, with |λ| = 9 and |s ∂λ/∂s| = 18.
POINT, UNIT = (np.array([3.0]),), 27 * EPS


def score(got, entry=EIGENVALUE, point=POINT, inputs=0.0, **options):
    return judge(
        entry,
        point,
        got if isinstance(got, Fault) else np.array(got, complex),
        Precision(EPS, inputs),
        **options,
    )


@pytest.mark.parametrize(
    ("name", "point", "expected"),
    [
        ("helgason_eigenvalue", POINT, 18),
        ("helgason_eigenvalue", (np.array([3 + 4j]),), 2 * 5 * (3 + 4)),
        ("conical_p", (0.0, 1.0), 1 / 8),
        ("autocovariance", (np.array([0.5]), 1), 10 / 9),
        # |y| = 5, and each of y₁₁, y₂₂ and the pair y₁₂ moves it: 6 + 6 + 2.
        (
            "power_function",
            (np.array([0.0, 1.0]), np.array([[2.0, 1], [1, 3]])),
            14 + 5 * np.log(5),
        ),
        ("wishart_logpdf", (np.array([[2.0]]), 1e15), 0),  # beyond the fast layer
    ],
)
def test_sensitivity(name, point, expected):
    assert sensitivity(CATALOGUE[name], point) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("direction", [1, -1, 1j])
def test_the_line_between_pass_and_fail(direction):
    assert score(-9 + direction * 900 * UNIT).score == pytest.approx(900, rel=0.03)
    assert score(-9 + direction * 900 * UNIT).passed
    assert not score(-9 + direction * 1100 * UNIT).passed
    assert [Case((), 0, 0, x).passed for x in (1000, 1000.01, np.nan)] == [True, False, False]
    assert tolerance(EIGENVALUE, POINT, np.array(-9.0)) == pytest.approx(
        1000 * UNIT, rel=0.03, abs=0
    )


def test_an_amplitude_is_added_once():
    point = (np.zeros(2),)  # λ = 0, with the amplitude 1/8
    assert score(100 * EPS, point=point).score == pytest.approx(800)
    assert score(100 * EPS, point=point).error == pytest.approx(800 * EPS, abs=0)
    assert tolerance(EIGENVALUE, point, np.array(0.0)) == 125 * EPS


def test_printing_excuses_what_it_can_cause_and_no_more():
    assert score(-9.001, printing=0.0011).score == 0
    assert not score(-9.001, printing=0.0009).passed
    assert score(-9.0017, inputs=1e-4).passed
    assert not score(-9.0019, inputs=1e-4).passed


def test_one_bad_entry_fails_a_matrix():
    point = (np.array([0.5, 0.25]),)
    right = 1 / (1 - np.outer(*point * 2))
    assert score(right, METRIC, point).passed
    for wrong in (1.0001, np.nan, np.inf):
        assert not score(right * [[1, 1], [wrong, 1]], METRIC, point).passed
    for shape in (right.ravel(), right[0, 0], right[:1], [right, right]):
        assert not score(shape, METRIC, point).passed


def test_an_integer_is_not_rounded_and_the_largest_entry_sets_the_tolerance():
    roots = np.array([0.9, 0.0])
    assert sensitivity(CATALOGUE["autocovariance"], (roots[:1] * 1e-9, 1)) < 2e-9
    assert tolerance(METRIC, (roots,), 1 / (1 - np.outer(roots, roots))) > 1000 * EPS * 40


def test_shapes_faults_and_infinities():
    assert score([[-9]]).score == 0
    assert not any(score(got).passed for got in ([-9, -9], [], Fault("it raised"), np.nan, -np.inf))
    repeated = (np.array([0.5, 0.5]),)
    assert score(-np.inf, JEFFREYS, repeated).passed
    assert not any(score(got, JEFFREYS, repeated).passed for got in (np.inf, -1e300, np.nan))
    assert tolerance(JEFFREYS, repeated, np.array(-np.inf)) == 0
