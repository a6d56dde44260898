"""Polar coordinates for matrices and for the line Re s = −ρ, and rules below a cut-off.

A matrix has a size v = log|y|/m and a shape, the m − 1 gaps between its log-eigenvalues. On the
line, r = iλ with λ = β/m + τ and Στ = 0. Then h_s = e^(iβv) Φ_τ(shape), and the eigenvalue is
λ_s = β²/m + |τ|² + m(m² − 1)/48. Rules cover β > 0 and one chamber of τ, and real parts are taken.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array
from beltrami.numeric.machine.inputs import finish
from beltrami.numeric.machine.waves import waves
from beltrami.numeric.spd.conical import conical_p
from beltrami.numeric.spd.mixture.basis import Basis, nodes_for
from beltrami.numeric.spd.plancherel import plancherel_density
from beltrami.numeric.spd.spherical import by_opdam
from beltrami.numeric.spd.wishart import log_wishart_transform

# The digits that rules and interpolation aim at, by m.
DIGITS = {1: 14.0, 2: 14.0, 3: 6.0}


def least_cutoff(m: int) -> float:
    return m * (m * m - 1) / 48


class Polar(NamedTuple):
    gaps: Array
    v: Array

    @classmethod
    def of(cls, eigenvalues: Array) -> "Polar":
        """From rows in falling order."""
        logs = np.log(eigenvalues)
        return cls(logs[:, :-1] - logs[:, 1:], logs.mean(axis=1))

    @property
    def m(self) -> int:
        return int(self.gaps.shape[1]) + 1

    @property
    def logs(self) -> Array:
        """The log-eigenvalues less their mean."""
        x = -np.cumsum(np.pad(self.gaps, [(0, 0), (1, 0)]), axis=1)
        return np.asarray(x - x.mean(axis=1, keepdims=True))

    @property
    def reach(self) -> float:
        """A bound on the frequency of Φ in |τ|."""
        return float(self.gaps.sum(axis=1).max()) * math.sqrt(1 - 1 / self.m)

    def bases(self, radius: float, digits: float | None = None) -> tuple[Basis, Basis]:
        """For the shapes and the sizes, of functions with |λ| below a radius."""
        digits = digits or DIGITS[self.m]
        shapes = Basis(self.gaps, radius * math.sqrt(1 - 1 / self.m), digits)
        return shapes, Basis(self.v[:, None], radius * math.sqrt(self.m), digits)


class Rule(NamedTuple):
    """τ = ρ[n]·direction[a] and β[n, k], with the weights of d*s at [a, n, k]."""

    directions: Array
    rho: Array
    beta: Array
    weights: Array

    @property
    def s(self) -> Array:
        m = self.directions.shape[1]
        lam = (self.directions[:, None] * self.rho[:, None])[:, :, None] + self.beta[..., None] / m
        return np.asarray(np.append([-0.5] * (m - 1), (m - 1) / 4) - 1j * np.diff(lam, append=0))

    def wishart(self, df: float) -> Array:
        return np.asarray(np.exp(log_wishart_transform(self.s, df)))

    def phi(self, gaps: Array) -> Array:
        """Φ at [a, n, shape]."""
        m = self.directions.shape[1]
        if m == 1:
            return np.ones((1, len(self.rho), len(gaps)))
        if m == 2:
            t = math.sqrt(2) * self.rho[None, :, None]
            return np.asarray(conical_p(t, np.cosh(gaps[:, 0] / 2)))
        # Mirror images in the middle of the chamber give conjugate values.
        directions = self.directions[: len(self.directions) // 2]
        half = self._replace(directions=directions, beta=0 * self.rho[:, None])
        s = half.s.swapaxes(0, 1).reshape(-1, 3)
        y = np.exp(Polar(gaps, gaps).logs)[:, None] * np.eye(3)
        values = by_opdam(Argument("s", s, (len(s),), complex), Argument("y", y, (len(y), 1)), 1e-8)
        values = finish(values, "a spherical function").reshape(len(y), len(self.rho), -1).T
        return np.concatenate([values, values[::-1].conj()])


@cache
def _gauss(count: int) -> tuple[Array, Array]:
    """On (0, 1)."""
    x, w = np.polynomial.legendre.leggauss(count)
    return (x + 1) / 2, w / 2


def _rule(m: int, rho: Array, beta: Array, area: Array, phase: float) -> Rule:
    """`area` holds the weights of dρ dβ/√m, and `phase` bounds the waves around the chamber."""
    directions, turn = np.array([[0.0]] if m == 1 else [[0.5**0.5, -(0.5**0.5)]]), np.ones(len(rho))
    if m == 3:
        count = 2 * math.ceil(4 + max(phase / 11, rho.max()))
        angles = np.pi / 3 * (np.arange(count)[:, None] + 0.5) / count
        directions = math.sqrt(2 / 3) * np.cos(angles - 2 * np.pi * np.arange(3) / 3)
        turn = rho * np.pi / 3 / count
    b = -np.diff(directions[:, None] * rho[:, None], append=0)
    weights = 2 * math.factorial(m) * (plancherel_density(b) * turn)[..., None] * area
    return Rule(directions, rho, beta, weights)


def _latitudes(m: int, radius: float, phase: float, digits: float) -> tuple[Array, Array]:
    """A rule for α, where ρ = radius·sin α. The poles of the Plancherel density lie near α = 0."""
    if m == 1:
        return np.zeros(1), np.ones(1)
    x, w = _gauss(1 + nodes_for(phase * np.pi / 4, digits, 2.4 * math.sqrt(radius)) // 2)
    return np.pi / 2 * x, np.pi / 2 * w


def ball(m: int, radius: float, reach: float, span: float) -> Rule:
    """A rule for |λ| < radius, for frequencies up to `reach` in ρ and `span` in β."""
    # 1/ŵ grows as e^(π|λⱼ|/2), and turns slowly.
    reach, span = reach + 3, math.sqrt(m) * (span + 2)
    alpha, w = _latitudes(m, radius, radius * math.hypot(reach, span), DIGITS[m])
    x, weights = _gauss(2 + nodes_for(radius * span / 2, DIGITS[m]) // 2)
    height = radius * np.cos(alpha)
    area = np.outer(w * height ** min(m, 2), weights)
    return _rule(
        m, radius * np.sin(alpha), math.sqrt(m) * np.outer(height, x), area, radius * reach
    )


def spheres(m: int, radii: Array, reach: float, span: float) -> Rule:
    """A rough rule for the derivative of such an integral in the radius, at each of the radii."""
    top = radii.max()
    alpha, w = _latitudes(m, top, top * math.hypot(reach, math.sqrt(m) * span) / 2, 4)
    rho = np.outer(radii, np.sin(alpha)).ravel()
    beta = math.sqrt(m) * np.outer(radii, np.cos(alpha))
    area = np.outer(radii ** min(m - 1, 1), w).reshape(-1, 1)
    return _rule(m, rho, beta.reshape(-1, 1), area, top * reach / 2)


def synthesise(rule: Rule, spectra: Array, gaps: Array, v: Array) -> Array:
    """∫ spectrum·h_s d*s at [spectrum, shape, size]."""
    weighted = np.moveaxis(rule.weights * spectra, 2, 0)
    profiles = np.stack(
        [x @ waves(beta, v) for x, beta in zip(weighted, rule.beta, strict=True)], 2
    )
    flat = profiles.reshape(len(spectra), -1, len(v))
    pieces = np.array_split(gaps, 1 + len(gaps) * flat.shape[1] // (1 << 22))
    return np.concatenate([(rule.phi(x).reshape(-1, len(x)).T @ flat).real for x in pieces], axis=1)
