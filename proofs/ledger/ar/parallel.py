"""α-connections and α-parallel priors: Appendix I."""

import sympy as sp
from beltrami.proofs.ledger.ar.symbols import (
    FULL,
    UP_TO_2,
    UP_TO_3,
    T,
    T_trace,
    a,
    alpha,
    bar,
    beta,
    d,
    g,
    gamma,
    ginv,
    i,
    j,
    k,
    kappa,
    mixture,
    new_chapter,
    over,
    p,
    partial,
    phi,
    pi_J,
    prior,
    total,
    xi,
)
from beltrami.proofs.ledger.writing import ANY, Twin, defining, eq
from beltrami.symbolic.language.notation import D, arbitrary, define
from sympy import log

claim = chapter = new_chapter()

connection = define(
    "Gamma",
    r"\Gamma^{(#1)}_{#2#3#4}",
    lambda a, x, y, z: mixture(x, y, z) - (1 + a) / 2 * T(x, y, z),
)
contracted = define(
    "Gamma_trace",
    r"\Gamma^{(#1)}_{#2}",
    lambda a, x: total(lambda y, z: connection(a, x, y, z) * FULL.inverse(z, y)),
)
claim.define(
    "alpha-connection",
    "(83); (84)",
    "The α-connection, with a for α",
    defining(connection(a, alpha, beta, gamma)),
    "proofs.ledger.ar.parallel:connection",
)
claim(
    "levi-civita",
    "(85)",
    "The α-connection is Levi-Civita's less αT/2",
    eq(
        connection(a, alpha, beta, gamma),
        FULL.christoffel(alpha, beta, gamma) - a / Twin(2, -2) * T(alpha, beta, gamma),
    ),
    UP_TO_2,
)
claim(
    "levi-civita.pure",
    "Appendix I",
    "Levi-Civita's connection has no mixed components",
    [
        eq(FULL.connection(i, p + j, gamma), 0),
        eq(FULL.connection(i, j, Twin(p + k, k)), 0),
    ],
    UP_TO_2,
)
claim(
    "levi-civita.trace",
    "(87)",
    "The trace of Levi-Civita's connection",
    [
        eq(contracted(0, i), over(d(g(j, k), i) * ginv(j, k), j, k)),
        eq(contracted(Twin(0, 1), i), d(log(pi_J), i)),
    ],
    UP_TO_2,
)
weight = phi ** (1 - kappa)
claim(
    "parallel.jeffreys",
    "(88)",
    "The connection's trace times the κ-prior",
    eq(contracted(0, i) * prior(kappa), weight * d(pi_J, i)),
    UP_TO_2,
)
claim(
    "parallel.connection",
    "(89)",
    "The same for the α-connection",
    eq(
        contracted(a, i) * prior(kappa),
        weight * d(pi_J, i) - a / Twin(2, 1) * T_trace(i) * prior(kappa),
    ),
    UP_TO_2,
)
claim(
    "parallel.derivative",
    "(90)",
    "The derivative of the κ-prior",
    eq(
        d(prior(kappa), i),
        weight * d(pi_J, i) - (kappa - Twin(1, -1)) * prior(kappa) * d(log(phi), i),
    ),
    UP_TO_3,
)
claim(
    "parallel.covariant",
    "(91)",
    "The covariant derivative of the κ-prior",
    eq(
        d(prior(kappa), i) - contracted(a, i) * prior(kappa),
        (a / 2 * T_trace(i) - Twin(1, -1) * (kappa - 1) * d(log(phi), i)) * prior(kappa),
    ),
    UP_TO_2,
)
claim(
    "skewness-trace",
    "Appendix I",
    "For AR(p), c = 1",
    [
        eq(T_trace(i), over((T(i, k, p + j) + T(i, p + j, k)) * ginv(k, j), j, k)),
        eq(T_trace(i), 4 * over(bar(j) * g(i, j), j)),
        eq(T_trace(i), Twin(-4, -2) * d(log(phi), i)),
    ],
    UP_TO_3,
    note="Section VI asks for ∂ᵢφ to be proportional to Tᵢ, for ∂ᵢ log φ.",
)
claim(
    "parallel-prior",
    "(86); Appendix I",
    "The κ-prior of AR(p) is α-parallel for α = (1 − κ)/2",
    eq(partial(prior(kappa), beta), contracted((1 - kappa) / Twin(2, 1), beta) * prior(kappa)),
    UP_TO_2,
)

# Any model in which Tᵢ = −4c ∂ᵢ log φ.
c, f = sp.Symbol("c", real=True), arbitrary("phi", r"\phi")()
slope = D(log(f), xi[1])
skewness = -4 * c * slope
claim(
    "parallel-prior.general",
    "Proposition I.1",
    "If Tᵢ = −4c ∂ᵢ log φ, the right side of (91) vanishes at α = (1 − κ)/2c",
    eq((1 - kappa) / (Twin(2, 4) * c) / 2 * skewness, (kappa - 1) * slope),
    ANY,
)
claim(
    "parallel-shift",
    "(92); Proposition I.2",
    "If Tᵢ = −4c ∂ᵢ log φ, the parallel part vanishes at κ = 1 − 2c",
    eq(D(log(f ** (1 - kappa)), xi[1]) + skewness / 2, -(kappa - (1 - Twin(2, 1) * c)) * slope),
    ANY,
)
