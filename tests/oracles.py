"""The estimators from their definitions in mpmath, with nothing of the fast layer."""

from itertools import product

import mpmath
import numpy as np
from scipy import special

mp = mpmath.MPContext()
mp.dps = 25


def predictive(series, order, omega, kappa, variance, radii, angles, lags, context=mp):
    """(4) as the Fourier series of the posterior mean autocovariances, for a short series.

    The reflection coefficients have a product rule, with Gauss–Jacobi nodes in 1 − |αₖ|² for the
    powers of it that the prior, the Jacobian, the determinant and γ(0) leave.
    """
    z, rules = [context.mpc(x) for x in series], []
    for k in range(1, order + 1):
        u, w = special.roots_sh_jacobi(radii, k * (2 - kappa) - 1, k * (2 - kappa) - 1)
        turns = [context.expjpi(context.mpf(2 * j) / angles) for j in range(angles)]
        rules.append(
            [
                (context.sqrt(1 - context.mpf(x)) * e, y)
                for x, y in zip(u, w, strict=True)
                for e in turns
            ]
        )
    mass, sums = 0, [0] * lags
    for nodes in product(*rules):
        gaps = [1 - abs(alpha) ** 2 for alpha, _ in nodes]
        a, gamma, squares = [], [1 / context.fprod(gaps)], 0
        for t in range(len(z)):
            error = z[t] + context.fdot(a, z[t - len(a) : t][::-1])
            squares += abs(error) ** 2 * context.fprod(gaps[t:])
            if t < order:
                a = [x + nodes[t][0] * y.conjugate() for x, y in zip(a, a[::-1], strict=True)] + [
                    nodes[t][0]
                ]
                gamma.append(-context.fdot(a, gamma[::-1]))
        while len(gamma) < lags:
            gamma.append(-context.fdot(a, gamma[: -order - 1 : -1]))
        weight = context.fprod(w for _, w in nodes) / gamma[0]
        weight *= context.exp(-squares / variance) if variance else squares ** -len(z)
        mass += weight
        weight *= variance or squares / (len(z) - 1)
        sums = [total + weight * x for total, x in zip(sums, gamma, strict=True)]
    mean = np.array([complex(total / mass) for total in sums])
    return (2 * (np.exp(-1j * np.outer(omega, range(lags))) @ mean).real - mean[0].real) / (
        2 * np.pi
    )


def _gauss(low, high, degree):
    return mpmath.calculus.quadrature.GaussLegendre(mp).get_nodes(
        mp.mpf(low), high, degree, mp.prec
    )


def _wishart(heights, df):
    """E conj p_s(Y) on the line, from the moments of Bartlett's chi-squares."""
    m = len(heights)
    tails = [mp.mpf(2 * j + 1 - m) / 4 - 1j * x for j, x in enumerate(heights)]
    return mp.fprod(
        2**t * mp.gamma(mp.mpf(df - j) / 2 + t) / mp.gamma(mp.mpf(df - j) / 2)
        for j, t in enumerate(tails)
    )


def deconvolution(samples, df, cutoff, points, rotated):
    """(22) for m ≤ 2, or with `rotated` (17), in which the sample is moved to the identity."""

    def polar(y, base):
        y, base = mp.matrix(y.tolist()), mp.matrix(base.tolist())
        v = mp.log(mp.det(y) / mp.det(base)) / y.rows
        return sum((base**-1 * y)[k, k] for k in range(y.rows)) / y.rows / mp.exp(v), v

    one = np.eye(len(samples[0]))
    pairs = [
        [(polar(y, x), (1, 0)) if rotated else (polar(y, one), polar(x, one)) for x in samples]
        for y in points
    ]
    if len(one) == 1:
        nodes = [(b, w / _wishart([b], df)) for b, w in _gauss(0, mp.sqrt(cutoff), 5)]
        sums = (
            mp.fsum(w * mp.expj(b * (y[1] - x[1])) for b, w in nodes for y, x in row)
            for row in pairs
        )
        return np.array([float(x.real / mp.pi / len(samples)) for x in sums])
    radius, totals = mp.sqrt(2 * cutoff - 0.25), [0] * len(points)
    for alpha, outer in _gauss(0, mp.pi / 2, 5):
        t, top = radius * mp.sin(alpha), radius * mp.cos(alpha)
        conical = {
            x: mp.legenp(-0.5 + 1j * t, 0, max(x, 1), type=3).real
            for x in {z[0] for row in pairs for pair in row for z in pair}
        }
        for beta, inner in _gauss(0, top, 4):
            weight = (
                outer
                * top
                * inner
                * t
                * mp.tanh(mp.pi * t)
                / _wishart([(beta + t) / 2, (beta - t) / 2], df)
            )
            for k, row in enumerate(pairs):
                totals[k] += weight * mp.fsum(
                    conical[y[0]] * conical[x[0]] * mp.expj(beta * (y[1] - x[1])) for y, x in row
                )
    return np.array([float(x.real / (4 * mp.pi**2 * len(samples))) for x in totals])
