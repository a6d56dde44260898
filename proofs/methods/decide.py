"""Any claim, with no hint of how: an exact proof if there is one, and otherwise a hunt."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import sympy as sp
from beltrami.proofs.claim import BadClaimError, Claim, Outcome, Verdict, relation
from beltrami.proofs.methods.algebra import each_size, explicit, holds_exactly
from beltrami.proofs.methods.hunt import hunt
from beltrami.proofs.methods.timer import at_most
from beltrami.symbolic.domain import Integers
from beltrami.symbolic.model import Model
from beltrami.symbolic.notation import arbitrary, rebuilt
from beltrami.symbolic.printing import text
from beltrami.symbolic.setting import Setting
from beltrami.symbolic.zero import find_witness
from sympy import Expr

from beltrami.errors import BeltramiError, UnsupportedError

# What a claim calls its model's quantities. They are bound to a model when it is checked.
metric = arbitrary("metric", r"g_{#1\overline{#2}}")
laplacian = arbitrary("laplacian", r"\Delta\left(#1\right)")
_jeffreys = arbitrary("jeffreys", r"\pi_J")
JEFFREYS = _jeffreys()
for _kind, _name in ((metric, "metric"), (laplacian, "laplacian"), (_jeffreys, "_jeffreys")):
    _kind.__module__, _kind.__qualname__ = __name__, _name  # so that pickle finds them

MAX_CASES = 400


@dataclass(frozen=True)
class Decide:
    """`seconds` is the time for the exact attempt. `place` starts a message about bad input."""

    model: Model | None
    seconds: float
    place: str

    def check(self, claim: Claim, deep: bool) -> Outcome:
        try:
            if self.model:
                _ = self.model.setting
            sides = ((self._bound(r.lhs), self._bound(r.rhs)) for r in claim.statement)
            bound = tuple(
                relation(r.func, *pair) for r, pair in zip(claim.statement, sides, strict=True)
            )
            if not any(True for _ in islice(self._setting(claim).points(), 1)):
                raise BeltramiError(
                    "the domain is empty: no point was found that meets the assumptions"
                )
        except UnsupportedError as error:
            return Outcome(Verdict.UNDECIDED, str(error))
        except (BeltramiError, ZeroDivisionError) as error:
            raise BadClaimError(f"{self.place}: {error}") from None
        claim, proof = replace(claim, statement=bound), None
        with at_most(self.seconds), suppress(UnsupportedError, ZeroDivisionError):
            proof = self._prove(claim)
        # Even a proof is put to a few points, by a route that shares little with it.
        setting = self._setting(claim)
        try:
            plain = [explicit(setting, r, {}, integrate=not proof) for r in claim.statement]
        except ZeroDivisionError as error:
            return Outcome(Verdict.UNDECIDED, f"it is defined nowhere: {error}")
        if not proof:
            return hunt(plain, setting, seconds=self.seconds / 4)
        with at_most(self.seconds / 4):
            if (found := hunt(plain, setting, brief=True)).verdict == Verdict.REFUTED:
                raise AssertionError(f"a proof was found, and yet {found.evidence}")
        return proof

    def _bound(self, e: Expr) -> Expr:
        arguments = [self._bound(a) for a in e.args] if self.model else e.args
        if self.model and isinstance(e, metric):
            return self.model.component(*e.args)
        if self.model and isinstance(e, laplacian | _jeffreys):
            return self.model.notation(type(e).__name__, *arguments)
        return rebuilt(e, arguments)

    def _setting(self, claim: Claim, sizes: dict[Expr, int] | None = None) -> Setting:
        return (Model.restricted if self.model else Setting)(claim.where, claim.assume, sizes)

    def _prove(self, claim: Claim) -> Outcome | None:
        """For all values at once, or else for each value of the integers, if they are few."""
        with suppress(UnsupportedError, ZeroDivisionError):
            if outcome := self._exactly(claim, [{}]):
                return outcome
        spans = {n: d for n, d in claim.where.items() if isinstance(d, Integers)}
        if spans and math.prod(d.high - d.low + 1 for d in spans.values()) <= MAX_CASES:
            return self._exactly(
                claim, list(each_size({n: range(d.low, d.high + 1) for n, d in spans.items()}))
            )
        return None

    def _exactly(self, claim: Claim, cases: list[dict[Expr, int]]) -> Outcome | None:
        conditions: dict[str, None] = {}
        sampled = False
        for case in cases:
            setting = self._setting(claim, case)
            # A case is left out only where ball arithmetic shows that it breaks an assumption.
            if any(not r.free_symbols and find_witness(r, [{}]) for r in setting.assume):
                continue
            if not all(holds_exactly(setting, r, {}) for r in claim.statement):
                return None
            setting.require_defined()
            conditions |= dict.fromkeys(text(e)[:200] for e in setting.conditions())
            sampled |= bool(setting.field.signs.sampled)
        identity = all(isinstance(r, sp.Eq) for r in claim.statement)
        way = "an exact identity" if identity else "by a certificate of sign"
        way += f", in each of {len(cases)} integer cases" * (len(cases) > 1)
        if sampled:
            doubt = "the poles keep to one side of the circle, as they do at 300 points"
            return Outcome(Verdict.NUMERIC, f"{way} if {doubt}", {"points": 300})
        return Outcome(Verdict.PROVED, way, {"nonzero": list(conditions)})
