"""Running a function over a quantity's regimes, and judging each regime on its own."""

from __future__ import annotations

import copy
import math
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import islice
from statistics import median
from typing import Any

import numpy as np
from beltrami.proofs.catalogue import Quantity, quantity
from beltrami.proofs.catalogue.quantity import ORDINARY, Point
from beltrami.proofs.validation.score import score
from beltrami.proofs.validation.spelling import spell, spell_value

from beltrami.errors import BeltramiError, refusal, require_known

FORMAT_VERSION = 1
# Three digits more than rounding must cost. Sound textbook formulas stay well below it.
LIMIT = 1000.0
POINTS = 100
MAX_POINTS = 10**6


@dataclass(frozen=True)
class Case:
    point: Point
    got: str
    expected: str
    score: float


@dataclass(frozen=True)
class Regime:
    name: str
    cases: Sequence[Case]

    @property
    def failures(self) -> list[Case]:
        """The worst first."""
        return sorted((c for c in self.cases if not c.score <= LIMIT), key=lambda c: -c.score)

    @property
    def worst(self) -> Case:
        return max(self.cases, key=lambda case: case.score)

    @property
    def typical(self) -> float:
        return median(case.score for case in self.cases)


@dataclass(frozen=True)
class Validation:
    """The scores of one function. It is true if every regime that was run passed."""

    quantity: Quantity
    regimes: Sequence[Regime]
    seed: int

    @property
    def failed(self) -> list[str]:
        return [regime.name for regime in self.regimes if regime.failures]

    @property
    def passed(self) -> bool:
        return not self.failed

    @property
    def left_out(self) -> list[str]:
        return [
            name for name in self.quantity.regimes if name not in {r.name for r in self.regimes}
        ]

    def __bool__(self) -> bool:
        return self.passed

    def failing_ranges(self, regime: Regime) -> dict[str, tuple[float, float]]:
        """For each real scalar argument, the least and greatest value at which a case failed."""
        columns = zip(*(case.point for case in regime.failures), strict=True)
        pairs = zip(self.quantity.arguments, columns, strict=False)
        return {a.name: (min(x), max(x)) for a, x in pairs if not a.axes}

    def as_json(self) -> dict[str, Any]:
        def number(x: float) -> float | None:
            return x if math.isfinite(x) else None

        def case(c: Case) -> dict[str, Any]:
            values = {"got": c.got, "expected": c.expected, "score": number(c.score)}
            return {"input": spell(self.quantity, c.point), **values}

        regimes = [
            {
                "name": r.name,
                "passed": not r.failures,
                "points": len(r.cases),
                "failures": len(r.failures),
                "typical_score": number(r.typical),
                "worst": case(r.worst),
            }
            for r in self.regimes
        ]
        return {
            "format_version": FORMAT_VERSION,
            "quantity": self.quantity.name,
            "passed": self.passed,
            "limit": LIMIT,
            "seed": self.seed,
            "regimes": regimes,
            "left_out": self.left_out,
        }


def _case(entry: Quantity, function: Callable[..., Any], point: Point) -> Case:
    expected = entry.expected(point)
    try:
        # The function gets its own copy, and what it prints stays out of the results.
        with redirect_stdout(sys.stderr), warnings.catch_warnings(action="ignore"):
            value = function(*copy.deepcopy(point))
        if value is None or isinstance(value, str | bytes):
            raise TypeError(f"it returned {value!r}, which is not a number")
        got = np.array(value.tolist() if hasattr(value, "tolist") else value, complex)
        if got.shape != expected.shape and not got.size == expected.size == 1:
            raise TypeError(f"it returned shape {got.shape} for shape {expected.shape}")
    except (Exception, SystemExit) as error:
        return Case(point, f"{type(error).__name__}: {error}", spell_value(expected), math.inf)
    got = got.reshape(expected.shape)
    return Case(point, spell_value(got), spell_value(expected), score(entry, point, got, expected))


def validate(
    name: str,
    function: Callable[..., Any],
    *,
    regimes: Sequence[str] = (),
    points: int = POINTS,
    seed: int = 0,
    keep: Callable[..., bool] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Validation:
    """Score a function, called one point at a time with positional arguments.

    A point passes if |got − ref| ≤ 1000·eps·(|ref| + Σ|xᵢ ∂f/∂xᵢ| + amplitude), and a regime
    passes if all its points do. All regimes are run unless some are named. With `keep`, a
    function of the arguments, only the inputs that it accepts are used.

    >>> validate("log_phi", lambda xi: np.log(1 - abs(xi) ** 2).sum(), regimes=["ordinary"]).failed
    ['ordinary']
    """
    entry = quantity(name)
    for regime in (chosen := [regimes] if isinstance(regimes, str) else regimes):
        require_known("regime", regime, entry.regimes)
    if not 1 <= points <= MAX_POINTS:
        raise refusal("points", f"must be from 1 to {MAX_POINTS}", (), points)
    if seed < 0:
        raise refusal("seed", "must not be negative", (), seed)
    names = sorted(dict.fromkeys(chosen or entry.regimes), key=lambda name: name != ORDINARY)
    results = []
    for done, regime in enumerate(names, 1):
        inputs = entry.points(regime, points, seed)
        if keep:
            inputs = islice(
                (x for x in entry.points(regime, 200 * points, seed) if keep(*x)), points
            )
        if cases := [_case(entry, function, point) for point in inputs]:
            results.append(Regime(regime, cases))
        progress(done, len(names))
    if not results:
        raise BeltramiError("no input of these regimes has the size or shape that was asked for")
    return Validation(entry, results, seed)
