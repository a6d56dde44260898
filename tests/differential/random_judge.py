"""The judge, which holds the checker's verdict on a statement against the oracle."""

import re
import signal
from dataclasses import dataclass
from itertools import islice

from beltrami.proofs.claims.runner import examine
from beltrami.proofs.provers.analysis.arguments import arguments
from beltrami.proofs.provers.exact import prove
from beltrami.symbolic.exact.setting import Setting
from formulas import own_claim
from random_arithmetic import DOUBLES, precise
from random_formula import INTEGER, relation
from random_statements import bounds, points

from beltrami.errors import BeltramiError
from beltrami.runtime.timer import at_most

PATIENCE = 20  # seconds of processor time for one statement
# An alarm needs both precisions of a pair. The second pair is for very large and small numbers.
PRECISIONS = ((160, 240), (1300, 1900))
PYTHON_ERROR = re.compile(r"\w+(Error|Exception)\b|Traceback|checker (crashed|met a fault)")


def is_proved(setting, relation):
    if prove(setting, relation, {}):
        return True
    with at_most(1):
        return bool(arguments(setting, relation))
    return False


def ask_checker(text, where, assume, seconds=10):
    """The adapter: the only place that calls the checker."""
    claim = own_claim(text, where, assume, seconds=seconds)
    outcome = examine(claim)[0]
    # The witness goes first, and would hide a prover that accepts what is false.
    setting = Setting(claim.where, claim.assume)
    is_false = outcome.verdict == "refuted" and "diverges" not in outcome.evidence
    if is_false and all(is_proved(setting, relation) for relation in claim.statement):
        return "proved", "by the prover alone", {}
    return str(outcome.verdict), outcome.evidence, outcome.details


class OutOfTime(BaseException):
    """Not an Exception, so that the checker does not catch it."""


@dataclass(frozen=True)
class Answer:
    verdict: str
    evidence: str
    details: dict


def _interrupt(*_):
    raise OutOfTime


def answer(case, adapter=ask_checker):
    """The checker's answer. Its verdict may also be "refused", "crashed" or "stopped"."""
    before = signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        return Answer(*adapter(case.text, dict(case.where), [c.text for c in case.assume]))
    except OutOfTime:
        return Answer("stopped", f"after {PATIENCE} s", {})
    except BeltramiError as error:
        return Answer("refused", str(error), {})
    except Exception as error:
        return Answer("crashed", f"{type(error).__name__}: {error}", {})
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def surely(claim, point, outcomes):
    """The outcome at a point, if it is one of those named and two precisions agree on it."""
    for low, high in PRECISIONS:
        first = claim.outcome(point, precise(low))
        if first != "unsure":
            agreed = first in outcomes and first == claim.outcome(point, precise(high))
            return first if agreed else None
    return None


def find(case, outcomes):
    """A point that meets the assumptions and surely has one of these outcomes, in words."""
    suspects = (
        point
        for point in points(case)
        if all(condition.outcome(point, DOUBLES) == "holds" for condition in case.assume)
        and case.claim.outcome(point, DOUBLES) in outcomes
    )
    for point in islice(suspects, 6):
        outcome = surely(case.claim, point, outcomes)
        if outcome and all(surely(condition, point, {"holds"}) for condition in case.assume):
            return f"it {outcome} at {point}"
    return None


def _conditions(case, names):
    for name in names:
        yield from bounds(name, case.where[name])
        if name in INTEGER:
            yield relation(f"sin(pi*{name}) == 0")


def _witness_fault(case, at):
    """A witness may leave out variables that do not matter. Then several values are tried."""
    given = {name: str(text) for name, text in at.items() if name in case.where}
    for condition in _conditions(case, given):
        if surely(condition, given, {"fails"}):
            return f"the witness {given} is outside the domain"
    tried = [given] if len(given) == len(case.where) else [p | given for p in points(case)]
    reasons = set()
    for point in tried:
        if any(surely(condition, point, {"fails", "undefined"}) for condition in case.assume):
            reasons.add("breaks an assumption")
        elif outcome := surely(case.claim, point, {"holds", "undefined"}):
            reasons.add("holds" if outcome == "holds" else "is undefined")
        else:
            return None
    return f"it {' or '.join(sorted(reasons))} at the witness {given}"


def fault(case, said):
    """What is wrong with an answer, or None."""
    if said.verdict == "crashed" or PYTHON_ERROR.search(said.evidence):
        return "the checker failed"
    if said.verdict in ("proved", "numeric"):
        return find(case, {"fails", "diverges"})
    if said.verdict == "refused":  # which is right for a statement that is nowhere defined
        return find(case, {"holds", "fails"})
    if said.verdict == "refuted":
        try:
            return _witness_fault(case, said.details["witness"]["at"])
        except (KeyError, SyntaxError):
            return f"the witness cannot be read: {said.details}"
    return None if said.verdict in ("undecided", "stopped") else "the verdict is unknown"


def report(seed, case, said, reason):
    return f"seed {seed}: {case}\n    {said.verdict} ({said.evidence}), but {reason}"
