"""Pages made from checked claims, as `Result.as_json` gives them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import tostring

from beltrami.proofs.claims.claim import Verdict
from beltrami.proofs.report.graph import layout
from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

Claims = Sequence[dict[str, Any]]
PAPERS = {"ar": "AR paper", "wishart": "Wishart paper"}


def mathml(latex: str) -> Markup:
    """LaTeX as MathML, which browsers show with no script or font to fetch.

    >>> print(mathml("a < b").striptags())
    a<b
    """
    root = convert_to_element(latex, display="block")
    for node in root.iter():
        # The converter leaves character references in the text, to be written unescaped.
        node.text = Markup(node.text).unescape() if node.text else None
    return Markup(tostring(root, encoding="unicode"))


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__name__, ""),
        autoescape=template.endswith(".html.jinja"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["mathml"] = mathml
    return environment.get_template(template).render(papers=PAPERS, **values)


def page(claims: Claims) -> str:
    """One HTML page that needs nothing else. What fails comes first, then the papers' errors."""
    ordered = sorted(claims, key=lambda c: (c["holds"], not ("correction" in c or c.get("gap"))))
    counts = Counter(claim["verdict"] for claim in claims)
    return render(
        "ledger.html.jinja",
        claims=ordered,
        ids={claim["id"] for claim in claims},
        counts={verdict: counts[verdict] for verdict in Verdict if counts[verdict]},
        graph=layout(claims),
    )


def errata(claims: Claims) -> str:
    """The errors, gaps and notes of the whole ledger, as Markdown."""
    return render("errata.md.jinja", claims=claims, by_id={claim["id"]: claim for claim in claims})
