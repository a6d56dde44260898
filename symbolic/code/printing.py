"""Closed forms as people write them: 1 − z rather than −z + 1, and ξ₁ rather than xi[1]."""

from typing import Any

import sympy as sp
from beltrami.symbolic.language.printers import latex_name
from sympy import Expr
from sympy.printing.latex import LatexPrinter
from sympy.printing.pretty.pretty import PrettyPrinter
from sympy.printing.pretty.stringpict import prettyForm
from sympy.printing.str import StrPrinter


class _PlusFirst:
    """Start a sum with a term that has no minus sign, and with 1 in 1 − z."""

    def _as_ordered_terms(self, e: Expr, order: Any = None) -> list[Expr]:
        terms: list[Expr] = e.as_ordered_terms()
        if terms[0].could_extract_minus_sign():
            terms.sort(key=lambda t: (t.could_extract_minus_sign(), not t.is_Number))
        return terms


class _Text(_PlusFirst, StrPrinter):  # type: ignore[misc]
    def _print_Dummy(self, x: Expr) -> str:
        return str(x.name)

    def _print_Relational(self, r: Expr) -> str:
        return f"{self._print(r.lhs)} {r.rel_op} {self._print(r.rhs)}"


class _Latex(_PlusFirst, LatexPrinter):  # type: ignore[misc]
    def _print_Dummy(self, x: Expr) -> str:
        return str(self._print(sp.Symbol(x.name)))

    def _print_Symbol(self, x: Expr, style: str = "plain") -> str:
        return latex_name(x.name)


class _Unicode(_PlusFirst, PrettyPrinter):  # type: ignore[misc]
    def _print_conjugate(self, e: Expr) -> Any:
        """A bar over the letter, which keeps a product on one line."""
        if not e.args[0].is_Symbol:
            return super()._print_conjugate(e)
        name = str(self._print(e.args[0]))
        return prettyForm(name[0] + "\N{COMBINING MACRON}" + name[1:])


def text(e: Expr) -> str:
    """SymPy's notation.

    >>> text(1 / (1 - sp.Symbol("a") * sp.Symbol("b")))
    '1/(1 - a*b)'
    """
    return str(_Text().doprint(e))


def latex(e: Expr) -> str:
    return str(_Latex().doprint(e))


def unicode(e: Expr) -> str:
    return str(_Unicode({"use_unicode": True, "wrap_line": False}).doprint(e))
