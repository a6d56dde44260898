"""The limit of a sequence with sums up to n, as the series of its steps, which has none of them."""

from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import INFINITY, ONE, ZERO, Lambda, Node

# How many terms of each sum go before the series.
HEAD = 16


def as_series(e: tree.Limit) -> Node | None:
    """None unless it has such a sum, and is linear in them with fixed coefficients."""
    (n,), body = e.function.variables, e.function.body
    sums = [u for u in tree.nodes(body) if isinstance(u, tree.Sum) and u.high is n]
    lows = [u.low.numerator for u in sums if isinstance(u.low, tree.Number)]
    if e.end is not INFINITY or not sums or len(lows) < len(sums):
        return None
    if (step := _step(body, n)) is None:
        return None
    start = tree.number(max(0, *lows) + HEAD)
    return tree.applied(e.function, start) + tree.Sum(Lambda((n,), step), start, INFINITY)


def _step(e: Node, n: Node) -> Node | None:
    """Its value at n + 1, less that at n."""
    if n not in e.free:
        return ZERO
    if not tree.has(e, tree.Over):
        return tree.substituted(e, {n: n + ONE}) - e
    if isinstance(e, tree.Sum) and e.high is n and n not in e.function.free | e.low.free:
        return tree.applied(e.function, n + ONE)
    moving = [part for part in e.parts if n in part.free]
    if not (isinstance(e, tree.Add) or (isinstance(e, tree.Mul) and len(moving) == 1)):
        return None
    steps = {part: step for part in moving if (step := _step(part, n)) is not None}
    if len(steps) < len(set(moving)):
        return None
    return e.map(lambda part: steps.get(part, ZERO if isinstance(e, tree.Add) else part))
