"""The part of scripts/gpu for late constants: their values, and their speed over -D."""

import ctypes
import math
import random
import re
import statistics
import struct
import time
from ctypes import byref, c_int, c_void_p
from pathlib import Path
from typing import Iterator

from gpu_maths import Device
from gpu_vendors import Vendor
from runtimes import BUILD, CLPIPE, ROOT
from suite import Word, check_all, run, skip

SOURCE = ROOT / "test/bench/late.cl"
TYPES = {"N": "int", "W": "int", "R": "int", "D": "uint", "M": "uint", "L": "ulong", "F": "float"}
VALUES = {"short loops, powers of two": "-DN=5 -DW=1024 -DR=1 -DD=16u -DM=8u -DL=4096ul -DF=2.0f",
          "24 rounds": "-DN=24 -DW=1000 -DR=2 -DD=7u -DM=33u -DL=1000003ul -DF=1.7f",
          "500 rounds": "-DN=500 -DW=1920 -DR=7 -DD=1000u -DM=1664525u -DL=10ul -DF=0.3f"}
FORMS = ["ptx", "opencl-c"]
ITEMS, COMPARED_ITEMS, ROUNDS = 1 << 23, 1 << 14, 7

# Each work-item counts where a late divisor gives another result than the same number from memory.
# Every other dividend is at or beside a multiple of the divisor.
DIVIDING = """
#define COMPARE(T) { \\
    T d = (T)in[0], x = (T)bits; \\
    if (d != 0 && d != (T)-1 && i % 2) x = (T)((ulong)(x / d) * (ulong)d + i % 3 - 1); \\
    bool overflows = d == (T)-1 && x < 0 && (T)((ulong)x << 1) == 0; \\
    if (d != 0 && !overflows) wrong += (x / (T)D != x / d) + (x % (T)D != x % d); }

kernel void divide(global uint *out, global const ulong *in)
{
    ulong item = get_global_id(0);
    uint wrong = 0;
    for (int i = 0; i < 32; i++) {
        ulong bits = (item * 32 + i) * 0x9e3779b97f4a7c15;
        bits = i < 8 ? ((ulong)1 << item) * (item & 64 ? -1 : 1) + i - 4 : (long)bits >> (item * i);
        COMPARE(uchar) COMPARE(short) COMPARE(int) COMPARE(uint) COMPARE(long) COMPARE(ulong)
    }
    out[item] = wrong;
}
"""
DIVISORS = [1, 2, 3, 7, 10, 641, 1000, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1, 2**32 + 1, 10**18,
            2**63 - 1, 2**63, 2**63 + 1, -1, -2, -7, -1000, -2**31]


def compile_one(words: list[Word]) -> Iterator[tuple[str, str]]:
    done = run(CLPIPE, "--strict", "-w", *words)
    yield ("failed", done.stderr) if done.returncode else ("passed", "")


def pack(folder: Path, vendor: Vendor, arch: str) -> None:
    if vendor.own_form != "ptx":
        return
    place = folder / "late"
    place.mkdir(exist_ok=True)
    (place / "divide.cl").write_text(DIVIDING)
    ptx: list[Word] = ["--emit=ptx", f"--arch={arch}"]
    late = [f"--late={name}:{kind}" for name, kind in TYPES.items()]
    variants = [f"--variant={values}" for values in VALUES.values()]
    commands: list[list[Word]] = [
        [*ptx, *variants, SOURCE, "-o", place / "early.clb"],
        [*ptx, *late, SOURCE, "-o", place / "ptx.clb"],
        ["--emit=opencl-c", *late, SOURCE, "-o", place / "opencl-c.clb"],
        [*ptx, "--late=D:ulong", place / "divide.cl", "-o", place / "divide.clb"]]
    check_all("bundles with late constants", compile_one, commands)


def load(device: Device, name: str, options: str) -> tuple[c_void_p, float]:
    """The program, and the seconds that the library took for it."""
    library = ctypes.CDLL(str(BUILD / "lib/libclpipe.so"))
    library.clpipe_load_file.restype = c_void_p
    error, start = c_int(), time.monotonic()
    program = library.clpipe_load_file(device.context, device.id, bytes(BUILD / "late" / name),
                                       options.encode(), byref(error))
    if not program:
        raise SystemExit(f"{name} does not load with {options}: error {error.value}")
    return c_void_p(program), time.monotonic() - start


def results(device: Device, program: c_void_p, kernel: str, kind: str) -> tuple[float, ...]:
    device.seconds(program, kernel, COMPARED_ITEMS)
    output = ctypes.create_string_buffer(4 * COMPARED_ITEMS)
    device.copy("Read", 0, output)
    return struct.unpack(f"{COMPARED_ITEMS}{'f' if kind == 'float' else 'I'}", output.raw)


def check_divisor(device: Device, divisor: int) -> tuple[str, str]:
    bits = divisor % 2**64
    device.copy("Write", 1, struct.pack("Q", bits))
    wrong = sum(results(device, load(device, "divide.clb", f"-DD={bits}ul")[0], "divide", "uint"))
    return ("failed", f"{wrong} wrong results by {divisor}") if wrong else ("passed", "")


def agree(device: Device, programs: list[c_void_p], kernel: str, kind: str) -> tuple[str, str]:
    """A sum of floats may be fused in one build and not in another."""
    tolerance = 1e-4 if kind == "float" else 0
    right, *others = (results(device, program, kernel, kind) for program in programs)
    if all(math.isclose(a, b, rel_tol=tolerance) for other in others for a, b in zip(right, other)):
        return "passed", ""
    return "failed", f"{kernel} gives other values with late constants than with -D"


def ratios(device: Device, programs: list[c_void_p], kernel: str) -> list[float]:
    rounds = [[device.seconds(program, kernel, ITEMS) for program in programs]
              for _ in range(ROUNDS)]
    early, *late = (statistics.median(column) for column in zip(*rounds))
    return [early / seconds for seconds in late]


def late(vendor: Vendor) -> None:
    if vendor.own_form != "ptx":
        return skip(f"late constants are timed in PTX, which is not for {vendor.title}'s GPUs")
    device = Device(8 * ITEMS)
    outcomes = [check_divisor(device, divisor) for divisor in DIVISORS]
    chance = random.Random(1)
    numbers = struct.pack("4096f", *(chance.random() for _ in range(4096)))
    device.copy("Write", 1, numbers * (2 * ITEMS // 4096))
    kernels = re.findall(r"kernel void (\w+)\(global (\w+)", SOURCE.read_text())
    print("\n| late constants | form | speed over -D | slowest | load | load with -D |\n"
          + "|---" * 6 + "|")
    for title, values in VALUES.items():
        loads = [load(device, f"{name}.clb", values) for name in ["early", *FORMS]]
        programs = [program for program, _ in loads]
        outcomes += [agree(device, programs, kernel, kind) for kernel, kind in kernels]
        table = {kernel: ratios(device, programs, kernel) for kernel, _ in kernels}
        for i, form in enumerate(FORMS):
            least, slowest = min((row[i], kernel) for kernel, row in table.items())
            mean = statistics.geometric_mean(row[i] for row in table.values())
            print(f"| {title} | {form} | {mean:.2f} | {least:.2f} (`{slowest}`) | "
                  f"{loads[i + 1][1] * 1e3:.0f} ms | {loads[0][1] * 1e3:.0f} ms |")
    check_all("late constants", lambda outcome: [outcome], outcomes)
