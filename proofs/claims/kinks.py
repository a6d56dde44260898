"""The kinks and poles of what a claim differentiates: saying that they are left out, or not."""

from __future__ import annotations

from contextlib import suppress
from itertools import product

from beltrami.proofs.claims.claim import Outcome, Verdict
from beltrami.proofs.claims.goals import Goal, Sizes
from beltrami.proofs.witnesses import singular
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.functions import ELEMENTARY, record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.models.model import Model
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.domains import parts_of
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import show
from beltrami.symbolic.sized.statement import Statement
from flint import acb

from beltrami.errors import UnsupportedError
from beltrami.runtime.timer import at_most

MOST_SHOWN = 3


def _rough_parts(f: Node, setting: Setting) -> list[Node]:
    """The parts at whose zeros f may not be smooth, unless these are shown never to vanish."""
    found = []
    for u in landmarks.watched(f):
        is_clear = False
        with suppress(UnsupportedError, ArithmeticError):
            if isinstance(u, tree.Call) and u.name == "im":  # a cut, which a real number keeps to
                inner = setting.value(u.arguments[0]).collected()
                is_clear = setting.field.is_real(inner) or setting.field.signs.avoids_cut(inner)
            else:
                value = setting.value(u).collected()
                is_clear = bool(value.terms) and all(
                    map(setting.field.signs.never_zero, value.factors)
                )
        if not is_clear and u.free <= setting.where.keys():
            found.append(u)
    return found


def left_out(goal: Goal, statement: Statement) -> str:
    """The set on which its derivatives are not taken, as the end of a sentence."""
    bodies = [e.body for e in tree.nodes(*goal.relations) if isinstance(e, tree.Derivative)]
    bodies += [
        a for e in tree.nodes(*goal.relations) if isinstance(e, tree.Named) for a in e.arguments
    ]
    parts: list[Node] = []
    with at_most(1):
        setting = Setting(goal.where, goal.assume)
        parts = list(dict.fromkeys(u for f in bodies[:50] for u in _rough_parts(f, setting)))
    if not parts:
        return ""
    if statement.sizes or any(len(text(u)) > 60 for u in parts):
        return "; kinks and poles of what is differentiated are left out"
    zeros = " or ".join(f"{text(u)} = 0" for u in parts[:MOST_SHOWN])
    return f"; derivatives are not taken where {zeros}" + (
        " and the like" if parts[MOST_SHOWN:] else ""
    )


def judged_at_kinks(outcome: Outcome, goal: Goal, model: Model, sizes: Sizes) -> Outcome:
    """The outcome for superharmonic(f), from that for Δf ≤ 0."""
    setting, places = Setting(goal.where, goal.assume), 0
    if creases := _kinks_of(model, setting):
        reason = f"the metric may not be smooth where {text(creases[0])} = 0"
        return Outcome(Verdict.UNDECIDED, reason)
    for whole in map(Unfolder(), goal.singular):
        if (hidden := _with_hidden_poles(whole, setting)) is not None:
            return Outcome(Verdict.UNDECIDED, f"the poles of {text(hidden)[:60]} cannot be located")
        # A smooth term changes nothing at a kink, and may be large enough to hide it.
        rough = [f for f in _terms(whole) if _rough_parts(f, setting) or _special_parts(f)]
        if not rough:
            continue
        f = tree.Add(tuple(rough))
        found = singular.survey(f, setting.space(f, *goal.where), list(model.definition.parameters))
        if found.fault and found.point:
            at = {text(x): str(k) for x, k in sizes.items()}
            at |= {text(x): _briefly(z) for x, z in found.point.items()}
            witness = {"at": at, "left": found.fault, "right": "superharmonic", "certified": False}
            near = ", ".join(f"{x} = {z}" for x, z in at.items())
            return Outcome(
                Verdict.REFUTED, f"{found.fault}, near {near}; not certified", {"witness": witness}
            )
        if found.doubt:
            return Outcome(Verdict.UNDECIDED, found.doubt)
        places += found.places
        smooth = (
            "Δf ≤ 0 is proved"
            if outcome.verdict == Verdict.PROVED
            else f"Δf ≤ 0 {outcome.evidence}"
        )
        kinks = f"it holds at {places} of them" if places else "none was found"
        outcome = Outcome(
            Verdict.NUMERIC,
            f"off its kinks and poles {smooth}, and {kinks}",
            {"points": places + outcome.details.get("points", 0)},
        )
    return outcome


def _terms(f: Node) -> list[Node]:
    return [u for term in f.terms for u in _terms(term)] if isinstance(f, tree.Add) else [f]


def _special_parts(f: Node) -> list[tree.Call]:
    """The functions in it whose poles are no zeros of a part."""
    calls = (e for e in tree.nodes(f) if isinstance(e, tree.Call) and e.free)
    special = (e for e in calls if e.name not in ELEMENTARY and not record(e.name).composite)
    return [e for e in special if not record(e.name).is_entire]


def _with_hidden_poles(f: Node, setting: Setting) -> Node | None:
    """An integral or series; a special function off the positive axis; or the exponential of a
    complex pole, which overflows before it is seen to fall."""
    for e in tree.nodes(f):
        is_exponential = isinstance(e, tree.Call) and e.name == "exp"
        is_essential = is_exponential and _rough_parts(e, setting) and not _is_real(e, setting)
        if is_essential or (isinstance(e, tree.Over) and e.free):
            return e
    unplaced = (e for e in _special_parts(f) if not all(_is_positive(u, setting) for u in e.parts))
    return next(unplaced, None)


def _is_real(u: Node, setting: Setting) -> bool:
    with suppress(UnsupportedError, ArithmeticError):
        return setting.field.is_real(setting.value(u))
    return False


def _is_positive(u: Node, setting: Setting) -> bool:
    """Or a number that is not negative, such as the order of a function."""
    with suppress(UnsupportedError, ArithmeticError):
        sign = setting.field.signs.of(setting.value(u))
        return sign is not None and sign.direction > 0 and (sign.strict or not u.free)
    return False


def _kinks_of(model: Model, setting: Setting) -> list[Node]:
    """Where the metric jumps, a function with no kink of its own has one in arc length."""
    formulas = map(Unfolder(), model.definition.matrix.flat)
    pairs = product(formulas, model.definition.parameters)
    kinks = {u for g, x in pairs for u in landmarks.kinks(g, x)}
    return [part for u in sorted(kinks, key=text) for part in _rough_parts(u**-1, setting)]


def _briefly(z: Node) -> str:
    x, y = (part if abs(part) * 10**9 > 1 else 0 for part in parts_of(z))
    return show(acb(x, y), 3)
