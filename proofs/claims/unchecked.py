"""Entries that no computation settles."""

import pkgutil
from dataclasses import dataclass

from beltrami.proofs.claims.claim import Claim, Outcome, Verdict


@dataclass(frozen=True)
class Definition:
    """Nothing to check. `implementation` is the dotted name of what implements it."""

    implementation: str

    def check(self, claim: Claim, deep: bool) -> Outcome:
        pkgutil.resolve_name(self.implementation)
        details = {"implementation": self.implementation}
        return Outcome(Verdict.DEFINITION, self.implementation, details)


@dataclass(frozen=True)
class Cited:
    """Not checked by machine, for this reason."""

    reason: str

    def check(self, claim: Claim, deep: bool) -> Outcome:
        return Outcome(Verdict.CITED, self.reason)
