"""Proof checks, closed forms and reference values for two pieces of mathematical statistics.

`beltrami.symbolic` is exact, `beltrami.numeric.reference` gives any number of digits,
`beltrami.numeric` is fast, and `beltrami.proofs` holds the evidence that they are right.
"""

from beltrami.errors import BeltramiError

__all__ = ["BeltramiError"]
