"""How all commands print: results to standard output, progress to standard error."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated, Any

import typer

from beltrami.errors import BeltramiError

Json = Annotated[bool, typer.Option("--json", help="Print JSON for scripts.")]
Report = Annotated[Path | None, typer.Option(metavar="DIR", help="Also write DIR/index.html.")]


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


def write_file(path: Path, text: str) -> None:
    """Whole, or not at all."""
    try:
        with TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
    except OSError as error:
        raise BeltramiError(f"cannot write {path}: {error.strerror}") from None
    print(f"Wrote {path}", file=sys.stderr)


def styled(text: str, good: bool) -> Any:
    from rich.text import Text

    return Text(text, "green" if good else "bold red")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    # No thread of its own, since the workers are forked while it is shown.
    options: dict[str, Any] = {"auto_refresh": False, "redirect_stdout": False}
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=console.is_terminal, **options) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
