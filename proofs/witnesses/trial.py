"""One relation at one point."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from beltrami.proofs.claims.claim import Outcome, Verdict
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Point
from beltrami.symbolic.points.space import name_of
from beltrami.symbolic.points.values import (
    DivergesError,
    NoValueError,
    UnableError,
    UndefinedError,
    Value,
    finite,
    show,
    truth,
)
from flint import acb, fmpq

from beltrami.runtime.precision import working_precision

_FAILS = {
    "==": "≠",
    "!=": "=",
    "<": "is not below",
    ">": "is not above",
    "<=": "exceeds",
    ">=": "is below",
}


class Seen(Enum):
    HOLDS = auto()
    FAILS = auto()
    # Both sides have values, but these are too rough to compare, or both too near 0.
    ROUGH = auto()
    FAINT = auto()
    # The sides of a strict inequality agree in all their digits.
    TIED = auto()
    UNABLE = auto()
    UNDEFINED = auto()
    # One side diverges, and the other has a value.
    DIVERGES = auto()


@dataclass(frozen=True)
class Trial:
    """`estimates` says why the values are not certified, if they are not."""

    seen: Seen
    relation: Relation
    point: Point
    left: Value = None
    right: Value = None
    digits: float = 0
    reason: str = ""
    estimates: frozenset[str] = frozenset()

    @property
    def shown(self) -> dict[str, Any]:
        """As text, with enough digits to tell the sides apart."""
        with working_precision(4000):
            for digits in (12, 24, 48, 96, 192, 384, 1000):
                left, right = (_shown(side, digits) for side in (self.left, self.right))
                if left != right or self.relation.sign != "==":
                    break
        at = {name_of(x): text(value) for x, value in self.point.items()}
        return {"at": at, "left": left, "right": right}

    def refutation(self, fixed: dict[Any, int]) -> Outcome:
        shown, verb = self.shown, _FAILS[self.relation.sign]
        shown["at"] = {text(k): str(n) for k, n in fixed.items()} | shown["at"]
        if self.seen is Seen.DIVERGES:
            side, other = ("left", "right") if self.left is None else ("right", "left")
            evidence = f"on the {side} side {self.reason}, while the {other} side is {shown[other]}"
        else:
            if self.relation.sign != "==" and 0 not in acb(self.left - self.right).imag:
                verb = "differs in its imaginary part from"
            evidence = f"{_brief(shown['left'])} {verb} {_brief(shown['right'])}"
        if shown["at"]:
            evidence += " at " + ", ".join(f"{x} = {value}" for x, value in shown["at"].items())
        if self.estimates:
            evidence += "; not certified"
        return Outcome(
            Verdict.REFUTED, evidence, {"witness": shown | {"certified": not self.estimates}}
        )


def _shown(side: Value, digits: int) -> str:
    return "diverges" if side is None else show(acb(side), digits)


def _brief(number: str) -> str:
    return number if len(number) < 110 else f"{number[:20]}…{number[-30:]}"


def tried(relation: Relation, point: Point, balls: Balls, digits: float) -> Trial:
    """The sides of an identity must agree to `digits`, and those of a weak inequality may."""
    values: list[Value] = []
    errors: list[NoValueError] = []
    for side in relation.parts:
        try:
            values.append(finite(balls(side), "a side"))
        except NoValueError as cause:
            values.append(None)
            errors.append(cause)
        except OverflowError:
            values.append(None)
            errors.append(UnableError("a number is out of reach"))
    trial = Trial(
        Seen.UNABLE,
        relation,
        point,
        values[0],
        values[1],
        estimates=frozenset(balls.notes.estimates),
    )
    if not errors:
        return _compared(trial, digits)
    error = max(errors, key=lambda error: isinstance(error, UndefinedError))
    if isinstance(error, DivergesError) and len(errors) == 1:
        return replace(trial, seen=Seen.DIVERGES, reason=str(error))
    is_undefined = isinstance(error, UndefinedError)
    return replace(trial, seen=Seen.UNDEFINED if is_undefined else Seen.UNABLE, reason=str(error))


def _compared(trial: Trial, wanted: float) -> Trial:
    holds = truth(trial.relation.sign, trial.left, trial.right)
    if holds is False:
        return replace(trial, seen=Seen.FAILS)
    if isinstance(trial.left, fmpq) and isinstance(trial.right, fmpq):
        return replace(trial, seen=Seen.HOLDS, digits=math.inf)
    gap, size = (
        acb(trial.left - trial.right),
        acb(trial.left).abs_lower().max(acb(trial.right).abs_lower()),
    )
    # Where both sides may be 0, only an absolute error can be asked for.
    digits = _digits(gap.rad() / (size if size > 0 else 1))
    if holds and (trial.relation.sign == "!=" or gap.imag.rad() <= abs(gap.real) / 10**4):
        return replace(trial, seen=Seen.HOLDS, digits=digits)
    if digits >= wanted:
        is_strict = trial.relation.sign in ("<", ">", "!=")
        return replace(trial, seen=Seen.TIED if is_strict else Seen.HOLDS, digits=digits)
    seen = Seen.FAINT if _digits(gap.rad()) >= wanted else Seen.ROUGH
    return replace(trial, seen=seen, reason="the sides are too rough to compare")


def _digits(error: Any) -> float:
    return math.inf if error.is_zero() else -float(error.upper().log()) / math.log(10)
