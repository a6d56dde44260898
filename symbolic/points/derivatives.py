"""Derivatives of a tree, by the chain rule on the tree itself."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache

from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.forms import Subs
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import ONE, ZERO, Add, Call, Mul, Node, Number, Pow, call
from beltrami.symbolic.points.values import UnableError

# What an arbitrary function depends on.
EVERYTHING = tree.Constant("everything")


class Jet(Node):
    """An arbitrary function or a derivative of it. At one point, each may take any value."""

    name: str
    by: tuple[str, ...]

    @cached_property
    def free(self) -> frozenset[Node]:
        return frozenset([self, EVERYTHING])


class Slope(Node):
    """A derivative, with the formula that the chain rule gives for it, if there is one."""

    body: Node
    by: Node
    chain: Node | None


class Swapped(Node):
    """A derivative taken inside an integral or series, which is right if that is smooth."""

    original: tree.Over
    inside: tree.Over


class Differentiable(Node):
    """A node that knows its own derivative."""

    def derivative(self, z: Node) -> Node:
        raise NotImplementedError


def variable_of(by: Node) -> Node:
    return by.arguments[0] if isinstance(by, Call) else by


def barred(z: Node) -> Node:
    """The conjugate of a variable, or of a variable's conjugate."""
    if isinstance(z, Call):
        return z.arguments[0]
    kind = z.family.kind if isinstance(z, tree.Entry) else getattr(z, "kind", "")
    return call("conjugate", z) if kind == "complex" else z


def total(terms: Iterable[Node]) -> Node:
    kept = tuple(term for term in terms if term is not ZERO)
    return Add(kept) if len(kept) > 1 else kept[0] if kept else ZERO


def product(*factors: Node) -> Node:
    kept = tuple(factor for factor in factors if factor is not ONE)
    return ZERO if ZERO in kept else Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE


def slope(f: Node, z: Node) -> Slope:
    try:
        return Slope(f, z, derivative(f, z))
    except UnableError:
        return Slope(f, z, None)


def chained(f: Node) -> Node:
    """The tree with each derivative replaced by its formula, so that variables can be replaced."""
    done: dict[Node, Node] = {}

    def walk(node: Node) -> Node:
        if node not in done:
            is_indirect = isinstance(node, Slope | Subs)
            done[node] = walk(formula_of(node)) if is_indirect else node.map(walk)  # type: ignore[arg-type]
        return done[node]

    return walk(f)


def formula_of(node: Slope | Subs) -> Node:
    if isinstance(node, Subs):
        function = tree.Lambda(node.function.variables, chained(node.function.body))
        return tree.applied(function, *node.values)
    if node.chain is None:
        raise UnableError("the chain rule gives no formula for a derivative")
    return node.chain


@lru_cache(maxsize=1 << 17)
def derivative(f: Node, z: Node) -> Node:
    """∂f/∂z in Wirtinger's sense, wherever f and the result are both defined."""
    if variable_of(z) not in f.free and EVERYTHING not in f.free:
        return ZERO
    match f:
        case tree.Symbol() | tree.Entry():
            return ONE if f is z else ZERO
        case Jet(name, by):
            return Jet(name, tuple(sorted((*by, text(z)))))
        case Add(terms):
            return total(derivative(term, z) for term in terms)
        case Mul(parts):
            slopes = enumerate(derivative(part, z) for part in parts)
            return total(product(*parts[:k], d, *parts[k + 1 :]) for k, d in slopes)
        case Pow(base, exponent):
            return _of_power(base, exponent, z)
        case Call():
            return _of_function(f, z)
        case Slope() | Subs():
            return derivative(formula_of(f), z)
        case Differentiable():
            return f.derivative(z)
        case tree.When(conditions, then, otherwise):
            return tree.When(conditions, derivative(then, z), derivative(otherwise, z))
        case Swapped(original, inside):
            return _of_range(inside, z, original)
        case tree.Over():
            return _of_range(f, z, f)
    raise UnableError(f"no derivative of a {type(f).__name__} is known")


def squared_modulus(base: Node, exponent: Node) -> Node | None:
    """|u|²ⁿ as (u·ū)ⁿ, which has no kink."""
    is_even = isinstance(exponent, Number) and exponent.value.q == 1 and exponent.value.p % 2 == 0
    if not (is_even and isinstance(base, Call) and base.name == "Abs"):
        return None
    assert isinstance(exponent, Number)
    (u,) = base.arguments
    return Pow(u * call("conjugate", u), tree.number(exponent.value / 2))


def _of_power(base: Node, exponent: Node, z: Node) -> Node:
    if smooth := squared_modulus(base, exponent):
        return derivative(smooth, z)
    lower = tree.number(exponent.value - 1) if isinstance(exponent, Number) else exponent - 1
    by_base = product(exponent, Pow(base, lower), derivative(base, z))
    by_exponent = product(Pow(base, exponent), call("log", base), derivative(exponent, z))
    return total([by_base, by_exponent])


def _of_function(f: Call, z: Node) -> Node:
    function, u = record(f.name), f.arguments[0]
    if f.name == "conjugate":
        inner = derivative(u, barred(z))
        return inner if isinstance(inner, Number) else call("conjugate", inner)
    if f.name == "Abs":
        return product(derivative(u * call("conjugate", u), z), (f * 2) ** -1)
    if f.name == "log" and (parts := _log_in_parts(u)):
        return derivative(parts, z)
    if function.definition and not function.derivatives:
        return derivative(instance(f, function.definition), z)
    terms = []
    for name, argument in zip(function.arguments, f.arguments, strict=True):
        if (inner := derivative(argument, z)) is not ZERO:
            if name not in function.derivatives:
                raise UnableError(f"no derivative of {f.name} by {name} is known")
            terms.append(product(instance(f, function.derivatives[name]), inner))
    return total(terms)


def _log_in_parts(f: Node) -> Node | None:
    """log f up to a constant, so that a score is not 0/0 where f underflows."""
    match f:
        case Mul(factors):
            return Add(tuple(call("log", factor) for factor in factors))
        case Call("exp", (exponent,)):
            return exponent
        case Pow(base, exponent) if not squared_modulus(base, exponent):
            return exponent * call("log", base)
    return None


def _of_range(f: tree.Over, z: Node, original: tree.Over) -> Node:
    """Leibniz's rule for integrals and sums, and the product rule."""
    x, body, ends = f.variable, f.body, []
    if isinstance(f, tree.Integral):
        for end, sign in ((f.high, ONE), (f.low, tree.MINUS_ONE)):
            if (speed := derivative(end, z)) is not ZERO:
                if not (_is_real(f.low) and _is_real(f.high)):
                    raise UnableError("with a complex limit, the whole path moves")
                ends.append(product(sign, tree.substituted(chained(body), {x: end}), speed))
    elif variable_of(z) in f.low.free | f.high.free:
        raise UnableError("the limits of a sum have no derivative")
    if x is variable_of(z) or (inner := derivative(body, z)) is ZERO:
        return total(ends)
    is_product = isinstance(f, tree.Product)
    kind = tree.Sum if is_product else type(f)
    inside = kind(tree.Lambda((x,), inner / body if is_product else inner), f.low, f.high)
    swapped = Swapped(original, inside) if is_limit(f) else inside
    return total([f * swapped if is_product else swapped, *ends])


def _is_real(e: Node) -> bool:
    """Whether it is plainly real at all points."""
    match e:
        case tree.Symbol(_, kind) | tree.Entry(tree.Symbol(_, kind)):
            return kind != "complex"
        case Pow(base, exponent):
            return isinstance(exponent, Number) and exponent.denominator == 1 and _is_real(base)
        case Call(name, arguments):
            has_cut = record(name).cuts or record(name).composite
            return not has_cut and all(map(_is_real, arguments))
    return (
        isinstance(e, Add | Mul | Number | tree.Constant)
        and e is not tree.I
        and all(map(_is_real, e.parts))
    )


def is_limit(node: Node) -> bool:
    """Whether it is an integral, or a sum or product with no end."""
    if not isinstance(node, tree.Over):
        return False
    return isinstance(node, tree.Integral) or any(map(tree.infinite, (node.low, node.high)))
