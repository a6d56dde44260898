"""How all commands print: results to standard output, progress to standard error."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated, Any

import typer

from beltrami.errors import BeltramiError

Json = Annotated[bool, typer.Option("--json", help="Print JSON for scripts.")]
Report = Annotated[Path | None, typer.Option(metavar="DIR", help="Also write DIR/index.html.")]
Seed = Annotated[int, typer.Option(help="The seed of the random numbers.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write the numbers here.")]
DateFormat = Annotated[str | None, typer.Option(help="Such as %d/%m/%Y, if dates are ambiguous.")]


def _picture(path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise BeltramiError(f"the name of the plot {path} must end in .png, .pdf or .svg")
    return path


Plot = Annotated[
    Path | None, typer.Option(metavar="FILE.png", callback=_picture, help="Draw them here.")
]


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Cells are plain text or Rich `Text`. The last column wraps, but only on a terminal."""
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(name, no_wrap=True) for name in header[:-1]]
    table = Table(*columns, Column(header[-1], overflow="fold"), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    console = Console(
        markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 10**4
    )
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def prepare_folder(folder: Path) -> None:
    """Fail before the work, and not after it, if the results cannot be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BeltramiError(f"cannot write to {folder}: {error.strerror}") from None


def prepare_files(source: Path | None, *results: Path | None) -> None:
    paths = [path.resolve() for path in (source, *results) if path]
    if len(set(paths)) < len(paths):
        raise BeltramiError("the input, --out and --plot must be different files")
    for path in filter(None, results):
        prepare_folder(path.parent)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """Where to write, so that the file appears whole or not at all."""
    try:
        with TemporaryDirectory(dir=path.parent) as scratch:
            yield (draft := Path(scratch, path.name))
            draft.replace(path)
    except OSError as error:
        raise BeltramiError(f"cannot write {path}: {error.strerror}") from None
    print(f"Wrote {path}", file=sys.stderr)


def write_file(path: Path, text: str) -> None:
    with _draft(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_csv(path: Path, columns: Mapping[str, Any]) -> None:
    with _draft(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        rows = zip(*columns.values(), strict=True)
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])


def write_figure(path: Path, figure: Any) -> None:
    with _draft(path) as draft:
        figure.savefig(draft, dpi=130)


def working(label: str) -> AbstractContextManager[Any]:
    """A spinner on a terminal, for work that has no steps to count."""
    from rich.console import Console

    return Console(stderr=True).status(label)


def styled(text: str, good: bool) -> Any:
    from rich.text import Text

    return Text(text, "green" if good else "bold red")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    # It is drawn at each step, so it needs no thread of its own.
    options: dict[str, Any] = {"auto_refresh": False, "redirect_stdout": False}
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=console.is_terminal, **options) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
