"""The wider language, on claim files whose ids say what must come out."""

from functools import cache
from pathlib import Path

import pytest
from beltrami.proofs.claims import files
from beltrami.proofs.claims.runner import examine

ROOT = Path(__file__).parents[3]
HOLDS = {"proved", "exact", "numeric"}
RIGHT = {"proved": {"proved"}, "true": HOLDS, "false": {"refuted"}}
RIGHT["void"] = {"refuted", "undecided"}
QUICK = ("matrices", "indexed")


@cache
def claims(path):
    return files.read(path, 30).claims


def cases():
    for path in sorted((ROOT / "tests" / "cases" / "language").glob("*.toml")):
        for name in claims(path):
            is_quick = name.startswith("proved") and path.stem in QUICK
            marks = () if is_quick else pytest.mark.slow
            yield pytest.param(path, name, id=f"{path.stem}-{name}", marks=marks)


@pytest.mark.parametrize(("path", "name"), list(cases()))
def test_verdict(path, name):
    outcome = examine(claims(path)[name])[0]
    assert outcome.verdict in RIGHT[name.split("-")[0]], outcome


@pytest.mark.parametrize("name", ["ar_eigenfunction", "arma_phi"])
def test_the_theorems_are_proved_for_every_order(name):
    for claim in claims(ROOT / "examples" / f"{name}.toml").values():
        outcome = examine(claim)[0]
        assert (outcome.verdict, "for every" in outcome.evidence) == ("proved", True)
