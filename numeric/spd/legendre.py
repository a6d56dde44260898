"""The Legendre function P of complex degree μ − ½, which is even in μ."""

import cmath
import math

import numpy as np
from beltrami.numeric.machine.batch import compiled
from beltrami.numeric.machine.elementary import exp
from beltrami.numeric.machine.gamma import half_step_ratio
from beltrami.numeric.machine.twofold import Number, exact

# From this phase |Im μ|·u on, the terms of the series at infinity fall below e^(−40).
FAR = 20.0
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)


@compiled
def _wave(mu: Number, u: Number, log_factor: Number) -> complex:
    """Γ(μ)/Γ(μ+½) · e^(μu)/√(2π sinh u) · ₂F₁(½, ½; 1 − μ; 1/(1 − e^(2u))), times a factor."""
    w = -1 / math.expm1(2 * u.hi)
    total = term = 1 + 0j
    for k in range(2 * int(FAR)):
        term *= (k + 0.5) ** 2 * w / (k + 1) / (k + 1 - mu.hi)
        total += term
        if abs(term.real) + abs(term.imag) < 1e-17:
            break
    size = exp((mu - 0.5) * u + log_factor) / math.sqrt(-math.pi * math.expm1(-2 * u.hi))
    return half_step_ratio(mu) * total * size


@compiled
def _damping(v: float) -> float:
    return 1.0 if v == 0 else -v / math.expm1(-v)


@compiled
def _mehler(mu: complex, u: float) -> complex:
    """P(cosh u)/e^((μ−½)u) for Re μ ≥ 0, by the midpoint rule on Mehler's integral.

    That is the mean over θ of e^(−μa)·√(f(a) f(2u − a)), with a = u(1 − cos θ) and
    f(a) = a/(1 − e^(−a)). The integrand is periodic and analytic, so the rule converges fast.
    """
    phase, decay = abs(mu.imag) * u, mu.real * u
    count = int(5 + 0.6 * phase + 4 * phase ** (1 / 3) + 5 * math.sqrt(decay) + 7 * math.sqrt(u))
    total = 0j
    for k in range(count):
        half = math.pi * (k + 0.5) / (2 * count)
        a, b = 2 * u * math.sin(half) ** 2, 2 * u * math.cos(half) ** 2
        if mu.real * a > 60:
            break
        total += cmath.exp(-mu * a) * math.sqrt(_damping(a) * _damping(b))
    return total / count


@compiled
def hyperbolic(mu: Number, u: Number, log_factor: Number) -> complex:
    """e^log_factor · P(cosh u), for u ≥ 0. The factor comes in before anything can overflow."""
    if mu.hi.real < 0:
        mu = 0.0 - mu
    if abs(mu.hi.imag) * u.hi >= FAR:
        return _wave(mu, u, log_factor) + _wave(0.0 - mu, u, log_factor)
    if not mu.hi.real * u.hi < 1e12:
        return complex(math.inf)
    return _mehler(mu.hi, u.hi) * exp((mu - 0.5) * u + log_factor)


@compiled
def circular(t: float, x: float) -> float:
    """P(cos θ) at μ = it: (2/π)∫₀^θ cosh(t(θ − v)) / √(2cos(θ − v) − 2cos θ) dv, for t ≥ 0.

    The integrand is singular at v = 0 and at v = −2(π − θ), which nears the path as x → −1.
    Putting v = 2(π − θ) sinh²σ removes both.
    """
    theta, rest = math.acos(x), math.acos(-x)
    end = math.asinh(math.sqrt(min(theta, 45 / t) / (2 * rest)))
    panels = 1 + int(end)
    total = 0.0
    for panel in range(panels):
        for k in range(len(_NODES)):
            sigma = end * (panel + (1 + _NODES[k]) / 2) / panels
            v = 2 * rest * math.sinh(sigma) ** 2
            sine = math.sin(theta - v / 2 if x > 0 else rest + v / 2)
            waves = math.exp(-t * v) + math.exp(t * (v - 2 * theta))
            total += _WEIGHTS[k] * waves * math.sinh(2 * sigma) / math.sqrt(math.sin(v / 2) * sine)
    half = exp(exact(complex(t / 2)) * theta).real
    return total * rest * end / (2 * math.pi * panels) * half * half
