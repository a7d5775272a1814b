"""intel.py [gpus|darktable|random]...

Intel's GPU compiler and driver, old and current, with no GPU. `gpus` builds small programs for each
GPU that both know, and `darktable` builds its programs for some. The driver must load each from a
bundle that has no other form. `random` has ocloc build our SPIR-V of random kernels.
"""

import os
import re
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

import corpora
import generator
from runtimes import CLPIPE, HOSTS, INTEL_GPU22, INTEL_GPU26, ROOT, IntelDriver
from suite import FULL, LEVELS, check_all, finish, run, sample, skip

BATCH = 10  # random kernels in one program, to spread the cost of starting ocloc
# Those for darktable.
GPUS = {INTEL_GPU22: ["tgllp"], INTEL_GPU26: ["bmg-g21", "acm-g10", "mtl-h", "lnl-m"]}
# Random kernels use doubles, which tgllp lacks.
GPU_WITH_DOUBLES = {INTEL_GPU22: "skl", INTEL_GPU26: "bmg-g21"}
# Buffers, images and samplers are each reached in a way that depends on the GPU.
BUFFERS = corpora.Program("saxpy.cl", ROOT / "kernels/saxpy.cl", [])
IMAGES = corpora.Program("images.cl", ROOT / "test/data/images.cl", [])
GPUS_WITHOUT_IMAGES = ["pvc", "pvc-vg", "cri"]


def listed_kernels(bundle: Path) -> set[str]:
    """Each as its name and its count of arguments."""
    listed = re.findall(r"^  kernel +(\w+)\((.*)\)", run(CLPIPE, "inspect", bundle).stdout,
                        flags=re.MULTILINE)
    return {f"{name} {words.count(',') + bool(words)}" for name, words in listed}


def load(driver: IntelDriver, gpu: str, program: corpora.Program) -> Iterator[tuple[str, str]]:
    env = {**os.environ, **driver.variables(gpu), "CLPIPE_CACHE": "0"}
    with tempfile.TemporaryDirectory() as folder:
        bundle = Path(folder, "k.clb")
        done = run(CLPIPE, "--strict", f"--arch=intel-{gpu}", "--emit=intel",
                   f"--ocloc={driver.ocloc}", *program.options, program.path, "-o", bundle)
        if not done.returncode:
            done = run(driver.start, HOSTS / "loads", "kernels", bundle, env=env, cwd=Path(folder))
        wanted = listed_kernels(bundle)
    differing = wanted ^ set(re.findall(r"^kernel (.*)", done.stdout, flags=re.MULTILINE))
    if done.returncode or "from intel," not in done.stdout or not wanted or differing:
        yield "failed", f"{program.name} as {gpu}: {done.stderr} {sorted(differing)}"
    else:
        yield "passed", ""


def known_gpus(driver: IntelDriver) -> list[str]:
    """One name for each IP version, from ocloc's own list, so that one which clpipe lacks fails.
    Steppings and families have longer lists of versions, or are listed apart."""
    text = run(driver.ocloc, "compile", "--help").stdout
    names = re.findall(r"[\w-]+", text.split("can be:")[1].split(", xe,")[0])
    by_version: dict[str, str] = {}
    for name in names:
        if not re.search(r"-[a-c]\dp?(-|$)|-sdv", name):
            by_version.setdefault(run(driver.ocloc, "ids", name).stdout, name)
    return list(by_version.values())


def ocloc_fault(driver: IntelDriver, path: Path, *words: str) -> str:
    """Empty when it builds the file."""
    with tempfile.TemporaryDirectory() as folder:
        done = run(driver.ocloc, "compile", "-device", GPU_WITH_DOUBLES[driver], "-file", path,
                   *words, cwd=Path(folder))
    return f"ocloc gave status {done.returncode}: {done.stdout}" if done.returncode else ""


def build(driver: IntelDriver, level: str, program: corpora.Program) -> tuple[str, str]:
    """Where ocloc builds the source, it must build our SPIR-V."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        done = run(CLPIPE, "--strict", level, *program.options, program.path, "-o", output)
        fault = done.stderr if done.returncode else ocloc_fault(driver, output, "-spirv_input")
    if not fault:
        return "passed", ""
    options = " ".join(word for word in program.options if not word.startswith("-cl-ext="))
    is_ours = done.returncode or not ocloc_fault(driver, program.path, "-options", options)
    return "failed" if is_ours else "fails from source too", f"{program.name} at {level}: {fault}"


def build_random(driver: IntelDriver, level: str, seeds: range) -> list[tuple[str, str]]:
    """An outcome for each kernel. Those of a program that does not build are tried alone."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "random.cl")
        source.write_text(generator.program(seeds))
        name = f"seeds {seeds[0]} to {seeds[-1]}"
        whole = build(driver, level, corpora.Program(name, source, ["-w", *generator.FLAGS]))
    if whole[0] == "passed" or len(seeds) == 1:
        return [whole] * len(seeds)
    alone = [build_random(driver, level, range(seed, seed + 1))[0] for seed in seeds]
    if whole[0] == "failed" and all(outcome != "failed" for outcome, _ in alone):
        alone.append(whole)
    return alone


def load_small_programs(driver: IntelDriver, gpu: str) -> Iterator[tuple[str, str]]:
    yield from load(driver, gpu, BUFFERS)
    if gpu not in GPUS_WITHOUT_IMAGES:
        yield from load(driver, gpu, IMAGES)


def check_gpus(driver: IntelDriver) -> None:
    """The old driver poses as few of its GPUs, which test/intel/driver.test has."""
    if driver is INTEL_GPU26:
        check_all(f"small programs on each GPU of {driver.title}",
                  partial(load_small_programs, driver), known_gpus(driver))


def check_darktable(driver: IntelDriver) -> None:
    if not corpora.DARKTABLE.exists():
        return skip(f"{corpora.DARKTABLE} is missing; scripts/test downloads it")
    for gpu in GPUS[driver] if FULL else GPUS[driver][:1]:
        check_all(f"darktable on {driver.title} as {gpu}", partial(load, driver, gpu),
                  sample(corpora.darktable(), 12))


def check_random(driver: IntelDriver) -> None:
    """The programs take the levels in turn, from -O2."""
    check_all(f"random kernels built by the ocloc of {driver.title}",
              lambda first: build_random(driver, LEVELS[(2 + first // BATCH) % len(LEVELS)],
                                         range(first, first + BATCH)),
              range(0, 300 if FULL else BATCH, BATCH))


def main() -> None:
    parts = {"gpus": check_gpus, "darktable": check_darktable, "random": check_random}
    for driver in GPUS:
        if not driver.is_there():
            skip(f"all that needs {driver.title}")
            continue
        for name in sys.argv[1:] or parts:
            parts[name](driver)
    finish()


if __name__ == "__main__":
    main()
