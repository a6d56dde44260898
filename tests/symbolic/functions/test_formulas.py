"""Claims about the functions, end to end. Each false one is a near miss of some rule."""

import re
from contextlib import suppress

import pytest
import sympy as sp
from beltrami.proofs import check
from beltrami.symbolic.functions import FUNCTIONS, grouped, record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.values import UnableError

from beltrami.errors import UnsupportedError

T = sp.Symbol("t", real=True)
WHERE = {
    "x": "real",
    "y": "real",
    "p": "real(0, oo)",
    "q": "real(0, oo)",
    "u": "real(0, 1)",
    "z": "complex",
    "a": "complex",
    "n": "integer(0, oo)",
    "k": "integer(0, oo)",
    "j": "integer(-oo, oo)",
}
PROVED = """
    rf(z, n + 1) == (z + n)*rf(z, n)
    rf(z, n + k) == rf(z, n)*rf(z + n, k)
    rf(-k, n + 1) == (n - k)*rf(-k, n)
    rf(1, n) == factorial(n)
    ff(n, n) == factorial(n)
    ff(z, 3) == z*(z - 1)*(z - 2)
    rf(z, -2) == 1/((z - 1)*(z - 2))
    factorial2(7) + factorial2(-3) == 104
    harmonic(n + 1) == harmonic(n) + 1/(n + 1)
    bernoulli(1) == -1/2
    bernoulli(3, z + 1) - bernoulli(3, z) == 3*z^2
    stieltjes(0) == EulerGamma
    lowergamma(p, q) + uppergamma(p, q) == gamma(p)
    uppergamma(p + 1, q) == p*uppergamma(p, q) + q^p*exp(-q)
    uppergamma(3, z) == (z^2 + 2*z + 2)*exp(-z)
    diff(lowergamma(p, q), q) == q^(p - 1)*exp(-q)
    diff(betainc_regularized(p, q, 0, u), u) == u^(p - 1)*(1 - u)^(q - 1)/beta(p, q)
    betainc_regularized(p, q, 0, 1) == 1
    expint(0, p) == exp(-p)/p
    diff(Ei(x), x) == exp(x)/x
    x*diff(Si(x), x) == sin(x)
    erfi(-z) == -erfi(z)
    z*sinc(z) == sin(z)
    acot(p) == atan(1/p)
    atan2(y, x) == arg(x + I*y)
    floor(x + j) == floor(x) + j
    floor(u) == 0
    frac(x + 1) == frac(x)
    ceiling(-x) == -floor(x)
    Mod(2*j + 1, 2) == 1
    Heaviside(x) + Heaviside(-x) == 1
    x*Heaviside(x) == Max(x, 0)
    hankel1(a, z) + hankel2(a, z) == 2*besselj(a, z)
    conjugate(hankel1(x, p)) == hankel2(x, p)
    diff(airyai(z), z, z) == z*airyai(z)
    diff(hermite(n, z), z) == 2*n*hermite(n - 1, z)
    hermite_prob(3, z) == z^3 - 3*z
    chebyshevt(3, cos(z)) == cos(3*z)
    gegenbauer(3, 1/2, z) == legendre(3, z)
    jacobi(2, a, z, 1) == (a + 1)*(a + 2)/2
    assoc_laguerre(2, 0, z) == laguerre(2, z)
    legenp(2, 2, z) == 3*(1 - z^2)
    2*elliptic_k(0) == pi
"""
CONFIRMED = """
    Sum(rf(a, i)*(1/3)^i/factorial(i), (i, 0, oo)) == (2/3)^(-a)
    Sum(rf(-3, i)*u^i/factorial(i), (i, 0, oo)) == (1 - u)^3
    Sum(ff(1/2 + I, i)/(3^i*factorial(i)), (i, 0, oo)) == (4/3)^(1/2 + I)
    Sum(ff(-2, i)/(4^i*factorial(i)), (i, 0, oo)) == 16/25
    Sum(harmonic(i)/i^2, (i, 1, oo)) == 2*zeta(3)
    Sum(floor(i/2)/2^i, (i, 0, oo)) == 2/3
    Sum(bernoulli(i)/factorial(i), (i, 0, oo)) == 1/(E - 1)
    Integral(uppergamma(3/2, t), (t, 0, oo)) == gamma(5/2)
    Integral(lowergamma(1/2, t)*exp(-t), (t, 0, oo)) == sqrt(pi/2)
    Integral(expint(1, t), (t, 0, oo)) == 1
    Integral(Ei(-t), (t, 0, oo)) == -1
    Integral(sinc(t), (t, -oo, oo)) == pi
    Integral(erfi(t)*exp(-2*t^2)*t, (t, 0, oo)) == 1/4
    Integral(bessely(0, t)*exp(-t), (t, 0, oo)) == -sqrt(2)*asinh(1)/pi
    Integral(airyai(t), (t, 0, oo)) == 1/3
    Integral(floor(t), (t, 0, 7/2)) == 9/2
    Integral(Heaviside(t - 1)*exp(-t), (t, -oo, oo)) == 1/E
    Integral(acot(t), (t, -1, 2)) == 2*acot(2) + log(5/2)/2 - pi/4
    Integral(atan2(t, -1), (t, -1, 1)) == 0
    Integral(betainc_regularized(1/2, 3/2, 0, t), (t, 0, 1/2)) > 1/4
    Integral(hermite(3, t)^2*exp(-t^2), (t, -oo, oo)) == 48*sqrt(pi)
    Integral(LambertW(t), (t, 0, E)) == E - 1
    LambertW(z)*exp(LambertW(z)) == z
    erf(erfinv(u)) == u
    hyperu(a, a + 1, p) == p^(-a)
    hyper_regularized([], [-1], p) == p*besseli(2, 2*sqrt(p))
"""
FALSE = """
    sinc(pi*j) == 0
    sinc(pi*n)*sinc(pi*k) == 0
    sinc(floor(x)*pi) == 0
    rf(-j, j + 1) == 0
    rf(-n, k) == 0
    rf(j, 2) > 0
    rf(x, n)^2 > 0
    ff(n, k) > 0
    acot(-x) == -acot(x)
    acoth(-x) == -acoth(x)
    conjugate(acot(z)) == acot(conjugate(z))
    conjugate(acoth(x)) == acoth(x)
    conjugate(asec(x)) == asec(x)
    atan2(-y, x) == -atan2(y, x)
    atan2(y, x) == atan(y/x)
    conjugate(hankel1(x, p)) == hankel1(x, p)
    conjugate(bessely(0, x)) == bessely(0, x)
    conjugate(Ci(x)) == Ci(x)
    conjugate(LambertW(x)) == LambertW(x)
    conjugate(elliptic_k(x)) == elliptic_k(x)
    conjugate(uppergamma(0, x)) == uppergamma(0, x)
    conjugate(betainc(1/2, 1/2, x, 1/2)) == betainc(1/2, 1/2, x, 1/2)
    conjugate(legenp(1, 1, x)) == legenp(1, 1, x)
    conjugate(chebyshevt(1/2, x)) == chebyshevt(1/2, x)
    Heaviside(x)^2 == Heaviside(x)
    Heaviside(x^2) == 1
    Heaviside(n) == 1
    Heaviside(Abs(x) - x) == 1
    floor(-x) == -floor(x) - 1
    floor(j/2) == j/2
    floor(1/(1 + x^2)) == 0
    floor(x + y) == floor(x) + floor(y)
    frac(x) > 0
    Abs(floor(x)) > 0
    Mod(x, -2) >= 0
    diff(Integral(floor(t + u), (t, 0, 1)), u) == 0
    diff(Integral(Heaviside(u - t), (t, 0, 1)), u) == 0
    diff(Integral(acot(t - u), (t, 0, 1)), u) == acot(-u) - acot(1 - u) + pi
    Integral(floor(t), (t, 0, 7/2)) == 21/4
    bernoulli(1) == 1/2
    chebyshevt(p, -u) == chebyshevt(p, u)
"""


def verdict(statement):
    names = {x: domain for x, domain in WHERE.items() if x in re.findall(r"\w+", statement)}
    (result,) = check(statement, where=names, seconds=20)
    return result.verdict


def each(statements):
    return pytest.mark.parametrize("statement", [x.strip() for x in statements.strip().split("\n")])


@pytest.mark.slow
@each(PROVED)
def test_proved(statement):
    assert verdict(statement) == "proved"


@pytest.mark.slow
@each(CONFIRMED)
def test_confirmed(statement):
    assert verdict(statement) in ("proved", "numeric")


@pytest.mark.slow
@each(FALSE)
def test_a_near_miss_does_not_pass(statement):
    assert verdict(statement) in ("refuted", "undecided")


@pytest.mark.slow
def test_a_step_is_not_differentiated_as_a_constant():
    """The sides differ at 0 alone, where the left one is 0."""
    flat = "(Heaviside(x)^2 - Heaviside(x))"
    assert verdict(f"diff(x*{flat}, x) == {flat}") != "proved"


@pytest.mark.parametrize(
    ("f", "end", "side", "value"),
    [
        (sp.floor(T) / T, sp.oo, "-", 1),
        (sp.floor(T), sp.S.Half, "+", 0),
        (sp.Heaviside(T), 0, "-", 0),
        (sp.acot(T) / sp.pi, 0, "-", -0.5),
        (sp.frac(T), sp.oo, "-", None),
        (sp.floor(T), 1, "-", 0),
        (sp.Heaviside(sp.sin(T) / T), sp.oo, "-", None),
        (sp.im(sp.Ei(sp.I * T - 1)) / sp.pi, 0, "+", 1),
    ],
)
def test_a_limit_at_a_jump_is_right_or_not_found(f, end, side, value):
    with suppress(UnableError):
        found = Balls().ball(from_sympy(sp.Limit(f, T, end, side)))
        assert value is not None
        assert value in found


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"legendre", "sqrt"}))
def test_a_function_comes_back_from_sympy(name):
    symbols = [tree.Symbol(x, "real", (), 0) for x in FUNCTIONS[name].arguments]
    call = tree.call(name, *symbols)
    assert from_sympy(to_sympy(call)) is call or name in ("conjugate", "digamma", "trigamma")


def test_sympy_means_other_things_by_some_names():
    n = sp.Symbol("n", integer=True)
    read = Parser({"n": from_sympy(n)}).expression
    assert from_sympy(sp.bernoulli(n)) is read("bernoulli(n, 1)")
    assert to_sympy(read("bernoulli(n)")).subs(n, 1) == -sp.S.Half
    for other in (sp.Heaviside(n, 1), sp.LambertW(n, -1), sp.elliptic_e(n, 2)):
        with pytest.raises(UnsupportedError):
            from_sympy(other)


def test_the_regularized_function_has_a_record_for_each_shape():
    assert record("hyper_regularized_3_2").arguments == record("hyper_3_2").arguments
    assert grouped("hyper_regularized_3_2") == 3
