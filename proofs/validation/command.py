"""A program that reads one JSON object of arguments a line, and writes one value a line."""

import json
import re
import shlex
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import Point, Quantity
from beltrami.proofs.validation.spelling import from_json, to_json
from beltrami.proofs.validation.targets import GAVE_UP, Fault, Target

from beltrami.errors import BeltramiError
from beltrami.runtime.system import Child, ending

MAX_OUTPUT = 1 << 25
_SPECIAL = {"nan": "NaN", "-nan": "NaN", "na": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


class Command(Target):
    """It gets a whole batch and then the end of its input, so it need not flush its output."""

    patience = 25

    def __init__(self, command: str, entry: Quantity, seconds: float) -> None:
        super().__init__(seconds)
        self.entry, self.axes = entry, entry.result_axes
        try:
            self.words = shlex.split(command) or [""]
        except ValueError as error:
            raise BeltramiError(f"cannot read the command: {error}") from None

    def __call__(self, points: Sequence[Point]) -> list[Any]:
        """A batch that goes wrong is halved until the point to blame is found."""
        if self.is_hopeless or not points:
            return [GAVE_UP] * len(points)
        values, problem = self._run(points)
        if len(values) == len(points):
            if problem:
                self.findings[f"After its last value, {problem}"] = None
            return values
        problem = problem or f"it wrote {len(values)} values for {len(points)} lines"
        general = re.sub(r"\d+ values for \d+", "the wrong number of values for its", problem)
        self.findings[general.capitalize()] = None
        self.aborts += 1
        if len(points) == 1 or self.is_hopeless:
            return [Fault(problem)] * len(points)
        return self(points[: len(points) // 2]) + self(points[len(points) // 2 :])

    def _run(self, points: Sequence[Point]) -> tuple[list[Any], str]:
        named = (zip(self.entry.arguments, point, strict=False) for point in points)
        lines = (
            json.dumps({a.name: to_json(x, a.kind == "complex") for a, x in pairs})
            for pairs in named
        )
        with TemporaryDirectory() as folder:
            source, sink = Path(folder, "in"), Path(folder, "out")
            source.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            with source.open("rb") as stdin, sink.open("wb") as stdout:
                try:
                    child = Child(self.words, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL)
                except OSError as error:
                    raise BeltramiError(f"cannot run {self.words[0]!r}: {error.strerror}") from None
            try:
                problem = self._wait(child.process, sink, self.seconds + 0.01 * len(points))
            finally:
                child.kill()
            with sink.open("rb") as output:
                text = output.read(MAX_OUTPUT).decode("utf-8", "replace")
        written = filter(str.strip, text.splitlines()[: 20 * len(points) + 1000])
        return [value for line in written if (value := self._value(line)) is not None], problem

    def _wait(self, process: subprocess.Popen[bytes], sink: Path, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and sink.stat().st_size <= MAX_OUTPUT:
            with suppress(subprocess.TimeoutExpired):
                return ending(process.returncode) if process.wait(0.02) else ""
        self.hangs += 1
        return "it hung" if sink.stat().st_size <= MAX_OUTPUT else "its output has no end"

    def _value(self, line: str) -> Any:
        try:
            plain = re.sub(
                r"(?i)-?\b(nan|na|inf)\b", lambda m: _SPECIAL.get(m[0].lower(), "NaN"), line
            )
            return np.asarray(from_json(json.loads(plain), self.axes))
        except (ValueError, TypeError, RecursionError):
            if not any(text.startswith("Lines") for text in self.findings):
                finding = f"Lines that are not values were passed over, such as {line[:60]!r}"
                self.findings[finding] = None
            return None
