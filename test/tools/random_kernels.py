"""random_kernels.py [COUNT [FIRST_SEED [RUNTIME]]]

Holds what clpipe makes of random kernels against the driver's own build of their source.
`generator.py SEED` prints a kernel that is reported here.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

import generator
from runtimes import CLPIPE, HOSTS, INTEL, POCL7, Runtime, installed
from suite import FULL, LEVELS, check_all, finish, run

BATCH = 10  # kernels in one program, to spread the cost of starting a driver
# Beside the levels, each batch gets one of these.
EXTRAS = [
    ["-O3", "--unroll-threshold=150", "--inline-threshold=10"],
    ["--passes=default<O2>,function(slp-vectorizer,loop-vectorize,load-store-vectorizer,"
     "vector-combine,instcombine)", "-mllvm", "-force-vector-width=4", "-mllvm",
     "-slp-threshold=-9", "-mllvm", "-slp-max-reg-size=512"],
    ["--passes=default<O3>,default<O3>", "--strip"],
    ["-O2", "-g"],
]


def checksums(runtime: Runtime, path: Path) -> dict[str, str]:
    done = run(HOSTS / "checksums", path, env=runtime.env())
    return {line.split()[1]: line.split()[2] for line in done.stdout.splitlines()}


def disagreements(runtime: Runtime, seeds: range) -> dict[int, str]:
    faults: dict[int, str] = {}
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "random.cl"), Path(folder, "random" + runtime.ending)
        source.write_text(generator.program(seeds))
        expected = checksums(runtime, source)
        for flags in [[level] for level in LEVELS] + [EXTRAS[seeds[0] // BATCH % len(EXTRAS)]]:
            done = run(CLPIPE, "--strict", "-w", *flags, source, "-o", output)
            got = {} if done.returncode else checksums(runtime, output)
            for seed in seeds:
                if got.get(f"k{seed}", "") != expected.get(f"k{seed}"):
                    faults[seed] = f"{faults.get(seed, '')} {flags[0][:24]} {done.stderr[:200]}"
    return faults


def compare(runtime: Runtime, seeds: range) -> Iterator[tuple[str, str]]:
    """Drivers miscompile and crash on some of these kernels, from source as well. So a kernel that
    differs is tried alone, and then on another driver, where every level must agree."""
    other = POCL7 if runtime is INTEL else INTEL
    faults = disagreements(runtime, seeds)
    for seed in seeds:
        alone = range(seed, seed + 1)
        fault = seed in faults and disagreements(runtime, alone).get(seed)
        if not fault:
            yield "passed", ""
        elif other.icd.exists() and not disagreements(other, alone):
            yield f"agrees on {other.title} only", f"seed {seed} differs at{fault}"
        else:
            yield "failed", f"seed {seed} differs at{fault}"


def main() -> None:
    for runtime in installed():
        count = (2000 if FULL else 20) if runtime is INTEL else (100 if FULL else 0)
        count = int(sys.argv[1]) if len(sys.argv) > 1 else count
        first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
        if count and sys.argv[3:] in ([], [runtime.name]):
            batches = [range(at, min(at + BATCH, first + count))
                       for at in range(first, first + count, BATCH)]
            check_all(f"random kernels on {runtime.title}", partial(compare, runtime), batches)
    finish()


if __name__ == "__main__":
    main()
