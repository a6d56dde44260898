"""The reference layer: one point at a time, right to every digit asked for.

Each formula is evaluated in ball arithmetic, whose radius bounds all rounding and cancellation,
at a precision that is raised until the ball is narrow enough. Results are mpmath numbers; show
them with `mpmath.nstr(value, digits)`. A float is read as its exact binary value, and a
`Fraction`, a `Decimal` or an mpmath number as the number that it is.
"""

from beltrami.numeric.reference.ar import (
    autocovariance,
    fisher_metric,
    kl_divergence,
    log_jeffreys,
    log_kappa_prior,
    log_likelihood,
    log_phi,
    risk_gain,
    spectral_density,
)
from beltrami.numeric.reference.exact import Gaussian
from beltrami.numeric.reference.spd import (
    c_function,
    conical_p,
    helgason_eigenvalue,
    log_multigamma,
    log_wishart_transform,
    power_function,
    spherical_function,
    wishart_logpdf,
)

__all__ = [
    "Gaussian",
    "autocovariance",
    "c_function",
    "conical_p",
    "fisher_metric",
    "helgason_eigenvalue",
    "kl_divergence",
    "log_jeffreys",
    "log_kappa_prior",
    "log_likelihood",
    "log_multigamma",
    "log_phi",
    "log_wishart_transform",
    "power_function",
    "risk_gain",
    "spectral_density",
    "spherical_function",
    "wishart_logpdf",
]
