"""The ways into the validator, its diagnoses, and code that misbehaves."""

import csv
import io
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import flint
import mpmath
import numpy as np
import pytest
from beltrami.proofs import CATALOGUE, assert_conforms, validate, validate_table, vectors
from scipy import special, stats

from beltrami import BeltramiError, numeric

TESTS = Path(__file__).parents[2]
FEW = {"regimes": ["ordinary"], "points": 12}
spectrum, conical = numeric.spectral_density, numeric.conical_p


def printed_c(s):
    def beta(z):
        return special.gamma(z) / special.gamma(z + 0.5)

    pairs = [(i, j) for j in range(len(s)) for i in range(j - 1)]
    return np.prod([beta(s[i:j].sum() + (j - i) / 2) / beta((j - i) / 2) for i, j in pairs])


def printed_transform(s, df):
    m, turned = len(s), np.append(s[-2::-1], df / 2 - s.sum())
    gammas = special.loggamma(np.cumsum(turned[::-1])[::-1] - np.arange(m) / 2)
    return (gammas - special.loggamma((df - np.arange(m)) / 2)).sum() - np.log(2) * s @ np.arange(
        1, m + 1
    )


@pytest.mark.parametrize(
    ("name", "function", "cause"),
    [
        ("spectral_density", lambda *x: 2 * np.pi * spectrum(*x), "times 2π: as in R's spec.ar"),
        ("spectral_density", lambda xi, w: spectrum(-xi, w), "takes −ξ"),
        ("spectral_density", lambda xi, w: spectrum(1 / xi, w), "takes 1/ξ"),
        ("spectral_density", lambda *x: np.log(spectrum(*x)), "the logarithm of the value"),
        ("spectral_density", lambda xi, w: spectrum(xi.real, w), "imaginary parts of its input"),
        ("fisher_metric", lambda xi: numeric.fisher_metric(xi).T, "transpose"),
        ("fisher_metric", lambda xi: numeric.fisher_metric(xi) / 2, "1/4π"),
        ("autocovariance", lambda xi, h: numeric.autocovariance(xi, -h), "conjugate"),
        (
            "autocovariance",
            lambda *x: numeric.autocovariance(*x).real,
            "imaginary part of the result",
        ),
        ("log_phi", lambda xi: -numeric.log_phi(xi), "opposite sign"),
        ("log_phi", lambda xi: numeric.log_phi(xi) + np.log(2 * np.pi), "plus log(2π)"),
        ("log_phi", lambda xi: np.exp(numeric.log_phi(xi)), "not its logarithm"),
        ("kl_divergence", lambda a, b: numeric.kl_divergence(b, a), "in the other order"),
        ("wishart_logpdf", lambda *x: numeric.wishart_logpdf(*x, "invariant"), "invariant measure"),
        ("conical_p", lambda *x: np.float32(conical(*x)), "single precision"),
        ("c_function", printed_c, "wishart.c-function.printed"),
        ("log_wishart_transform", printed_transform, "wishart.wishart-transform.printed"),
        ("conical_p", lambda t, x: conical(t, x) + t / 100, None),
        ("conical_p", lambda t, x: 0, None),
    ],
)
def test_diagnosis(name, function, cause):
    CATALOGUE[name].fast(*next(CATALOGUE[name].points("ordinary", 1)))  # compile it untimed
    result = validate(name, function, **FEW)
    assert not result
    assert result.diagnosis is None if cause is None else cause in result.diagnosis


def test_verdicts_and_claimed_precision():
    def rough(t, x):
        return conical(t, x) * (1 + 1e-9)

    assert validate("conical_p", rough, **FEW).verdict == "inaccurate"
    assert validate("conical_p", rough, precision=8, **FEW).verdict == "right"
    assert validate("conical_p", lambda t, x: t, **FEW).verdict == "wrong"
    assert validate("conical_p", lambda *x: np.float32(conical(*x)), precision="float32", points=10)


def test_a_function_runs_at_the_precision_that_its_caller_has_set():
    def with_mpmath(s):
        return complex(mpmath.mpf(10) ** 9 - mpmath.mpc(s[0]) ** 2 - 10**9)

    def with_flint(s):
        return complex(flint.acb(10**9) - flint.acb(complex(s[0])) ** 2 - 10**9)

    for function, context in [(with_mpmath, mpmath), (with_flint, flint.ctx)]:
        with context.workprec(53):
            assert not validate("helgason_eigenvalue", function, size=1, search=False, **FEW)
        with context.workprec(200):
            assert validate("helgason_eigenvalue", function, size=1, search=False, **FEW)


def test_without_ordinary_inputs_the_summary_speaks_of_the_regimes_only():
    result = validate("conical_p", lambda t, x: 0, regimes=["near_one"], points=3, search=False)
    assert "conical_p is wrong in near_one." in str(result)


def test_a_narrowed_domain_is_reported():
    result = validate(
        "fisher_metric", lambda xi: 1 / (1 - np.outer(xi, xi)), real=True, size=2, points=5
    )
    assert result
    assert {"complex inputs", "sizes other than 2", "order_50"} <= set(result.left_out)


def test_a_failure_shrinks_to_round_numbers():
    result = validate("log_phi", lambda xi: np.log(1 - abs(xi) ** 2).sum(), **FEW)
    (roots,) = result.counterexample.point
    assert len(roots) == 2
    np.testing.assert_array_equal(roots, roots.round(3))


def test_conformance_in_a_test_suite():
    assert_conforms("wishart_logpdf", stats.wishart.logpdf, regimes=["ordinary"])
    with pytest.raises(AssertionError, match="inaccurate in huge_df"):
        assert_conforms("wishart_logpdf", stats.wishart.logpdf, regimes=["ordinary", "huge_df"])


def test_a_model_is_validated_against():
    def metric(k, rate):
        return [[special.polygamma(1, k), -1 / rate], [-1 / rate, k / rate**2]]

    model = TESTS / "cases" / "gamma.toml"
    assert validate("metric", metric, model=model, points=10)
    assert (
        "times 2"
        in validate("metric", lambda *x: 2 * np.array(metric(*x)), model=model, **FEW).diagnosis
    )


@pytest.mark.parametrize(
    ("fault", "text"),
    [(os.abort, "SIGABRT"), (lambda: time.sleep(99), "hung"), (sys.exit, "SystemExit")],
)
def test_a_function_that_dies_or_hangs_fails_only_there(fault, text):
    def function(s):
        return fault() if s[0] > 2.5 else -(s[0] ** 2)

    (regime,) = validate(
        "helgason_eigenvalue", function, regimes=["real_s"], size=1, points=8, seconds=1
    ).regimes
    assert regime.failures
    assert all((case.point[0][0] > 2.5) != case.passed for case in regime.cases)
    assert text in regime.worst.got.text


PROGRAM = """
import json, os, subprocess, sys, time
fault = sys.argv[1]
if fault == "child":
    print(subprocess.Popen(["sleep", "99"]).pid, file=open(sys.argv[2], "a"))
for line in sys.stdin:
    s = complex(*json.loads(line)["s"][0])
    bad = fault if s.real > 1.5 else ""
    bad == "abort" and os.abort()
    bad == "hang" and time.sleep(99)
    while bad == "endless":
        print("1\\n" * 9999)
    fault == "chatter" and print("working...")
    bad == "few" or print(json.dumps([(-s * s).real, (-s * s).imag]))
"""


@pytest.mark.parametrize("fault", ["none", "chatter", "child", "abort", "few", "hang", "endless"])
def test_a_command_that_misbehaves_is_a_finding(fault, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = shlex.join(
        [sys.executable, "-S", str(tmp_path / "program.py"), fault, str(tmp_path / "pids")]
    )
    result = validate(
        "helgason_eigenvalue", command=command, size=1, seconds=1, search=False, **FEW
    )
    assert result.passed == (fault in ("none", "chatter", "child"))
    assert bool(result.notes) == (fault not in ("none", "child"))
    if fault in ("abort", "few"):
        assert all((c.point[0][0].real > 1.5) != c.passed for c in result.regimes[0].cases)
    for pid in (tmp_path / "pids").read_text().split() if fault == "child" else ():
        state = subprocess.run(
            ["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True
        ).stdout
        assert state.strip()[:1] in ("", "Z")


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[pytest.mark.slow] * ("spherical" in x)) for x in CATALOGUE]
)
def test_vectors_go_back_through_a_table(name, tmp_path):
    rows = list(csv.DictReader(io.StringIO(vectors(name, points=2))))
    with (tmp_path / "filled.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"value": row["reference"]} for row in rows)
    result = validate_table(name, tmp_path / "filled.csv")
    assert result
    assert [regime.name for regime in result.regimes] == list(CATALOGUE[name].regimes)
    data = json.loads(vectors(name, "json", regimes=["ordinary"], points=3))
    for factor in (1, 1 + 1e-8):
        cases = [
            case | {"value": (factor * np.array(case["reference"])).tolist()}
            for case in data["cases"]
        ]
        (tmp_path / "filled.json").write_text(json.dumps(data | {"cases": cases}))
        assert validate_table(name, tmp_path / "filled.json").passed == (factor == 1)


def table(tmp_path, text, name="conical_p"):
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return validate_table(name, tmp_path / "table.csv")


@pytest.mark.parametrize(
    "text",
    [
        "t,x,value\n0,2,0.90128630\n10,0.5,4826.0341\n",
        "\ufeffMy values\n\nT ; X ; Value\n0;2;0,90128630\n;;\n10;0,5;4826,0341\n",
        '"","t","x","value"\n"1",0,2,9.0128630E-01\n"2",10,.5,4.8260341e3\n',
    ],
)
def test_a_value_printed_to_eight_digits_is_judged_as_such(tmp_path, text):
    result = table(tmp_path, text)
    assert result
    assert "printed to 8 digits" in result.notes[0]
    assert not table(tmp_path, text.replace("0341", "0343"))


@pytest.mark.parametrize("one", ["1+2i", "1+2j", "(1+2j)", "1 + 2im", "[1+2i]"])
def test_spellings_of_a_complex_number(tmp_path, one):
    assert table(tmp_path, f"s,value\n{one},3-4i\n", "helgason_eigenvalue")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,x\n1,2\n", "no header was found"),
        ("t,x,value\n1,2,\n", "line 2: value is empty"),
        ("t,x,value\n1,2,0,5\n", "line 2 has more cells"),
        ("t,x,value\n\n1,-3,1\n", "line 3: x = -3.0 must be greater"),
        ("t,x,value\n1,2,(0.5)\n", "line 2: value = .* is not a number"),
        ("t,x,value\n1,two,1\n", "line 2: x = 'two' is not a number"),
        ("t\tx\tvalue\n1\t1,234\t1\n", "decimals or thousands"),
        ("format_version,t,x,value\n2,1,2,1\n", "needs a later beltrami"),
    ],
)
def test_bad_tables(tmp_path, text, message):
    with pytest.raises(BeltramiError, match=message):
        table(tmp_path, text)


def test_the_report_and_the_line_that_reproduces_a_failure(beltrami, tmp_path):
    run = beltrami(
        "validate",
        "conical_p",
        "--python",
        "math:hypot",
        "--points",
        "5",
        "--json",
        "--report",
        "out",
    )
    data = json.loads(run.stdout)
    again = beltrami(*shlex.split(data["reproduce"])[1:], "--json")
    assert (run.returncode, again.returncode) == (1, 1)
    assert json.loads(again.stdout)["regimes"][0]["worst"] == data["counterexample"]
    assert "<svg" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_c_adapter_finds_gsl_inaccurate(tmp_path):
    source = TESTS.parent / "examples" / "gsl_conical.c"
    subprocess.run(["cc", source, "-o", tmp_path / "gsl", "-lgsl", "-lm"], check=True)
    result = validate("conical_p", command=str(tmp_path / "gsl"))
    assert "near_one" in result.failed
    assert result.verdict == "inaccurate"


@pytest.mark.slow
def test_the_r_adapter_passes_armaacf():
    command = shlex.join(["Rscript", str(TESTS.parent / "examples" / "autocovariance.R")])
    assert validate(
        "autocovariance", command=command, regimes=["real_roots", "negative_lag"], real=True
    )
