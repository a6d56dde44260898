"""Second moments of white noise passed through the filter ∏ (1 − ηₖL)/(1 − ξₖL).

Section k adds dₖsₖ to its input, where dₖ = ξₖ − ηₖ and its state follows
sₖ(t+1) = ξₖsₖ(t) + ε(t) + vₖ₋₁(t), with vₖ = d₁s₁ + … + dₖsₖ. The output is ε + v_p.
Nothing is divided by a difference of roots, so repeated roots need no special care.
"""

from typing import Any

import numpy as np
from beltrami.numeric.ar.roots import gap, in_disc
from beltrami.numeric.machine.batch import Array, compiled, kernel, run
from beltrami.numeric.machine.inputs import finish, numbers, require_each
from beltrami.numeric.machine.twofold import Number, conj, exact, get, put, two_sum
from numpy.typing import ArrayLike

from beltrami import errors


@compiled
def _sections(poles: Array, zeros: Array) -> tuple[Array, Array]:
    """Pair and order the poles and zeros so that the partial filters stay small."""
    p = max(len(poles), len(zeros))
    xi, eta = np.zeros(p, np.complex128), np.zeros(p, np.complex128)
    for k in range(p):
        xi[k] = poles[k] if k < len(poles) else 0
        eta[k] = zeros[k] if k < len(zeros) else 0
    # The nearest pairs first: equal filters then give exactly zero.
    for k in range(p if len(zeros) else 0):
        least, a, b = np.inf, k, k
        for i in range(k, p):
            for j in range(k, p):
                distance = abs(xi[i].real - eta[j].real) + abs(xi[i].imag - eta[j].imag)
                if distance < least:
                    least, a, b = distance, i, j
        xi[k], xi[a] = xi[a], xi[k]
        eta[k], eta[b] = eta[b], eta[k]
    # As in Leja's order, next comes the section that best offsets those before it.
    offset = np.zeros(p)
    for k in range(p - 2):
        a = k
        for i in range(k, p):
            a = i if offset[i] > offset[a] else a
        xi[k], xi[a] = xi[a], xi[k]
        eta[k], eta[a] = eta[a], eta[k]
        offset[a] = offset[k]
        for i in range(k + 1, p):
            x, y = xi[k].conjugate(), eta[k].conjugate()
            like, unlike = (1 - xi[i] * x) * (1 - eta[i] * y), (1 - xi[i] * y) * (1 - eta[i] * x)
            offset[i] += np.log(abs(like) / abs(unlike))
    return xi, eta


@compiled
def _excess_variance(xi: Array, eta: Array, ahead: Array) -> Number:
    """Var v_p. Also writes E[sₖ(t+1) conj output(t)] into `ahead`."""
    p = len(xi)
    vs = np.zeros((p, 2), np.complex128)  # E[vⱼ s̄ₖ], for the rows j done so far
    vv = exact(0j)
    for j in range(p):
        sv, vv = exact(0j), exact(0j)  # E[sⱼ v̄ₖ] and E[vⱼ₋₁ v̄ₖ], as k advances
        for k in range(p):
            before, d = get(vs, k), conj(two_sum(xi[k], -eta[k]))
            ss = (sv * xi[j] + before * xi[k].conjugate() + vv + 1.0) / gap(xi[j], xi[k])
            sv, vv = sv + ss * d, vv + before * d
            put(vs, k, before + two_sum(xi[j], -eta[j]) * ss)
        put(ahead, j, sv * xi[j] + vv + 1.0)
        vv += two_sum(xi[j], -eta[j]) * sv
    return vv


@compiled
def _apply(matrix: Array, vector: Array) -> None:
    """Multiply the vector in place by a lower triangular matrix, stored by columns."""
    for i in range(len(vector) - 1, -1, -1):
        total = exact(0j)
        for j in range(i + 1):
            total += get(matrix[j], i) * get(vector, j)
        put(vector, i, total)


@compiled
def _advance(xi: Array, state: Array, steps: int) -> None:
    """Let the states of an AR filter run freely: sₖ ← ξ₁s₁ + … + ξₖsₖ, `steps` times."""
    p = len(xi)
    if steps <= 4 * p * p:
        for _ in range(steps):
            total = exact(0j)
            for k in range(p):
                total += get(state, k) * xi[k]
                put(state, k, total)
        return
    power = np.zeros((p, p, 2), np.complex128)
    for j in range(p):
        for i in range(j, p):
            power[j, i, 0] = xi[j]
    while steps:
        if steps % 2:
            _apply(power, state)
        square = power.copy()
        for j in range(p):
            _apply(power, square[j])
        power, steps = square, steps // 2


@kernel
def _autocovariance(out: Array, at: Array, roots: Array, lags: Array) -> None:
    p = roots.shape[1]
    row, reached, xi, variance = -1, 0, roots[0], 1.0
    start = np.zeros((p, 2), np.complex128)
    state = start.copy()
    for n in range(len(out)):
        lag = int(abs(lags[at[1, n]]))
        if at[0, n] != row:
            xi, eta = _sections(roots[at[0, n]], roots[0, :0])
            variance = 1 + _excess_variance(xi, eta, start).hi.real
        # Rising lags of one process continue from each other.
        if at[0, n] != row or lag < reached:
            row, reached, state = at[0, n], 0, start.copy()
        _advance(xi, state, lag - reached)
        reached = lag
        value = complex(variance) if lag == 0 else state[p - 1, 0] if p else 0j
        out[n] = value if lags[at[1, n]] >= 0 else value.conjugate()


def autocovariance(roots: ArrayLike, lag: ArrayLike) -> Any:
    """γ = E[Z(t + lag) conj Z(t)] for innovations of variance 1, so γ = ξ^lag/(1 − |ξ|²) at p = 1.

    >>> print(autocovariance([0.5j], [-1, 0, 1]).imag.round(4))
    [-0.6667  0.      0.6667]
    """
    xi, h = in_disc("roots", roots), numbers("lag", lag, float)
    require_each(
        lambda k: (k % 1 == 0) & (abs(k) <= errors.MAX_LAG), "lag", errors.INTEGER, h.array
    )
    return finish(run(_autocovariance, xi, h, dtype=complex), "autocovariance")


@kernel
def _divergence(out: Array, at: Array, roots: Array, others: Array) -> None:
    ahead = np.empty((max(roots.shape[1], others.shape[1]), 2), np.complex128)
    for n in range(len(out)):
        xi, eta = _sections(roots[at[0, n]], others[at[1, n]])
        out[n] = abs(_excess_variance(xi, eta, ahead).hi.real)


def kl_divergence(roots: ArrayLike, other: ArrayLike) -> Any:
    """The mean over the circle of S₁/S₂ − 1 − log(S₁/S₂), where S₁ has `roots`.

    The logarithm has mean 0, and the rest is the variance that the filter adds to white noise.

    >>> print(kl_divergence([0.5], [0.0, 0.0]).round(4))
    0.3333
    """
    out = run(_divergence, in_disc("roots", roots), in_disc("other", other))
    return finish(out, "kl_divergence")
