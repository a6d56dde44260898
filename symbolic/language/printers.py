"""Trees as text and as LaTeX, with every part where it was written."""

import re
import unicodedata
from collections.abc import Iterable

from beltrami.symbolic.functions import grouped, record
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.tree import Mul, Node, Number, Pow, is_negated
from sympy.printing.latex import translate

SUM, PRODUCT, POWER, ATOM = range(4)
Shown = tuple[str, int]

_CONSTANTS = {"I": "i", "pi": r"\pi", "E": "e", "oo": r"\infty", "EulerGamma": r"\gamma"}
_SIGNS = {"==": "=", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}
_OVER = {tree.Integral: r"\int", tree.Sum: r"\sum", tree.Product: r"\prod"}
_TEMPLATES = {
    ("metric", 2): r"g_{#1\overline{#2}}",
    ("laplacian", 1): r"\Delta\left(#1\right)",
    ("jeffreys", 0): r"\pi_J",
    ("det", 1): r"\det\left(#1\right)",
    ("eye", 1): "I_{#1}",
    ("kron", 2): r"\left(#1\right) \otimes \left(#2\right)",
    ("KroneckerDelta", 2): r"\delta_{#1#2}",
}
_RAISED = {"T": r"\top", ".H": "*", "inv": "-1"}


def ascii_name(name: str) -> str:
    """A name in ASCII.

    >>> ascii_name("ξ_1"), ascii_name("Λ"), ascii_name("é")
    ('xi_1', 'Lambda', 'u00e9')
    """

    def spelled(letter: str) -> str:
        words = unicodedata.name(letter, "").lower().replace("lamda", "lambda").split()
        if len(words) == 4 and words[0] == "greek":
            return words[3].title() if words[1] == "capital" else words[3]
        return f"u{ord(letter):04x}"

    return "".join(letter if letter.isascii() else spelled(letter) for letter in name)


def latex_name(name: str) -> str:
    r"""Any name, as LaTeX that compiles.

    >>> print(latex_name("ξ_1"), latex_name("u2"), latex_name("a__b"))
    \xi_{1} u_{2} \mathit{a\_\_b}
    """
    name = ascii_name(name)
    if parts := re.fullmatch(r"([A-Za-z]+)(?:_([A-Za-z0-9]+)|([0-9]+))?", name):
        stem, index = translate(parts[1]), parts[2] or parts[3]
        return f"{stem}_{{{translate(index)}}}" if index else str(stem)
    return r"\mathit{" + re.sub(r"[^A-Za-z0-9]", r"\\_", name) + "}"


def _without_sign(x: Node) -> Node:
    if isinstance(x, Number):
        return Number(-x.numerator, x.denominator)
    assert isinstance(x, Mul)
    first, *rest = _without_sign(x.factors[0]), *x.factors[1:]
    factors = rest if first is tree.ONE and rest else [first, *rest]
    return factors[0] if len(factors) == 1 else Mul(tuple(factors))


class _Text:
    brackets = "({})"

    def __call__(self, x: Node, level: int = SUM) -> str:
        shown, own = self.signed(x)
        return shown if own >= level else self.brackets.format(shown)

    def divisor(self, x: Node) -> Node | None:
        return x.base if isinstance(x, Pow) and x.exponent is tree.MINUS_ONE else None

    def listed(self, parts: Iterable[Node]) -> str:
        return ", ".join(map(self, parts))

    def signed(self, x: Node) -> Shown:
        if is_negated(x):
            rest = _without_sign(x)
            return "-" + self(rest, ATOM if is_negated(rest) else PRODUCT), SUM
        if isinstance(x, tree.Add):
            first, *others = x.terms
            return self(first) + "".join(map(self.further, others)), SUM
        if isinstance(x, Mul) or self.divisor(x):
            return self.product(x.factors if isinstance(x, Mul) else (x,))
        return self.other(x)

    def further(self, term: Node) -> str:
        return f" - {self(term)[1:]}" if is_negated(term) else f" + {self(term, PRODUCT)}"

    def product(self, factors: tuple[Node, ...]) -> Shown:
        shown = ""
        for x in factors:
            if divisor := self.divisor(x):
                shown = f"{shown or 1}/{self(divisor, POWER)}"
            else:
                shown = f"{shown}*{self(x, POWER)}" if shown else self(x, PRODUCT)
        return shown, PRODUCT

    def other(self, x: Node) -> Shown:
        match x:
            case Number(p, q):
                return (str(x.value), ATOM if q == 1 and p >= 0 else PRODUCT)
            case tree.Symbol(name) | tree.Constant(name) | forms.Array(name) | forms.Unknown(name):
                return name, ATOM
            case Pow(base, exponent):
                return f"{self(base, ATOM)}**{self(exponent, ATOM)}", POWER
            case tree.Relation(sign, left, right):
                return f"{self(left)} {sign} {self(right)}", SUM
            case tree.Entry(family, indices):
                return f"{family.name}[{self.listed(indices)}]", ATOM
            case tree.Call(name, arguments) if (n := grouped(name)) is not None:
                upper, lower = self.listed(arguments[:n]), self.listed(arguments[n:-1])
                head = name.rsplit("_", 2)[0]
                return f"{head}([{upper}], [{lower}], {self(arguments[-1])})", ATOM
            case tree.Call(name, _):
                return f"{name}({self.listed(_written(x))})", ATOM
            case tree.Over(_, low, high):
                limits = self.listed([x.variable, low, high])
                return f"{type(x).__name__}({self(x.body)}, ({limits}))", ATOM
            case tree.Limit(function, end, side):
                below = ", -1" if side < 0 and not tree.infinite(end) else ""
                return (
                    f"Limit({self.listed([function.body, *function.variables, end])}{below})",
                    ATOM,
                )
            case tree.Lambda(variables, body):
                return f"Lambda(({self.listed(variables)}), {self(body)})", ATOM
        return self.form(x)

    def form(self, x: Node) -> Shown:
        match x:
            case forms.Operation("T" as name, (matrix,)) | forms.Short(".H" as name, (matrix,)):
                return f"{self(matrix, ATOM)}.{name[-1]}", ATOM
            case forms.Cell(matrix, indices):
                return f"{self(matrix, ATOM)}[{self.listed(indices)}]", ATOM
            case forms.Blocks():
                return f"Matrix([{', '.join(f'[{self.listed(row)}]' for row in x.grid)}])", ATOM
            case forms.Repeated(body, by, count):
                return f"diff({self(body)}, ({self.listed([by, count])}))", ATOM
            case forms.Subs(tree.Lambda(variables, body), values):
                lists = [self.listed(row) for row in (variables, values)]
                places = lists if len(values) == 1 else [f"({row})" for row in lists]
                return f"Subs({self(body)}, {', '.join(places)})", ATOM
            case forms.Order(size, variable, end):
                return f"O({self(size)}, ({self.listed([variable, end])}))", ATOM
            case forms.Asymptotic(equation):
                return self.signed(equation.body)
            case tree.When(tests, then, otherwise):
                test = self.listed(tests) if len(tests) == 1 else f"And({self.listed(tests)})"
                return f"Piecewise(({self(then)}, {test}), ({self(otherwise)}, True))", ATOM
        head, arguments = _applied(x)
        return f"{head}({self.listed(arguments)})" if arguments else head, ATOM


def _applied(x: Node) -> tuple[str, tuple[Node, ...]]:
    """The name and the arguments of what is written as a function."""
    match x:
        case tree.Named(tree.Meaning(name), parts) | forms.Applied(forms.Unknown(name), parts):
            return name, parts
        case forms.Short(name, parts) | forms.Quantity(name, parts) | forms.Law(name, parts):
            return name, parts
        case forms.Operation(name, parts) | forms.Predicate(name, parts):
            return name, parts
    names = {tree.Derivative: "diff", tree.Pair: "", forms.Table: "Matrix"}
    return names.get(type(x), type(x).__name__), x.parts


def _written(x: tree.Call) -> tuple[Node, ...]:
    default = record(x.name).default
    is_default = default is not None and x.arguments[-1] is tree.number(default)
    return x.arguments[:-1] if is_default else x.arguments


class _Latex(_Text):
    brackets = r"\left({}\right)"

    def divisor(self, x: Node) -> Node | None:
        """A fraction takes any power whose exponent is a negative number."""
        if isinstance(x, Pow) and isinstance(x.exponent, Number) and is_negated(x.exponent):
            return super().divisor(x) or Pow(x.base, _without_sign(x.exponent))
        return None

    def product(self, factors: tuple[Node, ...]) -> Shown:
        above = [x for x in factors if not self.divisor(x)]
        below = [divisor for x in factors if (divisor := self.divisor(x))]
        if above and isinstance(first := above[0], Number) and first.denominator > 1:
            above[0] = tree.number(first.numerator)
            below.insert(0, tree.number(first.denominator))
        above = [x for x in above if x is not tree.ONE] or [tree.ONE]
        if below:
            return rf"\frac{{{self.row(above)}}}{{{self.row(below)}}}", PRODUCT
        return self.row(above) if len(above) > 1 else self(above[0], PRODUCT), PRODUCT

    def row(self, factors: list[Node]) -> str:
        if len(factors) == 1:
            return self(factors[0])
        shown = ""
        for k, x in enumerate(factors, 1):
            # An operator reaches to the end of its product.
            is_operator = isinstance(x, tree.Over | tree.Mean | tree.Limit | tree.Derivative)
            part = self(x, ATOM if is_operator and k < len(factors) else PRODUCT)
            shown += r" \cdot " if shown and part[0].isdigit() else " "
            shown += part
        return shown.strip()

    def filled(self, template: str, arguments: tuple[Node, ...]) -> str:
        return re.sub(r"#(\d+)", lambda k: f"{{{self(arguments[int(k[1]) - 1])}}}", template)

    def matrix(self, entry: tree.Lambda, size: Node) -> str:
        return (
            rf"\left[{self(entry.body)}\right]_{{{self.listed(entry.variables)} \le {self(size)}}}"
        )

    def other(self, x: Node) -> Shown:
        match x:
            case Number(p, q):
                return (str(x.value), ATOM) if q == 1 else (rf"\frac{{{p}}}{{{q}}}", PRODUCT)
            case tree.Constant(name):
                return _CONSTANTS.get(name, "G"), ATOM
            case tree.Symbol(name) | forms.Array(name) | forms.Unknown(name):
                return latex_name(name), ATOM
            case tree.Entry(family, indices):
                return f"{{{self(family)}}}_{{{self.listed(indices)}}}", ATOM
            case Pow(base, Number(1, 2)):
                return rf"\sqrt{{{self(base)}}}", POWER
            case Pow(base, exponent):
                return f"{{{self(base, ATOM)}}}^{{{self(exponent)}}}", POWER
            case tree.Relation(sign, left, right):
                return f"{self(left)} {_SIGNS.get(sign, sign)} {self(right)}", SUM
            case tree.Call(name, arguments):
                written, template = _written(x), record(name).latex
                if not template:
                    return rf"\operatorname{{{name}}}\left({self.listed(written)}\right)", ATOM
                template = template if written == arguments else template.replace(", #2", "")
                return self.filled(template, arguments), POWER if name == "exp" else ATOM
            case tree.Named(meaning, arguments):
                level = POWER if {*"^ "} & {*meaning.template} else ATOM
                return self.filled(meaning.template, arguments), level
            case tree.Over() | tree.Mean() | tree.Limit() | tree.Derivative() | tree.Along():
                return self.operator(x), PRODUCT
            case tree.At() | tree.Det() | tree.InverseAt() | tree.Pick() | tree.When():
                return self.operator(x), PRODUCT
        return self.form(x)

    def form(self, x: Node) -> Shown:
        match x:
            case forms.Cell(matrix, indices):
                return f"{{{self(matrix, ATOM)}}}_{{{self.listed(indices)}}}", ATOM
            case forms.Blocks():
                rows = r" \\ ".join(" & ".join(map(self, row)) for row in x.grid)
                return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", ATOM
            case forms.Table(_, _, entry):
                return rf"\left[{self(entry.body)}\right]_{{{self.listed(entry.variables)}}}", ATOM
            case forms.Repeated(body, by, count):
                return rf"\partial_{{{self(by)}}}^{{{self(count)}}} {self(body, POWER)}", PRODUCT
            case forms.Subs(tree.Lambda(variables, body), values):
                place = f"{self.listed(variables)} = {self.listed(values)}"
                return rf"\left[{self(body)}\right]_{{{place}}}", ATOM
            case forms.Order(size):
                return rf"O\left({self(size)}\right)", ATOM
            case forms.Asymptotic(tree.Lambda(variables, body), end):
                return rf"{self(body)} \quad ({self.listed(variables)} \to {self(end)})", SUM
        name, arguments = _applied(x)
        if name in _RAISED and (isinstance(x, forms.Operation) or name == ".H"):
            return f"{{{self(arguments[0], ATOM)}}}^{{{_RAISED[name]}}}", POWER
        if template := _TEMPLATES.get((name, len(arguments))):
            return self.filled(template, arguments), PRODUCT if name == "kron" else ATOM
        head = latex_name(name)
        head = rf"\operatorname{{{head}}}" if head.isalpha() and len(head) > 1 else head
        return rf"{head}\left({self.listed(arguments)}\right)" if arguments else head, ATOM

    def operator(self, x: Node) -> str:
        match x:
            case tree.Integral(_, low, high):
                body = self(x.body, PRODUCT)
                return rf"\int_{{{self(low)}}}^{{{self(high)}}} {body}\,d{self(x.variable)}"
            case tree.Over(_, low, high):
                limits = f"_{{{self(x.variable)}={self(low)}}}^{{{self(high)}}}"
                return f"{_OVER[type(x)]}{limits} {self(x.body, PRODUCT)}"
            case tree.Mean(body):
                return rf"\frac{{1}}{{2\pi}}\int_{{-\pi}}^{{\pi}} {self(body, PRODUCT)}\,d\omega"
            case tree.Limit(function, end, side):
                mark = "" if tree.infinite(end) else "^+" if side > 0 else "^-"
                approach = rf"{self.listed(function.variables)} \to {{{self(end)}}}{mark}"
                return rf"\lim_{{{approach}}} {self(function.body, PRODUCT)}"
            case tree.Derivative(body, by):
                level = PRODUCT if isinstance(body, tree.Derivative) else POWER
                return rf"\partial_{{{self(by)}}} {self(body, level)}"
            case tree.Along(body, tree.Lambda(index, tree.Pair(speed, by)), count):
                term = tree.Lambda(index, speed * tree.Derivative(body, by))
                return self(tree.Sum(term, tree.ONE, count))
            case tree.At(body, tree.Lambda(_, tree.Pair(variable, value))):
                return rf"\left[{self(body)}\right]_{{{self(variable)} = {self(value)}}}"
            case tree.Det(entry, size):
                return rf"\det{self.matrix(entry, size)}"
            case tree.InverseAt(entry, size, row, column):
                place = self.listed([row, column])
                return rf"\left({{{self.matrix(entry, size)}}}^{{-1}}\right)_{{{place}}}"
            case tree.Pick(index, options):
                return rf"\left({self.listed(options)}\right)_{{{self(index)}}}"
            case tree.When((tree.Relation("==", i, j),), tree.ONE, tree.ZERO):
                return rf"\delta_{{{self.listed([i, j])}}}"
        assert isinstance(x, tree.When)
        first = f"{self(x.then)} & {self.listed(x.conditions)}"
        cases = (
            rf"\begin{{cases}} {first} \\ {self(x.otherwise)} & \text{{otherwise}} \end{{cases}}"
        )
        return self.brackets.format(cases)


def text(x: Node) -> str:
    """The notation of claim files.

    >>> from beltrami.symbolic.language.parser import Parser
    >>> text(Parser({}).expression("pi/pi - (1 - 0.5)^2"))
    'pi/pi - (1 - 1/2)**2'
    """
    return _Text()(x)


def latex(x: Node) -> str:
    return _Latex()(x)
