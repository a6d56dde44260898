"""The transforms against Wishart's closed form, and round trips."""

import mpmath
import numpy as np
import pytest
import sympy as sp
from beltrami.numeric import reference

from beltrami import BeltramiError, numeric, symbolic

SKEW, TURN = np.array([[1.2, 0.1], [0.1, 1]]), np.array([[0.6, 0.8], [0.8, -0.6]])


def wishart(df, scale):
    return lambda y: np.exp(numeric.wishart_logpdf(y, df, scale, "invariant"))


@pytest.mark.parametrize("scale", [SKEW, 1e-8 * SKEW, np.array([[3.0]])])
def test_forward_on_and_off_the_line(scale):
    m = len(scale)
    s, k = np.array([[-0.5 + 2j, 0.25 - 1j], [1 + 1j, 0.6]])[:, :m], TURN if m == 2 else [[1]]
    w, transform = (
        np.exp(numeric.log_wishart_transform(s, 9)),
        numeric.helgason_transform(wishart(9, scale), m),
    )
    expected = w * numeric.power_function(s, np.transpose(k) @ scale @ k).conj()
    np.testing.assert_allclose(transform(s, k), expected, rtol=1e-11)
    np.testing.assert_allclose(transform(s), w * numeric.spherical_function(s, scale).conj(), 1e-11)


def test_forward_at_scattered_points_of_one_degree():
    rng = np.random.default_rng(0)
    s = np.column_stack([np.full(30, -0.5 + 1j), 0.25 + 1j * rng.uniform(-2, 2, 30)])
    k = np.linalg.qr(rng.normal(size=(30, 2, 2))).Q
    w = np.exp(numeric.log_wishart_transform(s, 9))
    expected = w * numeric.power_function(s, k.mT @ SKEW @ k).conj()
    transform = numeric.helgason_transform(wishart(9, SKEW), 2)
    np.testing.assert_allclose(transform(s, k), expected, rtol=1e-10)


@pytest.mark.parametrize(
    ("scale", "invariant"),
    [
        (np.eye(1) * 1e6, True),
        (np.eye(2), True),
        (SKEW, False),
        pytest.param(np.array([[6, 1.5], [1.5, 1]]), False, marks=pytest.mark.slow),
    ],
)
def test_round_trip(scale, invariant):
    f, m = wishart(12, scale), len(scale)
    y = np.concatenate(
        [numeric.sample_wishart(12, scale, np.random.default_rng(0), 9), [12 * scale]]
    )
    back = numeric.inverse_helgason_transform(
        numeric.helgason_transform(f, m), m, invariant=invariant
    )
    assert abs(back(y) - f(y)).max() < 1e-10 * f(y).max()
    assert back(y[:0]).shape == (0,)


def test_mehler_fock():
    t, x = np.array([0, 0.5, 3]), np.array([1, 1.001, 2, 9])
    expected = [np.sqrt(2 / np.pi) * float(mpmath.besselk(1j * a, 1).real) for a in t]
    transform = numeric.mehler_fock_transform(lambda x: np.exp(-x))
    np.testing.assert_allclose(transform(t), expected, rtol=1e-12)
    back = numeric.inverse_mehler_fock_transform(transform)
    np.testing.assert_allclose(back(x), np.exp(-x), rtol=0, atol=1e-10)
    assert float(
        reference.mehler_fock_transform(lambda x: x.context.exp(-x), 0.5, digits=13)
    ) == pytest.approx(expected[1], 1e-13)


def test_the_symbolic_integrals():
    def f(y):
        return y.det() ** 3 * sp.exp(-y.trace())

    integral = symbolic.helgason_transform(f, [1, 0])
    x, b, a = integral.variables
    value = sp.integrate(
        sp.expand(integral.function), (x, -sp.oo, sp.oo), (b, 0, sp.oo), (a, 0, sp.oo)
    )
    assert float(value) == pytest.approx(np.exp(numeric.log_multigamma([1, 3])))
    inverse = symbolic.inverse_helgason_transform(
        lambda s, k: sp.exp(s[0] ** 2 + s[0] + (s[0] + 2 * s[1]) ** 2), SKEW
    )
    integrand = sp.lambdify(
        inverse.atoms(sp.Integral).pop().variables, inverse.replace(sp.Integral, lambda f, *_: f)
    )
    grid = np.ix_(np.pi * np.arange(16) / 16, *[np.arange(-8, 8, 0.1)] * 2)
    fast = numeric.inverse_helgason_transform(
        lambda s: np.exp(s[:, 0] ** 2 + s[:, 0] + (s @ [1, 2]) ** 2), 2, invariant=True
    )
    assert integrand(*grid).sum() * np.pi / 1600 == pytest.approx(fast(SKEW), rel=1e-9)


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda y: np.ones(len(y)), "decays too slowly"),
        (lambda y: np.zeros(len(y)), "zero at every point"),
        (lambda y: 1.0 * (abs(y[:, 0, 0] - 2) < 1), "must be smooth"),
        (lambda y: 1.0, "one number for each point"),
        (lambda y: np.log(1 - y[:, 0, 0]), "finite"),
    ],
)
def test_what_cannot_be_transformed_is_refused(f, message):
    with pytest.raises(BeltramiError, match=message):
        numeric.helgason_transform(f, 1)([0])
