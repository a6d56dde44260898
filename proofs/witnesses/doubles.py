"""Between exact points and doubles, for the searches that suggest points."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

import numpy as np
from beltrami.proofs.witnesses.candidates import Candidate, significant
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Number, Relation
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.domains import Disc, Point, parts_of
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.values import NoValueError
from flint import fmpq

Search = Callable[[Relation, Space], Iterator[Candidate]]
_BESIDE = np.array([-1, -0.1, -1e-3, 0, 1e-3, 0.1, 1])


def doubles(point: Point) -> dict[Node, Any]:
    values = {x: complex(*map(float, parts_of(z))) for x, z in point.items()}
    return {x: np.complex128(z) if z.imag else np.float64(z.real) for x, z in values.items()}


def exact(t: float, digits: int = 17) -> fmpq:
    return significant(fmpq(*float(t).as_integer_ratio()), digits)


def bounds(space: Space, x: Node) -> tuple[float, float]:
    """Of a variable, or of the real and imaginary parts of a complex one."""
    domain: Any = space.domains[x]
    if isinstance(domain, Disc):
        return -domain.moduli.floats[1], domain.moduli.floats[1]
    return domain.floats  # type: ignore[no-any-return]


def grid(relation: Relation, space: Space, x: Node) -> Any:
    """Values across the range of x, and beside each number that the statement mentions."""
    numbers = (e.value for e in tree.nodes(relation, *space.assume) if isinstance(e, Number))
    sizes = np.array(sorted({abs(float(n)) for n in numbers if n.height_bits() < 900})[-40:])
    beside = (sizes[:, None] + _BESIDE).ravel()
    low, high = bounds(space, x)
    points = np.unique(np.concatenate([landmarks.spread(low, high), beside, -beside]))
    return points[(low < points) & (points < high)]


def quietly(search: Search) -> Search:
    """Keep what lies in the domain, for as long as doubles can follow the statement."""

    @wraps(search)
    def kept(relation: Relation, space: Space) -> Iterator[Candidate]:
        found = search(relation, space)
        while True:
            try:
                with np.errstate(all="ignore"):
                    candidate = next(found)
            except (StopIteration, NoValueError, OverflowError):
                return
            if space.contains(candidate.point):
                yield candidate

    return kept
