"""All three layers refuse the same bad input, naming the argument, the index and the rule."""

import numpy as np
import pytest
from beltrami.numeric import reference
from beltrami.proofs import CATALOGUE

from beltrami import BeltramiError, numeric, symbolic

I2 = np.eye(2)
LAYERS = pytest.mark.parametrize("layer", [numeric, reference, symbolic], ids=lambda m: m.__name__)


@LAYERS
@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("log_phi", ([0.5, 1.0],), r"roots\[1\] = 1.* inside the unit circle"),
        ("log_phi", ([0.6 + 0.8j],), r"roots\[0\].* inside the unit circle"),
        ("log_phi", ([1 - 2**-53 + 2**-26 * 1j],), "inside the unit circle"),  # by 6e-33
        ("log_phi", (["0.5"],), "roots.* must be"),
        ("log_phi", ([0.0] * 201,), "roots has size 201"),
        ("kl_divergence", ([0.5], [0, 2j]), r"other\[1\]"),
        ("spectral_density", ([0.5], 1j), "omega.* must be real"),
        ("autocovariance", ([0.5], 1.5), "lag = 1.5 must be an integer"),
        ("log_likelihood", ([0.5], []), "series must not be empty"),
        ("log_kappa_prior", ([0.5], 1, True), "kappa.* improper"),
        ("wishart_logpdf", ([[2, 100], [0, 2]], 5), r"y\[0, 1\] = 100.* symmetric"),
        ("wishart_logpdf", ([[1, 2], [2, 1]], 5), "y must be positive definite"),
        ("wishart_logpdf", ([[3, 1], [1, 1 / 3]], 5), "y must be positive definite"),
        ("wishart_logpdf", ([[9, 3], [3, 1]], 5), "y must be positive definite"),
        ("wishart_logpdf", (I2, 5, -I2), "scale must be positive definite"),
        ("wishart_logpdf", (I2, 1), "df = 1.* greater than m - 1 = 1"),
        ("wishart_logpdf", (I2, 5, np.eye(3)), "scale has size 3, and must match y"),
        ("wishart_logpdf", (I2, 5, None, "invariat"), "did you mean invariant"),
        ("wishart_logpdf", (np.ones((2, 3)), 5), "y .*square matrix"),
        ("power_function", ([1], I2), "s has size 1, and must match y"),
        ("helgason_eigenvalue", ([],), "s has size 0"),
        ("log_multigamma", ([0, 0.5],), "s must have Re"),
        ("log_wishart_transform", ([-2], 4), "diverges"),
        ("c_function", ([-1.5, 0],), "s is at a pole"),
        ("conical_p", (1, -1), "x = -1.* greater than -1"),
        ("spherical_function", ([0] * 5, np.eye(5)), "4 x 4.*estimate_spherical_function"),
        ("spherical_function", ([0] * 3, np.diag([1, -1, -1])), "y must be positive definite"),
        ("zonal_polynomial", ([1, 2], I2), "partition.* never rise"),
        ("zonal_polynomial", ([1.5], I2), "partition.* must be integers"),
        ("zonal_polynomial", ([2, -1], I2), "partition.* not negative"),
        ("zonal_polynomial", ([42], np.eye(5)), "degree 42; the limit is 41 for m = 5"),
        ("zonal_polynomial", ([1, 1, 1], [[1, 2], [0, 1]]), "symmetric"),
        ("arma_fisher_metric", ([0.5], [1]), r"zeros\[0\].* inside the unit circle"),
        ("coefficients_from_reflections", ([0, 1j],), r"reflections\[1\]"),
        ("reflections_from_coefficients", ([-1.5, 0.5],), "stationary"),
        ("roots_from_coefficients", ([3, 0.5],), "stationary"),
        ("plancherel_density", ([1j],), "must be real"),
    ],
)
def test_refusal(layer, name, arguments, message):
    with pytest.raises(BeltramiError, match=message) as error:
        getattr(layer, name)(*arguments)
    assert isinstance(error.value, ValueError)


@LAYERS
@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_no_argument_may_be_nan_or_infinite(layer, entry, bad):
    (point,) = entry.points("ordinary", 1)
    for k, argument in enumerate(entry.arguments[: len(point)]):
        spoiled = np.array(point[k], np.result_type(point[k], float))
        spoiled.flat[-1] = bad
        with pytest.raises(BeltramiError, match=f"{argument.name}.* finite"):
            getattr(layer, entry.name)(*point[:k], spoiled[()], *point[k + 1 :])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: numeric.log_phi([[0.5], [0.1], [3]]), r"roots\[2, 0\] = 3"),
        (lambda: numeric.wishart_logpdf([I2, I2, -I2], 5), r"y\[2\] must be positive definite"),
        (lambda: numeric.conical_p([1, 2], [1, 2, 3]), r"do not broadcast: t \(2,\), x \(3,\)"),
        (lambda: numeric.log_phi([[0.5], [0.1, 0.2]]), "rectangular"),
        (lambda: numeric.log_phi(np.ma.array([0.5, 0.1], mask=[0, 1])), r"roots\[1\] is masked"),
        (lambda: reference.log_phi([[0.5], [0.1]]), "must be one number"),
        (lambda: reference.log_phi([0.5], digits=1001), "digits = 1001"),
    ],
)
def test_batches(call, message):
    with pytest.raises(BeltramiError, match=message):
        call()


@LAYERS
def test_rounding_in_a_product_does_not_make_a_matrix_asymmetric(layer):
    y = [[2, 1 + 2e-16], [1, 2]]
    assert float(layer.power_function([0, 1], y)) == pytest.approx(3, rel=1e-15)
