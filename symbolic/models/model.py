"""A statistical model, and the geometry that follows from its definition."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from numbers import Integral
from typing import Any

import sympy as sp
from beltrami.proofs.claims.plans import Plan
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.notation import Inert, Pick, define
from beltrami.symbolic.language.printers import latex, text
from beltrami.symbolic.language.shapes import require_number
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.models import members, potentials, sanity
from beltrami.symbolic.models.definition import Definition, at_sizes
from beltrami.symbolic.models.exporting import exported
from beltrami.symbolic.models.family import Family, read_family
from beltrami.symbolic.models.geometry import Kahler, Riemannian
from beltrami.symbolic.models.members import QUANTITIES
from beltrami.symbolic.points.domains import Integers
from beltrami.symbolic.reading import Context, by_name, read_formula
from beltrami.symbolic.sized.explicit import Explicit
from beltrami.symbolic.zero import decision
from sympy import Expr, conjugate

from beltrami.errors import BeltramiError, UnsupportedError, refusal, require_known


class Model:
    """A model, from exactly one of the keyword arguments that can define one.

    - `complex_spectrum` S(omega): g = (1/2π) ∫ ∂log S ∂log S dω. `real_spectrum` has 1/4π.
    - `density` of the variables in `sample`: g = E[∂log p ∂log p].
    - `potential` K: g(i, j) = ∂ᵢ∂̄ⱼK. `metric`: the matrix itself.

    Formulas are text or SymPy expressions. `where`, `let`, `assume` and `parameters` are as in a
    claim file. If all parameters are complex and the metric is Hermitian, `metric` and `ricci` are
    the p × p matrices of ds² = 2 Σ g(i, j) dzⁱ dz̄ʲ. Otherwise, and for tensors of rank 3, indices
    run over `coordinates`.

    >>> model = Model({"a": "disc(1)"}, complex_spectrum="1/Abs(1 - a*exp(-I*omega))^2")
    >>> model.metric[0, 0], model.is_kahler, model.eigenvalue("1 - Abs(a)^2")
    (1/(-a*conjugate(a) + 1), True, -2)
    """

    def __init__(self, where: Mapping[Any, Any], *, let: Any = None, **keys: Any) -> None:
        self.family = read_family(Context().extended(where, let), keys)
        self.sizes: dict[Node, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return of_family, (self.family, tuple(self.sizes.items()))

    def __repr__(self) -> str:
        return f"<Model with the {self.family.kind.replace('_', ' ')} {text(self.family.formula)}>"

    def _repr_latex_(self) -> str:
        kind = self.family.kind.replace("_", " ")
        return rf"$\text{{{kind}}}\quad {latex(self.family.formula)}$"

    def at(self, **sizes: int) -> Model:
        """The model at given sizes, which all that follows needs if it has any.

        >>> shape = {"m": "integer(1, oo)", "x": "vector(m)"}
        >>> Model(shape, potential="x.T*x/2").at(m=2).metric
        Matrix([
        [1, 0],
        [0, 1]])
        """
        names, domains = by_name(self.family.sizes), dict(self.family.where)
        for name, n in sizes.items():
            require_known("size", name, names)
            span = domains[names[name]]
            if not isinstance(n, Integral) or (
                isinstance(span, Integers) and not span.low <= n <= span.high
            ):
                raise refusal(name, f"must lie in {span}", (), n)
        return self.at_sizes({names[name]: int(n) for name, n in sizes.items()})

    def at_sizes(self, sizes: Mapping[Node, int]) -> Model:
        given = {**self.sizes, **sizes}
        return of_family(self.family, tuple((x, given[x]) for x in self.family.sizes if x in given))

    @cached_property
    def definition(self) -> Definition:
        if missing := [text(x) for x in self.family.sizes if x not in self.sizes]:
            raise BeltramiError(f"the model needs a size: use .at({missing[0]}=2), or --size")
        return at_sizes(self.family, self.sizes)

    @cached_property
    def parameters(self) -> list[Expr]:
        return list(map(to_sympy, self.definition.parameters))

    @cached_property
    def variables(self) -> list[Expr]:
        """The parameters and the known constants, in the order of `where`."""
        return list(map(to_sympy, self.definition.where))

    @cached_property
    def coordinates(self) -> list[Expr]:
        """The parameters, and then the conjugates of the complex ones."""
        return [*self.parameters, *(conjugate(x) for x in self.parameters if not x.is_real)]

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

    def vanishing(self, question: str) -> list[Node]:
        """What must be 0 for `is_hermitian`, `is_kahler` or `has_parallel_priors` to hold."""
        _ = self.setting
        if question == "has_parallel_priors":
            return list(map(from_sympy, self._full.curl(self._skewness)))
        if any(x.is_real for x in self.parameters):
            return [tree.ONE]
        p = range(1, len(self.parameters) + 1)
        zeros = [self._full.metric(i, j) for i in p for j in p if i <= j]
        if question == "is_kahler":
            zeros += [self._hermitian.torsion(i, j, k) for i in p for j in p for k in p if i < j]
        return list(map(from_sympy, zeros))

    def _vanish(self, expressions: Sequence[Any], question: str) -> bool:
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
        return self._vanish(self.vanishing("is_hermitian"), "the metric is Hermitian")

    @cached_property
    def is_kahler(self) -> bool:
        """Whether the metric is Hermitian, with ∂ᵢg(j, k) = ∂ⱼg(i, k)."""
        if not self.is_hermitian:
            return False
        pure = self.vanishing("is_hermitian")
        torsion = [e for e in self.vanishing("is_kahler") if e not in pure]
        return self._vanish(torsion, "the metric is Kähler")

    @cached_property
    def _shown(self) -> tuple[bool, bool]:
        """Whether it is shown to be Hermitian, and Kähler. The general formulas hold either way."""
        hermitian = kahler = False
        with suppress(UnsupportedError):
            hermitian = self.is_hermitian
            kahler = self.is_kahler
        return hermitian, kahler

    def expression(self, f: Any) -> Expr:
        """A function of the parameters. Text may also mention jeffreys, kappa and alpha."""
        return to_sympy(self._formula(f))

    def _as_written(self, f: Any) -> Node:
        family = self.family
        parser = Context(
            dict(family.where), dict(family.lets), {}, members.functions(family)
        ).parser
        free = {name: tree.Symbol(name, "real", (), 0) for name in ("kappa", "alpha")}
        names = {**free, **by_name(self.definition.where), **parser.names}
        formula = read_formula(f, replace(parser, names=names), free=True)
        require_number(formula, "a function of the parameters")
        return formula

    def _formula(self, f: Any) -> Node:
        quantities = partial(members.value, self)
        explicit = Explicit(dict(self.family.where), self.sizes, members=quantities)
        return explicit.number(self._as_written(f))  # type: ignore[no-any-return]

    def _inert(self, f: Any) -> Expr:
        formula = self._formula(f)
        return to_sympy(formula) if isinstance(formula, tree.Number) else Inert(formula)

    def component(self, name: str, *arguments: Expr) -> Expr:
        """One entry of a tensor, as notation. A tensor of rank 2 has a bar on its second index."""
        _ = self.setting
        if name == "connection":
            alpha, *arguments = arguments  # type: ignore[assignment]
        a, b, *c = (self.coordinates.index(z) + 1 for z in arguments)
        if name in ("metric", "ricci"):
            tensor = self._full.metric if name == "metric" else self._ricci
            return tensor(a, self._mirror[b - 1])
        return self._skewness(a, b, *c) if name == "skewness" else self._connection(alpha, a, b, *c)

    def _connection(self, alpha: Expr, *abc: int) -> Expr:
        if from_sympy(alpha) is tree.ZERO:  # which exists even if T does not
            return self._full.christoffel(*abc)
        return self._full.christoffel(*abc) - alpha * self._skewness(*abc) / 2

    def _ricci(self, a: int, b: int) -> Expr:
        p = len(self.parameters)
        is_quick = self._shown[1] and a <= p < b
        return self._hermitian.ricci(a, b - p) if is_quick else self._full.ricci(a, b)

    def notation(self, name: str, *arguments: Any) -> Any:
        """A quantity as inert notation, or nested lists of it."""
        require_known("quantity of a model", name, QUANTITIES)
        if len(arguments) != len(wanted := QUANTITIES[name][0]):
            raise BeltramiError(f"{name} takes {' and '.join(wanted) or 'no argument'}")
        _ = self.setting
        full, (hermitian, kahler) = self._full, self._shown
        geometry = self._hermitian if kahler else full
        n = range(1, len(self.coordinates) + 1)
        block = range(1, len(self.parameters) + 1) if hermitian else n
        shift = len(block) * hermitian
        if hermitian:
            jeffreys = self._hermitian.volume()
        else:
            jeffreys = sp.sqrt((-1) ** (len(n) - len(self.parameters)) * full.determinant())

        def cube(entry: Callable[..., Expr]) -> list[Any]:
            return [[[entry(a, b, c) for c in n] for b in n] for a in n]

        def risk_gain(prior: Expr) -> Expr:
            # −2Δ√f/√f for f = prior/jeffreys, written so that no root is taken.
            f = prior / jeffreys
            return full.gradient_norm(f) / (2 * f**2) - geometry.laplacian(f) / f

        formulas: dict[str, Callable[..., Any]] = {
            "metric": lambda: [[full.metric(i, shift + j) for j in block] for i in block],
            "jeffreys": lambda: jeffreys,
            "potential": lambda: self.potential,
            "laplacian": geometry.laplacian,
            "gradient_norm": full.gradient_norm,
            "skewness": lambda: cube(self._skewness),
            "connection": lambda alpha: cube(partial(self._connection, alpha)),
            "ricci": lambda: [[self._ricci(i, shift + j) for j in block] for i in block],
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
        """A closed form as text, or as a function of the variables in the order of `where`."""
        given = [text(self._as_written(f)) for f in arguments]
        return exported(self, name, self.derive(name, *arguments), given, to)

    def evaluate(self, name: str, *arguments: Any, at: Mapping[Any, Any]) -> Any:
        """A quantity at one point, by quadrature of its definition, to at least 6 digits.

        >>> law = {"density": "r^k*exp(-r)/factorial(k)", "sample": {"k": "integer(0, oo)"}}
        >>> poisson = Model({"r": "real(0, oo)"}, **law)
        >>> print(poisson.evaluate("metric", at={"r": 4}).round(8))
        [[0.25]]
        """
        point = self.definition.point(at)
        notation = self.notation(name, *map(self._inert, arguments))
        diagonal = [self.component("metric", x, x) for x in self.parameters]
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
        return self._vanish(self.vanishing("has_parallel_priors"), "α-parallel priors exist")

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
        drawn = next(self.definition.space.random())
        point = {x: drawn[x] for x in self.definition.parameters}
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


@lru_cache(maxsize=16)
def of_family(family: Family, sizes: tuple[tuple[Node, int], ...] = ()) -> Model:
    """A process keeps what it has derived for its last few models."""
    model = object.__new__(Model)
    model.family, model.sizes = family, dict(sizes)
    return model
