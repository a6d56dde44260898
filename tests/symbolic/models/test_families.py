"""Fisher metrics that need a change of variable, against quadrature of the scores in mpmath."""

import mpmath as mp
import pytest
import sympy as sp
from beltrami.symbolic import Model

LINE, HALF = "real", "real(0, oo)"
# The density, the domain of its sample, and that of a. The parameter b is positive.
LAWS = {
    "Cauchy": ("b/(pi*(b**2 + (x - a)**2))", LINE, LINE),
    "Laplace": ("exp(-abs(x - a)/b)/(2*b)", LINE, LINE),
    "logistic": ("exp((a - x)/b)/(b*(1 + exp((a - x)/b))**2)", LINE, LINE),
    "Gumbel": ("exp((a - x)/b - exp((a - x)/b))/b", LINE, LINE),
    "Student": ("(1 + (x/b)**2/a)**(-(a + 1)/2)/(beta(a/2, 1/2)*sqrt(a)*b)", LINE, HALF),
    "lognormal": ("exp(-(log(x) - a)**2/(2*b))/(x*sqrt(2*pi*b))", HALF, LINE),
    "Weibull": ("a*b*x**(a - 1)*exp(-b*x**a)", HALF, HALF),
    "Fréchet": ("a*(x/b)**(-a - 1)*exp(-(x/b)**-a)/b", HALF, HALF),
    "inverse gamma": ("b**a*x**(-a - 1)*exp(-b/x)/gamma(a)", HALF, HALF),
    "inverse Gaussian": ("sqrt(b/(2*pi*x**3))*exp(-b*(x/a - 1)**2/(2*x))", HALF, HALF),
    "generalised Pareto": ("(1 + a*x/b)**(-1/a - 1)/b", HALF, HALF),
    "log-logistic": ("a*(x/b)**(a - 1)/(b*(1 + (x/b)**a)**2)", HALF, HALF),
    "von Mises": ("exp(b*cos(x - a))/(2*pi*besseli(0, b))", "real(-pi, pi)", LINE),
    "negative binomial": ("binomial(x + a - 1, x)*b**a/(1 + b)**(a + x)", "integer(0, oo)", HALF),
}
A, B = 1.5, 0.75


def model(name):
    density, sample, domain = LAWS[name]
    return Model({"a": domain, "b": HALF}, density=density, sample={"x": sample})


def by_quadrature(name, i, j):
    density, sample, _ = LAWS[name]
    code = compile(density, name, "eval")

    def p(x, a=A, b=B):
        return eval(code, vars(mp) | {"x": mp.mpf(x), "a": mp.mpf(a), "b": mp.mpf(b)})

    def term(x):
        scores = [mp.diff(lambda a: mp.log(p(x, a=a)), A), mp.diff(lambda b: mp.log(p(x, b=b)), B)]
        return scores[i] * scores[j] * p(x)

    if sample.startswith("integer"):
        return mp.fsum(map(term, range(100)))
    far = [-60, A, 60] if name in ("Gumbel", "logistic") else [-mp.inf, 0, A, mp.inf]
    return mp.quad(term, {LINE: far, HALF: [0, 1, 9, mp.inf]}.get(sample, [-mp.pi, mp.pi]))


@pytest.mark.parametrize(
    "name",
    [x if x in ("Cauchy", "Weibull") else pytest.param(x, marks=pytest.mark.slow) for x in LAWS],
)
def test_the_exported_metric_is_the_covariance_of_the_scores(name):
    names = {}
    exec(model(name).export("metric", to="mpmath"), names)
    with mp.workdps(15):
        metric = mp.matrix(names["metric"](mp.mpf(A), mp.mpf(B)))
        for i, j in ((0, 0), (0, 1), (1, 1)):
            assert abs(metric[i, j] - by_quadrature(name, i, j)) < 1e-6


def test_real_arfima_with_a_sine():
    """Its score in d is Σ 2cos(kω)/k, and that in a is Σ 2aᵏ⁻¹cos(kω)."""
    where = {"a": "real(-1, 1)", "d": "real(-1/2, 1/2)"}
    arfima = Model(where, real_spectrum="(4*sin(omega/2)^2)^(-d)/Abs(1 - a*exp(I*omega))^2")
    a, _ = arfima.parameters
    assert arfima.metric[1, :] == sp.Matrix([[-sp.log(1 - a) / a, sp.pi**2 / 6]])


@pytest.mark.slow
def test_special_functions_stand_apart_in_a_closed_form():
    student = model("Student")
    assert {str(term) for term in student.metric[0, 0].args} == {
        "polygamma(1, a/2)/4",
        "-polygamma(1, (a + 1)/2)/4",
        "-(a + 5)/(2*a*(a + 1)*(a + 3))",
    }
