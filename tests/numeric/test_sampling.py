"""Samplers against the moments of their laws, and the conversions against each other."""

import numpy as np
import pytest
from beltrami.numeric import reference
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, special, stats

from beltrami import BeltramiError, numeric

DRAWS = 40_000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_mean(values, expected):
    error = values.std(axis=0) / np.sqrt(len(values))
    assert np.all(abs(values.mean(axis=0) - expected) < 4.5 * error)


@pytest.mark.parametrize("df", [2.02, 2.1, 7.5])
def test_wishart(df, rng):
    scale = np.array([[2, 1, 0], [1, 3, 1], [0, 1, 1.0]]) * 1e-5
    y = numeric.sample_wishart(df, scale, rng, DRAWS)
    assert_mean(y, df * scale)
    assert_mean((y - df * scale) ** 2, df * (scale**2 + np.outer(*[scale.diagonal()] * 2)))
    assert np.array_equal(y, y.mT)
    assert np.isfinite(np.linalg.cholesky(y)).all()
    assert np.isfinite(numeric.wishart_logpdf(y, df, scale)).all()
    root = numeric.sample_wishart(df, scale, rng, DRAWS, factor=True)
    log_det = special.digamma((df - np.arange(3)) / 2).sum() + np.linalg.slogdet(2 * scale)[1]
    assert_mean(2 * np.log(root.diagonal(axis1=1, axis2=2)).sum(axis=1), log_det)


@pytest.mark.parametrize(
    ("poles", "zeros"),
    [
        ([0.999j], []),
        ([0.9 + 0.1j] * 6, []),
        ([0.5, -0.7j], [0.3j, 0.8, -0.5]),
        ([], [0.5j]),
        ([], []),
    ],
)
def test_series_are_stationary_from_the_start(poles, zeros, rng):
    psi = signal.lfilter(
        np.atleast_1d(np.poly(zeros)), np.atleast_1d(np.poly(poles)), np.eye(1, 30_000)[0]
    )
    gamma = [psi[h:] @ psi[: len(psi) - h].conj() for h in range(9)]
    z = numeric.sample_arma(poles, zeros, 9, rng, DRAWS)
    assert_mean(z * z[:, :1].conj(), gamma)
    assert_mean(abs(z) ** 2, gamma[0])
    assert_mean(z * z[:, :1], 0)


def test_innovations_are_white_also_at_the_start(rng):
    roots = [0.99, 0.99, 0.98j, -0.5]
    for length in (2, 12):
        z = numeric.sample_ar(roots, length, rng, DRAWS)
        squares = numeric.log_likelihood(roots, 0 * z[0]) - numeric.log_likelihood(roots, z)
        assert stats.kstest(squares, stats.gamma(length).cdf).pvalue > 1e-3


@pytest.mark.parametrize("kappa", [-1, 0])
def test_kappa_prior_against_weighted_uniform_roots(kappa, rng):
    def moments(xi):
        return np.stack([abs(xi[:, 0]) ** 2, (xi[:, 0] * xi[:, 1].conj()).real, abs(xi.prod(1))], 1)

    uniform = np.sqrt(rng.random((10 * DRAWS, 3))) * np.exp(
        2j * np.pi * rng.random((10 * DRAWS, 3))
    )
    weights = np.exp(numeric.log_kappa_prior(uniform, kappa))
    expected = np.average(moments(uniform), axis=0, weights=weights)
    assert_mean(moments(numeric.sample_kappa_prior(3, kappa, rng, DRAWS // 4)), expected)


def test_a_nearly_improper_prior_stays_stationary(rng):
    assert np.isfinite(numeric.log_phi(numeric.sample_kappa_prior(5, 0.999, rng, 1000))).all()


parts = st.floats(-0.7, 0.7).map(lambda x: round(x, 3))


@given(st.lists(st.builds(complex, parts, parts), max_size=6))
def test_roots_have_the_right_polynomial(alpha):
    a = np.array(reference.coefficients_from_reflections(alpha), complex)
    exact = np.array(reference.roots_from_reflections(alpha), complex)
    for roots in (exact, numeric.roots_from_reflections(alpha), numeric.roots_from_coefficients(a)):
        np.testing.assert_allclose(np.atleast_1d(np.poly(roots))[1:], a, atol=1e-12)
        assert np.all(np.diff(abs(roots)) < 1e-15)


def test_the_reference_finds_repeated_roots_exactly():
    roots = [0.5 + 0.5j, 0.5 + 0.5j, 0.25, 0.25, 0.25, 0.125j, 0]
    found = reference.roots_from_coefficients(np.poly(roots)[1:])
    assert max(abs(a - b) for a, b in zip(found, roots, strict=True)) < 1e-30


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng: numeric.sample_wishart(1, np.eye(2), rng), "greater than m - 1"),
        (lambda rng: numeric.sample_wishart(3, -np.eye(2), rng), "positive definite"),
        (lambda rng: numeric.sample_wishart(3, np.eye(2), 0), "must be a Generator"),
        (lambda rng: numeric.sample_kappa_prior(2, 1, rng), "improper"),
        (lambda rng: numeric.sample_ar([1], 5, rng), r"roots\[0\]"),
        (lambda rng: numeric.sample_ar([0], 10**6, rng, 10**6), "more than 1e"),
    ],
)
def test_refusals(call, message, rng):
    with pytest.raises(BeltramiError, match=message):
        call(rng)
