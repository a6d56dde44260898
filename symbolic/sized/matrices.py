"""Matrices of known size, as arrays of trees. Nothing is simplified but zeros and ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ONE, ZERO, Lambda, Node, Symbol, number
from beltrami.symbolic.points.derivatives import product, total
from numpy.typing import NDArray

Matrix = NDArray[Any]
_ROW, _COLUMN = (Symbol(name, "integer", (), -1) for name in ("row", "column"))


def table(rows: int, columns: int, entry: Callable[[int, int], Node]) -> Matrix:
    """Its entries are counted from 0."""
    matrix = np.empty((rows, columns), object)
    for i, j in np.ndindex(rows, columns):
        matrix[i, j] = entry(i, j)
    return matrix


def single(x: Node) -> Matrix:
    return table(1, 1, lambda *_: x)


def each(f: Callable[..., Node], *matrices: Matrix) -> Matrix:
    """Entry by entry. A number goes with every entry."""
    return np.frompyfunc(f, len(matrices), 1)(*matrices)  # type: ignore[no-any-return]


def eye(n: int) -> Matrix:
    return table(n, n, lambda i, j: ONE if i == j else ZERO)


def bar(x: Node) -> Node:
    is_real = isinstance(x, tree.Number) or getattr(x, "kind", "complex") != "complex"
    return x if is_real else tree.call("conjugate", x)


def adjoint(a: Matrix) -> Matrix:
    return each(bar, a.T)


def times(a: Matrix, b: Matrix) -> Matrix:
    return table(len(a), b.shape[1], lambda i, j: total(map(product, a[i], b[:, j])))


def power(a: Matrix, n: int) -> Matrix:
    if n < 0:
        return power(inverse(a), -n)
    if n < 2:
        return a if n else eye(len(a))
    half = power(a, n // 2)
    return times(times(half, half), a) if n % 2 else times(half, half)


def kronecker(a: Matrix, b: Matrix) -> Matrix:
    r, c = b.shape
    return table(
        len(a) * r, a.shape[1] * c, lambda i, j: product(a[i // r, j // c], b[i % r, j % c])
    )


def diagonal(blocks: Sequence[Matrix]) -> Matrix:
    def block(i: int, j: int) -> Matrix:
        return blocks[i] if i == j else np.full((len(blocks[i]), blocks[j].shape[1]), ZERO)

    return np.block([[block(i, j) for j in range(len(blocks))] for i in range(len(blocks))])


def _by_indices(a: Matrix) -> tuple[Lambda, Node]:
    place = (_ROW + -1) * len(a) + _COLUMN
    return Lambda((_ROW, _COLUMN), tree.Pick(place, tuple(a.flat))), number(len(a))


def determinant(a: Matrix) -> Node:
    return a.item() if a.size == 1 else tree.Det(*_by_indices(a))


def inverse(a: Matrix) -> Matrix:
    if a.size == 1:
        return single(a.item() ** -1)
    whole = _by_indices(a)
    return table(len(a), len(a), lambda i, j: tree.InverseAt(*whole, number(i + 1), number(j + 1)))
