"""Each quantity as one would write it in NumPy and SciPy, batched and with no checks."""

import numpy as np
from scipy import special


def gaps(xi):
    return 1 - xi[..., :, None] * xi[..., None, :].conj()


def log_phi(xi):
    return np.log(abs(gaps(xi))).sum((-1, -2))


def log_prior(xi, kappa):
    i, j = np.triu_indices(xi.shape[-1], 1)
    return 2 * np.log(abs(xi[..., i] - xi[..., j])).sum(-1) - kappa * log_phi(xi)


def gain(xi, omega):
    return (abs(1 - xi * np.exp(-1j * np.asarray(omega))[..., None]) ** 2).prod(-1)


def residues(xi):
    apart = xi[..., :, None] - xi[..., None, :] + np.eye(xi.shape[-1])
    return xi ** (xi.shape[-1] - 1) / (apart * gaps(xi)).prod(-1)


def autocovariance(xi, lag):
    value = (residues(xi) * xi ** abs(np.asarray(lag))[..., None]).sum(-1)
    return np.where(lag < 0, value.conj(), value)


def coefficients(xi):
    a = np.zeros((*xi.shape[:-1], xi.shape[-1] + 1), complex)
    a[..., 0] = 1
    for k in range(xi.shape[-1]):
        a[..., 1:] -= xi[..., k, None] * a[..., :-1]
    return a


def divergence(xi, eta):
    b = coefficients(eta)
    k = np.arange(b.shape[-1])
    gamma = autocovariance(xi[..., None, None, :], k - k[:, None])
    return np.einsum("...j,...k,...jk", b, b.conj(), gamma).real - 1


def step_up(alpha):
    a = alpha[..., :0]
    for k in range(alpha.shape[-1]):
        last = alpha[..., k, None]
        a = np.concatenate([a + last * a[..., ::-1].conj(), last], -1)
    return a


def step_down(a):
    if not a.shape[-1]:
        return a
    rest, last = a[..., :-1], a[..., -1:]
    return np.concatenate(
        [step_down((rest - last * rest[..., ::-1].conj()) / (1 - abs(last) ** 2)), last], -1
    )


def arma_metric(xi, eta):
    c = np.repeat([1, -1], [xi.shape[-1], eta.shape[-1]])
    return np.outer(c, c) / gaps(np.concatenate([xi, eta], -1))


def tails(s):
    return np.cumsum(s[..., ::-1], -1)[..., ::-1]


def power(s, y):
    return np.exp((2 * np.log(np.linalg.cholesky(y).diagonal(0, -1, -2)) * tails(s)).sum(-1))


def eigenvalue(s):
    m = s.shape[-1]
    return m * (m * m - 1) / 48 - ((tails(s) + (m - 1 - 2 * np.arange(m)) / 4) ** 2).sum(-1)


def multigamma(s):
    m = s.shape[-1]
    return m * (m - 1) / 4 * np.log(np.pi) + special.loggamma(tails(s) - np.arange(m) / 2).sum(-1)


def transform(s, df):
    a, t = (df - np.arange(s.shape[-1])) / 2, tails(s).conj()
    return (t * np.log(2) + special.loggamma(a + t) - special.loggamma(a)).sum(-1)


def differences(s):
    i, j = np.triu_indices(s.shape[-1], 1)
    return tails(s)[..., i] - tails(s)[..., j], (j - i) / 2


def c_function(s):
    z, a = differences(s + 0j)
    logs = special.loggamma(z + a) - special.loggamma(z + a + 0.5)
    return np.exp((logs + special.loggamma(a + 0.5) - special.loggamma(a)).sum(-1))


def plancherel(b):
    z, j = differences(b)[0], np.arange(1, b.shape[-1] + 1)
    return (z * np.tanh(np.pi * z)).prod(-1) / (
        2 * j * np.pi ** (j / 2) * special.gamma(j / 2)
    ).prod()


def wishart(y, df, scale):
    m = len(scale)
    mass = df / 2 * np.linalg.slogdet(2 * scale)[1] + special.multigammaln(df / 2, m)
    trace = np.einsum("ij,...ij", np.linalg.inv(scale), y)
    return (df - m - 1) / 2 * np.linalg.slogdet(y)[1] - trace / 2 - mass


def spherical(s, y):
    """For m ≤ 2, by 32 rotations."""
    a, cos2 = np.linalg.eigvalsh(y), np.cos(np.pi * (np.arange(32) + 0.5) / 64) ** 2
    mean = ((a[..., :1] * cos2 + a[..., -1:] * (1 - cos2)) ** s[..., :1]).mean(-1)
    return mean * a.prod(-1) ** s[..., 1:].sum(-1)


OBVIOUS = {
    "fisher_metric": lambda xi: 1 / gaps(xi),
    "log_phi": log_phi,
    "log_jeffreys": lambda xi: log_prior(xi, 1),
    "log_kappa_prior": log_prior,
    "spectral_density": lambda xi, omega: 1 / (2 * np.pi * gain(xi, omega)),
    "autocovariance": autocovariance,
    "kl_divergence": divergence,
    "risk_gain": lambda xi, k: (
        (1 - k)
        * ((1 + k) * (1 / gaps(xi) - 1).real.sum((-1, -2)) + xi.shape[-1] * (xi.shape[-1] + 1))
    ),
    "arma_spectral_density": lambda xi, eta, w: gain(eta, w) / (2 * np.pi * gain(xi, w)),
    "arma_fisher_metric": arma_metric,
    "coefficients_from_roots": lambda xi: coefficients(xi)[..., 1:],
    "coefficients_from_reflections": step_up,
    "reflections_from_coefficients": step_down,
    "power_function": power,
    "helgason_eigenvalue": eigenvalue,
    "log_multigamma": multigamma,
    "c_function": c_function,
    "log_wishart_transform": transform,
    "wishart_logpdf": wishart,
    "spherical_function": spherical,
    "plancherel_density": plancherel,
}
