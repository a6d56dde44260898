"""Users' own claims: files of true and subtly false ones, and bad input."""

import cmath
import json
import time
from pathlib import Path

import pytest
import sympy as sp
from beltrami.proofs import check
from beltrami.symbolic import Disc, Model
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.sized.declared import read_domain
from formulas import NAMES, value_at
from hypothesis import given, settings
from hypothesis import strategies as st

from beltrami import BeltramiError

FOLDER = Path(__file__).parents[2] / "cases"
CASES = sorted(set(FOLDER.glob("*.toml")) - {FOLDER / "traps.toml"})
# In these files every claim is rational, or is about a metric that is.
RATIONAL = {"arma", "complex_normal", "real_ar2", "wrapped_cauchy"}


SLOW = {"analytic", "logistic", "real_ar3"}


@pytest.mark.parametrize(
    "path", [pytest.param(p, id=p.stem, marks=[pytest.mark.slow] * (p.stem in SLOW)) for p in CASES]
)
def test_case_file(path):
    for result in check(path):
        name = result.claim.id
        if name.startswith("false"):
            assert result.verdict == "refuted", result
            assert result.outcome.details["witness"]["certified"]
        elif (
            name.startswith("proved")
            or path.stem in RATIONAL
            or name in ("true-1", "true-2", "true-11")
        ):
            assert result.verdict == "proved", result
        else:
            assert result.verdict in ("proved", "numeric"), result


def test_sympy_relations_and_models_are_taken_too():
    a = sp.Symbol("a")
    model = Model({a: Disc(1)}, potential=-sp.log(1 - sp.Abs(a) ** 2))
    results = check(sp.Abs(a) ** 2 < 1, "laplacian(1 - Abs(a)^2) < 0", "jeffreys == 1", model=model)
    assert [result.verdict for result in results] == ["proved", "proved", "refuted"]


def test_an_inequality_without_a_certificate_is_not_proved():
    (result,) = check("Abs(erf(z)) <= erfi(Abs(z))", where={"z": "disc(2)"})
    assert result.verdict == "numeric"


def test_poles_that_are_only_sampled_do_not_give_a_proof():
    model = Model(
        {"a": "real(-1, 1)", "b": "real(-2, 2)"},
        real_spectrum="1/Abs(1 - (a + b)*exp(-I*omega))^2/Abs(1 - a*exp(-I*omega))^2",
        assume=["(a + b)^4 < 1/2"],
    )
    (result,) = check("metric(b, b) == 1/(1 - (a + b)^2)", model=model)
    assert result.verdict == "numeric"


@pytest.mark.parametrize(
    "statement",
    [
        "x/(sin(x)^2 + cos(x)^2 - 1) == 2*x/(sin(x)^2 + cos(x)^2 - 1)",
        "x/(sin(x)^2 + cos(x)^2 - 1) == x/(sin(x)^2 + cos(x)^2 - 1)",
        "Integral(1/t, (t, 0, 1)) == Integral(1/t, (t, 0, 1)) + x - x",
    ],
)
def test_what_is_not_shown_is_undecided(statement):
    (result,) = check(statement, where={"x": "real"}, seconds=20)
    assert result.verdict == "undecided"


def test_a_side_that_diverges_is_not_equal_to_a_number():
    (result,) = check("Sum(x^2 + k, (k, 0, oo)) == -1/12", where={"x": "real"}, seconds=20)
    assert result.verdict == "refuted"
    assert "diverges" in result.outcome.evidence


@pytest.mark.parametrize(
    ("statement", "certified"),
    [
        ("Integral(exp(-cosh(t) - t^3), (t, 0, oo)) == 1", True),
        ("Integral(exp(-cosh(s*t) - t^3), (t, 0, 1), (s, 0, 1)) == 1", False),
    ],
)
def test_a_gross_mismatch_is_refuted_and_says_whether_it_is_certified(statement, certified):
    (result,) = check(statement, seconds=20)
    assert result.verdict == "refuted"
    assert result.outcome.details["witness"]["certified"] is certified


def test_a_time_limit_stops_one_claim_and_not_the_rest():
    slow = "Sum(Sum(Sum(sin(i*j*k*x), (i, 1, 900)), (j, 1, 900)), (k, 1, 900)) == x"
    first, second = check(slow, "x == x", where={"x": "real"}, seconds=2)
    assert (first.verdict, second.verdict) == ("undecided", "proved")
    assert "time" in first.outcome.evidence


def test_an_error_that_is_no_exception_ends_the_run(monkeypatch):
    class Panic(BaseException):
        pass

    def panic(*_):
        raise Panic

    monkeypatch.setattr("beltrami.proofs.claims.runner._result", panic)
    with pytest.raises(Panic):
        check("x == x", where={"x": "real"})


def claim(statement, where='x = "real"', more=""):
    return f"[where]\n{where}\n{more}\n[[claim]]\nid = \"mine\"\nstatement = '''{statement}'''\n"


def model(line, where='a = "real(0, 1)"'):
    return claim("a == a", where, f"[model]\n{line}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (claim("__import__('os').system('x') == 0"), "claim 'mine': syntax error"),
        (claim("x.real == x"), "claim 'mine': 'x.real' is not allowed"),
        (claim("x[0] == x"), "not allowed"),
        (claim("eval(x) == x"), "unknown function 'eval'"),
        (claim("x + q == x"), "claim 'mine': the name 'q' is not declared"),
        (claim("2 x == x"), "syntax error near"),
        (claim("x = x"), "write == for equality"),
        (claim("x² == x"), "syntax error at '²'"),
        (claim("x + 1"), "must compare two sides"),
        (claim("sin(x, x) == 1"), "sin has the wrong arguments"),
        (claim("diff(x^2, 2*x) == x"), "write diff"),
        (claim("x/0 == 1"), "divides by zero"),
        (claim("9**9**9 == x"), "exponent is larger"),
        (claim("(9^9999)^9999 == x"), "more than 100000 bits"),
        (claim("1e999999999 == x"), "exponent below"),
        (claim("(" * 500 + "x" + ")" * 500 + " == x"), "nested"),
        (claim("sin(" * 100 + "x" + ")" * 100 + " == x"), "nested more than 60"),
        (claim("laplacian(x) == 0"), r"needs a \[model\]"),
        (claim("x == x", 'x = "real(2, 1)"'), r"\[where\]: x: the domain real\(2, 1\) is empty"),
        (claim("x == x", 'x = "positive"'), "is no domain"),
        (claim("x == x") + 'assume = ["x^2 < -1"]', "claim 'mine': the domain is empty"),
        (claim("x == x") + 'asume = ["x > 0"]', "did you mean assume"),
        (claim("x == x") + claim("x == x").partition("\n\n")[2], "used twice"),
        ("[where]\nx = real", "not valid TOML"),
        ("", r"no \[\[claim\]\]"),
        (model('real_spectrum = "a + cos(omega)"'), "claim 'mine': the spectrum is not positive"),
        (model('complex_spectrum = "1/(1 - a*exp(-I*omega))"'), "the spectrum is not positive"),
        (model('density = "exp(-a*t)"\nsample = { t = "real(0, oo)" }'), "does not integrate to 1"),
        (model('density = "a"\nsample = { t = "real" }'), "not found to integrate to 1"),
        (model('density = "a"'), "sample goes with density"),
        (
            model('real_spectrum = "a*b"', 'a = "real(0, 1)"\nb = "real(0, 1)"'),
            "metric is singular",
        ),
        (model('metric = [["-a"]]'), "not positive definite"),
        (model('metric = [[1, "a"], [0, 1]]', 'a = "real(0, 1)"\nb = "real"'), "not symmetric"),
        (model('potential = "a^2"') + 'where = { a = "real" }', "must keep to a part"),
    ],
    ids=lambda value: value[:40] if len(value) < 60 else "",
)
def test_bad_files_are_refused_with_the_place_and_the_cause(tmp_path, text, message):
    path = tmp_path / "mine.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(BeltramiError, match=rf"mine\.toml: .*{message}"):
        check(path)


def test_files_as_windows_saves_them(tmp_path):
    path = tmp_path / "MINE.TOML"
    text = claim("ξ^2 ≥ 0", '"ξ" = "Real(−1, 1)"').replace("statement", "Statement")
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert check(path)[0].verdict == "proved"


def test_the_command_fails_on_a_refuted_claim_and_escapes_its_report(beltrami, tmp_path):
    (tmp_path / "a.toml").write_text(claim("x^2 == x").replace('"mine"', '"<b>[red]"'))
    run = beltrami("check", "a.toml", "--json", "--report", "out")
    (found,) = json.loads(run.stdout)["claims"]
    assert (run.returncode, found["verdict"], found["witness"]["at"]) == (
        1,
        "refuted",
        {"x": "1/2"},
    )
    assert "<b>" not in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert beltrami("check", "missing.toml").returncode == 2


TOKENS = [*"xy1209.+-*/^(),[]<>= ej_", "**", "==", "oo", "I", "pi", "lambda", "9999", "1e9"]
TOKENS += [f"{f}(" for f in ("sin", "gamma", "Abs", "Sum", "Integral", "hyper", "sqrt", "polylog")]


@settings(max_examples=1500)
@given(st.one_of(st.lists(st.sampled_from(TOKENS), max_size=14).map("".join), st.text(max_size=12)))
def test_the_parser_gives_a_formula_or_a_refusal(text):
    parser, start = Parser({name: NAMES[name] for name in "xy"}), time.process_time()
    for read in (parser.expression, parser.relations, read_domain):
        try:
            assert read(text) is not None
        except BeltramiError as error:
            assert "\n" not in str(error)  # noqa: PT017
    assert time.process_time() - start < 10, "it hangs"


formulas = st.recursive(
    st.sampled_from(["x", "y", "2", "0.5", "pi", "I"]),
    lambda f: st.one_of(
        st.builds("{} {} {}".format, f, st.sampled_from("+-*/"), f),
        st.builds("{}({})".format, st.sampled_from(["", "-", "exp", "sqrt", "Abs"]), f),
        st.builds("({})**2".format, f),
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(formulas)
def test_the_parser_reads_arithmetic_as_python_does(text):
    # Off the negative axis, where the sign of a zero would pick the branch.
    names = {
        "x": 0.75 + 0.5j,
        "y": 1.25 - 0.25j,
        "pi": cmath.pi,
        "I": 1j,
        "exp": cmath.exp,
        "Abs": abs,
    }
    try:
        expected = eval(text, names | {"sqrt": lambda z: cmath.sqrt(complex(z) + 0j)})
    except (ZeroDivisionError, OverflowError):
        return
    a, b = map(from_sympy, sp.symbols("x y"))
    point = {a: from_sympy((3 + 2 * sp.I) / 4), b: from_sympy((5 - sp.I) / 4)}
    got = complex(value_at(Parser({"x": a, "y": b}).expression(text), point))
    assert got == pytest.approx(expected, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("radius", ["101/100", "1.001", "1.05", "1.0001"])
def test_a_failure_just_beyond_a_singularity_is_found(radius):
    szego = "Integral(log(Abs(1 - a*exp(-I*x))^2), (x, -pi, pi)) == 0"
    assert check(szego, where={"a": f"disc({radius})"})[0].verdict == "refuted"
