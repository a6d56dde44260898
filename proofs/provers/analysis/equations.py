"""A hypergeometric function is known by its differential equation and its value at 0.

With θ = z·d/dz, the function F(a; b; z) is the only solution of θ(θ + b − 1)g = z·Π(θ + a)g that is
analytic at 0 and is 1 there, if Re b > 0: the equation fixes each Taylor coefficient by the one
before. So F = g on a disc about 0 on which both are analytic. For that, nothing in them that moves
with z may have a pole, and the arguments of their roots and functions must avoid the cuts.
"""

from __future__ import annotations

from functools import reduce

from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis import laws
from beltrami.proofs.provers.analysis.boxes import at
from beltrami.proofs.provers.analysis.smooth import whole_exponent
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import ONE, ZERO, Call, Node, Relation, Symbol, call
from beltrami.symbolic.points.domains import Disc, Where

KINDS = ("hyper_0_1", "hyper_1_1", "hyper_2_1")


def proves(where: Where, relation: Relation) -> bool:
    return any(
        _proves(where, f, g)
        for f, g in (relation.parts, relation.parts[::-1])
        if isinstance(f, Call) and f.name in KINDS
    )


def _proves(where: Where, f: Call, g: Node) -> bool:
    *upper, lower, z = f.arguments
    if not isinstance(where.get(z), Disc) or any(z in a.free for a in (*upper, lower)):
        return False
    if not all(_is_analytic(u, z, where) for u in (f, g)):
        return False

    def theta_plus(u: Node, a: Node) -> Node:
        return z * tree.Derivative(u, z) + a * u

    left = theta_plus(theta_plus(g, lower - ONE), ZERO)
    equation = Relation("==", left, z * reduce(theta_plus, upper, g))
    start = Relation("==", at(g, z, ZERO), ONE)
    return all(laws.proof(Setting(where), r) is not None for r in (start, equation))


def _is_analytic(e: Node, z: Node, where: Where) -> bool:
    """In z, and continuous in the other variables."""

    def is_right_of_zero(u: Node) -> bool:
        """A sum whose terms are outweighed by a positive one is so, as is a positive number."""
        setting = Setting(where)
        if exact.holds(setting, Relation(">", call("re", u), ZERO), {}):
            return True
        start = at(u, z, ZERO)
        is_small = Relation("<", call("Abs", u - start) ** 2, start**2)
        return start is not u and is_right_of_zero(start) and exact.holds(setting, is_small, {})

    if not all(_is_analytic(part, z, where) for part in e.parts):
        return False
    match e:
        case tree.Pow(base, _):
            n = whole_exponent(e)
            return (n is not None and n >= 0) or is_right_of_zero(base)
        case Call(name, _) if name in KINDS:
            function = record(name)
            texts = [*function.provided, *(cut.formula("z") for cut in function.cuts)]
            return all(is_right_of_zero(instance(e, text)) for text in texts)
        case Call(name, _):
            return name in ("exp", "sin", "cos", "sinh", "cosh")
    return isinstance(e, tree.Number | tree.Constant | tree.Add | tree.Mul | Symbol)
