"""Polar coordinates for m = 2: Sections 5.1 and 7.1."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.wishart.special import conical
from beltrami.proofs.ledger.wishart.symbols import (
    HALF,
    W_POLAR,
    N,
    a,
    b,
    c,
    critical,
    det,
    h_s,
    m,
    new_chapter,
    over_cone,
    over_polar,
    rotation,
    t,
    theta,
    u1,
    u2,
    w,
    w_hat,
    y,
)
from beltrami.proofs.ledger.writing import ANY, Twin, eq
from beltrami.symbolic.language.door import legendre
from beltrami.symbolic.language.notation import At, D, Det, Pick
from beltrami.symbolic.spd.definitions import laplacian
from sympy import Expr, I, Integral, Lambda, Rational, cos, cosh, exp, pi, sinh

from beltrami import symbolic

v1, delta = sp.symbols("v_1 delta", positive=True)
v2, beta = sp.symbols("v_2 beta", real=True)
s1, s2 = sp.symbols("s_1 s_2")
claim = chapter = new_chapter()


def boost(z: Expr) -> sp.Matrix:
    return sp.diag(exp(z), exp(-z))


diagonal = exp(u2) * boost(u1)
turned = rotation(theta) * diagonal * rotation(theta).T
upper = (turned[0, 0], turned[0, 1], turned[1, 1])
claim(
    "polar.measure",
    "(28)",
    "d*y = 4 sinh u₁ du dθ, and θ runs over half a turn",
    eq(
        Det(Lambda((a, b), D(Pick(a, *upper), Pick(b, u1, theta, u2))), 3),
        Twin(4, 2) * sinh(u1) * exp(3 * u2),
    ),
    ANY,
)
claim(
    "polar.normalisation",
    "(28)",
    "The Wishart density has mass 1 in polar coordinates",
    eq(over_polar(W_POLAR), 1),
    Numeric(8, points=[{N: 5}, {N: Rational(7, 2)}], nodes=240),
)


def spherical(first: Expr, second: Expr) -> Expr:
    """(30)."""
    return legendre(first, cosh(u1)) * exp((first + 2 * second) * u2)


claim(
    "polar.spherical",
    "(30); Section 5.1",
    "The spherical function is a Legendre function",
    eq(h_s([s1, s2], diagonal), spherical(s1, Twin(s2, -s2))),
    Numeric(
        10,
        points=[
            {s1: -HALF + 3 * I, s2: HALF / 2 - I, u1: 1, u2: HALF},
            {s1: 2 + I, s2: -1 + I / 3, u1: HALF, u2: -1},
        ],
        nodes=200,
    ),
)

distance = cosh(u1) * cosh(v1) - sinh(u1) * sinh(v1) * cos(2 * theta)
product = boost(-u1 / 2) * rotation(theta) * boost(v1) * rotation(theta).T * boost(-u1 / 2)
claim(
    "polar.distance",
    "Lemma 7.1",
    "cosh R lies between cosh(u₁ − v₁) and cosh(u₁ + v₁)",
    [
        eq(product.trace() / 2, distance),
        eq(
            distance,
            cosh(u1 - v1) * cos(theta) ** 2 + cosh(u1 + Twin(v1, -v1)) * sp.sin(theta) ** 2,
        ),
    ],
    ANY,
)
point = exp(v2) * boost(v1)


def convolution(stretch: Expr) -> Expr:
    """(29) and (33) for ψ = tr y, which is 2e^z cosh R."""
    psi = Integral(2 * exp(stretch * (v2 - u2)) * distance, (theta, -pi, pi)) / (2 * pi)
    direct = over_cone(
        2,
        lambda x: (
            w(x)
            * (x.adjugate() * point).trace()
            / det(x)
            * (exp(2 * v2) / det(x)) ** ((stretch - 1) / 2)
        ),
    )
    return eq(over_polar(psi * W_POLAR), direct)


AT_V = Numeric(4, points=[{N: 9, v1: HALF, v2: 1, delta: 2}], nodes=160)
claim(
    "polar.convolution",
    "(29)",
    "Convolution in polar coordinates, for ψ = tr y",
    convolution(sp.S.One),
    AT_V,
)
claim(
    "polar.scaled-convolution",
    "(33)",
    "The same for the scaled function, with δu₂ in the place of u₂",
    convolution(delta),
    AT_V,
)


def radial(f: Expr) -> Expr:
    return -sp.coth(u1) * D(f, u1) - D(D(f, u1), u1)


def compared(factor: Expr, powers: tuple[int, int]) -> Expr:
    """Both Laplacians of tr^a det^b, at a diagonal matrix."""
    trace, determinant = y(1, 1) + y(2, 2), y(1, 1) * y(2, 2) - y(1, 2) ** 2
    f = trace ** powers[0] * determinant ** powers[1]
    g = diagonal.trace() ** powers[0] * exp(2 * u2 * powers[1])
    entries = Lambda(
        c, (Pick(c, y(1, 1), y(1, 2), y(2, 2)), Pick(c, diagonal[0, 0], 0, diagonal[1, 1]))
    )
    return eq(At(laplacian(f), entries, 3), factor * (radial(g) - D(D(g, u2), u2)))


claim.error(
    "polar.laplacian",
    "Section 7.1",
    "The Laplacian in polar coordinates",
    compared(sp.S.One, (1, 0)),
    [compared(Twin(HALF, 1), powers) for powers in ((1, 0), (3, -1), (2, 2))],
    Algebra({m: [2]}, case="three products of powers of the trace and the determinant"),
    note="Both operators must be halved to give the Laplacian of Section 3.4. The eigenvalues "
    "that follow are those of the halved operators.",
)
claim.error(
    "polar.eigenfunction",
    "Section 7.1",
    "The radial eigenvalue",
    eq(radial(spherical(sp.S.One, s2)), -spherical(sp.S.One, s2)),
    [
        eq(radial(spherical(n, s2)) / 2, -n * (n + Twin(1, 0)) / 2 * spherical(n, s2))
        for n in map(sp.S, (1, 2, 5))
    ],
    Algebra(case="s₁ = 1, 2, 5"),
    note="That is the eigenvalue of half the printed operator. It is printed with s for s₁.",
)
claim(
    "polar.eigenvalue",
    "Section 7.1; Lemma 7.4",
    "The eigenvalue (14) for m = 2",
    [
        eq(symbolic.helgason_eigenvalue([s1, s2]), -((s1 + 2 * s2) ** 2 + s1 * (s1 + 1)) / 2),
        eq(
            symbolic.helgason_eigenvalue([I * t[0] - HALF, HALF / 2 + I * (beta - t[0]) / 2]),
            (t[0] ** 2 + beta**2 + Twin(HALF / 2, 1)) / 2,
        ),
    ],
    ANY,
)
claim(
    "polar.transform",
    "(31)",
    "The transform of the Wishart density in polar coordinates",
    eq(
        over_polar(W_POLAR * conical(t[0] - t[1], cosh(u1)) * exp(-I * (t[0] + t[1]) * u2)),
        w_hat(critical(2)),
    ),
    Numeric(7, points=[{N: 5, t[0]: 1, t[1]: -HALF}], nodes=240),
)
claim(
    "mehler-fock",
    "(32)",
    "A separable function has a Mehler–Fock times a Laplace transform: here e^(−cosh u₁ − u₂²)",
    eq(
        over_polar(exp(-cosh(u1) - u2**2) * conical(t[0], cosh(u1)) * exp(-I * beta * u2)),
        Twin(4, 1)
        * pi
        * sp.sqrt(2 / pi)
        * sp.besselk(I * t[0], 1)
        * sp.sqrt(pi)
        * exp(-(beta**2) / 4),
    ),
    Numeric(7, points=[{t[0]: 1, beta: HALF}, {t[0]: 0, beta: 2}], nodes=200),
    note="The factor 4π of the measure must be counted into the Mehler–Fock transform.",
)
