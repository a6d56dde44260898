"""The hunt for a counterexample. If it finds none, the points that it tried are the evidence.

It sees the statement as it was typed. A side may be undefined on a thin set, so where a point
gives no value, points around it are tried: if they give none either, it is a region.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from random import Random

from beltrami.proofs.witnesses.candidates import Candidate, Kind, nearby, rounded
from beltrami.proofs.witnesses.examiner import Examiner
from beltrami.proofs.witnesses.trial import Seen, Trial
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Point
from beltrami.symbolic.points.grid import axes
from beltrami.symbolic.points.space import Space, place
from beltrami.symbolic.points.values import NoValueError, truth
from flint import acb

from beltrami.runtime.precision import working_precision

# Around so many points with no value, at most, it looks for a region.
MOST_PROBES = 60
_NO_VALUE = (Seen.UNDEFINED, Seen.DIVERGES)


@dataclass
class Tally:
    """What a hunt has seen so far. `void`, `doubt` and `suspect` each keep a claim from passing."""

    points: int = 0
    skipped: int = 0
    undefined: int = 0
    digits: float = math.inf
    estimates: set[str] = field(default_factory=set)
    witness: Trial | None = None
    # That the statement has no value on a region, and that the hunt could not settle one.
    void: str = ""
    doubt: str = ""
    # That an estimate breaks the statement, with nothing to confirm it.
    suspect: Trial | None = None
    # Whether a doubt is about the existence of values, rather than their accuracy.
    unable: bool = False
    # Whether the sides of a strict inequality seem to be equal somewhere.
    is_tied: bool = False
    reason: str = ""

    @property
    def suspicion(self) -> str:
        if not self.suspect:
            return ""
        estimate = "an estimate gives {left} and {right}".format(**self.suspect.shown)
        return f"{at(estimate, self.suspect)}, which a second rule does not confirm"


@dataclass
class Hunt:
    relations: Sequence[Relation]
    space: Space
    examiner: Examiner
    # Exact forms of the sides and their difference. No ball shows that π is on a cut, or a tie.
    exactly_at: Callable[[Relation, Point], tuple[Node, ...] | None]
    # Whether a witness may be moved to a rounder point.
    may_round: bool = True
    tally: Tally = field(default_factory=Tally)
    _seen: set[tuple[object, ...]] = field(default_factory=set)

    @cached_property
    def is_cheap(self) -> bool:
        return not any(map(axes, self.relations))

    def run(self, candidates: Iterable[Candidate], budget: float = math.inf) -> None:
        """Until a witness is found, or so much work is done."""
        examiner, end = self.examiner, self.examiner.work + budget
        for candidate in candidates:
            if self.tally.witness or examiner.work > end:
                return
            if _key(candidate) in self._seen:
                continue
            examiner.most_work = math.inf if candidate.kind is Kind.CORE else budget
            for trial in examiner.trials(self.relations, candidate.point, candidate.bits):
                if trial.seen is Seen.FAILS or not candidate.bits:
                    self._enter(trial, candidate.kind)
                if self.tally.witness:
                    return
            self._seen.add(_key(candidate))

    def _enter(self, trial: Trial, kind: Kind) -> None:
        tally = self.tally
        if trial.seen is Seen.FAILS:
            self._failed(trial)
        elif trial.seen is Seen.HOLDS and kind is Kind.TOUCH:
            self._touched(trial)
        elif trial.seen is Seen.HOLDS:
            tally.points += 1
            tally.digits = min(tally.digits, trial.digits)
            tally.estimates |= trial.estimates
        elif exact := self._fails_exactly(trial):
            tally.witness = exact
        elif trial.seen is Seen.TIED and kind is not Kind.FAR:
            self._doubt(f"the sides agree to {min(trial.digits, 999):.0f} digits", trial)
        else:
            tally.skipped += 1
            tally.undefined += trial.seen in _NO_VALUE
            tally.reason = tally.reason or at(trial.reason, trial)
            self._without_value(trial, kind)

    def _fails_exactly(self, trial: Trial) -> Trial | None:
        is_early = self.tally.skipped < MOST_PROBES // 4
        may_be_on_a_cut = trial.seen in (Seen.ROUGH, Seen.UNABLE) and is_early
        if not (trial.seen is Seen.TIED or (may_be_on_a_cut and self.is_cheap)):
            return None
        if not (forms := self.exactly_at(trial.relation, trial.point)):
            return None
        with suppress(NoValueError), working_precision(256):
            left, right, gap = map(Balls(), forms)
            pairs = (left, trial.left), (right, trial.right)
            is_consistent = all(b is None or acb(a).overlaps(acb(b)) for a, b in pairs)
            if is_consistent and truth(trial.relation.sign, gap, 0) is False:
                exact = {"left": left, "right": right, "estimates": frozenset[str]()}
                return replace(trial, seen=Seen.FAILS, **exact)
        return None

    def _doubt(self, what: str, trial: Trial) -> None:
        self.tally.doubt = self.tally.doubt or at(what, trial)
        self.tally.is_tied |= trial.seen in (Seen.TIED, Seen.HOLDS)

    def _failed(self, trial: Trial) -> None:
        trial = self._rounded(trial) if self.may_round else trial
        # At one special point a difference quotient may near its limit too slowly to show it.
        is_local = "differences" in trial.estimates and self.space.is_continuous
        if is_local and all(t.seen is Seen.HOLDS for t in self._around(trial, [3], integers=False)):
            self.tally.skipped += 1
        elif self.examiner.is_seconded(trial):
            self.tally.witness = trial
        else:
            self.tally.suspect = self.tally.suspect or trial

    def _rounded(self, trial: Trial) -> Trial:
        """A rounder witness, if there is one among the round points or nearby."""
        if trial.point in (simple := list(self.space.simple(6))):
            return trial
        untried = [point for point in simple if _key(Candidate(point)) not in self._seen]
        shorter = islice(
            filter(self.space.contains, rounded(trial.point)), 5 if self.is_cheap else 2
        )
        for point in chain(untried, shorter):
            (other,) = self.examiner.trials([trial.relation], point)
            if other.seen is trial.seen and other.estimates <= trial.estimates:
                around = (
                    self._around(other, [2], integers=False) if other.seen is Seen.DIVERGES else []
                )
                if all(t.seen is Seen.DIVERGES for t in around):
                    return other
        return trial

    def _around(self, trial: Trial, sizes: Sequence[int], *, integers: bool) -> list[Trial]:
        rng = Random(0)
        points = (p for size in sizes for p in nearby(trial.point, self.space, rng, size, integers))
        return [next(self.examiner.trials([trial.relation], point)) for point in points]

    def _touched(self, trial: Trial) -> None:
        """A strict inequality at what seems, in doubles, a zero that has no simple exact form."""
        if trial.relation.is_strict and (around := self._around(trial, [3], integers=False)):
            with working_precision(self.examiner.levels[-1][0]):
                gaps = [
                    abs(acb(t.left - t.right)) for t in (trial, *around) if t.seen is Seen.HOLDS
                ]
                if len(gaps) > 2 and all(gaps[0] < gap / 10**6 for gap in gaps[1:]):
                    self._doubt("the sides seem to touch", trial)

    def _without_value(self, trial: Trial, kind: Kind) -> None:
        tally = self.tally
        ends = (z in getattr(self.space.domains[x], "ends", ()) for x, z in trial.point.items())
        is_claimed = kind is Kind.EDGE or any(ends)
        if trial.seen is Seen.DIVERGES and trial.relation.sign == "==" and is_claimed:
            tally.witness = trial  # the end of a closed interval is claimed expressly
        elif trial.seen in _NO_VALUE and not tally.void and tally.undefined <= MOST_PROBES:
            # A pole at one integer is thin. A series that diverges at one is not.
            is_pole = trial.seen is Seen.UNDEFINED
            around = self._around(trial, (2, 9) if self.is_cheap else (2,), integers=is_pole)
            bad = [t for t in around if t.seen in _NO_VALUE]
            if not around and not is_pole and not self.space.is_continuous:
                self._void(trial)
            elif len(bad) > (len(around) // 2 if is_pole and self.space.has_integers else 0):
                self._void(trial if all(t.seen is trial.seen for t in around) else bad[0])
        elif trial.seen in (Seen.UNABLE, Seen.ROUGH) and kind is Kind.CORE and not tally.unable:
            # The doubt stands if time runs out while it looks around.
            earlier = tally.doubt
            self._doubt(f"it cannot be evaluated: {trial.reason}", trial)
            around = self._around(trial, (2, 4), integers=False)
            bad = [t for t in around if t.seen not in (Seen.HOLDS, Seen.FAINT, Seen.TIED)]
            for other in (t for t in bad if t.seen is Seen.FAILS):
                self._failed(other)
            if len(bad) > 1 or not self.space.is_continuous:
                tally.unable = trial.seen is Seen.UNABLE
            else:
                tally.doubt = earlier

    def _void(self, trial: Trial) -> None:
        if trial.seen is Seen.DIVERGES and trial.relation.sign == "==":
            self.tally.witness = self._rounded(trial)
        else:
            region = (
                ", and around there"
                if self.space.is_continuous or trial.seen is Seen.UNDEFINED
                else ""
            )
            self.tally.void = at(trial.reason, trial) + (region if trial.point else "")


def _key(candidate: Candidate) -> tuple[object, ...]:
    return candidate.kind is Kind.TOUCH, candidate.bits, *candidate.point.items()


def at(what: str, trial: Trial) -> str:
    return f"{what} at {place(trial.point)}" if trial.point else what
