"""One block of replications of the loss (3), with quantities of mean zero to regress it on."""

import math
from typing import NamedTuple

import numpy as np
from beltrami.numeric.ar.coefficients import coefficients_from_roots, roots_from_reflections
from beltrami.numeric.ar.covariance import autocovariance, kl_divergence
from beltrami.numeric.ar.prediction import order_one
from beltrami.numeric.ar.prediction.evidence import (
    Evidence,
    Prior,
    at_peak,
    most_likely,
    statistics,
    survey,
)
from beltrami.numeric.ar.prediction.posterior import Posterior
from beltrami.numeric.ar.roots import inside
from beltrami.numeric.ar.sampling import sample_ar
from beltrami.numeric.ar.spectrum import spectral_density
from beltrami.numeric.machine.batch import Array


class Design(NamedTuple):
    """A true process with innovations of variance 1, and estimators. None is the plug-in."""

    roots: tuple[complex, ...]
    length: int
    estimators: tuple[Prior | None, ...]
    seed: int

    @property
    def block_size(self) -> int:
        return 1024 if len(self.roots) == 1 else 64


def _frequencies(roots: Array) -> tuple[Array, Array]:
    """A rule for the mean over the circle. With one peak, a Möbius map crowds the nodes there."""
    gap = 1 - abs(roots).max()
    squeeze = math.sqrt(gap / (2 - gap)) if len(roots) == 1 else 1.0
    count = (
        8 * math.ceil(1 / squeeze + 1) if len(roots) == 1 else 8 * (int(1.5 / gap) + 2 * len(roots))
    )
    tangent = np.tan(np.pi * ((np.arange(count) + 0.5) / count - 0.5))
    weights = squeeze * (1 + tangent**2) / (1 + (squeeze * tangent) ** 2) / count
    return np.angle(roots[0]) + 2 * np.arctan(squeeze * tangent), weights


def _divergence(ratio: Array) -> Array:
    return np.asarray(ratio - 1 - np.log(ratio))


def _order_one(design: Design, d: Array) -> Array:
    roots = np.array(design.roots)
    omega, weights = _frequencies(roots)
    true, losses = spectral_density(roots, omega), []
    for prior in design.estimators:
        if prior:
            losses.append(_divergence(true / order_one.predict(d, 0, prior, omega, 7)) @ weights)
            continue
        # The most likely modulus solves r/(1 − r²) + hr = |c|.
        c, h, r = d[:, 1, 0, 0], d[:, 1, 1, 0].real, np.zeros(len(d))
        for step in 0.5 ** np.arange(1, 52):
            r += step * ((r + step) * (h + 1 / (1 - (r + step) ** 2)) < abs(c))
        losses.append(kl_divergence(roots, (r * np.exp(1j * np.angle(c)))[:, None]))
    return np.transpose(losses)


def _any_order(design: Design, d: Array, rng: np.random.Generator) -> list[float]:
    roots, evidence = np.array(design.roots), Evidence(d, design.length, True)
    (omega, weights), peak = _frequencies(roots), most_likely(evidence)
    true, losses = spectral_density(roots, omega), []
    if priors := list(filter(None, design.estimators)):
        # The same draws serve all priors, so that their noise leaves the differences.
        posterior = Posterior(evidence, peak, Prior(*np.max(priors, axis=0)), rng)
        posterior.extend(64)
        if posterior.effective < 700:
            posterior.adapt(32 << evidence.order.bit_length())
            posterior.extend(512)
    for prior in design.estimators:
        if prior:
            mean, error = posterior.spectrum(omega, prior)
            # Noise in the estimate adds to the loss, to second order by this much.
            bias = (true / mean - 0.5) * (error / mean) ** 2
            losses.append((_divergence(true / mean) - bias) @ weights)
        else:
            fitted = roots_from_reflections(inside(at_peak(evidence, peak).reflections[0]))
            losses.append(kl_divergence(roots, fitted))
    return losses


def _controls(design: Design, d: Array) -> Array:
    """Likelihood ratios less 1, to processes nearby, and at low orders D less its mean.

    Together the ratios span the score and its higher derivatives, whose means Bartlett gave.
    """
    roots, p = np.array(design.roots), len(design.roots)
    j, k = np.indices((p + 1, p + 1))
    gamma, a = autocovariance(roots, j - k), coefficients_from_roots(roots)
    count = min(max(14, p * (2 * p + 3)), 60)
    normal = np.random.default_rng(p).normal(size=(count, p, 2)) @ [1, 1j]
    values, vectors = np.linalg.eigh(design.length * gamma[1:, 1:])
    steps = 0.25 * normal / np.sqrt(p * np.maximum(values, 1e-15 * values[-1])) @ vectors.T
    evidence, each = Evidence(d[0], design.length, True), np.eye(len(steps) + 1, len(steps), -1)
    # Far from the edge, a ratio has the moments that a regression needs.
    for _ in range(60):
        far = survey(evidence, a, steps, np.vstack([8 * each, -8 * each])).log_phi
        safe = np.isfinite(far.reshape(2, -1)[:, 1:]).all(axis=0)
        steps[~safe] *= 0.7
    log_phi = survey(evidence, a, steps, each).log_phi
    a = np.append(1, a)
    steps = np.pad(steps, [(0, 0), (1, 0)])
    change = steps.conj()[:, :, None] * (2 * a + steps)[:, None]
    rise = (d[..., 0].reshape(len(d), -1) @ change.reshape(len(steps), -1).T).real
    centred = d[..., 0] - (design.length - j - k) * gamma
    linear = np.hstack([centred[:, j >= k].real, centred[:, j > k].imag])
    return np.hstack(
        [np.expm1(log_phi[1:] - log_phi[0] - rise), linear[:, : None if p <= 3 else 0]]
    )


def run_block(design: Design, block: int) -> Array:
    """The Gram matrix of the columns (losses, 1, controls), from its arguments alone.

    All designs with one seed share their innovations, which makes curves over the roots smooth.
    """
    rng, p = np.random.default_rng([design.seed, block]), len(design.roots)
    step = max(1, min(design.block_size, 2**21 // design.length))
    sizes = np.diff([*range(0, design.block_size, step), design.block_size])
    d = np.concatenate(
        [statistics(sample_ar(design.roots, design.length, rng, int(n)), p) for n in sizes]
    )
    losses = _order_one(design, d) if p == 1 else [_any_order(design, one, rng) for one in d]
    columns = np.column_stack([losses, np.ones(len(d)), _controls(design, d)])
    # Not BLAS, whose rounding may depend on its threads.
    return np.asarray(np.einsum("ni,nj->ij", columns, columns))
