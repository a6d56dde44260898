"""From text to Python's syntax tree, which is only read and never run."""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
import warnings
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from beltrami.errors import BeltramiError

MAX_LENGTH = 20_000
_SIGNS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!="})
# A keyword of Python, such as lambda, is a name like any other in a formula.
_KEYWORDS = re.compile(rf"\b({'|'.join(keyword.kwlist)})\b")
_MARK = unicodedata.normalize("NFKC", "ⵯ")


def read(text: Any) -> ast.expr:
    """Each number in the tree has its digits, as they were typed, in its `kind`."""
    if isinstance(text, bool) or not isinstance(text, str | int | Decimal):
        raise BeltramiError("a formula must be text in quotes")
    source = " ".join(str(text).split())
    if len(source) > MAX_LENGTH:
        raise BeltramiError(f"a formula may have at most {MAX_LENGTH} characters")
    require_distinct(re.findall(r"\w+", source))
    return _read(source.translate(_SIGNS))


@lru_cache(maxsize=512)
def _read(source: str) -> ast.expr:
    if stray := re.search(r"[#'\"\\²³¹⁰-⁹]|(?<![=<>!])=(?!=)", source):
        hints = {"=": "write == for equality", "'": "write A.T or diff(f(x), x)"}
        hint = hints.get(stray[0], "it is not part of a formula")
        raise BeltramiError(f"syntax error at {stray[0]!r}: {hint}")
    source = _KEYWORDS.sub(rf"\1{_MARK}", source)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise BeltramiError("it is nested too deeply") from None
    except (SyntaxError, ValueError) as error:
        at = max((getattr(error, "offset", None) or 1) - 10, 0)
        cause = getattr(error, "msg", error)
        raise BeltramiError(f"syntax error near {source[at : at + 30]!r}: {cause}") from None
    encoded = source.encode()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = encoded[node.col_offset : node.end_col_offset].decode().lower()
        elif isinstance(node, ast.Name) and keyword.iskeyword(node.id.removesuffix(_MARK)):
            node.id = node.id.removesuffix(_MARK)
    return tree


def shown(node: ast.expr) -> str:
    try:
        return repr(ast.unparse(node)[:40])
    except (RecursionError, ValueError):
        return "this"


def chain(node: ast.expr, do: type, undo: type) -> list[tuple[ast.expr, bool]]:
    """The operands of a + b − c or a·b/c, so that a long sum does not count as deep."""
    parts = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, (do, undo)):
        parts.append((node.right, isinstance(node.op, undo)))
        node = node.left
    return [(node, False), *reversed(parts)]


def called(node: ast.AST) -> str | None:
    """The name of the function, if it is a plain call."""
    match node:
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return name
    return None


def listed(node: ast.expr) -> list[ast.expr] | None:
    """The members, if it is a list in round or square brackets."""
    return node.elts if isinstance(node, ast.Tuple | ast.List) else None


def require_distinct(names: Iterable[str]) -> None:
    """Python reads ϕ as φ, and ϵ as ε."""
    spellings: dict[str, str] = {}
    for name in names:
        if (other := spellings.setdefault(unicodedata.normalize("NFKC", name), name)) != name:
            raise BeltramiError(f"{other[:40]} and {name[:40]} are read as one name: rename one")
