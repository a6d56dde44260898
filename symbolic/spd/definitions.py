"""The cone of positive definite matrices, for a symbolic size m."""

import sympy as sp
from beltrami.symbolic.language.notation import Along, Det, When, define
from beltrami.symbolic.points.domains import Definite
from sympy import Lambda, Product, Sum

m = sp.Symbol("m", integer=True, positive=True)
a, b, c, j, k = sp.symbols("a b c j k", integer=True, positive=True)
s, entries = sp.IndexedBase("s"), sp.IndexedBase("y", real=True)
CONE = {entries: Definite()}

y = define("y", "y_{#1#2}", lambda a, b: When(a <= b, entries[a, b], entries[b, a]))
minor = define("minor", r"\left|y_{#1}\right|", lambda j: Det(Lambda((a, b), y(a, b)), j))
power = define("p_s", "p_s(y)", lambda: Product(minor(j) ** s[j], (j, 1, m)))()

# Entry (a, b) of y ∂/∂y, where ∂/∂y has the entries ½(1 + δ) ∂/∂y_cb.
euler = define(
    "E",
    r"\left(y\tfrac{\partial}{\partial y}\right)_{#1#2} #3",
    lambda a, b, f: Along(f, Lambda(c, (y(a, c) * (1 + sp.KroneckerDelta(c, b)) / 2, y(c, b))), m),
)
laplacian = define(
    "Laplacian",
    r"\Delta #1",
    lambda f: -Sum(euler(a, b, euler(b, a, f)), (b, 1, m), (a, 1, m)),
)
