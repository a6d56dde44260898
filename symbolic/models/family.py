"""A model as it was written, for all of its sizes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp
from beltrami.symbolic.language import forms
from beltrami.symbolic.language.parser import Let
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import described, normal, require_number, shape
from beltrami.symbolic.language.tree import OMEGA, Add, Node
from beltrami.symbolic.reading import (
    Context,
    by_name,
    read_assumptions,
    read_formula,
    read_where,
)
from beltrami.symbolic.sized.declared import Declared, Entries, Smooth, kind_of, mentioned
from beltrami.symbolic.sized.plain import structural

from beltrami.errors import BeltramiError, located, require_known

CONVENTIONS = {
    "complex_spectrum": "The metric comes from a spectrum, with the constant 1/(2 pi).",
    "real_spectrum": "The metric comes from a spectrum, with the constant 1/(4 pi).",
    "density": "The metric is the covariance of the scores of one observation.",
    "potential": "The metric is the Hessian of a potential.",
    "metric": "The metric is as given.",
}
KINDS = tuple(CONVENTIONS)
Table = tuple[tuple[Node, Declared], ...]


@dataclass(frozen=True)
class Family:
    """The variables of `where` that are no `parameters` are known constants."""

    kind: str
    formula: Node
    where: Table
    parameters: tuple[Node, ...]
    assume: tuple[Node, ...]
    sample: Table
    lets: tuple[tuple[str, Let], ...]

    @cached_property
    def sizes(self) -> list[Node]:
        parts = (self.formula, *self.assume, *dict(self.where), *dict(self.sample))
        needed = frozenset[Node]().union(*map(structural, parts))
        return [x for x, _ in self.where if x in needed]

    @cached_property
    def dimension(self) -> Node:
        """The number of parameters."""
        return normal(Add(tuple(map(_free_entries, self.parameters))))


def _free_entries(x: Node) -> Node:
    rows, columns = shape(x)
    if isinstance(x, forms.Array) and (x.is_symmetric or x.is_hermitian):
        return rows * (rows + 1) / 2
    return rows - 1 if getattr(x, "structure", "") == "simplex" else rows * columns


def read_family(context: Context, keys: Mapping[str, Any]) -> Family:
    for key in keys:
        require_known("key", key, (*KINDS, "sample", "assume", "parameters"))
    kinds = [kind for kind in KINDS if kind in keys]
    if len(kinds) != 1 or (kinds == ["density"]) != ("sample" in keys):
        raise BeltramiError(
            f"it needs exactly one of {', '.join(KINDS)}; and sample goes with density"
        )
    (kind,), context = kinds, replace(context, random={})
    with located("sample"):
        sample = read_where(keys.get("sample", {}), by_name(context.where))
        if any(isinstance(d, Smooth) for d in sample.values()) or (kind == "density") > len(sample):
            raise BeltramiError("it needs numbers, vectors or matrices")
    local = by_name(sample) | ({"omega": OMEGA, "ω": OMEGA} if "spectrum" in kind else {})
    parameters = _read_parameters(keys.get("parameters"), context)
    if clash := set(local) & set(by_name(parameters)):
        raise BeltramiError(f"{clash.pop()} cannot be a parameter as well as a sample or frequency")
    if moving := [x for d in sample.values() for x in mentioned(d) if x in parameters]:
        raise BeltramiError(
            f"the sample space depends on the parameter {text(moving[0])}, "
            "and such a model has no Fisher metric"
        )
    parser = context.parser
    with located(kind):
        formula = _read_formula(kind, keys[kind], replace(parser, names={**parser.names, **local}))
    assume = read_assumptions(keys.get("assume", ()), parser)
    about = [*formula.free, *(x for d in sample.values() for x in mentioned(d))]
    where = context.used_by([*parameters, *assume, *set(about) - set(local.values())])
    if any(isinstance(domain, Smooth) for domain in where.values()):
        raise BeltramiError("a model cannot have an arbitrary function in its definition")
    tables = (tuple(table.items()) for table in (where, sample, context.lets))
    declared, samples, lets = tables
    return Family(kind, formula, declared, parameters, tuple(assume), samples, lets)  # type: ignore[arg-type]


def _read_parameters(given: Any, context: Context) -> tuple[Node, ...]:
    def may_vary(x: Node) -> bool:
        domain = context.where[x]
        is_tied = isinstance(domain, Entries) and domain.structure in ("orthogonal", "unitary")
        return not (isinstance(domain, Smooth) or is_tied) and kind_of(domain) != "integer"

    names = by_name(context.where)
    if given is None:
        parameters = tuple(filter(may_vary, context.where))
    else:
        words = list(map(str, given if isinstance(given, list | tuple) else [given]))
        for word in words:
            require_known("parameter", word, names)
        parameters = tuple(names[word] for word in dict.fromkeys(words))
    if not parameters or not all(map(may_vary, parameters)):
        raise BeltramiError(
            "its parameters, under where, must be real or complex, and at least one"
        )
    return parameters


def _read_formula(kind: str, value: Any, parser: Any) -> Node:
    rows = value.tolist() if isinstance(value, sp.MatrixBase) else value
    if isinstance(rows, list | tuple):
        if not rows or not all(
            isinstance(r, Sequence) and not isinstance(r, str) and len(r) == len(rows) for r in rows
        ):
            raise BeltramiError("it must be a list of rows, with as many formulas in each")
        entries = tuple(read_formula(entry, parser) for row in rows for entry in row)
        formula: Node = forms.Blocks(entries, len(rows))
    else:
        formula = read_formula(value, parser)
    if kind in ("density", "potential"):
        require_number(formula, f"a {kind}")
    elif shape(formula).rows is not shape(formula).columns:
        raise BeltramiError(f"it must be a number or a square matrix, but {described(formula)}")
    return formula
