"""The one decider, which serves the ledger, users' claims, models and the zero test.

A statement is first put to the witness at a few points, with each side of its kinks among them.
Then it goes to the provers. If they do not prove it, the hunt goes on at many more points.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import product
from typing import TYPE_CHECKING, Any

from beltrami.proofs.claims.claim import Claim, Outcome, Verdict
from beltrami.proofs.claims.inquiry import Inquiry, Instance, points
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.arguments import arguments
from beltrami.proofs.provers.kernel import RejectedError
from beltrami.proofs.witnesses import efforts
from beltrami.proofs.witnesses.hunt import Tally
from beltrami.proofs.witnesses.trial import Trial
from beltrami.symbolic.exact.setting import SAMPLES, Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.forms import Property
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.points.balls import SIGMAS

from beltrami.errors import UnsupportedError
from beltrami.runtime.timer import at_most

if TYPE_CHECKING:
    from beltrami.proofs.claims.plans import Plan

Sizes = Mapping[Any, Sequence[int]]
# By when each stage must end, as a share of the time.
GLANCE, PROOF, HUNT, CERTIFICATE = 0.2, 0.55, 0.85, 0.9
# The most seconds for the provers of analysis, and for the hunt that follows their proof.
ANALYSIS, SHORT_HUNT = 5, 1


def each_size(sizes: Sizes) -> Iterator[dict[Node, int]]:
    for values in product(*sizes.values()):
        yield dict(zip(map(from_sympy, sizes), values, strict=True))


def describe(sizes: Sizes) -> str:
    """Sizes in words.

    >>> describe({"p": range(1, 7)})
    'p = 1…6'
    """
    texts = []
    for size, values in sizes.items():
        run = len(values) > 3 and list(values) == list(range(values[0], values[-1] + 1))
        listed = f"{values[0]}…{values[-1]}" if run else ", ".join(map(str, values))
        texts.append(f"{size} = {listed}")
    return "; ".join(texts)


class Decider:
    def __init__(self, claim: Claim, plan: Plan) -> None:
        self.claim, self.plan, self.start = claim, plan, time.monotonic()
        self.sizes: Sizes = plan.sizes
        self.argument = exact.Argument()
        # The last hunt, and what it found against the claim.
        self.inquiry: Inquiry | None = None
        self.witness: Trial | None = None
        # What was seen at the sizes at which there was no proof.
        self.tallies: list[Tally] = []
        self.is_cut_short, self.has_field = False, True
        # Whether the witness has seen it hold at some point.
        self.is_confirmed = False

    @property
    def is_exact(self) -> bool:
        return not self.tallies

    def decide(self, deep: bool = False) -> Outcome:
        more = self.plan.deep if deep else ()
        self.sizes = {n: [*values, *more] for n, values in self.plan.sizes.items()}
        for k, size in enumerate(each_size(self.sizes)):
            try:
                if failure := self._at(size, is_guarded=k == 0):
                    return failure
            except UnsupportedError as error:
                return Outcome(Verdict.UNDECIDED, str(error))
        return self._exactly() if self.is_exact else self._numerically(self.is_cut_short)

    def _until(self, share: float, most: float = math.inf) -> AbstractContextManager[Any]:
        left = min(self.start + share * self.plan.seconds - time.monotonic(), most)
        return nullcontext() if math.isinf(left) else at_most(max(left, 1e-3))

    def _at(self, size: dict[Node, int], *, is_guarded: bool) -> Outcome | None:
        """None if all holds at this size. At the first, a proof is put to the witness as well."""
        claim, plan = self.claim, self.plan
        setting = plan.setting or Setting(claim.where, claim.assume, size, for_model=plan.for_model)
        instances = list(claim.instances(size))
        if plan.digits is not None:
            given = Inquiry(setting, instances, plan)
            self.tallies.append(given.tally)
            given.at_given_points()
            return self._failure(given)
        glance = Inquiry(setting, instances, plan) if is_guarded else None
        if glance:
            with self._until(GLANCE):
                glance.run(efforts.glance, lambda: self._report(glance))
            if glance.tally.witness:
                return self._failure(glance)
            self.inquiry = glance
            self.is_confirmed = glance.tally.points > 0 and glance.is_independent
            if plan.reach == "glance":
                return glance.objection()
        unproved = list(instances)
        # A field that was interrupted may be left half changed, and would be too slow anyway.
        self.has_field = False
        if plan.proving:
            with self._until(PROOF, plan.proving):
                self._prove(setting, unproved)
                self.has_field = True
        if unproved:
            is_whole = unproved == instances
            search = glance if glance and is_whole else Inquiry(setting, unproved, plan)
            if names := self._arguments(setting, unproved):
                return self._after_analysis(names, search)
            self._search(search)
            if failure := self._failure(search):
                return failure
        return glance.objection() if glance else None

    def _prove(self, setting: Setting, unproved: list[Instance]) -> None:
        """Take from the list what is proved."""
        parts = tree.nodes(*self.claim.statement, definitions=True)
        strict = [assumption for assumption in setting.assume if assumption.is_strict]
        # A weak assumption may hold on a thin set, where a sign says nothing about derivatives.
        if strict != list(setting.assume) and any(isinstance(x, tree.Derivative) for x in parts):
            setting = Setting(setting.where, strict, setting.sizes, for_model=setting.for_model)
        for instance in list(unproved):
            if argument := exact.prove(setting, *instance):
                self.argument.join(argument)
                unproved.remove(instance)

    def _arguments(self, setting: Setting, unproved: list[Instance]) -> list[str]:
        """The names of those by which the provers of analysis show all that is left."""
        plan, names = self.plan, list[str]()
        if plan.is_light or setting.sizes or not self.has_field:
            return []
        with self._until(PROOF, min(plan.proving, ANALYSIS)):
            for relation, indices in unproved:
                if indices or not (found := arguments(setting, relation)):
                    return []
                names += found
            return names
        return []

    def _after_analysis(self, names: list[str], search: Inquiry) -> Outcome | None:
        """Such a proof is put to a short hunt, so that a false one takes a fault in both."""
        with self._until(HUNT, SHORT_HUNT):
            search.search(lambda: None, scout=False)
        if search.tally.witness:
            return self._failure(search)
        self.argument.names += names
        self.is_confirmed = search.tally.points > 0 and search.is_independent
        return search.objection()

    def _search(self, inquiry: Inquiry) -> None:
        self.tallies.append(inquiry.tally)
        was_cut_short, self.is_cut_short = self.is_cut_short, True
        with self._until(HUNT):
            inquiry.search(lambda: self._report(inquiry), scout=self.has_field)
            self.is_cut_short = was_cut_short

    def _report(self, inquiry: Inquiry) -> None:
        """What stands if the worker is stopped now."""
        if math.isfinite(self.plan.seconds):
            self.plan.report(inquiry.failure() or self._numerically(is_cut_short=True))

    def _failure(self, inquiry: Inquiry) -> Outcome | None:
        if self.has_field and (inquiry.tally.witness or inquiry.tally.suspect):
            self._report(inquiry)
            with self._until(CERTIFICATE):
                inquiry.certify()
        self.inquiry, self.witness = inquiry, inquiry.tally.witness
        return inquiry.failure()

    def _exactly(self) -> Outcome:
        plan, sizes = self.plan, self.sizes
        details: dict[str, Any] = {"sizes": {str(n): list(v) for n, v in sizes.items()}}
        if plan.proof:
            try:
                details |= plan.proof.verify(self.claim)
            except RejectedError as error:
                return Outcome(Verdict.UNDECIDED, str(error))
        if plan.proof and set(sizes) == {plan.proof.size}:
            count = len(details["steps"]) - len(plan.proof.given)
            steps = "by the locality lemma" if count == 1 else f"in {count} checked steps"
            return Outcome(Verdict.PROVED, f"for every {plan.proof.size}, {steps}", details)
        if self._cases:
            return Outcome(Verdict.EXACT, f"for {self._cases}", details)
        way, conditions = self.argument.describe(self.claim.statement)
        if self.argument.is_sampled:
            doubt = f"the poles keep to one side of the circle, as they do at {SAMPLES} points"
            return Outcome(Verdict.NUMERIC, f"{way} if {doubt}", {"points": SAMPLES})
        if not self.is_confirmed:
            way += "; no point could be evaluated to confirm it"
        return Outcome(Verdict.PROVED, way, details | conditions)

    @property
    def _cases(self) -> str:
        return "; ".join(filter(None, [describe(self.sizes), self.plan.case]))

    def _numerically(self, is_cut_short: bool) -> Outcome:
        plan, tallies = self.plan, self.tallies
        count, skipped = sum(t.points for t in tallies), sum(t.skipped for t in tallies)
        estimates = set().union(*(t.estimates for t in tallies))
        digits = plan.digits or int(min(efforts.MOST_DIGITS, *(t.digits for t in tallies)))
        details: dict[str, Any] = {"points": count, "skipped": skipped, "digits": digits}
        if plan.digits:
            details["given"] = [{str(x): str(z) for x, z in p.items()} for p in plan.points]
        where = f"at {points(count)}, for {self._cases}" if self._cases else f"at {points(count)}"
        equations = (r for r in self.claim.statement if not isinstance(r.left, Property))
        is_identity = any(relation.sign == "==" for relation in equations)
        if "simulation" in estimates:
            width = f", to {10**-digits:.0%}" if is_identity else ""
            evidence = f"within {SIGMAS} standard errors{width}, {where}"
            return Outcome(Verdict.SIMULATED, evidence, details)
        evidence = f"to {digits:g} digits {where}" if is_identity else f"holds {where}"
        evidence += ", with estimated errors" if estimates else ", in ball arithmetic"
        if skipped:
            evidence += f"; {skipped} more were undefined or out of reach"
        if is_cut_short:
            evidence += "; then time ran out"
        return Outcome(Verdict.NUMERIC, evidence, details)
