"""A hypergeometric function in elementary terms, by the differential equation that both satisfy.

SymPy proposes g(t) for F(a; b; t²). With θ = (t/2)·d/dt, F is the only even solution of
θ·Π(θ + b − 1)g = t²·Π(θ + a)g that is analytic at 0 and is 1 there. The two agree everywhere if g
has no cuts but those of F, and takes its values on them from the same side. That is so if each of
its functions is entire, or is cut only where 1 − t, 1 + t or 1 − t² is negative.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

import sympy as sp
from beltrami.proofs.provers.analysis.boxes import at, proposed
from beltrami.proofs.provers.analysis.integers import require_regular
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.terms import Terms
from beltrami.symbolic.functions import grouped, record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Call, Node, Symbol, call
from beltrami.symbolic.points.domains import Disc
from flint import fmpq
from sympy import Expr

from beltrami.errors import UnsupportedError

T, MOST_UPPER = Symbol("t", "complex", (), 7), 3


def elementary(setting: Setting, calls: Sequence[Call]) -> dict[Node, Node]:
    found: dict[Node, Node] = {}
    for e in (e for e in calls if record(e.name).poles and e.name.startswith("hyper_")):
        p, (*parameters, z) = grouped(e.name) or 0, e.arguments
        if p > min(MOST_UPPER, len(parameters) - p + 1):
            continue
        for g in proposed(_expanded, T, tree.number(p), *parameters):
            with suppress(UnsupportedError, ArithmeticError):
                if _solves(setting.narrowed({T: Disc()}), g, parameters[:p], parameters[p:]):
                    found[e] = at(g, T, _root(setting, z))
    return found


def _expanded(t: Expr, p: Expr, *parameters: Expr) -> list[Expr]:
    x = sp.Dummy(positive=True)
    g = sp.hyperexpand(sp.hyper(parameters[: int(p)], parameters[int(p) :], x**2))
    return [g.replace(sp.exp_polar, sp.exp).xreplace({x: t})]


def _root(setting: Setting, z: Node) -> Node:
    """Either square root will do, so a square is taken out as it stands."""
    field = setting.field
    ((monomial, c),) = setting.value(z).collected().terms.items()
    halves = Element(field, {frozenset((f, k // 2) for f, k in monomial if k // 2): fmpq(1)})
    rest = Element(field, {frozenset((f, 1) for f, k in monomial if k % 2): c})
    return field.formula(halves) * call("sqrt", field.formula(rest))


def _solves(setting: Setting, formula: Node, upper: Sequence[Node], lower: Sequence[Node]) -> bool:
    field, t = setting.field, setting.value(T)
    terms, g, zero = (
        Terms(setting.interpret, t),
        setting.value(formula).collected(),
        field.constant(0),
    )
    if not g.terms or not _has_the_same_cuts(terms, g, is_entire=len(upper) <= len(lower)):
        return False

    def theta_plus(u: Element, a: Element) -> Element:
        return (t * terms.slope(u) * field.constant(fmpq(1, 2)) + a * u).collected()

    left = reduce(theta_plus, [zero, *(setting.value(b - 1) for b in lower)], g)
    right = t**2 * reduce(theta_plus, map(setting.value, upper), g)
    order = terms.pole_at_zero(g)
    *poles, start = (terms.taylor(g * t**order, zero, k) for k in range(order + 1))
    gaps = [left - right, terms.at(g, -t) - g, start - terms.one, *poles]
    require_regular(setting)
    return not any(gap.collected().terms for gap in gaps)


def _has_the_same_cuts(terms: Terms, g: Element, *, is_entire: bool) -> bool:
    field, t, one = terms.field, terms.variable, terms.one
    cuts = [] if is_entire else [u.collected() for u in (one - t, one + t, one - t**2)]
    allowed = t.factors.union(*(u.factors for u in cuts))

    def is_analytic(u: Element, poles: set[int]) -> bool:
        below = {f for monomial in u.terms for f, k in monomial if k < 0} - poles
        divisors = (h for f in below for h in field.degrees[f] if terms.moves(h))
        has_no_zero = all(field.atoms[h].head == "exp" for h in divisors)
        is_product = all(terms.is_fixed(field.factor(f)) for f in below if field.weights[f])
        return has_no_zero and is_product and all(map(is_regular, u.generators))

    def is_regular(h: int) -> bool:
        if h == terms.x or not terms.moves(h):
            return True
        atom = field.atoms[h]
        if not atom.is_function or not record(atom.head).holomorphic:
            return False
        *others, z = atom.arguments
        distances = field.cut_distances(atom)
        is_cut_alike = all(any(d.terms == u.terms for u in cuts) for d in distances)
        has_no_pole = bool(distances) or record(atom.head).is_entire
        return (
            is_cut_alike
            and has_no_pole
            and all(map(terms.is_fixed, others))
            and is_analytic(z, set())
        )

    return is_analytic(g, allowed)
