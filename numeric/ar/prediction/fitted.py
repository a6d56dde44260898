"""One fitted series: its maximum likelihood fit, its predictive spectrum and its draws."""

import math
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from beltrami.numeric.ar.coefficients import roots_from_reflections
from beltrami.numeric.ar.prediction import order_one
from beltrami.numeric.ar.prediction.evidence import (
    Evidence,
    Peak,
    Prior,
    at_peak,
    top_log_likelihood,
)
from beltrami.numeric.ar.prediction.peaks import SpectralPeak, find_peaks
from beltrami.numeric.ar.prediction.posterior import COPIES, Posterior
from beltrami.numeric.ar.roots import inside
from beltrami.numeric.ar.spectrum import spectral_density
from beltrami.numeric.machine.batch import Array, in_threads
from beltrami.numeric.machine.inputs import finish, number, numbers, whole
from numpy.typing import ArrayLike

from beltrami import errors

TOLERANCE, EXACT = 1e-3, 1e-10
# The error is this many standard errors, which 16 copies exceed once in a hundred times.
COVERAGE = 3
# The most roots to draw: by default, and for a tighter tolerance.
BUDGET, MAX_BUDGET = 1 << 23, 1 << 25


class Draws(NamedTuple):
    """Column k of `roots` holds the root that matches root k of the fit."""

    roots: Array
    variance: Array


class ARFit:
    """What `fit_ar` returns. Frequencies are in radians per step, and spectra are two-sided.

    `roots`, `coefficients`, `variance` and `log_likelihood` are those of the maximum likelihood
    fit, with the largest root first. `criterion` maps each order that was compared to its BIC.
    """

    def __init__(
        self, evidence: Evidence, peak: Peak, prior: Prior, unit: float, tolerance: float, seed: int
    ) -> None:
        self._evidence, self._peak, self._prior, self._unit = evidence, peak, prior, unit
        self._tolerance, self._seed = tolerance, seed
        top = at_peak(evidence, peak)
        self.order, self.length = evidence.order, evidence.length
        self.kappa, self.radius = prior
        self.coefficients = peak.centre
        self.roots = roots_from_reflections(inside(top.reflections[0]))
        self.variance = unit * (1 if evidence.known else top.q / self.length)
        self.log_likelihood = top_log_likelihood(evidence, peak) - self.length * math.log(unit)
        self.criterion: dict[int, float] = {}
        self.residuals = np.zeros(0, complex)

    def __repr__(self) -> str:
        return f"<ARFit of order {self.order} to {self.length} values, kappa={self.kappa:g}>"

    @cached_property
    def _sampled(self) -> tuple[Posterior, float]:
        """Draws, doubled until the spectrum is within the tolerance on and between its peaks."""
        posterior = Posterior(
            self._evidence, self._peak, self._prior, np.random.default_rng(self._seed)
        )
        posterior.adapt(1 << (64 * self.order).bit_length())
        widths = np.maximum(1 - abs(self.roots), 1 / self.length)
        peaks = np.angle(self.roots)[:, None] + np.outer(widths, [-1, -0.4, 0, 0.4, 1])
        probes = np.append(peaks, np.linspace(-np.pi, np.pi, 8 + 4 * self.order, endpoint=False))
        tolerance = self._tolerance if self.order > 1 else 1e-2  # where they serve for bands only
        count = 1024
        most = (BUDGET if tolerance >= TOLERANCE else MAX_BUDGET) // (COPIES * self.order)
        while True:
            posterior.extend(count)
            mean, deviation = posterior.spectrum(probes, self._prior)
            error = float(COVERAGE * (deviation / mean).max())
            if error <= tolerance or 2 * count > most:
                break
            count *= 4 if error > 4 * tolerance and 4 * count <= most else 2
        if posterior.effective < 200:
            raise errors.BeltramiError(
                f"the posterior of order {self.order} is too far from normal to be sampled with "
                "a known error: choose a lower order, or a longer series"
            )
        if error > tolerance and self.order > 1:
            message = (
                f"the predictive spectrum has a relative error of {error:.1e}, above the tolerance"
            )
            warnings.warn(message, stacklevel=5)
        return posterior, error

    @property
    def error(self) -> float:
        """The largest relative error of `spectrum` at frequencies on its peaks and between them."""
        return EXACT if self.order < 2 else self._sampled[1]

    def _at(self, omega: ArrayLike, values: Callable[[Array], Array]) -> Any:
        w = numbers("omega", omega, float)
        with np.errstate(over="ignore"):
            out = self._unit * values(w.converted())
        return finish(out.reshape(out.shape[:-1] + w.batch), "the spectrum")

    def _predict(self, omega: Array) -> Array:
        d, length, known = self._evidence
        if self.order > 1:
            mean, deviation = self._sampled[0].spectrum(omega, self._prior)
            return np.array([mean, COVERAGE * deviation])
        if self.order == 0:
            variance = 1 if known else d[0, 0, 0].real / (length - 1)
            mean = np.full(len(omega), variance / (2 * np.pi))
        else:
            predict = partial(order_one.predict, d, 0 if known else length, self._prior)
            (mean,) = np.hstack(in_threads(predict, np.array_split(omega, 1 + len(omega) // 4096)))
        return np.array([mean, EXACT * mean])

    def spectrum(self, omega: ArrayLike) -> Any:
        """The predictive spectrum (4): the posterior mean of v/(2π ∏ |1 − ξᵢe^(−iω)|²)."""
        return self._at(omega, self._predict)[0]

    def spectrum_error(self, omega: ArrayLike) -> Any:
        """The error of computing `spectrum`. Above order 1 it is three standard errors."""
        return self._at(omega, self._predict)[1]

    def plug_in(self, omega: ArrayLike) -> Any:
        """The spectrum of the maximum likelihood fit."""
        return self.variance * spectral_density(self.roots, omega)

    def expansion(self, omega: ArrayLike) -> Any:
        """The expansion (20), S·(1 + (p + 2(κ + 1) Σ Re ξᵢ/(e^(iω) − ξᵢ))/N) at the fit.

        An unknown variance adds p + 1 to the bracket. It knows nothing of a radius.
        """
        plug_in, z = self.plug_in(omega), np.exp(1j * np.asarray(omega, float))
        parallel = 2 * (self.kappa + 1) * sum((root / (z - root)).real for root in self.roots)
        orthogonal = self.order + (0 if self._evidence.known else self.order + 1)
        return plug_in * (1 + (parallel + orthogonal) / self.length)

    def frequencies(self, count: int = 512) -> Array:
        """A grid from −π to π in `count` even steps, with more points on each sharp peak."""
        widths = np.maximum(1 - abs(self.roots), 1 / self.length)
        sharp = widths < 16 * np.pi / count
        offsets = np.outer(widths[sharp], np.sinh(np.linspace(-4, 4, 65)))
        peaks = (np.angle(self.roots[sharp])[:, None] + offsets + np.pi) % (2 * np.pi) - np.pi
        return np.unique(np.append(np.linspace(-np.pi, np.pi, count + 1), peaks))

    def peaks(self, count: int = 4000) -> list[SpectralPeak]:
        """The peaks of the predictive spectrum, highest first, with their places in the draws."""
        roots = self._draw(count, np.random.default_rng(self._seed)).roots
        return find_peaks(self.spectrum, self.frequencies(), self.error, roots)

    def _draw(self, count: int, rng: np.random.Generator) -> Draws:
        if self.order:
            return Draws(*self._sampled[0].resample(count, rng))
        d, length, known = self._evidence
        variance = np.ones(count) if known else d[0, 0, 0].real / rng.gamma(length, size=count)
        return Draws(np.zeros((count, 0), complex), variance)

    def draws(self, count: int = 4000, rng: np.random.Generator | None = None) -> Draws:
        """Roots and innovation variances from the posterior, resampled from its weighted draws."""
        from scipy.optimize import linear_sum_assignment

        roots, variance = self._draw(
            whole("count", count, 1, 10**7), rng or np.random.default_rng(self._seed)
        )
        for row in roots if self.order > 1 else ():
            row[:] = row[linear_sum_assignment(abs(self.roots[:, None] - row) ** 2)[1]]
        return Draws(roots, self._unit * variance)

    def band(self, omega: ArrayLike, level: float = 0.95) -> Any:
        """The lower and upper ends of a pointwise credible band for the true spectrum."""
        tail = (1 - number("level", level, "must be from 0 to 0.999", lambda x: 0 < x <= 0.999)) / 2
        roots, variance = self._draw(max(4000, int(100 / tail)), np.random.default_rng(self._seed))

        def ends(frequencies: Array) -> Array:
            parts = np.array_split(frequencies, 1 + len(frequencies) * len(roots) // 10**6)
            spectra = (variance * spectral_density(roots, w[:, None]) for w in parts)
            return np.hstack([np.quantile(s, [tail, 1 - tail], axis=1) for s in spectra])

        return self._at(omega, ends)
