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
    "factors, roots and enclosures": [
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
        "p*q <= p^w/w + q^(w/(w - 1))*(w - 1)/w",
        "u*log(u/v) + (1 - u)*log((1 - u)/(1 - v)) >= 2*(u - v)^2",
    ],
    "a vanishing derivative": ["atan(p) + atan(1/p) == pi/2", "asin(u) == atan(u/sqrt(1 - u^2))"],
    "induction": [
        "Sum(k^2, (k, 1, n)) == n*(n + 1)*(2*n + 1)/6",
        "Sum(z^k, (k, 0, n)) == (1 - z^(n + 1))/(1 - z)",
        "Sum(k*factorial(k), (k, 1, n)) == factorial(n + 1) - 1",
        "Product(1 - 1/k^2, (k, 2, m)) == (m + 1)/(2*m)",
    ],
    "a telescoping certificate": [
        "Sum(binomial(n, k)^2, (k, 0, n)) == binomial(2*n, n)",
        "Sum(binomial(n, k)*binomial(n + p, k), (k, 0, n)) == binomial(2*n + p, n)",
    ],
    "exponentials of angles": ["pi == 16*atan(1/5) - 4*atan(1/239)"],
    "a differential equation": ["hyper([x], [p], z) == exp(z)*hyper([p - x], [p], -z)"],
    "a checked antiderivative or substitution": [
        "Integral(exp(p*cos(t - x))*cos(t - x), (t, 0, 2*pi)) == 2*pi*besseli(1, p)",
        "Integral(t*exp(t), (t, 0, x)) == (x - 1)*exp(x) + 1",
        "Integral(1/(1 + t^4), (t, 0, oo)) == pi/sqrt(8)",
        "Integral(p/(p^2 + (t - x)^2), (t, -oo, oo)) == pi",
        "Integral(exp(-(t/p)^q), (t, 0, oo)) == p*gamma(1 + 1/q)",
    ],
    "partial fractions": [
        "digamma(z + n) == digamma(z) + Sum(1/(z + k), (k, 0, n - 1))",
        "Sum(1/k^4, (k, 1, oo)) == pi^4/90",
        "Sum((-1)^k/(2*k + 1), (k, 0, oo)) == pi/4",
        "Sum(1/((k + p)*(k + p + 1)), (k, 0, oo)) == 1/p",
    ],
    "functional equations": [
        "gamma(z)*gamma(z + 1/3)*gamma(z + 2/3) == 2*pi*3^(1/2 - 3*z)*gamma(3*z)",
        "digamma(1 - z) - digamma(z) == pi*cot(pi*z)",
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
}


def argued(statement, seconds):
    claim = own_claim(statement, WHERE)
    (relation,) = claim.statement
    with at_most(seconds):
        return arguments(Setting(claim.where), relation)
    return []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "statement"), [(k, s) for k, row in TRUE.items() for s in row])
def test_each_argument_proves_its_kind(name, statement):
    assert name in argued(statement, 60)


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE)
def test_no_argument_proves_a_near_miss(name):
    assert not argued(FALSE[name], 3)


def test_the_evidence_names_the_argument():
    outcome = examine(own_claim("exp(x) >= 1 + x", WHERE))[0]
    assert (outcome.verdict, outcome.evidence) == ("proved", "by monotonicity and convexity")
