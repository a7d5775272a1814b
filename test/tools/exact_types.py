"""OpenCL C's scalar types, their edge values, and exact conversions between them.

A value of an integer type is that number. A value of a floating type is its bits, so that zeros
keep their signs and every value equals itself.
"""

import math
import struct
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Callable, Iterable, Sequence

WIDTHS = [1, 2, 3, 4, 8, 16]
ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "_rte": round, "_rtz": math.trunc, "_rtp": math.ceil, "_rtn": math.floor}


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    is_signed: bool = False
    precision: int = 0  # of a floating type: its significant bits, with the hidden one
    extension: str = ""

    @cached_property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @cached_property
    def most(self) -> int:
        return self.least + (1 << self.bits) - 1

    @property
    def size(self) -> int:
        return self.bits // 8

    @property
    def code(self) -> str:
        """For the module struct."""
        letter = {8: "b", 16: "h", 32: "i", 64: "q"}[self.bits]
        return letter if self.is_signed else letter.upper()

    def vector(self, lanes: int) -> str:
        return self.name + suffix(lanes)

    def wrap(self, x: int) -> int:
        return (x - self.least & self.most - self.least) + self.least

    def saturate(self, x: int) -> int:
        return min(max(x, self.least), self.most)

    def pack(self, values: Sequence[int]) -> bytes:
        return struct.pack(f"<{len(values)}{self.code}", *values)

    def unpack(self, data: bytes) -> list[int]:
        return list(struct.unpack(f"<{len(data) // self.size}{self.code}", data))

    def number(self, value: int) -> float:
        """What the value stands for. That of an integer stays an int, and so exact."""
        if not self.precision:
            return value
        return float(struct.unpack(REAL_CODES[self.bits], self.pack([value]))[0])

    def show(self, value: int) -> str:
        if self.precision:
            return f"{self.number(value)!r} ({value:#x})"
        return str(value) if abs(value) < 4096 else f"{value:#x}"


REAL_CODES = {16: "<e", 32: "<f", 64: "<d"}
CHAR, UCHAR = Scalar("char", 8, True), Scalar("uchar", 8)
SHORT, USHORT = Scalar("short", 16, True), Scalar("ushort", 16)
INT, UINT = Scalar("int", 32, True), Scalar("uint", 32)
LONG, ULONG = Scalar("long", 64, True), Scalar("ulong", 64)
HALF = Scalar("half", 16, precision=11, extension="cl_khr_fp16")
FLOAT = Scalar("float", 32, precision=24)
DOUBLE = Scalar("double", 64, precision=53, extension="cl_khr_fp64")
INTEGERS = [CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG]
REALS = [HALF, FLOAT, DOUBLE]
SCALARS = {scalar.name: scalar for scalar in INTEGERS + REALS}


def suffix(lanes: int) -> str:
    return str(lanes) if lanes > 1 else ""


@cache
def integer(bits: int, is_signed: bool) -> Scalar:
    return next(each for each in INTEGERS if (each.bits, each.is_signed) == (bits, is_signed))


def greatest_exponent(real: Scalar) -> int:
    return (1 << real.bits - real.precision - 1) - 1


def largest(real: Scalar) -> float:
    return math.ldexp(2 - 2.0 ** (1 - real.precision), greatest_exponent(real))


def least_normal(real: Scalar) -> float:
    return math.ldexp(1, 1 - greatest_exponent(real))


def to_real(real: Scalar, x: float, rounding: str = "_rte") -> int:
    """The bits of the number, rounded once."""
    if x and math.isfinite(x):
        exponent = abs(x).bit_length() if isinstance(x, int) else math.frexp(x)[1]
        step = Fraction(2) ** (max(exponent, 2 - greatest_exponent(real)) - real.precision)
        size = abs(ROUNDINGS[rounding](Fraction(x) / step) * step)
        if size <= largest(real):
            x = math.copysign(size, x)
        elif rounding in ("_rte", "_rtp" if x > 0 else "_rtn"):
            x = math.copysign(math.inf, x)
        else:
            x = math.copysign(largest(real), x)
    return real.unpack(struct.pack(REAL_CODES[real.bits], x))[0]


def convert(source: Scalar, target: Scalar, saturates: bool, rounding: str,
            value: int) -> int | None:
    """What convert_T gives, or None where the specification does not say."""
    x = source.number(value)
    if target.precision:
        return to_real(target, x, rounding or "_rte")
    if not source.precision:
        return target.saturate(value) if saturates else target.wrap(value)
    if math.isnan(x):
        return 0 if saturates else None
    bounded = min(max(x, -2.0 ** 65), 2.0 ** 65)
    whole = ROUNDINGS[rounding or "_rtz"](Fraction(bounded))
    return target.saturate(whole) if saturates or target.wrap(whole) == whole else None


def distinct(scalar: Scalar, values: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(map(scalar.wrap, values)))


def with_both_signs(real: Scalar, values: list[int]) -> list[int]:
    return distinct(real, [value ^ sign for value in values for sign in (0, 1 << real.bits - 1)])


@cache
def edges(scalar: Scalar) -> list[int]:
    """So few that a function can get every pair of them."""
    if scalar.precision:
        numbers = [0, 1, 1.5, least_normal(scalar), largest(scalar), math.inf, math.nan]
        values = [to_real(scalar, x) for x in numbers]
        return with_both_signs(scalar, [*values, 1, values[1] + 1, values[3] - 1])
    top, middle = 1 << scalar.bits - 1, 1 << scalar.bits // 2
    return distinct(scalar, [
        0, 1, 2, 3, -1, -2, -3, top, top + 1, top - 1, top - 2, top // 2, -top // 2, middle,
        middle - 1, middle + 1, -middle, middle // 2, scalar.bits - 1, scalar.bits, scalar.bits + 1,
        0x5555555555555555, 0x9e3779b97f4a7c15, math.isqrt(top) + 1])


def halfway_points(exponent: int, real: Scalar) -> list[Fraction]:
    """Where rounding to that type is a tie: down to even, up to even, and up to the next power."""
    power, half_step = Fraction(2) ** exponent, Fraction(2) ** (exponent - real.precision)
    return [power + half_step, power + 3 * half_step, 2 * power - half_step]


@cache
def conversion_edges(scalar: Scalar) -> list[int]:
    """The limits of every other type and the ties of rounding to it, each with its neighbours."""
    points = [Fraction(2) ** bits for bits in (7, 8, 15, 16, 31, 32, 63, 64)]
    for real, exponents in [(HALF, [11, 15]), (FLOAT, [24, 30, 31, 40, 62, 63]),
                            (DOUBLE, [53, 62, 63])]:
        points += [point for exponent in exponents for point in halfway_points(exponent, real)]
    if not scalar.precision:
        near = [sign * int(point) + step for point in points for sign in (1, -1)
                for step in (-1, 0, 1)]
        return distinct(scalar, edges(scalar) + [x for x in near if scalar.wrap(x) == x])
    points += [Fraction(x) for x in (0.5, 1, 1.5, 2.5, 127.5, 128.5, 255.5, 32767.5, 32768.5,
                                     65535.5, 2 ** 31 - 0.5, 2 ** 31 + 0.5, 2 ** 32 - 0.5)]
    for real in (HALF, FLOAT):
        normal = Fraction(least_normal(real))
        tiny = normal / 2 ** (real.precision - 1)
        points += [tiny / 2, tiny, tiny * 3 / 2, normal - tiny / 2, Fraction(largest(real)),
                   *halfway_points(0, real), *halfway_points(greatest_exponent(real), real)]
    values = [to_real(scalar, float(point), "_rtz") for point in points]
    near = [max(value + step, 0) for value in values for step in (-1, 0, 1)]
    return with_both_signs(scalar, edges(scalar) + near)
