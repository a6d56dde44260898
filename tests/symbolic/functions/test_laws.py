"""The functional equations, ranges and limits in the records, against mpmath."""

from itertools import product

import mpmath as mp
import pytest
from beltrami.symbolic.functions import FUNCTIONS
from beltrami.symbolic.functions.special import hypergeometric, regularized
from counterparts import call, evaluate
from flint import fmpq

ORDERS_OF_SERIES = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (2, 2)]
RECORDS = [
    *FUNCTIONS.values(),
    *(hypergeometric(p, q) for p, q in ORDERS_OF_SERIES),
    regularized(2, 1),
]
PLACES = [0.375 + 0.25j, -1.25 + 0.75j, -0.625 - 1.5j, -2.5625, 0.4375]
ORDERS = [fmpq(n, 2) for n in (-1, 0, 1, 2, 4, 6)]
REALS = [k / 4 + 1 / 32 for k in range(-30, 30)]


@pytest.fixture(autouse=True)
def _precision():
    with mp.workdps(30):
        yield


def having(field):
    silent = type(RECORDS[0]).__dataclass_fields__[field].default
    chosen = [f for f in RECORDS if getattr(f, field) != silent]
    return pytest.mark.parametrize("f", chosen, ids=lambda f: f.name)


def assert_law(f, text, arguments):
    arguments = [float(x) if isinstance(x, fmpq) else x for x in arguments]
    assert mp.almosteq(evaluate(f, text, arguments), call(f.name, *arguments), 1e-20), arguments


def assert_laws(f, law):
    """It takes rationals or None, and may have nothing to say."""
    count = 0
    rationals = [fmpq(1, 4), fmpq(1, 2), fmpq(3, 4)]
    for *orders, z in product(*[ORDERS] * (len(f.arguments) - 1), [*PLACES, *rationals]):
        known = [*orders, z if isinstance(z, fmpq) else None]
        if (text := law(*known)) and not f.undefined(*orders, fmpq(1, 4)):
            assert_law(f, text, [*orders, z])
            count += 1
    assert count


@having("alternative")
def test_other_terms(f):
    assert_laws(f, f.alternative)


@having("complement")
def test_reflection(f):
    assert_laws(f, f.complement)


@having("multiplication")
@pytest.mark.parametrize("m", [2, 5])
def test_multiplication(f, m):
    assert_laws(f, lambda *known: f.multiplication(m, *known))


@having("lowering")
def test_recurrence_in_the_order(f):
    for z in PLACES:
        assert_law(f, f.lowering, generic(f, z))


def generic(f, z):
    return [*[0.75, -1.25 + 0.5j, 3.625, 1.375][: len(f.arguments) - 1], z]


@having("laws")
def test_laws_under_their_conditions(f):
    for law in f.laws:
        count = 0
        for z in [*PLACES, 1.5]:
            values = dict(zip(f.arguments, generic(f, z), strict=True)) | dict.fromkeys(
                law.whole, 3
            )
            values |= {x: evaluate(f, text, values.values()) for x, text in law.at.items()}
            tests = [*law.positive, *(f"Abs({u}) + re({u})" for u in law.off_cut)]
            if all(evaluate(f, text, values.values()).real > 0 for text in tests):
                assert_law(f, law.formula, values.values())
                count += 1
        assert count


@having("series")
def test_hypergeometric_form(f):
    for z in [*PLACES, 1.5]:
        assert_law(f, f.series, generic(f, z))


@having("parities")
def test_parities_at_whole_orders(f):
    orders = range(-3 if f.parities[0] else 0, 4)
    for text, n, z in product(filter(None, f.parities), orders, PLACES):
        assert_law(f, text, [n, z])


@having("spread")
@pytest.mark.parametrize("count", [1, 3])
def test_multiplication_for_any_number_of_factors(f, count):
    joined = {"Sum": mp.fsum, "Product": mp.fprod}[f.spread[0]]
    for *others, z in (generic(f, z) for z in PLACES):
        expected = joined(call(f.name, *others, z + mp.mpf(k) / count) for k in range(count))
        value = evaluate(f, f.spread[1].replace("N", str(count)), [*others, z])
        assert mp.almosteq(value, expected, 1e-20)


def test_digamma_at_eighths_and_twelfths():
    f = FUNCTIONS["polygamma"]
    for p, q in ((1, 8), (5, 8), (7, 12)):
        value = evaluate(f, f.alternative(fmpq(0), fmpq(p, q)), [0, mp.mpf(p) / q])
        assert mp.almosteq(value, mp.digamma(mp.mpf(p) / q), 1e-20)


@having("bounds")
def test_range(f):
    low, high = (evaluate(f, text, [0]) for text in f.bounds)
    values = [call(f.name, x) for x in REALS]
    assert low < min(values) < low + 0.2
    assert high - 0.2 < max(values) < high


@having("limits")
def test_limits(f):
    for text, x in zip(f.limits, (-1e12, 1e12), strict=True):
        assert not text or abs(call(f.name, x) - evaluate(f, text, [0])) < 1e-11


@pytest.mark.slow
@having("smooth_where")
def test_it_is_real_and_close_to_its_neighbours_where_it_is_said_to_be_smooth(f):
    count = 0
    for *others, x in product(*[[1, 2.0]] * (len(f.arguments) - 1), REALS):
        if all(evaluate(f, text, [*others, x]).real > 0 for text in f.smooth_where):
            below, value, above = (call(f.name, *others, x + h * mp.j) for h in (-1e-9, 0, 1e-9))
            assert abs(mp.im(value)) < 1e-25 * (1 + abs(value))
            assert abs(below + above - 2 * value) < 1e-10 * (1 + abs(value))
            count += 1
    assert count
