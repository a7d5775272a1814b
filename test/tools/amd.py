"""amd.py [darktable|piglit|compare]... [gfxNAME]...

Compiles outside programs to AMD's code objects with --strict. Each must have the kernels that Clang
finds, and no undefined symbol. Where ROCm 5.7 and 6.4 are downloaded, they load them through
libclpipe; `compare` holds them against the compiler of 5.7. No kernel runs.
"""

import os
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Iterator

import yaml  # type: ignore

import corpora
from runtimes import CLPIPE, HOSTS, ROCM5, ROCM6, RocmDriver, rocm_flags
from suite import FULL, Word, check_all, finish, llvm_tool, run, sample, skip

Outcomes = Iterator[tuple[str, str]]
ARCHES = ["gfx906", "gfx1030", "gfx1100"]
DRIVERS = [driver for driver in (ROCM5, ROCM6) if driver.start.exists()]
MOST_COST = 1.1  # over the driver's, in the geometric mean
COSTS = ["vector registers", "scalar registers", "instructions"]
LAYOUT = [".offset", ".size", ".value_kind", ".access", ".pointee_align"]
POINTERS = ["global_buffer", "dynamic_shared_pointer"]  # only LLVM 15 gives the others a space
KERNEL = [".group_segment_fixed_size", ".kernarg_segment_size", ".kernarg_segment_align",
          ".wavefront_size", ".max_flat_workgroup_size", ".reqd_workgroup_size"]


class Fault(Exception):
    pass


def output_of(*words: Word, **how: Any) -> str:
    done = run(*words, **how)
    if done.returncode:
        raise Fault(f"{Path(words[0]).name} gave status {done.returncode}: {done.stderr}")
    return done.stdout


@cache
def compiler(arch: str) -> list[Word]:
    return [CLPIPE, "--strict", f"--arch={arch}", *(rocm_flags() or [])]


@dataclass
class CodeObject:
    path: Path

    def read(self, option: str) -> str:
        return output_of(llvm_tool("llvm-readelf"), option, self.path)

    def kernels(self) -> dict[str, dict[str, Any]]:
        """The metadata of each."""
        notes = self.read("--notes")
        found = yaml.load(notes[notes.index("amdhsa."):], yaml.CBaseLoader)["amdhsa.kernels"]
        return {kernel[".name"]: kernel for kernel in found}

    def undefined(self) -> list[str]:
        return re.findall(r" UND +(\S+)", self.read("--dyn-syms"))

    def version(self) -> int:
        return self.path.read_bytes()[8] + 2  # from the ELF header's ABI version

    def instructions(self, arch: str) -> dict[str, int]:
        """Of each function, with those of the functions that it calls, and without padding."""
        text = output_of(llvm_tool("llvm-objdump"), "-d", f"--mcpu={arch}", self.path)
        parts = re.split(r"^([0-9a-f]+) <(.*)>:$", text, flags=re.MULTILINE)
        names = {int(start, 16): name for start, name in zip(parts[1::3], parts[2::3])}
        bodies = dict(zip(parts[2::3], parts[3::3]))

        def reach(name: str, seen: set[str]) -> set[str]:
            seen.add(name)
            for offset, place in re.findall(
                    r"s_getpc_b64.*\n\ts_add_u32 .*, (0x\w+) +// (\w+):", bodies[name]):
                callee = names.get((int(place, 16) + int(offset, 16)) % (1 << 32))
                if callee and callee not in seen:
                    reach(callee, seen)
            return seen

        own = {name: len(re.findall(r"^\t(?!s_nop|s_code_end)\w", body, flags=re.MULTILINE))
               for name, body in bodies.items()}
        return {name: sum(own[part] for part in reach(name, set())) for name in bodies}


def load(driver: RocmDriver, arch: str, path: Path, options: str = "",
         *binary: Path) -> tuple[dict[str, int], float]:
    """On ROCm's driver: the count of each kernel's arguments, and the seconds that it took."""
    env = {**os.environ, **driver.variables(), "CLPIPE_CACHE": "0", "HOST_OPTIONS": options}
    *lines, seconds = output_of(driver.start, HOSTS / "amd_offline", arch, path, *binary,
                                env=env).splitlines()
    return {name: int(count) for name, count in map(str.split, lines)}, float(seconds)


def kernels_by_clang(arch: str, program: corpora.Program) -> dict[str, int]:
    text = output_of(llvm_tool("clang"), "-x", "cl", "-target", "amdgcn-amd-amdhsa",
                     f"-mcpu={arch}", "-nogpulib", "-O0", "-S", "-emit-llvm", "-o", "-",
                     "-D__IMAGE_SUPPORT__",
                     "-Wno-error=incompatible-pointer-types",  # as drivers, and Clang before 22
                     *program.options, program.path, cwd=program.path.parent)
    lists = dict(re.findall(r"^(!\d+) = (.*)", text, flags=re.MULTILINE))
    return {name: lists[spaces].count("i32") for name, spaces in re.findall(
        r"^define .*amdgpu_kernel void @(\w+)\(.*!kernel_arg_addr_space (!\d+)", text,
        flags=re.MULTILINE)}


def check_program(arch: str, program: corpora.Program) -> Outcomes:
    try:
        wanted = kernels_by_clang(arch, program)
    except Fault:
        yield "refused by clang too", program.name
        return
    with tempfile.TemporaryDirectory() as folder:
        made = CodeObject(Path(folder, "out.hsaco"))
        output_of(*compiler(arch), corpora.EXTENSIONS, *program.options, program.path, "-o",
                  made.path, cwd=program.path.parent)
        if made.undefined():
            raise Fault(f"it leaves {made.undefined()} undefined")
        if made.kernels().keys() != wanted.keys():
            raise Fault(f"its kernels are {list(made.kernels())}, not {list(wanted)}")
        for driver in DRIVERS if wanted else []:
            found = load(driver, arch, made.path)[0]
            if found != wanted:
                raise Fault(f"{driver.title} finds {found}, not {wanted}")
    yield "passed" if wanted else "built, with no kernel to load", ""


def interface(kernel: dict[str, Any]) -> list[Any]:
    """What the driver reads to launch it."""
    return [*((key, kernel.get(key)) for key in KERNEL),
            *([*map(part.get, LAYOUT), part[".value_kind"] in POINTERS and part[".address_space"]]
              for part in kernel.get(".args", []))]


def compare(arch: str, ratios: list[list[float]], program: corpora.Program) -> Outcomes:
    """An outcome for each kernel. Ours go through a bundle."""
    with tempfile.TemporaryDirectory() as folder:
        bundle = Path(folder, "out.clb")
        both = ours, theirs = [CodeObject(Path(folder, name)) for name in ["ours", "theirs"]]
        output_of(*compiler(arch), "--emit=hsaco", *program.options, program.path, "-o", bundle)
        loaded = load(ROCM5, arch, bundle, "", ours.path)[0]
        options = " ".join([*program.options, f"-code-object-version={ours.version()}"])
        if loaded != load(ROCM5, arch, program.path, options, theirs.path)[0]:
            raise Fault("the driver finds other kernels or arguments than in the source")
        sides = [(side.kernels(), side.instructions(arch)) for side in both]
    for name in loaded:
        mine, right = (interface(kernels[name]) for kernels, _ in sides)
        costs = [[int(kernels[name][".vgpr_count"]), int(kernels[name][".sgpr_count"]), sizes[name]]
                 for kernels, sizes in sides]
        ratios.append([max(a, 1) / max(b, 1) for a, b in zip(*costs)])
        differing = [f"{a}, not {b}" for a, b in zip(mine, right) if a != b]
        yield ("passed", "") if mine == right else ("failed", f"{name}: {differing}")


def within_limit(item: tuple[str, tuple[float, ...]]) -> Outcomes:
    name, ratios = item
    mean = statistics.geometric_mean(ratios)
    yield ("passed" if mean <= MOST_COST else "failed",
           f"{name}: {mean:.3f}x the driver's, from {min(ratios):.2f} to {max(ratios):.2f}")


def guarded(check: partial[Outcomes], program: corpora.Program) -> Outcomes:
    try:
        yield from check(program)
    except Fault as fault:
        yield "failed", f"{program.name}: {fault}"


def compare_all(arch: str) -> None:
    ratios: list[list[float]] = []
    check_all(f"darktable's kernels for {arch}, against the driver's compiler",
              partial(guarded, partial(compare, arch, ratios)), corpora.darktable())
    check_all(f"their costs for {arch}", within_limit, list(zip(COSTS, zip(*ratios))))


def can_build(arch: str) -> bool:
    """Debian 12's device libraries do not know the last of ARCHES. LLVM 22 gets newer ones."""
    flags = rocm_flags()
    if flags is None:
        skip(f"{arch}: 'clpipe targets' says what is missing for AMD's code objects")
    elif arch == ARCHES[-1] and llvm_tool("clang") == "clang-15":
        skip(f"{arch} needs newer device libraries; CLPIPE_LLVM=22 scripts/test has them")
    else:
        return True
    return False


def main() -> None:
    parts = {"darktable": (corpora.DARKTABLE, corpora.darktable, 18),
             "piglit": (corpora.PIGLIT, corpora.piglit, 140)}
    named = [word for word in sys.argv[1:] if word.startswith("gfx")]
    chosen = [word for word in sys.argv[1:] if word not in named]
    for driver in (ROCM5, ROCM6):
        if driver not in DRIVERS:
            skip(f"loading on {driver.title}, which scripts/test --full downloads")
    for arch in filter(can_build, named or ARCHES):
        for name in chosen or [*parts, *["compare"] * FULL]:
            folder, programs, step = parts.get(name, parts["darktable"])
            if not folder.exists():
                skip(f"{name}: {folder} is missing; scripts/test downloads it")
            elif name in parts:
                check_all(f"{name} for {arch}", partial(guarded, partial(check_program, arch)),
                          sample(programs(), step))
            elif ROCM5 in DRIVERS:
                compare_all(arch)
    finish()


if __name__ == "__main__":
    main()
