"""Putting values for indices, without capturing any."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.substitution import Substitution
from beltrami.symbolic.indexed.field import Indicator, Square, Total
from beltrami.symbolic.language.tree import Symbol

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus


class Guarded(Substitution):
    """A term whose indicator becomes 0 is dropped, before its other factors are looked at."""

    interpret: Calculus

    def __call__(self, element: Element) -> Element:
        field = self.interpret.field

        def is_dropped(term: Element) -> bool:
            guards = (
                x for x, _, atom in field.powers(term) if atom and isinstance(atom.head, Indicator)
            )
            return any(not self.generator(min(x.generators)).terms for x in guards)

        kept = (term for term in field.each_term(element) if not is_dropped(term))
        return field.sum(kept).map_factors(self._factor)


class Renaming(Guarded):
    def __init__(self, calculus: Calculus, values: Mapping[Symbol, Element]) -> None:
        super().__init__(calculus, self._image)
        self.values = values

    def _image(self, g: int) -> Element | None:
        calculus, field = self.interpret, self.interpret.field
        atom, free = field.atoms[g], field.indices_in(g)
        if free.isdisjoint(self.values):
            return field.generator(g)
        if atom.head in self.values:
            return self.values[atom.head]
        if isinstance(atom.head, Total):
            values = {k: self.values[k] for k in free if k in self.values}
            sizes = (field.sizes[k] for k in atom.head.indices)
            bound = field.fresh(sizes, free - {*values} | field.indices(*values.values()))
            names = dict(zip(atom.head.indices, map(field.atom, bound), strict=True))
            kernel = calculus.renamed(atom.arguments[0], values | names)
            targets = {field.as_index(values[k]) if k in values else k for k in free}
            is_relabelled = None not in targets and len(targets) == len(free)
            if is_relabelled and len(kernel.terms) == 1 and not field.ranks:
                return calculus.sums.atom(kernel, bound)
            return calculus.sums.over(kernel, bound)
        if isinstance(atom.head, Square):
            entry, *place = atom.arguments
            if (field.indices(entry) - {*field.bound_by(atom)}).intersection(self.values):
                raise UnsupportedError("no exact method for a matrix that changes with an index")
            return calculus.formed(atom, [entry, *map(self, place)])
        return None
