"""Zonal polynomials by the branching rule, which adds one eigenvalue at a time.

Jack's monic polynomial has P_κ(x₁…xₙ) = Σ ψ(κ, μ) xₙ^(|κ|−|μ|) P_μ(x₁…xₙ₋₁), over the μ that
interlace κ. Every ψ is positive, so nothing cancels at a positive definite matrix.
"""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, broadcast, kernel, run
from beltrami.numeric.machine.inputs import all_finite, finish, numbers, require_each
from beltrami.numeric.machine.lanes import WIDTH
from beltrami.numeric.spd.eigenvalues import diagonalise
from beltrami.numeric.spd.matrices import gather, lane, require_symmetric, square, workspace
from numpy.typing import ArrayLike

from beltrami import errors


@lru_cache(1)
def _half_steps() -> Array:
    """Γ(z + 1)/Γ(z + ½) at z = n/2, up to a factor that depends on the parity of n."""
    values = [Fraction(1), Fraction(1)]
    for n in range(2 * errors.MAX_DEGREE + errors.MAX_ORDER):
        values.append(values[n] * Fraction(n + 2, n + 1))
    return np.array(values, float)


def _psi(kappa: Array, mu: Array) -> Array:
    """For rows of partitions that are padded with at least one zero."""
    i, j = np.triu_indices(kappa.shape[1] - 1)

    def f(difference: Array) -> Array:
        return np.asarray(_half_steps()[2 * difference + j - i])

    above = f(mu[:, i] - mu[:, j]) * f(kappa[:, i] - kappa[:, j + 1])
    below = f(kappa[:, i] - mu[:, j]) * f(mu[:, i] - kappa[:, j + 1])
    return np.asarray((above / below).prod(axis=1))


@lru_cache(4096)
def _branches(kappa: tuple[int, ...], m: int) -> tuple[Array, Array]:
    """Rows (n, number of κ, number of μ, κ − μ) in rising n, and their weights ψ.

    The weights of the last step also hold the factor 2^k k!/∏(2·arm + leg + 2) from P to C.
    """
    length, level, count, edges, weights = len(kappa), {kappa: 0}, 1, [], []
    for n in range(m, 0, -1):
        below: dict[tuple[int, ...], int] = {}
        pairs = [
            (upper, lower)
            for upper in level
            for lower in product(*map(range, (*upper[1:], 0), (part + 1 for part in upper)))
            if not any(lower[n - 1 :])
        ]
        ends = [(n - 1, level[a], below.setdefault(b, count + len(below))) for a, b in pairs]
        uppers, lowers = (
            np.pad(np.reshape(pairs, (len(pairs), 2, -1)), [(0, 0), (0, 0), (0, 1)])
            .astype(int)
            .swapaxes(0, 1)
        )
        edges.append(np.column_stack([ends, (uppers - lowers)[:, :length]]))
        weights.append(_psi(uppers, lowers))
        level, count = below, count + len(below)
    hooks = math.prod(
        2 * (part - j) + sum(other > j for other in kappa[i + 1 :])
        for i, part in enumerate(kappa)
        for j in range(part)
    )
    weights[0] *= 2 ** sum(kappa) * math.factorial(sum(kappa)) / hooks
    return np.concatenate(edges[::-1]), np.concatenate(weights[::-1])


@kernel
def _zonal(out: Array, at: Array, ys: Array, kappa: Array, edges: Array, psi: Array) -> None:
    """Each P_μ is held over its leading term x^μ, with |x| falling, so that none underflows."""
    m, length = ys.shape[1], len(kappa)
    y, x, values = workspace(m), np.empty(m), np.empty(edges[0, 2] + 1)
    ratios = np.ones((length, kappa[0] + 1))
    for n in range(len(out)):
        if n % WIDTH == 0:
            gather(ys, at[0], n, y)
            diagonalise(y, m)
        for j in range(m):
            value, i = lane(y, j * m + j, n).hi, j
            while i and abs(x[i - 1]) < abs(value):
                x[i], i = x[i - 1], i - 1
            x[i] = value
        values[:], values[-1], level = 0.0, 1.0, -1
        for e in range(len(edges)):
            if edges[e, 0] != level:
                level = edges[e, 0]
                for i in range(min(level, length)):
                    for power in range(kappa[i]):
                        ratios[i, power + 1] = ratios[i, power] * (x[level] / x[i] if x[i] else 0)
            term = psi[e] * values[edges[e, 2]]
            for i in range(min(level, length)):
                term *= ratios[i, edges[e, 3 + i]]
            values[edges[e, 1]] += term
        total, exponent = values[0] + 0 * x.sum(), 0
        for i in range(length):
            mantissa, shift = math.frexp(x[i])
            total, exponent = total * mantissa ** kappa[i], exponent + shift * kappa[i]
        out[n] = math.ldexp(total, exponent)


def _one(partition: list[int], y: Argument) -> Array:
    errors.require_zonal(partition, y.size)
    kappa = tuple(filter(None, partition))
    if 0 < len(kappa) <= y.size:
        out = run(_zonal, y, options=(np.array(kappa), *_branches(kappa, y.size)), block=2048)
        if all_finite(out):
            return out
    else:
        out = np.full(y.batch, float(not kappa))
    require_symmetric(y)
    return out


def zonal_polynomial(partition: ArrayLike, y: ArrayLike) -> Any:
    """C_κ(y) at symmetric matrices, normalised so that those of degree k sum to (tr y)^k.

    Partitions in a batch are padded with zeros. One with more than m parts gives 0.

    >>> print(zonal_polynomial([[2, 0], [1, 1]], np.eye(2)).round(4))
    [2.6667 1.3333]
    """
    parts, matrices = numbers("partition", partition, float, axes=1), square("y", y)
    require_each(
        lambda k: (k % 1 == 0) & (abs(k) < 1e15), "partition", errors.PARTITION, parts.array
    )
    if not parts.batch:
        return finish(_one(parts.rows[0].astype(int).tolist(), matrices), "zonal_polynomial")
    batch = broadcast(parts, matrices)
    kinds, kind = np.unique(parts.rows.astype(int), axis=0, return_inverse=True)
    kind, out = np.broadcast_to(kind.reshape(parts.batch), batch), np.empty(batch)
    require_symmetric(matrices)
    spread = np.broadcast_to(matrices.array, batch + matrices.rows.shape[1:])
    for k, kappa in enumerate(kinds.tolist()):
        out[kind == k] = _one(kappa, square("y", spread[kind == k]))
    return finish(out, "zonal_polynomial")
