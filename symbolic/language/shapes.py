"""The shape of a formula: its rows and columns, as polynomials in the sizes. A number is 1 × 1."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import ONE, ZERO, Add, Mul, Node, Number, Pow, Symbol
from flint import fmpq

from beltrami.errors import BeltramiError

MAX_SIZE = 200
# The functions that act on each entry of a matrix.
ENTRYWISE = ("conjugate", "re", "im")
Polynomial = dict[tuple[Symbol, ...], fmpq]


class Shape(NamedTuple):
    rows: Node
    columns: Node

    def __str__(self) -> str:
        sides = (f"({text(n)})" if isinstance(n, Add) else text(n) for n in self)
        return " × ".join(sides)

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)


NUMBER = Shape(ONE, ONE)


def _polynomial(e: Node) -> Polynomial:
    match e:
        case Number():
            return {(): e.value}
        case Symbol(_, "integer"):
            return {(e,): fmpq(1)}
        case forms.Short():
            return _polynomial(e.body)
        case Add(terms):
            return _gathered(pair for term in terms for pair in _polynomial(term).items())
        case Mul(factors):
            return reduce(_times, map(_polynomial, factors))
        case Pow(Number() as base, tree.MINUS_ONE):
            return {(): 1 / base.value}
        case Pow(base, Number(n, 1)) if 0 < n < 4:
            return reduce(_times, [_polynomial(base)] * n)
    raise BeltramiError(f"{text(e)[:60]} cannot be a size: it must be made of integer variables")


def _gathered(terms: Iterable[tuple[tuple[Symbol, ...], fmpq]]) -> Polynomial:
    total: Counter[tuple[Symbol, ...]] = Counter()
    for monomial, c in terms:
        total[tuple(sorted(monomial, key=repr))] += c
    if len(total) > 100:
        raise BeltramiError("a size has too many terms")
    return {monomial: c for monomial, c in total.items() if c}


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    return _gathered((a + b, c * d) for a, c in p.items() for b, d in q.items())


@lru_cache(maxsize=4096)
def normal(e: Node) -> Node:
    """One tree for all ways of writing a polynomial in integer variables."""
    terms = []
    for monomial, c in sorted(_polynomial(e).items(), key=lambda t: (-len(t[0]), repr(t[0]))):
        factors = monomial if c == 1 and monomial else (tree.number(c), *monomial)
        terms.append(Mul(factors) if len(factors) > 1 else factors[0])
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def size(e: Node) -> Node:
    n = normal(e)
    if isinstance(n, Number) and not (n.denominator == 1 and 1 <= n.numerator <= MAX_SIZE):
        raise BeltramiError(f"a size must be a whole number from 1 to {MAX_SIZE}, not {text(n)}")
    return n


def described(e: Node) -> str:
    written, form = text(e), shape(e)
    short = written if len(written) < 60 else f"{written[:57]}…"
    return f"{short} is a number" if form == NUMBER else f"{short} is {form}"


def _misfit(action: str, a: Node, b: Node) -> BeltramiError:
    return BeltramiError(f"the shapes do not fit {action}: {described(a)}, and {described(b)}")


def require_number(e: Node, role: str) -> None:
    if shape(e) != NUMBER:
        raise BeltramiError(f"{role} must be a number, but {described(e)}")


def _square(e: Node, role: str) -> Shape:
    if (form := shape(e)).rows is not form.columns:
        raise BeltramiError(f"{role} needs a square matrix, but {described(e)}")
    return form


def common(parts: Sequence[Node], action: str) -> Shape:
    """The shape of things that must have the same one. A plain 0 or O-term fits any."""
    shaped = [x for x in parts if x is not ZERO and not isinstance(x, forms.Order)]
    first, *others = shaped or [ZERO]
    for other in others:
        if shape(other) != shape(first):
            raise _misfit(action, first, other)
    return shape(first)


@lru_cache(maxsize=1 << 15)
def shape(e: Node) -> Shape:
    """Raises an error that gives both shapes, where two do not fit."""
    match e:
        case forms.Array() | forms.Quantity() | forms.Table():
            return Shape(e.rows, e.columns)
        case Add(terms):
            return common(terms, "in a sum")
        case Mul(factors):
            return _of_product(factors)
        case Pow(base, exponent):
            require_number(exponent, "an exponent")
            return _square(base, "a power")
        case tree.Call(name, (argument,)) if name in ENTRYWISE:
            return shape(argument)
        case tree.Call(name, arguments) | forms.Applied(forms.Unknown(name), arguments):
            for argument in arguments:
                require_number(argument, f"an argument of {name.split('_')[0]}")
        case forms.Operation(name, arguments):
            return _of_operation(name, arguments)
        case forms.Cell():
            _check_cell(e)
        case forms.Blocks():
            heights, widths = block_sizes(e)
            return Shape(size(Add(heights)), size(Add(widths)))
        case tree.Relation():
            return _of_relation(e)
        case _:
            return _of_operator(e)
    return NUMBER


def _of_operator(e: Node) -> Shape:
    match e:
        case tree.Over():
            for end in (e.low, e.high):
                require_number(end, "a limit")
            if isinstance(e, tree.Product):
                require_number(e.body, "a factor of Product")
            return shape(e.body)
        case tree.Limit(function) | forms.Subs(function):
            return shape(function.body)
        case forms.Short(_, _, body) | forms.Repeated(body) | forms.Order(body):
            return shape(body)
        case tree.When(_, then, otherwise):
            return common([x for x in (then, otherwise) if x is not UNDEFINED], "in Piecewise")
        case tree.Derivative(body, by):
            top, bottom = shape(body), shape(by)
            if NUMBER in (top, bottom):
                return bottom if top == NUMBER else top
            if top.columns is not ONE or bottom.columns is not ONE:
                raise _misfit("in a derivative", body, by)
            return Shape(top.rows, bottom.rows)
    return NUMBER


# The value of a Piecewise where none of its conditions holds.
UNDEFINED = Pow(ZERO, tree.MINUS_ONE)


def _of_product(factors: Sequence[Node]) -> Shape:
    """From left to right, where a 1 × 1 result is a number."""
    so_far = NUMBER
    for k, factor in enumerate(factors):
        if NUMBER in (so_far, form := shape(factor)):
            so_far = form if so_far == NUMBER else so_far
        elif so_far.columns is form.rows:
            so_far = Shape(so_far.rows, form.columns)
        else:
            raise _misfit("in a product", Mul(tuple(factors[:k])) if k > 1 else factors[0], factor)
    return so_far


def _of_operation(name: str, arguments: tuple[Node, ...]) -> Shape:
    first, forms_ = arguments[0], [shape(a) for a in arguments]
    match name:
        case "T":
            return forms_[0].transposed
        case "inv":
            return _square(first, name)
        case "det" | "tr":
            _square(first, name)
            return NUMBER
        case "eye":
            return Shape(size(first), size(first))
        case "ones" | "zeros":
            return Shape(size(first), size(arguments[1]) if arguments[1:] else ONE)
        case "diag" if len(arguments) > 1:
            rows, columns = zip(*forms_, strict=True)
            return Shape(size(Add(rows)), size(Add(columns)))
        case "diag" if forms_[0].columns is ONE:
            return Shape(forms_[0].rows, forms_[0].rows)
        case "diag":
            return Shape(_square(first, name).rows, ONE)
        case "kron":
            a, b = forms_
            return Shape(normal(a.rows * b.rows), normal(a.columns * b.columns))
        case "vec":
            return Shape(normal(forms_[0].rows * forms_[0].columns), ONE)
    return forms_[0]


def _check_cell(e: forms.Cell) -> None:
    form = shape(e.matrix)
    if isinstance(e.matrix, Symbol):
        raise BeltramiError(f"{text(e)[:60]} is not allowed, since {described(e.matrix)}")
    if len(e.indices) != 2 and not (len(e.indices) == 1 and ONE in form):
        raise BeltramiError(f"{text(e)[:60]} has the wrong indices: {described(e.matrix)}")
    for k in e.indices:
        require_number(k, "an index")
        if any(getattr(x, "kind", "integer") != "integer" for x in k.free):
            raise BeltramiError(f"the index {text(k)[:60]} must be an integer")


def block_sizes(e: forms.Blocks) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The height of each row of blocks, and the width of each column."""

    def extent(line: Sequence[Node], axis: int) -> Node:
        first, *others = [block for block in line if block is not ZERO] or [ZERO]
        for other in others:
            if shape(other)[axis] is not shape(first)[axis]:
                raise _misfit("in a Matrix of blocks", first, other)
        return shape(first)[axis]

    columns = zip(*e.grid, strict=True)
    return tuple(extent(row, 0) for row in e.grid), tuple(extent(line, 1) for line in columns)


def _of_relation(e: tree.Relation) -> Shape:
    form = common(e.parts, f"on the two sides of {e.sign}")
    if e.sign not in ("==", "!=") and form.rows is not form.columns:
        raise BeltramiError(
            f"{e.sign} is Loewner's order, and needs square matrices, but {described(e.left)}"
        )
    return form
