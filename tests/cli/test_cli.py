import json

import pytest
import sympy as sp
from beltrami.proofs import CATALOGUE, derive
from beltrami.symbolic.code import printing


def test_check_prints_json_with_witnesses(beltrami):
    run = beltrami("check", "(34)", "--json")
    claims = {claim["id"]: claim for claim in json.loads(run.stdout)["claims"]}
    printed = claims["ar.parallel-part.printed"]
    assert run.returncode == 0
    assert (printed["verdict"], printed["paper"], printed["at"]) == ("refuted", "ar", ["(34)"])
    assert float(printed["witness"]["left"]) == pytest.approx(4 / 3.141592653589793)
    assert claims[printed["correction"]]["holds"]


def test_one_claim_shows_its_steps(beltrami):
    out = beltrami("check", "ar.jeffreys").stdout
    assert "proved" in out
    assert "Schur's determinant formula" in out


def test_the_summary_does_not_count_the_undecided_as_false(beltrami, tmp_path):
    statements = {"right": "1 + 1 == 2", "wrong": "1 + 1 == 3", "open": "gamma(0) == gamma(0)"}
    entries = (f'[[claim]]\nid = "{name}"\nstatement = "{s}"\n' for name, s in statements.items())
    (tmp_path / "three.toml").write_text("".join(entries))
    run = beltrami("check", "three.toml")
    assert run.returncode == 1
    assert run.stdout.splitlines()[-2:] == ["1 does not hold: wrong", "1 is undecided: open"]


def test_list_names_every_quantity(beltrami):
    out = beltrami("list").stdout
    assert all(f"{name}(" in out for name in CATALOGUE)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["helgason_eigenvalue", "s=[0.1]", "--digits", "30"], "-0.01" + "0" * 29),
        (["autocovariance", "roots=[0.5+0.6i]", "lag=0", "--digits", "8"], "2.5641026"),
        (["autocovariance", "lag=-1", "roots=[(I/2)]", "--digits", "3"], "0.0-0.667j"),
        (["wishart_logpdf", "y=[[2]]", "df=2", "measure=Invariant", "--digits", "3"], "-1.00"),
        (["log_jeffreys", "roots=[1/3, 1/3]"], "-inf"),
    ],
)
def test_value(beltrami, words, expected):
    assert beltrami("value", *words).stdout.strip() == expected


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["value", "logphi"], "did you mean log_phi?"),
        (["value", "log_phi"], "needs roots"),
        (["value", "log_phi", "roots=[2]"], "roots[0] = 2 must lie inside the unit circle"),
        (["value", "log_phi", "roots=[nan]"], "must be finite numbers"),
        (["value", "log_phi", "roots=__import__('os').getpid()"], "must be finite numbers"),
        (["value", "log_phi", "roots=9**9**9"], "must be finite numbers"),
        (["value", "log_phi", "roots=1e-999999999"], "must be finite numbers"),
        (["value", "conical_p", "t=1", "x=1,5"], "must be one number"),
        (["derive", "log_phi", "--size", "1000"], "size = 1000 must be from 1 to"),
        (["derive", "log_phi", "--to", "word"], "unknown format"),
        (["check", "no-such-claim"], "unknown claim"),
        (["validate", "log_phi", "--python", "missing.py:f"], "cannot load missing.py"),
        (["validate", "log_phi", "--python", "math:nothing"], "no attribute 'nothing'"),
        (["validate", "log_phi", "--python", "math:pi"], "not a function"),
    ],
)
def test_bad_calls_get_one_line_and_status_2(beltrami, words, message):
    run = beltrami(*words)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr.splitlines()[-1]
    assert len(run.stderr.splitlines()[-1]) < 500
    assert "Traceback" not in run.stderr


def test_derive_prints_a_factored_form(beltrami):
    out = beltrami("derive", "log_jeffreys", "--size", "2", "--to", "latex").stdout
    assert r"\left|{\xi_{1} - \xi_{2}}\right|^{2}" in out


@pytest.mark.parametrize("name", CATALOGUE)
def test_sympy_text_reads_back_as_the_same_formula(name):
    formula = derive(name, 2)
    symbols = sorted(formula.free_symbols, key=str)
    again = sp.parse_expr(printing.text(formula), {str(x): x for x in symbols})
    point = {x: sp.Rational(1, k + 2) for k, x in enumerate(symbols)}
    point |= {x: 3 for x in symbols if str(x) in ("N", "h", "y_11", "y_22", "s_2")}
    difference = (sp.Matrix([again]) - sp.Matrix([formula])).subs(point).evalf()
    assert difference.norm() < 1e-12
    assert printing.latex(formula)
    assert printing.unicode(formula)
