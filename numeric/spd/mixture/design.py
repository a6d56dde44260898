"""Mixing laws whose estimation error is known exactly, as in the paper's simulations."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.chebyshev import Chebyshev
from beltrami.numeric.machine.inputs import finish, number, numbers, require
from beltrami.numeric.machine.waves import waves
from beltrami.numeric.spd.mehler_fock import inverse_mehler_fock_transform
from beltrami.numeric.spd.mixture.fit import WishartMixtureFit, checked_radius
from beltrami.numeric.spd.mixture.spectral import Rule, ball
from beltrami.numeric.spd.sampling import sample_wishart
from beltrami.numeric.spd.wishart import log_multigamma, log_wishart_transform, wishart_logpdf
from numpy.typing import ArrayLike

from beltrami import errors

# The gaps that the law of the samples' shapes is integrated over.
GAPS = Chebyshev(0, 24, 500)


@cache
def _shape_weights(*dfs: float) -> Array:
    """The law of the gap of a product of Wishart matrices, from its transform at β = 0."""

    def transform(t: Array) -> Array:
        s = np.stack([1j * t - 0.5, 0.25 - 0.5j * t], -1)
        return np.asarray(np.exp(sum(log_wishart_transform(s, df) for df in dfs)).real)

    density = inverse_mehler_fock_transform(transform, tolerance=1e-14)(np.cosh(GAPS.nodes / 2))
    return np.asarray(density * np.sinh(GAPS.nodes / 2) / 2 * GAPS.weights)


@dataclass(frozen=True)
class MixingLaw:
    """An even mixture of the 2 × 2 laws W(df, c·I), over the `scales` c.

    The paper's designs are `MixingLaw(15, (2,))` and `MixingLaw(15, (2, 6))`. Errors are those of
    (22), relative to ‖f‖², in the norm of d*y.

    >>> print(MixingLaw(15, (2,)).mise(df=20, n=1000, cutoff=36).round(3))
    0.053
    """

    df: float
    scales: tuple[float, ...]

    def __post_init__(self) -> None:
        number("df", self.df, "must be at least 3", lambda df: df >= 3)
        scales = numbers("scales", self.scales, float, axes=1).array
        require(
            np.asarray(scales.ndim == 1 and scales.size and scales.min() > 0),
            "scales",
            "must be positive numbers",
        )

    def density(self, a: ArrayLike) -> Any:
        """Against d*y, at vectors of eigenvalues."""
        y = numbers("a", a, float, axes=1).array[..., None] * np.eye(2)
        return np.mean(
            [np.exp(wishart_logpdf(y, self.df, c * np.eye(2), "invariant")) for c in self.scales],
            axis=0,
        )

    def sample(self, df: float, n: int, rng: np.random.Generator) -> Any:
        """n matrices from W(df, σ), each with its own σ from this law."""
        sigma = sample_wishart(self.df, np.eye(2), rng, n) * rng.choice(self.scales, (n, 1, 1))
        return sample_wishart(df, sigma, rng)

    @property
    def norm(self) -> float:
        """‖f‖², since a product of two Wishart densities is a third."""
        a, b = np.ix_(self.scales, self.scales)
        gammas = log_multigamma([0, self.df]) - 2 * log_multigamma([0, self.df / 2])
        return float(np.exp(gammas + self.df * np.log(a * b / (a + b) ** 2)).mean())

    def _transform(self, rule: Rule) -> Array:
        shifts = waves(-rule.beta, np.log(self.scales)).mean(axis=-1)
        return np.asarray(rule.wishart(self.df) * shifts)

    def mise(self, df: float, n: float, cutoff: ArrayLike) -> Any:
        """1 − (∫|f̂|² − ∫(E|h_s(Y)|²/|ŵ|² − |f̂|²)/n)/‖f‖² over λ_s < T. It needs no simulation."""
        df = number("df", df, "must be at least 3", lambda x: x >= 3)
        cutoffs = numbers("cutoff", cutoff, float)
        n = number("n", n, "must be at least 1", lambda x: x >= 1)
        weights = _shape_weights(self.df, df)
        values = []
        for cut in cutoffs.rows:
            rule = ball(2, checked_radius(cut, 2), 6, math.log(max(self.scales) / min(self.scales)))
            power = abs(self._transform(rule)) ** 2
            noise = rule.phi(GAPS.nodes[:, None]) ** 2 @ weights
            variance = (noise[..., None] / abs(rule.wishart(df)) ** 2 - power) / n
            values.append(1 - (rule.weights * (power - variance)).sum() / self.norm)
        return finish(np.reshape(values, cutoffs.batch), "the MISE")

    def squared_error(self, fit: WishartMixtureFit) -> float:
        """‖fₙ − f‖²/‖f‖² for one fit, by Plancherel's formula."""
        errors.require_same_size("the fit", fit.m, "the law", 2)
        data, radius = fit._estimator.empirical, fit._estimator.radius
        sizes = np.log(np.multiply(self.scales, self.df * fit.df.mean()))
        rule = ball(2, radius, 2 * data.reach, max(data.high, *sizes) - min(data.low, *sizes))
        estimate = fit._estimator.transform(rule)
        terms = abs(estimate) ** 2 - 2 * (estimate * self._transform(rule).conj()).real
        return float(1 + (rule.weights * terms).sum() / self.norm)
