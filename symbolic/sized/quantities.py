"""The quantities of the catalogue in claims, by the closed forms of the exact layer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import sympy as sp
from beltrami.proofs.catalogue import CATALOGUE
from beltrami.proofs.catalogue.quantity import Argument
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.forms import Quantity
from beltrami.symbolic.language.shapes import described, normal, require_number, shape
from beltrami.symbolic.language.tree import ONE, Add, Node, Number, Symbol, substituted
from beltrami.symbolic.sized.matrices import Matrix, table

from beltrami.errors import BeltramiError, UnsupportedError

# Beyond this size, the closed forms grow too long.
MAX_SIZE = 6


def _arguments(name: str) -> list[Argument]:
    return [a for a in CATALOGUE[name].arguments if a.kind not in ("flag", "word")]


def _quantity(name: str, *given: Node) -> Node:
    wanted = _arguments(name)
    if not sum(not a.optional for a in wanted) <= len(given) <= len(wanted):
        raise BeltramiError(f"write {name}({', '.join(a.name for a in wanted)})")
    for a, x in zip(wanted, given, strict=False):
        if not a.axes:
            require_number(x, f"the {a.name} of {name}")
        elif shape(x).columns is not (ONE if a.axes == 1 else shape(x).rows):
            form = "a vector" if a.axes == 1 else "a square matrix"
            raise BeltramiError(f"the {a.name} of {name} must be {form}, but {described(x)}")
    # A vector or matrix of results has one row for each root or coefficient.
    axes = CATALOGUE[name].result_axes
    order = normal(Add(tuple(shape(x).rows for x in given))) if axes else ONE
    return Quantity(name, given, False, order, order if axes == 2 else ONE)


FUNCTIONS: dict[str, Callable[..., Node]] = {name: partial(_quantity, name) for name in CATALOGUE}


def value(name: str, given: Sequence[Matrix]) -> Matrix:
    """SymPy sees only plain symbols and numbers, for which the arguments are put in afterwards."""
    places: dict[Node, Node] = {}

    def stand_in(a: Argument, x: Node) -> Any:
        if isinstance(x, Number):
            return to_sympy(x)
        own = Symbol(f"{a.name}_{len(places)}", a.kind, (), -1)  # type: ignore[arg-type]
        places[own] = x
        return to_sympy(own)

    arguments = []
    for a, matrix in zip(_arguments(name), given, strict=False):
        if len(matrix) > MAX_SIZE:
            raise UnsupportedError(f"{name} is written out up to size {MAX_SIZE}")
        if a.axes < 2:
            # Entries that are written alike get one symbol, and so count as a repeated root.
            alike = {x: stand_in(a, x) for x in dict.fromkeys(matrix.flat)}
            listed = tuple(alike[x] for x in matrix.flat)
            arguments.append(listed if a.axes else listed[0])
            continue
        n = range(len(matrix))
        upper = {(i, j): stand_in(a, _mean(matrix[i, j], matrix[j, i])) for i in n for j in n[i:]}
        arguments.append(tuple(tuple(upper[min(i, j), max(i, j)] for j in n) for i in n))
    result = _closed_form(name, *arguments)
    return table(
        result.rows, result.cols, lambda i, j: substituted(from_sympy(result[i, j]), places)
    )


def _mean(x: Node, y: Node) -> Node:
    return x if x is y else (x + y) / 2


@lru_cache(maxsize=64)
def _closed_form(name: str, *arguments: Any) -> Any:
    result = CATALOGUE[name].symbolic(*arguments)
    return sp.Matrix([result] if isinstance(result, sp.Expr) and not result.is_Matrix else result)
