"""Matrices of blocks, multiplied out block by block, and inverted by Schur's formula."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.forms import Array, Blocks, Operation, operation
from beltrami.symbolic.language.shapes import NUMBER, block_sizes, shape
from beltrami.symbolic.language.tree import ONE, ZERO, Add, Mul, Node, Relation

from beltrami.errors import UnsupportedError

Grid = list[list[Node]]
MISFIT = "no method for every size takes these blocks"


class Blockwise:
    """A pivot must be a matrix variable, or something that the statement itself inverts."""

    def __init__(self, statement: Node) -> None:
        inverses = (
            e for e in tree.nodes(statement) if isinstance(e, Operation) and e.name == "inv"
        )
        self.inverted = {e.arguments[0] for e in inverses}

    def relations(self, r: Relation) -> list[Relation]:
        left, right = self._alike(r.parts)
        pairs = zip(left, right, strict=True)
        return [Relation(r.sign, a, b) for x, y in pairs for a, b in zip(x, y, strict=True)]

    def _whole(self, e: Node) -> Node:
        (first, *rest), *others = self(e)
        if rest or others:
            raise UnsupportedError(MISFIT)
        return first

    def __call__(self, e: Node) -> Grid:
        if not tree.has(e, Blocks):
            return [[e]]
        match e:
            case Blocks():
                heights, widths = block_sizes(e)
                return [
                    [
                        _zero(h, w) if x is ZERO else self._whole(x)
                        for x, w in zip(row, widths, strict=True)
                    ]
                    for row, h in zip(e.grid, heights, strict=True)
                ]
            case forms.Short():
                return self(e.body)
            case Add(terms):
                rows = zip(*self._alike(terms), strict=True)
                return [[Add(blocks) for blocks in zip(*row, strict=True)] for row in rows]
            case Mul(factors):
                return reduce(_times, map(self, factors))
            case Operation("T", (a,)):
                return [
                    [operation("T", x) for x in column] for column in zip(*self(a), strict=True)
                ]
            case tree.Call("conjugate", (a,)):
                return [[tree.call("conjugate", x) for x in row] for row in self(a)]
            case Operation("tr", (a,)):
                return [[Add(tuple(operation("tr", x) for x in _diagonal(self(a))))]]
            case Operation("det" | "inv", (a,)) if len(grid := self(a)) > 1:
                return self._by_schur(e.name, grid)
        return [[e.map(self._whole)]]

    def _alike(self, parts: Sequence[Node]) -> list[Grid]:
        """Zero and the identity are cut as the others are."""
        grids = list(map(self, parts))
        model = max(grids, key=lambda grid: len(grid) * len(grid[0]))

        def fitted(part: Node, grid: Grid) -> Grid:
            is_identity = isinstance(part, Operation) and part.name == "eye"
            if part is ZERO or (is_identity and _diagonal(model)):
                return [
                    [
                        operation("eye", shape(x).rows)
                        if is_identity and i == j
                        else _zero(*shape(x))
                        for j, x in enumerate(row)
                    ]
                    for i, row in enumerate(model)
                ]
            if _shapes(grid) != _shapes(model):
                raise UnsupportedError(MISFIT)
            return grid

        return list(map(fitted, parts, grids))

    def _is_pivot(self, x: Node) -> bool:
        is_free = isinstance(x, Array | tree.Symbol) and x.kind != "integer"
        return (
            is_free
            or x in self.inverted
            or x is ONE
            or (getattr(x, "name", "") == "eye" and isinstance(x, Operation))
        )

    def _by_schur(self, name: str, grid: Grid) -> Grid:
        if len(_diagonal(grid)) != 2:
            raise UnsupportedError(MISFIT)
        (a, b), (c, d) = grid
        if (d in self.inverted and a not in self.inverted) or not self._is_pivot(a):
            if not self._is_pivot(d):
                raise UnsupportedError(MISFIT)
            (a, b), (c, d), order = (d, c), (b, a), -1
        else:
            order = 1
        inverse = operation("inv", a)
        right, left = inverse * b, c * inverse
        complement = d - left * b
        if name == "det":
            return [[operation("det", a) * operation("det", complement)]]
        corner = operation("inv", complement)
        blocks = [[inverse + right * corner * left, -(right * corner)], [-(corner * left), corner]]
        return [row[::order] for row in blocks[::order]]


def _zero(rows: Node, columns: Node) -> Node:
    return operation("zeros", rows, columns)


def _shapes(grid: Grid) -> list[list[object]]:
    return [list(map(shape, row)) for row in grid]


def _diagonal(grid: Grid) -> list[Node]:
    blocks = [row[k] for k, row in enumerate(grid) if len(row) == len(grid)]
    if len(blocks) < len(grid) or any(shape(x).rows is not shape(x).columns for x in blocks):
        raise UnsupportedError(MISFIT)
    return blocks


def _times(a: Grid, b: Grid) -> Grid:
    if [[NUMBER]] in (_shapes(a), _shapes(b)):
        is_left = _shapes(a) == [[NUMBER]]
        return [[(a if is_left else b)[0][0] * x for x in row] for row in (b if is_left else a)]
    if [shape(x).columns for x in a[0]] != [shape(row[0]).rows for row in b]:
        raise UnsupportedError(MISFIT)
    columns = list(zip(*b, strict=True))
    return [
        [Add(tuple(x * y for x, y in zip(row, column, strict=True))) for column in columns]
        for row in a
    ]
