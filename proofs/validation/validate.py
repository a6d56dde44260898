"""Running an implementation over a quantity's regimes, and judging each regime on its own."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from beltrami.proofs.catalogue import Quantity, quantity
from beltrami.proofs.catalogue.quantity import COSTLY, ORDINARY, Point
from beltrami.proofs.validation.command import Command
from beltrami.proofs.validation.diagnosis import diagnose
from beltrami.proofs.validation.result import Regime, Validation
from beltrami.proofs.validation.score import EPS, LIMIT, Case, Precision, judge
from beltrami.proofs.validation.search import NOTHING_LEFT, Scope, neighbours, shrink
from beltrami.proofs.validation.spelling import read_point
from beltrami.proofs.validation.targets import Function

from beltrami.errors import BeltramiError, refusal, require_known

POINTS, MAX_POINTS, ROUNDS, FRESH = 100, 10**5, 3, 12
_FORMATS = {"double": EPS, "float64": EPS, "single": 2.0**-23, "float32": 2.0**-23}


def entry_for(name: str, model: Any) -> Quantity:
    if model is None:
        return quantity(name)
    from beltrami.proofs.validation.models import model_quantity

    return model_quantity(name, model)


def claimed(precision: str | int) -> float:
    """The unit roundoff for double, single, or a number of digits."""
    text = str(precision).lower()
    if text.isdecimal() and 1 <= int(text) <= 16:
        return max(EPS, 10.0 ** -int(text) / LIMIT)
    if text not in _FORMATS:
        raise refusal("precision", "must be double, single, or from 1 to 16 digits", (), precision)
    return _FORMATS[text]


def require_sampling(points: int, seed: int) -> None:
    if not 1 <= points <= MAX_POINTS:
        raise refusal("points", f"must be from 1 to {MAX_POINTS}", (), points)
    if seed < 0:
        raise refusal("seed", "must not be negative", (), seed)


def chosen_regimes(entry: Quantity, regimes: Sequence[str]) -> list[str]:
    listed = [regimes] if isinstance(regimes, str) else regimes
    for regime in listed:
        require_known("regime", regime, entry.regimes)
    return sorted(dict.fromkeys(listed or entry.regimes), key=lambda name: name != ORDINARY)


def validate(
    name: str,
    function: Callable[..., Any] | str | None = None,
    *,
    command: str | None = None,
    model: Any = None,
    regimes: Sequence[str] = (),
    size: int | None = None,
    real: bool = False,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    keep: Callable[..., bool] | None = None,
    precision: str | int = "double",
    at: str | None = None,
    points: int = POINTS,
    seed: int = 0,
    search: bool = True,
    seconds: float = 10,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Validation:
    """Score a function, called one point at a time with positional arguments, or a `command`.

    A point passes if |got − ref| ≤ 1000·eps·(|ref| + Σ|xᵢ ∂f/∂xᵢ| + amplitude), and a regime
    passes if all its points do. `regimes`, `size`, `real`, `ranges` and the predicate `keep` narrow
    the domain, and `at` gives one point as text. Unless `search` is off, it then looks for worse
    points, shrinks a failure and tries to name its cause. A call that takes `seconds` has hung.

    >>> def spectrum(roots, omega):
    ...     return 1 / abs(np.prod(np.exp(1j * omega) - roots)) ** 2
    >>> result = validate("spectral_density", spectrum)
    >>> result.verdict, result.diagnosis[:27]
    ('wrong', 'is the right value times 2π')
    """
    entry, eps = entry_for(name, model), claimed(precision)
    names = chosen_regimes(entry, regimes)
    require_sampling(points, seed)
    if (function is None) == (command is None) or not 0 < seconds < 1e6:
        raise BeltramiError("give either a function or a command, and a positive time limit")
    scope = Scope(entry, size, real, eps == _FORMATS["single"], ranges or {}, keep)
    target = (
        Command(command or "", entry, seconds) if function is None else Function(function, seconds)
    )

    def test(inputs: Sequence[Point]) -> list[Case]:
        return [
            judge(entry, *pair, Precision(eps)) for pair in zip(inputs, target(inputs), strict=True)
        ]

    with closing(target):
        if at is not None:
            return Validation(
                entry, [Regime("given", test([read_point(entry, at)]))], notes=list(target.findings)
            )
        results, rng = [], np.random.default_rng(seed)
        for done, regime in enumerate(names, 1):
            if cases := test(scope.points(regime, points, seed)):
                searching = search and regime not in COSTLY and all(c.passed for c in cases)
                for _ in range(ROUNDS if searching else 0):
                    cases += test(list(neighbours(cases, scope, rng)))
                results.append(Regime(regime, cases))
            progress(done, len(names))
        if not results:
            raise BeltramiError(NOTHING_LEFT)
        notes = list(target.findings) + [f"It was held to {precision} precision"] * (eps != EPS)
        failing = (
            next((r for r in results if r.failures), None) if search and not target.hangs else None
        )
        diagnosis = counterexample = None
        if failing:
            counterexample = shrink(failing.worst, scope, lambda x: test([x])[0], target.patience)
            fresh = test(scope.points(failing.name, FRESH, seed + 1))
            diagnosis = diagnose(entry, failing.cases, fresh, target)
    left_out = [name for name in entry.regimes if name not in {r.name for r in results}]
    return Validation(
        entry, results, seed, left_out + scope.limits, notes, diagnosis, counterexample
    )


def assert_conforms(name: str, function: Callable[..., Any] | None = None, **options: Any) -> None:
    """For a test suite: `validate`, with its summary as the message of a failed assertion.

    >>> assert_conforms("log_phi", lambda xi: np.log1p(-abs(xi[0]) ** 2), size=1)
    """
    __tracebackhide__ = True
    if not (result := validate(name, function, **options)):
        raise AssertionError(f"\n{result}")
