"""Polynomials that are sums of squares.

If p = mᵀGm for a vector m of polynomials and a positive semidefinite G, then p ≥ 0. Clarabel
proposes G in doubles. If G is singular, its kernel is rounded to fractions and taken out of m. Then
G is rounded and corrected, so that the identity is exact, and elimination in fractions checks that
it is definite.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy import linalg, sparse

MOST_MONOMIALS, MOST_ROUNDS, LARGEST = 28, 3, 10**6
# Eigenvalues below this share of the largest count as 0. Their vectors get small denominators.
SINGULAR, DENOMINATOR = 1e-6, 60
Polynomial = Any


def is_a_sum_of_squares(p: Polynomial) -> bool:
    basis = _monomials(p)
    p = p / max(map(abs, p.coeffs()))
    for _ in range(MOST_ROUNDS):
        if not 0 < len(basis) <= MOST_MONOMIALS:
            return False
        pairs = [(i, j) for j in range(len(basis)) for i in range(j + 1)]
        columns = [(basis[i] * basis[j] * (1 if i == j else 2)).to_dict() for i, j in pairs]
        columns.append(p.to_dict())
        rows = [[column.get(m, 0) for column in columns] for m in sorted(set().union(*columns))]
        echelon, rank = fmpq_mat(rows).rref()
        equations = echelon.tolist()[:rank]
        if not all(any(row[:-1]) for row in equations):
            return False
        if max(abs(c) for row in equations for c in row) > LARGEST:
            return False
        guess = _proposed(equations, pairs, len(basis))
        gram = _rounded(guess, equations, pairs)
        if _is_semidefinite(gram):
            places = product(range(len(basis)), repeat=2)
            return bool(p == sum(basis[i] * gram[i][j] * basis[j] for i, j in places))
        basis = _without_kernel(guess, basis)
    return False


def _monomials(p: Polynomial) -> list[Polynomial]:
    """Those whose square is in p, or can cancel against the product of two others."""
    own = {tuple(map(int, m)) for m in p.monoms()}
    degrees = list(map(sum, own))
    ranges = [range(int(d) // 2 + 1) for d in p.degrees()]
    found = {m for m in product(*ranges) if min(degrees) <= 2 * sum(m) <= max(degrees)}
    while len(found) <= 4 * MOST_MONOMIALS:
        sums = own | {tuple(np.add(a, b)) for a, b in combinations(found, 2)}
        if not (idle := {m for m in found if tuple(2 * k for k in m) not in sums}):
            break
        found -= idle
    return [p.context().term(1, m) for m in sorted(found)]


def _proposed(
    equations: Sequence[Sequence[fmpq]], pairs: Sequence[tuple[int, int]], n: int
) -> NDArray[Any]:
    """The solution with the largest least eigenvalue, which is the last of the unknowns.

    An interior point method ends at one of the highest rank.
    """
    table = np.array([[float(c) for c in row] for row in equations])
    diagonal = np.array([float(i == j) for i, j in pairs])
    scales = np.diag(np.where(diagonal, 1, np.sqrt(2)))
    constraints = np.block([[table[:, :-1], 0 * table[:, -1:]], [-scales, diagonal[:, None]]])
    bounds, cost = np.r_[table[:, -1], 0 * diagonal], np.r_[0 * diagonal, -1]
    cones = [clarabel.ZeroConeT(len(table)), clarabel.PSDTriangleConeT(n)]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    no_squares = sparse.csc_matrix((len(cost), len(cost)))
    problem = no_squares, cost, sparse.csc_matrix(constraints), bounds, cones
    try:
        *entries, _ = clarabel.DefaultSolver(*problem, settings).solve().x
    except BaseException as error:  # Rust's panic is no Exception, and its class has no module
        if type(error).__name__ != "PanicException":
            raise
        return -np.eye(n)
    gram = np.zeros((n, n))
    for (i, j), x in zip(pairs, np.nan_to_num(entries), strict=True):
        gram[i, j] = gram[j, i] = x
    return gram


def _fraction(x: float, denominator: int) -> fmpq:
    return fmpq(*Fraction(x).limit_denominator(denominator).as_integer_ratio())


def _rounded(
    guess: NDArray[Any], equations: Sequence[Sequence[fmpq]], pairs: Sequence[tuple[int, int]]
) -> list[list[fmpq]]:
    """Each equation of the echelon form settles its first entry."""
    entries = [_fraction(guess[pair], 10**6) for pair in pairs]
    for *row, total in equations:
        first = next(k for k, c in enumerate(row) if c)
        entries[first] += total - sum(c * x for c, x in zip(row, entries, strict=True))
    found, n = dict(zip(pairs, entries, strict=True)), range(len(guess))
    return [[found[min(i, j), max(i, j)] for j in n] for i in n]


def _is_semidefinite(gram: list[list[fmpq]]) -> bool:
    while gram:
        (pivot, *first), *rows = gram
        if pivot < 0 or (pivot == 0 and any(first)):
            return False
        gram = [
            [x - a * b / (pivot or 1) for x, b in zip(row, first, strict=True)] for a, *row in rows
        ]
    return True


def _without_kernel(guess: NDArray[Any], basis: Sequence[Polynomial]) -> list[Polynomial]:
    """The range of G, in an echelon form whose entries should be simple fractions."""
    values, vectors = np.linalg.eigh(guess)
    span = vectors[:, values > SINGULAR * abs(values).max()].T
    if not 0 < len(span) < len(basis) or values[0] < -SINGULAR * values[-1]:
        return []
    pivots = linalg.qr(span, pivoting=True)[-1][: len(span)]
    rows = np.linalg.solve(span[:, pivots], span)
    return [
        sum(m * _fraction(c, DENOMINATOR) for m, c in zip(basis, row, strict=True)) for row in rows
    ]
