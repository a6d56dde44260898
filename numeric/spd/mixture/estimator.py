"""The estimators (22) and (17) below one cut-off, with their variances, against d*y."""

import math
from itertools import product

import numpy as np
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.waves import waves
from beltrami.numeric.spd.mixture.basis import axis_for, interpolation, scatter
from beltrami.numeric.spd.mixture.empirical import Empirical
from beltrami.numeric.spd.mixture.pairs import MARGIN, kernel_sums
from beltrami.numeric.spd.mixture.spectral import DIGITS, Polar, Rule, ball, synthesise

from beltrami.errors import BeltramiError

# The phase of the fastest wave between two nodes of the kernel's table, by m.
TABLE_STEP, MAX_TABLE = {1: 0.05, 2: 0.2, 3: 0.6}, 1 << 26
# A variance is estimated from at most so many samples of a group, spread evenly over their sizes.
VARIANCE_SAMPLES = 4000


def _variance(first: Array, second: Array, count: int) -> Array:
    """Of a sum, from the sums of its terms and of their squares. One term stands for itself."""
    return np.asarray(
        np.maximum(second - first**2 / count, 0) * count / (count - 1) if count > 1 else second
    )


class Estimator:
    def __init__(self, empirical: Empirical, radius: float) -> None:
        self.empirical, self.radius, self.m = empirical, radius, empirical.m

    def _span(self, v: Array) -> float:
        """How far sizes lie from the samples', once the Wishart's own size is added to them."""
        shifts = [math.log(group.df) for group in self.empirical.groups]
        return max(
            float(v.max()) + max(shifts) - self.empirical.low,
            self.empirical.high - float(v.min()) - min(shifts),
        )

    def rule(self, points: Polar) -> Rule:
        return ball(self.m, self.radius, points.reach + self.empirical.reach, self._span(points.v))

    def transform(self, rule: Rule) -> Array:
        return self.empirical.terms(rule, self.radius).transform

    def at_eigenvalues(self, points: Polar) -> Array:
        """(22)."""
        rule, (shapes, sizes) = self.rule(points), points.bases(self.radius)
        (table,) = synthesise(rule, self.transform(rule)[None], shapes.nodes, sizes.nodes[:, 0])
        return scatter(shapes, sizes, table)

    def _tabulate(
        self, rule: Rule, spectra: list[Array], gaps: list[Array], v: Array
    ) -> list[Array]:
        """∫ spectrum·h_s d*s on the product of the gaps and the sizes, for each of the spectra."""
        axes = [axis_for(x, self.radius * math.sqrt(1 - 1 / self.m), DIGITS[self.m]) for x in gaps]
        axes.append(axis_for(v, self.radius * math.sqrt(self.m), DIGITS[self.m]))
        shapes = np.array(list(product(*(axis.nodes for axis in axes[:-1]))))
        tables = synthesise(rule, np.array(spectra), shapes, axes[-1].nodes)
        tables = tables.reshape(-1, *(axis.size for axis in axes))
        for axis, x in zip(axes, [*gaps, v], strict=True):
            tables = np.tensordot(tables, interpolation(axis, x), (1, 1))
        return list(tables)

    def on_grid(self, gaps: list[Array], v: Array) -> Array:
        """(22) on a product grid."""
        rule = self.rule(Polar(np.array([[x.max() for x in gaps]]), v))
        return self._tabulate(rule, [self.transform(rule)], gaps, v)[0]

    def variance_at_eigenvalues(self, points: Polar) -> Array:
        rule, (shapes, sizes) = self.rule(points), points.bases(2 * self.radius, 7)
        here = rule.phi(shapes.nodes).reshape(-1, len(shapes.nodes)).T
        total = np.zeros((len(shapes.nodes), len(sizes.nodes)))
        multipliers, _ = self.empirical.multipliers(rule)
        for group, multiplier in zip(self.empirical.groups, multipliers, strict=True):
            size = len(group.members)
            count = min(size, VARIANCE_SAMPLES)
            chosen = np.argsort(group.polar.v)[
                ((np.arange(count) + 0.5) * size / count).astype(int)
            ]
            theirs = Polar(*(x[chosen] for x in group.polar))
            their_shapes, their_sizes = theirs.bases(self.radius, 7)
            phi = rule.phi(their_shapes.nodes).reshape(here.shape[1], -1)
            there, spread = phi.conj() @ their_shapes.matrix().T, their_sizes.matrix().T
            turns = waves(-rule.beta, their_sizes.nodes[:, 0])
            for k, v in enumerate(sizes.nodes[:, 0]):
                weights = rule.weights * multiplier * np.exp(1j * rule.beta * v)
                profiles = (weights[:, :, None] @ turns).reshape(len(there), -1)
                profiles = profiles if self.m == 3 else profiles.real
                terms = (here @ (there * (profiles @ spread))).real
                variance = _variance(terms.sum(axis=1), (terms**2).sum(axis=1), count)
                total[:, k] += variance * size / count
        return np.asarray(np.maximum(scatter(shapes, sizes, total), 0))

    def at_matrices(self, y: Array, points: Polar, samples: Array) -> tuple[Array, Array]:
        """(17) and its variance."""
        data, m = self.empirical, self.m
        widest = points.gaps.sum(axis=1).max() + data.polar.gaps.sum(axis=1).max()
        low, high = points.v.min() - data.high, points.v.max() - data.low
        steps = min(TABLE_STEP[m] / self.radius, TABLE_STEP[m]) * np.array([1.2, 1 / math.sqrt(m)])
        gaps, v = (
            np.arange(-MARGIN, length / step + MARGIN + 3) * step
            for length, step in zip((widest, high - low), steps, strict=True)
        )
        if len(gaps) ** (m - 1) * len(v) * len(data.groups) > MAX_TABLE:
            raise BeltramiError(
                "the points and the samples are too far apart for the kernel's table: use fewer "
                "at a time, or a lower cut-off"
            )
        rule = self.rule(points)
        tables = self._tabulate(rule, data.multipliers(rule)[0], [gaps] * (m - 1), v + low)
        value, variance = np.zeros((2, len(y)))
        for group, table in zip(data.groups, tables, strict=True):
            table = table.swapaxes(0, 1) if m == 3 else table.reshape(1, -1, len(v))
            first, second = kernel_sums(
                y, points.v, samples[group.members], group.polar.v, table, (steps[0], steps[1]), low
            ).T
            value, variance = value + first, variance + _variance(first, second, len(group.members))
        return value, variance
