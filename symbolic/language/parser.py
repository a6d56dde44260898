"""Formulas from text. They are parsed into a tree, and never run or simplified."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from beltrami.symbolic.functions import NAMES, record
from beltrami.symbolic.language import forms, operators, syntax
from beltrami.symbolic.language.forms import Array, Predicate, Short, operation
from beltrami.symbolic.language.shapes import NUMBER, described, normal, shape
from beltrami.symbolic.language.tree import (
    ZERO,
    Add,
    Call,
    Constant,
    I,
    Lambda,
    Mul,
    Node,
    Number,
    Pow,
    Relation,
    Symbol,
    applied,
    call,
    number,
)
from flint import fmpq

from beltrami.errors import BeltramiError, located, require_known

MAX_DEPTH, MAX_BITS, MAX_EXPONENT = 60, 100_000, 10_000
# How deeply abbreviations may use one another, and how often in all for one formula.
MAX_LET_DEPTH, MAX_LET_USES = 16, 5000

CONSTANTS = {name: Constant(name) for name in ("I", "pi", "E", "oo", "EulerGamma", "Catalan")}
_GOLDEN_RATIO = Short("GoldenRatio", (), (call("sqrt", number(5)) + 1) / 2)
_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_WORDS = {"Eq": "==", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}
NO_RELATION = "it must compare two sides with ==, <=, <, >= or >"
Names = Mapping[str, Node]


class Let(NamedTuple):
    """A named formula, as text. It is read again at each use."""

    parameters: tuple[str, ...]
    formula: Any


@dataclass(frozen=True)
class Parser:
    """Reads formulas in the given names, abbreviations and further functions.

    A function in `more` builds its node from its arguments. `sides` says from which sides a
    variable can near a point.
    """

    names: Names
    lets: Mapping[str, Let] = field(default_factory=dict)
    more: Mapping[str, Callable[..., Node]] = field(default_factory=dict)
    sides: Callable[[Node, Node], tuple[int, ...]] = lambda x, end: (1,)
    # Where it stands: the variables of the sums and integrals around it, the arguments of the
    # abbreviation that it is in, the abbreviations that led to that one, and how deep it is.
    bound: Names = field(default_factory=dict)
    arguments: Names = field(default_factory=dict)
    trail: tuple[str, ...] = ()
    depth: int = 0
    _uses: dict[tuple[Any, ...], Node] = field(default_factory=dict)

    def expression(self, text: Any) -> Node:
        """A formula in SymPy's notation, in which ^ is a power and 0.1 is 1/10."""
        return replace(self, _uses={}).build(syntax.read(text))

    def relations(self, text: Any) -> list[Relation]:
        """One comparison, or a chain such as 0 < x <= 1."""
        return replace(self, _uses={}).links(syntax.read(text))

    def statements(self, text: Any) -> list[Node]:
        """The links of a chain, or a statement in words."""
        return operators.statements(replace(self, _uses={}), syntax.read(text))

    def conditions(self, text: Any) -> list[Node]:
        """Comparisons, which may be joined by And, Or and Not."""
        return replace(self, _uses={}).tests(syntax.read(text))

    def links(self, node: ast.expr) -> list[Relation]:
        match node:
            case ast.Compare(left, ops, others) if all(type(op) in _RELATIONS for op in ops):
                signs, sides = [_RELATIONS[type(op)] for op in ops], [left, *others]
            case ast.Call(ast.Name(name), [_, _] as sides, []) if name in _WORDS:
                signs = [_WORDS[name]]
            case _:
                raise BeltramiError(NO_RELATION)
        pairs = pairwise(map(self.build, sides))
        links = [Relation(sign, *pair) for sign, pair in zip(signs, pairs, strict=True)]
        for link in links:
            shape(link)
        return links

    def tests(self, node: ast.expr) -> list[Node]:
        """Conditions that must all hold."""
        match node:
            case ast.Call(ast.Name("And" | "Or" | "Not" as name), [_, *rest] as parts, []):
                groups = [self.deeper().tests(part) for part in parts]
                if name == "And":
                    return [test for group in groups for test in group]
                if name == "Not" and rest:
                    raise BeltramiError("Not takes one condition")
                joined = (g[0] if len(g) == 1 else Predicate("And", tuple(g)) for g in groups)
                return [Predicate(name, tuple(joined))]
        return list(self.links(node))

    def deeper(self) -> Parser:
        if self.depth > MAX_DEPTH:
            raise BeltramiError(f"it is nested more than {MAX_DEPTH} deep")
        return replace(self, depth=self.depth + 1)

    def known(self, name: str) -> Node | None:
        """The variable or constant of this name."""
        tables = self.arguments, self.bound, self.names, CONSTANTS, {"GoldenRatio": _GOLDEN_RATIO}
        return next((table[name] for table in tables if name in table), None)

    def binding(self, name: str, like: Node | forms.Kind) -> tuple[Any, Parser]:
        """A new bound variable, which captures nothing, and the parser for its scope."""
        around = (x for e in (*self.bound.values(), *self.arguments.values()) for x in e.free)
        taken = [x.serial for x in around if isinstance(x, Symbol | Array) and x.name == name]
        serial = max([0, *taken]) + 1
        x: Node
        if isinstance(like, Array):
            x = Array(name, like.kind, like.structure, like.rows, like.columns, serial)
        else:
            x = Symbol(name, like, (), serial)  # type: ignore[arg-type]
        others = {key: value for key, value in self.arguments.items() if key != name}
        return x, replace(self.deeper(), bound={**self.bound, name: x}, arguments=others)

    def build(self, node: ast.expr) -> Node:
        built = self.deeper()._built(node)
        shape(built)
        return built

    def _built(self, node: ast.expr) -> Node:
        build = self.build
        match node:
            case ast.Constant(value=int() | float() | complex()):
                return _number(str(node.kind))
            case ast.Name(id=name):
                return self._named(name)
            case ast.UnaryOp(op=ast.UAdd()):
                return build(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return _negated(build(node.operand))
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                terms = syntax.chain(node, ast.Add, ast.Sub)
                return Add(tuple(_negated(build(x)) if undo else build(x) for x, undo in terms))
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                factors = syntax.chain(node, ast.Mult, ast.Div)
                return _product([(build(x), undo) for x, undo in factors])
            case ast.BinOp(op=ast.Pow()):
                return _power(build(node.left), build(node.right))
            case ast.BinOp(op=ast.MatMult()):
                raise BeltramiError("write * for the product of matrices")
            case ast.Attribute(attr="T"):
                return operation("T", build(node.value))
            case ast.Attribute(attr="H"):
                matrix = build(node.value)
                return Short(".H", (matrix,), call("conjugate", operation("T", matrix)))
            case ast.Subscript(value=matrix, slice=place):
                indices = syntax.listed(place) or [place]
                return forms.Cell(build(matrix), tuple(map(build, indices)))
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(name, node.args)
        raise BeltramiError(f"{syntax.shown(node)} is not allowed in a formula")

    def _named(self, name: str) -> Node:
        is_local = name in self.arguments or name in self.bound
        if not is_local:
            self._require_no_index_in(name)
            if name in self.lets:
                return self._abbreviation(name, ())
        found = self.known(name)
        if isinstance(found, forms.Unknown):
            raise BeltramiError(f"{name} is a function: write {name}(x)")
        if found:
            return found
        if name in self.more:
            return self.more[name]()
        raise BeltramiError(f"the name {name!r} is not declared in where")

    def _require_no_index_in(self, name: str) -> None:
        """The name xi_i would be one number, the same in all terms of a sum over i."""
        stem, *suffixes = name.split("_")
        indices = {k for k, x in self.bound.items() if getattr(x, "kind", "") == "integer"}
        letters = [k for s in suffixes for k in ([s] if s in indices else s)]
        if stem and letters and indices.issuperset(letters):
            raise BeltramiError(
                f"{name} is one variable, which does not change with {' and '.join(letters)}: "
                f"declare {stem} as a vector or matrix, and write {stem}[{', '.join(letters)}]"
            )

    def _abbreviation(self, name: str, arguments: tuple[Node, ...]) -> Node:
        parameters, formula = self.lets[name]
        if len(arguments) != len(parameters):
            raise BeltramiError(f"write {name}({', '.join(parameters)})".removesuffix("()"))
        if name in self.trail:
            raise BeltramiError(f"{name} is defined through itself")
        if len(self.trail) >= MAX_LET_DEPTH or len(self._uses) >= MAX_LET_USES:
            raise BeltramiError(
                f"[let] may be nested {MAX_LET_DEPTH} deep, with {MAX_LET_USES} uses in a formula"
            )
        key = (name, arguments, *self.bound.values())
        if key not in self._uses:
            given = dict(zip(parameters, arguments, strict=True))
            inside = replace(self, arguments=given, trail=(*self.trail, name))
            with located(f"in {name}"):
                self._uses[key] = Short(name, arguments, inside.build(syntax.read(formula)))
        return self._uses[key]

    def _call(self, name: str, nodes: list[ast.expr]) -> Node:
        if name in self.lets and self.lets[name].parameters:
            return self._abbreviation(name, tuple(map(self.build, nodes)))
        if isinstance(function := self.known(name), forms.Unknown) and nodes:
            return forms.Applied(function, tuple(map(self.build, nodes)))
        if name in self.more:
            return self.more[name](*(operators.argument(self, node) for node in nodes))
        if name in operators.FORMS:
            return operators.FORMS[name](self, name, nodes)
        if name in operators.STATEMENTS:
            raise BeltramiError(f"{name}(...) is a whole statement, and no part of a formula")
        require_known("function", name, [*NAMES, *operators.FORMS, *self.more, "Rational"])
        arguments = tuple(map(self.build, nodes))
        if name == "Rational" and len(arguments) == 2:
            return _product([(arguments[0], False), (arguments[1], True)])
        while name in ("Max", "Min") and len(arguments) > 2:
            arguments = (Call(name, arguments[:2]), *arguments[2:])
        return function_of(name, arguments)


def function_of(name: str, arguments: tuple[Node, ...]) -> Node:
    """A function of the table, under any of its names."""
    function = NAMES.get(name)
    if function and function.default is not None and len(arguments) < len(function.arguments):
        arguments = (*arguments, number(function.default))
    if not function or len(arguments) != len(function.arguments):
        raise BeltramiError(f"{name} has the wrong arguments")
    return Call(function.name, arguments)


@cache
def formula(name: str, text: str) -> Lambda:
    """A formula of a function's record, as a function of the same arguments."""
    variables = {x: Symbol(x, "complex", (), -1) for x in record(name).arguments}
    return Lambda(tuple(variables.values()), Parser(variables).expression(text))


@lru_cache(maxsize=4096)
def instance(node: Call, text: str) -> Node:
    """A formula of the record, at the arguments of this call."""
    return applied(formula(node.name, text), *node.arguments)


def _number(text: str) -> Node:
    if not re.fullmatch(r"[\d._]+(e[+-]?\d{1,4})?j?", text):
        raise BeltramiError(
            f"the number {text[:40]} must be a decimal, with an exponent below 10000"
        )
    value = Number(*Decimal(text.removesuffix("j")).as_integer_ratio())
    return value * I if text.endswith("j") else value


def _negated(x: Node) -> Node:
    return number(-x.value) if isinstance(x, Number) else -x


def _product(factors: Sequence[tuple[Node, bool]]) -> Node:
    """Each factor comes with whether it divides. A fraction such as 1/2 is one number."""
    if (ZERO, True) in factors:
        raise BeltramiError("it divides by zero")
    for x, divides in factors:
        if divides and shape(x) != NUMBER:
            raise BeltramiError(f"it divides by a matrix, as {described(x)}: write inv(...)")
    match factors:
        case [(Number(_, 1) as a, False), (Number(_, 1) as b, True)]:
            return number(a.value / b.value)
    return Mul(tuple(x**-1 if divides else x for x, divides in factors))


def _rational(x: Node) -> fmpq | None:
    """The value of a number or of a whole power of one, which has passed the limits on size."""
    if isinstance(x, Short):
        return _rational(x.body)
    if isinstance(x, Pow) and (base := _rational(x.base)) and (n := _rational(x.exponent)):
        return base ** int(n.p) if n.q == 1 else None
    return x.value if isinstance(x, Number) else None


def _power(base: Node, exponent: Node) -> Node:
    if n := _rational(exponent):
        if abs(n) > MAX_EXPONENT:
            raise BeltramiError(f"an exponent is larger than {MAX_EXPONENT}")
        if (value := _rational(base)) and (value.height_bits() - 1) * abs(n) > MAX_BITS:
            raise BeltramiError(f"a power has more than {MAX_BITS} bits")
    if shape(base) != NUMBER:
        is_whole = all(getattr(x, "kind", "") == "integer" for x in exponent.free)
        if not is_whole or getattr(normal(exponent), "denominator", 1) != 1:
            raise BeltramiError(f"a power of a matrix must be whole, and {described(base)}")
    return Pow(base, exponent)
