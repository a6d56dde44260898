"""Band-limited functions on a set of points, held by their values at far fewer nodes."""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import product

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.chebyshev import Chebyshev

from beltrami.errors import BeltramiError

MAX_NODES = 1200


def nodes_for(phase: float, digits: float, more: float = 0) -> int:
    """The degree of a polynomial that follows e^(i·phase·x) on [−1, 1]."""
    count = phase + 0.55 * digits * (phase ** (1 / 3) + 0.5 + more)
    if not count < MAX_NODES:
        raise BeltramiError(
            "the cut-off is too high for so wide a range of matrices: lower it, or leave out the "
            "samples or the points that lie far from the rest"
        )
    return int(count) + 1


def axis_for(x: Array, frequency: float, digits: float) -> Chebyshev:
    low, high = x.min(), max(x.max(), x.min() + 1e-3)
    # Spherical functions also have singularities, 2πi from the origin.
    return Chebyshev(
        low, high, nodes_for(frequency * (high - low) / 2, digits, math.sqrt((high - low) / 4))
    )


def interpolation(axis: Chebyshev, x: Array) -> Array:
    """The matrix that takes values at the nodes to values at x."""
    return np.asarray(axis.polynomials(x).T @ axis.coefficients(np.eye(axis.size)))


class Basis:
    """Chebyshev nodes on the box of some points, or the points themselves where they are fewer."""

    def __init__(self, points: Array, frequency: float, digits: float) -> None:
        self.points, self.axes = points, [axis_for(x, frequency, digits) for x in points.T]
        size = math.prod(axis.size for axis in self.axes)
        self.own: Array | None = None
        if self.axes and len(points) < (20 * size if len(self.axes) > 1 else size):
            self.nodes, own = np.unique(points.round(13), axis=0, return_inverse=True)
            self.own = own.ravel() if len(self.nodes) < size else None
        if self.own is None:
            grid = product(*(axis.nodes for axis in self.axes))
            self.nodes = np.array(list(grid)).reshape(size, -1)

    def rows(self, part: slice) -> Array:
        """The basis functions at some of the points, at [function, point]."""
        if self.own is not None:
            return np.asarray(np.arange(len(self.nodes))[:, None] == self.own[part], float)
        points = self.points[part]
        factors = [axis.polynomials(x) for axis, x in zip(self.axes, points.T, strict=True)]
        return reduce(
            lambda a, b: (a[:, None] * b).reshape(-1, len(points)),
            factors or [np.ones((1, len(points)))],
        )

    def expand(self, values: Array, transposed: bool = False) -> Array:
        """From values at the nodes to coefficients along the first axis, or the transposed map."""
        if self.own is not None:
            return values
        grid = values.reshape(*(axis.size for axis in self.axes), -1)
        for k, axis in enumerate(self.axes):
            matrix = axis.coefficients(np.eye(axis.size))
            grid = np.moveaxis(np.tensordot(matrix.T if transposed else matrix, grid, (1, k)), 0, k)
        return grid.reshape(values.shape)

    def parts(self) -> Iterator[slice]:
        step = max(64, min(4096, (1 << 20) // len(self.nodes)))
        return (slice(n, n + step) for n in range(0, len(self.points), step))

    def matrix(self) -> Array:
        """From values at the nodes to values at the points."""
        return self.expand(self.rows(slice(None)), transposed=True).T


def gather(shapes: Basis, sizes: Basis) -> Array:
    """Weights on the product of the nodes that sum a band-limited function as the points do."""
    moments = sum(shapes.rows(part) @ sizes.rows(part).T for part in shapes.parts())
    return sizes.expand(shapes.expand(np.asarray(moments), True).T, True).T


def scatter(shapes: Basis, sizes: Basis, values: Array) -> Array:
    """A function at the points, from its values on the product of the nodes."""
    coefficients = sizes.expand(shapes.expand(values).T)
    parts = (
        np.einsum("kn,kn->n", coefficients @ shapes.rows(x), sizes.rows(x)) for x in shapes.parts()
    )
    return np.concatenate(list(parts))
