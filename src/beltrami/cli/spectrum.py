"""`beltrami spectrum`."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from beltrami.cli.output import (
    Csv,
    DateFormat,
    Json,
    Plot,
    Seed,
    prepare_files,
    print_json,
    print_table,
    working,
    write_csv,
    write_figure,
)
from beltrami.errors import BeltramiError, located, refusal

FORMAT_VERSION, LEVEL = 1, (0.025, 0.975)


def _column(text: str) -> Any:
    return typer.Option(metavar="COLUMN", help=text)


def spectrum(
    file: Annotated[Path, typer.Argument(help="A CSV or .npy file with one complex series.")],
    column: Annotated[str | None, _column("Complex values, such as 1+2i.")] = None,
    real: Annotated[str | None, _column("The real parts.")] = None,
    imag: Annotated[str | None, _column("The imaginary parts.")] = None,
    speed: Annotated[str | None, _column("Speeds.")] = None,
    direction: Annotated[str | None, _column("Degrees clockwise from north.")] = None,
    time: Annotated[str | None, _column("Times or dates, to check for gaps.")] = None,
    date_format: DateFormat = None,
    conjugate: Annotated[bool, typer.Option("--conjugate", help="Take x − iy.")] = False,
    interval: Annotated[
        float | None, typer.Option(help="Time between rows: the time column's.")
    ] = None,
    every: Annotated[int, typer.Option(min=1, help="Keep one row in so many.")] = 1,
    order: Annotated[int | None, typer.Option(help="The order p: chosen by BIC.")] = None,
    kappa: Annotated[float, typer.Option(help="The prior; 1 is Jeffreys'.")] = -1,
    radius: Annotated[float | None, typer.Option(help="Truncate the prior here.")] = None,
    variance: Annotated[float | None, typer.Option(help="Of the innovations, if known.")] = None,
    detrend: Annotated[str, typer.Option(help="constant, linear or none.")] = "constant",
    remove_period: Annotated[
        list[float] | None, typer.Option(help="Take out this cycle; may be repeated.")
    ] = None,
    tolerance: Annotated[float, typer.Option(help="Relative error of the spectrum.")] = 1e-3,
    seed: Seed = 0,
    out: Csv = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Fit a complex AR model to a series, and give its predictive spectrum."""
    ways = [[x for x in way if x] for way in ([column], [real, imag], [speed, direction])]
    if [len(way) for way in ways] not in ([0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 2]):
        raise BeltramiError("give --column, or --real with --imag, or --speed with --direction")
    if interval is not None and not 0 < interval < 1e100:
        raise refusal("interval", "must be positive", (), interval)
    prepare_files(file, out, plot)
    with working("Fitting"):
        from beltrami import numeric
        from beltrami.readers.series import read_series

        series = read_series(file, max(ways, key=len), bool(speed), time, date_format)
        step = every * (interval or series.interval or 1)
        unit = series.unit if interval is None else "units of --interval"
        z = series.values[::every].conj() if conjugate else series.values[::every]
        periods = [period / step for period in remove_period or ()]
        with located(str(file)):
            fit = numeric.fit_ar(
                z,
                order,
                kappa,
                variance,
                detrend.lower(),
                periods=periods,
                radius=radius,
                tolerance=tolerance,
                seed=seed,
            )
            report = _report(fit, step, unit) | {"notes": series.notes}
        if out:
            write_csv(out, _columns(fit, step))
        if plot:
            from beltrami import plots

            write_figure(plot, plots.spectrum(fit, step, unit))
    (print_json if as_json else _print)(report)


def _columns(fit: Any, step: float) -> dict[str, Any]:
    import numpy as np

    omega, scale = fit.frequencies(), 2 * np.pi * step
    (low, high), mean = fit.band(omega), fit.spectrum(omega)
    densities = {
        "spectrum": mean,
        "lower": low,
        "upper": high,
        "maximum_likelihood": fit.plug_in(omega),
        "expansion": fit.expansion(omega),
    }
    return {"frequency": omega / scale} | {name: x * scale for name, x in densities.items()}


def _report(fit: Any, step: float, unit: str) -> dict[str, Any]:
    import numpy as np

    scale = 2 * np.pi * step

    def cycle(angle: float, angles: Any) -> dict[str, Any]:
        """A frequency with its interval. The period has none where that holds 0."""
        ends = (angle + np.quantile(np.angle(np.exp(1j * (angles - angle))), LEVEL)) / scale
        return {
            "frequency": angle / scale,
            "frequency_interval": ends.tolist(),
            "period": abs(scale / angle) if angle else None,
            "period_interval": sorted(1 / abs(ends)) if ends.prod() > 0 else None,
        }

    draws = fit.draws()
    roots = [
        {
            "root": [root.real, root.imag],
            "modulus": abs(root),
            "modulus_interval": np.quantile(abs(column), LEVEL).tolist(),
        }
        | cycle(np.angle(root), np.angle(column))
        for root, column in zip(fit.roots, draws.roots.T, strict=True)
    ]
    peaks = [
        {
            "height": height * scale,
            "height_interval": (fit.band(omega) * scale).tolist(),
            "probability": len(tops) / len(draws.roots),
        }
        | cycle(omega, tops if len(tops) else np.array([omega]))
        for omega, height, tops in fit.peaks(len(draws.roots))
    ]
    return {
        "format_version": FORMAT_VERSION,
        "length": fit.length,
        "interval": step,
        "unit": unit,
        "order": fit.order,
        "order_by_bic": bool(fit.criterion),
        "kappa": fit.kappa,
        "radius": fit.radius,
        "error": fit.error,
        "variance": fit.variance,
        "variance_interval": np.quantile(draws.variance, LEVEL).tolist(),
        "roots": roots,
        "peaks": peaks,
    }


def _spread(entry: dict[str, Any], name: str) -> str:
    if not (ends := entry[f"{name}_interval"]):
        return "no clear period"
    width = max(ends[1] - ends[0], 1e-12 * abs(entry[name]), 1e-300)
    digits = max(3, 2 + math.ceil(math.log10(abs(entry[name]) / width + 1e-300)))
    return f"{entry[name]:.{digits}g} ({ends[0]:.{digits}g} to {ends[1]:.{digits}g})"


def _print(report: dict[str, Any]) -> None:
    for note in report["notes"]:
        print(f"{note}.")
    chosen = ", chosen by BIC" * report["order_by_bic"]
    print(
        f"{report['length']:,} values, {report['interval']:g} apart in {report['unit']}. Order "
        f"{report['order']}{chosen}; κ = {report['kappa']:g}."
    )
    print(
        f"Innovation variance {_spread(report, 'variance')}. The spectrum is computed to "
        f"{report['error']:.0e}."
    )
    print("Brackets hold 95% credible intervals. A positive frequency turns anticlockwise.")
    if report["roots"]:
        rows = [
            (
                f"{complex(*x['root']):.4f}",
                *(_spread(x, k) for k in ("modulus", "frequency", "period")),
            )
            for x in report["roots"]
        ]
        print()
        print_table(("root", "modulus", "frequency", "period"), rows)
        rows = [
            (*(_spread(x, k) for k in ("frequency", "period", "height")), f"{x['probability']:.0%}")
            for x in report["peaks"]
        ]
        print()
        print_table(("peak at frequency", "period", "height", "draws with it"), rows)
