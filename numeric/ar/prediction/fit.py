"""`fit_ar`: the maximum likelihood fit and the predictive spectrum of one series."""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from beltrami.numeric.ar.coefficients import roots_from_reflections
from beltrami.numeric.ar.prediction import order_one
from beltrami.numeric.ar.prediction.evidence import (
    Evidence,
    Peak,
    Prior,
    at_peak,
    most_likely,
    statistics,
)
from beltrami.numeric.ar.prediction.peaks import SpectralPeak, find_peaks
from beltrami.numeric.ar.prediction.posterior import COPIES, Posterior
from beltrami.numeric.ar.prediction.series import residuals
from beltrami.numeric.ar.roots import inside
from beltrami.numeric.ar.spectrum import spectral_density
from beltrami.numeric.machine.batch import Array, in_threads
from beltrami.numeric.machine.inputs import finish, number, numbers, whole
from numpy.typing import ArrayLike

from beltrami import errors

MAX_ORDER, AUTOMATIC_ORDER = 30, 20
TOLERANCE, EXACT = 1e-3, 1e-10
# The error is this many standard errors, which 16 copies exceed once in a hundred times.
COVERAGE = 3
# The most roots to draw: by default, and for a tighter tolerance.
BUDGET, MAX_BUDGET = 1 << 23, 1 << 25
INFINITE = (
    "gives a predictive spectrum that is infinite at every frequency, as does any kappa ≥ 1, the "
    "Jeffreys prior included: give a truncation radius below 1, or a smaller kappa"
)
HEAVY = (
    "lets so much of the posterior mean come from the edge of the disc that no error estimate "
    "holds above order 1: give a truncation radius below 1, or kappa ≤ 0.5"
)


def checked_prior(kappa: float, radius: float | None, order: int | None) -> Prior:
    kappa = number("kappa", kappa, "must be from -100 to 10", lambda k: -100 <= k <= 10)
    if radius is not None:
        # Mass piles up at the radius as κ grows. There digits cancel, and draws miss the peaks.
        top = 0.999 if kappa > 1 else 0.9999 if kappa > 0.5 and order not in (0, 1) else 1
        rule = (
            "must be between 0 and 1"
            if top == 1
            else f"must be from 0 to {top} at this kappa and order"
        )
        return Prior(kappa, number("radius", radius, rule, lambda r: 0 < r < 1 and r <= top))
    if kappa >= 1 or (kappa > 0.5 and order not in (0, 1)):
        raise errors.refusal("kappa", INFINITE if kappa >= 1 else HEAVY, (), kappa)
    return Prior(kappa)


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
        self.coefficients, self.roots = (
            peak.centre,
            roots_from_reflections(inside(top.reflections[0])),
        )
        self.variance = unit * (1 if evidence.known else top.q / self.length)
        self.log_likelihood = _log_likelihood(evidence, peak) - self.length * math.log(unit)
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
        count, most = (
            1024,
            (BUDGET if tolerance >= TOLERANCE else MAX_BUDGET) // (COPIES * self.order),
        )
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
            mean = np.full(
                len(omega), (1 if known else d[0, 0, 0].real / (length - 1)) / (2 * np.pi)
            )
        else:
            parts = np.array_split(omega, 1 + len(omega) // 4096)
            mean = np.concatenate(
                in_threads(
                    lambda w: order_one.predict(d, 0 if known else length, self._prior, w)[0], parts
                )
            )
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
        peaks = np.angle(self.roots[sharp])[:, None] + np.outer(
            widths[sharp], np.sinh(np.linspace(-4, 4, 65))
        )
        return np.unique(
            np.append(np.linspace(-np.pi, np.pi, count + 1), (peaks + np.pi) % (2 * np.pi) - np.pi)
        )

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

        def ends(w: Array) -> Array:
            return np.quantile(
                variance * spectral_density(roots, w[:, None]), [tail, 1 - tail], axis=1
            )

        return self._at(
            omega,
            lambda w: np.hstack(
                list(map(ends, np.array_split(w, 1 + len(w) * len(roots) // 10**6)))
            ),
        )


def _log_likelihood(evidence: Evidence, peak: Peak) -> float:
    top, n = at_peak(evidence, peak), evidence.length
    return float(
        top.log_phi[0]
        - n * math.log(math.pi)
        - (top.q if evidence.known else n * math.log(math.e * top.q / n))
    )


def _best_order(evidence: Evidence) -> tuple[Peak, dict[int, float]]:
    """By BIC, with two real parameters for each root."""
    peaks, scores = [most_likely(evidence.up_to(0))], {}
    for p in range(evidence.order + 1):
        if p:
            peaks.append(most_likely(evidence.up_to(p), peaks[-1]))
        scores[p] = 2 * p * math.log(evidence.length) - 2 * _log_likelihood(
            evidence.up_to(p), peaks[p]
        )
    return peaks[min(scores, key=scores.__getitem__)], scores


def fit_ar(
    series: ArrayLike,
    order: int | None = None,
    kappa: float = -1,
    variance: float | None = None,
    detrend: str | bool | None = "constant",
    *,
    periods: Sequence[float] = (),
    radius: float | None = None,
    tolerance: float = TOLERANCE,
    seed: int = 0,
) -> ARFit:
    """Fit ∏ (1 − ξᵢL) Z = ε to a complex series, with the prior φ^(1−κ) times Jeffreys' on the
    roots.

    Without an `order`, BIC chooses one. Without a `variance` for ε, it is integrated out under the
    prior 1/v. `detrend` is "constant", "linear" or False, and both rotations at each of `periods`
    are taken out too. A `radius` confines the prior to roots of smaller modulus, which κ ≥ 1 needs.
    Above order 1 the spectrum is sampled to a relative `tolerance`, the same way for the same
    `seed`.

    >>> from beltrami.numeric import sample_ar
    >>> fit = fit_ar(sample_ar([0.9j], 2000, np.random.default_rng(0)))
    >>> fit.order, round(float(abs(fit.roots[0])), 1), bool(fit.spectrum(np.pi / 2) > 10)
    (1, 0.9, True)
    """
    order = None if order is None else whole("order", order, 0, MAX_ORDER)
    checked_prior(kappa, radius, order or 0)
    tolerance = number(
        "tolerance", tolerance, "must be from 1e-10 to 0.1", lambda x: 1e-10 <= x <= 0.1
    )
    z, scale, terms = residuals(series, detrend, periods, order)
    known, n = variance is not None, len(z)
    if order is not None and n < (least := max(order, 1) if known else max(2 * order, 2) + terms):
        raise errors.refusal(
            "the series", f"has too few points: {n}, and order {order} needs {least}"
        )
    if order is None and n < 5 + terms:
        raise errors.refusal(
            "the series", f"has too few points: {n}, and choosing an order needs {5 + terms}"
        )
    unit = (
        number("variance", variance, "must be positive", lambda v: v > 0)
        if known
        else scale * scale
    )
    if not (1e-300 < unit < 1e300 and 1e-100 < scale / math.sqrt(unit) < 1e10):
        raise errors.refusal(
            "the series",
            "has a scale whose square, or whose ratio to the variance, is out of range",
        )
    z *= scale / math.sqrt(unit)
    top = min(AUTOMATIC_ORDER, (n - terms) // 5) if order is None else order
    evidence = Evidence(statistics(z[None], top)[0], n, known)
    peak, scores = _best_order(evidence) if order is None else (most_likely(evidence), {})
    p = len(peak.centre)
    fit = ARFit(
        evidence.up_to(p),
        peak,
        checked_prior(kappa, radius, p),
        unit,
        tolerance,
        whole("seed", seed, 0, 2**63),
    )
    z *= math.sqrt(unit)
    fit.criterion, fit.residuals = {k: x + 2 * n * math.log(unit) for k, x in scores.items()}, z
    return fit
