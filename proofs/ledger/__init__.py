"""The ledger: the claims of both papers, our own, and those that tie the three layers together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from importlib import import_module

from beltrami.proofs.claims.claim import Claim

from beltrami.errors import require_known

# Each paper's central results come first, so that checking one of them loads little else.
CHAPTERS = (
    *("ar.eigenfunction", "ar.process", "ar.calculus", "ar.tensors", "ar.priors", "ar.likelihood"),
    *("ar.traces", "ar.hermite", "ar.expansion", "ar.risk", "ar.parallel", "ar.extensions"),
    "ar.simulation",
    *("wishart.laplacian", "wishart.cone", "wishart.inversion", "wishart.polar"),
    *("wishart.upper_bound", "wishart.lower_bound", "wishart.estimator", "wishart.simulation"),
    "layers",
)
_LOADED: dict[str, dict[str, Claim]] = {}


def _chapter(name: str) -> dict[str, Claim]:
    if name not in _LOADED:
        _LOADED[name] = {c.id: c for c in import_module(f"{__name__}.{name}").chapter.claims}
    return _LOADED[name]


class _Ledger(Mapping[str, Claim]):
    def __getitem__(self, name: str) -> Claim:
        paper = name.partition(".")[0]
        for chapter in sorted(CHAPTERS, key=lambda chapter: not chapter.startswith(f"{paper}.")):
            if name in _chapter(chapter):
                return _chapter(chapter)[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for chapter in CHAPTERS for name in _chapter(chapter))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def claims() -> Mapping[str, Claim]:
    """All claims by id. A chapter is loaded when it is first needed."""
    return _Ledger()


def owns(claim: Claim) -> bool:
    """Whether it is this very claim of the ledger."""
    return any(chapter.get(claim.id) is claim for chapter in _LOADED.values())


def select(patterns: Sequence[str]) -> list[str]:
    """The ids that match: an id itself, a glob, a part of an id, or a label such as "(34)".

    >>> select(["ar.metric"])
    ['ar.metric']
    """
    ledger, chosen = claims(), []
    for pattern in map(str.lower, patterns or ["*"]):
        if pattern in ledger:
            chosen.append(pattern)
            continue
        glob = pattern if re.search(r"[*?\[]", pattern) else f"*{pattern}*"
        matches = [
            name
            for name, claim in ledger.items()
            if fnmatchcase(name, glob) or pattern in map(str.lower, claim.at)
        ]
        if not matches:
            require_known("claim", pattern, ledger)
        chosen += matches
    return list(dict.fromkeys(chosen))
