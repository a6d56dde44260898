"""What each method may conclude, at claims that a small slip would pass."""

from dataclasses import replace

import pytest
import sympy as sp
from beltrami.proofs import Verdict, check
from beltrami.proofs.claims.claim import BadClaimError, Outcome
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.claims.runner import Result, examine, weakened
from beltrami.proofs.ledger.writing import Chapter, Twin, eq, le, lt
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.kernel import RejectedError
from beltrami.proofs.provers.lemmas import rewrite
from beltrami.proofs.provers.proof import Proof
from beltrami.symbolic import Disc, Model, Reals
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.notation import computed
from formulas import WHERE, keyed, own_claim
from sympy import Sum

x, z = sp.Symbol("x", real=True), sp.IndexedBase("z")
m, n, i, k = sp.symbols("m n i k", integer=True, positive=True)
GAUSS = eq(Sum(k, (k, 1, n)), n * (n + 1) / 2)
SQUARE = eq((x + 1) ** 2, x**2 + 2 * x + 1)
EULER = sp.gamma(x) * sp.gamma(1 - x) * sp.sin(sp.pi * x)  # π, which the field does not see
UNIT = {x: Reals(0, 1)}


def claim(statement, method, **more):
    chapter = Chapter(None, {z: Disc(1)}, {i: n})
    return chapter(more.pop("name", "c"), "", "", statement, method, **more)


def verdict(statement, method, *, deep=False, **more):
    return method.check(claim(statement, method, **more), deep).verdict


@pytest.mark.parametrize(
    ("statement", "method", "more", "expected"),
    [
        (SQUARE, Algebra(), {}, "proved"),
        (SQUARE, Algebra(case="one case"), {}, "exact"),
        ([SQUARE, eq(x, 0)], Algebra(), {}, "refuted"),
        (le(0, x**2), Algebra(), {}, "proved"),
        (lt(0, x**2), Algebra(), {}, "refuted"),
        (le(x**2, 0), Algebra(), {}, "refuted"),
        (le(x, -x), Algebra(), {"where": UNIT}, "refuted"),
        (lt(x**2, x), Algebra(), {"where": UNIT}, "proved"),
        (sp.Ne(x, 0), Algebra(), {}, "refuted"),
        (eq(EULER, sp.pi), Algebra(), {"where": UNIT}, "numeric"),
        (GAUSS, Algebra({n: (1, 2)}), {}, "exact"),
        (GAUSS, Algebra({n: (1, 2)}, Proof(n)), {}, "proved"),
        (GAUSS, Algebra({n: (1,), m: (1,)}, Proof(n)), {}, "exact"),
        (eq(n**2 + 2, 3 * n), Algebra({n: (1, 2)}, Proof(n)), {}, "undecided"),
        (eq(n**2 + 2, 3 * n), Algebra({n: (1, 2, 3)}, Proof(n)), {}, "refuted"),
        (eq(n**2 + 2, 3 * n), Algebra({n: (1, 2)}, deep=[3]), {}, "exact"),
        (eq(n**2 + 2, 3 * n), Algebra({n: (1, 2)}, deep=[3]), {"deep": True}, "refuted"),
        (eq(z[i], z[1]), Algebra({n: (2,)}), {}, "refuted"),
        (eq(z[i], z[n]), Algebra({n: (2,)}), {}, "refuted"),
        (SQUARE, Numeric(), {}, "numeric"),
        (eq(x, x + sp.Rational(1, 10**29)), Numeric(), {}, "refuted"),
        (eq(x, 1), Numeric(points=[{x: 1}, {x: 2}]), {}, "refuted"),
        (lt(EULER, sp.pi), Numeric(), {"where": UNIT}, "undecided"),
        (le(EULER, sp.pi), Numeric(), {"where": UNIT}, "numeric"),
        (eq(EULER / sp.pi, 1), Numeric(), {"where": UNIT}, "numeric"),
        (eq(EULER - sp.pi, 0), Numeric(), {"where": UNIT}, "numeric"),
        (eq((EULER - sp.pi) * 10**40, 0), Numeric(), {"where": UNIT}, "undecided"),
    ],
)
def test_ledger_methods(statement, method, more, expected):
    assert verdict(statement, method, **more) == expected


@pytest.mark.parametrize(
    ("value", "error", "simulated", "expected"),
    [
        (1, 1e-4, False, "numeric"),
        (1, 1e-4, True, "simulated"),
        (1, 1e-2, False, "undecided"),
        (1, 3e-4, True, "undecided"),
        (1.001, 1e-4, True, "refuted"),
    ],
)
def test_an_estimate_counts_only_as_far_as_its_error(value, error, simulated, expected):
    estimate = computed("f", "f", lambda _: (value / 100, error / 100), simulated=simulated)
    assert verdict(eq(estimate(x), sp.Rational(1, 100)), Numeric(digits=3, nodes=8)) == expected


@pytest.mark.parametrize("outside", [sp.Rational(1, 4), 2])
def test_each_listed_point_must_be_in_the_domain(outside):
    method = Numeric(points=[{x: sp.Rational(3, 4)}, {x: outside}])
    outcome = method.check(claim(SQUARE, method, where=UNIT, assume=[2 * x > 1]), False)
    assert outcome.verdict == "undecided"
    assert "outside the claim's domain" in outcome.evidence


def test_what_is_defined_nowhere_is_not_proved():
    never = from_sympy(sp.asin(x) + sp.acos(x) - sp.pi / 2)
    outcome, *_ = examine(
        claim(eq(SQUARE.left / never, SQUARE.right / never), Algebra(), where=UNIT)
    )
    assert outcome.verdict == "undecided"
    assert "cannot be evaluated" in outcome.evidence


def test_a_proof_takes_only_dependencies_that_hold_on_its_whole_domain():
    statement = eq(Sum(z[k], (k, 1, n)), 0)

    def verify(other, **more):
        proof = Proof(n, (), [[("zero", lambda h: Sum(h(k), (k, 1, n)))]], {"zero": (other, 0)})
        return proof.verify(replace(claim(statement, Algebra({n: (1,)}, proof)), **more))

    zero = claim(eq(z[i], 0), Algebra(), name="zero")
    assert verify(zero)["steps"]
    for other, more in (
        (zero, {"depends": []}),
        (replace(zero, where=keyed({z: Disc(sp.S.Half)})), {}),
        (replace(zero, assume=[lt(0, x)]), {}),
        (replace(zero, statement=(le(z[i], 0),)), {}),
        (replace(zero, indices=keyed({i: from_sympy(2)})), {}),
        (zero, {"statement": (le(statement.left, 0),)}),
        (zero, {"statement": (statement, eq(1, 0))}),
    ):
        with pytest.raises(RejectedError):
            verify(other, **more)


def test_a_step_that_cannot_be_computed_is_rejected():
    step = rewrite("step", 1 / ((z[i] + 1) ** 2 - z[i] ** 2 - 2 * z[i] - 1), 0, [i])
    assert verdict(GAUSS, Algebra({n: (1,)}, Proof(n, [step]))) == "undecided"


def own(statement, where, assume=(), model=None):
    made = own_claim(statement, where, assume, model)
    return made.method.check(made, False)


FEW = {"n": "integer(0, 3)"}


@pytest.mark.parametrize(
    ("statement", "where", "assume", "expected"),
    [
        ("0 <= x^2 < 1", {"x": "real(0, 1)"}, (), "proved"),
        ("0 <= x^2 < 1/2", {"x": "real(0, 1)"}, (), "refuted"),
        ("Sum(k, (k, 1, n)) == n*(n + 1)/2", FEW, (), "proved"),
        ("n*(n - 1)*(n - 2) == 0", FEW, (), "refuted"),
        ("(n - 1)*(n - 2)*(n - 3) == 0", FEW, (), "refuted"),
        ("n*(n - 1)*(n - 2) == 0", FEW, ["n < 3"], "proved"),
        ("n*(n - 1) == 0", FEW, ["n < 3"], "refuted"),
        ("n*(n - 1) == 0", FEW, ["n < 3", "n < 5"], "refuted"),
        ("n*(n - 1)*(n - 2) == 0", FEW, ["n < 3", "n < 5"], "proved"),
        ("n*(n - 1)*(n - 3) == 0", FEW, ["n != 2"], "proved"),
        ("n == 0", FEW, ["I*n >= 0"], "proved"),
        ("n*x == 0", FEW | {"x": "real"}, ["x > n"], "refuted"),
        ("Abs(n - 3) == 3 - n", {"n": "integer(0, 500)"}, (), "refuted"),
        (
            "x/(asin(x) + acos(x) - pi/2) == x/(asin(x) + acos(x) - pi/2)",
            {"x": "real(0, 1)"},
            (),
            "undecided",
        ),
    ],
)
def test_own_claims(statement, where, assume, expected):
    assert own(statement, where, assume).verdict == expected


def test_an_empty_domain_proves_nothing():
    with pytest.raises(BadClaimError, match="empty"):
        own("n == 7", FEW, ["n > 3"])
    for method in (Numeric(), Algebra()):
        with pytest.raises(BadClaimError, match="empty"):
            verdict(SQUARE, method, assume=[x > 2, x < 1])


def test_a_fault_in_the_field_does_not_come_out_as_a_proof(monkeypatch):
    monkeypatch.setattr(exact, "holds", lambda *_: True)
    outcome = own("Abs(x) == x", {"x": "real"})
    assert outcome.verdict == "refuted"
    assert outcome.details["witness"]["certified"]


def test_poles_that_are_placed_by_samples_give_no_proof():
    model = Model({"x": "real"}, metric="1")
    mean = "Integral(1/(exp(I*t) - 1/(2 + x + x^2)), (t, -pi, pi)) == 0"
    assert own(mean, {}, model=model).verdict == "numeric"


def result(kind, **more):
    return Result(claim(SQUARE, Algebra(), **more), Outcome(Verdict(kind), ""))


@pytest.mark.parametrize(
    ("kind", "supports", "expected"),
    [
        ("proved", ["definition", "proved"], "proved"),
        ("proved", ["numeric", "exact"], "numeric"),
        ("numeric", ["proved"], "numeric"),
        ("proved", ["undecided"], "undecided"),
        ("cited", ["refuted"], "undecided"),
        ("refuted", ["cited"], "refuted"),
        ("refuted", ["undecided"], "undecided"),
    ],
)
def test_no_claim_is_stronger_than_its_supports(kind, supports, expected):
    of_a_paper = replace(result(kind), claim=replace(result(kind).claim, paper="ar"))
    assert weakened(of_a_paper, map(result, supports)).verdict == expected


def test_a_users_refutation_stands_whatever_it_uses():
    assert weakened(result("refuted"), [result("undecided")]).verdict == "refuted"


def test_an_error_of_a_paper_holds_only_by_being_refuted():
    assert [kind for kind in Verdict if result(kind, correction="c").holds] == ["refuted"]
    assert {kind for kind in Verdict if not result(kind).holds} == {"refuted", "undecided"}


def test_each_twin_must_be_refuted():
    for wrong, expected in ((3, "proved"), (-1, "undecided")):
        statement = eq(Twin(1, wrong) ** 2 * x, Twin(1, 2) * x)
        assert examine(claim(statement, Algebra()))[0].verdict == expected


def test_a_false_claim_next_to_a_rule_is_refuted():
    claims = [
        "Abs((1 + I)*z) == Abs(z)",
        "im(zeta(1/2, v)) == 0",
        "legendre(u, -v) == (-1)^u*legendre(u, v)",
        "Abs(x)^-y > 0",
    ]
    assert [result.verdict for result in check(*claims, where=WHERE)] == ["refuted"] * 4
