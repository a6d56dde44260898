"""Between SymPy and the tree. What the tree cannot represent is refused."""

from __future__ import annotations

from functools import cache, lru_cache, reduce
from typing import Any

import sympy as sp
from beltrami.symbolic.functions import NAMES, grouped, record
from beltrami.symbolic.language import notation, tree
from beltrami.symbolic.language.parser import CONSTANTS, function_of
from beltrami.symbolic.language.tree import Call, Lambda, Node, Number, Relation, Symbol
from sympy import Expr

from beltrami.errors import UnsupportedError

_CONSTANTS = {getattr(sp, name): node for name, node in CONSTANTS.items()}
_OVER = {sp.Integral: tree.Integral, sp.Sum: tree.Sum, sp.Product: tree.Product}
_SAME_FIELDS = {
    notation.D: tree.Derivative,
    notation.Along: tree.Along,
    notation.At: tree.At,
    notation.Mean: tree.Mean,
    notation.Det: tree.Det,
    notation.InverseAt: tree.InverseAt,
}
_KINDS: dict[str, dict[str, bool]] = {
    "complex": {},
    "real": {"real": True},
    "integer": {"integer": True},
}


def from_sympy(value: Any) -> Node:
    """The tree of a SymPy object, or of a number. A tree is left as it is."""
    return value if isinstance(value, Node) else _converted(sp.sympify(value, strict=True))


@lru_cache(maxsize=1 << 15, typed=True)
def _converted(e: Any) -> Node:
    if isinstance(e, notation.Inert):
        return e.node
    if isinstance(e, sp.Symbol):
        return _symbol(e)
    if isinstance(e, sp.Rational | sp.Float):
        ratio = sp.Rational(e)
        return Number(int(ratio.p), int(ratio.q))
    if e in _CONSTANTS or e is -sp.oo:
        return _CONSTANTS.get(e, -tree.INFINITY)
    if isinstance(e, sp.IndexedBase):
        label = e.label
        return _symbol(sp.Symbol(label.name, **(label.assumptions0 | e.assumptions0)))
    if type(e) in _OVER:
        return _over(e)
    if isinstance(e, notation.When):
        return _when(e.args[0], *map(_converted, e.args[1:]))
    if isinstance(e, sp.Piecewise) and e.args[-1].cond is sp.true:
        rest = _converted(e.args[-1].expr)
        for value, condition in reversed(e.args[:-1]):
            rest = _when(condition, _converted(value), rest)
        return rest
    if isinstance(e, sp.Lambda):
        return _bound(e.variables, _converted(e.expr))
    if isinstance(e, sp.Limit) and str(e.args[3]) != "+-":
        f, x, end, side = e.args
        return tree.Limit(_bound([x], _converted(f)), _converted(end), int(f"{side}1"))
    if isinstance(e, sp.Derivative) and all(n.is_Integer for _, n in e.variable_count):
        return reduce(tree.Derivative, map(_converted, e.variables), _converted(e.expr))
    if isinstance(e, sp.hyper):
        arguments = tuple(map(_converted, (*e.ap, *e.bq, e.argument)))
        return Call(f"hyper_{len(e.ap)}_{len(e.bq)}", arguments)
    if isinstance(e, sp.MatrixExpr | sp.MatrixBase) or (not e.args and not _is_named(e)):
        raise _refusal(e)
    return _operation(e, tuple(map(_converted, e.args)))


def _is_named(e: Any) -> bool:
    return isinstance(e, notation.Named)


def _operation(e: Any, parts: tuple[Any, ...]) -> Node:
    name = type(e).__name__
    if e.is_Add:  # which reads better with a plus sign first
        return tree.Add(tuple(sorted(parts, key=tree.is_negated)))
    if e.is_Mul:
        return tree.Mul(tuple(sorted(parts, key=lambda x: isinstance(x, tree.Over | tree.Mean))))
    if e.is_Pow:
        return tree.Pow(*parts)
    if isinstance(e, sp.Rel):
        return Relation(e.rel_op, *parts)
    if isinstance(e, sp.Indexed):
        return tree.Entry(parts[0], parts[1:])
    if isinstance(e, sp.Tuple) and len(parts) == 2:
        return tree.Pair(*parts)
    if isinstance(e, sp.KroneckerDelta) and len(parts) == 2:
        return tree.When((Relation("==", *parts),), tree.ONE, tree.ZERO)
    if isinstance(e, sp.UnevaluatedExpr):
        return parts[0]  # type: ignore[no-any-return]
    if isinstance(e, sp.Max | sp.Min):
        return reduce(lambda a, b: tree.call(name, a, b), parts)  # type: ignore[no-any-return]
    if isinstance(e, notation.Pick):
        return tree.Pick(parts[0], parts[1:])
    if _is_named(e):
        return tree.Named(meaning(type(e)), parts)
    if type(e) in _SAME_FIELDS:
        return _SAME_FIELDS[type(e)](*parts)  # type: ignore[no-any-return]
    if isinstance(e, sp.bernoulli) and len(parts) == 1:  # SymPy's numbers have B₁ = +1/2
        return tree.call(name, parts[0], tree.ONE)
    if isinstance(e, sp.Heaviside) and e.args[1] == sp.S.Half:
        return tree.call(name, parts[0])
    if name in NAMES and type(e) is getattr(sp, name, None):
        missing = len(NAMES[name].arguments) - len(parts)
        if missing == 0 or (missing == 1 and NAMES[name].default is not None):
            return function_of(name, parts)
    raise _refusal(e)


def _refusal(e: Any) -> UnsupportedError:
    return UnsupportedError(
        f"{str(e)[:60]} cannot be part of a statement: it is a {type(e).__name__}"
    )


@cache
def _plain(kind: str) -> dict[str, bool]:
    return dict(sp.Symbol("x", **_KINDS[kind]).assumptions0)


def _symbol(x: Expr) -> Symbol:
    if not x.is_commutative:
        raise UnsupportedError(f"{x} does not commute, and only numbers can be variables")
    if x.is_finite is False:
        raise UnsupportedError(f"{x} is infinite, and only numbers can be variables")
    kind: Any = "integer" if x.is_integer else "real" if x.is_real else "complex"
    facts = tuple(sorted(x.assumptions0.items() - _plain(kind).items()))
    return Symbol(x.name, kind, facts, getattr(x, "dummy_index", 0))


def _bound(variables: Any, body: Node) -> Lambda:
    symbols = tuple(map(_symbol, variables))
    if not body.free.isdisjoint(symbols):
        for node in tree.nodes(body):
            hidden = node.meaning.formula if isinstance(node, tree.Named) else None
            if hidden and (x := next((x for x in symbols if x in hidden.free), None)):
                raise UnsupportedError(f"{x.name} is bound, but a definition hides it")
    return Lambda(symbols, body)


def _over(e: Any) -> Node:
    node = _converted(e.function)
    for x, *ends in e.limits:
        if len(ends) != 2:
            raise UnsupportedError("an integral needs both its limits")
        node = _OVER[type(e)](_bound([x], node), *map(_converted, ends))
    return node


def _when(condition: Any, then: Node, otherwise: Node) -> Node:
    if condition in (sp.true, sp.false):
        return then if condition else otherwise
    if isinstance(condition, sp.Or):
        return reduce(lambda rest, part: _when(part, then, rest), condition.args, otherwise)
    tests = sp.And.make_args(condition)
    if not all(isinstance(test, sp.Rel) for test in tests):
        raise _refusal(condition)
    conditions: Any = tuple(map(_converted, sorted(tests, key=str)))
    return tree.When(conditions, then, otherwise)


def meaning(kind: Any) -> tree.Meaning:
    """What a class that `define` made stands for."""
    if "meaning" not in vars(kind):
        body = None if kind.body is None else _bound(kind.parameters, _converted(kind.body))
        kind.meaning = tree.Meaning(kind.__name__, kind.template, body, **kind.options)
    return kind.meaning  # type: ignore[no-any-return]


def to_sympy(node: Node) -> Expr:
    """A SymPy expression, for a formula that is handed out."""
    match node:
        case Number(p, q):
            return sp.Rational(p, q)
        case tree.Constant(name):
            return getattr(sp, name)
        case Symbol(name, kind, facts, serial):
            assumptions = _KINDS[kind] | dict(facts)
            if serial:
                return sp.Dummy(name, dummy_index=serial, **assumptions)
            return sp.Symbol(name, **assumptions)
        case tree.Entry(family, indices):
            return sp.IndexedBase(to_sympy(family))[tuple(map(to_sympy, indices))]
        case tree.Add(terms):
            return sp.Add(*map(to_sympy, terms))
        case tree.Mul(factors):
            return sp.Mul(*map(to_sympy, factors))
        case tree.Pow(base, exponent):
            return power(to_sympy(base), to_sympy(exponent))
        case Call(name, arguments):
            return function(name, *map(to_sympy, arguments))
        case tree.Over():
            kind = getattr(sp, type(node).__name__)
            return kind(to_sympy(node.body), tuple(map(to_sympy, (node.variable, *node.parts[1:]))))
    return notation.Inert(node)


def power(base: Expr, exponent: Expr) -> Expr:
    """SymPy may move a root past a reciprocal on the cut, and takes |z| for real too easily."""
    is_safe = exponent.is_Integer or base.is_Rational or base.is_Symbol or base.is_positive
    return sp.Pow(base, exponent, evaluate=bool(is_safe) and not isinstance(base, sp.Abs))


def function(name: str, *arguments: Expr) -> Expr:
    """A function of the table in SymPy, without those of its simplifications that can be wrong."""
    if name.startswith("hyper_regularized") or name in ("hyperu", "legenq"):  # SymPy has none
        return notation.Inert(Call(name, tuple(map(from_sympy, arguments))))
    if (p := grouped(name)) is not None:
        return sp.hyper(arguments[:p], arguments[p:-1], arguments[-1], evaluate=False)
    if name == "legendre":
        return legendre(*arguments)
    if name == "betainc_regularized":  # it takes no options, and simplifies nothing
        return sp.betainc_regularized(*arguments)
    if name == "sqrt":
        return power(arguments[0], sp.S.Half)
    if name in ("chebyshevt", "chebyshevu") and not arguments[0].is_integer:
        # As with Legendre's, SymPy would give these the parity of any degree.
        return notation.Inert(Call(name, tuple(map(from_sympy, arguments))))
    if arguments[-1] == record(name).default and name != "bernoulli":
        arguments = arguments[:-1]
    # It judges a number real by its first digits, and moves a bar inside a function on its cut.
    is_bar = name == "conjugate" and arguments[0].is_Atom
    return getattr(sp, name)(*arguments, evaluate=is_bar or name == "exp")


def legendre(degree: Expr, x: Expr) -> Expr:
    """The Legendre function ₂F₁(−ν, ν + 1; 1; (1 − x)/2). SymPy's has the parity of ν for any ν."""
    if degree.is_Integer and abs(degree) < 100:
        return sp.legendre(degree, x)
    return sp.hyper((-degree, degree + 1), (1,), (1 - x) / 2)
