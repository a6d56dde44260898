"""Formulas as text, in variables with every kind of domain."""

from functools import cache

from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.models.definition import by_name, read_where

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
