"""Random bounds that touch their function, put to the provers alone and judged by mpmath."""

from itertools import product
from random import Random

import mpmath as mp
import pytest
from beltrami.proofs.provers.analysis.arguments import arguments
from beltrami.symbolic.exact.setting import Setting
from formulas import own_claim

from beltrami.runtime.timer import at_most

# Each is analytic at 0, with rational Taylor coefficients.
FUNCTIONS = "exp(x) log(1+x) sin(x) cos(x) atan(x) tanh(x) sqrt(1+x) cosh(x) 1/(1+x) exp(-x**2)"
RANGES = [("0", "1"), ("0", "oo"), ("-1", "0"), ("-1", "1"), ("-1", "oo"), ("0", "7")]
NAMES = {name: getattr(mp, name) for name in dir(mp)} | {"oo": mp.inf}


def bound(seed):
    """A Taylor polynomial, whose last term may be slightly wrong."""
    rng = Random(seed)
    f, degree = rng.choice(FUNCTIONS.split()), rng.randrange(4)
    terms = mp.taylor(lambda x: eval(f, NAMES | {"x": x}), 0, degree)
    polynomial = " + ".join(f"({round(c * 48)})*x**{k}/48" for k, c in enumerate(terms))
    error = rng.choice(["", "", f" + x**{degree}/10**9", f" - x**{degree}/10**9"])
    return f"{f} {rng.choice(['<', '>', '<=', '>='])} {polynomial}{error}", *rng.choice(RANGES)


def points(low, high):
    near = [c + way * mp.mpf(10) ** -k for c, way, k in product((-1, 0, 1), (1, -1), range(14))]
    spread = [mp.mpf(k) / 8 for k in range(-8, 200)] + [mp.mpf(10) ** k for k in (2, 5, 12)]
    return [x for x in (*near, *spread) if eval(low, NAMES) < x < eval(high, NAMES)]


def fails(statement, x):
    """Far out, tanh x and 1 agree to any precision, so a tie counts only near 0."""
    weak = statement if abs(x) < 9 else statement.replace("< ", "<= ").replace("> ", ">= ")
    return not eval(weak, NAMES | {"x": x})


def is_proved(statement, low, high):
    claim = own_claim(statement, {"x": f"real({low}, {high})"})
    with at_most(1):
        return bool(arguments(Setting(claim.where), *claim.statement))
    return False


@pytest.mark.slow
@pytest.mark.parametrize("first", [0, 60])
def test_no_false_bound_is_proved(first):
    with mp.workdps(120):
        cases = [bound(seed) for seed in range(first, first + 60)]
        proved = [case for case in cases if is_proved(*case)]
        assert len(proved) >= 8
        assert not [(s, x) for s, *ends in proved for x in points(*ends) if fails(s, x)]
