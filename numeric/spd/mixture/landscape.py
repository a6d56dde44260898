"""The eigenvalue density on a grid over the data: the nearest true density, draws, and modes."""

import math
from typing import NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.spd.mixture.estimator import Estimator
from beltrami.numeric.spd.mixture.spectral import Polar

# Cells along a gap and along the size, by m.
CELLS = {1: (0, 4000), 2: (300, 400), 3: (60, 100)}


def volume(logs: Array) -> Array:
    """d*y over dx for the matrices with falling log-eigenvalues x: c ∏ 2 sinh((xᵢ − xⱼ)/2)."""
    m = logs.shape[-1]
    i, j = np.triu_indices(m, 1)
    constant = math.prod(math.pi ** (k / 2) / math.gamma(k / 2) for k in range(1, m + 1))
    return np.asarray(constant * (2 * np.sinh((logs[..., i] - logs[..., j]) / 2)).prod(axis=-1))


class Mode(NamedTuple):
    """A local maximum of the density against d*y.

    `prominence` is its height, in standard errors, over the lowest point on the way to a higher
    mode, or over the depth of the negative lobes if that is more. Below about 2 it is within noise.
    """

    eigenvalues: Array
    density: float
    standard_error: float
    prominence: float


class Landscape:
    def __init__(self, estimator: Estimator) -> None:
        self.estimator, data, m = estimator, estimator.empirical, estimator.m
        shifts = [math.log(group.df) for group in data.groups]
        margin = 1 + 2 / max(estimator.radius, 0.5)
        self.low = np.append(np.zeros(m - 1), data.low - max(shifts) - margin)
        self.high = np.append(
            data.polar.gaps.max(axis=0) + margin, data.high - min(shifts) + margin
        )
        self.cells = np.array([CELLS[m][0]] * (m - 1) + [CELLS[m][1]])
        self.step = (self.high - self.low) / self.cells
        *gaps, v = (
            x + h * (np.arange(n) + 0.5)
            for x, h, n in zip(self.low, self.step, self.cells, strict=True)
        )
        self.values = estimator.on_grid(gaps, v)
        every = self._places(np.indices(self.values.shape).reshape(m, -1).T + 0.5)
        # The gaps and the size have Jacobian 1 to the log-eigenvalues.
        self.volumes = volume(every.logs) * self.step.prod()
        # The nearest density in L² is max(f − level, 0), with the level that leaves the mass 1.
        order = np.argsort(-self.values, axis=None)
        heights, volumes = self.values.ravel()[order], self.volumes[order]
        self.level = max(float(((np.cumsum(heights * volumes) - 1) / np.cumsum(volumes)).max()), 0)
        self.mass = float(np.maximum(heights - self.level, 0) @ volumes)

    def _places(self, index: Array) -> Polar:
        x = self.low + index * self.step
        return Polar(x[:, :-1], x[:, -1])

    def nonnegative(self, points: Polar) -> Array:
        x, out = np.column_stack(points), np.zeros(len(points.v))
        if (inside := ((self.low <= x) & (x <= self.high)).all(axis=1)).any():
            values = self.estimator.at_eigenvalues(Polar(points.gaps[inside], points.v[inside]))
            out[inside] = np.maximum(values - self.level, 0) / self.mass
        return out

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """Eigenvalues, evenly within each cell."""
        chances = np.maximum(self.values.ravel() - self.level, 0) * self.volumes
        cells = np.transpose(
            np.unravel_index(rng.choice(len(chances), count, p=chances / chances.sum()), self.cells)
        )
        places = self._places(cells + rng.random(cells.shape))
        return np.asarray(np.exp(places.logs + places.v[:, None]))

    def modes(self) -> list[Mode]:
        """Those that reach a tenth of the highest, highest first."""
        from scipy import ndimage

        around = ndimage.maximum_filter(self.values, 3, mode="nearest")
        tops = (self.values == around) & (self.values > self.values.max() / 10)
        peaks = np.argwhere(tops)[np.argsort(-self.values[tops])][:20]
        passes = [peaks[0]]
        for k in range(1, len(peaks)):
            ways = np.linspace(peaks[k], peaks[:k], 100, axis=1).round().astype(int)
            heights = self.values[*np.moveaxis(ways, -1, 0)]
            best = heights.min(axis=1).argmax()
            passes.append(ways[best, heights[best].argmin()])
        index = np.concatenate([peaks, passes])
        places, n = self._places(index + 0.5), len(peaks)
        heights, variances = self.values[*index.T], self.estimator.variance_at_eigenvalues(places)
        heights[n], variances[n] = 0, 0
        # The cut-off rings upwards as far as downwards, so a rise within that is no evidence.
        ringing = max(-self.values.min(), 0)
        rise = heights[:n] - np.maximum(heights[n:], ringing)
        prominence = rise / np.sqrt(variances[:n] + variances[n:])
        # The density is even across a wall, so a top in the cell at the wall lies on it.
        places = places._replace(gaps=places.gaps * (index[:, :-1] > 0))
        columns = (
            np.exp(places.logs + places.v[:, None]),
            heights.tolist(),
            np.sqrt(variances).tolist(),
            prominence.tolist(),
        )
        return [Mode(*row) for row in zip(*columns, strict=False)]
