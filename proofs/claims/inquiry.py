"""A hunt through some instances of a claim at one size, and what follows from it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from beltrami.proofs.claims.claim import EmptyDomainError, Outcome, Verdict
from beltrami.proofs.provers.exact import exactly_at
from beltrami.proofs.witnesses import candidates, efforts
from beltrami.proofs.witnesses.candidates import Candidate
from beltrami.proofs.witnesses.examiner import is_gross
from beltrami.proofs.witnesses.hunt import Hunt, at
from beltrami.proofs.witnesses.trial import Seen, Trial, tried
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.forms import Expected, Unknown
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points import moments
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.grid import NODES, Rule, axes
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.unfold import Unfolder
from flint import acb

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision

if TYPE_CHECKING:
    from beltrami.proofs.claims.plans import Plan

Instance = tuple[Relation, dict[Node, int]]
REPORT_EVERY, LEDGER_NODES = 0.05, 1000


def points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"


class Inquiry:
    def __init__(self, setting: Setting, instances: Sequence[Instance], plan: Plan) -> None:
        self.setting, self.plan, unfold = setting, plan, Unfolder(setting.sizes)
        self.instances: dict[Relation, Instance] = {}
        # Not if a closed form of the field stands in for an integral. It then confirms no proof.
        self.is_independent = True
        for relation, indices in instances:
            plain = unfold(self._with_closed_limits(relation), indices)
            if self._is_too_deep(plain):
                plain, self.is_independent = self._closed(relation, indices) or plain, False
            self.instances.setdefault(plain, (relation, indices))
        relations = list(self.instances)
        self.space = Space(setting.where, list(map(unfold, setting.assume)), relations)
        if next(chain(self.space.simple(1), self.space.random()), None) is None:
            raise EmptyDomainError(
                "the domain is empty: no point was found that meets the assumptions"
            )
        self.is_light = is_light = plan.is_light
        self.depth = max(map(axes, relations))
        self.effort = efforts.effort(
            self.depth, plan.digits, is_light=is_light, is_model=plan.trusting
        )
        if plan.reach != "hunt":
            self.effort = self.effort._replace(
                glance=(min(self.effort.glance[0], 2), 2 - bool(self.depth))
            )
        # The ledger's nested integrals go without slices, which would take longer than they do.
        trusting = plan.trusting or (is_light and self.depth > 1)
        absolute = any(tree.has(relation, Expected) for relation, _ in instances)
        examiner = self.effort.examiner(Rule(plan.nodes, trusting=trusting, absolute=absolute))
        # The integrals of a tensor are too many to enclose, so doubles go first.
        if self.depth == 1 and plan.digits is None and (is_light or plan.trusting):
            nodes = None if plan.for_model else LEDGER_NODES
            examiner.first = Rule(nodes, rough=True, trusting=plan.trusting)
            examiner.is_decisive = is_light
        self.hunt = Hunt(relations, self.space, examiner, exactly_at)
        self.tally, self.is_thorough = self.hunt.tally, False

    def _is_too_deep(self, relation: Relation) -> bool:
        """Whether its integrals are beyond quadrature, and not of a kind that is enclosed."""
        if axes(relation) <= max(NODES):
            return False
        if not any(map(moments.is_nested, tree.nodes(relation))):
            return True
        point = next(self.setting.space(relation).random(), None)
        with working_precision(64):
            return point is None or tried(relation, point, Balls(point), 5).seen is Seen.UNABLE

    def _closed(self, e: Any, indices: dict[Node, int]) -> Any:
        """With its operators carried out in the field, if they can be.

        This serves where the witness has no method of its own, and to certify what it estimates.
        """
        with suppress(UnsupportedError, ArithmeticError):
            parts = e.parts if isinstance(e, Relation) else [e]
            forms = [self.setting.field.formula(self.setting.value(x, indices)) for x in parts]
            self.setting.require_sound()
            forms = [Unfolder()(x) if tree.has(x, Unknown) else x for x in forms]
            return Relation(e.sign, *forms) if isinstance(e, Relation) else forms[0]
        return None

    def _with_closed_limits(self, e: Node) -> Any:
        """An integral has no expansion, so under a limit it needs a closed form."""
        if not tree.has(e, tree.Limit):
            return e
        parts = tree.nodes(e, definitions=True)
        if isinstance(e, tree.Limit) and any(
            isinstance(x, tree.Integral | tree.Mean) for x in parts
        ):
            body = self._closed(e.function.body, {}) or e.function.body
            return tree.Limit(tree.Lambda(e.function.variables, body), e.end, e.side)
        return e.map(self._with_closed_limits)

    def run(
        self, stages: Callable[..., Iterable[efforts.Stage]], report: Callable[[], None]
    ) -> None:
        """`report` is called often, since a worker may be stopped inside one long computation."""

        def reporting(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
            reported = time.monotonic()
            for candidate in candidates:
                yield candidate
                if time.monotonic() > reported + REPORT_EVERY:
                    report()
                    reported = time.monotonic()

        for stage in stages(self.hunt.relations, self.space, self.effort):
            if not self.tally.witness:
                self.hunt.run(reporting(stage.candidates), stage.budget)
                self.is_thorough |= stage.suffices

    def search(self, report: Callable[[], None], *, scout: bool) -> None:
        """Closed forms of its integrals are quick to search, and propose where to look."""
        if self.plan.hints:
            self.hunt.run(candidates.hinted(self.space, self.plan.hints), 4 * self.effort.budget)
        if self.plan.reach == "survey":
            return self.run(efforts.survey, report)
        instances = self.instances.values() if scout and self.depth and not self.is_light else ()
        closed = [self._closed(*instance) for instance in instances]
        if closed and all(closed):
            effort = efforts.EFFORTS[0]
            ahead = Hunt(closed, self.space, effort.examiner(Rule()), exactly_at)
            for stage in efforts.search(closed, self.space, effort):
                ahead.run(stage.candidates, stage.budget)
            if ahead.tally.witness:
                self.hunt.run([Candidate(ahead.tally.witness.point)])
                self.tally.doubt = at(
                    "its closed form fails, which quadrature does not confirm", ahead.tally.witness
                )
        elif not self.is_light:  # doubles alone may miss a narrow peak
            self.hunt.examiner.first = None
        return self.run(efforts.search, report)

    def at_given_points(self) -> None:
        given = [{from_sympy(x): from_sympy(z) for x, z in p.items()} for p in self.plan.points]
        listed = [{x: point[x] for x in self.space.domains} for point in given]
        if not all(map(self.space.contains, listed)):
            raise UnsupportedError("a listed point is outside the claim's domain")
        self.hunt.may_round = not listed
        self.hunt.run(map(Candidate, listed or islice(self.space.random(), self.plan.count)))
        self.is_thorough = True
        if self.tally.skipped:
            self.tally.doubt = self.tally.doubt or self.tally.reason

    def certify(self) -> None:
        """An estimated mismatch is certain if exact values agree with the estimates and show it."""
        trial = self.tally.witness or self.tally.suspect
        if not trial or not trial.estimates or trial.seen is not Seen.FAILS:
            return
        if closed := self._closed(*self.instances[trial.relation]):
            with working_precision(256):
                exact = tried(closed, trial.point, Balls(trial.point), self.effort.digits)
                if exact.seen is Seen.FAILS and _agree(trial, exact):
                    self.tally.witness = replace(exact, relation=trial.relation)

    def objection(self) -> Outcome | None:
        """To a proof. The field has itself shown that its integrals and series converge."""
        tally = self.tally
        is_opposed = tally.suspect and is_gross(tally.suspect)
        if tally.void or is_opposed or (tally.unable and not self.depth):
            return Outcome(Verdict.UNDECIDED, tally.void or tally.suspicion or tally.doubt)
        if tally.undefined == tally.skipped > 0 and not tally.points:
            return Outcome(Verdict.UNDECIDED, f"it is defined at no point tried: {tally.reason}")
        return None

    def failure(self) -> Outcome | None:
        """None if the claim has passed at the points so far, and these are enough."""
        tally = self.tally
        if tally.witness:
            _, indices = self.instances[tally.witness.relation]
            return tally.witness.refutation(self.setting.sizes | indices)
        if not self.is_thorough:
            late = "it ran out of time"
            late += f", having held at {points(tally.points)}" if tally.points else ""
        elif self.space.is_thin:
            late = "the assumptions leave a thin set, of which only a few round points are found"
        else:
            late = "" if tally.points else f"no point gives it a value: {tally.reason}"
        reason = tally.void or tally.suspicion or tally.doubt or late
        return Outcome(Verdict.UNDECIDED, reason, {"points": tally.points}) if reason else None


def _agree(estimate: Trial, exact: Trial) -> bool:
    gap, other = (acb(trial.left - trial.right) for trial in (estimate, exact))
    return bool(gap.overlaps(other) or abs(gap - other) < abs(other) / 1000)
