"""Deciding a user's statement at one size."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from beltrami.proofs.claims.claim import Claim, Outcome, Verdict
from beltrami.proofs.claims.decide import Decider
from beltrami.proofs.claims.goals import Goal, Sizes, goals
from beltrami.proofs.claims.kinks import judged_at_kinks
from beltrami.proofs.claims.plans import Plan, Reach
from beltrami.proofs.claims.refutations import Refutation
from beltrami.proofs.provers.matching import can_jump
from beltrami.proofs.witnesses import patterns
from beltrami.symbolic.language import tree
from beltrami.symbolic.models.model import Model
from beltrami.symbolic.points.derivatives import is_limit
from beltrami.symbolic.sized.statement import Statement

# Beyond so many variables, a size gets a survey and no whole hunt; and beyond these, no proof.
FEW_VARIABLES, MOST_VARIABLES = 4, 32
OFF_THE_CHART = (
    "it holds for almost all such matrices, but not all with the eigenvalue −1 are reached"
)


@dataclass(frozen=True)
class Seen:
    """What came of one size. It may be undefined there, or beyond the reach of the methods."""

    sizes: Sizes
    outcome: Outcome
    goal: Goal
    refutation: Refutation | None = None
    is_confirmed: bool = False
    is_undefined: bool = False
    is_beyond_reach: bool = False

    @property
    def is_proved(self) -> bool:
        return self.outcome.verdict == Verdict.PROVED

    @property
    def fails(self) -> bool:
        return self.outcome.verdict in (Verdict.REFUTED, Verdict.UNDECIDED)


@dataclass(frozen=True)
class Allowance:
    """How far to look at one size, its seconds in all and for proving, and its work of writing."""

    reach: Reach
    seconds: float
    proving: float
    work: float
    report: Callable[[Outcome], None] = lambda _: None


def decided_at(
    statement: Statement, model: Model | None, sizes: Sizes, allowed: Allowance
) -> Seen | None:
    """The weakest outcome over its indices, or None if the assumptions leave out these sizes."""

    def weakness(seen: Seen) -> tuple[bool, int]:
        return not seen.is_undefined, list(Verdict).index(seen.outcome.verdict)

    return max(_each_goal(statement, model, sizes, allowed), key=weakness, default=None)


def _each_goal(
    statement: Statement, model: Model | None, sizes: Sizes, allowed: Allowance
) -> Iterator[Seen]:
    end = time.monotonic() + allowed.seconds
    model = model and model.at_sizes(sizes)
    if model and not model.sizes:
        _ = model.setting  # a model that is none is bad input, whatever is claimed
    has_own_integral = statement.random or any(map(is_limit, tree.nodes(*statement.links)))
    for goal in goals(statement, sizes, model, allowed.work):
        count = len(goal.where) if sizes or goal.arrays else 0
        is_large = allowed.reach == "hunt" and sizes and count > FEW_VARIABLES
        plan = Plan(
            seconds=max(end - time.monotonic(), 1e-3),
            for_model=bool(model),
            trusting=bool(model) and not has_own_integral,
            reach="survey" if is_large else allowed.reach,
            hints=patterns.hints(goal.arrays, goal.where),
            proving=0 if sizes and count > MOST_VARIABLES else allowed.proving,
            report=(lambda _: None) if goal.singular else allowed.report,
        )
        decider = Decider(Claim("", "", tuple(goal.relations), plan, goal.where, goal.assume), plan)
        outcome = decider.decide()
        if outcome.verdict == Verdict.REFUTED:
            refutation = Refutation(statement, sizes, goal, decider)
            yield Seen(sizes, refutation.outcome(), goal, refutation)
            return
        if outcome.verdict == Verdict.UNDECIDED:
            yield _undecided(sizes, outcome, goal, decider)
            continue
        if goal.singular and model:
            outcome = judged_at_kinks(outcome, goal, model, sizes)
        if outcome.verdict == Verdict.PROVED and not goal.is_whole and allowed.reach != "glance":
            outcome = Outcome(Verdict.NUMERIC, "for some of its indices")
        is_proved = outcome.verdict == Verdict.PROVED and allowed.reach != "glance"
        if is_proved and _may_fail_off_its_chart(goal):
            outcome = Outcome(Verdict.UNDECIDED, OFF_THE_CHART)
        yield Seen(sizes, outcome, goal, is_confirmed=decider.is_confirmed)


def _may_fail_off_its_chart(goal: Goal) -> bool:
    """Cayley's chart is only dense. What is continuous and not strict extends to the rest."""
    if not any(getattr(x, "is_unitary", False) for x in goal.arrays):
        return False
    is_open = any(r.is_open for r in goal.relations)
    is_narrowed = any(not r.is_open for r in goal.assume)
    return is_open or is_narrowed or any(map(can_jump, tree.nodes(*goal.relations)))


def _undecided(sizes: Sizes, outcome: Outcome, goal: Goal, decider: Decider) -> Seen:
    tally = decider.inquiry.tally if decider.inquiry else None
    if tally and sizes and not tally.points and tally.undefined == tally.skipped > 0:
        return Seen(sizes, outcome, goal, is_undefined=True)
    is_opposed = tally and (tally.void or tally.suspect or tally.is_tied)
    return Seen(sizes, outcome, goal, is_beyond_reach=not is_opposed)
