"""Finding the Python function that a command line names."""

import pkgutil
import runpy
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from beltrami.errors import BeltramiError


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
