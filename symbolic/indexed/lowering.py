"""The entries of a matrix formula at symbolic indices, as sums over indices."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from beltrami.symbolic.indexed import wick
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.forms import Array, Cell, Law, Operation, operation
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import NUMBER, shape
from beltrami.symbolic.language.tree import ONE, ZERO, Lambda, Mul, Node, Relation, Symbol, When
from beltrami.symbolic.sized import laws
from beltrami.symbolic.sized.explicit import Explicit
from beltrami.symbolic.sized.plain import structural, unaveraged
from beltrami.symbolic.sized.variables import Range, expected

from beltrami.errors import UnsupportedError

Indices = tuple[Node, ...]
MAX_POWER = 8


class Layout(NamedTuple):
    """The sizes of the indices that make up a row and a column. A Kronecker product has two."""

    rows: Indices
    columns: Indices


@cache
def layout(e: Node) -> Layout:
    plain = Layout(*(() if n is ONE else (n,) for n in shape(e)))
    if shape(e) == NUMBER:
        return plain
    match e:
        case Operation("kron", (a, b)):
            return Layout(*(x + y for x, y in zip(layout(a), layout(b), strict=True)))
        case Operation("vec", (a,)):
            return Layout(layout(a).columns + layout(a).rows, ())
        case Operation("T", (a,)):
            return Layout(*reversed(layout(a)))
        case Mul(factors):
            _, run = _chains(factors)
            return Layout(layout(run[0]).rows, layout(run[-1]).columns)
        case tree.Add(parts) | tree.Call(_, parts) | Operation("E" | "inv", parts):
            return next(layout(part) for part in parts if part is not ZERO)
        case forms.Short(_, _, body) | tree.Pow(body):
            return layout(body)
    return plain


def _chains(factors: Sequence[Node]) -> tuple[list[list[Node]], list[Node]]:
    """The runs of factors whose product is a number, and the matrices that are left."""
    numbers, run = [], list[Node]()
    for factor in factors:
        if shape(factor) == NUMBER:
            numbers.append([factor])
            continue
        run.append(factor)
        if shape(Mul(tuple(run))) == NUMBER:
            numbers.append(run)
            run = []
    return numbers, run


def delta(a: Indices, b: Indices) -> Node:
    return (
        When(tuple(Relation("==", i, j) for i, j in zip(a, b, strict=True)), ONE, ZERO)
        if a
        else ONE
    )


class Lowering:
    """`members` gives the entries of the quantities of a model."""

    def __init__(
        self, random: Mapping[Node, Law], members: Callable[..., Node] | None = None
    ) -> None:
        self.random, self.members, self._serials = random, members, count(1000)

    def indices(self, sizes: Indices) -> tuple[Symbol, ...]:
        return tuple(Symbol("k", "integer", (), next(self._serials)) for _ in sizes)

    def summed(self, sizes: Indices, term: Callable[[Indices], Node]) -> Node:
        indices = self.indices(sizes)
        body = term(indices)
        for k, n in zip(indices, sizes, strict=True):
            body = tree.Sum(Lambda((k,), body), ONE, n)
        return body

    def fitted(self, e: Node, form: Layout, row: Indices, column: Indices) -> Node:
        """An entry of something that must have this layout."""
        if e is ZERO or (getattr(e, "name", "") == "zeros" and isinstance(e, Operation)):
            return ZERO
        if isinstance(e, Operation) and e.name == "eye" and form.rows == form.columns:
            return delta(row, column)
        if layout(e) != form:
            raise UnsupportedError(f"{text(e)[:60]} is not made of the same blocks as its partner")
        return self(e, row, column)

    def __call__(self, e: Node, row: Indices = (), column: Indices = ()) -> Node:
        match e:
            case Array():
                return Cell(e, row + column)
            case forms.Short():
                return self(e.body, row, column)
            case tree.Add(terms):
                return tree.Add(tuple(self.fitted(x, layout(e), row, column) for x in terms))
            case Mul(factors):
                numbers, matrices = _chains(factors)
                parts = [self._chain(run, (), ()) for run in numbers]
                return Mul((*parts, self._chain(matrices, row, column)) if matrices else (*parts,))
            case tree.Pow(base, exponent) if shape(base) != NUMBER:
                if not isinstance(exponent, tree.Number) or abs(exponent.value) > MAX_POWER:
                    raise UnsupportedError("no method for every size takes this power of a matrix")
                factor = base if exponent.value > 0 else operation("inv", base)
                run = [factor] * abs(exponent.numerator)
                return self._chain(run, row, column) if run else delta(row, column)
            case tree.Call(name, arguments):
                return tree.Call(name, tuple(self(a, row, column) for a in arguments))
            case Operation():
                return self._operation(e, row, column)
            case Cell(matrix, indices):
                return self._cell(matrix, tuple(map(self, indices)))
            case forms.Table(_, _, entry):
                return tree.applied(
                    Lambda(entry.variables, self(entry.body)), *(row or [ONE]), *(column or [ONE])
                )
            case forms.Quantity(of_model=True) if self.members:
                return self.members(self, e, row + column)
        return self._operator(e, row, column)

    def _operator(self, e: Node, row: Indices, column: Indices) -> Node:
        form = layout(e)
        match e:
            case tree.Over(function, low, high):
                body = self.fitted(function.body, form, row, column)
                return type(e)(Lambda(function.variables, body), self(low), self(high))
            case When(conditions, then, otherwise):
                if any(shape(test) != NUMBER for test in conditions):
                    raise UnsupportedError("no exact method for a condition on matrices")
                tests = tuple(test.map(self) for test in conditions)
                return When(tests, *(self.fitted(x, form, row, column) for x in (then, otherwise)))
            case tree.Derivative(body, by) if shape(by) == NUMBER:
                return tree.Derivative(self.fitted(body, form, row, column), self(by))
            case tree.Derivative(body, by) if shape(body) == NUMBER:
                return tree.Derivative(self(body), operation("gradient", self(by, row, column)))
            case tree.Derivative(body, by):
                return tree.Derivative(
                    self.fitted(body, Layout(form.rows, ()), row, ()), self(by, column)
                )
            case forms.Repeated(body, by, tree.Number(n, 1)):
                slope = self.fitted(body, form, row, column)
                for _ in range(n):
                    slope = tree.Derivative(slope, self(by))
                return slope
            case forms.Subs(function, values):
                body = self.fitted(function.body, form, row, column)
                given = (
                    v if isinstance(x, Array) else self(v)
                    for x, v in zip(function.variables, values, strict=True)
                )
                return forms.Subs(Lambda(function.variables, body), tuple(given))
            case forms.Blocks() | forms.Quantity() | forms.Repeated() | tree.Limit():
                raise UnsupportedError(f"no method for every size takes {text(e)[:60]}")
        return e.map(self)

    def _chain(self, run: Sequence[Node], row: Indices, column: Indices) -> Node:
        *first, last = run
        if not first:
            return self(last, row, column)
        inner = layout(last).rows
        if layout(first[-1]).columns != inner:
            raise UnsupportedError(
                f"{text(last)[:60]} is not made of the same blocks as its partner"
            )
        return self.summed(inner, lambda k: self._chain(first, row, k) * self(last, k, column))

    def _cell(self, matrix: Node, indices: Indices) -> Node:
        if len(indices) == 1:
            indices = (*indices, ONE) if shape(matrix).columns is ONE else (ONE, *indices)
        place = []
        for k, sizes in zip(indices, layout(matrix), strict=True):
            if len(sizes) > 1 or (not sizes and k is not ONE):
                raise UnsupportedError(
                    f"no method for every size takes this entry of {text(matrix)[:60]}"
                )
            place.append((k,) * len(sizes))
        entry = self(matrix, *place)
        # An entry of a formula is only that formula's value if its indices are in range.
        checks = (
            operation("within", k[0], n[0]) for k, n in zip(place, layout(matrix), strict=True) if k
        )
        return entry if isinstance(matrix, Array) else Mul((*checks, entry))

    def _operation(self, e: Operation, row: Indices, column: Indices) -> Node:
        a, *others = e.arguments
        if e.name in ("eye", "ones", "zeros"):
            return delta(row, column) if e.name == "eye" else ONE if e.name == "ones" else ZERO
        rows, columns = layout(a)
        match e.name:
            case "T":
                return self(a, column, row)
            case "E":
                return self._expectation(a, row, column)
            case "tr" if rows == columns:
                return self.summed(rows, lambda k: self(a, k, k))
            case "vec":
                return self(a, row[len(columns) :], row[: len(columns)])
            case "kron":
                (r, c), (b,) = map(len, (rows, columns)), others
                return self(a, row[:r], column[:c]) * self(b, row[r:], column[c:])
            case "diag" if not others and len(rows) < 2 and columns in ((), rows):
                return self(a, row, row) if columns else delta(row, column) * self(a, row)
            case "inv" | "det" if not rows:
                return self(a) ** -1 if e.name == "inv" else self(a)
            case "inv" if isinstance(a, Operation) and a.name == "kron" and rows == columns:
                return self(
                    operation("kron", *(operation("inv", x) for x in a.arguments)), row, column
                )
            case "inv" | "det" if len(rows) == len(columns) == 1:
                i, j = self.indices(rows + columns)
                entry = Lambda((i, j), self(a, (i,), (j,)))
                return (
                    tree.InverseAt(entry, *rows, *row, *column)
                    if e.name == "inv"
                    else tree.Det(entry, *rows)
                )
        raise UnsupportedError(f"no method for every size takes {text(e)[:60]}")

    def _expectation(self, f: Node, row: Indices, column: Indices) -> Node:
        """First over the laws that are integrated, and then over those that have moment rules."""
        body = raw = self(f, row, column)
        drawn = {x: law for x, law in self.random.items() if x in unaveraged(f)}
        explicit, ranges = Explicit({}, {}, self.random), dict[Node, Range]()
        for x, law in drawn.items():
            if law.name not in wick.LAWS:
                if structural(law) or tree.has(law, Array):
                    raise UnsupportedError(f"no method for every size takes the law of {text(x)}")
                value, chart = explicit.outcome(x, laws.support(law), {})
                weight = explicit.number(laws.density(law, x), {x: value})
                body = Mul((tree.substituted(body, {x: value.item()}), weight, *chart.jacobian))
                ranges |= chart.where
        body = expected(body, ranges) if ranges else body
        for x in (x for x, law in drawn.items() if law.name in wick.LAWS):
            body = operation("E", body, x, raw)
        return body
