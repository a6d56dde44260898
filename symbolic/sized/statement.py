"""A statement as a user wrote it, with all that it is about."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.forms import Law
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.sized.declared import Declarations, Dependent, mentioned
from beltrami.symbolic.sized.plain import structural


@dataclass(frozen=True)
class Statement:
    """Each of its `links` is to hold for all values in `where` that meet `assume`."""

    links: tuple[Node, ...]
    where: Declarations
    assume: Sequence[Node] = ()
    random: Mapping[Node, Law] = field(default_factory=dict)
    # The sizes of its model.
    more_sizes: Sequence[Node] = ()

    @cached_property
    def _fixed(self) -> list[Node]:
        """The integer variables that must have values before it can be written out."""
        parts = (*self.links, *self.assume, *self.where, *self.random, *self.random.values())
        needed = {*self.more_sizes}.union(*map(structural, parts))
        while (
            more := {y for x in needed & {*self.where} for y in mentioned(self.where[x])} - needed
        ):
            needed |= more
        return [
            x
            for x in self.where
            if x in needed and isinstance(x, tree.Symbol) and x.kind == "integer"
        ]

    @cached_property
    def indices(self) -> list[Node]:
        """Those whose range is short, once the sizes are known."""
        parts = tree.nodes(*self.links, *self.where)
        arrays = (x for x in parts if isinstance(x, forms.Array | forms.Table | forms.Quantity))
        extents = {y for x in arrays for y in x.rows.free | x.columns.free}
        domains = (
            (x, self.where[x]) for x in self._fixed if x not in extents and x not in self.more_sizes
        )
        return [
            x
            for x, d in domains
            if isinstance(d, Dependent) and not any(map(tree.infinite, d.ends))
        ]

    @cached_property
    def sizes(self) -> list[Node]:
        return [x for x in self._fixed if x not in self.indices]


def is_member(e: Node) -> bool:
    return isinstance(e, forms.Quantity) and e.of_model


def rebound(e: Node, hidden: Callable[[Node], Iterable[Node]]) -> tuple[Node, Node] | None:
    """A part that depends on a `hidden` variable, whose name is bound anew around that part."""
    for function in (x for x in tree.nodes(e) if isinstance(x, tree.Lambda)):
        names = set(map(text, function.variables))
        for part in tree.nodes(function.body):
            for x in hidden(part):
                if text(x) in names and x not in function.variables:
                    return part, x
    return None
