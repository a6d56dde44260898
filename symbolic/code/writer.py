"""Writing a program in a language, with common subexpressions shared."""

import keyword
import re
from collections.abc import Iterable, Sequence
from itertools import count
from textwrap import wrap
from typing import Any

import numpy as np
import sympy as sp
from beltrami.symbolic.code.languages import C_WHOLE_POWER, LANGUAGES, Language
from beltrami.symbolic.code.program import Input, Loop, Program
from beltrami.symbolic.code.special import helper, lowered
from beltrami.symbolic.functions import FUNCTIONS
from beltrami.symbolic.language.printers import ascii_name
from sympy import Expr

from beltrami.errors import UnsupportedError

SUM, PRODUCT, ATOM = range(3)
# Names that mean something in one of the languages, or in the code that is written.
RESERVED = frozenset(
    """
    abs array auto begin break c cabs case cexp char cimag clog complex conj const cpow creal
    csqrt default do double else elseif end endif enum export extern false float floor function
    global goto im imag inline int let local long macro merge module mp next np otherwise out pi
    quote range real register repeat reshape restrict result short signed sizeof static step
    steps struct switch true typedef union unsigned until using void zero volatile Conj FALSE I
    Im Inf Int Mod NA NaN NULL Re TRUE gamma j0 j1 y0 y1 log_gamma dilogarithm legendre_function
    whole_power gamma_function angle carg Arg
    """.split()  # noqa: SIM905
).union(keyword.kwlist, LANGUAGES["c"].calls)


def identifier(name: str, taken: set[str]) -> str:
    """A name that all the languages accept, and that is not taken yet."""
    plain = re.sub(r"\W", "_", ascii_name(name))
    plain = plain if plain[:1].isalpha() else f"v{plain}"
    while plain in RESERVED or plain in taken:
        plain += "_"
    taken.add(plain)
    return plain


class _Function:
    def __init__(self, program: Program, language: Language, helpers: dict[str, str]) -> None:
        self.program, self.language, self.helpers = program, language, helpers
        self.taken: set[str] = set()
        self.names: dict[Expr, str] = {}
        self.lines: list[str] = []
        self.is_c, self.is_numpy = language is LANGUAGES["c"], language is LANGUAGES["numpy"]

    def text(self, *, public: bool) -> str:
        program, language = self.program, self.language
        name = identifier(program.name, self.taken) if public else program.name
        arguments = [identifier(x.name, self.taken) for x in program.inputs]
        for argument, x in zip(arguments, program.inputs, strict=True):
            self._unpack(argument, x.symbols)
        self._steps(program.steps, 1)
        shape = getattr(program.result, "shape", ())
        entries = np.array(program.result.tolist(), object).ravel() if shape else [program.result]
        values = [self._print(e) for e in self._shared(entries, 1)]
        values = [language.calls["re"].format(x) if program.real else x for x in values]
        if shape and self.is_c:
            self.lines += [f"    out[{k}] = {x};" for k, x in enumerate(values)]
        else:
            self.lines.append(
                "    " + language.finish.format(self._array(values, shape) if shape else values[0])
            )
        signature = self._c_signature(name, arguments, shape, public) if self.is_c else ""
        head = language.opening.format(
            name=name, arguments=", ".join(arguments), signature=signature
        )
        layout = (
            f" The result is written to out, with the shape {shape}, last index fastest."
            * bool(shape and self.is_c)
        )
        comment = [
            language.comment.format(x)
            for x in wrap(re.sub(r"\\|\?\?", "", program.comment) + layout, 96)
        ]
        return "\n".join([*comment, head, *self.lines, *filter(None, [language.end])])

    def _c_signature(
        self, name: str, arguments: Sequence[str], shape: Sequence[int], public: bool
    ) -> str:
        def declared(argument: str, x: Input) -> str:
            symbols = [x.symbols] if isinstance(x.symbols, sp.Symbol) else list(x.symbols)
            kind = "double" if all(s.is_real for s in symbols) else "double complex"
            return (
                f"{kind} {argument}"
                if isinstance(x.symbols, sp.Symbol)
                else f"const {kind} {argument}[{len(symbols)}]"
            )

        kind = "double" if self.program.real else "double complex"
        listed = list(map(declared, arguments, self.program.inputs))
        if shape:
            kind, listed = "void", [*listed, f"{kind} out[{np.prod(shape)}]"]
        return f"{'' if public else 'static '}{kind} {name}({', '.join(listed) or 'void'})"

    def _unpack(self, argument: str, symbols: Any) -> None:
        table = np.array(
            symbols.tolist() if getattr(symbols, "is_Matrix", False) else symbols, object
        )
        for k, (index, x) in enumerate(np.ndenumerate(table)):
            if x not in self.names:
                i, j = (*index, 0, 0)[:2]
                value = self.language.entry[table.ndim].format(
                    x=argument, i=i, j=j, I=i + 1, J=j + 1, k=k
                )
                self._assign(x, value, 1)

    def _assign(self, x: Expr, value: str, depth: int) -> None:
        declaration = "" if x in self.names else self.language.declare
        if x not in self.names:
            self.names[x] = identifier(x.name, self.taken)
        self.lines.append(
            "    " * depth + declaration + self.language.assign.format(self.names[x], value)
        )

    def _steps(self, steps: Iterable[tuple[Expr, Expr] | Loop], depth: int) -> None:
        for step in steps:
            if isinstance(step, Loop):
                self.lines.append(
                    "    " * depth + self.language.loop.format(self._print(step.count))
                )
                self._steps(step.steps, depth + 1)
                self.lines += ["    " * depth + self.language.end] * bool(self.language.end)
            else:
                self._assign(step[0], self._print(*self._shared([step[1]], depth)), depth)

    def _shared(self, expressions: Iterable[Expr], depth: int) -> list[Expr]:
        """Assign what occurs twice to a name of its own, unless it lies in a branch."""
        lowest = [self._lower(sp.sympify(e)) for e in expressions]
        if any(f.func.__name__ == "below" for e in lowest for f in e.atoms(sp.Function)):
            return lowest
        names = (sp.Dummy(f"t{k}") for k in count() if f"t{k}" not in self.taken)
        common, rest = sp.cse(lowest, names, order="none")
        for x, value in common:
            self._assign(x, self._print(value), depth)
        return list(rest)

    def _lower(self, e: Expr) -> Expr:
        def is_foreign(f: Expr) -> bool:
            name = type(f).__name__
            return (
                f.is_Function or isinstance(f, sp.Max | sp.Min)
            ) and name not in self.language.calls

        def simpler(f: Expr) -> Expr:
            if f.is_number:
                return f
            other = lowered(f)
            return f if other is None else self._lower(other)

        return e.replace(is_foreign, simpler)

    def _array(self, values: list[str], shape: Sequence[int]) -> str:
        table = np.array(values, object).reshape(shape)
        if self.is_numpy:  # entries that are constants must take the batch shape too
            values = [f"{x} + zero" for x in values]
            some = ", ".join([*list(self.names.values())[:30], "0"])
            self.lines.append(f"    zero = np.zeros(np.broadcast({some}).shape)")
        nested = str(table.tolist()).replace("'", "")
        return self.language.array.format(
            entries=", ".join(values),
            columns=", ".join(table.ravel("F")),
            shape=", ".join(map(str, shape)),
            nested=f"mp.matrix({nested})" if len(shape) == 2 else nested,
        )

    def _print(self, e: Expr, level: int = SUM) -> str:
        text, own = self._spell(sp.sympify(e))
        return text if own >= level else f"({text})"

    def _spell(self, e: Expr) -> tuple[str, int]:
        language, name = self.language, type(e).__name__
        if e in self.names:
            return self.names[e], ATOM
        if isinstance(e, sp.Tuple):
            return f"[{', '.join(map(self._print, e))}]", ATOM
        if e.is_Add:
            terms = sorted(e.as_ordered_terms(), key=lambda t: t.could_extract_minus_sign())
            return " + ".join(map(self._print, terms)).replace("+ -", "- "), SUM
        if (e.is_Mul or e.is_Rational) and e.as_coeff_Mul()[0] < 0:
            factor, rest = e.as_coeff_Mul()
            return "-" + self._print(
                rest if factor == -1 else sp.Mul(-factor, rest, evaluate=e.is_Rational), PRODUCT
            ), SUM
        if e.is_Integer:
            exact = language is LANGUAGES["mpmath"] or (e < 2**31 and not self.is_c)
            return str(e) if exact else f"{e}.0", ATOM
        if e.is_Rational:
            small = max(e.p, e.q) < 2**53 or language is LANGUAGES["mpmath"]
            return (
                (language.fraction.format(e.p, e.q), PRODUCT) if small else (repr(float(e)), ATOM)
            )
        constants = {
            sp.I: language.imaginary,
            sp.pi: language.pi,
            sp.E: language.calls["exp"].format(1),
        }
        if e in constants:
            return constants[e], ATOM
        if e.is_Mul or (e.is_Pow and e.exp.is_Rational and e.exp < 0):
            factors = sp.Mul.make_args(e)
            under = [f for f in factors if f.is_Pow and f.exp.is_Rational and f.exp < 0]
            over = [f for f in factors if f not in under] or [sp.S.One]
            above = "*".join(self._print(f, PRODUCT) for f in over)
            return "/".join([above, *(self._print(f.base**-f.exp, ATOM) for f in under)]), PRODUCT
        if e.is_Pow:
            return self._power(*e.args)
        if pattern := language.calls.get(name):
            return pattern.format(*self._arguments(e)), ATOM
        if e.is_number and e.is_real:
            return repr(float(e)), SUM
        if name not in self.helpers:
            self.helpers[name] = ""
            text = _Function(self._helper(name), language, self.helpers).text(public=False)
            del self.helpers[name]  # so that it comes after those that it calls
            self.helpers[name] = text
        return f"{name}({', '.join(map(self._print, e.args))})", ATOM

    def _arguments(self, f: Expr) -> list[str]:
        function = FUNCTIONS.get(type(f).__name__)
        if function and len(f.args) < len(function.arguments):
            return [*map(self._print, f.args), str(function.default)]
        if isinstance(f, sp.polygamma) and not (f.args[0].is_integer and f.args[0].is_nonnegative):
            raise UnsupportedError("polygamma can be written for whole orders only")
        cuts = function.cuts if function else ()
        may_be_on_cut = len(cuts) == 2 and (
            any(cut.slope.real for cut in cuts) or not f.args[0].is_real
        )
        if may_be_on_cut and self.language is not LANGUAGES["mpmath"]:
            # Languages differ on a pair of cuts. A slight clockwise turn takes SymPy's side.
            z, size = (
                self._print(f.args[0], PRODUCT),
                self._print(sp.Abs(f.args[0], evaluate=False)),
            )
            turned = f"{z}*(1 - 1e-100*{self.language.imaginary})"
            return [self.language.calls["below"].format(1, size, turned, z)]
        return list(map(self._print, f.args))

    def _helper(self, name: str) -> Program:
        return helper(name, any_precision=self.language is LANGUAGES["mpmath"])

    def _power(self, base: Expr, exponent: Expr) -> tuple[str, int]:
        if exponent == sp.S.Half:
            return self.language.calls["sqrt"].format(self._print(base)), ATOM
        is_whole = exponent.is_integer and exponent.is_nonnegative
        if is_whole and self.is_c:
            self.helpers.setdefault("whole_power", C_WHOLE_POWER)
        pattern = self.language.whole_power if is_whole else self.language.power
        return pattern.format(self._print(base, ATOM), self._print(exponent, ATOM)), PRODUCT


def write(program: Program, language: Language) -> str:
    """A complete source file: the function, and the helpers that it calls."""
    helpers: dict[str, str] = {}
    main = _Function(program, language, helpers).text(public=True)
    parts = [main, *helpers.values()] if language.helpers_last else [*helpers.values(), main]
    return "\n\n".join(filter(None, [language.preamble, *parts]))
