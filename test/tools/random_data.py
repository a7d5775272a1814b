"""random_data.py [KERNELS [FIRST_SEED]]

Tunes random kernels on small whole numbers, and runs them on data that takes other branches. Their
scalars are the same in both runs, so the guards hold, and are often zero, extreme or not finite.
The results under the layer must have the bits of a plain run's. A kernel passes only if the layer
launched its copy.
"""

import math
import random
import re
import struct
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from runtimes import BENCHED_RUNTIMES, CLPIPE, HOSTS, Runtime
from suite import FULL, Word, check_all, counts, finish, run, usable_runtimes

KERNELS_IN_PROGRAM, ITEMS = 5, 64
# Some kernels rightly get no copy. So a run tunes the first number, and the second must get one.
FULL_RUN, SAMPLE = (360, 300), (12, 8)
LEAST, GREATEST = -2**31, 2**31 - 1
INTEGERS = [0, 0, 0, -1, -1, 1, 3, 7, 32, 1 << 24, LEAST, GREATEST]
FLOATS = [0.0, -0.0, 0.1, 0.7, -2.5, 3.0, 1e-40, 3e9, -1e30, 3e38, math.inf, -math.inf, math.nan]
# What a longer search could have chosen.
PIPELINES = ["-O2", "-O2", "-O3", "-O1", "--unroll-threshold=1000", "--strip"]

FILL = """kernel void fill(global uint *words, global float *reals, int is_wild) {
    uint i = get_global_id(0), bits = (i + 1) * 2654435761u;
    words[i] = !is_wild ? i % 16 : i % 16 == 3 ? 0x80000000u : bits ^ bits >> 15;
    reals[i] = !is_wild ? i % 4 : i % 16 == 5 ? 0 : ((int)bits >> 8) * 0x1p-22f;
}
int pick(int wanted, int value) { return wanted ? value : 5; }
"""
# A value that OpenCL leaves open for some scalars, and when it is defined. N and M stand for
# integers, and F for a float.
OPEN_VALUES = [
    ("v / (uint)N", "N != 0"),
    ("v % (uint)N", "N != 0"),
    ("s / N", "N > 0"),
    ("s % N", "N > 0"),
    ("N / M", "M > 0"),
    ("(long)s / N", "N != 0"),
    ("((uint2)(v, 7) / (uint2)(N, M)).x", "N != 0"),
    ("(int)F", "fabs(F) < 1e9f"),
    ("(uint)F", "F >= 0 && F < 1e9f"),
    ("(char)F", "fabs(F) < 100"),
    ("(long)floor(F)", "fabs(F) < 1e9f"),
    ("(int)(7.0f / N)", "N != 0"),
    ("(int)(a * F)", "fabs(F) < 1e6f"),
    ("convert_int(F)", "fabs(F) < 1e9f"),
    ("convert_uint4_rte((float4)(F)).y", "F >= 0 && F < 1e9f"),
    ("(int)rint(F)", "fabs(F) < 1e9f"),
    ("ilogb(F)", "isnormal(F)"),
    ("lanes[N]", "N >= 0 && N < 4"),
    ("mul24(s >> 20, N)", "N >= 0 && N < 100"),
    ("mad24(N, M, s >> 8)", "N >= 0 && N < 100 && M >= 0 && M < 100"),
    ("clamp(s, N, M)", "N <= M"),
]
# Signed sums and products wrap in the driver's own build, which cannot see that they overflow.
DEFINED_VALUES = ["v << N", "s >> N", "rotate(v, (uint)N)", "clz(N)", "abs_diff(s, N)",
                  "mul_hi(s, N)", "add_sat(s, N)", "convert_int_sat(F)", "s * N < 0", "s + N < 0",
                  "a < F", "isnan(F * a)", "v * N + M"]
REAL_LEAVES = ["a", "b", "y", "f", "g", "f", "g", "(float)n", "(float)(m & 7)", "0.3f"]
REAL_FORMS = ["({} * {} + {})", "({} - {} * {})", "({} + {})", "({} * {})", "({} / {})",
              "mad({}, {}, {})", "mix({}, {}, {})", "sqrt(fabs({}))", "sin({})", "exp({})",
              "native_recip({})", "pow(fabs({}), {})", "pown({}, m & 3)"]


def fill_in(rng: random.Random, *texts: str) -> list[str]:
    """Gives the same scalars to each of the texts."""
    first, second = rng.sample(["n", "m", "z"], 2)
    real = rng.choice(["f", "g", "(f * g)", "(f / n)"])
    names = {"N": first, "M": second, "F": real}
    return [re.sub(r"\b[NMF]\b", lambda found: names[str(found[0])], text) for text in texts]


def real_value(rng: random.Random, depth: int = 2) -> str:
    if not depth or rng.random() < 0.2:
        return rng.choice(REAL_LEAVES)
    return rng.choice(REAL_FORMS).format(*(real_value(rng, depth - 1) for _ in range(3)))


def statement(rng: random.Random) -> str:
    """An open value is always computed and tested, and never decides the result."""
    value, is_defined = fill_in(rng, *rng.choice(OPEN_VALUES))
    # A driver's own build may conclude from a quotient that its divisor is not zero.
    is_defined = re.sub(r"\b[nmz]\b", r"\g<0>_again", is_defined)
    defined, = fill_in(rng, rng.choice(DEFINED_VALUES))
    mark = rng.randrange(1, 1000)
    real = real_value(rng)
    return rng.choice([
        f"{{ uint t = {value}; if (t % 3 == 1 && ({is_defined})) x += t; else x ^= {mark}; }}",
        f"{{ uint t = {value}; x = x * 3 + (t > v && ({is_defined}) ? 1 : {mark}); }}",
        f"{{ int t; if (n > 0) t = s; x += pick(n > 0, t) + {mark}; }}",
        f"x = x * 5 + ({defined});",
        f"{{ float t = {real}; x = x * 7 + (isnan(t) ? 1 : as_uint(t)); }}",
        f"{{ float t = {real}; y = isfinite(t) ? t : b; }}",
        f"for (int j = 0; j < (m & 3) + 2; j++) y = j * {rng.choice('fg')} + y * 0.3f;",
    ])


def kernel(rng: random.Random, name: str) -> str:
    """A fact removes its first loop, so that tuning keeps the copy."""
    lines = [statement(rng) for _ in range(rng.randint(0, 2))]
    for bit in range(rng.randint(2, 4)):
        inner = " ".join(statement(rng) for _ in range(rng.randint(1, 3)))
        lines.append(f"if (v > 1000 && (v >> {bit} & 1) == {rng.randrange(2)}) {{ {inner} }}")
    body = "\n    ".join(lines)
    return f"""kernel void {name}(global uint *out, global float *real, global const uint *words,
        global const float *reals, int n, int m, int z, float f, float g, uint one,
        int n_again, int m_again, int z_again) {{
    size_t i = get_global_id(0);
    uint v = words[i], x = v;
    int s = v;
    float a = reals[i], b = reals[i ^ 1], y = a;
    uint4 lanes = (uint4)(v, v + 1, v * 3, 9);
    for (int j = 0; j < 2000; j++) x /= one;
    {body}
    out[i] = x;
    real[i] = isnan(y) ? -1 : y;
}}
"""


def launch(rng: random.Random, name: str) -> str:
    """The host takes a float's bits as an integer, which serves for every float."""
    integers = rng.choices(INTEGERS, k=3)
    reals = [struct.unpack("i", struct.pack("f", real))[0] for real in rng.choices(FLOATS, k=2)]
    scalars = [*integers, *reals, 1, *integers]
    return (f"buffer {name}.out {ITEMS}\nfloats {name}.real {ITEMS}\n{name} {ITEMS}/16 "
            f"{name}.out {name}.real words reals {' '.join(map(str, scalars))}\n")


def script(launches: str, is_wild: bool) -> str:
    return (f"buffer words {ITEMS}\nbuffer reals {ITEMS}\n"
            f"fill {ITEMS}/16 words reals {int(is_wild)}\n{launches}")


def results_of(name: str, output: str) -> list[str]:
    return re.findall(rf"^{name}\.\w+ checksum .*", output, re.MULTILINE)


def check(job: tuple[int, int, Runtime]) -> Iterator[tuple[str, str]]:
    seed, count, runtime = job
    rng = random.Random(seed)
    names = [f"k{i}" for i in range(count)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        env = runtime.env(POCL_KERNEL_CACHE="1", POCL_CACHE_DIR=str(folder / "cache"))
        (folder / "k.cl").write_text(FILL + "".join(kernel(rng, name) for name in names))
        launches = "".join(launch(rng, name) for name in names)
        (folder / "tame").write_text(script(launches, False))
        (folder / "wild").write_text(script(launches, True))
        app: list[Word] = [HOSTS / "launches", "k.cl"]
        run(CLPIPE, "exec", "--record=rec", "--", *app, "tame", env=env, cwd=folder)
        tunings = {name: run(CLPIPE, "tune", "--strict", "rec", name, "--budget=0",
                             rng.choice(PIPELINES), env=env, cwd=folder) for name in names}
        plain = run(*app, "wild", env=env, cwd=folder)
        tuned = run(CLPIPE, "exec", "--strict", "--bundles=tuned", "--", *app, "wild", env=env,
                    cwd=folder, limit=60)
    copies = [name for name in names if "With 1 of its kernels tuned" in tunings[name].stdout]
    are_used = f"guarded launches {len(copies)}, misses 0" in tuned.stderr
    for name in names:
        place = f"seed {seed}, {name}, on {runtime.title}"
        expected = results_of(name, plain.stdout)
        if not expected or tunings[name].returncode:
            yield "failed", f"{place}: it did not run\n{plain.stderr}{tunings[name].stderr}"
        elif results_of(name, tuned.stdout) != expected:
            yield "failed", f"{place}: the results differ\n{tuned.stderr}"
        elif not are_used:
            yield "failed", f"{place}: some copy was not used\n{tuned.stderr}"
        elif name in copies:
            yield "passed", ""
        else:
            yield "got no copy", f"{place}\n" + "\n".join(tunings[name].stdout.splitlines()[2:4])


def main() -> None:
    total, wanted = FULL_RUN if FULL else SAMPLE
    if len(sys.argv) > 1:
        total, wanted = int(sys.argv[1]), 1
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    runtimes = [runtime for runtime in usable_runtimes() if runtime in BENCHED_RUNTIMES]
    jobs: list[tuple[int, int, Runtime]] = []
    for seed, start in enumerate(range(0, total if runtimes else 0, KERNELS_IN_PROGRAM), first):
        jobs.append((seed, min(KERNELS_IN_PROGRAM, total - start), runtimes[seed % len(runtimes)]))
    check_all("tuned kernels on other data", check, jobs)
    if jobs and counts["passed"] + counts["failed"] < wanted:
        print("FAILED: too few kernels got a copy to show anything")
        counts["failed"] += 1
    finish()


if __name__ == "__main__":
    main()
