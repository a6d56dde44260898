"""Spherical functions beyond m = 2, and zonal polynomials, against their definitions."""

import mpmath
import numpy as np
import pytest
import sympy as sp
from beltrami.numeric import reference
from beltrami.numeric.reference.spherical import by_equation, by_integral
from beltrami.proofs import CATALOGUE
from flint import acb, arb
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from beltrami import BeltramiError, numeric, symbolic
from beltrami.runtime.precision import working_precision

partitions = st.lists(st.integers(0, 6), min_size=4, max_size=4).map(lambda x: sorted(x)[::-1])
eigenvalues = st.lists(
    st.sampled_from([1, 1 + 1e-9, 1.0001, 2, 4, 50, 900]), min_size=4, max_size=4
)


def turned(a, seed=0):
    k = stats.ortho_group.rvs(len(a), random_state=seed)
    return k * np.array(a) @ k.T


@pytest.mark.parametrize("m", [3, 4])
@given(partitions, eigenvalues)
def test_at_integers_it_is_a_zonal_polynomial(m, kappa, a):
    y, s = turned(a[:m]), -np.diff(kappa[:m], append=0)
    zonal = float(
        reference.zonal_polynomial(kappa[:m], y) / reference.zonal_polynomial(kappa[:m], np.eye(m))
    )
    assert numeric.spherical_function(s, y) == pytest.approx(zonal, rel=1e-12)
    ratio = np.divide(*numeric.zonal_polynomial(kappa[:m], [y, np.eye(m)]))
    assert ratio == pytest.approx(zonal, rel=1e-13)


@pytest.mark.parametrize(("m", "nodes", "error"), [(3, 24, 1e-13), (4, 9, 1e-6)])
def test_it_is_the_mean_over_rotations(m, nodes, error):
    s, y = [0.3 + 1j, -0.5 - 1j, 1 + 0.5j, 0.25][:m], np.diag([1, 1.5, 1.25, 1.5][:m])
    integral = symbolic.spherical_function(s, y).atoms(sp.Integral).pop()
    # An angle whose weight is an odd power of the sine takes Gauss's rule in its cosine.
    z, w = np.polynomial.legendre.leggauss(nodes)
    gauss, midpoint = (
        (np.arccos(z), w / np.sqrt(1 - z**2)),
        (np.pi * (np.arange(nodes) + 0.5) / nodes, np.full(nodes, np.pi / nodes)),
    )
    rules = [gauss if (m - int(x.name[-1])) % 2 == 0 else midpoint for x in integral.variables]
    values = sp.lambdify(integral.variables, integral.function, cse=True)(
        *np.ix_(*(r[0] for r in rules))
    )
    for _, weights in rules[::-1]:
        values = values @ weights
    expected = values * np.linalg.det(y) ** s[-1]
    assert abs(numeric.spherical_function(s, y) - expected) < error
    assert abs(complex(reference.spherical_function(s, y, digits=15)) - expected) < error


def test_the_two_routes_of_the_reference_agree_to_30_digits():
    r, a = [acb(0.5, 2), acb(0, -1), acb(-1, 0.5)], [arb(1), arb(1.0001), arb(4)]
    with working_precision(150):
        equation, integral = by_equation(r, a), by_integral(r, [x.log() for x in a], 28)
        assert abs(equation - integral) < abs(integral) / 10**32


def test_the_reference_at_many_digits():
    y = np.diag([1, 2, 2, 3])
    with mpmath.workdps(120):
        assert abs(reference.spherical_function([0, 1, 0], y[1:, 1:], digits=100) * 3 - 16) < 1e-99
        assert abs(reference.spherical_function([0, 0, 1, 0], y, digits=40) - 7) < 1e-39


@pytest.mark.slow
@pytest.mark.parametrize("regime", ["size_3", "size_3_close", "size_3_ill_conditioned", "size_4"])
def test_more_points_of_the_costly_regimes(regime):
    entry = CATALOGUE["spherical_function"]
    for point in entry.points(regime, 120, seed=1):
        assert abs(entry.fast(*point) - entry.expected(point)) <= entry.budget.allowed(0, *point)


def test_a_batch_does_not_change_a_point():
    rng = np.random.default_rng(0)
    y, s = numeric.sample_wishart(4, np.eye(3), rng, 21), rng.normal(size=(21, 3))
    singles = [numeric.spherical_function(*point) for point in zip(s, y, strict=True)]
    np.testing.assert_allclose(numeric.spherical_function(s, y), singles, rtol=1e-15)


def test_too_fast_an_oscillation_is_refused():
    for layer in (numeric, reference):
        with pytest.raises(BeltramiError, match=r"log\(condition number\)"):
            layer.spherical_function([1e9j, 0, 0], np.diag([1, 2, 3]))


def test_the_error_bar_covers():
    s, y, rng = [1, 0, 1, 0, 0.5j], np.diag([1, 2, 3, 4, 6]), np.random.default_rng(0)
    true = np.divide(*numeric.zonal_polynomial([2, 1, 1], [y, np.eye(5)])) * 144**0.5j
    runs = [numeric.estimate_spherical_function(s, y, rng, 2000) for _ in range(100)]
    assert 0.7 < np.mean([abs((h - true) / error) ** 2 for h, error in runs]) < 1.4


def test_an_estimate_that_a_few_draws_carry_is_refused():
    y = np.diag([1e-8, 1, 1, 1, 1])
    with pytest.raises(BeltramiError, match="too few for an error bar"):
        numeric.estimate_spherical_function([-4, 0, 0, 0, 0], y, np.random.default_rng(0))


@pytest.mark.parametrize(("degree", "m"), [(0, 2), (5, 5), (15, 5), (40, 2)])
def test_zonal_polynomials_sum_to_a_power_of_the_trace(degree, m):
    every = symbolic.partitions(degree, m)
    tables = [symbolic.zonal_coefficients(kappa, m) for kappa in every]
    for parts in every:
        multinomial = sp.factorial(degree) / sp.prod(map(sp.factorial, parts))
        assert sum(table.get(parts, 0) for table in tables) == multinomial
    y, padded = turned(range(1, m + 1)), [kappa + (0,) * (m - len(kappa)) for kappa in every]
    assert numeric.zonal_polynomial(padded, y).sum() == pytest.approx(np.trace(y) ** degree, 1e-13)


@pytest.mark.parametrize("layer", [numeric, reference, symbolic])
@pytest.mark.parametrize(
    ("partition", "y", "expected"),
    [
        ([], [[2]], 1),
        ([1, 1, 1], np.eye(2), 0),
        ([1, 1], [[1, 1], [1, 1]], 0),
        ([2], [[0, 1], [1, 0]], 4 / 3),
        ([3], np.zeros((3, 3)), 0),
        ([50, 50], np.diag([2.0**30, 2.0**-30]), None),
    ],
)
def test_zonal_edges(layer, partition, y, expected):
    if expected is None:  # it depends on the determinant alone
        expected = float(layer.zonal_polynomial(partition, np.eye(2)))
    assert float(layer.zonal_polynomial(partition, y)) == pytest.approx(expected, rel=1e-13)
