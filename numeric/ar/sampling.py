"""Random series that are stationary from their first value, and random roots from the κ-prior."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.ar.coefficients import roots_from_reflections
from beltrami.numeric.ar.roots import gap, in_disc, inside
from beltrami.numeric.machine.batch import Array, compiled, kernel
from beltrami.numeric.machine.inputs import MAX_DRAWN, Size, finish, number, sample_shape, whole
from numpy.typing import ArrayLike

from beltrami import errors


@compiled
def _advance(xi: Array, c: Array, state: Array, noise: complex) -> None:
    """One step of a chain of all-pass filters. It is unitary, so white states stay white."""
    for k in range(len(xi)):
        state[k], noise = (
            xi[k] * state[k] + c[k] * noise,
            c[k] * state[k] - xi[k].conjugate() * noise,
        )


@kernel
def _filter(noise: Array, states: Array, xi: Array, eta: Array) -> None:
    """Turn white noise and white states into the series, in place."""
    p = len(xi)
    c = np.array([math.sqrt(gap(root, root).hi.real) for root in xi])
    # With the step written x ← Ax + bε, the series is conj(ψ̄(A)b)·x, for the filter ψ.
    a, b = np.eye(p, dtype=np.complex128), np.zeros(p, np.complex128)
    for k in range(p):
        _advance(xi, c, a[k], 0j)
    _advance(xi, c, b, 1 + 0j)
    for j in range(p):
        for i in range(p - 1, -1, -1):
            b[i] *= gap(xi[i], eta[j]).hi
            for k in range(i):
                b[i] -= eta[j].conjugate() * a[k, i] * b[k]
        for i in range(p):
            for k in range(i):
                b[i] += xi[j].conjugate() * a[k, i] * b[k]
            b[i] /= gap(xi[i], xi[j]).hi
    for n in range(len(noise)):
        state = states[n]
        for t in range(noise.shape[1]):
            _advance(xi, c, state, noise[n, t])
            noise[n, t] = 0
            for k in range(p):
                noise[n, t] += b[k].conjugate() * state[k]


def white_noise(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """Circular complex normal values of variance 1."""
    parts = rng.standard_normal((*shape, 2))
    parts *= math.sqrt(0.5)
    return parts.view(complex)[..., 0]


def sample_arma(
    poles: ArrayLike, zeros: ArrayLike, length: int, rng: np.random.Generator, size: Size = ()
) -> Any:
    """Series with ∏ (1 − ξᵢL) Z = ∏ (1 − ηⱼL) ε and innovations of variance 1, time last.

    They are stationary from the first value, with no burn-in.

    >>> z = sample_arma([0.5], [0.5], 10, np.random.default_rng(0), size=10_000)
    >>> z.shape, round(float(z.var()), 1)
    ((10000, 10), 1.0)
    """
    xi, eta = in_disc("poles", poles), in_disc("zeros", zeros)
    if xi.batch or eta.batch:
        raise errors.refusal("the poles and the zeros", "must be those of one process")
    # Poles at zero make room for the moving average.
    p = max(xi.size, eta.size + 1)
    shape = sample_shape(rng, size, max(p, whole("length", length, 1, MAX_DRAWN)))
    count = math.prod(shape)
    padded = (np.pad(x.converted()[0], (0, p - x.size)) for x in (xi, eta))
    states, series = white_noise(rng, (count, p)), white_noise(rng, (count, length))
    _filter(series, states, *padded)
    return finish(series.reshape(*shape, length), "the series")


def sample_ar(roots: ArrayLike, length: int, rng: np.random.Generator, size: Size = ()) -> Any:
    """Stationary series with ∏ (1 − ξᵢL) Z = ε and innovations of variance 1, time last.

    >>> z = sample_ar([0.5j], 1, np.random.default_rng(0), size=100_000)
    >>> round(float(z.var()), 1)  # 4/3
    1.3
    """
    return sample_arma(in_disc("roots", roots).array, [], length, rng, size)


def sample_kappa_prior(order: int, kappa: float, rng: np.random.Generator, size: Size = ()) -> Any:
    """Roots from the normalised κ-prior, in random order, for κ < 1.

    Its reflection coefficients are independent, with uniform phase and |αₖ|² ~ Beta(1, k(1 − κ)).

    >>> roots = sample_kappa_prior(1, 0, np.random.default_rng(0), size=10_000)
    >>> round(float(np.mean(abs(roots) ** 2)), 1)
    0.5
    """
    p = whole("order", order, 0, errors.MAX_ORDER)
    power = np.arange(1, p + 1) * (1 - number("kappa", kappa, errors.PROPER, lambda k: k < 1))
    shape = (*sample_shape(rng, size, p), p)
    modulus = np.sqrt(-np.expm1(-rng.standard_exponential(shape) / power))
    alpha = inside(modulus * np.exp(2j * np.pi * rng.random(shape)))
    return rng.permuted(roots_from_reflections(alpha), axis=-1)
