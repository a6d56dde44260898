"""What is not 0, or is invertible, off a thin set, at every size and for all indices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.thinness import Thinness
from beltrami.symbolic.indexed.field import (
    Determinant,
    Indicator,
    Inverse,
    Square,
    Total,
)
from beltrami.symbolic.indexed.words import Polynomial, Word
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.forms import Array
from beltrami.symbolic.language.tree import Node

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus


class Genericity:
    def __init__(self, calculus: Calculus) -> None:
        self.calculus, self.field = calculus, calculus.field
        # What the statement itself divides by and inverts, and so may be taken for granted.
        self.divisors: set[int] = set()
        self.inverses: set[object] = set()

    def may_divide(self, element: Element) -> bool:
        product = element.collected()
        return bool(product.terms) and all(map(self.plainly_thin, product.factors))

    def plainly_thin(self, f: int, *, at_distinct_indices: bool = False) -> bool:
        field = self.field
        generators = set(field.degrees[f])
        if f in self.divisors or field.signs.never_zero(f):
            return True
        if not field.weights[f]:
            atom = field.atoms[min(generators)]
            if atom.head == "exp":  # the logarithms in it have been looked at
                return True
            if isinstance(atom.head, Determinant):
                return self.is_invertible(atom.arguments[0], atom.head.size)
        inner = field.inside(field.factor(f))
        atoms = [field.atoms[g] for g in inner]
        if not any(
            field.array_of(a) or isinstance(a.head, Total | Square | Indicator) for a in atoms
        ):
            return not any(map(field.is_integer, inner)) and Thinness(field).of_factor(f)
        if not all(map(self._is_polynomial, generators)):
            return False
        # It is a polynomial in the entries, so it is enough that it is not the zero polynomial.
        terms = field.monomials(f)
        if len(terms) == 1 or any(not powers for powers, _ in terms):
            return (
                all(field.atoms[g].head not in (tree.I, tree.PI) for g in generators)
                or len(terms) == 1
            )
        entries = [self._entry(g) for g in generators]
        if any(isinstance(field.atoms[g].head, Total) for g in generators):
            return False
        families = {(field.atoms[h].head, g == h) for g, h in zip(generators, entries, strict=True)}
        if len(families) == len(generators):
            return True
        # Two entries of one array are different variables only at different indices.
        places = [[field.as_index(a) for a in field.atoms[h].arguments] for h in entries]
        are_plain = all(len(place) < 2 and None not in place for place in places)
        return at_distinct_indices and are_plain and len(field.indices(field.factor(f))) <= 2

    def _entry(self, g: int) -> int:
        atom = self.field.atoms[g]
        return min(atom.arguments[0].generators) if atom.head == "conjugate" else g

    def is_entry(self, g: int) -> bool:
        """Whether it is a free continuous entry of an array, or its conjugate."""
        array = self.field.array_of(self.field.atoms[self._entry(g)])
        return array is not None and _is_free(array)

    def grant(self) -> None:
        """Take for granted all that has been divided by or inverted so far."""
        field = self.field
        self.divisors = set(field.divisors)
        self.inverses = {core.key for core, _ in self.calculus.squares.inverted}
        atoms = (field.atoms[min(field.degrees[f])] for f in field.divisors if not field.weights[f])
        self.inverses |= {a.arguments[0].key for a in atoms if isinstance(a.head, Determinant)}

    def _is_polynomial(self, g: int) -> bool:
        """Whether it is a free continuous variable, or a sum of one product of such."""
        field = self.field
        atom = field.atoms[self._entry(g)]
        if isinstance(atom.head, Total):
            (kernel,) = atom.arguments
            is_monomial = kernel.is_polynomial and not any(field.weights[f] for f in kernel.factors)
            return is_monomial and all(map(self._is_polynomial, kernel.generators))
        if array := field.array_of(atom):
            return _is_free(array)
        return (atom.is_variable and not field.is_integer(self._entry(g))) or atom.head in (
            tree.I,
            tree.PI,
        )

    def array(self, letter: int) -> Array | None:
        """The array that a letter is, but for transposing and conjugating."""
        field, own = self.field, self.calculus.words.letters[letter]
        g = field.as_generator(own.entry)
        if g is None or own.is_diagonal:
            return None
        atom = field.atoms[self._entry(g)]
        slots = [
            k
            for k, n in zip(field.slots(own.rows, own.columns), own[1:3], strict=True)
            if n is not tree.ONE
        ]
        is_whole = len(atom.arguments) == len(slots) and {*map(field.as_index, atom.arguments)} == {
            *slots
        }
        return field.array_of(atom) if is_whole else None

    def is_regular(self, letter: int) -> bool:
        """Whether a letter is an invertible matrix."""
        own = self.calculus.words.letters[letter]
        if own.is_diagonal:
            return self.may_divide(own.entry)
        if array := self.array(letter):
            return own.rows is own.columns and array.kind != "integer"
        return self.inverted(letter) is not None

    def inverted(self, letter: int) -> Element | None:
        """The matrix that a letter is the inverse of, but for transposing."""
        field, own = self.field, self.calculus.words.letters[letter]
        g = field.as_generator(own.entry)
        if g is None or own.is_diagonal or not isinstance((atom := field.atoms[g]).head, Inverse):
            return None
        is_whole = {*map(field.as_index, atom.arguments[1:])} == {
            *field.slots(own.rows, own.columns)
        }
        return atom.arguments[0] if is_whole else None

    def is_invertible_entry(self, entry: Element, size: Node) -> bool:
        squares = self.calculus.squares
        *scalings, core = squares.parts(entry, size)
        is_regular = self.is_invertible(squares.oriented(core, size)[0], size)
        return is_regular and all(map(self.may_divide, scalings))

    def is_invertible(self, core: Element, size: Node) -> bool:
        """It is if it is definite, or if putting some arrays to 0 leaves invertible factors."""
        if core.key in self.inverses or self.definiteness(core, size):
            return True
        polynomial = self.calculus.words.polynomial(core, size)
        return any(self._is_left_alone(word, polynomial, core) for word in polynomial)

    def _is_left_alone(self, word: Word, polynomial: Polynomial, core: Element) -> bool:
        """Whether a term is invertible, and each other one has an array that can be put to 0."""
        field, letters = self.field, self.calculus.words.letters
        if not (self.may_divide(polynomial[word]) and all(map(self.is_regular, word))):
            return False
        squares = (field.atoms[g] for g in field.inside(core))
        needed = [atom.arguments[0] for atom in squares if isinstance(atom.head, Square)]
        needed += [*polynomial.values(), *(letters[x].entry for x in word)]
        spared = {field.array_of(field.atoms[g]) for e in needed for g in field.inside(e)}
        for other in polynomial.keys() - {word}:
            arrays = [array for x in other if (array := self.array(x))]
            is_rational = all(self.array(x) or self.inverted(x) for x in other)
            if not (is_rational and any(_is_free(a) and a not in spared for a in arrays)):
                return False
        return True

    def definiteness(self, core: Element, size: Node) -> bool | None:
        """True if a matrix is positive definite, False if semidefinite, and None if not known."""
        answers = []
        for word, c in self.calculus.words.polynomial(core, size).items():
            sign, middle = self.field.signs.of(c), self._middle(word)
            if middle is None or not sign or sign.direction < 0:
                return None
            answers.append(sign.strict and middle and len(word) < 2)
        return any(answers)

    def _middle(self, word: Word) -> bool | None:
        """For a word X·P·X*, the definiteness of P."""
        field, words = self.field, self.calculus.words
        for first, last in zip(word[: len(word) // 2], word[::-1], strict=False):
            c, turned = words.transposed(last)
            mirrored = c * field.conjugate(words.letters[turned].entry)
            if (
                mirrored.terms != words.letters[first].entry.terms
                or words.letters[first][1:] != words.letters[turned][1:]
            ):
                return None
        if len(word) % 2 == 0:
            return True
        letter = words.letters[x := word[len(word) // 2]]
        if letter.is_diagonal:
            sign = field.signs.of(letter.entry)
            return sign.strict if sign and sign.direction > 0 else None
        if inverted := self.inverted(x):
            return True if self.definiteness(inverted, letter.rows) is not None else None
        array = self.array(x)
        return True if array and array.is_definite else None


def _is_free(array: Array) -> bool:
    return array.kind != "integer" and not array.is_constrained
