"""The hunt for a counterexample. If it finds none, the points that it tried are the evidence."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from random import Random
from typing import Any

import sympy as sp
from beltrami.proofs.claim import Outcome, Verdict, relation
from beltrami.proofs.methods.algebra import refutation
from beltrami.proofs.methods.precise import Precise
from beltrami.proofs.methods.timer import at_most
from beltrami.symbolic.domain import CLOSENESS, Disc, Integers, Point, variables
from beltrami.symbolic.notation import substitute, unheld
from beltrami.symbolic.quadrature import Estimates
from beltrami.symbolic.sanity import NODES, axes
from beltrami.symbolic.setting import Setting, truth
from beltrami.symbolic.zero import Witness, find_witness
from flint import acb
from sympy import Expr, I, Rational

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision


@dataclass(frozen=True)
class Effort:
    """How many round and random points to try, the working precision, and the digits sought."""

    simple: int
    random: int
    bits: int
    digits: int


LEAST_DIGITS, ROUGH_BITS = 10, 40
# By the number of nested integrals and infinite sums.
EFFORTS = {0: Effort(150, 1200, 768, 30), 1: Effort(8, 36, 160, 28), 2: Effort(4, 16, 64, 6)}


@dataclass
class _Tally:
    informative: int = 0
    skipped: int = 0
    digits: float = math.inf
    estimated: bool = False
    suspicion: str = ""
    # For an inequality: the least slack so far, and where.
    closest: list[tuple[float, Point]] = field(default_factory=list)


def hunt(
    relations: Sequence[Expr], setting: Setting, *, brief: bool = False, seconds: float = 5
) -> Outcome:
    """`seconds` is the time for confirming each suspected witness."""
    depth = max(axes(side) for r in relations for side in r.args)
    effort, tally = EFFORTS[min(depth, 2)], _Tally()
    if depth > max(NODES):
        return Outcome(Verdict.UNDECIDED, f"quadrature goes up to {max(NODES)} dimensions")
    evaluator = Precise if depth < 2 else Estimates.with_nodes(NODES[depth])
    for statement in relations:
        tally.closest, suspects = [], 0
        points = _candidates(statement, setting, effort, tally)
        for point in islice(points, (3 if depth else 30) if brief else None):
            try:
                found, is_estimate = _tried(statement, point, evaluator, effort, tally)
            except UnsupportedError as error:
                return Outcome(Verdict.UNDECIDED, str(error))
            if found is None:
                continue
            if not is_estimate:
                return refutation(_rounded(statement, found, setting, effort), {})
            if witness := _confirmed(statement, found, seconds):
                return refutation(witness, {})
            tally.suspicion = tally.suspicion or refutation(found, {}).evidence
            if (suspects := suspects + 1) == 3:
                break
    return _verdict(tally, effort, all(isinstance(r, sp.Eq) for r in relations))


def _tried(
    statement: Expr, point: Point, evaluator: Any, effort: Effort, tally: _Tally
) -> tuple[Witness | None, bool]:
    """A witness and whether it is only estimated; or None, with the point entered in the tally."""
    with working_precision(effort.bits):
        balls = evaluator.at(point)
        left, right = map(balls, statement.args)
        is_estimate = evaluator is not Precise or bool(balls.estimated)
        fails = truth(statement, left, right) is False
        witness = Witness(point, left, right, statement.rel_op)
        if fails and not is_estimate:
            return witness, False
        if not fails and _counted(tally, statement, point, left, right, effort):
            tally.estimated |= is_estimate
            return None, False
        settled = all(_settled(side, left - right) for side in (left, right))
    # At one point an integral may have an exact value, or a few certain digits may be enough.
    if evaluator is Precise and statement.has(sp.Integral):
        with suppress(UnsupportedError, ZeroDivisionError):
            sides = [_by_field(substitute(side, point)) for side in statement.args]
            bits = ROUGH_BITS if any(map(axes, sides)) else effort.bits
            if enclosed := find_witness(relation(statement.func, *sides), [{}], bits):
                return replace(enclosed, point=point), False
    if fails and settled:
        return witness, True
    tally.skipped += 1
    return None, False


def _settled(side: acb, gap: acb) -> bool:
    return bool(
        side.rad() <= 1e-6 * (side.abs_lower() if side.abs_lower() > 0 else min(gap.abs_lower(), 1))
    )


def _rounded(statement: Expr, witness: Witness, setting: Setting, effort: Effort) -> Witness:
    """A witness with fewer digits, if one lies nearby."""
    height = max(
        (q.q for value in witness.point.values() for q in value.atoms(Rational)), default=1
    )

    def nearby(scale: int) -> Point:
        return {x: sp.expand(z * scale).round() / sp.S(scale) for x, z in witness.point.items()}

    points = (nearby(10**k) for k in (0, 1, 2, 3, 5, 8, 12) if 10**k < height > 10)
    inside = (point for point in points if _inside(point, setting))
    with suppress(UnsupportedError):
        return (
            find_witness(statement, inside, ROUGH_BITS if axes(statement) else effort.bits)
            or witness
        )
    return witness


def _inside(point: Point, setting: Setting) -> bool:
    return all(setting.where[x].contains(z) for x, z in point.items()) and setting.admits(point)


def _counted(
    tally: _Tally, statement: Expr, point: Point, left: acb, right: acb, effort: Effort
) -> bool:
    """Count a point at which the claim is seen to hold, and say whether this is one."""
    gap = left - right
    size = max(left.abs_lower(), right.abs_lower())
    # Where both sides may be 0, only an absolute error can be asked for.
    error = float(gap.rad() / (size if size > 0 else 1)) if gap.is_finite() else math.inf
    digits = -math.log10(error + 1e-300)
    tight = digits >= min(effort.digits, LEAST_DIGITS) and not isinstance(statement, sp.Lt | sp.Gt)
    if truth(statement, left, right) or tight:
        tally.informative += 1
        tally.digits = min(tally.digits, digits)
        if not isinstance(statement, sp.Eq):
            insort(tally.closest, (abs(float(gap.real)), point), key=lambda x: x[0])
            del tally.closest[40:]
        return True
    return False


def _verdict(tally: _Tally, effort: Effort, identity: bool) -> Outcome:
    if tally.suspicion:
        text = f"quadrature gives {tally.suspicion}, but no exact value confirms it"
        return Outcome(Verdict.UNDECIDED, text)
    if not tally.informative or tally.skipped > 3 * tally.informative:
        total = tally.informative + tally.skipped
        text = (
            f"it is undefined, or cannot be evaluated closely, at {tally.skipped} of {total} points"
        )
        return Outcome(Verdict.UNDECIDED, text)
    digits = int(min(tally.digits, effort.digits))
    text = f"to {digits} digits" if identity else "holds"
    text += f" at {tally.informative} point{'s' * (tally.informative > 1)}, "
    text += "with estimated errors" if tally.estimated else "in ball arithmetic"
    text += f"; {tally.skipped} more were undefined or too rough" * bool(tally.skipped)
    details = {"points": tally.informative, "skipped": tally.skipped, "digits": digits}
    return Outcome(Verdict.NUMERIC, text, details)


def _candidates(
    statement: Expr, setting: Setting, effort: Effort, tally: _Tally
) -> Iterator[Point]:
    """Round points, every small integer, random points with many at the edges, and variations."""
    names, rng = variables(statement, *setting.assume), Random(0)
    yield from islice(setting.points(statement, simple=effort.simple, edges=0), effort.simple)
    if not names:
        return
    # Quadrature can miss a peak as narrow as the closest approaches to an edge would make it.
    limits = [
        end for e in statement.atoms(sp.Integral, sp.Sum) for ends in e.limits for end in ends
    ]
    is_rough = effort.digits < LEAST_DIGITS or any(end.is_infinite for end in limits)
    random = setting.points(statement, simple=0, edges=2 if is_rough else CLOSENESS[-1])
    generic = setting.points(statement, simple=0, edges=0)
    integers = [
        (n, k) for n in names if isinstance(d := setting.where[n], Integers) for k in d.simple(n)
    ]
    repeats = 1 if effort.bits < 500 else 4
    swept = (point | {n: k} for (n, k), point in zip(integers * repeats, generic, strict=False))
    mixed = (
        _varied(point, setting, rng) if k % 3 == 2 else point
        for k, point in enumerate(islice(random, effort.random))
    )
    # For an inequality, walk from where it came closest to failing.
    walked = (
        _nudged(rng.choice(tally.closest[: rng.choice([1, 3, 40])])[1], setting, rng)
        for _ in range(effort.random // 2)
        if tally.closest
    )
    yield from (point for point in chain(swept, mixed, walked) if _inside(point, setting))


def _varied(point: Point, setting: Setting, rng: Random) -> Point:
    """The point with its variables made alike, or moved onto an axis, where branch cuts lie."""
    first = rng.choice(list(point.values()))
    moves = (
        lambda z: first,
        lambda z: first * (1 - Rational(rng.randrange(1, 10), 1000)),
        lambda z: rng.choice([first, -first, sp.conjugate(first)]),
        lambda z: rng.choice([sp.re(z), -abs(sp.re(z)), I * sp.im(z)]),
    )
    move: Any = rng.choice(moves)
    moved = {x: sp.expand(move(z)) for x, z in point.items()}
    return {x: z if setting.where[x].contains(z) else point[x] for x, z in moved.items()}


def _nudged(point: Point, setting: Setting, rng: Random) -> Point:
    scale = 10 ** rng.randrange(3, 10)

    def step(x: Expr) -> Expr:
        domain, size = setting.where[x], Rational(rng.randint(-400, 400), scale)
        if isinstance(domain, Integers):
            return sp.Integer(rng.randint(-1, 1))
        return size + I * Rational(rng.randint(-400, 400), scale) * isinstance(domain, Disc).real

    return {x: value + step(x) for x, value in point.items()}


def _by_field(side: Expr) -> Expr:
    return Setting().explicit(side, integrate=True)


def _confirmed(statement: Expr, suspect: Witness, seconds: float) -> Witness | None:
    """The witness with exact values for its integrals and sums, if the estimates agree."""
    at_point = [substitute(side, suspect.point) for side in statement.args]

    def by_sympy(side: Expr) -> Expr:
        bound = sp.Integral | sp.Sum | sp.Product
        return sp.hyperexpand(
            unheld(side).replace(lambda e: isinstance(e, bound), lambda e: e.doit())
        )

    for exactly in (_by_field, by_sympy):
        # SymPy fails in many ways, and each only means that this route confirms nothing.
        with at_most(seconds / 2), suppress(Exception):
            sides = list(map(exactly, at_point))
            if any(side.has(sp.Integral) and axes(side) > 1 for side in sides):
                continue
            witness = find_witness(relation(statement.func, *sides), [{}], bits=512)
            if (
                witness
                and witness.left.overlaps(suspect.left)
                and witness.right.overlaps(suspect.right)
            ):
                return Witness(suspect.point, witness.left, witness.right, suspect.sign)
    return None
