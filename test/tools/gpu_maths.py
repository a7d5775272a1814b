"""The maths builtins on a GPU, from clpipe's code and from the driver's own build.

`write_sources` makes the kernels. `speed` times each builtin in a tight loop, and `values` compares
the results that OpenCL defines exactly. Each is one process, as the driver starts slowly.
"""

import ctypes
import math
import random
import statistics
import struct
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Iterator

from suite import check_all

UNARY = """acos acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp
exp2 exp10 expm1 floor ilogb lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt
tan tanh tanpi tgamma trunc""".split()
BINARY = "atan2 atan2pi copysign fdim fmax fmod hypot maxmag nextafter pow powr remainder".split()
FLOAT_ONLY = "native_exp native_log native_sin native_sqrt native_recip half_exp half_log".split()
# x is between 0 and 1, y between 1 and 2, and n from 3 to 6.
CALLS = {
    **{name: f"{name}(x)" for name in UNARY + FLOAT_ONLY},
    **{name: f"{name}(y, x)" for name in BINARY},
    **{name: f"{name}(x, n)" for name in ["ldexp", "pown", "rootn"]},
    **{name: f"{name}(x, &other) + other" for name in ["fract", "modf", "sincos"]},
    "acosh": "acosh(x + y)",
    "divide": "y / x",
    "frexp": "frexp(x, &whole) + whole",
    "remquo": "remquo(y, x, &whole) + whole",
    "smoothstep": "smoothstep(x / 2, y, x)",
}
LOOP = """kernel void {name}_{T}(global {T} *out, global const uint *in) {{
    size_t id = get_global_id(0);
    {T} x = ({T})0.05f + (id & 1023) / ({T})2048, y = 1 + x, step = 1 / ({T})(1024 + !in[0]);
    {T} sum = 0, other;
    int n = 3 + (id & 3), whole;
    for (int i = 0; i < 256; i++, x += step, y += step)
        sum += {call};
    out[id] = sum;
}}
"""
EXACT = """kernel void {name}(global ulong *out, global const {T} *in) {{
    size_t id = get_global_id(0);
    {T} x = in[id], y = in[id ^ 1];
    int whole = 0;
    out[id] = 0;
    {statement};
}}
"""
MODES = ["_rte", "_rtz", "_rtp", "_rtn"]
INTEGERS = "char uchar short ushort int uint long ulong".split()
REALS = ["float", "double"]
TIMED = [(name, T) for T in REALS for name in CALLS if T == "float" or name not in FLOAT_ONLY]
TIMED_ITEMS, CHECKED_ITEMS = 1 << 20, 1 << 15


def exact_statements() -> Iterator[tuple[str, str]]:
    """Each with the type of its input. A NaN's bits are not defined, so those are left out."""
    def real(value: str) -> str:
        return f"double r = {value}; out[id] = r != r ? 1 : as_ulong(r) + whole"

    for mode in MODES:
        for source in REALS:
            for target in INTEGERS:
                yield source, f"out[id] = convert_{target}_sat{mode}(x)"
            yield source, f"if (x == x) vstore_half{mode}(x, 4 * id, (global half *)out)"
        for source in ["int", "uint", "long", "ulong", "double"]:
            for target in REALS:
                yield source, real(f"convert_{target}2{mode}(({source}2)(y, x)).y")
    for source in REALS:
        for call in ["round(x)", "logb(x)", "nextafter(x, y)", "fmod(x, y)", "remainder(x, y)",
                     "frexp(x, &whole)", "modf(x, &y)", "fdim(x, y)", "copysign(x, 1 - x)"]:
            yield source, real(call)


def write_sources(folder: Path) -> None:
    start = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    (folder / "maths_loops.cl").write_text(start + "".join(
        LOOP.format(name=name, T=T, call=CALLS[name]) for name, T in TIMED))
    (folder / "maths_exact.cl").write_text(start + "".join(
        EXACT.format(name=f"k{i}", T=T, statement=statement)
        for i, (T, statement) in enumerate(exact_statements())))


class Device:
    """The first one. Its kernels take an output and an input."""

    def __init__(self, buffer_bytes: int = 8 * TIMED_ITEMS) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.id = c_void_p(), c_void_p()
        self.call("GetPlatformIDs", 1, byref(platform), None)
        self.call("GetDeviceIDs", platform, c_uint64(0xFFFFFFFF), 1, byref(self.id), None)
        self.context = self.create("Context", None, 1, byref(self.id), None, None)
        with_profiling, read_write = c_uint64(2), c_uint64(1)
        self.queue = self.create("CommandQueue", self.context, self.id, with_profiling)
        self.buffers = [self.create("Buffer", self.context, read_write, c_size_t(buffer_bytes),
                                    None) for _ in range(2)]

    def call(self, name: str, *args: Any) -> None:
        error = getattr(self.library, "cl" + name)(*args)
        if error:
            raise SystemExit(f"cl{name} failed: {error}")

    def create(self, kind: str, *args: Any) -> c_void_p:
        function, error = getattr(self.library, "clCreate" + kind), c_int()
        function.restype = c_void_p
        made = c_void_p(function(*args, byref(error)))
        if error.value:
            raise SystemExit(f"clCreate{kind} failed: {error.value}")
        return made

    def build(self, path: Path) -> c_void_p:
        data = path.read_bytes()
        text, size = byref(c_char_p(data)), byref(c_size_t(len(data)))
        if path.suffix == ".cl":
            program = self.create("ProgramWithSource", self.context, 1, text, size)
        else:
            program = self.create("ProgramWithBinary", self.context, 1, byref(self.id), size, text,
                                  None)
        self.call("BuildProgram", program, 1, byref(self.id), b"", None, None)
        return program

    def copy(self, direction: str, buffer: int, data: Any) -> None:
        self.call(f"Enqueue{direction}Buffer", self.queue, self.buffers[buffer], 1, c_size_t(0),
                  c_size_t(len(data)), data, 0, None, None)

    def seconds(self, program: c_void_p, name: str, items: int) -> float:
        kernel, event = self.create("Kernel", program, name.encode()), c_void_p()
        for index, buffer in enumerate(self.buffers):
            self.call("SetKernelArg", kernel, index, c_size_t(8), byref(buffer))
        self.call("EnqueueNDRangeKernel", self.queue, kernel, 1, None, byref(c_size_t(items)),
                  byref(c_size_t(128)), 0, None, byref(event))
        self.call("Finish", self.queue)
        start, end = c_uint64(), c_uint64()
        for query, time in [(0x1282, start), (0x1283, end)]:
            self.call("GetEventProfilingInfo", event, query, c_size_t(8), byref(time), None)
        return (end.value - start.value) / 1e9


def speed(source: Path, binary: Path) -> None:
    device = Device()
    programs = [device.build(source), device.build(binary)]
    ratios: dict[str, dict[str, float]] = {T: {} for T in REALS}
    for name, T in TIMED:
        rounds = [[device.seconds(program, f"{name}_{T}", TIMED_ITEMS) for program in programs]
                  for _ in range(5)]
        theirs, ours = (min(column) for column in zip(*rounds))
        ratios[T][name] = theirs / ours
    print("\n| speed over the driver's build | float | double |\n" + "|---" * 3 + "|")
    for name in sorted(CALLS):
        print(f"| {name} | " + " | ".join(f"{column[name]:.2f}" if name in column else ""
                                          for column in ratios.values()) + " |")
    print("| geometric mean | " + " | ".join(f"{statistics.geometric_mean(column.values()):.2f}"
                                             for column in ratios.values()) + " |")


def inputs(kind: str) -> bytes:
    """Special values, halves and limits of integers, then any bits."""
    chance = random.Random(1)
    near = [sign * (2.0 ** power + half / 2) for sign in (1, -1) for power in range(-30, 66)
            for half in range(-3, 4)]
    numbers = [0.0, -0.0, float("inf"), -float("inf"), float("nan"), 1e-40, 5e-324, 65519.0, *near]
    start = struct.pack(f"{len(numbers)}{'f' if kind == 'float' else 'd'}", *numbers)
    return start + chance.randbytes(8 * CHECKED_ITEMS - len(start))


def values(source: Path, binary: Path) -> None:
    device = Device()
    programs = [device.build(source), device.build(binary)]
    outcomes = []
    for i, (kind, statement) in enumerate(exact_statements()):
        device.copy("Write", 1, inputs(kind))
        results = [ctypes.create_string_buffer(8 * CHECKED_ITEMS) for _ in programs]
        for program, result in zip(programs, results):
            device.seconds(program, f"k{i}", CHECKED_ITEMS)
            device.copy("Read", 0, result)
        right, ours = (struct.unpack(f"{CHECKED_ITEMS}Q", result.raw) for result in results)
        if "_sat" in statement:  # OpenCL makes a NaN 0, and the driver does not always
            numbers = struct.unpack_from(f"{CHECKED_ITEMS}{kind[0]}", inputs(kind))
            right = tuple(0 if math.isnan(x) else value for x, value in zip(numbers, right))
        wrong = [f"item {at}: {a:#x}, not {b:#x}"
                 for at, (a, b) in enumerate(zip(ours, right)) if a != b]
        outcomes.append(("failed", f"{kind}: {statement}: {len(wrong)} differ, as {wrong[0]}")
                        if wrong else ("passed", ""))
    check_all("exact maths and conversions", lambda outcome: [outcome], outcomes)
