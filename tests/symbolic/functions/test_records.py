"""All that each record says of its function, against mpmath."""

from itertools import islice, product

import mpmath as mp
import numpy as np
import pytest
from beltrami.symbolic.functions import FUNCTIONS
from beltrami.symbolic.functions.special import hypergeometric, regularized
from beltrami.symbolic.points.arrays import function_array
from beltrami.symbolic.points.values import UnableError
from counterparts import MPMATH, call, evaluate
from flint import acb, fmpq

from beltrami.runtime.precision import working_precision

pytestmark = pytest.mark.slow

SHAPES = [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 1)]
RECORDS = [*FUNCTIONS.values(), *(hypergeometric(p, q) for p, q in SHAPES)]
RECORDS += [regularized(p, q) for p, q in [(0, 1), (1, 1), (2, 1)]]
# All numbers are dyadic, and so the same in doubles, in Arb and in mpmath.
GENERIC = [0.375 + 0.25j, -1.25 + 0.75j, -0.625 - 1.5j, 2.25 - 0.5j]
REAL = [0.4375, -0.4375, 1.6875, -1.6875, 2.5625, -2.5625]
AXES = [*REAL, *(1j * x for x in REAL)]
STEP = 2.0**-40
# All arguments but the last.
ORDERS = [(0,), (2,), (-3,), (0.75,), (-1.25,), (0.5 + 0.25j,)]
OTHERS = {
    "Max": [(0.5,), (-2,)],
    "Min": [(0.5,), (-2,)],
    "beta": [(2,), (-1.25,), (0.5 + 0.25j,)],
    "binomial": [(0,), (2,), (0.75,), (-1.25,), (0.5 + 0.25j,)],
    "polylog": [(0,), (2,), (-3,), (0.5 + 0.25j,)],
    "polygamma": [(0,), (1,), (4,), (0.75,)],
    "hyper_1_1": [(0.75, 1.5), (-2, 0.25), (0.5 + 0.25j, -1.25)],
    "hyper_0_1": [(2,), (-1.25,), (0.5 + 0.25j,)],
    "hyper_1_2": [(0.75, 1.5, -0.25), (-2, 1, 0.5j)],
    "hyper_2_1": [(0.75, 0.5, 1.625), (-2, 1, 0.25), (1, 1, 2), (0.5 + 0.25j, -0.25, 1.5)],
    "hyper_regularized_1_1": [(0.75, 1.5), (-2, 0.25), (0.5 + 0.25j, -2)],
    "hyper_regularized_2_1": [(0.75, 0.5, 1.625), (-2, 1, -1), (0.5 + 0.25j, -0.25, -2)],
    "Mod": [(0.5,), (-2,)],
    "atan2": [(0.5,), (-2,), (0,)],
    "rf": [(2,), (-3,), (0.75,), (-1.25,), (0.5 + 0.25j,)],
    "ff": [(0,), (2,), (0.75,), (-1.25,), (0.5 + 0.25j,)],
    "harmonic": [(0,), (2,), (0.75,), (-0.25,), (-1.5 + 0.25j,)],
    "bernoulli": [(0,), (1,), (4,)],
    "stieltjes": [(0,), (1,), (3,)],
    "lowergamma": [(2,), (0.75,), (-1.25,), (0.5 + 0.25j,)],
    "betainc": [(2, 3, 0), (0.75, 0.5, 0), (-1.25, 0.5 + 0.25j, 0.25), (0.5, 1.5, -0.75)],
    "hyperu": [(0.75, 1.5), (-2, 0.25), (0.5 + 0.25j, -1.25), (1.5, 2)],
    "assoc_laguerre": [(0, 0.5), (3, 0.75), (4, -2), (2, 0.5 + 0.25j)],
    "gegenbauer": [(0, 0.5), (3, 0.75), (4, -2), (2, 0.5 + 0.25j)],
    "jacobi": [(0, 0.5, 1), (3, 0.75, -0.25), (4, -2, -3), (2, 0.5 + 0.25j, 1)],
    "assoc_legendre": [(3, 1), (4, 2), (2, -1), (0.75, 0), (0.5 + 0.25j, -1.25)],
    "legenq": [(0, 0), (3, 1), (0.75, 0), (0.5 + 0.25j, -1.25)],
}
OTHERS["betainc_regularized"] = OTHERS["betainc"]
# SciPy has these for some real arguments only.
REAL_IN_SCIPY = """rf ff harmonic lowergamma uppergamma expint betainc betainc_regularized hermite
    hermite_prob laguerre assoc_laguerre gegenbauer jacobi chebyshevt chebyshevu
    elliptic_k elliptic_e"""
RATIONALS = [fmpq(n, 2) for n in (-8, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8)]


@pytest.fixture(autouse=True)
def _precision():
    with mp.workdps(30), working_precision(160):
        yield


def having(*fields):
    chosen = [f for f in RECORDS if all(getattr(f, field) for field in fields)]
    return pytest.mark.parametrize("f", chosen, ids=lambda f: f.name)


def saying(field):
    """The records that override a field which says nothing by default."""
    silent = type(RECORDS[0]).__dataclass_fields__[field].default
    chosen = [f for f in RECORDS if getattr(f, field) is not silent]
    return pytest.mark.parametrize("f", chosen, ids=lambda f: f.name)


def others(f):
    return [()] if len(f.arguments) == 1 else OTHERS.get(f.name, ORDERS)


def on_axes(f):
    return (
        [x for x in REAL if not f.undefined(*map(acb, (*others(f)[0], x)))] if f.real_only else AXES
    )


def cut_at(f, z):
    on = (cut for cut in f.cuts if cut.distance(z).imag == 0 and cut.distance(z).real <= 0)
    return next(on, None)


def cases(f, *, beside=False):
    """Generic points and points of both axes, and if asked those just beside each cut."""
    last = on_axes(f) if f.real_only else [*GENERIC, *AXES]
    if beside:
        near = [(z, cut) for z in AXES if (cut := cut_at(f, z))]
        last = last + [z + side * STEP / cut.slope for z, cut in near for side in (1j, -1j)]
    return [(*rest, z) for rest in others(f) for z in last]


def as_mpmath(x):
    if isinstance(x, fmpq):
        return mp.mpf(int(x.p)) / int(x.q)
    return mp.mpc(*(part.mid().str(40, radius=False) for part in (x.real, x.imag)))


def enclosed(f, arguments):
    ball = f.ball(*map(acb, arguments))
    assert ball.is_finite(), arguments
    assert ball.rad() < 1e-25 * (1 + abs(ball)), arguments
    return as_mpmath(ball)


def assert_close(got, expected, place, tolerance=1e-22):
    assert abs(got - expected) <= tolerance * (1 + abs(expected)), (place, got, expected)


def defined_value(f, arguments):
    """mpmath's value, or None at a singularity."""
    try:
        value = call(f.name, *arguments)
    except (ValueError, ZeroDivisionError):
        return None
    return value if mp.isfinite(value) else None


def rational_cases(f):
    return product(RATIONALS if len(f.arguments) < 3 else RATIONALS[1::3], repeat=len(f.arguments))


def test_each_record_has_a_counterpart():
    assert set(FUNCTIONS) == set(MPMATH)


@having("ball")
def test_ball(f):
    for arguments in cases(f, beside=True):
        assert_close(enclosed(f, arguments), call(f.name, *arguments), arguments)


def scipy_lacks(f, arguments):
    *rest, z = map(complex, arguments)
    if f.name in REAL_IN_SCIPY.split():
        return True
    if any(x.imag for x in rest):
        return f.name != "beta"
    is_off_axis = bool(z.imag or (cut_at(f, z) and not f.cutless(*map(acb, arguments))))
    match f.name:
        case "polygamma":
            return rest != [0] and (z.imag or not rest[0].real.is_integer())
        case "trigamma" | "binomial":
            return z.imag
        case "zeta":
            return is_off_axis or rest[0].real < 1
        case "polylog":
            return rest != [2]
    return False


@having("array")
def test_array(f):
    """Real arguments are given as such, and as complex ones with either sign of zero."""
    for arguments in cases(f, beside=True):
        *rest, z = arguments
        expected, forms = call(f.name, *arguments), [z]
        if not z.imag:
            forms += [complex(z, 0.0), complex(z, -0.0)]
        elif not z.real:
            forms = [complex(0.0, z.imag), complex(-0.0, z.imag)]
        for form in forms:
            try:
                with np.errstate(all="ignore"):
                    (got,) = function_array(f.name, [*(x * 1.0 for x in rest), np.array([form])])
            except UnableError:
                got = np.nan
            if np.isnan(got):
                is_real_only = f.name in ("zeta", "binomial") and isinstance(form, complex)
                assert scipy_lacks(f, arguments) or is_real_only, (rest, form)
            else:
                assert_close(complex(got), expected, (rest, form), 1e-10)


@having("ball")
def test_it_jumps_only_on_its_cuts_and_is_continuous_from_the_declared_side(f):
    for rest, z in product(others(f), () if f.composite else on_axes(f)):
        cut = None if f.cutless(*map(acb, (*rest, z))) else cut_at(f, z)
        steps = [1j / cut.slope] if cut else [1, -1] if f.real_only else [1, -1, 1j, -1j]
        for step in steps:
            near = enclosed(f, (*rest, z + STEP * step))
            assert_close(near, call(f.name, *rest, z), (rest, z, step), 1e-8)


@having("composite")
def test_a_function_with_the_cuts_of_its_definition_is_never_taken_for_holomorphic(f):
    assert f.definition
    assert not f.holomorphic


@having("holomorphic")
def test_it_commutes_with_conjugation_or_is_never_an_atom(f):
    for rest, z in product(others(f) if f.provided or not f.definition else (), GENERIC):
        mirrored = [complex(x).conjugate() for x in (*rest, z)]
        assert_close(mp.conj(enclosed(f, mirrored)), enclosed(f, (*rest, z)), (rest, z))


@having("spellings")
def test_mpmath_spelling(f):
    for arguments in cases(f)[::5] if "mpmath" in f.spellings else ():
        if f.name == "polygamma" and arguments[0] % 1:  # export refuses such an order
            continue
        code = f.spellings["mpmath"].format(*(f"mp.mpmathify({x})" for x in arguments))
        assert_close(eval(code), call(f.name, *arguments), code)


@having("definition")
def test_definition(f):
    allowed = [x for x in cases(f) if all(evaluate(f, u, x).real > 0 for u in f.provided)]
    assert allowed
    for arguments in allowed:
        assert_close(evaluate(f, f.definition, arguments), call(f.name, *arguments), arguments)


@having("derivatives")
def test_derivatives(f):
    """On a cut, along it."""
    for (name, text), arguments in product(f.derivatives.items(), cases(f)):
        k, cut = f.arguments.index(name), cut_at(f, arguments[-1])
        if (f.name, arguments[0]) == ("rf", -3) or (name, arguments[k]) == ("x1", 0):
            continue  # the formula has no value there, and so says nothing
        step = mp.mpmathify(2.0**-30 / (cut.slope if cut and name == f.arguments[-1] else 1))
        above, below = (
            call(f.name, *arguments[:k], arguments[k] + h, *arguments[k + 1 :])
            for h in (step, -step)
        )
        slope = (above - below) / (2 * step)
        # At s = 0 zeta's formula is 0 times a pole, and is meant as its limit.
        place = (
            (mp.mpf(2) ** -60, *arguments[1:])
            if (f.name, arguments[0]) == ("zeta", 0)
            else arguments
        )
        assert_close(evaluate(f, text, place), slope, (name, arguments), 1e-14)


@having("recurrence")
def test_recurrence(f):
    allowed = [x for x in cases(f) if f.recurs(*map(acb, x))]
    assert allowed
    for arguments in allowed:
        factor, term = (evaluate(f, text, arguments) for text in f.recurrence)
        following = list(arguments)
        following[f.stepped] += 1
        assert_close(factor * call(f.name, *arguments) + term, call(f.name, *following), arguments)


@having("reflection")
def test_reflection(f):
    for *rest, z in cases(f):
        assert_close(evaluate(f, f.reflection, (*rest, z)), call(f.name, *rest, -z), (rest, z))


@having("values")
def test_values(f):
    for rest, (place, text) in product(others(f), f.values.items()):
        arguments = (*rest, evaluate(f, place, (*rest, 0)))
        assert_close(evaluate(f, text, arguments), call(f.name, *arguments), place)


@saying("special")
def test_special(f):
    """What is said of an argument that is not known must hold at any value of it."""
    compared = 0
    some = RATIONALS if len(f.arguments) < 3 else [fmpq(n, 2) for n in (-2, 0, 1, 2, 6)]
    for known in product([*some, None], repeat=len(f.arguments)):
        if text := f.special(*known):
            options = ([*GENERIC[:2], *REAL[2:4]] if x is None else [as_mpmath(x)] for x in known)
            # With many arguments, a share of the cases is enough.
            for arguments in islice(product(*options), 0, None, 7 if len(known) > 2 else 1):
                balls = [acb(complex(x)) for x in arguments]
                if not f.undefined(*balls) and f.ball(*balls).is_finite():
                    assert_close(evaluate(f, text, arguments), call(f.name, *arguments), arguments)
                    compared += 1
    assert compared


@saying("rational")
def test_rational(f):
    found = [(x, f.rational(*x)) for x in rational_cases(f) if not f.undefined(*x)]
    found = [(x, value) for x, value in found if value is not None]
    assert found
    for arguments, value in found:
        assert_close(as_mpmath(value), call(f.name, *map(as_mpmath, arguments)), arguments)


@having("branches")
def test_branches(f):
    for arguments in product(REAL[:4], repeat=len(f.arguments)):
        if side := evaluate(f, f.kink, arguments):
            branch = f.branches[0 if side > 0 else 1]
            assert_close(evaluate(f, branch, arguments), call(f.name, *arguments), arguments)


@having("positive")
def test_positive(f):
    for arguments in product([x for x in REAL if x > 0], repeat=len(f.arguments)):
        assert call(f.name, *arguments) > 0


def has_no_limit(f, arguments):
    """mpmath gives some functions a value where they blow up or jump, so look close by too."""
    if defined_value(f, arguments) is None or (f.name, *arguments) == ("atan2", 0, 0):
        return True
    for k in range(len(arguments)):
        near = [
            call(f.name, *arguments[:k], arguments[k] + h, *arguments[k + 1 :])
            for h in (mp.mpf(2) ** -60, mp.j * mp.mpf(2) ** -30)
        ]
        if abs(near[0]) > 1e6 or (len(arguments) == 1 and abs(near[0] - near[1]) > 0.5):
            return True
    return False


@having("ball")
def test_it_is_undefined_only_at_singularities_and_has_its_value_elsewhere(f):
    """Arb may be unable to give a value, but never gives a wrong one."""
    exact = [tuple(map(acb, x)) for x in rational_cases(f)]
    if len(f.arguments) == 1 and not f.real_only:
        exact += [(acb(1j),), (acb(-1j),)]
    for balls in exact:
        arguments = tuple(map(complex, balls))
        if f.undefined(*balls):
            assert has_no_limit(f, arguments), arguments
        elif (ball := f.ball(*balls)).is_finite():
            expected = defined_value(f, arguments)
            assert expected is not None, arguments
            assert_close(as_mpmath(ball), expected, arguments, 1e-22 + float(ball.rad()))


# From the value of what is large, to that of the argument in it.
INVERSES = {
    "z": lambda w: w,
    "-z": lambda w: -w,
    "1/z": lambda w: 1 / w,
    "-1/z": lambda w: -1 / w,
    "1/(1 - z)": lambda w: 1 - 1 / w,
}


def far_cases(f, rule):
    if not rule.large:
        return cases(f)
    phases = {rule.sector * share for share in (-1, -0.5, 0, 0.5, 1)}
    large = [r * mp.expjpi(phase) for r in (4.125, 11.375, 30.25) for phase in sorted(phases)]
    if f.name == "harmonic":
        return [(w, m) for w in large for m in (1, 2, 5)]
    if f.name == "bernoulli":
        return list(product((5, 6, 30), (0, 1)))
    if rule.large == "z/(1 + Abs(s))":
        return [(s, w * (1 + abs(s))) for (s,) in [*others(f), (12,)] for w in large]
    if rule.large in ("x", "x + k"):
        pairs = product(large, (3, -2, 0.75, 0.5 + 0.25j))
        return [(w, y) if rule.large == "x" else (y, w - y) for w, y in pairs]
    if rule.large == "k - x":
        return [(-3, 5), (-1, 8), *((x, w + x) for w in large for x in (2, -1.25, 0.5 + 0.25j))]
    if rule.large in INVERSES:
        return [(*rest, INVERSES[rule.large](w)) for rest in others(f) for w in large]
    by_name = {"s": lambda w, x: (w, 1), "n": lambda w, x: (w, x), "k - n": lambda w, x: (x, w + x)}
    return [by_name[rule.large](w, x) for w in large for x in (0.75, -1.25, 0.5 + 0.25j)]


@pytest.mark.parametrize(
    ("f", "rule"),
    [pytest.param(f, r, id=f"{f.name}-{k}") for f in RECORDS for k, r in enumerate(f.asymptotics)],
)
def test_an_asymptotic_form_is_within_its_bound_across_its_sector(f, rule):
    compared = 0
    for arguments, count in product(far_cases(f, rule), (1, 2, 5)):
        known = [fmpq(x) if isinstance(x, int) else None for x in arguments]
        if formulas := rule.terms(count, *known):
            try:
                main, *errors = (evaluate(f, text, arguments) for text in formulas)
            except (
                ValueError,
                ZeroDivisionError,
            ):  # at a pole of the formula, which then says nothing
                continue
            expected = call(f.name, *arguments)
            bound = sum(map(abs, errors)) + 1e-22 * abs(expected)
            assert abs(main - expected) <= bound, (arguments, count)
            compared += 1
    assert compared
