"""A witness against a user's statement, told in the statement's own terms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from beltrami.proofs.claims.claim import Outcome, Verdict
from beltrami.proofs.claims.decide import Decider
from beltrami.proofs.claims.goals import Goal, Sizes
from beltrami.proofs.witnesses.candidates import rounded
from beltrami.proofs.witnesses.trial import Seen, Trial
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import ONE, ZERO, Node, Symbol, number
from beltrami.symbolic.points import examples
from beltrami.symbolic.points.derivatives import product, total
from beltrami.symbolic.points.domains import Point, gaussian, parts_of
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import show
from beltrami.symbolic.sized.matrices import Matrix
from beltrami.symbolic.sized.statement import Statement
from flint import acb

from beltrami.runtime.precision import working_precision
from beltrami.runtime.timer import at_most

SHRINKING_SECONDS, SHORT, LONGEST = 1.0, 4, 400
# How to begin, for each part of a link that is no plain comparison of its sides.
_OPENINGS = {
    "lowest": "the least eigenvalue of the larger side less the smaller, ",
    "ratio": "the ratio changes: ",
    "laplacian": "the Laplacian ",
    "tamed": "the limit of f/(1 + |f|), ",
}
_FAILURES = {"converges": "it diverges", "order": "the remainder outgrows the O-term"}


class Refutation:
    def __init__(self, statement: Statement, sizes: Sizes, goal: Goal, decider: Decider) -> None:
        assert decider.inquiry
        assert decider.witness
        self.statement, self.goal, self.inquiry = statement, goal, decider.inquiry
        self.trial: Trial = decider.witness
        self.label = goal.relations[self.inquiry.instances[self.trial.relation][0]]
        self.sizes = {**sizes, **self.label.indices}
        with at_most(SHRINKING_SECONDS):
            self._shrink()

    def _shrink(self) -> None:
        """One value after another becomes rounder, as long as it still fails for certain."""
        if self.trial.estimates or self.trial.seen is not Seen.FAILS:
            return
        is_number = {
            x: x in self.statement.where or text(x).endswith("′") for x in self.trial.point
        }
        for value in (ZERO, ONE, number(2)):
            for x in self.trial.point:
                if not is_number[x] and self.trial.point[x] not in (ZERO, ONE, value):
                    self._is_kept({x: value})
        for x, z in self.trial.point.items():
            if len(text(z)) > SHORT:
                any(map(self._is_kept, rounded({x: z})))

    def _is_kept(self, change: Point) -> bool:
        if self.inquiry.space.contains(point := self.trial.point | change):
            (other,) = self.inquiry.hunt.examiner.trials([self.trial.relation], point)
            if other.seen is Seen.FAILS and not other.estimates:
                self.trial = other
        return self.trial.point == point

    @cached_property
    def at(self) -> dict[str, str]:
        """Each variable of the statement that the failure depends on, with its value."""
        point = dict(self.trial.point)
        shown = {text(n): str(k) for n, k in self.sizes.items()}
        for x, matrix in self.goal.arrays.items():
            own = {y for entry in matrix.flat for y in entry.free}
            if not own.isdisjoint(self.trial.point):
                shown[text(x)] = self._matrix(matrix, own)
                point = {y: z for y, z in point.items() if y not in own}
        for function in (x for x in self.statement.where if isinstance(x, forms.Unknown)):
            shown |= dict(self._function(function, point))
        rest = {text(x): text(z) for x, z in point.items() if not isinstance(x, tree.Entry)}
        return shown | rest

    def _matrix(self, matrix: Matrix, variables: set[Node]) -> str:
        """An entry that does not matter gets a value at which the assumptions hold."""
        point = {y: self.goal.where[y].simple(y)[0] for y in variables} | self.trial.point

        def entry(e: Node) -> str:
            if e in point:
                return text(point[e])
            return text(gaussian(*parts_of(tree.substituted(Unfolder()(e), point))))

        rows = [", ".join(map(entry, row)) for row in matrix]
        return f"[{', '.join(rows if matrix.shape[1] == 1 else (f'[{row}]' for row in rows))}]"

    def _function(self, function: forms.Unknown, point: Point) -> Iterator[tuple[str, str]]:
        own = (
            x for x in point if isinstance(x, tree.Entry) and x.family is examples.family(function)
        )
        for count in sorted({x.indices[0].numerator for x in own}):  # type: ignore[attr-defined]
            names = ["u"] if count == 1 else [f"u{k + 1}" for k in range(count)]
            slots = [Symbol(name, "real", (), -1) for name in names]
            terms = (
                product(point.get(c, ZERO), tree.substituted(term, point))
                for c, term in examples.terms(function, slots)
            )
            yield f"{function.name}({', '.join(names)})", text(total(terms))

    def outcome(self) -> Outcome:
        trial, (link, _, part) = self.trial, self.label
        bare = replace(trial, point={}).refutation({})
        witness: dict[str, Any] = {**bare.details["witness"], "at": self.at}
        finding, _, doubt = bare.evidence.partition("; ")
        if part in _FAILURES:
            finding, witness["left"], witness["right"] = _FAILURES[part], "false", "true"
        elif isinstance(part, tuple) and part:
            witness["entry"] = list(part)
            finding = f"in entry {', '.join(map(str, part))}, {finding}"
        elif part:
            finding = _OPENINGS.get(part, "what must vanish does not: ") + finding
        values = ", ".join(f"{x} = {value}" for x, value in self.at.items())
        evidence = (
            f"{finding} at {values if len(values) < LONGEST else values[:LONGEST] + '…'}"
            if values
            else finding
        )
        if trial.seen is Seen.FAILS and part not in _FAILURES:
            with working_precision(4000):
                witness["difference"] = show(acb(trial.left - trial.right), 6)
            if "0" not in (witness["left"], witness["right"]):
                evidence += f", a difference of {witness['difference']}"
        if len(self.statement.links) > 1:
            witness["link"] = link + 1
            evidence = f"link {link + 1}, {text(self.statement.links[link])[:80]}: {evidence}"
        return Outcome(
            Verdict.REFUTED, "; ".join(filter(None, [evidence, doubt])), {"witness": witness}
        )
