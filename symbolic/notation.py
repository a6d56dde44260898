"""The operators in which statements are written. They are inert SymPy objects.

With SymPy's own `Sum`, `Product` and `Indexed`, they let a statement mention its size as a symbol,
so that the object that is displayed is the object that is checked.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

import sympy as sp
from beltrami.symbolic.algebra.functions import applied
from sympy import Expr
from sympy.printing.precedence import PRECEDENCE

omega = sp.Symbol("omega", real=True)


class Notation(Expr):  # type: ignore[misc]
    is_commutative = True
    # It may depend on variables that it does not show, so SymPy must never take it for a number.
    is_number = False

    def __new__(cls, *args: Any) -> Any:
        return Expr.__new__(cls, *(sp.sympify(a, strict=True) for a in args))


def _operand(printer: Any, f: Expr) -> str:
    return str(printer.parenthesize(f, PRECEDENCE["Mul"]))


class D(Notation):
    """D(f, x): the derivative by a real x, or Wirtinger's by a complex x or its conjugate."""

    precedence = PRECEDENCE["Mul"] + 1

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        f, x = self.args
        text = rf"\partial_{{{printer._print(x)}}} {_operand(printer, f)}"
        return _powered(rf"\left({text}\right)", exp)


class Along(Notation):
    """Along(f, Lambda(c, (a, x)), n): the vector field Σ a·∂/∂x, over c = 1…n, applied to f."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        f, field, n = self.args
        (c,), (a, x) = field.variables, field.expr
        return _powered(rf"\left({printer._print(sp.Sum(a * D(f, x), (c, 1, n)))}\right)", exp)


class At(Notation):
    """At(f, Lambda(c, (x, value)), n): f with each x replaced, for c = 1…n, all at once."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        f, (x, value) = printer._print(self.args[0]), map(printer._print, self.args[1].expr)
        return _powered(rf"\left[{f}\right]_{{{x} = {value}}}", exp)


class Mean(Notation):
    """Mean(f): the mean of f over −π < ω < π."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = (
            rf"\frac{{1}}{{2\pi}}\int_{{-\pi}}^{{\pi}} {_operand(printer, self.args[0])}\,d\omega"
        )
        return _powered(rf"\left({text}\right)", exp)


def _matrix(printer: Any, entry: Expr, n: Expr) -> str:
    i, j = (printer._print(index) for index in entry.variables)
    return rf"\left[{printer._print(entry.expr)}\right]_{{{i},{j} \le {printer._print(n)}}}"


class Det(Notation):
    """Det(Lambda((i, j), entry), n): the determinant of an n × n matrix."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = rf"\det{_matrix(printer, *self.args)}"
        return _powered(rf"\left({text}\right)", exp) if exp else text


class InverseAt(Notation):
    """InverseAt(Lambda((i, j), entry), n, a, b): row a and column b of the inverse matrix."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        entry, n, a, b = self.args
        place = printer._print(a) + "," + printer._print(b)
        return _powered(rf"\left({_matrix(printer, entry, n)}^{{-1}}\right)_{{{place}}}", exp)


class Pick(Notation):
    """Pick(k, first, second, …): the k-th of the options, counting from 1."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        k, *options = map(printer._print, self.args)
        return _powered(rf"\left({', '.join(options)}\right)_{{{k}}}", exp)


class Held(Notation):
    """What SymPy must leave as it is, such as a number, which it judges by its first digits."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = str(printer._print(self.args[0]))
        return _powered(rf"\left({text}\right)", exp) if exp else text

    def _sympystr(self, printer: Any) -> str:
        return str(printer.parenthesize(self.args[0], PRECEDENCE["Pow"]))


class When(Notation):
    """When(condition, a, b): a if a condition on indices holds, and b otherwise.

    SymPy's `Piecewise` will not do: inside nested sums it is moved out past its own index.
    """

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        condition, a, b = map(printer._print, self.args)
        cases = rf"\begin{{cases}} {a} & {condition} \\ {b} & \text{{otherwise}} \end{{cases}}"
        return _powered(rf"\left({cases}\right)", exp)


class Named(Notation):
    """A symbol of the papers, with its definition; or, with none, an arbitrary smooth function.

    A variable that a sum or integral around it binds must be among its arguments.
    """

    template: ClassVar[str]
    parameters: ClassVar[tuple[Expr, ...]]
    body: ClassVar[Expr | None]
    is_arbitrary: ClassVar[bool] = False

    @property
    def unfolded(self) -> Expr:
        """The definition at these arguments."""
        return _unfolded(self)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = self.template
        for k, argument in enumerate(self.args, 1):
            text = text.replace(f"#{k}", f"{{{printer._print(argument)}}}")
        return _powered(rf"\left({text}\right)" if exp and {*"^ "} & {*text} else text, exp)

    def _sympystr(self, printer: Any) -> str:
        arguments = f"({printer.stringify(self.args, ', ')})" if self.args else ""
        return type(self).__name__ + arguments


def _powered(text: str, exp: str | None) -> str:
    return rf"{{{text}}}^{{{exp}}}" if exp else text


def is_variable(x: Expr) -> bool:
    """Whether it is a symbol or an indexed entry, or the conjugate of one."""
    return isinstance(x.args[0] if isinstance(x, sp.conjugate) else x, sp.Symbol | sp.Indexed)


def substitute(body: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replace free symbols, renaming bound ones so that none is captured."""
    return _rename(body, values, lambda x, _: sp.Dummy(x.name, **x.assumptions0), 0)


@cache
def _standard(depth: int) -> Expr:
    return sp.Dummy(f"n{depth}")


def canonical(e: Expr) -> Expr:
    """The same object for all expressions that differ only in the names of bound variables."""
    return _rename(substitute(e, {}), {}, lambda _, depth: _standard(depth), 0)


def _rename(e: Expr, names: Mapping[Expr, Expr], fresh: Callable[..., Expr], depth: int) -> Expr:
    if not e.args or isinstance(e, sp.IndexedBase):
        return names.get(e, e)
    if isinstance(e, sp.Lambda):
        bound = {x: fresh(x, depth + k) for k, x in enumerate(e.variables)}
        body = _rename(e.expr, {**names, **bound}, fresh, depth + len(bound))
        return sp.Lambda(tuple(bound.values()), body)
    if isinstance(e, sp.Sum | sp.Product | sp.Integral):
        limits: list[tuple[Expr, ...]] = []
        for x, *ends in reversed(e.limits):
            limits.insert(0, (fresh(x, depth), *(_rename(n, names, fresh, depth) for n in ends)))
            names, depth = {**names, x: limits[0][0]}, depth + 1
        return e.func(_rename(e.function, names, fresh, depth), *limits)
    return rebuilt(e, [_rename(a, names, fresh, depth) for a in e.args])


def rebuilt(e: Expr, arguments: Sequence[Expr]) -> Expr:
    """The same operation on other arguments."""
    return e if tuple(arguments) == e.args else applied(e.func, *arguments)


def replaced(e: Expr, parts: Mapping[Expr, Expr]) -> Expr:
    """Put new parts for old ones, from the outside in."""
    return parts[e] if e in parts else rebuilt(e, [replaced(a, parts) for a in e.args])


def unheld(e: Expr) -> Expr:
    """Plain SymPy, for a formula that is only to be written out."""
    return unheld(e.args[0]) if isinstance(e, Held) else rebuilt(e, list(map(unheld, e.args)))


@cache
def _unfolded(node: Named) -> Expr:
    return substitute(node.body, dict(zip(node.parameters, node.args, strict=True)))


def definitions(expressions: Iterable[Expr]) -> list[Named]:
    """The named symbols that expressions rest on, each at its own parameters."""
    kinds: dict[type[Named], None] = {}
    queue = list(expressions)
    while queue:
        for node in sp.preorder_traversal(queue.pop(0)):
            if isinstance(node, Named) and node.body is not None and type(node) not in kinds:
                kinds[type(node)] = None
                queue.append(node.body)
    return [kind(*kind.parameters) for kind in kinds]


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
    return type(name, (Named,), {"template": template, "body": None, "is_arbitrary": True})
