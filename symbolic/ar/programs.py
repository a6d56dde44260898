"""Second moments of AR(p) as programs. Unlike the closed forms, they hold at repeated roots."""

from collections.abc import Sequence

import sympy as sp
from beltrami.symbolic.code.program import Loop
from beltrami.symbolic.code.special import below
from sympy import Abs, Expr, conjugate

Steps = list[tuple[Expr, Expr] | Loop]


def _named(steps: Steps, name: str, value: Expr) -> Expr:
    steps.append((symbol := sp.Dummy(name), value))
    return symbol


def _coefficients(steps: Steps, roots: Sequence[Expr], letter: str) -> list[Expr]:
    a = [sp.S.One]
    for n, root in enumerate(roots, 1):
        terms = (this - root * last for this, last in zip([*a[1:], 0], a, strict=True))
        a = [a[0], *(_named(steps, f"{letter}{n}_{k}", x) for k, x in enumerate(terms, 1))]
    return a


def _covariances(steps: Steps, roots: Sequence[Expr]) -> tuple[list[Expr], list[Expr]]:
    """The coefficients, and γ(0) … γ(p), by Levinson's recursion run backwards."""
    orders, variance = [_coefficients(steps, roots, "a")], sp.S.One
    for n in range(len(roots), 0, -1):
        a = orders[0]
        gap = _named(steps, f"gap{n}", 1 - Abs(a[n]) ** 2)
        lower = (
            _named(steps, f"b{n - 1}_{k}", (a[k] - a[n] * conjugate(a[n - k])) / gap)
            for k in range(1, n)
        )
        orders, variance = [[a[0], *lower], *orders], variance / gap
    gamma = [_named(steps, "gamma0", variance)]
    for n, a in enumerate(orders[1:], 1):
        gamma.append(_named(steps, f"gamma{n}", -sum(a[k] * gamma[n - k] for k in range(1, n + 1))))
    return orders[-1], gamma


def autocovariance(roots: Sequence[Expr], lag: Expr) -> tuple[Steps, Expr]:
    steps: Steps = []
    (a, gamma), p, ahead = _covariances(steps, roots), len(roots), sp.Dummy("ahead")
    shift = [
        (ahead, -sum(a[k] * gamma[p + 1 - k] for k in range(1, p + 1))),
        *zip(gamma, [*gamma[1:], ahead], strict=True),
    ]
    steps.append(Loop(Abs(lag, evaluate=False), shift))
    return steps, below(lag, 0, conjugate(gamma[0]), gamma[0])


def kl_divergence(roots: Sequence[Expr], other: Sequence[Expr]) -> tuple[Steps, Expr]:
    """The variance of the difference of the two filters, applied to the first process."""
    steps: Steps = []
    (a, gamma), b = _covariances(steps, roots), _coefficients(steps, other, "c")
    d = [_named(steps, f"d{k}", b[k] - a[k]) for k in range(1, len(a))]
    pairs = ((j, k) for k in range(len(d)) for j in range(k + 1))
    return steps, sum((1 + (j < k)) * d[j] * conjugate(d[k]) * gamma[k - j] for j, k in pairs)


PROGRAMS = {"autocovariance": autocovariance, "kl_divergence": kl_divergence}
