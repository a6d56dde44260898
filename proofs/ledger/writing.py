"""What it takes to write a claim down so that it reads like the line that it checks."""

from __future__ import annotations

from typing import Any

import sympy as sp
from beltrami.proofs.claim import Claim, Method, relation, with_twins
from beltrami.proofs.methods.algebra import Algebra
from beltrami.proofs.methods.unchecked import Cited, Definition
from beltrami.symbolic.domain import Where, variables
from beltrami.symbolic.notation import Named, definitions
from sympy import Expr

# For a statement that has no size.
ANY = Algebra()


def eq(left: Any, right: Any) -> Expr:
    return relation(sp.Eq, left, right)


def le(left: Any, right: Any) -> Expr:
    return relation(sp.Le, left, right)


def lt(left: Any, right: Any) -> Expr:
    return relation(sp.Lt, left, right)


def defining(symbol: Named) -> Expr:
    return eq(symbol, symbol.unfolded)


def _families(expressions: list[Expr]) -> set[Expr]:
    """The variables that expressions mention, also inside definitions."""
    bodies = [symbol.body for symbol in definitions(expressions)]
    return {x.base if x.is_Indexed else x for x in variables(*expressions, *bodies)}


class Chapter:
    """Claims that share a paper, the domains of their variables and the ranges of their indices."""

    def __init__(self, paper: str | None, where: Where, indices: dict[Expr, Any]) -> None:
        self.paper, self.where, self.indices = paper, where, indices
        self.claims: list[Claim] = []

    def __call__(
        self, name: str, at: str, title: str, statement: Any, method: Method, **more: Any
    ) -> Claim:
        """Add a claim. `at` lists labels with semicolons, and `Twin` marks what twins change."""
        written = list(statement) if isinstance(statement, list | tuple) else [statement]
        relations, twins = with_twins(written)
        used = _families([*relations, *more.get("assume", ())])
        where = {x: domain for x, domain in self.where.items() if x in used}
        given = getattr(getattr(method, "proof", None), "given", {})
        depends = [other.id for other, _ in given.values()]
        depends += [self._id(other) for other in more.pop("depends", ())]
        if correction := more.pop("correction", None):
            more["correction"] = self._id(correction)
        checked = not correction and not isinstance(method, Cited | Definition)
        claim = Claim(
            self._id(name),
            title,
            relations,
            method,
            where=where | more.pop("where", {}),
            indices={
                k: n for k, n in self.indices.items() if any(k in r.free_symbols for r in relations)
            },
            twins=twins if checked else (),
            depends=list(dict.fromkeys(depends)),
            paper=self.paper,
            at=[label.strip() for label in at.split(";") if label],
            **more,
        )
        self.claims.append(claim)
        return claim

    def define(
        self, name: str, at: str, title: str, statement: Any, code: str, **more: Any
    ) -> None:
        """Add a definition, with the name of the code for it inside the package."""
        self(name, at, title, statement, Definition(f"beltrami.{code}"), **more)

    def cite(self, name: str, at: str, title: str, reason: str, *steps: str, **more: Any) -> None:
        """Add what no computation settles, with the claims that check its steps."""
        self(name, at, title, [], Cited(reason), depends=steps, **more)

    def error(
        self,
        name: str,
        at: str,
        title: str,
        printed: Any,
        corrected: Any,
        method: Method,
        **more: Any,
    ) -> None:
        """Add a statement as printed, and its correction. The note says what is wrong."""
        note, fix = more.pop("note"), more.pop("corrected_by", method)
        self(
            f"{name}.printed",
            at,
            f"{title}, as printed",
            printed,
            method,
            correction=name,
            note=note,
            **more,
        )
        self(name, at, f"{title}, corrected", corrected, fix, **more)

    def _id(self, name: str) -> str:
        return f"{self.paper}.{name}" if self.paper else name
