"""Eigenvalues by Jacobi's rotations in twofold arithmetic, so that the small ones are right too."""

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, in_place, kernel, run
from beltrami.numeric.machine.inputs import all_finite, finish
from beltrami.numeric.machine.lanes import WIDTH, if_less, modulus, root, total_of
from beltrami.numeric.machine.twofold import Number, Twofold, get_lanes, put_lanes, two_product
from beltrami.numeric.spd.matrices import gather, lane, require_symmetric, workspace

SWEEPS = 40


@in_place
def _rotate(y: Array, m: int, p: int, q: int) -> Number:
    """Turn the plane of p < q so that y[q, p] nearly vanishes. It is 1 where that was needed."""
    a, b, d = get_lanes(y, p * m + p), get_lanes(y, q * m + p), get_lanes(y, q * m + q)
    needed = if_less(1e-31 * root(modulus(a.hi)) * root(modulus(d.hi)), modulus(b.hi), 1.0, 0.0)
    half = (d * 0.5 - a * 0.5).hi
    size = modulus(half) + modulus(b.hi)
    x, z = half / size, b.hi / size
    t = if_less(0.0, needed, if_less(x, 0.0, -z, z) / (modulus(x) + root(x * x + z * z)), 0.0)
    # The angle is a mere double, but the rotation by it is orthogonal to 32 digits.
    secant2 = two_product(t, t) + 1.0
    cos = 1 / root(secant2.hi)
    cos = cos + (1.0 - two_product(cos, cos) * secant2) * (0.5 * cos)
    sin = cos * t
    for k in range(m):
        kp, kq = max(k, p) * m + min(k, p), max(k, q) * m + min(k, q)
        if k != p and k != q:
            u, v = get_lanes(y, kp), get_lanes(y, kq)
            put_lanes(y, kp, cos * u - sin * v)
            put_lanes(y, kq, sin * u + cos * v)
    moved = ((a - d) * t + b + b) * (sin * cos)
    put_lanes(y, p * m + p, a - moved)
    put_lanes(y, q * m + q, d + moved)
    left = ((a - d) * t + b * (1.0 - two_product(t, t))) * (cos * cos)
    # Less than this is the rounding of the two terms that cancel.
    keep = if_less(modulus(left.hi), 1e-30 * modulus(b.hi), 0.0, 1.0)
    put_lanes(y, q * m + p, Twofold(left.hi * keep, left.lo * keep))
    return needed


@in_place
def diagonalise(y: Array, m: int) -> None:
    """Leave the eigenvalues on the diagonal of the lower triangles that `gather` has filled."""
    for _ in range(SWEEPS if m > 1 else 0):
        turns = 0.0
        for q in range(1, m):
            for p in range(q):
                turns += total_of(_rotate(y, m, p, q))
        if not turns:
            break


@kernel
def _eigenvalues(out: Array, at: Array, ys: Array) -> None:
    m = ys.shape[1]
    y = workspace(m)
    for n in range(len(out)):
        if n % WIDTH == 0:
            gather(ys, at[0], n, y)
            diagonalise(y, m)
        for j in range(m):
            out[n, j] = lane(y, j * m + j, n).hi


def eigenvalues(y: Argument) -> Array:
    """Those of symmetric matrices, largest first."""
    if not all_finite(out := run(_eigenvalues, y, core=(y.size,))):
        require_symmetric(y)
    return np.sort(finish(out, "an eigenvalue"), axis=-1)[..., ::-1]
