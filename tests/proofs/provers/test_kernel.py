"""The checker of proofs for all sizes must reject whatever does not follow."""

from dataclasses import replace

import pytest
import sympy as sp
from beltrami.proofs import ledger
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.writing import Chapter, eq
from beltrami.proofs.provers import lemmas
from beltrami.proofs.provers.kernel import Fact, Kernel, RejectedError
from beltrami.proofs.provers.lemmas import Step, rewrite
from beltrami.proofs.provers.proof import Proof
from beltrami.symbolic import Disc
from beltrami.symbolic.exact.interpreter import Interpreter
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.notation import D, Det, When, define
from formulas import keyed
from hypothesis import given
from hypothesis import strategies as st
from sympy import Lambda, Product, Sum

from beltrami.errors import UnsupportedError

pytestmark = pytest.mark.slow

n, i, j, k = sp.symbols("n i j k", integer=True, positive=True)
x = sp.IndexedBase("x")
PROVED = {c.id: c for c in ledger.claims().values() if getattr(c.method, "proof", None)}
CENTRAL = ["ar.jeffreys", "ar.radial", "ar.gradient-norm", "ar.eigenfunction", "wishart.eigenvalue"]
STEPS = [(name, k) for name in CENTRAL for k in range(len(PROVED[name].method.proof.steps))]


def verify(statement, *steps, uses=(), **options):
    claim = Chapter(None, {x: Disc()}, {i: n, j: n})("c", "", "", statement, Algebra())
    return Proof(n, steps, [uses], **options).verify(claim)


def verify_with(name, steps):
    return replace(PROVED[name].method.proof, steps=steps).verify(PROVED[name])


@pytest.mark.parametrize(("name", "k"), STEPS)
def test_a_missing_step_is_rejected(name, k):
    steps = list(PROVED[name].method.proof.steps)
    with pytest.raises(RejectedError, match="has not been shown"):
        verify_with(name, steps[:k] + steps[k + 1 :])


@pytest.mark.parametrize("name", ["ar.jeffreys", "ar.eigenfunction", "wishart.eigenvalue"])
def test_reordered_steps_are_rejected(name):
    *steps, last = PROVED[name].method.proof.steps
    with pytest.raises(RejectedError, match="has not been shown"):
        verify_with(name, [last, *steps])


@pytest.mark.parametrize(("name", "k"), STEPS)
def test_a_step_that_says_something_else_does_not_join(name, k):
    steps = list(PROVED[name].method.proof.steps)
    step = steps[k]

    def doubled(kernel, known):
        fact = step.establish(kernel, known)
        return Fact(fact.left, fact.right * 2, fact.indices)

    with pytest.raises(RejectedError):
        verify_with(name, [*steps[:k], Step(step.name, "", doubled), *steps[k + 1 :]])


@pytest.mark.parametrize("claim", PROVED.values(), ids=PROVED)
def test_the_proof_itself_rejects_each_twin(claim):
    """Not only the search for a witness: the twin's relation takes the true one's place."""
    for wrong, *_ in claim.twins:
        k = max(range(len(claim.statement)), key=lambda k: claim.statement[k].left is wrong.left)
        statement = (*claim.statement[:k], wrong, *claim.statement[k + 1 :])
        with pytest.raises(RejectedError, match="conclusion"):
            claim.method.proof.verify(replace(claim, statement=statement))


def total(term, index=k, high=n):
    return Sum(term, (index, 1, high))


def test_true_local_identities_are_accepted():
    assert verify(eq(total(k**2), n * (n + 1) * (2 * n + 1) / 6))["steps"]
    pairs = Sum(When(sp.Ne(i, j), x[i] / (x[i] - x[j]), 0), (i, 1, n), (j, 1, n))
    assert verify(eq(pairs, n * (n - 1) / 2))["steps"]


@pytest.mark.parametrize(
    "e",
    [
        n - 1,
        total(sp.S.One) - 1,
        (n - 1) * (n - 2) * (n - 3) * (n - 4) * (n - 5),
        (i - 1) * (i - 2) * (i - 3),
        Sum(x[i] * x[j] * x[k], (i, 1, j - 1), (j, 1, k - 1), (k, 1, n)),
        When(i < j, total(When((i < k) & (k < j), x[k], 0)), 0),
        total(x[k], high=n + 1) - total(x[k]),
        total(When(k > 7, 1, 0)),
        total(x[k + 1] - x[k]) - x[n + 1] + x[1],
        2**n - 2 * n,
        sp.binomial(n, 9),
        sp.floor(n / 9),
        Product(9 - k, (k, 1, n)) - sp.ff(8, n),
        Product(n - k, (k, 1, 9)),
        Product(9 - k, (k, 1, n)) - sp.binomial(8, n) * sp.factorial(n),
        total(x[k]) / total(x[k] + 1) - x[1] / (x[1] + 1),
    ],
    ids=str,
)
def test_what_holds_for_small_sizes_only_or_is_not_local_is_rejected(e):
    with pytest.raises(RejectedError):
        verify(eq(e, 0))


@pytest.mark.parametrize("e", [sp.primepi(n / 9), sp.fresnels(n)], ids=str)
def test_what_the_tree_cannot_represent_is_no_statement(e):
    with pytest.raises(UnsupportedError, match="cannot be part of a statement"):
        verify(eq(e, 0))


def test_nothing_may_be_divided_by_a_hidden_zero():
    zero = define("zero", "0", lambda: x[1] * 0)
    step = lemmas.definition("zero", zero())
    with pytest.raises(RejectedError, match="may divide by zero"):
        verify(eq(1, 0), step, uses=[("zero", lambda h: h() / zero())], hidden=[zero])


@pytest.mark.parametrize(
    ("zero", "divisor", "false"),
    [
        ((x[i] + 1) ** 2 - x[i] ** 2 - 2 * x[i] - 1, None, 1),
        ((x[i] - x[j]) * sp.KroneckerDelta(i, j), x[i] - x[j], sp.KroneckerDelta(i, j)),
    ],
)
def test_a_true_fact_may_not_be_divided_by_an_explicit_zero(zero, divisor, false):
    step, ratio = rewrite("zero", zero, 0, [i, j]), define("ratio", "r", lambda a, b: a / b)
    for context in (
        lambda h: h(i, j) / (divisor or zero),
        lambda h: ratio(h(i, j), divisor or zero),
    ):
        with pytest.raises(RejectedError, match="'false' is rejected"):
            verify(eq(0, 0), step, rewrite("false", false, 0, [i, j], ("zero", context)))


def test_a_fact_is_only_used_at_its_indices():
    step = rewrite("in range", When(i <= j, 1, 1), 1, [i, j])
    with pytest.raises(RejectedError, match="not its indices"):
        verify(eq(0, 0), step, uses=[("in range", lambda h: h(i, n + 1))])


@pytest.mark.parametrize("argument", [sp.S.One, n])
def test_a_definition_at_one_place_is_not_taken_for_all(argument):
    value = define("value", "v", lambda a: a + n)
    with pytest.raises(RejectedError, match="cannot be an index"):
        verify(eq(0, 0), lemmas.definition("value", value(argument)), hidden=[value])


def test_lemmas_check_their_hypotheses():
    matrix = Det(Lambda((i, j), 1 / (x[i] + sp.conjugate(x[j]))), n)
    with pytest.raises(RejectedError, match="does not follow"):
        verify(eq(0, 0), lemmas.elimination("e", matrix, lambda *_: sp.S.One, lambda *_: sp.S.One))
    with pytest.raises(RejectedError, match="not declared"):
        verify(eq(0, 0), lemmas.jacobi("j", matrix, x[i], [i]))


def test_a_proof_cannot_borrow_a_claim_that_it_does_not_depend_on():
    claim = PROVED["ar.metric"]
    with pytest.raises(RejectedError, match="no dependency"):
        claim.method.proof.verify(replace(claim, depends=[]))


atoms = st.sampled_from([x[i], x[j], x[k], n, k, sp.KroneckerDelta(i, k), When(k < j, 1, 0)])
terms = st.lists(atoms, min_size=1, max_size=2).map(lambda factors: total(sp.Mul(*factors)))


@given(terms, terms, st.booleans())
def test_the_locality_lemma_at_a_size_that_it_does_not_try(first, second, differentiate):
    e = D(first - second, x[i]) if differentiate else first - second
    e, zero, size, *free = map(from_sympy, (e, 0, n, i, j))
    try:
        Kernel(size, keyed({x: Disc()}), (), ()).follows(Fact(e, zero, tuple(free)), [], {})
    except RejectedError:
        accepted = False
    else:
        accepted = True
    value, indices = Interpreter({}, {size: 8}), range(1, 9)
    holds = all(vanishes(value(e, keyed({n: 8, i: a, j: b}))) for a in indices for b in indices)
    assert accepted == holds
