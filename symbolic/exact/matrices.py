"""Determinants and linear systems over the field of functions."""

from itertools import combinations

from beltrami.symbolic.exact.factored import Element, Ring, multiplied

Matrix = list[list[Element]]


def determinant(ring: Ring, matrix: Matrix) -> Element:
    n = len(matrix)
    if not all(entry.is_polynomial for row in matrix for entry in row):
        return _eliminate(ring, [list(row) for row in matrix], upwards=False)
    # Laplace's expansion, row by row, never multiplies two large minors.
    entries = [[entry.expanded() for entry in row] for row in matrix]
    minors: dict[tuple[int, ...], object] = {(): ring.context.constant(1)}
    for i in range(n):
        minors = {
            columns: sum(
                multiplied((-1) ** (i + k) * entries[i][j], minors[columns[:k] + columns[k + 1 :]])
                for k, j in enumerate(columns)
            )
            for columns in combinations(range(n), i + 1)
        }
    return ring.factorise(minors[tuple(range(n))])


def solve(ring: Ring, matrix: Matrix, right: Matrix) -> Matrix:
    """matrix⁻¹ · right."""
    rows = [a + b for a, b in zip(matrix, right, strict=True)]
    if not _eliminate(ring, rows, upwards=True).terms:
        raise ZeroDivisionError("a matrix is singular")
    return [row[len(rows) :] for row in rows]


def inverse(ring: Ring, matrix: Matrix) -> Matrix:
    n = range(len(matrix))
    return solve(ring, matrix, [[ring.constant(int(i == j)) for j in n] for i in n])


def _eliminate(ring: Ring, rows: Matrix, *, upwards: bool) -> Element:
    """Gaussian elimination in place; returns the determinant.

    Every entry on the way is a ratio of minors. Those of a Cauchy matrix split into small
    factors, so they stay small here without being recognised.
    """
    n, product = len(rows), ring.constant(1)
    rows[:] = [[entry.collected() for entry in row] for row in rows]
    for k in range(n):
        found = next((i for i in range(k, n) if rows[i][k].terms), None)
        if found is None:
            return ring.constant(0)
        rows[k], rows[found] = rows[found], rows[k]
        pivot = rows[k][k]
        product *= pivot if found == k else -pivot
        rows[k] = [entry / pivot for entry in rows[k]]
        for i in range(0 if upwards else k, n):
            if i != k and (lead := rows[i][k]).terms:
                rows[i] = [
                    (a - lead * b).collected() for a, b in zip(rows[i], rows[k], strict=True)
                ]
    return product
