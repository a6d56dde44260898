"""The risk (2) of AR(1) by simulation, for series so long that the posterior is nearly normal."""

from functools import cache
from typing import Any

import numpy as np

REPLICATIONS = 3000
CIRCLE = np.exp(2j * np.pi * (np.arange(48) + 0.5) / 48)
_X, _W = np.polynomial.hermite.hermgauss(7)
NODES, WEIGHTS = (_X[:, None] + 1j * _X).ravel(), np.outer(_W, _W).ravel()


def _spectrum(root: Any) -> Any:
    return 1 / np.abs(CIRCLE - np.asarray(root)[..., None]) ** 2


@cache
def _losses(length: int, root: float) -> tuple[dict[float, Any], Any]:
    """The divergence (3) in each replication, by κ and with ∞ for the plug-in; and the score."""
    noise = np.random.default_rng(length).normal(size=(REPLICATIONS, length, 2)) @ [1, 1j] / 2**0.5
    z = np.asfortranarray(noise)
    z[:, 0] /= np.sqrt(1 - root**2)
    for t in range(1, length):
        z[:, t] += root * z[:, t - 1]
    # The log-likelihood is log(1 − |ξ|²) − power·|ξ − centre|², up to a constant.
    power = np.sum(np.abs(z[:, 1:-1]) ** 2, axis=1)
    centre = np.sum(z[:, 1:] * z[:, :-1].conj(), axis=1) / power
    best = centre
    for _ in range(20):
        best = centre - best / (power * (1 - np.abs(best) ** 2))
    roots = centre[:, None] + NODES / np.sqrt(power)[:, None]
    estimates, spectra = {np.inf: _spectrum(best)}, _spectrum(roots)
    for kappa in (-1.0, 0.0):
        weights = WEIGHTS * (1 - np.abs(roots) ** 2) ** (1 - kappa)
        estimates[kappa] = np.einsum("rn,rnw->rw", weights / weights.sum(1, keepdims=True), spectra)
    ratios = {kappa: _spectrum(root) / spectrum for kappa, spectrum in estimates.items()}
    score = (power * (centre - root)).real - root / (1 - root**2)
    return {kappa: np.mean(x - 1 - np.log(x), axis=1) for kappa, x in ratios.items()}, score


def _mean(values: Any, score: Any) -> tuple[float, float]:
    """With its standard error. The score has mean 0, so it serves as a control variate."""
    rest = values - np.polyfit(score, values, 1)[0] * score
    return float(rest.mean()), float(rest.std(ddof=2) / np.sqrt(len(rest)))


def plug_in_risk(length: float, root: float) -> tuple[float, float]:
    """The risk (2) of the spectrum at the maximum likelihood estimate."""
    losses, score = _losses(int(length), root)
    return _mean(losses[np.inf], score)


def gain_over_plug_in(length: float, root: float) -> tuple[float, float]:
    """The plug-in's risk less that of the prior with κ = −1, on the same series."""
    losses, score = _losses(int(length), root)
    return _mean(losses[np.inf] - losses[-1], score)


def gain_over_flat(length: float, root: float) -> tuple[float, float]:
    """The risk at κ = 0 less that at κ = −1, on the same series."""
    losses, score = _losses(int(length), root)
    return _mean(losses[0] - losses[-1], score)
