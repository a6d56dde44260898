"""Formulas from text. They are parsed into a syntax tree and rebuilt, and never run."""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

import sympy as sp
from beltrami.symbolic.balls import FUNCTIONS
from beltrami.symbolic.domain import Disc, Domain, Integers, Reals
from beltrami.symbolic.notation import D, Held, is_variable, unheld
from sympy import Expr

from beltrami.errors import BeltramiError, require_known

MAX_LENGTH, MAX_DEPTH, MAX_BITS, MAX_EXPONENT = 20_000, 60, 100_000, 10_000

CONSTANTS = {name: getattr(sp, name) for name in ("I", "pi", "E", "oo", "EulerGamma", "Catalan")}
_SPELLINGS = {"abs": sp.Abs, "conj": sp.conjugate, "ln": sp.log, "Re": sp.re, "Im": sp.im}
_FUNCTIONS = {f.__name__: f for f in FUNCTIONS} | _SPELLINGS
_DERIVED: dict[str, Callable[..., Expr]] = {
    "sqrt": lambda z: _power(z, sp.S.Half),
    "Rational": lambda a, b: a / b,
    "arg": lambda z: _apply(sp.im, _apply(sp.log, z)),
    "Max": lambda a, b: (a + b + _apply(sp.Abs, a - b)) / 2,
    "Min": lambda a, b: (a + b - _apply(sp.Abs, a - b)) / 2,
    "diff": lambda f, *by: _differentiated(f, by),
    "Derivative": lambda f, *by: _differentiated(f, by),
    "sign": lambda z: z / _apply(sp.Abs, z),
    "digamma": lambda z: _apply(sp.polygamma, sp.S.Zero, z),
    "trigamma": lambda z: _apply(sp.polygamma, sp.S.One, z),
    "sec": lambda z: 1 / _apply(sp.cos, z),
    "csc": lambda z: 1 / _apply(sp.sin, z),
    "sech": lambda z: 1 / _apply(sp.cosh, z),
    "csch": lambda z: 1 / _apply(sp.sinh, z),
}
_BINDERS = {"Integral": sp.Integral, "integrate": sp.Integral, "Sum": sp.Sum, "Product": sp.Product}
_RELATIONS = {
    ast.Eq: sp.Eq,
    ast.NotEq: sp.Ne,
    ast.Lt: sp.Lt,
    ast.LtE: sp.Le,
    ast.Gt: sp.Gt,
    ast.GtE: sp.Ge,
}
_SIGNS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!="})
# A keyword of Python, such as lambda, is a name like any other in a formula.
_KEYWORDS, _MARK = re.compile(rf"\b({'|'.join(keyword.kwlist)})\b"), "ⵯ"


def symbol(name: str, domain: Domain) -> Expr:
    """The symbol for a declared variable."""
    normal = unicodedata.normalize("NFKC", name)
    if not name.isidentifier() or len(name) > 100 or normal.startswith("_"):
        raise BeltramiError(f"{name[:100]!r} cannot be the name of a variable")
    kind = {Disc: {}, Integers: {"integer": True}}.get(type(domain), {"real": True})
    return sp.Symbol(normal, **kind)


def _apply(function: Any, *arguments: Expr) -> Expr:
    value = function(*arguments, evaluate=False)
    return Held(value) if all(a.is_number for a in arguments) else value


def _differentiated(f: Expr, by: Sequence[Expr]) -> Expr:
    for x in by or [sp.S.Zero]:
        if not is_variable(x) or x.is_integer:
            raise BeltramiError("write diff(f, x, y, ...), with real or complex variables")
        f = D(f, x.doit())
    return f


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.is_Rational and abs(exponent) > MAX_EXPONENT:
        raise BeltramiError(f"an exponent is larger than {MAX_EXPONENT}")
    if base.is_number and exponent.is_number and not exponent.is_Integer:
        return _apply(sp.Pow, base, exponent)
    # SymPy multiplies out the rational numbers in a product or a power.
    bits = sum(abs(q.p).bit_length() + q.q.bit_length() - 2 for q in base.atoms(sp.Rational))
    if exponent.is_Rational and bits * abs(exponent) > MAX_BITS:
        raise BeltramiError(f"a power has more than {MAX_BITS} bits")
    value = base**exponent
    if any(x.exp.is_Rational and abs(x.exp) > MAX_EXPONENT for x in value.atoms(sp.Pow)):
        raise BeltramiError(f"an exponent is larger than {MAX_EXPONENT}")
    return value


class Parser:
    """Reads formulas in the given names, and in `operators` such as a model's `laplacian`."""

    def __init__(
        self, names: Mapping[str, Expr], operators: Mapping[str, Callable[..., Expr]] | None = None
    ) -> None:
        self.names, self.operators = CONSTANTS | dict(names), dict(operators or {})
        self._source = b""

    def expression(self, text: Any) -> Expr:
        """A formula in SymPy's notation, in which ^ is a power and 0.1 is 1/10.

        >>> Parser({"lambda": sp.Symbol("lambda")}).expression("0.1*lambda^2")
        lambda**2/10
        """
        return self._value(self._tree(text))

    def relations(self, text: Any) -> list[Expr]:
        """One comparison, or a chain such as 0 < x <= 1."""
        tree = self._tree(text)
        if not isinstance(tree, ast.Compare) or not all(type(op) in _RELATIONS for op in tree.ops):
            raise BeltramiError("it must compare two sides with ==, <=, <, >= or >")
        sides = pairwise(self._value(side) for side in (tree.left, *tree.comparators))
        return [
            _RELATIONS[type(op)](*pair, evaluate=False)
            for op, pair in zip(tree.ops, sides, strict=True)
        ]

    def domain(self, text: Any) -> Domain:
        """complex, disc(r), real, real(low, high) or integer(low, high)."""
        tree = self._tree(text)
        head, arguments = (tree.func, tree.args) if isinstance(tree, ast.Call) else (tree, [])
        kind = head.id.lower() if isinstance(head, ast.Name) else ""
        ends = [unheld(self._value(a)) for a in arguments]
        plain = not getattr(tree, "keywords", ())
        if plain and all(end.is_number and end.is_extended_real for end in ends):
            if (kind, len(ends)) in (("complex", 0), ("disc", 1), ("disk", 1)):
                return Disc(*ends)
            if (kind, len(ends)) in (("real", 0), ("real", 2)):
                return Reals(*ends)
            whole = all(n.is_Integer or n.is_infinite for n in ends)
            if (kind, len(ends)) == ("integer", 2) and whole:
                return Integers(*(int(n) if n.is_Integer else n for n in ends))
        raise BeltramiError(
            f"{text!r} is no domain: write complex, disc(r), real, "
            "real(low, high) or integer(low, high)"
        )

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
        source = _KEYWORDS.sub(rf"\1{unicodedata.normalize('NFKC', _MARK)}", source)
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

    def _value(self, node: ast.expr) -> Expr:
        value = self._build(node, self.names, 0)
        if value.has(sp.nan, sp.zoo):
            raise BeltramiError("it divides by zero, or is undefined")
        return value

    def _build(self, node: ast.expr, names: Mapping[str, Expr], depth: int) -> Expr:
        if depth > MAX_DEPTH:
            raise BeltramiError(f"it is nested more than {MAX_DEPTH} deep")

        def build(inner: ast.expr) -> Expr:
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
                return -build(node.operand)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                terms = _chain(node, ast.Add, ast.Sub)
                return sp.Add(*(-build(x) if undo else build(x) for x, undo in terms))
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                factors = _chain(node, ast.Mult, ast.Div)
                return sp.Mul(*(1 / build(x) if undo else build(x) for x, undo in factors))
            case ast.BinOp(op=ast.Pow()):
                return _power(build(node.left), build(node.right))
            case ast.Call(func=ast.Name() as head, keywords=[]) if _name(head) in _BINDERS:
                return self._bound(_name(head), node.args, names, depth + 1)
            case ast.Call(
                func=ast.Name(id="hyper"),
                args=[ast.Tuple() | ast.List() as a, ast.Tuple() | ast.List() as b, z],
                keywords=[],
            ):
                return sp.hyper(list(map(build, a.elts)), list(map(build, b.elts)), build(z))
            case ast.Call(func=ast.Name() as head, keywords=[]):
                return self._call(_name(head), node.args, build)
        raise BeltramiError(f"{self._text(node)[:40]!r} is not allowed in a formula")

    def _text(self, node: ast.expr) -> str:
        return self._source[node.col_offset : node.end_col_offset].decode()

    def _number(self, node: ast.expr) -> Expr:
        text = self._text(node).lower()
        if not re.fullmatch(r"[\d._]+(e[+-]?\d{1,4})?j?", text):
            raise BeltramiError(
                f"the number {text[:40]} must be a decimal, with an exponent below 10000"
            )
        value = sp.Rational(*Decimal(text.removesuffix("j")).as_integer_ratio())
        return value * sp.I if text.endswith("j") else value

    def _call(self, name: str, nodes: list[ast.expr], build: Callable[[ast.expr], Expr]) -> Expr:
        known = self.operators | _DERIVED
        if name in ("metric", "laplacian") and name not in known:
            raise BeltramiError(f"{name} needs a [model]")
        require_known("function", name, [*_FUNCTIONS, *known, *_BINDERS])
        arguments = list(map(build, nodes))
        counts = {"hyper": (), "log": (1,), "zeta": (1, 2), "beta": (2,)}.get(name)
        try:
            if counts is not None and len(arguments) not in counts:
                raise TypeError
            return (
                known[name](*arguments) if name in known else _apply(_FUNCTIONS[name], *arguments)
            )
        except TypeError:
            raise BeltramiError(f"{name} has the wrong arguments") from None

    def _bound(
        self, kind: str, nodes: list[ast.expr], names: Mapping[str, Expr], depth: int
    ) -> Expr:
        """An integral, sum or product. Its last limits are the outermost."""
        match nodes:
            case [*inner, ast.Tuple(elts=[ast.Name() as name, low, high])] if (
                inner and depth < MAX_DEPTH
            ):
                x = sp.Dummy(
                    _name(name), **{"real" if _BINDERS[kind] is sp.Integral else "integer": True}
                )
                ends = [self._build(end, names, depth) for end in (low, high)]
                scope = {**names, _name(name): x}
                if len(inner) > 1:
                    return _BINDERS[kind](self._bound(kind, inner, scope, depth + 1), (x, *ends))
                return _BINDERS[kind](self._build(inner[0], scope, depth), (x, *ends))
        raise BeltramiError(f"write {kind}(f, (x, low, high)), with both limits")


def _name(node: ast.Name) -> str:
    plain = node.id.removesuffix(unicodedata.normalize("NFKC", _MARK))
    return plain if keyword.iskeyword(plain) else node.id


def _chain(node: ast.expr, do: type, undo: type) -> list[tuple[ast.expr, bool]]:
    """The operands of a + b − c or a·b/c, so that a long sum does not count as deep."""
    parts = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, (do, undo)):
        parts.append((node.right, isinstance(node.op, undo)))
        node = node.left
    return [(node, False), *reversed(parts)]
