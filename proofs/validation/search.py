"""Choosing inputs: the part of the domain to use, a search for the worst, and shrinking it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import COSTLY, Point, Quantity
from beltrami.proofs.validation.score import Case

from beltrami.errors import BeltramiError, require_known

NEIGHBOURS = 10
NOTHING_LEFT = "no input of these regimes is in the part of the domain that is left"


@dataclass(frozen=True)
class Scope:
    """The part of a quantity's domain for which the code is meant."""

    entry: Quantity
    size: int | None = None
    real: bool = False
    single: bool = False
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    keep: Callable[..., bool] | None = None

    def __post_init__(self) -> None:
        scalars = [
            a.name for a in self.entry.arguments if a.kind in ("real", "integer") and not a.axes
        ]
        for name in self.ranges:
            require_known("real argument", name, scalars)

    @property
    def limits(self) -> list[str]:
        """What is left out, in words."""
        narrowings = {
            f"sizes other than {self.size}": self.size is not None,
            "complex inputs": self.real,
            **{f"{x} outside {low:g} to {high:g}": True for x, (low, high) in self.ranges.items()},
            "what single precision cannot hold": self.single,
            "inputs that keep refuses": self.keep,
        }
        return [text for text, applies in narrowings.items() if applies]

    def fitted(self, point: Point) -> Point | None:
        """The point as the code can take it, or None if it is out of scope or of the domain."""
        pairs = list(zip(self.entry.arguments, point, strict=False))
        point = tuple(self._cast(x) if a.kind in ("real", "complex") else x for a, x in pairs)
        spans = [(x, *self.ranges[a.name]) for a, x in pairs if a.name in self.ranges]
        tests = [self.keep, None if self.size is None else self.entry.of_size(self.size)]
        in_ranges = all(low <= x <= high for x, low, high in spans)
        if in_ranges and all(test(*point) for test in tests if test):
            with suppress(BeltramiError):
                sizes = np.abs(self.entry.expected(point))
                sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
                return None if self.single and np.any(abs(np.log10(sizes)) > 37) else point
        return None

    def _cast(self, x: Any) -> Any:
        array = np.real(x) if self.real else x
        if self.single:
            short, long = (np.complex64, complex) if np.iscomplexobj(array) else (np.float32, float)
            with np.errstate(over="ignore"):
                array = np.asarray(array, short).astype(long)
        return np.asarray(array) if np.ndim(x) else np.asarray(array).item()

    def points(self, regime: str, count: int, seed: int) -> list[Point]:
        if not self.limits:
            return list(self.entry.points(regime, count, seed))
        wanted = sum(1 for _ in self.entry.points(regime, count, seed))
        drawn = self.entry.points(
            regime, count * (1 if regime in COSTLY else 200 if self.keep else 30), seed
        )
        return list(islice(filter(None, map(self.fitted, drawn)), wanted))


def neighbours(cases: Sequence[Case], scope: Scope, rng: np.random.Generator) -> Iterator[Point]:
    """Points between the worst case and others of its regime, most of them near the worst."""
    worst = max(cases, key=lambda case: case.score).point
    alike = [c.point for c in cases if list(map(np.shape, c.point)) == list(map(np.shape, worst))]
    for _ in range(NEIGHBOURS * (len(alike) > 1)):
        triples = zip(scope.entry.arguments, worst, alike[rng.integers(len(alike))], strict=False)
        moved = (
            a if argument.kind == "integer" else a + 10 ** rng.uniform(-3, 0) * (b - a)
            for argument, a, b in triples
        )
        if point := scope.fitted(tuple(moved)):
            yield point


def _round(x: float, digits: int) -> float:
    """To significant digits; near ±1, of the distance from it."""
    unit = float(np.sign(x)) * (abs(abs(x) - 1) < 0.05)
    return float(np.rint(x)) if digits == 0 else unit + float(f"{x - unit:.{digits - 1}e}")


def shrink(case: Case, scope: Scope, test: Callable[[Point], Case], patience: int) -> Case:
    """A failure with fewer entries and rounder numbers, found by Hypothesis. It fails as badly."""
    from hypothesis import HealthCheck, Phase, find, settings, strategies
    from hypothesis.errors import HypothesisException

    pairs = list(zip(scope.entry.arguments, case.point, strict=False))
    size = max((len(x) for a, x in pairs if a.axes), default=1)
    tried: dict[str, Case] = {}

    def simplified(choice: Sequence[int]) -> Case | None:
        n, length, *digits = choice
        point: list[Any] = []
        for (argument, x), kept in zip(pairs, digits, strict=True):
            if argument.kind in ("real", "complex"):
                leading = slice(length if argument.name == "series" else n)
                part = np.asarray(x)[(leading,) * argument.axes]
                parts = [np.vectorize(_round)(side, kept) for side in (part.real, part.imag)]
                x = parts[0] + 1j * parts[1] if np.iscomplexobj(part) else parts[0]
            point.append(x if np.ndim(x) else np.asarray(x).item())
        key = repr([np.asarray(x).tolist() for x in point])
        if key not in tried and len(tried) < patience and (fitted := scope.fitted(tuple(point))):
            tried[key] = test(fitted)
        return tried.get(key)

    def fails(choice: Sequence[int]) -> bool:
        found = simplified(choice)
        return found is not None and not found.passed and found.digits <= case.digits + 2

    counts = strategies.integers(1, min(size, 8))
    choices = strategies.tuples(counts, counts, *[strategies.integers(0, 17)] * len(pairs))
    options = settings(
        max_examples=patience,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    with suppress(HypothesisException):
        return simplified(find(choices, fails, settings=options)) or case
    return case
