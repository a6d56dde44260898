"""`fit_wishart_mixture` against definitions, and its errors against simulation."""

import numpy as np
import pytest
from beltrami.numeric import MixingLaw, fit_wishart_mixture, sample_wishart
from oracles import deconvolution
from scipy import linalg, special, stats

from beltrami import BeltramiError, numeric

ONE, TWO = MixingLaw(15, (2,)), MixingLaw(15, (2, 6))
A = np.array([[30, 30], [45, 20], [20, 12], [90, 60.0]])


def draw(m, n, df=20, seed=0):
    rng = np.random.default_rng(seed)
    return sample_wishart(df, sample_wishart(15, 2 * np.eye(m), rng, n), rng)


def assert_close(got, expected, digits):
    assert abs(got - expected).max() < 10.0**-digits * abs(expected).max()


@pytest.mark.parametrize(("m", "df", "cutoff"), [(1, 5, 9), (2, 20, 30), (2, 4, 4)])
def test_against_mpmath(m, df, cutoff):
    samples, y = draw(m, 3, df), sample_wishart(15, 2 * np.eye(m), np.random.default_rng(1), 3)
    fit = fit_wishart_mixture(samples, df, cutoff)
    got = fit.eigenvalue_density(np.linalg.eigvalsh(y), "invariant")
    assert_close(got, deconvolution(samples, df, cutoff, y, rotated=False), 10)
    assert_close(
        fit.density(y, "invariant"), deconvolution(samples, df, cutoff, y, rotated=True), 6
    )


@pytest.mark.parametrize(
    ("m", "digits"), [(1, 11), (2, 11), pytest.param(3, 4, marks=pytest.mark.slow)]
)
def test_many_samples_and_points_give_what_few_do(m, digits):
    """Many are held on Chebyshev nodes, and few are used as they are."""
    samples, a = draw(m, 600), np.exp(np.random.default_rng(0).uniform(2.5, 4.5, (3000, m)))
    parts = [
        fit_wishart_mixture(x, 20, 10).eigenvalue_density(a[:5], "invariant")
        for x in np.split(samples, 40)
    ]
    assert_close(
        fit_wishart_mixture(samples, 20, 10).eigenvalue_density(a, "invariant")[:5],
        np.mean(parts, axis=0),
        digits,
    )


def test_size_3_against_a_rule_on_the_whole_ball():
    samples, y, radius = draw(3, 2), draw(3, 2, seed=1) / 20, 3
    (r, dr), (z, dz) = special.roots_sh_legendre(16), special.roots_legendre(44)
    r, z, turn = np.ix_(radius * r, z, np.pi * np.arange(40) / 60)
    lam = np.stack(
        np.broadcast_arrays(z, np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn)),
        -1,
    )
    s = [-0.5, -0.5, 0.5] - 1j * np.diff(r[..., None] * lam @ linalg.helmert(3, True), append=0)
    weights = (
        numeric.plancherel_density(s.imag)
        * r**2
        * np.outer(radius * dr, dz)[..., None]
        * np.pi
        / 20
    )
    weights = weights / np.exp(numeric.log_wishart_transform(s, 20))
    fit, h = (
        fit_wishart_mixture(samples, 20, radius**2 + 0.5),
        lambda y: numeric.spherical_function(s, y),
    )
    expected = [
        (weights * np.mean([h(x).conj() for x in samples], axis=0) * h(point)).sum().real
        for point in y
    ]
    assert_close(fit.eigenvalue_density(np.linalg.eigvalsh(y), "invariant"), np.array(expected), 4)
    seen = [[np.diag(linalg.eigvalsh(point, x)) for x in samples] for point in y]
    assert_close(
        fit.density(y, "invariant"),
        np.array([np.mean([(weights * h(x)).sum().real for x in row]) for row in seen]),
        4,
    )


def test_the_full_estimator_averages_to_that_of_the_eigenvalues():
    fit, angle = fit_wishart_mixture(draw(2, 200), 20), np.pi * np.arange(32) / 32
    k = np.moveaxis(
        np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]), -1, 0
    )
    y = k * A[:, None, None] @ k.mT
    assert_close(
        fit.density(y, "invariant").mean(axis=1), fit.eigenvalue_density(A, "invariant"), 6
    )
    np.testing.assert_allclose(
        fit.density(y)[:, 0], fit.density(y, "invariant")[:, 0] * A.prod(1) ** -1.5
    )
    factor = np.pi * (A[:, 0] - A[:, 1]) * A.prod(1) ** -1.5
    np.testing.assert_allclose(
        fit.eigenvalue_density(A[:, ::-1]), fit.eigenvalue_density(A, "invariant") * factor
    )


@pytest.mark.parametrize("c", [1e-8, 1e8])
def test_scaling_and_turning(c):
    samples, k, y = draw(2, 300), stats.ortho_group.rvs(2, random_state=0), A[:, None] * np.eye(2)
    fit, moved = fit_wishart_mixture(samples, 20), fit_wishart_mixture(c * k @ samples @ k.T, 20)
    assert moved.cutoff == pytest.approx(fit.cutoff, rel=1e-12)
    assert_close(moved.eigenvalue_density(c * A) * c**2, fit.eigenvalue_density(A), 10)
    assert_close(moved.density(c * k @ y @ k.T) * c**3, fit.density(y), 6)


def test_the_transform_the_criterion_and_the_variance_term():
    samples, n, top = draw(2, 40), 40, np.sqrt(2 * 9 - 0.25)
    fit, (x, w) = fit_wishart_mixture(samples, 20, 9), special.roots_sh_legendre(40)
    t, beta = top * np.sin(np.pi / 2 * x)[:, None], top * np.outer(np.cos(np.pi / 2 * x), x)
    s = np.stack(np.broadcast_arrays(1j * t - 0.5, 0.25 + 0.5j * (beta - t)), -1)
    h = numeric.spherical_function(s[..., None, :], samples)
    weights = np.outer(w, w) * (top**2 - t**2) * t * np.tanh(np.pi * t) / (8 * np.pi)
    weights, power = (
        weights / abs(np.exp(numeric.log_wishart_transform(s, 20))) ** 2,
        np.mean(abs(h) ** 2, axis=-1),
    )
    assert fit.variance_term() == pytest.approx((weights * power).sum() / n, rel=1e-9)
    assert fit.criterion([9])[0] == pytest.approx(
        (weights * (2 * power - (n + 1) * abs(h.mean(-1)) ** 2)).sum() / (n - 1), rel=1e-9
    )
    np.testing.assert_allclose(fit.empirical_transform(s[3]), h[3].mean(-1).conj())
    assert fit.empirical_transform([1, 0], [[0, 1], [1, 0]]) == pytest.approx(
        samples[:, 1, 1].mean()
    )


def test_the_exact_mise_and_the_standard_errors_against_simulation():
    rng = np.random.default_rng(0)
    fits = [fit_wishart_mixture(TWO.sample(20, 200, rng), 20, 20) for _ in range(300)]
    for values, expected in (
        (np.array([TWO.squared_error(fit) for fit in fits]), TWO.mise(20, 200, 20)),
        (np.array([1 + fit.criterion() / TWO.norm for fit in fits]), TWO.mise(20, 200, 20)),
    ):
        assert abs(values.mean() - expected) < 3.5 * values.std() / np.sqrt(len(values))
    y = A[:, None] * np.eye(2)
    for values, errors in (
        (
            [fit.eigenvalue_density(A[1:]) for fit in fits],
            [fit.eigenvalue_standard_error(A[1:]) for fit in fits[:20]],
        ),
        ([fit.density(y) for fit in fits], [fit.standard_error(y) for fit in fits[:20]]),
    ):
        np.testing.assert_allclose(np.mean(errors, axis=0), np.std(values, axis=0), rtol=0.25)


def test_the_squared_error_is_an_integral_over_matrices():
    fit, x = fit_wishart_mixture(draw(2, 2000), 20, 30), np.exp(np.arange(-2, 9, 0.04))
    a = np.stack(np.meshgrid(x, x), -1)
    volume = np.pi * abs(a[..., 0] - a[..., 1]) / np.sqrt(a.prod(-1)) * 0.04**2 / 2
    assert (ONE.density(a) ** 2 * volume).sum() == pytest.approx(ONE.norm, rel=0.01)
    error = (
        (fit.eigenvalue_density(a, "invariant") - ONE.density(a)) ** 2 * volume
    ).sum() / ONE.norm
    assert (
        0.8 * ONE.squared_error(fit) < error < ONE.squared_error(fit)
    )  # some ringing lies outside
    nonnegative = fit.nonnegative_density(a, "invariant")
    assert nonnegative.min() == 0
    assert (nonnegative * volume).sum() == pytest.approx(1, abs=0.01)
    drawn = np.linalg.slogdet(fit.sample(np.random.default_rng(0), 20_000))[1]
    assert drawn.mean() == pytest.approx(
        (nonnegative * volume * np.log(a.prod(-1))).sum(), rel=0.01
    )


def test_mixed_degrees_of_freedom_leave_no_bias():
    rng, df = np.random.default_rng(0), np.repeat([20, 6], 20_000)
    fit = fit_wishart_mixture(np.concatenate([ONE.sample(x, 20_000, rng) for x in (20, 6)]), df, 20)
    assert ONE.squared_error(fit) == pytest.approx(ONE.mise(20, 20_000, 20), rel=0.1)


@pytest.mark.parametrize("runs", [30, pytest.param(250, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("law", "df", "n"), [(ONE, 20, 500), (TWO, 20, 2000), (ONE, 4, 52)])
def test_the_default_cut_off_is_safe(law, df, n, runs):
    rng, best = np.random.default_rng(runs), law.mise(df, n, np.arange(2, 45)).min()
    errors = [
        law.squared_error(fit_wishart_mixture(law.sample(df, n, rng), df)) / best
        for _ in range(runs)
    ]
    assert np.median(errors) < 1.3
    assert max(errors) < 10


def test_modes():
    rng = np.random.default_rng(0)
    for law, expected in ((ONE, [30]), (TWO, [30, 90])):
        modes = fit_wishart_mixture(law.sample(20, 4000, rng), 20).modes()
        clear = sorted(mode.eigenvalues[0] for mode in modes if mode.prominence > 2)
        assert clear == pytest.approx(expected, rel=0.15)


Y = draw(2, 9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_wishart_mixture(draw(4, 9), 20), "at most 3 x 3"),
        (
            lambda: fit_wishart_mixture([*Y, np.outer([0.1, 0.3], [0.1, 0.3])], 20),
            r"samples\[9\].* ratio of eigenvalues",
        ),
        (
            lambda: fit_wishart_mixture([*Y, [[1, 0.5], [0, 1]]], 20),
            r"samples\[9, 0, 1\].* symmetric",
        ),
        (lambda: fit_wishart_mixture(Y[0], 20), "n ≥ 2 matrices"),
        (lambda: fit_wishart_mixture(Y, 1), "greater than m - 1"),
        (lambda: fit_wishart_mixture(Y, [4, 5]), "one for each sample"),
        (lambda: fit_wishart_mixture(Y, 20, 0.1), "above 0.125"),
        (lambda: fit_wishart_mixture(Y, 20, "papers"), "did you mean paper"),
        (lambda: fit_wishart_mixture(Y, 20, 1e9).eigenvalue_density(A), "cut-off is too high"),
        (
            lambda: fit_wishart_mixture(Y, 20).eigenvalue_density([1, 0]),
            r"a\[1\] = 0 must be positive",
        ),
    ],
)
def test_refusals(call, message):
    with pytest.raises(BeltramiError, match=message):
        call()
