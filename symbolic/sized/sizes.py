"""The sizes at which a statement is tried."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import product

from beltrami.symbolic.language import tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import MAX_SIZE
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.points.domains import Integers
from beltrami.symbolic.sized.declared import Declarations, Dependent, between, mentioned
from beltrami.symbolic.sized.statement import Statement

from beltrami.errors import BeltramiError

SMALL, MOST_SMALL = 3, 12
# Some false statements hold up to size 8, and a few beyond.
LARGE = (4, 5, 6, 9, 13, 17, 33, 65, 129)


def steps(count: int, suggested: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """For each of `count` sizes, how far above its least value it is to be. Small ones come first.

    Large ones are equal, nearly equal, and very unequal in each way.
    """
    small = sorted(product(range(SMALL), repeat=min(count, 6)), key=lambda row: (sum(row), row))
    rows = [(row * count)[:count] for row in small]
    mixed = [row for row in rows if len(set(row)) == min(count, SMALL)]
    yield from dict.fromkeys([*rows[: MOST_SMALL - 3], *mixed[:2], *mixed[-1:], rows[-1]])
    for n in sorted({*LARGE, *suggested}) if count else ():
        yield (n - 1,) * count
        for k in range(count) if count > 1 else ():
            for other in (n - 2, 1) if n > 5 else (n - 2,):
                yield tuple(n - 1 if j == k else other for j in range(count))


def schedule(statement: Statement) -> tuple[list[dict[Node, int]], bool]:
    """The sizes to try, and whether these are all that there are."""
    where, sizes = statement.where, statement.sizes
    spans = [span for n in sizes if isinstance(span := where[n], Integers)]
    if len(spans) == len(sizes) and math.prod(span.count for span in spans) <= MOST_SMALL:
        every = product(*(range(span.low, span.high + 1) for span in spans))
        return [dict(zip(sizes, row, strict=True)) for row in sorted(every, key=sum)], True
    parts = tree.nodes(*statement.links, *statement.assume)
    numbers = (abs(e.value) for e in parts if isinstance(e, tree.Number))
    suggested = [int(x.floor()) + step for x in numbers if SMALL <= x < MAX_SIZE for step in (0, 1)]
    # Where the sizes have different least values, small ones are also counted from the largest.
    # A lag or an offset may be negative.
    floor = max([1, *(span.low for span in spans)])
    rows = list(steps(len(sizes), sorted(suggested)[-6:]))
    small = [row for row in rows if max(row, default=0) < SMALL]
    floors = [*product(small, [0]), *product(small, [-SMALL]), *product(rows, [floor])]
    found = (_placed(where, dict(zip(sizes, row, strict=True)), low) for row, low in floors)
    return list({tuple(row.values()): row for row in found if row is not None}.values()), False


def _placed(where: Declarations, offsets: Mapping[Node, int], floor: int) -> dict[Node, int] | None:
    """Small offsets count from the least value. A large one is the size less 1, if that may be."""
    placed: dict[Node, int] = {}
    for n in TopologicalSorter(
        {n: mentioned(where[n]) & {*offsets} for n in offsets}
    ).static_order():
        span = where[n]
        if isinstance(span, Dependent):
            ends = [
                tree.substituted(end, {x: tree.number(k) for x, k in placed.items()})
                for end in span.ends
            ]
            try:
                span = between(span.word, *ends)
            except BeltramiError:
                return None
        if not isinstance(span, Integers):
            raise BeltramiError(f"the range of the size {text(n)} may depend on other sizes only")
        least, step = max(span.low, min(floor, span.high)), offsets[n]
        placed[n] = min(
            least + step if step < SMALL else max(step + 1, least + min(step, SMALL + 2)), span.high
        )
    return {n: placed[n] for n in offsets} if max(placed.values(), default=0) <= MAX_SIZE else None
