"""Running claims with their twins and dependencies, each in a process that can be stopped."""

from __future__ import annotations

import gc
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any

from beltrami.proofs.claim import BadClaimError, Claim, Outcome, Verdict
from beltrami.symbolic.notation import definitions
from beltrami.symbolic.printing import latex, text
from pebble import ProcessPool

from beltrami.processes import CONTEXT, WORKERS, start_worker

FORMAT_VERSION = 1
LEDGER_SECONDS = 300.0

# In a worker, the claims of the run.
_CLAIMS: list[Mapping[str, Claim]] = []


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
        if self.claim.correction:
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
        source = {"paper": claim.paper, "at": list(claim.at), "ours": claim.ours, "gap": claim.gap}
        return {
            "id": claim.id,
            "verdict": self.verdict,
            "holds": self.holds,
            "seconds": round(self.seconds, 3),
            "title": claim.title,
            **(source if claim.paper else {}),
            "statement": list(map(text, claim.statement)),
            "latex": list(map(latex, claim.statement)),
            "symbols": {latex(f): latex(f.unfolded) for f in definitions(claim.statement)},
            "where": {text(x): str(domain) for x, domain in claim.where.items()},
            "assume": list(map(text, claim.assume)),
            "evidence": self.outcome.evidence,
            **self.outcome.details,
            "twins": twins,
            "depends": list(claim.depends),
            **({"correction": claim.correction} if claim.correction else {}),
            **({"note": claim.note} if claim.note else {}),
        }


def _attempt(claim: Claim, deep: bool) -> Outcome:
    try:
        return claim.method.check(claim, deep)
    except BadClaimError:
        raise
    except Exception as error:
        return Outcome(Verdict.UNDECIDED, f"the checker failed: {type(error).__name__}: {error}")


def examine(claim: Claim, deep: bool = False) -> tuple[Outcome, tuple[Outcome, ...], float]:
    """Check one claim and its twins in this process. A twin that survives voids the verdict."""
    start = time.perf_counter()
    outcome = _attempt(claim, deep)
    twins = tuple(_attempt(twin, False) for twin in claim.twin_claims())
    survivors = [twin for twin in twins if twin.verdict != Verdict.REFUTED]
    if survivors and outcome.verdict not in (Verdict.REFUTED, Verdict.UNDECIDED):
        reason = f"a twin was not refuted, but came back {survivors[0].verdict}"
        outcome = Outcome(Verdict.UNDECIDED, f"{reason}: {survivors[0].evidence}")
    return outcome, twins, time.perf_counter() - start


def _start(claims: Mapping[str, Claim]) -> None:
    start_worker()
    _CLAIMS[:] = [claims]
    gc.freeze()  # what a worker inherits need not be searched for garbage


def _examine(name: str, deep: bool) -> tuple[Outcome, tuple[Outcome, ...], float]:
    return examine(_CLAIMS[0][name], deep)


def weakened(result: Result, supports: Iterable[Result]) -> Result:
    """No claim is stronger than what it depends on."""
    order = list(Verdict)
    for support in supports:
        broken = support.verdict in (Verdict.REFUTED, Verdict.UNDECIDED)
        cap = Verdict.UNDECIDED if broken else support.verdict
        stands_apart = result.verdict == Verdict.REFUTED or cap == Verdict.DEFINITION
        if broken or (not stands_apart and order.index(cap) > order.index(result.verdict)):
            evidence = f"{result.outcome.evidence}; but {support.claim.id} is {support.verdict}"
            result = replace(
                result, outcome=replace(result.outcome, verdict=cap, evidence=evidence)
            )
    return result


def _result(claim: Claim, future: Future[Any], seconds: float) -> Result:
    try:
        return Result(claim, *future.result())
    except TimeoutError:
        stopped = Outcome(Verdict.UNDECIDED, f"it ran out of time, after {seconds:g} s")
        return Result(claim, stopped, seconds=seconds)
    except BadClaimError:
        raise
    except Exception as error:
        return Result(claim, Outcome(Verdict.UNDECIDED, f"the checker crashed: {error}"))


def _in_workers(
    claims: Mapping[str, Claim], names: Sequence[str], deep: bool, seconds: float
) -> Generator[Result, None, None]:
    """Each worker keeps to a stretch of neighbours, which share their kernels and simulations.

    When it is through, it takes from the far end of the longest stretch that is left.
    """
    count = min(len(names), WORKERS)
    ends = (k * len(names) // count for k in range(count + 1))
    stretches = {
        ProcessPool(1, initializer=_start, initargs=[claims], context=CONTEXT): deque(names[a:b])
        for a, b in pairwise(ends)
    }
    running: dict[Future[Any], tuple[ProcessPool, str]] = {}

    def feed(worker: ProcessPool) -> None:
        own, longest = stretches[worker], max(stretches.values(), key=len)
        if longest:
            name = own.popleft() if own else longest.pop()
            running[worker.schedule(_examine, [name, deep], timeout=seconds)] = worker, name

    try:
        for worker in stretches:
            feed(worker)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                worker, name = running.pop(future)
                feed(worker)
                yield _result(claims[name], future, seconds)
    finally:
        for worker in stretches:
            worker.stop()
        for worker in stretches:
            worker.join()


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
    results = {}
    progress(0, len(needed))
    # From the last to the first, since the ledger's slow claims stand last.
    with closing(_in_workers(claims, list(needed)[::-1], deep, seconds)) as finished:
        for result in finished:
            results[result.claim.id] = result
            progress(len(results), len(needed))
    for name in TopologicalSorter(needed).static_order():
        results[name] = weakened(results[name], [results[other] for other in needed[name]])
    return [results[name] for name in wanted]
