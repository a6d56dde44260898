"""One verdict from what was seen at several sizes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from beltrami.proofs.claims.claim import Outcome, Verdict
from beltrami.proofs.claims.one_size import Seen
from beltrami.symbolic.language.printers import text

MOST_UNDEFINED = 3


def listed(group: Sequence[Seen]) -> str:
    """Sizes in words, such as n = 1, 2, 3 or (n, k) = (1, 1), (1, 2)."""
    names = group[0].sizes

    def row(items: Iterable[str]) -> str:
        return f"({', '.join(items)})" if len(names) > 1 else ", ".join(items)

    values = (row(map(str, seen.sizes.values())) for seen in group)
    return f"{row(map(text, names))} = {', '.join(values)}"


def undefined_at(group: Sequence[Seen]) -> str:
    undefined = [seen for seen in group if seen.is_undefined]
    if not undefined:
        return ""
    more = " and more" if undefined[MOST_UNDEFINED:] else ""
    return f"; it is undefined for {listed(undefined[:MOST_UNDEFINED])}{more}"


def summary(passed: Sequence[Seen], *, is_complete: bool) -> Outcome:
    """It `is_complete` if these are all the sizes that there are."""
    exact = [seen for seen in passed if seen.is_proved]
    others = [seen for seen in passed if not seen.is_proved]
    details: dict[str, Any] = {
        "sizes": {text(n): sorted({seen.sizes[n] for seen in passed}) for n in passed[0].sizes},
        "exact_at": list(map(_by_name, exact)),
        "numeric_at": list(map(_by_name, others)),
    }
    if not others:
        if is_complete:
            return Outcome(Verdict.PROVED, f"exactly, for each of {listed(exact)}", details)
        return Outcome(Verdict.EXACT, f"for {listed(exact)}", details)
    details["points"] = sum(seen.outcome.details.get("points", 0) for seen in others)
    at_points = f"holds at {details['points']} points for {listed(others)}"
    if any("estimated" in seen.outcome.evidence for seen in others):
        at_points += ", with estimated errors"
    # One exact size is too little to go by, since much is trivial at the smallest.
    if len(exact) > 1:
        return Outcome(Verdict.EXACT, f"for {listed(exact)}; and it {at_points}", details)
    also = f", and exactly for {listed(exact)}" if exact else ""
    return Outcome(Verdict.NUMERIC, at_points + also, details)


def _by_name(seen: Seen) -> dict[str, int]:
    return {text(n): k for n, k in seen.sizes.items()}
