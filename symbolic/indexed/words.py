"""Sums over indices read as products of matrices, which are words in numbered letters.

The factors of a sum's kernel form a graph on its indices. A path is a row times matrices times a
column, and a cycle is a trace. A factor with one index on the way is a diagonal matrix.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.field import EQUAL, Inverse, Total
from beltrami.symbolic.indexed.sums import raised
from beltrami.symbolic.language.tree import ONE, Node, Symbol

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus

Word = tuple[int, ...]
Polynomial = dict[Word, Element]


class Letter(NamedTuple):
    """Its entry is given at the slots of its sizes. That of a diagonal matrix has the row only."""

    entry: Element
    rows: Node
    columns: Node
    is_diagonal: bool = False


@dataclass
class _Graph:
    """Each edge has its two ends, and the factor with the indices that it has there."""

    scale: Element
    marks: dict[object, Element] = attribute(default_factory=dict)
    edges: list[tuple[list[object], list[Symbol], Element]] = attribute(default_factory=list)
    names: dict[object, Symbol] = attribute(default_factory=dict)

    def degree(self, vertex: object) -> int:
        return sum(ends.count(vertex) for ends, _, _ in self.edges)


class Words:
    def __init__(self, calculus: Calculus) -> None:
        self.calculus, self.field = calculus, calculus.field
        self.letters: list[Letter] = []
        self._numbers: dict[object, int] = {}
        self.transposed = cache(self._transposed)

    def letter(
        self, entry: Element, rows: Node, columns: Node, *, diagonal: bool = False
    ) -> tuple[Element, int]:
        """A single product, as a number times a letter."""
        c = self.field.coefficient(entry := entry.collected())
        letter = Letter(entry * raised(c, -1), rows, columns, diagonal)
        key = (letter.entry.key, *letter[1:])
        if key not in self._numbers:
            self._numbers[key] = len(self.letters)
            self.letters.append(letter)
        return c, self._numbers[key]

    def at(self, letter: int, row: Element, column: Element) -> Element:
        entry, rows, columns, is_diagonal = self.letters[letter]
        pairs = zip(self.field.slots(rows, columns), (row, column), strict=True)
        value = self.calculus.renamed(entry, dict(pairs))
        return value * self.field.indicator(EQUAL, row, column) if is_diagonal else value

    def _transposed(self, letter: int) -> tuple[Element, int]:
        _, rows, columns, is_diagonal = self.letters[letter]
        if is_diagonal:
            return self.field.constant(1), letter
        row, column = map(self.field.atom, self.field.slots(columns, rows))
        return self.letter(self.at(letter, column, row), columns, rows)

    def reversed(self, polynomial: Polynomial) -> Polynomial:
        """The transpose."""
        result = {}
        for word, c in polynomial.items():
            pairs = [self.transposed(letter) for letter in word[::-1]]
            result[tuple(x for _, x in pairs)] = self.field.product([c, *(d for d, _ in pairs)])
        return result

    def _graph(self, kernel: Element, vertices: Sequence[Symbol]) -> _Graph | None:
        field = self.field
        graph = _Graph(field.coefficient(kernel), names={k: k for k in vertices})
        merged: dict[frozenset[Symbol], Element] = {}
        for factor, n, atom in field.powers(kernel):
            inner = (
                field.atoms[min(atom.arguments[0].generators)]
                if atom and atom.head == "conjugate"
                else atom
            )
            is_tensor = (
                inner and (field.array_of(inner) or isinstance(inner.head, Inverse)) and n > 0
            )
            place = [field.as_index(a) for a in inner.arguments[-2:]] if inner and is_tensor else []
            own = field.indices(factor)
            if own.isdisjoint(vertices):
                graph.scale *= raised(factor, n)
            elif (
                len(place) == 2
                and None not in place
                and {*place} == own
                and (len(own) == 2 or len(vertices) == 1 == n)
            ):
                for _ in range(n):
                    self._add_edge(graph, place, factor)  # type: ignore[arg-type]
            elif len(own) == 2:
                merged[own] = merged.get(own, field.constant(1)) * raised(factor, n)
            elif len(ends := own.intersection(vertices)) == 1:
                (k,) = ends
                graph.marks[k] = graph.marks.get(k, field.constant(1)) * raised(factor, n)
            else:
                return None
        for pair, factor in merged.items():
            self._add_edge(graph, sorted(pair, key=repr), factor)
        return graph if all(graph.degree(k) <= 2 for k in vertices) else None

    def _add_edge(self, graph: _Graph, place: list[Symbol], factor: Element) -> None:
        """An index that is not summed ends a path, with a unit vector."""
        field, ends = self.field, []
        for k in place:
            vertex = k if k in graph.names else object()
            if vertex is not k:
                graph.names[vertex] = spare = field.index(field.sizes[k], "end")
                graph.marks[vertex] = field.indicator(EQUAL, field.atom(spare), field.atom(k))
            ends.append(vertex)
        graph.edges.append((ends, place, factor))

    def _spelled(
        self,
        graph: _Graph,
        word: list[int],
        entry: Element,
        places: Sequence[Symbol | None],
        *,
        diagonal: bool = False,
    ) -> None:
        """Append the letter with this entry in the row and column that `places` give."""
        field = self.field
        rows, columns = (field.sizes[k] if k else ONE for k in places)
        slots = zip(places[::-1], field.slots(rows, columns)[::-1], strict=True)
        entry = self.calculus.renamed(entry, {k: field.atom(slot) for k, slot in slots if k})
        c, letter = self.letter(entry, rows, columns, diagonal=diagonal)
        graph.scale *= c
        word.append(letter)

    def _walk(self, graph: _Graph, vertex: object, stop: object, word: list[int]) -> bool:
        """Follow the edges. If the path does not end at `stop`, it ends in a column."""
        field = self.field
        while True:
            k, mark = graph.names[vertex], graph.marks.pop(vertex, None)
            edge = next((edge for edge in graph.edges if vertex in edge[0]), None)
            if edge is None and vertex is not stop:
                self._spelled(graph, word, mark or field.constant(1), (k, None))
                return False
            if mark:
                self._spelled(graph, word, mark, (k, k), diagonal=True)
            if edge is None:
                return True
            graph.edges.remove(edge)
            ends, place, factor = edge
            if ends[0] is not vertex:
                ends, place = ends[::-1], place[::-1]
            if place[0] is place[1]:
                factor, place = self._off_diagonal(factor, k)
            self._spelled(graph, word, factor, place)
            vertex = ends[1]

    def _off_diagonal(self, factor: Element, k: Symbol) -> tuple[Element, list[Symbol]]:
        """A[k, k] as A[k, j]."""
        field = self.field
        atom, j = field.atoms[min(factor.generators)], field.index(field.sizes[k], "end")
        if atom.head == "conjugate":
            plain, place = self._off_diagonal(atom.arguments[0], k)
            return field.conjugate(plain), place
        return self.calculus.formed(atom, [*atom.arguments[:-1], field.atom(j)]), [k, j]

    def of_generator(self, g: int) -> tuple[Element, Word] | None:
        """A sum or an entry of a matrix, as a number times the trace of a word."""
        field, atom, word = self.field, self.field.atoms[g], list[int]()
        if isinstance(atom.head, Total):
            graph = self._graph(atom.arguments[0], atom.head.indices)
        elif isinstance(atom.head, Inverse) and None not in (
            place := [field.as_index(a) for a in atom.arguments[1:]]
        ):
            graph = _Graph(field.constant(1))
            self._add_edge(graph, place, field.generator(g))  # type: ignore[arg-type]
        else:
            return None
        if not graph or not graph.edges:
            return None
        start = next((v for v in graph.names if graph.degree(v) < 2), None)
        if start is None:
            self._walk(graph, first := next(iter(graph.names)), first, word)
        else:
            mark = graph.marks.pop(start, field.constant(1))
            self._spelled(graph, word, mark, (None, graph.names[start]))
            self._walk(graph, start, None, word)
        return None if graph.edges or graph.marks else (graph.scale, tuple(word))

    def polynomial(self, entry: Element, size: Node) -> Polynomial:
        """A square matrix, from its entry at the slots of its size."""
        field, sums, result = self.field, self.calculus.sums, Polynomial()
        slots = field.slots(size, size)
        for term in field.each_term(entry):
            parts = field.powers(term)
            is_polynomial = all(n > 0 for x, n, _ in parts if field.indices(x) & {*slots})
            for product in sums.multiplied_out(term) if is_polynomial else [term]:
                c, word = self._of_term(product, *slots)
                result[word] = result.get(word, field.constant(0)) + c
        return {word: c.collected() for word, c in result.items() if c.collected().terms}

    def _of_term(self, term: Element, row: Symbol, column: Symbol) -> tuple[Element, Word]:
        field, size, word = self.field, self.field.sizes[row], list[int]()
        delta = field.indicator(EQUAL, field.atom(row), field.atom(column))
        is_diagonal = any(x.terms == delta.terms and n > 0 for x, n, _ in field.powers(term))
        own = self.calculus.renamed(term, {column: field.atom(row)}) if is_diagonal else term
        ends = [row] if is_diagonal else [row, column]
        if len(own.terms) == 1:
            kernel, bound = self.calculus.sums.opened(
                own, lambda g: bool(field.indices_in(g) & {*ends})
            )
            graph = self._graph(kernel, [*ends, *bound]) if len(kernel.terms) == 1 else None
            if graph and all(graph.degree(k) <= (not is_diagonal) for k in ends):
                if not self._walk(graph, row, ends[-1], word):
                    self._walk(graph, column, None, back := list[int]())
                    ((tail, scale),) = self.reversed({tuple(back): graph.scale}).items()
                    graph.scale, word = scale, [*word, *tail]
                if not graph.edges and not graph.marks:
                    return graph.scale, tuple(word)
        c, letter = self.letter(term, size, size)
        return c, (letter,)

    def entry(self, word: Word, row: Element, column: Element) -> Element:
        """That of the product of the letters."""
        field, letters = self.field, [self.letters[x] for x in word]
        if not word:
            return field.indicator(EQUAL, row, column)
        taken = field.indices(*(x.entry for x in letters), row, column)
        value, start = field.constant(1), row
        before: list[Symbol] = []
        for n, (x, letter) in enumerate(zip(word, letters, strict=True), 1):
            (k,) = field.fresh([letter.columns], taken.union(before))
            value *= self.at(x, start, column if n == len(word) else field.atom(k))
            value = self.calculus.sums.over(value, before)
            start, before = field.atom(k), [] if letter.columns is ONE else [k]
        return value

    def trace(self, polynomial: Polynomial, size: Node) -> Element:
        field, parts = self.field, []
        for word, c in polynomial.items():
            (k,) = field.fresh([size], field.indices(*(self.letters[x].entry for x in word)))
            diagonal = self.entry(word, field.atom(k), field.atom(k))
            parts.append(c * self.calculus.sums.over(diagonal, [k]))
        return field.sum(parts)
