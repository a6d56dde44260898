"""Variables, formulas and relations as users give them: as text, or as SymPy objects."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.language import syntax, tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.forms import Law
from beltrami.symbolic.language.parser import Let, Names, Parser
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Constant, Node, Relation, nodes
from beltrami.symbolic.points.domains import Disc
from beltrami.symbolic.sized import laws, quantities
from beltrami.symbolic.sized.declared import (
    Declarations,
    Declared,
    declare,
    kind_of,
    mentioned,
    sides_of,
    variable,
)

from beltrami.errors import BeltramiError, located

MAX_VARIABLES, MAX_LETS = 24, 200
_KINDS = {"real": "a real", "integer": "an integer"}


@dataclass(frozen=True)
class Context:
    """What formulas may use: the tables [where], [let] and [random], and `more` functions."""

    where: Declarations = field(default_factory=dict)
    lets: Mapping[str, Let] = field(default_factory=dict)
    random: Mapping[Node, Law] = field(default_factory=dict)
    more: Mapping[str, Callable[..., Node]] = field(default_factory=dict)

    @property
    def parser(self) -> Parser:
        return Parser(
            by_name(self.where, self.random),
            self.lets,
            {**quantities.FUNCTIONS, **self.more},
            lambda x, end: sides_of(self.where.get(x), end),
        )

    def extended(self, where: Any = None, let: Any = None, random: Any = None) -> Context:
        """With more tables as users write them. A name that is declared again is replaced."""
        with located("[where]"):
            own = read_where({} if where is None else where, by_name(self.where))
        kept = {x: d for x, d in self.where.items() if text(x) not in by_name(own)}
        with located("[let]"):
            lets = {**self.lets, **read_lets({} if let is None else let)}
        context, drawn = replace(self, where=kept | own, lets=lets), dict(self.random)
        with located("[random]"):
            for name, value in _table({} if random is None else random, MAX_VARIABLES).items():
                with located(str(name)[:100]):
                    law = laws.read_law(value, replace(context, random={}).parser)
                    drawn[variable(str(name), laws.support(law))] = law
        names = [*map(text, (*context.where, *drawn)), *lets]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise BeltramiError(f"{twice} stands in two of [where], [let] and [random]")
        # A domain knows no abbreviation, and a law no random variable, so each reads the constant.
        in_domains = set(re.findall(r"\w+", " ".join(map(str, context.where.values()))))
        in_laws = {e.name for e in nodes(*drawn.values()) if isinstance(e, Constant)}
        if hidden := ({"pi", "E"} & in_domains & {*lets}) | (in_laws & {*map(text, drawn)}):
            raise BeltramiError(f"{hidden.pop()} is a constant in a domain or a law: rename it")
        return replace(context, random=drawn)

    def used_by(self, formulas: Iterable[Node]) -> dict[Node, Declared]:
        """The declared variables that they need, also through laws and through other domains."""
        needed, queue = set(), [x for e in formulas for x in e.free]
        while queue:
            if (x := queue.pop()) not in needed:
                needed.add(x)
                if x not in self.where and x not in self.random:
                    raise BeltramiError(f"{text(x)} is declared again, but others depend on it")
                queue += self.random[x].free if x in self.random else mentioned(self.where[x])
        return {x: domain for x, domain in self.where.items() if x in needed}


def through_the_door(value: Any) -> Any:
    """Nested lists and tables, with each SymPy object in them made a tree."""
    if isinstance(value, list | tuple):
        return list(map(through_the_door, value))
    if isinstance(value, Mapping):
        return {through_the_door(key): through_the_door(entry) for key, entry in value.items()}
    if isinstance(value, sp.Rel):
        return Relation(value.rel_op, *(from_sympy(exact("a side", side)) for side in value.args))
    if isinstance(value, sp.logic.boolalg.BooleanAtom):
        return bool(value)
    return from_sympy(exact("a formula", value)) if isinstance(value, sp.Basic) else value


def _table(value: Any, most: int) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping) or len(value) > most:
        raise BeltramiError(f"it must be a table of at most {most} names")
    syntax.require_distinct(key for key in value if isinstance(key, str))
    return value


def read_where(where: Any, outer: Names | None = None) -> dict[Node, Declared]:
    """Variables by name or symbol, with domains as text or objects."""
    given = {through_the_door(key): entry for key, entry in _table(where, MAX_VARIABLES).items()}
    names = {key: text(key) if isinstance(key, Node) else str(key) for key in given}
    found = declare({names[key]: domain for key, domain in given.items()}, outer or {})
    for key, domain in zip(given, found.values(), strict=False):
        with located(names[key][:100]):
            require_fitting(key, domain)
    return found


def read_lets(let: Any) -> dict[str, Let]:
    """Each key is a name, or a name with its arguments, such as "g(i, j)"."""
    found = {}
    for key, formula in _table(let, MAX_LETS).items():
        with located(str(key)[:100]):
            head = syntax.read(key)
            name = head.id if isinstance(head, ast.Name) else syntax.called(head)
            arguments = getattr(head, "args", [])
            parameters = tuple(dict.fromkeys(x.id for x in arguments if isinstance(x, ast.Name)))
            if not name or len(parameters) < len(arguments) or name in found:
                raise BeltramiError("it must be a new name, or one with arguments, as in g(i, j)")
            syntax.read(formula)
            found[name] = Let(parameters, formula)
    return found


def require_fitting(x: Any, domain: Declared) -> None:
    """SymPy has already rewritten the formula by what it was told of a symbol."""
    kinds = ("integer", "real", "complex")
    if kinds.index(kind_of(domain)) > kinds.index(kind := getattr(x, "kind", "complex")):
        raise BeltramiError(f"{text(x)} is {_KINDS[kind]} symbol, but its domain is {domain}")


def by_name(*tables: Iterable[Node]) -> dict[str, Node]:
    return {text(x): x for table in tables for x in table}


def read_formula(value: Any, parser: Parser, *, free: bool = False) -> Node:
    """Text, or a SymPy object whose symbols are matched by name. `free` lets others through."""
    if isinstance(value, float | complex) or (
        hasattr(value, "denominator") and not isinstance(value, bool | Node)
    ):
        value = exact("a formula", value)
    formula, names = through_the_door(value), parser.names
    if not isinstance(formula, Node):
        return parser.expression(value)
    unknown = sorted(text(x) for x in formula.free if text(x) not in names)
    if unknown and not free:
        raise BeltramiError(f"the name {unknown[0]!r} is not declared in where")
    known = {x: names[text(x)] for x in formula.free if text(x) in names}
    for x, declared in known.items():
        if not isinstance(declared, tree.Symbol):
            raise BeltramiError(f"{text(x)} is no number, so formulas with it must be text")
        if declared.kind == "complex":
            require_fitting(x, Disc())
    return tree.substituted(formula, known)


def _read_claimed(value: Any, parser: Parser, read: Callable[[Any], list[Node]]) -> list[Node]:
    given = through_the_door(value)
    if isinstance(given, Relation):
        return [given.map(lambda side: read_formula(side, parser))]
    if isinstance(given, bool | Node):
        shown = text(given) if isinstance(given, Node) else given
        raise BeltramiError(f"{shown} is no relation: give text, or use Eq(..., evaluate=False)")
    return read(value)


def read_statement(value: Any, parser: Parser) -> tuple[Node, ...]:
    links = _read_claimed(value, parser, parser.statements)
    if any(isinstance(link, Relation) and link.sign == "!=" for link in links):
        raise BeltramiError("it must compare two sides with ==, <=, <, >= or >")
    return tuple(links)


def read_assumptions(assume: Any, parser: Parser) -> list[Node]:
    listed = assume if isinstance(assume, list | tuple) else [assume]
    with located("assume"):
        tests = [r for entry in listed for r in _read_claimed(entry, parser, parser.conditions)]
        for test in tests:
            is_whole = all(isinstance(x, tree.Symbol) and x.kind == "integer" for x in test.free)
            if isinstance(test, Relation) and test.sign == "==" and not is_whole:
                raise BeltramiError(
                    "it takes inequalities only; for an equality, substitute instead"
                )
    return tests
