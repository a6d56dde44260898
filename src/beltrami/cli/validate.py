"""`beltrami validate` and `beltrami vectors`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from beltrami.cli.output import (
    Json,
    Report,
    Seed,
    prepare_folder,
    print_json,
    progress_bar,
    working,
    write_file,
)
from beltrami.cli.quantities import ModelFile, Name
from beltrami.errors import BeltramiError

Regimes = Annotated[
    list[str] | None, typer.Option("--regime", help="Only this one; may be repeated.")
]
Size = Annotated[int | None, typer.Option(help="Only this order p, or matrix size m.")]
Real = Annotated[bool, typer.Option("--real", help="Only real inputs.")]
Points = Annotated[int, typer.Option(help="Points in each regime.")]


def validate(
    name: Name,
    python: Annotated[str | None, typer.Option(help="module:function or file.py:function.")] = None,
    command: Annotated[
        str | None, typer.Option(help="A program: JSON lines in, values out.")
    ] = None,
    table: Annotated[Path | None, typer.Option(help="A CSV of inputs and a value column.")] = None,
    model: ModelFile = None,
    regimes: Regimes = None,
    size: Size = None,
    real: Real = False,
    ranges: Annotated[
        list[str] | None, typer.Option("--range", help="Only these, such as x=1:100.")
    ] = None,
    precision: Annotated[
        str, typer.Option(help="double, single, or a number of digits.")
    ] = "double",
    at: Annotated[str | None, typer.Option(help="Only this point, such as 't=20 x=1.5'.")] = None,
    points: Points = 100,
    seed: Seed = 0,
    timeout: Annotated[float, typer.Option(help="Seconds after which the code has hung.")] = 10,
    as_json: Json = False,
    report: Report = None,
) -> None:
    """Score an implementation against the reference, and say what is wrong with it."""
    from beltrami import proofs

    ways = {"--python": python, "--command": command, "--table": table, "--model": model}
    given = [word for option, value in ways.items() if value for word in (option, str(value))]
    if len(given) != 2 + 2 * bool(model):
        raise BeltramiError("give exactly one of --python, --command and --table")
    if table and (regimes or size or real or ranges or at):
        raise BeltramiError(
            "a table has its own inputs, so the options that choose them do not apply"
        )
    if report:
        prepare_folder(report)
    with progress_bar("Validating") as progress:
        if table:
            result = proofs.validate_table(
                name, table, model=model, precision=precision, progress=progress
            )
        else:
            result = proofs.validate(
                name,
                python,
                command=command,
                model=model,
                regimes=regimes or (),
                size=size,
                real=real,
                ranges=dict(map(_range, ranges or ())),
                precision=precision,
                at=at,
                points=points,
                seed=seed,
                seconds=timeout,
                progress=progress,
            )
    data: dict[str, Any] = result.as_json() | {"target": given[1]}
    again = ["beltrami", "validate", name, *given]
    if result.counterexample:
        again += ["--precision", precision] * (precision != "double")
        data["reproduce"] = shlex.join([*again, "--at", data["counterexample"]["input"]])
    if report:
        from beltrami.proofs.report.errors import page

        write_file(report / "index.html", page(result, data.get("reproduce") or shlex.join(again)))
    if as_json:
        print_json(data)
    else:
        print(
            result, *["Reproduce:", data.get("reproduce")] * bool(result.counterexample), sep="\n"
        )
    raise typer.Exit(0 if result else 1)


def _range(text: str) -> tuple[str, tuple[float, float]]:
    name, _, ends = text.partition("=")
    try:
        low, high = map(float, ends.split(":"))
    except ValueError:
        raise BeltramiError(f"the range {text!r} must be written like x=1:100") from None
    return name, (low, high)


def vectors(
    name: Name,
    to: Annotated[str, typer.Option(help="csv or json.")] = "csv",
    model: ModelFile = None,
    regimes: Regimes = None,
    size: Size = None,
    real: Real = False,
    points: Points = 20,
    seed: Seed = 0,
) -> None:
    """Print seeded inputs with reference values and tolerances."""
    from beltrami import proofs

    scope = {"model": model, "regimes": regimes or (), "size": size, "real": real}
    with working("Computing"):
        text = proofs.vectors(name, to, points=points, seed=seed, **scope)  # type: ignore[arg-type]
    print(text, end="")
