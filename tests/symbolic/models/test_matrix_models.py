"""Models with constants, vectors and matrices, against their textbook metrics."""

import pickle

import numpy as np
import pytest
import sympy as sp
from beltrami.symbolic import Model
from beltrami.symbolic.language.door import to_sympy
from scipy import linalg, special

from beltrami import BeltramiError

COUNTS = {"n": "integer(1, oo)", "p": "real(0, 1)", "q": "real(0, 1 - p)"}
S, DF = np.array([[2.0, 0.5], [0.5, 1.0]]), 5
H = S + np.array([[0, 0.25j], [-0.25j, 0]])


def closed(model, **at):
    point = model.definition.point(at)
    values = {to_sympy(x): to_sympy(z) for x, z in point.items()}
    return np.array(model.metric.subs(values).evalf(), complex)


def traces(inverse, directions):
    return np.array([[np.trace(inverse @ a @ inverse @ b) for b in directions] for a in directions])


def unit(i, j):
    return np.outer(np.eye(2)[i], np.eye(2)[j])


SYMMETRIC = [unit(0, 0), unit(0, 1) + unit(1, 0), unit(1, 1)]


def test_multinomial():
    density = "binomial(n, x)*binomial(n - x, y)*p^x*q^y*(1 - p - q)^(n - x - y)"
    model = Model(COUNTS, density=density, sample={"x": "integer(0, n)", "y": "integer(0, n - x)"})
    expected = 7 * (np.diag([2, 4]) + 4)
    assert closed(model, n=7, p=0.5, q=0.25) == pytest.approx(expected)
    assert model.evaluate("metric", at={"n": 7, "p": 0.5, "q": 0.25}) == pytest.approx(expected)


def test_dirichlet_of_any_size():
    density = "gamma(ones(k).T*a)*Product(x[i]^(a[i] - 1)/gamma(a[i]), (i, 1, k))"
    where = {"k": "integer(2, oo)", "a": "vector(k, real(0, oo))"}
    model, a = Model(where, density=density, sample={"x": "simplex(k)"}), [0.5, 2, 3]
    with pytest.raises(BeltramiError, match="needs a size"):
        _ = model.metric
    expected = np.diag(special.polygamma(1, a)) - special.polygamma(1, sum(a))
    assert closed(pickle.loads(pickle.dumps(model.at(k=3))), a=a) == pytest.approx(expected)


def test_the_bivariate_normal():
    density = "exp(-(x - mu).T*inv(S)*(x - mu)/2)/(2*pi*sqrt(det(S)))"
    model = Model({"mu": "vector(2)", "S": "spd(2)"}, density=density, sample={"x": "vector(2)"})
    inverse = np.linalg.inv(S)
    expected = linalg.block_diag(inverse, traces(inverse, SYMMETRIC) / 2)
    assert closed(model, mu=[1, 2], S=S) == pytest.approx(expected)
    assert model.scalar_curvature == sp.Rational(-9, 2)


@pytest.mark.slow
def test_wishart():
    density, where = "exp(wishart_logpdf(W, n, S))", {"n": "real(1, oo)", "S": "spd(2)"}
    model = Model(where, parameters=["S"], density=density, sample={"W": "spd(2)"})
    expected = DF * traces(np.linalg.inv(S), SYMMETRIC) / 2
    assert closed(model, n=DF, S=S) == pytest.approx(expected)


def test_complex_wishart():
    density = "det(W)^(n - 2)*exp(-tr(inv(S)*W))/(det(S)^n*pi*gamma(n)*gamma(n - 1))"
    where = {"n": "real(1, oo)", "S": "hpd(2)"}
    model = Model(where, parameters=["S"], density=density, sample={"W": "hpd(2)"})
    directions = [unit(0, 0), unit(0, 1), unit(1, 1), unit(1, 0)]
    at = {"n": DF, "S_11": 2, "S_12": H[0, 1], "S_22": 1}
    assert closed(model, **at) == pytest.approx(DF * traces(np.linalg.inv(H), directions))


def test_a_vector_autoregression():
    """Its information is the innovations' precision, times the stationary covariance."""
    model = Model(
        {"A": "matrix(2, 2, real(-1/3, 1/3))"},
        let={"filter": "inv(eye(2) - A*exp(-I*omega))"},
        real_spectrum="filter*filter.H/(2*pi)",
    )
    a = np.array([[0.25, -0.125], [0.3125, 0.0625]])
    expected = np.kron(np.eye(2), linalg.solve_discrete_lyapunov(a, np.eye(2)))
    assert closed(model, A=a) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("density", "support", "information"),
    [
        ("p*KroneckerDelta(x, 0) + (1 - p)*KroneckerDelta(x, 2)", "integer(0, 3)", 16 / 3),
        ("binomial(4, x)*p^x*(1 - p)^(4 - x)", "integer(0, 6)", 64 / 3),
        ("x*p^2*(1 - p)^(x - 1)", "integer(0, oo)", 128 / 3),
        ("Piecewise((p*exp(-p*x), x > 0), (0, True))", "real", 16),
    ],
)
def test_outcomes_of_probability_zero(density, support, information):
    model = Model({"p": "real(0, 1)"}, density=density, sample={"x": support})
    assert model.evaluate("metric", at={"p": 0.25}).item() == pytest.approx(information)


def test_a_sample_space_that_moves_with_a_parameter_is_refused():
    with pytest.raises(BeltramiError, match="depends on the parameter"):
        Model({"t": "real(0, oo)"}, density="1/t", sample={"x": "real(0, t)"})
