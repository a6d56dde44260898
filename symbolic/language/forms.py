"""The nodes of the wider language: matrices, expectations, abbreviations and properties.

A sum, product or power of matrices is an ordinary `Add`, `Mul` or `Pow`, whose order is kept.
"""

from __future__ import annotations

from functools import cached_property
from typing import Literal

from beltrami.symbolic.language.tree import Lambda, Node

Kind = Literal["complex", "real", "integer"]


class Array(Node):
    """A variable that is a matrix, or a vector, which is one column.

    Its `structure` is the word that declares it, such as "spd".
    """

    name: str
    kind: Kind
    structure: str
    rows: Node
    columns: Node
    serial: int

    @cached_property
    def free(self) -> frozenset[Node]:
        return self.rows.free | self.columns.free | {self}

    @property
    def is_symmetric(self) -> bool:
        return self.structure in ("symmetric", "spd")

    @property
    def is_hermitian(self) -> bool:
        return self.structure in ("hermitian", "hpd")

    @property
    def is_definite(self) -> bool:
        return self.structure in ("spd", "hpd")

    @property
    def is_unitary(self) -> bool:
        return self.structure in ("orthogonal", "unitary")

    @property
    def is_constrained(self) -> bool:
        """Whether an equation ties its entries, so that none of them can vary alone."""
        return self.is_unitary or self.structure == "simplex"


class Unknown(Node):
    """A variable that is any smooth real function of real arguments."""

    name: str

    @cached_property
    def free(self) -> frozenset[Node]:
        return frozenset([self])


class Applied(Node):
    function: Unknown
    arguments: tuple[Node, ...]


class Operation(Node):
    """T, inv, det, tr, eye, ones, zeros, diag, kron or vec; or E, the expectation."""

    name: str
    arguments: tuple[Node, ...]


class Cell(Node):
    """An entry of a matrix or vector, counting from 1."""

    matrix: Node
    indices: tuple[Node, ...]


class Blocks(Node):
    """A matrix of numbers or of blocks, row by row. A 0 is a block of the size that fits."""

    entries: tuple[Node, ...]
    width: int

    @property
    def grid(self) -> list[tuple[Node, ...]]:
        starts = range(0, len(self.entries), self.width)
        return [self.entries[k : k + self.width] for k in starts]


class Table(Node):
    """The matrix with entry(i, j) in row i and column j."""

    rows: Node
    columns: Node
    entry: Lambda


class Repeated(Node):
    """The derivative of order `count`."""

    body: Node
    by: Node
    count: Node


class Subs(Node):
    """A function at these values, which are put in after its derivatives have been taken."""

    function: Lambda
    values: tuple[Node, ...]


class Short(Node):
    """An abbreviation, which is printed as it was written and means its `body`."""

    name: str
    arguments: tuple[Node, ...]
    body: Node

    @cached_property
    def free(self) -> frozenset[Node]:
        return self.body.free


# The abbreviations that are part of the language.
BUILT_IN = (".H", "Var", "Cov", "KroneckerDelta", "GoldenRatio")


class Quantity(Node):
    """A quantity of the catalogue, or of the claim's model, with the shape of its value."""

    name: str
    arguments: tuple[Node, ...]
    of_model: bool
    rows: Node
    columns: Node


class Order(Node):
    """O(size): something whose modulus is at most a constant times that of `size`."""

    size: Node
    variable: Node
    end: Node


class Asymptotic(Node):
    """An equation with O-terms, as its variable nears `end` from each of the `sides`."""

    equation: Lambda
    end: Node
    sides: tuple[int, ...]


class Predicate(Node):
    """A statement in words, such as converges(…); or And, Or or Not of conditions."""

    name: str
    arguments: tuple[Node, ...]


class Law(Node):
    name: str
    parameters: tuple[Node, ...]


# What the nodes above become at given sizes, where they are not plain numbers.


class Lowest(Node):
    """The least eigenvalue of a matrix, by rows. It is not real unless the matrix is Hermitian."""

    entries: tuple[Node, ...]


class Expected(Node):
    """So many nested integrals and sums, which have a value only if they converge absolutely."""

    body: Node
    count: int


class Property(Node):
    """1 where it holds, and 0 where it is shown not to."""


class Converges(Property):
    body: Node


class Bounded(Property):
    """Whether a function stays bounded near `end`: above it if `side` is 1, and below if −1."""

    function: Lambda
    end: Node
    side: int


def operation(name: str, *arguments: Node) -> Operation:
    return Operation(name, arguments)
