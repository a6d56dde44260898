"""The table of functions. Adding a function adds one record, from which its tests are made."""

from beltrami.symbolic.functions import (
    elementary,
    factorials,
    gamma,
    incomplete,
    orthogonal,
    parts,
    special,
    steps,
    transcendents,
)
from beltrami.symbolic.functions.record import Function

_FAMILIES = (
    elementary,
    parts,
    steps,
    gamma,
    factorials,
    incomplete,
    special,
    orthogonal,
    transcendents,
)
FUNCTIONS: dict[str, Function] = {f.name: f for family in _FAMILIES for f in family.RECORDS}
# Those that are made of exponentials, logarithms and conjugates.
ELEMENTARY = {f.name for f in (*elementary.RECORDS, *parts.RECORDS)}
# Each way of writing a function's name.
NAMES = {name: f for f in FUNCTIONS.values() for name in (f.name, *f.aliases)}


def record(name: str) -> Function:
    """The record of a function. ₂F₁ is called hyper_2_1 or hyper_regularized_2_1, and so on."""
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    kind, p, q = name.rsplit("_", 2)
    return (special.hypergeometric if kind == "hyper" else special.regularized)(int(p), int(q))


def grouped(name: str) -> int | None:
    """For a hypergeometric function, the number of its upper parameters."""
    return None if name in FUNCTIONS else int(name.split("_")[-2])
