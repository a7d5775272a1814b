"""arch_macros.py [intel|amd|nvidia]...

Holds the macros that --arch gives a program against those of the vendor's driver, in each language.
Intel's and AMD's drivers answer here with no GPU. NVIDIA's answers were recorded, and
`scripts/gpu macros` asks the real one.

It also checks the loader. A program that tests all the macros which a vendor's drivers agree on
must get the GPU's own code. One that tests a macro on which this driver differs must not; that is
tried with one such macro.
"""

import os
import re
import sys
import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Iterator

from gpu_vendors import Vendor, vendor_of
from intel import known_gpus
from runtimes import (BUILD, CLPIPE, HOSTS, INTEL_GPU22, INTEL_GPU26, ROCM5, ROCM6, ROOT,
                      IntelDriver, RocmDriver, rocm_flags)
from suite import FULL, Word, check_all, finish, run, sample, skip

Macros = dict[str, str]  # the value of each that is defined
Outcomes = Iterator[tuple[str, str]]
LANGUAGES = ["", "CL1.2", "CL2.0", "CL3.0"]  # the first is the driver's default
OLD_INTEL_GPUS = "skl bdw kbl cfl apl glk whl aml cml icllp lkf ehl tgllp rkl dg1".split()
NARROW_INTEL_GPUS = ["apl", "glk", "lkf", "ehl"]
VERSIONS = ["__OPENCL_VERSION__", "__OPENCL_C_VERSION__", "__NV_CL_C_VERSION"]
KERNEL = "kernel void k(global int *p) { *p = 1; }\n"

# The names for which the loader cannot answer, since a vendor's drivers differ in them.
UNSURE = {
    "NVIDIA": "CL_VERSION_3_1|__NV_CL_C_VERSION_",
    "AMD": "CL_VERSION_3_1|FP_FAST_|__gfx",
    "Intel": "CL_VERSION_3_1|FP_FAST_|__SPIR.|__opencl_c_(ext|integer|atomic|images|read_write)|"
             "cl_ext_float|cl_khr_extended_bit|cl_khr_integer_dot|cl_intel_p.*_yuv",
}


def words_of(text: str) -> list[str]:
    return re.sub(r"#.*", "", text).split()


NAMES = words_of((ROOT / "test/data/macros/names.txt").read_text())


@dataclass(frozen=True)
class Gpu:
    """A driver with one GPU, real or posed."""
    title: str
    arch: str
    flags: list[Word] = field(default_factory=list)  # for clpipe
    env: dict[str, str] = field(default_factory=dict)
    start: list[Word] = field(default_factory=list)  # the words before a host program
    host: tuple[str, str] = ("checksums", "--build")  # that program, and its first argument
    # The names on which --arch follows another version of the driver, or the real GPU.
    differs: str = "$^"

    def build(self, path: Path, language: str, ending: str = "") -> str:
        """What the host program, or its twin with that ending, prints when it builds the file."""
        env = {**os.environ, **self.env, "CLPIPE_CACHE": "0", "CLPIPE_LOG": "1",
               "NEO_CACHE_PERSISTENT": "0", "HOST_OPTIONS": " ".join(option_for(language))}
        with tempfile.TemporaryDirectory() as folder:  # for the trace that Intel's driver leaves
            done = run(*self.start, HOSTS / (self.host[0] + ending), self.host[1], path, env=env,
                       cwd=Path(folder))
        return done.stdout + done.stderr


def option_for(language: str) -> list[str]:
    return [f"-cl-std={language}"] if language else []


def question(frame: str) -> str:
    """Source that puts "@ VALUE | VALUE ... @" into `frame`, as a string. A name that is no macro
    stands for itself there."""
    text = "#define QUOTE(x) #x\n#define TEXT(x) QUOTE(x)\n"
    shown = []
    for number, name in enumerate(NAMES):
        if "(" in name:
            text += f"#if {name}\n#define QUERY_{number} 1\n#endif\n"
        shown.append(f"QUERY_{number}" if "(" in name else name)
    return text + "#define ALL " + " | ".join(shown) + "\n" + frame.format('"@" TEXT(ALL) "@"')


def read_answer(text: str) -> Macros:
    found = re.search(r'@[" ]*([^@"]*\|[^@"]*)[" ]*@', text)
    if not found:
        raise SystemExit(f"no macros were shown:\n{text[:2000]}")
    values = [value.strip() for value in found[1].split("|")]
    return {name: value for name, value in zip(NAMES, values, strict=True)
            if value != name and not value.startswith("QUERY_")}


def compile_for(gpu: Gpu, language: str, forms: str, *words: Word) -> str:
    """Gives what clpipe said."""
    done = run(CLPIPE, "--strict", f"--arch={gpu.arch}", f"--emit={forms}", *gpu.flags,
               *option_for(language), *words)
    if done.returncode:
        raise SystemExit(f"{done.args} failed:\n{done.stderr}")
    return done.stderr


def bundle_that_tests(gpu: Gpu, language: str, names: list[str], path: Path) -> None:
    source = path.with_suffix(".cl")
    tests = [f"#if {name}" if "(" in name or name in VERSIONS else f"#ifdef {name}"
             for name in names]
    source.write_text("".join(f"{test}\n#endif\n" for test in tests) + KERNEL)
    compile_for(gpu, language, f"{vendor_of(gpu.arch).own_form},source", source, "-o", path)


def is_sure(gpu: Gpu, language: str, name: str) -> bool:
    if language == "CL2.0" and name.startswith("__opencl_c_"):
        return False  # in that language, drivers define features as they like
    return not re.match(f"{UNSURE[vendor_of(gpu.arch).title]}|{gpu.differs}", name)


def prepare(gpu: Gpu, language: str, folder: Path) -> None:
    """All that needs the compiler: the macros that it gives, and a bundle that tests them."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ours.cl").write_text(question("{}\n"))
    (folder / "theirs.cl").write_text(question("#pragma message({})\n#error\n"))
    compile_for(gpu, language, vendor_of(gpu.arch).own_form, "-E", folder / "ours.cl", "-o",
                folder / "ours.i")
    sure = [name for name in NAMES if is_sure(gpu, language, name)]
    bundle_that_tests(gpu, language, sure, folder / "sure.clb")


def differing(folder: Path, theirs: Macros) -> list[str]:
    """Some drivers give the macro of an extension or a promise no value, or spell 1 as 0x1."""
    ours = read_answer((folder / "ours.i").read_text())
    return [name for name in NAMES if (name in ours) != (name in theirs)
            or (name in VERSIONS and ours.get(name) != theirs.get(name))]


def gets_own_code(gpu: Gpu, language: str, bundle: Path) -> tuple[bool, str]:
    log = gpu.build(bundle, language)
    return f", {vendor_of(gpu.arch).own_form}, " in log, log


def may_differ(gpu: Gpu, language: str, name: str) -> bool:
    """Clang hides a feature's builtins unless it has the macro. So clpipe keeps those that are part
    of OpenCL C 2.0, and the dot products that Intel's driver defines only with -cl-std."""
    keeps = {"CL2.0": "__opencl_c_", "": "__opencl_c_integer_dot_"}
    is_kept = language in keeps and name.startswith(keeps[language])
    return is_kept or bool(re.match(gpu.differs, name))


def judge(gpu: Gpu, language: str, folder: Path, different: list[str]) -> Outcomes:
    place = f"{gpu.title} as {gpu.arch}, {language or 'no -cl-std'}"
    wrong = [name for name in different if not may_differ(gpu, language, name)]
    yield ("failed", f"{place}: --arch differs in {wrong}") if wrong else ("passed", "")
    is_own, log = gets_own_code(gpu, language, folder / "sure.clb")
    yield ("passed", "") if is_own else ("failed", f"{place}: its own code was passed over: {log}")


def check_posed(case: tuple[Gpu, str]) -> Outcomes:
    gpu, language = case
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(gpu, language, folder)
        theirs = read_answer(gpu.build(folder / "theirs.cl", language, "-plain"))
        different = differing(folder, theirs)
        yield from judge(gpu, language, folder, different)
        # The host program makes AMD's offline devices claim images, unknown to the driver.
        different = [name for name in different if name != "__IMAGE_SUPPORT__"]
        for macro in different[-1:]:
            bundle_that_tests(gpu, language, [macro], folder / "one.clb")
            is_own, _ = gets_own_code(gpu, language, folder / "one.clb")
            yield (("failed", f"{gpu.title} as {gpu.arch}, {language}: code served with another "
                    f"{macro} than the driver's") if is_own else ("passed", ""))


def intel_gpu(driver: IntelDriver, name: str) -> Gpu:
    flags: list[Word] = [f"--ocloc={driver.ocloc}"]
    if name in NARROW_INTEL_GPUS:
        flags.append("-m32")
    # The old driver defines some that it does not list.
    differs = UNSURE["Intel"] if driver is INTEL_GPU22 else "$^"
    return Gpu(driver.title, f"intel-{name}", flags, driver.variables(name), [driver.start],
               differs=differs)


def amd_gpu(driver: RocmDriver, name: str) -> Gpu:
    """An offline device has no images, and says OpenCL 2.1, unlike the real GPU."""
    return Gpu(driver.title, name, [*(rocm_flags() or [])], driver.variables(), [driver.start],
               ("amd_offline", name), "__IMAGE_SUPPORT__|__OPENCL_VERSION__|FP_FAST_|__gfx")


def cases_of(gpus: list[Gpu], languages: list[str]) -> list[tuple[Gpu, str]]:
    """Without --full, the GPUs take the languages in turn, from the last."""
    return [(gpu, language) for number, gpu in enumerate(gpus) for language in languages
            if FULL or language == languages[-1 - number % len(languages)]]


def check_intel() -> None:
    for driver in (INTEL_GPU26, INTEL_GPU22):
        if not driver.is_there():
            skip(f"the macros of {driver.title}")
            continue
        names = OLD_INTEL_GPUS[:1] if driver is INTEL_GPU22 else ["tgllp", "bmg-g21"]
        if FULL:
            names = OLD_INTEL_GPUS if driver is INTEL_GPU22 else known_gpus(driver)
        check_all(f"the macros of {driver.title}", check_posed,
                  cases_of([intel_gpu(driver, name) for name in names], LANGUAGES))


def check_amd() -> None:
    """Neither driver builds OpenCL C 3.0."""
    for driver in (ROCM5, ROCM6):
        if not driver.start.exists() or rocm_flags() is None:
            skip(f"the macros of {driver.title}, which scripts/test --full downloads")
            continue
        gpus = [amd_gpu(driver, name) for name in sample(["gfx906", "gfx90a", "gfx1030"], 3)]
        check_all(f"the macros of {driver.title}", check_posed, cases_of(gpus, LANGUAGES[:3]))


def check_recorded(language: str) -> Outcomes:
    """The mock stands for the device, since the loader needs only its queries."""
    gpu = Gpu("NVIDIA's recorded driver", "sm_80", env={
        "OCL_ICD_VENDORS": str(HOSTS / "libmock.so"), "MOCK_PLATFORM": "NVIDIA CUDA",
        "MOCK_VERSION": "OpenCL 3.0 CUDA", "MOCK_NUMBERS": "0x4000=9 0x4001=0 0x1016=1 0x1026=1"})
    text = (ROOT / "test/data/macros/nvidia.txt").read_text()
    recorded = words_of(text.split(f"[{language}]")[1].split("[")[0])
    theirs = {word.partition("=")[0]: word.partition("=")[2] or "1" for word in recorded}
    with tempfile.TemporaryDirectory() as name:
        prepare(gpu, language, Path(name))
        yield from judge(gpu, language, Path(name), differing(Path(name), theirs))


def check_nvidia() -> None:
    check_all("the macros of NVIDIA's driver, as recorded", check_recorded, LANGUAGES)


def real_gpu(arch: str, flags: list[Word]) -> Gpu:
    return Gpu("the driver", arch, flags, differs=UNSURE[vendor_of(arch).title])


def languages_of(vendor: Vendor) -> list[str]:
    return LANGUAGES[:3] if vendor.title == "AMD" else LANGUAGES


def pack(folder: Path, arch: str, flags: list[Word]) -> None:
    """For scripts/gpu, where the compiler is."""
    for language in languages_of(vendor_of(arch)):
        prepare(real_gpu(arch, flags), language, folder / "macros" / (language or "default"))


def check_packed(gpu: Gpu, language: str) -> Outcomes:
    folder = BUILD / "macros" / (language or "default")
    theirs = read_answer(gpu.build(folder / "theirs.cl", language, "-plain"))
    yield from judge(gpu, language, folder, differing(folder, theirs))


def macros(vendor: Vendor) -> None:
    """For scripts/gpu, where the GPU is."""
    gpu = real_gpu((BUILD / "arch").read_text(), [])
    check_all("the driver's macros", partial(check_packed, gpu), languages_of(vendor))


def main() -> None:
    parts = {"intel": check_intel, "amd": check_amd, "nvidia": check_nvidia}
    for name in sys.argv[1:] or parts:
        parts[name]()
    finish()


if __name__ == "__main__":
    main()
