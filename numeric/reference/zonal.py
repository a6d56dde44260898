"""Zonal polynomials exactly: eigenfunctions of the Laplacian, in elementary symmetric functions."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import combinations
from typing import Any

from beltrami.numeric.reference import exact
from beltrami.numeric.reference.certify import DIGITS, certify
from flint import arb, fmpq

from beltrami import errors

# The product of the elementary symmetric functions e with these rising indices.
Product = tuple[int, ...]


def _moves(product: Product, m: int) -> Iterator[tuple[Product, int]]:
    """The other products in the image of one under D = Σ xᵢ²∂ᵢ² + Σ_{i≠j} xᵢ²∂ᵢ/(xᵢ − xⱼ).

    For a ≤ b, Σ xᵢ² ∂ᵢe_a ∂ᵢe_b = a e_a e_b − Σ_r (b − a + 2r) e_{a−r} e_{b+r}.
    """
    counts = Counter(product)
    pairs = {(a, b): counts[a] * counts[b] for a, b in combinations(counts, 2)}
    for (a, b), count in (pairs | {(a, a): math.comb(n, 2) for a, n in counts.items()}).items():
        for r in range(1, min(a, m - b) + 1 if count else 0):
            moved = counts - Counter([a, b]) + Counter([a - r, b + r])
            yield tuple(sorted(filter(None, moved.elements()))), -2 * count * (b - a + 2 * r)


def _eigenvalue(product: Product) -> int:
    """That of D, less a constant of the degree."""
    return sum(2 * a * later - a * (a - 1) // 2 for later, a in enumerate(product[::-1]))


@lru_cache(256)
def _expansion(kappa: tuple[int, ...], m: int) -> dict[Product, fmpq]:
    columns = [sum(part > j for part in kappa) for j in range(max(kappa, default=0))]
    boxes = ((i, j) for i, part in enumerate(kappa) for j in range(part))
    hooks = math.prod(2 * (kappa[i] - j) + columns[j] - i - 1 for i, j in boxes)
    top, found = tuple(columns[::-1]), {}
    # Each move lowers the eigenvalue, so a coefficient is complete when its turn comes.
    sums, queue = {top: fmpq(0)}, [(0, top)]
    while queue:
        drop, product = heappop(queue)
        lead = fmpq(2 ** sum(kappa) * math.factorial(sum(kappa)), hooks) if not drop else 0
        found[product] = sums[product] / drop if drop else lead
        for other, weight in _moves(product, m):
            if other not in sums:
                heappush(queue, (_eigenvalue(top) - _eigenvalue(other), other))
            sums[other] = sums.get(other, 0) + weight * found[product]
    return found


def zonal_polynomial(partition: Any, y: Any, *, digits: int = DIGITS) -> Any:
    """C_κ(y) at a symmetric matrix, normalised so that those of degree k sum to (tr y)^k.

    >>> print(zonal_polynomial([1, 1], [[2, 1], [1, 2]]))  # 4|y|/3
    4.0
    """
    parts, matrix = exact.vector("partition", partition), exact.symmetric("y", y)
    if any(z.imag or z.real.denominator != 1 for z in parts):
        raise errors.refusal("partition", errors.PARTITION)
    m, whole = matrix.nrows(), [int(z.real) for z in parts]
    errors.require_zonal(whole, m)
    kappa, e = tuple(filter(None, whole)), (-matrix).charpoly().coeffs()[::-1]
    terms = _expansion(kappa, m).items() if len(kappa) <= m else ()
    value = sum(c * math.prod(e[a] for a in product) for product, c in terms)
    return certify(lambda: arb(value), digits)
