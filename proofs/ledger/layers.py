"""For each quantity of the catalogue: the fast and the symbolic layer against the reference."""

import sympy as sp
from beltrami.proofs.catalogue import CATALOGUE
from beltrami.proofs.ledger.writing import Chapter, Twin, le
from beltrami.proofs.witnesses.agreement import Agreement, allowed, reference, value

chapter = Chapter(None, {}, {})

for layer, error in (("fast", sp.Rational(1, 10**12)), ("symbolic", sp.Rational(1, 10**28))):
    statement = le(sp.Abs(value - Twin(1, 1 + error) * reference, evaluate=False), allowed)
    for name in CATALOGUE:
        title = f"The {layer} {name} agrees with the reference"
        chapter(f"{layer}.{name}", "", title, statement, Agreement(name, layer))
