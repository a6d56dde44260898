"""The harness: twins, dependencies, crashes and time limits."""

import math
import os
import time
from dataclasses import dataclass

import sympy as sp
from beltrami.proofs import Verdict
from beltrami.proofs.claims.claim import Outcome
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.claims.runner import run
from beltrami.proofs.claims.unchecked import Cited
from beltrami.proofs.ledger.writing import Chapter, Twin, eq
from beltrami.symbolic.language.notation import computed

x, n, k = sp.Symbol("x", real=True), *sp.symbols("n k", integer=True, positive=True)
TRUE = eq((x + 1) ** 2, x**2 + Twin(2, 3) * x + 1)
BROKEN = computed("broken", "b", math.gcd)  # which takes no doubles


@dataclass
class Faulty:
    fault: str

    def check(self, claim, deep):
        if self.fault == "hang":
            time.sleep(600)
        if self.fault == "die":
            os._exit(9)
        if self.fault == "raise":
            raise RuntimeError("broken")
        return Outcome(Verdict.PROVED, "accepts anything")


def source():
    claim = Chapter(None, {}, {})
    claim("true", "", "", TRUE, Algebra())
    claim("false", "", "", eq(x, x**2), Algebra())
    claim("sizes", "", "", eq(sp.Sum(k, (k, 1, n)), n * (n + 1) / 2), Algebra({n: (1, 2, 3)}))
    claim("points", "", "", TRUE, Numeric())
    claim("undefined", "", "", eq(1 / x, 1 / x), Numeric(points=[{x: 1}, {x: 0}]))
    claim("outside", "", "", TRUE, Numeric(points=[{x: sp.I}]))
    claim("cited", "", "", [], Cited("a reason"))
    claim("harmless twin", "", "", eq(x**2, Twin(x, -x) ** 2), Algebra())
    claim("twin crashes", "", "", eq(x, Twin(x, BROKEN(x))), Algebra())
    claim("no error after all", "", "", eq(x, x), Algebra(), correction="true")
    for fault in ("hang", "die", "raise", "credulous"):
        claim(fault, "", "", TRUE, Faulty(fault))
    for other in ("sizes", "points", "cited", "false", "on points"):
        claim(f"on {other}", "", "", TRUE, Algebra(), depends=[other])
    return {c.id: c for c in claim.claims}


def test_each_claim_gets_what_its_method_showed_and_the_rest_go_on():
    claims = source()
    results = {r.claim.id: r for r in run(claims, claims, seconds=5)}
    assert {name: str(r.verdict) for name, r in results.items() if r.holds} == {
        "true": "proved",
        "sizes": "exact",
        "points": "numeric",
        "cited": "cited",
        "on sizes": "exact",
        "on points": "numeric",
        "on cited": "cited",
        "on on points": "numeric",
    }
    assert results["false"].verdict == "refuted"
    for name, reason in {
        "hang": "ran out of time",
        "die": "crashed",
        "raise": "a fault of its own",
        "credulous": "twin was not refuted",
        "harmless twin": "twin was not refuted",
        "twin crashes": "twin was not refuted",
        "undefined": "divides by zero",
        "outside": "outside the claim's domain",
        "on false": "false is refuted",
    }.items():
        assert results[name].verdict == "undecided"
        assert reason in results[name].outcome.evidence
        assert "Error" not in results[name].outcome.evidence
    assert "RuntimeError: broken" in results["raise"].outcome.details["fault"]
