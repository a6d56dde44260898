"""Kernels for many draws of the roots, eight at a time. Arrays have the draws on the last axis."""

import numpy as np
from beltrami.numeric.machine.batch import Array, inlined, kernel
from beltrami.numeric.machine.lanes import WIDTH, fma, if_less, load, store
from beltrami.numeric.machine.twofold import Number
from beltrami.numeric.machine.waves import Complex, log1p_twice, over

SWEEPS = 60


@inlined
def _get(z: Array, k: int, n: int) -> Number:
    """From an array of shape (p, 2, draws), with the real and imaginary parts apart."""
    return Complex(load(z, 2 * k * z.shape[2] + n), load(z, (2 * k + 1) * z.shape[2] + n))


@inlined
def _put(z: Array, k: int, n: int, value: Number) -> None:
    store(z, 2 * k * z.shape[2] + n, value.real)
    store(z, (2 * k + 1) * z.shape[2] + n, value.imag)


@inlined
def _abs2(z: Number) -> Number:
    return fma(z.real, z.real, z.imag * z.imag)


@inlined
def _sum(a: Number, b: Number, sign: float) -> Number:
    return Complex(fma(sign, b.real, a.real), fma(sign, b.imag, a.imag))


@kernel
def find_roots(shifts: Array, known: Array, roots: Array) -> None:
    """The roots of ∏ (z − knownₖ) + Σ shiftsₖ z^(p−1−k), by Aberth's method from the known ones.

    In this form a small shift moves the roots as it should, even where they cluster.
    """
    p, _, count = shifts.shape
    z, moved = np.empty((p, 2, WIDTH)), np.empty(WIDTH)
    for n in range(0, count, WIDTH):
        zero = 0 * load(shifts, n)
        for k in range(p):
            start = known[k] + 1e-7 * np.exp(2.4j * (k + 1))
            _put(z, k, 0, Complex(zero + start.real, zero + start.imag))
        for _ in range(SWEEPS):
            worst = zero
            for k in range(p):
                x, nothing = _get(z, k, 0), Complex(zero, zero)
                f: Number = Complex(zero + 1, zero)
                df: Number = nothing
                g = dg = others = df
                nearest = zero + 1
                for j in range(p):
                    factor = Complex(x.real - known[j].real, x.imag - known[j].imag)
                    f, df = f * factor, _sum(df * factor, f, 1.0)
                    g, dg = _sum(g * x, _get(shifts, j, n), 1.0), _sum(dg * x, g, 1.0)
                    if j != k:
                        apart = _sum(x, _get(z, j, 0), -1.0)
                        others = _sum(others, over(1.0, apart), 1.0)
                        nearest = if_less(_abs2(apart), nearest, _abs2(apart), nearest)
                value = _sum(f, g, 1.0)
                step = value * over(1.0, _sum(_sum(df, dg, 1.0), value * others, -1.0))
                _put(z, k, 0, _sum(x, step, -1.0))
                worst = worst + _abs2(step) / nearest
            store(moved, 0, worst)
            # The next step would be about the cube of this one.
            if not moved.max() > 1e-9:
                break
        for k in range(p):
            _put(roots, k, n, _get(z, k, 0))


@kernel
def log_products(roots: Array, out: Array) -> None:
    """−log φ and −log ∏_{i<j} |ξᵢ − ξⱼ|², in the two rows of `out`, for roots in the disc."""
    p, _, count = roots.shape
    for n in range(0, count, WIDTH):
        phi = discriminant = 0 * load(roots, n)
        for i in range(p):
            x = _get(roots, i, n)
            gaps, distances = 1 - _abs2(x), 0 * x.real + 1
            for j in range(i):
                y = _get(roots, j, n)
                distance = _abs2(_sum(x, y, -1.0))
                gaps, distances = (
                    gaps * fma(1 - _abs2(x), 1 - _abs2(y), distance),
                    distances * distance,
                )
            # Each factor is at most 4, so these logarithms have arguments above 1.
            phi += log1p_twice(0.5 * 4.0**i / gaps - 0.5) - i * np.log(4.0)
            discriminant += log1p_twice(0.5 * 4.0**i / distances - 0.5) - i * np.log(4.0)
        store(out, n, phi)
        store(out, count + n, discriminant)


@kernel
def sum_spectra(roots: Array, weights: Array, omega: Array, out: Array) -> None:
    """Σ weight/∏ |e^(iω) − ξ|² over the draws, at each frequency."""
    p, _, count = roots.shape
    lanes = np.empty(WIDTH)
    for k in range(len(omega)):
        x, y, total = np.cos(omega[k]), np.sin(omega[k]), 0 * load(weights, 0)
        for n in range(0, count, WIDTH):
            gain = _abs2(_sum(_get(roots, 0, n), Complex(x, y), -1.0))
            for j in range(1, p):
                gain *= _abs2(_sum(_get(roots, j, n), Complex(x, y), -1.0))
            total += load(weights, n) / gain
        store(lanes, 0, total)
        out[k] = lanes.sum()
