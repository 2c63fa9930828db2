"""Sixteen numbers as one Numba value, for the loops that LLVM will not vectorise by itself.

The operations are LLVM's generic vector ones, so they compile to AVX-512, AVX2 or NEON alike and give the
same results on each. `+ - * /`, `<= >` and, on integers, `>> &` work lane by lane.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16


class Lanes(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.element).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


INTS, FLOATS, MASK = Lanes(types.int32), Lanes(types.float32), Lanes(types.boolean)


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + 16] of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, args, vector), align=1)

    return Lanes(array.dtype)(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, args[2].type), align=1)

    return types.none(array, types.intp, Lanes(array.dtype)), emit


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        empty = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
        first = builder.insert_element(empty, args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), LANES)(None))

    return Lanes(value)(value), emit


@intrinsic
def convert(_: Any, lanes: Any, element: Any) -> Any:
    """Each lane as another type of number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        if isinstance(element.dtype, types.Float):
            return builder.sitofp(args[0], vector)
        narrows = element.dtype.bitwidth < lanes.element.bitwidth
        return (builder.trunc if narrows else builder.zext)(args[0], vector)

    return Lanes(element.dtype)(lanes, element), emit


@intrinsic
def upper_halves(_: Any, lanes: Any) -> Any:
    """The upper 32 bits of 64-bit lanes."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.trunc(builder.ashr(args[0], args[0].type([32] * LANES)), context.get_value_type(INTS))

    return INTS(lanes), emit


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return chosen(MASK, chosen, otherwise), lambda context, builder, signature, args: builder.select(*args)


@intrinsic
def first_largest(_: Any, lanes: Any) -> Any:
    """The first lane that holds the largest value. No value may be negative or NaN."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        # Floats that are not negative sort like their bits.
        bits = builder.bitcast(args[0], context.get_value_type(INTS))
        largest = bits
        for distance in (8, 4, 2, 1):
            other = builder.shuffle_vector(largest, largest, bits.type([i ^ distance for i in range(LANES)]))
            largest = builder.select(builder.icmp_signed(">", other, largest), other, largest)
        hits = builder.bitcast(builder.icmp_signed("==", bits, largest), ir.IntType(LANES))
        return builder.zext(builder.cttz(hits, ir.IntType(1)(1)), context.get_value_type(types.intp))

    return types.intp(FLOATS), emit


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    return lanes.element(lanes, types.intp), lambda context, builder, signature, args: builder.extract_element(*args)


@intrinsic
def any_lane(_: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.icmp_unsigned("!=", builder.bitcast(args[0], ir.IntType(LANES)), ir.IntType(LANES)(0))

    return types.boolean(MASK), emit


def _define(operation: Callable[..., Any], on_ints: str, on_floats: str, comparison: str = "") -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            instruction = getattr(builder, on_floats if isinstance(left.element, types.Float) else on_ints)
            return instruction(comparison, *args) if comparison else instruction(*args)

        return (MASK if comparison else left)(left, right), emit

    @overload(operation, jit_options={"forceinline": True})
    def _(left: Any, right: Any) -> Any:
        def on_lanes(left: Any, right: Any) -> Any:
            return apply(left, right)

        return on_lanes if isinstance(left, Lanes) and left == right else None


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "sdiv", "fdiv")
_define(operator.rshift, "ashr", "")
_define(operator.and_, "and_", "")
_define(operator.le, "icmp_signed", "fcmp_ordered", "<=")
_define(operator.gt, "icmp_signed", "fcmp_ordered", ">")
