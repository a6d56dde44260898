"""The laws that `[random]` may name, each defined by its density in the language of claims."""

from __future__ import annotations

import ast
from functools import lru_cache
from typing import Any, NamedTuple

from beltrami.symbolic.language import syntax
from beltrami.symbolic.language.forms import Law
from beltrami.symbolic.language.operators import argument
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.language.shapes import NUMBER, Shape, described, shape
from beltrami.symbolic.language.tree import ONE, ZERO, I, Node, Relation, nodes
from beltrami.symbolic.sized.declared import Declared, Entries, read_domain

from beltrami.errors import BeltramiError, require_known


class Family(NamedTuple):
    """The density is that of x, whose size is m. A parameter is a number, unless it is one of the
    `vectors` or the square `matrices`. It must meet the `conditions`."""

    parameters: str
    support: str
    density: str
    conditions: str
    vectors: str = ""
    matrices: str = ""


_POSITIVE, _NATURAL = "real(0, oo)", "integer(0, oo)"
_GAMMA_M = "pi^(m*(m - 1)/4)*Product(gamma((df - j + 1)/2), (j, 1, m))"
LAWS = {
    "normal": Family(
        "mean covariance",
        "vector(m)",
        "exp(-(x - mean).T*inv(covariance)*(x - mean)/2)/sqrt((2*pi)^m*det(covariance))",
        "covariance > 0",
        vectors="mean",
        matrices="covariance",
    ),
    "complex_normal": Family(
        "mean covariance",
        "vector(m, complex)",
        "exp(-(x - mean).H*inv(covariance)*(x - mean))/(pi^m*det(covariance))",
        "covariance > 0",
        vectors="mean",
        matrices="covariance",
    ),
    "wishart": Family(
        "df scale",
        "spd(m)",
        f"det(x)^((df - m - 1)/2)*exp(-tr(inv(scale)*x)/2)/(det(2*scale)^(df/2)*{_GAMMA_M})",
        "df > m - 1; scale > 0",
        matrices="scale",
    ),
    "complex_wishart": Family(
        "df scale",
        "hpd(m)",
        "det(x)^(df - m)*exp(-tr(inv(scale)*x))"
        "/(det(scale)^df*pi^(m*(m - 1)/2)*Product(gamma(df - j + 1), (j, 1, m)))",
        "df > m - 1; scale > 0",
        matrices="scale",
    ),
    "dirichlet": Family(
        "alpha",
        "simplex(m)",
        "gamma(Sum(alpha[j], (j, 1, m)))*Product(x[j]^(alpha[j] - 1)/gamma(alpha[j]), (j, 1, m))",
        "diag(alpha) > 0",
        vectors="alpha",
    ),
    "multinomial": Family(
        "n p",
        "vector(m, integer(0, n))",
        "KroneckerDelta(Sum(x[j], (j, 1, m)), n)*factorial(n)"
        "*Product((p[j]/Sum(p[k], (k, 1, m)))^x[j]/factorial(x[j]), (j, 1, m))",
        "n >= 0; diag(p) > 0",
        vectors="p",
    ),
    "gamma": Family(
        "shape rate",
        _POSITIVE,
        "rate^shape*x^(shape - 1)*exp(-rate*x)/gamma(shape)",
        "shape > 0; rate > 0",
    ),
    "inverse_gamma": Family(
        "shape scale",
        _POSITIVE,
        "scale^shape*x^(-shape - 1)*exp(-scale/x)/gamma(shape)",
        "shape > 0; scale > 0",
    ),
    "exponential": Family("rate", _POSITIVE, "rate*exp(-rate*x)", "rate > 0"),
    "chi_squared": Family(
        "df", _POSITIVE, "x^(df/2 - 1)*exp(-x/2)/(2^(df/2)*gamma(df/2))", "df > 0"
    ),
    "beta": Family("a b", "real(0, 1)", "x^(a - 1)*(1 - x)^(b - 1)/beta(a, b)", "a > 0; b > 0"),
    "uniform": Family("low high", "real(low, high)", "1/(high - low)", "low < high"),
    "student_t": Family(
        "df", "real", "(1 + x^2/df)^(-(df + 1)/2)/(sqrt(df)*beta(1/2, df/2))", "df > 0"
    ),
    "cauchy": Family("centre scale", "real", "scale/(pi*(scale^2 + (x - centre)^2))", "scale > 0"),
    "laplace": Family("centre scale", "real", "exp(-Abs(x - centre)/scale)/(2*scale)", "scale > 0"),
    "lognormal": Family(
        "mean variance",
        _POSITIVE,
        "exp(-(log(x) - mean)^2/(2*variance))/(x*sqrt(2*pi*variance))",
        "variance > 0",
    ),
    "bernoulli": Family("p", "integer(0, 1)", "p^x*(1 - p)^(1 - x)", "0 <= p <= 1"),
    "binomial": Family(
        "n p", "integer(0, n)", "binomial(n, x)*p^x*(1 - p)^(n - x)", "n >= 0; 0 <= p <= 1"
    ),
    "poisson": Family("rate", _NATURAL, "rate^x*exp(-rate)/factorial(x)", "rate > 0"),
    "negative_binomial": Family(
        "r p", _NATURAL, "gamma(x + r)*p^r*(1 - p)^x/(gamma(r)*factorial(x))", "r > 0; 0 < p < 1"
    ),
}


def read_law(value: Any, parser: Parser) -> Law:
    node = syntax.read(value)
    if not isinstance(node, ast.Call) or not (name := syntax.called(node)):
        raise BeltramiError("write a law with its parameters, such as normal(mean, covariance)")
    require_known("law", name := name.lower(), LAWS)
    if len(node.args) != len(words := LAWS[name].parameters.split()):
        raise BeltramiError(f"write {name}({', '.join(words)})")
    law = Law(name, tuple(argument(parser, part) for part in node.args))
    family, m = LAWS[name], _size(law)
    for word, parameter in zip(words, law.parameters, strict=True):
        wanted = {family.vectors: Shape(m, ONE), family.matrices: Shape(m, m)}.get(word, NUMBER)
        if shape(parameter) != wanted and not (parameter is ZERO and word == "mean"):
            raise BeltramiError(f"its {word} must be {wanted}, but {described(parameter)}")
        kinds = {getattr(x, "kind", "") for x in parameter.free}
        if word == "n" and kinds - {"integer"}:
            raise BeltramiError("its n must be an integer")
        if not name.startswith("complex") and ("complex" in kinds or I in nodes(parameter)):
            raise BeltramiError(f"its {word} must be written with real variables and numbers")
    return law


def _size(law: Law) -> Node:
    family = LAWS[law.name]
    given = dict(zip(family.parameters.split(), law.parameters, strict=True))
    return shape(given.get(family.matrices or family.vectors, ONE)).rows


def _names(law: Law) -> dict[str, Node]:
    given = dict(zip(LAWS[law.name].parameters.split(), law.parameters, strict=True))
    return given | {"m": _size(law)}


def support(law: Law) -> Declared:
    domain = read_domain(LAWS[law.name].support, _names(law))
    is_number = isinstance(domain, Entries) and _size(law) is ONE and "normal" in law.name
    return domain.each if is_number else domain  # type: ignore[union-attr]


@lru_cache(maxsize=256)
def density(law: Law, x: Node) -> Node:
    return Parser(_names(law) | {"x": x}).expression(LAWS[law.name].density)


def conditions(law: Law) -> list[Relation]:
    """Where the law exists."""
    parser = Parser(_names(law))
    return [r for part in LAWS[law.name].conditions.split(";") for r in parser.relations(part)]
