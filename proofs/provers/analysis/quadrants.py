"""Integrals of functions of sin x and cos x, over whole quarters of a turn.

On each quarter, sin x = ±√u and cos x = ±√(1 − u) for 0 < u < 1, and |dx| = du/(2√u·√(1 − u)).
"""

from __future__ import annotations

from typing import Any

from beltrami.proofs.provers.analysis.boxes import replaced
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.terms import require
from beltrami.symbolic.functions.record import whole
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ONE, PI, ZERO, Node, Symbol, call

U = Symbol("u", "real", (), 8)
# The signs of the sine and the cosine.
QUARTERS = ((1, 1), (1, -1), (-1, -1), (-1, 1))


def value(setting: Setting, e: tree.Integral) -> Node:
    require(
        not any(map(tree.infinite, (e.low, e.high)))
        and not tree.has(e.body, tree.Lambda | tree.Derivative)
    )
    ends: Any = [whole(setting.value(end * 2 / PI).collected().rational) for end in (e.low, e.high)]
    require(None not in ends and 0 < ends[1] - ends[0] <= len(QUARTERS))
    roots, parts = (call("sqrt", U), call("sqrt", ONE - U)), []
    for k in range(*ends):
        sin, cos = (root * sign for root, sign in zip(roots, QUARTERS[k % 4], strict=True))
        images = {
            "sin": sin,
            "cos": cos,
            "tan": sin / cos,
            "cot": cos / sin,
            "sec": ONE / cos,
            "csc": ONE / sin,
        }
        f = replaced(e.body, {call(name, e.variable): image for name, image in images.items()})
        require(e.variable not in f.free)
        parts.append(tree.Integral(tree.Lambda((U,), f / (roots[0] * roots[1] * 2)), ZERO, ONE))
    return tree.Add(tuple(parts))
