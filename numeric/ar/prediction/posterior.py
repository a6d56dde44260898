"""The posterior of any order, by importance sampling at scrambled Sobol points.

The proposal is Student's law in the coefficients, matched to the moments of the posterior as it is
tilted towards sharp peaks. Sixteen shifted copies of the points give independent estimates, whose
spread is the error.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from beltrami.numeric.ar.coefficients import coefficients_from_roots, roots_from_reflections
from beltrami.numeric.ar.prediction.draws import find_roots, log_products, sum_spectra
from beltrami.numeric.ar.prediction.evidence import (
    Evidence,
    Peak,
    Prior,
    at_peak,
    climb,
    derivatives,
    matrix_power,
    stencil,
    survey,
)
from beltrami.numeric.ar.roots import inside
from beltrami.numeric.machine.batch import Array, in_threads
from beltrami.numeric.machine.waves import waves

from beltrami.errors import BeltramiError

COPIES, BITS, CHUNK = 16, 30, 1 << 10
# Each complex coordinate has the density (1 + |x|²/ν)^(−ν−1).
NU = 12
# At a peak the mean square of S grows as (1 − |ξ|)⁻³, so the best proposal leans by its root.
TILT = 1.5


@lru_cache(64)
def _sobol(size: int, start: int, count: int) -> Array:
    from scipy.stats import qmc

    engine = qmc.Sobol(size, bits=BITS, rng=np.random.default_rng(size))
    points = (engine.fast_forward(start) if start else engine).random(count)
    return np.ascontiguousarray(np.ldexp(points.T, BITS), np.uint32)


class Draws(NamedTuple):
    """Roots at [copy, root, part, draw]. The rest is at [copy, draw]."""

    roots: Array
    log_weight: Array  # under the flat prior
    log_phi: Array
    largest: Array
    q: Array
    x: Array  # the proposal's coordinates, while it is being fitted

    def log_weights(self, prior: Prior) -> Array:
        allowed = self.largest < prior.radius
        return np.where(allowed, self.log_weight - prior.kappa * self.log_phi, -np.inf)


class Posterior:
    """Draws that suit a prior. They also serve any prior with a smaller κ or radius."""

    def __init__(
        self, evidence: Evidence, peak: Peak, prior: Prior, rng: np.random.Generator
    ) -> None:
        self.evidence, self.prior, self.rng = evidence, prior, rng
        self.size = size = 2 * evidence.order
        # The mean lies further from the edge than the top does.
        self.centre, self.basis = climb(evidence, peak, max(1 - prior.kappa, 0) + 1, 0.01)
        if prior.radius < 1:
            self._move_inside()
        near = survey(evidence, self.centre, self.basis, stencil(size))
        self.q, (self.gradient, self.hessian) = near.q, derivatives(near.rise, size, 1)
        self.known = roots_from_reflections(inside(near.reflections[0]))
        # S is unbounded at the edge. More draws go there, so that its mean has a finite variance.
        self.crowding = float(np.clip(2 / (1 - min(prior.kappa, 0.5)), 1, 4))
        # S has heavier tails than the posterior.
        self.widening = 1 + 0.6 / size
        self.mean, self.spread = np.zeros(size), np.eye(size)
        self.chunks: list[Draws] = []
        self.count = 0

    def _move_inside(self) -> None:
        """Scale the roots of the centre to lie within the prior's radius."""
        centre = at_peak(self.evidence, Peak(self.centre, self.basis))
        largest = abs(roots_from_reflections(inside(centre.reflections))).max()
        scale = min(1, self.prior.radius / (largest + 1e-300) * (1 - 1 / self.evidence.length))
        self.centre = self.centre * scale ** np.arange(1, self.size // 2 + 1)

    def _shifts(self) -> Array:
        return self.rng.integers(1 << BITS, size=(COPIES, self.size, 1), dtype=np.uint32)

    def _propose(self, shifts: Array, start: int, count: int) -> tuple[Array, Array]:
        """Pairs of opposite points, `count` in all for each shift, and minus their log-density."""
        points = _sobol(self.size, start // 2, count // 2) ^ shifts
        u = np.moveaxis(points, 0, 1).reshape(2, self.size // 2, len(shifts), -1)
        tail, turn = -np.log(np.ldexp(u[0] + 0.5, -BITS)) / NU, np.ldexp(u[1] + 0.5, -BITS)
        radius = np.sqrt(2 * NU * np.expm1(tail))
        circle = waves(np.array(2 * np.pi), turn.ravel()).reshape(turn.shape)
        half = np.concatenate([radius * circle.real, radius * circle.imag])
        x = self.widening * self.spread @ np.concatenate([half, -half], -1).reshape(self.size, -1)
        return x + self.mean[:, None], np.tile((NU + 1) * tail.sum(0), 2).ravel()

    def _draw(self, shifts: Array, start: int, count: int) -> Draws:
        x, log_weight = self._propose(shifts, start, count)
        parts = np.stack([self.basis.real.T, self.basis.imag.T], 1).reshape(self.size, self.size)
        roots, logs = np.empty((self.size // 2, 2, x.shape[1])), np.empty((2, x.shape[1]))
        find_roots((parts @ x).reshape(roots.shape), self.known, roots)
        moduli, at = np.sqrt(roots[:, 0] ** 2 + roots[:, 1] ** 2), x
        stable = moduli.max(axis=0) < 1 - 1e-15
        if self.crowding > 1:
            # The roots move, and the discriminant is the Jacobian from them to the coefficients.
            roots[..., ~stable], moduli[:, ~stable] = 0, 0.5
            log_products(roots, logs)
            log_weight += logs[1] + self._crowd(roots, moduli)
            moved = coefficients_from_roots(inside(roots[:, 0] + 1j * roots[:, 1]).T)
            shift = (moved - coefficients_from_roots(self.known)).T
            at = np.linalg.solve(parts, np.stack([shift.real, shift.imag], 1).reshape(x.shape))
        log_products(roots, logs)
        rise = self.gradient @ at + ((self.hessian @ at) * at).sum(axis=0) / 2
        with np.errstate(all="ignore"):
            log_weight += self.evidence.log_ratio(self.q, rise) - logs[0]
            log_weight -= logs[1] if self.crowding > 1 else 0
        lost = ~(stable & np.isfinite(log_weight))
        roots[..., lost], rise[lost], logs[0, lost], log_weight[lost] = 0, 0, 0, -np.inf
        shape = len(shifts), count
        return Draws(
            roots=np.moveaxis(roots.reshape(-1, 2, *shape), 2, 0).copy(),
            log_weight=log_weight.reshape(shape),
            log_phi=-logs[0].reshape(shape),
            largest=moduli.max(axis=0).reshape(shape),
            q=self.q + rise.reshape(shape),
            x=x,
        )

    def _crowd(self, roots: Array, moduli: Array) -> Array:
        """Move roots within about 1/N of the circle nearer to it, and give the log Jacobian."""
        gap, power = 1 - moduli, self.crowding - 1
        scaled = gap * max(self.evidence.length, 10)
        shrink = np.maximum(np.expm1(-scaled) / np.expm1(-max(self.evidence.length, 10)), 1e-300)
        ratio = (1 - np.maximum(gap * shrink**power, 2e-16)) / moduli
        slope = shrink**power * (1 + power * scaled * np.exp(-scaled) / -np.expm1(-scaled))
        roots *= ratio[:, None]
        moduli *= ratio
        return np.asarray(np.log(slope * ratio).sum(axis=0))

    def adapt(self, count: int) -> None:
        """Match the proposal to the posterior's moments, flattening the weights while few count."""
        self.chunks, self.count = [], 0
        for _ in range(30):
            draws = self._draw(self._shifts(), 0, count)
            gaps = np.maximum(1 - draws.largest, 0) + self.size / (8 * self.evidence.length)
            logs = (draws.log_weights(self.prior) - TILT * np.log(gaps)).ravel()
            if np.isfinite(logs).sum() < 10 * self.size:
                self.spread = self.spread * 0.7
                continue
            power, logs = 1.0, logs - logs.max()
            enough = min(40 * self.size, np.isfinite(logs).sum() / 2)
            while _effective(weights := np.exp(power * logs)) < enough:
                power *= 0.7
            if power == 1 and _effective(weights) > 0.7 * len(logs):
                return
            x = np.linalg.solve(self.spread, draws.x - self.mean[:, None])
            mean = x @ weights / weights.sum()
            covariance = np.atleast_2d(np.cov(x, aweights=weights))
            self.mean = self.mean + self.spread @ mean
            self.spread = self.spread @ matrix_power(covariance, 0.5)
            settled = mean @ mean + ((covariance - np.eye(self.size)) ** 2).sum()
            if power == 1 and settled < 0.05 * self.size + 2 * self.size**2 / _effective(weights):
                return

    def extend(self, count: int) -> None:
        """Raise the draws of each copy to `count`, a power of two."""
        if not self.count:
            self.shifts = self._shifts()
        step = min(count - self.count, CHUNK)
        starts = range(self.count, count, step)
        self.chunks += in_threads(
            lambda n: self._draw(self.shifts, n, step)._replace(x=self.mean), starts
        )
        self.count = count

    def weights(self, prior: Prior) -> list[Array]:
        """For each chunk, normalised to sum to 1 over all."""
        logs = [draws.log_weights(prior) for draws in self.chunks]
        if not np.isfinite(top := max(x.max() for x in logs)):
            raise BeltramiError("the series leaves no posterior mass to be found inside the radius")
        weights = [np.exp(x - top) for x in logs]
        total = sum(x.sum() for x in weights)
        return [x / total for x in weights]

    def variances(self, q: Array) -> Array:
        """The mean of the innovation variance, given the coefficients."""
        return np.ones_like(q) if self.evidence.known else q / (self.evidence.length - 1)

    def spectrum(self, omega: Array, prior: Prior) -> tuple[Array, Array]:
        """The posterior mean of S, and the standard error of that estimate."""
        weights, omega = self.weights(prior), np.array(omega, float)

        def sums(k: int) -> Array:
            out = np.empty((COPIES, len(omega)))
            scaled = weights[k] * self.variances(self.chunks[k].q)
            for copy in range(COPIES):
                sum_spectra(self.chunks[k].roots[copy], scaled[copy], omega, out[copy])
            return out / (2 * np.pi)

        indices = range(len(weights))
        above = sum(in_threads(sums, indices) if self.count > CHUNK else map(sums, indices))
        mean, below = np.sum(above, axis=0), sum(x.sum(axis=1, keepdims=True) for x in weights)
        return mean, np.sqrt(COPIES * np.var(above - mean * below, axis=0, ddof=1))

    def resample(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Equally likely roots and innovation variances."""
        weights = self.weights(self.prior)
        roots, q, shares = [], [], np.array([w.sum() for w in weights])
        counts = rng.multinomial(count, shares / shares.sum())
        for draws, w, n in zip(self.chunks, weights, counts, strict=True):
            if n:
                copy, draw = np.unravel_index(rng.choice(w.size, n, p=w.ravel() / w.sum()), w.shape)
                roots.append(draws.roots[copy, :, :, draw] @ [1, 1j])
                q.append(draws.q[copy, draw])
        order = rng.permutation(count)
        variance = np.concatenate(q)[order] / rng.gamma(self.evidence.length, size=count)
        if self.evidence.known:
            variance = np.ones(count)
        return inside(np.concatenate(roots)[order]), variance

    @property
    def effective(self) -> float:
        return _effective(np.concatenate([w.ravel() for w in self.weights(self.prior)]))


def _effective(weights: Array) -> float:
    return float(weights.sum() ** 2 / (weights @ weights))
