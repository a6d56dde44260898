"""What both readers give."""

from typing import Any, NamedTuple

from beltrami.numeric.spd.eigenvalues import eigenvalues
from beltrami.numeric.spd.matrices import square
from beltrami.numeric.spd.mixture.fit import is_regular


class Samples(NamedTuple):
    """`set_aside` counts the periods that were left out, by the reason."""

    matrices: Any
    df: Any
    names: list[str]
    set_aside: dict[str, int]
    notes: list[str]


def usable(matrices: Any) -> Any:
    """Which of them the fit will take."""
    return is_regular(eigenvalues(square("samples", matrices)))
