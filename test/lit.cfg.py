"""Black-box tests. Each starts in an empty folder, with the built programs on PATH."""

import os
import shlex
import shutil
import sys

config = globals()["config"]
here = os.path.dirname(__file__)
os.environ["CLPIPE_BUILD"] = config.build
sys.path.insert(0, os.path.join(here, "tools"))
runtimes = __import__("runtimes")

config.name = "clpipe"
config.suffixes = [".cl", ".ll", ".test"]
config.excludes = ["bench", "cases", "data"]
config.test_source_root = here
config.test_exec_root = os.path.join(config.build, "test", "lit")
config.test_format = __import__("strict_format").StrictShell()
hosts = globals()["lit_config"].params.get("hosts", str(runtimes.HOSTS))
config.environment["faults"] = str(runtimes.HOSTS / "libfaults.so")
config.environment["spy"] = str(runtimes.HOSTS / "libspy.so")
config.substitutions.append(
    ("%use_mock", "export OCL_ICD_VENDORS=" + shlex.quote(str(runtimes.HOSTS / "libmock.so"))))
# Drivers leak, and load libraries in a way that the last two checks object to.
config.environment["ASAN_OPTIONS"] = (
    "detect_leaks=0:alloc_dealloc_mismatch=0:verify_asan_link_order=0")
config.environment["PATH"] = os.pathsep.join([
    str(runtimes.CLPIPE.parent), hosts, os.environ["PATH"], config.llvm_bin])
config.environment["lit"] = os.path.abspath(sys.argv[0])
config.environment["CLPIPE_BUILD"] = config.build
config.environment["CLPIPE_DOWNLOADS"] = str(runtimes.DOWNLOADS)

for runtime in runtimes.installed(runtimes.CPU_RUNTIMES + [runtimes.RUSTICL]):
    config.available_features.add(runtime.name)
    words = [f"{name}={shlex.quote(value)}" for name, value in runtime.variables().items()]
    config.substitutions.append(("%use_" + runtime.name, "export " + " ".join(words)))
if runtimes.has_ocloc():
    config.available_features.add("ocloc")
    config.environment["ocloc"] = str(runtimes.OCLOC)
    words = [shlex.quote("=".join(pair)) for pair in runtimes.intel_gpu_variables().items()]
    config.substitutions.append(("%use_gpu_driver", "export " + " ".join(words)))
rocm_flags = runtimes.rocm_flags()
if rocm_flags is not None:
    config.available_features.add("rocm-libraries")
    config.environment["rocm"] = " ".join(rocm_flags)
if runtimes.ROCM.exists():
    config.available_features.add("rocm")
    config.environment["with_rocm"] = str(runtimes.ROCM)
for package in ["pyopencl", "pyFAI", "pip"]:
    if os.path.exists(f"/usr/lib/python3/dist-packages/{package}"):
        config.available_features.add(package)
if os.environ.get("CLPIPE_FULL"):
    config.available_features.add("full")
    config.environment["CLPIPE_FULL"] = "1"
for program in ["oclgrind", "ptxas", "cpack", "darktable-cltest", "clblast_test_xgemm",
                "wine", "x86_64-w64-mingw32-gcc"]:
    if shutil.which(program):
        config.available_features.add(program)
# A script that stands for ptxas leads to no toolkit.
toolkit = os.path.dirname(os.path.dirname(os.path.realpath(shutil.which("ptxas") or "/")))
if any(os.path.isdir(os.path.join(toolkit, place, "libdevice"))
       for place in ["nvvm", "lib/nvidia-cuda-toolkit"]):
    config.available_features.add("libdevice")
config.available_features.add(f"llvm{config.llvm_major}")
config.available_features.add(config.spirv_writer)
config.substitutions += [
    ("%root", str(runtimes.ROOT)),
    ("%build", config.build),
    ("%kernels", str(runtimes.ROOT / "kernels")),
    ("%cases", os.path.join(here, "cases")),
    ("%llvm", config.llvm_bin),
]
