"""Eight doubles that a kernel treats as one number, so that a formula runs on eight points at once.

Lanes mix with plain numbers under + − * /, and the functions here take either. They all exist in
compiled code only.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INDEX, _BITS = ir.IntType(32), ir.IntType(64)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lanes")


LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _assemble(builder: Any, values: list[Any]) -> Any:
    vector = _VECTOR(ir.Undefined)
    for k, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INDEX(k))
    return vector


def _lanewise(emit: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and the code of an operation, which gives lanes if any operand is lanes."""
    if not all(kind == LANES or kind in types.number_domain for kind in kinds):
        return None
    result = LANES if LANES in kinds else types.float64

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def lifted(value: Any, kind: Any) -> Any:
            return value if kind == result else _assemble(builder, [value] * WIDTH)

        return emit(builder, *map(lifted, values, signature.args))

    return result(*(kind if kind == LANES else types.float64 for kind in kinds)), code


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        kind = values[0].type
        full = f"llvm.{name}.{f'v{WIDTH}' * (kind == _VECTOR)}f64"
        shape = ir.FunctionType(kind, [kind] * len(values))
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, full), values)

    return emit


def _like(x: Any, kind: Any) -> Any:
    return ir.VectorType(kind, WIDTH) if x.type == _VECTOR else kind


def _mantissa(builder: Any, x: Any) -> Any:
    bits = _like(x, _BITS)
    fraction = builder.and_(builder.bitcast(x, bits), bits((1 << 52) - 1))
    return builder.bitcast(builder.or_(fraction, bits(1022 << 52)), x.type)


def _exponent(builder: Any, x: Any) -> Any:
    bits, index = _like(x, _BITS), _like(x, _INDEX)
    biased = builder.trunc(builder.lshr(builder.bitcast(x, bits), bits(52)), index)
    return builder.sitofp(builder.sub(biased, index(1022)), x.type)


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _unary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, x: _lanewise(emit, x))


root, nearest, modulus = (_unary(_llvm(name)) for name in ("sqrt", "rint", "fabs"))
# x = mantissa·2^exponent with ½ ≤ mantissa < 1, for a positive x that is not subnormal.
mantissa, exponent = _unary(_mantissa), _unary(_exponent)
# a·b + c with one rounding.
fma = intrinsic(lambda _, a, b, c: _lanewise(_llvm("fma"), a, b, c))
# `then` where a < b, and `otherwise` elsewhere, also at NaN.
if_less = intrinsic(lambda _, a, b, then, otherwise: _lanewise(_if_less, a, b, then, otherwise))
larger = intrinsic(lambda _, a, b: _lanewise(lambda ir, a, b: _if_less(ir, a, b, b, a), a, b))


@intrinsic  # type: ignore[untyped-decorator]
def total_of(_: Any, x: Any) -> Any:
    """The sum of the lanes."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = [builder.extract_element(values[0], _INDEX(k)) for k in range(WIDTH)]
        while half := len(sums) // 2:
            sums = list(map(builder.fadd, sums[:half], sums[half:]))
        return sums[0]

    return types.float64(LANES), code


def _operator(symbols: list[Any], emit: Callable[..., Any], *signatures: tuple[Any, ...]) -> None:
    def typer(*kinds: Any) -> Any:
        return LANES if LANES in kinds and _lanewise(emit, *kinds) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wanted, code = _lanewise(emit, *signature.args)
        casts = zip(values, signature.args, wanted.args, strict=True)
        return code(context, builder, wanted, [context.cast(builder, *cast) for cast in casts])

    for symbol in symbols:
        arity = {1: lambda a: typer(a), 2: lambda a, b: typer(a, b)}[len(signatures[0])]
        type_callable(symbol)(lambda _, arity=arity: arity)
        for signature in signatures:
            lower_builtin(symbol, *signature)(lower)


_PAIRS = (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)
_operator([operator.add, operator.iadd], ir.IRBuilder.fadd, *_PAIRS)
_operator([operator.sub, operator.isub], ir.IRBuilder.fsub, *_PAIRS)
_operator([operator.mul, operator.imul], ir.IRBuilder.fmul, *_PAIRS)
_operator([operator.truediv, operator.itruediv], ir.IRBuilder.fdiv, *_PAIRS)
_operator([operator.neg], ir.IRBuilder.fneg, (_Lanes,))


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    assert kind.layout == "C"
    return builder.gep(context.make_array(kind)(context, builder, array).data, [offset])


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, offset: Any) -> Any:
    """The eight doubles from a flat offset on."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)

    return LANES(array, types.intp), code


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, _VECTOR.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(array, types.intp, LANES), code


@intrinsic  # type: ignore[untyped-decorator]
def take(_: Any, array: Any, offset: Any) -> Any:
    """The entry at a flat offset, which is a whole number held in a double."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def entry(k: Any) -> Any:
            return builder.load(_address(context, builder, array, values[0], k))

        ks = builder.fptosi(values[1], _like(values[1], _INDEX))
        if offset != LANES:
            return entry(ks)
        lanes = [builder.extract_element(ks, _INDEX(k)) for k in range(WIDTH)]
        return _assemble(builder, list(map(entry, lanes)))

    return offset(array, offset), code


@intrinsic  # type: ignore[untyped-decorator]
def collect(_: Any, array: Any, rows: Any, start: Any, stride: Any, offset: Any) -> Any:
    """The entries at the flat offsets rows[start + k]·stride + offset. The last row may repeat."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source, numbers, first, step, shift = values
        last = builder.sub(context.make_array(rows)(context, builder, numbers).nitems, _BITS(1))

        def entry(k: int) -> Any:
            n = builder.add(first, _BITS(k))
            n = builder.select(builder.icmp_signed("<", n, last), n, last)
            row = builder.load(_address(context, builder, rows, numbers, n))
            flat = builder.add(builder.mul(row, step), shift)
            return builder.load(_address(context, builder, array, source, flat))

        return _assemble(builder, list(map(entry, range(WIDTH))))

    return LANES(array, rows, types.intp, types.intp, types.intp), code
