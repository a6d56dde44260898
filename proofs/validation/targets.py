"""The code under test, in a process of its own, so that whatever it does is only a finding."""

from __future__ import annotations

import os
import pkgutil
import runpy
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from beltrami.errors import BeltramiError
from beltrami.runtime.workers import START_SECONDS, Stopped, Worker

if TYPE_CHECKING:  # the worker imports this module, and should not wait for the catalogue
    from beltrami.proofs.catalogue.quantity import Point

# After this many hangs, or aborts, the points that are left are not waited for.
MAX_HANGS, MAX_ABORTS = 3, 200
DEFAULT_BITS = 53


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


# In a worker: the function under test, and the working directory that loading it left.
_loaded = SimpleNamespace()


def _precisions() -> tuple[dict[str, int], bool]:
    """The bits that the caller has set for multiprecision, and whether JAX is set to doubles.

    A fresh interpreter knows neither, and a function would be blamed for the digits it then lost.
    """
    bits = {
        context: pkgutil.resolve_name(context).prec
        for context in ("mpmath:mp", "flint:ctx")
        if context.partition(":")[0] in sys.modules
    }
    doubles = "jax" in sys.modules and sys.modules["jax"].config.jax_enable_x64
    return {context: n for context, n in bits.items() if n != DEFAULT_BITS}, doubles


def _adopt(bits: dict[str, int], jax_doubles: bool) -> None:
    for context, n in bits.items():
        pkgutil.resolve_name(context).prec = n
    if jax_doubles:
        os.environ["JAX_ENABLE_X64"] = "1"


def _install(function: Callable[..., Any] | str) -> None:
    """It is sent only once, so that it keeps what it has compiled or cached."""
    warnings.simplefilter("ignore")
    _loaded.function = load(function) if isinstance(function, str) else function
    _loaded.folder = os.getcwd()


def _call(point: Point) -> Any:
    try:
        os.chdir(_loaded.folder)
        value = _loaded.function(*point)
        if value is None or isinstance(value, str | bytes):
            return Fault(f"it returned {value!r:.80}, which is not a number")
        return np.array(value.tolist() if hasattr(value, "tolist") else value, complex)
    except BaseException as error:  # a worker gets no Ctrl-C, so all of these are the function's
        return Fault(f"{type(error).__name__}: {error}")


class Function(Target):
    """A Python function, or its name. It is started again after each abort or hang."""

    def __init__(self, function: Callable[..., Any] | str, seconds: float) -> None:
        super().__init__(seconds)
        self.function, self.worker, self.is_loaded = function, Worker(), False

    def _load(self) -> None:
        seconds = max(self.seconds, START_SECONDS)
        try:
            self.worker.call(_adopt, *_precisions(), seconds=seconds)
            self.worker.call(_install, self.function, seconds=seconds)
        except Stopped as stopped:
            raise BeltramiError(f"cannot load it: {stopped.reason}") from None
        self.is_loaded = True

    def at(self, point: Point) -> Any:
        if self.is_hopeless:
            return GAVE_UP
        if not self.is_loaded:
            self._load()
        try:
            return self.worker.call(_call, point, seconds=self.seconds)
        except Stopped as stopped:
            self.is_loaded = False
            if stopped.timed_out:
                self.hangs += 1
                return Fault(f"it hung: no answer in {self.seconds:g} s")
            self.aborts += 1
            return Fault(stopped.reason)

    def close(self) -> None:
        self.worker.close()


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
