"""The reference layer: one point at a time, right to every digit asked for.

Each formula is evaluated in ball arithmetic, whose radius bounds all rounding and cancellation,
at a precision that is raised until the ball is narrow enough. Results are mpmath numbers; show
them with `mpmath.nstr(value, digits)`. A float is read as its exact binary value, and a
`Fraction`, a `Decimal` or an mpmath number as the number that it is.
"""

from beltrami.numeric.reference.ar import (
    arma_fisher_metric,
    arma_spectral_density,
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
from beltrami.numeric.reference.coefficients import (
    coefficients_from_reflections,
    coefficients_from_roots,
    reflections_from_coefficients,
    roots_from_coefficients,
    roots_from_reflections,
)
from beltrami.numeric.reference.exact import Gaussian
from beltrami.numeric.reference.spd import (
    c_function,
    conical_p,
    helgason_eigenvalue,
    log_multigamma,
    log_wishart_transform,
    plancherel_density,
    power_function,
    spherical_function,
    wishart_logpdf,
)
from beltrami.numeric.reference.transforms import (
    inverse_mehler_fock_transform,
    mehler_fock_transform,
)
from beltrami.numeric.reference.zonal import zonal_polynomial

__all__ = [
    "Gaussian",
    "arma_fisher_metric",
    "arma_spectral_density",
    "autocovariance",
    "c_function",
    "coefficients_from_reflections",
    "coefficients_from_roots",
    "conical_p",
    "fisher_metric",
    "helgason_eigenvalue",
    "inverse_mehler_fock_transform",
    "kl_divergence",
    "log_jeffreys",
    "log_kappa_prior",
    "log_likelihood",
    "log_multigamma",
    "log_phi",
    "log_wishart_transform",
    "mehler_fock_transform",
    "plancherel_density",
    "power_function",
    "reflections_from_coefficients",
    "risk_gain",
    "roots_from_coefficients",
    "roots_from_reflections",
    "spectral_density",
    "spherical_function",
    "wishart_logpdf",
    "zonal_polynomial",
]
