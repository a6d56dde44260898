"""What a series says about the coefficients a, and the most probable of them.

The likelihood is φ·exp(−Q), with Q = Σ āⱼaₖDⱼₖ. An unknown innovation variance v with the prior 1/v
leaves φ·Q^(−N), and has the posterior mean Q/(N − 1). The κ-prior is φ^(−κ) in the coefficients.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from beltrami.numeric.ar.coefficients import step_down
from beltrami.numeric.ar.statistics import lag_products, quadratic_form
from beltrami.numeric.machine.batch import Array, kernel
from beltrami.numeric.machine.twofold import exact, put

from beltrami.errors import BeltramiError

STEP, QUICK_STEPS, MAX_STEPS = 1e-3, 50, 400
# Below this share of the series' power, Q is too near the rounding of the coefficients.
EXACT_FIT = 1e-22


class NoMaximumError(BeltramiError):
    """Newton's method has not settled."""


class Prior(NamedTuple):
    """The κ-prior, on roots of modulus below `radius`."""

    kappa: float
    radius: float = 1.0


class Evidence(NamedTuple):
    """The statistics D as twofold numbers, N, and whether the innovation variance is known as 1."""

    d: Array
    length: int
    known: bool

    @property
    def order(self) -> int:
        return len(self.d) - 1

    def up_to(self, order: int) -> "Evidence":
        return self._replace(d=self.d[: order + 1, : order + 1].copy())

    def log_ratio(self, q: float, rise: Array) -> Array:
        """The change in the log-likelihood, φ apart, as Q rises from q."""
        return -rise if self.known else -self.length * np.log1p(rise / q)


@kernel
def _statistics(series: Array, d: Array) -> None:
    for n in range(len(series)):
        lag_products(series[n], d[n])


def statistics(series: Array, order: int) -> Array:
    """D at [n, j, k], for each row n of a complex array."""
    d = np.empty((len(series), (order + 1) ** 2, 2), complex)
    _statistics(np.ascontiguousarray(series), d)
    return d.reshape(len(series), order + 1, order + 1, 2)


@kernel
def _survey(d: Array, centre: Array, basis: Array, x: Array, out: Array, alpha: Array) -> float:
    p, q = len(centre), exact(0.0)
    a = np.zeros((p + 1, 2), np.complex128)
    for n in range(len(x)):
        a[0, 0] = 1
        for k in range(p):
            entry = exact(centre[k])
            for i in range(x.shape[1]):
                if x[n, i]:
                    entry += exact(basis[i, k]) * x[n, i]
            put(a, k + 1, entry)
        value = quadratic_form(d, a)
        q = q if n else value
        out[n, 0], out[n, 1] = step_down(a[1:], alpha[n], math.inf), (value - q).hi
    return float(q.hi)


class Survey(NamedTuple):
    """At some coefficients: log φ, which is NaN unless they are stationary, and Q − q."""

    log_phi: Array
    rise: Array
    q: float
    reflections: Array


def survey(evidence: Evidence, centre: Array, basis: Array, x: Array) -> Survey:
    """At the coefficients centre + x·basis, with q the value of Q at the first of them.

    Twofold arithmetic keeps differences right where a sharp peak makes Q ill-conditioned.
    """
    out, alpha = np.empty((len(x), 2)), np.empty((len(x), len(centre)), complex)
    q = _survey(evidence.d.reshape(-1, 2), centre, np.ascontiguousarray(basis), x, out, alpha)
    return Survey(out[:, 0], out[:, 1], q, alpha)


@cache
def stencil(size: int) -> Array:
    """0, then ±eᵢ, then ±(eᵢ + eⱼ)."""
    i, j = np.triu_indices(size, 1)
    one = np.eye(size)
    return np.concatenate([np.zeros((1, size)), one, -one, one[i] + one[j], -one[i] - one[j]])


def derivatives(values: Array, size: int, step: float) -> tuple[Array, Array]:
    """The gradient and the Hessian, from values on the stencil."""
    (i, j), values = np.triu_indices(size, 1), values[1:] - values[0]
    plus, minus, both = values[:size], values[size : 2 * size], values[2 * size :]
    hessian = np.diag(curvature := plus + minus)
    diagonally = both[: len(i)] + both[len(i) :]
    hessian[i, j] = hessian[j, i] = (diagonally - curvature[i] - curvature[j]) / 2
    return (plus - minus) / (2 * step), hessian / step**2


def matrix_power(symmetric: Array, power: float) -> Array:
    """With the moduli of the eigenvalues. It is continuous, so fits move little with the data."""
    values, vectors = np.linalg.eigh(symmetric)
    return np.asarray(vectors * np.maximum(abs(values), 1e-8) ** power @ vectors.T)


class Peak(NamedTuple):
    """The top of a density, and 2p complex rows along which its width is about 1."""

    centre: Array
    basis: Array


def climb(
    evidence: Evidence, start: Peak, barrier: float, accuracy: float = 1e-5, steps: int = MAX_STEPS
) -> Peak:
    """Maximise the likelihood with φ^barrier in place of φ, by Newton's method.

    log φ falls to −∞ on the edge of the stationary region, so no step leaves it.
    """
    (centre, basis), size = start, 2 * evidence.order
    for _ in range(steps):
        near = survey(evidence, centre, basis, STEP * stencil(size))
        _require_noise(evidence, centre, near.q)
        if not np.isfinite(near.log_phi).all():
            basis = basis / 16
            continue
        gradient, hessian = derivatives(
            barrier * near.log_phi + evidence.log_ratio(near.q, near.rise), size, STEP
        )
        whiten = matrix_power(hessian, -0.5)
        basis, step = whiten @ basis, whiten @ gradient
        if step @ step < accuracy**2 and abs(whiten - np.eye(size)).max() < 0.5:
            return Peak(centre + step @ basis, basis)
        lengths = np.append(0, 0.5 ** np.arange(-2, 8 + math.log2(1 + step @ step)))[:, None]
        line = survey(evidence, centre, basis, lengths * step)
        with np.errstate(all="ignore"):
            heights = barrier * line.log_phi + evidence.log_ratio(line.q, line.rise)
        best = np.nan_to_num(heights, nan=-np.inf, posinf=-np.inf).argmax()
        if best == 0 and step @ step < 1e-4:  # the top, as far as doubles can hold it
            return Peak(centre, basis)
        centre = centre + lengths[best] * step @ basis
    raise NoMaximumError(
        f"the likelihood of order {evidence.order} has no maximum that doubles can hold: the "
        "series is too short for that order, or too nearly a sum of sinusoids"
    )


def _require_noise(evidence: Evidence, centre: Array, q: float) -> None:
    power = evidence.d[0, 0, 0].real * (1 + np.vdot(centre, centre).real)
    if not (evidence.known or q > EXACT_FIT * power):
        raise BeltramiError(
            f"the series is predicted exactly at order {evidence.order}, as a sum of sinusoids or "
            "a polynomial is, so there is no noise to model"
        )


def _from_inside(evidence: Evidence) -> Peak:
    """From white noise, with a barrier that is lowered by steps, so that no path hugs the edge."""
    p, barrier = evidence.order, float(evidence.length)
    peak = Peak(np.zeros(p, complex), np.kron([[1], [1j]], np.eye(p)) / math.sqrt(4 * barrier))
    while barrier > 1:
        peak, barrier = climb(evidence, peak, barrier, 0.1), barrier / 3
    return climb(evidence, peak, 1.0)


def _one_higher(evidence: Evidence, lower: Peak) -> Peak:
    centre, basis = lower
    # The reversed polynomial is the direction in which the new reflection coefficient moves.
    new = np.outer([1, 1j], np.append(centre[::-1].conj(), 1)) / math.sqrt(2 * evidence.length)
    start = Peak(np.append(centre, 0), np.concatenate([np.pad(basis, [(0, 0), (0, 1)]), new]))
    return climb(evidence, start, 1.0, steps=QUICK_STEPS)


def most_likely(evidence: Evidence, lower: Peak | None = None) -> Peak:
    """The maximum likelihood coefficients, as a rule found from those of the order below."""
    try:
        peak = lower or Peak(np.zeros(0, complex), np.zeros((0, 0), complex))
        for order in range(len(peak.centre) + 1, evidence.order + 1):
            peak = _one_higher(evidence.up_to(order), peak)
    except NoMaximumError:
        return _from_inside(evidence)
    return peak


def at_peak(evidence: Evidence, peak: Peak) -> Survey:
    return survey(evidence, *peak, np.zeros((1, len(peak.basis))))


def top_log_likelihood(evidence: Evidence, peak: Peak) -> float:
    """With an unknown variance, at its most likely value Q/N."""
    top, n = at_peak(evidence, peak), evidence.length
    misfit = top.q if evidence.known else n * math.log(math.e * top.q / n)
    return float(top.log_phi[0] - n * math.log(math.pi) - misfit)
