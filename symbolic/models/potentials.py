"""Finding a Kähler potential. Whatever suggests one, it is accepted only after an exact check."""

from collections.abc import Callable, Sequence

import sympy as sp
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.language.door import to_sympy
from beltrami.symbolic.language.notation import Inert, Mean
from beltrami.symbolic.models.definition import Definition
from beltrami.symbolic.models.geometry import Kahler
from sympy import Expr, conjugate, log

from beltrami.errors import UnsupportedError


def _primitive(slopes: Sequence[Expr], variables: Sequence[Expr]) -> Expr:
    """A function with these partial derivatives, one variable at a time."""
    total = sp.S.Zero
    for slope, x in zip(slopes, variables, strict=True):
        total += sp.integrate(sp.cancel(slope - total.diff(x)), x, meijerg=False, heurisch=False)
    return total


def _by_integration(geometry: Kahler, setting: Setting, z: list[Expr]) -> Expr:
    """Integrate by z̄ and then by z, as independent variables."""
    bars, n = [sp.Dummy() for _ in z], range(1, len(z) + 1)
    apart = {conjugate(x): bar for x, bar in zip(z, bars, strict=True)}
    g = [[setting.closed_form(geometry.metric(i, j)).xreplace(apart) for j in n] for i in n]
    entries = sp.Tuple(*(entry for row in g for entry in row))
    if sp.count_ops(entries) > 150 or entries.has(log, sp.polylog):
        raise UnsupportedError("SymPy could take very long to integrate this")
    whole = _primitive([_primitive(row, bars) for row in g], z).xreplace(
        {v: k for k, v in apart.items()}
    )
    # Only the modulus matters under a logarithm.
    return whole.replace(log, lambda x: log(sp.Abs(x, evaluate=False) ** 2) / 2)


def find(definition: Definition, geometry: Kahler, setting: Setting) -> Expr:
    z = list(map(to_sympy, definition.parameters))
    formula = Inert(definition.formula) if definition.matrix.size == 1 else None
    candidates: list[Callable[[], Expr]] = []
    if definition.kind == "potential":
        candidates.append(lambda: formula)
    if "spectrum" in definition.kind and formula is not None:
        # The squared norm of the cepstrum.
        share = 2 if definition.kind == "complex_spectrum" else 4
        candidates.append(lambda: (Mean(log(formula) ** 2) - Mean(log(formula)) ** 2) / share)
    candidates.append(lambda: _by_integration(geometry, setting, z))
    n = range(1, len(z) + 1)

    def hessian(f: Expr) -> list[Expr]:
        return [geometry.d(geometry.dbar(f, j), i) for i in n for j in n]

    def is_zero(e: Expr) -> bool:
        return vanishes(setting.value(e))

    metric = [geometry.metric(i, j) for i in n for j in n]
    for candidate in candidates:
        try:
            k = candidate()
            terms = sp.Add.make_args(
                sp.expand_mul(setting.closed_form((k + conjugate(k, evaluate=False)) / 2))
            )
            k = sp.Add(*(term for term in terms if not all(map(is_zero, hessian(term)))))
            if all(is_zero(a - b) for a, b in zip(hessian(k), metric, strict=True)):
                setting.require_sound()
                return k
        except (UnsupportedError, ZeroDivisionError):
            continue
    raise UnsupportedError(
        "the metric has a potential locally, but no closed form was found for it"
    )
