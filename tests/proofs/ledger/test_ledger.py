"""Every claim of the ledger, with its twins, as one test each."""

from graphlib import TopologicalSorter

import pytest
from beltrami.proofs import Result, check, ledger
from beltrami.proofs.claims.runner import examine
from beltrami.proofs.claims.unchecked import Cited, Definition

CLAIMS = dict(ledger.claims())


@pytest.mark.slow
@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_claim(claim):
    result = Result(claim, *examine(claim))
    assert result.holds, result.outcome.evidence
    if claim.correction:
        assert result.outcome.details["witness"]
        assert not CLAIMS[claim.correction].correction
    elif not isinstance(claim.method, Cited | Definition):
        assert result.twins
        assert all(twin.details["witness"] for twin in result.twins)


def numbered(*ranges):
    return [f"({n})" for first, last in ranges for n in range(first, last + 1)]


LABELS = {
    "ar": [
        *numbered((1, 92)),
        *("Theorem IV.1", "Corollary IV.1", "Lemma V.1"),
        *(f"Proposition {n}" for n in ("V.1", "D.1", "D.2", "H.1", "H.2", "H.3", "I.1", "I.2")),
    ],
    "wishart": [
        *numbered((1, 22), (27, 34)),
        *("Theorem 4.1", "Proposition 3.1", "Proposition 7.2"),
        *(f"Lemma {n}" for n in (6.1, 6.2, 6.3, 7.1, 7.3, 7.4, 7.5, 7.6, 7.7, 7.8)),
    ],
}


@pytest.mark.parametrize("paper", LABELS)
def test_every_numbered_statement_has_an_entry_and_few_are_cited(paper):
    claims = [claim for claim in CLAIMS.values() if claim.paper == paper and not claim.ours]
    assert set(LABELS[paper]) <= {label for claim in claims for label in claim.at}
    cited = [claim for claim in claims if isinstance(claim.method, Cited)]
    assert len(cited) <= len(claims) / 10
    assert all(claim.depends for claim in cited)


def test_ids_are_distinct_and_dependencies_have_an_order():
    assert len(ledger.claims()) == len(CLAIMS)
    order = TopologicalSorter({name: claim.depends for name, claim in CLAIMS.items()})
    assert set(order.static_order()) == set(CLAIMS)


def test_the_central_results_are_proved_for_all_sizes():
    names = ("metric", "jeffreys", "gradient", "radial", "eigenfunction", "risk-gain")
    results = check(*(f"ar.{name}" for name in names), "wishart.eigenvalue")
    assert [result.verdict for result in results] == ["proved"] * 7


@pytest.mark.slow
def test_the_direct_computations_go_deep():
    results = check("ar.eigenfunction.direct", "wishart.eigenvalue.direct", deep=True)
    assert [result.outcome.evidence for result in results] == ["for p = 1…10", "for m = 1…9"]
