"""Users' claims and models, from TOML files or from arguments."""

import time
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from beltrami.proofs.claims.claim import BadClaimError, Claim, Outcome, Verdict
from beltrami.proofs.claims.plans import Plan
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Member, Node
from beltrami.symbolic.models.model import Model
from beltrami.symbolic.points.derivatives import is_limit
from beltrami.symbolic.reading import by_name, read_assumptions, read_relations, read_where

from beltrami.errors import BeltramiError, UnsupportedError, located, require_known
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
    source = read_text(path, MAX_BYTES)
    if "\N{REPLACEMENT CHARACTER}" in source:
        raise BeltramiError("it must be saved as UTF-8, as TOML requires")
    try:
        return tomllib.loads(source, parse_float=Decimal)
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
            {} if model else {x: span for x, span in where.items() if text(x) not in by_name(own)}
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


def read_all(
    paths: list[Path], statements: list[Any], where: Any, assume: Any, model: Any, seconds: float
) -> dict[str, Claim]:
    claims: dict[str, Claim] = {}
    for path in paths:
        claims |= read(path, seconds, prefix=f"{path}:" if len(paths) > 1 else "").claims
    for n, statement in enumerate(statements, 1):
        name = f"claim-{n}"
        claims[name] = claim(name, statement, where, assume, model, seconds, name)
    return claims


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
        domains = read_where(where)
        names: dict[str, Node] = by_name(domains)
        if model:
            shared = model.definition.where
            for x, span in shared.items():
                if text(x) in names and not span.includes(domains[names[text(x)]]):  # type: ignore[union-attr]
                    raise BeltramiError(
                        f"where: {text(x)} must keep to a part of the model's {span}"
                    )
            domains = {**shared, **domains}
            names = {"jeffreys": Member("jeffreys", ())} | by_name(domains)
        relations = tuple(read_relations(statement, names, model=bool(model)))
        if any(relation.sign == "!=" for relation in relations):
            raise BeltramiError("it must compare two sides with ==, <=, <, >= or >")
        conditions = [
            *(model.definition.assume if model else ()),
            *read_assumptions(assume, by_name(domains)),
        ]
    used = {x for r in (*relations, *conditions) for x in r.free}
    used.update(model.definition.where if model else ())
    domains = {x: span for x, span in domains.items() if x in used}
    return Claim(name, title, relations, Own(model, seconds, place), domains, conditions)


@dataclass(frozen=True)
class Own:
    """How a user's claim is checked. `place` starts a message about bad input."""

    model: Model | None
    seconds: float
    place: str

    def check(self, claim: Claim, deep: bool) -> Outcome:
        start, model = time.monotonic(), self.model
        has_integral = any(map(is_limit, tree.nodes(*claim.statement)))
        try:
            if model:
                claim = replace(claim, statement=tuple(map(model.bound, claim.statement)))
            seconds = self.seconds - (time.monotonic() - start)
            plan = Plan(
                seconds=seconds, for_model=bool(model), trusting=bool(model) and not has_integral
            )
            return plan.check(claim, deep)
        except UnsupportedError as error:
            return Outcome(Verdict.UNDECIDED, str(error))
        except BeltramiError as error:
            raise BadClaimError(f"{self.place}: {error}") from None
