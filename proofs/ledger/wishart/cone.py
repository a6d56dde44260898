"""The invariant measure, the Wishart density and its transform: Sections 2, 3.1, 3.2 and 3.4."""

from collections.abc import Callable
from functools import partial

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.wishart.symbols import (
    HALF,
    N,
    a,
    b,
    critical,
    det,
    h_s,
    mass,
    multigamma,
    new_chapter,
    over_cone,
    p_s,
    power,
    rotated_power,
    rotation,
    t,
    triangle,
    w,
    w_hat,
)
from beltrami.proofs.ledger.writing import Twin, defining, eq, le, lt
from beltrami.symbolic.language.notation import D, Det, Pick
from beltrami.symbolic.points.domains import Reals
from beltrami.symbolic.spd.definitions import entries
from sympy import Expr, I, Lambda, Matrix, Rational, conjugate, exp, oo

from beltrami import symbolic

sigma, tau = sp.symbols("sigma_1:4", positive=True), sp.symbols("tau_1:4", real=True)
claim = chapter = new_chapter()
SIZES, EACH = (1, 2, 3), Algebra(case="m = 1, 2, 3")
TWO = Algebra(case="m = 2")


def exponents(size: int) -> list[Expr]:
    """Complex, with positive real parts."""
    return [x + I * z for x, z in zip(sigma[:size], tau, strict=False)]


def symmetric(size: int) -> Matrix:
    return Matrix(size, size, lambda i, j: entries[min(i, j) + 1, max(i, j) + 1])


def general(size: int) -> Matrix:
    return Matrix(size, size, lambda i, j: sp.Symbol(f"g_{i + 1}{j + 1}", real=True))


def jacobian(image: Matrix, source: Matrix) -> Expr:
    """Of the upper triangles."""
    rows, columns = (
        [x[i, j] for j in range(x.rows) for i in range(j + 1)] for x in (image, source)
    )
    return Det(Lambda((a, b), D(Pick(a, *rows), Pick(b, *columns))), len(rows))


def acted(size: int) -> Matrix:
    return general(size).T * symmetric(size) * general(size)


claim.define("action", "(2)", "The action y ↦ g′yg", [], "proofs.ledger.wishart.cone:acted")
claim(
    "invariant-measure",
    "(2); Section 2",
    "The Jacobian of the action is det g^(m+1), so d*y is invariant",
    [eq(jacobian(acted(n), symmetric(n)), det(general(n)) ** (n + Twin(1, 0))) for n in SIZES],
    EACH,
)
claim(
    "triangular-coordinates",
    "Section 2",
    "The Jacobian of y = x′x, on which the integrals below rest",
    [
        eq(
            jacobian(x.T * x, x),
            sp.Mul(*(Twin(2, 1) * x[n, n] ** (x.rows - n) for n in range(x.rows))),
        )
        for x in map(triangle, SIZES)
    ],
    EACH,
    ours=True,
)
CONE = ["triangular-coordinates"]


def laplace_integral(size: int) -> Expr:
    *first, last = exponents(size)
    shifted = [*first, last + HALF * (size - 1)]
    return eq(over_cone(size, lambda y: p_s(shifted, y) * exp(-y.trace())), multigamma(shifted))


claim(
    "multigamma",
    "(1)",
    "The multivariate gamma function is a Laplace integral",
    list(map(laplace_integral, SIZES)),
    EACH,
    depends=CONE,
)
claim(
    "normalisation",
    "(3)",
    "The Wishart density has mass 1",
    [eq(over_cone(n, w), Twin(1, 2)) for n in SIZES],
    EACH,
    depends=CONE,
)
x = triangle(2)
scale = x.T * x
whitened = x.inv().T * symmetric(2) * x.inv()
claim(
    "scale",
    "(4); Section 2",
    "w sees σ⁻¹y as it sees σ^(−t/2) y σ^(−1/2), so the mixture is a convolution",
    [
        eq(det(whitened), det(scale.inv() * symmetric(2))),
        eq(whitened.trace(), (scale.inv() * symmetric(2)).trace()),
    ],
    TWO,
    note="The mixing density is said to be invariant under (2). Only a constant is, and the "
    "results do not use that.",
)
claim.error(
    "degrees-of-freedom",
    "Theorem 4.1",
    "The range of N in which (3) is a density, for m = 2",
    lt(0, mass(2)),
    lt(0, mass(2, N + Twin(HALF, 0))),
    Numeric(points=[{N: Rational(3, 4)}, {N: Rational(501, 1000)}, {N: 5}]),
    where={N: Reals(HALF, oo)},
    note="N must exceed m − 1, and not (m − 1)/2. Below that, the constant in (3) can be negative.",
)

claim.define(
    "power-function", "(5)", "The power function", defining(power), "symbolic:power_function"
)
claim(
    "power-function.triangular",
    "(5); Proposition 3.1",
    "The minors, and so p_s, are multiplicative under upper triangular matrices",
    [
        eq(
            det((u.T * symmetric(3) * u)[:n, :n]),
            det(symmetric(3)[:n, :n]) * det((u.T * u)[:n, :n]),
        )
        for u in [triangle(3)]
        for n in (3, 2, 1)
    ],
    Algebra(case="m = 3"),
)
matrix = symmetric(2)
claim(
    "spherical-function",
    "(6)",
    "At integer s the spherical function is a zonal polynomial over its value at I",
    [
        eq(h_s([1, 1], matrix), matrix.trace() * det(matrix) / 2),
        eq(h_s([2, 0], matrix), (matrix.trace() ** 2 + Twin(2, 1) * (matrix**2).trace()) / 8),
    ],
    Algebra(case="m = 2 and the partitions (2, 1) and (2)"),
)


def transform(size: int, point: list[Expr], density: Callable[[Matrix], Expr] = w) -> Expr:
    """(7) at k = I."""
    return over_cone(size, lambda y: density(y) * p_s(list(map(conjugate, point)), y))


def printed_transform(point: list[Expr]) -> Expr:
    size = len(point)
    gammas = multigamma([*point[-2::-1], N / 2 - sum(point)]) / multigamma(
        [0] * (size - 1) + [N / 2]
    )
    return gammas * p_s(point, sp.eye(size) / 2)


claim.define(
    "helgason-fourier",
    "(7)",
    "The Helgason–Fourier transform",
    [],
    "proofs.ledger.wishart.cone:transform",
)
claim.error(
    "wishart-transform",
    "(8); Section 3.1",
    "The transform of the Wishart density",
    eq(transform(1, [sigma[0]]), printed_transform([sigma[0]])),
    [eq(transform(n, exponents(n)), w_hat(exponents(n))) for n in SIZES[::-1]],
    EACH,
    where={N: Reals(2, oo)},
    note="The printed form agrees with (8) on Re s = −ρ, which is where the estimator uses it.",
    depends=CONE,
)
claim(
    "wishart-transform.critical",
    "(8); Section 3.1",
    "On Re s = −ρ the printed transform is right",
    [eq(printed_transform(critical(n)), w_hat(critical(n))) for n in SIZES],
    EACH,
)
wave, turn = [Rational(1, 2) + I, Rational(1, 4) - I / 2], rotation(1)
THREE_AXES = Numeric(7, points=[{N: 5}], nodes=128)
claim(
    "zonal-transform",
    "(8)",
    "For an invariant density the transform does not depend on k",
    eq(
        over_cone(2, lambda y: w(y) * rotated_power(list(map(conjugate, wave)), y, turn)),
        w_hat(wave),
    ),
    THREE_AXES,
    depends=CONE,
)
g = general(2)


def mixed(n: int, z: Matrix) -> Expr:
    return w(z) * (g.T * z * g)[0, 0] ** n * det(z) ** sigma[0]


claim(
    "convolution",
    "(4); (15); Proposition 3.1",
    "Given X, the transform of Y = X∘Z is that of X times ŵ; g stands for X^(1/2)k",
    [
        eq(
            over_cone(2, partial(mixed, n)),
            (g.T * g)[0, 0] ** n * w_hat([n, sigma[0]]),
        )
        for n in (3, 2, 1)
    ],
    Algebra(case="m = 2, with s₁ = 1, 2, 3 and any real s₂ > 0"),
    depends=CONE,
)

claim(
    "critical-line",
    "(11); (14)",
    "On Re s = −ρ each rⱼ is imaginary",
    [
        eq(
            symbolic.helgason_eigenvalue(critical(n)),
            sum(x**2 for x in t[:n]) + (n**3 - n) / Twin(48, 24),
        )
        for n in SIZES
    ],
    EACH,
)
claim.error(
    "eigenvalue-sign",
    "Section 3.4",
    "The eigenvalue is positive on Re s = −ρ",
    lt(0, symbolic.helgason_eigenvalue(critical(1))),
    [
        le(0, symbolic.helgason_eigenvalue(critical(1))),
        *(lt(0, symbolic.helgason_eigenvalue(critical(n))) for n in (2, 3)),
    ],
    EACH,
    note="For m = 1 it is 0 at s = 0. Nothing depends on that point.",
)


def bent(y: Matrix) -> Expr:
    """Δw for m = 1, where y = x² and so y ∂/∂y = x ∂/∂x / 2."""
    (root,) = y.free_symbols
    return -root * D(root * D(w(y), root), root) / 4


point = exponents(1)
multiplier = symbolic.helgason_eigenvalue(point)
claim.error(
    "multiplier",
    "Section 3.4",
    "The transform turns Δ into a multiplication",
    eq(transform(1, point, bent), multiplier * w_hat(point)),
    eq(transform(1, point, bent), conjugate(multiplier) * w_hat(point)),
    Algebra(case="m = 1 and the Wishart density"),
    note="The transform conjugates p_s, so the multiplier is the conjugate of λ_s. On Re s = −ρ "
    "the two agree.",
)
