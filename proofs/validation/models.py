"""A quantity of a user's model, as something to validate against."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp
from beltrami.proofs.catalogue.quantity import ORDINARY, Argument, Point, Quantity, Sampler
from beltrami.proofs.files import read
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.balls import Balls
from beltrami.symbolic.model import Model

from beltrami.errors import BeltramiError
from beltrami.runtime.precision import working_precision

POOL = 300


@dataclass(frozen=True)
class ModelQuantity(Quantity):
    """Its reference is the closed form in ball arithmetic."""

    model: Any = None
    formula: Any = None

    @property
    def result_axes(self) -> int:
        return int(self.formula.ndim)

    def expected(self, point: Point) -> Any:
        given = {x: exact(str(x), z) for x, z in zip(self.model.parameters, point, strict=True)}
        at = self.model.definition.point(given, self.model.setting)
        for bits in (256, 4096):
            with working_precision(bits):
                balls = list(map(Balls.at(at), self.formula.flat))
                close = (b.rel_accuracy_bits() > 70 or abs(b) < 1e-60 for b in balls)
                if all(b.is_finite() for b in balls) and all(close):
                    values = [0 if 0 in b else complex(b) for b in balls]
                    return np.array(values, complex).reshape(self.formula.shape)
        raise BeltramiError("the closed form is undefined at this point")

    @property
    def fast(self) -> Callable[..., Any]:
        def batched(*arguments: Any) -> Any:
            batch = np.broadcast(*arguments)
            values = [self.expected(tuple(x.item() for x in point)) for point in batch]
            return np.reshape(values, batch.shape + self.formula.shape)

        return batched


def model_quantity(name: str, source: Model | str | Path) -> Quantity:
    model = source if isinstance(source, Model) else read(Path(source), 0).model
    if model is None:
        raise BeltramiError(f"{source}: the file has no [model]")
    closed = model.derive(name)
    formula = np.array(closed.tolist() if hasattr(closed, "shape") else closed, object)

    def regime(edges: int) -> Sampler:
        drawn = model.setting.points(*model.parameters, simple=0, edges=edges)
        pool = list(islice(drawn, POOL))

        def sample(rng: np.random.Generator) -> Point:
            point = pool[rng.integers(len(pool))]
            return tuple(
                (float if x.is_real else complex)(sp.N(point[x], 20)) for x in model.parameters
            )

        return sample

    arguments = tuple(
        Argument(str(x), "real" if x.is_real else "complex") for x in model.parameters
    )
    regimes = {ORDINARY: regime(0), "edges": regime(6)}

    def amplitude(*point: Any) -> float:
        """An entry of a tensor that is zero is judged against the largest."""
        return float(np.abs(entry.expected(point)).max()) * bool(formula.ndim)

    entry = ModelQuantity(
        name, "ar", "", "", arguments, regimes, amplitude=amplitude, model=model, formula=formula
    )
    return entry
