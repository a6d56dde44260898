"""Zonal polynomials, with their rational coefficients."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, groupby, product
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import require, symmetric, vector
from flint import fmpq

from beltrami import errors

Partition = tuple[int, ...]


def _partitions(k: int, length: int, largest: int) -> Iterator[Partition]:
    if k == 0:
        yield ()
    for first in range(min(k, largest), (k - 1) // length, -1) if k and length else ():
        yield from ((first, *rest) for rest in _partitions(k - first, length - 1, first))


def partitions(degree: int, m: int) -> list[Partition]:
    """The partitions of a degree into at most m parts, in falling lexicographic order.

    >>> partitions(4, 2)
    [(4,), (3, 1), (2, 2)]
    """
    errors.require_order("m", m, least=1)
    errors.require_zonal([degree], m)
    return list(_partitions(degree, m, degree))


def _rho(parts: Partition) -> int:
    return sum(part * (part - i) for i, part in enumerate(parts, 1))


def _sorted(parts: list[int]) -> Partition:
    return tuple(sorted(filter(None, parts), reverse=True))


@lru_cache(16)
def _raisings(degree: int, m: int) -> dict[Partition, Counter[Partition]]:
    """For each λ, the μ that come from moving t units from a part to an earlier one, weighted."""
    table: dict[Partition, Counter[Partition]] = {}
    for lower in partitions(degree, m):
        table[lower] = Counter()
        for i, j in combinations(range(len(lower)), 2):
            for t in range(1, lower[j] + 1):
                moved = [part + t * ((k == i) - (k == j)) for k, part in enumerate(lower)]
                table[lower][_sorted(moved)] += lower[i] - lower[j] + 2 * t
    return table


def _coefficients(partition: Any, m: int) -> dict[Partition, fmpq]:
    parts = vector("partition", partition)
    require(all(part.is_Integer for part in parts), "partition", errors.PARTITION)
    errors.require_order("m", m, least=1)
    errors.require_zonal(list(map(int, parts)), m)
    kappa = _sorted(list(map(int, parts)))
    if len(kappa) > m:
        return {}
    boxes = ((i, j) for i, part in enumerate(kappa) for j in range(part))
    hooks = math.prod(2 * (kappa[i] - j) + sum(x > j for x in kappa[i + 1 :]) for i, j in boxes)
    c = {kappa: fmpq(2 ** sum(kappa) * math.factorial(sum(kappa)), hooks)}
    for lower, raised in _raisings(sum(kappa), m).items():
        if lower < kappa and (terms := [n * c[mu] for mu, n in raised.items() if mu in c]):
            c[lower] = sum(terms) / (_rho(kappa) - _rho(lower))
    return c


def zonal_coefficients(partition: Any, m: int) -> dict[Partition, sp.Rational]:
    """The c(λ) in C_κ = Σ c(λ) m_λ, over the monomial symmetric functions of m eigenvalues.

    They follow from James's recurrence, and the first is 2^k k!/∏ (2·arm + leg + 2).

    >>> zonal_coefficients([2, 1], 3)
    {(2, 1): 12/5, (1, 1, 1): 18/5}
    """
    return {k: sp.Rational(int(c.p), int(c.q)) for k, c in _coefficients(partition, m).items()}


@lru_cache(1 << 14)
def _monomials(columns: Partition, m: int) -> Counter[Partition]:
    """∏ e_column in monomial symmetric functions."""
    if not columns:
        return Counter({(): 1})
    total: Counter[Partition] = Counter()
    for parts, c in _monomials(columns[:-1], m).items():
        runs = [(x, len(list(run))) for x, run in groupby(parts + (0,) * (m - len(parts)))]
        for ups in product(*(range(min(n, columns[-1]) + 1) for _, n in runs)):
            if sum(ups) == columns[-1]:
                pairs = list(zip(runs, ups, strict=True))
                new = [x + (k < up) for (x, n), up in pairs for k in range(n)]
                ways = math.prod(math.comb(new.count(x + 1), up) for (x, _), up in pairs)
                total[_sorted(new)] += c * ways
    return total


def zonal_polynomial(partition: Any, y: Any) -> sp.Expr:
    """C_κ(y) at a symmetric matrix, normalised so that those of degree k sum to (tr y)^k.

    It is written in the sums of the principal minors of each size, so it needs no eigenvalue.

    >>> zonal_polynomial([2], sp.diag(*sp.symbols("a b")))
    -4*a*b/3 + (a + b)**2
    """
    matrix = symmetric("y", y)
    rest, terms = _coefficients(partition, matrix.rows), []
    e = [(-1) ** k * c for k, c in enumerate(matrix.charpoly(sp.Dummy()).all_coeffs())]
    while rest := {parts: c for parts, c in rest.items() if c}:
        lead = max(rest)
        c = rest[lead]
        columns = tuple(sum(x > j for x in lead) for j in range(max(lead, default=0)))
        terms.append(sp.Mul(sp.Rational(int(c.p), int(c.q)), *(e[k] for k in columns)))
        for parts, count in _monomials(columns, matrix.rows).items():
            rest[parts] = rest.get(parts, 0) - c * count
    return sp.Add(*terms)
