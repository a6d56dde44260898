"""Claims as data, and what checking one can show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import product
from typing import Any, Protocol

from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.domains import Where
from beltrami.symbolic.points.unfold import Unfolder

from beltrami.errors import BeltramiError


class BadClaimError(BeltramiError):
    """A claim or its model is bad input, which only showed when it was checked."""


class EmptyDomainError(BadClaimError):
    """No point was found that meets its assumptions."""


class Verdict(StrEnum):
    """From the strongest to the weakest, and then the two that stand apart."""

    PROVED = "proved"
    EXACT = "exact"
    PROBABLE = "probable"
    NUMERIC = "numeric"
    SIMULATED = "simulated"
    CITED = "cited"
    UNDECIDED = "undecided"
    REFUTED = "refuted"
    DEFINITION = "definition"


@dataclass(frozen=True)
class Outcome:
    """What a method showed. `details` holds its witness, steps, sizes or lemmas, as plain data."""

    verdict: Verdict
    evidence: str
    details: Mapping[str, Any] = field(default_factory=dict)


class Method(Protocol):
    def check(self, claim: Claim, deep: bool) -> Outcome: ...


@dataclass(frozen=True)
class Claim:
    """A statement, for all values of the variables in `where` that meet `assume`.

    Each symbol in `indices` runs from 1 to the size given for it. A claim with a `correction` is
    an error in a paper, and is expected to be refuted, as is one that `is_error`. One with a `gap`
    has an incomplete proof. A user's claim has its statement and domains as they were written.
    """

    id: str
    title: str
    statement: tuple[Relation, ...]
    method: Method
    where: Where = field(default_factory=dict)
    assume: Sequence[Relation] = ()
    indices: Mapping[Node, Node] = field(default_factory=dict)
    twins: Sequence[tuple[Relation, ...]] = ()
    depends: Sequence[str] = ()
    paper: str | None = None
    at: Sequence[str] = ()
    correction: str | None = None
    is_error: bool = False
    ours: bool = False
    gap: bool = False
    note: str = ""

    def twin_claims(self) -> list[Claim]:
        return [replace(self, statement=twin, twins=()) for twin in self.twins]

    def instances(self, sizes: Mapping[Node, int]) -> Iterator[tuple[Relation, dict[Node, int]]]:
        """Each relation, with each value of the indices that it has."""
        for relation in self.statement:
            free = [k for k in self.indices if k in relation.free]
            ranges = [range(1, Unfolder(sizes)(self.indices[k]).numerator + 1) for k in free]
            for values in product(*ranges):
                yield relation, dict(zip(free, values, strict=True))
