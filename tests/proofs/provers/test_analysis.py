"""The provers of analysis alone, with no witness to catch what they get wrong."""

import pytest
from beltrami.proofs.claims.runner import examine
from beltrami.proofs.provers.analysis.arguments import arguments
from beltrami.symbolic.exact.setting import Setting
from formulas import own_claim

from beltrami.runtime.timer import at_most

WHERE = {"x": "real", "y": "real", "z": "complex", "u": "real(0, 1)", "v": "real(0, 1)"}
WHERE |= dict.fromkeys("pqr", "real(0, oo)") | {"c": "interval(0, 1)", "w": "real(1, oo)"}
WHERE |= {"n": "integer(0, oo)", "m": "integer(1, oo)", "j": "integer(-oo, oo)"}

TRUE = {
    "enclosure": ["exp(pi) > pi^E", "exp(pi*sqrt(163)) < 640320^3 + 744"],
    "differentiating a parameter": [
        "Integral(atan(p*t)/(t*(1 + t^2)), (t, 0, oo)) == pi*log(1 + p)/2"
    ],
    "a shared recurrence": ["chebyshevt(n, cos(x)) == cos(n*x)"],
    "a substitution": ["Integral(sin(t)^(2*n), (t, 0, pi)) == pi*binomial(2*n, n)/4^n"],
    "factors, roots, squares and enclosures": [
        "x^4 + y^4 + 2 >= 4*x*y",
        "x^4 + y^4 + 1 > x^2*y + x*y^2",
        "x^4 - x + 1/2 > 0",
        "p^3 + q^3 + r^3 >= 3*p*q*r",
        "exp(u) < 2 + sin(u)",
    ],
    "monotonicity and convexity": [
        "exp(x) >= 1 + x",
        "log(1 + p) > p/(1 + p)",
        "exp(c) >= 1 + c + c^2/2",
        "Abs(sin(x)) <= Abs(x)",
        "3 + 2*cos(x) > 0",
        "cosh(x) <= exp(x^2/2)",
        "erfc(p) < exp(-p^2)/(p*sqrt(pi))",
        "trigamma(p) > 1/p",
        "gamma(p) < sqrt(2*pi/p)*(p/E)^p*exp(1/(12*p))",
        "sin(pi*u) <= 4*u*(1 - u)",
        "Sum(1/k, (k, 1, m)) > log(m + 1)",
        "exp(x) > exp(y) if x > y",
        "p*q <= p^w/w + q^(w/(w - 1))*(w - 1)/w",
        "u*log(u/v) + (1 - u)*log((1 - u)/(1 - v)) >= 2*(u - v)^2",
    ],
    "a vanishing derivative": ["polylog(2, u) + polylog(2, 1 - u) == pi^2/6 - log(u)*log(1 - u)"],
    "induction": [
        "Sum(k^2, (k, 1, n)) == n*(n + 1)*(2*n + 1)/6",
        "Sum(k*factorial(k), (k, 1, n)) == factorial(n + 1) - 1",
    ],
    "a telescoping certificate": [
        "Sum(binomial(n, k)^2, (k, 0, n)) == binomial(2*n, n)",
        "Sum(binomial(n, k)*binomial(n + p, k), (k, 0, n)) == binomial(2*n + p, n)",
    ],
    "relations among logarithms": [
        "pi == 16*atan(1/5) - 4*atan(1/239)",
        "atan(p) + atan(1/p) == pi/2",
        "atan(x) + atan(y) == arg(1 - x*y + I*(x + y))",
        "sqrt(z - p*z^2) == sqrt(z)*sqrt(1 - p*z)",
        "sqrt(1/z) == 1/sqrt(z) if Abs(z) + re(z) > 0",
        "log(exp(z)) == z if Abs(im(z)) < pi",
        "log((1 + z)/(1 - z)) == 2*atanh(z) if Abs(1 - z) + re(1 - z) > 0",
    ],
    "a differential equation": [
        "z*hyper([1, 1], [2], z) == -log(1 - z)",
        "Sum(1/binomial(2*k, k), (k, 0, oo)) == 4/3 + 2*pi/sqrt(243)",
    ],
    "rising factorials": ["Product(z - k, (k, 0, n - 1)) == factorial(n)*binomial(z, n)"],
    "Euler's product for Γ": ["pi*z*Product(1 - z^2/k^2, (k, 1, oo)) == sin(pi*z)"],
    "a hypergeometric series": [
        "Sum((-z^2/4)^k/factorial(k)^2, (k, 0, oo)) == besselj(0, z)",
        "Sum(binomial(z, k)*u^k, (k, 0, oo)) == (1 + u)^z",
    ],
    "a geometric sum": ["Sum(z^k, (k, 0, n)) == (1 - z^(n + 1))/(1 - z)"],
    "a multiplication theorem": ["Sum(zeta(z, p + k/m), (k, 0, m - 1)) == m^z*zeta(z, m*p)"],
    "an entire antiderivative": ["Integral(t*cos(t), (t, 0, z)) == z*sin(z) + cos(z) - 1"],
    "squares of moduli": [
        "Abs(z + x + I*y) <= Abs(z) + Abs(x + I*y)",
        "Abs(exp(z)) <= exp(Abs(z))",
        "sqrt(x^2 + y^2) <= Abs(x) + Abs(y)",
    ],
    "a checked antiderivative or substitution": ["Integral(1/(1 + t^2), (t, 0, x)) == atan(x)"],
    "partial fractions": [
        "digamma(z + n) == digamma(z) + Sum(1/(z + k), (k, 0, n - 1))",
        "Sum(1/k^4, (k, 1, oo)) == pi^4/90",
        "Sum((2*k + 1)^-w, (k, 0, oo)) == (1 - 2^-w)*zeta(w)",
        "Sum((-1)^k/(2*k + 1), (k, 0, oo)) == pi/4",
        "Sum(1/((k + p)*(k + p + 1)), (k, 0, oo)) == 1/p",
    ],
    "functional equations": [
        "gamma(z)*gamma(z + 1/3)*gamma(z + 2/3) == 2*pi*3^(1/2 - 3*z)*gamma(3*z)",
        "digamma(1 - z) - digamma(z) == pi*cot(pi*z)",
        "hyper([x], [p], z) == exp(z)*hyper([p - x], [p], -z)",
        "hyper([x, y], [p], z) == (1 - z)^(p - x - y)*hyper([p - x, p - y], [p], z)",
        "hyper([x, y], [p], u) == (1 - u)^-x*hyper([x, p - y], [p], u/(u - 1))",
        "zeta(1 - z) == 2*cos(pi*z/2)*gamma(z)*zeta(z)/(2*pi)^z",
        "digamma(1/4) == -EulerGamma - pi/2 - 3*log(2)",
        "besselk(j + 1, z) - besselk(j - 1, z) == 2*j*besselk(j, z)/z",
        "p*diff(hyper([x], [q], p), p, p) + (q - p)*diff(hyper([x], [q], p), p)"
        " == x*hyper([x], [q], p)",
    ],
}

FALSE = {
    "equal numbers": "sqrt(2)^2 < 2",
    "numbers that are not real": "sqrt(-2) < 3",
    "equality at one point": "exp(x) > 1 + x",
    "equality at an irrational root": "(x^2 - 2)^2 > 0",
    "equality on a diagonal": "p^2 + q^2 > 2*p*q",
    "equality at a closed end": "exp(c) > 1 + c",
    "equality at n = 0": "2^n > 1",
    "equality at the ends of a range": "1 + cos(x) > 0",
    "equality for one parameter": "exp(p*x^2) > 1",
    "a narrow dip": "(x - 37/11)^2 > 10^-40",
    "a dip beside a turning point": "exp(x) >= 1 + x + 10^-30",
    "a failure far out": "log(1 + p) < 10^6",
    "a failure near an end": "sin(u)/u < 1 - 10^-30",
    "a pole inside": "1/(p - 10^9) < 1",
    "a pole of the tangent": "tan(p*10^-6) > 0",
    "a pole of gamma": "gamma(p - 10^-9) > 0",
    "steps that fall to a negative limit": "trigamma(p) > 1/p + 10^-30",
    "a jump": "sign(x)^2 > 0",
    "one branch": "Max(x, 10^9) <= 10^9",
    "a constant that changes at a pole": "atan(x - 10^9) + atan(1/(x - 10^9)) == -pi/2",
    "a constant that changes at a kink": "asin(sin(p/10^6)) == p/10^6",
    "the first case": "Sum(k, (k, 1, n)) == n*(n + 1)/2 + 1",
    "a step across a pole": "Sum(1/((k - 90)*(k - 89)), (k, 1, n)) == -1/89 - 1/(n - 89)",
    "a term that is 0": "Product(k - 90, (k, 1, n)) == gamma(n - 89)/gamma(-89)",
    "a sum that starts late": "Sum(1, (k, 5, n)) == n",
    "a term that depends on n": "Sum(n, (k, 1, n)) == n*(n + 1)/2",
    "a limit that is not linear": "Sum(1, (k, 1, n^2)) == n",
    "an antiderivative that jumps": "Integral(1/(2 + cos(t)), (t, 0, 2*pi)) == 0",
    "a pole in the range": "Integral(1/t^2, (t, -1, 1)) == -2",
    "a pole for some parameters": "Integral(1/(t - x)^2, (t, 0, 1)) == 1/(x*(x - 1))",
    "a frequency of 0": "Integral(cos(n*t), (t, 0, pi)) == 0",
    "an odd integrand that diverges": "Integral(t/(1 + t^2), (t, -oo, oo)) == 0",
    "a missing condition": "Integral(1/(1 + t^p), (t, 0, oo)) == pi/(p*sin(pi/p))",
    "the sign of a scale": "Integral(x/(x^2 + t^2), (t, -oo, oo)) == pi",
    "a divergent series": "Sum(1/k, (k, 1, oo)) == EulerGamma",
    "terms that do not go to 0": "Sum((-1)^k*k/(k + 1), (k, 0, oo)) == 1/2 - log(2)",
    "a term that is 0/0": "Sum((k - 90)/((k - 90)*k^2), (k, 1, oo)) == pi^2/6",
    "a sum that jumps": "Sum(c/((1 + k*c)*(1 + (k + 1)*c)), (k, 0, oo)) == 1",
    "a limit of the form 0^0": "exp(-1/p)^p == 1",
    "a multiple of the right sum": "Sum(binomial(n, k)^2, (k, 0, n)) == 2*binomial(2*n, n)",
    "a sum that fails at n = 0 alone": "Sum((-1)^k*binomial(n, k), (k, 0, n)) == 0",
    "a sum with an end left out": "Sum(binomial(n + 1, k), (k, 0, n)) == 2^(n + 1)",
    "a sum of a negative number of terms": "Sum(1/(p + k), (k, 0, j - 1))"
    " == digamma(p + j) - digamma(p)",
    "an angle that is off by a turn": "atan(2) + atan(3) == -pi/4",
    "half a period": "Integral(exp(p*cos(t)), (t, 1, 1 + pi)) == pi*besseli(0, p)",
    "a solution with another first value": "hyper([], [1/2], z) == 2*hyper([], [1/2], z)",
    "a solution past its cut": "hyper([p, q], [q], z) == (1/(1 - z))^p",
    "a series that ends before its pole": "hyper([-n], [x], z) == exp(z)*hyper([x + n], [x], -z)",
    "a recurrence across a pole": "z*hyper([p], [p], z)"
    " == (p - 2)*hyper([p - 2], [p - 2], z) - (p - 2 - z)*hyper([p - 1], [p - 1], z)",
    "poles that cancel": "Sum(1/k^2 + 0*gamma(1000 - k), (k, 1, oo)) == pi^2/6",
    "a power that would fill the memory": "Integral(t/(1 + t^2)^(10^4), (t, 0, oo)) == 1/19999",
    "a periodic factor": "gamma(z)*gamma(1 - z) == pi/sin(3*pi*z)",
    "a branch of the logarithm": "loggamma(z) + loggamma(1 - z) == log(pi/sin(pi*z))",
    "the recurrence of another family": "besseli(x - 1, p) + besseli(x + 1, p)"
    " == 2*x*besseli(x, p)/p",
    "another solution of the same equation": "besselj(x, p) == bessely(x, p)",
    "a root on its cut": "besselj(1/2, z) == sqrt(2/(pi*z))*sin(z)",
    "a reciprocal on the cut": "sqrt(1/z) == 1/sqrt(z)",
    "a weak assumption that allows the cut": "log(1/z) == -log(z) if Abs(z) + re(z) >= 0",
    "an angle at the end of its range": "log(exp(z)) == z if Abs(im(z)) <= pi",
    "angles that add up past π": "sqrt(z*(1 + z)) == sqrt(z)*sqrt(1 + z)",
    "a difference of angles on the axis": "atan(z) == I*log((1 - I*z)/(1 + I*z))/2",
    "the wrong half plane": "atan(z) + atan(1/z) == pi/2 if re(z) < 0",
    "Pfaff's law on the cut": "hyper([x, y], [p], z)"
    " == (1 - z)^-x*hyper([x, p - y], [p], z/(z - 1))",
    "Kummer's law where the series ends": "hyper([x], [y], z) == exp(z)*hyper([y - x], [y], -z)",
    "Gauss's sum where it diverges": "hyper([x, y], [p], 1)"
    " == gamma(p)*gamma(p - x - y)/(gamma(p - x)*gamma(p - y))",
    "the other side of a cut": "z*hyper([1, 1], [2], z) == log(1/(1 - z))",
    "a series past its radius": "Sum(binomial(2*k, k)*(u/3)^k, (k, 0, oo)) == 1/sqrt(1 - 4*u/3)",
    "a series at its radius": "Sum(binomial(x, k)*c^k, (k, 0, oo)) == (1 + c)^x",
    "zeta left of its pole": "Sum(k^-p, (k, 1, oo)) == zeta(p)",
    "an order of 0": "Sum((k + p)^(-n - 1), (k, 0, oo)) == zeta(n + 1, p)",
    "a ratio that is 1 at one integer": "Sum(n^k, (k, 0, m - 1))*(n - 1)/(n - 1)"
    " == (n^m - 1)/(n - 1)",
    "a product that diverges": "Product((k + p)/(k + q), (k, 0, oo)) == gamma(q)/gamma(p)",
    "a product of no factors": "Product(gamma(z + k/n), (k, 0, n - 1))"
    " == (2*pi)^((n - 1)/2)*n^(1/2 - n*z)*gamma(n*z)",
    "a pole between complex limits": "Integral(1/cos(t)^2, (t, 0, z)) == tan(z)",
    "a negative degree": "legendre(j, -z) == (-1)^j*legendre(j, z)",
    "squares that are 0 at two points": "x^4 + y^4 + 2 > 4*x*y",
    "almost a sum of squares": "x^4 + y^4 + 2 - 10^-20 >= 4*x*y",
    "squares for positive variables only": "x^3 + y^3 + 1 >= 3*x*y",
    "an integral that jumps at the start": "Integral(sin(p*t)/t, (t, 0, oo)) == 0",
    "a parameter of either sign": "Integral(atan(x*t)/(t*(1 + t^2)), (t, 0, oo))"
    " == pi*log(1 + x)/2",
    "another solution of a recurrence": "chebyshevu(n, cos(x)) == cos(n*x)",
    "the sign in the second quarter": "Integral(cos(t)^3*sin(t)^p, (t, 0, pi))"
    " == beta(2, (p + 1)/2)",
    "a root of what may be negative": "sqrt(x*y) <= Abs(x) + Abs(y)",
    "an empty sum in an inequality": "Sum(1/k, (k, 1, n)) > log(n + 1)",
    "a range that starts at a pole": "Integral(n/t^2, (t, n, oo)) == 1",
    "a term with no value": "Sum(1/factorial(k)^2 + 0*atanh(k), (k, 0, oo)) == besseli(0, 2)",
    "a scale of 0": "Integral(n/(t^2 + n^2), (t, 0, oo)) == pi/2",
    "equal moduli": "Abs(z + x + I*y) < Abs(z) + Abs(x + I*y)",
    "the centre of polar coordinates": "Abs(z) > re(z)/2",
    "an angle that is reached": "Abs(arg(z)) < pi",
    "a weak assumption": "exp(x) > exp(y) if x >= y",
    "a sine past its zero": "sin(22*u/7) > 0",
    "the next term of Stirling's series": "gamma(p) < sqrt(2*pi/p)*(p/E)^p*exp(1/(13*p))",
}


def argued(statement, seconds):
    statement, *assume = statement.split(" if ")
    claim = own_claim(statement, WHERE, assume)
    (relation,) = claim.statement
    with at_most(seconds):
        return arguments(Setting(claim.where, claim.assume), relation)
    return []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "statement"), [(k, s) for k, row in TRUE.items() for s in row])
def test_each_argument_proves_its_kind(name, statement):
    assert name in "; ".join(argued(statement, 60))


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE)
def test_no_argument_proves_a_near_miss(name):
    assert not argued(FALSE[name], 3)


def test_the_evidence_names_the_argument():
    outcome = examine(own_claim("exp(x) >= 1 + x", WHERE))[0]
    assert (outcome.verdict, outcome.evidence) == ("proved", "by monotonicity and convexity")
