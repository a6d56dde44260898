"""The domains that `[where]` declares. Some become plain ones only when the sizes are given."""

from __future__ import annotations

import ast
import math
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from beltrami.symbolic.language import forms, shapes, syntax, tree
from beltrami.symbolic.language.parser import Names, Parser
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import INFINITY, ONE, Node, Relation, Symbol
from beltrami.symbolic.points.domains import Disc, Domain, Integers, Reals

from beltrami.errors import BeltramiError, located

_SQUARE: dict[str, Domain] = {
    **dict.fromkeys(("symmetric", "spd", "orthogonal"), Reals()),
    **dict.fromkeys(("hermitian", "hpd", "unitary"), Disc()),
}
_USAGE = (
    "write complex, disc(r), real, real(low, high), interval(low, high), integer(low, high), "
    f"function, vector(n), matrix(n, k), simplex(m), or {', '.join(f'{x}(m)' for x in _SQUARE)}"
)


@dataclass(frozen=True)
class Dependent:
    """real, interval, integer or disc, with ends that depend on other variables."""

    word: str
    ends: tuple[Node, ...]

    def __str__(self) -> str:
        return f"{self.word}({', '.join(map(text, self.ends))})"

    def hull(self, x: Node) -> tuple[Domain, list[Relation]]:
        """A plain domain that holds it, and what must be assumed of x there."""
        if self.word == "disc":
            return Disc(), [Relation("<", tree.call("Abs", x), *self.ends)]
        (low, high), sign = self.ends, "<" if self.word == "real" else "<="
        bounds = [Relation(sign, low, x), Relation(sign, x, high)]
        outer = (-INFINITY if low.free else low, INFINITY if high.free else high)
        moving = [bound for bound, end in zip(bounds, self.ends, strict=True) if end.free]
        return between(self.word, *outer), moving  # type: ignore[return-value]


@dataclass(frozen=True)
class Entries:
    """A vector or matrix, with the domain of `each` entry."""

    structure: str
    rows: Node
    columns: Node
    each: Domain | Dependent

    def __str__(self) -> str:
        parts = [text(self.rows)]
        if self.structure == "matrix":
            parts.append(text(self.columns))
        if self.structure in ("vector", "matrix") and self.each != Reals():
            parts.append(str(self.each))
        return f"{self.structure}({', '.join(parts)})"


@dataclass(frozen=True)
class Smooth:
    def __str__(self) -> str:
        return "function"


Declared = Domain | Dependent | Entries | Smooth
Declarations = Mapping[Node, Declared]


def between(word: str, *ends: Node) -> Domain | Dependent:
    if any(end.free for end in ends):
        return Dependent(word, ends)
    if word == "disc":
        return Disc(*ends)
    return Integers(*ends) if word == "integer" else Reals(*ends, closed=word == "interval")


def kind_of(domain: Declared) -> forms.Kind:
    if isinstance(domain, Entries):
        return kind_of(domain.each)
    word = getattr(domain, "word", "")
    if isinstance(domain, Disc) or word == "disc":
        return "complex"
    return "integer" if isinstance(domain, Integers) or word == "integer" else "real"


def variable(name: str, domain: Declared) -> Node:
    normal = unicodedata.normalize("NFKC", name)
    if not name.isidentifier() or len(name) > 100 or normal.startswith("_"):
        raise BeltramiError(f"{name[:100]!r} cannot be the name of a variable")
    if isinstance(domain, Smooth):
        return forms.Unknown(normal)
    if isinstance(domain, Entries):
        sizes = domain.rows, domain.columns
        return forms.Array(normal, kind_of(domain), domain.structure, *sizes, 0)
    return Symbol(normal, kind_of(domain), (), 0)


def mentioned(domain: Declared) -> frozenset[Node]:
    """The variables that a domain depends on."""
    if isinstance(domain, Entries):
        return domain.rows.free | domain.columns.free | mentioned(domain.each)
    return frozenset[Node]().union(*(end.free for end in getattr(domain, "ends", ())))


def read_domain(value: Any, names: Names | None = None) -> Declared:
    if isinstance(value, Declared):
        return value
    if (domain := _domain(syntax.read(value), Parser(names or {}))) is None:
        raise BeltramiError(f"{value!r} is no domain: {_USAGE}")
    return domain


def _domain(node: ast.expr, parser: Parser) -> Declared | None:
    word = (node.id if isinstance(node, ast.Name) else syntax.called(node) or "").lower()
    arguments = getattr(node, "args", [])
    match word, len(arguments):
        case "complex" | "real" | "integer" | "function", 0:
            plain = {"complex": Disc(), "real": Reals(), "integer": Integers(-math.inf, math.inf)}
            return plain.get(word, Smooth())  # type: ignore[return-value]
        case ("disc" | "disk", 1) | ("real" | "interval" | "integer", 2):
            ends = [parser.build(end) for end in arguments]
            for end in ends:
                shapes.require_number(end, "an end of a domain")
            return between(word.replace("disk", "disc"), *ends)
        case ("vector", 1 | 2) | ("matrix", 2 | 3):
            count = 1 + (word == "matrix")
            rows, columns, *_ = *(shapes.size(parser.build(n)) for n in arguments[:count]), ONE
            each = _domain(arguments[count], parser) if arguments[count:] else Reals()
            is_plain = isinstance(each, Domain | Dependent)
            return Entries(word, rows, columns, each) if is_plain else None  # type: ignore[arg-type]
        case "simplex", 1:
            return Entries(word, shapes.size(parser.build(*arguments)), ONE, Reals(0))
        case _, 1 if word in _SQUARE:
            m = shapes.size(parser.build(*arguments))
            return Entries(word, m, m, _SQUARE[word])
    return None


def declare(table: Mapping[str, Any], outer: Names) -> dict[Node, Declared]:
    """Variables with their domains, which may use one another and the `outer` names."""
    table = {unicodedata.normalize("NFKC", name): value for name, value in table.items()}
    needs = {}
    for name, value in table.items():
        with located(name[:100]):
            needs[name] = set(_names_in(value)) & set(table) - {name}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise BeltramiError(f"{error.args[1][0]} is declared through itself") from None
    names, found = {name: x for name, x in outer.items() if name not in table}, {}
    for name in order:
        with located(name[:100]):
            domain = read_domain(table[name], names)
            names[name] = variable(name, domain)
            found[name] = domain
    return {names[name]: found[name] for name in table}


def _names_in(value: Any) -> Iterator[str]:
    if not isinstance(value, Declared):
        for argument in getattr(syntax.read(value), "args", ()):
            yield from (node.id for node in ast.walk(argument) if isinstance(node, ast.Name))


def sides_of(domain: Declared | None, end: Node) -> tuple[int, ...]:
    """From where a variable can near a point. One that is not declared comes from above."""
    if not isinstance(domain, Reals) or end.free:
        return (1,)
    if end is domain.high:
        return (-1,)
    return (1, -1) if end is not domain.low and domain.contains(end) else (1,)
