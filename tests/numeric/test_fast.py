"""The fast layer at inputs beyond the catalogue's regimes, which the ledger covers."""

import csv
import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from beltrami.proofs import CATALOGUE
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from beltrami import BeltramiError, errors, numeric


def assert_within_budget(name, *point):
    entry = CATALOGUE[name]
    got, expected = entry.fast(*point), entry.expected(point)
    if not np.array_equal(got, expected):
        allowed = entry.budget.allowed(abs(expected)[()], *point)
        assert np.all(abs(got - expected) <= allowed + 1e-300), (name, point)


def circle(radius, p):
    return radius * np.exp(2j * np.pi * np.arange(p) / p)


def assert_all_ar(roots, series):
    for name in ("fisher_metric", "log_phi", "log_jeffreys"):
        assert_within_budget(name, roots)
    for name in ("log_kappa_prior", "risk_gain", "spectral_density"):
        assert_within_budget(name, roots, 0.3)
    assert_within_budget("log_kappa_prior", roots, -1, True)
    assert_within_budget("log_likelihood", roots, series)
    assert_within_budget("kl_divergence", roots, roots[::-1] * (1 - 1e-13))
    assert_within_budget("kl_divergence", [0.5j], roots)
    for lag in (0, -7, 300, 10**9):
        assert_within_budget("autocovariance", roots, lag)


@pytest.mark.parametrize(
    "roots",
    [
        circle(0.99, 50),
        circle(1 - 1e-12, 50),
        np.linspace(-0.95, 0.95, 50),
        np.full(12, 0.9 * np.exp(1j)),
        np.full(3, (1 - 1e-12) * np.exp(0.3j)),
        0.5 + circle(1e-9, 3),
        np.array([1 - 2.0**-53 + 2.0**-26 * (1 - 2.0**-53) * 1j]),
        np.array([1e-200, 2e-200j]),
    ],
    ids=["ring", "ring at edge", "line", "12-fold", "3-fold at edge", "cluster", "edge", "tiny"],
)
def test_hard_roots(roots):
    assert_all_ar(roots, np.random.default_rng(0).normal(size=(60, 2)) @ [1, 1j])


parts = st.floats(-0.7, 0.7).map(lambda x: round(x, 6))


@given(
    st.lists(st.builds(complex, parts, parts), min_size=1, max_size=4), st.lists(parts, min_size=1)
)
def test_any_roots(roots, series):
    assert_all_ar(np.array(roots), series)


def test_conical_bound():
    with (Path(__file__).parents[1] / "data" / "conical.csv").open() as file:
        rows = [[row[k] for k in ("t", "x", "value", "envelope")] for row in csv.DictReader(file)]
    t, x, value, envelope = np.array(rows, float).T
    bound = 1e-14 * (1 + abs(t) * np.arccosh(x)) * envelope
    assert np.all(abs(numeric.conical_p(t, x) - value) <= bound)


@given(st.floats(0, 60), st.floats(1e-3, 8), st.floats(-4, 4))
def test_legendre_across_its_seams(phase, u, real_part):
    assert_within_budget("conical_p", phase / u, np.cosh(u))
    y = np.diag([np.exp(u), np.exp(-u)])
    assert_within_budget("spherical_function", [real_part + 1j * phase / u, 0.25], y)


@pytest.mark.parametrize("measure", ["lebesgue", "invariant"])
def test_wishart_density_against_scipy(measure):
    law = stats.wishart(4.5, np.array([[2, 1, 0], [1, 3, 1], [0, 1, 1.0]]))
    y = law.rvs(20, random_state=1)
    expected = law.logpdf(y.T) + (measure == "invariant") * 2 * np.linalg.slogdet(y)[1]
    np.testing.assert_allclose(numeric.wishart_logpdf(y, 4.5, law.scale, measure), expected, 1e-12)
    assert_within_budget("wishart_logpdf", y[0], 4.5, None, measure)


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
def test_arguments_broadcast(entry):
    """Argument k gets a batch axis of its own, and each result equals that of a single call."""
    first, *others = entry.points("ordinary", 2000)
    second = next(p for p in others if list(map(np.shape, p)) == list(map(np.shape, first)))
    n = len(first)
    pairs = [np.array(pair) for pair in zip(first, second, strict=True)]
    spread = [x.reshape(2, *[1] * (n - 1 - k), *x.shape[1:]) for k, x in enumerate(pairs)]
    batch = entry.fast(*spread)
    for index in np.ndindex((2,) * n):
        single = entry.fast(*(x[k] for x, k in zip(pairs, index, strict=True)))
        np.testing.assert_array_equal(batch[index], single)
    assert entry.fast(pairs[0][:0], *first[1:]).shape[0] == 0


def test_a_batch_of_many_blocks():
    roots, omega = np.linspace(-0.9, 0.9, 300)[:, None, None], np.linspace(-3, 3, 400)
    expected = 1 / (2 * np.pi * abs(1 - roots[..., 0] * np.exp(-1j * omega)) ** 2)
    np.testing.assert_allclose(numeric.spectral_density(roots, omega), expected, rtol=1e-13)


def test_lags_in_any_order():
    lags, root = np.array([3, 500, -2, 0, 501, 1]), 0.6 + 0.7j
    expected = np.where(lags < 0, np.conj(root), root) ** abs(lags) / (1 - abs(root) ** 2)
    np.testing.assert_allclose(numeric.autocovariance([root], lags), expected, rtol=1e-12)


@pytest.mark.parametrize(
    "call",
    [
        lambda: numeric.conical_p(1000, -0.5),
        lambda: numeric.power_function([400], [[10]]),
        lambda: numeric.log_likelihood(np.full(50, 0.9), [1, 2]),
    ],
)
def test_what_doubles_cannot_hold_is_refused(call):
    with pytest.raises(BeltramiError, match="reference can compute it"):
        call()


def test_it_loads_neither_sympy_nor_mpmath():
    code = "import sys, beltrami.numeric as n; n.log_phi([.5]);"
    code += "print({'sympy', 'mpmath'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_kernels_are_cached_where_the_package_cannot_be_written(tmp_path):
    shutil.copytree(
        Path(errors.__file__).parent,
        tmp_path / "beltrami",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    # A file in the way stops even the superuser.
    (tmp_path / "beltrami" / "numeric" / "spd" / "__pycache__").touch()
    code = "from beltrami.numeric.spd import power as p; p.helgason_eigenvalue([1]);"
    code += "print(len(p._eigenvalue.stats.cache_hits))"
    env = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | {
        "XDG_CACHE_HOME": str(tmp_path / "cache")
    }
    hits = [
        subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env)
        for _ in range(2)
    ]
    assert list(map(int, hits)) == [0, 1]


def test_large_arguments_are_converted_a_block_at_a_time():
    s = np.random.default_rng(0).uniform(0, 1, (10**6, 1, 4)).astype(np.float32)
    numeric.helgason_eigenvalue(s[:2])
    tracemalloc.start()
    out = numeric.helgason_eigenvalue(s)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out.nbytes + s.nbytes
    np.testing.assert_array_equal(out[-3:], numeric.helgason_eigenvalue(s[-3:].astype(float)))


def test_a_large_argument_that_is_broadcast():
    roots, omega = (
        np.random.default_rng(0).uniform(-0.5, 0.5, (300_000, 4)),
        np.array([[0], [np.pi]]),
    )
    expected = 1 / (2 * np.pi * ((1 - np.cos(omega)[..., None] * roots) ** 2).prod(-1))
    np.testing.assert_allclose(numeric.spectral_density(roots, omega), expected, rtol=1e-13)


@pytest.mark.parametrize("roots", [[0.5j, -0.3], np.full(4, 0.9999 * np.exp(1j))])
def test_a_long_series(roots):
    assert_within_budget(
        "log_likelihood", roots, numeric.sample_ar(roots, 9001, np.random.default_rng(0))
    )


@pytest.mark.parametrize("t", [0, 1e-300, 1e4])
@pytest.mark.parametrize("x", [0.998, 1 - 2**-53, 1, 1 + 2**-52, 1.02, 1.8, 12, 1e17, 1.7e308])
def test_conical_at_the_ends_of_its_domain(t, x):
    assert_within_budget("conical_p", t, x)
