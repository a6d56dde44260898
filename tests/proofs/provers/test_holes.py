"""Proofs of statements that hold at each size that is tried directly, and fail at the next."""

import pytest
import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.claims.runner import examine
from beltrami.proofs.ledger.writing import Chapter, eq
from beltrami.proofs.provers.lemmas import definition, rewrite
from beltrami.proofs.provers.proof import Proof
from beltrami.symbolic import Disc
from beltrami.symbolic.language.notation import define
from sympy import Product, Sum

n, i, j, k = sp.symbols("n i j k", integer=True, positive=True)
z, c = sp.IndexedBase("z"), sp.Symbol("c")
TRIED = (1, 2, 3)
BEYOND = sp.prod(n - size for size in TRIED)


def assert_rejected(left, right, proof, cause):
    def outcome(method):
        chapter = Chapter(None, {z: Disc(), c: Disc()}, {i: n, j: n})
        statement = eq(2 + BEYOND * left, 2 + BEYOND * right)
        return examine(chapter("c", "", "", statement, method))[0]

    assert outcome(Algebra({n: (4,)})).verdict == "refuted"
    assert outcome(Algebra({n: TRIED})).verdict == "exact"
    rejected = outcome(Algebra({n: TRIED}, proof))
    assert rejected.verdict == "undecided"
    assert cause in rejected.evidence


@pytest.mark.parametrize("bound", [n, c], ids=["the size", "a variable"])
def test_a_sum_may_not_bind_what_a_product_depends_on(bound):
    """As an unknown function, the product would seem to be the same in each term."""
    whole = Product(c - z[k], (k, 1, n))
    assert_rejected(Sum(whole, (bound, 1, n)), n * whole, Proof(n), f"{bound} is bound")


def test_the_terms_of_a_sum_that_is_not_zero_may_be_zero():
    nought = define("nought", "0", lambda: Sum(z[k] ** 2, (k, 1, n)) - Sum(z[j] ** 2, (j, 1, n)))
    steps = [definition("d", nought()), rewrite("zero", nought(), 0, (), ("d", lambda h: h()))]
    uses = [("zero", lambda h: BEYOND * h() / nought())]
    proof = Proof(n, steps, [uses], hidden=[nought], nonzero=[3 - nought()])
    assert_rejected(1, 0, proof, "may divide by zero")


def test_a_definition_may_not_have_an_index_that_is_no_parameter():
    """Or the one symbol would be equal to every entry."""
    entry = define("entry", "e", lambda: z[i] ** 2)
    steps = [
        definition("d", entry()),
        rewrite("each", entry(), z[i] ** 2, (i,), ("d", lambda h: h())),
        rewrite("equal", z[i] ** 2, z[j] ** 2, (i, j), ("each", lambda h: h(j) - h(i))),
    ]
    proof = Proof(n, steps, [[("equal", lambda h: BEYOND * h(i, j))]], hidden=[entry])
    assert_rejected(z[i] ** 2, z[j] ** 2, proof, "depends on the index i")
