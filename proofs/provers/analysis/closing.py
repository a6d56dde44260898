"""Putting closed forms for the sums, products and integrals in a formula, from the inside out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis import entire, quadrants
from beltrami.proofs.provers.analysis.boxes import at
from beltrami.proofs.provers.analysis.ratios import Ratios
from beltrami.proofs.provers.analysis.series import Powers
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.terms import REFUSAL, require
from beltrami.symbolic.exact.wholeness import is_whole
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.language.tree import INFINITY, ONE, ZERO, Node, Relation, Symbol
from beltrami.symbolic.points.domains import Integers

from beltrami.errors import UnsupportedError

PLAIN = Relation | tree.Add | tree.Mul | tree.Pow | tree.Call
Way = tuple[str, Callable[[], Node]]


def closed(setting: Setting, e: Node, names: list[str]) -> Node:
    """What is under a derivative or a condition stays. `names` gets those of the arguments."""
    if isinstance(e, PLAIN):
        return e.map(lambda part: closed(setting, part, names))
    if not isinstance(e, tree.Over) or _is_known(setting, e):
        return e
    for name, attempt in _ways(setting, e, names):
        with suppress(UnsupportedError, ArithmeticError):
            found = attempt()
            names.append(name)
            return found
    return e


def _is_known(setting: Setting, e: Node) -> bool:
    with suppress(UnsupportedError, ArithmeticError):
        setting.narrowed({}).value(e)
        return True
    return False


def _if_known(setting: Setting, e: Node) -> Node:
    require(_is_known(setting, e))
    return e


def _ways(setting: Setting, e: tree.Over, names: list[str]) -> Iterator[Way]:
    if isinstance(e, tree.Integral):
        yield "an entire antiderivative", lambda: entire.value(setting, e)
        yield "a substitution", lambda: _if_known(setting, quadrants.value(setting, e))
        return
    count = e.high - e.low + ONE
    if not _is_whole(setting, e.low) or not (e.high is INFINITY or _is_natural(setting, count)):
        return
    k = tree.fresh(Symbol("k", "integer", (), 7), [*setting.where, *e.free])
    wider = setting.narrowed({k: Integers(0, INFINITY)})
    term = closed(wider, at(e.body, e.variable, k + e.low), names)
    powers = Powers(wider, k)

    def ratios(skipped: int = 0) -> Ratios:
        return Ratios(wider.narrowed({}), k, at(term, k, k + skipped))

    if e.high is not INFINITY:
        yield "a multiplication theorem", lambda: _spread(wider, type(e).__name__, term, k, count)
    if isinstance(e, tree.Product) and e.high is INFINITY:
        yield "Euler's product for Γ", lambda: ratios().infinite_product()
    elif isinstance(e, tree.Product):
        yield "rising factorials", lambda: ratios().finite_product(count)
    elif e.high is INFINITY:
        yield "partial fractions", lambda: powers.infinite(term)
        yield "partial fractions", lambda: powers.alternating(term)
        yield "a hypergeometric series", lambda: ratios().series()
        yield "a hypergeometric series", lambda: at(term, k, ZERO) + ratios(1).series()
    else:
        yield "a geometric sum", lambda: ratios().geometric(count)
        # From its other end, a sum over z − k needs no reflection.
        for each in sorted((term, at(term, k, count - ONE - k)), key=lambda u: _falls(wider, u, k)):
            yield "partial fractions", partial(powers.finite, each, count)


def _spread(setting: Setting, kind: str, term: Node, k: Node, count: Node) -> Node:
    """For a function whose last argument goes from z to z + 1 in equal steps."""
    if not (isinstance(term, tree.Call) and record(term.name).spread[:1] == (kind,)):
        raise UnsupportedError(REFUSAL)
    function, first = record(term.name), at(term, k, ZERO)
    *others, z = term.arguments
    tests = Relation("==", z, first.parts[-1] + k / count), Relation(">", count, ZERO)
    require(all(exact.holds(setting.narrowed({}), test, {}) for test in tests))
    require(not any(k in u.free for u in others))
    names = dict(zip((*function.arguments, "N"), (*first.parts, count), strict=True))
    return Parser(names).expression(function.spread[1])


def _falls(setting: Setting, term: Node, k: Node) -> bool:
    bases = (e.base for e in tree.nodes(term) if isinstance(e, tree.Pow) and k in e.base.free)
    with suppress(UnsupportedError, ArithmeticError):
        steps = (setting.narrowed({}).value(at(u, k, k + 1) - u).collected() for u in bases)
        return any((step.rational or 0) < 0 for step in steps)
    return False


def _is_whole(setting: Setting, e: Node) -> bool:
    return not tree.infinite(e) and is_whole(setting.field, setting.value(e).collected())


def _is_natural(setting: Setting, count: Node) -> bool:
    is_long = Relation(">=", count, ZERO)
    return _is_whole(setting, count) and exact.holds(setting.narrowed({}), is_long, {})
