"""The equations that matrix algebra gives among the atoms of an element.

Words are shortened by the rules that follow from A·A⁻¹ = 1, in each of their rotations, since a
trace is cyclic. Determinants are moved by det(XY) = det X·det Y and Sylvester's
det(1 + XY) = det(1 + YX), until they become products or meet one another.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.equations import Equations
from beltrami.symbolic.indexed.field import SLOTS, Determinant, Inverse, Square
from beltrami.symbolic.indexed.renaming import Guarded
from beltrami.symbolic.indexed.rewriting import Rules, combined, framed
from beltrami.symbolic.indexed.sums import raised
from beltrami.symbolic.indexed.words import Polynomial
from beltrami.symbolic.language.tree import ONE, Node

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus

MAX_ATOMS, MAX_STATES = 300, 150


class Algebra:
    def __init__(self, calculus: Calculus, equations: Equations) -> None:
        self.calculus, self.field, self.words = calculus, calculus.field, calculus.words
        self.equations, self.one = equations, calculus.field.constant(1)
        self.rules = Rules(cache(self._weight), calculus.generic.may_divide)
        # Letters with known inverses, and the matrices whose determinants have been reached.
        self._inverses: dict[int, Polynomial] = {}
        self._reached: dict[Any, Element] = {}

    def _weight(self, letter: int) -> int:
        """Vectors weigh nothing, so that no rule starts from a word that is cut by a number."""
        own = self.words.letters[letter]
        if ONE in (own.rows, own.columns):
            return 0
        # The inverse of a product gives way to the inverses of its factors.
        inverted = self.calculus.generic.inverted(letter)
        word, *others = self.words.polynomial(inverted, own.rows) if inverted else [()]
        return (
            1
            if others or not word
            else 1
            + sum(map(self.rules.weight, word)) * (len(word) > 1 or self._is_unitary(word[0]))
        )

    def _is_unitary(self, letter: int) -> bool:
        array = self.calculus.generic.array(letter)
        return array is not None and array.is_unitary

    def _squares(self, element: Element, kind: type[Square]) -> list[tuple[Element, Node]]:
        atoms = (self.field.atoms[g] for g in sorted(self.field.inside(element)))
        found = {
            a.arguments[0].key: (a.arguments[0], a.head.size)
            for a in atoms
            if isinstance(a.head, kind)
        }
        return list(found.values())

    def _slots(self, size: Node) -> list[Element]:
        return list(map(self.field.atom, self.field.slots(size, size)))

    def _inverse(self, entry: Element, size: Node) -> Polynomial:
        return self.words.polynomial(
            self.calculus.squares.inverse(entry, size, *self._slots(size)), size
        )

    def _laws(self, p: Polynomial, inverse: Polynomial) -> Iterator[Polynomial]:
        for a, b in ((p, inverse), (inverse, p)):
            products = (pair for word, c in a.items() for pair in framed(word, b, (), c))
            yield (law := combined([*products, ((), -self.one)]))
            yield self.words.reversed(law)
            if len(a) == 1 and len(word := next(iter(a))) == 1:
                self._inverses[word[0]] = combined(framed((), b, (), a[word]))
                ((turned, c),) = self.words.reversed(a).items()
                self._inverses[turned[0]] = combined(framed((), self.words.reversed(b), (), c))

    def learn(self, element: Element, *, boldly: bool) -> None:
        """`boldly`, the square factors of what is inverted get inverses of their own."""
        words, laws = self.words, list[Polynomial]()
        for core, size in self._squares(element, Inverse):
            laws += self._laws(words.polynomial(core, size), self._inverse(core, size))
        for core, size in self._squares(element, Square) if boldly else ():
            for x in {x for word in words.polynomial(core, size) for x in word}:
                if self.calculus.generic.is_regular(x):
                    n = words.letters[x].rows
                    laws += self._laws(
                        {(x,): self.one}, self._inverse(words.at(x, *self._slots(n)), n)
                    )
        for array in self.field.arrays.values():
            if array.is_unitary and array.rows is not ONE:
                entry = self.field.entry(array, *self._slots(array.rows))
                q, bar = (
                    words.polynomial(x, array.rows) for x in (entry, self.field.conjugate(entry))
                )
                laws += self._laws(q, words.reversed(bar))
        self.rules.complete(laws)
        self.can_be_bolder = bool(self._squares(element, Square)) and not boldly

    def relate(self, element: Element) -> None:
        field, seen = self.field, set[int]()
        queue = sorted(field.inside(element))
        while queue and len(seen) < MAX_ATOMS:
            # The parts of a matrix's own entry have its slots, which words need for themselves.
            g = queue.pop(0)
            is_inner = any(k.name in SLOTS for k in field.indices_in(g))
            if g not in seen and not is_inner:
                seen.add(g)
                with suppress(UnsupportedError, ZeroDivisionError):
                    for value in self._values(g):
                        queue += sorted(field.inside(value))
                        if isinstance(field.atoms[g].head, Square):
                            self.equations.define(g, value)
                        else:
                            self.equations.add(field.generator(g) - value)

    def _values(self, g: int) -> Iterator[Element]:
        atom, words = self.field.atoms[g], self.words
        if isinstance(atom.head, Determinant):
            yield from self.calculus.squares.eliminated(atom.arguments[0], atom.head.size)
            yield from self._determinant(g)
            x = self.words.letter(atom.arguments[0], atom.head.size, atom.head.size)[1]
            if (
                self._is_unitary(x)
                and (bar := self.field.conjugate(own := self.field.generator(g))).terms != own.terms
            ):
                yield raised(bar, -1)
            elif self._is_unitary(x):
                self.field.relations[g] = self.field.variable(g) ** 2 - 1
        elif found := words.of_generator(g):
            forwards = {found[1]: found[0]}
            for word, c in (*forwards.items(), *words.reversed(forwards).items()):
                is_cycle = words.letters[word[0]].rows is not ONE
                for turned in (word[k:] + word[:k] for k in range(len(word) if is_cycle else 1)):
                    if turned not in (shorter := self.rules.reduced({turned: c})):
                        yield words.trace(shorter, words.letters[turned[0]].rows)

    def updated(self, element: Element) -> Element:
        """With M + u·vᵀ inverted as by Sherman and Morrison, and with the determinant lemma."""
        field, calculus, squares = self.field, self.calculus, self.calculus.squares

        def image(g: int) -> Element | None:
            atom = field.atoms[g]
            if not isinstance(atom.head, Square):
                return None
            if not (parts := self._rank_one(atom.arguments[0], size := atom.head.size)):
                return field.generator(g)
            rest, outer = parts
            bound = field.fresh([size] * 2, field.indices_in(g))
            a, b = map(field.atom, bound)
            uv = squares.at(outer, size, a, b)

            def inverse(i: Element, j: Element) -> Element:
                return squares.inverse(rest, size, i, j)

            below = self.one + calculus.sums.over(inverse(b, a) * uv, bound)
            if isinstance(atom.head, Determinant):
                return squares.determinant(rest, size) * below
            _, row, column = atom.arguments
            above = calculus.sums.over(inverse(row, a) * uv * inverse(b, column), bound)
            return inverse(row, column) - above / below

        with calculus.aside():
            return Guarded(calculus, image)(element)

    def _rank_one(self, core: Element, size: Node) -> tuple[Element, Element] | None:
        field, slots = self.field, {*self.field.slots(size, size)}

        def is_product(term: Element) -> bool:
            return not any(slots <= field.indices(x) for x, _, _ in field.powers(term))

        terms = field.summands(core)
        outer = field.sum(filter(is_product, terms)).collected()
        rest = field.sum(term for term in terms if not is_product(term)).collected()
        if not (outer.terms and rest.terms and is_product(outer)):
            return None
        return (rest, outer) if self.calculus.generic.is_invertible_entry(rest, size) else None

    def _determinant(self, g: int) -> Iterator[Element]:
        """A search through matrices whose determinants are known multiples of this one."""
        field, atom = self.field, self.field.atoms[g]
        start = self.rules.reduced(self.words.polynomial(atom.arguments[0], atom.head.size))
        queue, own = deque([(start, atom.head.size, self.one)]), dict[Any, Element | None]()
        while queue and len(own) < MAX_STATES:
            p, size, scale = queue.popleft()
            if not p:
                return
            key = size, frozenset((word, c.key) for word, c in p.items())
            if key in own:
                continue
            own[key] = (
                field.generator(g) / scale if self.calculus.generic.may_divide(scale) else None
            )
            value = self._product(p, size) or self._reached.get(key)
            if value is not None and g not in (value := (scale * value).collected()).generators:
                yield value
                break
            moves = (
                move for move in self._moves(p, size) if _length(move[0]) <= _length(start) + 2
            )
            queue += ((q, n, scale * factor) for q, n, factor in moves)
        self._reached |= {
            key: value for key, value in own.items() if value and key not in self._reached
        }

    def _of_letter(self, x: int) -> Element:
        size = self.words.letters[x].rows
        return self.calculus.squares.determinant(self.words.at(x, *self._slots(size)), size)

    def _scaled(self, c: Element, size: Node) -> Element:
        return self.field.exp(self.calculus(size) * self.calculus.logarithm(c))

    def _product(self, p: Polynomial, size: Node) -> Element | None:
        """The determinant of a number, or of a product of square matrices."""
        if size is ONE:
            return self.words.trace(p, ONE)
        (word, c), *others = p.items()
        if others or any(self.words.letters[x].columns is not size for x in word):
            return None
        return self.field.product([self._scaled(c, size), *map(self._of_factor, word)])

    def _of_factor(self, x: int) -> Element:
        size = self.words.letters[x].rows
        if inverted := self.calculus.generic.inverted(x):
            return raised(self.calculus.squares.determinant(inverted, size).collected(), -1)
        return self._of_letter(x)

    def _moves(self, p: Polynomial, size: Node) -> Iterator[tuple[Polynomial, Node, Element]]:
        """Each q comes with its size, and with det p/det q."""
        letters, rules = self.words.letters, self.rules
        yield rules.reduced(self.words.reversed(p)), size, self.one
        for x in dict.fromkeys(word[0] for word in p if word and word[0] in self._inverses):
            if letters[x].columns is size:
                q = combined(
                    pair for word, c in self._inverses[x].items() for pair in framed(word, p, (), c)
                )
                yield rules.reduced(q), size, self._of_factor(x)
        if (c := p.get(())) and c.rational != 1 and self.calculus.generic.may_divide(c):
            yield combined(framed((), p, (), raised(c, -1))), size, self._scaled(c, size)
        elif c and c.rational == 1 and len(firsts := {word[0] for word in p if word}) == 1:
            turned = {word[1:] + word[:1]: d for word, d in p.items()}
            yield rules.reduced(turned), letters[firsts.pop()].columns, self.one


def _length(p: Polynomial) -> int:
    return sum(map(len, p))
