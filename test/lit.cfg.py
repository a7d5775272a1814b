"""Black-box tests. Each starts in an empty folder, with the built programs on PATH."""

import os
import shlex
import shutil
import sys
from pathlib import Path

config = globals()["config"]
here = os.path.dirname(__file__)
# scripts/sanitize names another build, and a folder for the sanitizers' reports.
params = globals()["lit_config"].params
config.build = params.get("build", config.build)
os.environ["CLPIPE_BUILD"] = config.build
sys.path.insert(0, os.path.join(here, "tools"))
runtimes = __import__("runtimes")

config.name = "clpipe"
config.suffixes = [".cl", ".ll", ".test"]
config.excludes = ["bench", "cases", "data"]
config.test_source_root = here
config.test_exec_root = os.path.join(config.build, "test", "lit")
config.test_format = __import__("strict_format").StrictShell()
hosts = str(runtimes.HOSTS)
config.environment["faults"] = str(runtimes.HOSTS / "libfaults.so")
config.environment["spy"] = str(runtimes.HOSTS / "libspy.so")
config.substitutions.append(
    ("%use_mock", "export OCL_ICD_VENDORS=" + shlex.quote(str(runtimes.HOSTS / "libmock.so"))))
if "reports" in params:
    config.available_features.add("sanitizer")
    # Some tests crash a kernel on purpose, and clpipe must get that signal itself.
    common = (f"log_path={params['reports']}/report:"
              "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allocator_may_return_null=1")
    config.environment["UBSAN_OPTIONS"] = common + ":print_stacktrace=1"
    # Drivers leak, and load libraries in a way that the next two checks object to. LLVM's headers
    # poison memory that its libraries, which are not instrumented, then hand out unmarked.
    config.environment["ASAN_OPTIONS"] = common + (
        ":detect_leaks=0:alloc_dealloc_mismatch=0:verify_asan_link_order=0:allow_user_poisoning=0"
        f":suppressions={here}/data/drivers.asan")
    # TSan cannot see how a driver orders its own threads.
    config.environment["TSAN_OPTIONS"] = common + ":ignore_noninstrumented_modules=1"
config.environment["PATH"] = os.pathsep.join([
    str(runtimes.CLPIPE.parent), hosts, os.environ["PATH"], config.llvm_bin])
config.environment["lit"] = os.path.abspath(sys.argv[0])
config.environment["CLPIPE_BUILD"] = config.build
config.environment["CLPIPE_DOWNLOADS"] = str(runtimes.DOWNLOADS)


def write_starters(name, start):
    """Makes a folder for PATH in which clpipe and the host programs run through `start`.

    A program that its loader starts takes the loader's folder for its own. So the folder has a copy
    of that, and stands beside bin."""
    folder = Path(config.build, "bin-" + name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    loader = shutil.copy(start.parents[1] / runtimes.LIBRARIES / "ld-linux-x86-64.so.2", folder)
    for program in [runtimes.CLPIPE, *Path(hosts).iterdir()]:
        command = shlex.join(["env", f"START_LOADER={loader}", str(start), str(program)])
        (folder / program.name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (folder / program.name).chmod(0o755)
    return folder


def add_driver(name, variables, start=None):
    """Adds the feature NAME, and %use_NAME, which makes that the only platform."""
    if start and "reports" in params:
        return  # a sanitized program does not start on another release's C library
    config.available_features.add(name)
    words = [f"{key}={shlex.quote(value)}" for key, value in variables.items()]
    if start:
        words.append(f'PATH={shlex.quote(str(write_starters(name, start)))}:"$PATH"')
    config.substitutions.append((rf"%use_{name}\b", "export " + " ".join(words)))


for runtime in runtimes.installed(runtimes.CPU_RUNTIMES + [runtimes.RUSTICL22]):
    add_driver(runtime.name, runtime.variables(), runtime.start)
for driver, gpu, ocloc in [(runtimes.INTEL_GPU22, "tgllp", "ocloc22"),
                           (runtimes.INTEL_GPU26, "acm-g10", "ocloc26")]:
    if driver.is_there():
        add_driver(driver.name, driver.variables(gpu), driver.start)
        config.environment[ocloc] = str(driver.ocloc)
for driver in [runtimes.ROCM5, runtimes.ROCM6]:
    if driver.start.exists():
        add_driver(driver.name, driver.variables(), driver.start)
runtimes.is_there("a current spirv-val", runtimes.SPIRV_VAL)
runtimes.is_there("ptxas", runtimes.PTXAS)
rocm_flags = runtimes.rocm_flags()
if rocm_flags is not None:
    config.available_features.add("rocm-libraries")
    config.environment["rocm"] = " ".join(rocm_flags)
for package in ["pyopencl", "pyFAI", "pip"]:
    if os.path.exists(f"/usr/lib/python3/dist-packages/{package}"):
        config.available_features.add(package)
if os.environ.get("CLPIPE_FULL"):
    config.available_features.add("full")
    config.environment["CLPIPE_FULL"] = "1"
for program in ["oclgrind", "ptxas", "cpack", "darktable-cltest", "clblast_test_xgemm",
                "wine", "x86_64-w64-mingw32-gcc", "musl-gcc", "aarch64-linux-gnu-gcc",
                "qemu-aarch64"]:
    if shutil.which(program):
        config.available_features.add(program)
runtimes.is_there("Debian's packages for Arm", runtimes.DOWNLOADS / "arm64")
for name in ["arm64", "pocl-arm64", "macos-headers"]:
    if (runtimes.DOWNLOADS / name).exists():
        config.available_features.add(name)
# A script that stands for ptxas leads to no toolkit.
toolkit = os.path.dirname(os.path.dirname(os.path.realpath(shutil.which("ptxas") or "/")))
if any(os.path.isdir(os.path.join(toolkit, place, "libdevice"))
       for place in ["nvvm", "lib/nvidia-cuda-toolkit"]):
    config.available_features.add("libdevice")
# Newer releases of libclc take some of their maths from libdevice.
libclc = Path(config.build, "libexec/clpipe/libclc.bc")
if libclc.exists() and b"__nv_" not in libclc.read_bytes():
    config.available_features.add("whole-libclc")
if runtimes.IS_RELEASE:
    config.available_features.add("release")
config.available_features.add(f"llvm{config.llvm_major}")
config.environment["llvm"] = str(config.llvm_major)
config.environment["opt"] = os.path.join(config.llvm_bin, "opt")
config.available_features.add(config.spirv_writer)
config.substitutions += [
    ("%root", str(runtimes.ROOT)),
    ("%build", config.build),
    ("%kernels", str(runtimes.ROOT / "kernels")),
    ("%cases", os.path.join(here, "cases")),
    ("%llvm", config.llvm_bin),
]
