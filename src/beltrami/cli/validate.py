"""`beltrami validate`."""

from __future__ import annotations

from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from beltrami.cli.output import Json, print_json, print_table, progress_bar, styled
from beltrami.cli.quantities import Name

if TYPE_CHECKING:
    from beltrami.proofs import Validation


def validate(
    name: Name,
    python: Annotated[str, typer.Option(help="module:function or file.py:function.")],
    regime: Annotated[
        list[str] | None, typer.Option(help="Run only this regime; may be repeated.")
    ] = None,
    size: Annotated[int | None, typer.Option(help="Only this order p, or matrix size m.")] = None,
    points: Annotated[int, typer.Option(help="Points in each regime.")] = 100,
    seed: Annotated[int, typer.Option(help="The seed of the inputs.")] = 0,
    as_json: Json = False,
) -> None:
    """Score an implementation against the reference, regime by regime."""
    from beltrami import proofs
    from beltrami.proofs.catalogue import quantity
    from beltrami.proofs.validation.target import load

    entry, function = quantity(name), load(python)
    with progress_bar("Validating") as progress:
        result = proofs.validate(
            entry.name,
            function,
            regimes=regime or (),
            points=points,
            seed=seed,
            keep=entry.of_size(size) if size else None,
            progress=progress,
        )
    if as_json:
        print_json(result.as_json() | {"target": python})
    else:
        _print(result)
    raise typer.Exit(0 if result else 1)


def _print(result: Validation) -> None:
    from beltrami.proofs.validation.spelling import spell
    from beltrami.proofs.validation.validate import LIMIT

    rows = [
        (
            r.name,
            styled("FAIL" if r.failures else "pass", not r.failures),
            f"{len(r.failures)}/{len(r.cases)}",
            f"{r.typical:.2g}",
            f"{r.worst.score:.2g}",
        )
        for r in result.regimes
    ]
    print_table(["regime", "verdict", "failed", "typical score", "worst score"], rows)
    failing = [regime for regime in result.regimes if regime.failures]
    for regime in failing or [max(result.regimes, key=lambda r: r.worst.score)]:
        case, spans = regime.worst, result.failing_ranges(regime).items()
        inputs = spell(result.quantity, case.point)
        print(f"\nWorst in {regime.name}: {shorten(inputs, 600, placeholder=' … (see --json)')}")
        print(f"  got       {case.got[:300]}\n  expected  {case.expected[:300]}")
        if spans:
            print("  failures  " + ", ".join(f"{_end(a)} ≤ {x} ≤ {_end(b)}" for x, (a, b) in spans))
    verdict = f"fails in {', '.join(result.failed)}" if failing else "passes"
    print(f"\n{result.quantity.name} {verdict}. Rounding scores 1, and over {LIMIT:g} fails.")
    if result.left_out:
        print(f"Left out: {', '.join(result.left_out)}.")


def _end(x: float) -> str:
    """Four digits, or the distance from ±1 where that is what tells values apart."""
    unit = 1 if x > 0 else -1
    return f"{unit}{x - unit:+.1e}" if 0 < abs(x - unit) < 1e-3 else f"{x:.4g}"
