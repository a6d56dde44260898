"""What a claim may tell the decider. A user's claim needs none of it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from beltrami.proofs.claims.claim import Claim, Outcome
from beltrami.proofs.claims.decide import Decider, Sizes
from beltrami.proofs.provers.proof import Proof
from beltrami.symbolic.exact.setting import Setting

from beltrami.runtime import workers

Reach = Literal["glance", "survey", "hunt"]


@dataclass(frozen=True, kw_only=True)
class Plan:
    # It is meant at each of the `sizes`, under --deep at those of `deep` too, or through a `proof`
    # at all of them. It may be only one `case` of what a paper says.
    sizes: Sizes = field(default_factory=dict)
    deep: Sequence[int] = ()
    proof: Proof | None = None
    case: str = ""

    # With `digits`, no proof is sought. It is evaluated at the `points`, or at `count` seeded ones,
    # each of which must give that many digits. Nested integrals get `nodes` nodes an axis.
    digits: float | None = None
    points: Sequence[Mapping[Any, Any]] = ()
    count: int = 8
    nodes: int | None = None

    seconds: float = math.inf
    # Whether it is about a model; and has only the model's integrals, which are known to exist.
    for_model: bool = False
    trusting: bool = False
    # The ledger's claims and a model's questions about itself are many, and get fewer points.
    is_light: bool = False
    # How far to look: a "glance" seeks no proof, and a "survey" suits many variables. It tries the
    # `hints`, which give values to some of them. `proving` limits the provers' seconds.
    reach: Reach = "hunt"
    hints: Sequence[Mapping[Any, Any]] = ()
    proving: float = math.inf
    # Where to send what stands if the worker is stopped.
    report: Callable[[Outcome], None] = workers.report
    # A setting on the same domain, which has much of the work done already.
    setting: Setting | None = None

    def check(self, claim: Claim, deep: bool) -> Outcome:
        return Decider(claim, self).decide(deep)


@dataclass(frozen=True)
class Algebra(Plan):
    """Exactly, at each size. It is `proved` if it has no size, or has a proof for all sizes."""

    sizes: Sizes = field(default_factory=dict)
    proof: Proof | None = None
    is_light: bool = field(default=True, kw_only=True)


@dataclass(frozen=True)
class Numeric(Plan):
    """At points, to so many digits."""

    digits: float = 30
    is_light: bool = field(default=True, kw_only=True)
