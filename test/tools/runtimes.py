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
IS_RELEASE = (BUILD / "libexec/clpipe/amdgcn").exists()  # which carries ROCm's libraries
HOSTS = BUILD / "test" / "bin"
LIBRARIES = Path("usr/lib/x86_64-linux-gnu")
OPENCL_C = ".opt.cl"  # the ending of OpenCL C that clpipe has written
VENDORS = Path("etc/OpenCL/vendors")
# A current spirv-val and a known ptxas go before the system's.
SPIRV_VAL = DOWNLOADS / "spirv-val/tools/spirv-val"
PTXAS = DOWNLOADS / "ptxas/bin/ptxas"
os.environ["PATH"] = os.pathsep.join([str(SPIRV_VAL.parent), str(PTXAS.parent), os.environ["PATH"]])


def is_there(title: str, path: Path, is_found: bool = True) -> bool:
    """Reports what is missing. In CI, that is an error."""
    if is_found and path.exists():
        return True
    if os.environ.get("CI"):
        raise SystemExit(f"{title} is missing, and CI needs it: {path}")
    print(f"SKIP: {title} is not installed; scripts/test gets it where it can, and says why not")
    return False


@dataclass(frozen=True)
class Runtime:
    name: str
    title: str
    icd: Path
    ending: str = ""  # of the best form that it loads
    library: str = ""  # what its .icd file names, where another version could stand there
    release: str = ""  # of Debian, for one that comes with that release alone
    # One from another release of Debian needs that release's C library. This runs a program on it.
    start: Path | None = None

    def is_installed(self) -> bool:
        return self.icd.exists() and (not self.library or self.library in self.icd.read_text())

    def variables(self) -> dict[str, str]:
        """Without its cache, Rusticl compiles libclc at every start."""
        return {"OCL_ICD_VENDORS": str(self.icd), "RUSTICL_ENABLE": "llvmpipe",
                "MESA_SHADER_CACHE_DIR": str(DOWNLOADS / "mesa-cache")}

    def env(self, **more: str) -> dict[str, str]:
        """An environment in which this is the only platform, and nothing is cached."""
        cold = {"CLPIPE_CACHE": "0", "POCL_KERNEL_CACHE": "0"}
        return {**os.environ, **self.variables(), **cold, **more}

    def host(self, program: Path) -> list[Path]:
        """How the command starts for a program that calls this runtime."""
        return [self.start, program] if self.start else [program]


POCL3 = Runtime("pocl3", "PoCL 3.1", "/" / VENDORS / "pocl.icd", ".bc", "libpocl.so.2.10",
                release="bookworm")
POCL6 = Runtime("pocl6", "PoCL 6.0", "/" / VENDORS / "pocl.icd", ".spv", "libpocl.so.2.13",
                release="trixie")
POCL7 = Runtime("pocl7", "PoCL 7.1", DOWNLOADS / "pocl7" / VENDORS / "pocl.icd", ".spv")
INTEL = Runtime("intel", "Intel", DOWNLOADS / "intel" / VENDORS / "intel-ocl-cpu.icd", ".spv")
RUSTICL26 = Runtime("rusticl26", "Rusticl 26.2",
                    DOWNLOADS / "rusticl26" / LIBRARIES / "libRusticlOpenCL.so.1", ".spv",
                    start=DOWNLOADS / "rusticl26/bin/start")
RUSTICL22 = Runtime("rusticl22", "Rusticl 22.3", "/" / VENDORS / "rusticl.icd", release="bookworm")
BENCHED_RUNTIMES = [POCL3, POCL7, INTEL]
CPU_RUNTIMES = [*BENCHED_RUNTIMES, POCL6, RUSTICL26]


def installed(runtimes: list[Runtime]) -> list[Runtime]:
    """Those that are there, of the ones that $CLPIPE_RUNTIMES names and this system can have."""
    chosen = os.environ.get("CLPIPE_RUNTIMES")
    release = platform.freedesktop_os_release().get("VERSION_CODENAME")
    found = []
    for runtime in runtimes:
        if chosen and runtime.name not in chosen.split():
            continue
        if runtime.release and runtime.release != release:
            print(f"SKIP: {runtime.title} comes only with Debian {runtime.release}")
        elif is_there(runtime.title, runtime.icd, runtime.is_installed()):
            found.append(runtime)
    return found


@dataclass(frozen=True)
class GpuDriver:
    """A vendor's driver that builds and loads for a GPU that is not there, and launches nothing."""
    name: str  # of its folder, and of the feature that lit tests require
    title: str

    @property
    def start(self) -> Path:
        return DOWNLOADS / self.name / "bin/start"

    def is_there(self) -> bool:
        return is_there(self.title, self.start)


class IntelDriver(GpuDriver):
    @property
    def ocloc(self) -> Path:
        return DOWNLOADS / self.name / "tools/ocloc"

    def variables(self, gpu: str) -> dict[str, str]:
        """With these it poses as that GPU, and leaves a trace file in the current folder."""
        variables = {
            "OCL_ICD_VENDORS": str(DOWNLOADS / self.name / LIBRARIES / "intel-opencl/libigdrcl.so"),
            "NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1", "ProductFamilyOverride": gpu}
        if self is INTEL_GPU26:  # which must be told of slices, sub-slices and execution units
            shape = "1x6x16" if gpu in ("tgl", "tgllp", "dg1") else "2x4x16"
            variables.update(UseAubStream="0", HardwareInfoOverride=shape)
        return variables


class RocmDriver(GpuDriver):
    def variables(self) -> dict[str, str]:
        return {"OCL_ICD_VENDORS": str(DOWNLOADS / self.name / VENDORS)}


INTEL_GPU22 = IntelDriver("neo22", "Intel's GPU driver 22.43")
INTEL_GPU26 = IntelDriver("neo26", "Intel's GPU driver 26.27")
ROCM5 = RocmDriver("rocm5", "ROCm 5.7")
ROCM6 = RocmDriver("rocm6", "ROCm 6.4")


def rocm_flags() -> list[str] | None:
    """What lets this build compile for AMD's GPUs, or None. LLVM 22 gets newer device libraries
    than Debian 12 has, which know more GPUs."""
    version = subprocess.run([CLPIPE, "--version"], capture_output=True, text=True).stdout
    newer = DOWNLOADS / "rocm-libs"
    takes_newer = "Clang 22" in version and newer.exists() and not IS_RELEASE
    flags = [f"--rocm-path={newer}"] if takes_newer else []
    offers = subprocess.run([CLPIPE, "targets", *flags], capture_output=True, text=True).stdout
    if "ready: AMD code object" in offers:
        return flags
    if os.environ.get("CI") and "Clang" in version:
        raise SystemExit(f"CI must build for AMD's GPUs:\n{offers}")
    return None
