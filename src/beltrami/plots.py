"""The pictures of the estimators. Each function returns a Matplotlib figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

MAX_POINTS = 4000


def _periodogram(z: Any) -> tuple[Any, Any]:
    """Under Hann's taper, which keeps a sharp peak from leaking. A long one is averaged in bins."""
    taper = np.hanning(len(z) + 2)[1:-1]
    power = np.fft.fftshift(abs(np.fft.fft(z * taper)) ** 2) / (2 * np.pi * taper @ taper)
    cycles, edges = (
        np.fft.fftshift(np.fft.fftfreq(len(z))),
        np.arange(0, len(z), 1 + len(z) // MAX_POINTS),
    )
    counts = np.diff(edges, append=len(z))
    return np.add.reduceat(cycles, edges) / counts, np.add.reduceat(power, edges) / counts


def spectrum(fit: Any, interval: float = 1, unit: str = "steps") -> Figure:
    """The predictive spectrum of a `fit_ar`, with its 95% band, over the periodogram.

    It is a density against cycles per unit of time, and the right panel shows the highest peak.
    """
    omega, scale = fit.frequencies(), 2 * np.pi * interval
    mean, (low, high), (cycles, power) = (
        fit.spectrum(omega),
        fit.band(omega),
        _periodogram(fit.residuals),
    )
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    whole, close = figure.subplots(1, 2, width_ratios=[2, 1])
    for axes in (whole, close):
        axes.plot(cycles / interval, power * scale, ".", color="0.65", ms=3, label="periodogram")
        axes.fill_between(
            omega / scale, low * scale, high * scale, alpha=0.25, lw=0, label="95% credible band"
        )
        axes.plot(omega / scale, mean * scale, label=f"predictive, κ = {fit.kappa:g}")
        axes.plot(omega / scale, fit.plug_in(omega) * scale, "--", lw=1, label="maximum likelihood")
        axes.set(
            yscale="log",
            xlabel="cycles per "
            + ("day" if unit == "days" else "step" if unit == "steps" else "unit of time"),
        )
    whole.set(
        ylim=(low.min() * scale / 30, high.max() * scale * 4),
        xlim=(-0.5 / interval, 0.5 / interval),
    )
    whole.set(
        ylabel="spectral density",
        title=f"AR({fit.order}), N = {fit.length:,}; positive frequencies turn anticlockwise",
    )
    whole.legend(loc="best", fontsize=8)
    top, width = (
        omega[mean.argmax()],
        min(np.pi, 15 * max(1 - abs(fit.roots).max(initial=0), 2 / fit.length)),
    )
    near = abs(omega - top) <= width
    close.set(
        xlim=(max(top - width, -np.pi) / scale, min(top + width, np.pi) / scale),
        title="The highest peak",
    )
    close.set_ylim(low[near].min() * scale / 10, high[near].max() * scale * 3)
    close.locator_params(axis="x", nbins=4)
    return figure


def gains(
    x: Any,
    curves: Mapping[str, tuple[Any, Any]],
    limits: Sequence[Any],
    title: str,
    axes: Any = None,
    label: str = "ξ",
) -> Any:
    """Simulated risk differences with two standard errors, and their limits as dashed lines."""
    axes = axes or Figure(figsize=(7, 4.5), layout="constrained").subplots()
    for (name, (value, error)), limit in zip(curves.items(), limits, strict=True):
        bars = axes.errorbar(x, value, 2 * error, marker=".", lw=1, label=name)
        axes.plot(
            x, limit + 0 * x, "--" if len(x) > 1 else "_", color=bars[0].get_color(), lw=1, ms=30
        )
    axes.axhline(0, color="black", lw=0.6)
    axes.set_yscale("symlog", linthresh=10, linscale=2)
    axes.set(xlabel=label, ylabel="N² × risk difference (dashed: limit)", title=title)
    axes.legend(fontsize=8)
    return axes.figure
