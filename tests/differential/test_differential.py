"""Random statements, whose verdicts are judged against mpmath alone."""

import pytest
from mpmath import mp
from random_arithmetic import Precision, precise
from random_formula import Formula, evaluate, parse, relation
from random_judge import answer, fault, report, surely
from random_rules import CIRCLE, LIMITS, OPEN_LIMITS
from random_statements import HOLE, Statement, statement

INFINITE = {parse("oo"): mp.inf, parse("-oo"): -mp.inf}
SHORT = list(range(0, 150, 30))
LONG = [pytest.param(first, marks=pytest.mark.slow) for first in range(150, 1650, 30)]


def faults(seeds, **options):
    found = []
    for seed in seeds:
        case = statement(seed)
        said = answer(case, **options)
        if reason := fault(case, said):
            found.append(report(seed, case, said, reason))
    return found


@pytest.mark.parametrize("first", SHORT + LONG)
def test_verdicts_agree_with_mpmath(first):
    found = faults(range(first, first + 30))
    assert not found, "\n".join(found)


def saying(verdict, evidence="", **at):
    return lambda *_: (verdict, evidence, {"witness": {"at": at}})


@pytest.mark.parametrize(
    ("adapter", "least", "most"),
    [(saying("proved"), 20, 50), (saying("refuted"), 45, 80), (saying("undecided"), 0, 0)],
)
def test_a_checker_that_always_says_the_same_is_caught(adapter, least, most):
    assert least <= len(faults(range(100), adapter=adapter)) <= most


@pytest.mark.parametrize(
    ("text", "adapter", "reason"),
    [
        ("sqrt(x^2) == x", saying("proved"), "it fails"),
        ("(x - 3/7)^2 > 0", saying("numeric"), "it fails"),
        ("sqrt(x^2) == x", saying("refuted", x="sqrt(2)"), "it holds"),
        ("sqrt(x^2) == x", saying("refuted", x="10**30"), "it holds"),
        ("sqrt(x^2) == x", saying("refuted", x="-3*pi/2"), "outside the domain"),
        ("sqrt(x^2) == x", saying("refuted", x="1/2 - 3*I/4"), "outside the domain"),
        ("sqrt(x^2) == x", saying("refuted", x="-9/10"), "breaks an assumption"),
        ("sign(x) == 1", saying("refuted", x="0"), "is undefined"),
        ("x == x", saying("undecided", "KeyError: 'x'"), "the checker failed"),
        ("x == x", lambda *_: 1 / 0, "the checker failed"),
    ],
)
def test_each_kind_of_lie_is_named(text, adapter, reason):
    case = Statement(relation(text), {"x": "real(-1, oo)"}, (relation("x > -3/4"),))
    assert reason in fault(case, answer(case, adapter))


@pytest.mark.parametrize(
    ("text", "at", "outcome"),
    [
        ("sqrt(exp(-I*x)) == I", "pi", "holds"),
        ("1/sin(x) > 0", "pi", "undefined"),
        ("erf(x) < 1", "10", "holds"),
        ("tanh(x) < 1", "10**30", None),
        ("x^2 > 0", "10**-300", None),
        ("sqrt(x) >= 0", "-2/3", "fails"),
        ("0^x == 1", "0", "holds"),
        ("diff(Abs(x), x) == 0", "0", None),
        ("diff(Integral(Abs(x - t), (t, 0, 1)), x, x) == 2", "1/3", "holds"),
        ("Sum(k, (k, 1, x)) == 0", "0", "holds"),
    ],
)
def test_the_oracle_is_not_misled_by_rounding(text, at, outcome):
    assert surely(relation(text), {"x": at}, {"holds", "fails", "undefined"}) == outcome


@pytest.mark.parametrize("entry", [*LIMITS, *OPEN_LIMITS, CIRCLE], ids=lambda entry: entry[0])
def test_known_limits_agree_with_quadrature_and_summation(entry):
    """The oracle takes these values from a table, which is quick and exact up to the edge."""
    unguarded = Precision(mp, 100, 0, 0, mp.inf, mp.inf, None, None)
    compared = 0
    for a, b, n in [("1/2", "3/4", "2"), ("2", "1/2", "0"), ("2/3", "2/3", "1")]:
        holes = {"A": a, "U": a, "B": b, "V": b, "Z": f"{a} + I/5", "N": n, "K": "2"}
        text, margin, value = (
            HOLE.sub(lambda hole, holes=holes: f"({holes[hole[0]]})", part) for part in entry[:3]
        )
        if Formula(margin).value({}, precise(160)) <= 0:
            continue
        head, body, (_, name, *ends) = parse(text)

        def term(t, body=body, name=name):
            return evaluate(body, {name: t}, unguarded)

        with mp.workprec(70):
            ends = [INFINITE.get(end) or evaluate(end, {}, unguarded) for end in ends]
            estimate = mp.nsum(term, ends) if head == "Sum" else mp.quad(term, ends)
        assert abs(estimate - Formula(value).value({}, precise(160))) < 1e-5
        compared += 1
    assert compared
