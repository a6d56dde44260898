"""Evaluation at points, by enclosures, quadrature or simulation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import sympy as sp
from beltrami.proofs.claim import Claim, Outcome, Verdict
from beltrami.proofs.methods.algebra import Sizes, describe, each_size, explicit, refutation
from beltrami.symbolic.balls import Balls
from beltrami.symbolic.domain import domain_of, variables
from beltrami.symbolic.quadrature import SIGMAS, Computed, Estimates
from beltrami.symbolic.setting import Setting, truth
from beltrami.symbolic.zero import Witness
from flint import acb, arb
from sympy import Expr

from beltrami.runtime.precision import working_precision


def agrees(statement: Expr, left: acb, right: acb, tolerance: arb) -> bool:
    """Whether enclosures that do not refute a relation are narrow enough to support it.

    The tolerance is relative, but absolute if a side is written as 0.
    """
    if truth(statement, left, right):
        return True
    scale = 1 if 0 in statement.args else max(left.abs_lower(), right.abs_lower())
    close = (left - right).abs_upper() <= tolerance * scale
    return bool(close) and isinstance(statement, sp.Eq | sp.Le | sp.Ge)


@dataclass(frozen=True)
class Numeric:
    """Evaluate both sides at the given `points`, or at `count` seeded ones, for each size.

    Every point must be informative: one at which the sides are undefined or known only roughly
    makes the claim undecided. With `nodes`, integrals go by a product rule of that many nodes an
    axis, and their errors are estimated; otherwise everything is enclosed.
    """

    digits: float = 30
    sizes: Sizes = field(default_factory=dict)
    points: Sequence[Mapping[Expr, Any]] = ()
    count: int = 8
    nodes: int | None = None

    def check(self, claim: Claim, deep: bool) -> Outcome:
        evaluator = Estimates.with_nodes(self.nodes) if self.nodes else Balls
        total, rough, simulated, estimated = 0, None, False, False
        for size in each_size(self.sizes):
            setting = Setting(claim.where, claim.assume, size)
            for statement, indices in claim.instances(size):
                plain = explicit(setting, statement, indices, integrate=False)
                estimated |= bool(self.nodes) and Estimates.needed(plain)
                simulated |= any(node.simulated for node in plain.atoms(Computed))
                for point in self._points(setting, plain):
                    with working_precision(int(4 * self.digits) + 80):
                        left, right = map(evaluator.at(point), plain.args)
                        if truth(plain, left, right) is False:
                            witness = Witness(point, left, right, plain.rel_op)
                            return refutation(witness, size | indices, certified=not estimated)
                        if not agrees(plain, left, right, arb(10) ** -self.digits):
                            rough = f"{left} and {right} are too rough to compare at {size | point}"
                    total += 1
        if rough or not total:
            return Outcome(Verdict.UNDECIDED, rough or "no point of the domain was found")
        where = f"at {total} point{'s' * (total > 1)}"
        where += f", for {describe(self.sizes)}" if self.sizes else ""
        details = {"points": total, "digits": self.digits, "given": _listed(self.points)}
        identity = any(isinstance(r, sp.Eq) for r in claim.statement)
        if simulated:
            width = f", to {10**-self.digits:.0%}" if identity else ""
            text = f"within {SIGMAS} standard errors{width}, {where}"
            return Outcome(Verdict.SIMULATED, text, details)
        how = "with estimated errors" if estimated else "in ball arithmetic"
        text = f"to {self.digits:g} digits" if identity else "holds"
        return Outcome(Verdict.NUMERIC, f"{text} {where}, {how}", details)

    def _points(self, setting: Setting, plain: Expr) -> list[dict[Expr, Expr]]:
        if not self.points:
            simple = 0 if variables(plain) else 1
            return list(islice(setting.points(plain, simple=simple, edges=0), self.count))
        names = variables(plain, *setting.assume)
        points = [{x: sp.sympify(point[x], strict=True) for x in names} for point in self.points]
        inside = (domain_of(x, setting.where).contains(z) for p in points for x, z in p.items())
        if not (all(inside) and all(map(setting.admits, points))):
            raise ValueError("a listed point is outside the claim's domain")
        return [point for k, point in enumerate(points) if point not in points[:k]]


def _listed(points: Sequence[Mapping[Expr, Any]]) -> list[dict[str, str]]:
    return [{str(x): str(value) for x, value in point.items()} for point in points]
