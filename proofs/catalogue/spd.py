"""The quantities of harmonic analysis on positive definite matrices."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import (
    LOGARITHM,
    ORDINARY,
    Argument,
    Budget,
    Point,
    Quantity,
    Sampler,
    log_uniform,
    reference,
)
from numpy.random import Generator


def _matrix(rng: Generator, m: int, condition: float = 30) -> Any:
    k, _ = np.linalg.qr(rng.normal(size=(m, m)))
    a = condition ** np.append(rng.random(m)[2:], [1, 0])[:m] * log_uniform(rng, 0.1, 1)
    y = k * a @ k.T
    return (y + y.T) / 2


def _critical(rng: Generator, m: int, height: float) -> Any:
    """A point of the line Re s = −ρ."""
    return np.append([-0.5] * (m - 1), (m - 1) / 4) + 1j * rng.uniform(-height, height, m)


EXPONENTS: dict[str, Callable[[Generator, int], Any]] = {
    ORDINARY: lambda rng, m: rng.uniform(0, 2, m) + 1j * rng.uniform(-3, 3, m),
    "real_s": lambda rng, m: rng.uniform(0, 3, m),
    "critical_line": lambda rng, m: _critical(rng, m, 10),
    "large_imaginary": lambda rng, m: _critical(rng, m, 2000),
}


def _regimes(
    point: Callable[[Generator, Any], Point], sizes: tuple[int, ...] = (1, 2, 3, 4)
) -> dict[str, Sampler]:
    """Each kind of exponent s, made into a whole point."""

    def sampler(draw: Callable[[Generator, int], Any]) -> Sampler:
        return lambda rng: point(rng, draw(rng, int(rng.choice(sizes))))

    return {name: sampler(draw) for name, draw in EXPONENTS.items()}


def _with_matrices(*sizes: int) -> dict[str, Sampler]:
    def sampler(condition: float, scale: float = 1) -> Sampler:
        def sample(rng: Generator) -> Point:
            m = int(rng.choice(sizes))
            return _critical(rng, m, 10), scale ** rng.uniform(-1, 1) * _matrix(rng, m, condition)

        return sample

    return _regimes(lambda rng, s: (s, _matrix(rng, len(s))), sizes) | {
        "ill_conditioned": sampler(1e12),
        "near_scalar": sampler(1 + 1e-9),
        "extreme_scale": sampler(30, 1e100),
    }


def _in_gamma_domain(_: Generator, s: Any) -> Point:
    return (s + (np.arange(len(s)) == len(s) - 1) * len(s) / 2,)


def _wishart(excess: tuple[float, float], condition: float = 30, m: int | None = None) -> Sampler:
    """A scale, df = m − 1 + excess, and a matrix that is typical of that Wishart law."""

    def sample(rng: Generator) -> Point:
        size = m or int(rng.integers(1, 5))
        df, scale = size - 1 + float(log_uniform(rng, *excess)), _matrix(rng, size, condition)
        bartlett = np.tril(rng.normal(size=(size, size)), -1)
        bartlett += np.diag(np.sqrt(rng.chisquare(df + 3 - np.arange(size))))
        root = np.linalg.cholesky(scale) @ bartlett
        return root @ root.T, df, scale

    return sample


def _conical(t: tuple[float, float], above_one: tuple[float, float]) -> Sampler:
    return lambda rng: (float(log_uniform(rng, *t)), 1 + float(log_uniform(rng, *above_one)))


def _conical_envelope(t: float, x: float) -> float:
    if x <= 1:
        return 0.0
    bound = reference("conical_p", 0, x).real
    wave = math.pi / 2 * t * math.tanh(math.pi * t) * math.sqrt(x - 1) * math.sqrt(x + 1)
    return min(bound, wave**-0.5) if wave else bound


def _conical_budget(size: float, t: float, x: float) -> float:
    phase = abs(t) * (math.acosh(x) if x >= 1 else math.acos(x))
    return 1e-14 * (1 + phase) * max(size, _conical_envelope(t, x))


def _spherical_envelope(s: Any, y: Any) -> float:
    """h at Re s, which bounds |h_s|."""
    return reference("spherical_function", np.real(s), y).real


def _larger(m: int, condition: float, close: bool = False) -> Sampler:
    """On the critical line or off it, and with two eigenvalues that are equal or nearly so."""

    def sample(rng: Generator) -> Point:
        s = _critical(rng, m, 5) + rng.uniform(-1.5, 1.5, m) * rng.integers(2)
        y = _matrix(rng, m, condition)
        if close:
            a, k = np.linalg.eigh(y)
            a[1] = a[rng.choice([0, -1])] * (1 + rng.choice([0, 1e-12, 1e-8, 1e-4]))
            y = k * a @ k.T
        return s, (y + y.T) / 2

    return sample


def _spherical_budget(size: float, s: Any, y: Any) -> float:
    envelope = _spherical_envelope(s, y)
    return 1e-13 * size + 2e-15 * envelope if len(s) < 3 else 1e-12 * envelope


def _zonal(degree: int, largest: int, condition: float = 30, signs: bool = False) -> Sampler:
    def sample(rng: Generator) -> Point:
        m = int(rng.integers(1, largest + 1))
        parts = rng.multinomial(rng.integers(degree // 3 + 1, degree + 1), rng.dirichlet([1] * m))
        y = _matrix(rng, m, condition)
        return np.sort(parts[parts > 0])[::-1], y - signs * rng.random() * np.trace(y) * np.eye(m)

    return sample


def _zonal_envelope(partition: Any, y: Any) -> float:
    """C at the moduli of the eigenvalues, where these are not all positive."""
    a = np.linalg.eigvalsh(y)
    return reference("zonal_polynomial", partition, np.diag(abs(a))).real if a[0] < 0 else 0.0


_S, _Y = Argument("s", "complex", axes=1), Argument("y", "real", axes=2)
_DF = Argument("df", "real")

QUANTITIES = (
    Quantity(
        "power_function",
        "wishart",
        "(5)",
        "∏ⱼ |yⱼ|^sⱼ, over the leading minors of y",
        (_S, _Y),
        _with_matrices(1, 2, 3, 4),
    ),
    Quantity(
        "helgason_eigenvalue",
        "wishart",
        "(14)",
        "λ_s in Δp_s = λ_s p_s, for Δ = −tr((y ∂/∂y)²)",
        (_S,),
        _regimes(lambda _, s: (s,)),
        amplitude=lambda s: len(s) * (len(s) ** 2 - 1) / 48,
    ),
    Quantity(
        "log_multigamma",
        "wishart",
        "(1)",
        "log Γ_m(s) as a sum of principal log-gammas; the usual Γ_m(a) has s = (0, …, 0, a)",
        (_S,),
        _regimes(_in_gamma_domain),
        LOGARITHM,
        lambda *_: 1.0,
    ),
    Quantity(
        "c_function",
        "wishart",
        "(9)",
        "Harish-Chandra's product of beta ratios, over 1 ≤ i ≤ j < m",
        (_S,),
        _regimes(lambda _, s: (s,), (2, 3, 4))
        | {"left_half_plane": lambda rng: (rng.uniform(-30, 0, 3) + 1j * rng.normal(size=3),)},
    ),
    Quantity(
        "log_wishart_transform",
        "wishart",
        "(8)",
        "log E conj p_s(Y), for a standard Wishart matrix Y",
        (_S, _DF),
        _regimes(lambda rng, s: (s, len(s) - 1 + float(log_uniform(rng, 0.5, 50))))
        | {"huge_df": lambda rng: (_critical(rng, 3, 10), 10.0 ** rng.choice([6, 9, 12]))},
        LOGARITHM,
        lambda *_: 1.0,
    ),
    Quantity(
        "wishart_logpdf",
        "wishart",
        "(3)",
        'against Lebesgue measure, as in SciPy; measure="invariant" is against d*y',
        (
            _Y,
            _DF,
            Argument("scale", "real", axes=2, optional=True),
            Argument("measure", "word", optional=True),
        ),
        {
            ORDINARY: _wishart((1, 50)),
            "low_df": _wishart((1e-6, 1)),
            "large_df": _wishart((1e3, 1e6)),
            "huge_df": _wishart((1e12, 1e12)),
            "ill_conditioned": _wishart((1, 50), 1e10),
            "size_10": _wishart((1, 50), m=10),
        },
        LOGARITHM,
        lambda *_: 1.0,
    ),
    Quantity(
        "conical_p",
        "wishart",
        "Section 5.1",
        "the Legendre function P of degree −½ + it, for x > −1",
        (Argument("t", "real"), Argument("x", "real")),
        {
            ORDINARY: lambda rng: (float(rng.uniform(0, 10)), math.cosh(rng.uniform(0, 3))),
            "near_one": _conical((1, 100), (1e-15, 1e-4)),
            "large_t": _conical((10, 2000), (1e-4, 1e3)),
            "tiny_t": _conical((1e-20, 1e-2), (1e-2, 1e3)),
            "negative_t": lambda rng: (float(rng.uniform(-30, 0)), math.cosh(rng.uniform(0, 3))),
            "large_x": _conical((1e-2, 100), (1e3, 1e300)),
            "below_one": lambda rng: (float(rng.uniform(0, 30)), float(rng.uniform(-0.99, 1))),
            "near_minus_one": lambda rng: (
                float(log_uniform(rng, 1e-2, 200)),
                float(log_uniform(rng, 1e-15, 1e-2)) - 1,
            ),
        },
        Budget("1e-14·(1 + |t acosh x|) of the envelope of the oscillation", _conical_budget),
        _conical_envelope,
    ),
    Quantity(
        "spherical_function",
        "wishart",
        "(6)",
        "the mean of p_s(k′yk) over orthogonal k, for m ≤ 4",
        (_S, _Y),
        _with_matrices(1, 2, 2, 2)
        | {
            "size_3": _larger(3, 30),
            "size_3_close": _larger(3, 30, close=True),
            "size_3_ill_conditioned": _larger(3, 1e8),
            "size_4": _larger(4, 1e3),
        },
        Budget(
            "1e-13·|value| + 2e-15·h(Re s) for m ≤ 2, and 1e-12·h(Re s) beyond", _spherical_budget
        ),
        _spherical_envelope,
        max_derived=3,
    ),
    Quantity(
        "zonal_polynomial",
        "wishart",
        "Section 3.1",
        "C_κ(y) at a symmetric matrix; those of degree k sum to (tr y)^k",
        (Argument("partition", "integer", axes=1), _Y),
        {
            ORDINARY: _zonal(6, 4),
            "high_degree": _zonal(60, 3),
            "large_matrix": _zonal(12, 10),
            "ill_conditioned": _zonal(10, 4, 1e12),
            "indefinite": _zonal(8, 4, signs=True),
        },
        Budget(
            "1e-13·C at the moduli of the eigenvalues",
            lambda size, *point: 1e-13 * max(size, _zonal_envelope(*point)),
        ),
        _zonal_envelope,
        max_derived=5,
    ),
    Quantity(
        "plancherel_density",
        "wishart",
        "(10)",
        "ω_m |c_m(s)|⁻², the density of d*s against db at s = −ρ + ib",
        (Argument("b", "real", axes=1),),
        {
            ORDINARY: lambda rng: (rng.uniform(-10, 10, rng.integers(1, 5)),),
            "near_a_wall": lambda rng: (np.array([1, log_uniform(rng, 1e-15, 1e-3) - 1, 0]),),
            "size_10": lambda rng: (rng.uniform(-10, 10, 10),),
        },
    ),
)
