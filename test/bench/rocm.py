"""Code objects for AMD: the time to make them, and to load them on ROCm's driver with no GPU."""

from functools import partial
from pathlib import Path

import corpora
from amd import load
from compiling import SAXPY
from measure import cpu, heading, least, must, row, span
from runtimes import CLPIPE, ROCM5
from suite import Word

ARCH = "gfx1030"


def load_seconds(path: Path, options: str = "") -> float:
    return load(ROCM5, ARCH, path, options)[1]


def amd_loads() -> None:
    if not ROCM5.start.exists():
        return print("SKIP: ROCm's driver is missing; 'scripts/download rocm5' gets it")
    heading(f"Loads on {ROCM5.title}, for {ARCH}", "work", "source", "bundle", "ratio",
            "least ratio")
    for title, rounds, programs in [("saxpy.cl", 21, [corpora.Program("saxpy", SAXPY, [])]),
                                    ("darktable, 36 programs", 3, corpora.darktable())]:
        times = []
        for program in programs:
            must(CLPIPE, "--strict", f"--arch={ARCH}", *program.options, program.path, "-o",
                 "k.clb")
            times.append(least(rounds,
                               partial(load_seconds, program.path, " ".join(program.options)),
                               partial(load_seconds, Path("k.clb"))))
        source, bundle = map(sum, zip(*times))
        row(title, span(source), span(bundle), f"{source / bundle:.0f}x",
            f"{min(theirs / ours for theirs, ours in times):.0f}x")


def amd_builds() -> None:
    libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
    if not libraries:
        return print("SKIP: Debian 12's rocm-device-libs is not installed")
    heading(f"Builds for {ARCH}, in CPU time", "work", "clang and lld", "clpipe", "ratio")
    for title, rounds, programs in [("saxpy.cl", 21, [corpora.Program("saxpy", SAXPY, [])]),
                                    ("darktable, 36 programs", 3, corpora.darktable())]:
        times = []
        for program in programs:
            rest: list[Word] = ["-O2", *program.options, program.path, "-o", "k.hsaco"]
            times.append(least(
                rounds,
                partial(cpu, ["clang-15", "-target", "amdgcn-amd-amdhsa", f"-mcpu={ARCH}",
                              "-cl-std=CL1.2", f"--rocm-device-lib-path={libraries}", *rest]),
                partial(cpu, [CLPIPE, "--strict", f"--arch={ARCH}", *rest])))
        theirs, ours = map(sum, zip(*times))
        row(title, span(theirs), span(ours), f"{theirs / ours:.2f}x")
