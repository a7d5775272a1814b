"""valid_spirv.py [darktable|piglit|hashcat|random|own]...

Compiles programs to SPIR-V with --strict: at each level, at each version of SPIR-V, with the
maths options, and as an object. A current spirv-val must accept every module, whichever one clpipe
links.
"""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

import corpora
import generator
from runtimes import CLPIPE, ROOT, SPIRV_VAL, is_there
from suite import FULL, LEVELS, check_all, finish, llvm_tool, run, sample, skip

OLDEST, NEWEST = "--spirv-version=1.0", "--spirv-version=1.4"
RELAXED = "-cl-fast-relaxed-math"
VERSIONS = [f"-O2 --spirv-version=1.{minor}" for minor in range(5)]
# The writers say most about arithmetic in 1.4.
MATHS = [f"-O2 {RELAXED}", f"-O3 {OLDEST} {RELAXED}", f"-O0 {NEWEST} {RELAXED}",
         *(f"-O2 {NEWEST} {options}" for options in [
             RELAXED, "-cl-finite-math-only", "-cl-unsafe-math-optimizations",
             "-cl-no-signed-zeros", "-cl-mad-enable -cl-denorms-are-zero "
             "-cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt"])]
SETTINGS = [*LEVELS, *VERSIONS, *MATHS, "-O2 -c"]


def validator_fault(module: Path) -> str:
    """spirv-val knows OpenCL only up to SPIR-V 1.2, and without the capabilities that
    cl_khr_int64_base_atomics and cl_khr_fp16 allow. Other modules get its plain environment."""
    minor = module.read_bytes()[5]
    done = run("spirv-val", "--target-env", "opencl2.2" if minor <= 2 else f"spv1.{minor}", module)
    if re.search("Capability (Int64Atomics|Float16) is not allowed", done.stderr):
        done = run("spirv-val", "--target-env", "spv1.2", module)
    return f"status {done.returncode}: {done.stderr}" if done.returncode else ""


def clang_accepts(program: corpora.Program) -> bool:
    options = [word for word in program.options if not word.startswith("--unroll")]
    return not run(llvm_tool("clang"), "-x", "cl", "-target", "spir64", "-fsyntax-only",
                   *options, program.path, cwd=program.path.parent).returncode


def check(settings: list[str], program: corpora.Program) -> Iterator[tuple[str, str]]:
    """An outcome for the program. Modules with the same bytes are validated once."""
    valid: set[bytes] = set()
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        for setting in settings:
            done = run(CLPIPE, "--strict", *setting.split(), corpora.EXTENSIONS, *program.options,
                       program.path, "-o", output, cwd=program.path.parent)
            if done.returncode in (1, 2) and not valid and not clang_accepts(program):
                yield "refused by clang too", program.name
                return
            if re.search(r"needs SPIR-V 1\.\d, and --spirv-version asks", done.stderr):
                continue
            fault = f"status {done.returncode}: {done.stderr}" if done.returncode else ""
            if not fault and output.read_bytes() not in valid:
                fault = validator_fault(output)
            if fault:
                yield "failed", f"{program.name} with {setting}: {fault}"
                return
            valid.add(output.read_bytes())
    yield ("passed", "") if valid else ("failed", f"{program.name} gave no module")


def check_random(first: int) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "random.cl")
        source.write_text(generator.program(range(first, first + generator.BATCH)))
        program = corpora.Program(f"seeds from {first}", source, ["-w", *generator.FLAGS])
        yield from check(SETTINGS, program)


def own_programs() -> list[corpora.Program]:
    paths = sorted([*ROOT.glob("kernels/*.cl"), *ROOT.glob("test/cases/*.cl")])
    return [corpora.Program(path.name, path, ["-w", "--unroll-threshold=200"]) for path in paths]


def main() -> None:
    # hashcat has no floats, and takes long.
    parts: dict[str, tuple[Path, Callable[[], list[corpora.Program]], list[str], int]] = {
        "darktable": (corpora.DARKTABLE, corpora.darktable, SETTINGS, 9),
        "piglit": (corpora.PIGLIT, corpora.piglit, SETTINGS, 36),
        "hashcat": (corpora.HASHCAT, corpora.hashcat, VERSIONS if FULL else VERSIONS[-1:], 40),
        "own": (ROOT, own_programs, SETTINGS, 6),
    }
    if not is_there("a current spirv-val", SPIRV_VAL):
        skip("this system's spirv-val judges in its place")
    for name in sys.argv[1:] or [*parts, "random"]:
        if name == "random":
            check_all(f"programs of {generator.BATCH} random kernels", check_random,
                      range(0, 300 if FULL else 1, generator.BATCH))
            continue
        folder, programs, settings, step = parts[name]
        if folder.exists():
            check_all(f"{name} with {len(settings)} settings", partial(check, settings),
                      sample(programs(), step))
        else:
            skip(f"{name}: {folder} is missing; scripts/test downloads it")
    finish()


if __name__ == "__main__":
    main()
