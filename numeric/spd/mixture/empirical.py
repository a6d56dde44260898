"""The empirical transform of the mixing density, its variance, and the choice of the cut-off.

Sample j gives the unbiased term conj h_s(Yⱼ)/ŵⱼ(s). Where the degrees of freedom differ, the terms
are weighted by |ŵⱼ|², which is about the inverse of their variance. Otherwise this is r̂ₙ/ŵ.
"""

import math
from typing import NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.waves import waves
from beltrami.numeric.spd.mixture.basis import Basis, gather
from beltrami.numeric.spd.mixture.spectral import DIGITS, Polar, Rule, ball, spheres

from beltrami.errors import BeltramiError

RULES, STEPS = ("safe", "paper"), 96
# The paper gives no range for its search. Ours ends where the variance is so many times ‖f‖².
PAPER_RANGE = 1e4
TOO_HIGH = "is so high that the Wishart transform vanishes there in doubles"


class Group(NamedTuple):
    """The samples that have one number of degrees of freedom."""

    df: float
    members: Array
    polar: Polar


class Terms(NamedTuple):
    """At the nodes of a rule: f̂ₙ, and the integrands of the variance term V and of M₀."""

    transform: Array
    variance: Array
    criterion: Array


class Empirical:
    def __init__(self, polar: Polar, df: Array) -> None:
        self.polar, self.m, self.count = polar, polar.m, len(df)
        self.reach, self.low, self.high = polar.reach, float(polar.v.min()), float(polar.v.max())
        members = ((float(x), np.flatnonzero(df == x)) for x in np.unique(df))
        self.groups = [Group(x, k, Polar(polar.gaps[k], polar.v[k])) for x, k in members]
        self._radius = 0.0
        self._atoms: list[tuple[Array, Array, Array]] = []

    def atoms(self, radius: float) -> list[tuple[Array, Array, Array]]:
        """For each group: shapes, sizes and weights that stand for it up to a radius."""
        if radius > self._radius:
            bases = [group.polar.bases(radius) for group in self.groups]
            self._radius = radius
            self._atoms = [(a.nodes, b.nodes[:, 0], gather(a, b)) for a, b in bases]
        return self._atoms

    def multipliers(self, rule: Rule) -> tuple[list[Array], Array]:
        """For each group, what f̂ₙ has of conj h_s(Yⱼ); and the sum of the squared weights."""
        w = [rule.wishart(group.df) for group in self.groups]
        sizes = [len(group.members) for group in self.groups]
        total = sum(n * abs(x) ** 2 for n, x in zip(sizes, w, strict=True))
        if not np.min(total) > 1e-200:
            raise BeltramiError(f"the cut-off {TOO_HIGH}")
        squares = sum(n * (abs(x) ** 2 / total) ** 2 for n, x in zip(sizes, w, strict=True))
        return [x.conj() / total for x in w], np.asarray(squares)

    def terms(self, rule: Rule, radius: float) -> Terms:
        """The variance needs twice the rule's radius for all its digits."""
        (multipliers, squares), transform, variance = self.multipliers(rule), 0j, 0.0
        # Φ is band-limited in ρ too, so it is computed at few.
        basis = Basis(rule.rho[:, None], self.reach, DIGITS[self.m])
        few, spread = rule._replace(rho=basis.nodes[:, 0]), basis.matrix()
        for multiplier, (gaps, v, weights) in zip(multipliers, self.atoms(radius), strict=True):
            phi = few.phi(gaps)
            profiles = spread @ (phi.conj() @ weights)
            sums = (waves(-rule.beta, v) @ profiles[..., None])[..., 0]
            gram = ((phi * weights.sum(axis=1)) @ phi.conj().mT).real
            transform = transform + multiplier * sums
            moduli = (spread @ gram * spread).sum(-1, keepdims=True)
            variance = variance + abs(multiplier) ** 2 * moduli
        power = np.abs(transform) ** 2
        # (power − variance)/(1 − squares) is unbiased for |f̂|².
        return Terms(
            np.asarray(transform),
            np.asarray(variance),
            power - 2 * (power - variance) / (1 - squares),
        )

    def integrals(self, radius: float) -> tuple[float, float]:
        """M₀ and V."""
        rule = ball(self.m, radius, 2 * self.reach, self.high - self.low)
        terms = self.terms(rule, 2 * radius)
        criterion, variance = (
            float((rule.weights * x).sum()) for x in (terms.criterion, terms.variance)
        )
        return criterion, variance

    def _curves(self, top: float) -> tuple[Array, Array, Array]:
        """M₀ and V at even steps of the radius, by the midpoint rule."""
        ends = top * np.arange(1, STEPS + 1) / STEPS
        rule = spheres(self.m, ends - top / STEPS / 2, self.reach, self.high - self.low)
        terms = self.terms(rule, 1.25 * top)
        criterion, variance = (
            np.cumsum((rule.weights * x).sum(axis=0).reshape(STEPS, -1).sum(axis=1)) * top / STEPS
            for x in (terms.criterion, terms.variance)
        )
        return ends, criterion, variance

    def choose(self, name: str) -> float:
        """The radius by the paper's rule, which minimises M₀, or by the safe one.

        M₀ is noisy where the variance V is large, and its plain minimum often lies there. The safe
        rule minimises M₀ + V·(1.5 + 15V/F), where F, the running maximum of −M₀ − 2V, is a cautious
        estimate of ‖f‖². It stops where V passes F/4.
        """
        probes = 0.5 * 1.05 ** np.arange(72)
        line = Rule(np.zeros((1, self.m)), 0 * probes, math.sqrt(self.m) * probes[:, None], probes)
        signal = self.count * abs(line.wishart(max(group.df for group in self.groups))).ravel() ** 2
        top = probes[np.count_nonzero(signal[:-1] > 1)]
        while True:
            radii, criterion, variance = self._curves(top)
            found = np.maximum.accumulate(np.maximum(-criterion - 2 * variance, 1e-200))
            score = criterion + variance * (1.5 + 15 * variance / found)
            past = variance > (PAPER_RANGE if name == "paper" else 0.25) * found
            past[: STEPS // 8] = False
            end = int(past.argmax()) if past.any() else STEPS
            best = int((criterion if name == "paper" else score)[:end].argmin())
            if past.any() or (name == "safe" and best < STEPS // 3):
                return float(radii[best])
            top *= 1.3
