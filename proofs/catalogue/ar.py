"""The quantities of complex autoregressive processes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import (
    HIGH_ORDER,
    LOGARITHM,
    ORDINARY,
    Argument,
    Budget,
    Quantity,
    Sampler,
    log_uniform,
    reference,
)
from numpy.random import Generator


def _phases(rng: Generator, p: int) -> Any:
    return np.exp(2j * np.pi * rng.random(p))


def _disc(rng: Generator, p: int | None = None, radius: float = 0.9) -> Any:
    p = int(rng.integers(1, 5)) if p is None else p
    return radius * np.sqrt(rng.random(p)) * _phases(rng, p)


def _with_neighbour(rng: Generator, distance: float) -> Any:
    roots = _disc(rng)
    return np.append(roots, roots[0] + distance * _phases(rng, 1))


def _near_circle(rng: Generator) -> Any:
    roots = _disc(rng)
    roots[0] = (1 - 10.0 ** -rng.choice([4, 8, 12])) * _phases(rng, 1)[0]
    return rng.permutation(roots)


ROOTS: dict[str, Callable[[Generator], Any]] = {
    ORDINARY: _disc,
    "real_roots": lambda rng: rng.uniform(-0.9, 0.9, rng.integers(1, 5)),
    "small_roots": lambda rng: _disc(rng, radius=log_uniform(rng, 1e-9, 1e-2)),
    "near_circle": _near_circle,
    "close_roots": lambda rng: _with_neighbour(rng, 1e-9),
    "repeated_roots": lambda rng: _with_neighbour(rng, 0),
    HIGH_ORDER: lambda rng: _disc(rng, 50, 0.99),
}


def _regimes(*others: Callable[[Generator, Any], Any]) -> dict[str, Sampler]:
    """Each kind of roots, followed by arguments that may be drawn to suit them."""

    def sampler(draw: Callable[[Generator], Any]) -> Sampler:
        def sample(rng: Generator) -> tuple[Any, ...]:
            roots = draw(rng)
            return (roots, *(other(rng, roots) for other in others))

        return sample

    return {name: sampler(draw) for name, draw in ROOTS.items()}


def _kappa(rng: Generator, _: Any) -> float:
    return float(rng.uniform(-2, 2))


def _frequency(rng: Generator, roots: Any) -> float:
    """Anywhere, or on the sharpest peak."""
    peak = np.angle(roots[np.argmax(abs(roots))])
    return float(rng.uniform(-np.pi, np.pi) if rng.random() < 0.5 else peak)


def _series(rng: Generator, roots: Any, length: int | None = None) -> Any:
    """A path of the process started from zero, real if the roots are."""
    length = len(roots) + int(rng.integers(0, 40)) if length is None else length
    z = rng.normal(size=length) * (_phases(rng, length) if np.iscomplexobj(roots) else 1)
    for root in roots:
        z = np.convolve(z, root ** np.arange(length))[:length]
    return z


def _short_series(rng: Generator) -> tuple[Any, ...]:
    roots = _disc(rng, int(rng.integers(2, 9)))
    return roots, _series(rng, roots, int(rng.integers(1, len(roots))))


def _nearly_equal(rng: Generator) -> tuple[Any, ...]:
    roots = _disc(rng)
    return roots, rng.permutation(roots + log_uniform(rng, 1e-15, 1e-4) * _phases(rng, len(roots)))


def _variance(roots: Any, *_: Any) -> float:
    return reference("autocovariance", roots, 0).real


def _covariance_budget(size: float, roots: Any, lag: int) -> float:
    decay = float(np.max(np.abs(roots), initial=0)) ** max(abs(lag) - len(roots), 0)
    return 1e-13 * size + 1e-22 * _variance(roots) * decay


def _divergence_budget(size: float, roots: Any, other: Any) -> float:
    a, b = (np.pad(np.asarray(x, complex), (0, 1))[:, None] for x in (roots, other))
    a, b = (a[:-1], b[:-1]) if len(a) == len(b) else (a, b)
    distances = abs(a - b.T)
    apart = max(
        distances.min(0, initial=2).max(initial=0), distances.min(1, initial=2).max(initial=0)
    )
    return float(1e-13 * size + 1e-28 * apart**2 * _variance(roots))


def _reflections(rng: Generator, gap: float) -> Any:
    """Reflection coefficients, of which one is `gap` from the circle."""
    alpha = _disc(rng, radius=0.7)
    alpha[0] *= (1 - gap) / abs(alpha[0])
    return rng.permutation(alpha)


REFLECTIONS: dict[str, Sampler] = {
    ORDINARY: lambda rng: (_disc(rng),),
    "real": lambda rng: (_disc(rng).real,),
    "near_circle": lambda rng: (_reflections(rng, log_uniform(rng, 1e-9, 1e-3)),),
    "order_20": lambda rng: (_disc(rng, 20, 0.7),),
}


def _stationary(draw: Sampler) -> Sampler:
    def sample(rng: Generator) -> tuple[Any, ...]:
        a = np.ones(1)
        for alpha in draw(rng)[0]:
            a = np.append(a, 0) + alpha * np.append(0, a[::-1].conj())
        return (a[1:],)

    return sample


def _zeros(rng: Generator, poles: Any) -> Any:
    return _disc(rng) if np.iscomplexobj(poles) else _disc(rng).real


def _largest_coefficient(roots: Any) -> float:
    return float(np.prod(1 + np.abs(roots)))


COEFFICIENTS = Budget(
    "1e-13·|value| + 1e-29·∏(1 + |xᵢ|), over the entries of the argument",
    lambda size, x: 1e-13 * size + 1e-29 * _largest_coefficient(x),
)
_ARMA = Argument("poles", "complex", axes=1), Argument("zeros", "complex", axes=1)
_ROOTS, _KAPPA = Argument("roots", "complex", axes=1), Argument("kappa", "real")

QUANTITIES = (
    Quantity(
        "fisher_metric",
        "ar",
        "(25)",
        "g[i, j] = 1/(1 − ξᵢξ̄ⱼ), with Fisher's constant 1/2π",
        (_ROOTS,),
        _regimes(),
    ),
    Quantity(
        "log_phi",
        "ar",
        "(27)",
        "log φ, with φ = ∏ᵢⱼ (1 − ξᵢξ̄ⱼ)",
        (_ROOTS,),
        _regimes(),
        LOGARITHM,
        lambda *_: 1.0,
    ),
    Quantity(
        "log_jeffreys",
        "ar",
        "(26)",
        "log det g, a density in the roots; −∞ at a repeated root",
        (_ROOTS,),
        _regimes(),
        LOGARITHM,
        lambda *_: 1.0,
    ),
    Quantity(
        "log_kappa_prior",
        "ar",
        "(28)",
        "log(φ^(1−κ) det g); if normalized, over its mass (π/(1 − κ))^p",
        (_ROOTS, _KAPPA, Argument("normalized", "flag", optional=True)),
        _regimes(_kappa),
        LOGARITHM,
        lambda *_: 1.0,
    ),
    Quantity(
        "spectral_density",
        "ar",
        "(23)",
        "1/(2π ∏ |1 − ξᵢe^(−iω)|²), two-sided, for innovations of variance 1",
        (_ROOTS, Argument("omega", "real")),
        _regimes(_frequency),
    ),
    Quantity(
        "autocovariance",
        "ar",
        "(11)",
        "E[Z(t + lag) conj Z(t)], for innovations of variance 1",
        (_ROOTS, Argument("lag", "integer")),
        _regimes(lambda rng, _: int(rng.integers(0, 8)))
        | {
            "negative_lag": lambda rng: (_disc(rng), -int(rng.integers(1, 8))),
            "long_lag": lambda rng: (_disc(rng, radius=0.999), int(rng.integers(50, 200))),
        },
        Budget("1e-13·|value| + 1e-22·γ(0)·max|ξ|^max(|lag| − p, 0)", _covariance_budget),
        _variance,
    ),
    Quantity(
        "log_likelihood",
        "ar",
        "(56)",
        "exact and stationary, for circular complex normal innovations of variance 1",
        (_ROOTS, Argument("series", "complex", axes=1)),
        _regimes(_series) | {"short_series": _short_series},
        LOGARITHM,
        lambda *_: 1.0,
        max_derived=8,
    ),
    Quantity(
        "kl_divergence",
        "ar",
        "(3)",
        "the mean of S₁/S₂ − 1 − log(S₁/S₂) over the circle, where S₁ has roots",
        (_ROOTS, Argument("other", "complex", axes=1)),
        _regimes(_zeros) | {"nearly_equal": _nearly_equal},
        Budget(
            "1e-13·value + 1e-28·γ(0)·d², with d the Hausdorff distance of the two sets of roots",
            _divergence_budget,
        ),
        lambda *_: 1.0,
    ),
    Quantity(
        "risk_gain",
        "ar",
        "Corollary IV.1",
        "(1 − κ)p(p + 1) + (1 − κ²) Σᵢⱼ ξᵢξ̄ⱼ/(1 − ξᵢξ̄ⱼ), the gain over Jeffreys times N²",
        (_ROOTS, _KAPPA),
        _regimes(_kappa),
        amplitude=lambda roots, kappa: abs(1 - kappa) * len(roots) * (len(roots) + 1),
    ),
    Quantity(
        "arma_spectral_density",
        "ar",
        "(23), with zeros",
        "∏ |1 − ηⱼe^(−iω)|²/(2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1",
        (*_ARMA, Argument("omega", "real")),
        _regimes(_zeros, _frequency),
    ),
    Quantity(
        "arma_fisher_metric",
        "ar",
        "(25), with zeros",
        "g[i, j] = cᵢcⱼ/(1 − ξᵢξ̄ⱼ) over the poles and then the zeros, with c = 1 and −1 for them",
        _ARMA,
        _regimes(_zeros),
    ),
    Quantity(
        "coefficients_from_roots",
        "ar",
        "Section III",
        "a₁ … a_p in ∏ (1 − ξᵢL) = 1 + Σ aₖLᵏ",
        (_ROOTS,),
        _regimes(),
        COEFFICIENTS,
    ),
    Quantity(
        "coefficients_from_reflections",
        "ar",
        "Section III",
        "a₁ … a_p by the steps aⱼ ← aⱼ + αₖ conj a_(k−j), aₖ = αₖ",
        (Argument("reflections", "complex", axes=1),),
        REFLECTIONS,
        COEFFICIENTS,
        max_derived=8,
    ),
    Quantity(
        "reflections_from_coefficients",
        "ar",
        "Section III",
        "α₁ … α_p, which are minus the partial autocorrelations",
        (Argument("coefficients", "complex", axes=1),),
        {name: _stationary(draw) for name, draw in REFLECTIONS.items()},
        Budget("1e-14", lambda size, _: 0 * size + 1e-14),
        lambda *_: 1.0,
        max_derived=5,
    ),
)
