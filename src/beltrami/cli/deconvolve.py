"""`beltrami deconvolve`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from beltrami.cli.output import (
    Csv,
    DateFormat,
    Json,
    Plot,
    prepare_files,
    print_json,
    print_table,
    working,
    write_csv,
    write_figure,
)
from beltrami.errors import BeltramiError, located

FORMAT_VERSION, CLEAR = 1, 2


def deconvolve(
    file: Annotated[
        Path, typer.Argument(help="Matrices (CSV or .npy), or dated prices (CSV); or `example`.")
    ],
    df: Annotated[
        float | None, typer.Option(help="The file has matrices, with these degrees of freedom.")
    ] = None,
    columns: Annotated[
        str | None, typer.Option(help="Up to three prices, such as USD,JPY.")
    ] = None,
    returns: Annotated[bool, typer.Option("--returns", help="The columns hold returns.")] = False,
    period: Annotated[str, typer.Option(help="week or month.")] = "week",
    holidays: Annotated[
        str, typer.Option(help="shorten the week, or repeat the last price as the paper does.")
    ] = "shorten",
    skip_empty: Annotated[
        bool, typer.Option("--skip-empty", help="Set aside periods with empty cells.")
    ] = False,
    start: Annotated[
        str | None, typer.Option("--from", help="The first year, month or day.")
    ] = None,
    end: Annotated[str | None, typer.Option("--to", help="The last, likewise.")] = None,
    date: Annotated[str | None, typer.Option(metavar="COLUMN", help="The dates.")] = None,
    date_format: DateFormat = None,
    cutoff: Annotated[str, typer.Option(help="A number T, safe, or paper.")] = "safe",
    out: Csv = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Estimate the law of the covariance behind Wishart matrices."""
    options: dict[str, Any] = {"returns": returns, "skip_empty": skip_empty}
    options |= {"start": start, "end": end, "date": date, "date_format": date_format}
    for_prices = columns or any(options.values()) or (period, holidays) != ("week", "shorten")
    if df is not None and for_prices:
        raise BeltramiError(
            "--df is for a file of matrices, and the options for prices do not go with it"
        )
    prepare_files(file, out, plot)
    with working("Estimating"):
        from beltrami import matrices, numeric

        file = matrices.EXAMPLE if str(file) == "example" and not file.exists() else file
        if df is not None or (not for_prices and matrices.holds_matrices(file)):
            samples = matrices.read_matrices(file, df)
        else:
            options |= {"period": period.lower(), "holidays": holidays.lower()}
            samples = matrices.read_prices(file, columns.split(",") if columns else None, **options)
        with located(str(file)):
            fit = numeric.fit_wishart_mixture(samples.matrices, samples.df, _cutoff(cutoff))
            modes = [
                mode._asdict() | {"eigenvalues": mode.eigenvalues.tolist()} for mode in fit.modes()
            ]
        if out:
            write_csv(out, _columns(fit))
        if plot:
            from beltrami import plots

            write_figure(plot, plots.mixing_density(fit))
    report = {
        "format_version": FORMAT_VERSION,
        "samples": len(fit.df),
        "size": fit.m,
        "set_aside": samples.set_aside,
        "notes": samples.notes,
        "cutoff": fit.cutoff,
        "modes": modes,
    }
    (print_json if as_json else _print)(report)


def _cutoff(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text.lower()


def _columns(fit: Any) -> dict[str, Any]:
    import numpy as np

    x = fit.axis({1: 400, 2: 100, 3: 16}[fit.m])
    a = np.stack(np.meshgrid(*[x] * fit.m, indexing="ij"), -1).reshape(-1, fit.m)
    a = a[(np.diff(a) <= 0).all(axis=1)]
    return {f"a{k + 1}": a[:, k] for k in range(fit.m)} | {
        "density": fit.eigenvalue_density(a, "invariant"),
        "standard_error": fit.eigenvalue_standard_error(a, "invariant"),
        "nonnegative": fit.nonnegative_density(a, "invariant"),
        "lebesgue_density": fit.eigenvalue_density(a),
    }


def _print(report: dict[str, Any]) -> None:
    for note in report["notes"]:
        print(f"{note}.")
    for reason, count in report["set_aside"].items():
        print(f"Set aside: {count:,} {reason}.")
    print(
        f"{report['samples']:,} matrices of size {report['size']}. Cut-off T = "
        f"{report['cutoff']:.4g}.\n"
    )
    rows = [
        (
            ", ".join(f"{a:.3g}" for a in mode["eigenvalues"]),
            f"{mode['density']:.3g} ± {mode['standard_error']:.2g}",
            f"{mode['prominence']:.1f} standard errors"
            + (": within noise" if mode["prominence"] < CLEAR else ""),
        )
        for mode in report["modes"]
    ]
    print_table(("mode at eigenvalues", "invariant density", "stands out by"), rows)
