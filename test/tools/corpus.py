"""corpus.py [darktable|piglit|hashcat|drivers]...

Compiles outside programs with --strict, checks the SPIR-V with spirv-val, and has the drivers
build darktable's.
"""

import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

import corpora
from runtimes import CLPIPE, HOSTS, Runtime
from suite import LEVELS, check_all, finish, run, sample, skip, usable_runtimes

# Clang's SPIR target has every extension, and some of piglit's programs rely on these.
EXTENSIONS = "-cl-ext=+cl_khr_fp16,+cl_amd_media_ops,+cl_amd_media_ops2"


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


def main() -> None:
    parts = {
        "darktable": (corpora.DARKTABLE, corpora.darktable, LEVELS, 3),
        "piglit": (corpora.PIGLIT, corpora.piglit, LEVELS, 12),
        "hashcat": (corpora.HASHCAT, corpora.hashcat, ["-O2"], 40),
    }
    for name in sys.argv[1:] or [*parts, "drivers"]:
        folder, programs, levels, step = parts.get(name, parts["darktable"])
        if not folder.exists():
            skip(f"{name}: {folder} is missing; scripts/test downloads it")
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
