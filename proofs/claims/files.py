"""Users' claims and models, from TOML files or from arguments."""

import tomllib
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from beltrami.proofs.claims.claim import Claim
from beltrami.proofs.claims.own import Own, Unreadable
from beltrami.proofs.provers.matching import includes
from beltrami.symbolic.language import forms, operators
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.models import members
from beltrami.symbolic.models.family import read_family
from beltrami.symbolic.models.model import Model, of_family
from beltrami.symbolic.points.domains import Integers
from beltrami.symbolic.reading import Context, by_name, read_assumptions, read_statement
from beltrami.symbolic.sized import laws
from beltrami.symbolic.sized.plain import unaveraged
from beltrami.symbolic.sized.statement import Statement, is_member, rebound

from beltrami.errors import BeltramiError, located, require_known
from beltrami.readers.tables import read_text

MAX_BYTES, MAX_CLAIMS, MAX_STEPS = 2**20, 2000, 100
_TABLES = ("where", "let", "random")
_KEYS = (
    "id",
    "statement",
    *_TABLES,
    "assume",
    "title",
    "steps",
    "uses",
    "at",
    "expect",
    "correction",
)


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
        top = _table(_load(path), (*_TABLES, "model", "claim"))
        context = Context().extended(*map(top.get, _TABLES))
        with located("[model]"):
            model = (
                of_family(read_family(context, _table(top["model"]))) if "model" in top else None
            )
        entries = top.get("claim", [])
        entries = [entries] if isinstance(entries, dict) else entries
        if not isinstance(entries, list) or len(entries) > MAX_CLAIMS:
            raise BeltramiError(f"claims must be written as [[claim]] tables, at most {MAX_CLAIMS}")
    reader = Reader(context, model, seconds, prefix)
    ids = Counter(
        str(entry["id"]) for entry in entries if isinstance(entry, dict) and "id" in entry
    )
    for name in (name for name, count in ids.items() if count > 1):
        raise BeltramiError(f"{path}: the id {name!r} is used twice")
    for n, entry in enumerate(entries, 1):
        name = f"claim {n}"
        try:
            with located(f"{path}: {name}"):
                name = reader.new_id(_table(entry))
            reader.add(name, _table(entry), f"{path}: claim {name!r}")
        except BeltramiError as error:
            reader.claims[prefix + name] = Claim(prefix + name, "", (), Unreadable(str(error)))
    return Contents(model, reader.claims)


def read_all(
    paths: list[Path],
    statements: list[Any],
    keys: Mapping[str, Any],
    model: Model | None,
    seconds: float,
) -> dict[str, Claim]:
    """`keys` go with each of the statements, as those of a claim in a file do."""
    claims: dict[str, Claim] = {}
    for path in paths:
        claims |= read(path, seconds, prefix=f"{path}:" if len(paths) > 1 else "").claims
    context = Context(dict(model.family.where), dict(model.family.lets)) if model else Context()
    reader = Reader(context, model, seconds)
    for n, statement in enumerate(statements, 1):
        reader.add(f"claim-{n}", {"statement": statement, **keys}, f"claim-{n}")
    return claims | reader.claims


def _words(value: Any, key: str) -> list[str]:
    listed = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(word, str | int) and str(word).isprintable() for word in listed):
        raise BeltramiError(f"{key} must be text in quotes, or a list of such")
    return list(map(str, listed))


class Reader:
    """Reads the claims that share some tables and a model, each of which may use earlier ones."""

    def __init__(
        self, context: Context, model: Model | None, seconds: float, prefix: str = ""
    ) -> None:
        more = members.functions(model.family) if model else members.WITHOUT_MODEL
        self.context, self.model = replace(context, more=more), model
        self.seconds, self.prefix = seconds, prefix
        self.claims: dict[str, Claim] = {}

    def new_id(self, table: Mapping[str, Any]) -> str:
        name = str(table.get("id", ""))
        if not (name and f"{name}{table.get('title')}".isprintable() and "statement" in table):
            for key in table:
                require_known("key", key, _KEYS)
            raise BeltramiError("it needs an id and a statement, and no control characters")
        if self.prefix + name in self.claims:
            raise BeltramiError(f"the id {name!r} is used twice")
        return name

    def add(self, name: str, table: Mapping[str, Any], place: str) -> None:
        with located(place):
            for key in table:
                require_known("key", key, _KEYS)
            context = self._context(table)
            assume = read_assumptions(table.get("assume", []), context.parser)
            statement = self._statement(table["statement"], context, assume)
            steps = tuple(self._steps(table.get("steps", []), context, assume))
            uses = {used: self._earlier(used) for used in _words(table.get("uses", []), "uses")}
            require_known(
                "expectation", expect := table.get("expect", "holds"), ("holds", "refuted")
            )
            if "correction" in table and expect != "refuted":
                raise BeltramiError('correction goes with expect = "refuted"')
            self.claims[self.prefix + name] = Claim(
                self.prefix + name,
                str(table.get("title", "")),
                statement.links,  # type: ignore[arg-type]
                Own(statement, self.model, self.seconds, place, steps, uses),
                {**statement.where, **statement.random},  # type: ignore[dict-item]
                statement.assume,  # type: ignore[arg-type]
                depends=[self.prefix + used for used in uses],
                at=_words(table.get("at", []), "at"),
                correction=", ".join(_words(table.get("correction", []), "correction")) or None,
                is_error=expect == "refuted",
            )

    def _context(self, table: Mapping[str, Any]) -> Context:
        """A domain that a claim gives to a variable of the model narrows the model's own."""
        context = self.context.extended(*map(table.get, _TABLES))
        names = by_name(context.where)
        for x, span in self.model.family.where if self.model else ():
            if names[text(x)] is not x or not includes(span, context.where[x]):
                raise BeltramiError(f"where: {text(x)} must keep to a part of the model's {span}")
        return context

    def _steps(self, steps: Any, context: Context, assume: list[Node]) -> Any:
        listed = steps if isinstance(steps, list | tuple) else [steps]
        if len(listed) > MAX_STEPS:
            raise BeltramiError(f"it may have at most {MAX_STEPS} steps")
        for n, step in enumerate(listed, 1):
            with located(f"step {n}"):
                yield self._statement(step, context, assume)

    def _earlier(self, name: str) -> Statement:
        with located("uses"):
            require_known("earlier claim", self.prefix + name, self.claims)
            claim = self.claims[self.prefix + name]
            if not isinstance(claim.method, Own) or claim.is_error:
                raise BeltramiError(f"{name} is bad input, or is expected to be refuted")
        return claim.method.statement

    def _hidden(self, context: Context, e: Node) -> Collection[Node]:
        """The variables that set its size or its law."""
        if self.model and is_member(e):
            return [x for x, _ in self.model.family.where if getattr(x, "kind", "") == "integer"]
        own = e.free - {e} if isinstance(e, forms.Array) else frozenset()
        return own | context.random[e].free if e in context.random else own

    def _statement(self, value: Any, context: Context, assume: list[Node]) -> Statement:
        links, model = read_statement(value, context.parser), self.model
        for link in links:
            if isinstance(link, forms.Predicate) and link.name in operators.OF_MODELS and not model:
                raise BeltramiError(f"{link.name} needs a [model]")
        for x in (x for e in (*links, *assume) for x in unaveraged(e) if x in context.random):
            raise BeltramiError(f"{text(x)} is random, and must stand inside E, Var or Cov")
        for part, x in filter(
            None, (rebound(link, partial(self._hidden, context)) for link in links)
        ):
            raise BeltramiError(
                f"{text(part)[:60]} depends on the declared {text(x)}, so a sum, integral, limit "
                "or Subs around it must give its own variable another name"
            )
        free = {x for e in (*links, *assume) for x in e.free}
        random = {x: law for x, law in context.random.items() if x in free}
        conditions = [r for law in random.values() for r in laws.conditions(law)]
        tests = [*(model.family.assume if model else ()), *assume, *conditions]
        where = context.used_by([*links, *tests, *(dict(model.family.where) if model else ())])
        where |= {n: Integers(k, k) for n, k in model.sizes.items()} if model else {}
        return Statement(links, where, tests, random, model.family.sizes if model else ())
