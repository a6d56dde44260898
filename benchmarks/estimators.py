"""The estimators on all cores, beside the plain way: python benchmarks/estimators.py SEED"""

import sys
import time
import tracemalloc
import warnings

import numpy as np
from common import duration, gsl_conical, header, row, timed
from scipy import integrate, special

from beltrami import numeric

rng, OMEGA = np.random.default_rng(int(sys.argv[1])), np.linspace(-np.pi, np.pi, 512)
warnings.filterwarnings("ignore", "the predictive spectrum")


def peak_memory(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def adaptive(z):
    """(4) by SciPy's adaptive cubature, all frequencies at once, split at the peak."""
    h, c = np.vdot(z[1:-1], z[1:-1]).real, np.vdot(z[:-1], z[1:])

    def integrand(x):
        r, xi = x[:, :1], x[:, :1] * np.exp(1j * (x[:, 1:] + np.angle(c)))
        density = r * (1 - r * r) ** 2 * np.exp(-h * abs(xi - c / h) ** 2)
        return np.hstack([density, density / abs(np.exp(1j * OMEGA) - xi) ** 2])

    mass, *sums = integrate.cubature(
        integrand, [0, -np.pi], [1, np.pi], rtol=1e-10, max_subdivisions=1000
    ).estimate
    return np.divide(sums, 2 * np.pi * mass)


def prediction():
    z = numeric.sample_ar([0.8 * np.exp(1j)], 120, rng)
    (ours, theirs), (a, b) = timed(
        lambda: numeric.fit_ar(z, 1, -1, 1, False).spectrum(OMEGA), lambda: adaptive(z), seconds=0
    )
    ours = min(ours, *timed(lambda: numeric.fit_ar(z, 1, -1, 1, False).spectrum(OMEGA))[0])
    row(
        "`fit_ar`, order 1, N = 120, 512 frequencies",
        duration(ours),
        "5 ms",
        f"{theirs / ours:,.0f}× SciPy's cubature; they differ by {abs(a / b - 1).max():.0e}",
    )
    roots = [0.9 * np.exp(1j), 0.7j, -0.5, 0.3]
    # The cost differs from series to series, so short ones are drawn many times.
    for order, length, count, goal in (
        (4, 100, 25, "0.5 s"),
        (4, 1000, 25, "0.5 s"),
        (20, 1000, 3, ""),
        (4, 10**7, 1, "3 s"),
    ):
        times, errors = [], []
        for _ in range(count):
            z = numeric.sample_ar(roots, length, rng)

            def call(z=z, order=order):
                fit = numeric.fit_ar(z, order)
                return fit.spectrum(OMEGA), fit.error

            (seconds,), ((_, error),) = timed(call, seconds=0)
            times.append(seconds)
            errors.append(error)
        slowest = (
            f"the slowest of {count} series takes {duration(max(times))}; " if count > 1 else ""
        )
        row(
            f"`fit_ar`, order {order}, N = {length:,}",
            duration(np.median(times)),
            goal,
            f"{slowest}error {max(errors):.0e}; {peak_memory(call)}",
        )


def figures():
    start, xi, errors = time.perf_counter(), np.linspace(-0.975, 0.975, 41)[:, None], []
    for length in (30, 60, 120):
        risks = numeric.simulate_risk(
            xi, length, [-1, (1, 0.99)], standard_error=0.2, seed=int(sys.argv[1])
        )
        errors.append(risks.gain(-1, (1, 0.99)).standard_error.max())
    row(
        "Figures 2 to 4, at 41 values of ξ",
        duration(time.perf_counter() - start),
        "120 s",
        f"standard errors up to {max(errors):.3f}",
    )


def papers_way(samples, df, cutoff, a, nodes=48):
    """(22) at a given cut-off, with GSL's conical function at every sample or point and node."""
    (x, w), top = special.roots_sh_legendre(nodes), np.sqrt(2 * cutoff - 0.25)
    t, beta = (
        np.repeat(top * np.sin(np.pi / 2 * x), nodes),
        top * np.outer(np.cos(np.pi / 2 * x), x).ravel(),
    )
    s = np.stack([1j * t - 0.5, 0.25 + 0.5j * (beta - t)], -1)
    weights = np.outer(w, w).ravel() * (top**2 - t**2) * t * np.tanh(np.pi * t) / (8 * np.pi)

    def h(logs):
        return gsl_conical(t, np.cosh(np.diff(logs) / 2)) * np.exp(
            1j * beta * logs.mean(1, keepdims=True)
        )

    transform = h(np.log(np.linalg.eigvalsh(samples))).mean(0).conj() / np.exp(
        numeric.log_wishart_transform(s, df)
    )
    return np.concatenate(
        [(h(np.log(part)) @ (weights * transform)).real for part in np.split(a, 10)]
    )


def deconvolution():
    law, x = numeric.MixingLaw(15, (2, 6)), np.geomspace(5, 300, 100)
    a = np.stack(np.meshgrid(x, x), -1).reshape(-1, 2)
    for n, goal in ((2000, "50 ms"), (10**6, "2 s, 500 MB")):
        y = law.sample(20, n, rng)

        def call(y=y):
            fit = numeric.fit_wishart_mixture(y, 20)
            return fit.eigenvalue_density(a, "invariant"), fit.cutoff

        (ours,), ((values, cutoff),) = timed(call)
        note = peak_memory(call)
        if n == 2000:
            start, other = time.perf_counter(), papers_way(y, 20, cutoff, a)
            note = (
                f"{(time.perf_counter() - start) / ours:,.0f}× the paper's way; they differ "
                f"by {abs(other - values).max() / values.max():.0e}"
            )
        row(f"(22) with its cut-off, m = 2, n = {n:,}, 100 × 100", duration(ours), goal, note)
    y, points = law.sample(20, 10**4, rng), law.sample(20, 10**4, rng) / 20
    (seconds,), _ = timed(lambda: numeric.fit_wishart_mixture(y, 20).density(points))
    row("(17), m = 2, n = 10,000, at 10,000 points", duration(seconds), "2 s", "")
    y = numeric.sample_wishart(20, numeric.sample_wishart(15, np.eye(3), rng, 2000), rng)

    def both():
        fit = numeric.fit_wishart_mixture(y, 20)
        return fit.eigenvalue_density(fit.eigenvalues / 20), fit.density(y / 20)

    row("(22) and (17), m = 3, n = 2,000, at 2,000 points", duration(timed(both)[0][0]), "30 s", "")


header("Work", "Time", "Goal", "Also")
for part in (prediction, figures, deconvolution):
    if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
        part()
