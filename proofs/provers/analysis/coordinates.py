"""An inequality in real variables on intervals, for one that has complex variables or assumptions.

A complex variable is x + iy, or r·exp(iθ) with 0 as a case of its own. An angle arg(u) is any
number from −π to π. An assumption such as x > h gives x = h + s for a new s > 0. Each change covers
the domain, and perhaps more.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from beltrami.proofs.provers.analysis.boxes import at, replaced
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import INFINITY, PI, ZERO, I, Node, Relation, Symbol, call
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Disc, Integers, Reals, Where, domain_of
from beltrami.symbolic.points.values import NoValueError, UndefinedError

ANGLES = Reals(-PI, PI, closed=True)


class Case(NamedTuple):
    relation: Node
    where: Where

    def fresh(self, name: str, domain: Reals) -> tuple[Node, Case]:
        x = tree.fresh(Symbol(name, "real", (), 0), self.where)
        return x, Case(self.relation, {**self.where, x: domain})

    def put(self, images: dict[Node, Node]) -> Case:
        return Case(replaced(self.relation, images), self.where)

    @property
    def complex_variables(self) -> list[Node]:
        variables = sorted((z for z in self.relation.free if isinstance(z, Symbol)), key=repr)
        return [z for z in variables if isinstance(domain_of(z, self.where), Disc)]


def charts(relation: Relation, where: Where, assume: Sequence[Relation]) -> Iterator[list[Case]]:
    """Each list is enough."""
    case = Case(relation, where)
    if tree.has(relation, tree.Lambda | tree.Derivative):
        yield [case]
        return
    yield [_with_free_angles(_cartesian(case))]
    if len(case.complex_variables) == 1:
        yield _polar(case, *case.complex_variables)
    if (bounded := _with_slack(case, assume)) != case:
        yield [_with_free_angles(_cartesian(bounded))]


def _cartesian(case: Case) -> Case:
    for z in case.complex_variables:
        x, case = case.fresh("x", Reals())
        y, case = case.fresh("y", Reals())
        case = case.put({z: x + I * y})
    return case


def _polar(case: Case, z: Node) -> list[Case]:
    disc: Any = domain_of(z, case.where)
    centre = Case(at(case.relation, z, ZERO), case.where)
    r, case = case.fresh("r", Reals(ZERO, disc.radius))
    angle, case = case.fresh("theta", ANGLES)
    images = {
        call("Abs", z): r,
        call("arg", z): angle,
        call("log", z): call("log", r) + I * angle,
        z: r * (call("cos", angle) + I * call("sin", angle)),
    }
    return [
        _with_free_angles(case.put(images)),
        *([] if _is_undefined(centre.relation) else [centre]),
    ]


def _is_undefined(relation: Node) -> bool:
    try:
        for side in relation.parts if not relation.free else ():
            Balls()(side)
    except NoValueError as error:
        return isinstance(error, UndefinedError)
    return False


def _with_free_angles(case: Case) -> Case:
    """Only that of a polynomial is sure to be defined off a thin set."""
    for e in list(tree.nodes(case.relation)):
        if isinstance(e, tree.Call) and e.name == "arg" and _is_linear(*e.arguments):
            angle, case = case.fresh("theta", ANGLES)
            case = case.put({e: angle})
    return case


def _is_linear(u: Node) -> bool:
    """A sum of different variables, with the factor 1 or i."""
    terms = u.terms if isinstance(u, tree.Add) else (u,)
    is_plain = all(len(t.free) == 1 and t in (x, I * x, x * I) for t in terms for x in t.free)
    return is_plain and len(u.free) == len(terms)


def _with_slack(case: Case, assume: Sequence[Relation]) -> Case:
    for index in range(len(assume)):
        r: Any = assume[index]
        small, large = r.parts if "<" in r.sign else r.parts[::-1]
        for x, other, way in ((large, small, 1), (small, large, -1)):
            is_variable = isinstance(case.where.get(x), Reals | Integers) and x not in other.free
            if is_variable and r.sign not in ("==", "!=") and x in case.relation.free:
                s, case = case.fresh("s", Reals(ZERO, INFINITY, closed=not r.is_strict))
                case = case.put({x: other + s * way})
                assume = [at(later, x, other + s * way) for later in assume]  # type: ignore[misc]
                break
    return case
