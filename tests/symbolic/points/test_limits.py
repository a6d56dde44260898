"""Integrals and series in ball arithmetic, against their known values, and those that have none."""

import mpmath as mp
import pytest
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import DivergesError

from beltrami.runtime.precision import working_precision


def table(text):
    """Lines of `name: formula`, or of `name: formula = value`."""
    rows = (line.strip().split(": ") for line in text.strip().splitlines())
    return [pytest.param(*formulas.split(" = "), id=name) for name, formulas in rows]


def evaluated(text):
    with working_precision(100):
        balls = Balls()
        return balls.ball(Unfolder()(Parser({}).expression(text))), balls.notes


SERIES = """
    basel: Sum(1/k^2, (k, 1, oo)) = pi^2/6
    slow: Sum(1/(k*log(k)^2), (k, 2, oo)) = 2.10974280123689197447925719761655
    late terms: Sum(exp(-k) + exp(-(k - 500)^2), (k, 0, oo)) = E/(E - 1) + 1.77263720482665215303125
    alternating: Sum((-1)^k/(k + 1), (k, 0, oo)) = log(2)
    sawtooth: Sum(sin(k)/k, (k, 1, oo)) = (pi - 1)/2
    slope of zeta: Sum(log(k)/k^2, (k, 1, oo)) = 0.93754825431584375370257409456786
    exponential: Sum(3^k/factorial(k), (k, 0, oo)) = exp(3)
    arcsine: Sum(binomial(2*k, k)/4^k/(2*k + 1), (k, 0, oo)) = pi/2
    binomial: Sum(binomial(1/2, k)/2^k, (k, 0, oo)) = sqrt(3/2)
    euler: Sum(1/k - log(1 + 1/k), (k, 1, oo)) = EulerGamma
    powers of zero: Sum(0^k, (k, 0, oo)) = 1
    nearly divergent: Sum(k*0.999^k, (k, 0, oo)) = 999000
    harmonic numbers: Sum(digamma(k + 1)/k^2, (k, 1, oo)) = 2*zeta(3) - EulerGamma*pi^2/6
    zeta values: Sum(zeta(k) - 1, (k, 2, oo)) = 1
    wallis: Product(1 - 1/(4*k^2), (k, 1, oo)) = 2/pi
    theta: Sum(exp(-k^2*pi), (k, -oo, oo)) = pi^(1/4)/gamma(3/4)
    to the left: Sum(2^k, (k, -oo, 3)) = 16
"""
INTEGRALS = """
    dirichlet: Integral(sin(x)/x, (x, -oo, oo)) = pi
    fresnel: Integral(sin(x^2), (x, 0, oo)) = sqrt(pi/8)
    wave with a logarithm: Integral(sin(x)*log(x)/x, (x, 0, oo)) = -EulerGamma*pi/2
    far: Integral(exp(-x^2)/(1 + x^2) + exp(-(x - 100)^2), (x, -oo, oo)) = pi*E*erfc(1) + sqrt(pi)
    complex limit: Integral(exp(-t^2), (t, I, oo)) = sqrt(pi)/2*erfc(I)
    catalan: Integral(log(tan(x)), (x, 0, pi/4)) = -Catalan
    log sine: Integral(log(sin(x)), (x, 0, pi)) = -pi*log(2)
    nearly a pole: Integral(x^(-99/100)*exp(-x), (x, 0, oo)) = gamma(1/100)
    both ends singular: Integral(1/sqrt(1 - x^2), (x, -1, 1)) = pi
    singular inside: Integral(1/sqrt(Abs(x^2 - 2)), (x, 0, 2)) = pi/2 + acosh(sqrt(2))
    planck: Integral(x/(exp(x) - 1), (x, 0, oo)) = pi^2/6
    gumbel: Integral(exp(-x - exp(-x)), (x, -oo, oo)) = 1
    macdonald: Integral(exp(-cosh(t)), (t, 0, oo)) = besselk(0, 1)
    bessel j: Integral(besselj(0, x), (x, 0, oo)) = 1
    bessel k: Integral(besselk(0, x), (x, 0, oo)) = pi/2
    erfc: Integral(erfc(x), (x, 0, oo)) = 1/sqrt(pi)
    arctangent: Integral(atan(x)/x/(1 + x^2), (x, 0, oo)) = pi*log(2)/2
    lognormal: Integral(exp(-log(x)^2), (x, 0, oo)) = sqrt(pi)*exp(1/4)
    raabe: Integral(loggamma(x), (x, 0, 1)) = log(2*pi)/2
    kinks: Integral(Abs(sin(x)), (x, 0, 10)) = 7 + cos(10)
    along a cut: Integral(sqrt(x), (x, -1, 1)) = 2/3 + 2*I/3
    zero on the circle: Integral(log(Abs(1 - exp(-I*x))^2)^2, (x, -pi, pi)) = 2*pi^3/3
    poisson: Integral(1/Abs(1 - 0.9*exp(-I*x))^2, (x, -pi, pi)) = 2*pi/0.19
    secant: Integral(1/cosh(x), (x, -oo, oo)) = pi
    gamma on a line: Integral(Abs(gamma(1/2 + I*x))^2, (x, -oo, oo)) = pi
    bernoulli: Integral(x^x, (x, 0, 1)) = -Sum((-k)^(-k), (k, 1, oo))
    reversed: Integral(1/x^2, (x, oo, 2)) = -1/2
    slow at zero: Integral(1/(x*log(x)^2), (x, 0, 1/2)) = 1/log(2)
"""
NESTED = """
    disc: Integral(1, (y, -sqrt(1 - x^2), sqrt(1 - x^2)), (x, -1, 1)) = pi
    ridge: Integral(Abs(x - y), (y, 0, 1), (x, 0, 1)) = 1/3
    far: Integral(exp(-x^2 - y^2) + exp(-(x - 100)^2 - y^2), (y, -oo, oo), (x, -oo, oo)) = 2*pi
"""
DIVERGENT = """
    roots: Sum(1/sqrt(k), (k, 1, oo))
    slowly: Sum(1/(k*log(k)), (k, 2, oo))
    harmonic: Sum(1/(2*k + 1), (k, 0, oo))
    grandi: Sum((-1)^k, (k, 0, oo))
    after falling: Sum(factorial(k)/100^k, (k, 0, oo))
    small harmonic part: Sum(1/k^2 + 1/(10^30*k), (k, 1, oo))
    series to the left: Sum(2^(-k), (k, -oo, 0))
    series whose ends would cancel: Sum(k/(1 + k^2), (k, -oo, oo))
    lower end: Integral(x^(-1)*exp(-x), (x, 0, oo))
    lower end slowly: Integral(1/(x*log(x)), (x, 0, 1/2))
    upper end: Integral(1/(1 - x^2), (x, 0, 1))
    upper end at pi/2: Integral(tan(x), (x, 0, pi/2))
    infinity: Integral(1/sqrt(1 + x^2), (x, 0, oo))
    minus infinity: Integral(1/(1 + exp(x)), (x, -oo, 0))
    ends that would cancel: Integral(x/(1 + x^2), (x, -oo, oo))
    wave: Integral(cos(x), (x, 0, oo))
    principal value: Integral(1/x, (x, -1, 1))
    double pole inside: Integral(1/(3*x - 1)^2, (x, 0, 1))
    irrational pole inside: Integral(1/(x^2 - 2)^2, (x, 0, 2))
    pole at pi inside: Integral(1/sin(x)^2, (x, 1, 4))
"""


@pytest.mark.parametrize(("text", "known"), table(SERIES) + table(INTEGRALS))
def test_an_enclosure_is_narrow_and_holds_the_known_value(text, known):
    gap, notes = evaluated(f"{text} - ({known})")
    # Some known values are decimals.
    assert gap.abs_lower() <= (1e-23 if "." in known else 0)
    assert gap.rad() < 1e-13
    assert "quadrature" not in notes.estimates


@pytest.mark.parametrize(("text", "known"), table(NESTED))
def test_a_nested_integral_is_an_estimate_and_says_so(text, known):
    gap, notes = evaluated(f"{text} - ({known})")
    assert 0 in gap
    assert gap.rad() < 1e-8
    assert "quadrature" in notes.estimates or gap.rad() < 1e-20


def test_an_integral_across_a_cut():
    got, _ = evaluated("Integral(zeta(1/2, -1/2 + I*x), (x, -1/8, 1/4))")
    pieces = [-0.125, 0, 0.25]
    expected = mp.quad(lambda x: mp.zeta(0.5, mp.mpc(-0.5, x)), pieces, method="gauss-legendre")
    assert complex(got) == pytest.approx(complex(expected), abs=1e-13)


@pytest.mark.parametrize("text", table(DIVERGENT))
def test_what_diverges_is_shown_to(text):
    with pytest.raises(DivergesError):
        evaluated(text)
