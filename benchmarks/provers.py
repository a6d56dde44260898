"""The share that is proved, beside SymPy's: python benchmarks/provers.py CLAIMS.toml [SECONDS]

SymPy counts as proving a claim if `doit` and `simplify` bring it to true. It is told which
variables are real, whole or positive.
Both run on one core, with the same time for each claim.
"""

import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import sympy as sp
from beltrami.proofs.claims import files
from beltrami.proofs.claims.runner import examine
from beltrami.symbolic.language.door import to_sympy
from common import duration, header, row

from beltrami.runtime.timer import at_most


def by_beltrami(claim):
    return examine(claim)[0].verdict == "proved"


def by_sympy(claim):
    with at_most(seconds), suppress(Exception):
        known = dict(informed(to_sympy(x), domain) for x, domain in claim.where.items())
        return all(simplifies(relation, known) for relation in claim.statement)
    return False


def informed(x, domain):
    low = getattr(domain, "low", -1)
    low = low if isinstance(low, int | float) else to_sympy(low)
    is_open = not (x.is_integer or getattr(domain, "closed", False))
    facts = {"positive": low > 0 or (low == 0 and is_open), "nonnegative": low >= 0}
    return x, sp.Symbol(x.name, **x.assumptions0 | {name: True for name in facts if facts[name]})


def simplifies(relation, known):
    left, right = (to_sympy(side).xreplace(known).doit() for side in relation.parts)
    return sp.simplify(sp.Rel(sp.simplify(left - right), 0, relation.sign)) == sp.true


seconds = float((sys.argv[2:] or [10])[0])
claims = [c for c in files.read(Path(sys.argv[1]), seconds).claims.values() if c.statement]
kinds = ["Equations" if getattr(c.statement[0], "sign", "") == "==" else "Others" for c in claims]
header("Claims", "Number", "Proved", "Time", "By SymPy", "Its time")
for kind, count in Counter(kinds).items():
    cells = []
    for proves in (by_beltrami, by_sympy):
        start = time.perf_counter()
        proved = sum(proves(c) for c, own in zip(claims, kinds, strict=True) if own == kind)
        cells += [f"{proved / count:.0%}", duration(time.perf_counter() - start)]
    row(kind, str(count), *cells)
