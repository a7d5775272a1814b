"""Runs the named benchmarks, or all, in a temporary folder. docs/benchmarks.md has the results."""

import os
import sys
import tempfile

import applications
import caching
import compiling
import intel_gpu
import loading
import mends
import options
import rocm
import running
import shipping
import specialising
import writing

BENCHMARKS = [compiling.small, compiling.large, compiling.growth, compiling.variants,
              compiling.matrix, compiling.release,
              options.defines, running.unrolling, running.speed,
              running.opencl_c_unrolling, running.opencl_c_speed,
              writing.forms, writing.form_growth,
              caching.starts, caching.many_kernels, caching.cached_speed,
              caching.headers, loading.variant_loads,
              intel_gpu.intel_loads, applications.layer,
              applications.hashcat, applications.tuning, specialising.tuned_applications,
              specialising.dense_and_stencil,
              specialising.launch_costs, shipping.python_loads, shipping.late_constants,
              rocm.amd_loads, rocm.amd_builds, mends.mends]


def main() -> None:
    known = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    if not set(sys.argv[1:]) <= set(known):
        raise SystemExit(f"usage: scripts/bench [{'|'.join(known)}]...")
    for name in sys.argv[1:] or known:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            known[name]()


if __name__ == "__main__":
    main()
