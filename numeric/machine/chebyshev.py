"""Chebyshev points of the first kind on an interval: quadrature, and interpolation."""

from typing import NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import Array


class Chebyshev(NamedTuple):
    low: float
    high: float
    size: int

    @property
    def angles(self) -> Array:
        return np.pi * (np.arange(self.size) + 0.5) / self.size

    @property
    def nodes(self) -> Array:
        return np.asarray(self.low + (self.high - self.low) * np.sin(self.angles / 2) ** 2)

    @property
    def weights(self) -> Array:
        """Fejér's rule, which integrates the interpolating polynomial."""
        k = np.arange(self.size)
        moments = np.where(k % 2, 0, 2 / (1 - (k - k % 2) ** 2)) * np.exp(
            0.5j * np.pi * k / self.size
        )
        moments[0] = 1
        return np.asarray(
            np.fft.ifft(moments, 2 * self.size).real[: self.size] * 2 * (self.high - self.low)
        )

    def coefficients(self, values: Array, axis: int = 0) -> Array:
        """Those of the interpolant in the polynomials cos(k·angle), along an axis."""
        values = np.moveaxis(values, axis, -1)
        spectrum = np.fft.fft(np.concatenate([values, values[..., ::-1]], -1))[..., : self.size]
        spectrum *= np.exp(-0.5j * np.pi * np.arange(self.size) / self.size) / self.size
        spectrum[..., 0] /= 2
        return np.moveaxis(spectrum if np.iscomplexobj(values) else spectrum.real, -1, axis)

    def values(self, coefficients: Array) -> Array:
        """The inverse of `coefficients` along the first axis. Missing ones count as zero."""
        c = np.moveaxis(coefficients, 0, -1)
        turn = np.exp(0.5j * np.pi * np.arange(c.shape[-1]) / self.size)
        waves = np.fft.ifft(c * turn, 2 * self.size, norm="forward") + np.fft.fft(
            c / turn, 2 * self.size
        )
        values = waves[..., : self.size] / 2
        return np.moveaxis(values if np.iscomplexobj(c) else values.real, -1, 0)

    def polynomials(self, x: Array) -> Array:
        """cos(k·angle) at [k, point], for points of the interval."""
        unit = (self.low + self.high - 2 * x) / (self.high - self.low)
        return np.asarray(np.polynomial.chebyshev.chebvander(unit, self.size - 1)).T
