"""Vectors of whole numbers, and the arithmetic on them."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import Union, cast

from llvmlite import ir

from napoleon_sim.kernel.simd.trace import BYTE, WORD, builder, call_intrinsic, type_of

Value = Union["Vector", int]
Operator = Callable[["Vector", Value], "Vector"]


def _arithmetic(instruction: str, narrowest: int = BYTE) -> Operator:
    return lambda one, other: Vector(
        getattr(builder(), instruction)(*_alike(narrowest, one, other))
    )


def _comparison(sign: str) -> Operator:
    return lambda one, other: Vector(builder().icmp_unsigned(sign, *_alike(1, one, other)))


def _shift(instruction: str) -> Operator:
    """Make a shift that gives 0 from the width on, where LLVM's own is undefined."""

    def shift(number: "Vector", places: Value) -> "Vector":
        shifted = _arithmetic(instruction)(number, places)
        if isinstance(places, int) and places >= shifted.bits:
            raise OverflowError(f"A shift by {places} leaves nothing of {shifted.bits} bits.")
        return where(places < shifted.bits, shifted)

    return shift


def _reflected(operation: Callable[..., "Vector"]) -> Operator:
    return lambda one, other: operation(other, one)


class Vector:
    """A number or a truth for each lane, or a single one that holds for them all.

    An operation has the width of its widest vector, and of a byte at least unless all are truths.
    A single number takes that width too. Among themselves, single numbers have 64 bits.
    """

    def __init__(self, code: ir.Value) -> None:
        self.code = code
        self.lanes: int = getattr(code.type, "count", 0)
        self.bits: int = getattr(code.type, "element", code.type).width

    __add__ = __radd__ = _arithmetic("add")
    __mul__ = __rmul__ = _arithmetic("mul")
    __sub__, __floordiv__, __mod__ = _arithmetic("sub"), _arithmetic("udiv"), _arithmetic("urem")
    __and__ = __rand__ = _arithmetic("and_", 1)
    __or__ = __ror__ = _arithmetic("or_", 1)
    __xor__ = __rxor__ = _arithmetic("xor", 1)
    __lshift__, __rshift__ = _shift("shl"), _shift("lshr")
    __rsub__, __rlshift__ = _reflected(__sub__), _reflected(__lshift__)
    __lt__, __le__, __gt__, __ge__ = (_comparison(sign) for sign in ("<", "<=", ">", ">="))

    def __eq__(self, other: Value) -> "Vector":  # type: ignore[override]
        return _comparison("==")(self, other)

    def __ne__(self, other: Value) -> "Vector":  # type: ignore[override]
        return _comparison("!=")(self, other)

    def __invert__(self) -> "Vector":
        return Vector(builder().not_(self.code))

    def __bool__(self) -> bool:
        raise TypeError("A vector has a truth for each lane: use where, & and ~.")

    @property
    def truth(self) -> "Vector":
        """Whether it is true, or isn't zero."""
        return self if self.bits == 1 else self != 0

    def to(self, bits: int) -> "Vector":
        """Widen it with zeros, or keep only its lowest bits."""
        return Vector(cast_to(self, bits, self.lanes))

    def signed(self, bits: int) -> "Vector":
        """Widen it as a number whose top bit is its sign."""
        return Vector(builder().sext(self.code, type_of(bits, self.lanes)))

    def rectified(self) -> "Vector":
        """Put 0 in place of each number that is negative, if its top bit is its sign."""
        return Vector(call_intrinsic("smax", self.code.type, self.code, self.code.type(None)))

    def count_bits(self) -> "Vector":
        return Vector(call_intrinsic("ctpop", self.code.type, self.code))

    def trailing_zeros(self) -> "Vector":
        """Give the number of the lowest bit that is set, or the width if none is."""
        return Vector(call_intrinsic("cttz", self.code.type, self.code, type_of(1)(0)))

    def top_bit(self) -> "Vector":
        """Keep only the highest bit that is set."""
        zeros = Vector(call_intrinsic("ctlz", self.code.type, self.code, type_of(1)(0)))
        return 1 << self.bits - 1 - zeros

    def sum(self) -> "Vector":
        """Add the lanes up into a single number, which wraps at their width."""
        return Vector(call_intrinsic("vector.reduce.add", type_of(self.bits), self.code))

    def lane_bits(self) -> "Vector":
        """Give a single number with a bit for each lane that is true, from the lowest bit."""
        return Vector(builder().bitcast(self.truth.code, type_of(self.lanes))).to(WORD)

    def any(self) -> "Vector":
        return self.lane_bits() != 0


def cast_to(value: Value, bits: int, lanes: int = 0) -> ir.Value:
    """Give LLVM's value of this width, repeated over the lanes if it was a single one."""
    if not isinstance(value, Vector):
        return _literal(int(value), bits, lanes)
    resize = builder().zext if value.bits < bits else builder().trunc
    resized = resize(value.code, type_of(bits, value.lanes))
    if value.lanes == lanes:
        return resized
    first = builder().insert_element(type_of(bits, lanes)(ir.Undefined), resized, _literal(0, 32))
    return builder().shuffle_vector(first, first, _literal(0, 32, lanes))


@cache  # llvmlite is slow to spell out a constant vector, and does so once for each object
def _literal(value: int, bits: int, lanes: int = 0) -> ir.Constant:
    if not 0 <= value < 1 << bits:
        raise OverflowError(f"{value} doesn't fit {bits} unsigned bits: widen with `to`.")
    return type_of(bits, lanes)([value] * lanes if lanes else value)


def _alike(narrowest: int, *values: Value, lanes: int = 0) -> list[ir.Value]:
    """Give the values one type, by the rule that `Vector` states."""
    traced = [value for value in values if isinstance(value, Vector)]
    lanes = max([lanes, *(value.lanes for value in traced)])
    widths = [value.bits for value in traced if value.lanes == lanes]
    are_truths = all(
        each.bits == 1 if isinstance(each, Vector) else isinstance(each, bool) for each in values
    )
    widest = max([narrowest, *widths, 1 if are_truths else BYTE if lanes else WORD])
    return [cast_to(value, widest, lanes) for value in values]


def where(test: Vector | bool, yes: Value, no: Value = 0) -> Vector:
    """Give `yes` in the lanes where the test is true or isn't zero, and `no` in the others."""
    if not isinstance(test, Vector):
        return cast(Vector, yes if test else no)
    return Vector(builder().select(test.truth.code, *_alike(1, yes, no, lanes=test.lanes)))


def smallest(*values: Value) -> Vector:
    return cast(Vector, reduce(lambda a, b: where(cast(Vector, a < b), a, b), values))


def largest(*values: Value) -> Vector:
    return cast(Vector, reduce(lambda a, b: where(cast(Vector, a > b), a, b), values))


def first_of(*values: Vector) -> Vector:
    """Give, in each lane, the first of the values that isn't zero."""
    return reduce(lambda later, value: where(value, value, later), reversed(values))


def dot_products(rows: Sequence[Vector], weights: Vector) -> list[Vector]:
    """Weigh the 16 signed lanes of each row, and add them up into a single number of 32 bits.

    Four rows are summed side by side, which takes hardly more steps than one alone.
    """

    def pick(one: Vector, other: Vector, lanes: Iterable[int]) -> Vector:
        numbers = list(lanes)
        order = type_of(32, len(numbers))(numbers)
        return Vector(builder().shuffle_vector(one.code, other.code, order))

    def halved(one: Vector, other: Vector, lanes: Sequence[int], gap: int) -> Vector:
        """Add to each of these lanes, of the two vectors end to end, the one `gap` further on."""
        return pick(one, other, lanes) + pick(one, other, (lane + gap for lane in lanes))

    products = [row.signed(32) * weights.signed(32) for row in rows]
    eights, sums = [halved(each, each, range(0, 16, 2), 1) for each in products], []
    for first in range(0, len(rows), 4):
        a, b, c, d = (eights[first : first + 4] * 4)[:4]
        fours = [halved(*pair, (0, 8, 1, 9, 4, 12, 5, 13), 2) for pair in ((a, b), (c, d))]
        twos = halved(fours[0], fours[1], (0, 1, 8, 9, 4, 5, 12, 13), 2)
        ones = halved(twos, twos, range(4), 4)
        sums += [Vector(builder().extract_element(ones.code, _literal(at, 32))) for at in range(4)]
    return sums[: len(rows)]


def total(values: Iterable[Value]) -> Vector:
    """Add the values up, lane by lane."""
    return cast(Vector, reduce(operator.add, values))
