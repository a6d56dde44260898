"""Exact arithmetic at random points, modulo a random prime, for sizes far beyond expansion.

The left side is computed here with matrices, and not by the field of functions, so this is a
second route. The right side is the statement's own.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from beltrami.proofs.claims.claim import Claim, Outcome, Verdict
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.unfold import Unfolder
from flint import fmpq, fmpz, nmod, nmod_mat
from sympy import Expr

POINTS = 2
# With its denominators cleared, a false identity of size n is a polynomial whose degree, and the
# bits of whose coefficients, are below 100n³. A random prime of 62 bits divides a given one of
# them, or a random point is a zero (Schwartz and Zippel), with a chance below 100n³/2⁵⁹.
BITS = 62

# From a size, a prime and a source of random residues: a value, and the right side's variables.
Route = Callable[[int, int, Callable[[], Any]], tuple[Any, dict[str, Any]]]


def _trace(matrix: nmod_mat) -> Any:
    return sum(matrix[k, k] for k in range(matrix.nrows()))


def phi_laplacian(p: int, prime: int, draw: Callable[[], Any]) -> tuple[Any, dict[str, Any]]:
    """Δφ/φ = 2 tr(g⁻¹(∂∂̄ log φ + ∂ log φ ∂̄ log φ)), with ξ and ξ̄ as independent x and y."""
    x, y = ([draw() for _ in range(p)] for _ in range(2))
    g = [[1 / (1 - a * b) for b in y] for a in x]
    by_x = [-sum(b / (1 - a * b) for b in y) for a in x]
    by_y = [-sum(a / (1 - a * b) for a in x) for b in y]
    second = [[by_x[i] * by_y[j] - g[i][j] ** 2 for j in range(p)] for i in range(p)]
    return 2 * _trace(nmod_mat(g, prime).solve(nmod_mat(second, prime))), {}


def power_laplacian(m: int, prime: int, draw: Callable[[], Any]) -> tuple[Any, dict[str, Any]]:
    """Δp_s/p_s. With Bⱼ the padded inverse of block j, the gradient of log p_s is B = Σ sⱼBⱼ.

    Differentiating y and Bⱼ once more gives −Δp/p = tr(yB)² + (m + 1)/2 tr yB − Σ sⱼ(tr(yBⱼ)² +
    (tr yBⱼ)²)/2.
    """
    s, upper = [draw() for _ in range(m)], [[draw() for _ in range(m)] for _ in range(m)]
    y = [[upper[min(a, b)][max(a, b)] for b in range(m)] for a in range(m)]
    total, curvature = nmod_mat(m, m, prime), 0
    for j in range(1, m + 1):
        inverse = nmod_mat([row[:j] for row in y[:j]], prime).inv().tolist()
        padded = [[inverse[a][b] if max(a, b) < j else 0 for b in range(m)] for a in range(m)]
        product = nmod_mat(y, prime) * nmod_mat(padded, prime)
        total += product * s[j - 1]
        curvature += s[j - 1] * (_trace(product * product) + _trace(product) ** 2) / 2
    value = curvature - _trace(total * total) - _trace(total) * (m + 1) / 2
    return value, {f"s[{j}]": x for j, x in enumerate(s, 1)}


@cache
def _sample(route: Route, size: int, seed: int) -> tuple[int, Any, dict[str, Any]]:
    rng, prime = Random(seed), 0
    while not fmpz(prime).is_prime():
        prime = rng.randrange(2 ** (BITS - 1), 2**BITS)
    return prime, *route(size, prime, lambda: nmod(rng.randrange(prime), prime))


@dataclass(frozen=True)
class RandomPoints:
    """Compare the left side, as `route` computes it, with the right side at one large size."""

    symbol: Expr
    size: int
    route: Route

    def check(self, claim: Claim, deep: bool) -> Outcome:
        (statement,) = claim.statement
        formula = Unfolder({from_sympy(self.symbol): self.size})(statement.right)
        for seed in range(POINTS):
            prime, left, values = _sample(self.route, self.size, seed)
            exact = Balls({x: fmpq(int(values[text(x)])) for x in formula.free})(formula)
            right = nmod(int(exact.p), prime) / int(exact.q)
            if left != right:
                at = {str(self.symbol): str(self.size), "prime": str(prime), "seed": str(seed)}
                witness = {"at": at, "left": str(left), "right": str(right), "certified": True}
                return Outcome(
                    Verdict.REFUTED, f"the sides differ modulo {prime}", {"witness": witness}
                )
        chance = (100 * self.size**3 / 2 ** (BITS - 3)) ** POINTS
        way = f"for {self.symbol} = {self.size}, at {POINTS} points modulo random primes"
        return Outcome(
            Verdict.PROBABLE, f"{way}; chance of error below {chance:.0e}", {"chance": chance}
        )
