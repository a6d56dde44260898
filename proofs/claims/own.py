"""How a user's claim is checked: its steps, its statement, and a repair if that is refuted."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from beltrami.proofs.claims.claim import BadClaimError, Claim, Outcome, Verdict
from beltrami.proofs.claims.repairs import CONDITION, repair
from beltrami.proofs.claims.sizes import Examination
from beltrami.symbolic.language.printers import latex, text
from beltrami.symbolic.models.model import Model
from beltrami.symbolic.sized.statement import Statement

from beltrami.errors import BeltramiError, UnsupportedError
from beltrami.runtime.timer import at_most
from beltrami.runtime.workers import report

# The share of the time that a search for a repair may take, and all steps together.
REPAIRS, STEPS = 0.05, 0.6


@dataclass(frozen=True)
class Own:
    """`uses` has the statements of earlier claims. `place` starts a message about bad input."""

    statement: Statement
    model: Model | None
    seconds: float
    place: str
    steps: tuple[Statement, ...] = ()
    uses: Mapping[str, Statement] = field(default_factory=dict)

    def check(self, claim: Claim, deep: bool) -> Outcome:
        end = time.monotonic() + self.seconds
        try:
            return self._outcome(lambda: max(end - time.monotonic(), 1e-3))
        except UnsupportedError as error:
            return Outcome(Verdict.UNDECIDED, str(error))
        except BeltramiError as error:
            raise BadClaimError(f"{self.place}: {error}") from None

    def _outcome(self, left: Any) -> Outcome:
        facts, shown = dict(self.uses), []
        failure: tuple[int, Outcome] | None = None
        gap = ""
        for n, step in enumerate(self.steps, 1):
            examination = Examination(
                step, self.model, STEPS * left() / (len(self.steps) - n + 1), dict(facts)
            )
            outcome = examination.decide()
            shown += [
                {
                    "name": f"step {n}",
                    "text": text(r),
                    "latex": latex(r),
                    "reason": f"{outcome.verdict}: {outcome.evidence}",
                }
                for r in step.links
            ]
            if outcome.verdict == Verdict.REFUTED:
                failure = n, _explained(examination, outcome, REPAIRS * self.seconds)
                break
            if outcome.verdict == Verdict.PROVED:
                facts[f"step {n}"] = step
            elif not gap:
                gap = f"; step {n} is not proved: {examination.finding.reason or outcome.evidence}"
        examination = Examination(
            self.statement, self.model, left(), facts, (lambda _: None) if failure else report
        )
        outcome = examination.decide()
        details = {**outcome.details, "steps": shown} if shown else outcome.details
        if outcome.verdict == Verdict.REFUTED:
            report(outcome)
            outcome = _explained(
                examination,
                replace(outcome, details=details),
                min(REPAIRS * self.seconds, left() / 2),
            )
            return (
                replace(outcome, evidence=f"{outcome.evidence}; step {failure[0]} fails too")
                if failure
                else outcome
            )
        if failure:
            n, broken = failure
            evidence = (
                f"step {n} is refuted: {broken.evidence}; the statement itself is {outcome.verdict}"
            )
            return Outcome(
                Verdict.UNDECIDED, evidence, {**broken.details, "step": n, "steps": shown}
            )
        if outcome.verdict != Verdict.PROVED and facts and not gap:
            gap = (
                f"; it is not shown to follow from {', '.join(facts)}: {examination.finding.reason}"
            )
        return Outcome(outcome.verdict, outcome.evidence + gap, details)


def _explained(examination: Examination, outcome: Outcome, seconds: float) -> Outcome:
    found, end = None, time.monotonic() + seconds
    if examination.refutation:
        with at_most(seconds):
            found = repair(examination, lambda: max(end - time.monotonic(), 1e-3))
    if not found:
        return outcome
    change = (
        "it holds for" if found["kind"] == CONDITION else f"with {found['kind']} changed, it holds:"
    )
    evidence = f"{outcome.evidence}; {change} {found['statement']} ({found['verdict']})"
    return Outcome(outcome.verdict, evidence, {**outcome.details, "repair": found})


@dataclass(frozen=True)
class Unreadable:
    """A claim that is bad input. The others in its file are checked all the same."""

    message: str

    def check(self, claim: Claim, deep: bool) -> Outcome:
        raise BadClaimError(self.message)
