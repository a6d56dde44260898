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

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from beltrami.symbolic.exact.interpreter import Interpreter
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, meaning
from beltrami.symbolic.language.notation import arbitrary
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import (
    OMEGA,
    Add,
    Call,
    Det,
    InverseAt,
    Lambda,
    Meaning,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Product,
    Sum,
    Symbol,
)
from beltrami.symbolic.points.derivatives import product as product_of
from beltrami.symbolic.points.derivatives import squared_modulus, total
from beltrami.symbolic.points.domains import Where
from flint import fmpq

from beltrami.errors import BeltramiError

HOLE = arbitrary("hole", r"\square")
Scope = frozenset[Node]


class RejectedError(BeltramiError):
    """A proof does not check. The claim may still be true."""


@dataclass(frozen=True)
class Fact:
    """left = right, for all values of the indices."""

    left: Node
    right: Node
    indices: tuple[Node, ...] = ()


# The name of a known fact, and a context in which h(indices…) marks where it is used.
Use = tuple[str, Callable[[Any], Any]]


class Kernel:
    """`hidden` symbols are not unfolded. Only the `nonzero` ones may be divided by."""

    def __init__(
        self, size: Node, where: Where, hidden: Collection[Meaning], nonzero: Sequence[Node]
    ) -> None:
        self.size, self.where, self.hidden = size, where, hidden
        self.reserved = {size, OMEGA, *where}
        self.unknowns: dict[object, Meaning] = {}
        # If a product is not zero, nor are its factors. Of a sum's terms that says nothing.
        factors = (f for e in nonzero for f in _factors(self.abstract(self.unfold(e))))
        self.nonzero = {f.meaning for f in factors if isinstance(f, Named)}

    def follows(self, fact: Fact, uses: Sequence[Use], known: Mapping[str, Fact]) -> None:
        for indices in (f.indices for f in (fact, *known.values())):
            for k in indices:
                if not isinstance(k, Symbol) or k in self.reserved or indices.count(k) > 1:
                    raise RejectedError(f"{text(k)} cannot be an index")
        rest = self.unfold(fact.left - fact.right)
        for name, context in uses:
            if name not in known:
                raise RejectedError(f"it uses {name!r}, which has not been shown")
            used, frame = known[name], self.unfold(from_sympy(context(HOLE)))
            self.check_holes(frame, frozenset(fact.indices), len(used.indices))
            sides = (Lambda(used.indices, self.unfold(x)) for x in (used.left, used.right))  # type: ignore[arg-type]
            left, right = (_fill(frame, side) for side in sides)
            rest -= left - right
        rest = _canonical(self.abstract(rest))
        self.require_zero(rest, fact.indices, self.width(rest, frozenset(fact.indices)))

    def require_zero(self, e: Node, indices: Sequence[Node], width: int) -> None:
        free = [k for k in indices if k in e.free]
        for n in range(1, width + max(len(free), 1) + 1):
            value = Interpreter(self.where, {self.size: n}, opaque=self.hidden)
            for values in product(range(1, n + 1), repeat=len(free)):
                if not vanishes(value(e, {self.size: n, **dict(zip(free, values, strict=True))})):
                    raise RejectedError(f"it does not follow: see {text(self.size)} = {n}")

    def check_holes(self, e: Node, scope: Scope, count: int) -> None:
        """A fact may only be used at indices that lie between 1 and n."""
        if _is_hole(e) and not (len(e.parts) == count and scope.issuperset(e.parts)):
            raise RejectedError(f"it uses a fact at {text(e)}, which are not its indices")
        if isinstance(e, Sum | Product):
            return self.check_holes(e.body, self.bind(e, scope), count)
        for part in e.parts:
            if isinstance(e, Det | InverseAt) and part is e.entry and e.size is self.size:
                self.check_holes(e.entry.body, scope | set(e.entry.variables), count)
            elif isinstance(part, Lambda):
                self.check_holes(part.body, scope - set(part.variables), count)
            else:
                self.check_holes(part, scope, count)
        return None

    def bind(self, e: tree.Over, scope: Scope) -> Scope:
        """Add a summation index, whose limits may only compare it with other indices."""
        starts = e.low is tree.ONE or _beside(e.low, 1) in scope
        ends = e.high is self.size or _beside(e.high, -1) in scope
        if not (starts and ends):
            raise RejectedError(f"the limits {text(e.low)} and {text(e.high)} are not local")
        return scope | {e.variable}

    def unfold(self, e: Node) -> Node:
        """Write out the definitions that are not hidden. Only indices may be bound."""
        if isinstance(e, Lambda) and (taken := self.reserved.intersection(e.variables)):
            raise RejectedError(f"{text(taken.pop())} is bound, but it is no index")
        if isinstance(e, Named) and e.meaning.formula:
            self._require_no_index(e.meaning.formula, e.meaning.name)
            if e.meaning not in self.hidden:
                return self.unfold(e.unfolded)
        return e.map(self.unfold)

    def _require_no_index(self, e: Node, what: str) -> None:
        entries = (x for x in tree.nodes(e, definitions=True) if isinstance(x, tree.Entry))
        symbols = {x for x in e.free if isinstance(x, Symbol)}
        if stray := symbols - self.reserved - {entry.family for entry in entries}:
            raise RejectedError(f"{what} depends on the index {text(stray.pop())}")

    def abstract(self, e: Node) -> Node:
        """Put an unknown function for each product, det and inverse."""
        if not isinstance(e, Product | Det | InverseAt):
            return e.map(self.abstract)
        core, *indices = (e,) if isinstance(e, Product) else e.parts
        self._require_no_index(core, "a product or matrix")
        whole = indices[:1] == [self.size]
        key = (type(e), _canonical(core), whole)
        unknown = self.unknowns.setdefault(key, Meaning(f"F{len(self.unknowns)}", "F"))
        return Named(unknown, tuple(indices[whole:]))

    def width(self, e: Node, scope: Scope) -> int:
        """The w of the locality lemma. Anything that the lemma does not cover is rejected."""
        if e is self.size or e in scope:
            return 1  # a count of indices
        if isinstance(e, Number) or e in (tree.I, tree.PI) or e in self.where or _is_wave(e):
            return 0
        match e:
            case tree.Entry(_, indices) | Named(_, indices) if scope.issuperset(indices):
                return 0
            case Add(terms):
                return max(self.width(term, scope) for term in terms)
            case Mul(factors):
                return sum(self.width(factor, scope) for factor in factors)
            case Pow(base, Number(n, 1)) if n > 0:
                return n * self.width(base.parts[0] if squared_modulus(*e.parts) else base, scope)
            case Pow() if self.is_unit(e, scope):
                return 0
            case Call("log", (inner,)) if self.is_unit(inner, scope):
                return 0
            case Call("conjugate", (inner,)) | tree.Mean(inner):
                return self.width(inner, scope)
            case Sum():
                return 1 + self.width(e.body, self.bind(e, scope))
            case tree.When(tests, then, otherwise) if all(scope >= set(t.parts) for t in tests):
                return max(self.width(then, scope), self.width(otherwise, scope))
            case tree.Derivative(body, by) if self.width(by, scope) == 0:
                return self.width(body, scope)
            case tree.Along(body, Lambda(_, tree.Pair(speed, by)) as arrows, count):
                inner_scope = self.bind(Sum(arrows, tree.ONE, count), scope)
                if self.width(by, inner_scope) == 0:
                    return 1 + self.width(speed, inner_scope) + self.width(body, scope)
        raise RejectedError(f"{text(e)[:200]} is not local, or may divide by zero")

    def is_unit(self, e: Node, scope: Scope) -> bool:
        """Whether `e` is local, has no sum, and cannot be zero in disguise."""
        if isinstance(e, Mul):
            return all(self.is_unit(factor, scope) for factor in e.factors)
        if isinstance(e, Pow) and squared_modulus(e.base, e.exponent):
            return self.is_unit(e.base.parts[0], scope)
        if isinstance(e, Pow):
            # Roots are kept to the unknown functions, which obey no algebraic relation.
            is_root = isinstance(e.base, Named) and not tree.has(e.exponent, Named)
            is_plain = _is_whole(e.exponent) or is_root
            return is_plain and self.width(e.exponent, scope) == 0 and self.is_unit(e.base, scope)
        # The field refuses to divide by an explicit function that is zero.
        is_explicit = not tree.has(e, Named | tree.Mean)
        is_declared = isinstance(e, Named) and e.meaning in self.nonzero
        return (is_explicit or is_declared) and self.width(e, scope) == 0

    def depth(self, e: Node, scope: Scope) -> int:
        """The w of the locality lemma for products of explicit factors."""
        if isinstance(e, Product):
            return 1 + self.depth(e.body, self.bind(e, scope))
        if isinstance(e, Mul):
            return max(self.depth(factor, scope) for factor in e.factors)
        if isinstance(e, Pow) and _is_whole(e.exponent) and tree.has(e, Product):
            return self.depth(e.base, scope)
        if tree.has(e, Named) or not self.is_unit(e, scope):
            raise RejectedError(f"{text(e)} is not an explicit local factor")
        return 0


def _is_whole(e: Node) -> bool:
    return isinstance(e, Number) and e.denominator == 1


def _is_hole(e: Node) -> bool:
    return isinstance(e, Named) and e.meaning is meaning(HOLE)


def _beside(end: Node, step: int) -> Node:
    """k, from k itself or from k + step."""
    if isinstance(end, Add) and len(end.terms) == 2 and tree.number(step) in end.terms:
        return end.terms[end.terms[0] is tree.number(step)]
    return end


def _factors(e: Node) -> Iterator[Node]:
    if isinstance(e, Mul) or (
        isinstance(e, Pow) and _is_whole(e.exponent) and e.exponent is not tree.ZERO
    ):
        for part in e.parts:
            yield from _factors(part)
    else:
        yield e


def _is_wave(e: Node) -> bool:
    """Whether it is exp(inω) for an integer n."""
    if not (isinstance(e, Call) and e.name == "exp" and isinstance(e.arguments[0], Mul)):
        return False
    (n, rest), *_ = _terms(e.arguments[0])
    return n.q == 1 and rest is Mul((tree.I, OMEGA)) and len(_terms(e.arguments[0])) == 1


def _fill(context: Node, side: Lambda) -> Node:
    if _is_hole(context):
        return tree.applied(side, *context.parts)
    return context.map(lambda part: _fill(part, side))


def _canonical(e: Node, depth: int = 0) -> Node:
    """One tree for all that differ only in bound names, order and brackets. Like terms are added.

    Terms that cancel so need not be local, since they cancel whatever their values are.
    """
    if isinstance(e, Lambda):
        names = tuple(Symbol(f"n{depth + k}", "integer", (), -1) for k in range(len(e.variables)))
        return Lambda(names, _canonical(tree.applied(e, *names), depth + len(names)))
    e = e.map(lambda part: _canonical(part, depth))
    if not isinstance(e, Add | Mul):
        return e
    terms: dict[Node, fmpq] = {}
    for c, term in _terms(e):
        terms[term] = terms.get(term, 0) + c
    return total(sorted((product_of(tree.number(c), term) for term, c in terms.items()), key=text))


def _terms(e: Node) -> list[tuple[fmpq, Node]]:
    """The terms of a sum, each as a number times the rest."""
    if isinstance(e, Add):
        return [pair for term in e.terms for pair in _terms(term)]
    factors, c = [e], fmpq(1)
    while nested := next((f for f in factors if isinstance(f, Mul | Number)), None):
        factors.remove(nested)
        factors += nested.parts
        c *= nested.value if isinstance(nested, Number) else 1
    if len(factors) == 1 and isinstance(factors[0], Add):
        return [(c * d, term) for d, term in _terms(factors[0])]
    return [(c, product_of(*sorted(factors, key=text)))]
