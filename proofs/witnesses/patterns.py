"""Vectors and matrices at which inequalities tend to be tight: constant, sparse or graded ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from random import Random

import numpy as np
from beltrami.symbolic.language.tree import Node, number
from beltrami.symbolic.points.domains import Domain
from beltrami.symbolic.sized.matrices import Matrix
from flint import fmpq

MIXED = 12
# The entry in row i and column j, counted from 0, where there are n rows.
PATTERNS: list[Callable[[int, int, int], int | fmpq]] = [
    lambda i, j, n: 1,
    lambda i, j, n: int(i == j),
    lambda i, j, n: 2 * (i == j),
    lambda i, j, n: fmpq(int(i == j), 2),
    lambda i, j, n: fmpq(1, 2),
    lambda i, j, n: 1 + (i == j),
    lambda i, j, n: 20 + (i == j),
    lambda i, j, n: (i + 1) * (i == j or not j),
    lambda i, j, n: (i + 1) * (i == j),
    lambda i, j, n: (-1) ** (i + j),
    lambda i, j, n: 1 + 99 * (i + j == 0),
    lambda i, j, n: 1 + 9 * (2 * i < n),
    lambda i, j, n: fmpq(1, i + j + 1),
    lambda i, j, n: int(j == (i + 1) % n),
    lambda i, j, n: 100 ** (i == 0) * (i == j),
]


def hints(arrays: Mapping[Node, Matrix], where: Mapping[Node, Domain]) -> list[dict[Node, Node]]:
    """All arrays in one pattern, and then each in a pattern of its own."""
    rng = Random(0)
    alike = [[pattern] * len(arrays) for pattern in PATTERNS]
    mixed = [rng.choices(PATTERNS, k=len(arrays)) for _ in range(MIXED * (len(arrays) > 1))]
    found = []
    for row in alike + mixed if arrays else ():
        hint: dict[Node, Node] = {}
        for (x, matrix), pattern in zip(arrays.items(), row, strict=True):
            is_simplex = getattr(x, "structure", "") == "simplex"
            hint.update(_filled(matrix, partial(_share, pattern) if is_simplex else pattern, where))
        found.append(hint)
    return found


def _share(pattern: Callable[..., int | fmpq], i: int, j: int, n: int) -> fmpq:
    weights = [abs(fmpq(pattern(k, j, n))) or fmpq(1, 1000) for k in range(n)]
    return weights[i] / sum(weights)


def _filled(
    matrix: Matrix, pattern: Callable[..., int | fmpq], where: Mapping[Node, Domain]
) -> Iterator[tuple[Node, Node]]:
    """A value outside the domain gives way to one inside, the same one for equal values."""
    for (i, j), x in np.ndenumerate(matrix):
        if x in where:
            value, domain = fmpq(pattern(i, j, len(matrix))), where[x]
            near = (number(v) for v in (value, value / 128 if value else fmpq(1, 1000)))
            options = domain.simple(x)
            yield x, next(filter(domain.contains, near), options[int(value.p) % len(options)])
