"""Special functions for integrands, which quadrature needs on whole arrays."""

from typing import Any

import numpy as np
from beltrami.symbolic.language.notation import computed

from beltrami import numeric


def _conical(t: Any, x: Any) -> Any:
    return numeric.conical_p(t, x)


conical = computed("P", r"P_{-1/2+i(#1)}\left(#2\right)", _conical)
shc = computed("shc", r"\operatorname{shc}\left(#1\right)", lambda z: np.sinc(1j * z / np.pi))
