"""Checking a series, and taking out its trend."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import BLOCK, Array
from beltrami.numeric.machine.inputs import numbers, require
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from beltrami import errors

TRENDS = {"none": 0, "constant": 1, "linear": 2}
# What is left of a constant series is rounding.
ROUNDING = 1e-14
# The filter that finds a leak comes from so many values, and has this order unless one is given.
PILOT, PILOT_ORDER = 4096, 8


class _Trend(NamedTuple):
    """A polynomial with `degree` terms, and both rotations at each period."""

    length: int
    degree: int
    periods: Array

    @property
    def starts(self) -> range:
        return range(0, self.length, BLOCK)

    def terms(self, start: int, before: int = 0) -> Array:
        """In one block of times, which may begin early."""
        t = np.arange(max(start - before, 0), min(start + BLOCK, self.length))[:, None]
        line = np.hstack([np.ones(t.shape), 2 * t / self.length - 1])[:, : self.degree]
        waves = np.exp(2j * np.pi * t / np.concatenate([self.periods, -self.periods]))
        return np.hstack([line, waves]) if len(self.periods) else line

    def subtract(self, z: Array, coefficients: Array) -> None:
        for n in self.starts:
            z[n : n + BLOCK] -= self.terms(n) @ coefficients


def _remove(z: Array, trend: _Trend) -> None:
    """By least squares. The second pass takes out what the rounding of the first has left."""
    gram = sum(x.conj().T @ x for x in map(trend.terms, trend.starts))
    if np.linalg.cond(gram) > 1e8:
        rule = "cannot be told from each other, or from the trend, in so short a series"
        raise errors.refusal("periods", rule)
    for _ in range(2):
        moments = sum(z[n : n + BLOCK] @ trend.terms(n).conj() for n in trend.starts)
        trend.subtract(z, np.linalg.solve(gram, moments))


def _remove_leak(z: Array, trend: _Trend, order: int) -> None:
    """Correct the trend where a strong peak has plainly leaked into it.

    The error of a sample mean can then be far above the noise, and would be fitted as a unit root.
    A regression on the past and the trend together gives a filter that has no such fault, and the
    trend is fitted again to the filtered series.
    """
    head, count = z[:PILOT], trend.terms(0).shape[1]
    if order == 0 or (spare := len(head) - 2 * order - count) < 2:
        return
    past = sliding_window_view(head[:-1], order)[:, ::-1]
    design = np.hstack([past, trend.terms(0)[order : len(head)]])
    fitted = np.linalg.lstsq(design, head[order:], 1e-14)[0]
    noise = np.linalg.norm(head[order:] - design @ fitted) ** 2 / spare
    a = np.append(1, -fitted[:order])
    gram = np.zeros((count + 1, count + 1), complex)
    for n in trend.starts:
        columns = z[max(n - order, 0) : n + BLOCK], *trend.terms(n, order).T
        filtered = np.array([np.convolve(x, a, "valid") for x in columns])
        gram += filtered.conj() @ filtered.T
    shift = np.linalg.lstsq(gram[1:, 1:], gram[1:, 0])[0]
    # A leak is a small part of the series, and many standard errors of the trend.
    plain = (gram[0, 1:] @ shift).real > 10 * count * (1 + 10 / spare) * noise
    if plain and 4 * len(z) * np.vdot(shift, shift).real < np.vdot(z, z).real:
        trend.subtract(z, shift)


def residuals(
    series: ArrayLike, detrend: str | bool | None, periods: Sequence[float], order: int | None
) -> tuple[Array, float, int]:
    """The series less its trend over a scale, that scale, and the number of terms taken out."""
    given = numbers("series", series, complex, axes=1)
    if given.batch or not given.size:
        raise errors.refusal(
            "series", f"has shape {np.shape(series)}, and must be one vector of complex numbers"
        )
    name = {True: "constant", False: "none", None: "none"}.get(detrend, detrend)  # type: ignore[arg-type]
    errors.require_known("detrend", name, TRENDS)
    cycles, degree = numbers("periods", periods, float).rows, TRENDS[str(name)]
    require(cycles > 2, "periods", "must be longer than 2 sampling intervals", cycles)
    z, terms = given.rows[0].astype(complex), degree + 2 * len(cycles)
    if len(z) <= terms:
        raise errors.refusal(
            "the series", f"has too few points: {len(z)}, and the trend alone takes {terms}"
        )
    parts = z.view(float)
    scale = float(max(parts.max(), -parts.min()))
    parts /= scale or 1
    if terms:
        _remove(z, trend := _Trend(len(z), degree, cycles))
    power = np.vdot(z, z).real
    if power <= ROUNDING**2 * len(z) or (len(z) > 1 and not (z != z[0]).any()):
        raise errors.refusal(
            "the series", "is constant, once its trend is taken out" if terms > 1 else "is constant"
        )
    # Values on a line through 0 have |Σz²| = Σ|z|². A few values can be so by chance.
    if abs(z @ z) > (1 - 1e-12) * power and len(z) - terms > 1:
        raise errors.refusal(
            "the series",
            "is purely real, or lies on one line in the plane. This model is for circular complex "
            "data, and would count each value twice: use a real AR model",
        )
    if terms:
        _remove_leak(z, trend, min(PILOT_ORDER, len(z) // 5) if order is None else order)
    return z, scale, terms
