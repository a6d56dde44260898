"""The prover for every size, alone, on small changes to true identities.

What it proves must not be refuted by the witness, which writes matrices out by another route. That
route is in turn held against NumPy.
"""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from beltrami.proofs.claims import files
from beltrami.proofs.claims.one_size import Allowance, decided_at
from beltrami.proofs.claims.repairs import variants
from beltrami.proofs.provers.every_size import prove
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import shape
from beltrami.symbolic.language.tree import number
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.reading import Context, by_name
from beltrami.symbolic.sized.explicit import Explicit
from beltrami.symbolic.sized.sizes import schedule
from hypothesis import given
from hypothesis import strategies as st

from beltrami import BeltramiError

CASES = Path(__file__).parents[1] / "cases" / "language"
IDENTITIES = {
    f"{stem}-{name}": claim.method.statement
    for stem in ("matrices", "indexed", "random")
    for name, claim in files.read(CASES / f"{stem}.toml", 10).claims.items()
    if name.startswith("proved")
}
CHANGES = 8


def changes(statement):
    found = []
    for _, link in variants(statement.links[0], statement.indices):
        try:
            shape(link)
        except BeltramiError:
            continue
        found.append(replace(statement, links=(link,)))
    return Random(0).sample(found, min(CHANGES, len(found)))


def is_refuted(statement):
    for sizes in schedule(statement)[0][:6]:
        try:
            seen = decided_at(statement, None, sizes, Allowance("glance", 20, 0, 10**5))
        except BeltramiError:  # it has an entry that is not there
            continue
        if seen and seen.outcome.verdict == "refuted":
            return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize("name", IDENTITIES)
def test_a_changed_identity_is_proved_only_if_it_still_holds(name):
    for statement in changes(IDENTITIES[name]):
        is_proved = prove(statement, {}, None).is_proved
        assert not (is_proved and is_refuted(statement)), text(statement.links[0])


def test_the_changes_are_mostly_false():
    assert sum(map(is_refuted, changes(IDENTITIES["matrices-proved-resolvent"]))) > CHANGES // 2


# Each formula, and the same in NumPy.
FORMULAS = {
    "A*X*X.T - 2*A^3": lambda a, x: a @ x @ x.T - 2 * a @ a @ a,
    "det(A)*inv(A)": lambda a, x: np.linalg.det(a) * np.linalg.inv(a),
    "kron(X, A.T)*vec(A*X)": lambda a, x: np.kron(x, a.T) @ (a @ x).reshape(-1, 1, order="F"),
    "Matrix([[A, X], [X.T, 0]])": lambda a, x: np.block([[a, x], [x.T, 0 * x.T @ x]]),
    "diag(diag(A))*tr(X.T*X)": lambda a, x: np.diag(np.diag(a)) * (x * x).sum(),
    "diff(log(det(A))*X[1, 1], A)": lambda a, x: np.linalg.inv(a).T * x[0, 0],
}


@given(st.sampled_from(sorted(FORMULAS)), st.integers(1, 6), st.integers(1, 3), st.integers(0, 99))
def test_written_out_matrices_are_numpys(formula, n, k, seed):
    table = {"n": "integer(1, oo)", "k": "integer(1, oo)", "A": "matrix(n, n)", "X": "matrix(n, k)"}
    context = Context().extended(table)
    names, rng = by_name(context.where), np.random.default_rng(seed)
    explicit = Explicit(context.where, {names["n"]: n, names["k"]: k})
    values = {
        "A": rng.integers(-3, 4, (n, n)) + 20 * np.eye(n, dtype=int),
        "X": rng.integers(-3, 4, (n, k)),
    }
    point = {
        x: number(int(value))
        for name, matrix in values.items()
        for x, value in zip(explicit(names[name]).flat, matrix.flat, strict=True)
    }
    balls, unfold = Balls(point), Unfolder()
    got = [
        [complex(balls.ball(unfold(e))) for e in row]
        for row in explicit(context.parser.expression(formula))
    ]
    expected = FORMULAS[formula](values["A"].astype(float), values["X"].astype(float))
    np.testing.assert_allclose(got, expected, atol=1e-9 * np.abs(expected).max())
