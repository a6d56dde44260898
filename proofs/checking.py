"""Checking claims: those of the ledger by name, and users' own from files, text or SymPy."""

import math
import os
import re
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from beltrami.proofs import ledger
from beltrami.proofs.claims.claim import BadClaimError, Claim
from beltrami.proofs.claims.runner import LEDGER_SECONDS, Result, run

from beltrami.errors import BeltramiError, located, refusal
from beltrami.runtime.workers import Stopped, borrowed

USER_SECONDS, READING_SECONDS = 60.0, 10.0
_STATEMENT = r"[=<>≤≥]|^\s*(converges|proportional|superharmonic|Eq|[LG][te])\s*\(|^(is|has)_\w+$"


def check(
    *targets: Any,
    where: Mapping[Any, Any] | None = None,
    assume: Sequence[Any] = (),
    let: Mapping[str, Any] | None = None,
    random: Mapping[str, str] | None = None,
    steps: Sequence[Any] = (),
    model: Any = None,
    deep: bool = False,
    seconds: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    """Check claims, or the whole ledger if none is given, and return one result for each.

    A target is a TOML file; a statement, as text or a SymPy relation; or a pattern for the ledger:
    an id, a glob, a part of an id, or a label such as "(34)". `where`, `assume`, `let`, `random`,
    `steps` and `model` go with each statement, as in a file. A claim that takes over `seconds` is
    stopped. With `deep`, the ledger's direct computations go on to larger sizes.

    A claim of a file that is bad input is undecided, with an `error` among its details. If there is
    no other claim, or it is a statement, the error is raised.

    >>> check("ar.metric")
    [<ar.metric: proved, for every p, by the locality lemma>]
    >>> (result,) = check("Abs(a)^2 == a^2", where={"a": "disc(1)"})
    >>> result.outcome.evidence
    '0.25 ≠ -0.25 at a = I/2, a difference of 0.5; it holds for a in real(-1, 1) (proved)'
    """
    if seconds is not None and not (0 < seconds < math.inf):
        raise refusal("the time limit", "must be a positive number of seconds", (), seconds)
    files = list(dict.fromkeys(Path(x) for x in targets if _is_file(x)))
    statements = [x for x in targets if not _is_file(x) and _is_statement(x)]
    patterns = [x for x in targets if not _is_file(x) and not _is_statement(x)]
    own: dict[str, Claim] = {}
    limit = seconds or (USER_SECONDS if files or statements else LEDGER_SECONDS)
    keys = {"where": where, "assume": assume, "let": let, "random": random, "steps": steps}
    if files or statements:
        own = _read(files, statements, keys, model, limit)
    elif model or any(keys.values()):
        raise BeltramiError(f"{', '.join(keys)} and model go with a statement, such as 'x^2 >= 0'")
    names = [*own, *(ledger.select(patterns) if patterns or not targets else ())]
    if not names:
        raise BeltramiError(f"{files[0]}: there is no [[claim]] to check")
    claims: Any = ChainMap(own, ledger.claims())  # type: ignore[arg-type]
    results = run(claims, names, deep=deep, seconds=limit, progress=progress)
    errors = [
        result.outcome.details["error"] for result in results if "error" in result.outcome.details
    ]
    if errors and ((len(set(errors)) == 1 and len(errors) == len(results)) or not files):
        raise BadClaimError(errors[0])
    return results


def _read(
    paths: list[Path], statements: list[Any], keys: Any, model: Any, seconds: float
) -> dict[str, Claim]:
    """In a worker, since the ends of a domain are formulas that may take any time."""
    from beltrami.proofs.claims import files
    from beltrami.symbolic.reading import through_the_door

    with located("claim-1"):  # pickling would let SymPy rewrite its own objects
        given = through_the_door([statements, keys])
    try:
        with borrowed() as worker:
            return worker.call(
                files.read_all, paths, *given, model, seconds, seconds=max(seconds, READING_SECONDS)
            )
    except Stopped as stop:
        raise BeltramiError(f"the claims could not be read: {stop.reason}") from None


def _is_file(target: Any) -> bool:
    is_name = isinstance(target, str) and target.lower().endswith(".toml")
    return is_name or isinstance(target, os.PathLike)


def _is_statement(target: Any) -> bool:
    return not isinstance(target, str) or bool(re.search(_STATEMENT, target))
