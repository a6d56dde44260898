"""The pictures of the estimators. Each function returns a Matplotlib figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator

MAX_POINTS = 4000
_UNITS = {"days": "day", "steps": "step"}


def _periodogram(z: Any) -> tuple[Any, Any]:
    """Under Hann's taper, which keeps a sharp peak from leaking. A long one is averaged in bins."""
    taper = np.hanning(len(z) + 2)[1:-1]
    power = np.fft.fftshift(abs(np.fft.fft(z * taper)) ** 2) / (2 * np.pi * taper @ taper)
    cycles = np.fft.fftshift(np.fft.fftfreq(len(z)))
    edges = np.arange(0, len(z), 1 + len(z) // MAX_POINTS)
    counts = np.diff(edges, append=len(z))
    return np.add.reduceat(cycles, edges) / counts, np.add.reduceat(power, edges) / counts


def spectrum(fit: Any, interval: float = 1, unit: str = "steps") -> Figure:
    """The predictive spectrum of a `fit_ar`, with its 95% band, over the periodogram.

    It is a density against cycles per unit of time, and the right panel shows the highest peak.
    """
    omega, scale = fit.frequencies(), 2 * np.pi * interval
    mean = fit.spectrum(omega)
    low, high = fit.band(omega)
    cycles, power = _periodogram(fit.residuals)
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    whole, close = figure.subplots(1, 2, width_ratios=[2, 1])
    for axes in (whole, close):
        axes.plot(cycles / interval, power * scale, ".", color="0.65", ms=3, label="periodogram")
        axes.fill_between(
            omega / scale, low * scale, high * scale, alpha=0.25, lw=0, label="95% credible band"
        )
        axes.plot(omega / scale, mean * scale, label=f"predictive, κ = {fit.kappa:g}")
        axes.plot(omega / scale, fit.plug_in(omega) * scale, "--", lw=1, label="maximum likelihood")
        axes.set(yscale="log", xlabel=f"cycles per {_UNITS.get(unit, 'unit of time')}")
    whole.set(
        ylim=(low.min() * scale / 30, max(high.max(), power.max()) * scale * 4),
        xlim=(-0.5 / interval, 0.5 / interval),
    )
    whole.set(
        ylabel="spectral density",
        title=f"AR({fit.order}), N = {fit.length:,}; positive frequencies turn anticlockwise",
    )
    whole.legend(loc="best", fontsize=8)
    top = omega[mean.argmax()]
    width = min(np.pi, 15 * max(1 - abs(fit.roots).max(initial=0), 2 / fit.length))
    near = abs(omega - top) <= width
    close.set(
        xlim=(max(top - width, -np.pi) / scale, min(top + width, np.pi) / scale),
        title="The highest peak",
    )
    close.set_ylim(low[near].min() * scale / 10, max(high[near].max(), power.max()) * scale * 3)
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
    ticks = np.append([0, 2, 4, 6, 8], np.outer(10.0 ** np.arange(1, 7), [1, 3]))
    axes.yaxis.set(major_locator=FixedLocator([*-ticks[1:], *ticks]), major_formatter="{x:g}")
    axes.set(xlabel=label, ylabel="N² × risk difference (dashed: limit)", title=title)
    axes.legend(fontsize=8)
    return axes.figure


def _plane(fit: Any, x: Any) -> Any:
    """Eigenvalues over the largest and the smallest; for m = 3, in a plane through the mode."""
    a = np.stack(np.meshgrid(x, x), -1)
    if fit.m == 2:
        return a
    first, middle, last = np.log(fit.modes()[0].eigenvalues)
    share = (middle - last) / (first - last) if first > last else 0.5
    return np.insert(a, 1, a.max(axis=-1) ** share * a.min(axis=-1) ** (1 - share), axis=-1)


def mixing_density(fit: Any, axes: Any = None, x: Any = None, top: float | None = None) -> Any:
    """The estimate (22) against d*y, on logarithmic axes over the samples divided by their df.

    Colour shows where it is above two standard errors, and above the depth of its negative lobes,
    which measures the ringing of the cut-off.
    """
    axes = axes or Figure(figsize=(7, 5.8), layout="constrained").subplots()
    x = fit.axis({1: 400, 2: 100, 3: 40}[fit.m]) if x is None else x
    a = x[:, None] if fit.m == 1 else _plane(fit, x)
    density = fit.eigenvalue_density(a, "invariant")
    error = fit.eigenvalue_standard_error(a, "invariant")
    data = (fit.eigenvalues / fit.df[:, None])[:: 1 + len(fit.df) // MAX_POINTS]
    axes.set(
        xscale="log", xlim=x[[0, -1]], title=f"n = {len(fit.df):,}, cut-off T = {fit.cutoff:.3g}"
    )
    if fit.m == 1:
        axes.hist(
            data[:, 0],
            x[::10],
            weights=np.full(len(data), 1 / len(data) / np.log(x[10] / x[0])),
            color="0.85",
            label="samples ÷ df",
        )
        axes.fill_between(
            x,
            density - 2 * error,
            density + 2 * error,
            alpha=0.3,
            lw=0,
            label="± 2 standard errors",
        )
        axes.plot(x, density, label="estimate")
        axes.set(xlabel="σ", ylabel="density of log σ")
        axes.legend(fontsize=8)
        return axes.figure
    contours(
        axes, x, density, top or density.max(), density > np.maximum(2 * error, -density.min())
    )
    axes.plot(
        data[:, 0],
        data[:, -1],
        ".",
        color="black",
        ms=2.5,
        alpha=min(1, 12 / len(data) ** 0.5),
        mew=0,
        label="samples ÷ df",
    )
    axes.plot([], [], color="0.6", lw=0.8, label="within noise or ringing")
    modes = np.reshape([x.eigenvalues for x in fit.modes() if x.prominence > 2], (-1, fit.m))
    axes.plot(modes[:, 0], modes[:, -1], "x", color="red", zorder=5, label="clear modes")
    axes.legend(loc="upper left", fontsize=8).set_zorder(6)
    return axes.figure


def contours(axes: Any, x: Any, density: Any, top: float, clear: Any = True) -> None:
    """A density on the grid x × x, below the diagonal. Where it is not `clear`, only grey lines."""
    levels = np.array(MaxNLocator(22, symmetric=True).tick_values(-top, top))
    axes.contour(
        x, x, density, levels[abs(levels) > top / 20], colors="0.6", linewidths=0.8, zorder=0
    )
    shown = np.ma.masked_where(~(clear & (density > top / 100)), density)
    filled = axes.contourf(
        x, x, shown, levels[levels > -top / 100], cmap="YlGnBu", alpha=0.85, extend="max"
    )
    axes.fill(x[[0, -1, 0]], x[[0, -1, -1]], color="white", ec="0.3", lw=0.6, zorder=3)
    axes.set(xscale="log", yscale="log", xlim=x[[0, -1]], ylim=x[[0, -1]], aspect="equal")
    axes.set(xlabel="largest eigenvalue of σ", ylabel="smallest eigenvalue of σ")
    axes.figure.colorbar(filled, ax=axes, label="density against d*y", shrink=0.8, format="%.2g")
