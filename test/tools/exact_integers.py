"""What OpenCL C's integer builtins and operators give, for operands of one type."""

from dataclasses import dataclass
from typing import Any, Callable

from exact_types import Scalar, integer

# Takes the type and the operands. Gives an int, or None where the specification defines none.
Model = Callable[..., Any]


@dataclass(frozen=True)
class Builtin:
    arity: int
    model: Model
    gives_unsigned: bool = False

    def result(self, scalar: Scalar) -> Scalar:
        return integer(scalar.bits, False) if self.gives_unsigned else scalar


def bits_of(t: Scalar, x: int) -> int:
    return x % (1 << t.bits)


def rotate(t: Scalar, x: int, count: int) -> int:
    shifted = bits_of(t, x) << count % t.bits
    return t.wrap(shifted | shifted >> t.bits)


def fits_24_bits(t: Scalar, x: int) -> bool:
    return t.least >> 8 <= x <= t.most >> 8


def mad24(t: Scalar, x: int, y: int, z: int = 0) -> int | None:
    return t.wrap(x * y + z) if fits_24_bits(t, x) and fits_24_bits(t, y) else None


BUILTINS = {
    "abs": Builtin(1, lambda t, x: abs(x), gives_unsigned=True),
    "abs_diff": Builtin(2, lambda t, x, y: abs(x - y), gives_unsigned=True),
    "add_sat": Builtin(2, lambda t, x, y: t.saturate(x + y)),
    "sub_sat": Builtin(2, lambda t, x, y: t.saturate(x - y)),
    "hadd": Builtin(2, lambda t, x, y: x + y >> 1),
    "rhadd": Builtin(2, lambda t, x, y: x + y + 1 >> 1),
    "clamp": Builtin(3, lambda t, x, low, high: min(max(x, low), high) if low <= high else None),
    "clz": Builtin(1, lambda t, x: t.bits - bits_of(t, x).bit_length()),
    "ctz": Builtin(1, lambda t, x: (x & -x).bit_length() - 1 if x else t.bits),
    "popcount": Builtin(1, lambda t, x: bits_of(t, x).bit_count()),
    "mad_hi": Builtin(3, lambda t, x, y, z: t.wrap((x * y >> t.bits) + z)),
    "mad_sat": Builtin(3, lambda t, x, y, z: t.saturate(x * y + z)),
    "max": Builtin(2, lambda t, x, y: max(x, y)),
    "min": Builtin(2, lambda t, x, y: min(x, y)),
    "mul_hi": Builtin(2, lambda t, x, y: x * y >> t.bits),
    "rotate": Builtin(2, rotate),
    "bitselect": Builtin(3, lambda t, x, y, mask: x & ~mask | y & mask),
    "mul24": Builtin(2, mad24),
    "mad24": Builtin(3, mad24),
}


def unless_overflow(t: Scalar, x: int) -> int | None:
    if not t.is_signed:
        return x & t.most
    return x if t.least <= x <= t.most else None


def divide(t: Scalar, x: int, y: int) -> int | None:
    if not y:
        return None
    size = abs(x) // abs(y)
    return unless_overflow(t, size if (x < 0) == (y < 0) else -size)


def remainder(t: Scalar, x: int, y: int) -> int | None:
    quotient = divide(t, x, y)
    return None if quotient is None else x - quotient * y


# Unlike C, OpenCL C defines every shift: it takes the low bits of the count.
OPERATORS: dict[str, Model] = {
    "+": lambda t, x, y: unless_overflow(t, x + y),
    "-": lambda t, x, y: unless_overflow(t, x - y),
    "*": lambda t, x, y: unless_overflow(t, x * y),
    "/": divide,
    "%": remainder,
    "&": lambda t, x, y: x & y,
    "|": lambda t, x, y: x | y,
    "^": lambda t, x, y: x ^ y,
    "<<": lambda t, x, y: t.wrap(x << y % t.bits),
    ">>": lambda t, x, y: x >> y % t.bits,
}
