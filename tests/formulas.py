"""Formulas as text, in variables with every kind of domain, and their values at points."""

from functools import cache
from itertools import chain, islice

from beltrami.proofs.claims import files
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import NoValueError, truth
from beltrami.symbolic.reading import by_name, read_where

from beltrami.runtime.precision import working_precision

WHERE = read_where(
    {"a": "disc(1)", "b": "disc(1)", "c": "disc(11/10)", "d": "disc(1/2)", "z": "complex"}
    | {"x": "real", "y": "real", "p": "real(0, oo)", "q": "real(-oo, 0)", "r": "real(-oo, 1)"}
    | {"u": "real(0, 1)", "v": "real(-1, 1)", "w": "real(1, 3)", "s": "real(-3, 1/2)"}
    | {"e": "real(E, pi)", "n": "integer(0, oo)", "m": "integer(-1, 1)", "j": "integer(-oo, 2)"}
    | {"f": "disc(pi)"}
)
NAMES = by_name(WHERE)
read = cache(Parser(NAMES).expression)


def lines(text):
    return [part.strip() for line in text.splitlines() for part in line.split(";") if part.strip()]


def keyed(table):
    """A table by SymPy's symbols, as the engine takes it."""
    return {from_sympy(x): value for x, value in table.items()}


def unfolded(e):
    return Unfolder()(from_sympy(e))


def points(setting, *about, simple=0, random=0):
    """Round points of the domain, which lie on the cuts, and then generic ones."""
    space = setting.space(*map(unfolded, about))
    return list(chain(space.simple(simple), islice(space.random(), random)))


def value_at(e, point, bits=128, rule=None):
    """An enclosure, or None if there is no value."""
    try:
        with working_precision(bits):
            return Balls(point, rule).ball(unfolded(e))
    except NoValueError:
        return None


def counterexample(left, sign, right, candidates):
    for point in candidates:
        sides = value_at(left, point), value_at(right, point)
        with working_precision(128):
            if all(side is not None for side in sides) and truth(sign, *sides) is False:
                return point
    return None


def own_claim(statement, where, assume=(), model=None, seconds=60, **keys):
    """A user's claim, to be checked in this process."""
    keys |= {"where": where, "assume": assume}
    return files.read_all([], [statement], keys, model, seconds)["claim-1"]
