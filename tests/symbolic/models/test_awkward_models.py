"""Models with kinks, narrow peaks, or a metric that fails on a small part of the domain."""

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from beltrami.symbolic import Model

from beltrami import BeltramiError

# For a > 0 its two poles are one, and for a < 0 they are a and −a.
MERGING = "1/(Abs(1 - a*exp(-I*omega))*Abs(1 - Abs(a)*exp(-I*omega)))^2"


@pytest.mark.parametrize("high", ["1/25", "1"])
def test_poles_that_merge_on_a_part_of_the_domain(high):
    model = Model({"a": f"real(-1, {high})"}, real_spectrum=MERGING)
    (a,), metric = model.parameters, model.metric[0, 0]
    for value in (sp.Rational(1, 100), sp.Rational(-1, 3)):
        expected = 4 / (1 - a**2) if value > 0 else 4 * a**2 / (1 - a**4)
        assert complex(metric.subs(a, value)) == pytest.approx(complex(expected.subs(a, value)))


def test_a_function_with_another_eigenvalue_on_each_half_line_has_none():
    line = Model({"t": "real"}, metric=[["1"]])
    assert line.eigenvalue("exp(3*t)") == 9
    assert line.eigenvalue("exp(3*t + Min(t, 0))") is None


@pytest.mark.parametrize(
    ("where", "formulas"),
    [
        ({"w": "complex"}, {"metric": [["36 - Abs(w)^2"]]}),
        ({"t": "real"}, {"potential": "t^4/12 - t^2/800"}),
    ],
    ids=["far out", "near zero"],
)
def test_a_metric_that_is_negative_somewhere_has_no_prior(where, formulas):
    with pytest.raises(BeltramiError, match="not positive definite"):
        _ = Model(where, **formulas).jeffreys


def test_a_narrow_peak_of_a_spectrum_is_not_missed():
    spectrum = "exp(a)*(1 + a*10^9*exp(-10^9*(Abs(omega) - 2)^2))"
    a, width = mp.mpf(1) / 500, mp.mpf(10) ** -4.5

    def excess(u):
        """Of the squared score over 1, at u widths from the peak."""
        peak = 10**9 * mp.exp(-(u**2))
        return (1 + peak / (1 + a * peak)) ** 2 - 1

    expected = (1 + width * mp.quad(excess, mp.linspace(-10, 10, 21)) / mp.pi) / 2
    got = Model({"a": "real(0, oo)"}, real_spectrum=spectrum).evaluate("metric", at={"a": "1/500"})
    assert got[0, 0] == pytest.approx(float(expected), rel=1e-6)


def test_the_laplace_law_has_its_metric_despite_its_kink():
    where = {"c": "real", "b": "real(0, oo)"}
    model = Model(where, density="exp(-Abs(t - c)/b)/(2*b)", sample={"t": "real"})
    np.testing.assert_allclose(
        model.evaluate("metric", at={"c": 1, "b": 2}), np.eye(2) / 4, atol=1e-7
    )
    assert model.metric == sp.eye(2) / model.parameters[1] ** 2
