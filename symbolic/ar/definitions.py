"""AR(p) in its roots, for a symbolic order p. Only the spectrum and φ are written down."""

import sympy as sp
from beltrami.symbolic.language.notation import D, Mean, define, omega
from beltrami.symbolic.models.geometry import Kahler
from beltrami.symbolic.points.domains import Disc
from sympy import I, Product, conjugate, exp, log, pi

p = sp.Symbol("p", integer=True, positive=True)
i, j, k, l = sp.symbols("i j k l", integer=True, positive=True)
xi = sp.IndexedBase("xi")
DISCS = {xi: Disc(1)}

S = define(
    "S",
    "S",
    lambda: 1 / (2 * pi * Product(sp.Abs(1 - xi[i] * exp(-I * omega)) ** 2, (i, 1, p))),
)()
phi = define("phi", r"\phi", lambda: Product(1 - xi[i] * conjugate(xi[j]), (j, 1, p), (i, 1, p)))()

# Fisher's metric by (16), and all that follows from it.
ROOTS = Kahler(
    lambda i: xi[i], p, lambda i, j: Mean(D(log(S), xi[i]) * D(log(S), conjugate(xi[j])))
)
