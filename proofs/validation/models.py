"""A quantity of a user's model, as something to validate against."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import ORDINARY, Argument, Point, Quantity, Sampler
from beltrami.proofs.claims.files import read
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.models.model import Model
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import parts_of
from beltrami.symbolic.points.values import NAN, NoValueError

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
        given = {x: exact(str(x), z) for x, z in zip(self.model.variables, point, strict=True)}
        at = self.model.definition.point(given)
        for bits in (256, 4096):
            with working_precision(bits):
                balls = self._balls(at)
                close = (b.rel_accuracy_bits() > 70 or abs(b) < 1e-60 for b in balls)
                if all(b.is_finite() for b in balls) and all(close):
                    values = [0 if 0 in b else complex(b) for b in balls]
                    return np.array(values, complex).reshape(self.formula.shape)
        raise BeltramiError("the closed form is undefined at this point")

    def _balls(self, point: Any) -> list[Any]:
        balls = Balls(point)
        try:
            return [balls.ball(from_sympy(entry)) for entry in self.formula.flat]
        except NoValueError:
            return [NAN]

    @property
    def fast(self) -> Callable[..., Any]:
        def batched(*arguments: Any) -> Any:
            batch = np.broadcast(*arguments)
            values = [self.expected(tuple(x.item() for x in point)) for point in batch]
            return np.reshape(values, batch.shape + self.formula.shape)

        return batched


def _typed(x: Any, z: complex) -> complex:
    return int(z.real) if x.is_integer else z.real if x.is_real else z


def model_quantity(name: str, source: Model | str | Path) -> Quantity:
    model = source if isinstance(source, Model) else read(Path(source), 0).model
    if model is None:
        raise BeltramiError(f"{source}: the file has no [model]")
    closed = model.derive(name)
    formula = np.array(closed.tolist() if hasattr(closed, "shape") else closed, object)

    def regime(edges: int) -> Sampler:
        drawn = model.definition.space.random(edges)
        pool = list(islice(drawn, POOL))

        def sample(rng: np.random.Generator) -> Point:
            point = pool[rng.integers(len(pool))]
            values = (complex(*map(float, parts_of(point[x]))) for x in model.definition.where)
            return tuple(_typed(x, z) for x, z in zip(model.variables, values, strict=True))

        return sample

    arguments = tuple(Argument(text(x), x.kind) for x in model.definition.where)  # type: ignore[attr-defined]
    regimes = {ORDINARY: regime(0), "edges": regime(6)}

    def amplitude(*point: Any) -> float:
        """An entry of a tensor that is zero is judged against the largest."""
        return float(np.abs(entry.expected(point)).max()) * bool(formula.ndim)

    entry = ModelQuantity(
        name, "ar", "", "", arguments, regimes, amplitude=amplitude, model=model, formula=formula
    )
    return entry
