"""Determinants, inverses and least eigenvalues of a square matrix of trees, given by rows."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from beltrami.symbolic.language.tree import ONE, Node, number
from beltrami.symbolic.points.derivatives import Differentiable, derivative, product, total
from beltrami.symbolic.points.values import UnableError, UndefinedError, Value, around, is_real
from flint import acb, acb_mat, arb, fmpq, fmpq_mat

# Up to this size they are written out by minors, which every method can then work with.
BY_MINORS = 4
Entries = tuple[Node, ...]


class Square(Node):
    """Its value is the matrix with its inverse, which all entries of the inverse then share."""

    entries: Entries

    @cached_property
    def size(self) -> int:
        return math.isqrt(len(self.entries))

    def slopes(self, z: Node) -> list[tuple[int, int, Node]]:
        return [(*divmod(k, self.size), derivative(x, z)) for k, x in enumerate(self.entries)]


class Determinant(Differentiable):
    matrix: Square

    @cached_property
    def by_minors(self) -> Node:
        whole = tuple(range(self.matrix.size))
        return _minors(self.matrix)(whole, whole)

    def derivative(self, z: Node) -> Node:
        terms = (product(InverseEntry(self.matrix, j, i), d) for i, j, d in self.matrix.slopes(z))
        return product(self, total(terms))


class InverseEntry(Differentiable):
    """Rows and columns are counted from 0."""

    matrix: Square
    row: int
    column: int

    @cached_property
    def by_minors(self) -> Node:
        whole, minor = range(self.matrix.size), _minors(self.matrix)
        rows, columns = (tuple(k for k in whole if k != out) for out in (self.column, self.row))
        cofactor = product(number((-1) ** (self.row + self.column)), minor(rows, columns))
        return cofactor / Determinant(self.matrix).by_minors

    def derivative(self, z: Node) -> Node:
        a, row, column = self.matrix, self.row, self.column
        terms = (
            product(InverseEntry(a, row, i), d, InverseEntry(a, j, column))
            for i, j, d in a.slopes(z)
        )
        return product(number(-1), total(terms))


def fitting(e: Determinant | InverseEntry) -> Node:
    return e.by_minors if e.matrix.size <= BY_MINORS else e


@lru_cache(maxsize=64)
def _minors(matrix: Square) -> Callable[[tuple[int, ...], tuple[int, ...]], Node]:
    """By Laplace's expansion, which never divides."""
    if matrix.size > 8:
        raise UnableError("a matrix is too large to write out by minors")

    @cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Node:
        if not rows:
            return ONE
        first = matrix.entries[rows[0] * matrix.size :]
        return total(
            product(number((-1) ** k), first[j], minor(rows[1:], columns[:k] + columns[k + 1 :]))
            for k, j in enumerate(columns)
        )

    return minor


class Values:
    """A matrix of numbers, which is exact if it is rational."""

    def __init__(self, entries: Sequence[Value]) -> None:
        n, is_exact = math.isqrt(len(entries)), all(isinstance(x, fmpq) for x in entries)
        self.matrix = (fmpq_mat if is_exact else acb_mat)(n, n, entries)

    @cached_property
    def inverse(self) -> Any:
        try:
            return self.matrix.inv()
        except ZeroDivisionError:
            if isinstance(self.matrix, fmpq_mat):
                raise UndefinedError("a matrix is singular") from None
            raise UnableError("a matrix may be singular") from None


def lowest(entries: Sequence[Value]) -> Value:
    """The least eigenvalue of the Hermitian part, plus i times the size of what is left.

    That of the midpoints is a root of an exact polynomial, and by Weyl's inequality the radii move
    it by at most their sum.
    """
    n = math.isqrt(len(entries))
    a = np.array([acb(x) for x in entries], object).reshape(n, n)
    pairs = [(a[i, j], a[j, i].conjugate()) for i in range(n) for j in range(n)]
    if all(isinstance(x, fmpq) for x in entries):
        exact = fmpq_mat(n, n, entries)
        twice, radius = exact + exact.transpose(), arb(0)
        skew = arb(sum(map(abs, (exact - exact.transpose()).entries())))
    else:
        if not all(x.is_finite() for x in a.flat):
            raise UnableError("a matrix has no finite enclosure")
        sums = np.array([x + y for x, y in pairs], object).reshape(n, n)
        radius = sum((x.real.rad() + x.imag.rad() for x in sums.flat), arb(0))
        re = np.array([[_midpoint(x.real) for x in row] for row in sums], object)
        im = np.array([[_midpoint(x.imag) for x in row] for row in sums], object)
        block = re if all(map(is_real, entries)) else np.block([[re, -im], [im, re]])
        twice = fmpq_mat(block.tolist())
        skew = sum((abs(x - y) for x, y in pairs), arb(0))
    roots = (root.real for root, _ in twice.charpoly().complex_roots())
    least = around(acb(min(roots, key=arb.mid)), radius, real=True) / 2
    return least + acb(0, skew)


def _midpoint(x: arb) -> fmpq:
    mantissa, exponent = x.mid().man_exp()
    if abs(exponent) > 10**5:
        raise UnableError("an entry is out of reach")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


class Doubles:
    """Matrices of doubles along the last two axes. Results are NaN where an entry is not finite."""

    def __init__(self, entries: Sequence[Any]) -> None:
        n, stacked = math.isqrt(len(entries)), np.stack(np.broadcast_arrays(*entries), axis=-1)
        self._mask = np.where(np.isfinite(stacked).all(axis=-1), 1, np.nan)
        self._matrix = np.nan_to_num(stacked, posinf=0, neginf=0).reshape(*stacked.shape[:-1], n, n)

    @cached_property
    def determinant(self) -> Any:
        return np.linalg.det(self._matrix) * self._mask

    @cached_property
    def inverse(self) -> Any:
        is_regular = (np.abs(self.determinant) > 0)[..., None, None]
        safe = np.where(is_regular, self._matrix, np.eye(self._matrix.shape[-1]))
        return np.where(is_regular, np.linalg.inv(safe), np.nan)

    @property
    def lowest(self) -> Any:
        scale = np.abs(self._matrix).max(axis=(-2, -1)) + 1e-300
        return (
            np.linalg.eigvalsh(self._matrix / scale[..., None, None])[..., 0] * scale * self._mask
        )
