"""Each rule of the proof checker on its own: what it counts, what it rejects, what lemmas state."""

from itertools import product

import pytest
import sympy as sp
from beltrami.proofs.provers import lemmas
from beltrami.proofs.provers.kernel import HOLE, Fact, Kernel, RejectedError
from beltrami.symbolic import Disc, Reals
from beltrami.symbolic.exact.interpreter import Interpreter
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.language.door import from_sympy, meaning
from beltrami.symbolic.language.notation import (
    Along,
    D,
    Det,
    Mean,
    When,
    arbitrary,
    define,
    omega,
)
from formulas import keyed
from sympy import Abs, I, Lambda, Product, Sum, UnevaluatedExpr, conjugate, exp, log

n, i, j, k, l = sp.symbols("n i j k l", integer=True, positive=True)
x, c = sp.IndexedBase("x"), sp.Symbol("c", real=True)
WHERE, SCOPE = keyed({x: Disc(), c: Reals()}), frozenset(map(from_sympy, [i, j]))
f, g = arbitrary("f", "f")(), arbitrary("g", "g")()
ONE, TWO = Sum(x[k], (k, 1, n)), Sum(x[k] * x[l], (l, 1, k - 1), (k, 1, n))
CAUCHY = Lambda((k, l), 1 / (1 - x[k] * conjugate(x[l])))


def kernel(*nonzero, hidden=()):
    return Kernel(
        from_sympy(n), WHERE, set(map(meaning, hidden)), [*map(from_sympy, (f, *nonzero))]
    )


def fact(left, right, indices=()):
    return Fact(from_sympy(left), from_sympy(right), tuple(map(from_sympy, indices)))


def depth(e):
    return kernel().depth(from_sympy(e), SCOPE)


@pytest.mark.parametrize(
    ("e", "width"),
    [
        (I * sp.pi * c * x[i] * exp(-2 * I * omega) / 3, 0),
        (log(1 - x[i]) + f**c / (f * x[j]) + UnevaluatedExpr(1 / Abs(x[i]) ** 2), 0),
        (n * i, 2),
        (ONE + TWO, 2),
        (ONE**3 * TWO, 5),
        (Abs(ONE, evaluate=False) ** 2, 2),
        (Sum(n * k, (k, i, j)), 3),
        (Sum(x[k], (k, i + 1, j - 1)), 1),
        (When(i < j, ONE, TWO), 2),
        (When(i < j, TWO, ONE), 2),
        (Mean(conjugate(D(TWO, x[i]), evaluate=False)), 2),
        (Along(TWO, Lambda(k, (n * x[k], x[k])), n), 4),
    ],
    ids=str,
)
def test_the_width_counts_sums_in_one_product(e, width):
    assert kernel().width(from_sympy(e), SCOPE) == width


@pytest.mark.parametrize(
    "e",
    [
        *(
            Sum(x[k], (k, *ends))
            for ends in [
                (2, n),
                (i - 1, n),
                (i + 2, n),
                (1, j + 1),
                (1, j - 2),
                (1, 9),
                (l, n),
                (1, l),
            ]
        ),
        Sum(x[i], (n, 1, j)),
        x[k],
        exp(I * omega / 2),
        exp(n),
        When((i < j) & (j < 5), 1, 0),
        D(x[i], n),
        Along(f, Lambda(k, (x[k], x[k])), n + 1),
        1 / n,
        1 / g,
        UnevaluatedExpr(f * g) ** -1,
        log(ONE),
        sp.sqrt(x[i]),
        f**n,
        f**f,
    ],
    ids=str,
)
def test_what_the_lemma_does_not_cover_has_no_width(e):
    with pytest.raises(RejectedError):
        kernel().width(kernel().unfold(from_sympy(e)), SCOPE)


def test_the_depth_of_products():
    single, double = Product(x[k], (k, 1, n)), Product(1 - x[k] * x[l], (l, 1, k), (k, 1, n))
    assert depth(x[i] * single / double**2) == 2
    assert depth(Product(x[l] * Product(x[k], (k, 1, l)), (l, 1, n))) == 2
    for e in (sp.sqrt(single), f, ONE, single + 1):
        with pytest.raises(RejectedError):
            depth(e)


def test_holes_are_checked_at_any_depth():
    kernel().check_holes(from_sympy(Det(Lambda((k, l), HOLE(k, l)), n)), SCOPE, 2)
    for e in (2 * HOLE(i, n + 1), HOLE(i), Det(Lambda((k, l), HOLE(k, l)), n + 1)):
        with pytest.raises(RejectedError, match="not its indices"):
            kernel().check_holes(from_sympy(e), SCOPE, 2)


def test_a_rewriting_takes_off_the_difference_of_the_sides():
    known, uses = {"h": fact(f, g)}, [("h", lambda h: h())]
    kernel().follows(fact(f + 1, g + 1), uses, known)
    for left, right in ((f, -g), (g, f), (f, 2 * g)):
        with pytest.raises(RejectedError, match="does not follow"):
            kernel().follows(fact(left, right), uses, known)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (Product(x[i], (k, 1, n)), Product(x[j], (k, 1, n))),
        (Det(CAUCHY, i), Det(CAUCHY, j)),
        (Det(CAUCHY, i), Det(CAUCHY, n)),
        (Det(CAUCHY, n), Det(CAUCHY, n + 1)),
    ],
    ids=str,
)
def test_different_products_and_determinants_stay_different(left, right):
    with pytest.raises(RejectedError):
        kernel().follows(fact(left, right, (i, j)), [], {})


def test_a_product_may_not_hide_an_index():
    with pytest.raises(RejectedError, match="depends on the index"):
        kernel().abstract(from_sympy(Product(x[i] + x[k], (k, 1, n))))


def test_a_hidden_symbol_is_not_unfolded():
    one = define("one", "1", lambda: sp.S.One)
    kernel().follows(fact(one(), sp.S.One), [], {})
    with pytest.raises(RejectedError):
        kernel(hidden=[one]).follows(fact(one(), sp.S.One), [], {})


def row(a, b):
    return (x[a] - x[b]) / (1 - x[a] * conjugate(x[b]))


def column(a, b):
    return conjugate(row(a, b))


WHOLE, BLOCK, LONG = Det(CAUCHY, n), Det(CAUCHY, j), Product(1 - x[k] * x[l], (l, 1, k), (k, 1, n))


@pytest.mark.parametrize(
    "step",
    [
        lemmas.product_rule("", LONG, x[i], [i]),
        lemmas.jacobi("", WHOLE, x[i], [i]),
        *(lemmas.inverse_law("", d, left=left) for d in (WHOLE, BLOCK) for left in (True, False)),
        lemmas.elimination("", WHOLE, row, column),
    ],
    ids=lambda step: step.reason,
)
def test_what_a_lemma_states_is_true(step):
    stated, size = step.establish(kernel(WHOLE, BLOCK), {}), keyed({n: 2})
    value = Interpreter(WHERE, size)
    for indices in product((1, 2), repeat=len(stated.indices)):
        assert vanishes(
            value(
                stated.left - stated.right, size | dict(zip(stated.indices, indices, strict=True))
            )
        )


@pytest.mark.parametrize(
    "step",
    [
        lemmas.product_rule("", ONE, x[i], [i]),
        lemmas.product_rule("", Product(x[k], (k, 0, n)), x[i], [i]),
        lemmas.elimination("", BLOCK, row, column),
        lemmas.elimination("", WHOLE, lambda *a: -row(*a), column),
        lemmas.elimination(
            "", WHOLE, lambda *a: row(*a) * Product(sp.KroneckerDelta(k, k), (k, 1, n)), column
        ),
        lemmas.regroup("", "product", Product(1 - x[k] * x[l], (l, 1, n), (k, 1, n))),
        lemmas.regroup(
            "", "product", LONG * Product(x[i] + 1, (i, 1, k - 1), (k, 1, l - 1), (l, 1, n))
        ),
        lemmas.regroup("", "indexed", LONG),
        lemmas.regroup("", "unknown", LONG),
    ],
)
def test_a_lemma_refuses_what_its_hypotheses_exclude(step):
    known = {"product": fact(f, LONG), "indexed": fact(f, LONG, (i,))}
    with pytest.raises(RejectedError):
        step.establish(kernel(WHOLE, BLOCK), known)


def test_factors_can_be_regrouped():
    with pytest.raises(RejectedError):  # the two agree at n = 1
        lemmas.regroup("", "p", Product(x[l], (l, 1, k - 1), (k, 1, n))).establish(
            kernel(), {"p": fact(f, sp.S.One)}
        )
    turned = Product(1 - x[k] * x[l], (k, l, n), (l, 1, n))
    assert lemmas.regroup("", "p", turned).establish(kernel(), {"p": fact(f, LONG)}) == fact(
        f, turned
    )
