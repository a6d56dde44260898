"""The page for one validation, with its errors plotted over the domain."""

import io
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import Argument
from beltrami.proofs.report import render
from beltrami.proofs.validation.result import Validation
from beltrami.proofs.validation.score import LIMIT
from markupsafe import Markup
from matplotlib.figure import Figure

FLOOR, CEILING, MAX_SHOWN = 1e-17, 10.0, 1500


def _coordinate(argument: Argument, values: list[Any]) -> tuple[str, Any]:
    """One number for each value of an argument, that shows how hard it is."""
    name = argument.name
    if name in ("roots", "other"):
        return f"1 − max |{name}|", [1 - np.max(np.abs(x), initial=0) for x in values]
    if argument.axes == 2:
        return f"condition of {name}", [np.linalg.cond(x) for x in values]
    if argument.axes or argument.kind == "complex":
        label = f"max |{name}|" if argument.axes else f"|{name}|"
        return label, [np.max(np.abs(x)) for x in values]
    return (f"{name} − 1", np.array(values) - 1) if name == "x" else (name, values)


def figure(result: Validation) -> Figure:
    """Relative errors against each argument, over what rounding must cost and what passes."""
    worst_first = (sorted(r.cases, key=lambda c: c.passed)[:MAX_SHOWN] for r in result.regimes)
    cases = [case for group in worst_first for case in group]
    count = min(len(case.point) for case in cases)
    shown = [
        (k, a)
        for k, a in enumerate(result.quantity.arguments[:count])
        if a.kind not in ("word", "flag")
    ]
    errors = np.clip([case.error for case in cases], FLOOR, CEILING)
    envelope, passed = np.array([c.envelope for c in cases]), np.array([c.passed for c in cases])
    drawing = Figure(figsize=(9, 0.4 + 3 * len(shown)), layout="constrained")
    panels = drawing.subplots(len(shown), squeeze=False).flat
    for axes, (k, argument) in zip(panels, shown, strict=True):
        label, values = _coordinate(argument, [case.point[k] for case in cases])
        # By rank, since the regimes lie hundreds of decades apart.
        x = np.argsort(np.argsort(values, kind="stable"))
        axes.vlines(
            x,
            envelope,
            LIMIT * envelope,
            color="0.88",
            label="conditioning envelope, to the limit",
            rasterized=True,
        )
        axes.plot(
            x[passed], errors[passed], ".", color="#24499a", ms=3, label="passes", rasterized=True
        )
        axes.plot(
            x[~passed], errors[~passed], "x", color="#a31919", ms=4, label="fails", rasterized=True
        )
        ticks = np.unique(np.linspace(0, len(x) - 1, 11).round().astype(int))
        axes.set_xticks(ticks, [f"{value:.2g}" for value in np.sort(values)[ticks]])
        axes.set(xlabel=f"{label}, in order", ylabel="relative error", yscale="log")
        axes.set_ylim(FLOOR / 3, 3 * CEILING)
    drawing.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
    )
    return drawing


def page(result: Validation, target: str) -> str:
    svg = io.StringIO()
    figure(result).savefig(svg, format="svg", dpi=130, metadata={"Date": None})
    plot = Markup(svg.getvalue()[svg.getvalue().index("<svg") :])
    return render("validation.html.jinja", result=result, target=target, plot=plot)
