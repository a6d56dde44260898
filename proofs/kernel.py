"""The checker of proofs for all sizes. With the field's zero test, it is all that they trust.

A proof is a list of steps. Each states an equation, for all values of its indices from 1 to the
size n, and follows from earlier ones by rewriting: if L = R is known, then C[L] − C[R] = 0 in any
context C. The checker subtracts those differences from the equation, and what is left must be
zero for every n. That is decided by the

LOCALITY LEMMA. Let E be built by +, × and derivatives from sums over indices, whose terms depend
only on the variables and unknown functions at those indices, and on the order of the indices. Let
w be its greatest number of summations in one product, and f its number of free indices. If E is
identically zero for n = 1, …, w + max(f, 1), it is zero for all n.

Proof. Group the terms by the set of index values that they involve: E = Σ F(set), where F depends
only on the variables at the set and on where the free indices lie in it, and a set has at most
w + f members. If f > 0, the equation at n = |set| gives F(set) = 0, by induction on |set|. If
f = 0, the same induction shows that each F is constant, so E is a polynomial in n of degree at
most w with w + 1 roots. ∎ The same holds for products in place of sums.

Products, determinants and inverses are not local, so the checker treats them as unknown
functions. All it knows of them are the classical lemmas in `lemmas.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import sympy as sp
from beltrami.symbolic.algebra.functions import rewritten
from beltrami.symbolic.algebra.interpreter import Interpreter
from beltrami.symbolic.algebra.vanishing import vanishes
from beltrami.symbolic.domain import Where
from beltrami.symbolic.notation import (
    Along,
    D,
    Det,
    Held,
    InverseAt,
    Mean,
    Named,
    When,
    arbitrary,
    canonical,
    omega,
    rebuilt,
    substitute,
)
from sympy import Expr

from beltrami.errors import BeltramiError

HOLE = sp.Function("hole")
Scope = frozenset[Expr]


class RejectedError(BeltramiError):
    """A proof does not check. The claim may still be true."""


@dataclass(frozen=True)
class Fact:
    """left = right, for all values of the indices."""

    left: Expr
    right: Expr
    indices: tuple[Expr, ...] = ()


# The name of a known fact, and a context in which h(indices…) marks where it is used.
Use = tuple[str, Callable[[Any], Expr]]


class Kernel:
    """`hidden` symbols are not unfolded. Only the `nonzero` ones may be divided by."""

    def __init__(
        self, size: Expr, where: Where, hidden: Collection[type], nonzero: Sequence[Expr]
    ) -> None:
        self.size, self.where, self.hidden = size, where, hidden
        self.unknowns: dict[object, Any] = {}
        self.nonzero = {type(f) for e in nonzero for f in self.abstract(self.held(e)).atoms(Named)}

    def follows(self, fact: Fact, uses: Sequence[Use], known: Mapping[str, Fact]) -> None:
        for k in (k for f in (fact, *known.values()) for k in f.indices):
            if not isinstance(k, sp.Symbol) or k in (self.size, omega, *self.where):
                raise RejectedError(f"{k} cannot be an index")
        rest = self.held(fact.left) - self.held(fact.right)
        for name, context in uses:
            if name not in known:
                raise RejectedError(f"it uses {name!r}, which has not been shown")
            used, frame = known[name], self.held(substitute(context(HOLE), {}))
            self.check_holes(frame, frozenset(fact.indices), len(used.indices))
            left, right = (
                _fill(frame, self.held(x), used.indices) for x in (used.left, used.right)
            )
            rest -= left - right
        rest = canonical(self.abstract(rest))
        self.require_zero(rest, fact.indices, self.width(rest, frozenset(fact.indices)))

    def require_zero(self, e: Expr, indices: Sequence[Expr], width: int) -> None:
        free = [k for k in indices if k in e.free_symbols]
        for n in range(1, width + max(len(free), 1) + 1):
            value = Interpreter(self.where, {self.size: n}, opaque=self.hidden)
            for values in product(range(1, n + 1), repeat=len(free)):
                if not vanishes(value(e, {self.size: n, **dict(zip(free, values, strict=True))})):
                    raise RejectedError(f"it does not follow: see {self.size} = {n}")

    def check_holes(self, e: Expr, scope: Scope, count: int) -> None:
        """A fact may only be used at indices that lie between 1 and n."""
        if e.func == HOLE and not (len(e.args) == count and scope.issuperset(e.args)):
            raise RejectedError(f"it uses a fact at {e.args}, which are not its indices")
        if isinstance(e, sp.Sum | sp.Product):
            scope = self.bind(e.limits, scope)
        elif isinstance(e, Det | InverseAt) and e.args[1] == self.size:
            scope |= set(e.args[0].variables)
        for a in e.args:
            self.check_holes(a, scope, count)

    def bind(self, limits: Sequence[Any], scope: Scope) -> Scope:
        """Add summation indices, whose limits may only compare them with other indices."""
        for k, low, high in reversed(limits):
            starts = low == 1 or low in scope or low - 1 in scope
            ends = high == self.size or high in scope or high + 1 in scope
            if k == self.size or not (starts and ends):
                raise RejectedError(f"the limits {low} and {high} are not local")
            scope |= {k}
        return scope

    def unfold(self, e: Expr) -> Expr:
        if isinstance(e, Named) and e.body is not None and type(e) not in self.hidden:
            return self.unfold(e.unfolded)
        return rebuilt(e, [self.unfold(a) for a in e.args]) if e.has(Named) and e.args else e

    def held(self, e: Expr) -> Expr:
        """Unfold, and keep SymPy from cancelling x/x before it is known that x is not zero."""

        def walk(e: Expr) -> Expr:
            inner = rebuilt(e, [walk(a) for a in e.args])
            return Held(inner) if e.is_Pow and not (e.exp.is_Integer and e.exp > 0) else inner

        return walk(self.unfold(e))

    def abstract(self, e: Expr) -> Expr:
        """Put an unknown function for each product, det and inverse."""

        def walk(e: Expr) -> Expr:
            if not isinstance(e, sp.Product | Det | InverseAt):
                return (
                    rebuilt(e, [walk(a) for a in e.args])
                    if e.has(sp.Product, Det, InverseAt)
                    else e
                )
            core, indices = (e, ()) if isinstance(e, sp.Product) else (e.args[0], e.args[1:])
            labels = {base.label for base in core.atoms(sp.IndexedBase)}
            symbols = {x for x in core.free_symbols if not x.is_Indexed}
            if stray := symbols - labels - {self.size, omega, *self.where}:
                raise RejectedError(f"a product or matrix depends on the index {stray.pop()}")
            whole = tuple(indices[:1]) == (self.size,)
            key = (type(e), canonical(core), whole)
            unknown = self.unknowns.setdefault(key, arbitrary(f"F{len(self.unknowns)}", "F"))
            return unknown(*indices[whole:])

        return walk(e)

    def width(self, e: Expr, scope: Scope) -> int:
        """The w of the locality lemma. Anything that the lemma does not cover is rejected."""
        args, width = e.args, self.width
        if e == self.size or e in scope:
            return 1  # a count of indices
        if e.is_Rational or e in (sp.I, sp.pi) or e in self.where or _is_wave(e):
            return 0
        if isinstance(e, sp.Indexed | Named | sp.KroneckerDelta):
            if scope.issuperset(e.indices if e.is_Indexed else args):
                return 0
        elif e.is_Add:
            return max(width(a, scope) for a in args)
        elif e.is_Mul:
            return sum(width(a, scope) for a in args)
        elif e.is_Pow and e.exp.is_Integer and e.exp > 0:
            return int(e.exp) * width(e.base.args[0] if rewritten(e) else e.base, scope)
        elif e.is_Pow or isinstance(e, sp.log):
            if self.is_unit(args[0] if isinstance(e, sp.log) else e, scope):
                return 0
        elif isinstance(e, sp.conjugate | Mean | Held):
            return width(args[0], scope)
        elif isinstance(e, sp.Sum):
            return len(e.limits) + width(e.function, self.bind(e.limits, scope))
        elif isinstance(e, When):
            if all(scope.issuperset(test.args) for test in args[0].atoms(sp.Rel)):
                return max(width(args[1], scope), width(args[2], scope))
        elif isinstance(e, D) and width(args[1], scope) == 0:
            return width(args[0], scope)
        elif isinstance(e, Along):
            (k,), (speed, x) = args[1].variables, args[1].expr
            inner = self.bind([(k, 1, args[2])], scope)
            return 1 + width(speed, inner) + width(D(args[0], x), inner)
        raise RejectedError(f"{e} is not local, or may divide by zero")

    def is_unit(self, e: Expr, scope: Scope) -> bool:
        """Whether `e` is local, has no sum, and cannot be zero in disguise."""
        if e.is_Mul or isinstance(e, Held):
            return all(self.is_unit(a, scope) for a in e.args)
        if e.is_Pow and not rewritten(e):
            # Roots are kept to the unknown functions, which obey no algebraic relation.
            plain = e.exp.is_Integer or (isinstance(e.base, Named) and not e.exp.has(Named))
            return plain and self.width(e.exp, scope) == 0 and self.is_unit(e.base, scope)
        if e.is_Pow:
            return self.is_unit(e.base.args[0], scope)
        # The field refuses to divide by an explicit function that is zero.
        explicit = not e.has(Named, Mean)
        return (explicit or type(e) in self.nonzero) and self.width(e, scope) == 0

    def depth(self, e: Expr, scope: Scope) -> int:
        """The w of the locality lemma for products of explicit factors."""
        if isinstance(e, sp.Product):
            return len(e.limits) + self.depth(e.function, self.bind(e.limits, scope))
        if e.is_Mul:
            return max(self.depth(a, scope) for a in e.args)
        if e.is_Pow and e.exp.is_Integer and e.has(sp.Product):
            return self.depth(e.base, scope)
        if e.has(Named) or not self.is_unit(e, scope):
            raise RejectedError(f"{e} is not an explicit local factor")
        return 0


def _is_wave(e: Expr) -> bool:
    return isinstance(e, sp.exp) and bool((e.args[0] / (sp.I * omega)).is_Integer)


def _fill(context: Expr, side: Expr, indices: Sequence[Expr]) -> Expr:
    holes = context.atoms(HOLE)
    return context.xreplace(
        {h: substitute(side, dict(zip(indices, h.args, strict=True))) for h in holes}
    )
