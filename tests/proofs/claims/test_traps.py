"""Claims that are easy to get wrong, and circumstances in which a verdict is easy to lose."""

import re
import threading
import tomllib
from pathlib import Path

import pytest
from beltrami.proofs import check

from beltrami.runtime.precision import working_precision

pytestmark = pytest.mark.slow

TRAPS = Path(__file__).parents[2] / "cases" / "traps.toml"
CLAIMS = {entry["id"]: entry for entry in tomllib.loads(TRAPS.read_text("utf-8"))["claim"]}


@pytest.mark.parametrize("name", CLAIMS)
def test_trap(name):
    entry, kind = CLAIMS[name], name.partition("-")[0]
    (result,) = check(entry["statement"], where=entry.get("where"), assume=entry.get("assume", ()))
    allowed = {
        "true": {"proved", "numeric"},
        "false": {"refuted"},
        "void": {"refuted", "undecided"},
    }
    assert result.verdict in allowed[kind], result
    if kind == "void":
        cause = "diverges" if "diverges" in name else "assumptions|at u = 0, v = 0"
        assert re.search(cause, result.outcome.evidence)


def test_a_claim_that_runs_out_of_time_keeps_its_evidence():
    """It is true, no prover knows it, and each point takes a while."""
    statement = "Sum(Sum(sin(j*x)*atan(k*x), (j, 1, k)), (k, 1, 90)) <= 8000"
    (result,) = check(statement, where={"x": "real"}, seconds=2)
    assert result.verdict in ("numeric", "undecided")
    assert "time" in result.outcome.evidence
    assert result.outcome.details["points"] > 0
    assert re.search(r"at \d+ point", result.outcome.evidence)


def test_check_works_beside_a_thread_that_holds_the_precision():
    held, finished, waited_in_vain = threading.Event(), threading.Event(), []

    def hold():
        with working_precision(20):
            held.set()
            waited_in_vain.append(not finished.wait(60))

    thread = threading.Thread(target=hold)
    thread.start()
    try:
        assert held.wait(10)
        results = check("exp(x) > 1", "x + 1/10^20 == x", where={"x": "real(0, pi)"}, seconds=20)
    finally:
        finished.set()
        thread.join()
    assert [result.holds for result in results] == [True, False]
    assert results[1].verdict == "refuted"
    assert waited_in_vain == [False]
