"""A family such as Legendre's is known by its recurrence in the order n, and its first two members.

So f(n, z) = G(n) from the least n on, if G satisfies that recurrence, and they agree twice.
"""

from __future__ import annotations

from beltrami.proofs.provers.analysis import laws
from beltrami.proofs.provers.analysis.boxes import at, replaced
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import Call, Node, Relation
from beltrami.symbolic.points.domains import Integers


def proves(setting: Setting, relation: Relation) -> bool:
    return any(
        _proves(setting, f, g)
        for f, g in (relation.parts, relation.parts[::-1])
        if isinstance(f, Call) and record(f.name).lowering and not f.name.startswith("hyper")
    )


def _proves(setting: Setting, f: Call, g: Node) -> bool:
    n, z = f.arguments
    span = setting.where.get(n)
    if not (isinstance(span, Integers) and isinstance(span.low, int)) or n in z.free:
        return False
    above = Call(f.name, (n + 2, z))
    law = instance(above, record(f.name).lowering)
    lower = (e for e in tree.nodes(law) if isinstance(e, Call) and e.name == f.name and n in e.free)
    step = Relation(
        "==", at(g, n, n + 2), replaced(law, {e: at(g, n, e.arguments[0]) for e in lower})
    )
    starts = (
        Relation("==", at(f, n, tree.number(k)), at(g, n, tree.number(k)))
        for k in (span.low, span.low + 1)
    )
    own = Setting(setting.where, [r for r in setting.assume if n not in r.free])
    return all(laws.proof(own, r) is not None for r in (*starts, step))
