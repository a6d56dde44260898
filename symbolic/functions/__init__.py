"""The table of functions. Adding a function adds one record, from which its tests are made."""

from beltrami.symbolic.functions import elementary, gamma, parts, special
from beltrami.symbolic.functions.record import Function

FUNCTIONS = {
    f.name: f for f in (*elementary.RECORDS, *parts.RECORDS, *gamma.RECORDS, *special.RECORDS)
}
# Those that are made of exponentials, logarithms and conjugates.
ELEMENTARY = {f.name for f in (*elementary.RECORDS, *parts.RECORDS)}
# Each way of writing a function's name.
NAMES = {name: f for f in FUNCTIONS.values() for name in (f.name, *f.aliases)}


def record(name: str) -> Function:
    """The record of a function. ₂F₁ is called hyper_2_1, and so on."""
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    return special.hypergeometric(*map(int, name.split("_")[1:]))


def grouped(name: str) -> int | None:
    """For a hypergeometric function, the number of its upper parameters."""
    return None if name in FUNCTIONS else int(name.split("_")[1])
