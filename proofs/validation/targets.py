"""The code under test, in a process of its own, so that whatever it does is only a finding."""

import copy
import os
import pkgutil
import runpy
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import Point

from beltrami.errors import BeltramiError
from beltrami.processes import CONTEXT

# After this many hangs, or aborts, the points that are left are not waited for.
MAX_HANGS, MAX_ABORTS = 3, 200


@dataclass(frozen=True)
class Fault:
    """What happened in the place of a value."""

    text: str


class Target:
    """Gives an array or a `Fault` for each point, and lists what else it noticed."""

    # How many single calls shrinking a failure may spend.
    patience = 150

    def __init__(self, seconds: float) -> None:
        self.seconds, self.hangs, self.aborts = seconds, 0, 0
        self.findings: dict[str, None] = {}

    def __call__(self, points: Sequence[Point]) -> list[Any]:
        return [self.at(point) for point in points]

    def at(self, point: Point) -> Any:
        return self([point])[0]

    def close(self) -> None:
        """Stop whatever it started."""

    @property
    def is_hopeless(self) -> bool:
        return self.hangs >= MAX_HANGS or self.aborts >= MAX_ABORTS


GAVE_UP = Fault("not run, after too many hangs or aborts")


def kill_group(pid: int) -> None:
    """End a process that leads its own group, with all that it started."""
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL) if hasattr(os, "killpg") else os.kill(pid, signal.SIGTERM)


def ending(status: int | None) -> str:
    if status is not None and status < 0:
        return f"it was killed by {signal.Signals(-status).name}"
    return f"it exited with status {status}"


def _call(function: Callable[..., Any], point: Point) -> Any:
    try:
        value = function(*copy.deepcopy(point))
        if value is None or isinstance(value, str | bytes):
            return Fault(f"it returned {value!r:.80}, which is not a number")
        return np.array(value.tolist() if hasattr(value, "tolist") else value, complex)
    except (Exception, SystemExit) as error:
        return Fault(f"{type(error).__name__}: {error}")


def _serve(function: Callable[..., Any] | str, pipe: Any, parent: Any) -> None:
    parent.close()  # so that the pipe ends, and this process with it, if the parent dies
    if hasattr(os, "setsid"):
        os.setsid()
    os.dup2(2, 1)  # what it prints stays out of the results
    sys.stdout = sys.stderr
    warnings.simplefilter("ignore")
    try:
        loaded = load(function) if isinstance(function, str) else function
    except BeltramiError as error:
        pipe.send(str(error))
        return
    pipe.send(None)
    with suppress(EOFError):
        while True:
            pipe.send(_call(loaded, pipe.recv()))


class Function(Target):
    """A Python function, or its name. It is started again after each abort or hang."""

    def __init__(self, function: Callable[..., Any] | str, seconds: float) -> None:
        super().__init__(seconds)
        self.function = function
        self.process: Any = None

    def _start(self) -> None:
        self.pipe, theirs = CONTEXT.Pipe()
        self.process = CONTEXT.Process(target=_serve, args=(self.function, theirs, self.pipe))
        self.process.start()
        theirs.close()
        if problem := self._answer(max(self.seconds, 120)):
            raise BeltramiError(
                f"cannot load it: {problem.text}" if isinstance(problem, Fault) else problem
            )

    def _answer(self, seconds: float) -> Any:
        try:
            if self.pipe.poll(seconds):
                return self.pipe.recv()
            self.hangs += 1
            fault = Fault(f"it hung: no answer in {seconds:g} s")
        except (EOFError, OSError):
            self.process.join(1)
            self.aborts += 1
            fault = Fault(ending(self.process.exitcode))
        self.close()
        return fault

    def at(self, point: Point) -> Any:
        if self.is_hopeless:
            return GAVE_UP
        if self.process is None:
            self._start()
        with suppress(OSError):  # a process that has died shows when its answer is read
            self.pipe.send(point)
        return self._answer(self.seconds)

    def close(self) -> None:
        if self.process is not None:
            kill_group(self.process.pid)
            self.process.kill()
            self.process.join()
            self.pipe.close()
            self.process = None


def load(target: str) -> Callable[..., Any]:
    """`module:function` or `file.py:function`. The function may be an attribute path.

    >>> load("math:sqrt")(4)
    2.0
    """
    source, colon, name = target.rpartition(":")
    if not (colon and source and name):
        raise BeltramiError(f"the target {target!r} must be module:function or file.py:function")
    is_file = source.endswith(".py")
    # As when Python runs a script or a module, its neighbours can be imported.
    sys.path.append(str(Path(source).resolve().parent if is_file else Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):
            module = (
                SimpleNamespace(**runpy.run_path(source))
                if is_file
                else pkgutil.resolve_name(source)
            )
        function: Callable[..., Any] = attrgetter(name)(module)
    except AttributeError as error:
        raise BeltramiError(
            f"cannot load {name} from {source}: no attribute {error.name!r}"
        ) from None
    except (Exception, SystemExit) as error:
        raise BeltramiError(f"cannot load {source}: {type(error).__name__}: {error}") from None
    if not callable(function):
        raise BeltramiError(f"the target {target!r} is not a function")
    return function
