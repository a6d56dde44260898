"""Naming a simple cause of a mismatch. A cause is named only if it also explains fresh points."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import Point, Quantity
from beltrami.proofs.validation.score import Case
from beltrami.proofs.validation.targets import Fault, Target

from beltrami.errors import BeltramiError

CLOSE = 1e-7
# Constant factors that are conventions elsewhere.
CONVENTIONS = {
    ("spectral_density", "2π"): "as in R's spec.ar and Python's spectrum, which leave out 1/2π",
    ("spectral_density", "4π"): "as in nitime's one-sided spectra",
    ("fisher_metric", "1/2"): "the constant 1/4π of real processes",
    ("kl_divergence", "1/2"): "the constant 1/4π of real processes",
    ("helgason_eigenvalue", "2"): "as misprinted in the paper; see wishart.polar.laplacian.printed",
}


@dataclass(frozen=True)
class Cause:
    """Either what the code `gives` at a point with a right value, or the input that it `wants`."""

    text: str
    gives: Callable[[Point, Any], Any] = lambda point, value: value
    wants: Callable[[Point], Point] | None = None


def recognised(x: float) -> str | None:
    """A small fraction times a power of π, or the root of one.

    >>> recognised(2 * math.pi), recognised(-0.5), recognised(1.2345678)
    ('2π', '-1/2', None)
    """
    for form, value in (("{}", x), ("√({})", x * abs(x) * (x > 0))):
        for power, above, below in ((0, "", ""), (1, "π", ""), (-1, "", "π"), (2, "π²", "")):
            q = Fraction(value / math.pi**power).limit_denominator(8)
            if q and abs(q) <= 16 and abs(q * math.pi**power - value) < CLOSE * abs(value):
                top = {"1π": "π", "-1π": "-π", "1π²": "π²"}.get(
                    f"{q.numerator}{above}", f"{q.numerator}{above}"
                )
                bottom = f"{q.denominator}{below}".removeprefix("1")
                return form.format(f"{top}/{bottom}" if bottom else top)
    return None


def _constants(entry: Quantity, case: Case) -> Iterator[Cause]:
    got, expected = complex(case.got.flat[0]), complex(case.expected.flat[0])
    if got and expected and abs((factor := got / expected).imag) < CLOSE * abs(factor):
        name = recognised(factor.real) or f"{factor.real:.12g}"
        convention = CONVENTIONS.get((entry.name, name))
        text = "has the opposite sign" if name == "-1" else f"is the right value times {name}"
        yield Cause(
            f"{text}: {convention}" if convention else text, lambda _, value: factor * value
        )
    offset = got - expected
    if abs(offset.imag) < CLOSE * abs(offset) < 1e-5:
        logarithm = recognised(math.exp(offset.real))
        name = recognised(offset.real) or (
            f"log({logarithm})" if logarithm else f"{offset.real:.12g}"
        )
        yield Cause(f"is the right value plus {name}", lambda _, value: value + offset)


def _printed_c(entry: Quantity, s: Any) -> Any:
    """The product without its factors i = j."""
    return entry.expected((s,)) / math.prod(entry.expected(([x, 0],)) for x in s[:-1])


def _particular(entry: Quantity) -> Iterator[Cause]:
    name, right = entry.name, entry.expected
    if name == "wishart_logpdf":
        yield Cause(
            "is the density against the invariant measure, and not Lebesgue's",
            lambda x, _: right((*x[:2], x[2] if x[2:] else None, "invariant")),
        )
    if name == "c_function":
        yield Cause(
            "is (9) as misprinted in the paper; see wishart.c-function.printed",
            lambda x, _: _printed_c(entry, x[0]),
        )
    if name == "log_wishart_transform":
        # As printed, it is the right transform at the reflection of s̄ in the line Re s = −ρ.
        yield Cause(
            "is the transform as misprinted in the paper; see wishart.wishart-transform.printed",
            wants=lambda x: (
                -np.conj(x[0]) - np.append(np.ones(len(x[0]) - 1), (1 - len(x[0])) / 2),
                x[1],
            ),
        )
    if name == "spectral_density":
        yield Cause(
            "takes the frequency in cycles, and not in radians",
            wants=lambda x: (x[0], x[1] / (2 * np.pi)),
        )
    if entry.arguments[0].name == "roots":
        for text, change in (
            ("−ξ for the roots, as Python's spectrum returns them", np.negative),
            ("1/ξ for the roots, as in statsmodels' arroots", np.reciprocal),
            ("the coefficients a₁ … a_p, and not the roots", lambda xi: np.poly(xi)[1:]),
            ("the coefficients −a₁ … −a_p, and not the roots", lambda xi: -np.poly(xi)[1:]),
        ):
            yield Cause(f"takes {text}", wants=_changing(entry, ("roots", "other"), change))


def _changing(
    entry: Quantity, names: Sequence[str], change: Callable[[Any], Any]
) -> Callable[[Point], Point]:
    return lambda point: tuple(
        change(x) if a.name in names else x for a, x in zip(entry.arguments, point, strict=False)
    )


def _swapping(i: int, j: int) -> Callable[[Point], Point]:
    return lambda point: tuple(point[{i: j, j: i}.get(k, k)] for k in range(len(point)))


def _causes(entry: Quantity, case: Case) -> Iterator[Cause]:
    names = [a.name for a in entry.arguments[: len(case.point)]]
    if not isinstance(case.got, Fault):
        yield from _constants(entry, case)
    matrix = case.expected.ndim == 2
    yield Cause(
        "is the transpose, or conjugate" if matrix else "is the complex conjugate",
        lambda _, v: v.conj(),
    )
    yield Cause("is the transpose", lambda _, v: v.T)
    yield Cause("drops the imaginary part of the result", lambda _, v: v.real)
    yield Cause("is the modulus", lambda _, v: abs(v))
    yield Cause("is the value, and not its logarithm", lambda _, v: np.exp(v))
    yield Cause("is the logarithm of the value", lambda _, v: np.log(v))
    yield Cause("is the logarithm to base 10", lambda _, v: v / np.log(10))
    real = _changing(entry, names, np.real)
    yield Cause("drops the imaginary parts of its input", lambda x, _: entry.expected(real(x)))
    yield from _particular(entry)
    for i, j in combinations(range(len(names)), 2):
        yield Cause(f"takes {names[i]} and {names[j]} in the other order", wants=_swapping(i, j))
    for argument in entry.arguments[: len(names)]:
        if argument.kind == "complex":
            yield Cause(
                f"takes the conjugate of {argument.name}",
                wants=_changing(entry, [argument.name], np.conj),
            )


def _explains(cause: Cause, cases: Sequence[Case], target: Target | None) -> bool:
    if cause.wants is None:
        values = [case.got for case in cases]
    elif target is None:
        return False
    else:
        # The code, given the input that it wants, must give the right value.
        values = target([cause.wants(case.point) for case in cases])
    with suppress(BeltramiError), np.errstate(all="ignore"):
        for case, got in zip(cases, values, strict=True):
            predicted = np.asarray(cause.gives(case.point, case.expected))
            if isinstance(got, Fault) or got.size != predicted.size:
                return False
            # Far closer than the right value is, so that a mere rounding explains nothing.
            gap = abs(got.reshape(predicted.shape) - predicted).max()
            allowed = CLOSE * abs(predicted).max()
            if cause.wants is None and not case.passed:
                allowed = min(allowed, abs(got - case.expected).max() / 100)
            if not gap <= allowed:
                return False
        return True
    return False


def diagnose(
    entry: Quantity, seen: Sequence[Case], fresh: Sequence[Case], target: Target | None
) -> str | None:
    """The first cause that explains failures that were seen, and then all fresh cases."""
    failures = [case for case in seen if not case.passed][:3]
    if not failures or sum(not case.passed for case in fresh) < 3:
        return None
    for cause in _causes(entry, failures[0]):
        if _explains(cause, failures, target) and _explains(cause, fresh, target):
            return cause.text
    # Errors of the size of float32's rounding, in nearly all cases and never far larger.
    errors = [case.error / case.envelope for case in fresh if case.error]
    if len(errors) > len(fresh) / 2 and 1e6 < np.median(errors) < 1e9 and max(errors) < 1e11:
        values = np.concatenate([np.ravel(case.got) for case in fresh])
        if np.array_equal(values, values.astype(np.complex64)):
            return "works in single precision"
    return None
