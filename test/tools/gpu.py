"""usage: scripts/gpu [PART...] [OPTION...]
       scripts/gpu write FOLDER [OPTION...]
       scripts/gpu pack FOLDER ARCH [PART...] [OPTION...]
       scripts/gpu run FOLDER [PART...]

The parts are values, starts, speed, late, maths, piglit, features and macros. `pack` needs the
build that scripts/test leaves, and the vendor's tools. It writes bundles and the programs that need
no LLVM into FOLDER. `run` needs only that folder and the GPU.

The part exact is that share of values whose right results are known, so that the driver builds no
source. `write` puts its programs into FOLDER/programs, as `pack` does with those that are missing.
They serve any compiler and GPU, and only the random kernels need Intel's CPU runtime.

  --expressions=N   so many random expressions, from --first-seed; the default is 5000
  --kernels=N       so many random kernels; the default is 100
  --stride=N        about every Nth overload of the builtins, or none for 0; the default is 1
  --builtins=REGEX  only the overloads that match, as in 'sub_sat.long4'
  --no-cases        leave out test/cases
  --flag=FLAG       give clpipe this too, such as --rocm-path=DIR
  --opencl-c        pack that form in place of the vendor's, for values, exact, starts and speed

A program may take $HOST_FILE_SECONDS to load and run, or 120.
"""

import argparse
import os
import re
import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

import arch_macros
import corpora
import gpu_exact
import gpu_features
import gpu_late
import gpu_maths
import piglit
from exact_suite import case_checksums
from gpu_vendors import VENDORS, Vendor, choose_driver, through_opencl_c, vendor_of
from runtimes import BUILD, CLPIPE, DOWNLOADS, HOSTS, POCL3, ROOT
from suite import Word, check_all, finish, run, skip

RANGES = [
    ["--global=96", "--local=32", "--offset=1000"],
    ["--global=16,6,4", "--local=4,3,2", "--offset=5,70,900"],
    ["--global=2,400000", "--local=2,2", "--offset=1,7"],
    ["--global=1,2,400000", "--local=1,1,2", "--offset=0,3,9"],
    ["--global=1,70000,4", "--local=1,1,2"],
]
Check = tuple[str, list[Word], list[Word]]  # a program, and the words before and after its path


def must(*words: Word) -> str:
    done = run(*words)
    if done.returncode:
        raise SystemExit(f"{done.args} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def pack_piglit(folder: Path, arch: str) -> None:
    tests = corpora.piglit_tests()
    place = folder / "downloads" / corpora.PIGLIT.relative_to(DOWNLOADS)
    (place / "bin").mkdir(parents=True)
    (place / "lib").mkdir()
    for part in ["tests/cl", "generated_tests/cl"]:
        shutil.copytree(corpora.PIGLIT / part, place / part)
    shutil.copy(piglit.TESTER, place / "bin")
    for name in ["libpiglitutil.so.0", "libpiglitutil_cl.so.0"]:
        shutil.copy(corpora.PIGLIT / "lib" / name, place / "lib")
    needed = must("ldd", corpora.PIGLIT / "lib/libpiglitutil_cl.so.0", piglit.TESTER,
                  corpora.PIGLIT / "lib/libpiglitutil.so.0")
    for library in re.findall(r"/\S+/lib(?:EGL|GLdispatch)\S+", needed):
        shutil.copy(library, place / "lib")  # a headless machine may lack these
    # piglit passes the device's version of OpenCL C, and the capture has PoCL's, 1.2.
    with tempfile.TemporaryDirectory() as captured:
        for test in tests:  # with no bundles, each build fails as soon as it is captured
            piglit.results(POCL3.env(), CLPIPE, "exec", f"--capture={captured}", "--strict",
                           f"--bundles={captured}", "--", piglit.TESTER, test)
        done = run(CLPIPE, "--strict", "--profile=portable", f"--arch={arch}", captured,
                   f"--out-dir={folder}/piglit", limit=3600)
        (folder / "piglit.log").write_text(done.stderr)


def compile_to(folder: Path, flags: list[str], source: Path) -> Iterator[tuple[str, str]]:
    """A GPU may lack what a source needs, such as doubles. `run` then asks its driver."""
    done = run(CLPIPE, "--strict", "-w", *flags, f"--out-dir={folder}", source)
    yield ("refused", f"{source.name}: {done.stderr}") if done.returncode else ("passed", "")


def pack_bundles(folder: Path, vendor: Vendor, arch: str) -> None:
    for part in ["kernels", "test/cases", "test/data"]:
        shutil.copytree(ROOT / part, folder / "source", dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("enqueue.cl", "format*"))
    nest = folder / "source/unroll_nest.cl"
    for form in vendor.forms:
        flags = ["--bundle", f"--emit={form}", f"--arch={arch}"]
        sources = sorted((folder / "source").glob("*.cl"))
        if form == "opencl-c":  # only a limit spares the driver's compiler the work
            sources.remove(nest)
            limited = [*flags, "--unroll-threshold=200"]
            check_all("the unroll nest", partial(compile_to, folder / form, limited), [nest])
        check_all(f"bundles of {form}", partial(compile_to, folder / form, flags), sources)


def pack(folder: Path, arch: str, parts: list[str], options: argparse.Namespace) -> None:
    vendor = through_opencl_c(vendor_of(arch)) if options.opencl_c else vendor_of(arch)
    for part in ["bin", "lib", "test/bin"]:
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(BUILD / part, folder / part, symlinks=True)
    (folder / "arch").write_text(arch)
    (folder / "form").write_text(vendor.own_form)
    if not set(parts) <= {"exact", "late", "macros"}:
        pack_bundles(folder, vendor, arch)
    if "exact" in parts:
        gpu_exact.pack(folder, vendor, arch, options)
    if "late" in parts:
        gpu_late.pack(folder, vendor, arch)
    if "maths" in parts:
        gpu_maths.write_sources(folder)
        check_all("maths", partial(compile_to, folder / "maths",
                                   [f"--emit={vendor.own_form}", f"--arch={arch}"]),
                  sorted(folder.glob("maths_*.cl")))
    if "features" in parts:
        gpu_features.pack(folder, arch)
    if "macros" in parts:
        arch_macros.pack(folder, arch, options.flag)
    if "piglit" in parts and corpora.PIGLIT.exists() and not (folder / "piglit").exists():
        pack_piglit(folder, arch)


def paths_of(vendor: Vendor, name: str) -> list[str]:
    return [f"source/{name}.cl", *(f"{form}/{name}.clb" for form in vendor.forms)]


def print_heading(*columns: str) -> None:
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def same_everywhere(vendor: Vendor, check: Check) -> Iterator[tuple[str, str]]:
    """The command prints the same from each bundle as from the driver's own build."""
    name, before, after = check
    outputs: list[list[str]] = []
    for path in paths_of(vendor, name):
        done = run(*before, path, *after, cwd=BUILD)
        if done.returncode and not outputs:
            yield "fails from source", f"{name}: {done.stderr}"
            return
        lines = done.stdout.replace(path, "").replace("arg1", "out ").splitlines()
        outputs.append([line for line in lines if not line.startswith(("load ", "launch "))]
                       if not done.returncode else [path, done.stderr])
    same = outputs.count(outputs[0]) == len(outputs)
    yield ("passed", "") if same else ("failed", f"{name} {after}: {outputs}")


def prints(form: str) -> Iterator[tuple[str, str]]:
    """NVIDIA's own build drops the text after a vector, so this holds to the specification."""
    done = run(CLPIPE, "run", BUILD / form / "printf.clb", "k", "--global=1", "--repeat=0",
               "out:uint:1=9")
    text = done.stdout + done.stderr
    right = "-7  1.50 text c 1099511627776 0xff -3 100%\n1,-2,3,4 0.5,2.0 200,1 -1,5\nplain\n"
    yield ("passed", "") if right in text and " 0 (1 uint" in text else ("failed", text)


def takes_arguments(form: str) -> Iterator[tuple[str, str]]:
    """NVIDIA's own build loses a union's padding, so this too holds to the specification."""
    structs = [f"struct:uint[{n}]={','.join(map(str, range(1, n + 1)))}" for n in (4, 4, 6, 3)]
    done = run(CLPIPE, "run", BUILD / form / "arguments.clb", "k", "--global=1", "--repeat=0",
               "--print=16", "out:uint:16", "uchar2=1,2", *structs)
    right = " 101 102 103 104 101 102 103 104 103 104 105 106 1 3 3 21 "
    yield ("passed", "") if right in done.stdout else ("failed", done.stdout + done.stderr)


def gives_checksum(case: tuple[Path, str]) -> Iterator[tuple[str, str]]:
    bundle, checksum = case
    done = run(HOSTS / "checksums", bundle)
    is_right = f"{bundle} k {checksum}" in done.stdout.splitlines()
    yield ("passed", "") if is_right else ("failed", f"{bundle}: {done.stdout}{done.stderr}")


def cases_in_other_forms(vendor: Vendor) -> None:
    """The part exact has the vendor's own form. The driver's build of a case may be wrong."""
    for form in set(vendor.forms) - {vendor.own_form}:
        check_all(f"cases from {form}", gives_checksum,
                  [(BUILD / form / f"{name}.clb", checksum)
                   for name, checksum in case_checksums().items()])


def names_in(folder: str) -> list[str]:
    return sorted(path.stem for path in (ROOT / folder).glob("*.cl"))


def values(vendor: Vendor) -> None:
    launch: list[Word] = ["k", "--repeat=0", "out:uint:800000"]
    checks: list[Check] = [("images", [HOSTS / "images"], [])]
    for name in names_in("kernels"):
        checks.append((name, [HOSTS / "references", "test", name], []))
    for name in sorted(set(names_in("test/cases")) - set(case_checksums())):
        checks.append((name, [HOSTS / "checksums"], []))
    for name in ["accumulators", "shapes"]:
        checks.append((name, [HOSTS / "checksums"], []))
    for sizes in RANGES:
        checks.append(("work_items", [CLPIPE, "run"], [*launch, *sizes]))
    check_all(f"values from {' and '.join(vendor.forms)}", partial(same_everywhere, vendor), checks)
    cases_in_other_forms(vendor)
    check_all("printf", prints, vendor.forms)
    check_all("structs as arguments", takes_arguments, vendor.forms)


def packed(vendor: Vendor, names: list[str]) -> list[str]:
    """Those that every form could hold. `values` tells of the others."""
    return [name for name in names
            if all((BUILD / path).exists() for path in paths_of(vendor, name))]


def starts(vendor: Vendor) -> None:
    def seconds(name: str) -> list[float]:
        return [float(must(HOSTS / "checksums", "--time", BUILD / path).split()[-1])
                for path in paths_of(vendor, name)]

    # Of the others, one has printf and so no cubin, and one spends its time making images.
    others = {"unroll_nest", "ptx_missing_builtins", "image_select"}
    small = packed(vendor, sorted(set(names_in("test/cases")) - others))
    medians = [statistics.median(column) for column in zip(*(seconds(name) for name in small))]
    print_heading("time to first result", "source", *vendor.forms,
                  f"source over {vendor.forms[-1]}")
    for title, times in [(f"median of {len(small)} small cases", medians),
                         ("unroll_nest.cl", seconds("unroll_nest"))]:
        print(f"| {title} | " + " | ".join(f"{t * 1e3:.1f} ms" for t in times)
              + f" | {times[0] / times[-1]:.0f}x |")


def speed(vendor: Vendor) -> None:
    print_heading(f"speed over {vendor.title}'s build", f"{vendor.title}'s time", *vendor.forms)
    table = []
    for name in packed(vendor, names_in("kernels")):
        lines = must(HOSTS / "references", "gpu", name,
                     *(BUILD / path for path in paths_of(vendor, name)))
        theirs, *ours = (float(line.split()[-1]) for line in lines.splitlines())
        table.append([theirs / time for time in ours])
        print(f"| {name} | {theirs * 1e3:.3f} ms | "
              + " | ".join(f"{ratio:.2f}" for ratio in table[-1]) + " |")
    print("| geometric mean | | "
          + " | ".join(f"{statistics.geometric_mean(column):.2f}" for column in zip(*table)) + " |")


def maths(vendor: Vendor) -> None:
    for name, check in [("maths_exact", gpu_maths.values), ("maths_loops", gpu_maths.speed)]:
        binary = next(BUILD.glob(f"maths/{name}.*"), None)
        if binary:
            check(BUILD / f"{name}.cl", binary)
        else:
            skip(f"{name}.cl was not compiled for {vendor.title}'s GPU")


def served(vendor: Vendor, env: dict[str, str], test: Path) -> Iterator[tuple[str, str]]:
    ours, output = piglit.results(env, CLPIPE, "exec", "-q", "--strict",
                                  f"--bundles={BUILD}/piglit", "--", piglit.TESTER, test)
    if ours[""] == "pass":
        yield "passed", ""
    else:
        theirs = piglit.results(env, piglit.TESTER, test)[0]
        yield piglit.judge(test.name, vendor.title.lower(), ours, output, theirs)


def piglit_tests(vendor: Vendor) -> None:
    if not (BUILD / "piglit").exists():
        return skip("piglit was not packed; scripts/test downloads it")
    check_all("piglit from bundles", partial(served, vendor, dict(os.environ)),
              corpora.piglit_tests())


PARTS = {"values": values, "exact": gpu_exact.exact, "starts": starts, "speed": speed,
         "late": gpu_late.late, "maths": maths, "piglit": piglit_tests,
         "features": gpu_features.features, "macros": arch_macros.macros}


def parts_of(words: list[str], as_opencl_c: bool) -> list[str]:
    known = ["values", "exact", "starts", "speed"] if as_opencl_c else list(PARTS)
    if not set(words) <= set(known):
        raise SystemExit(__doc__)
    if "values" in words and "exact" not in words:
        return [*words, "exact"]
    return words or known


def run_parts(words: list[str]) -> None:
    if not (BUILD / "arch").exists():
        raise SystemExit(f"{BUILD} was not written by 'scripts/gpu pack'")
    vendor = vendor_of((BUILD / "arch").read_text())
    as_opencl_c = (BUILD / "form").read_text() == "opencl-c"
    parts = parts_of(words, as_opencl_c)
    if as_opencl_c:
        vendor = through_opencl_c(vendor)
    choose_driver([vendor])
    print(must(CLPIPE, "devices"))
    for name in parts:
        PARTS[name](vendor)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__.removeprefix("usage: "))
    parser.add_argument("words", nargs="*")
    gpu_exact.add_options(parser)
    options = parser.parse_intermixed_args()
    step, *words = options.words or [""]
    if step == "parts":  # this step and the next are the script's own
        parts_of(words, options.opencl_c)
    elif step == "arch":
        print(choose_driver(VENDORS))
    elif step == "write" and len(words) == 1:
        print(f"{len(gpu_exact.write(Path(words[0]), options))} programs with known values")
        finish()
    elif step == "pack" and len(words) >= 2:
        pack(Path(words[0]).resolve(), words[1], parts_of(words[2:], options.opencl_c), options)
        finish()
    elif step == "run" and words:
        run_parts(words[1:])
        finish()
    else:
        raise SystemExit(__doc__)


if __name__ == "__main__":
    main()
