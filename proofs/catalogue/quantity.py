"""What the catalogue records about one quantity."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

import numpy as np

Point = tuple[Any, ...]
Sampler = Callable[[np.random.Generator], Point]
# A size that errors are measured against, from the magnitude of the value and the arguments.
Scale = Callable[..., Any]

ORDINARY, HIGH_ORDER = "ordinary", "order_50"
# Where the reference takes up to seconds a point. These regimes get a fortieth of the points.
COSTLY = (HIGH_ORDER, "size_3", "size_3_close", "size_3_ill_conditioned", "size_4")


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Literal["complex", "real", "integer", "flag", "word"]
    axes: int = 0
    optional: bool = False

    @property
    def sized(self) -> bool:
        """Whether its length is the order p or the matrix size m."""
        return self.axes > 0 and self.name not in ("series", "partition")


@dataclass(frozen=True)
class Budget:
    """The error that the fast layer is allowed, in words and as a number."""

    text: str
    allowed: Scale


RELATIVE = Budget("1e-13·|value|", lambda size, *_: 1e-13 * size)
LOGARITHM = Budget("1e-13·max(|value|, 1)", lambda size, *_: 1e-13 * max(size, 1))


@dataclass(frozen=True)
class Quantity:
    """One quantity, which has the same name and argument order in all three layers."""

    name: str
    paper: Literal["ar", "wishart"]
    at: str
    convention: str
    arguments: tuple[Argument, ...]
    regimes: Mapping[str, Sampler]
    budget: Budget = RELATIVE
    # Near a zero, other people's code is judged against this size, a function of the arguments.
    amplitude: Callable[..., float] = lambda *_: 0.0
    # The largest size for `derive`, if the formula at least doubles in length with each.
    max_derived: int | None = None

    def _layer(self, module: str) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(import_module(module), self.name)
        return function

    @property
    def symbolic(self) -> Callable[..., Any]:
        return self._layer("beltrami.symbolic")

    @property
    def reference(self) -> Callable[..., Any]:
        return self._layer("beltrami.numeric.reference")

    @property
    def fast(self) -> Callable[..., Any]:
        return self._layer("beltrami.numeric")

    @property
    def signature(self) -> str:
        names = (f"[{a.name}]" if a.optional else a.name for a in self.arguments)
        return f"{self.name}({', '.join(names)})"

    def points(self, regime: str, count: int, seed: int = 0) -> Iterator[Point]:
        """Seeded inputs from one regime. A longer run begins with the shorter one's points."""
        if regime in COSTLY:
            count = -(-count // 40)
        rng = np.random.default_rng([seed, zlib.crc32(f"{self.name}/{regime}".encode())])
        return (self.regimes[regime](rng) for _ in range(count))

    def of_size(self, size: int) -> Callable[..., bool]:
        """A test that each vector and matrix of a point that sets the order has this size."""
        sized = [k for k, a in enumerate(self.arguments) if a.sized]
        return lambda *point: all(len(point[k]) == size for k in sized if k < len(point))

    @property
    def result_axes(self) -> int:
        return int(self.expected(next(self.points(ORDINARY, 1))).ndim)

    def expected(self, point: Point) -> Any:
        """The reference value, rounded to an array of complex doubles."""
        value = self.reference(*point, digits=20)
        return np.array(value.tolist() if hasattr(value, "tolist") else value, complex)


def log_uniform(rng: np.random.Generator, low: float, high: float, size: Any = None) -> Any:
    return np.exp(rng.uniform(np.log(low), np.log(high), size))


def reference(name: str, *arguments: Any) -> complex:
    """A rough reference value, for the sizes that budgets and amplitudes are stated in."""
    layer = import_module("beltrami.numeric.reference")
    return complex(getattr(layer, name)(*arguments, digits=3))
