"""The error that bad input raises, and the rules whose wording all three layers share."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

# A matrix counts as symmetric when |y_ij − y_ji| ≤ ASYMMETRY·√(y_ii y_jj), which admits the
# rounding of a computed product or inverse. Every layer then works with (y + y′)/2.
ASYMMETRY = 1e-10
MAX_ORDER = 200
MAX_LAG = 10**15
MAX_SPHERICAL = 4
# A zonal polynomial has one coefficient for each partition of its degree into m parts or fewer.
MAX_DEGREE, MAX_PARTITIONS = 200, 2000
MEASURES = ("lebesgue", "invariant")

FINITE = "must be a finite number"
REAL = "must be real"
INTEGER = f"must be an integer of size at most {MAX_LAG:.0e}"
IN_DISC = "must lie inside the unit circle"
SYMMETRIC = "must equal its mirror image, since the matrix must be symmetric"
DEFINITE = "must be positive definite"
PROPER = "must be below 1 to normalise the prior, which is improper otherwise"
ABOVE_MINUS_ONE = "must be greater than -1"
MULTIGAMMA = "must have Re(s_j + ... + s_m) > (j - 1)/2 for every j"
TRANSFORM = "must have Re(s_j + ... + s_m) > (j - 1 - df)/2 for every j, or the integral diverges"
C_POLE = "is at a pole: some s_i + ... + s_j + (j - i + 1)/2 is 0 or a negative integer"
SMALL_SPHERICAL = (
    "must be at most 4 x 4; beltrami.numeric.estimate_spherical_function takes larger matrices"
)
PARTITION = "must be integers that never rise and are not negative, such as [3, 1, 1]"
STABLE = "must be those of a stationary process, whose roots lie inside the unit circle"


class BeltramiError(ValueError):
    """Input that is outside a domain, or a request that cannot be computed."""


class UnsupportedError(BeltramiError):
    """No exact method handles this, which says nothing about its truth."""


def refusal(name: str, rule: str, index: Sequence[int] = (), value: object = None) -> BeltramiError:
    """The error for one bad entry of an argument.

    >>> refusal("roots", IN_DISC, (2,), 1.5)
    BeltramiError('roots[2] = 1.5 must lie inside the unit circle')
    """
    where = f"[{', '.join(str(k) for k in index)}]" if len(index) else ""
    shown = "" if value is None else f" = {str(value)[:60]}"
    return BeltramiError(f"{name}{where}{shown} {rule}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where bad input is."""
    try:
        yield
    except BeltramiError as error:
        raise type(error)(f"{place}: {error}") from None


def degrees_rule(m: int) -> str:
    return f"must be greater than m - 1 = {m - 1}"


def require_order(name: str, size: int, least: int = 0) -> None:
    """Refuse an order p or a matrix size m outside the stated limits."""
    if not least <= size <= MAX_ORDER:
        raise refusal(name, f"has size {size}, and must have a size from {least} to {MAX_ORDER}")


def require_same_size(name: str, size: int, other: str, other_size: int) -> None:
    if size != other_size:
        raise refusal(name, f"has size {size}, and must match {other}, of size {other_size}")


def require_known(kind: str, name: object, known: Collection[str]) -> None:
    """Refuse an unknown name, and say what may have been meant."""
    if not (isinstance(name, str) and name in known):
        close = get_close_matches(str(name), list(known), n=1)
        listed = ", ".join(list(known)[:20]) + (", …" if len(known) > 20 else "")
        hint = f"did you mean {close[0]}?" if close else f"choose from {listed}"
        raise BeltramiError(f"unknown {kind} {name!r}: {hint}")


def require_zonal(partition: Sequence[int], m: int) -> None:
    """Refuse what is no partition, or gives too large a polynomial in m variables."""
    degree = sum(partition)
    if sorted(partition, reverse=True) != list(partition) or min(partition, default=0) < 0:
        raise refusal("partition", PARTITION, (), list(partition))
    counts = [1] * (min(degree, MAX_DEGREE) + 1)
    for part in range(2, m + 1):
        for n in range(part, len(counts)):
            counts[n] += counts[n - part]
    limit = MAX_PARTITIONS * min(1, 10 / m)  # the work also grows with m
    if degree > MAX_DEGREE or counts[-1] > limit:
        most = sum(count <= limit for count in counts) - 1
        raise refusal("partition", f"has degree {degree}; the limit is {most} for m = {m}")
