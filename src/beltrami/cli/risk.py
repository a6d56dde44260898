"""`beltrami risk`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from beltrami.cli.output import (
    Csv,
    Json,
    Plot,
    Seed,
    prepare_files,
    prepare_folder,
    print_json,
    print_table,
    progress_bar,
    write_csv,
    write_figure,
)
from beltrami.errors import BeltramiError

FORMAT_VERSION, MAX_GRID, SCRATCH = 1, 1000, Path("beltrami-risk-unfinished")


def _estimator(text: str, radius: float | None) -> Any:
    word, _, own = text.strip().lower().partition("@")
    if word == "plug-in":
        return word
    try:
        kappa = 1.0 if word == "jeffreys" else float(word)
        cut = float(own) if own else radius if kappa > 0.5 else None
    except ValueError:
        raise BeltramiError(
            f"the estimator {text!r} must be a κ, κ@radius, jeffreys or plug-in"
        ) from None
    return (kappa, cut) if cut is not None else kappa


def _label(estimator: Any) -> str:
    if isinstance(estimator, tuple):
        return f"κ = {estimator[0]:g}, |ξ| < {estimator[1]}"
    return estimator if isinstance(estimator, str) else f"κ = {estimator:g}"


def _roots(texts: list[str], grid: str | None) -> Any:
    import numpy as np

    from beltrami.readers.tables import complex_number

    if bool(texts) == bool(grid):
        raise BeltramiError("give either --roots or --grid")
    try:
        if grid:
            low, high, count = grid.split(":")
            if not 1 <= int(count) <= MAX_GRID:
                raise ValueError
            return np.linspace(float(low), float(high), int(count))[:, None] + 0j
        return np.array(
            [[complex_number(x.strip(" []")) for x in text.lower().split(",")] for text in texts]
        )
    except ValueError:
        raise BeltramiError(
            "write --roots 0.5,0.3+0.4i, as many in each, or --grid -0.9:0.9:19, of up to 1000"
        ) from None


def risk(
    length: Annotated[int, typer.Option(help="The length N of each series.")],
    roots: Annotated[
        list[str] | None,
        typer.Option(help="A true process, such as 0.5,0.3+0.4i; may be repeated."),
    ] = None,
    grid: Annotated[
        str | None, typer.Option(help="Real roots of order 1, such as -0.9:0.9:19.")
    ] = None,
    estimator: Annotated[str, typer.Option(help="A κ, κ@radius, jeffreys or plug-in.")] = "-1",
    against: Annotated[
        list[str] | None, typer.Option(help="Others, likewise: 0 and plug-in; may be repeated.")
    ] = None,
    radius: Annotated[
        float | None, typer.Option(help="Truncate each prior with κ > 0.5 here.")
    ] = None,
    replications: Annotated[int, typer.Option(help="At least so many series.")] = 4096,
    standard_error: Annotated[
        float | None, typer.Option(help="Go on until each gain has this.")
    ] = None,
    seed: Seed = 0,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the finished work here for good.")
    ] = None,
    out: Csv = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Simulate the risk of predictive spectra, and N² times its differences."""
    from beltrami import numeric
    from beltrami.numeric.ar.prediction.risk import Interrupted
    from beltrami.runtime.workers import worker_pool

    xi, folder = _roots(roots or [], grid), checkpoint or SCRATCH
    first, *others = (
        _estimator(text, radius) for text in [estimator, *(against or ["0", "plug-in"])]
    )
    prepare_files(None, out, plot)
    prepare_folder(folder)
    stopped = False
    try:
        with progress_bar("Simulating") as progress, worker_pool() as pool:
            risks = numeric.simulate_risk(
                xi,
                length,
                [first, *others],
                replications=replications,
                standard_error=standard_error,
                seed=seed,
                executor=pool,
                checkpoint=folder,
                progress=progress,
            )
        if not checkpoint:
            for file in risks.files:
                file.unlink(missing_ok=True)
    except Interrupted as interruption:
        risks, stopped = interruption.risks, True
        print(
            f"Stopped. The finished work is in {folder}: the same command goes on from it.",
            file=sys.stderr,
        )
    finally:
        with suppress(OSError):
            folder.rmdir()
    gains = {_label(other): risks.gain(first, other) for other in others}
    limits = [numeric.limiting_gain(xi, first, other) for other in others]
    spelled = (
        ", ".join(f"{z:g}" if z.imag else f"{z.real:g}" for z in row) for row in xi.round(12)
    )
    columns: dict[str, Any] = {"roots": list(spelled), "replications": risks.replications}
    columns["risk"], columns["risk error"] = risks.risk(first)
    for (label, gain), limit in zip(gains.items(), limits, strict=True):
        columns |= {
            f"gain over {label}": gain.value,
            f"error over {label}": gain.standard_error,
            f"limit over {label}": limit,
        }
    title = f"{_label(first)}, N = {length}"
    if out and not stopped:
        write_csv(out, columns)
    if plot and not stopped:
        from beltrami import plots

        x, axis = (xi[:, 0].real, "ξ") if grid else (abs(xi).max(axis=1), "largest |ξ|")
        curves = {f"over {label}": gain for label, gain in gains.items()}
        write_figure(plot, plots.gains(x, curves, limits, f"The gain of {title}", label=axis))
    _show(columns, title, as_json, stopped)
    raise typer.Exit(130 if stopped else 0)


def _show(columns: dict[str, Any], title: str, as_json: bool, stopped: bool) -> None:
    import numpy as np

    rows: list[Any] = [
        [None if x != x else x for x in row]
        for row in zip(*(np.asarray(c).tolist() for c in columns.values()), strict=True)
    ]
    if as_json:
        points = [dict(zip(columns, row, strict=True)) for row in rows]
        head = {"format_version": FORMAT_VERSION, "estimator": title, "complete": not stopped}
        print_json(head | {"points": points})
        return
    print(
        f"The risk of {title}, and N² times what it gains, ± one standard error. Limits are in "
        "brackets.\n"
    )
    cells = (
        [roots, f"{count:,}", f"{value:.4g} ± {error:.1g}"]
        + [f"{a:.2f} ± {b:.2f} ({c:.2f})" for a, b, c in np.reshape(rest, (-1, 3))]
        for roots, count, value, error, *rest in rows
        if value is not None
    )
    print_table(["roots", "series", "risk", *list(columns)[4::3]], cells)
