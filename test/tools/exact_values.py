"""exact_values.py [OPTION...]

Holds random integer expressions and a sweep of the builtins against the values that Python
computes, on each CPU runtime, at -O0 and -O2. $CLPIPE_RUNTIMES names the runtimes.

  --expressions=N   so many, from --first-seed
  --stride=N        about every Nth overload of the builtins, or none for 0
  --builtins=REGEX  only the overloads that match, as in 'sub_sat.long4'
  --source          let the driver build the source, to see whose fault a difference is
  --keep=FOLDER     leave the programs there, and use those that it has
"""

import argparse
import tempfile
from pathlib import Path

import exact_suite
from exact_runs import (Build, Device, at_each_level, compile_one, in_processes, missing_features,
                        report, run_all)
from runtimes import BUILD, CLPIPE, HOSTS, Runtime
from suite import FULL, finish, usable_runtimes


def builds_for(runtime: Runtime, stems: list[Path], folder: Path, is_source: bool) -> list[Build]:
    if is_source:
        return [Build(stem, folder / f"{stem.name}.cl") for stem in stems]
    return at_each_level(stems, folder, runtime.ending)


def check(options: argparse.Namespace, folder: Path) -> None:
    programs = [*exact_suite.expressions(options), *exact_suite.builtins(options)]
    stems = exact_suite.write(folder / "programs", programs)
    compiled: set[Build] = set()
    for runtime in usable_runtimes():
        builds = builds_for(runtime, stems, folder / "compiled", options.source)
        in_processes(compile_one, [build for build in builds if build not in compiled])
        compiled.update(builds)
        lacks = missing_features(runtime.host(CLPIPE), runtime.env())
        device = Device(runtime.host(HOSTS / "outputs"), runtime.env(), lacks)
        report(f"on {runtime.title}", device, run_all(device, builds),
               (options.keep or BUILD / "test") / f"exact_failures_{runtime.name}.txt")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    exact_suite.add_options(parser, expressions=5000 if FULL else 100, stride=1 if FULL else 150)
    parser.add_argument("--source", action="store_true")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        check(options, options.keep or Path(scratch))
    finish()


if __name__ == "__main__":
    main()
