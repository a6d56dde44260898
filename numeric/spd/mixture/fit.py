"""`fit_wishart_mixture`: checks, measures and shapes around the estimator."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.inputs import Size, finish, number, numbers, require, sample_shape
from beltrami.numeric.spd.eigenvalues import eigenvalues
from beltrami.numeric.spd.matrices import orthogonal, spectral, square
from beltrami.numeric.spd.mixture.empirical import RULES, Empirical
from beltrami.numeric.spd.mixture.estimator import Estimator
from beltrami.numeric.spd.mixture.landscape import Landscape, Mode, volume
from beltrami.numeric.spd.mixture.spectral import Polar, least_cutoff
from beltrami.numeric.spd.power import power_function
from beltrami.numeric.spd.spherical import spherical_function
from numpy.typing import ArrayLike

from beltrami import errors

MAX_SIZE, MIN_SAMPLES, MAX_GROUPS, MAX_DF = 3, 2, 64, 1e6
# Cholesky accepts many a matrix that is singular but for rounding, so the eigenvalues decide.
SINGULAR = 1e-12
REGULAR = f"must be positive definite, with a ratio of eigenvalues above {SINGULAR:.0e}"
TOO_LARGE = (
    "must be at most 3 x 3: beyond that the transform has three or more dimensions of shape, and "
    "no sample of a usual size leaves any signal above the noise"
)


def is_regular(a: Array) -> Array:
    """For eigenvalues in falling order."""
    return np.asarray(a[..., -1] > SINGULAR * np.abs(a[..., 0]))


def checked_radius(cutoff: float, m: int) -> float:
    rule = f"must be above {least_cutoff(m):g}, the least eigenvalue of the Laplacian"
    cutoff = number("cutoff", cutoff, rule, lambda t: t > least_cutoff(m))
    return math.sqrt(cutoff - least_cutoff(m))


class WishartMixtureFit:
    """What `fit_wishart_mixture` returns. `eigenvalues` are those of the samples, largest first.

    A density is against Lebesgue measure, on the entries of a matrix or on its falling eigenvalues.
    With `measure="invariant"` it is against d*y, as in the paper, which is the better one to plot.
    Standard errors are those at a fixed cut-off, and leave out the bias that it causes.
    """

    def __init__(
        self, samples: Array, spectra: Array, df: Array, cutoff: float | str | None
    ) -> None:
        self.samples, self.eigenvalues, self.df, self.m = samples, spectra, df, samples.shape[-1]
        self._data = Empirical(Polar.of(spectra), df)
        if cutoff is None or isinstance(cutoff, str):
            errors.require_known("cut-off rule", cutoff or "safe", RULES)
            cutoff = self._data.choose(cutoff or "safe") ** 2 + least_cutoff(self.m)
        self._estimator = Estimator(self._data, checked_radius(cutoff, self.m))
        self.cutoff = float(cutoff)

    def __repr__(self) -> str:
        return (
            f"<WishartMixtureFit to {len(self.df)} matrices of size {self.m}, "
            f"cutoff={self.cutoff:.4g}>"
        )

    def axis(self, count: int = 100) -> Array:
        """Eigenvalues at even ratios, over the range that a picture needs."""
        low, high = np.quantile(self.eigenvalues / self.df[:, None], [0.01, 0.997])
        return np.geomspace(low / 1.5, high * 1.5, count)

    def _at_eigenvalues(
        self, a: ArrayLike, measure: str, function: Callable[[Polar], Array]
    ) -> Any:
        errors.require_known("measure", measure, errors.MEASURES)
        given = numbers("a", a, float, axes=1)
        errors.require_same_size("a", given.size, "the samples", self.m)
        require(given.array > 0, "a", "must be positive", given.array)
        falling = -np.sort(-given.converted(), axis=1)
        values = function(Polar.of(falling)) if len(falling) else np.zeros(0)
        with np.errstate(over="ignore"):
            factor = volume(np.log(falling)) / falling.prod(axis=1) if measure == "lebesgue" else 1
            return finish((values * factor).reshape(given.batch), "the density")

    def eigenvalue_density(self, a: ArrayLike, measure: str = "lebesgue") -> Any:
        """The estimator (22) at vectors a of eigenvalues, in any order. It has negative lobes."""
        return self._at_eigenvalues(a, measure, self._estimator.at_eigenvalues)

    def eigenvalue_standard_error(self, a: ArrayLike, measure: str = "lebesgue") -> Any:
        """That of `eigenvalue_density`, from the spread of the samples' terms."""
        return self._at_eigenvalues(
            a, measure, lambda x: np.sqrt(self._estimator.variance_at_eigenvalues(x))
        )

    def _at_matrices(self, y: ArrayLike, measure: str, error: bool) -> Any:
        errors.require_known("measure", measure, errors.MEASURES)
        given = square("y", y)
        errors.require_same_size("y", given.size, "the samples", self.m)
        a = eigenvalues(given)
        require(is_regular(a), "y", REGULAR)
        if not a.size:
            return np.zeros(given.batch)
        points = Polar.of(a.reshape(-1, self.m))
        value, variance = self._estimator.at_matrices(given.converted(), points, self.samples)
        with np.errstate(over="ignore"):
            factor = np.exp(-points.v * self.m * (self.m + 1) / 2) if measure == "lebesgue" else 1
            values = (np.sqrt(variance) if error else value) * factor
            return finish(values.reshape(given.batch), "the density")

    def density(self, y: ArrayLike, measure: str = "lebesgue") -> Any:
        """The estimator (17) at matrices y. At the same cut-off it is noisier than (22), its mean
        over rotations, and the cut-off is chosen for (22)."""
        return self._at_matrices(y, measure, False)

    def standard_error(self, y: ArrayLike, measure: str = "lebesgue") -> Any:
        """That of `density`, from the spread of the samples' terms."""
        return self._at_matrices(y, measure, True)

    @cached_property
    def _landscape(self) -> Landscape:
        return Landscape(self._estimator)

    def nonnegative_density(self, a: ArrayLike, measure: str = "lebesgue") -> Any:
        """The true density nearest to (22) in L²: what is above the level that leaves mass 1."""
        return self._at_eigenvalues(a, measure, self._landscape.nonnegative)

    def sample(self, rng: np.random.Generator, size: Size = ()) -> Any:
        """Matrices with eigenvalues from `nonnegative_density`, turned at random."""
        shape = sample_shape(rng, size, self.m**2)
        a = self._landscape.draw(math.prod(shape), rng)
        root = np.linalg.qr(rng.normal(size=(len(a), self.m, self.m))).Q * np.sqrt(a)[:, None]
        return (root @ root.mT).reshape(*shape, self.m, self.m)

    def modes(self) -> list[Mode]:
        """The peaks of (22) against d*y, to a cell of a fine grid, each with its prominence."""
        return self._landscape.modes()

    def empirical_transform(self, s: ArrayLike, k: ArrayLike | None = None) -> Any:
        """(16), the mean of conj p_s(k′Yⱼk) for one orthogonal k.

        Without k, that of conj h_s(Yⱼ).
        """
        exponents = spectral("s", s)
        if (turn := orthogonal("k", k, self.m)).batch:
            raise errors.refusal("k", "must be one matrix")
        function = spherical_function if k is None else power_function
        y = turn.array.T @ self.samples @ turn.array
        means = [function(row, y).mean().conj() for row in exponents.rows]
        return np.reshape(means, exponents.batch)[()]

    def _integrals(self, cutoff: ArrayLike | None, which: int) -> Any:
        given = numbers("cutoff", self.cutoff if cutoff is None else cutoff, float)
        self._data.atoms(2 * checked_radius(given.rows.max(initial=1), self.m))
        values = [self._data.integrals(checked_radius(t, self.m))[which] for t in given.rows]
        return finish(np.reshape(values, given.batch), "the integral")

    def criterion(self, cutoff: ArrayLike | None = None) -> Any:
        """M₀(T) = ∫ (2S − (n + 1)|r̂ₙ|²)/((n − 1)|ŵ|²) d*s, with S the mean of |h_s(Yⱼ)|².

        It is unbiased for the MISE of (22) less ‖f‖². T is the fit's cut-off by default.
        """
        return self._integrals(cutoff, 0)

    def variance_term(self, cutoff: ArrayLike | None = None) -> Any:
        """V(T) = ∫ S/(n|ŵ|²) d*s, which bounds the integrated variance of (22)."""
        return self._integrals(cutoff, 1)


def fit_wishart_mixture(
    samples: ArrayLike, df: ArrayLike, cutoff: float | str | None = None
) -> WishartMixtureFit:
    """Estimate the density f of σ from matrices Yⱼ ~ W(df, σⱼ) with σⱼ ~ f, for m ≤ 3.

    The estimate inverts r̂ₙ/ŵ over λ_s < T. `cutoff` is T, or "safe", the default, or "paper" for
    the minimum of M₀, which often fails badly. `df` may differ from sample to sample. A sample
    covariance must be multiplied by its df, since W(df, σ) has the mean df·σ.

    >>> from beltrami.numeric import sample_wishart
    >>> rng = np.random.default_rng(0)
    >>> y = sample_wishart(20, sample_wishart(15, np.eye(2), rng, 2000), rng)
    >>> fit_wishart_mixture(y, 20).modes()[0].eigenvalues.round(-1)  # the truth is 15
    array([10., 10.])
    """
    vector = numbers("samples", samples, float).array if np.ndim(samples) == 1 else None
    given = square("samples", samples if vector is None else vector[:, None, None])
    if given.size > MAX_SIZE:
        raise errors.refusal("samples", TOO_LARGE)
    if len(given.batch) != 1 or len(given.rows) < MIN_SAMPLES:
        raise errors.refusal(
            "samples",
            f"has shape {given.array.shape}, and must be n ≥ {MIN_SAMPLES} matrices, as (n, m, m)",
        )
    m, degrees = given.size, numbers("df", df, float).array
    require(degrees > m - 1, "df", errors.degrees_rule(m), degrees)
    require(degrees <= MAX_DF, "df", f"must be at most {MAX_DF:.0e}", degrees)
    if degrees.shape not in ((), given.batch) or len(np.unique(degrees)) > MAX_GROUPS:
        raise errors.refusal(
            "df",
            f"must be one number, or one for each sample with at most {MAX_GROUPS} distinct values",
        )
    spectra = eigenvalues(given)
    require(is_regular(spectra), "samples", REGULAR)
    return WishartMixtureFit(
        given.rows.astype(float), spectra, np.broadcast_to(degrees, given.batch), cutoff
    )
