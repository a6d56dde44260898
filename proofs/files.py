"""Users' claims and models, from TOML files or from arguments."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import sympy as sp
from beltrami.proofs.claim import Claim
from beltrami.proofs.methods.decide import JEFFREYS, Decide, laplacian, metric
from beltrami.symbolic.definition import (
    by_name,
    read_assumptions,
    read_relations,
    read_where,
)
from beltrami.symbolic.model import Model
from sympy import Expr

from beltrami.errors import BeltramiError, located, require_known
from beltrami.readers.tables import read_text

MAX_BYTES, MAX_CLAIMS = 2**20, 2000


@dataclass(frozen=True)
class Contents:
    model: Model | None
    claims: dict[str, Claim]


def _table(value: Any, keys: Collection[str] | None = None) -> dict[str, Any]:
    """A table whose keys may be in any letter case."""
    if not isinstance(value, dict):
        raise BeltramiError("it must be a table of keys and values")
    table = {key.lower(): entry for key, entry in value.items()}
    if len(table) < len(value):
        raise BeltramiError("a key is given twice")
    for key in table if keys else ():
        require_known("key", key, keys or ())
    return table


def _load(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_BYTES)
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise BeltramiError("it must be saved as UTF-8, as TOML requires")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise BeltramiError(f"it is not valid TOML: {error}") from None


def read(path: Path, seconds: float, prefix: str = "") -> Contents:
    with located(str(path)):
        top = _table(_load(path), ("where", "model", "claim"))
        with located("[where]"):
            where = read_where(top.get("where", {}))
        with located("[model]"):
            model = Model(where, **_table(top["model"])) if "model" in top else None
        entries = top.get("claim", [])
        entries = [entries] if isinstance(entries, dict) else entries
        if not isinstance(entries, list) or len(entries) > MAX_CLAIMS:
            raise BeltramiError(f"claims must be written as [[claim]] tables, at most {MAX_CLAIMS}")
    claims = {}
    for n, entry in enumerate(entries, 1):
        with located(f"{path}: claim {n}"):
            table = _table(entry, ("id", "statement", "where", "assume", "title"))
            name = str(table.get("id", ""))
            if not (name and f"{name}{table.get('title')}".isprintable() and "statement" in table):
                raise BeltramiError("it needs an id and a statement, and no control characters")
            if prefix + name in claims:
                raise BeltramiError(f"the id {name!r} is used twice")
        place = f"{path}: claim {name!r}"
        with located(place), located("where"):
            own = read_where(table.get("where", {}))
        shared = (
            {} if model else {x: span for x, span in where.items() if str(x) not in by_name(own)}
        )
        claims[prefix + name] = claim(
            prefix + name,
            table["statement"],
            shared | own,
            table.get("assume", []),
            model,
            seconds,
            place,
            str(table.get("title", "")),
        )
    return Contents(model, claims)


def claim(
    name: str,
    statement: Any,
    where: Mapping[Any, Any],
    assume: Any,
    model: Model | None,
    seconds: float,
    place: str,
    title: str = "",
) -> Claim:
    """A user's claim. A domain that it gives to a model's parameter narrows the model's own."""
    with located(place):
        domains, operators = read_where(where), {}
        names = by_name(domains)
        if model:
            shared = model.definition.where
            for x, span in shared.items():
                if str(x) in names and not span.includes(domains[names[str(x)]]):  # type: ignore[union-attr]
                    raise BeltramiError(f"where: {x} must keep to a part of the model's {span}")
            domains = {**shared, **domains}
            names = {"jeffreys": JEFFREYS} | by_name(domains)
            operators = {
                "metric": lambda a, b: _metric(model, a, b),
                "laplacian": lambda f: laplacian(f),
            }
        relations = tuple(read_relations(statement, names, operators))
        if any(isinstance(r, sp.Ne) for r in relations):
            raise BeltramiError("it must compare two sides with ==, <=, <, >= or >")
        conditions = [
            *(model.definition.assume if model else ()),
            *read_assumptions(assume, by_name(domains)),
        ]
    used = set().union(
        *(r.free_symbols for r in (*relations, *conditions)), model.parameters if model else ()
    )
    domains = {x: span for x, span in domains.items() if x in used}
    return Claim(name, title, relations, Decide(model, seconds / 2, place), domains, conditions)


def _metric(model: Model, a: Expr, b: Expr) -> Expr:
    for x in (a, b):
        if x.doit() not in model.coordinates:
            raise BeltramiError(f"metric takes two parameters or their conjugates, and not {x}")
    return metric(a, b)
