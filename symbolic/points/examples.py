"""What the witness puts for an arbitrary function: a quadratic, an exponential and a wave."""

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

TRIED = "each arbitrary function was tried as a quadratic plus an exponential and a wave"


def family(function: Unknown) -> Symbol:
    """Its entry (n, k) is coefficient k for n arguments, and entry (n, 0) is a rate."""
    return Symbol(function.name, "real", (), -1)


def is_coefficient(x: Node) -> bool:
    return isinstance(x, Entry) and x.family.serial == -1


def terms(function: Unknown, arguments: Sequence[Node]) -> list[tuple[Node, Node]]:
    """Each coefficient with its term. The wave solves no linear equation with rational terms."""
    monomials = [m for degree in range(3) for m in combinations_with_replacement(arguments, degree)]
    rate, *coefficients = (
        Entry(family(function), (number(len(arguments)), number(k)))
        for k in range(len(monomials) + 3)
    )
    phase = rate * total(product(number(k, 2), u) for k, u in enumerate(arguments, 2))
    # With one direction alone, the higher derivatives in several variables would be proportional.
    ripples = total(call("sin", rate * u) for u in arguments)
    parts = [*(product(*m) for m in monomials), call("exp", phase), call("sin", phase + ripples)]
    return list(zip(coefficients, parts, strict=True))


def example(function: Unknown, arguments: Sequence[Node]) -> Node:
    value = total(c * term for c, term in terms(function, arguments))
    doubtful = [u for u in arguments if any(map(_is_complex, nodes(u)))]
    # It takes real arguments only. A ball cannot show that an imaginary part is exactly 0.
    are_real = tuple(Relation("<", call("Abs", call("im", u)), number(1, 10**25)) for u in doubtful)
    return When(are_real, value, UNDEFINED) if doubtful else value


def _is_complex(x: Node) -> bool:
    return x is I or getattr(x, "kind", "") == "complex"
