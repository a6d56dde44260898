"""The parts of the zero test on their own, at inputs that a small slip would pass as zero."""

import pytest
import sympy as sp
from beltrami.symbolic import Disc, Integers, Reals, zero_test
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.values import UndefinedError, truth
from flint import acb, arb
from sympy import Abs, Add, I, log, sqrt

from beltrami.errors import BeltramiError

a, b = sp.symbols("a b")
x, k = sp.Symbol("x", real=True), sp.Symbol("k", integer=True)
WIDE, UNSURE = acb(arb(0, 1)), acb(arb(0, 1).nonnegative_part())


def by_residues(e):
    return vanishes(Setting().value(e), expand_below=-1)


def test_liouville_finds_zeros():
    assert by_residues(1 / (a - b) - 1 / (a - 1) - (b - 1) / (a - b) / (a - 1))
    assert by_residues(a / (a - 2) - 2 / (a - 2) - 1)


@pytest.mark.parametrize("point", range(1009, 1022, 2))
def test_liouville_is_not_fooled_by_a_zero_at_its_own_point(point):
    """Each vanishes at the point, and only a pole, a double pole or growth shows it is not 0."""
    for f in (1 / (a - 1), 1 / (a - 1) ** 2, 1 / (a**2 + 2), a, a**2 / (a - 1) - 1 / (a - 1)):
        assert not by_residues(f - f.subs(a, point))
    assert not by_residues(a**2 / (a - 1) - 1 / (a - 1) - point - 1)
    value = Setting().value
    growing = value(a**2 + 2) * value(1 / (a - 1)) - value(3 / (a - 1)) - value(sp.S(point + 1))
    assert not vanishes(growing, expand_below=-1)
    assert not by_residues(1 / (a - point) - a / (a - point) / point)


def test_a_common_factor_is_no_zero():
    assert not by_residues(Add(a / (b - 1), 2 * a / (b - 2), a / (b - 3)))
    assert not by_residues(I * a / (a - I) - I)
    assert by_residues(1 / (a - I) - 1 / (a + I) - 2 * I / (a**2 + 1))


@pytest.mark.parametrize(
    ("gap", "expected"),
    [
        # For ==, !=, <, <=, > and >=.
        (acb(0), "TFFTFT"),
        (acb(0.5), "FTFFTT"),
        (acb(-0.5), "FTTTFF"),
        (acb(1, 0.5), "FTFFFF"),
        (WIDE, "??????"),
        (UNSURE, "??????"),
        (-UNSURE, "??????"),
        (acb("nan"), "??????"),
    ],
)
def test_an_enclosure_decides_only_what_it_shows(gap, expected):
    answers = [truth(sign, gap, acb(0)) for sign in ("==", "!=", "<", "<=", ">", ">=")]
    assert "".join({True: "T", False: "F", None: "?"}[x] for x in answers) == expected


@pytest.mark.parametrize(
    ("never", "where"),
    [
        (Abs(x) - x, {x: Reals(0, 1)}),
        (k * (k - 1), {k: Integers(0, 1)}),
        (sp.conjugate(log(a)) - log(a), {a: Reals(1, 2)}),
        (sqrt(x**2) + x, {x: Reals(-1, 0)}),
        (sp.atan(x) + sp.atan(1 / x) - sp.pi / 2, {x: Reals(1, 2)}),
        (sp.asin(sp.sin(x)) - x, {x: Reals(0, 1)}),
    ],
    ids=str,
)
def test_what_is_defined_nowhere_is_not_zero(never, where):
    for f in (1 / never, log(never), sp.gamma(never)):
        assert zero_test((b**2 - 1) * f - (b - 1) * (b + 1) * f, where).answer != "zero"


def test_assumptions_must_all_hold_at_a_witness():
    decision = zero_test(x, assume=[x > 3, x < 4])
    assert 3 < decision.witness.point[x] < 4
    assert zero_test((x + 1) ** 2 - x**2 - 2 * x - 1, assume=[x > 4, x < 3]).answer == "unknown"


def test_what_may_vanish_is_listed():
    e = (a**2 - 1) / (a - 1) - a - 1 + (x**4 - 1) / (x**2 + 1) - x**2 + 1
    assert zero_test(e).conditions == (1 - a,)


def test_a_sign_is_taken_from_samples_only_if_all_have_it():
    for e, assume, expected in (
        (x**2 + 1, [], True),
        (x**2, [], False),
        (x, [], False),
        (x, [x > 4, x < 3], False),
    ):
        setting = Setting(assume=list(map(from_sympy, assume)), for_model=True)
        assert setting.field.signs.sample(setting.value(e)) == expected


def test_a_fault_in_the_field_does_not_come_out_as_zero(monkeypatch):
    monkeypatch.setattr("beltrami.proofs.provers.exact.vanishes", lambda *_: True)
    decision = zero_test(Abs(a) - a)
    assert decision.answer == "nonzero"
    assert decision.witness.certified


def test_a_witness_is_all_that_its_symbol_was_declared_to_be():
    t, even = sp.Symbol("t", nonnegative=True), sp.Symbol("even", even=True)
    assert zero_test(sp.Abs(t + 1, evaluate=False) - t - 1).answer != "nonzero"
    assert zero_test(even * (even - 2)).witness.point[even] % 2 == 0


def test_what_sympy_decides_for_itself_is_not_taken_on_trust():
    with pytest.raises(BeltramiError, match="no limit"):
        zero_test(sp.Limit(a * x / (a * x + 1), x, sp.oo) - 1, {a: Disc(1)})
    assert zero_test((x + 1) ** 2 - x**2 - 2 * x - 1, assume=[x**2 >= 0]).answer == "zero"
    with pytest.raises(BeltramiError, match="an inequality that can hold"):
        zero_test(x, assume=[x**2 < 0])


def test_an_undefined_argument_does_not_reach_arb():
    """Arb aborts the process on some."""
    with pytest.raises(UndefinedError, match="log"):
        Balls()(from_sympy(sp.polylog(sp.log(0, evaluate=False), 3, evaluate=False)))
