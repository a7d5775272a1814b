"""corpus.py [darktable|piglit|hashcat|drivers|ocloc-darktable|ocloc-random|nvidia]...

Compiles outside programs with --strict, checks the SPIR-V with spirv-val, and has the drivers
build darktable's. Intel's GPU compiler, ocloc, builds darktable's and random kernels, and its GPU
driver loads darktable's. For NVIDIA, darktable's become cubins and hashcat's PTX.
"""

import os
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

import corpora
import generator
from runtimes import CLPIPE, HOSTS, OCLOC, Runtime, has_ocloc, intel_gpu_variables
from suite import FULL, LEVELS, check_all, finish, run, sample, skip, usable_runtimes

# Clang's SPIR target has every extension, and some of piglit's programs rely on these.
EXTENSIONS = "-cl-ext=+cl_khr_fp16,+cl_amd_media_ops,+cl_amd_media_ops2"
BATCH = 10  # random kernels in one program, to spread the cost of starting ocloc


def clang_accepts(program: corpora.Program) -> bool:
    clang = next(filter(shutil.which, (f"clang-{version}" for version in range(15, 30))))
    return not run(clang, "-x", "cl", "-target", "spir64", "-fsyntax-only", *program.options,
                   program.path, cwd=program.path.parent).returncode


def compile_levels(levels: list[str], program: corpora.Program) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        for level in levels:
            done = run(CLPIPE, "--strict", level, EXTENSIONS, *program.options, program.path,
                       "-o", output, cwd=program.path.parent)
            if done.returncode in (1, 2) and not clang_accepts(program):
                yield "refused by clang too", program.name
                return
            if not done.returncode:
                done = run("spirv-val", "--target-env", "opencl2.2", output)
            if re.search("Capability (Int64Atomics|Float16) is not allowed", done.stderr):
                # cl_khr_int64_base_atomics and cl_khr_fp16 allow them, which spirv-val ignores.
                done = run("spirv-val", "--target-env", "spv1.2", output)
            if done.returncode:
                yield "failed", f"{program.name} at {level}: {done.stderr}"
                return
    yield "passed", ""


def build_on(runtime: Runtime, program: corpora.Program) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out" + runtime.ending)
        done = run(CLPIPE, "--strict", "-O2", *program.options, program.path, "-o", output)
        if not done.returncode:
            done = run(HOSTS / "checksums", "--build", output, env=runtime.env())
    yield ("failed", f"{program.name}: {done.stderr}") if done.returncode else ("passed", "")


def ocloc_fault(path: Path, *words: str) -> str:
    """Empty when Intel's GPU compiler builds the file."""
    with tempfile.TemporaryDirectory() as folder:
        done = run(OCLOC, "compile", "-device", "skl", "-file", path, *words, cwd=Path(folder))
    return f"ocloc gave status {done.returncode}: {done.stdout}" if done.returncode else ""


def build_with_ocloc(level: str, program: corpora.Program) -> tuple[str, str]:
    """Where ocloc builds the source, it must build our SPIR-V."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        done = run(CLPIPE, "--strict", level, *program.options, program.path, "-o", output)
        fault = done.stderr if done.returncode else ocloc_fault(output, "-spirv_input")
    if not fault:
        return "passed", ""
    options = " ".join(word for word in program.options if not word.startswith("-cl-ext="))
    is_ours = done.returncode or not ocloc_fault(program.path, "-options", options)
    return "failed" if is_ours else "fails from source too", f"{program.name} at {level}: {fault}"


def load_on_gpu_driver(program: corpora.Program) -> Iterator[tuple[str, str]]:
    """The driver must take ocloc's image from a bundle, and find all its kernels."""
    env = {**os.environ, **intel_gpu_variables(), "CLPIPE_CACHE": "0"}
    with tempfile.TemporaryDirectory() as folder:
        bundle = Path(folder, "k.clb")
        done = run(CLPIPE, "--strict", "--arch=intel-tgllp", f"--ocloc={OCLOC}", *program.options,
                   program.path, "-o", bundle)
        if not done.returncode:
            done = run(HOSTS / "loads", "kernels", bundle, env=env, cwd=Path(folder))
        listed = re.findall(r"^  kernel +(\w+)\((.*)\)", run(CLPIPE, "inspect", bundle).stdout,
                            flags=re.MULTILINE)
    wanted = {f"{name} {words.count(',') + bool(words)}" for name, words in listed}
    differing = wanted ^ set(re.findall(r"^kernel (.*)", done.stdout, flags=re.MULTILINE))
    if done.returncode or "from intel," not in done.stdout or not wanted or differing:
        yield "failed", f"{program.name}: {done.stderr}{done.stdout[:80]} {sorted(differing)}"
    else:
        yield "passed", ""


def build_random(level: str, seeds: range) -> list[tuple[str, str]]:
    """An outcome for each kernel. Those of a program that does not build are tried alone."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "random.cl")
        source.write_text(generator.program(seeds))
        name = f"seeds {seeds[0]} to {seeds[-1]}"
        whole = build_with_ocloc(level, corpora.Program(name, source, ["-w", *generator.FLAGS]))
    if whole[0] == "passed" or len(seeds) == 1:
        return [whole] * len(seeds)
    alone = [build_random(level, range(seed, seed + 1))[0] for seed in seeds]
    if whole[0] == "failed" and all(outcome != "failed" for outcome, _ in alone):
        alone.append(whole)
    return alone


def check_with_ocloc(name: str) -> None:
    if not has_ocloc():
        skip(f"{name}: {OCLOC} is missing; scripts/test downloads it on Debian 12")
    elif name == "ocloc-random":
        # The programs take the levels in turn, from -O2.
        firsts = range(0, 300 if FULL else BATCH, BATCH)
        check_all("random kernels built by ocloc",
                  lambda first: build_random(LEVELS[(2 + first // BATCH) % len(LEVELS)],
                                             range(first, first + BATCH)), firsts)
    else:
        check_all("darktable built by ocloc and loaded by Intel's GPU driver", load_on_gpu_driver,
                  sample(corpora.darktable(), 12))


def compile_for_nvidia(form: str, program: corpora.Program) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        done = run(CLPIPE, "--strict", "--arch=sm_90", *program.options, program.path, "-o",
                   Path(folder, "out." + form), cwd=program.path.parent)
    yield ("failed", f"{program.name}: {done.stderr}") if done.returncode else ("passed", "")


def check_for_nvidia() -> None:
    has_ptxas = shutil.which("ptxas")
    if not has_ptxas:
        skip("darktable's cubins: ptxas is not installed, so only its PTX is made")
    check_all("darktable for NVIDIA", partial(compile_for_nvidia, "cubin" if has_ptxas else "ptx"),
              sample(corpora.darktable(), 6))
    check_all("hashcat for NVIDIA", partial(compile_for_nvidia, "ptx"),
              sample(corpora.hashcat(is_for_nvidia=True), 60))


def main() -> None:
    parts: dict[str, tuple[Path, Callable[[], list[corpora.Program]], list[str], int]] = {
        "darktable": (corpora.DARKTABLE, corpora.darktable, LEVELS, 3),
        "piglit": (corpora.PIGLIT, corpora.piglit, LEVELS, 12),
        "hashcat": (corpora.HASHCAT, corpora.hashcat, ["-O2"], 40),
    }
    for name in sys.argv[1:] or [*parts, "drivers", "ocloc-darktable", "ocloc-random", "nvidia"]:
        folder, programs, levels, step = parts.get(name, parts["darktable"])
        if name != "ocloc-random" and not folder.exists():
            skip(f"{name}: {folder} is missing; scripts/test downloads it")
        elif name.startswith("ocloc-"):
            check_with_ocloc(name)
        elif name == "nvidia":
            check_for_nvidia()
        elif name in parts:
            check_all(f"{name} at {' '.join(levels)}", partial(compile_levels, levels),
                      sample(programs(), step))
        else:
            for runtime in usable_runtimes():
                check_all(f"darktable built on {runtime.title}", partial(build_on, runtime),
                          sample(programs(), 12))
    finish()


if __name__ == "__main__":
    main()
