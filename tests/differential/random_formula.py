"""A formula of the tests' own: its text for the checker, and its value by mpmath alone."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from mpmath import mp
from random_arithmetic import DOUBLES, Diverges, Undefined, Unsure, apply, clean, finer, real, whole

COMPLEX, INTEGER = ("z", "w"), ("n", "m")  # other variables are real
CONSTANTS = {"I": "j", "pi": "pi", "E": "e", "EulerGamma": "euler"}


@dataclass(frozen=True)
class Formula:
    """`meaning` is the text again, but for integrals and series that are known by construction.

    These stand as `converges(margin, value)`, which diverges unless the margin is positive, or as
    `converges_inside(margin, value)`, of which nothing is said where the margin is 0.
    """

    text: str
    meaning: str = ""

    def value(self, point, precision):
        """The value at a point, which maps names to exact text such as "1/2 - 3*I/4"."""
        numbers = {name: number(text, precision) for name, text in point.items()}
        with mp.workprec(precision.bits):
            return evaluate(parse(self.meaning or self.text), numbers, precision)


@lru_cache(maxsize=20_000)
def number(text, precision):
    with mp.workprec(precision.bits):
        return evaluate(parse(text), {}, precision)


@lru_cache(maxsize=5_000)
def parse(text):
    """A tree: a whole number, a name, or a tuple of a head and its arguments."""
    return _tree(ast.parse(text.strip().replace("^", "**"), mode="eval").body)


def _tree(node):
    match node:
        case ast.Name(name):
            return name
        case ast.BinOp(left, operator, right):
            return type(operator).__name__, _tree(left), _tree(right)
        case ast.Constant(int(value)):
            return value
        case ast.Call(ast.Name(name), arguments):
            return name, *map(_tree, arguments)
        case ast.UnaryOp(ast.USub(), operand):
            return "USub", _tree(operand)
        case ast.Tuple(items):
            return "Tuple", *map(_tree, items)
    raise SyntaxError(f"cannot read {ast.unparse(node)}")


def evaluate(tree, at, p):
    if type(tree) is tuple:
        head = tree[0]
        if head in BINDERS:
            return clean(BINDERS[head](at, p, *tree[1:]), p)
        return apply(head, [evaluate(branch, at, p) for branch in tree[1:]], p)
    if type(tree) is int:
        if tree >= 1 << p.bits // 2:
            raise Unsure
        return p.context.mpf(tree)
    return at[tree] if tree in at else +getattr(p.context, CONSTANTS[tree])


def _slope(body, name, direction, at, p):
    """A central difference, if the two one-sided ones agree."""
    inner, h = finer(p), p.step
    with mp.workprec(inner.bits):
        try:
            before, here, after = (
                evaluate(body, at | {name: at[name] + j * h * direction}, inner) for j in (-1, 0, 1)
            )
        except (Undefined, Diverges) as error:
            raise Unsure from error
        slope = (after - before) / (2 * h)
        if abs(after - 2 * here + before) > h * p.slack * (1 + abs(slope)):
            raise Unsure
        return slope


def _diff(at, p, body, by, *others):
    if others:
        return _diff(at, p, ("diff", body, by), *others)
    name, turn = (by[1], 1j) if type(by) is tuple else (by, -1j)
    along = _slope(body, name, 1, at, p)
    if name not in COMPLEX:
        return along
    return (along + turn * _slope(body, name, 1j, at, p)) / 2


def _kinks(tree):
    """The formulas at whose zeros the tree has a kink."""
    if type(tree) is tuple:
        if tree[0] in ("Abs", "sign"):
            yield tree[1]
        if tree[0] in ("Max", "Min"):
            yield "Sub", *tree[1:]
        for branch in tree[1:]:
            yield from _kinks(branch)


def _integral(at, p, body, limits):
    """For polynomials of degree up to 5 between kinks, where the kinks' formulas are linear."""
    _, name, *ends = limits
    start, end = (real(evaluate(limit, at, p)) for limit in ends)
    if start == end:
        return 0 * start
    cuts = {start, end}
    for kink in _kinks(body):
        first, last = (real(evaluate(kink, at | {name: t}, p)) for t in (start, end))
        if first * last < 0:
            cuts.add(start + (end - start) * first / (first - last))
    # Gauss's rule with three nodes is exact for these, and costs a fraction of mpmath's quad.
    node, total = p.context.sqrt(p.context.mpf(3) / 5), 0
    for a, b in pairwise(sorted(cuts, reverse=end < start)):
        for offset, weight in ((-node, 5), (0, 8), (node, 5)):
            try:
                height = evaluate(body, at | {name: (a + b + offset * (b - a)) / 2}, p)
            except Undefined as error:
                raise Unsure from error
            total += height * weight * (b - a) / 18
    return total


def _terms(at, p, body, limits):
    _, name, *ends = limits
    low, high = (whole(evaluate(limit, at, p), most=60) for limit in ends)
    if high < low - 1:
        raise Unsure
    return [evaluate(body, at | {name: p.context.mpf(k)}, p) for k in range(low, high + 1)]


def _sum(at, p, body, limits):
    return sum(_terms(at, p, body, limits), p.context.zero)


def _product(at, p, body, limits):
    total = p.context.one
    for term in _terms(at, p, body, limits):
        total = apply("Mult", [total, term], p)
    return total


def _converges_inside(at, p, margin, value):
    room = real(evaluate(margin, at, p))
    if room < 0:
        raise Diverges
    if room == 0:
        raise Unsure
    return evaluate(value, at, p)


def _converges(at, p, margin, value):
    """Divergence on the very edge counts only at integers: elsewhere the edge is no open set."""
    if all(name in INTEGER for name in at) and evaluate(margin, at, p) == 0:
        raise Diverges
    return _converges_inside(at, p, margin, value)


BINDERS = {
    "diff": _diff,
    "Integral": _integral,
    "Sum": _sum,
    "Product": _product,
    "converges": _converges,
    "converges_inside": _converges_inside,
}


@dataclass(frozen=True)
class Relation:
    left: Formula
    sign: str
    right: Formula

    @property
    def text(self):
        return f"{self.left.text} {self.sign} {self.right.text}"

    def outcome(self, point, p):
        """One of "holds", "fails", "diverges" (on one side only), "undefined" and "unsure"."""
        sides = []
        try:
            for side in (self.left, self.right):
                try:
                    sides.append(side.value(point, p))
                except Diverges:
                    continue
            if len(sides) < 2:
                return "diverges" if sides else "unsure"
            with mp.workprec(p.bits):
                gap = clean(sides[0] - sides[1], p)
        except Undefined:
            return "undefined"
        except Unsure:
            return "unsure"
        if p is DOUBLES and abs(gap) < 1e-6 * (1 + abs(sides[0])):
            gap = 0
        order = "!" if gap.imag else "=" if not gap else "<" if gap < 0 else ">"
        return "holds" if order in self.sign else "fails"


def relation(text):
    sign = next(sign for sign in ("==", "<=", ">=", "<", ">") if sign in text)
    left, right = text.split(sign)
    return Relation(Formula(left.strip()), sign, Formula(right.strip()))
