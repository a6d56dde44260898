"""The Helgason–Fourier transform for m = 1 and 2, and its inverse.

A 2 × 2 matrix is e^v (cosh u·I + sinh u·(cos θ, sin θ; sin θ, −cos θ)), with the measure
d*y = 2 sinh u dv du dθ. If the first column of k has the angle ϑ/2, then

    p_s(k′yk) = e^(v(s₁ + 2s₂)) (cosh u + sinh u cos(θ − ϑ))^s₁.

So the transform is Fourier's in v and in θ, and Legendre's of each order in u.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Array, broadcast
from beltrami.numeric.machine.inputs import finish, whole
from beltrami.numeric.machine.waves import waves
from beltrami.numeric.spd.matrices import orthogonal, require_definite, spectral, square
from beltrami.numeric.spd.plancherel import plancherel_density
from beltrami.numeric.spd.power import power_function
from beltrami.numeric.spd.resolve import (
    TOLERANCE,
    Function,
    Range,
    Samples,
    call,
    checked,
    pole_frequency,
    sample,
    sample_band,
    wave_rule,
)
from numpy.typing import ArrayLike

from beltrami import errors

# The ranges of v and u, by m. Beyond u = 17 a matrix in general position is singular in doubles.
RANGES = {1: [Range(-700, 700, 14_000)], 2: [Range(-60, 60, 240), Range(0, 16, 48, closed=True)]}
ANGLES = {1: 1, 2: 13}


def _matrices(v: Array, u: Array, theta: Array) -> Array:
    cos, sin, a, b = np.cos(theta / 2), np.sin(theta / 2), np.exp(v + u), np.exp(v - u)
    across = (a - b) * cos * sin
    y = np.stack([a * cos**2 + b * sin**2, across, across, a * sin**2 + b * cos**2], -1)
    return y.reshape(*across.shape, 2, 2)


def _rotations(angle: Array) -> Array:
    cos, sin = np.cos(angle / 2), np.sin(angle / 2)
    return np.stack([cos, -sin, sin, cos], -1).reshape(*angle.shape, 2, 2)


def _modes(degree: Array, u: Array, orders: Array) -> Array:
    """The mean over θ of (cosh u + sinh u cos θ)^degree cos nθ, at [degree, u, n].

    Putting the bracket equal to e^(u cos ψ) leaves a smooth periodic integrand, as in Mehler's.
    """
    (orders, where), top = np.unique(np.abs(orders), return_inverse=True), u.max()
    phase = np.abs(degree).max() * top
    count = int(
        8 + 0.6 * phase + 4 * phase ** (1 / 3) + (7 + 2 * orders.max()) * np.sqrt(top + 0.2)
    )
    out = np.empty((len(degree), len(u), len(orders)), complex)
    half = np.pi * (np.arange(count) + 0.5) / (2 * count)
    for j, radius in enumerate(np.maximum(u, 1e-100)):
        a, b = 2 * radius * np.sin(half) ** 2, 2 * radius * np.cos(half) ** 2
        theta = 2 * np.arctan2(np.sqrt(-np.expm1(-a)), np.sqrt(-np.expm1(-b)) * np.exp(-a / 2))
        weights = np.sqrt(a / np.expm1(-a) * b / np.expm1(-b)) / count
        sizes = np.exp(np.outer(radius - a, degree.real) - a[:, None] / 2) * weights[:, None]
        terms = sizes * waves(radius - a, degree.imag)
        cosines = np.ascontiguousarray(waves(orders, theta).real)
        out[:, j] = (cosines @ terms.view(float)).view(complex).T
    return np.ascontiguousarray(out[..., where])


def _fourier(frequencies: Array, x: Array, *factors: Array) -> Array:
    """Σ e^(frequency·x) times a product of matrices, over its first axis."""
    parts = np.array_split(frequencies, 1 + len(frequencies) * len(x) // 10**6)
    return np.concatenate([np.linalg.multi_dot([np.exp(np.outer(f, x)), *factors]) for f in parts])


def _room(frequencies: Array) -> float:
    """Rounded up, so that calls share their rules."""
    return float(16 * (1 + np.abs(frequencies).max() // 16))


def _on_plane(
    samples: Samples, growth: float, degree: Array, rate: Array, angle: Array | None
) -> Array:
    """The transform for m = 2, from f·e^((growth + 1)u). With no angle, it is the mean over k."""
    if angle is None:
        samples, angle = samples._replace(values=samples.values[..., :1]), np.zeros(len(degree))
    (v, v_weights), (u, u_weights) = map(wave_rule, samples.axes, map(_room, (rate, degree)))
    v_weights = v_weights.astype(complex)
    u_weights = u_weights.T * (-2 * np.pi * np.expm1(-2 * u) * np.exp(-growth * u))
    values = np.ascontiguousarray(samples.values.transpose(2, 0, 1))
    degrees, which = np.unique(degree, return_inverse=True)
    members = np.split(np.argsort(which), np.cumsum(np.bincount(which))[:-1])
    out = np.empty(len(degree), complex)
    for start in range(0, len(degrees), 128):
        modes = _modes(degrees[start : start + 128], u, samples.orders)
        radial = values @ (u_weights @ modes.view(float)).view(complex).T
        for here, profile in zip(members[start:], radial.T, strict=False):
            rates, row = np.unique(rate[here], return_inverse=True)
            turns, turn = np.unique(angle[here], return_inverse=True)
            terms = _fourier(rates, v, v_weights, profile)
            phases = waves(turns, samples.orders)
            if len(rates) * len(turns) <= 8 * len(here):  # the points lie on a grid
                out[here] = (terms @ phases.T)[row, turn]
            else:
                out[here] = np.einsum("kn,kn->k", terms[row], phases[turn])
    return out


def helgason_transform(f: Function, m: int, *, tolerance: float = TOLERANCE) -> Callable[..., Any]:
    """The function Hf(s, k) = ∫ f(y) conj p_s(k′yk) d*y, with d*y = |y|^(−(m+1)/2) dy, for m ≤ 2.

    Without k it gives the mean over k, ∫ f conj h_s d*y. `f` takes an array of n matrices and gives
    n numbers. It must be smooth, and is sampled until the error is about `tolerance`·∫|f p_s| d*y.

    >>> transform = helgason_transform(lambda y: np.exp(-y[:, 0, 0]) * y[:, 0, 0], m=1)
    >>> print(transform([3]).real.round(10))  # Γ(4)
    6.0
    """
    m, tolerance = whole("m", m, 1, 2), checked(tolerance)

    @cache
    def samples(power: float, growth: float) -> Samples:
        """f times the size of the rest of the integrand, which depends on Re s alone."""

        def integrand(*nodes: Array) -> Array:
            v, u, *theta = np.ix_(*nodes)
            y = _matrices(v, u, *theta) if m == 2 else np.exp(v)[..., None, None]
            values, size = call(f, y.shape[:-2], y), power * v + (growth + 1) * u
            with np.errstate(all="ignore"):
                values = np.where(values == 0, 0, values * np.exp(size / 2) * np.exp(size / 2))
            return np.asarray(finish(values, "the integrand"))

        return sample(integrand, RANGES[m], ANGLES[m], tolerance)

    @lru_cache(2)
    def on_line(power: float, frequency: float) -> Samples:
        return samples(power, -0.5).for_waves(frequency)

    def transform(s: ArrayLike, k: ArrayLike | None = None) -> Any:
        exponents = spectral("s", s)
        errors.require_same_size("s", exponents.size, "m", m)
        turns = orthogonal("k", k, m)
        batch = broadcast(exponents, turns)
        points = np.broadcast_to(exponents.array.conj(), (*batch, m)).reshape(-1, m).astype(complex)
        degree, frequency = points[:, 0], points @ [1, 2][:m]
        angles = 2 * np.arctan2(turns.array[..., -1, 0], turns.array[..., 0, 0])
        angle, out = np.broadcast_to(angles, batch).ravel(), np.empty(len(points), complex)
        # Points whose real parts are close share the samples of f.
        lines = np.rint(4 * frequency.real) + 1j * np.rint(np.abs(4 * degree.real + 2)) * (m - 1)
        for line in np.unique(lines):
            on, power, growth = lines == line, line.real / 4, line.imag / 4 - 0.5
            rate = frequency[on] - power
            if m == 1:
                (v,), values = on_line(power, _room(rate))
                out[on] = _fourier(rate, v.nodes, values[:, 0] * v.weights)
            else:
                turn = None if k is None else angle[on]
                out[on] = _on_plane(samples(power, growth), growth, degree[on], rate, turn)
        return finish(out.reshape(batch), "helgason_transform")

    return transform


def _from_plane(band: Samples, y: Array, v: Array) -> Array:
    """The inverse for m = 2, at matrices of determinant e^(2v)."""
    stretch = (y[:, 0, 0] - y[:, 1, 1] + 1j * (y[:, 0, 1] + y[:, 1, 0])) / 2
    u, theta = np.arcsinh(np.abs(stretch) / np.exp(v)), np.angle(stretch)
    frequencies = u.max() + pole_frequency(band), np.abs(v).max()
    (t, t_weights), (beta, beta_weights) = map(wave_rule, band.axes, frequencies)
    # dβ = 2 db₂.
    t_weights = t_weights.T * plancherel_density(np.outer(t, [1, 0])) / 2
    values = band.values.swapaxes(0, 1).reshape(band.axes[1].size, -1)
    out = np.empty(len(y), complex)
    for start in range(0, len(y), 128):
        here = slice(start, start + 128)
        modes = _modes(1j * t - 0.5, u[here], band.orders)
        modes = np.tensordot(t_weights, modes, 1).swapaxes(0, 1)
        summed = _fourier(1j * v[here], beta, beta_weights, values)
        terms = summed.reshape(*modes.shape[:2], 2, -1) * np.stack([modes, modes.conj()], 2)
        out[here] = (terms.sum(axis=(1, 2)) * waves(theta[here], band.orders)).sum(axis=-1)
    return out


def inverse_helgason_transform(
    transform: Function, m: int, *, invariant: bool = False, tolerance: float = TOLERANCE
) -> Callable[[ArrayLike], Any]:
    """The complex function f(y) = ∫∫ Hf(s, k) p_s(k′yk) dk d*s over Re s = −ρ, for m ≤ 2.

    `transform` takes an array of n vectors s and one of n rotations k. For a K-invariant f, pass
    `invariant=True`: it is then called with s alone.

    >>> normal = lambda s: np.exp(s[:, 0] ** 2 / 2) * np.sqrt(2 * np.pi)
    >>> print(inverse_helgason_transform(normal, 1, invariant=True)([[np.e]]).real.round(10))
    0.6065306597
    """
    m = whole("m", m, 1, 2)

    def on_line(t: Array, *rest: Array) -> Array:
        """Its values at t and at −t, side by side on the last axis but one."""
        nodes = np.append(t, -t), rest[0] if m == 2 else np.zeros(1), rest[-1]
        t, beta, angle = np.broadcast_arrays(*np.ix_(*nodes))
        s = np.stack([1j * t] if m == 1 else [1j * t - 0.5, 0.5j * (beta - t) + 0.25], -1)
        k = _rotations(angle) if m == 2 else np.ones((*t.shape, 1, 1))
        both = np.stack(np.split(call(transform, t.shape, *(s, k)[: 2 - invariant]), 2), -2)
        return both if m == 2 else both[:, 0]

    band = sample_band(on_line, m, 1 if invariant else ANGLES[m], checked(tolerance))

    def f(y: ArrayLike) -> Any:
        matrices = square("y", y)
        errors.require_same_size("y", matrices.size, "m", m)
        require_definite(None, matrices)
        v = np.log(power_function(np.eye(m)[-1] / m, matrices.rows))
        if m == 1:
            (t,), values = band.for_waves(np.abs(v).max(initial=0))
            weights = values[..., 0].T * t.weights / (2 * np.pi)
            out = _fourier(1j * v, np.append(t.nodes, -t.nodes), weights.ravel())
        else:
            out = _from_plane(band, matrices.converted(), v) if len(v) else v + 0j
        return finish(out.reshape(matrices.batch), "inverse_helgason_transform")

    return f
