"""Inequalities by ball arithmetic.

Two numbers compare as their enclosures do, if these are apart. A smooth function is positive on a
bounded box if the box can be cut into pieces, on each of which its enclosure is positive.
"""

from __future__ import annotations

from contextlib import suppress

from beltrami.proofs.provers.analysis.boxes import Box
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.values import NoValueError, truth
from flint import acb, arb, fmpq

from beltrami.runtime.precision import working_precision

BITS, MOST_PIECES = (128, 1024, 8192), 600
_PLAIN = Relation | tree.Number | tree.Constant | tree.Add | tree.Mul | tree.Pow | tree.Call
Piece = tuple[tuple[fmpq, fmpq], ...]


def compares(relation: Relation) -> bool:
    """For a relation between numbers, with no variable and no limiting process."""
    if relation.sign == "==" or not all(isinstance(e, _PLAIN) for e in tree.nodes(relation)):
        return False
    for bits in BITS:
        with working_precision(bits), suppress(NoValueError):
            balls = Balls()
            answer = truth(relation.sign, balls(relation.left), balls(relation.right))
            if answer is not None:
                return answer and not balls.notes.estimates
    return False


def is_positive(f: Node, box: Box) -> bool:
    if not box.sides:
        return compares(Relation(">", f, tree.ZERO))
    whole = tuple(span.outer for span in box.where.values())
    if any(end is None for ends in whole for end in ends):
        return False
    pieces: list[Piece] = [whole]
    for _ in range(MOST_PIECES):
        if not _is_seen_positive(f, box, piece := pieces.pop()):
            pieces += _halves(piece)
        if not pieces:
            return True
    return False


def _is_seen_positive(f: Node, box: Box, piece: Piece) -> bool:
    balls = (acb(arb(low).union(arb(high))) for low, high in piece)
    with suppress(NoValueError):
        return bool(Balls(dict(zip(box.where, balls, strict=True))).ball(f).real > 0)
    return False


def _halves(piece: Piece) -> list[Piece]:
    k = max(range(len(piece)), key=lambda j: piece[j][1] - piece[j][0])
    low, high = piece[k]
    middle = (low + high) / 2
    return [(*piece[:k], half, *piece[k + 1 :]) for half in ((low, middle), (middle, high))]
