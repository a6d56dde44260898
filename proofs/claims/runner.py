"""Running claims with their twins and dependencies, each in a process that can be stopped."""

from __future__ import annotations

import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import pairwise
from queue import SimpleQueue
from threading import Lock
from typing import Any

from beltrami.proofs import ledger
from beltrami.proofs.claims.claim import BadClaimError, Claim, Outcome, Verdict
from beltrami.symbolic.language.forms import BUILT_IN, Short
from beltrami.symbolic.language.printers import latex, text
from beltrami.symbolic.language.tree import Named, Node, nodes

from beltrami.runtime.workers import WORKERS, Stopped, Worker, borrowed

FORMAT_VERSION = 1
LEDGER_SECONDS = 300.0
Examined = tuple[Outcome, tuple[Outcome, ...], float]


@dataclass(frozen=True, repr=False)
class Result:
    """A claim, and what checking it showed."""

    claim: Claim
    outcome: Outcome
    twins: tuple[Outcome, ...] = ()
    seconds: float = 0.0

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def holds(self) -> bool:
        """Whether it came out as expected: a paper's error holds by being refuted."""
        if self.claim.correction or self.claim.is_error:
            return self.verdict == Verdict.REFUTED
        return self.verdict not in (Verdict.REFUTED, Verdict.UNDECIDED)

    def __repr__(self) -> str:
        return f"<{self.claim.id}: {self.verdict}, {self.outcome.evidence}>"

    def _repr_markdown_(self) -> str:
        """In a notebook: the statement, the verdict, and the steps of a proof."""
        shown = self.as_json()
        lines = [f"**{shown['title']}** (`{shown['id']}`)", *(f"$${x}$$" for x in shown["latex"])]
        lines.append(f"**{self.verdict}**: `{self.outcome.evidence}`. {self.claim.note}")
        for n, step in enumerate(shown.get("steps", ()), 1):
            lines.append(f"{n}. {step['name']} ({step['reason']}): ${step['latex']}$")
        return "\n\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        claim = self.claim
        twins = [
            {"statement": list(map(text, twin)), "latex": list(map(latex, twin))}
            | {"verdict": o.verdict, "evidence": o.evidence}
            | dict(o.details if o.verdict == Verdict.REFUTED else {})
            for twin, o in zip(claim.twins, self.twins, strict=False)
        ]
        source = {"paper": claim.paper, "ours": claim.ours, "gap": claim.gap}
        return {
            "id": claim.id,
            "verdict": self.verdict,
            "holds": self.holds,
            "seconds": round(self.seconds, 3),
            "title": claim.title,
            **(source if claim.paper else {}),
            **({"at": list(claim.at)} if claim.paper or claim.at else {}),
            "statement": list(map(text, claim.statement)),
            "latex": list(map(latex, claim.statement)),
            "symbols": {latex(f): latex(body) for f, body in _definitions(claim.statement)},
            "where": {text(x): _written(domain) for x, domain in claim.where.items()},
            "assume": list(map(text, claim.assume)),
            "evidence": self.outcome.evidence,
            **self.outcome.details,
            "twins": twins,
            "depends": list(claim.depends),
            **({"correction": claim.correction} if claim.correction else {}),
            **({"expect": "refuted"} if claim.is_error else {}),
            **({"note": claim.note} if claim.note else {}),
        }


def _written(domain: object) -> str:
    """That of a random variable is its law."""
    return text(domain) if isinstance(domain, Node) else str(domain)


def _definitions(statement: Sequence[Node]) -> list[tuple[Node, Node]]:
    """The named symbols that it rests on, with what they stand for."""
    named = (node for node in nodes(*statement, definitions=True) if isinstance(node, Named))
    meanings = dict.fromkeys(node.meaning for node in named)
    defined = [Named(m, m.formula.variables) for m in meanings if m.formula]
    short = {
        e.name: e for e in nodes(*statement) if isinstance(e, Short) and e.name not in BUILT_IN
    }
    return [*((f, f.unfolded) for f in defined), *((e, e.body) for e in short.values())]


def _attempt(claim: Claim, deep: bool) -> Outcome:
    try:
        return claim.method.check(claim, deep)
    except BadClaimError as error:
        return Outcome(Verdict.UNDECIDED, f"bad input: {error}", {"error": str(error)})
    except (MemoryError, RecursionError):
        return Outcome(Verdict.UNDECIDED, "it is too large for the checker")
    except Exception:
        fault = "the checker met a fault of its own, which says nothing about the claim"
        return Outcome(Verdict.UNDECIDED, fault, {"fault": traceback.format_exc(limit=-3)})


def examine(claim: Claim, deep: bool = False) -> Examined:
    """Check one claim and its twins in this process. A twin that survives voids the verdict."""
    start = time.perf_counter()
    outcome = _attempt(claim, deep)
    twins = tuple(_attempt(twin, False) for twin in claim.twin_claims())
    survivors = [twin for twin in twins if twin.verdict != Verdict.REFUTED]
    if survivors and outcome.verdict not in (Verdict.REFUTED, Verdict.UNDECIDED):
        reason = f"a twin was not refuted, but came back {survivors[0].verdict}"
        outcome = Outcome(Verdict.UNDECIDED, f"{reason}: {survivors[0].evidence}")
    return outcome, twins, time.perf_counter() - start


def _examine(claim: Claim | str, deep: bool) -> Examined:
    """A claim of the ledger is sent by its id, since its proof is made of functions."""
    return examine(ledger.claims()[claim] if isinstance(claim, str) else claim, deep)


def weakened(result: Result, supports: Iterable[Result]) -> Result:
    """No claim is stronger than what it depends on."""
    order = list(Verdict)
    for support in supports:
        broken = support.verdict in (Verdict.REFUTED, Verdict.UNDECIDED)
        cap = Verdict.UNDECIDED if broken else support.verdict
        stands_apart = result.verdict == Verdict.REFUTED or cap == Verdict.DEFINITION
        if result.verdict == Verdict.REFUTED and not result.claim.paper:
            continue  # a user's claim is refuted as it stands
        if broken or (not stands_apart and order.index(cap) > order.index(result.verdict)):
            evidence = f"{result.outcome.evidence}; but {support.claim.id} is {support.verdict}"
            result = replace(
                result, outcome=replace(result.outcome, verdict=cap, evidence=evidence)
            )
    return result


def _result(worker: Worker, claim: Claim, deep: bool, seconds: float) -> Result:
    start, sent = time.perf_counter(), claim.id if ledger.owns(claim) else claim
    try:
        return Result(claim, *worker.call(_examine, sent, deep, seconds=seconds))
    except Stopped as stop:
        reason = stop.reason if stop.timed_out else f"the checker crashed: {stop.reason}"
        # What it had shown by then stands, unless it has twins that were never tried.
        kept = stop.last if stop.timed_out and not claim.twins else None
        outcome = kept or Outcome(Verdict.UNDECIDED, reason)
        return Result(claim, outcome, seconds=time.perf_counter() - start)


def _in_workers(
    claims: Sequence[Claim], deep: bool, seconds: float, done: Callable[[Result], None]
) -> None:
    """Each worker keeps to a stretch of neighbours, which share their kernels and simulations.

    When it is through, it takes from the far end of the longest stretch that is left.
    """
    count = min(len(claims), WORKERS)
    ends = (k * len(claims) // count for k in range(count + 1))
    stretches, taking = [deque(claims[a:b]) for a, b in pairwise(ends)], Lock()
    finished: SimpleQueue[Result | BaseException] = SimpleQueue()

    def work(worker: Worker, own: deque[Claim]) -> None:
        while True:
            with taking:
                if not (longest := max(stretches, key=len)):
                    return
                claim = own.popleft() if own else longest.pop()
            try:
                finished.put(_result(worker, claim, deep, seconds))
            except BaseException as error:  # or the caller would wait for ever
                finished.put(error)

    # The workers are given back first, which stops any job that is still running.
    with ThreadPoolExecutor(count) as threads, ExitStack() as stack:
        for stretch in stretches:
            threads.submit(work, stack.enter_context(borrowed()), stretch)
        try:
            for _ in claims:
                if isinstance(result := finished.get(), BaseException):
                    raise result
                done(result)
        finally:
            with taking:
                for stretch in stretches:
                    stretch.clear()


def run(
    claims: Mapping[str, Claim],
    names: Iterable[str],
    *,
    deep: bool = False,
    seconds: float = LEDGER_SECONDS,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    """Check the named claims and all that they depend on, and return the named ones' results."""
    wanted = list(names)
    needed, queue = {}, list(wanted)
    while queue:
        if (name := queue.pop(0)) not in needed:
            needed[name] = claims[name].depends
            queue += needed[name]
    results: dict[str, Result] = {}

    def done(result: Result) -> None:
        results[result.claim.id] = result
        progress(len(results), len(needed))

    progress(0, len(needed))
    # From the last to the first, since the ledger's slow claims stand last.
    _in_workers([claims[name] for name in reversed(needed)], deep, seconds, done)
    for name in TopologicalSorter(needed).static_order():
        results[name] = weakened(results[name], [results[other] for other in needed[name]])
    return [results[name] for name in wanted]
