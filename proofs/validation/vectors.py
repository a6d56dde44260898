"""Seeded inputs with reference values and tolerances, for tests that need no Python."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from beltrami.proofs.validation.score import tolerance
from beltrami.proofs.validation.search import NOTHING_LEFT, Scope
from beltrami.proofs.validation.spelling import spell_value, to_json
from beltrami.proofs.validation.validate import chosen_regimes, entry_for, require_sampling

from beltrami.errors import BeltramiError, require_known

FORMAT_VERSION = 1


def vectors(
    name: str,
    to: str = "csv",
    *,
    model: Any = None,
    regimes: Sequence[str] = (),
    size: int | None = None,
    real: bool = False,
    points: int = 20,
    seed: int = 0,
) -> str:
    """Test vectors as CSV or JSON. A value passes if |value − reference| ≤ tolerance.

    >>> print(vectors("conical_p", points=1).splitlines()[0])
    format_version,id,regime,t,x,reference,tolerance,value
    """
    require_known("format", to.lower(), ("csv", "json"))
    require_sampling(points, seed)
    entry = entry_for(name, model)
    scope, cases, rows = Scope(entry, size, real), [], []
    for regime in chosen_regimes(entry, regimes):
        for n, point in enumerate(scope.points(regime, points, seed), 1):
            expected, pairs = entry.expected(point), list(zip(entry.arguments, point, strict=False))
            head = {"id": f"{regime}-{seed}-{n}", "regime": regime}
            allowed, spelled = tolerance(entry, point, expected), spell_value(expected)
            # JSON has no infinity, so the logarithm of 0 is the text "-inf".
            reference = to_json(expected, True) if np.isfinite(expected).all() else spelled
            inputs = {a.name: to_json(x, a.kind == "complex") for a, x in pairs}
            tail = {"reference": reference, "tolerance": allowed, "value": None}
            cases.append({**head, "input": inputs, **tail})
            cells = {a.name: spell_value(x) for a, x in pairs}
            rows.append(
                {"format_version": FORMAT_VERSION, **head, **cells, **tail, "reference": spelled}
            )
    if not cases:
        raise BeltramiError(NOTHING_LEFT)
    if to.lower() == "json":
        top = {"format_version": FORMAT_VERSION, "quantity": name, "convention": entry.convention}
        data = top | {"seed": seed, "cases": cases}
        return json.dumps(data, ensure_ascii=False, allow_nan=False) + "\n"
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
