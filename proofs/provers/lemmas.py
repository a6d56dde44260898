"""The ways in which a step can be justified: by rewriting, or by one of five classical lemmas.

Each returns the fact that it establishes. A lemma builds its own statement, so it cannot be made
to say anything else.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from beltrami.proofs.provers.kernel import Fact, Kernel, RejectedError, Use
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.tree import (
    ONE,
    ZERO,
    Derivative,
    Det,
    InverseAt,
    Lambda,
    Node,
    Product,
    Relation,
    Sum,
    Symbol,
    When,
    applied,
    call,
)

# The lemmas' own indices, which are no symbols of a statement.
_I, _J, _K = (sp.Dummy(name, integer=True) for name in "ijk")
i: Any = from_sympy(_I)
j: Any = from_sympy(_J)
k: Any = from_sympy(_K)


@dataclass(frozen=True)
class Step:
    name: str
    reason: str
    establish: Callable[[Kernel, Mapping[str, Fact]], Fact]
    classical: bool = False


def _trees(expressions: Sequence[Any]) -> tuple[Node, ...]:
    return tuple(map(from_sympy, expressions))


def rewrite(name: str, left: Any, right: Any, indices: Sequence[Any], *uses: Use) -> Step:
    """left = right, once the named facts are applied in their contexts."""

    def establish(kernel: Kernel, known: Mapping[str, Fact]) -> Fact:
        fact = Fact(from_sympy(left), from_sympy(right), _trees(indices))
        kernel.follows(fact, uses, known)
        return fact

    sources = ", ".join(dict.fromkeys(name for name, _ in uses))
    return Step(name, f"from {sources}" if uses else "a local identity", establish)


def definition(name: str, symbol: Any) -> Step:
    """A hidden symbol, at distinct indices, equals its definition."""

    def establish(kernel: Kernel, _: object) -> Fact:
        named = from_sympy(symbol)
        if not (isinstance(named, tree.Named) and named.meaning.formula):
            raise RejectedError(f"{symbol} has no definition")
        kernel.unfold(named)
        return Fact(named, named.unfolded, named.arguments)

    return Step(name, "by definition", establish)


def _open(kernel: Kernel, e: Any, kind: type) -> Any:
    node = kernel.unfold(from_sympy(e))
    if not isinstance(node, kind):
        raise RejectedError(f"{e} is no {kind.__name__}")
    return node


def _over(kind: type[tree.Over], term: Node, index: Symbol, high: Node) -> Node:
    return kind(Lambda((index,), term), ONE, high)


def product_rule(name: str, whole: Any, x: Any, indices: Sequence[Any]) -> Step:
    """∂ ∏ f = ∏ f · Σ ∂f/f."""

    def slopes(kernel: Kernel, e: Node, by: Node, scope: frozenset[Node]) -> Node:
        if not isinstance(e, Product):
            return Derivative(call("log", e), by)
        index = tree.fresh(e.variable, [*by.free, *e.body.free])
        inner = Lambda((index,), applied(e.function, index))
        term = slopes(kernel, inner.body, by, kernel.bind(Product(inner, e.low, e.high), scope))
        return Sum(Lambda((index,), term), e.low, e.high)

    def establish(kernel: Kernel, _: object) -> Fact:
        product, by = from_sympy(whole), from_sympy(x)
        total = slopes(kernel, _open(kernel, whole, Product), by, frozenset())
        return Fact(Derivative(product, by), product * total, _trees(indices))

    return Step(name, "the product rule", establish, classical=True)


def _block(kernel: Kernel, determinant: Any, indices: Sequence[Node]) -> Det:
    """A leading block that is taken to be invertible."""
    block: Det = _open(kernel, determinant, Det)
    if not kernel.is_unit(kernel.abstract(block), frozenset(indices)):
        raise RejectedError(f"{determinant} is not declared to be non-zero")
    return block


def jacobi(name: str, determinant: Any, x: Any, indices: Sequence[Any]) -> Step:
    """∂ log det A = tr(A⁻¹ ∂A)."""

    def establish(kernel: Kernel, _: object) -> Fact:
        block, by = _block(kernel, determinant, _trees(indices)), from_sympy(x)
        term = InverseAt(block.entry, block.size, j, i) * Derivative(applied(block.entry, i, j), by)
        trace = _over(Sum, _over(Sum, term, j, block.size), i, block.size)
        return Fact(Derivative(call("log", from_sympy(determinant)), by), trace, _trees(indices))

    return Step(name, "Jacobi's formula", establish, classical=True)


def inverse_law(name: str, determinant: Any, *, left: bool) -> Step:
    """Entry (i, j) of A A⁻¹, or of A⁻¹A if `left`, is δ. A block's size is the first index."""

    def establish(kernel: Kernel, _: object) -> Fact:
        n = _open(kernel, determinant, Det).size
        own = () if n is kernel.size else (n,)
        entry = _block(kernel, determinant, own).entry
        if left:
            term = InverseAt(entry, n, i, k) * applied(entry, k, j)
        else:
            term = applied(entry, i, k) * InverseAt(entry, n, k, j)
        sides = _over(Sum, term, k, n), When((Relation("==", i, j),), ONE, ZERO)
        if not own:
            return Fact(*sides, (i, j))
        inside = Relation("<=", i, n), Relation("<=", j, n)
        return Fact(When(inside, sides[0], ZERO), When(inside, sides[1], ZERO), (*own, i, j))

    return Step(name, "a matrix times its inverse", establish, classical=True)


def elimination(
    name: str, determinant: Any, row: Callable[..., Any], column: Callable[..., Any]
) -> Step:
    """det A = ∏ₖ Aₖₖ ∏_{i<k} row(i, k)·column(i, k), by Schur's formula and induction on the size.

    It needs each Schur complement to be A again, with rows and columns scaled, and checks that.
    """

    def establish(kernel: Kernel, _: object) -> Fact:
        entry, size = _open(kernel, determinant, Det).parts
        r, c = from_sympy(row(_I, _K)), from_sympy(column(_J, _K))
        if size is not kernel.size or j in r.free or i in c.free:
            raise RejectedError("the scalings are not those of the rows and columns")
        a = [[applied(entry, x, y) for y in (j, k)] for x in (i, k)]
        if any(kernel.depth(e, frozenset([i, j, k])) for e in (r, c, a[0][0])):
            raise RejectedError("an entry or a scaling is a product")
        complement = a[0][0] - a[0][1] * a[1][0] / a[1][1]
        before = Relation("<", i, k), Relation("<", j, k)
        kernel.require_zero(When(before, complement - r * c * a[0][0], ZERO), (i, j, k), 0)
        scalings = _over(Product, r * tree.substituted(c, {j: i}), i, k + -1)
        pivots = _over(Product, a[1][1], k, size)
        return Fact(from_sympy(determinant), pivots * _over(Product, scalings, k, size))

    return Step(name, "Schur's determinant formula", establish, classical=True)


def regroup(name: str, source: str, right: Any) -> Step:
    """A known fact, with the explicit factors of its right side put in another order."""

    def establish(kernel: Kernel, known: Mapping[str, Fact]) -> Fact:
        if source not in known or known[source].indices:
            raise RejectedError(f"it uses {source!r}, which has not been shown or has indices")
        old, new = kernel.unfold(known[source].right), kernel.unfold(from_sympy(right))
        depth = max(kernel.depth(old, frozenset()), kernel.depth(new, frozenset()))
        kernel.require_zero(old / new - 1, (), depth)
        return Fact(known[source].left, from_sympy(right))

    return Step(name, "the locality lemma for products", establish, classical=True)
