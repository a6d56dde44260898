"""Checking claims by name."""

from collections.abc import Callable

from beltrami.proofs import ledger
from beltrami.proofs.runner import Result, run


def check(
    *patterns: str,
    deep: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    """Check the ledger's claims that match, or all of them, with their twins.

    A pattern is an id, a glob, a part of an id, or a label of a paper such as "(34)". With `deep`,
    the direct computations go on to larger sizes.

    >>> (result,) = check("ar.metric")
    >>> print(result.verdict, result.outcome.evidence)
    proved for every p, by the locality lemma
    """
    return run(ledger.claims, ledger.select(patterns), deep=deep, progress=progress)
