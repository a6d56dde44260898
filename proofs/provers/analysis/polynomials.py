"""Signs of polynomials with rational coefficients.

In one variable, a polynomial keeps its sign on an interval that has none of its real roots, and Arb
isolates these. In several, the variables are put in each order x₁ ≤ x₂ ≤ …, and written as sums of
their gaps. If no coefficient in the gaps is negative, then no value is. Or the polynomial is a sum
of squares, perhaps once each x that lies above some c is written as c + t².
"""

from __future__ import annotations

from itertools import accumulate, permutations
from math import prod
from typing import Any

from beltrami.proofs.provers.analysis import gram
from beltrami.proofs.provers.analysis.boxes import Box
from beltrami.proofs.provers.analysis.smooth import whole_exponent
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node
from flint import arb, fmpq_mpoly_ctx, fmpq_poly

MOST_DEGREE = 60


class _NoPolynomialError(Exception):
    pass


def _expanded(f: Node, values: dict[Node, Any], one: Any) -> Any:
    match f:
        case tree.Number():
            return one * f.value
        case tree.Add(terms):
            return sum(_expanded(term, values, one) for term in terms)
        case tree.Mul(factors):
            return prod(_expanded(factor, values, one) for factor in factors)
        case tree.Pow(tree.Number() as base, tree.MINUS_ONE):
            return one / base.value
        case tree.Pow(base, _) if (n := whole_exponent(f)) is not None and n >= 0:
            inner = _expanded(base, values, one)
            if n * max(inner.total_degree(), 1) <= MOST_DEGREE // len(values):
                return inner**n
        case _ if f in values:
            return values[f]
    raise _NoPolynomialError


def _in_generators(f: Node, box: Box) -> Any:
    """None if it is no polynomial, or too large a one."""
    ring = fmpq_mpoly_ctx.get(("t", len(box.sides)), "lex")
    try:
        return _expanded(f, dict(zip(box.where, ring.gens(), strict=True)), ring.constant(1))
    except _NoPolynomialError:
        return None


def has_no_root(f: Node, box: Box) -> bool:
    if len(box.sides) != 1 or not (p := _in_generators(f, box)):
        return False
    ((_, span),) = box.sides
    low, high = span.outer
    terms = p.to_dict()
    roots = fmpq_poly([terms.get((k,), 0) for k in range(p.total_degree() + 1)]).complex_roots()

    def is_outside(root: arb) -> bool:
        return bool((low is not None and root <= low) or (high is not None and root >= high))

    return all(0 not in root.imag or is_outside(root.real) for root, _ in roots)


def is_not_negative_in_each_order(f: Node, box: Box) -> bool:
    lows: list[Any] = [span.outer[0] for span in box.where.values()]
    if len(lows) < 2 or None in lows or not (p := _in_generators(f, box)):
        return False
    rising = [min(lows) + total for total in accumulate(p.context().gens())]
    return all(c > 0 for order in permutations(rising) for c in p.compose(*order).coeffs())


def is_a_sum_of_squares(f: Node, box: Box, *, strict: bool) -> bool:
    """If it must be positive, it must stay such a sum when a small number is taken from it."""
    if len(box.sides) < 2 or not (p := _in_generators(f, box)):
        return False
    lows = (span.outer[0] for span in box.where.values())
    squares = [
        t if low is None else low + t**2 for t, low in zip(p.context().gens(), lows, strict=True)
    ]
    margin = min(map(abs, p.coeffs())) / 1000 if strict else 0
    forms = [p] if (shifted := p.compose(*squares)) == p else [p, shifted]
    return any(q != margin and gram.is_a_sum_of_squares(q - margin) for q in forms)
