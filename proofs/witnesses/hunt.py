"""The hunt for a counterexample. If it finds none, the points that it tried are the evidence.

It sees the statement as it was typed. A side may be undefined on a thin set, so where a point
gives no value, points around it are tried: if they give none either, it is a region.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from random import Random

from beltrami.proofs.witnesses.candidates import Candidate, Kind, nearby, rounded
from beltrami.proofs.witnesses.trial import Seen, Trial, tried
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Point
from beltrami.symbolic.points.grid import Rule, axes
from beltrami.symbolic.points.space import Space, place
from beltrami.symbolic.points.values import NoValueError, truth
from flint import acb

from beltrami.runtime.precision import working_precision

# By how many times its error a gap that is only estimated must miss 0.
GROSS = 100
# Around so many points with no value, at most, it looks for a region.
MOST_PROBES = 60
_SETTLED = (Seen.HOLDS, Seen.FAILS, Seen.UNDEFINED, Seen.DIVERGES)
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
    reason: str = ""
    work: int = 0

    @property
    def suspicion(self) -> str:
        if not self.suspect:
            return ""
        estimate = "an estimate gives {left} and {right}".format(**self.suspect.shown)
        return f"{_at(estimate, self.suspect)}, which a second rule does not confirm"


@dataclass
class Hunt:
    """`levels` are the precisions and rules to try in turn. Agreement takes `digits`."""

    relations: Sequence[Relation]
    space: Space
    levels: Sequence[tuple[int, Rule]]
    digits: float
    # Exact forms of the sides and their difference. No ball shows that π is on a cut, or a tie.
    exactly_at: Callable[[Relation, Point], tuple[Node, ...] | None]
    tally: Tally = field(default_factory=Tally)
    _most_work: float = math.inf
    _seen: set[tuple[object, ...]] = field(default_factory=set)

    @cached_property
    def is_cheap(self) -> bool:
        return not any(map(axes, self.relations))

    def run(self, candidates: Iterable[Candidate], budget: float = math.inf) -> None:
        """Until a witness is found, or so much work is done."""
        end = self.tally.work + budget
        for candidate in candidates:
            if self.tally.witness or self.tally.work > end:
                return
            if (
                key := (candidate.kind is Kind.TOUCH, candidate.bits, *candidate.point.items())
            ) not in self._seen:
                self._seen.add(key)
                self._most_work = math.inf if candidate.kind is Kind.CORE else budget
                for trial in self._trials(self.relations, candidate.point, candidate.bits):
                    if trial.seen is Seen.FAILS or not candidate.bits:
                        self._enter(trial, candidate.kind)
                    if self.tally.witness:
                        return

    def _trials(
        self, relations: Sequence[Relation], point: Point, least: int = 0
    ) -> Iterator[Trial]:
        """The relations share their common parts, at each precision."""
        shared: dict[int, Balls] = {}
        for relation in relations:
            for k, (usual, rule) in enumerate(self.levels):
                bits = max(usual, least)
                with working_precision(bits):
                    balls = shared[k] = shared.get(k) or Balls(point, rule)
                    balls.notes.most_work = self._most_work
                    trial = tried(
                        relation, point, balls, min(self.digits, 6) if rule.rough else self.digits
                    )
                self.tally.work += balls.notes.work * (1 + bits // 1000)
                balls.notes.work = 0
                if rule.rough and not rule.nodes:  # it is good only for agreeing
                    if trial.seen is Seen.HOLDS:
                        break
                elif trial.seen in _SETTLED or (k and math.isfinite(self._most_work)):
                    break
            yield trial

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
            tally.reason = tally.reason or _at(trial.reason, trial)
            self._without_value(trial, kind)

    def _fails_exactly(self, trial: Trial) -> Trial | None:
        is_irrational = any(
            tree.has(z, tree.Call) or tree.PI in tree.nodes(z) for z in trial.point.values()
        )
        may_be_on_a_cut = trial.seen in (Seen.ROUGH, Seen.UNABLE) and (
            is_irrational or not trial.point
        )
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
        self.tally.doubt = self.tally.doubt or _at(what, trial)

    def _failed(self, trial: Trial) -> None:
        if not trial.estimates:
            self.tally.witness = self._rounded(trial)
        elif trial.estimates <= {"simulation", "code"} or self._is_seconded(trial):
            self.tally.witness = trial
        else:
            self.tally.suspect = self.tally.suspect or trial

    def _is_seconded(self, trial: Trial) -> bool:
        """Whether another rule, at another precision, finds the same gross mismatch."""
        bits, rule = self.levels[0]
        # What seemed to cancel is looked at again with many more digits.
        is_enclosed = trial.estimates == {"cancellation"} and not rule.rough
        with working_precision(bits + (160 if is_enclosed else 64)):
            balls = Balls(trial.point, replace(rule, second=True))
            second = tried(trial.relation, trial.point, balls, self.digits)
            if second.seen is not Seen.FAILS or is_enclosed:
                return second.seen is Seen.FAILS
            gap, other = (acb(t.left - t.right) for t in (trial, second))
            return bool(abs(gap.mid()) > GROSS * (gap.rad() + abs(gap.mid() - other.mid())))

    def _rounded(self, trial: Trial) -> Trial:
        """A witness with fewer digits, if one lies nearby."""
        for point in islice(
            filter(self.space.contains, rounded(trial.point)), 5 if self.is_cheap else 2
        ):
            (other,) = self._trials([trial.relation], point)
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
        return [next(self._trials([trial.relation], point)) for point in points]

    def _touched(self, trial: Trial) -> None:
        """A strict inequality at what seems, in doubles, a zero that has no simple exact form."""
        if trial.relation.is_strict and (around := self._around(trial, [3], integers=False)):
            with working_precision(self.levels[-1][0]):
                gaps = [
                    abs(acb(t.left - t.right)) for t in (trial, *around) if t.seen is Seen.HOLDS
                ]
                if len(gaps) > 2 and all(gaps[0] < gap / 10**6 for gap in gaps[1:]):
                    self._doubt("the sides seem to touch", trial)

    def _without_value(self, trial: Trial, kind: Kind) -> None:
        tally = self.tally
        if trial.seen in _NO_VALUE and not tally.void and tally.undefined <= MOST_PROBES:
            # A pole at one integer is thin. A series that diverges at one is not.
            is_pole = trial.seen is Seen.UNDEFINED
            around = self._around(trial, (2, 9) if self.is_cheap else (2,), integers=is_pole)
            bad = [t for t in around if t.seen in _NO_VALUE]
            if not around and not is_pole and not self.space.is_continuous:
                self._void(trial)
            elif len(bad) > (len(around) // 2 if is_pole and self.space.has_integers else 0):
                self._void(trial if all(t.seen is trial.seen for t in around) else bad[0])
        elif trial.seen in (Seen.UNABLE, Seen.ROUGH) and kind is Kind.CORE and not tally.unable:
            around = self._around(trial, (2, 4), integers=False)
            bad = [t for t in around if t.seen not in (Seen.HOLDS, Seen.FAINT, Seen.TIED)]
            for other in (t for t in bad if t.seen is Seen.FAILS):
                self._failed(other)
            if len(bad) > 1 or not self.space.is_continuous:
                self._doubt(f"it cannot be evaluated: {trial.reason}", trial)
                tally.unable = trial.seen is Seen.UNABLE

    def _void(self, trial: Trial) -> None:
        if trial.seen is Seen.DIVERGES and trial.relation.sign == "==":
            self.tally.witness = self._rounded(trial)
        else:
            region = (
                ", and around there"
                if self.space.is_continuous or trial.seen is Seen.UNDEFINED
                else ""
            )
            self.tally.void = _at(trial.reason, trial) + (region if trial.point else "")


def _at(what: str, trial: Trial) -> str:
    return f"{what} at {place(trial.point)}" if trial.point else what
