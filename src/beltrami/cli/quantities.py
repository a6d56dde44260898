"""`beltrami list`, `value` and `derive`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from beltrami.cli.output import working
from beltrami.errors import BeltramiError

Name = Annotated[str, typer.Argument(help="A quantity; see `beltrami list`.")]
ModelFile = Annotated[Path | None, typer.Option(metavar="FILE.toml", help="Your own model.")]


def list_quantities(
    name: Annotated[str | None, typer.Argument(help="Show this one in full.")] = None,
) -> None:
    """List the quantities, with their arguments and conventions."""
    from beltrami.proofs.catalogue import CATALOGUE, quantity

    for entry in [quantity(name)] if name else CATALOGUE.values():
        paper = {"ar": "AR", "wishart": "Wishart"}[entry.paper]
        print(f"{entry.signature}  [{paper} {entry.at}]\n    {entry.convention}")
        if name:
            print(f"    regimes: {', '.join(entry.regimes)}")
            print(f"    fast layer: within {entry.budget.text}")


def value(
    name: Name,
    arguments: Annotated[
        list[str] | None,
        typer.Argument(help="Such as roots=[0.5,0.3+0.4i] or x=1/3. Decimals are exact."),
    ] = None,
    digits: Annotated[int, typer.Option(help="Significant digits, up to 1000.")] = 17,
) -> None:
    """Print a reference value, right to every digit shown."""
    from beltrami.proofs.catalogue import quantity
    from beltrami.proofs.validation.spelling import read

    entry = quantity(name)
    with working("Computing"):
        result = entry.reference(**read(entry, arguments or []), digits=digits)
    row = result if isinstance(result, list) else [result]
    for numbers in result.tolist() if hasattr(result, "tolist") else [row]:
        print("  ".join(_number(x, digits) for x in numbers))


def _number(z: Any, digits: int) -> str:
    from mpmath import nstr

    x, y = (nstr(part, digits, strip_zeros=False) for part in (z.real, z.imag))
    return f"{x}{'' if y.startswith('-') else '+'}{y}j" if z.imag else str(x)


def derive(
    name: Annotated[str, typer.Argument(help="A quantity of `beltrami list`, or of the model.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(help="For a model: formulas, such as f for laplacian.")
    ] = None,
    size: Annotated[
        int | None, typer.Option(help="The order p or matrix size m: 2. Or a model's size.")
    ] = None,
    length: Annotated[int | None, typer.Option(help="The length of a series: p + 1.")] = None,
    partition: Annotated[
        list[int] | None, typer.Option("--part", help="A part of a zonal polynomial's; repeat it.")
    ] = None,
    model: ModelFile = None,
    to: Annotated[
        str, typer.Option(help="unicode, latex, sympy, numpy, mpmath, c, julia, r or octave.")
    ] = "unicode",
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to allow for a model.")] = 300,
) -> None:
    """Print a closed form, as a formula or as code."""
    from beltrami.proofs import closed_forms

    if (length is not None or partition) if model else arguments:
        raise BeltramiError("--length and --part go with the catalogue, and formulas with --model")
    if not model:
        with working("Deriving"):
            text = closed_forms.derive(
                name, 2 if size is None else size, to=to, length=length, partition=partition
            )
        print(text)
        return
    from beltrami.runtime.workers import Stopped, Worker

    try:
        with working("Deriving"), Worker() as worker:
            text = worker.call(
                closed_forms.derive_from_file,
                name,
                model,
                arguments or [],
                to,
                size,
                seconds=timeout,
            )
    except Stopped as stopped:
        raise BeltramiError(f"{model}: the derivation was stopped: {stopped.reason}") from None
    print(text)
