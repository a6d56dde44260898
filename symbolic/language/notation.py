"""The tree's operators as SymPy objects, so that they can be mixed with SymPy's arithmetic.

They do nothing themselves: see `door`, where they become nodes.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import sympy as sp
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.printers import latex, text
from sympy import Expr
from sympy.printing.precedence import PRECEDENCE

omega = sp.Symbol("omega", real=True)


class Notation(Expr):  # type: ignore[misc]
    is_commutative = True
    # It may depend on variables that it does not show, so SymPy must never take it for a number.
    is_number = False

    def __new__(cls, *args: Any) -> Any:
        return Expr.__new__(cls, *(sp.sympify(a, strict=True) for a in args))

    def _latex(self, _: Any, exp: str | None = None) -> str:
        from beltrami.symbolic.language.door import from_sympy

        shown = latex(from_sympy(self))
        return rf"\left({shown}\right)^{{{exp}}}" if exp else shown


class D(Notation):
    """D(f, x): the derivative by a real x, or Wirtinger's by a complex x or its conjugate."""


class Along(Notation):
    """Along(f, Lambda(c, (a, x)), n): the vector field Σ a·∂/∂x, over c = 1…n, applied to f."""


class At(Notation):
    """At(f, Lambda(c, (x, value)), n): f with each x replaced, for c = 1…n, all at once."""


class Mean(Notation):
    """Mean(f): the mean of f over −π < ω < π."""


class Det(Notation):
    """Det(Lambda((i, j), entry), n): the determinant of an n × n matrix."""


class InverseAt(Notation):
    """InverseAt(Lambda((i, j), entry), n, a, b): row a and column b of the inverse matrix."""


class Pick(Notation):
    """Pick(k, first, second, …): the k-th of the options, counting from 1."""


class When(Notation):
    """When(condition, a, b): a if a condition on indices holds, and b otherwise.

    SymPy's `Piecewise` will not do: inside nested sums it is moved out past its own index.
    """


class Inert(Notation):
    """A tree inside a SymPy expression, where SymPy cannot see it and so cannot rewrite it."""

    precedence = PRECEDENCE["Add"]
    node: tree.Node

    def __new__(cls, node: tree.Node) -> Any:
        wrapper = Expr.__new__(cls)
        wrapper.node = node
        return wrapper

    def __getnewargs__(self) -> tuple[tree.Node]:
        return (self.node,)

    def _hashable_content(self) -> tuple[int]:
        return (id(self.node),)

    def _sympystr(self, _: Any) -> str:
        return text(self.node)


class Named(Notation):
    """A symbol of the papers: see `tree.Meaning`.

    A variable that a sum or integral around it binds must be among its arguments.
    """

    template: ClassVar[str]
    parameters: ClassVar[tuple[Expr, ...]] = ()
    body: ClassVar[Expr | None] = None
    options: ClassVar[Mapping[str, Any]] = {}

    @property
    def unfolded(self) -> Expr:
        """The definition at these arguments."""
        assert self.body is not None
        bound = self.body.atoms(sp.Sum, sp.Product, sp.Integral, sp.Lambda)
        inner = {x for e in bound for x in e.variables}
        captured = inner & set().union(*(a.free_symbols for a in self.args))
        renamed = {x: sp.Dummy(x.name, **x.assumptions0) for x in captured}
        return self.body.xreplace(renamed | dict(zip(self.parameters, self.args, strict=True)))

    def _sympystr(self, printer: Any) -> str:
        arguments = f"({printer.stringify(self.args, ', ')})" if self.args else ""
        return type(self).__name__ + arguments


def define(name: str, template: str, body: Callable[..., Any]) -> Any:
    """A named symbol. In the LaTeX `template`, #1 and #2 stand for its arguments.

    >>> square = define("square", "(#1)^2", lambda x: x * x)
    >>> square(omega), square(omega).unfolded
    (square(omega), omega**2)
    """
    parameters = tuple(sp.Dummy(x) for x in inspect.signature(body).parameters)
    value = sp.sympify(body(*parameters), strict=True)
    return type(name, (Named,), {"template": template, "parameters": parameters, "body": value})


def arbitrary(name: str, template: str) -> Any:
    """A family of unknown smooth functions of all variables, indexed by its arguments."""
    return type(name, (Named,), {"template": template})


def computed(name: str, template: str, code: Callable[..., Any], *, simulated: bool = False) -> Any:
    """A symbol for what `code` computes: an array, or a value with its (standard) error."""
    options = {"code": code, "simulated": simulated}
    return type(name, (Named,), {"template": template, "options": options})
