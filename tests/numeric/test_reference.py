"""The reference against definitions evaluated by mpmath, which it does not use to compute."""

import csv
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import numpy as np
import pytest
from beltrami.numeric import reference
from beltrami.numeric.reference.certify import certify
from beltrami.proofs import CATALOGUE
from flint import arb

from beltrami import BeltramiError, symbolic

mp = mpmath.MPContext()
mp.dps = 40
ROOTS, OTHER = [0.5 + 0.25j, -0.125 + 0.5j, 0.5 + 0.25j], [0.25j, -0.5]
S, Y = [0.25 + 1.5j, 0.75 - 0.5j], [[2.0, 0.5], [0.5, 1.25]]


def close(got, expected, digits=28):
    return abs(mp.mpc(got) - expected) <= mp.mpf(10) ** -digits * abs(expected)


def mean(f, n=256):
    return mp.fsum(f(2 * mp.pi * k / n) for k in range(n)) / n


def spectrum(roots, omega):
    return 1 / (2 * mp.pi * mp.fprod(abs(1 - a * mp.expj(-omega)) ** 2 for a in roots))


def covariance(lag):
    return 2 * mp.pi * mean(lambda w: mp.expj(lag * w) * spectrum(ROOTS, w))


@pytest.mark.parametrize("lag", [-4, 0, 1, 3, 9])
def test_autocovariance_is_the_transform_of_the_spectrum(lag):
    assert close(reference.autocovariance(ROOTS, lag), covariance(lag))


@pytest.mark.parametrize("length", [1, 2, 3, 6])
def test_likelihood_is_the_normal_density(length):
    z = [1 + 0.5j, -2, 0.25j, 3, 1 - 1j, 0][:length]
    gamma = {h: covariance(h) for h in range(1 - length, length)}
    sigma = mp.matrix([[gamma[s - t] for t in range(length)] for s in range(length)])
    form = (mp.matrix(z).H * mp.lu_solve(sigma, mp.matrix(z)))[0]
    expected = -length * mp.log(mp.pi) - mp.log(mp.det(sigma)) - form
    assert close(reference.log_likelihood(ROOTS, z), expected)


def test_divergence_is_its_integral():
    def integrand(w):
        ratio = spectrum(ROOTS, w) / spectrum(OTHER, w)
        return ratio - 1 - mp.log(ratio)

    assert close(reference.kl_divergence(ROOTS, OTHER), mean(integrand))


def test_metric_and_jeffreys_prior_come_from_the_scores():
    def entry(a, b):
        return mean(lambda w: 1 / (mp.expj(w) - a) / mp.conj(mp.expj(w) - b))

    metric = mp.matrix([[entry(a, b) for b in ROOTS[:2]] for a in ROOTS[:2]])
    assert close(reference.fisher_metric(ROOTS[:2])[0, 1], metric[0, 1])
    assert close(reference.log_jeffreys(ROOTS[:2]), mp.log(mp.det(metric)))


def test_spherical_function_is_the_mean_of_the_power_function():
    def rotated(angle):
        v = mp.matrix([mp.cos(angle), mp.sin(angle)])
        return (v.T * mp.matrix(Y) * v)[0] ** S[0] * mp.det(mp.matrix(Y)) ** S[1]

    assert close(reference.spherical_function(S, Y), mean(rotated))


def test_transform_is_a_moment_of_chi_square():
    moment = mp.quad(lambda y: y ** mp.conj(S[0]) * y**2 * mp.exp(-y / 2) / 16, [0, 1, 10, mp.inf])
    assert close(mp.exp(reference.log_wishart_transform(S[:1], 6)), moment)


def test_c_function_is_a_moment_of_the_cosine():
    moment = mp.quad(lambda x: mp.cos(x) ** (2 * S[0]), [0, 1, mp.pi / 2]) * 2 / mp.pi
    assert close(reference.c_function(S), moment, digits=20)


def test_conical_values_are_right_to_all_printed_digits():
    with (Path(__file__).parents[1] / "data" / "conical.csv").open() as file:
        for row in csv.DictReader(file):
            got = reference.conical_p(float(row["t"]), float(row["x"]))
            assert close(got, mp.mpf(row["value"]), digits=23), row


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
def test_a_thousand_digits(entry):
    point = list(entry.points("ordinary", 2, seed=5))[-1]
    got, formula = entry.reference(*point, digits=1000), getattr(symbolic, entry.name)(*point)
    if formula.is_Matrix:
        got, formula = got[0, got.cols - 1], formula[0, -1]
    elif isinstance(got, list):
        got, formula = got[0], formula[0]
    wide = mpmath.MPContext()
    wide.dps = 1100
    expected = wide.mpc(*(wide.mpf(str(x)) for x in formula.evalf(1030).as_real_imag()))
    assert abs(wide.mpc(got) - expected) <= abs(expected) / wide.mpf(10) ** 1000


def test_cancellation_raises_the_precision():
    # D = |a − b|²/(1 − |a|²) at order 1.
    a, b = Fraction(1, 2), Fraction(1, 2) + Fraction(1, 10**300)
    assert close(reference.kl_divergence([a], [b]), mp.mpf(4) / 3 / mp.mpf(10) ** 600)


def test_exact_zeros():
    assert reference.kl_divergence([0.1, Fraction(1, 3), 0], [Fraction(1, 3), 0.1]) == 0
    assert reference.autocovariance([0.3, -0.3], 5) == 0
    assert reference.log_wishart_transform([0, 0], 5) == 0
    assert reference.risk_gain([Fraction(1, 2)], -7) == 0
    assert reference.log_phi([0]) == 0
    assert reference.log_jeffreys([0.5, 0.5]) == -mp.inf


def test_what_cannot_be_certified_is_refused():
    with pytest.raises(BeltramiError, match="cannot be certified"):
        certify(lambda: arb(2).sqrt() ** 2 - 2, 10)


def test_a_float_is_its_binary_value():
    assert reference.helgason_eigenvalue([0.1]) != reference.helgason_eigenvalue([Fraction(1, 10)])
    assert close(reference.helgason_eigenvalue(np.array([0.1])), -(mp.mpf(0.1) ** 2))


def test_threads_at_different_precisions_leave_the_globals_alone():
    before = mpmath.mp.prec, flint.ctx.prec
    sizes = [5, 300, 20, 900] * 20
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda n: reference.spectral_density([], 0, digits=n), sizes))
    wide = mpmath.MPContext()
    wide.dps = 1000
    for value, n in zip(values, sizes, strict=True):
        assert abs(wide.mpf(value) * 2 * wide.pi - 1) < wide.mpf(10) ** -n
    assert (mpmath.mp.prec, flint.ctx.prec) == before
