"""Real or complex numbers of 32 digits, as the unevaluated sum of two doubles.

Inside a kernel they mix with doubles under + − * /. A sum is right to about 1e-32 of its
larger term, and a product or quotient to about 1e-32 of its modulus.
"""

import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from beltrami.numeric.machine.batch import Array, compiled, inlined
from beltrami.numeric.machine.lanes import WIDTH, fma, load, store
from numba import types
from numba.extending import overload

# A double, a complex double, lanes or a Twofold of these, whose operators exist in kernels only.
Number = Any


class Twofold(NamedTuple):
    hi: Any
    lo: Any


def constant(value: Decimal) -> Number:
    hi = float(value)
    return Twofold(hi, float(value - Decimal(hi)))


@compiled
def exact(a: Number) -> Number:
    return Twofold(a, 0.0 * a)


@inlined
def two_sum(a: Number, b: Number) -> Number:
    """a + b, exactly."""
    s = a + b
    part = s - a
    return Twofold(s, (a - (s - part)) + (b - part))


@inlined
def two_product(a: float, b: float) -> Number:
    """a·b, exactly."""
    return Twofold(a * b, fma(a, b, -(a * b)))


@inlined
def _complex_product(a: Number, b: Number) -> Number:
    p, q = two_product(a.real, b.real), two_product(a.real, b.imag)
    r, s = two_product(-a.imag, b.imag), two_product(a.imag, b.real)
    total = two_sum(complex(p.hi, q.hi), complex(r.hi, s.hi))
    return Twofold(total.hi, total.lo + complex(p.lo + r.lo, q.lo + s.lo))


@inlined
def _add(a: Number, b: Number) -> Number:
    s = two_sum(a.hi, b.hi)
    return two_sum(s.hi, s.lo + (a.lo + b.lo))


@inlined
def _subtract(a: Number, b: Number) -> Number:
    return _add(a, Twofold(-b.hi, -b.lo))


def _field(product: Callable[..., Number]) -> dict[Any, Callable[..., Number]]:
    """The four operations, from the product of two doubles."""

    @inlined
    def multiply(a: Number, b: Number) -> Number:
        p = product(a.hi, b.hi)
        lo = p.lo + (a.hi * b.lo + a.lo * b.hi)
        hi = p.hi + lo
        return Twofold(hi, lo - (hi - p.hi))

    @inlined
    def divide(a: Number, b: Number) -> Number:
        q = a.hi / b.hi
        return two_sum(q, _subtract(a, multiply(b, exact(q))).hi / b.hi)

    o = operator
    return {o.add: _add, o.sub: _subtract, o.mul: multiply, o.truediv: divide}


_OPERATIONS = {False: _field(two_product), True: _field(_complex_product)}
# By (is a Twofold, is wanted complex): the conversion of an operand.
_LIFT: dict[tuple[bool, bool], Callable[[Number], Number]] = {
    (False, False): compiled(lambda a: Twofold(1.0 * a, 0.0)),
    (False, True): compiled(lambda a: Twofold(complex(a), 0j)),
    (True, False): compiled(lambda a: a),
    (True, True): compiled(lambda a: Twofold(complex(a.hi), complex(a.lo))),
}


def _overload(symbol: Any, in_place: Any) -> None:
    def choose(a: Any, b: Any) -> Any:
        twofold = [getattr(x, "instance_class", None) is Twofold for x in (a, b)]
        if not any(twofold):
            return None
        parts = [x[0] if is_twofold else x for x, is_twofold in zip((a, b), twofold, strict=True)]
        is_complex = any(isinstance(part, types.Complex) for part in parts)
        operation = _OPERATIONS[is_complex][symbol]
        left, right = (_LIFT[is_twofold, is_complex] for is_twofold in twofold)
        return lambda a, b: operation(left(a), right(b))

    for spelling in (symbol, in_place):
        overload(spelling, strict=False, jit_options={"forceinline": True})(choose)


_overload(operator.add, operator.iadd)
_overload(operator.sub, operator.isub)
_overload(operator.mul, operator.imul)
_overload(operator.truediv, operator.itruediv)


@compiled
def real(z: Number) -> Number:
    return Twofold(z.hi.real, z.lo.real)


@compiled
def imag(z: Number) -> Number:
    return Twofold(z.hi.imag, z.lo.imag)


@compiled
def conj(z: Number) -> Number:
    return Twofold(z.hi.conjugate(), z.lo.conjugate())


@compiled
def cartesian(x: Number, y: Number) -> Number:
    return Twofold(complex(x.hi, y.hi), complex(x.lo, y.lo))


@compiled
def abs2(z: Number) -> Number:
    return real(z) * real(z) + imag(z) * imag(z)


@compiled
def get(array: Array, k: int) -> Number:
    """Entry k of an array of shape (n, 2), which holds n twofold numbers."""
    return Twofold(array[k, 0], array[k, 1])


@compiled
def put(array: Array, k: int, value: Number) -> None:
    array[k, 0], array[k, 1] = value.hi, value.lo


@inlined
def get_lanes(array: Array, k: int) -> Number:
    """Entry k of an array of shape (n, 2, WIDTH), which holds n twofold numbers in each lane."""
    return Twofold(load(array, 2 * k * WIDTH), load(array, (2 * k + 1) * WIDTH))


@inlined
def put_lanes(array: Array, k: int, value: Number) -> None:
    store(array, 2 * k * WIDTH, value.hi)
    store(array, (2 * k + 1) * WIDTH, value.lo)
