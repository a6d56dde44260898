"""The exact value of each piece of notation, and where it has none."""

import pytest
import sympy as sp
from beltrami.symbolic import Reals
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.notation import (
    Along,
    At,
    D,
    Det,
    Inert,
    InverseAt,
    Mean,
    Pick,
    When,
    arbitrary,
    computed,
    define,
    omega,
)
from beltrami.symbolic.language.tree import substituted
from formulas import NAMES, WHERE, keyed, value_at

from beltrami.errors import UnsupportedError

i, k = sp.symbols("i k", integer=True)
F = arbitrary("F", "F")
a, x, z = (to_sympy(NAMES[name]) for name in "axz")


@pytest.mark.parametrize(
    "rows",
    [
        [[0, z, 1], [2, 0, a], [x, 3, 1]],
        [[0, 1 / z, 1], [2, 0, a], [x, 3, 1 / a]],
        [[1, 1 / z, 2], [z, 1, a], [x, 3, 1]],
    ],
)
def test_matrices_against_sympy(rows):
    matrix, closed = sp.Matrix(rows), Setting().closed_form
    entry = sp.Lambda((i, k), Pick(3 * (i - 1) + k, *matrix))
    assert sp.cancel(closed(Det(entry, 3)) - matrix.det()) == 0
    inverse = sp.Matrix(3, 3, lambda m, n: closed(InverseAt(entry, 3, m + 1, n + 1)))
    assert (inverse * matrix).applyfunc(sp.cancel) == sp.eye(3)


def test_a_singular_matrix_has_no_inverse():
    entry = sp.Lambda((i, k), i * k / z)
    assert Setting().closed_form(Det(entry, 2)) == 0
    with pytest.raises(ZeroDivisionError):
        Setting().value(InverseAt(entry, 2, 1, 1))


def at(f, variable, value):
    return At(f, sp.Lambda(i, (variable, value)), 1)


def test_notation():
    closed = Setting(WHERE).closed_form
    assert closed(at(z**2 * sp.conjugate(z) + x, z, 2 * sp.I)) == 8 * sp.I + x
    assert closed(at(z / (z + 2) + 1 / (2 * z + 3) ** 2, z, 0)) == sp.Rational(1, 9)
    assert closed(sp.Sum(When((i < 2) | (i >= 4), z**i, 0), (i, 1, 4))).expand() == z + z**4
    assert closed(sp.Sum(When((i > 1) & sp.Ne(i, 3), z**i, 0), (i, 1, 3))) == z**2
    assert closed(sp.Sum(sp.KroneckerDelta(i, 2) * z**i, (i, 1, 3))) == z**2
    with pytest.raises(ZeroDivisionError):
        closed(at(1 / z, z, 0))
    square = define("square", "s", lambda t: t**2)
    assert closed(square(z) / square(x)) == z**2 / x**2
    assert closed(Along(F(), sp.Lambda(i, (i * a, z)), 2)) == 3 * a * Inert(from_sympy(D(F(), z)))


def test_a_limit_is_left_to_the_witness():
    for side, expected in (("+", 1), ("-", -1)):
        limit = sp.Limit(sp.Abs(x) / x, x, 0, side)
        assert complex(value_at(limit, {})) == expected
        with pytest.raises(UnsupportedError):
            Setting(WHERE).value(limit)


@pytest.mark.parametrize(
    "e",
    [
        at(sp.exp(z), z, 1),
        at(z * sp.gamma(sp.log(z)), z, 1),
        D(z, z**2),
        at(F(), z, 1),
        Mean(F()),
        sp.Integral(F(), (x, 0, 1)),
        computed("code", "c", abs)(z),
        D(z, sp.exp(z)),
        D(z, sp.pi),
        Pick(0, z, x),
        Pick(3, z, x),
        InverseAt(sp.Lambda((i, k), z), 1, 0, 1),
        InverseAt(sp.Lambda((i, k), z), 1, 1, 2),
        When(sp.Symbol("flag"), 1, 0),
        sp.Integral(x, x),
        sp.Integral(Mean(sp.cos(omega)), (omega, 0, 2 * sp.pi)),
        sp.Limit(sp.Abs(x) / x, x, 0, "+-"),
        sp.Limit(x, x, sp.oo),
    ],
    ids=str,
)
def test_refused_notation(e):
    with pytest.raises(UnsupportedError):
        Setting(WHERE).value(e)


def test_the_angle_of_a_mean_takes_no_domain_and_no_assumption():
    for setting in (Setting(keyed({omega: Reals(0, 1)})), Setting(assume=[from_sympy(omega > 0)])):
        with pytest.raises(UnsupportedError):
            setting.value(Mean(sp.exp(sp.I * sp.Abs(omega))))


@pytest.mark.parametrize("part", [sp.Abs, sp.re, sp.im])
@pytest.mark.parametrize("number", [1 + sp.I * sp.pi, sp.sqrt(2) - 1])
def test_sympy_is_kept_from_judging_whether_a_number_is_real(part, number):
    square = substituted(from_sympy(part(z) ** 2), {NAMES["z"]: from_sympy(number)})
    assert to_sympy(square) == sp.Pow(part(number, evaluate=False), 2, evaluate=False)
