"""How claims name the quantities of their model, and what these are at given sizes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.forms import Quantity
from beltrami.symbolic.language.notation import Inert
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import described, require_number, shape
from beltrami.symbolic.language.tree import ONE, Node
from beltrami.symbolic.models.family import Family
from beltrami.symbolic.sized import matrices, quantities
from beltrami.symbolic.sized.matrices import Matrix

from beltrami.errors import BeltramiError, UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.models.model import Model

# The arguments and the convention of each quantity.
QUANTITIES = {
    "metric": ((), "Fisher's metric"),
    "jeffreys": ((), "the Jeffreys prior, sqrt|det g| over the coordinates"),
    "potential": ((), "a Kahler potential"),
    "laplacian": (("f",), "the Laplace-Beltrami operator, applied to f"),
    "gradient_norm": (("f",), "the squared length of the gradient of f"),
    "skewness": ((), "the tensor T"),
    "connection": (("alpha",), "the alpha-connection, with all indices down"),
    "ricci": ((), "the Ricci tensor"),
    "scalar_curvature": ((), "the scalar curvature, which is 2 on the unit sphere"),
    "kappa_prior": (("phi", "kappa"), "phi^(1 - kappa) times the Jeffreys prior"),
    "risk_gain": (("prior",), "N^2 times the asymptotic gain in risk over the Jeffreys prior"),
}
# In a claim, the indices of a tensor are parameters, which follow its other arguments.
_RANKS = {"metric": 2, "ricci": 2, "skewness": 3, "connection": 3}
_ARGUMENTS = {name: words for name, (words, _) in QUANTITIES.items()} | {"eigenvalue": ("f",)}


def functions(family: Family) -> dict[str, Callable[..., Node]]:
    return {name: partial(_quantity, family, name) for name in _ARGUMENTS}


def _without_model(name: str, *_: Node) -> Node:
    raise BeltramiError(f"{name} needs a [model]")


WITHOUT_MODEL = {
    name: partial(_without_model, name) for name in _ARGUMENTS if name not in quantities.FUNCTIONS
}


def _quantity(family: Family, name: str, *given: Node) -> Node:
    words, rank = _ARGUMENTS[name], _RANKS.get(name, 0)
    if rank == 2 and not given:
        return Quantity(name, (), True, family.dimension, family.dimension)
    if len(given) != len(words) + rank:
        if name in quantities.FUNCTIONS:
            return quantities.FUNCTIONS[name](*given)
        raise BeltramiError(
            f"write {name}({', '.join([*words, *'abc'[:rank]])})".removesuffix("()")
        )
    if rank != 2:
        for x in given:
            require_number(x, f"an argument of {name}")
        return Quantity(name, given, True, ONE, ONE)
    for x in given:
        if shape(x).columns is not ONE:
            raise BeltramiError(f"{name} takes parameters or vectors of them, but {described(x)}")
    return Quantity(name, given, True, *(shape(x).rows for x in given))


def value(model: Model, name: str, given: Sequence[Matrix], bound: Sequence[Node]) -> Matrix:
    """Under an integral, sum or limit over a parameter, it is taken at that variable."""
    own = {text(x): x for x in model.definition.where}
    shadowed = {x: own[text(x)] for x in bound if text(x) in own}
    if any(x in entry.free for x in shadowed.values() for a in given for entry in a.flat):
        raise UnsupportedError(f"{name} has a parameter both inside and outside of its range")
    plain = [matrices.each(partial(tree.substituted, values=shadowed), a) for a in given]
    result = _value(model, name, plain)
    if not shadowed:
        return result
    return matrices.each(partial(renamed, names={y: x for x, y in shadowed.items()}), result)


def renamed(e: Node, names: dict[Node, Node]) -> Node:
    """With other variables, also inside the definitions, which are written out for that."""

    @cache
    def opened(node: Node) -> Node:
        is_defined = isinstance(node, tree.Named) and node.meaning.formula
        return opened(node.unfolded) if is_defined else node.map(opened)  # type: ignore[attr-defined]

    return tree.substituted(opened(e), names)


def _value(model: Model, name: str, given: Sequence[Matrix]) -> Matrix:
    count, rank = len(_ARGUMENTS[name]), _RANKS.get(name, 0)
    arguments = [Inert(a.item()) for a in given[:count]]
    if name == "eigenvalue":
        return matrices.single(from_sympy(model.notation("laplacian", *arguments) / arguments[0]))
    if not rank:
        return matrices.single(from_sympy(model.notation(name, *arguments)))
    if not given and len(model.coordinates) > len(model.parameters) and not model.is_hermitian:
        raise BeltramiError(f"the metric is not Hermitian, so write {name}(a, b)")
    lists = [list(a.flat) for a in given[count:]] or [list(model.definition.parameters)] * 2
    places = [[_coordinate(model, name, x) for x in row] for row in lists]
    entries = [from_sympy(model.component(name, *arguments, *at)) for at in product(*places)]
    return np.array(entries, object).reshape(len(places[0]), -1)


def _coordinate(model: Model, name: str, x: Node) -> Any:
    if (z := to_sympy(x).doit()) not in model.coordinates:
        raise BeltramiError(f"{name} takes parameters or their conjugates, and not {text(x)}")
    return z
