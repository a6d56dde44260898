"""Finding where a user's function lives, and sampling it on a grid that resolves it there."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.chebyshev import Chebyshev
from beltrami.numeric.machine.inputs import number, numbers
from numpy.typing import ArrayLike

from beltrami import errors

Function = Callable[..., ArrayLike]
# The values on a product grid, from the nodes of each axis and then those of a circle.
Sampler = Callable[..., Array]
TOLERANCE, MAX_HEIGHT = 1e-12, 4096
MAX_GRID, MAX_AXIS, CHUNK = 1 << 24, 1 << 14, 1 << 18
SLOW_DECAY = "decays too slowly for this tolerance, or the integral diverges"
TOO_ROUGH = (
    f"is not resolved by {MAX_GRID:,} points: it must be smooth and not oscillate too fast, "
    "or the tolerance must be larger"
)


class Range(NamedTuple):
    """Where to look along one axis. With `closed`, the function need not vanish at `low`."""

    low: float
    high: float
    steps: int
    closed: bool = False


class Samples(NamedTuple):
    """Values at Chebyshev points, with the Fourier modes of the circle on the last axis."""

    axes: list[Chebyshev]
    values: Array

    @property
    def orders(self) -> Array:
        return np.fft.fftfreq(self.values.shape[-1], 1 / self.values.shape[-1])

    def for_waves(self, frequency: float) -> "Samples":
        """On one axis: interpolated, with room for a factor that oscillates so fast."""
        (axis,) = self.axes
        fine = _finer(axis, frequency, self.values.size // axis.size)
        return Samples([fine], fine.values(axis.coefficients(self.values)))


def _finer(axis: Chebyshev, frequency: float, columns: int) -> Chebyshev:
    phase = frequency * (axis.high - axis.low) / 2
    size = axis.size + int(phase + 8 * phase ** (1 / 3)) + 8
    if size > 4 * MAX_AXIS or size * columns > 2 * MAX_GRID:
        raise errors.refusal("the integrand", TOO_ROUGH)
    return axis._replace(size=size)


@lru_cache(8)
def wave_rule(axis: Chebyshev, frequency: float) -> tuple[Array, Array]:
    """Nodes x and weights w with ∫ g·f = g(x)·w·f, for a wave g and the values f on the axis.

    On several axes this costs far less than interpolating f to the nodes.
    """
    fine = _finer(axis, frequency, axis.size)
    return fine.nodes, fine.weights[:, None] * fine.values(axis.coefficients(np.eye(axis.size)))


def call(f: Function, shape: tuple[int, ...], *points: Array) -> Array:
    """A user's function at a batch of points, whose last axes are those after `shape`."""
    flat = [x.reshape(-1, *x.shape[len(shape) :]) for x in points]
    with np.errstate(all="ignore"):
        values = numbers("the function's value", f(*flat), complex)
    if values.batch != flat[0].shape[:1]:
        raise errors.refusal("the function", "must give one number for each point of its batch")
    return values.rows.reshape(shape)


def checked(tolerance: float) -> float:
    return number(
        "tolerance", tolerance, "must be from 1e-14 to 0.01", lambda x: 1e-14 <= x <= 0.01
    )


def _on_grid(f: Sampler, nodes: Sequence[Array], angles: int) -> Array:
    first, *others = nodes
    circle = 2 * np.pi * np.arange(angles) / angles
    pieces = min(len(first), 1 + math.prod(map(len, nodes)) * angles // CHUNK)
    return np.concatenate([f(part, *others, circle) for part in np.array_split(first, pieces)])


def _support(f: Sampler, ranges: Sequence[Range], angles: int, floor: float) -> list[Chebyshev]:
    """The box outside which |f| is below `floor` times its peak. None is found at an open end."""
    nodes = [np.linspace(r.low, r.high, r.steps + 1) for r in ranges]
    values = np.abs(_on_grid(f, nodes, angles))
    if not values.any():
        raise errors.refusal("the function", "is zero at every point that was tried")
    axes = []
    for r, x, index in zip(ranges, nodes, np.nonzero(values > floor * values.max()), strict=False):
        if index.max() == r.steps or (index.min() == 0 and not r.closed):
            return []
        axes.append(Chebyshev(x[max(index.min() - 1, 0)], x[index.max() + 1], 32))
    return axes


def _resolve(f: Sampler, axes: list[Chebyshev], angles: int, tolerance: float) -> Samples:
    """Refine each axis until the last fifth of the coefficients along it is negligible."""
    while True:
        sizes = [axis.size for axis in axes] + [angles]
        if max(sizes) > MAX_AXIS or math.prod(sizes) > MAX_GRID:
            raise errors.refusal("the function", TOO_ROUGH)
        values = _on_grid(f, [axis.nodes for axis in axes], angles)
        floor, modes = tolerance * np.abs(values).max(), np.fft.fft(values, norm="forward")
        spectra = [np.moveaxis(a.coefficients(values, k), k, -1) for k, a in enumerate(axes)]
        spectra.append(modes[..., np.argsort(np.abs(np.fft.fftfreq(angles)))])
        tails = [np.abs(x[..., 1 + 4 * x.shape[-1] // 5 :]).max(initial=0) for x in spectra]
        if max(tails) <= floor:
            return Samples(axes, modes)
        # Coefficients fall geometrically, so a tail that is still large needs many more.
        growth = [1 if tail <= floor else 1.4 if tail < 1e3 * floor else 2 for tail in tails]
        *counts, angles = (int(n * factor) for n, factor in zip(sizes, growth, strict=True))
        axes = [axis._replace(size=n) for axis, n in zip(axes, counts, strict=True)]


def sample(f: Sampler, ranges: list[Range], angles: int, tolerance: float) -> Samples:
    """A function that lives inside the ranges."""
    if not (box := _support(f, ranges, angles, tolerance / 100)):
        raise errors.refusal("the function", SLOW_DECAY)
    return _resolve(f, box, angles, tolerance)


def sample_band(f: Sampler, m: int, angles: int, tolerance: float) -> Samples:
    """A transform, in t ≥ 0 and for m = 2 in β too, as far as it reaches."""
    height = 4
    while (height := 2 * height) <= MAX_HEIGHT:
        ranges = [Range(0, height, 32, closed=True), Range(-height, height, 64)][:m]
        if box := _support(f, ranges, angles, tolerance):
            return _resolve(f, box, angles, tolerance)
    raise errors.refusal("the transform", SLOW_DECAY)


def pole_frequency(band: Samples) -> float:
    """The poles of tanh πt need as many nodes in t as a wave of this frequency."""
    return 40 / math.sqrt(band.axes[0].high)
