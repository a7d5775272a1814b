"""exact_values.py [OPTION...]

Holds random integer expressions and a sweep of the builtins against the values that Python
computes, on each CPU runtime, at -O0 and -O2. $CLPIPE_RUNTIMES names the runtimes.

  --expressions=N   so many, from --first-seed
  --stride=N        about every Nth overload of the builtins, or none for 0
  --builtins=REGEX  only the overloads that match, as in 'sub_sat.long4'
  --source          let the driver build the source, to see whose fault a difference is. This runs
                    what the driver is known to get wrong too
  --opencl-c        give the driver that form, and not its best
  --keep=FOLDER     leave the programs there, and use those that it has
"""

import argparse
import os
import tempfile
from pathlib import Path

import exact_suite
from exact_programs import index_of
from exact_runs import (Build, Device, at_each_level, compile_one, in_processes, missing_features,
                        report, run_all)
from runtimes import (BUILD, CLPIPE, CPU_RUNTIMES, HOSTS, INTEL, POCL3, POCL6, POCL7, Runtime,
                      installed)
from suite import FULL, finish, skip, usable_runtimes

# What each driver's own builtins get wrong, from source too. The patterns are for an overload's
# title or an expression's text.
SIGNED_24_BITS = {r"(mad|mul)24\(": "the signed mad24 and mul24 must not overflow"}
DRIVER_FAULTS = {
    POCL3: SIGNED_24_BITS,
    POCL6: SIGNED_24_BITS,
    POCL7: SIGNED_24_BITS,
    INTEL: {r"convert_uint\d*_sat(_rtz)?\((float|half)": "convert_uint_sat of NaN is not 0",
            r"shuffle2?\(half": "shuffle of halves is missing",
            r"shuffle\((u?long|double)4,": "shuffle of four 64-bit lanes takes wrong ones"},
}


def write_programs(options: argparse.Namespace, folder: Path, faults: dict[str, str]) -> list[Path]:
    programs = [*exact_suite.expressions(options, list(faults)),
                *exact_suite.builtins(options, list(faults))]
    stems = exact_suite.write(folder, programs)
    wanted = options.expressions + len(exact_suite.chosen_overloads(options))
    left_out = wanted - sum(len(index_of(stem)["checks"]) for stem in stems)
    if left_out:
        skip(f"{left_out} checks, for the driver's faults: {'; '.join(faults.values())}")
    return stems


def check(options: argparse.Namespace, runtime: Runtime, folder: Path) -> None:
    if options.source:
        stems = write_programs(options, folder / "programs", {})
        builds = [Build(stem, folder / "source" / f"{stem.name}.cl") for stem in stems]
    else:
        stems = write_programs(options, folder / runtime.name, DRIVER_FAULTS.get(runtime, {}))
        form = [".clb", "--emit=opencl-c"] if options.opencl_c else [runtime.ending]
        builds = at_each_level(stems, folder / runtime.name / "compiled", *form)
    in_processes(compile_one, builds)
    device = Device(runtime.host(HOSTS / "outputs"), runtime.env(),
                    missing_features(runtime.host(CLPIPE), runtime.env()))
    report(f"on {runtime.title}", device, run_all(device, builds),
           (options.keep or BUILD / "test") / f"exact_failures_{runtime.name}.txt")


def runtimes_for(options: argparse.Namespace) -> list[Runtime]:
    """All get the same OpenCL C, so its sample runs on one, unless some are named."""
    if not options.opencl_c:
        return usable_runtimes()
    return installed(CPU_RUNTIMES if FULL or os.environ.get("CLPIPE_RUNTIMES") else [INTEL])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    exact_suite.add_options(parser, expressions=5000 if FULL else 100, stride=1 if FULL else 150)
    parser.add_argument("--source", action="store_true")
    parser.add_argument("--opencl-c", action="store_true")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for runtime in runtimes_for(options):
            check(options, runtime, options.keep or Path(scratch))
    finish()


if __name__ == "__main__":
    main()
