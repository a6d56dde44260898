"""The Mehler–Fock transform and its inverse."""

from collections.abc import Callable
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.inputs import finish, numbers, require_each
from beltrami.numeric.spd.conical import conical_p
from beltrami.numeric.spd.resolve import (
    TOLERANCE,
    Function,
    Range,
    call,
    checked,
    pole_frequency,
    sample,
    sample_band,
)
from numpy.typing import ArrayLike


def _sums(points: Array, row: Callable[[Array], Array], weights: Array) -> Array:
    parts = np.array_split(points[:, None], 1 + len(points) * len(weights) // 10**6)
    return np.concatenate([row(x) @ weights for x in parts])


def _as_given(values: Array, original: Array) -> Array:
    """Real, if the user's function is."""
    return values[:, 0] if original.imag.any() else values[:, 0].real


def mehler_fock_transform(
    f: Function, *, tolerance: float = TOLERANCE
) -> Callable[[ArrayLike], Any]:
    """The function F(t) = ∫ f(x) P_{−½+it}(x) dx over x > 1, for a smooth f that takes an array.

    >>> print(mehler_fock_transform(lambda x: (1 + x) ** -2)(0).round(10))  # π/8
    0.3926990817
    """

    def weighted(u: Array, _: Array) -> Array:
        return np.asarray((call(f, u.shape, np.cosh(u)) * np.exp(u / 2))[:, None])

    samples = sample(weighted, [Range(0, 700, 14_000, closed=True)], 1, checked(tolerance))

    def transform(t: ArrayLike) -> Any:
        heights = numbers("t", t, float)
        (axis,), values = samples.for_waves(np.abs(heights.rows).max(initial=0) + 2)
        u = axis.nodes
        weights = _as_given(values, samples.values) * np.sinh(u) * np.exp(-u / 2) * axis.weights
        out = _sums(heights.rows, lambda t: conical_p(t, np.cosh(u)), weights)
        return finish(out.reshape(heights.batch), "mehler_fock_transform")

    return transform


def inverse_mehler_fock_transform(
    transform: Function, *, tolerance: float = TOLERANCE
) -> Callable[[ArrayLike], Any]:
    """The function f(x) = ∫ F(t) P_{−½+it}(x) t tanh πt dt over t > 0, for x ≥ 1.

    >>> print(inverse_mehler_fock_transform(lambda t: np.pi / np.cosh(np.pi * t))(3).round(10))
    0.25
    """
    band = sample_band(lambda t, _: call(transform, t.shape, t)[:, None], 1, 1, checked(tolerance))

    def f(x: ArrayLike) -> Any:
        points = numbers("x", x, float)
        require_each(lambda x: x >= 1, "x", "must be at least 1", points.array)
        (axis,), values = band.for_waves(
            np.arccosh(points.rows.max(initial=1)) + pole_frequency(band)
        )
        t = axis.nodes
        weights = _as_given(values, band.values) * t * np.tanh(np.pi * t) * axis.weights
        out = _sums(points.rows, lambda x: conical_p(t, x), weights)
        return finish(out.reshape(points.batch), "inverse_mehler_fock_transform")

    return f
