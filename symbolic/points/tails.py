"""Whether an integral or series converges at infinity, and its tail, from an expansion."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.points.expansions import Expansion, Range, Term
from beltrami.symbolic.points.far import Far
from beltrami.symbolic.points.monomials import (
    ONE,
    ZERO,
    Monomial,
    T,
    TooNearError,
    TooShortError,
    seems_zero,
)
from beltrami.symbolic.points.partial_sums import as_series
from beltrami.symbolic.points.values import (
    DivergesError,
    UnableError,
    Value,
    around,
    finite,
    is_real,
)
from flint import acb, arb, fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

LENGTHS = (4, 12, 22)


def expansions(
    balls: Balls, expand: Callable[[Range], Expansion], *, whole: bool, nearest: int, farthest: int
) -> Iterator[tuple[int, acb]]:
    """Ever better pairs (T, the integral or sum from T on). It raises an error if there is none."""
    start, level, found = nearest, 0, 0
    reason = "it does not settle down"
    while start <= farthest and found < 9:
        try:
            f = expand(Range(arb(start), LENGTHS[level], whole, balls.notes.estimates))
            value = tail(f)
            if balls.rule.absolute and any(_only_oscillates(term, f.range) for term in f.terms):
                raise UnableError("it may not converge absolutely, as an expectation must")
        except TooNearError:
            start *= 4 if start < 2**16 else 2**8
            continue
        except TooShortError as error:
            if (level := level + 1) < len(LENGTHS):
                continue
            reason = str(error)
            break
        except UnableError as error:
            reason = str(error)
            break
        yield start, value
        found += 1
        if f.terms and f.terms[0].m.modulus.rates:
            start *= 2 if found < 4 else 8
        elif level + 1 < len(LENGTHS):
            start, level = 4 * start, level + 1
        else:
            start *= 4 if whole or any(term.m.rates for term in f.terms) else start
    if not found:
        raise UnableError(
            f"{'a series' if whole else 'an integral'} is not shown to converge: {reason}"
        )


def tail(f: Expansion) -> acb:
    """The integral of f from the start of its range, or its sum."""
    span, convergent, others = f.range, [], []
    for term in f.terms:
        if fate := _converges(term, span):
            convergent.append(term)
        elif term.steady and seems_zero(term.c):
            span.estimates.add("cancellation")
        else:
            others.append((term, fate))
    if others:
        largest = [(t, fate) for t, fate in others if t.m.order == others[0][0].m.order]
        pairs = combinations((t.m for t, _ in largest), 2)
        are_apart = all(_are_apart(m, n, whole=span.whole) for m, n in pairs)
        if are_apart and all(fate is False and 0 not in acb(t.c) for t, fate in largest):
            raise DivergesError(f"{'a series' if span.whole else 'an integral'} diverges")
        raise TooShortError("its far end is not small enough")
    return finite(sum((_tail(term, span) for term in convergent), acb(0)), "a tail")


def _are_apart(m: Monomial, n: Monomial, *, whole: bool) -> bool:
    """Whether two monomials of one order are shown to differ, so that they cannot cancel."""
    gaps = {(a, b): acb(gamma) for a, b, gamma in m.rates}
    for a, b, gamma in n.rates:
        gaps[a, b] = gaps.get((a, b), 0) - acb(gamma)
    if whole:  # there, phases such as πt², πt and 3πt are one and the same
        turn = gaps.pop((1, 0), acb(0)).exp() - 1
        if any(not is_real(gap) for gap in gaps.values()):
            return False
        gaps[1, 0] = turn
    return any(0 not in acb(gap) for gap in (m.alpha - n.alpha, m.beta - n.beta, *gaps.values()))


def _below(m: Monomial, alpha: Value, beta: Value, span: Range) -> bool:
    """Whether |m| is of a lower order than t^alpha·(log t)^beta, when it has no real rate."""
    for own, other in ((m.modulus.alpha, alpha), (m.modulus.beta, beta)):
        gap = acb(span.cancelled(own - other)).real
        if not gap.is_zero():
            if 0 in gap:
                raise UnableError("an exponent is too close to where convergence ends")
            return bool(gap < 0)
    return False


def _converges(term: Term, span: Range) -> bool | None:
    m = term.m
    if m.modulus.rates:
        return bool(m.order < ONE.order)
    if _below(m, -1, -1, span):
        return True
    if not m.rates:
        winds_slowly = not m.is_real and _below(m, -1, 0, span)
        return None if winds_slowly else False
    (a, b, _), *more = m.rates
    if more or b or not term.steady or (span.whole and a != 1):
        return False if span.whole and not _below(m, 0, 0, span) else None
    # By Dirichlet's test, after putting y = tᵃ.
    return _below(m, a - 1, 0, span)


def _only_oscillates(term: Term, span: Range) -> bool:
    """Whether it converges by Dirichlet's test alone."""
    is_wave = term.m.rates and not term.m.modulus.rates
    return bool(is_wave and not _below(term.m, -1, -1, span) and _converges(term, span))


def _tail(term: Term, span: Range) -> acb:
    c, m, steady = term
    t = span.start
    is_plain = not m.rates or (len(m.rates) == 1 and not m.rates[0].b)
    if not steady or not is_plain or (span.whole and m.rates and m.rates[0].a != 1):
        return around(acb(0), acb(c).abs_upper() * _absolute(m, span))
    if not m.rates:
        return c * (_euler_maclaurin(m, span) if span.whole else _integral(m.alpha, m.beta, t))
    a, _, gamma = m.rates[0]
    if span.whole:
        return c * _summed_by_parts(m, span)
    # With y = tᵃ, it is the integral of exp(γy) times powers of y and of log y.
    y, alpha = t ** arb(a), (m.alpha + 1) / a - 1
    if m.beta == 0:
        return c / a * acb(y) ** (alpha + 1) * acb(-gamma * y).expint(-alpha)
    if m.modulus.rates:
        return around(acb(0), acb(c).abs_upper() * _absolute(m, span))
    return c / acb(a) ** (m.beta + 1) * _integrated_by_parts(alpha, m.beta, gamma, y, span.length)


def _integral(alpha: Value, beta: Value, t: arb) -> acb:
    """∫ xᵅ·(log x)ᵝ dx from t on."""
    log, rise = acb(t.log()), acb(alpha + 1)
    if beta == 0:
        return -(rise * log).exp() / rise
    if seems_zero(rise):
        return -(log ** (beta + 1)) / (beta + 1)
    return log ** (beta + 1) * (-rise * log).expint(-beta)


def _absolute(m: Monomial, span: Range) -> arb:
    """A bound on the integral or the sum of |m|."""
    m, t = m.modulus, span.start
    if not m.rates:
        whole = _integral(m.alpha, m.beta, t).abs_upper()
        return whole + 2 * m.supremum(t) if span.whole else whole
    if not (steepness := -m.slope(t) - 1) > 0:
        raise TooNearError("it does not fall yet")
    return m.at(t).abs_upper() * (t / steepness + span.whole)


def _derivatives(alpha: Value, beta: Value) -> Iterator[list[Term]]:
    """Those of xᵅ·(log x)ᵝ, from order 0."""
    row: list[Value] = [fmpq(1)]
    for j in range(10**3):
        terms = (Term(c, Monomial(alpha - j, beta - i)) for i, c in enumerate(row))
        yield [term for term in terms if not term.c == 0]  # noqa: SIM201
        lowered = [ZERO, *(c * (beta - i) for i, c in enumerate(row))]
        row = [c * (alpha - j) + d for c, d in zip([*row, ZERO], lowered, strict=True)]
        while len(row) > 1 and row[-1] == 0:
            row.pop()


def _at(terms: list[Term], t: arb) -> acb:
    return sum((c * m.at(t) for c, m, _ in terms), acb(0))


def _variation(terms: list[Term], t: arb) -> arb:
    """A bound on the integral of the modulus, from t on."""
    sizes = (abs(acb(c)) * abs(_integral(m.modulus.alpha, m.modulus.beta, t)) for c, m, _ in terms)
    return sum(sizes, arb(0))


def _euler_maclaurin(m: Monomial, span: Range) -> acb:
    t, count = span.start, 2 * span.length
    if m.beta == 0:
        return acb(-m.alpha).zeta(acb(t))
    total = _integral(m.alpha, m.beta, t) + m.at(t) / 2
    for j, terms in zip(range(count + 1), _derivatives(m.alpha, m.beta), strict=False):
        if j % 2:
            total -= fmpq.bernoulli(j + 1) / math.factorial(j + 1) * _at(terms, t)
    return around(total, 4 * _variation(terms, t) / (2 * arb.pi()) ** count)


def _integrated_by_parts(alpha: Value, beta: Value, gamma: acb, t: arb, count: int) -> acb:
    """∫ exp(γx)·xᵅ·(log x)ᵝ dx from t on, for an imaginary γ."""
    slopes, total = _derivatives(alpha, beta), acb(0)
    for j in range(count):
        total += _at(next(slopes), t) / (-gamma) ** (j + 1)
    return around((gamma * t).exp() * total, _variation(next(slopes), t) / abs(gamma) ** count)


def _summed_by_parts(m: Monomial, span: Range) -> acb:
    """Σ zᵏf(k) = Σⱼ zᵗ⁺ʲ Δʲf(t)/(1 − z)ʲ⁺¹ + (z/(1 − z))ⁿ Σ zᵏ Δⁿf(k), for |z| ≤ 1."""
    t, z, f = span.start, acb(m.rates[0].gamma).exp(), Monomial(m.alpha, m.beta)
    growth = float(acb(m.alpha).real.upper())
    if growth > 50 or (m.modulus.rates and abs(z) < 0.8):
        return around(acb(0), _absolute(m, span))
    count = span.length + max(math.ceil(growth), 0) + 1
    steps, total = [f.at(t + k) for k in range(count)], acb(0)
    for j in range(count):
        total += (z / (1 - z)) ** j * steps[0]
        steps = [b - a for a, b in pairwise(steps)]
    # Δⁿf(k) is a mean of the n-th derivative over [k, k + n], and these weights add up to ≤ 1.
    highest = next(terms for j, terms in enumerate(_derivatives(m.alpha, m.beta)) if j == count)
    rest = abs(z / (1 - z)) ** count * _variation(highest, t)
    return (m.rates[0].gamma * acb(t)).exp() * around(total / (1 - z), rest)


def place(span: Range, end: Value, direction: int, *, inverted: bool) -> Expansion:
    """end + direction·t, or end + direction/t."""
    return span.sum([Term(end, ONE), Term(fmpq(direction), T.inverse if inverted else T)])


def _near(balls: Balls, e: tree.Limit | forms.Bounded) -> Iterator[Expansion]:
    """Ever longer expansions."""
    way, (x,) = tree.infinite(e.end), e.function.variables
    start, length = 2**8, LENGTHS[0]
    while start < 2**200 and length < 40:
        span = Range(arb(start), length, x.kind == "integer", balls.notes.estimates)
        at = place(span, ZERO if way else balls(e.end), way or e.side, inverted=not way)
        try:
            (f := Far(balls, x, at)(e.function.body)).split()
            yield f
            length *= 2
        except TooNearError:
            start *= 2**8
        except TooShortError:
            length *= 2


def _persist(terms: list[Term], span: Range) -> bool:
    """Whether the largest of them are shown not to cancel."""
    largest = [term for term in terms if term.m.order == terms[0].m.order]
    are_apart = all(_are_apart(s.m, t.m, whole=span.whole) for s, t in combinations(largest, 2))
    return bool(largest) and are_apart and all(0 not in acb(term.c) for term in largest)


def limit(balls: Balls, e: tree.Limit) -> Value:
    if (series := as_series(e)) is not None:
        return balls(series)
    for f in _near(balls, e):
        growing, level, _ = f.split()
        if _persist(growing, f.range):
            raise DivergesError("a limit is not finite")
        if not growing and level.steady:
            return level.c
        waves = [term for term in f.terms if term.m.order == ONE.order]
        is_moving = any(_are_apart(term.m, ONE, whole=f.range.whole) for term in waves)
        if not growing and is_moving and all(t.steady for t in waves) and _persist(waves, f.range):
            raise DivergesError("a limit does not exist")
    raise UnableError("a limit is not shown to exist")


def is_bounded(balls: Balls, e: forms.Bounded) -> Value:
    for f in _near(balls, e):
        growing, _, _ = f.split()
        if not growing or _persist(growing, f.range):
            return fmpq(not growing)
    raise UnableError("the expansion does not show how large the remainder is")
