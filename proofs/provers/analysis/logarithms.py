"""Linear relations among logarithms, such as Machin's formula or log(1/z) = −log z off the cut.

Lattice reduction at one point proposes a sum d. If the field finds exp(d) = 1, then d is a multiple
of 2πi at each point. It is then 0 if its imaginary part is shown to stay between −2π and 2π.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.sectors import Sectors
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ONE, PI, ZERO, Call, I, Node, Relation, call, number
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.values import NoValueError
from flint import fmpq, fmpz_mat

from beltrami.runtime.precision import working_precision

BITS, MOST_TERMS, LARGEST = 400, 16, 200


def related(setting: Setting, calls: Sequence[Call]) -> dict[Node, Node]:
    """One logarithm in terms of simpler ones, or their conjugates in terms of logarithms."""
    logs = sorted((e for e in calls if e.name == "log"), key=lambda e: len(repr(e)))
    inner = {
        e: _outermost(e) for e in calls if e.name == "conjugate" and tree.has(e.parts[0], Call)
    }
    if mirrored := {e: u for e, u in inner.items() if u.name == "log"}:
        return {e: call("log", _norm(*u.parts)) - u for e, u in mirrored.items()}
    waves = (e for e in tree.nodes(*logs) if isinstance(e, Call) and e.name == "exp")
    exponents = [e.arguments[0] for e in waves if not any(u in logs for u in tree.nodes(e))]
    primes = [call("log", number(p)) for p in (2, 3, 5)]
    numbers = [e for e in primes if not any(_is_same_number(e, u) for u in logs)]
    basis = [I * PI, *(e for e in exponents if e.free), *numbers, *logs]
    if not logs or len(basis) > MOST_TERMS:
        return {}
    for row in _relations(setting, basis):
        terms = {e: k for e, k in zip(basis, row, strict=True) if k}
        *others, last = terms
        if last in logs and _vanishes(setting, terms):
            return {last: tree.Add((ZERO, *(e * number(-terms[e] / terms[last]) for e in others)))}
    return {}


def _outermost(e: Call) -> Call:
    """The function whose conjugate it is."""
    return max((u for u in tree.nodes(*e.parts) if isinstance(u, Call)), key=lambda u: len(repr(u)))


def _norm(u: Node) -> Node:
    return u * call("conjugate", u)


def _is_same_number(a: Node, b: Node) -> bool:
    return not b.free and 0 in Balls().ball(a - b)


def _relations(setting: Setting, basis: Sequence[Node]) -> list[list[fmpq]]:
    """Small whole numbers that bring its values at one point to 0."""
    for point in islice(setting.space(*basis).random(), 3):
        with suppress(NoValueError), working_precision(BITS + 64):
            values = [Balls(point).ball(e) * 2**BITS for e in basis]
            parts = ([x.mid().fmpq().floor() for x in (z.real, z.imag)] for z in values)
            rows = [[int(e is u) for u in basis] + xy for e, xy in zip(basis, parts, strict=True)]
            short = (row for row in fmpz_mat(rows).lll().tolist() if max(map(abs, row)) < LARGEST)
            return [list(map(fmpq, row[:-2])) for row in short]
    return []


def _vanishes(setting: Setting, terms: dict[Node, fmpq]) -> bool:
    """A smaller multiple has a smaller imaginary part, but its exponential may not be 1."""
    for size in sorted({1, *map(abs, terms.values())}, reverse=True):
        scaled = {e: k / size for e, k in terms.items()}
        gap = tree.Add(tuple(e * number(k) for e, k in scaled.items()))
        if exact.holds(setting.narrowed({}), Relation("==", call("exp", gap), ONE), {}):
            return Sectors(setting.narrowed({})).is_within_a_turn(scaled)
    return False
