"""Deciding a user's statement for all of its sizes.

It goes to the prover for every size, and a proof is put to the witness at the smallest sizes.
With no proof, it is decided at one size after another, up to large and unequal ones.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from beltrami.proofs.claims.claim import BadClaimError, EmptyDomainError, Outcome, Verdict
from beltrami.proofs.claims.goals import Sizes
from beltrami.proofs.claims.kinks import left_out
from beltrami.proofs.claims.one_size import Allowance, Seen, decided_at
from beltrami.proofs.claims.refutations import Refutation
from beltrami.proofs.claims.summaries import listed, summary, undefined_at
from beltrami.proofs.provers import every_size
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.forms import Array, Asymptotic, Unknown
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.models.model import Model
from beltrami.symbolic.points.examples import TRIED
from beltrami.symbolic.sized.explicit import MAX_WORK
from beltrami.symbolic.sized.plain import NoSuchSizeError
from beltrami.symbolic.sized.sizes import schedule
from beltrami.symbolic.sized.statement import Statement

from beltrami.errors import BeltramiError, UnsupportedError
from beltrami.runtime.timer import at_most

# At how many sizes a proof is to be confirmed, and how many get a whole hunt.
GLANCES, HUNTS = 4, 3
# The most work of writing out a size beyond the first ones.
WORK = 12_000
# Shares of the time: for the proof, for one further size, for its provers, and for all sizes.
PROOF, ONE_SIZE, ONE_PROOF, ALL_SIZES = 0.3, 0.06, 0.008, 0.85


@dataclass
class Examination:
    statement: Statement
    model: Model | None
    seconds: float
    facts: every_size.Facts = field(default_factory=dict)
    report: Callable[[Outcome], None] = lambda _: None

    def __post_init__(self) -> None:
        self.finding = every_size.Finding()
        self.refutation: Refutation | None = None
        self._end = time.monotonic() + self.seconds
        self._sizes, self._is_complete = schedule(self.statement)
        # Why the first size that gave nothing did so.
        self._obstacle: BeltramiError | None = None

    @property
    def _left(self) -> float:
        return max(self._end - time.monotonic(), 1e-3)

    def decide(self) -> Outcome:
        statement = self.statement
        has_arrays = any(isinstance(x, Array) for x in statement.where)
        if has_arrays or statement.sizes or statement.random or self.facts:
            self.finding = every_size.Finding(reason="the proof ran out of time")
            with at_most(PROOF * self.seconds):
                family = self.model.family if self.model else None
                self.finding = every_size.prove(statement, self.facts, family)
        if self.finding.is_proved and (outcome := self._confirmed()):
            return outcome
        return self._size_by_size() if statement.sizes else self._at_its_one_size()

    def _confirmed(self) -> Outcome | None:
        glances: list[Seen] = []

        def allowance() -> Allowance:
            return replace(self._allowance(glances), reach="glance")

        for seen in self._each_size(allowance):
            if seen.fails and not (seen.is_undefined or seen.is_beyond_reach):
                return self._failure(seen)
            glances.append(seen)
            count = sum(seen.is_confirmed for seen in glances)
            is_enough = count >= (2 if self.model else GLANCES) or len(glances) > 3 * GLANCES
            if is_enough or self._left < self.seconds / 2:
                break
        if all(seen.is_undefined for seen in glances):
            return self._nowhere(glances)
        names = ", ".join(map(text, self.statement.sizes))
        evidence = f"an exact identity for every {names}" if names else "an exact identity"
        if self.facts:
            evidence += f", given {', '.join(self.facts)}"
        if not any(seen.is_confirmed for seen in glances):
            # A fact may hold only to so many digits, and a divisor may be 0 throughout a region.
            if self.facts or self.finding.nonzero:
                self.finding.reason = "no point could be evaluated to confirm that"
                return None
            evidence += "; no point could be evaluated to confirm it"
        outcome = Outcome(Verdict.PROVED, evidence, {"nonzero": self.finding.nonzero})
        return self._with_notes(outcome, glances)

    def _at_its_one_size(self) -> Outcome:
        for seen in self._each_size(
            lambda: Allowance("hunt", self._left, math.inf, MAX_WORK, self.report)
        ):
            return self._failure(seen) if seen.fails else self._with_notes(seen.outcome, [seen])
        return self._nowhere([])

    def _size_by_size(self) -> Outcome:
        passed: list[Seen] = []
        skipped: list[Seen] = []
        for seen in self._each_size(lambda: self._allowance(passed)):
            if seen.is_undefined or (seen.is_beyond_reach and passed):
                skipped.append(seen)
            elif seen.fails:
                return self._failure(seen)
            else:
                passed.append(seen)
                self.report(self._summary(passed, skipped, is_complete=False))
        if not passed:
            return self._nowhere(skipped)
        outcome = self._summary(passed, skipped, is_complete=self._is_complete)
        return self._with_notes(outcome, [*passed, *skipped])

    def _allowance(self, done: Sequence[Seen]) -> Allowance:
        """The first sizes get much. A later one that is slow ends the search in its direction."""
        if not done:
            return Allowance("hunt", self._left / 2, ONE_SIZE * self.seconds, MAX_WORK)
        return Allowance(
            "hunt" if len(done) < HUNTS else "survey",
            self._left / 3 if len(done) < HUNTS else min(ONE_SIZE * self.seconds, self._left),
            ONE_PROOF * self.seconds if all(seen.is_proved for seen in done) else 0,
            MAX_WORK if len(done) < HUNTS else WORK,
        )

    def _each_size(self, allowance: Callable[[], Allowance]) -> Iterator[Seen]:
        """A size that is too large to write out or to evaluate is left, with all above it."""
        too_large: list[Sizes] = []
        for sizes in self._sizes:
            is_late = self._left < (1 - ALL_SIZES) * self.seconds and sizes is not self._sizes[0]
            if is_late or any(all(sizes[n] >= k for n, k in other.items()) for other in too_large):
                self._is_complete = False
                continue
            seen, allowed, is_reached = None, allowance(), False
            try:
                with at_most(allowed.seconds * 1.2):
                    seen = decided_at(self.statement, self.model, sizes, allowed)
                    is_reached = not (seen and seen.is_beyond_reach)
                if not seen and not is_reached:
                    raise UnsupportedError("it ran out of time")
            except (NoSuchSizeError, EmptyDomainError) as error:
                self._obstacle, is_reached = self._obstacle or error, True
                self._is_complete &= isinstance(error, NoSuchSizeError)
            except UnsupportedError as error:
                self._obstacle = self._obstacle or error
            except RecursionError:  # as in a derivative of high order
                self._obstacle = self._obstacle or UnsupportedError("it is nested too deeply")
            if not is_reached:
                too_large.append(sizes)
                self._is_complete = False
            if seen:
                yield seen

    def _summary(self, passed: list[Seen], skipped: list[Seen], *, is_complete: bool) -> Outcome:
        if is_complete or len(passed) > 1:
            return summary(passed, is_complete=is_complete)
        reason = skipped[-1].outcome.evidence if skipped else self._obstacle or "time ran out"
        evidence = f"it holds for {listed(passed)}, which shows little; beyond that, {reason}"
        return Outcome(Verdict.UNDECIDED, evidence)

    def _with_notes(self, outcome: Outcome, group: Sequence[Seen]) -> Outcome:
        notes = (
            left_out(seen.goal, self.statement) for seen in group[:2] if not seen.goal.singular
        )
        evidence = outcome.evidence + undefined_at(group) + next(filter(None, notes), "")
        if outcome.verdict == Verdict.NUMERIC and any(
            isinstance(x, Unknown) for x in self.statement.where
        ):
            if _is_about_growth(self.statement):
                return Outcome(Verdict.UNDECIDED, f"{TRIED}, which shows little about a limit")
            evidence += f"; {TRIED}"
        return replace(outcome, evidence=evidence)

    def _failure(self, seen: Seen) -> Outcome:
        self.refutation, outcome = seen.refutation, seen.outcome
        if outcome.verdict == Verdict.UNDECIDED and seen.sizes:
            return replace(outcome, evidence=f"for {listed([seen])}, {outcome.evidence}")
        return outcome

    def _nowhere(self, skipped: Sequence[Seen]) -> Outcome:
        if skipped:
            return self._failure(skipped[0])
        if isinstance(self._obstacle, UnsupportedError):
            return Outcome(Verdict.UNDECIDED, str(self._obstacle))
        raise self._obstacle or BadClaimError("the domain is empty: no size meets the assumptions")


def _is_about_growth(statement: Statement) -> bool:
    """Whether an arbitrary function is taken out to infinity."""
    parts = tree.nodes(*statement.links)
    ends = (
        (e, end)
        for e in parts
        if isinstance(e, tree.Limit | Asymptotic | tree.Over)
        for end in e.parts
    )
    return any(tree.infinite(end) and tree.has(e, Unknown) for e, end in ends)
