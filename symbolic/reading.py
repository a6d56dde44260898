"""Variables, formulas and relations as users give them: as text, or as SymPy objects."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.parser import Names, Parser
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Node, Relation, Symbol
from beltrami.symbolic.points.domains import Disc, Domain, Integers, Reals

from beltrami.errors import BeltramiError, located

MAX_VARIABLES = 24
_KINDS = {"real": "a real", "integer": "an integer"}
_DOMAINS = {
    ("complex", 0): Disc,
    ("disc", 1): Disc,
    ("disk", 1): Disc,
    ("real", 0): Reals,
    ("real", 2): Reals,
    ("integer", 2): Integers,
}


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


def read_domain(value: Any) -> Domain:
    """complex, disc(r), real, real(low, high) or integer(low, high)."""
    if isinstance(value, Disc | Reals | Integers):
        return value
    name, ends = Parser({}).term(value)
    if (name.lower(), len(ends)) not in _DOMAINS:
        raise BeltramiError(
            f"{value!r} is no domain: write complex, disc(r), real, "
            "real(low, high) or integer(low, high)"
        )
    return _DOMAINS[name.lower(), len(ends)](*ends)  # type: ignore[no-any-return]


def _symbol(name: str, domain: Domain) -> Symbol:
    normal = unicodedata.normalize("NFKC", name)
    if not name.isidentifier() or len(name) > 100 or normal.startswith("_"):
        raise BeltramiError(f"{name[:100]!r} cannot be the name of a variable")
    kind: Any = {Disc: "complex", Integers: "integer"}.get(type(domain), "real")
    return Symbol(normal, kind, (), 0)


def read_where(where: Any) -> dict[Node, Domain]:
    """Variables by name or symbol, with domains as text or objects."""
    if not isinstance(where, Mapping) or len(where) > MAX_VARIABLES:
        raise BeltramiError(
            f"it must be a table of at most {MAX_VARIABLES} names and their domains"
        )
    found: dict[Node, Domain] = {}
    for key, domain in where.items():
        given = through_the_door(key)
        name = text(given) if isinstance(given, Node) else str(given)
        with located(name[:100]):
            span = read_domain(domain)
            require_fitting(given, span)
            found[_symbol(name, span)] = span
    return found


def require_fitting(x: Any, domain: Domain) -> None:
    """SymPy has already rewritten the formula by what it was told of a symbol."""
    kind = getattr(x, "kind", "complex")
    if (kind == "real" and isinstance(domain, Disc)) or (
        kind == "integer" and not isinstance(domain, Integers)
    ):
        raise BeltramiError(f"{text(x)} is {_KINDS[kind]} symbol, but its domain is {domain}")


def by_name(*wheres: Mapping[Node, Domain]) -> dict[str, Node]:
    return {text(x): x for where in wheres for x in where}


def read_formula(value: Any, names: Names, *, free: bool = False) -> Node:
    """Text, or a SymPy object whose symbols are matched by name. `free` lets others through."""
    if isinstance(value, float | complex) or (
        hasattr(value, "denominator") and not isinstance(value, bool | Node)
    ):
        value = exact("a formula", value)
    formula = through_the_door(value)
    if not isinstance(formula, Node):
        return Parser(names).expression(value)
    unknown = sorted(text(x) for x in formula.free if text(x) not in names)
    if unknown and not free:
        raise BeltramiError(f"the name {unknown[0]!r} is not declared in where")
    for x in formula.free:
        if getattr(names.get(text(x)), "kind", "") == "complex":
            require_fitting(x, Disc())
    return tree.substituted(formula, {x: names[text(x)] for x in formula.free if text(x) in names})


def read_relations(value: Any, names: Names, *, model: bool = False) -> list[Relation]:
    given = through_the_door(value)
    if isinstance(given, Relation):
        return [given.map(lambda side: read_formula(side, names))]
    if isinstance(given, bool | Node):
        shown = text(given) if isinstance(given, Node) else given
        raise BeltramiError(f"{shown} is no relation: give text, or use Eq(..., evaluate=False)")
    return Parser(names, model=model).relations(value)


def read_assumptions(assume: Any, names: Names) -> list[Relation]:
    listed = assume if isinstance(assume, list | tuple) else [assume]
    with located("assume"):
        relations = [r for entry in listed for r in read_relations(entry, names)]
        if any(r.sign == "==" for r in relations):
            raise BeltramiError("it takes inequalities only; for an equality, substitute instead")
    return relations
