"""Trying relations at a point with as much care as it takes, and getting a second opinion."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from beltrami.proofs.witnesses.trial import Seen, Trial, tried
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Point, parts_of
from beltrami.symbolic.points.grid import Rule
from flint import acb, fmpq

from beltrami.runtime.precision import working_precision

# By how many times its error a gap that is only estimated must miss 0.
GROSS = 100
ROUGH_DIGITS = 6
# Numbers that seemed to cancel in an expansion are looked at again with so many bits.
FINE_BITS = 1400
# Beside numbers beyond 2^±EXTREME, a difference may be too small for any precision to show.
EXTREME = 200
# At arguments up to this size, `FINE_BITS` still tell erf(x) from 1.
MODERATE = 30
_SETTLED = (Seen.HOLDS, Seen.FAILS, Seen.UNDEFINED, Seen.DIVERGES)


@dataclass
class Examiner:
    """`levels` are the precisions and rules to try in turn, and agreement takes `digits`.

    A `first` rule in doubles may go before them. Where it has an answer, that stands if it is
    agreement or the rule `is_decisive`.
    """

    levels: Sequence[tuple[int, Rule]]
    digits: float
    first: Rule | None = None
    is_decisive: bool = False
    # The work so far, and the most for one point, which is finite for points that may be skipped.
    work: int = 0
    most_work: float = math.inf
    _has_confirmed: bool = False

    def trials(
        self, relations: Sequence[Relation], point: Point, least: int = 0
    ) -> Iterator[Trial]:
        """The relations share their common parts, at each precision."""
        shared: dict[tuple[int, Rule], Balls] = {}

        def at(relation: Relation, bits: int, rule: Rule) -> Trial:
            with working_precision(bits):
                balls = shared[bits, rule] = shared.get((bits, rule)) or Balls(point, rule)
                balls.notes.work, balls.notes.most_work = 0, self.most_work
                digits = min(self.digits, ROUGH_DIGITS) if rule.rough else self.digits
                trial = tried(relation, point, balls, digits)
            self.work += balls.notes.work * (1 + bits // 1000)
            return trial

        is_far = math.isfinite(self.most_work)
        for relation in relations:
            if self.first:
                trial = at(relation, 64, self.first)
                may_stand = (
                    self.is_decisive if trial.seen is Seen.FAILS else is_far or self.is_decisive
                )
                if trial.seen is Seen.HOLDS or may_stand:
                    yield trial
                    continue
            for usual, rule in self.levels[: 2 if is_far else None]:
                bits = max(usual, least)
                if (trial := at(relation, bits, rule)).seen in _SETTLED:
                    break
            if "cancellation" in trial.estimates and not (
                trial.seen is Seen.HOLDS and self._has_confirmed
            ):
                trial = at(relation, FINE_BITS, replace(rule, spare=rule.spare + FINE_BITS - bits))
                self._has_confirmed |= trial.seen is Seen.HOLDS
            # Far out, numbers such as erf(x) and 1 differ by less than any precision shows.
            is_doubtful = "cancellation" in trial.estimates and trial.seen is not Seen.HOLDS
            is_remote = is_far and not all(map(_is_moderate, point.values()))
            if is_doubtful and (is_remote or any(map(_has_extreme_number, shared.values()))):
                trial = replace(trial, seen=Seen.UNABLE, reason="its terms seem to cancel")
            yield trial

    def is_seconded(self, trial: Trial) -> bool:
        """Whether another rule, at another precision, finds the same gross mismatch."""
        if trial.estimates <= {"simulation", "code", "cancellation"}:
            return True  # these have no other rule, or have had their second look
        bits, rule = (64, self.first) if self.first and self.is_decisive else self.levels[0]
        with working_precision(bits + 64):
            balls = Balls(trial.point, replace(rule, second=True))
            second = tried(trial.relation, trial.point, balls, self.digits)
            if second.seen is not Seen.FAILS:
                return False
            gap, other = (acb(t.left - t.right) for t in (trial, second))
            return bool(abs(gap.mid()) > GROSS * (gap.rad() + abs(gap.mid() - other.mid())))


def is_gross(trial: Trial) -> bool:
    """Whether an estimated gap is far beyond its own error."""
    gap = acb(trial.left - trial.right)
    return bool(abs(gap.mid()) > GROSS * gap.rad())


def _is_moderate(z: Node) -> bool:
    size = sum(map(abs, parts_of(z)))
    return bool(size == 0 or fmpq(1, MODERATE) < size < MODERATE)


def _has_extreme_number(balls: Balls) -> bool:
    sizes = (abs(acb(x)) for x in balls.values.values() if isinstance(x, acb | fmpq))
    return any(size > 2**EXTREME or 0 < size * 2**EXTREME < 1 for size in sizes)
