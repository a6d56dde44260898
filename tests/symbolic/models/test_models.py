"""Geometry from a model's definition, against known results and against quadrature."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from beltrami.symbolic import Model, zero_test
from beltrami.symbolic.language.door import to_sympy
from sympy import Abs, conjugate, log, pi, polygamma

from beltrami import BeltramiError, numeric

LAG = "exp(-I*omega)"
AR3 = f"1/Abs(1 + a*{LAG} + b*{LAG}^2 + c*{LAG}^3)^2"


def arma(p, q, kind):
    names = "abcd"[: p + q]
    factors = (f"Abs(1 - {x}*{LAG})^({-2 if k < p else 2})" for k, x in enumerate(names))
    domain = "disc(1)" if kind == "complex" else "real(-1, 1)"
    return dict.fromkeys(names, domain), {f"{kind}_spectrum": "*".join(factors)}


def density(formula, where, **sample):
    return where, {"density": formula, "sample": sample}


POSITIVE = "real(0, oo)"
MODELS = {
    **{
        f"{kind} arma({p}, {q})": arma(p, q, kind)
        for kind in ("complex", "real")
        for p, q in ((2, 0), (1, 1), (0, 2), (2, 2), (3, 1))
    },
    "complex ar3": (dict.fromkeys("abc", "disc(1/3)"), {"complex_spectrum": AR3}),
    "real ar3": (dict.fromkeys("abc", "real(-1/3, 1/3)"), {"real_spectrum": AR3}),
    "arfima": (
        {"a": "disc(1)", "d": "disc(1/2)"},
        {"complex_spectrum": f"Abs((1 - {LAG})^(-d))^2/Abs(1 - a*{LAG})^2"},
    ),
    "ar1 with variance": (
        {"a": "disc(1)", "v": POSITIVE},
        {"complex_spectrum": f"v/Abs(1 - a*{LAG})^2"},
    ),
    "cauchy": density(
        "(1 - Abs(w)^2)/(2*pi*Abs(exp(I*x) - w)^2)", {"w": "disc(1)"}, x="real(-pi, pi)"
    ),
    "normal": density(
        "exp(-(x - m)^2/(2*s^2))/(s*sqrt(2*pi))", {"m": "real", "s": POSITIVE}, x="real"
    ),
    "complex normal": density(
        "exp(-Abs(x + I*y - m)^2/v)/(pi*v)", {"m": "complex", "v": POSITIVE}, x="real", y="real"
    ),
    "gamma": density(
        "r^k*x^(k - 1)*exp(-r*x)/gamma(k)", {"k": POSITIVE, "r": POSITIVE}, x=POSITIVE
    ),
    "poisson": density("r^n*exp(-r)/factorial(n)", {"r": POSITIVE}, n="integer(0, oo)"),
    "binomial": density(
        "binomial(5, n)*q^n*(1 - q)^(5 - n)", {"q": "real(0, 1)"}, n="integer(0, 5)"
    ),
    "logistic": density("1/(4*s*cosh((x - m)/(2*s))^2)", {"m": "real", "s": POSITIVE}, x="real"),
    "ball": ({"z": "disc(1/2)", "w": "disc(1/2)"}, {"potential": "-log(1 - Abs(z)^2 - Abs(w)^2)"}),
    "not kahler": ({"z": "complex", "w": "complex"}, {"metric": [["1 + Abs(w)^2", 0], [0, 1]]}),
}


@cache
def model(name):
    where, formulas = MODELS[name]
    return Model(where, **formulas)


def where_of(name):
    return {to_sympy(x): domain for x, domain in model(name).definition.where.items()}


def same(name, got, expected):
    named = {
        x: y
        for y in model(name).parameters
        for x in sp.S(expected).free_symbols
        if str(x) == str(y)
    }
    return zero_test(got - sp.S(expected).xreplace(named), where_of(name)).answer == "zero"


def point(name):
    # Roots far apart, or the metric is too ill-conditioned for quadrature in doubles.
    values = iter([0.625, -0.5, 0.0625, -0.875] if "arma" in name else [0.25, -0.125, 0.1875])
    found = {}
    for x, domain in where_of(name).items():
        value = next(values)
        found[x] = value * (0.75 + 0.25j * len(found) - 0.5j) if not x.is_real else value
        found[x] = 2 + value if str(domain) == POSITIVE else found[x]
    return found


def at(formula, values):
    return np.array(sp.lambdify(list(values), formula, "mpmath")(*values.values()), object)


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_closed_forms_agree_with_quadrature_of_the_definitions(name):
    m, values = model(name), point(name)
    quantities = [("metric",), ("jeffreys",)]
    small = len(m.coordinates) <= 4 and len(m.parameters) <= 2
    if small:
        quantities += [("scalar_curvature",), ("laplacian", f"1/(5 + Abs({m.parameters[0]})^2)")]
    if small and name not in ("arfima", "ball", "not kahler"):
        quantities += [("connection", "1")]
    for quantity in quantities:
        formula = m.derive(*quantity)
        entries = sp.flatten(formula.tolist()) if hasattr(formula, "shape") else [formula]
        expected = np.ravel(m.evaluate(*quantity, at=values))
        np.testing.assert_allclose(at(entries, values).astype(complex), expected, 1e-6, 1e-7)


a, b, k, m, r, s, v, w = sp.symbols("a b k m r s v w")


@pytest.mark.parametrize(
    ("name", "quantity", "expected"),
    [
        ("normal", ("scalar_curvature",), -1),
        ("normal", ("jeffreys",), sp.sqrt(2) / s**2),
        ("normal", ("gradient_norm", "m"), s**2),
        ("cauchy", ("scalar_curvature",), -4),
        ("cauchy", ("potential",), -log(1 - Abs(w) ** 2)),
        ("ball", ("scalar_curvature",), -12),
        ("poisson", ("jeffreys",), 1 / sp.sqrt(r)),
        ("poisson", ("kappa_prior", "r", "1/2"), 1),
        ("complex normal", ("jeffreys",), 1 / v**2),
        ("gamma", ("jeffreys",), sp.sqrt(k * polygamma(1, k) - 1) / r),
        (
            "complex arma(2, 0)",
            ("risk_gain", "Abs(a - b)^2*(1 - Abs(a)^2)*(1 - Abs(b)^2)*Abs(1 - a*conj(b))^2"),
            12,
        ),
        ("complex arma(2, 2)", ("risk_gain", "jeffreys"), 0),
    ],
)
def test_known_results(name, quantity, expected):
    assert same(name, model(name).derive(*quantity), expected)


@pytest.mark.parametrize("name", [name for name in MODELS if "(2, 2)" in name or "ar3" in name])
def test_the_curvature_of_the_largest_models_is_the_trace_of_their_ricci_tensor(name):
    m, values = model(name), point(name)
    metric, ricci = (
        at(list(x), values).astype(complex).reshape(x.shape) for x in (m.metric, m.ricci)
    )
    expected = (2 if m.is_hermitian else 1) * np.trace(np.linalg.solve(metric, ricci))
    assert complex(at(m.scalar_curvature, values)) == pytest.approx(expected, rel=1e-7)


def test_structure():
    flags = {name: (model(name).is_hermitian, model(name).is_kahler) for name in MODELS}
    kahler = {name for name in MODELS if name.startswith("complex ar")} | {
        "arfima",
        "cauchy",
        "ball",
    }
    assert {name for name, flag in flags.items() if flag == (True, True)} == kahler
    assert {name for name, flag in flags.items() if flag == (True, False)} == {"not kahler"}


@pytest.mark.parametrize(
    ("name", "exist"),
    [
        ("complex arma(2, 0)", True),
        ("real ar3", True),
        ("gamma", True),
        ("real arma(1, 1)", False),
        ("arfima", False),
    ],
)
def test_parallel_priors(name, exist):
    assert model(name).has_parallel_priors is exist


def test_the_ar_model_gives_the_papers_results():
    ar = model("complex arma(2, 0)")
    phi = "(1 - Abs(a)^2)*(1 - Abs(b)^2)*Abs(1 - a*conj(b))^2"
    roots = list(point("complex arma(2, 0)").values())
    gain = ar.risk_gain(ar.kappa_prior(phi, "1/2"))
    assert (ar.eigenvalue(phi), ar.eigenvalue("1 - Abs(a)^2")) == (-6, None)
    assert complex(at(gain, point("complex arma(2, 0)"))) == pytest.approx(
        numeric.risk_gain(roots, 0.5)
    )
    assert same("complex arma(2, 0)", ar.ricci[0, 1], -1 / (1 - a * conjugate(b)) ** 2)
    assert ar.potential == sum(sp.polylog(2, x * conjugate(y)) for x in (a, b) for y in (a, b))


def test_what_has_no_closed_form_is_said_and_is_available_numerically():
    with pytest.raises(BeltramiError, match="no closed form was found for the skewness"):
        _ = model("arfima").skewness
    metric = model("logistic").evaluate("metric", at={"m": 1, "s": 2})
    np.testing.assert_allclose(metric, np.diag([1 / 12, (3 + np.pi**2) / 36]), atol=1e-9)
    curvature = model("logistic").evaluate("scalar_curvature", at={"m": 0, "s": 1})
    assert curvature == pytest.approx(float(-18 / (3 + pi**2)))
    # The mean of log²(1 − z) log(1 − 1/z) is −2ζ(3).
    skewness = model("arfima").evaluate("skewness", at={"a": 0.5, "d": 0})
    assert skewness[1, 1, 3] == pytest.approx(4 * float(sp.zeta(3)))


def test_a_wrong_derivation_is_caught_by_quadrature(monkeypatch):
    from beltrami.symbolic.exact.circle import Circle

    right = Circle.mean
    monkeypatch.setattr(Circle, "mean", lambda self, f: self.field.conjugate(right(self, f)))
    where, formulas = MODELS["complex arma(1, 1)"]
    with pytest.raises(BeltramiError, match="disagrees with quadrature"):
        _ = Model(where, **formulas).metric


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: model("not kahler").potential, "not Kähler"),
        (lambda: model("ball").skewness, "needs a spectrum or a density"),
        (lambda: model("normal").evaluate("metric", at={"m": 0, "s": -1}), "s = -1 must lie in"),
        (lambda: model("normal").derive("laplacian"), "laplacian takes f"),
        (lambda: model("normal").laplacian("q"), "'q' is not declared"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(BeltramiError, match=message):
        call()


def test_a_narrow_normal_peak_far_out_is_integrated():
    metric = model("normal").evaluate("metric", at={"m": 1000, "s": 1e-3})
    np.testing.assert_allclose(metric * 1e-6, np.diag([1, 2]), rtol=1e-6, atol=1e-9)


def test_a_model_renders_as_mathematics():
    assert r"\frac" in model("normal")._repr_latex_()
