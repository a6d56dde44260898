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
