"""Equations between sums of angles and logarithms of numbers, such as Machin's formula for π.

If exp(c·d) = 1, then c·d is a multiple of 2πi, and so d = 0 if |c·d| < 1. The field finds the
exponential of such a sum, for a whole or imaginary c that clears its denominators.
"""

from __future__ import annotations

from beltrami.proofs.provers.analysis import enclosures, laws
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ONE, Relation, call, number

FACTORS = (2, 4, 8, 12, 24)


def proves(relation: Relation) -> bool:
    gap = relation.left - relation.right
    if gap.free or not enclosures.compares(Relation("<", call("Abs", gap) * max(FACTORS), ONE)):
        return False
    setting = Setting()
    rest = setting.field.formula(laws.rewritten(setting, setting.value(gap)).collected())
    setting.require_sound()
    if not any(isinstance(e, tree.Call) and e.name == "log" for e in tree.nodes(rest)):
        return False
    multiples = (rest * number(n) * unit for n in FACTORS for unit in (tree.I, ONE))
    return any(laws.proves(Setting(), Relation("==", call("exp", d), ONE)) for d in multiples)
