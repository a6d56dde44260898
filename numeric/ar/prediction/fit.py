"""`fit_ar`: checking a series and a prior, and choosing the order."""

import math
from collections.abc import Sequence

from beltrami.numeric.ar.prediction.evidence import (
    Evidence,
    Peak,
    Prior,
    most_likely,
    statistics,
    top_log_likelihood,
)
from beltrami.numeric.ar.prediction.fitted import TOLERANCE, ARFit
from beltrami.numeric.ar.prediction.series import residuals
from beltrami.numeric.machine.inputs import number, whole
from numpy.typing import ArrayLike

from beltrami import errors

MAX_ORDER, AUTOMATIC_ORDER = 30, 20
INFINITE = (
    "gives a predictive spectrum that is infinite at every frequency, as does any kappa ≥ 1, the "
    "Jeffreys prior included: give a truncation radius below 1, or a smaller kappa"
)
HEAVY = (
    "lets so much of the posterior mean come from the edge of the disc that no error estimate "
    "holds above order 1: give a truncation radius below 1, or kappa ≤ 0.5"
)


def checked_prior(kappa: float, radius: float | None, order: int | None) -> Prior:
    kappa = number("kappa", kappa, "must be from -100 to 10", lambda k: -100 <= k <= 10)
    if radius is not None:
        # Mass piles up at the radius as κ grows. There digits cancel, and draws miss the peaks.
        top = 0.999 if kappa > 1 else 0.9999 if kappa > 0.5 and order not in (0, 1) else 1
        rule = f"must be from 0 to {top} at this kappa and order"
        rule = "must be between 0 and 1" if top == 1 else rule
        return Prior(kappa, number("radius", radius, rule, lambda r: 0 < r < 1 and r <= top))
    if kappa >= 1 or (kappa > 0.5 and order not in (0, 1)):
        raise errors.refusal("kappa", INFINITE if kappa >= 1 else HEAVY, (), kappa)
    return Prior(kappa)


def _best_order(evidence: Evidence) -> tuple[Peak, dict[int, float]]:
    """By BIC, with two real parameters for each root."""
    peaks, scores = [most_likely(evidence.up_to(0))], {}
    for p in range(evidence.order + 1):
        if p:
            peaks.append(most_likely(evidence.up_to(p), peaks[-1]))
        height = top_log_likelihood(evidence.up_to(p), peaks[p])
        scores[p] = 2 * p * math.log(evidence.length) - 2 * height
    return peaks[min(scores, key=scores.__getitem__)], scores


def fit_ar(
    series: ArrayLike,
    order: int | None = None,
    kappa: float = -1,
    variance: float | None = None,
    detrend: str | bool | None = "constant",
    *,
    periods: Sequence[float] = (),
    radius: float | None = None,
    tolerance: float = TOLERANCE,
    seed: int = 0,
) -> ARFit:
    """Fit ∏ (1 − ξᵢL) Z = ε to a complex series, under the prior φ^(1−κ) times Jeffreys'.

    Without an `order`, BIC chooses one. Without a `variance` for ε, it is integrated out under the
    prior 1/v. `detrend` is "constant", "linear" or False, and both rotations at each of `periods`
    are taken out too. A `radius` confines the prior to roots of smaller modulus, which κ ≥ 1 needs.
    Above order 1 the spectrum is sampled to a relative `tolerance`, the same way for the same
    `seed`.

    >>> import numpy as np
    >>> from beltrami.numeric import sample_ar
    >>> fit = fit_ar(sample_ar([0.9j], 2000, np.random.default_rng(0)))
    >>> fit.order, round(float(abs(fit.roots[0])), 1), bool(fit.spectrum(np.pi / 2) > 10)
    (1, 0.9, True)
    """
    order = None if order is None else whole("order", order, 0, MAX_ORDER)
    checked_prior(kappa, radius, order or 0)
    rule = "must be from 1e-10 to 0.1"
    tolerance = number("tolerance", tolerance, rule, lambda x: 1e-10 <= x <= 0.1)
    seed, known = whole("seed", seed, 0, 2**63), variance is not None
    z, scale, terms = residuals(series, detrend, periods, order)
    if order is None:
        task, least = "choosing an order", 5 + terms
    else:
        task, least = f"order {order}", max(order, 1) if known else max(2 * order, 2) + terms
    if (n := len(z)) < least:
        raise errors.refusal("the series", f"has too few points: {n}, and {task} needs {least}")
    unit = scale * scale
    if known:
        unit = number("variance", variance, "must be positive", lambda v: v > 0)
    if not (1e-300 < unit < 1e300 and 1e-100 < scale / math.sqrt(unit) < 1e10):
        rule = "has a scale whose square, or whose ratio to the variance, is out of range"
        raise errors.refusal("the series", rule)
    z *= scale / math.sqrt(unit)
    top = min(AUTOMATIC_ORDER, (n - terms) // 5) if order is None else order
    evidence = Evidence(statistics(z[None], top)[0], n, known)
    peak, scores = _best_order(evidence) if order is None else (most_likely(evidence), {})
    p = len(peak.centre)
    fit = ARFit(evidence.up_to(p), peak, checked_prior(kappa, radius, p), unit, tolerance, seed)
    z *= math.sqrt(unit)
    fit.criterion, fit.residuals = {k: x + 2 * n * math.log(unit) for k, x in scores.items()}, z
    return fit
