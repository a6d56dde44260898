"""Checking a series, and taking out its trend."""

from collections.abc import Sequence

import numpy as np
from beltrami.numeric.machine.batch import BLOCK, Array
from beltrami.numeric.machine.inputs import numbers, require
from numpy.typing import ArrayLike

from beltrami import errors

TRENDS = {"none": 0, "constant": 1, "linear": 2}
# What is left of a constant series is rounding.
ROUNDING = 1e-14


def _remove(z: Array, degree: int, periods: Array) -> None:
    """Subtract the least-squares fit of a polynomial, and of both rotations at each period."""
    frequencies = 2 * np.pi / np.concatenate([periods, -periods])

    def terms(start: int) -> Array:
        t = np.arange(start, min(start + BLOCK, len(z)))[:, None]
        line = np.hstack([np.ones(t.shape), 2 * t / len(z) - 1])[:, :degree]
        return np.hstack([line, np.exp(1j * frequencies * t)]) if len(periods) else line

    starts = range(0, len(z), BLOCK)
    gram = sum(x.conj().T @ x for x in map(terms, starts))
    if np.linalg.cond(gram) > 1e8:
        raise errors.refusal(
            "periods", "cannot be told from each other, or from the trend, in so short a series"
        )
    # The second pass takes out what the rounding of the first has left.
    for _ in range(2):
        fitted = np.linalg.solve(gram, sum(z[n : n + BLOCK] @ terms(n).conj() for n in starts))
        for n in starts:
            z[n : n + BLOCK] -= terms(n) @ fitted


def residuals(
    series: ArrayLike, detrend: str | bool | None, periods: Sequence[float]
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
        _remove(z, degree, cycles)
    power = np.vdot(z, z).real
    if power <= ROUNDING**2 * len(z) or (len(z) > 1 and not (z != z[0]).any()):
        raise errors.refusal(
            "the series", "is constant" + ", once its trend is taken out" * (terms > 1)
        )
    # Values on a line through 0 have |Σz²| = Σ|z|². A few values can be so by chance.
    if abs(z @ z) > (1 - 1e-12) * power and len(z) - terms > 1:
        raise errors.refusal(
            "the series",
            "is purely real, or lies on one line in the plane. This model is for circular complex "
            "data, and would count each value twice: use a real AR model",
        )
    return z, scale, terms
