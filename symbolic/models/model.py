"""A statistical model, and the geometry that follows from its definition."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import sympy as sp
from beltrami.proofs.claims.plans import Plan
from beltrami.symbolic.code import export
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.notation import Inert, Pick, define
from beltrami.symbolic.language.printers import latex, text
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.models import potentials, sanity
from beltrami.symbolic.models.definition import CONVENTIONS, Definition, read_definition
from beltrami.symbolic.models.geometry import Kahler, Riemannian
from beltrami.symbolic.reading import by_name, read_formula
from beltrami.symbolic.zero import decision
from sympy import Expr, conjugate

from beltrami.errors import BeltramiError, UnsupportedError, require_known

# The arguments and the convention of each quantity.
QUANTITIES = {
    "metric": ((), "Fisher's metric"),
    "jeffreys": ((), "the Jeffreys prior, sqrt|det g| over the coordinates"),
    "potential": ((), "a Kahler potential"),
    "laplacian": (("f",), "the Laplace-Beltrami operator, applied to f"),
    "gradient_norm": (("f",), "the squared length of the gradient of f"),
    "skewness": ((), "the tensor T"),
    "connection": (("alpha",), "the alpha-connection, with all indices down"),
    "ricci": ((), "the Ricci tensor"),
    "scalar_curvature": ((), "the scalar curvature, which is 2 on the unit sphere"),
    "kappa_prior": (("phi", "kappa"), "phi^(1 - kappa) times the Jeffreys prior"),
    "risk_gain": (("prior",), "N^2 times the asymptotic gain in risk over the Jeffreys prior"),
}


class Model:
    """A model, from exactly one of the keyword arguments that can define one.

    - `complex_spectrum` S(omega): g = (1/2π) ∫ ∂log S ∂log S dω. `real_spectrum` has 1/4π.
    - `density` of the variables in `sample`: g = E[∂log p ∂log p].
    - `potential` K: g(i, j) = ∂ᵢ∂̄ⱼK. `metric`: the matrix itself.

    Formulas are text or SymPy expressions, and `where` gives each parameter a domain. If all are
    complex and the metric is Hermitian, ds² = 2 Σ g(i, j) dzⁱ dz̄ʲ, and `metric` and `ricci` are
    those p × p matrices. Otherwise, and for tensors of rank 3, indices run over `coordinates`.

    >>> model = Model({"a": "disc(1)"}, complex_spectrum="1/Abs(1 - a*exp(-I*omega))^2")
    >>> model.metric[0, 0], model.is_kahler, model.eigenvalue("1 - Abs(a)^2")
    (1/(-a*conjugate(a) + 1), True, -2)
    """

    def __init__(
        self, where: Mapping[Any, Any], *, assume: Sequence[Any] = (), **formulas: Any
    ) -> None:
        self.definition = read_definition(where, assume, formulas)
        self.parameters = list(map(to_sympy, self.definition.where))
        self._complex = [x for x in self.parameters if not x.is_real]
        self._answers: dict[str, bool] = {}
        self.coordinates = [*self.parameters, *map(conjugate, self._complex)]

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.definition,)

    def _repr_latex_(self) -> str:
        kind = self.definition.kind.replace("_", " ")
        if isinstance(formula := self.definition.formula, Node):
            shown = latex(formula)
        else:
            rows = r" \\ ".join(" & ".join(map(latex, row)) for row in formula)
            shown = rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
        return rf"$\text{{{kind}}}\quad {shown}$"

    @cached_property
    def setting(self) -> Setting:
        """The domain. Asking for it first checks that the definition is that of a model."""
        setting = Setting(self.definition.where, self.definition.assume, for_model=True)
        sanity.check_definition(self.definition)
        sanity.check_metric(self.definition, self._full, self._mirror, setting)
        return setting

    @property
    def _mirror(self) -> list[int]:
        """For each coordinate, the index of its conjugate."""
        return [self.coordinates.index(conjugate(x)) + 1 for x in self.coordinates]

    @cached_property
    def _full(self) -> Riemannian:
        entry = self.definition.metric(self.coordinates)
        return Riemannian(lambda a: Pick(a, *self.coordinates), len(self.coordinates), entry)

    @cached_property
    def _hermitian(self) -> Kahler:
        p = len(self.parameters)
        return Kahler(
            lambda i: Pick(i, *self.parameters), p, lambda i, j: self._full.metric(i, p + j)
        )

    def _vanish(self, expressions: Sequence[Expr], question: str) -> bool:
        plan = Plan(for_model=True, trusting=True, is_light=True, setting=self.setting)
        for e in map(from_sympy, expressions):
            found = decision(e, self.setting.where, self.setting.assume, plan)
            if found.answer == "unknown":
                raise UnsupportedError(f"it is not decided whether {question}: {found.reason}")
            if found.answer == "nonzero":
                return False
        return True

    @cached_property
    def is_hermitian(self) -> bool:
        """Whether all parameters are complex, and the components g(∂ᵢ, ∂ⱼ) vanish."""
        p = range(1, len(self.parameters) + 1)
        pure = [self._full.metric(i, j) for i in p for j in p if i <= j]
        return self._complex == self.parameters and self._vanish(pure, "the metric is Hermitian")

    @cached_property
    def is_kahler(self) -> bool:
        """Whether the metric is Hermitian, with ∂ᵢg(j, k) = ∂ⱼg(i, k)."""
        p = range(1, len(self.parameters) + 1)
        if not self.is_hermitian:
            return False
        torsion = [self._hermitian.torsion(i, j, k) for i in p for j in p for k in p if i < j]
        return self._vanish(torsion, "the metric is Kähler")

    def _known(self, question: str) -> bool:
        """Whether a property is shown to hold. The general formulas are right either way."""
        if question not in self._answers:
            self._answers[question] = False
            with suppress(UnsupportedError):
                self._answers[question] = getattr(self, question)
        return self._answers[question]

    def expression(self, f: Any) -> Expr:
        """A function of the parameters. Text may also mention jeffreys, kappa and alpha."""
        return to_sympy(self._formula(f))

    def _formula(self, f: Any) -> Node:
        free = {name: tree.Symbol(name, "real", (), 0) for name in ("kappa", "alpha")}
        names = {"jeffreys": tree.Member("jeffreys", ()), **free}
        return self.bound(read_formula(f, names | by_name(self.definition.where), free=True))  # type: ignore[no-any-return]

    def _inert(self, f: Any) -> Expr:
        formula = self._formula(f)
        return to_sympy(formula) if isinstance(formula, tree.Number) else Inert(formula)

    def bound(self, e: Any) -> Any:
        """A tree, with this model's notation for each quantity that it names."""
        _ = self.setting
        if isinstance(e, tree.Lambda) and tree.has(e, tree.Member):
            name = e.variables[0].name
            if name in by_name(self.definition.where):
                raise UnsupportedError(
                    f"a quantity of the model cannot be integrated or summed over its parameter "
                    f"{name}: write its closed form there"
                )
        e = e.map(self.bound)
        if not isinstance(e, tree.Member):
            return e
        if e.name != "metric":
            return from_sympy(self.notation(e.name, *map(Inert, e.arguments)))
        for x in e.arguments:
            if to_sympy(x) not in self.coordinates:
                raise BeltramiError(
                    f"metric takes two parameters or their conjugates, and not {text(x)}"
                )
        return from_sympy(self.component(*map(to_sympy, e.arguments)))

    def component(self, x: Expr, y: Expr) -> Expr:
        """g(∂/∂x, ∂/∂ȳ), as notation."""
        a, b = (self.coordinates.index(z.doit()) for z in (x, y))
        return self._full.metric(a + 1, self._mirror[b])

    def notation(self, name: str, *arguments: Any) -> Any:
        """A quantity as inert notation, or nested lists of it."""
        require_known("quantity of a model", name, QUANTITIES)
        if len(arguments) != len(wanted := QUANTITIES[name][0]):
            raise BeltramiError(f"{name} takes {' and '.join(wanted) or 'no argument'}")
        _ = self.setting
        full, hermitian = self._full, self._known("is_hermitian")
        geometry = self._hermitian if self._known("is_kahler") else full
        n = range(1, len(self.coordinates) + 1)
        block = range(1, len(self.parameters) + 1) if hermitian else n
        shift = len(block) * hermitian
        if hermitian:
            jeffreys = self._hermitian.volume()
        else:
            jeffreys = sp.sqrt((-1) ** len(self._complex) * full.determinant())

        def cube(entry: Callable[..., Expr]) -> list[Any]:
            return [[[entry(a, b, c) for c in n] for b in n] for a in n]

        def connection(alpha: Expr, *abc: int) -> Expr:
            return full.christoffel(*abc) - (alpha * self._skewness(*abc) / 2 if alpha != 0 else 0)

        def risk_gain(prior: Expr) -> Expr:
            # −2Δ√f/√f for f = prior/jeffreys, written so that no root is taken.
            f = prior / jeffreys
            return full.gradient_norm(f) / (2 * f**2) - geometry.laplacian(f) / f

        def ricci(i: int, j: int) -> Expr:
            return geometry.ricci(i, j) if geometry is not full else full.ricci(i, shift + j)

        formulas: dict[str, Callable[..., Any]] = {
            "metric": lambda: [[full.metric(i, shift + j) for j in block] for i in block],
            "jeffreys": lambda: jeffreys,
            "potential": lambda: self.potential,
            "laplacian": geometry.laplacian,
            "gradient_norm": full.gradient_norm,
            "skewness": lambda: cube(self._skewness),
            "connection": lambda alpha: cube(partial(connection, alpha)),
            "ricci": lambda: [[ricci(i, j) for j in block] for i in block],
            "scalar_curvature": geometry.scalar_curvature,
            "kappa_prior": lambda phi, kappa: phi ** (1 - kappa) * jeffreys,
            "risk_gain": risk_gain,
        }
        return formulas[name](*arguments)

    @cached_property
    def _symmetric_skewness(self) -> Any:
        return define("T", "T_{#1#2#3}", self.definition.skewness(self.coordinates))

    def _skewness(self, *indices: Any) -> Expr:
        return self._symmetric_skewness(*sorted(indices, key=sp.default_sort_key))

    def _each(self, f: Callable[[Expr], Any], value: Any) -> Any:
        return [self._each(f, x) for x in value] if isinstance(value, list) else f(value)

    def derive(self, name: str, *arguments: Any) -> Any:
        """The closed form of a quantity. If none is found, the error says so; see `evaluate`."""
        notation = self.notation(name, *map(self._inert, arguments))
        if name in ("potential", "kappa_prior"):  # which are best left as they are written
            return notation if name == "potential" else self.kappa_prior(*arguments)
        try:
            value = self._each(self.setting.closed_form, notation)
        except UnsupportedError as error:
            raise UnsupportedError(
                f"no closed form was found for the {name.replace('_', ' ')}, since {error}. "
                "It can still be evaluated at a point"
            ) from None
        except ZeroDivisionError as error:
            raise BeltramiError(f"the {name.replace('_', ' ')} is undefined: {error}") from None
        if not isinstance(value, list):
            return value
        return sp.Array(value) if isinstance(value[0][0], list) else sp.Matrix(value)

    def export(self, name: str, *arguments: Any, to: str) -> str:
        """A closed form as text, or as a function of the parameters in the order of `where`."""
        value, (names, convention) = self.derive(name, *arguments), QUANTITIES[name]
        entries = sp.flatten(value.tolist()) if hasattr(value, "shape") else [value]
        notes = [f"{name}: {convention}.", CONVENTIONS[self.definition.kind]]
        notes += [f"{x} = {text(self._formula(f))}." for x, f in zip(names, arguments, strict=True)]
        if hasattr(value, "shape"):
            block = value.shape[0] < len(self.coordinates)
            notes.append(
                "Entry (i, j) has a bar on j." if block else f"Indices run over {self.coordinates}."
            )
        notes.append(
            "Domain: "
            + ", ".join(f"{text(x)} in {d}" for x, d in self.definition.where.items())
            + "."
        )
        pieces = [x for e in entries for x in _pieces(e)]
        real = all(self.setting.field.is_real(self.setting.value(e)) for e in pieces)
        return export(value, to, name, self.parameters, comment=" ".join(notes), real=real)

    def evaluate(self, name: str, *arguments: Any, at: Mapping[Any, Any]) -> Any:
        """A quantity at one point, by quadrature of its definition, to at least 6 digits.

        >>> law = {"density": "r^k*exp(-r)/factorial(k)", "sample": {"k": "integer(0, oo)"}}
        >>> poisson = Model({"r": "real(0, oo)"}, **law)
        >>> print(poisson.evaluate("metric", at={"r": 4}).round(8))
        [[0.25]]
        """
        point = self.definition.point(at)
        notation = self.notation(name, *map(self._inert, arguments))
        diagonal = [self.component(x, x) for x in self.parameters]
        return sanity.by_quadrature(notation, diagonal, self.definition, point)

    @cached_property
    def metric(self) -> sp.Matrix:
        """Fisher's metric. It has been checked against quadrature of its definition."""
        return self.derive("metric")

    @cached_property
    def jeffreys(self) -> Expr:
        """√|det g| over the coordinates, which is det g(i, j) for a Hermitian metric."""
        return self.derive("jeffreys")

    @cached_property
    def potential(self) -> Expr:
        """A real K with g(i, j) = ∂ᵢ∂̄ⱼK, if the metric is Kähler and a closed form is found."""
        if not self.is_kahler:
            raise BeltramiError("the metric is not Kähler, so it has no Kähler potential")
        return potentials.find(self.definition, self._hermitian, self.setting)

    def laplacian(self, f: Any) -> Expr:
        """The Laplace–Beltrami operator, which is 2 g^(i j̄) ∂ᵢ∂̄ⱼ on a Kähler manifold."""
        return self.derive("laplacian", f)

    def gradient_norm(self, f: Any) -> Expr:
        """The squared length g^(ab) ∂ₐf ∂_b f, which is 2 g^(i j̄) ∂ᵢf ∂̄ⱼf if g is Hermitian."""
        return self.derive("gradient_norm", f)

    @cached_property
    def skewness(self) -> sp.Array:
        """The tensor T: E[∂log p ∂log p ∂log p], or twice the metric's integral of three scores."""
        return self.derive("skewness")

    def connection(self, alpha: Any) -> sp.Array:
        """The α-connection, with all indices down: Levi-Civita's less αT/2."""
        return self.derive("connection", alpha)

    @cached_property
    def has_parallel_priors(self) -> bool:
        """Whether α-parallel priors exist locally for α ≠ 0: whether T_abc g^bc is a gradient."""
        full, n = self._full, range(1, len(self.coordinates) + 1)
        trace = [
            sp.Add(*(self._skewness(a, b, c) * full.inverse(b, c) for b in n for c in n)) for a in n
        ]
        curl = [full.d(trace[a - 1], b) - full.d(trace[b - 1], a) for a in n for b in n if a < b]
        return self._vanish(curl, "α-parallel priors exist")

    @cached_property
    def ricci(self) -> sp.Matrix:
        """The Ricci tensor, which is −∂ᵢ∂̄ⱼ log det g on a Kähler manifold."""
        return self.derive("ricci")

    @cached_property
    def scalar_curvature(self) -> Expr:
        """The trace of the Ricci tensor. It is 2 on the unit sphere."""
        return self.derive("scalar_curvature")

    def eigenvalue(self, f: Any) -> Expr | None:
        """λ if Δf = λf with a constant λ, and None if f is no eigenfunction."""
        ratio = self.notation("laplacian", self._inert(f)) / self._inert(f)
        slopes = [self._full.d(ratio, a + 1) for a in range(len(self.coordinates))]
        if not self._vanish(slopes, "it is an eigenfunction"):
            return None
        # With no slope, the ratio may still jump at a kink.
        value = self.setting.closed_form(ratio)
        if value.free_symbols.isdisjoint(self.parameters):
            return value
        point = next(self.definition.space.random())
        constant = self.setting.closed_form(tree.substituted(from_sympy(value), point))
        return constant if self._vanish([ratio - constant], "it is an eigenfunction") else None

    def kappa_prior(self, phi: Any, kappa: Any) -> Expr:
        """φ^(1−κ) times the Jeffreys prior."""
        base, exponent = (self.setting.closed_form(self._formula(x)) for x in (phi, kappa))
        return base ** (1 - exponent) * self.jeffreys

    def risk_gain(self, prior: Any) -> Expr:
        """−2Δ√f/√f for f = prior/jeffreys: N² times the asymptotic gain in risk over Jeffreys.

        That both predictive distributions exist is assumed, and not checked.
        """
        return self.derive("risk_gain", prior)


def _pieces(e: Expr) -> list[Expr]:
    return [x for part, _ in e.args for x in _pieces(part)] if e.is_Piecewise else [e]


def _rebuild(definition: Definition) -> Model:
    """How a model is sent to another process, which keeps what it derived for the last one."""
    if not (_LAST and _LAST[0].definition == definition):
        _LAST[:] = [_from(definition)]
    return _LAST[0]


_LAST: list[Model] = []


def _from(definition: Definition) -> Model:
    formulas = {definition.kind: definition.formula}
    if definition.sample:
        formulas["sample"] = definition.sample
    return Model(definition.where, assume=definition.assume, **formulas)
