"""Joining exponentials of rational functions, which the field splits term by term.

Over different denominators that splitting is not unique: 1/(x(1 − x)) is 1/x + 1/(1 − x).
"""

from beltrami.symbolic.exact.factored import Element, Monomial
from beltrami.symbolic.exact.field import Field


def merged(field: Field, element: Element) -> Element:
    """The same, with the exponents of each term added up wherever that leaves fewer of them."""
    return field.sum(_merged(field, Element(field, {m: c})) for m, c in element.terms.items())


def _merged(field: Field, product: Element) -> Element:
    (monomial,) = product.terms
    # Exponents are added up only with those that have the same logarithms and other functions.
    groups: dict[Monomial, list[tuple[int, int]]] = {}
    for f, k in monomial:
        atom = field.atoms[min(field.degrees[f])]
        if not field.weights[f] and atom.head == "exp":
            (inner,) = atom.arguments[0].terms
            functions = (p for p in inner if field.atoms[min(field.degrees[p[0]])].is_function)
            groups.setdefault(frozenset(functions), []).append((f, k))
    for group in (group for group in groups.values() if len(group) > 1):
        exponents = [field.atoms[min(field.degrees[f])].arguments[0] for f, _ in group]
        if any(field.weights[f] for u in exponents for f in u.factors):
            total = field.sum(
                u * field.constant(k) for u, (_, k) in zip(exponents, group, strict=True)
            )
            if len(field.summands(total := total.collected())) < len(group):
                rest = frozenset(next(iter(product.terms))).difference(group)
                product = Element(field, {rest: next(iter(product.terms.values()))}) * field.exp(
                    total
                )
    return product
