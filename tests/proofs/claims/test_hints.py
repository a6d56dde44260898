"""Steps, used claims, explanations of a refutation, and bad input in the wider language."""

import json

import pytest
from beltrami.proofs import check
from beltrami.proofs.claims.runner import examine
from beltrami.symbolic import Model
from formulas import own_claim

from beltrami import BeltramiError
from beltrami.cli import main

N = {"n": "integer(1, oo)", "k": "integer(1, oo)", "t": "real", "z": "complex"}
N |= {"A": "matrix(n, n)", "B": "matrix(n, n)", "X": "matrix(n, k)", "x": "vector(n)"}
N |= {"Z": "matrix(n, n, complex)", "i": "integer(1, n)", "j": "integer(1, n)"}


def outcome(statement, where=N, **keys):
    return examine(own_claim(statement, where, **keys))[0]


def written(tmp_path, *claims, head=""):
    def entry(claim):
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in claim.items())

    path = tmp_path / "claims.toml"
    path.write_text(head + "".join(f"\n[[claim]]\n{entry(claim)}" for claim in claims))
    return path


@pytest.mark.parametrize(
    ("statement", "kind", "mended"),
    [
        ("Integral(s, (s, 0, t)) == t^2", "a constant factor", "== 1/2*t**2"),
        ("diff(cos(t), t) == sin(t)", "a sign", "== -sin(t)"),
        ("diff(t^4, t) == 4*t^4", "an exponent", "== 4*t**3"),
        ("diff(tr(A*B), A) == B", "a transpose", "== B.T"),
        ("Abs(z)^2 == z*z", "a conjugate", "conjugate(z)"),
        ("A.T[i, j] == A[i, j]", "an index", "== A[j, i]"),
        ("sqrt(t^2) == t", "a missing condition", "t in real(0, oo)"),
    ],
)
def test_one_small_change_is_suggested_after_it_is_checked(statement, kind, mended):
    repair = outcome(statement).details["repair"]
    assert (repair["kind"], repair["verdict"]) == (kind, "proved")
    assert mended in repair["statement"]


def test_nothing_is_suggested_where_no_small_change_helps():
    found = outcome("exp(t) == 1 + sin(t)^3")
    assert found.verdict == "refuted"
    assert "repair" not in found.details


def test_a_witness_is_round_and_names_its_link_and_entry():
    witness = outcome("(A*B).T == B.T*A.T == A.T*B.T").details["witness"]
    assert (witness["link"], len(witness["entry"]), witness["at"]["n"]) == (2, 2, "2")
    a, b = (json.loads(witness["at"][name]) for name in "AB")
    i, j = (k - 1 for k in witness["entry"])
    assert {x for matrix in (a, b) for row in matrix for x in row} <= {0, 1, 2}
    left = sum(b[k][i] * a[j][k] for k in range(2))
    right = sum(a[k][i] * b[j][k] for k in range(2))
    assert [int(witness[x]) for x in ("left", "right", "difference")] == [left, right, left - right]


def test_a_claim_about_a_derivative_says_what_it_leaves_out():
    assert "not taken where t - 1 = 0" in outcome("diff(Abs(t - 1), t, t) == 0").evidence
    assert "not taken" not in outcome("diff(log(1 + t^2), t) == 2*t/(1 + t^2)").evidence


def test_a_false_step_is_named_with_its_witness():
    found = outcome("tr(A*B) == tr(B*A)", steps=["A.T.T == A", "A*B == B*A"])
    assert (found.verdict, found.details["step"]) == ("undecided", 2)
    assert found.details["witness"]["at"]["n"] == "2"


@pytest.mark.slow
def test_a_step_that_only_holds_is_named_with_its_remainder_and_is_not_used():
    identity = "det(kron(A, B)) == (det(A)*det(B))^n"
    found = outcome(
        identity, steps=["det(A^2 - B^2 + A*B - B*A) == det(A - B)*det(A + B)"], seconds=20
    )
    assert found.verdict in ("exact", "numeric")
    assert "step 1 is not proved: the remainder is" in found.evidence


def test_a_step_that_is_void_at_one_size_proves_nothing_there():
    step = "(n - 7)*KroneckerDelta(n, 7)*x[1]/(n - 7) == 0"
    assert outcome("KroneckerDelta(n, 7)*x[1] == 0", steps=[step], seconds=20).verdict != "proved"


def test_a_claim_is_no_stronger_than_one_that_it_uses(tmp_path):
    head = '[where]\nx = "real(0, 1)"\ny = "real(0, 1/2)"\n'
    lemma = {"id": "lemma", "statement": "Limit((1 + x/n)^n, n, oo) == exp(x)"}
    user = {"id": "user", "statement": "log(Limit((1 + y/m)^m, m, oo)) == y", "uses": ["lemma"]}
    _, result = check(written(tmp_path, lemma, user, head=head))
    assert result.verdict == "numeric"
    assert result.outcome.evidence.startswith("an exact identity, given lemma")


def test_a_used_claim_does_not_apply_beyond_its_domain(tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text(
        '[[claim]]\nid = "lemma"\nstatement = "floor(x/1000) == 0"\n'
        'where = { x = "real(0, 1000)" }\n'
        '[[claim]]\nid = "user"\nstatement = "floor(x/1000) == 0"\nwhere = { x = "real(0, oo)" }\n'
        'uses = ["lemma"]\n'
    )
    assert [result.verdict for result in check(path)] == ["proved", "refuted"]


def test_an_index_on_which_a_domain_depends_is_not_moved(tmp_path):
    head = '[where]\nn = "integer(1, oo)"\ni = "integer(1, n)"\nk = "integer(1, n)"\n'
    head += 'b = "real(-oo, i)"\nx = "vector(n)"\n'
    lemma = {"id": "lemma", "statement": "Heaviside(i - b) == 1"}
    false_from_five = "Heaviside(k - b)*x[i]*binomial(n - 1, 4) == x[i]*binomial(n - 1, 4)"
    user = {"id": "user", "statement": false_from_five, "uses": ["lemma"]}
    assert check(written(tmp_path, lemma, user, head=head))[1].verdict == "refuted"


def test_an_equation_on_a_thin_set_says_nothing_of_slopes(tmp_path):
    lemma = {"id": "lemma", "statement": "a^3 + a == a^2", "assume": ["a >= 0", "a <= 0"]}
    user = lemma | {"id": "user", "statement": "diff(a^3 + a, a) == 2*a", "uses": ["lemma"]}
    _, result = check(written(tmp_path, lemma, user, head='[where]\na = "real"\n'))
    assert result.verdict in ("refuted", "undecided")


def test_a_change_that_only_puts_the_failure_off_is_not_suggested():
    found = outcome("floor(n/8)*tr(A) == 0", {"n": "integer(1, 12)", "A": "matrix(n, n)"})
    assert found.verdict == "refuted"
    assert "n - 1" not in found.evidence


def test_a_jump_of_the_metric_is_not_overlooked():
    """In arc length the slope of −x rises at 0, from −1 to −1/3."""
    model = Model({"x": "real"}, metric=[["(2 + sign(x))^2"]])
    assert outcome("superharmonic(-x)", {}, model=model).verdict == "undecided"


def test_no_proof_cancels_an_unexamined_divisor():
    laws = dict.fromkeys("abcd", "normal(0, 1)")
    found = outcome("E(a*cos(b*c*d)) + floor(t)/floor(t) == 1", {"t": "real"}, random=laws)
    assert found.verdict == "undecided"


def test_no_index_is_suggested_whose_name_is_hidden():
    found = outcome("Sum(x[i], (i, 1, n)) == n*x[i]")
    assert found.verdict == "refuted"
    assert "Sum(x[i], (i, 1, n)) == n*x[i]" not in found.evidence


@pytest.mark.slow
def test_a_few_round_points_do_not_speak_for_a_circle():
    circle = ["a^2 + b^2 >= 1", "a^2 + b^2 <= 1"]
    assert outcome("a*b == 0", {"a": "real", "b": "real"}, assume=circle).verdict == "undecided"


def test_a_pole_at_one_point_of_the_plane_is_noticed():
    laws = dict.fromkeys("ab", "normal(3, 1)")
    assert outcome("E(1/(a^2 + b^2)) <= 1/10", {}, random=laws).verdict == "undecided"


def test_formulas_that_lead_to_each_other_are_given_up():
    assert "too large" not in outcome("Limit(erf(exp(s)), s, oo) == 1", {}).evidence


def test_a_known_error_holds_by_being_refuted(tmp_path):
    known = {"at": ["(3)"], "expect": "refuted", "correction": "right"}
    path = written(
        tmp_path,
        {"id": "wrong", "statement": "1 + 1 == 3", **known},
        {"id": "right", "statement": "1 + 1 == 2", "expect": "refuted"},
    )
    wrong, right = check(path)
    assert (wrong.holds, right.holds, wrong.as_json()["at"]) == (True, False, ["(3)"])


def test_one_bad_claim_does_not_stop_the_others(tmp_path, capsys, monkeypatch):
    path = written(
        tmp_path, {"id": "bad", "statement": "y == 1"}, {"id": "good", "statement": "1 < 2"}
    )
    monkeypatch.setattr("sys.argv", ["beltrami", "check", str(path), "--json"])
    with pytest.raises(SystemExit) as stop:
        main()
    out, err = capsys.readouterr()
    bad, good = json.loads(out)["claims"]
    assert (stop.value.code, bad["holds"], good["verdict"]) == (2, False, "proved")
    assert f"error: {bad['error']}" in err


@pytest.mark.parametrize(
    ("statement", "keys", "message"),
    [
        ("X*A == X", {}, "X is n × k, and A is n × n"),
        ("A + 1 == A", {}, "A is n × n, and 1 is a number"),
        ("x == x.T", {}, "x is n × 1, and x.T is 1 × n"),
        ("det(X) == 0", {}, "det needs a square matrix"),
        ("exp(A) == A", {}, "must be a number"),
        ("B/A == B", {}, "write inv"),
        ("x >= 0", {}, "Loewner"),
        ("A^(1/2) == A", {}, "must be whole"),
        ("Sum(x_i, (i, 1, n)) == 0", {}, r"write x\[i\]"),
        ("eye(201) == 0", {}, "from 1 to 200"),
        ("u == 1", {"let": {"u": "v", "v": "u"}}, "through itself"),
        ("u0 == 1", {"let": {f"u{k}": f"u{k + 1} + u{k + 1}" for k in range(30)}}, "16 deep"),
        ("y == 0", {"random": {"y": "normal(0, 1)"}}, "inside E"),
        ("E(y) == 0", {"random": {"y": "normal(x, 1)"}}, "its mean must be"),
        ("Subs(E(y), t, 0) == 0", {"random": {"y": "normal(t, 1)"}}, "another name"),
        ("Limit(tr(A)/n, n, oo) == 0", {}, "another name"),
        ("t < O(t, (t, 0))", {}, "one side of an equation"),
        ("superharmonic(t)", {}, "needs a .model"),
    ],
)
def test_bad_input_is_refused_at_once(statement, keys, message):
    with pytest.raises(BeltramiError, match=message):
        own_claim(statement, N, **keys)


def test_an_entry_that_is_never_there_is_bad_input():
    assert "counted from 1" in outcome("Sum(x[l], (l, 0, n - 1)) == 0").details["error"]


@pytest.mark.slow
def test_a_condition_that_only_puts_a_failure_off_is_not_suggested():
    found = outcome("tr(X*X.T)^2 <= 2*tr(X*X.T*X*X.T)")
    assert (found.verdict, "repair" in found.details) == ("refuted", False)
