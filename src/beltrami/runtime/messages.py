"""What passes between a worker and its parent: pickles, each with a kind and a length."""

import io
import struct
import sys
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from types import FunctionType
from typing import IO, Any

import cloudpickle

from beltrami.errors import BeltramiError

# A worker's first line. What comes before it was printed while the interpreter started.
GREETING = b"beltrami worker\n"
_HEADER = struct.Struct("<BQ")


class Kind(IntEnum):
    """The parent sends a place and a job. The rest are answers."""

    PLACE, JOB, STARTED, REPORT, RESULT, ERROR = range(6)


def write(pipe: IO[bytes], kind: Kind, data: bytes = b"") -> None:
    # In one write, so that neither another thread nor a time limit can split a message.
    pipe.write(_HEADER.pack(kind, len(data)) + data)
    pipe.flush()


def read(pipe: IO[bytes]) -> Iterator[tuple[Kind, bytes]]:
    """The whole messages, until the pipe ends."""
    while len(header := pipe.read(_HEADER.size)) == _HEADER.size:
        kind, size = _HEADER.unpack(header)
        if len(data := pipe.read(size)) == size:
            yield Kind(kind), data


@lru_cache(1024)
def _can_be_imported(name: str, path: tuple[str, ...]) -> bool:
    """Whether a fresh interpreter would find a module. `path` is there to key the cache."""
    package = name.rpartition(".")[0]
    if package and not _can_be_imported(package, path):
        return False
    folders = getattr(sys.modules.get(package), "__path__", None)
    finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
    return any(finder.find_spec(name, folders) for finder in finders)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the code itself of a module that was loaded by its path, as pytest can load tests."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType | type) and value.__module__ != "__main__":
            module = sys.modules.get(value.__module__)
            is_source = str(getattr(module, "__file__", "")).endswith(".py")
            if module and is_source and not _can_be_imported(module.__name__, tuple(sys.path)):
                cloudpickle.register_pickle_by_value(module)
        return super().reducer_override(value)


def pickled(value: object) -> bytes:
    """A pickle that may hold lambdas, closures, and what a script or a notebook defines."""
    with io.BytesIO() as file:
        _Pickler(file).dump(value)
        return file.getvalue()


def unsendable(error: BaseException) -> BeltramiError:
    return BeltramiError(
        f"the function cannot be sent to another process ({type(error).__name__}: {error}): "
        "put it in a file, and give it as file.py:function"
    )
