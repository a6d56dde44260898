"""One entry per quantity. Tests, commands and docs all iterate over `CATALOGUE`."""

from beltrami.proofs.catalogue import ar, spd
from beltrami.proofs.catalogue.quantity import Quantity

from beltrami.errors import require_known

__all__ = ["CATALOGUE", "Quantity", "quantity"]

CATALOGUE = {entry.name: entry for entry in ar.QUANTITIES + spd.QUANTITIES}


def quantity(name: str) -> Quantity:
    """The catalogue's entry for a name.

    >>> quantity("conical_p").signature
    'conical_p(t, x)'
    """
    require_known("quantity", name, CATALOGUE)
    return CATALOGUE[name]
