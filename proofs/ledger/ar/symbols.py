"""The notation of the AR paper, for a symbolic order p."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.writing import Chapter
from beltrami.symbolic.ar.definitions import DISCS, ROOTS, S, i, j, k, l, p, phi, xi
from beltrami.symbolic.language.notation import D, Mean, When, define, omega
from beltrami.symbolic.models.geometry import Riemannian
from beltrami.symbolic.points.domains import Domain, Reals
from sympy import Expr, conjugate, log

__all__ = ["S", "i", "j", "k", "l", "p", "phi", "xi"]

kappa, kappa1, kappa2, a = sp.symbols("kappa kappa_1 kappa_2 a", real=True)
alpha, beta, gamma, delta = sp.symbols("alpha beta gamma delta", integer=True, positive=True)


UP_TO_2, UP_TO_3 = Algebra({p: (1, 2)}), Algebra({p: (1, 2, 3)})


def new_chapter(where: dict[Expr, Domain] | None = None) -> Chapter:
    """Latin indices run to p. Greek ones run to 2p, where p + j stands for j with a bar."""
    reals = dict.fromkeys((kappa, kappa1, kappa2, a), Reals())
    indices = dict.fromkeys((i, j, k, l), p) | dict.fromkeys((alpha, beta, gamma, delta), 2 * p)
    return Chapter("ar", DISCS | reals | (where or {}), indices)


def over(term: Expr, *indices: Expr) -> Expr:
    """The sum over Latin indices."""
    return sp.Sum(term, *((index, 1, p) for index in reversed(indices)))


def bar(index: Expr) -> Expr:
    return conjugate(xi[index])


g, ginv, pi_J, laplacian = ROOTS.metric, ROOTS.inverse, ROOTS.volume(), ROOTS.laplacian
d, dbar, gradient_norm = ROOTS.d, ROOTS.dbar, ROOTS.gradient_norm
discriminant = sp.Product(sp.Abs(xi[i] - xi[j]) ** 2, (i, 1, j - 1), (j, 1, p))
# Our n, which equals |∂ log φ|².
n_xi = over(xi[i] * bar(j) / (1 - xi[i] * bar(j)), i, j)

# The same manifold with Greek indices, on which nothing is assumed about the metric's shape.
theta = define("theta", r"\theta^{#1}", lambda mu: When(mu <= p, xi[mu], bar(mu - p)))
FULL = Riemannian(theta, 2 * p, lambda mu, nu: Mean(D(log(S), theta(mu)) * D(log(S), theta(nu))))
partial, total, trace = FULL.d, FULL.total, FULL.trace

T = define(
    "T",
    "T_{#1#2#3}",
    lambda x, y, z: 2 * Mean(partial(log(S), x) * partial(log(S), y) * partial(log(S), z)),
)
T_trace = define("T_trace", "T_{#1}", lambda x: trace(lambda y, z: T(x, y, z)))
mixture = define(
    "Gamma_m",
    r"\Gamma^{(m)}_{#1#2#3}",
    lambda x, y, z: Mean(partial(partial(S, x), y) / S * partial(log(S), z)),
)


def third(x: Expr, y: Expr, z: Expr) -> Expr:
    """The limit of L with three indices, by (64)."""
    return 2 * T(x, y, z) - mixture(x, y, z) - mixture(y, z, x) - mixture(z, x, y)


mixture_up = define(
    "Gamma_m_up",
    r"{\Gamma^{(m)}_{#1#2}}^{#3}",
    lambda x, y, z: total(lambda w: mixture(x, y, w) * FULL.inverse(w, z)),
)
exponential_up = define(
    "Gamma_e_up",
    r"{\Gamma^{(e)}_{#1#2}}^{#3}",
    lambda x, y, z: mixture_up(x, y, z) - total(lambda w: T(x, y, w) * FULL.inverse(w, z)),
)
inner = define("inner", r"\left\langle #1, #2\right\rangle", lambda u, v: Mean(u * v / S**2))
autocovariance = define(
    "autocovariance", r"\gamma_{#1}", lambda h: 2 * sp.pi * Mean(sp.exp(sp.I * h * omega) * S)
)
# The length of a series, and its covariance matrix (11).
N = sp.Symbol("N", integer=True, positive=True)
s, t = sp.symbols("s t", integer=True, positive=True)
SIGMA = sp.Lambda((s, t), autocovariance(s - t))
prior = define("prior", r"\pi^{(#1)}", lambda kappa: phi ** (1 - kappa) * pi_J)
# The parts of (20) that are parallel and orthogonal to the model.
G = define(
    "G",
    r"G_{#1}",
    lambda pi: trace(lambda x, y: (partial(log(pi / pi_J), x) + T_trace(x) / 2) * partial(S, y)),
)
H = define(
    "H",
    "H",
    lambda: (
        trace(
            lambda x, y: (
                partial(partial(S, x), y) - total(lambda z: mixture_up(x, y, z) * partial(S, z))
            )
        )
        / 2
    ),
)()
