"""The three layers against each other, on the catalogue's regimes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from beltrami.proofs.catalogue import quantity
from beltrami.proofs.catalogue.quantity import ORDINARY
from beltrami.proofs.claims.claim import Claim, Outcome, Verdict
from beltrami.proofs.validation.spelling import spell
from beltrami.proofs.witnesses.trial import Seen, Trial
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.tree import Constant
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import truth
from flint import acb

from beltrami.runtime.precision import working_precision

value, reference, allowed = sp.symbols("value reference allowed")
SYMBOLIC_DIGITS = 30

# An input as text, and for each entry of the result: its value, the reference, the error allowed.
Row = tuple[Any, ...]


@cache
def _fast_rows(name: str, deep: bool) -> list[Row]:
    entry, rows = quantity(name), []
    for regime in entry.regimes:
        for point in entry.points(regime, 160 if deep else 16):
            got, expected = np.asarray(entry.fast(*point), complex), entry.expected(point)
            if np.isinf(expected).all() and (got == expected).all():
                continue
            budget = np.asarray(entry.budget.allowed(np.abs(expected)[()], *point)) + 5e-324
            k = np.unravel_index(np.argmax(np.abs(got - expected) / budget), got.shape)
            rows.append(
                (spell(entry, point), *(acb(complex(x[k])) for x in (got, expected, budget)))
            )
    return rows


@cache
def _symbolic_rows(name: str, deep: bool) -> list[Row]:
    entry = quantity(name)

    def rows() -> Iterator[Row]:
        for point in entry.points(ORDINARY, 30 if deep else 4):
            formula, digits = entry.symbolic(*point), entry.reference(*point, digits=40)
            pairs = zip(formula, digits, strict=True) if entry.result_axes else [(formula, digits)]
            for exact, number in pairs:
                expected = acb(number.real, number.imag)
                yield (
                    spell(entry, point),
                    Balls().ball(Unfolder()(from_sympy(exact))),
                    expected,
                    abs(expected) / 10**SYMBOLIC_DIGITS,
                )

    with working_precision(400):
        return list(rows())


@dataclass(frozen=True)
class Agreement:
    """Check a statement about `value`, `reference` and `allowed` at seeded inputs."""

    name: str
    layer: str

    def check(self, claim: Claim, deep: bool) -> Outcome:
        rows = (_fast_rows if self.layer == "fast" else _symbolic_rows)(self.name, deep)
        (statement,), worst = claim.statement, 0.0
        with working_precision(400):
            for inputs, *numbers in rows:
                balls = Balls(
                    dict(
                        zip(
                            map(from_sympy, (value, reference, allowed)),
                            map(acb, numbers),
                            strict=True,
                        )
                    )
                )
                left, right = map(balls, statement.parts)
                if (holds := truth(statement.sign, left, right)) is False:
                    point: Any = {Constant("input"): Constant(inputs)}
                    return Trial(Seen.FAILS, statement, point, left, right).refutation({})
                if holds is None:
                    return Outcome(Verdict.UNDECIDED, f"no finite value at {inputs}")
                worst = max(worst, float((left / right).real))
        if self.layer == "fast":
            bound = f"{quantity(self.name).budget.text}, of which {worst:.1%} is used"
        else:
            bound = f"1e-{SYMBOLIC_DIGITS}·|value|"
        count = len({row[0] for row in rows})
        details = {"points": count, "share_of_budget": worst}
        return Outcome(Verdict.NUMERIC, f"at {count} inputs, within {bound}", details)
