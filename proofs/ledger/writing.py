"""What it takes to write a claim down so that it reads like the line that it checks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from beltrami.proofs.claims.claim import Claim, Method
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.claims.unchecked import Cited, Definition
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, meaning
from beltrami.symbolic.language.notation import arbitrary
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.derivatives import product, total

# For a statement that has no size.
ANY = Algebra()
# Twin(right, wrong): a part of a statement, and what one of its twins has in its place.
Twin = arbitrary("Twin", "")


def eq(left: Any, right: Any) -> Relation:
    return Relation("==", from_sympy(left), from_sympy(right))


def le(left: Any, right: Any) -> Relation:
    return Relation("<=", from_sympy(left), from_sympy(right))


def lt(left: Any, right: Any) -> Relation:
    return Relation("<", from_sympy(left), from_sympy(right))


def defining(symbol: Any) -> Relation:
    named: Any = from_sympy(symbol)
    return eq(named, named.unfolded)


def _is_mark(e: Node) -> bool:
    return isinstance(e, tree.Named) and e.meaning is meaning(Twin)


def with_twins(relations: Sequence[Any]) -> tuple[tuple[Any, ...], list[tuple[Any, ...]]]:
    """The statement and one twin for each `Twin` in it. With none, the last sign is changed."""
    marks = list(filter(_is_mark, tree.nodes(*relations)))

    def version(wrong: Node | None) -> tuple[Node, ...]:
        def chosen(e: Node) -> Node:
            if _is_mark(e):
                return chosen(e.parts[e is wrong])
            new = e.map(chosen)
            if isinstance(new, tree.Pow) and new.exponent is tree.ONE:
                return new.base
            if isinstance(new, tree.Mul | tree.Add) and new is not e:  # a mark may leave a 1 or a 0
                return product(*new.factors) if isinstance(new, tree.Mul) else total(new.terms)
            return new

        return tuple(map(chosen, relations))

    statement = version(None)
    if not marks and relations:
        last = relations[-1]
        return statement, [(Relation(last.sign, last.left, -last.right),)]
    # Only what differs has to be checked again.
    return statement, [tuple(r for r in version(t) if r not in statement) for t in marks]


def _keyed(table: Mapping[Any, Any]) -> dict[Node, Any]:
    return {from_sympy(x): value for x, value in table.items()}


class Chapter:
    """Claims that share a paper, the domains of their variables and the ranges of their indices."""

    def __init__(
        self, paper: str | None, where: Mapping[Any, Any], indices: Mapping[Any, Any]
    ) -> None:
        self.paper, self.where, self.indices = paper, where, dict(indices)
        self.claims: list[Claim] = []

    def __call__(
        self, name: str, at: str, title: str, statement: Any, method: Method, **more: Any
    ) -> Claim:
        """Add a claim. `at` lists labels with semicolons, and `Twin` marks what twins change."""
        written = list(statement) if isinstance(statement, list | tuple) else [statement]
        relations, twins = with_twins(list(map(from_sympy, written)))
        more["assume"] = list(map(from_sympy, more.get("assume", ())))
        free = (x for e in (*relations, *more["assume"]) for x in e.free)
        used = {x.family if isinstance(x, tree.Entry) else x for x in free}
        where = {x: domain for x, domain in _keyed(self.where).items() if x in used}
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
            where=where | _keyed(more.pop("where", {})),
            indices={
                k: from_sympy(n)
                for k, n in _keyed(self.indices).items()
                if any(k in r.free for r in relations)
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
