"""How hard to look: the stages of a hunt, by how costly one evaluation is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from beltrami.proofs.witnesses import boundaries, candidates, cloud, lines
from beltrami.proofs.witnesses.candidates import Candidate, Kind
from beltrami.proofs.witnesses.examiner import Examiner
from beltrami.symbolic.language.tree import Limit, Relation, has
from beltrami.symbolic.points.grid import Rule
from beltrami.symbolic.points.space import Space

# No verdict claims more digits than these.
MOST_DIGITS = 30
# The work that a few sums of thousands of terms may take.
LONG_SUMS = 200_000
# A glance follows lines for up to so many variables and relations.
MANY = 24
# The most bits for the expansions of a limit, whose cost grows with their cube.
FINEST_LIMIT = 600


class Effort(NamedTuple):
    """`budget` is the work for a stage beyond the first, in nodes evaluated."""

    bits: tuple[int, ...]
    digits: float
    # How many round and how many random points, at a glance and then in the search.
    glance: tuple[int, int]
    search: tuple[int, int]
    edges: int
    # Points come within 10^−closeness of an edge, and go out to 10^closeness.
    closeness: int
    budget: int
    # One point is tried at this precision, to show a difference far down in the digits.
    finest: int

    def examiner(self, rule: Rule) -> Examiner:
        return Examiner([(bits, rule) for bits in self.bits], self.digits)


class Stage(NamedTuple):
    candidates: Iterator[Candidate]
    budget: float = math.inf
    # Whether a claim that has come this far has been tried enough to pass.
    suffices: bool = False


# By the number of nested integrals and endless sums.
EFFORTS = (
    Effort((192, 768, 3072), 30, (6, 2), (40, 16), 80, 30, 12_000, 1100),
    Effort((100, 180), 10, (2, 1), (7, 6), 40, 6, 60_000, 170),
    Effort((64,), 6, (1, 1), (3, 6), 12, 2, 300_000, 64),
)


def effort(depth: int, digits: float | None, *, is_light: bool, is_model: bool) -> Effort:
    usual = EFFORTS[min(depth, 2)]
    if digits is not None:
        return usual._replace(bits=(int(3.4 * digits) + 70,), digits=digits)
    if is_light and depth:  # it has hundreds of tensors of integrals, each with a twin
        return usual._replace(bits=(64,), digits=4, glance=(0, 1), search=(0, 6))
    if is_model and depth:  # at round points its parameters coincide, and its metric is singular
        return usual._replace(glance=(0, 2), search=(0, 8))
    return usual._replace(glance=(0, 2), search=(12, 8), edges=20) if is_light else usual


def glance(relations: Sequence[Relation], space: Space, effort: Effort) -> Iterator[Stage]:
    """What even a proof is put to."""
    yield Stage(candidates.ordinary(space, *effort.glance))
    yield Stage(candidates.ends(space))
    yield Stage(boundaries.of_assumptions(space), effort.budget)
    is_small = effort.glance[0] and len(space.domains) <= MANY
    for relation in relations[:MANY] if is_small else ():
        yield Stage(lines.across_kinks(relation, space), effort.budget // 2)


def survey(relations: Sequence[Relation], space: Space, effort: Effort) -> Iterator[Stage]:
    """For many variables, where lines along each would cost too much."""
    budget = effort.budget
    yield Stage(candidates.ordinary(space, 0, 2), suffices=True)
    yield Stage(candidates.ordinary(space, 8, 6), budget)
    yield Stage(candidates.edges(space, 2, 12), budget)
    for relation in (r for r in relations[:2] if r.sign != "=="):
        yield Stage(cloud.in_a_cloud(relation, space), budget)


def search(relations: Sequence[Relation], space: Space, effort: Effort) -> Iterator[Stage]:
    budget = effort.budget
    yield Stage(candidates.ordinary(space, min(effort.search[0], 7), min(effort.search[1], 5)))
    yield Stage(candidates.ordinary(space, *effort.search), 4 * budget, suffices=True)
    yield Stage(candidates.single_terms(space), 3 * budget)
    for kind in (Kind.CORE, Kind.FAR):
        yield Stage(candidates.outlying(space, kind), 3 * budget)
    bits = effort.finest if space.domains or effort is not EFFORTS[0] else 8 * effort.finest
    if any(has(relation, Limit) for relation in relations):
        bits = min(bits, FINEST_LIMIT)
    finest = (Candidate(point, Kind.FAR, bits) for point in islice(space.random(seed=2), 1))
    yield Stage(finest, 4 * budget)
    for relation in relations:
        yield Stage(lines.along_lines(relation, space), 2 * budget)
        yield Stage(lines.at_own_numbers(relation, space), budget // 2)
        yield Stage(lines.at_whole_arguments(relation, space), budget)
    yield Stage(candidates.integers(space, 40), budget)
    yield Stage(candidates.far_integers(space), max(budget, LONG_SUMS))
    for relation in relations:
        yield Stage(cloud.in_a_cloud(relation, space), budget)
    near, far = (candidates.edges(space, k, effort.edges // 2) for k in (2, effort.closeness))
    yield Stage(chain.from_iterable(zip(near, far, strict=False)), 2 * budget)
