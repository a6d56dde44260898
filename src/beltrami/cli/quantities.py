"""`beltrami list`, `value` and `derive`."""

from typing import Annotated, Any

import typer

from beltrami.errors import require_known

Name = Annotated[str, typer.Argument(help="A quantity; see `beltrami list`.")]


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
    result = entry.reference(**read(entry, arguments or []), digits=digits)
    for row in result.tolist() if hasattr(result, "tolist") else [[result]]:
        print("  ".join(_number(x, digits) for x in row))


def _number(z: Any, digits: int) -> str:
    from mpmath import nstr

    x, y = (nstr(part, digits, strip_zeros=False) for part in (z.real, z.imag))
    return f"{x}{'' if y.startswith('-') else '+'}{y}j" if z.imag else str(x)


def derive(
    name: Name,
    size: Annotated[int, typer.Option(help="The order p, or the matrix size m.")] = 2,
    to: Annotated[str, typer.Option(help="unicode, latex or sympy.")] = "unicode",
) -> None:
    """Print a closed form."""
    from beltrami import proofs
    from beltrami.symbolic import printing

    printers = {"unicode": printing.unicode, "latex": printing.latex, "sympy": printing.text}
    require_known("format", to.lower(), printers)
    print(printers[to.lower()](proofs.derive(name, size)))
