"""How the operators are written: those that bind a variable, take lists, or act on matrices."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

from beltrami.symbolic.language import forms, syntax, tree
from beltrami.symbolic.language.forms import Array, Operation, Predicate, Short, operation
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import (
    NUMBER,
    UNDEFINED,
    common,
    described,
    require_number,
    shape,
    size,
)
from beltrami.symbolic.language.tree import ONE, ZERO, Call, Lambda, Node, Relation, Symbol, When

from beltrami.errors import BeltramiError

if TYPE_CHECKING:
    from beltrami.symbolic.language.parser import Parser

MAX_ORDER = 60
Nodes = list[ast.expr]
_RANGES: dict[str, type[tree.Over]] = {
    "Integral": tree.Integral,
    "integrate": tree.Integral,
    "Sum": tree.Sum,
    "Product": tree.Product,
}
# The least and the greatest number of arguments.
_OPERATIONS = dict.fromkeys(("inv", "det", "tr", "vec", "eye", "E", "T"), (1, 1))
_OPERATIONS |= {"ones": (1, 2), "zeros": (1, 2), "kron": (2, 2), "diag": (1, 200)}
_ALIASES = {"trace": "tr", "transpose": "T", "inverse": "inv"}


def argument(parser: Parser, node: ast.expr) -> Node:
    """A formula, or a list in brackets, which is a vector or a matrix."""
    if (members := syntax.listed(node)) is None:
        return parser.build(node)
    rows = [syntax.listed(member) or [member] for member in members]
    if not rows or len(set(map(len, rows))) > 1:
        raise BeltramiError("the rows of a matrix must have one length, which is not 0")
    matrix = forms.Blocks(tuple(parser.build(x) for row in rows for x in row), len(rows[0]))
    shape(matrix)
    return matrix


def _kind(parser: Parser, name: str, *values: Node) -> forms.Kind:
    """A derivative by a bound variable that takes complex values is Wirtinger's."""
    about = tree.nodes(*values, parser.known(name) or ZERO)
    is_complex = any(e is tree.I or getattr(e, "kind", "") == "complex" for e in about)
    return "complex" if is_complex else "real"


def _over(parser: Parser, name: str, nodes: Nodes) -> Node:
    """An integral, sum or product. Its last limits are the outermost."""
    match nodes:
        case [first, *middle, ast.Tuple([ast.Name(variable), start, stop])]:
            over, low, high = _RANGES[name], parser.build(start), parser.build(stop)
            kind = _kind(parser, variable, low, high) if over is tree.Integral else "integer"
            x, inside = parser.binding(variable, kind)
            body = _over(inside, name, [first, *middle]) if middle else inside.build(first)
            return over(Lambda((x,), body), low, high)
    raise BeltramiError(f"write {name}(f, (x, low, high)), with both limits")


def _approaching(parser: Parser, name: str, end: Node) -> tuple[Symbol, Parser]:
    """A variable that is declared as an integer goes to infinity through the integers."""
    require_number(end, "the end of a limit")
    is_whole = getattr(parser.known(name), "kind", "") == "integer" and tree.infinite(end)
    return parser.binding(name, "integer" if is_whole else _kind(parser, name, end))


def _limit(parser: Parser, _: str, nodes: Nodes) -> Node:
    match nodes:
        case [body, ast.Name(name), place, *rest] if len(rest) < 2:
            end, side = parser.build(place), parser.build(rest[0]) if rest else ONE
            if side in (ONE, tree.MINUS_ONE):
                x, inside = _approaching(parser, name, end)
                return tree.Limit(Lambda((x,), inside.build(body)), end, 1 if side is ONE else -1)
    raise BeltramiError("write Limit(f, x, a), or Limit(f, x, a, -1) for a limit from below")


def _subs(parser: Parser, _: str, nodes: Nodes) -> Node:
    if len(nodes) == 3:
        names, places = (syntax.listed(node) or [node] for node in nodes[1:])
        words = {name.id for name in names if isinstance(name, ast.Name)}
        if len(words) == len(names) == len(places):
            values, variables, inside = tuple(map(parser.build, places)), [], parser
            for name, value in zip(map(ast.unparse, names), values, strict=True):
                x, inside = inside.binding(name, _like(parser, name, value))
                common([x, value], "in Subs")
                variables.append(x)
            return forms.Subs(Lambda(tuple(variables), inside.build(nodes[0])), values)
    raise BeltramiError("write Subs(f, x, value), or Subs(f, (x, y), (a, b))")


def _like(parser: Parser, name: str, value: Node) -> Any:
    declared = parser.known(name)
    if isinstance(declared, Array):
        return declared
    if shape(value) != NUMBER:
        return Array(name, _kind(parser, name, value), "matrix", *shape(value), 0)
    return "integer" if getattr(declared, "kind", "") == "integer" else _kind(parser, name, value)


def _is_variable(x: Node) -> bool:
    if isinstance(x, Short) or (isinstance(x, Call) and x.name == "conjugate"):
        return _is_variable(x.parts[-1])
    x = x.matrix if isinstance(x, forms.Cell) else x
    if isinstance(x, Array) and x.is_constrained:
        raise BeltramiError(f"the entries of {x.name} are tied, so there is no derivative by them")
    return isinstance(x, Symbol | Array) and x.kind != "integer"


def _derivative(parser: Parser, _: str, nodes: Nodes) -> Node:
    if len(nodes) > MAX_ORDER:
        raise BeltramiError(f"it is nested more than {MAX_ORDER} deep")
    usage = BeltramiError(
        "write diff(f, x, y, ...) or diff(f, (x, n)), with real or complex variables"
    )
    if len(nodes) < 2:
        raise usage
    result = parser.build(nodes[0])
    for node in nodes[1:]:
        by, *count = map(parser.build, syntax.listed(node) or [node])
        if not _is_variable(by) or len(count) > 1:
            raise usage
        if count:
            require_number(by, "the variable of a repeated derivative")
            _require_order(count[0])
        result = forms.Repeated(result, by, *count) if count else tree.Derivative(result, by)
        shape(result)
    return result


def _require_order(n: Node) -> None:
    is_bad = isinstance(n, tree.Number) and not (n.value.q == 1 and 0 <= n.value <= MAX_ORDER)
    if is_bad or any(getattr(x, "kind", "") != "integer" for x in n.free):
        raise BeltramiError(f"the order of a derivative must be an integer from 0 to {MAX_ORDER}")


def _hypergeometric(parser: Parser, name: str, nodes: Nodes) -> Node:
    match nodes:
        case [ast.Tuple(a) | ast.List(a), ast.Tuple(b) | ast.List(b), z]:
            return Call(f"{name}_{len(a)}_{len(b)}", tuple(map(parser.build, (*a, *b, z))))
    raise BeltramiError(f"write {name}([a, ...], [b, ...], z)")


def cases(test: Node, then: Node, otherwise: Node) -> Node:
    """`then` where a condition holds, which may be joined by And, Or and Not."""
    if isinstance(test, Relation):
        return When((test,), then, otherwise)
    assert isinstance(test, Predicate)
    if test.name == "Not":
        return cases(test.arguments[0], otherwise, then)
    last_first = reversed(test.arguments)
    if test.name == "Or":
        return reduce(lambda rest, part: cases(part, then, rest), last_first, otherwise)
    return reduce(lambda rest, part: cases(part, rest, otherwise), last_first, then)


def _piecewise(parser: Parser, _: str, nodes: Nodes) -> Node:
    if not 0 < len(nodes) < MAX_ORDER:
        raise BeltramiError(f"Piecewise takes from 1 to {MAX_ORDER} pairs (value, condition)")
    result: Node = UNDEFINED
    for node in reversed(nodes):
        match node:
            case ast.Tuple([value, ast.Name("True")]):
                result = parser.build(value)
            case ast.Tuple([value, condition]):
                tests: Any = tuple(parser.tests(condition))
                if all(isinstance(test, Relation) for test in tests):
                    result = When(tests, parser.build(value), result)
                else:
                    result = cases(Predicate("And", tests), parser.build(value), result)
            case _:
                raise BeltramiError("write Piecewise((value, condition), ..., (value, True))")
    return result


def _delta(parser: Parser, name: str, nodes: Nodes) -> Node:
    if len(nodes) != 2:
        raise BeltramiError(f"write {name}(i, j)")
    indices = tuple(map(parser.build, nodes))
    for k in indices:
        require_number(k, "an index")
    return Short(name, indices, When((Relation("==", *indices),), ONE, ZERO))


def _matrix(parser: Parser, _: str, nodes: Nodes) -> Node:
    match nodes:
        case [ast.List() | ast.Tuple() as rows]:
            return argument(parser, rows)
        case [n, k, ast.Call(ast.Name("Lambda"), [ast.Tuple([ast.Name(a), ast.Name(b)]), body])]:
            i, inside = parser.binding(a, "integer")
            j, inside = inside.binding(b, "integer")
            require_number(entry := inside.build(body), "an entry")
            return forms.Table(size(parser.build(n)), size(parser.build(k)), Lambda((i, j), entry))
    raise BeltramiError("write Matrix([[a, b], [c, d]]), or Matrix(n, k, Lambda((i, j), entry))")


def _operation(parser: Parser, name: str, nodes: Nodes) -> Node:
    least, most = _OPERATIONS[_ALIASES.get(name, name)]
    if not least <= len(nodes) <= most:
        raise BeltramiError(f"{name} has the wrong arguments")
    return Operation(_ALIASES.get(name, name), tuple(argument(parser, node) for node in nodes))


def _covariance(parser: Parser, name: str, nodes: Nodes) -> Node:
    """Cov(x, y) = E(x·y*) − E(x)·E(y)*, with y* the conjugate transpose."""
    arguments = tuple(map(parser.build, nodes))
    if not 1 <= len(arguments) <= (1 if name == "Var" else 2):
        raise BeltramiError("write Var(x), Cov(x) or Cov(x, y)")
    for x in arguments:
        if shape(x).columns is not ONE:
            raise BeltramiError(f"{name} takes numbers and vectors, but {described(x)}: use vec")
    x, y = arguments[0], tree.call("conjugate", operation("T", arguments[-1]))
    return Short(name, arguments, operation("E", x * y) - operation("E", x) * operation("E", y))


def _order(parser: Parser, _: str, nodes: Nodes) -> Node:
    match nodes:
        case [body, ast.Tuple([ast.Name(name), end])] if "O" in parser.bound:
            require_number(bound := parser.build(body), "the argument of O")
            return forms.Order(bound, parser.bound.get(name, ZERO), parser.build(end))
    raise BeltramiError("write O(g, (x, a)), in the statement of an equation")


FORMS: dict[str, Callable[[Parser, str, Nodes], Node]] = {
    **dict.fromkeys(_RANGES, _over),
    **dict.fromkeys({*_OPERATIONS, *_ALIASES} - {"T"}, _operation),
    **dict.fromkeys(("diff", "Derivative"), _derivative),
    **dict.fromkeys(("hyper", "hyper_regularized"), _hypergeometric),
    **dict.fromkeys(("Var", "Cov"), _covariance),
    "Limit": _limit,
    "Subs": _subs,
    "Piecewise": _piecewise,
    "KroneckerDelta": _delta,
    "Matrix": _matrix,
    "O": _order,
}
OF_MODELS = ("superharmonic", "is_kahler", "is_hermitian", "has_parallel_priors")
STATEMENTS = ("converges", "proportional", *OF_MODELS)


def statements(parser: Parser, node: ast.expr) -> list[Node]:
    name = node.id if isinstance(node, ast.Name) else syntax.called(node)
    if name in STATEMENTS:
        return [_in_words(name, tuple(map(parser.build, getattr(node, "args", ()))))]
    terms = (part for part in ast.walk(node) if syntax.called(part) == "O")
    match None if "O" in parser.lets else next(terms, None):
        case ast.Call(_, [_, ast.Tuple([ast.Name(variable), end])]):
            return _asymptotic(parser, node, variable, parser.build(end))
    return list(parser.links(node))


def _in_words(name: str, arguments: tuple[Node, ...]) -> Node:
    if name == "proportional":
        if len(arguments) < 3 or not all(isinstance(x, Symbol | Array) for x in arguments[2:]):
            raise BeltramiError("write proportional(f, g, x, ...), with the variables last")
    elif len(arguments) != (name in ("converges", "superharmonic")):
        raise BeltramiError(f"{name} has the wrong arguments")
    elif name == "converges":
        parts = tree.nodes(*arguments)
        if not any(isinstance(e, tree.Over) or getattr(e, "name", "") == "E" for e in parts):
            raise BeltramiError("converges takes an Integral, a Sum, a Product or an E")
    for x in arguments[:2] if name != "converges" else ():
        require_number(x, f"an argument of {name}")
    return Predicate(name, arguments)


def _asymptotic(parser: Parser, node: ast.expr, name: str, end: Node) -> list[Node]:
    """All of an equation with an O-term is in the scope of that term's variable."""
    x, inside = _approaching(parser, name, end)
    _, inside = inside.binding("O", "real")  # which marks where O may stand
    sides = (1,) if tree.infinite(end) else parser.sides(parser.known(name) or x, end)
    found: list[Node] = []
    for link in inside.links(node):
        orders = [e for e in tree.nodes(link) if isinstance(e, forms.Order)]
        if any(e.variable is not x or e.end is not end for e in orders):
            raise BeltramiError(f"all its O-terms must be for {name} near {text(end)}")
        count = sum(tree.has(side, forms.Order) for side in link.parts)
        if link.sign != "==" or count != 1:
            raise BeltramiError("O stands on one side of an equation")
        found.append(forms.Asymptotic(Lambda((x,), link), end, sides))
    return found
