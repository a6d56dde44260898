"""A model's closed form as text or code, with its conventions in a comment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import sympy as sp
from beltrami.symbolic.code import export
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.models.family import CONVENTIONS
from beltrami.symbolic.models.members import QUANTITIES
from sympy import Expr

if TYPE_CHECKING:
    from beltrami.symbolic.models.model import Model


def exported(model: Model, name: str, value: Any, arguments: Sequence[str], to: str) -> str:
    (names, convention), setting = QUANTITIES[name], model.setting
    notes = [f"{name}: {convention}.", CONVENTIONS[model.family.kind]]
    notes += [f"{x} = {f}." for x, f in zip(names, arguments, strict=True)]
    if hasattr(value, "shape") and value.shape[0] < len(model.coordinates):
        notes.append("Entry (i, j) has a bar on j.")
    elif hasattr(value, "shape"):
        notes.append(f"Indices run over {model.coordinates}.")
    domains = (f"{text(x)} in {domain}" for x, domain in setting.where.items())
    notes.append(f"Domain: {', '.join(domains)}.")
    entries = sp.flatten(value.tolist()) if hasattr(value, "shape") else [value]
    real = all(setting.field.is_real(setting.value(x)) for e in entries for x in _pieces(e))
    return export(value, to, name, model.variables, comment=" ".join(notes), real=real)


def _pieces(e: Expr) -> list[Expr]:
    return [x for part, _ in e.args for x in _pieces(part)] if e.is_Piecewise else [e]
