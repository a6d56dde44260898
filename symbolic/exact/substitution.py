"""Putting elements for generators, also inside functions, which are then formed anew."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter


class Substitution:
    """`image` gives the element for a generator, or None to go on into its arguments."""

    def __init__(self, interpret: Interpreter, image: Callable[[int], Element | None]) -> None:
        self.interpret, self.field, self.image = interpret, interpret.field, image
        self.generator, self._factor = cache(self._of_generator), cache(self._of_factor)

    def __call__(self, element: Element) -> Element:
        return element.map_factors(self._factor)

    def _of_factor(self, f: int) -> Element:
        field = self.field
        images = {g: self.generator(g) for g in field.degrees[f]}
        is_same = all(image.terms == field.generator(g).terms for g, image in images.items())
        return field.factor(f) if is_same else field.evaluate(f, images)

    def _of_generator(self, g: int) -> Element:
        if (found := self.image(g)) is not None:
            return found
        atom = self.field.atoms[g]
        if atom.is_unknown:
            raise UnsupportedError("no exact method for a substitution inside a function")
        arguments = list(map(self, atom.arguments))
        if all(new.terms == old.terms for new, old in zip(arguments, atom.arguments, strict=True)):
            return self.field.generator(g)
        return self.interpret.formed(atom, arguments)
