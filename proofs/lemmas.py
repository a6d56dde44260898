"""The ways in which a step can be justified: by rewriting, or by one of five classical lemmas.

Each returns the fact that it establishes. A lemma builds its own statement, so it cannot be made
to say anything else.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from beltrami.proofs.kernel import Fact, Kernel, RejectedError, Use
from beltrami.symbolic.notation import D, Det, Held, InverseAt, Named, When, substitute
from sympy import Expr


@dataclass(frozen=True)
class Step:
    name: str
    reason: str
    establish: Callable[[Kernel, Mapping[str, Fact]], Fact]
    classical: bool = False


def rewrite(name: str, left: Any, right: Any, indices: Sequence[Expr], *uses: Use) -> Step:
    """left = right, once the named facts are applied in their contexts."""
    fact = Fact(sp.S(left), sp.S(right), tuple(indices))

    def establish(kernel: Kernel, known: Mapping[str, Fact]) -> Fact:
        kernel.follows(fact, uses, known)
        return fact

    sources = ", ".join(dict.fromkeys(name for name, _ in uses))
    return Step(name, f"from {sources}" if uses else "a local identity", establish)


def definition(name: str, symbol: Named) -> Step:
    """A hidden symbol, at distinct indices, equals its definition."""
    return Step(name, "by definition", lambda *_: Fact(symbol, symbol.unfolded, symbol.args))


def _open(kernel: Kernel, e: Expr, kind: type) -> Any:
    node = substitute(kernel.unfold(e), {})
    if not isinstance(node, kind):
        raise RejectedError(f"{e} is no {kind.__name__}")
    return node


def _entry(matrix: Expr, i: Expr, j: Expr) -> Expr:
    return substitute(matrix.expr, dict(zip(matrix.variables, (i, j), strict=True)))


def product_rule(name: str, whole: Expr, x: Expr, indices: Sequence[Expr]) -> Step:
    """∂ ∏ f = ∏ f · Σ ∂f/f."""

    def establish(kernel: Kernel, _: object) -> Fact:
        node = _open(kernel, whole, sp.Product)
        kernel.bind(node.limits, frozenset())
        slopes = sp.Sum(D(sp.log(node.function), x), *node.limits)
        return Fact(D(whole, x), whole * slopes, tuple(indices))

    return Step(name, "the product rule", establish, classical=True)


def _block(kernel: Kernel, determinant: Expr, indices: Sequence[Expr]) -> tuple[Expr, Expr]:
    """The entries and size of a leading block that is taken to be invertible."""
    matrix, n = _open(kernel, determinant, Det).args
    if not kernel.is_unit(kernel.abstract(kernel.held(determinant)), frozenset(indices)):
        raise RejectedError(f"{determinant} is not declared to be non-zero")
    return matrix, n


def jacobi(name: str, determinant: Expr, x: Expr, indices: Sequence[Expr]) -> Step:
    """∂ log det A = tr(A⁻¹ ∂A)."""

    def establish(kernel: Kernel, _: object) -> Fact:
        (matrix, n), i, j = _block(kernel, determinant, indices), sp.Dummy("i"), sp.Dummy("j")
        term = InverseAt(matrix, n, j, i) * D(_entry(matrix, i, j), x)
        return Fact(D(sp.log(determinant), x), sp.Sum(term, (j, 1, n), (i, 1, n)), tuple(indices))

    return Step(name, "Jacobi's formula", establish, classical=True)


def inverse_law(name: str, determinant: Expr, *, left: bool) -> Step:
    """Entry (i, j) of A A⁻¹, or of A⁻¹A if `left`, is δ. A block's size is the first index."""

    def establish(kernel: Kernel, _: object) -> Fact:
        i, j, k = sp.Dummy("i"), sp.Dummy("j"), sp.Dummy("k")
        size = _open(kernel, determinant, Det).args[1]
        own = () if size == kernel.size else (size,)
        matrix, n = _block(kernel, determinant, own)
        if left:
            term = InverseAt(matrix, n, i, k) * _entry(matrix, k, j)
        else:
            term = _entry(matrix, i, k) * InverseAt(matrix, n, k, j)
        sides = sp.Sum(term, (k, 1, n)), sp.KroneckerDelta(i, j)
        if not own:
            return Fact(*sides, (i, j))
        inside = (i <= n) & (j <= n)
        return Fact(When(inside, sides[0], 0), When(inside, sides[1], 0), (*own, i, j))

    return Step(name, "a matrix times its inverse", establish, classical=True)


def elimination(
    name: str, determinant: Det, row: Callable[..., Expr], column: Callable[..., Expr]
) -> Step:
    """det A = ∏ₙ Aₙₙ ∏_{i<n} row(i, n)·column(i, n), by Schur's formula and induction on the size.

    It needs each Schur complement to be A again, with rows and columns scaled, and checks that.
    """

    def establish(kernel: Kernel, _: object) -> Fact:
        matrix, size = _open(kernel, determinant, Det).args
        i, j, n = sp.Dummy("i"), sp.Dummy("j"), sp.Dummy("n")
        r, c = row(i, n), column(j, n)
        if size != kernel.size or r.has(j) or c.has(i):
            raise RejectedError("the scalings are not those of the rows and columns")
        a = [[_entry(matrix, x, y) for y in (j, n)] for x in (i, n)]
        if any(kernel.depth(e, frozenset([i, j, n])) for e in (r, c, a[0][0])):
            raise RejectedError("an entry or a scaling is a product")
        complement = a[0][0] - a[0][1] * a[1][0] * Held(1 / a[1][1])
        rest = When((i < n) & (j < n), complement - r * c * a[0][0], 0)
        kernel.require_zero(rest, (i, j, n), 0)
        pivots = sp.Product(a[1][1], (n, 1, size))
        scalings = sp.Product(r * c.xreplace({j: i}), (i, 1, n - 1), (n, 1, size))
        return Fact(determinant, pivots * scalings)

    return Step(name, "Schur's determinant formula", establish, classical=True)


def regroup(name: str, source: str, right: Expr) -> Step:
    """A known fact, with the explicit factors of its right side put in another order."""

    def establish(kernel: Kernel, known: Mapping[str, Fact]) -> Fact:
        if source not in known or known[source].indices:
            raise RejectedError(f"it uses {source!r}, which has not been shown or has indices")
        old, new = kernel.unfold(known[source].right), kernel.unfold(right)
        depth = max(kernel.depth(old, frozenset()), kernel.depth(new, frozenset()))
        kernel.require_zero(old / new - 1, (), depth)
        return Fact(known[source].left, right)

    return Step(name, "the locality lemma for products", establish, classical=True)
