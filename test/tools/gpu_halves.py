"""A kernel that calls the builtins of half with one length of vector, and its right values."""

import math
import operator
import random
import struct
from fractions import Fraction
from functools import partial
from typing import Any, Callable, Iterator, Optional

LANES = [1, 3, 4]
LARGEST = 65504
SPECIAL = [0, 1, 0x3ff, 0x400, 0x3800, 0x3bff, 0x3c00, 0x3e00, 0x4100, 0x7bff, 0x7c00, 0x7e00]
MODES: dict[str, Callable[[Any], int]] = {
    "_rte": round, "_rtz": math.trunc, "_rtp": math.ceil, "_rtn": math.floor}
# An expression in which # is the vectors' length, its limit in ulps or None for an integer, and its
# value from x, y, z and the 64 bits that hold those. Where Python has no value, any will do.
Check = tuple[str, Optional[int], Callable[..., Any]]
# These must round correctly, and few operands would show a fault. So each of 1024 work-items counts
# those among its share for which double gives another result.
EXHAUSTIVE = """
#define H(bits) as_half((ushort)(bits))
half rounded(volatile double x) { return x; }
uint wrong_roots(uint id) {
    uint count = 0;
    for (uint x = id; x < 0x7c00; x += 1024)
        count += sqrt(H(x)) != rounded(sqrt((double)H(x)));
    return count;
}
uint wrong_quotients(uint id) {
    uint count = 0;
    for (uint x = id; x < 0x7c00; x += 0x3c00)
        for (uint y = 1; y < 0x7c00; y++)
            count += H(x) / H(y) != rounded((double)H(x) / (double)H(y));
    return count;
}
"""


def from_bits(bits: int, code: str = "e") -> float:
    size = struct.calcsize(code)
    return float(struct.unpack(code, (bits % (1 << 8 * size)).to_bytes(size, "little"))[0])


def ulp(x: Any) -> Fraction:
    return Fraction(2) ** (max(math.frexp(x)[1], -13) - 11 if x else -24)


def to_half(x: Any, mode: str = "_rte") -> float:
    if not x or not math.isfinite(x):
        return float(x)
    near = MODES[mode](Fraction(x) / ulp(x)) * ulp(x)
    if abs(near) > LARGEST:
        is_infinite = mode in ("_rte", "_rtp" if x > 0 else "_rtn")
        return math.copysign(math.inf if is_infinite else LARGEST, x)
    return float(near)


def to_char(mode: str, x: float) -> int:
    return min(max(MODES[mode](x), -128), 127)


def next_after(x: float, y: float) -> float:
    if math.isnan(x + y) and x != -y or x == y:
        return y if x == y else math.nan
    return to_half(math.nextafter(x, y), "_rtp" if y > x else "_rtn")


def of_x(function: Callable[[float], Any]) -> Callable[..., Any]:
    return lambda x, *_: function(x)


def of_xy(function: Callable[[float, float], Any]) -> Callable[..., Any]:
    return lambda x, y, *_: function(x, y)


def maths() -> Iterator[Check]:
    for name in ("acos acosh asin asinh atan atanh cos cosh erf erfc exp expm1 log log2 log10 "
                 "log1p sin sinh tan tanh degrees radians").split():
        yield f"{name}(x)", 2, of_x(getattr(math, name))
    for name in "ceil floor trunc fabs sqrt".split():
        yield f"{name}(x)", 0, of_x(getattr(math, name))
    for name, limit in dict(atan2=2, hypot=2, pow=4, fmod=0, remainder=0, copysign=0).items():
        yield f"{name}(x, y)", limit, of_xy(getattr(math, name))
    exact = Fraction
    others: list[Check] = [
        ("x + y", 0, of_xy(operator.add)), ("x * y", 0, of_xy(operator.mul)),
        ("x / y", 0, of_xy(operator.truediv)), ("rint(x)", 0, of_x(round)),
        ("rsqrt(x)", 1, of_x(lambda x: 1 / math.sqrt(x))),
        ("fma(x, y, z)", 0, lambda x, y, z, n: exact(x) * exact(y) + exact(z)),
        ("mad(x, (half#)1, z)", 0, lambda x, y, z, n: x + z),
        ("fmax(x, 2.0h)", 0, of_x(lambda x: x if x > 2 else 2)),
        ("clamp(x, -1.0h, 3.0h)", 0, of_x(lambda x: min(max(exact(x), exact(-1)), exact(3)))),
        ("step(0.5h, x)", 0, of_x(lambda x: exact(x) >= 0.5)),
        ("ldexp(x, -7)", 0, of_x(lambda x: x / 128)),
        ("pown(x, (int#)3)", 4, of_x(lambda x: x ** 3)),
        ("nextafter(x, y)", 0, of_xy(next_after)),
        ("nan((ushort#)0)", 0, of_x(lambda x: math.nan)),
        ("fract(x, &second)", 0, of_x(lambda x: min(to_half(x - math.floor(x)), 1 - 2 ** -11))),
        ("second", 0, of_x(math.floor)),
        ("(modf(x, shared + lid), shared[lid])", 0, of_x(math.trunc)),
        ("(sincos(x, &second), second)", 2, of_x(math.cos)),
        ("frexp(x, &exponent)", 0, of_x(lambda x: math.frexp(x)[0])),
        ("exponent", None, of_x(lambda x: math.frexp(exact(x))[1])),
        ("(half#)length((half2)(LAST(x), LAST(y)))", 1,
         of_xy(lambda x, y: math.hypot(exact(x), exact(y)))),
        ("(half#)dot((half2)LAST(x), (half2)0.125h)", 1, of_x(lambda x: exact(x) / 4)),
        ("(half#)cross((half3)(LAST(x), 0, 0), (half3)(0, 2, 0)).z", 0, of_x(lambda x: 2 * x))]
    yield from others


def conversions() -> Iterator[Check]:
    sources: dict[str, Callable[[int], Any]] = {
        "as_float((uint)n & 0x87ffffff | 0x40000000)":
            lambda n: from_bits(n & 0x87ffffff | 0x40000000, "f"),
        "as_float((uint)n & 0x87ffffff | 0x30000000)":
            lambda n: from_bits(n & 0x87ffffff | 0x30000000, "f"),
        "((double)(short)n + 0x1p-30)": lambda n: ((n & 0xffff) ^ 0x8000) - 0x8000 + 2 ** -30,
        "((int)(n & 0x3ffff) - 0x20000)": lambda n: (n & 0x3ffff) - 0x20000,
        "(ushort)n": lambda n: n & 0xffff, "n": lambda n: n}
    types = ["float", "float", "double", "int", "ushort", "ulong"]
    for mode in MODES:
        for (text, value), name in zip(sources.items(), types):
            yield (f"convert_half#{mode}(({name}#)({text}))", 0,
                   partial(lambda f, mode, x, y, z, n: to_half(f(n), mode), value, mode))
        yield (f"convert_char#_sat{mode}(x)", None,
               of_x(partial(to_char, mode)))
    yield "convert_half#(convert_double#(x))", 0, of_x(float)


def dot_products() -> Iterator[Check]:
    """They are no builtins of half, but need only `n` too."""
    def value(codes: str, start: int, x: float, y: float, z: float, n: int) -> int:
        parts = struct.unpack(f"4{codes[0]}4{codes[1]}", struct.pack("Q", n))
        total = start + sum(a * b for a, b in zip(parts[:4], parts[4:]))
        return int(min(total, 2 ** 32 - 1 if codes == "BB" else 2 ** 31 - 1))

    names = {"b": "char", "B": "uchar"}
    for codes in ["bb", "bB", "Bb", "BB"]:
        operands = f"as_{names[codes[0]]}8(n).lo, as_{names[codes[1]]}8(n).hi"
        start = 0xffff0000 if codes == "BB" else 0x7ffff000
        yield f"dot({operands})", None, partial(value, codes, 0)
        yield f"dot_acc_sat({operands}, {start:#x})", None, partial(value, codes, start)


def checks(lanes: int) -> list[Check]:
    true = 1 if lanes == 1 else -1
    relations: dict[str, Callable[..., Any]] = {
        "isnan(x)": of_x(math.isnan), "isinf(x)": of_x(math.isinf),
        "isnormal(x)": of_x(lambda x: 2 ** -14 <= abs(x) <= LARGEST),
        "signbit(x)": lambda x, y, z, n: n >> 15 & 1, "isless(x, y)": of_xy(operator.lt),
        "isnotequal(x, y)": of_xy(operator.ne)}
    moves: list[Check] = [
        ("select(x, y, (short#)(-(short)(n & 1)))", 0, lambda x, y, z, n: y if n & 1 else x),
        ("bitselect(x, y, -(half#)0)", 0, lambda x, y, z, n: math.copysign(x, y)),
        ("(half#)shuffle2((half2)LAST(x), (half2)LAST(y), (ushort4)(0, 1, 0, 3)).w", 0,
         lambda x, y, z, n: y),
        ("(half#)vload3(1, (global const half *)(in + id) - 3).z", 0, lambda x, y, z, n: z),
        ("(vstore2((half2)(0, LAST(x)), 0, pair), (half#)pair[1])", 0, of_x(float)),
        ("(half#)copied[lid]", 0, of_x(float)),
        ("(half#)triples[lid].z", 0, lambda x, y, z, n: z)]
    scalars: list[Check] = [*dot_products(), *(
        (f"wrong_{what}(id)", None, lambda *_: 0) for what in ["roots", "quotients"])]
    return [*maths(), *(scalars if lanes == 1 else []), *conversions(), *moves,
            *((text, None, partial(lambda f, *args: true * f(*args), value))
              for text, value in relations.items())]


def source(lanes: int) -> str:
    """A vector has its value in the last lane, and another in the others."""
    lines = [f"    out[{i} * size + id] = " + (f"(long)LAST({text});" if limit is None else
                                               f"as_ushort(LAST({text}));")
             for i, (text, limit, _) in enumerate(checks(lanes))]
    length, last = (str(lanes), f".s{lanes - 1}") if lanes > 1 else ("", "")
    head = f"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#define LAST(v) ((v){last})\n"
    return head + EXHAUSTIVE + "\n".join([
        "kernel void k(global ulong *out, global const ulong *in) {",
        "    uint id = get_global_id(0), lid = get_local_id(0), size = get_global_size(0);",
        "    local half# shared[64];",
        "    local half copied[64];",
        "    event_t event = async_work_group_strided_copy(",
        "        copied, (global const half *)(in + id - lid), 64, 4, 0);",
        "    local half3 triples[64];",
        "    async_work_group_copy(triples, (global const half3 *)(in + id - lid), 64, event);",
        "    wait_group_events(1, &event);",
        "    ulong n = in[id];",
        "    half# x = 1, y = 2, z = 3, second;",
        "    half pair[2];",
        "    int# exponent;",
        "    LAST(x) = as_half4(n).x, LAST(y) = as_half4(n).y, LAST(z) = as_half4(n).z;",
        *lines, "}", ""]).replace("#", length)


def inputs() -> list[int]:
    dice = random.Random(0)
    special = SPECIAL + [bits | 0x8000 for bits in SPECIAL]
    pairs = [x | y << 16 | dice.getrandbits(32) << 32 for x in special for y in special]
    return pairs + [dice.getrandbits(64) for _ in range(1024 - len(pairs))]


def is_right(got: int, limit: Optional[int], right: Any) -> bool:
    if limit is None:
        return bool(got == right % (1 << 64))
    ours = from_bits(got)
    if math.isnan(right) or math.isnan(ours):
        return math.isnan(right) and math.isnan(ours)
    return ours == to_half(right) or (
        limit > 0 and math.isfinite(right) and abs(ours - right) <= limit * ulp(right))


def faults(lanes: int, given: list[int], got: list[int]) -> Iterator[Optional[str]]:
    """For each check, its first wrong value."""
    operands = [(from_bits(n), from_bits(n >> 16), from_bits(n >> 32), n) for n in given]
    for row, (text, limit, value) in enumerate(checks(lanes)):
        fault = None
        for args, ours in zip(operands, got[row * len(given):]):
            try:
                right = value(*args)
            except (ValueError, OverflowError, ZeroDivisionError):
                continue
            if not is_right(ours, limit, right):
                fault = f"{text} is {ours:#x} for {args}, not {right}"
                break
        yield fault
