"""Loads from Python, and the speed of late constants."""

import re
from pathlib import Path

from applications import application_env
from measure import heading, least, medians, must, row, span
from runtimes import BUILD, CLPIPE, INTEL, POCL3, POCL7, ROOT, installed

PYTHON_LOAD = """
import clpipe, pathlib, pyopencl, sys, time
context = pyopencl.create_some_context(interactive=False)
path = pathlib.Path(sys.argv[1])
start = time.perf_counter()
if path.suffix == ".cl":
    program = pyopencl.Program(context, path.read_text()).build()
else:
    program = clpipe.load(context, path)
program.all_kernels()
print(time.perf_counter() - start)
"""
LOOP = """
kernel void k(global const uint *in, global uint *out)
{
    uint id = get_global_id(0), sum = 0;
    for (uint i = 0; i < N; i++)
        sum += in[id + i] * (i + 1);
    out[id] = sum / N;
}
"""


def python_loads() -> None:
    heading("From Python, in a new process", "runtime", "PyOpenCL's build, with no cache",
            "second `clpipe.load`", "ratio")
    source = ROOT / "kernels/hash.cl"
    must(CLPIPE, source, "-o", "k.clb")
    for runtime in installed([POCL3, POCL7, INTEL]):
        env = {**application_env(runtime, "cache"), "POCL_KERNEL_CACHE": "0",
               "PYTHONPATH": str(ROOT / "runtime/python"),
               "CLPIPE_LIBRARY": str(BUILD / "lib/libclpipe.so.0")}

        def load(path: Path) -> float:
            return float(must("/usr/bin/python3", "-c", PYTHON_LOAD, path, env=env))
        load(Path("k.clb"))
        built, loaded = medians(5, lambda: load(source), lambda: load(Path("k.clb")))
        row(runtime.title, span(built), span(loaded), f"{built / loaded:.0f}x")


def late_constants() -> None:
    bounds = [5, 64, 1000]
    heading("A loop whose bound is late: speed over the same build with -D", "runtime",
            *(f"{bound} rounds" for bound in bounds))
    Path("k.cl").write_text(LOOP)
    must(CLPIPE, "--strict", "--late=N:uint", "--emit=spirv", "k.cl", "-o", "late.clb")
    for runtime in installed([POCL7, INTEL]):
        def kernel_time(file: str, bound: int) -> float:
            items = 2 ** 26 // 2 ** bound.bit_length() // 2
            out = must(CLPIPE, "run", file, "k", f"-DN={bound}", f"--global={items}", "--local=256",
                       "--repeat=31", f"in:uint:{items + bound}=random", f"out:uint:{items}",
                       env=runtime.env())
            return float(re.findall(r"kernel +(\S+) ms", out)[0])
        ratios = []
        for bound in bounds:
            early, late = least(5, lambda: kernel_time("k.cl", bound),
                                lambda: kernel_time("late.clb", bound))
            ratios.append(f"{early / late:.2f}")
        row(runtime.title, *ratios)
