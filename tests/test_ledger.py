"""Every claim of the ledger, with its twins, as one test each."""

import pytest
from beltrami.proofs import Result, ledger
from beltrami.proofs.methods.unchecked import Cited, Definition
from beltrami.proofs.runner import examine

CLAIMS = ledger.claims()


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
