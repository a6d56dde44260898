"""What can be read off a formula without writing it out, and why that may fail."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.forms import Array
from beltrami.symbolic.language.shapes import NUMBER, shape
from beltrami.symbolic.language.tree import Node, Relation, number
from beltrami.symbolic.points.balls import rational
from beltrami.symbolic.points.values import truth

from beltrami.errors import BeltramiError, UnsupportedError


class NoSuchSizeError(BeltramiError):
    """The statement means nothing at these sizes, as when it names an entry that is not there."""


class TooLargeError(UnsupportedError):
    """It would take too long to write out."""


@lru_cache(maxsize=1 << 15)
def is_plain(e: Node) -> bool:
    """Whether it has none of the wider language."""
    is_wider = type(e).__module__ == forms.__name__
    return not is_wider and all(map(is_plain, e.parts))


def folded(e: Node) -> Node:
    """A number, if it is plainly a rational one."""
    if e.free or any(isinstance(x, tree.Constant | tree.Over) for x in tree.nodes(e)):
        return e
    return e if (value := rational(e)) is None else number(value)


def decided(conditions: Sequence[Relation]) -> bool | None:
    """Whether they all hold, if plain numbers show that."""
    answers = []
    for test in conditions:
        sides = [getattr(folded(side), "value", None) for side in test.parts]
        answers.append(None if None in sides else truth(test.sign, *sides))
    return False if False in answers else None if None in answers else True


@lru_cache(maxsize=4096)
def unaveraged(e: Node) -> frozenset[Node]:
    """The variables that it has outside of every expectation."""
    if isinstance(e, forms.Operation) and e.name == "E":
        return frozenset()
    if isinstance(e, forms.Short):
        return unaveraged(e.body)
    if isinstance(e, tree.Symbol | Array):
        return e.free
    return frozenset().union(*map(unaveraged, e.parts))


@lru_cache(maxsize=1 << 14)
def structural(e: Node) -> frozenset[Node]:
    """The variables that must have values before it can be written out."""
    own: Iterable[Node] = ()
    match e:
        case forms.Array() | forms.Table() | forms.Quantity():
            own = e.rows, e.columns
        case forms.Operation("eye" | "ones" | "zeros", own) | forms.Cell(_, own):
            pass
        case forms.Repeated(_, _, count):
            own = [count]
        case tree.Pow(base, exponent) if shape(base) != NUMBER:
            own = [exponent]
        case tree.Over() if e.variable in structural(e.body):
            own = e.low, e.high
        case forms.Short():
            return structural(e.body)
        case tree.Lambda(variables, body):
            return structural(body).difference(variables)
    return frozenset().union(*map(structural, e.parts), *(x.free for x in own))
