"""What the witness puts for an arbitrary function: any quadratic plus any multiple of a wave."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

from beltrami.symbolic.language.forms import Unknown
from beltrami.symbolic.language.shapes import UNDEFINED
from beltrami.symbolic.language.tree import (
    Entry,
    I,
    Node,
    Relation,
    Symbol,
    When,
    call,
    nodes,
    number,
)
from beltrami.symbolic.points.derivatives import product, total


def family(function: Unknown) -> Symbol:
    """The coefficients are its entries."""
    return Symbol(function.name, "real", (), -1)


def terms(function: Unknown, arguments: Sequence[Node]) -> list[tuple[Node, Node]]:
    """Each coefficient with its term. The wave solves no linear equation with rational terms."""
    monomials = [m for degree in range(3) for m in combinations_with_replacement(arguments, degree)]
    phase = total([*(product(number(k, 2), u) for k, u in enumerate(arguments, 2)), number(1)])
    parts = [*(product(*m) for m in monomials), call("exp", call("sin", phase))]
    count = number(len(arguments))
    return [(Entry(family(function), (count, number(k))), part) for k, part in enumerate(parts)]


def example(function: Unknown, arguments: Sequence[Node]) -> Node:
    value = total(c * term for c, term in terms(function, arguments))
    doubtful = [
        u for u in arguments if any(x is I or getattr(x, "kind", "") == "complex" for x in nodes(u))
    ]
    # It takes real arguments only. A ball cannot show that an imaginary part is exactly 0.
    are_real = tuple(Relation("<", call("Abs", call("im", u)), number(1, 10**25)) for u in doubtful)
    return When(are_real, value, UNDEFINED) if doubtful else value
