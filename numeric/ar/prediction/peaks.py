"""The peaks of a predictive spectrum, and where each draw from the posterior has them."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from beltrami.numeric.ar.spectrum import spectral_density
from beltrami.numeric.machine.batch import Array


class SpectralPeak(NamedTuple):
    """`draws` holds its frequency in those draws that have a peak between the same two troughs."""

    omega: float
    height: float
    draws: Array


def _zoom(f: Callable[[Array], Array], omega: Array, rounds: int) -> tuple[Array, Array]:
    """For each row of f, where it is highest, and whether that is inside the grid."""
    best = f(omega[None]).argmax(axis=1)
    inner = (best > 0) & (best < len(omega) - 1)
    low, high = omega[np.maximum(best - 1, 0)], omega[np.minimum(best + 1, len(omega) - 1)]
    for _ in range(rounds):
        grid, step = np.linspace(low, high, 9, axis=1), (high - low) / 8
        top = low + step * f(grid).argmax(axis=1)
        low, high = top - step, top + step
    return (low + high) / 2, inner


def find_peaks(
    spectrum: Callable[[Array], Array], omega: Array, error: float, roots: Array
) -> list[SpectralPeak]:
    """Highest first. `omega` goes once round the circle, and a rise within the error is no peak."""
    from scipy import signal

    logs = np.log(spectrum(omega[:-1]))
    start = logs.argmin()
    omega = np.append(omega[start:-1], omega[: start + 1] + 2 * np.pi)
    logs = np.append(logs[start:], logs[: start + 1])
    tops = signal.find_peaks(logs, prominence=3 * error)[0]
    troughs: list[Any] = [0, *(a + logs[a:b].argmin() for a, b in pairwise(tops)), len(logs) - 1]
    peaks = []
    for top, (left, right) in zip(tops, pairwise(troughs), strict=False):
        (centre,), _ = _zoom(spectrum, omega[top - 1 : top + 2], 8)
        found, inner = _zoom(
            lambda w: spectral_density(roots[:, None], w), omega[left : right + 1], 8
        )
        turn = 2 * np.pi * np.rint(centre / (2 * np.pi))
        peaks.append(SpectralPeak(centre - turn, float(spectrum(centre)), found[inner] - turn))
    return sorted(peaks, key=lambda peak: -peak.height)
