"""The OpenCL runtimes that the tests and benchmarks use, and where the build is."""

import os
import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPIPE_BUILD", ROOT / "build")).resolve()
# scripts/test installs runtimes and outside kernels here. Every build shares them.
DOWNLOADS = Path(os.environ.get("CLPIPE_DOWNLOADS", ROOT / "build" / "downloads"))
CLPIPE = BUILD / "bin" / "clpipe"
HOSTS = BUILD / "test" / "bin"
OCLOC = DOWNLOADS / "ocloc" / "bin" / "ocloc"
ROCM = DOWNLOADS / "rocm" / "bin" / "with-rocm"  # runs a program on AMD's driver


@dataclass(frozen=True)
class Runtime:
    name: str
    title: str
    icd: Path
    ending: str = ""  # of the best form that it loads
    library: str = ""  # what its .icd file names, where another version could stand there

    def is_installed(self) -> bool:
        return self.icd.exists() and self.library in self.icd.read_text()

    def variables(self) -> dict[str, str]:
        return {"OCL_ICD_VENDORS": str(self.icd), "RUSTICL_ENABLE": "llvmpipe"}

    def env(self, **more: str) -> dict[str, str]:
        """An environment in which this is the only platform, and nothing is cached."""
        cold = {"CLPIPE_CACHE": "0", "POCL_KERNEL_CACHE": "0"}
        return {**os.environ, **self.variables(), **cold, **more}


VENDORS = Path("etc/OpenCL/vendors")
POCL3 = Runtime("pocl3", "PoCL 3.1", "/" / VENDORS / "pocl.icd", ".bc", "libpocl.so.2.10")
POCL7 = Runtime("pocl7", "PoCL 7.1", DOWNLOADS / "pocl7" / VENDORS / "pocl.icd", ".spv")
INTEL = Runtime("intel", "Intel", DOWNLOADS / "intel" / VENDORS / "intel-ocl-cpu.icd", ".spv")
RUSTICL = Runtime("rusticl", "Rusticl", "/" / VENDORS / "rusticl.icd")
CPU_RUNTIMES = [POCL3, POCL7, INTEL]


def intel_gpu_variables(family: str = "tgllp") -> dict[str, str]:
    """With these, Intel's GPU driver builds and loads for a GPU that is not there. It launches
    nothing, and leaves a trace file in the current folder."""
    libraries = OCLOC.parents[1] / "usr/lib/x86_64-linux-gnu"
    return {"OCL_ICD_VENDORS": str(libraries / "intel-opencl/libigdrcl.so"),
            "LD_LIBRARY_PATH": str(libraries), "NEOReadDebugKeys": "1",
            "SetCommandStreamReceiver": "1", "ProductFamilyOverride": family}


def installed(runtimes: list[Runtime] = CPU_RUNTIMES) -> list[Runtime]:
    """Those that are there, of the ones that $CLPIPE_RUNTIMES names. A missing one is reported,
    and in CI it is an error."""
    chosen = os.environ.get("CLPIPE_RUNTIMES")
    runtimes = [runtime for runtime in runtimes if not chosen or runtime.name in chosen.split()]
    for runtime in runtimes:
        if not runtime.is_installed():
            if os.environ.get("CI"):
                raise SystemExit(f"{runtime.title} is missing, and CI needs it: {runtime.icd}")
            print(f"SKIP: {runtime.title} is not installed; scripts/test installs PoCL 3.1 on "
                  "Debian 12, and PoCL 7.1 and Intel with micromamba")
    return [runtime for runtime in runtimes if runtime.is_installed()]


def has_ocloc() -> bool:
    """Whether Intel's GPU compiler is there. Only Debian 12 has it, and there CI needs it."""
    if not OCLOC.exists() and os.environ.get("CI") and platform.machine() == "x86_64":
        if platform.freedesktop_os_release().get("VERSION_CODENAME") == "bookworm":
            raise SystemExit(f"Intel's GPU compiler is missing, and CI needs it: {OCLOC}")
    return OCLOC.exists()


def rocm_flags() -> list[str] | None:
    """What lets this build compile for AMD's GPUs, or None. LLVM 22 gets newer device libraries
    than Debian 12 has, which know more GPUs."""
    version = subprocess.run([CLPIPE, "--version"], capture_output=True, text=True).stdout
    newer = DOWNLOADS / "rocm-libs"
    flags = [f"--rocm-path={newer}"] if "Clang 22" in version and newer.exists() else []
    offers = subprocess.run([CLPIPE, "targets", *flags], capture_output=True, text=True).stdout
    if "ready: AMD code object" in offers:
        return flags
    if os.environ.get("CI") and "Clang" in version:
        raise SystemExit(f"CI must build for AMD's GPUs:\n{offers}")
    return None
