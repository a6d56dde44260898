"""A function as a list of steps, in no language yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Expr


@dataclass(frozen=True)
class Input:
    """An argument: one symbol, a tuple of them, or a symmetric matrix of them."""

    name: str
    symbols: Any


@dataclass(frozen=True)
class Loop:
    """Do the steps in order, as many times as the real part of `count`, rounded down."""

    count: Expr
    steps: Sequence[tuple[Expr, Expr]]


@dataclass(frozen=True)
class Program:
    """Each step is a loop, or a symbol and the value that it takes."""

    name: str
    inputs: Sequence[Input]
    steps: Sequence[tuple[Expr, Expr] | Loop]
    result: Any
    comment: str = ""
    real: bool = False
