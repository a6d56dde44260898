"""Vector fields acting on the field of functions, with z and z̄ independent."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Field
from beltrami.symbolic.language.forms import Unknown

# The partial derivative of a holomorphic function by its k-th argument, at given arguments.
Partial = Callable[[str, int, tuple[Element, ...]], Element]


class Derivation:
    """Σ velocity[x] · ∂/∂x, over generators x that are variables or their conjugates."""

    def __init__(self, field: Field, velocity: dict[int, Element], partial: Partial) -> None:
        self.field, self.velocity, self.partial = field, velocity, partial
        self._generator = cache(self._of_generator)
        self._factor = cache(self._of_log_factor)

    def __call__(self, element: Element) -> Element:
        return element.derived(self._factor)

    def _of_log_factor(self, f: int) -> Element:
        field = self.field
        images = {g: image for g in field.degrees[f] if (image := self._generator(g)).terms}
        polynomial, reciprocal = field.factors[f], field.factor(f, -1)
        if not field.weights[f]:  # a generator
            return field.sum(images.values()) * reciprocal
        if all(image.is_polynomial for image in images.values()):
            # Summing before factoring keeps the derivative of a large minor cheap.
            terms = (polynomial.derivative(f"v{g}") * v.expanded() for g, v in images.items())
            return field.factorise(sum(terms, field.context.constant(0)), [f]) * reciprocal
        parts = (field.factorise(polynomial.derivative(f"v{g}")) * v for g, v in images.items())
        return field.sum(parts) * reciprocal

    def _of_generator(self, g: int) -> Element:
        field, atom = self.field, self.field.atoms[g]
        head, arguments = atom.head, atom.arguments
        if g in self.velocity:
            return self.velocity[g]
        if atom.is_unknown:
            return field.sum(
                v * field.atom(head, *arguments, derivatives=tuple(sorted((*atom.derivatives, x))))
                for x, v in self.velocity.items()
            )
        if head == "conjugate":
            is_variable = field.atoms[min(arguments[0].generators)].is_variable
            return field.constant(0) if is_variable else field.conjugate(self._mirror()(*arguments))
        if head == "exp":
            field.kinked_bases |= set(filter(self._moves_a_zero, arguments[0].generators))
            return field.generator(g) * self(arguments[0])
        if head == "log":
            return self(arguments[0]) / arguments[0]
        slopes = enumerate(map(self, arguments))
        if isinstance(head, Unknown):
            orders = ((tuple(sorted((*atom.derivatives, k))), v) for k, v in slopes if v.terms)
            return field.sum(field.atom(head, *arguments, derivatives=by) * v for by, v in orders)
        return field.sum(self.partial(head, k, arguments) * v for k, v in slopes if v.terms)

    def _moves_a_zero(self, g: int) -> bool:
        """Whether it is the logarithm of a base that changes, and that may be 0.

        A power of an unknown function is meant where that function is not 0.
        """
        field, atom = self.field, self.field.atoms[g]
        if atom.head != "log" or not self._generator(g).terms:
            return False
        (base,) = atom.arguments
        is_known = not any(field.atoms[x].is_unknown for x in field.variables(base))
        return is_known and not all(map(field.signs.never_zero, base.factors))

    def _mirror(self) -> Derivation:
        """The conjugate vector field, since ∂ conj f = conj ∂̄f."""
        field, velocity = self.field, {}
        for x, v in self.velocity.items():
            (partner,) = field.conjugate(field.generator(x)).generators
            velocity[partner] = field.conjugate(v)
        return Derivation(field, velocity, self.partial)
