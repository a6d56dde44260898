"""The zero test and closed forms, for SymPy expressions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import sympy as sp
from beltrami.proofs.claims.claim import BadClaimError, Claim, Verdict
from beltrami.proofs.claims.decide import Decider
from beltrami.proofs.claims.plans import Plan
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.domains import Where
from beltrami.symbolic.reading import require_fitting
from flint import acb
from sympy import Expr

from beltrami.errors import BeltramiError, UnsupportedError


@dataclass(frozen=True)
class Witness:
    """An exact point at which an expression is not zero, with its value there in `left`.

    `shown` has the same as text. The value is an enclosure if it is `certified`.
    """

    point: dict[Expr, Expr]
    left: acb
    right: acb
    shown: dict[str, Any]
    certified: bool


@dataclass(frozen=True)
class Decision:
    """ "zero" wherever the `conditions` are not; "nonzero" at the `witness`; or "unknown"."""

    answer: Literal["zero", "nonzero", "unknown"]
    witness: Witness | None = None
    conditions: tuple[Expr, ...] = ()
    reason: str = ""

    def __bool__(self) -> bool:
        raise TypeError("a decision has three answers: compare its .answer")


def _domain(where: Mapping[Any, Any] | None, assume: Sequence[Any]) -> tuple[Where, list[Any]]:
    domains = {from_sympy(x): domain for x, domain in (where or {}).items()}
    for x, domain in domains.items():
        require_fitting(x, domain)
    assume = [r for r in assume if r is not sp.true]  # SymPy decides x**2 >= 0 at once
    if not all(isinstance(r, sp.Rel | Relation) for r in assume):
        raise BeltramiError("an assumption must be an inequality that can hold")
    return domains, list(map(from_sympy, assume))


def zero_test(
    expression: Any, where: Mapping[Any, Any] | None = None, assume: Sequence[Any] = ()
) -> Decision:
    """Decide whether an expression is zero on a domain, wherever it is defined.

    "zero" is proved, as a claim would be, "nonzero" comes with a point at which it is not 0,
    and anything else is "unknown". Symbols are complex unless `where` or their own assumptions
    say otherwise.

    >>> a, b = sp.symbols("a b")
    >>> decision = zero_test((a**2 - b**2) / (a - b) - a - b)
    >>> decision.answer, decision.conditions
    ('zero', (a - b,))
    >>> zero_test(sp.Abs(a) ** 2 - a**2).witness.shown
    {'at': {'a': 'I'}, 'left': '2', 'right': '0'}
    """
    return decision(from_sympy(exact("expression", expression)), *_domain(where, assume), Plan())


def decision(e: Node, where: Where, assume: Sequence[Relation], plan: Plan) -> Decision:
    decider = Decider(Claim("", "", (Relation("==", e, tree.ZERO),), plan, where, assume), plan)
    try:
        outcome = decider.decide()
    except BadClaimError as error:
        return Decision("unknown", reason=str(error))
    if decider.is_exact and outcome.verdict in (Verdict.PROVED, Verdict.NUMERIC):
        return Decision("zero", conditions=tuple(decider.argument.conditions()))
    if (trial := decider.witness) and trial.left is not None:
        point = {to_sympy(x): to_sympy(value) for x, value in trial.point.items()}
        sides = acb(trial.left), acb(trial.right)
        return Decision("nonzero", Witness(point, *sides, trial.shown, not trial.estimates))
    if outcome.verdict == Verdict.NUMERIC:
        return Decision(
            "unknown", reason=f"it is not shown to be zero, but is so {outcome.evidence}"
        )
    return Decision("unknown", reason=outcome.evidence)


def closed_form(
    expression: Any, where: Mapping[Any, Any] | None = None, assume: Sequence[Any] = ()
) -> Expr:
    """An equal expression, with all notation carried out, as one factored quotient if short.

    >>> z = sp.Symbol("z")
    >>> closed_form(1 / (1 - z) - 1)
    z/(1 - z)
    """
    try:
        return Setting(*_domain(where, assume)).closed_form(exact("expression", expression))
    except ZeroDivisionError as error:
        raise UnsupportedError(f"no closed form was found, since {error}") from None
