"""Outside programs, as scripts/download leaves them, each with the options that it needs."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from runtimes import DOWNLOADS

DARKTABLE = DOWNLOADS / "darktable/usr/share/darktable/kernels"
HASHCAT = DOWNLOADS / "hashcat-data/usr/share/hashcat/OpenCL"
PIGLIT = next(DOWNLOADS.glob("piglit/usr/lib/*/piglit"), DOWNLOADS / "piglit")

# Clang's SPIR target has every extension, and some of piglit's programs rely on these.
EXTENSIONS = "-cl-ext=+cl_khr_fp16,+cl_amd_media_ops,+cl_amd_media_ops2"

# What hashcat itself would pass for a CPU.
HASHCAT_MACROS = {
    "KERNEL_STATIC": 1, "INCLUDE_PATH": ".", "XM2S(x)": "#x", "M2S(x)": "XM2S(x)",
    "LOCAL_MEM_TYPE": 2, "VENDOR_ID": 64, "CUDA_ARCH": 0, "VECT_SIZE": 1, "DEVICE_TYPE": 2,
    "DGST_R0": 0, "DGST_R1": 3, "DGST_R2": 2, "DGST_R3": 1, "DGST_ELEM": 4, "KERN_TYPE": 0,
    "ATTACK_EXEC": 11, "ATTACK_KERN": 3, "ATTACK_MODE": 3, "FIXED_LOCAL_SIZE": 8, "_unroll": 1,
    "SCRYPT_N": 16384, "SCRYPT_R": 8, "SCRYPT_P": 1, "SCRYPT_TMTO": 1, "SCRYPT_TMP_ELEM": 64,
}
# What it passes in their place, or besides, for one of NVIDIA's GPUs.
HASHCAT_ON_NVIDIA = {
    "LOCAL_MEM_TYPE": 1, "VENDOR_ID": 32, "CUDA_ARCH": 900, "DEVICE_TYPE": 4,
    **{f"HAS_{name}": 1 for name in "ADD ADDC SUB SUBC BFE LOP3 MOV64 PRMT".split()},
}


@dataclass
class Program:
    name: str
    path: Path
    options: list[str]


def darktable() -> list[Program]:
    listed = (DARKTABLE / "programs.conf").read_text()
    names = re.findall(r"^(\S+\.cl)\s", listed, flags=re.MULTILINE)
    return [Program(name, DARKTABLE / name, ["-w", f"-I{DARKTABLE}"]) for name in names]


def hashcat(is_for_nvidia: bool = False) -> list[Program]:
    """Every tenth program."""
    macros = {**HASHCAT_MACROS, **(HASHCAT_ON_NVIDIA if is_for_nvidia else {})}
    options = ["-w", f"-I{HASHCAT}"] + [f"-D{k}={v}" for k, v in macros.items()]
    return [Program(path.name, path, options) for path in sorted(HASHCAT.glob("m[0-9]*.cl"))[::10]]


def piglit_tests() -> list[Path]:
    """The files that cl-program-tester takes."""
    folders = [PIGLIT / "tests/cl/program", PIGLIT / "generated_tests/cl"]
    return sorted(path for folder in folders for path in folder.rglob("*")
                  if path.suffix in (".cl", ".program_test"))


def piglit_setting(text: str, key: str) -> str:
    found = re.search(rf"^\s*{key}\s*:\s*(.*?)\s*(?:#.*)?$", text, flags=re.MULTILINE)
    return found[1] if found else ""


def piglit() -> list[Program]:
    programs = []
    for test in piglit_tests():
        text = test.read_text(errors="replace")
        named = piglit_setting(text, "program_source_file")
        if test.suffix == ".cl" or named:
            options = ["-w", *shlex.split(piglit_setting(text, "build_options"))]
            if piglit_setting(text, "clc_version_min") == "20":
                options.append("-cl-std=CL2.0")
            name = str(test.relative_to(PIGLIT))
            programs.append(Program(name, test.parent / named if named else test, options))
    return programs
