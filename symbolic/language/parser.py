"""Formulas from text. They are parsed into a tree, and never run or simplified."""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache, reduce
from itertools import pairwise
from typing import Any

from beltrami.symbolic.functions import NAMES, record
from beltrami.symbolic.language.tree import (
    ZERO,
    Add,
    Call,
    Constant,
    Derivative,
    I,
    Integral,
    Lambda,
    Member,
    Mul,
    Node,
    Number,
    Over,
    Pow,
    Product,
    Relation,
    Sum,
    Symbol,
    applied,
    number,
)
from beltrami.symbolic.language.tree import nodes as nodes_of
from flint import fmpq

from beltrami.errors import BeltramiError, require_known

MAX_LENGTH, MAX_DEPTH, MAX_BITS, MAX_EXPONENT = 20_000, 60, 100_000, 10_000

CONSTANTS = {name: Constant(name) for name in ("I", "pi", "E", "oo", "EulerGamma", "Catalan")}
# The quantities of a model that take arguments, and how many.
MEMBERS = {"metric": 2, "laplacian": 1}
_BINDERS: dict[str, type[Over]] = {
    "Integral": Integral,
    "integrate": Integral,
    "Sum": Sum,
    "Product": Product,
}
_OPERATORS = ("Rational", "diff", "Derivative", "hyper")
_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SIGNS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!="})
# A keyword of Python, such as lambda, is a name like any other in a formula.
_KEYWORDS = re.compile(rf"\b({'|'.join(keyword.kwlist)})\b")
_MARK = unicodedata.normalize("NFKC", "ⵯ")
Names = Mapping[str, Node]


class Parser:
    """Reads formulas in the given names, and with a model also in its quantities."""

    def __init__(self, names: Names, *, model: bool = False) -> None:
        self.names, self.model = {**CONSTANTS, **names}, model
        self._source = b""

    def expression(self, text: Any) -> Node:
        """A formula in SymPy's notation, in which ^ is a power and 0.1 is 1/10."""
        return self._build(self._tree(text), self.names, 0)

    def relations(self, text: Any) -> list[Relation]:
        """One comparison, or a chain such as 0 < x <= 1."""
        tree = self._tree(text)
        if not isinstance(tree, ast.Compare) or not all(type(op) in _RELATIONS for op in tree.ops):
            raise BeltramiError("it must compare two sides with ==, <=, <, >= or >")
        sides = [self._build(side, self.names, 0) for side in (tree.left, *tree.comparators)]
        signs = [_RELATIONS[type(op)] for op in tree.ops]
        return [Relation(sign, *pair) for sign, pair in zip(signs, pairwise(sides), strict=True)]

    def term(self, text: Any) -> tuple[str, list[Node]]:
        """The name and the arguments in text such as real(0, pi), or no name if it is not that."""
        match self._tree(text):
            case ast.Name(id=name):
                return name, []
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return name, [self._build(a, self.names, 0) for a in arguments]
        return "", []

    def _tree(self, text: Any) -> ast.expr:
        if isinstance(text, bool) or not isinstance(text, str | int | Decimal):
            raise BeltramiError("a formula must be text in quotes")
        source = " ".join(str(text).split())
        if len(source) > MAX_LENGTH:
            raise BeltramiError(f"a formula may have at most {MAX_LENGTH} characters")
        source = source.translate(_SIGNS)
        if stray := re.search(r"[#'\"\\²³¹⁰-⁹]|(?<![=<>!])=(?!=)", source):
            hint = "write == for equality" if stray[0] == "=" else "it is not part of a formula"
            raise BeltramiError(f"syntax error at {stray[0]!r}: {hint}")
        source = _KEYWORDS.sub(rf"\1{_MARK}", source)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source, mode="eval").body
        except (RecursionError, MemoryError):
            raise BeltramiError("it is nested too deeply") from None
        except (SyntaxError, ValueError) as error:
            at = max((getattr(error, "offset", None) or 1) - 10, 0)
            cause = getattr(error, "msg", error)
            raise BeltramiError(f"syntax error near {source[at : at + 30]!r}: {cause}") from None
        self._source = source.encode()
        return tree

    def _build(self, node: ast.expr, names: Names, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise BeltramiError(f"it is nested more than {MAX_DEPTH} deep")

        def build(inner: ast.expr) -> Node:
            return self._build(inner, names, depth + 1)

        match node:
            case ast.Constant(value=int() | float() | complex()):
                return self._number(node)
            case ast.Name():
                if _name(node) not in names:
                    raise BeltramiError(f"the name {_name(node)!r} is not declared in where")
                return names[_name(node)]
            case ast.UnaryOp(op=ast.UAdd()):
                return build(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return _negated(build(node.operand))
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                terms = _chain(node, ast.Add, ast.Sub)
                return Add(tuple(_negated(build(x)) if undo else build(x) for x, undo in terms))
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                return _product([(build(x), undo) for x, undo in _chain(node, ast.Mult, ast.Div)])
            case ast.BinOp(op=ast.Pow()):
                return _power(build(node.left), build(node.right))
            case ast.Call(func=ast.Name() as head, keywords=[]) if _name(head) in _BINDERS:
                return self._bound(_name(head), node.args, names, depth + 1)
            case ast.Call(
                func=ast.Name(id="hyper"),
                args=[ast.Tuple() | ast.List() as a, ast.Tuple() | ast.List() as b, z],
                keywords=[],
            ):
                arguments = tuple(map(build, (*a.elts, *b.elts, z)))
                return Call(f"hyper_{len(a.elts)}_{len(b.elts)}", arguments)
            case ast.Call(func=ast.Name() as head, keywords=[]):
                return self._call(_name(head), node.args, build)
        raise BeltramiError(f"{self._text(node)[:40]!r} is not allowed in a formula")

    def _text(self, node: ast.expr) -> str:
        return self._source[node.col_offset : node.end_col_offset].decode()

    def _number(self, node: ast.expr) -> Node:
        text = self._text(node).lower()
        if not re.fullmatch(r"[\d._]+(e[+-]?\d{1,4})?j?", text):
            raise BeltramiError(
                f"the number {text[:40]} must be a decimal, with an exponent below 10000"
            )
        value = Number(*Decimal(text.removesuffix("j")).as_integer_ratio())
        return value * I if text.endswith("j") else value

    def _call(self, name: str, nodes: list[ast.expr], build: Callable[[ast.expr], Node]) -> Node:
        if name in MEMBERS and not self.model:
            raise BeltramiError(f"{name} needs a [model]")
        require_known("function", name, [*NAMES, *_OPERATORS, *_BINDERS, *MEMBERS])
        arguments = tuple(map(build, nodes))
        if name in ("diff", "Derivative") and arguments:
            return _differentiated(arguments[0], arguments[1:])
        if name == "Rational" and len(arguments) == 2:
            return _product([(arguments[0], False), (arguments[1], True)])
        if len(arguments) == MEMBERS.get(name):
            return Member(name, arguments)
        return function_of(name, arguments)

    def _bound(self, kind: str, nodes: list[ast.expr], names: Names, depth: int) -> Node:
        """An integral, sum or product. Its last limits are the outermost."""
        match nodes:
            case [*inner, ast.Tuple(elts=[ast.Name() as name, *ends])] if (
                inner and len(ends) == 2 and depth < MAX_DEPTH
            ):
                over = _BINDERS[kind]
                low, high = (self._build(end, names, depth) for end in ends)
                # A derivative by the variable of a complex path is Wirtinger's.
                about = nodes_of(low, high, names.get(_name(name), ZERO))
                is_complex = any(e is I or getattr(e, "kind", "") == "complex" for e in about)
                along: Any = "complex" if is_complex else "real"
                x = Symbol(_name(name), along if over is Integral else "integer", (), 1)
                scope = {**names, x.name: x}
                if len(inner) > 1:
                    body = self._bound(kind, inner, scope, depth + 1)
                else:
                    body = self._build(inner[0], scope, depth)
                return over(Lambda((x,), body), low, high)
        raise BeltramiError(f"write {kind}(f, (x, low, high)), with both limits")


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


def _negated(x: Node) -> Node:
    return number(-x.value) if isinstance(x, Number) else -x


def _product(factors: list[tuple[Node, bool]]) -> Node:
    """Each factor comes with whether it divides. A fraction such as 1/2 is one number."""
    if (ZERO, True) in factors:
        raise BeltramiError("it divides by zero")
    match factors:
        case [(Number(_, 1) as a, False), (Number(_, 1) as b, True)]:
            return number(a.value / b.value)
    return Mul(tuple(x**-1 if divides else x for x, divides in factors))


def _rational(x: Node) -> fmpq | None:
    """The value of a number or of a whole power of one, which has passed the limits on size."""
    if isinstance(x, Pow) and (base := _rational(x.base)) and (n := _rational(x.exponent)):
        return base ** int(n.p) if n.q == 1 else None
    return x.value if isinstance(x, Number) else None


def _power(base: Node, exponent: Node) -> Node:
    if n := _rational(exponent):
        if abs(n) > MAX_EXPONENT:
            raise BeltramiError(f"an exponent is larger than {MAX_EXPONENT}")
        if (value := _rational(base)) and (value.height_bits() - 1) * abs(n) > MAX_BITS:
            raise BeltramiError(f"a power has more than {MAX_BITS} bits")
    return Pow(base, exponent)


def _differentiated(f: Node, by: Sequence[Node]) -> Node:
    def is_variable(x: Node) -> bool:
        if isinstance(x, Call) and x.name == "conjugate":
            x = x.arguments[0]
        return isinstance(x, Symbol) and x.kind != "integer"

    if not (by and all(map(is_variable, by))):
        raise BeltramiError("write diff(f, x, y, ...), with real or complex variables")
    if len(by) > MAX_DEPTH:
        raise BeltramiError(f"it is nested more than {MAX_DEPTH} deep")
    return reduce(Derivative, by, f)


def _name(node: ast.Name) -> str:
    plain = node.id.removesuffix(_MARK)
    return plain if keyword.iskeyword(plain) else node.id


def _chain(node: ast.expr, do: type, undo: type) -> list[tuple[ast.expr, bool]]:
    """The operands of a + b − c or a·b/c, so that a long sum does not count as deep."""
    parts = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, (do, undo)):
        parts.append((node.right, isinstance(node.op, undo)))
        node = node.left
    return [(node, False), *reversed(parts)]
