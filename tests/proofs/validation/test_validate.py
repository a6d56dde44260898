"""The validator: no false alarms on sound code, and no mutant gets through."""

import ctypes.util
import json
from itertools import permutations
from pathlib import Path

import mpmath
import numpy as np
import pytest
from beltrami.proofs import CATALOGUE, validate
from scipy import linalg, special, stats

from beltrami import symbolic

EXAMPLES = Path(__file__).parents[3] / "examples"


def metric(roots):
    return 1 / (1 - np.outer(roots, np.conj(roots)))


def log_phi(roots):
    return -np.log(np.abs(metric(roots))).sum()


def log_prior(roots, kappa):
    i, j = np.triu_indices(len(roots), 1)
    return 2 * np.log(abs(roots[i] - roots[j])).sum() - kappa * log_phi(roots)


def spectrum(roots, omega):
    return 1 / (2 * np.pi * abs(np.polyval(np.poly(roots), np.exp(1j * omega))) ** 2)


GRID = 2 * np.pi * np.arange(1024) / 1024


def covariance(roots, lag):
    return 2 * np.pi * np.fft.ifft(spectrum(roots, GRID))[lag]


def likelihood(roots, z):
    sigma = linalg.toeplitz(covariance(roots, np.arange(len(z))))
    form = z.conj() @ np.linalg.solve(sigma, z)
    return -len(z) * np.log(np.pi) - np.linalg.slogdet(sigma)[1] - form.real


def divergence(roots, other):
    ratio = spectrum(roots, GRID) / spectrum(other, GRID)
    return np.mean(ratio - 1 - np.log(ratio))


def gain(roots, kappa):
    p = len(roots)
    return (1 - kappa) * p * (p + 1) + (1 - kappa**2) * (metric(roots) - 1).sum().real


def power(s, y):
    return np.prod([np.linalg.det(y[: j + 1, : j + 1]) ** s[j] for j in range(len(s))])


def tails(s):
    return np.cumsum(s[::-1])[::-1] - np.arange(len(s)) / 2


def multigamma(s):
    return len(s) * (len(s) - 1) / 4 * np.log(np.pi) + special.loggamma(tails(s)).sum()


def c_function(s):
    def beta(z):
        return special.gamma(z) / special.gamma(z + 0.5)

    pairs = [(i, j) for j in range(1, len(s)) for i in range(j)]
    return np.prod([beta(s[i:j].sum() + (j - i) / 2) / beta((j - i) / 2) for i, j in pairs])


def transform(s, df):
    n = np.append(np.zeros(len(s) - 1), df / 2)
    return (
        multigamma(s.conj() + n) - multigamma(n) + np.log(2) * s.conj() @ np.arange(1, len(s) + 1)
    )


def spherical(s, y):
    v = np.array([np.cos(GRID), np.sin(GRID)])
    if len(s) == 1:
        return power(s, y)
    return np.mean((v * (y @ v)).sum(0) ** s[0]) * np.linalg.det(y) ** s[1]


def step_up(reflections):
    a = np.ones(1)
    for alpha in reflections:
        a = np.append(a, 0) + alpha * np.append(0, a[::-1].conj())
    return a[1:]


def step_down(a):
    if not len(a):
        return []
    return [*step_down((a[:-1] - a[-1] * a[-2::-1].conj()) / (1 - abs(a[-1]) ** 2)), a[-1]]


def zonal(partition, y):
    x, terms = np.linalg.eigvalsh(y), symbolic.zonal_coefficients(partition, len(y)).items()
    powers = ((c, {*permutations(parts + (0,) * (len(y) - len(parts)))}) for parts, c in terms)
    return sum(float(c) * np.prod(x**power) for c, orbit in powers for power in orbit)


def plancherel(b):
    m = len(b)
    omega = np.prod(special.gamma(np.arange(1, m + 1) / 2)) / special.factorial(m)
    return (
        omega / (2 * np.pi) ** m / np.pi ** (m * (m + 1) / 4) / abs(c_function(1j * b - 0.5)) ** 2
    )


def signs(poles, zeros):
    c = np.append(np.ones(len(poles)), -np.ones(len(zeros)))
    return np.outer(c, c)


TEXTBOOK = {
    "arma_spectral_density": lambda a, b, w: spectrum(a, w) / (2 * np.pi * spectrum(b, w)),
    "arma_fisher_metric": lambda a, b: signs(a, b) * metric(np.append(a, b)),
    "coefficients_from_roots": lambda roots: np.poly(roots)[1:],
    "coefficients_from_reflections": step_up,
    "reflections_from_coefficients": step_down,
    "zonal_polynomial": zonal,
    "plancherel_density": plancherel,
    "fisher_metric": metric,
    "log_phi": log_phi,
    "log_jeffreys": lambda roots: log_prior(roots, 1),
    "log_kappa_prior": log_prior,
    "spectral_density": spectrum,
    "autocovariance": covariance,
    "log_likelihood": likelihood,
    "kl_divergence": divergence,
    "risk_gain": gain,
    "power_function": power,
    "helgason_eigenvalue": lambda s: (
        len(s) * (len(s) ** 2 - 1) / 48 - ((tails(s) + (len(s) - 1) / 4) ** 2).sum()
    ),
    "log_multigamma": multigamma,
    "c_function": c_function,
    "log_wishart_transform": transform,
    "wishart_logpdf": stats.wishart.logpdf,
    "conical_p": lambda t, x: mpmath.legenp(-0.5 + 1j * t, 0, x, type=3).real,
    "spherical_function": spherical,
}
MUTANTS = {
    "relative error 1e-9": lambda value: np.asarray(value, complex) * (1 + 1e-9),
    "zero": lambda value: 0 * np.asarray(value, complex),
    "nan": lambda value: np.asarray(value, complex) * np.nan,
    "shape": lambda value: [value, value],
    "none": lambda value: None,
    "raises": lambda value: 1 / 0,
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] if k else []) for k, name in enumerate(TEXTBOOK)],
)
def test_textbook_code_passes_and_its_mutants_fail(name):
    sound = TEXTBOOK[name]
    result = validate(name, sound, regimes=["ordinary"])
    assert result.passed, result.regimes[0].worst
    for label, spoil in MUTANTS.items():
        mutant = validate(
            name, lambda *x, f=spoil: f(sound(*x)), regimes=["ordinary"], points=5, search=False
        )
        assert mutant.failed == ["ordinary"], label


def test_a_fault_in_one_regime_is_found_there():
    conical = CATALOGUE["conical_p"].fast
    assert validate("conical_p", lambda t, x: conical(t, x) * (t >= 0), points=20).failed == [
        "negative_t"
    ]


def test_a_transposed_metric_passes_on_real_roots_only():
    result = validate("fisher_metric", lambda r: metric(r).T, regimes=["ordinary", "real_roots"])
    assert result.failed == ["ordinary"]
    assert "near_circle" in result.left_out


def test_scipy_passes_on_ordinary_input_and_fails_at_huge_df(beltrami):
    command = ("validate", "wishart_logpdf", "--python", "scipy.stats:wishart.logpdf", "--regime")
    assert beltrami(*command, "ordinary").returncode == 0
    assert beltrami(*command, "huge_df").returncode == 1


def regimes(run):
    return {regime["name"]: regime for regime in json.loads(run.stdout)["regimes"]}


def test_statsmodels_fails_on_complex_roots(beltrami):
    target = f"{EXAMPLES / 'statsmodels_acovf.py'}:autocovariance"
    found = regimes(beltrami("validate", "autocovariance", "--python", target, "--json"))
    assert found["real_roots"]["passed"]
    assert not found["ordinary"]["passed"]


@pytest.mark.slow
def test_gsl_is_wrong_near_one(beltrami):
    assert ctypes.util.find_library("gsl"), "this test needs GSL"
    target = f"{EXAMPLES / 'gsl_conical.py'}:conical_p"
    found = regimes(beltrami("validate", "conical_p", "--python", target, "--json"))
    t, x = (float(word[2:]) for word in found["near_one"]["worst"]["input"].split())
    assert found["ordinary"]["passed"]
    assert found["near_one"]["worst"]["score"] > 1e15
    assert t >= 20
    assert x < 1 + 1e-6
