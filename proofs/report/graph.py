"""Placing the claims that depend on each other, with what they rest on to their left."""

from collections import Counter
from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import Any

WIDTH, GAP, ROW = 230, 50, 26


def layout(claims: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Nodes with positions, and edges as SVG paths. Each paper gets a band of its own."""
    by_id = {claim["id"]: claim for claim in claims}
    needs = {name: [d for d in claim["depends"] if d in by_id] for name, claim in by_id.items()}
    linked = {name for name, below in needs.items() if below}.union(*needs.values())
    column: dict[str, int] = {}
    for name in TopologicalSorter(needs).static_order():
        column[name] = 1 + max((column[other] for other in needs[name]), default=-1)
    # Move each claim up to the first that uses it, which keeps edges short.
    for name in reversed(list(column)):
        users = [column[user] for user, below in needs.items() if name in below]
        column[name] = min(users) - 1 if users else column[name]
    nodes: dict[str, dict[str, Any]] = {}
    top = 0
    for paper in dict.fromkeys(claim.get("paper") for claim in claims):
        rows: Counter[int] = Counter()
        for name, claim in by_id.items():
            if name in linked and claim.get("paper") == paper:
                x, y = column[name] * (WIDTH + GAP), (top + rows[column[name]]) * ROW
                nodes[name] = {"id": name, "verdict": claim["verdict"], "x": x, "y": y}
                rows[column[name]] += 1
        top += max(rows.values(), default=-1) + 1
    edges = [
        {"from": other, "to": name, "path": _curve(nodes[other], nodes[name])}
        for name in nodes
        for other in needs[name]
    ]
    width = max((node["x"] for node in nodes.values()), default=0) + WIDTH
    return {
        "nodes": list(nodes.values()),
        "edges": edges,
        "width": width,
        "height": top * ROW,
        "box": WIDTH,
    }


def _curve(start: dict[str, Any], end: dict[str, Any]) -> str:
    x0, y0, x1, y1 = start["x"] + WIDTH, start["y"] + 10, end["x"], end["y"] + 10
    return f"M{x0},{y0} C{x0 + GAP / 2},{y0} {x1 - GAP / 2},{y1} {x1},{y1}"
