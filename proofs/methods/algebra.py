"""Exact computation: at listed sizes, and for all sizes through a checked proof."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, product
from typing import Any

import sympy as sp
from beltrami.proofs.claim import Claim, Outcome, Verdict, relation
from beltrami.proofs.kernel import Fact, Kernel, RejectedError, Use
from beltrami.proofs.lemmas import Step, rewrite
from beltrami.symbolic.algebra.vanishing import vanishes
from beltrami.symbolic.printing import latex, text
from beltrami.symbolic.setting import Setting
from beltrami.symbolic.zero import Witness, find_witness
from sympy import Expr

from beltrami.errors import UnsupportedError

Sizes = Mapping[Expr, Sequence[int]]


def each_size(sizes: Sizes) -> Iterator[dict[Expr, int]]:
    for values in product(*sizes.values()):
        yield dict(zip(sizes, values, strict=True))


def describe(sizes: Sizes) -> str:
    """Sizes in words.

    >>> describe({sp.Symbol("p"): range(1, 7)})
    'p = 1…6'
    """
    texts = []
    for size, values in sizes.items():
        run = len(values) > 3 and list(values) == list(range(values[0], values[-1] + 1))
        listed = f"{values[0]}…{values[-1]}" if run else ", ".join(map(str, values))
        texts.append(f"{size} = {listed}")
    return "; ".join(texts)


def explicit(
    setting: Setting, statement: Expr, indices: Mapping[Expr, int], *, integrate: bool = True
) -> Expr:
    sides = (setting.explicit(e, indices, integrate=integrate) for e in statement.args)
    return relation(statement.func, *sides)


def refutation(witness: Witness, fixed: Mapping[Expr, int], *, certified: bool = True) -> Outcome:
    shown = witness.shown
    shown["at"] = {str(k): str(n) for k, n in fixed.items()} | shown["at"]
    place = ", ".join(f"{name} = {value}" for name, value in shown["at"].items())
    fails = {
        "==": "≠",
        "!=": "=",
        "<": "is not below",
        ">": "is not above",
        "<=": "exceeds",
        ">=": "is below",
    }
    text = f"{shown['left']} {fails[witness.sign]} {shown['right']}" + f" at {place}" * bool(place)
    if witness.sign != "==" and 0 not in (witness.left - witness.right).imag:
        text = text.replace(fails[witness.sign], "differs in its imaginary part from", 1)
    return Outcome(Verdict.REFUTED, text, {"witness": shown | {"certified": certified}})


def holds_exactly(setting: Setting, statement: Expr, indices: Mapping[Expr, int]) -> bool:
    """An identity by the zero test, and an inequality by a certificate of sign.

    The sides are evaluated apart, so that what is undefined in both cannot cancel unseen.
    """
    if isinstance(statement, sp.Eq):
        return vanishes(
            setting.value(statement.lhs, indices) - setting.value(statement.rhs, indices)
        )
    if isinstance(statement, sp.Ne):
        return False
    large, small = (setting.value(side, indices) for side in (statement.gts, statement.lts))
    sign = setting.field.signs.of(large - small)
    weak = isinstance(statement, sp.Le | sp.Ge)
    return sign is not None and sign.direction == 1 and (sign.strict or weak)


@dataclass(frozen=True, eq=False)
class Proof:
    """Steps that lead from the `given` claims to a statement, for every value of `size`.

    `conclusion` has the uses from which each relation of the statement follows.
    """

    size: Expr
    steps: Sequence[Step] = ()
    conclusion: Sequence[Sequence[Use]] = ((),)
    given: Mapping[str, tuple[Claim, int]] = field(default_factory=dict)
    hidden: Collection[type] = ()
    nonzero: Sequence[Expr] = ()

    def fact(self, claim: Claim, statement: Expr) -> Fact:
        if not isinstance(statement, sp.Eq) or set(claim.indices.values()) - {self.size}:
            raise RejectedError(f"{claim.id} is no equation with indices up to {self.size}")
        free = tuple(k for k in claim.indices if k in statement.free_symbols)
        return Fact(statement.lhs, statement.rhs, free)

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
        equations = {name: relation(sp.Eq, f.left, f.right) for name, f in known.items()}
        return {
            "steps": [
                {"name": name, "text": text(e), "latex": latex(e), "reason": reasons[name]}
                for name, e in equations.items()
            ],
            "lemmas": sorted(
                {s.reason for s in self.steps if s.classical} | {"the locality lemma"}
            ),
            "nonzero": [text(e) for e in self.nonzero],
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
    kernel = Kernel(proof.size, dict(where), proof.hidden, proof.nonzero)
    given = {
        name: proof.fact(other, other.statement[k]) for name, (other, k) in proof.given.items()
    }
    return kernel, _established(kernel, given, proof.steps)


@dataclass(frozen=True)
class Algebra:
    """Decide each relation in the field of functions, at each of the `sizes`.

    The verdict is `proved` if the statement has no size, or has a proof for all sizes. Otherwise
    it is `exact`, as it is if the statement is only one `case` of what the paper says. Under
    `--deep`, the sizes in `deep` are added.
    """

    sizes: Sizes = field(default_factory=dict)
    proof: Proof | None = None
    deep: Sequence[int] = ()
    case: str = ""

    def check(self, claim: Claim, deep: bool) -> Outcome:
        sizes = {n: [*values, *(self.deep if deep else ())] for n, values in self.sizes.items()}
        details: dict[str, Any] = {"sizes": {str(n): list(v) for n, v in sizes.items()}}
        rejection = None
        if self.proof:
            try:
                details |= self.proof.verify(claim)
            except RejectedError as error:
                rejection = str(error)
        failure = self._direct(claim, sizes)
        if failure and self.proof and not rejection and failure.verdict == Verdict.REFUTED:
            raise AssertionError(f"the proof was accepted, and yet: {failure.evidence}")
        if failure or rejection:
            return failure or Outcome(Verdict.UNDECIDED, rejection or "")
        if self.proof and set(sizes) == {self.proof.size}:
            count = len(details["steps"]) - len(self.proof.given)
            steps = "by the locality lemma" if count == 1 else f"in {count} checked steps"
            return Outcome(Verdict.PROVED, f"for every {self.proof.size}, {steps}", details)
        limit = ", with SymPy's limit" * any(r.has(sp.Limit) for r in claim.statement)
        if sizes or self.case:
            cases = "; ".join(filter(None, [describe(sizes), self.case]))
            return Outcome(Verdict.EXACT, f"for {cases}{limit}", details)
        identity = all(isinstance(r, sp.Eq) for r in claim.statement)
        way = "an exact identity" if identity else "by a certificate of sign"
        return Outcome(Verdict.PROVED, way + limit, details)

    def _direct(self, claim: Claim, sizes: Sizes) -> Outcome | None:
        """None if all holds; or else a refutation at the smallest size that has one."""
        doubt = None
        for size in each_size(sizes):
            setting = Setting(claim.where, claim.assume, size)
            for statement, indices in claim.instances(size):
                if not holds_exactly(setting, statement, indices):
                    plain = explicit(setting, statement, indices)
                    if witness := find_witness(plain, islice(setting.points(plain), 100)):
                        return refutation(witness, size | indices)
                    doubt = Outcome(Verdict.UNDECIDED, f"neither zero nor a witness at {size}")
            setting.require_defined()
        return doubt
