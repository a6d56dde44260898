"""The `beltrami` command. Each subcommand imports what it needs when it runs, to start quickly."""

import sys
import warnings

import typer

from beltrami.cli import check, deconvolve, quantities, risk, spectrum, validate
from beltrami.errors import BeltramiError

app = typer.Typer(
    help="Proof checks, closed forms and reference values for complex autoregressive processes "
    "and harmonic analysis on positive definite matrices.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(check.check)
app.command()(quantities.derive)
app.command()(quantities.value)
app.command()(validate.validate)
app.command()(validate.vectors)
app.command("list")(quantities.list_quantities)
app.command()(spectrum.spectrum)
app.command()(risk.risk)
app.command()(deconvolve.deconvolve)


def main() -> None:
    """Exit with 0 when all holds, 1 when a check fails, and 2 for a wrong call or bad input."""
    # Formulas need more than the encoding that a Windows pipe has by default.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
    try:
        app(prog_name="beltrami")
    except BeltramiError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
