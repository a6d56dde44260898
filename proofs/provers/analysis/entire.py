"""Integrals between complex limits.

An entire integrand has the difference of an entire antiderivative, which SymPy proposes and the
field checks. A path to ∞ is horizontal, so it is moved to start at 0.
"""

from __future__ import annotations

import sympy as sp
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.boxes import at, proposed
from beltrami.proofs.provers.analysis.integers import require_regular
from beltrami.proofs.provers.analysis.smooth import whole_exponent
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.terms import REFUSAL, require
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ZERO, Node, Relation, Symbol
from beltrami.symbolic.points.domains import Disc

from beltrami.errors import UnsupportedError

Z, T = Symbol("z", "complex", (), 8), Symbol("t", "real", (), 8)
# Other functions have poles that the table does not list, as the tangent has.
ENTIRE = ("exp", "sin", "cos", "sinh", "cosh", "erf", "erfc", "erfi", "Si", "sinc")


def value(setting: Setting, e: tree.Integral) -> Node:
    require(not tree.infinite(e.low) and not tree.has(e.body, tree.Over))
    if tree.infinite(e.high):
        require(e.low is not ZERO and _is_entire(e.body, e.variable))
        return tree.Integral(tree.Lambda((T,), at(e.body, e.variable, e.low + T)), ZERO, e.high)
    f = at(e.body, e.variable, Z)
    require(_is_entire(f, Z))
    for g in proposed(lambda u, z: [sp.integrate(u, z, conds="none")], f, Z):
        wider = setting.narrowed({Z: Disc()})
        if _is_entire(g, Z) and exact.holds(wider, Relation("==", tree.Derivative(g, Z), f), {}):
            require_regular(wider)
            return at(g, Z, e.high) - at(g, Z, e.low)
    raise UnsupportedError(REFUSAL)


def _is_entire(e: Node, z: Node) -> bool:
    if z not in e.free or e is z:
        return True
    if isinstance(e, tree.Pow):
        n = whole_exponent(e)
        is_fit = e.base is tree.Constant("E") or (n is not None and n >= 0)
    else:
        is_fit = isinstance(e, tree.Add | tree.Mul) or (
            isinstance(e, tree.Call) and e.name in ENTIRE
        )
    return is_fit and all(_is_entire(part, z) for part in e.parts)
