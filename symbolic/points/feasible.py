"""Points that seem to meet assumptions which random points seldom meet, found in doubles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Number, Relation
from beltrami.symbolic.points.domains import Disc, Integers
from beltrami.symbolic.points.grid import screening

POPULATION, ROUNDS = 3000, 25


def feasible(domains: Mapping[Node, Any], assume: Sequence[Relation]) -> list[dict[Node, complex]]:
    """Points start near the numbers that are mentioned, and take any step that breaks them less."""
    rng = np.random.default_rng(0)
    numbers = (e.value for e in tree.nodes(*assume) if isinstance(e, Number))
    sizes = [0.0, *(abs(float(n)) for n in numbers if n.height_bits() < 900)]

    def noise(x: Node, scale: Any) -> Any:
        across, up = rng.normal(size=(2, POPULATION)) * scale
        step = across + 1j * up if isinstance(domains[x], Disc) else across
        return np.round(step) if isinstance(domains[x], Integers) else step

    def start(x: Node) -> Any:
        across, up = rng.choice(sizes, (2, POPULATION)) * rng.choice([1, -1], (2, POPULATION))
        centre = across + 1j * up if isinstance(domains[x], Disc) else across
        return np.round(centre) if isinstance(domains[x], Integers) else centre

    def violation(cloud: dict[Node, Any]) -> Any:
        arrays, total = screening(cloud), np.zeros(POPULATION)
        for relation in (r for r in assume if r.sign != "!="):
            excess = arrays(relation.excess)
            total += np.where(excess.real > 0, 0, 1e-30 - excess.real) + np.abs(excess.imag)
        for x, z in cloud.items():
            is_disc = isinstance(domains[x], Disc)
            (low, high), t = (
                (domains[x].moduli if is_disc else domains[x]).floats,
                np.abs(z) if is_disc else z,
            )
            total += np.maximum(low - t, 0) + np.maximum(t - high, 0)
        return np.nan_to_num(total, nan=np.inf)

    cloud = {x: start(x) + noise(x, 10.0 ** rng.uniform(-2, 1, POPULATION)) for x in domains}
    with np.errstate(all="ignore"):
        worth = violation(cloud)
        for _ in range(ROUNDS):
            scales = 10.0 ** rng.uniform(-4, 0.5, POPULATION)
            moved = {x: z + noise(x, scales * (np.abs(z) + 1)) for x, z in cloud.items()}
            is_better = (other := violation(moved)) <= worth
            cloud = {x: np.where(is_better, moved[x], z) for x, z in cloud.items()}
            worth = np.minimum(worth, other)
    return [{x: complex(z[k]) for x, z in cloud.items()} for k in np.flatnonzero(worth == 0)]
