"""What the GPUs' mends cost darktable's kernels, in instructions."""

import re
import shutil

import corpora
from measure import heading, must, row
from runtimes import CLPIPE, rocm_flags

# Two rows that make code faster and mend no fault, and one without which images do not assemble.
ALWAYS_ON = {"amd-division", "amd-arrays", "nvptx-handles"}
BYTES_OF_INSTRUCTION = 16  # in a cubin


def mends_of(prefix: str) -> list[str]:
    """`clpipe passes` lists them after the pass that runs them all."""
    names = re.findall(rf"^  ({prefix}-\S+)", must(CLPIPE, "passes"), flags=re.MULTILINE)
    return [name for name in names[names.index(f"{prefix}-legalise") + 1:] if name not in ALWAYS_ON]


def nvidia_instructions(program: corpora.Program, flags: list[str]) -> int:
    must(CLPIPE, "--strict", *flags, *program.options, program.path, "-o", "k.cubin")
    sizes = re.findall(r"^\.text\.\S+ +(\d+)", must("size", "-A", "k.cubin"), flags=re.MULTILINE)
    return sum(map(int, sizes)) // BYTES_OF_INSTRUCTION


def amd_instructions(program: corpora.Program, flags: list[str]) -> int:
    assembly = must(CLPIPE, "--strict", *flags, *program.options, program.path, "--emit=hsaco",
                    "-S", "-o", "-")
    return len(re.findall(r"^\t[a-z]+_[a-z]", assembly, flags=re.MULTILINE))


def mends() -> None:
    rocm = rocm_flags()
    if rocm is None or not shutil.which("ptxas"):
        return print("SKIP: the cost of the mends needs ptxas and ROCm's device libraries")
    heading("Instructions in darktable's 36 programs", "GPU", "without the mends", "with", "ratio")
    for arch, prefix, count in [("sm_90", "nvptx", nvidia_instructions),
                                ("gfx1030", "amd", amd_instructions)]:
        flags = [f"--arch={arch}", *rocm]
        unmended = [*flags, f"--disable-pass={','.join(mends_of(prefix))}"]
        without = sum(count(program, unmended) for program in corpora.darktable())
        whole = sum(count(program, flags) for program in corpora.darktable())
        row(arch, f"{without:,}", f"{whole:,}", f"{whole / without:.3f}")
