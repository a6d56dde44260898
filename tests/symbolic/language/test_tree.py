"""Nothing simplifies a statement on its way to the decider."""

import copy
import pickle

import pytest
import sympy as sp
from beltrami.proofs import check
from beltrami.symbolic import zero_test
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.language.printers import text
from formulas import NAMES, lines, read

from beltrami import BeltramiError

# SymPy would rewrite most of these as it builds them.
FORMULAS = """
    x/x; x - x; 0*log(x); x^0; 1^z; 0^n; sqrt(x^2); sqrt(1/z); exp(log(z)); Abs(Abs(z)); sin(pi)
    conj(conj(z)); conj(sqrt(x)); (z^2)^(1/2); z^(2^x); (-x)^2; -x^2; (-1)^n; x - (y - z); x/(y/z)
    x/y/z; x*(y*z); x + (y + z); (1/2)^x; 2*x + 3*x; x^(-2); 1/x^2; I*I; gamma(0); zeta(x)
    zeta(x, 2); binomial(z, z + 1); legendre(u, -v); Max(x, x); hyper((-2, 1), (-2,), z)
    Sum(1, (k, 1, n)); Product(x, (k, 1, 0)); Integral(0, (t, -oo, oo)); diff(x, x)
    Integral(t*s, (t, 0, s), (s, 0, 1)); Sum(x, (x, 1, n))*x; diff(Abs(x), x, x); diff(z, conj(z))
"""


@pytest.mark.parametrize("written", lines(FORMULAS))
def test_a_tree_is_unchanged_by_pickling_and_copying(written):
    e = read(written)
    assert pickle.loads(pickle.dumps(e)) is e
    assert copy.copy(e) is e
    assert copy.deepcopy(e) is e


@pytest.mark.parametrize("written", lines(FORMULAS))
def test_a_tree_is_unchanged_by_printing_and_parsing(written):
    e = read(written)
    assert Parser(NAMES).expression(text(e)) is e, text(e)


@pytest.mark.parametrize("written", lines("x/x; x - x; 0*log(x); x^0; 1^x; Product(x, (k, 1, 0))"))
def test_a_variable_that_would_cancel_stays(written):
    assert read(written).free == {NAMES["x"]}


P, Q = sp.symbols("P Q", commutative=False)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: check(sp.Eq(P * Q, Q * P, evaluate=False), where={"P": "complex", "Q": "complex"}),
        lambda: check(sp.Eq(P * Q, Q * P, evaluate=False), where={P: "complex", Q: "complex"}),
        lambda: zero_test(P * Q - Q * P),
        lambda: zero_test((P + Q) ** 2 - P**2 - 2 * P * Q - Q**2),
    ],
    ids=["by name", "by symbol", "commutator", "square"],
)
def test_symbols_that_do_not_commute_are_refused(ask):
    with pytest.raises(BeltramiError, match="does not commute"):
        ask()


@pytest.mark.parametrize(
    "e",
    [sp.fresnels(sp.Symbol("x")), sp.Function("f")(1), sp.MatrixSymbol("A", 2, 2), sp.nan],
    ids=str,
)
def test_what_the_tree_cannot_represent_is_refused_at_the_door(e):
    with pytest.raises(BeltramiError, match="cannot be part of a statement"):
        from_sympy(e)
