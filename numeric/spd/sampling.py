"""Random Wishart matrices."""

from typing import Any

import numpy as np
from beltrami.numeric.machine.inputs import Size, finish, number, sample_shape
from beltrami.numeric.spd.matrices import require_definite, square
from numpy.typing import ArrayLike

from beltrami import errors


def sample_wishart(
    df: float, scale: ArrayLike, rng: np.random.Generator, size: Size = (), factor: bool = False
) -> Any:
    """Draws from W(df, Σ), whose mean is df·Σ, for any df > m − 1. Their shape is size + Σ's batch.

    As df nears m − 1, many draws are too nearly singular for doubles. So the diagonal is raised by
    a few roundings, which lets every draw pass Cholesky. With `factor` you get the triangular L of
    y = L L′ instead, which keeps the true determinant.

    >>> y = sample_wishart(2.1, np.eye(3), np.random.default_rng(0), size=10_000)
    >>> np.linalg.cholesky(y).shape, round(float(y[:, 0, 0].mean()), 1)
    ((10000, 3, 3), 2.1)
    """
    sigma = square("scale", scale)
    m, diagonal = sigma.size, np.arange(sigma.size)
    require_definite(None, sigma)
    df = number("df", df, errors.degrees_rule(m), lambda df: df > m - 1)
    shape = sample_shape(rng, size, sigma.rows.size) + sigma.batch
    margin = 1 + np.eye(m) * (m + 1) * m * 2.0**-52
    # Bartlett's decomposition.
    root = np.zeros((*shape, m, m))
    root[..., *np.tril_indices(m, -1)] = rng.standard_normal((*shape, m * (m - 1) // 2))
    squares = rng.chisquare(df - diagonal, (*shape, m))
    root[..., diagonal, diagonal] = np.sqrt(np.maximum(squares, np.finfo(float).tiny))
    with np.errstate(all="ignore"):
        root = np.linalg.cholesky((sigma.array / 2 + sigma.array.mT / 2) * margin) @ root
        if factor:
            return finish(root, "a draw")
        y = root @ root.mT
        y *= margin
    y[..., diagonal, diagonal] = np.maximum(y[..., diagonal, diagonal], np.finfo(float).tiny)
    return finish(y, "a draw")
