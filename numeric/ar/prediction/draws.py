"""Kernels for many draws of the roots, eight at a time. Arrays have the draws on the last axis."""

import numpy as np
from beltrami.numeric.machine.batch import Array, kernel
from beltrami.numeric.machine.lanes import WIDTH, fma, if_less, load, store, total_of
from beltrami.numeric.machine.twofold import Number
from beltrami.numeric.machine.waves import (
    Complex,
    get_complex,
    log1p_twice,
    norm,
    over,
    plus,
    put_complex,
)

SWEEPS = 60


@kernel
def find_roots(shifts: Array, known: Array, roots: Array) -> None:
    """The roots of ∏ (z − knownₖ) + Σ shiftsₖ z^(p−1−k), by Aberth's method from the known ones.

    In this form a small shift moves the roots as it should, even where they cluster.
    """
    p, _, count = shifts.shape
    z = np.empty((p, 2, WIDTH))
    for n in range(0, count, WIDTH):
        zero = 0 * load(shifts, n)
        for k in range(p):
            start = known[k] + 1e-7 * np.exp(2.4j * (k + 1))
            put_complex(z, k, 0, Complex(zero + start.real, zero + start.imag))
        for _ in range(SWEEPS):
            worst = zero
            for k in range(p):
                x, nothing = get_complex(z, k, 0), Complex(zero, zero)
                f: Number = Complex(zero + 1, zero)
                df: Number = nothing
                g = dg = others = df
                nearest = zero + 1
                for j in range(p):
                    factor = Complex(x.real - known[j].real, x.imag - known[j].imag)
                    f, df = f * factor, plus(df * factor, f, 1.0)
                    g, dg = plus(g * x, get_complex(shifts, j, n), 1.0), plus(dg * x, g, 1.0)
                    if j != k:
                        apart = plus(x, get_complex(z, j, 0), -1.0)
                        others = plus(others, over(1.0, apart), 1.0)
                        nearest = if_less(norm(apart), nearest, norm(apart), nearest)
                value = plus(f, g, 1.0)
                step = value * over(1.0, plus(plus(df, dg, 1.0), value * others, -1.0))
                put_complex(z, k, 0, plus(x, step, -1.0))
                worst = worst + norm(step) / nearest
            # The next step would be about the cube of this one.
            if not total_of(worst) > 1e-9:
                break
        for k in range(p):
            put_complex(roots, k, n, get_complex(z, k, 0))


@kernel
def log_products(roots: Array, out: Array) -> None:
    """−log φ and −log ∏_{i<j} |ξᵢ − ξⱼ|², in the two rows of `out`, for roots in the disc."""
    p, _, count = roots.shape
    for n in range(0, count, WIDTH):
        phi = discriminant = 0 * load(roots, n)
        for i in range(p):
            x = get_complex(roots, i, n)
            gaps, distances = 1 - norm(x), 0 * x.real + 1
            for j in range(i):
                y = get_complex(roots, j, n)
                distance = norm(plus(x, y, -1.0))
                gaps = gaps * fma(1 - norm(x), 1 - norm(y), distance)
                distances = distances * distance
            # Each factor is at most 4, so these logarithms have arguments above 1.
            phi += log1p_twice(0.5 * 4.0**i / gaps - 0.5) - i * np.log(4.0)
            discriminant += log1p_twice(0.5 * 4.0**i / distances - 0.5) - i * np.log(4.0)
        store(out, n, phi)
        store(out, count + n, discriminant)


@kernel
def sum_spectra(roots: Array, weights: Array, omega: Array, out: Array) -> None:
    """Σ weight/∏ |e^(iω) − ξ|² over the draws, at each frequency."""
    p, _, count = roots.shape
    for k in range(len(omega)):
        x, y, total = np.cos(omega[k]), np.sin(omega[k]), 0 * load(weights, 0)
        for n in range(0, count, WIDTH):
            gain = norm(plus(get_complex(roots, 0, n), Complex(x, y), -1.0))
            for j in range(1, p):
                gain *= norm(plus(get_complex(roots, j, n), Complex(x, y), -1.0))
            total += load(weights, n) / gain
        out[k] = total_of(total)
