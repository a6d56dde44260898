"""Values of ψ and its derivatives at rational points.

For the points k/q between 0 and 1, the reflection and multiplication formulas are linear equations
with rational coefficients. Elimination expresses as many values as it can by the others. This gives
Gauss's digamma theorem, and ζ(3, 1/4) = 28ζ(3) + π³.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from beltrami.proofs.provers.analysis.boxes import replaced
from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import natural
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import ONE, ZERO, Call, Node, number
from beltrami.symbolic.points.balls import rational
from flint import fmpq, fmpq_mat

MOST_POINTS = 24


def at_rationals(calls: Sequence[Call]) -> dict[Node, Node]:
    """For the first order of polygamma at which something can be eliminated."""
    places: dict[Node, dict[Node, fmpq]] = {}
    for e in calls:
        if e.name == "polygamma" and not e.free:
            n, z = map(rational, e.arguments)
            if natural(n) is not None and z is not None and 0 < z < 1:
                places.setdefault(number(n), {})[e] = z
    for order, found in places.items():
        q = math.lcm(*(int(z.q) for z in found.values()))
        values = _eliminated(order, q) if q <= MOST_POINTS else {}
        if change := {e: values[z] for e, z in found.items() if z in values}:
            return change
    return {}


def _eliminated(order: Node, q: int) -> dict[fmpq, Node]:
    points = [fmpq(k, q) for k in range(q - 1, 0, -1)]
    unknowns = [tree.call("polygamma", order, number(z)) for z in points]
    zeros = [_plain(law) for law in _laws(order, q)]
    if not zeros:
        return {}
    # Each law is its constant plus multiples of the unknowns. The unit matrix records the steps.
    constants = [replaced(law, dict.fromkeys(unknowns, ZERO)) for law in zeros]
    rows = [
        [*(_coefficient(law, u) for u in unknowns), *(int(i == j) for j in range(len(zeros)))]
        for i, law in enumerate(zeros)
    ]
    found: dict[fmpq, Node] = {}
    for row in fmpq_mat(rows).rref()[0].tolist():
        pivot = next(k for k, c in enumerate(row) if c)
        if pivot < len(points):
            later = list(zip(row, (*unknowns, *constants), strict=True))[pivot + 1 :]
            found[points[pivot]] = tree.Add((ZERO, *(number(-c) * u for c, u in later if c)))
    return found


def _laws(order: Node, q: int) -> list[Node]:
    """Formulas that are 0."""
    function, n, found = record("polygamma"), rational(order), []
    for k in range(1, q + 1):
        value = tree.call("polygamma", order, number(k, q))
        common = (m for m in range(2, q + 1) if q % m == k % m == 0)
        texts = [function.multiplication(m, n, None) for m in common]
        texts += [function.complement(n, None)] if k < q else []
        found += [value - instance(value, text) for text in texts if text]
    return found


def _plain(e: Node) -> Node:
    """With the arguments of polygamma as numbers."""
    if isinstance(e, Call) and e.name == "polygamma":
        return e.map(lambda u: number(rational(u)))
    return e.map(_plain)


def _coefficient(e: Node, unknown: Node) -> fmpq:
    """In a formula that is linear in it, with rational coefficients."""
    if e is unknown or unknown not in tree.nodes(e):
        return fmpq(int(e is unknown))
    if isinstance(e, tree.Add):
        return sum((_coefficient(term, unknown) for term in e.terms), fmpq(0))
    (inner,) = (u for u in e.parts if unknown in tree.nodes(u))
    return rational(replaced(e, {inner: ONE})) * _coefficient(inner, unknown)
