"""The statement tree. Nothing simplifies it: not building, copying, pickling or printing it.

Equal trees are one object, so comparing and hashing cost nothing, and a part that stands in many
places is evaluated once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast, dataclass_transform
from weakref import WeakValueDictionary

from flint import fmpq

_NODES: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()
N = TypeVar("N", bound="Node")


@dataclass_transform(frozen_default=True, eq_default=False)
class _Unique(type):
    """Makes each kind of node a frozen dataclass, with one object for equal fields."""

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        dataclass(frozen=True, eq=False)(cast(Any, cls))

    if not TYPE_CHECKING:  # which would take this for the signature of every node

        def __call__(cls, *values):
            node = _NODES.get((cls, *values))
            if node is None:
                node = _NODES.setdefault((cls, *values), super().__call__(*values))
            return node


class Node(metaclass=_Unique):
    @cached_property
    def contents(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field.name) for field in fields(cast(Any, self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.contents

    @cached_property
    def parts(self) -> tuple[Node, ...]:
        listed = (x for f in self.contents for x in (f if isinstance(f, tuple) else (f,)))
        return tuple(x for x in listed if isinstance(x, Node))

    @cached_property
    def free(self) -> frozenset[Node]:
        """The symbols and entries that it depends on, also through definitions."""
        return frozenset().union(*(part.free for part in self.parts))

    def map(self: N, change: Callable[[Node], Node]) -> N:
        """The same node with each part changed."""

        def changed(x: Any) -> Any:
            if isinstance(x, tuple):
                return tuple(map(changed, x))
            return change(x) if isinstance(x, Node) else x

        return type(self)(*map(changed, self.contents)) if self.parts else self

    def __add__(self, other: Node | int) -> Node:
        return Add((self, _node(other)))

    def __neg__(self) -> Node:
        return Mul((MINUS_ONE, self))

    def __sub__(self, other: Node | int) -> Node:
        return self + -_node(other)

    def __mul__(self, other: Node | int) -> Node:
        return Mul((self, _node(other)))

    def __truediv__(self, other: Node | int) -> Node:
        return self * _node(other) ** -1

    def __pow__(self, other: Node | int) -> Node:
        return Pow(self, _node(other))


class Number(Node):
    numerator: int
    denominator: int

    @cached_property
    def value(self) -> fmpq:
        return fmpq(self.numerator, self.denominator)


class Constant(Node):
    name: str


class Symbol(Node):
    """`facts` are further things that SymPy was told of it. `serial` tells bound ones apart."""

    name: str
    kind: Literal["complex", "real", "integer"]
    facts: tuple[tuple[str, bool], ...]
    serial: int

    @cached_property
    def free(self) -> frozenset[Node]:
        return frozenset([self])


class Entry(Node):
    """An entry of an indexed family, such as ξᵢ."""

    family: Symbol
    indices: tuple[Node, ...]

    @cached_property
    def free(self) -> frozenset[Node]:
        if all(isinstance(k, Number) for k in self.indices):
            return frozenset([self])
        return frozenset([self.family]).union(*(k.free for k in self.indices))


class Add(Node):
    terms: tuple[Node, ...]


class Mul(Node):
    factors: tuple[Node, ...]


class Pow(Node):
    """The principal power, with 0⁰ = 1. Dividing is multiplying by the power −1."""

    base: Node
    exponent: Node


class Call(Node):
    """A function of the table."""

    name: str
    arguments: tuple[Node, ...]


class Lambda(Node):
    """A body with bound variables. All binding goes through this node, but for that of ω."""

    variables: tuple[Symbol, ...]
    body: Node

    @cached_property
    def free(self) -> frozenset[Node]:
        return self.body.free.difference(self.variables)


class Over(Node):
    """What is taken over the range of one variable."""

    function: Lambda
    low: Node
    high: Node

    @property
    def variable(self) -> Symbol:
        return self.function.variables[0]

    @property
    def body(self) -> Node:
        return self.function.body


class Integral(Over):
    """Along the straight line between its limits, which is horizontal if one is infinite."""


class Sum(Over):
    """It is empty if high = low − 1."""


class Product(Over):
    pass


class Limit(Node):
    """From above if `side` is 1, and from below if it is −1."""

    function: Lambda
    end: Node
    side: int


class Mean(Node):
    """The mean over −π < ω < π."""

    body: Node

    @cached_property
    def free(self) -> frozenset[Node]:
        return self.body.free - {OMEGA}


class Derivative(Node):
    """By a real variable, or Wirtinger's by a complex one or its conjugate."""

    body: Node
    by: Node


class Pair(Node):
    first: Node
    second: Node


class Along(Node):
    """The vector field Σ a·∂/∂x applied to the body, where `arrows` gives (a, x) for 1…count."""

    body: Node
    arrows: Lambda
    count: Node


class At(Node):
    """The body with each x replaced at once, where `changes` gives (x, value) for 1…count."""

    body: Node
    changes: Lambda
    count: Node


class Det(Node):
    entry: Lambda
    size: Node


class InverseAt(Node):
    entry: Lambda
    size: Node
    row: Node
    column: Node


class Pick(Node):
    """The option with this index, counting from 1."""

    index: Node
    options: tuple[Node, ...]


class Relation(Node):
    sign: str
    left: Node
    right: Node

    @property
    def is_open(self) -> bool:
        return self.sign in ("<", ">", "!=")

    @property
    def is_strict(self) -> bool:
        return self.sign in ("<", ">")

    @property
    def excess(self) -> Node:
        """What an inequality says is positive, or not negative."""
        return self.right - self.left if "<" in self.sign else self.left - self.right


class When(Node):
    """`then` if all the conditions hold."""

    conditions: tuple[Relation, ...]
    then: Node
    otherwise: Node


@dataclass(frozen=True, eq=False)
class Meaning:
    """What a named symbol stands for: a formula, what `code` computes, or any smooth function.

    In the LaTeX `template`, #1 and #2 stand for its arguments.
    """

    name: str
    template: str
    formula: Lambda | None = None
    code: Callable[..., Any] | None = None
    simulated: bool = False

    @property
    def is_arbitrary(self) -> bool:
        return self.formula is None and self.code is None


class Named(Node):
    meaning: Meaning
    arguments: tuple[Node, ...]

    @cached_property
    def free(self) -> frozenset[Node]:
        hidden = self.meaning.formula.free if self.meaning.formula else frozenset()
        return hidden.union(*(a.free for a in self.arguments))

    @cached_property
    def unfolded(self) -> Node:
        assert self.meaning.formula
        return applied(self.meaning.formula, *self.arguments)


def number(value: int | fmpq, denominator: int = 1) -> Number:
    ratio = fmpq(value) / denominator
    return Number(int(ratio.p), int(ratio.q))


def _node(x: Node | int) -> Node:
    return x if isinstance(x, Node) else Number(x, 1)


def call(name: str, *arguments: Node) -> Call:
    return Call(name, arguments)


ZERO, ONE, MINUS_ONE = (Number(n, 1) for n in (0, 1, -1))
I, PI, INFINITY = map(Constant, ("I", "pi", "oo"))
OMEGA = Symbol("omega", "real", (), 0)


def infinite(end: Node) -> int:
    """1 for ∞, −1 for −∞, and 0 for anything else."""
    if isinstance(end, Mul) and len(end.factors) == 2 and end.factors[0] is MINUS_ONE:
        return -infinite(end.factors[1])
    return int(end is INFINITY)


def nodes(*trees: Node, definitions: bool = False) -> Iterator[Node]:
    """Each part once, from the outside in, and if asked also the parts of definitions."""
    seen, stack = set(), list(reversed(trees))
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            yield node
            if definitions and isinstance(node, Named) and node.meaning.formula:
                stack.append(node.meaning.formula)
            stack += reversed(node.parts)


def has(tree: Node, kind: Any) -> bool:
    return any(isinstance(node, kind) for node in nodes(tree))


def fresh(x: Symbol, taken: Iterable[Node]) -> Symbol:
    """A symbol like x that is none of those taken."""
    serials = [y.serial for y in taken if isinstance(y, Symbol)]
    return Symbol(x.name, x.kind, x.facts, max([x.serial, *serials]) + 1)


def substituted(tree: Node, values: Mapping[Any, Node]) -> Node:
    """Put values for free symbols or entries, renaming bound ones that would capture them."""
    done: dict[Node, Node] = {}

    def walk(node: Node) -> Node:
        if node.free.isdisjoint(values):
            return node
        if node in values:
            return values[node]
        if node not in done:
            done[node] = _under(node, values) if isinstance(node, Lambda) else node.map(walk)
        return done[node]

    return walk(tree)


def _under(function: Lambda, values: Mapping[Any, Node]) -> Lambda:
    inner = {x: value for x, value in values.items() if x in function.free}
    arriving = frozenset[Node]().union(*(value.free for value in inner.values()))
    variables = list(function.variables)
    for k, x in enumerate(variables):
        if x in arriving:
            inner[x] = variables[k] = fresh(x, [*arriving, *function.body.free, *variables])
    return Lambda(tuple(variables), substituted(function.body, inner))


def applied(function: Lambda, *arguments: Node) -> Node:
    return substituted(function.body, dict(zip(function.variables, arguments, strict=True)))


def is_negated(x: Node) -> bool:
    """Whether it is written with a minus sign in front."""
    if isinstance(x, Mul):
        return is_negated(x.factors[0])
    return isinstance(x, Number) and x.numerator < 0
