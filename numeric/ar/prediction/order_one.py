"""The predictive spectrum of order 1, by deterministic quadrature over the disc.

Put ξ = r·e^(iθ), with θ measured from the phase of c = Σ z(t+1) conj z(t). Then
Q = Q(r) + 4|c|r sin²(θ/2). On each circle, the mean of the likelihood g times 1/|1 − ξe^(−iω)|² is
H(re^(iω))/(1 − r²), where H is the harmonic function with the boundary values g. A Möbius map
spreads the peak of g over the circle, and a few Fourier terms then give H however near r is to 1.
The radii are those of a trapezoidal rule in the logit of 1 − r.
"""

import math

import numpy as np
from beltrami.numeric.ar.prediction.evidence import Prior
from beltrami.numeric.machine.batch import Array, compiled, kernel
from beltrami.numeric.machine.elementary import sqrt
from beltrami.numeric.machine.lanes import WIDTH, fma, load, store
from beltrami.numeric.machine.twofold import Number, abs2, get, real
from beltrami.numeric.machine.waves import Complex, over

# Q(r) at 1 − r = δ is q − slope·δ + h·δ², and `power` is N, or 0 if the variance is known.
Parabola = tuple[float, float, float, float]


@compiled
def _gap(x: float, edge: float) -> tuple[float, float, float]:
    """δ = 1 − r and r at the logit x, and log(δ − edge), where δ itself may underflow."""
    soft = math.log1p(math.exp(-abs(x)))
    log_excess = math.log1p(-edge) + min(x, 0) - soft
    return edge + math.exp(log_excess), (1 - edge) * math.exp(min(-x, 0) - soft), log_excess


@compiled
def _squares(delta: float, parabola: Parabola) -> float:
    """Q along θ = 0 if it stands for the variance, and otherwise 1."""
    q, slope, h, power = parabola
    return q + delta * (h * delta - slope) if power else 1.0


@compiled
def _height(x: float, edge: float, barrier: float, origin: float, parabola: Parabola) -> float:
    """The log-density of the logit along θ = 0, with the likelihood's counted from δ = origin."""
    (_, slope, h, power), (delta, r, log_excess) = parabola, _gap(x, edge)
    rise = (delta - origin) * (h * (delta + origin) - slope)
    fall = power * math.log1p(rise / _squares(origin, parabola)) if power else rise
    log_gap = math.log(delta) if edge else log_excess
    return barrier * (log_gap + math.log1p(r)) + log_excess + 2 * math.log(r) - fall


@compiled
def _top(edge: float, barrier: float, parabola: Parabola) -> tuple[float, float]:
    """Where the density of the logit peaks, and its width there."""
    low, high, (_, slope, h, power) = -80.0, 10.0, parabola
    width = 1.0
    while high - low > 0.01 * width:
        x = (low + high) / 2
        delta, r, log_excess = _gap(x, edge)
        speed = math.exp(log_excess) * r / (1 - edge)
        unit = _squares(delta, parabola) / max(power, 1)
        pull = barrier * 2 * r / (delta * (1 + r)) - (2 * h * delta - slope) / unit
        rising = pull * speed + (3 * r - 2 * (1 - edge)) / (1 - edge) > 0
        low, high = (x, high) if rising else (low, x)
        width = 1 / math.sqrt(2 * abs(h) * speed**2 / unit + barrier + 2)
    return low, width


@compiled
def _add_circle(
    out: Array, turn: Array, f: Array, delta: float, r: float, epsilon: float, weight: float
) -> None:
    """Add weight·H(ζ) at ζ = r·e^(iω), from the Fourier coefficients f of g dθ in ψ.

    With Z = (ζ − b)/(1 − bζ), H = f₀(1 − b²r²)/|1 − bζ|² + 2(1 − b²) Re[ζ Σ fₖZᵏ⁻¹/(1 − bζ)²].
    `turn` holds 1 − cos ω and sin ω.
    """
    b, gap, size = (1 - epsilon) / (1 + epsilon), 2 * epsilon / (1 + epsilon), len(out)
    near = gap + b * delta
    for k in range(0, size, WIDTH):
        versine, sine = r * load(turn, k), r * load(turn, size + k)
        inverse = over(1.0, Complex(near + b * versine, -b * sine))
        z = Complex(gap - delta - versine, sine) * inverse
        # A polynomial with real coefficients, by division by the quadratic that has the root Z.
        twice, norm = 2 * z.real, fma(z.real, z.real, z.imag * z.imag)
        u = v = 0 * norm
        for j in range(len(f) - 1, 0, -1):
            u, v = fma(twice, u, v), fma(-norm, u, f[np.uintp(j)])
        polynomial: Number = Complex(fma(u, z.real, v), u * z.imag)
        series: Number = polynomial * Complex(r - versine, sine) * (inverse * inverse)
        poisson = (
            f[0] * near * (2 - near) * fma(inverse.real, inverse.real, inverse.imag * inverse.imag)
        )
        store(out, k, load(out, k) + weight * (poisson + 2 * gap * (1 + b) * series.real))


@kernel
def _predict(
    out: Array, d: Array, omega: Array, power: float, kappa: float, edge: float, digits: float
) -> None:
    terms, fineness, reach = int(3.5 * digits), 2.3 / digits, 2.31 * digits + 6
    psi = np.pi * (np.arange(terms) + 0.5) / terms
    cosines, sin2 = np.empty((terms, terms)), np.sin(psi / 2) ** 2
    for j in range(terms):
        for k in range(terms):
            cosines[j, k] = math.cos(k * psi[j]) / terms
    size = -(-len(omega) // WIDTH) * WIDTH
    turn, total, f = np.zeros((2, size)), np.empty(size), np.empty(terms)
    for n in range(len(out)):
        first, c, h = real(get(d[n], 0)), sqrt(abs2(get(d[n], 2))), real(get(d[n], 3))
        parabola = ((first + h - c * 2.0).hi, 2 * (h - c).hi, h.hi, power)
        phase = math.atan2(d[n, 2, 0].imag, d[n, 2, 0].real)
        for k in range(len(omega)):
            half = (omega[k] - phase) / 2
            turn[0, k], turn[1, k] = 2 * math.sin(half) ** 2, math.sin(2 * half)
        top, width = _top(edge, max(1 - kappa, 0), parabola)
        origin, step = _gap(top, edge)[0], min(fineness, width * math.sqrt(1.6 * fineness))
        # To the left of the knee the integrand is an exponential, and the nodes spread out.
        knee = min(top, math.log(edge) if edge else 0.0) - 2.5
        peak = _height(top, edge, 1 - kappa, origin, parabola)
        if edge and kappa > 1:  # the prior then has a peak of its own at the edge
            peak = max(peak, _height(math.log(edge), edge, 1 - kappa, origin, parabola))
        total[:], mass = 0.0, 0.0
        for direction in (1, -1):
            t = top if direction == 1 else top - step
            while True:
                spread = math.exp(knee - t)
                x, t = t - spread + math.exp(knee - top), t + direction * step
                delta, r, log_excess = _gap(x, edge)
                height = _height(x, edge, 1 - kappa, origin, parabola) - peak + math.log1p(spread)
                # This is the weight of S, which has the factor 1/(1 − r²).
                tilted = height - (math.log(delta) if edge else log_excess) - math.log1p(r)
                q = _squares(delta, parabola)
                # Far from the top, the circle has a wider peak and a larger variance.
                wider = 1.5 * abs(math.log(q / _squares(origin, parabola)))
                if not max(height, tilted + math.log(origin)) + wider > -reach - 12 * (width < 0.1):
                    if kappa > 1 and knee < t < top + 1:  # between the two peaks
                        continue
                    break
                bend = 4 * c.hi * r / q
                drop = min(math.expm1(1.6 * digits / power), 1.0) if power else 1.6 * digits
                epsilon = 1 / math.sqrt(1 + bend / drop)
                variance = q / (power - 1) if power else 1.0
                f[:], mean = 0.0, 0.0
                for j in range(terms):
                    below = 1 - sin2[j] + epsilon**2 * sin2[j]
                    rise = bend * epsilon**2 * sin2[j] / below
                    g = math.exp(-power * math.log1p(rise) if power else -rise) * epsilon / below
                    mean += g / terms
                    g *= variance * (1 + rise) if power else 1.0
                    for k in range(terms):
                        f[k] += g * cosines[j, k]
                mass += math.exp(height) * mean
                _add_circle(total, turn, f, delta, r, epsilon, math.exp(tilted))
        for k in range(len(omega)):
            out[n, k] = total[k] / (2 * math.pi * mass)


def predict(d: Array, power: float, prior: Prior, omega: Array, digits: float = 19) -> Array:
    """The predictive spectrum at [n, frequency], for each matrix n of statistics D.

    The rule grows with `digits`, of which about two thirds are right in the worst case.
    """
    rows = d.reshape(-1, 4, 2)
    out = np.empty((len(rows), len(omega)))
    options = float(power), float(prior.kappa), 1.0 - prior.radius, float(digits)
    _predict(out, rows, np.array(omega, float), *options)
    return out
