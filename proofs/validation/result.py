"""What a validation found."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from beltrami.proofs.catalogue import Quantity
from beltrami.proofs.catalogue.quantity import ORDINARY
from beltrami.proofs.validation.score import LIMIT, Case
from beltrami.proofs.validation.spelling import spell, spell_value
from beltrami.proofs.validation.targets import Fault

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Regime:
    name: str
    cases: Sequence[Case]

    @property
    def failures(self) -> list[Case]:
        return [case for case in self.cases if not case.passed]

    @property
    def worst(self) -> Case:
        return max(self.cases, key=lambda case: case.score)


@dataclass(frozen=True, repr=False)
class Validation:
    """The scores of one implementation. It is true if every regime that was run passed."""

    quantity: Quantity
    regimes: Sequence[Regime]
    seed: int | None = None
    left_out: Sequence[str] = ()
    notes: Sequence[str] = ()
    diagnosis: str | None = None
    counterexample: Case | None = None

    @property
    def failed(self) -> list[str]:
        return [regime.name for regime in self.regimes if regime.failures]

    @property
    def passed(self) -> bool:
        return not self.failed

    def __bool__(self) -> bool:
        return self.passed

    @property
    def verdict(self) -> str:
        """ "wrong" if a tenth of the first regime, the ordinary one, fails with under 3 digits."""
        cases = self.regimes[0].cases
        gross = sum(not case.passed and case.digits < 3 for case in cases)
        return "right" if self.passed else "wrong" if 10 * gross >= len(cases) else "inaccurate"

    def _case(self, case: Case) -> dict[str, Any]:
        return {
            "input": spell(self.quantity, case.point),
            "got": case.got.text if isinstance(case.got, Fault) else spell_value(case.got),
            "expected": spell_value(case.expected),
            "score": _finite(case.score),
        }

    def _regime(self, regime: Regime) -> dict[str, Any]:
        digits = [case.digits for case in regime.cases]
        columns = zip(*(case.point for case in regime.failures), strict=False)
        pairs = zip(self.quantity.arguments, columns, strict=False)
        return {
            "name": regime.name,
            "passed": not regime.failures,
            "points": len(regime.cases),
            "failures": len(regime.failures),
            "typical_digits": round(median(digits), 1),
            "worst_digits": round(min(digits), 1),
            "typical_score": _finite(median(case.score for case in regime.cases)),
            "worst": self._case(regime.worst),
            "failing_ranges": {
                a.name: [min(x), max(x)]
                for a, x in pairs
                if not a.axes and a.kind in ("real", "integer")
            },
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "quantity": self.quantity.name,
            "verdict": self.verdict,
            "passed": self.passed,
            "diagnosis": self.diagnosis,
            "counterexample": self.counterexample and self._case(self.counterexample),
            "limit": LIMIT,
            "seed": self.seed,
            "regimes": list(map(self._regime, self.regimes)),
            "left_out": list(self.left_out),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        data = self.as_json()
        width = 1 + max(17, *(len(r["name"][:40]) for r in data["regimes"]))
        head = f"{'verdict':<9}{'failed':>13}  digits: typical  worst  worst score"
        lines = ["regime".ljust(width) + head]
        for r in data["regimes"]:
            failed = f"{r['failures']}/{r['points']}"
            score = math.inf if r["worst"]["score"] is None else r["worst"]["score"]
            lines.append(
                f"{r['name'][:40]:<{width}}{'pass' if r['passed'] else 'FAIL':<9}{failed:>13}"
                f"{r['typical_digits']:>17}{r['worst_digits']:>7}{score:>13.2g}"
            )
        for r in (r for r in data["regimes"] if not r["passed"]):
            lines += ["", *_shown(f"Worst in {r['name']}", r["worst"])]
            spans = (f"{_end(a)} ≤ {x} ≤ {_end(b)}" for x, (a, b) in r["failing_ranges"].items())
            lines += ["  failures  " + ", ".join(spans)] * bool(r["failing_ranges"])
        if self.counterexample:
            lines += ["", *_shown("Simplest failure", data["counterexample"])]
        verdict = {
            "right": "right, in all that was tried",
            "inaccurate": f"right in formula, but inaccurate in {', '.join(self.failed)}",
            "wrong": "wrong",
        }[self.verdict]
        # Only ordinary inputs tell a wrong formula from a right one that loses digits.
        if self.failed and self.regimes[0].name != ORDINARY:
            verdict = f"{self.verdict} in {', '.join(self.failed)}"
        lines += ["", f"{self.quantity.name} is {verdict}."]
        lines += [f"Diagnosis: it {self.diagnosis}."] * bool(self.diagnosis)
        lines += [f"Left out: {', '.join(self.left_out)}."] * bool(self.left_out)
        return "\n".join([*lines, *(f"{note}." for note in self.notes)])


def _finite(x: float) -> float | None:
    return x if math.isfinite(x) else None


def _shown(title: str, case: dict[str, Any]) -> list[str]:
    inputs, got, expected = (
        f"{x[:400]}…" if len(x) > 400 else x for x in (case["input"], case["got"], case["expected"])
    )
    return [f"{title}: {inputs}", f"  got       {got}", f"  expected  {expected}"]


def _end(x: float) -> str:
    """Four digits, or the distance from ±1 where that is what tells values apart."""
    unit = 1 if x > 0 else -1
    return f"{unit}{x - unit:+.1e}" if 0 < abs(x - unit) < 1e-3 else f"{x:.4g}"
