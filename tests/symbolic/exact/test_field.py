"""The field of functions against ball arithmetic and quadrature.

Each line lies next to a rule, on one side or the other of what the rule may claim. The two routes
share the parser and the records of functions, so a fault in those does not show here.
"""

from functools import cache
from unittest.mock import patch

import pytest
import sympy as sp
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from formulas import WHERE, lines, points, read, value_at

from beltrami.errors import UnsupportedError


@cache
def samples(text):
    """Points with the value there: round ones, which lie on the cuts, and generic ones."""
    e = read(text)
    if tree.has(e, tree.Integral) or tree.INFINITY in tree.nodes(e):
        found = [(at, value_at(e, at, 64)) for at in points(Setting(WHERE), e, random=3)]
        return [(at, x) for at, x in found if x is not None and x.rad() < 1e-5 * (1 + abs(x))]
    found = [(at, value_at(e, at)) for at in points(Setting(WHERE), e, simple=25, random=4)]
    return [(at, x) for at, x in found if x is not None]


def assert_value(text):
    form, compared = Setting(WHERE).closed_form(read(text)), 0
    for point, expected in samples(text):
        if (value := value_at(form, point)) is not None:
            assert value.overlaps(expected), (form, point)
            compared += 1
    assert compared


FUNCTIONS = """
    (z^2 - 1)/(z - 1)/(2*z + 6)^2 + (3*z + a)^3/(a - z) - 1/2; (2*a - 4*z)^-3*(z + a + 1)^0
    (1 + z + a + b)^6/(z + a + 2*b + 1) - 1/(z - 3); ((2 + z + a + b)^6 - 1)/(1 + z + a + b)^2
    log((1 + I)*(1 - I)); Abs((1 + I)*z); log(z*(2 + I)^2*(2 - I)^3); Abs(1/(3 + I)); log(I^2*p)
    log(-6*p/35); log(12*q*x); log(-3); log(x^2); log(x^3); log(1/x); log(x/y^2); log(q^3/p^2)
    log(z*conj(z)); log(z^3*conj(z)); log(z/conj(z)); log(1/(z^2*conj(z)^3)); log(a/(2 - a))
    log(exp(x)); log(exp(z)); log(3*exp(2*x - y)); log(exp(x)*(1 + exp(y))); log(exp(4*I*p))
    log(Abs(exp(z))); log(p*exp(x)); log(exp(z)*exp(conj(z))^3); log(Abs(sqrt(z))); log(log(p))
    exp(I*pi); exp(I*pi/2); exp(-3*I*pi/2); exp(I*pi/3)^3; exp(I*pi/4)^2; exp(I*pi^2); exp(pi/2)
    exp(I/2); exp(I*pi*x); exp(2*log(z)); exp(log(z)/6)^3; exp(z/6)^4 + exp(z/3); exp(log(z)^2)
    exp(gamma(p)); exp((z + 1)^2/(z - 1)); exp(z/1009)^1009 + 1; exp(z/10^25) + E; (sqrt(z) + 1)^2
    (sqrt(1/z) + 1)^2; (z^(1/3) + 1)^4; sqrt(z^2); sqrt(x^2); sqrt(q^2); (x*y)^v; (x^2)^(3/2); 2^z
    ((x + 1)^2 - x^2 - 2*x - 1)^(1/2); ((x + 1)^2 - x^2 - 2*x - 1)^0; Abs(z)^3; Abs(z)^-4; Abs(z)^x
    re(z^2); im(z^2); sin(z); cos(z); tan(z); cot(z); sinh(z); cosh(z); tanh(z); coth(z); beta(p, z)
    conj(pi*I + EulerGamma*z + Catalan); conj(conj(z)^2*x*n); conj(exp(I*z)); conj(sqrt(x))
    conj(log(x)); conj(log(z)); conj(log(1 - a)); conj(log(a - 1)); conj(log(1 - 2*c)); conj(log(q))
    conj(log(1/(1 - a))); conj(log((1 - a)^3)); conj(log(r*(1 + d))); conj(log(1 + 2*v*a^2*m))
    conj(log(1 + 3*d)); conj(log(1 + s)); conj(log(I*z*(I + I*a))); conj(log(exp(I*pi*n)*(2 + a)))
    conj(gamma(z)); conj(erf(z)); conj(binomial(z, a)); conj(zeta(z)); conj(asin(x)); conj(atanh(x))
    conj(zeta(1/2, v)); conj(zeta(y + 3, v)); conj(zeta(3, z)); conj(zeta(a, p)); conj(digamma(z))
    conj(zeta(5/2, s)); conj(polygamma(y + 1/2, v)); conj(acosh(x))
    conj(loggamma(v)); conj(loggamma(1 + a)); erf(conj(loggamma(2*v - 2))); conj(besselk(1, x))
    conj(besselj(u, x)); conj(besseli(a, p)); conj(polylog(2, x)); conj(polylog(2, a))
    conj(polylog(2, -q)); conj(polylog(3, 1 + p)); conj(legendre(a, 2*v)); legendre(y, -v)
    legendre(m - 1, -v); legendre(3, -z); Sum(conj(loggamma(v - k)), (k, 0, 1)); gamma(z + 3)
    Sum(legendre(u + k, -v), (k, 0, 1)); gamma(5/2); erf(-z); polylog(1, z); besselj(1/2, p)
    Sum(Sum(k*i*z^i, (i, k, 3)), (k, 1, 4)); Product(z + k, (k, -1, 2)); Sum(z, (k, 1, 0))
    diff(z^2*conj(z)/(z - a), z); diff(z^2*conj(z)^3, conj(z)); diff(Abs(z), z); diff(x^x, x)
    diff(conj(log(z)), conj(z)); diff(conj(log(z)), z); diff(conj(sqrt(x + I*y)), y)
    diff(log(z^2 + x), z); diff(x*log(1 + z*x), x); diff(1/(1 + exp(x) + log(x)*y), x)
    diff(gamma(z^2), z); diff(besselj(u, z*x), z); diff(legendre(u, -v), v); diff(asin(z), z)
    diff(binomial(z, 2*z), z); diff(polylog(3, a), a); diff(conj(asin(I*z^2)), conj(z))
    diff(sqrt(z) + z^2*y, z, z); diff(z^3, z) + diff(z^3, x) + diff(conj(z)^2, conj(z))
    Sum((z + 1)^k, (k, -1, 1)); (-z*x^2)^n; exp(z)^(n - 2); (I*x)^(n + 1/2); (1/z)^(3*n/2 + y)
    Abs((z*a)^v)^n; Abs((-z)^v)^(n + 1)
    besselj(-n, -z); besseli(n - 3, -x); besselk(-n, -p); bessely(-3, w); besselk(-7/2, z)
    legendre(n, -z); chebyshevu(n - 2, -z); log(gamma(p + 2)); log(gamma(v)^2); binomial(z, n - 1)
    conj(log(I*(2*I + a))); exp(I/pi); conj(polylog(1/2, x)); besselj(1, im(loggamma(v)))
    sign(legendre(2^(I - 1), (1 - I)/2)); erf(1 + Abs(loggamma(v))); diff(zeta(0, erf(x)), x)
    diff(1/(1 + x + exp(x*y)), x); hyper((1, 1), (2,), z); conj(hyper((1, 1), (2,), x))
    (1 + z + a + b)^6/(z + a + b - 1 - x) - (2 + x)^6/(z + a + b - 1 - x)
"""
ON_THE_CIRCLE = """
    1; cos(t)^2; exp(2*I*t)/Abs(1 - d*exp(-I*t))^4; 1/(5 - 4*cos(t)); 1/(w + 1 + cos(t))^2
    sin(t)/(3 + cos(t) + sin(t)); exp(I*t)/(exp(2*I*t) - d)/(2 - b*exp(I*t)); 1/(1 - d*exp(2*I*t))
    exp(I*t)^3/(exp(2*I*t) - d)^2/(exp(I*t) - b/2)^3; (3 + exp(I*t))^2/(exp(I*t) - d)^3
    exp(2*I*t)/(exp(2*I*t) + 6*exp(I*t)/5 + 1/2); 1/(exp(2*I*t)/2 + 6*exp(I*t)/5 + 1)
    exp(3*I*t)/(exp(3*I*t) + I*exp(2*I*t) - exp(I*t)/3 + I/10); 1/(cos(t) - 2); 1/(2*I + I*cos(t))
    log(1 - d*exp(I*t))/exp(2*I*t); log(3 - 3*d/exp(I*t))*cos(t); log(Abs(2 + d*exp(I*t))^2)
    log(Abs(d + 3*exp(I*t)))*cos(t); log(1/(1 - d*exp(I*t)))/(exp(I*t) - b/2)^3*exp(I*t)
    log(1 - d*exp(I*t))*log(1 - b/2/exp(I*t))*x; log(Abs(1 - d*exp(I*t)))^2
    log(1 - d*exp(I*t))^2/(2*exp(I*t) - b)^2; log(1 - d/exp(I*t))^2/(2 - b*exp(I*t))
    log(1 - d*exp(I*t))*log(2 + b*exp(I*t))*exp(-3*I*t); log(1 + I*d/exp(I*t))*I*sin(t)
    log(1 - d*exp(I*t))*exp(I*t)/((w + 1)*exp(I*t) - b)^2; exp(w*cos(t - x))*sin(t)^3
    exp(d*exp(I*t) + 2*exp(-I*t))*exp(2*I*t); exp(d*exp(I*t))/exp(2*I*t); cos(2*t - u*sin(t))
"""
INTEGRALS = """
    1/(2 + cos(t)), (t, 0, pi); 1/(2 + cos(t)), (t, -pi, 2*pi); cos(t)^2, (t, x, x - 4*pi)
    t*(2 - t)^2*x, (t, y, 3); t^x, (t, w, 4); 1/t, (t, 2, w); t^-2 + sqrt(t), (t, p, 1)
    Abs(t), (t, -3, -1); Abs(t), (t, w, w + 1); t^u*(1 - t)^w*log(t), (t, 0, 1)
    log(t)*log(1 - t)^2, (t, 0, 1); (1 - t)^w/(t - 1), (t, 0, 1); t^(2 + d)/sqrt(1 - t), (t, 0, 1)
    t^u*exp(-w*t)*log(t), (t, 0, oo); t^3*exp(-w*t^2), (t, 0, oo); t*exp((I - 2)*t), (t, 0, oo)
    t^2*exp(d*t - w*t^2 + 1), (t, -oo, oo); exp((I/2 - 1)*t^2), (t, -oo, oo)
    log(1/q)*t, (t, 0, 1); sqrt(conj(q + I) + I), (t, 0, 1); log(1/(I*q)*I), (t, 0, 1)
    t*i^2, (t, 0, i), (i, 1, 2); exp(-t)*(t + 1)^2/t^(1/2), (t, 0, oo)
    t^2*exp(d - t - t^2), (t, 0, oo); exp(-t), (t, x, oo); exp(2*t)*t, (t, -oo, x)
    exp(-t^2)*sqrt(t), (t, -oo, oo); exp(-t^2)*log(t), (t, -oo, oo)
    t^2*exp(-Abs(t - x)), (t, -oo, oo)
    1/sqrt(1 - t^2), (t, -1, 1); log(t)/(1 + t^2), (t, 1, oo); t^u*exp(-w*t - 1/t), (t, 0, oo)
    exp(-(t/w)^3)*log(t), (t, 0, oo); t^2/cosh(t - 1)^2, (t, -oo, oo)
    exp(-log(t)^2), (t, 0, oo); (1 + t/w)^-3*log(t), (t, 0, oo); t^w/(exp(2*t) + 1), (t, 0, oo)
    (exp(-t) - exp(-w*t))/t, (t, 0, oo); (1 - t^w)/(1 - t), (t, 0, 1); sin(t)/sqrt(t), (t, 0, oo)
    exp(-w*t)*(1/t - 1/(1 - exp(-t))), (t, 0, oo); (sin(t)/t)^2, (t, -oo, oo); cos(t^2), (t, 0, oo)
    cos(w*t)/(t^2 + 2*t + 3)^2, (t, -oo, oo); exp(-I*t)/(t + 2*I), (t, -oo, oo)
    1/((t^2 + 1)*(t^2 + w)), (t, 0, oo); exp(t - exp(t))*t, (t, -oo, oo)
"""
SERIES = """
    d^k, (k, 0, oo); k^2*d^k*x, (k, 3, oo); k*z^k/factorial(k), (k, 4, oo)
    (k + 2)*(-1/2)^k, (k, 0, oo); d^k*(k^2 - 1)/(k + 1), (k, 0, oo)
    k^2*binomial(k + w - 1, k)*d^k, (k, 0, oo)
    gamma(k + w)*digamma(k + w)^2/3^k/factorial(k), (k, 0, oo)
"""


@pytest.mark.parametrize(
    "text",
    lines(FUNCTIONS)
    + [f"Integral({f}, (t, -pi, pi))" for f in lines(ON_THE_CIRCLE)]
    + [f"Integral({f})" for f in lines(INTEGRALS)]
    + [f"Sum({f})" for f in lines(SERIES)],
)
def test_value(text):
    assert_value(text)


def test_no_value_relies_on_factors_being_irreducible():
    with patch("beltrami.symbolic.exact.factored.FACTOR_LIMIT", 1):
        for text in lines(FUNCTIONS):
            assert_value(text)


def test_a_logarithm_may_vanish_on_the_circle():
    """By Parseval, from log(1 − z) = −Σ zᵏ/k."""
    for f, mean in (
        ("log(1 - exp(I*t))*exp(-2*I*t)", -sp.S.Half),
        ("log(1 - exp(-I*t))*exp(2*I*t)", -sp.S.Half),
        ("log(1 - exp(-I*t))*exp(-2*I*t)", 0),
        ("log(Abs(1 - exp(I*t)))^2", sp.pi**2 / 12),
    ):
        assert Setting().closed_form(read(f"Integral({f}, (t, -pi, pi))/(2*pi)")) == mean


# Each diverges or changes its form somewhere on the domain, or is not of the form that it seems.
NOT_ON_THE_CIRCLE = """
    1/(1 - c*exp(I*t)); 1/(1 - exp(I*t)); 1/(1 + cos(t)); 1/(u + cos(t)); 1/(w - 2 + sin(t))
    1/(exp(I*t) - m); 1/(1 + 2*a*exp(I*t)); 1/(exp(2*I*t) + 3*exp(I*t) + x); 1/(s - exp(I*t))
    1/(exp(2*I*t) + 2*exp(I*t) + 1/2*I); 1/(exp(2*I*t) + 3*exp(I*t) + 1/2); 1/(3 + cos(2*t))
    1/(exp(2*I*t) + w*exp(I*t) + 1/2); 1/(exp(2*I*t) + I); exp(I*t/2); t*cos(t)
    sqrt(2 + cos(t)); log(exp(I*t)); log(exp(I*t) - 1/2); log(a*exp(I*t)/2 - 1); log(2 + t)
    log(1 - c*exp(I*t)); log((1 - a*exp(I*t))^3); log((1 - a*exp(I*t))*(1 - b*exp(I*t)))
    log(2 + exp(2*I*t))/exp(I*t); 1/log(3 + exp(I*t)); 1/(1 + log(9 + exp(I*t)))
    log(z*(2 + exp(I*t))); log(Abs(2 + exp(I*t)))^3; log(Abs(2 + exp(I*t)))^2*cos(t)
    log(2 + exp(I*t))/(exp(2*I*t) - d); log(log(9 + exp(I*t))); log(2 + exp(I*t/2))
    log(2 + exp(I*t))*exp(cos(t)); log(-Abs(2 + exp(I*t))^2*(2 + exp(I*t))); log((2 + exp(I*t))*q)
    erf(2 + exp(I*t)); erf(2 + exp(I*t))*log(3 + exp(I*t)); log(4 + t)*log(2 + exp(I*t))/exp(I*t)
    log(2 + exp(I*t))/(1 + log(9 + exp(I*t))); log(1 + 2/exp(I*t))*exp(I*t); log(1 + w*exp(I*t))
    log(1 + d*exp(I*t))/exp(I*t)/(1 + log(1 + a*exp(I*t))); log(4 + t)*log(1 + d*exp(I*t))/exp(I*t)
"""
NO_INTEGRALS = """
    sin(t), (t, 0, pi); cos(t), (t, pi/2, 3*pi/2); cos(t), (t, 0, 1); exp(I*t/2), (t, 0, pi)
    t, (t, 0, z); t, (t, I, 1); t^v/t, (t, 0, 1); (1 - t)^(u - 2), (t, 0, 1); 1/t, (t, 0, 1)
    1/(1 - t), (t, 0, 1); exp(t), (t, 0, 1); exp(t^2), (t, 0, 1); 1/log(t), (t, 0, 1)
    1/log(1 - t), (t, 0, 1); 1/(1 + t), (t, 0, 1); log(2 - t), (t, 0, 1); 1/factorial(t), (t, 0, 1)
    exp(t^3), (t, 0, 1); exp(1/t), (t, 0, 1); t^t, (t, 0, 1); gamma(t), (t, 1, 2)
    1/t, (t, -1, 2); 1/t^2, (t, 1, x); sqrt(t), (t, x, 1); t^x, (t, 0, 2); log(t), (t, 1, 2)
    exp(t), (t, 1, 2); sqrt(1 - t), (t, 0, 1/2); log(1 - t), (t, 0, 1/2); t, (t, 1, oo)
    t, (t, -oo, 1); Abs(t), (t, -1, 2); Abs(t), (t, 2, -1); Abs(t), (t, x, 1); Abs(t - 2), (t, 1, w)
    Abs(t), (t, w, q); Abs(t), (t, n - 1, 1); exp(-x*t), (t, 0, oo); exp(-n*t), (t, 0, oo)
    exp(I*t), (t, 0, oo); exp(-t)/t, (t, 0, oo)
    exp(-t)/(1 - t), (t, 0, oo); exp(-t)*log(1 - t), (t, 0, oo); exp(t), (t, -oo, oo)
    exp(-x*t^2), (t, -oo, oo); exp(-t^2)/t, (t, -oo, oo)
    1/(t^2 + x), (t, -oo, oo); t/(1 + t^2), (t, -oo, oo); cos(t)/t, (t, -oo, oo)
    sin(x*t)/t, (t, 0, oo); sin(t)/t^3, (t, -oo, oo); 1/(1 + t^p), (t, 0, oo)
    1/(exp(t) - 1), (t, 0, oo); t^v/(exp(t) - 1), (t, 0, oo); exp(-t - x/t), (t, 0, oo)
    x/(x^2 + t^2), (t, 0, x); (exp(-t) - 2*exp(-p*t))/t, (t, 0, oo)
    t*sin(n*t)/(1 + t^2), (t, 0, oo); sin(t^2)*t, (t, 0, oo); 1/(t - z)^2, (t, -oo, oo)
    exp(-t^2), (t, oo, -oo); exp(-t^2)*Abs(t), (t, -oo, 1); exp(-t*(t - 1)/(t + 1)), (t, 0, oo)
    exp(atan(t) + atan(1/t))/(t^2 + 4), (t, -oo, oo); n/(t^2 + n^2), (t, 0, oo)
    x^2/(t + x^2)^2, (t, 0, oo); (t - 1)^x/(1 - t)^x/(t^2 + 1), (t, -oo, oo)
    log(2 + exp(I*t)), (t, 0, pi); 1/(t + p), (t, 0, 1); Abs(t - 1), (t, p, 2)
"""
NO_SERIES = """
    c^k, (k, 0, oo); (-1)^k, (k, 0, oo); a^k/k, (k, 1, oo); a^k*sqrt(k), (k, 1, oo)
    a^k*factorial(k), (k, 0, oo); a^k/factorial(k)^2, (k, 0, oo); a^(k^2), (k, 0, oo)
    a^k*log(k), (k, 1, oo); a^k/(k - 1), (k, 2, oo); a^k/factorial(k + 1), (k, 0, oo); k, (k, 3, 1)
    a^k*sign(k), (k, 0, oo); a^k*(k^2 - 1)/(k - 1), (k, 0, oo); k, (k, 1, n); k, (k, 1, 5/2)
    gamma(n)/(factorial(k)*gamma(n - k)), (k, 0, n - 1)
    a^k*Abs(k - 2), (k, 0, oo); d^k*exp(-k^2), (k, 0, oo); a^k, (k, -1, oo)
"""


@pytest.mark.parametrize(
    "text",
    [f"Integral({f}, (t, -pi, pi))" for f in lines(NOT_ON_THE_CIRCLE)]
    + [f"Integral({f})" for f in lines(NO_INTEGRALS)]
    + [f"Sum({f})" for f in lines(NO_SERIES)]
    + ["diff(zeta(z), z)", "diff(besselj(x, p), x)"]
    + ["1/((1 + z + a + b)^9999 + 1)"],
)
def test_refused(text):
    with pytest.raises(UnsupportedError):
        Setting(WHERE).value(read(text))


@pytest.mark.parametrize(
    "text", lines("1/O; O^-2; log(O); O^x; O^(-1/2); x/(sin(x)^2 + cos(x)^2 - 1)")
)
def test_what_is_never_defined_has_no_value(text):
    with pytest.raises(ZeroDivisionError):
        Setting(WHERE).value(read(text.replace("O", "((x + 1)^2 - x^2 - 2*x - 1)")))


def test_what_would_exhaust_the_memory_is_refused_or_left_as_a_sum():
    first, second, third = (sum(sp.symbols(f"{name}:12")) ** 4 for name in "abc")
    with pytest.raises(UnsupportedError, match="too large"):
        Setting().value(1 / (first * second * third + 1))
    assert Setting().closed_form(first * second * third + 1) == first * second * third + 1
