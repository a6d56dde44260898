"""The quantities of a model for all of its sizes, as sums over indices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from beltrami.symbolic.indexed.lowering import Indices, Lowering, layout
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Derivative, Lambda, Node, call, number
from beltrami.symbolic.models.family import Family
from beltrami.symbolic.points.domains import Integers, Reals
from beltrami.symbolic.sized.variables import over

from beltrami.errors import UnsupportedError


class General:
    """`zeros` collects what must vanish for the formulas that were used: that it is Kähler."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self.zeros: list[tuple[Indices, Node]] = []
        self.vector: Any = family.parameters[0]

    def __call__(self, lower: Lowering, e: forms.Quantity, place: Indices) -> Node:
        self.lower = lower
        if e.name == "metric" and e.arguments:
            count = len(layout(e).rows)
            a, b = lower(e.arguments[0], place[:count]), lower(e.arguments[1], place[count:])
            return self._moment(a, call("conjugate", b))
        self._require_one_vector()
        arguments = list(map(lower, e.arguments))
        formulas: dict[str, Callable[..., Node]] = {
            "metric": lambda: self._metric(*place),
            "jeffreys": self._jeffreys,
            "laplacian": self._laplacian,
            "gradient_norm": self._gradient_norm,
            "eigenvalue": lambda f: self._laplacian(f) / f,
            "kappa_prior": lambda phi, kappa: phi ** (number(1) - kappa) * self._jeffreys(),
            "risk_gain": lambda prior: self._risk_gain(prior / self._jeffreys()),
        }
        if e.name not in formulas:
            raise UnsupportedError(f"no method for every size takes {e.name}")
        return formulas[e.name](*arguments)

    def _require_one_vector(self) -> None:
        is_vector = getattr(self.vector, "structure", "") == "vector" and layout(self.vector).rows
        if len(self.family.parameters) > 1 or not is_vector:
            raise UnsupportedError("the geometry for every size needs one vector of parameters")
        if self._is_complex and not self.zeros:
            i, j, k = indices = self.lower.indices((self.vector.rows,) * 3)
            torsion = self._d(self._metric(j, k), i) - self._d(self._metric(i, k), j)
            self.zeros.append((indices, torsion))
            if self.family.kind not in ("metric", "potential"):
                self.zeros.append((indices, self._moment(self._z(i), self._z(j))))

    @property
    def _is_complex(self) -> bool:
        return bool(self.vector.kind == "complex")

    def _z(self, i: Node) -> Node:
        return forms.Cell(self.vector, (i,))

    def _d(self, f: Node, i: Node) -> Node:
        return Derivative(f, self._z(i))

    def _dbar(self, f: Node, j: Node) -> Node:
        return Derivative(f, call("conjugate", self._z(j)))

    def _moment(self, a: Node, b: Node) -> Node:
        """g(∂/∂a, ∂/∂b), for entries of parameters or their conjugates."""
        family, kind = self.family, self.family.kind
        for x in (a, b):
            while isinstance(x, tree.Call):
                x = x.arguments[0]
            if getattr(x, "matrix", x) not in family.parameters or getattr(
                getattr(x, "matrix", x), "is_constrained", False
            ):
                raise UnsupportedError(f"{text(x)} is no free parameter")
        is_plain = all(isinstance(d, Reals | Integers) for _, d in family.sample)
        is_pure = kind == "potential" and self._is_complex and _bars(a) % 2 == _bars(b) % 2
        if kind == "metric" or is_pure or any(layout(family.formula)) or not is_plain:
            raise UnsupportedError("no method for every size takes this metric")
        formula = self.lower(family.formula)
        if kind == "potential":
            return Derivative(Derivative(formula, a), b)
        scores = Derivative(call("log", formula), a) * Derivative(call("log", formula), b)
        if kind == "density":
            return over(scores * formula, dict(family.sample))
        return tree.Mean(scores) / (1 if kind == "complex_spectrum" else 2)

    def _metric(self, i: Node, j: Node) -> Node:
        if self.family.kind != "metric":
            return self._moment(self._z(i), call("conjugate", self._z(j)))
        if layout(self.family.formula) != ((self.vector.rows,),) * 2:
            raise UnsupportedError("no method for every size takes this metric")
        return self.lower(self.family.formula, (i,), (j,))

    def _matrix(self) -> tuple[Lambda, Node]:
        i, j = self.lower.indices((self.vector.rows,) * 2)
        return Lambda((i, j), self._metric(i, j)), self.vector.rows

    def _jeffreys(self) -> Node:
        determinant = tree.Det(*self._matrix())
        return determinant if self._is_complex else call("sqrt", determinant)

    def _trace(self, tensor: Callable[[Node, Node], Node]) -> Node:
        """Σ g^(i j̄)·T(i, j), which is doubled if ds² = 2 Σ g dz dz̄."""
        matrix = self._matrix()

        def term(indices: Indices) -> Node:
            return tree.InverseAt(*matrix, *indices[::-1]) * tensor(*indices)

        return self.lower.summed((self.vector.rows,) * 2, term) * (1 + self._is_complex)

    def _gradient_norm(self, f: Node) -> Node:
        return self._trace(lambda i, j: self._d(f, i) * self._dbar(f, j))

    def _laplacian(self, f: Node) -> Node:
        if self._is_complex:
            return self._trace(lambda i, j: self._d(self._dbar(f, j), i))
        matrix = self._matrix()

        def term(indices: Indices) -> Node:
            i, j = indices
            flow = tree.InverseAt(*matrix, i, j) * self._d(f, j)
            return self._d(flow, i) + flow * self._d(call("log", tree.Det(*matrix)), i) / 2

        return self.lower.summed((self.vector.rows,) * 2, term)

    def _risk_gain(self, f: Node) -> Node:
        return self._gradient_norm(f) / (f**2 * 2) - self._laplacian(f) / f


def _bars(x: Node) -> int:
    return 1 + _bars(x.arguments[0]) if isinstance(x, tree.Call) else 0
