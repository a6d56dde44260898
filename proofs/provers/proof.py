"""A proof for every size: steps that the kernel checks, from earlier claims to a statement."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from beltrami.proofs.claims.claim import Claim
from beltrami.proofs.provers.kernel import Fact, Kernel, RejectedError, Use
from beltrami.proofs.provers.lemmas import Step, rewrite
from beltrami.symbolic.language.door import from_sympy, meaning
from beltrami.symbolic.language.printers import latex, text
from beltrami.symbolic.language.tree import Relation

from beltrami.errors import UnsupportedError


@dataclass(frozen=True, eq=False)
class Proof:
    """Steps that lead from the `given` claims to a statement, for every value of `size`.

    `conclusion` has the uses from which each relation of the statement follows.
    """

    size: Any
    steps: Sequence[Step] = ()
    conclusion: Sequence[Sequence[Use]] = ((),)
    given: Mapping[str, tuple[Claim, int]] = field(default_factory=dict)
    hidden: Collection[type] = ()
    nonzero: Sequence[Any] = ()

    def fact(self, claim: Claim, statement: Relation) -> Fact:
        if statement.sign != "==" or set(claim.indices.values()) - {from_sympy(self.size)}:
            raise RejectedError(f"{claim.id} is no equation with indices up to {self.size}")
        free = tuple(k for k in claim.indices if k in statement.free)
        return Fact(statement.left, statement.right, free)

    def verify(self, claim: Claim) -> dict[str, Any]:
        """The steps and lemmas, as data. Raises `RejectedError` at the first step that fails."""
        for other, _ in self.given.values():
            inherits = other.where.items() <= claim.where.items() and not other.assume
            if other.id not in claim.depends or not inherits:
                raise RejectedError(f"{other.id} is no dependency that holds on this domain")
        goals = [self.fact(claim, statement) for statement in claim.statement]
        if len(goals) != len(self.conclusion):
            raise RejectedError("the conclusion does not match the statement")
        last = [
            rewrite(f"conclusion {n}" if n > 1 else "conclusion", f.left, f.right, f.indices, *uses)
            for n, (f, uses) in enumerate(zip(goals, self.conclusion, strict=True), 1)
        ]
        kernel, lemmas = _prepared(self, tuple(claim.where.items()))
        known = _established(kernel, lemmas, last)
        reasons = {name: f"claim {other.id}" for name, (other, _) in self.given.items()}
        reasons |= {step.name: step.reason for step in (*self.steps, *last)}
        equations = {name: Relation("==", f.left, f.right) for name, f in known.items()}
        return {
            "steps": [
                {"name": name, "text": text(e), "latex": latex(e), "reason": reasons[name]}
                for name, e in equations.items()
            ],
            "lemmas": sorted(
                {s.reason for s in self.steps if s.classical} | {"the locality lemma"}
            ),
            "nonzero": [text(from_sympy(e)) for e in self.nonzero],
        }


def _established(
    kernel: Kernel, facts: Mapping[str, Fact], steps: Sequence[Step]
) -> dict[str, Fact]:
    known = dict(facts)
    for step in steps:
        try:
            known[step.name] = step.establish(kernel, known)
        except (RejectedError, UnsupportedError, ZeroDivisionError) as error:
            raise RejectedError(f"step {step.name!r} is rejected: {error}") from None
    return known


@lru_cache(maxsize=1)
def _prepared(proof: Proof, where: tuple[Any, ...]) -> tuple[Kernel, dict[str, Fact]]:
    """All steps before the conclusion, which a claim shares with its twins."""
    hidden, nonzero = set(map(meaning, proof.hidden)), list(map(from_sympy, proof.nonzero))
    kernel = Kernel(from_sympy(proof.size), dict(where), hidden, nonzero)
    given = {
        name: proof.fact(other, other.statement[k]) for name, (other, k) in proof.given.items()
    }
    return kernel, _established(kernel, given, proof.steps)
