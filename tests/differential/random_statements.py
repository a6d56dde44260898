"""Seeded statements with their domains, and the points at which the oracle tries them."""

import random
import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from random_arithmetic import DOUBLES
from random_formula import COMPLEX, INTEGER, Formula, Relation, relation
from random_rules import CIRCLE, KINK_RULES, LIMITS, OPEN_LIMITS, POLES, RULES

# A hole is filled with one of its leaves, or with a branch whose own holes are filled in turn.
LEAVES = {
    "U": "x; x; y; z; z; z; w",
    "R": "x; x; x; y; y",
    "P": "x^2 + 1; exp(x); cosh(y); Abs(x) + 1/2; 2; 1/3; y^2 + 1/4; 1 + Abs(z)",
    "N": "n; n; n; n; m; n + 1; n - 1; 2*n; n - 2",
    "C": "1/2; -1/2; 1/3; 3/2; 2; 3; -1; -2; 1; 1/4; -3/4; 5/2",
    "K": "1; 2; 3; 4",
    "A": "x; x; x; x; x + 1; x - 1; 2*x; -x; x/2; Abs(x); x^2; n; n/2",
    "B": "y; y; y; y + 1; 1/2; 2; 1 - y; x",
    "Z": "z; z; z; x; x; -x; z/2; 2*z; x + 1; I*x; conjugate(z); n/2",
    "F": "x; x - 1; x^2 - 1; 1 - 2*x; sin(x); x*y; Max(x, 0); x^3; exp(x) - 1; x + I",
    "G": "z^2; exp(z); sqrt(z); log(z); Abs(z); z*conjugate(z); re(z); 1/(1 - z); z*w",
}
BRANCHES = {
    "U": "C; R; R; P; P; -P; I*R; R + I*C; R + I*R; U + C; U*U; U + U; -U; 1/U; U^2;"
    "exp(U); sqrt(U); conjugate(U); log(U); cosh(R + 3*I); exp(I*R); 1 - U; sin(U)",
    "R": "R + C; R - R; C*R; R*R; -R; R^2; R^3; 1/R; Abs(R); Max(R, C); Min(R, 0); R - Abs(R);"
    "re(U); im(U); Abs(U); sin(R); cos(R); tanh(R); atan(R); log(P); P; N",
    "P": "R^2 + 1; exp(R); P + P; P*P; 1/P; sqrt(P); Abs(U) + 1; 2 + cos(R)",
}
LEAVES, BRANCHES = (
    {kind: [item.strip() for item in items.split(";")] for kind, items in table.items()}
    for table in (LEAVES, BRANCHES)
)
KINDS = {"V": "U", "S": "R", "Q": "P", "M": "N", "D": "C"}

REALS = ["real"] * 5 + ["real(0, oo)"] * 4 + ["real(0, 1)", "real(-1, 1)"] * 2
REALS += ["real(-oo, 0)", "real(1, oo)", "real(-1, oo)", "real(-1, 1/4)", "real(2, 3)"]
COMPLEXES = ["complex", "complex", "disc(1)", "disc(1/2)", "disc(2)"]
INTEGERS = ["integer(0, 6)", "integer(1, 8)", "integer(-3, 3)", "integer(-1, 4)", "integer(2, 5)"]
INTEGERS += ["integer(0, oo)", "integer(1, oo)", "integer(-oo, oo)"]

# What is done to both sides of an equation, which stand for the @.
SURROUNDINGS = ["@ + R", "@*U", "@/R", "@ - C", "exp(@)", "@^2", "Abs(@)", "re(@)", "im(@)"]
ASSUMPTIONS = ["R {>|>=|<} {0|C}", "R {<|<=|>} S", "re(U) {>|>=} 0", "im(U) > 0", "Abs(U) < 1"]
ASSUMPTIONS += ["x {>|>=|<|<=} {0|C|y}", "A > {0|1}", "N {>|>=} {0|M}"]

HOLE = re.compile(r"\b[UVRSPQNMCDKABZFG]\b")
CHOICE = re.compile(r"\{([^{}]*)\}")
VARIABLE = re.compile(r"\b[xyzwnm]\b")
RATIONAL = re.compile(r"\d+(?:/\d+)?")


@dataclass(frozen=True)
class Statement:
    claim: Relation
    where: dict
    assume: tuple = ()

    @property
    def text(self):
        return self.claim.text

    def __str__(self):
        assumed = "".join(f", if {condition.text}" for condition in self.assume)
        return f"{self.text} where {self.where}{assumed}"


def _bracket(text):
    return text if text.isalnum() else f"({text})"


def _formula(rng, hole, depth):
    kind = KINDS.get(hole, hole)
    if depth and kind in BRANCHES:
        branch = rng.choice(BRANCHES[kind])
        return _bracket(HOLE.sub(lambda inner: _formula(rng, inner[0], depth - 1), branch))
    return _bracket(rng.choice(LEAVES[kind]))


def _fill(rng, template, holes):
    """Make the template's choices, and fill its holes; a hole that comes again is filled alike."""

    def filling(hole):
        if hole[0] not in holes:
            holes[hole[0]] = _formula(rng, hole[0], rng.choice((0, 0, 0, 1, 1, 1, 2)))
        return holes[hole[0]]

    return HOLE.sub(filling, CHOICE.sub(lambda c: rng.choice(c[1].split("|")), template))


def _rewriting(rng, holes):
    claim = relation(_fill(rng, rng.choice(RULES), holes))
    if claim.sign != "==" or rng.random() < 0.75:
        return claim
    around = _fill(rng, rng.choice(SURROUNDINGS), {})
    left, right = (around.replace("@", _bracket(side.text)) for side in (claim.left, claim.right))
    return Relation(Formula(left), "==", Formula(right))


def _limit(rng, holes):
    if rng.random() < 0.2:
        entry, claimed = CIRCLE, CIRCLE[3]
        poles = _fill(rng, rng.choice(POLES), holes).split(", ", 1)
        holes["U"], holes["V"] = map(_bracket, poles)
    else:
        entry = rng.choice(LIMITS + OPEN_LIMITS)
        claimed = entry[2] if rng.random() < 0.75 else entry[3]
    text, margin, value, claimed = (_fill(rng, part, holes) for part in (*entry[:3], claimed))
    head = "converges_inside" if entry in OPEN_LIMITS else "converges"
    return Relation(Formula(text, f"{head}({margin}, {value})"), "==", Formula(claimed))


def _domains(name):
    return COMPLEXES if name in COMPLEX else INTEGERS if name in INTEGER else REALS


def statement(seed):
    rng, holes = random.Random(seed), {}
    share = rng.random()
    if share < 0.85:
        claim = _rewriting(rng, holes)
    elif share < 0.88:
        claim = relation(_fill(rng, rng.choice(KINK_RULES), holes))
    else:
        claim = _limit(rng, holes)
    names = sorted(set(VARIABLE.findall(claim.text)))
    plain = Statement(claim, {name: rng.choice(_domains(name)) for name in names})
    if names and rng.random() < 0.3:
        for template in rng.sample(ASSUMPTIONS, 3):
            condition = relation(_fill(rng, template, holes))
            if _leaves_room(condition, plain):
                return replace(plain, assume=(condition,))
    return plain


def _leaves_room(condition, plain):
    """Whether it speaks of the statement's variables, and holds strictly somewhere."""
    names = set(VARIABLE.findall(condition.text))
    if not names or not names <= set(plain.where):
        return False
    strict = replace(condition, sign=condition.sign[0])
    rng = random.Random(0)
    tried = ({x: rng.choice(_values(plain.where[x])[1]) for x in sorted(names)} for _ in range(4))
    return any(strict.outcome(point, DOUBLES) == "holds" for point in tried)


@cache
def bounds(name, domain):
    """The relations that keep a variable in its domain, but for being whole."""
    kind, _, rest = domain.rstrip(")").partition("(")
    if kind in ("complex", "disc"):
        return [relation(f"Abs({name}) < {rest}")] if rest else []
    below = "<=" if kind == "integer" else "<"
    low, high = rest.split(", ") if rest else ("-oo", "oo")
    texts = [f"im({name}) == 0", f"{low} {below} {name}", f"{name} {below} {high}"]
    return [relation(text) for text in texts if "oo" not in text]


@lru_cache(maxsize=20_000)
def _admits(domain, value):
    if domain.startswith("integer") and not value.lstrip("-").isdigit():
        return False
    return all(bound.outcome({"x": value}, DOUBLES) == "holds" for bound in bounds("x", domain))


@cache
def _values(domain):
    """The special values in a domain, and a stock of ordinary ones."""
    special = ["0", "1", "-1", "2", "-2", "1/2", "-1/2", "3", "-3", "pi", "-pi/2"]
    ordinary = [f"{k}/37" for k in range(-295, 296, 6)] + [f"{k}/41" for k in range(-40, 41, 3)]
    if domain.startswith("integer"):
        ordinary = [str(k) for k in range(-6, 13)]
    elif not domain.startswith("real"):
        special += ["I", "-I", "2*I", "-2*I", "I/3", "-I/3", "-1/3", "1/3", "pi*I", "-pi*I"]
        parts = (-150, -67, -29, -11, -4, 5, 13, 31, 59, 140)
        ordinary = [f"{a}/37 + {b}*I/41" for a in parts for b in parts]
    return tuple([x for x in values if _admits(domain, x)] for values in (special, ordinary))


def points(case, count=36):
    """Points of the domains, mostly special ones. They need not meet the assumptions."""
    rng = random.Random(case.text)
    constants = [sign + c for c in sorted(set(RATIONAL.findall(case.text))) for sign in ("", "-")]
    beside = [f"{c} {sign} 1/200" for c in constants for sign in "+-"]
    marked = constants + rng.sample(beside, min(len(beside), 6))
    columns = {}
    for name, domain in case.where.items():
        special, ordinary = _values(domain)
        column = list(dict.fromkeys(special + [x for x in marked if _admits(domain, x)]))
        column = column[: count - 8] + rng.choices(ordinary, k=8)
        if len(case.where) > 1:
            column += rng.choices(special + column, k=count - len(column))
            rng.shuffle(column)
        columns[name] = column
    found = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if len(columns) > 1:
        for value in ["0", "1", "-1", "1/2", "5/2"]:
            found.append(
                {x: value if _admits(d, value) else columns[x][0] for x, d in case.where.items()}
            )
    return list({tuple(point.values()): point for point in found}.values()) or [{}]
