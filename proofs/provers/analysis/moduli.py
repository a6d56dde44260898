"""Inequalities with moduli and parts of complex numbers, by squaring.

SymPy proposes real formulas for Re u, Im u and |u|², and the field checks them. What is left is a
polynomial in moduli v with v² = Q. Then α + βv is not negative if α and β are not; or if α is not
and α² ≥ β²Q; or if β is not and β²Q ≥ α². Each of these has one modulus fewer.
"""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.boxes import Box
from beltrami.proofs.provers.analysis.inequalities import Prover
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import INFINITY, ZERO, Call, I, Node, Relation, Symbol, call
from sympy import Expr

from beltrami.errors import UnsupportedError

MOST_MODULI = 4
# A variable for a modulus, and its square.
Modulus = tuple[Node, Node]


def is_complex(e: Node) -> bool:
    return any(
        u is I or (isinstance(u, Call) and u.name in ("conjugate", "re", "im"))
        for u in tree.nodes(e)
    )


def squared(setting: Setting, relation: Relation) -> bool:
    """Whether the field shows |u| < r, or |u| ≤ r, by the squares."""
    small, large = relation.parts if "<" in relation.sign else relation.parts[::-1]
    if not (isinstance(small, Call) and small.name == "Abs"):
        return False
    sign = ">" if relation.is_strict else ">="
    tests = Relation(">=", large, ZERO), Relation(sign, large**2, small**2)
    return all(exact.prove(setting.narrowed({}), test, {}) for test in tests)


class Squares:
    def __init__(self, box: Box, prover: Prover) -> None:
        self.box, self.prover = box, prover
        self.moduli: list[Modulus] = []

    def shows(self, relation: Relation) -> bool:
        small, large = relation.parts if "<" in relation.sign else relation.parts[::-1]
        excess = self._real(self._named(large)) - self._real(self._named(small))
        return self._is_above_zero(excess, self.moduli, strict=relation.is_strict)

    @property
    def _wide(self) -> Box:
        box = self.box
        for v, _ in self.moduli:
            box = box.narrowed(v, -INFINITY, INFINITY)
        return box

    def _named(self, e: Node) -> Node:
        """With a variable for each modulus, and real formulas for the other parts."""
        e = e.map(self._named)
        match e:
            case Call("re" | "im", _):
                return self._real(e)
            case Call("Abs", (u,)):
                square = u * call("conjugate", u) if is_complex(u) else self._real(u) ** 2
                return self._root(self._real(square))
            case Call("sqrt", (u,)) if not self.prover.calculus.is_smooth(e, self._wide):
                if self._is_above_zero(square := self._real(u), list(self.moduli), strict=False):
                    return self._root(square)
        return e

    def _root(self, square: Node) -> Node:
        known = next((v for v, other in self.moduli if other is square), None)
        if known is None:
            if len(self.moduli) == MOST_MODULI:
                raise UnsupportedError("it has too many moduli")
            known = Symbol(f"m{len(self.moduli)}", "real", (), 0)
            self.moduli.append((known, square))
        return known

    def _real(self, e: Node) -> Node:
        calculus, box = self.prover.calculus, self._wide
        found = calculus.checked(_real_part, e, box) if is_complex(e) else e
        if found is None or not calculus.is_smooth(found, box):
            raise UnsupportedError("it is not shown to be real and smooth")
        return found

    def _is_above_zero(self, f: Node, moduli: Sequence[Modulus], *, strict: bool) -> bool:
        if not moduli:
            return bool(self.prover.argument(Relation(">" if strict else ">=", f, ZERO), self.box))
        (*others, (v, square)), box = moduli, self._wide

        def shows(g: Node, *, strict: bool = strict) -> bool:
            return self._is_above_zero(g, others, strict=strict)

        if v not in f.free:
            return shows(f)
        found = box.proposed(_divided, f, v, square)
        if not found or not all(self.prover.calculus.is_smooth(u, box) for u in found):
            return False
        alpha, beta, quotient = found
        if v in alpha.free | beta.free or not box.same(
            f, alpha + beta * v + quotient * (v**2 - square)
        ):
            return False
        gap = alpha**2 - beta**2 * square
        if shows(alpha) and (shows(beta, strict=False) or shows(gap)):
            return True
        return shows(beta, strict=False) and shows(-gap)


def _real_part(e: Expr) -> Expr:
    waves = e.replace(
        lambda u: u.is_Function and u.args[0].has(sp.I) and not u.has(sp.log), _with_exp
    )
    return sp.expand(sp.expand_complex(sp.powsimp(sp.expand(waves))), trig=False).as_real_imag()[0]


def _with_exp(u: Expr) -> Expr:
    return u.rewrite(sp.exp) if u.func in (sp.sin, sp.cos, sp.sinh, sp.cosh) else u


def _divided(f: Expr, v: Expr, square: Expr) -> list[Expr]:
    quotient, rest = sp.div(sp.Poly(f, v), sp.Poly(v**2 - square, v))
    return [rest.nth(0), rest.nth(1), quotient.as_expr()]
