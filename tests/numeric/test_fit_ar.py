"""`fit_ar` against definitions, and at the edges of what it takes."""

import warnings

import mpmath
import numpy as np
import pytest
from beltrami.numeric import fit_ar, sample_ar
from oracles import predictive
from scipy import integrate, optimize

from beltrami import BeltramiError, numeric

OMEGA = np.linspace(-3, 3, 7)
pytestmark = pytest.mark.filterwarnings("ignore:the predictive spectrum has a relative error")


def series(roots, length, seed=0):
    return sample_ar(roots, length, np.random.default_rng(seed))


@pytest.mark.parametrize(("kappa", "variance"), [(-1, 1), (0, None), (0.9, 2)])
def test_order_1_against_mpmath(kappa, variance):
    z = series([0.6j], 6)
    expected = predictive(
        z, 1, OMEGA, kappa, variance, 24, 120, 55, mpmath.fp if kappa else mpmath.mp
    )
    np.testing.assert_allclose(
        fit_ar(z, 1, kappa, variance, False).spectrum(OMEGA), expected, 1e-10
    )


@pytest.mark.parametrize(("kappa", "radius"), [(-1, None), (1, 0.9999)])
def test_order_1_on_a_sharp_peak(kappa, radius):
    z = series([0.999 * np.exp(1j)], 400)
    fit = fit_ar(z, 1, kappa, 1, False, radius=radius)
    h, c = np.vdot(z[1:-1], z[1:-1]).real, np.vdot(z[:-1], z[1:])
    theta = np.angle(c) + np.linspace(-1, 1, 20_001) * 10 / np.sqrt(h)
    omega = np.angle(c) + np.array([0, 2e-3, 2])

    def circle(r):
        xi = r * np.exp(1j * theta)
        density = r * (1 - r * r) ** (1 - kappa) * np.exp(-h * abs(xi - c / h) ** 2)
        return np.append(density.sum(), 1 / abs(np.exp(1j * omega[:, None]) - xi) ** 2 @ density)

    mass, *sums = integrate.quad_vec(circle, 1 - 20 / np.sqrt(h), radius or 1 - 1e-9, epsrel=1e-12)[
        0
    ]
    np.testing.assert_allclose(
        fit.spectrum(omega), np.divide(sums, 2 * np.pi * mass), 1e-10 if radius else 1e-7
    )


@pytest.mark.parametrize(
    ("kappa", "variance", "context"),
    [(-1, 1, mpmath.fp), pytest.param(-1, None, mpmath.mp, marks=pytest.mark.slow)],
)
def test_order_2_against_mpmath(kappa, variance, context):
    z = series([0.4j, -0.3], 6, 3)
    fit = fit_ar(z, 2, kappa, variance, False, tolerance=5e-3)
    expected = predictive(z, 2, OMEGA, kappa, variance, 6, 28, 22, context)
    assert np.all(
        abs(fit.spectrum(OMEGA) - expected) < 1.5 * fit.spectrum_error(OMEGA) + 3e-4 * expected
    )
    assert fit.error < 1e-2


@pytest.mark.parametrize(
    ("roots", "length", "kappa"),
    [
        ([0.5, 0.8j], 60, -1),
        pytest.param([0.999, 0.999], 100, -1, marks=pytest.mark.slow),
        pytest.param([0.5, 0.8j, -0.9, 0.3], 40, 0, marks=pytest.mark.slow),
    ],
)
def test_the_error_estimates_cover(roots, length, kappa):
    z = series(roots, length)
    omega = np.append(OMEGA, np.angle(roots))
    precise = fit_ar(z, len(roots), kappa, seed=99).spectrum(omega)
    fits = [fit_ar(z, len(roots), kappa, tolerance=0.1, seed=seed) for seed in range(40)]
    ratios = np.array(
        [abs(fit.spectrum(omega) - precise) / fit.spectrum_error(omega) for fit in fits]
    )
    assert np.mean(ratios < 1) > 0.95
    assert np.median(ratios) > 0.1


def test_a_tighter_tolerance_is_met_and_fits_repeat():
    z = series([0.5, 0.8j], 500)
    fit = fit_ar(z, 2, tolerance=3e-5)
    assert fit.error < 3e-5
    assert np.array_equal(fit.spectrum(OMEGA), fit_ar(z, 2, tolerance=3e-5).spectrum(OMEGA))


def test_a_tolerance_that_is_missed_is_reported():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(UserWarning, match="above the tolerance"):
            fit_ar(series([0.9] * 6, 14), 6).spectrum(0)


@pytest.mark.parametrize("order", [0, 1, 3])
@pytest.mark.parametrize("c", [1e-8, 3e7j - 4e7])
def test_scaling_and_shifting(order, c):
    z = series([0.5, 0.8j], 300)
    expected = abs(c) ** 2 * fit_ar(z, order).spectrum(OMEGA)
    np.testing.assert_allclose(fit_ar(c * (z + 5), order).spectrum(OMEGA), expected, rtol=1e-7)


@pytest.mark.parametrize(("roots", "length"), [([0.999], 30), ([0.5, 0.9j], 4), ([0.99] * 3, 200)])
def test_no_nearby_roots_are_more_likely(roots, length):
    z = series(roots, length)
    fit = fit_ar(z, len(roots), detrend=False)

    def cost(x):
        xi = fit.roots + 1e-3 * x[1:].view(complex)
        variance = fit.variance * np.exp(x[0])
        inside = abs(xi).max() < 1
        return (
            length * np.log(variance) - numeric.log_likelihood(xi, z / np.sqrt(variance))
            if inside
            else 1e9
        )

    start = np.zeros(1 + 2 * len(roots))
    assert cost(start) == pytest.approx(-fit.log_likelihood, rel=1e-9)
    assert (
        optimize.minimize(
            cost,
            start,
            method="Nelder-Mead",
            options={"initial_simplex": np.eye(len(start) + 1, len(start)) / 10},
        ).fun
        > cost(start) - 1e-8
    )


@pytest.mark.parametrize("variance", [1, None])
def test_the_expansion_is_right_to_first_order(variance):
    fit = fit_ar(series([0.5, -0.6j], 4000), 2, 0, variance, tolerance=1e-5)
    term = fit.expansion(OMEGA) - fit.plug_in(OMEGA)
    assert np.all(abs(fit.spectrum(OMEGA) - fit.expansion(OMEGA)) < 0.05 * abs(term).max())


@pytest.mark.parametrize("order", [1, 2])
def test_bands_and_draws_cover_a_truth_drawn_from_the_prior(order):
    rng, hits = np.random.default_rng(order), []
    for roots in numeric.sample_kappa_prior(order, -1, rng, 100):
        fit = fit_ar(3 * sample_ar(roots, 25, rng), order, detrend=False, tolerance=0.1)
        low, high = fit.band([0, 2], level=0.8)
        true, draws = 9 * numeric.spectral_density(roots, [0, 2]), fit.draws(300)
        ranks = np.mean(draws.variance < 9), np.mean(abs(draws.roots.sum(1)) < abs(roots.sum()))
        hits.append([*((low < true) & (true < high)), *(0.1 < x < 0.9 for x in ranks)])
    assert np.all(abs(np.mean(hits, axis=0) - 0.8) < 0.13)


def test_order_20_and_the_choice_of_order():
    roots = 0.8 * np.exp(1j * np.arange(20))
    fit = fit_ar(series(roots, 20_000), 20, tolerance=0.01)
    np.testing.assert_allclose(
        fit.spectrum(OMEGA), numeric.spectral_density(roots, OMEGA), rtol=0.2
    )
    assert [fit_ar(series(roots[:p], 2000)).order for p in (0, 1, 3)] == [0, 1, 3]


def test_the_jeffreys_spectrum_grows_with_the_radius():
    z = series([0.9], 30)
    low, middle, high = (
        fit_ar(z, 1, 1, 1, False, radius=1 - e).spectrum(0) for e in (1e-6, 1e-9, 1e-12)
    )
    assert high - middle == pytest.approx(middle - low, rel=1e-3)
    assert high > 1.01 * middle
    assert abs(fit_ar(z, 2, 1, radius=0.7, tolerance=0.1).draws(500).roots).max() < 0.7


@pytest.mark.parametrize(("count", "length"), [(2, 100), (3, 1000)])
def test_a_strong_peak_does_not_leak_into_the_mean(count, length):
    roots = [0.999j] * count
    z = series(roots, length)
    fit = fit_ar(z + 7, count, tolerance=0.1)
    assert abs(fit.roots - 0.999j).max() < 0.2
    assert fit.spectrum(0) == pytest.approx(numeric.spectral_density(roots, 0), rel=0.5)


def test_the_mean_is_otherwise_the_plain_one():
    z = series([0.9, 0.5j], 200)
    np.testing.assert_allclose(fit_ar(z, 2).residuals, z - z.mean(), atol=1e-13)


def test_trends_and_cycles_are_taken_out():
    z, t = series([0.5], 500), np.arange(500)
    more = z + 3j + 0.1 * t + 9 * np.cos(2 * np.pi * t / 12.3)
    a, b = (fit_ar(x, 1, detrend="linear", periods=[12.3]).spectrum(OMEGA) for x in (z, more))
    np.testing.assert_allclose(a, b, rtol=1e-10)


Z = series([0.5j], 40)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_ar(Z, 1, kappa=1), "infinite at every frequency.*radius"),
        (lambda: fit_ar(Z, 2, kappa=0.9), "no error estimate holds"),
        (lambda: fit_ar(Z, 2, kappa=1, radius=1 - 1e-8), "from 0 to 0.9999"),
        (lambda: fit_ar(Z.real, 1), "purely real"),
        (lambda: fit_ar(Z.real * (1 + 1j) + 3, 1), "one line"),
        (lambda: fit_ar(np.full(9, 0.1 + 0.3j), 1), "is constant"),
        (lambda: fit_ar(Z[:8], 4), "too few points: 8, and order 4 needs 9"),
        (lambda: fit_ar(np.exp(1j * np.arange(99)), 1, detrend=False), "sum of sinusoids"),
        (lambda: fit_ar(np.append(Z, np.nan), 1), r"series\[40\].*finite"),
        (lambda: fit_ar([Z, Z], 1), "one vector"),
        (lambda: fit_ar(Z, 1.5), "order = 1.5 must be an integer"),
        (lambda: fit_ar(Z, 1, variance=0), "variance = 0 must be positive"),
        (lambda: fit_ar(Z, 1, detrend="liner"), "did you mean linear"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(BeltramiError, match=message):
        call()
