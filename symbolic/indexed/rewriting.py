"""Rules that shorten words of matrices, completed as Buchberger and Mora do, up to a length.

Each rule is a two-sided consequence of the given equations, so it holds for matrices of any sizes
that fit. Stopping early loses rules, and makes none wrong.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.sums import raised
from beltrami.symbolic.indexed.words import Polynomial, Word

MAX_RULES, MAX_LENGTH, MAX_PAIRS = 200, 8, 3000


def combined(terms: Iterable[tuple[Word, Element]]) -> Polynomial:
    total: Polynomial = {}
    for word, c in terms:
        total[word] = total[word] + c if word in total else c
    return {word: whole for word, c in total.items() if (whole := c.collected()).terms}


def framed(
    left: Word, p: Polynomial, right: Word, c: Element | None = None
) -> Iterator[tuple[Word, Element]]:
    return ((left + word + right, c * d if c else d) for word, d in p.items())


class Rules:
    """`weight` orders the letters. A rule may only be scaled by what `may_divide`."""

    def __init__(self, weight: Callable[[int], int], may_divide: Callable[[Element], bool]) -> None:
        self.weight, self.may_divide = weight, may_divide
        self.rules: dict[Word, Polynomial] = {}

    def rank(self, word: Word) -> tuple[int, int, Word]:
        return sum(map(self.weight, word)), len(word), word

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        rest, done = dict(polynomial), {}
        while rest:
            c = rest.pop(word := max(rest, key=self.rank)).collected()
            spans = ((a, b) for a in range(len(word)) for b in range(a + 1, len(word) + 1))
            span = next(((a, b) for a, b in spans if word[a:b] in self.rules), None)
            if c.terms and span:
                a, b = span
                for other, d in framed(word[:a], self.rules[word[a:b]], word[b:], c):
                    rest[other] = rest[other] + d if other in rest else d
            elif c.terms:
                done[word] = c
        return done

    def complete(self, equations: Iterable[Polynomial]) -> None:
        """Each of them is 0."""
        serial = count()
        queue = [(0, next(serial), p) for p in equations]
        for _ in range(MAX_PAIRS):
            if not queue or len(self.rules) >= MAX_RULES:
                return
            p = self.reduced(heapq.heappop(queue)[2])
            lead = max(p, key=self.rank, default=())
            if not lead or not self.may_divide(c := p.pop(lead)):
                continue
            for old in [old for old in self.rules if _contains(old, lead)]:
                equation = self.rules.pop(old) | {old: c.ring.constant(-1)}
                heapq.heappush(queue, (0, next(serial), equation))
            self.rules[lead] = combined(framed((), p, (), -raised(c, -1)))
            for other in self.rules:
                for length, difference in (
                    *self._overlaps(lead, other),
                    *self._overlaps(other, lead),
                ):
                    heapq.heappush(queue, (length, next(serial), difference))

    def _overlaps(self, first: Word, second: Word) -> Iterator[tuple[int, Polynomial]]:
        """Where one rule's word ends as another's begins, the two ways of reducing must agree."""
        for shared in range(1, min(len(first), len(second))):
            length = len(first) + len(second) - shared
            if first[-shared:] == second[:shared] and length <= MAX_LENGTH:
                one_way = framed((), self.rules[first], second[shared:])
                other_way = framed(first[:-shared], self.rules[second], ())
                yield length, combined([*one_way, *((word, -c) for word, c in other_way)])


def _contains(word: Word, part: Word) -> bool:
    return any(word[k : k + len(part)] == part for k in range(len(word)))
