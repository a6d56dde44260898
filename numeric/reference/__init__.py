"""The reference layer: one point at a time, right to every digit asked for.

Each formula is evaluated in ball arithmetic, whose radius bounds all rounding and cancellation,
at a precision that is raised until the ball is narrow enough. Results are mpmath numbers; show
them with `mpmath.nstr(value, digits)`. A float is read as its exact binary value, and a
`Fraction`, a `Decimal` or an mpmath number as the number that it is.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
