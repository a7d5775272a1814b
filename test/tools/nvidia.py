"""nvidia.py pack FOLDER ARCH | run FOLDER [values|starts|speed|maths|piglit|features]...

`pack` needs the build that scripts/test leaves, and ptxas. It writes bundles and the programs that
need no LLVM into FOLDER. `run` needs only that folder and an NVIDIA GPU.
"""

import os
import re
import shutil
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

import corpora
import nvidia_features
import nvidia_maths
import piglit
from runtimes import BUILD, CLPIPE, DOWNLOADS, HOSTS, POCL3, ROOT
from suite import Word, check_all, finish, run

RANGES = [
    ["--global=96", "--local=32", "--offset=1000"],
    ["--global=16,6,4", "--local=4,3,2", "--offset=5,70,900"],
    ["--global=2,400000", "--local=2,2", "--offset=1,7"],
    ["--global=1,2,400000", "--local=1,1,2", "--offset=0,3,9"],
    ["--global=1,70000,4", "--local=1,1,2"],
]
FORMS = ["ptx", "cubin"]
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
    # piglit passes the device's version of OpenCL C, which is 1.2 for both NVIDIA and PoCL.
    with tempfile.TemporaryDirectory() as captured:
        for test in tests:  # with no bundles, each build fails as soon as it is captured
            piglit.results(POCL3.env(), CLPIPE, "exec", f"--capture={captured}", "--strict",
                           f"--bundles={captured}", "--", piglit.TESTER, test)
        done = run(CLPIPE, "--strict", "--profile=portable", f"--arch={arch}", captured,
                   f"--out-dir={folder}/piglit", limit=3600)
        (folder / "piglit.log").write_text(done.stderr)


def pack(folder: Path, arch: str) -> None:
    for part in ["bin", "lib", "test/bin"]:
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(BUILD / part, folder / part, symlinks=True)
    for part in ["kernels", "test/cases", "test/data"]:
        shutil.copytree(ROOT / part, folder / "source", dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("enqueue.cl", "format*"))
    sources = sorted((folder / "source").glob("*.cl"))
    for form in FORMS:
        must(CLPIPE, "--strict", "-w", "--bundle", f"--emit={form}", f"--arch={arch}",
             f"--out-dir={folder / form}", *sources)
    nvidia_maths.write_sources(folder)
    must(CLPIPE, "--strict", "--emit=ptx", f"--arch={arch}", f"--out-dir={folder}",
         folder / "maths_loops.cl", folder / "maths_exact.cl")
    nvidia_features.pack(folder, arch)
    if corpora.PIGLIT.exists() and not (folder / "piglit").exists():
        pack_piglit(folder, arch)


def same_everywhere(check: Check) -> Iterator[tuple[str, str]]:
    """The command prints the same from each bundle as from the driver's own build."""
    name, before, after = check
    outputs = []
    for path in [f"source/{name}.cl", *(f"{form}/{name}.clb" for form in FORMS)]:
        done = run(*before, path, *after, cwd=BUILD)
        lines = done.stdout.replace(path, "").replace("arg1", "out ").splitlines()
        outputs.append([line for line in lines if not line.startswith(("load ", "launch "))]
                       if not done.returncode else [path, done.stderr])
    same = outputs.count(outputs[0]) == len(outputs)
    yield ("passed", "") if same else ("failed", f"{name} {after}: {outputs}")


def prints(form: str) -> Iterator[tuple[str, str]]:
    """NVIDIA's own build drops the text after a vector, so this holds to the specification."""
    text = must(CLPIPE, "run", BUILD / form / "printf.clb", "k", "--global=1", "--repeat=0",
                "out:uint:1=9")
    right = "-7  1.50 text c 1099511627776 0xff -3 100%\n1,-2,3,4 0.5,2.0 200,1 -1,5\nplain\n"
    yield ("passed", "") if right in text and " 0 (1 uint" in text else ("failed", text)


def names_in(folder: str) -> list[str]:
    return sorted(path.stem for path in (ROOT / folder).glob("*.cl"))


def values() -> None:
    launch: list[Word] = ["k", "--repeat=0", "out:uint:800000"]
    checks: list[Check] = [("images", [HOSTS / "images"], [])]
    for name in names_in("kernels"):
        checks.append((name, [HOSTS / "references", "test", name], []))
    for name in names_in("test/cases"):
        checks.append((name, [HOSTS / "checksums"], []))
    checks.append(("accumulators", [HOSTS / "checksums"], []))
    for sizes in RANGES:
        checks.append(("work_items", [CLPIPE, "run"], [*launch, *sizes]))
    check_all("values from PTX and cubins", same_everywhere, checks)
    check_all("printf", prints, FORMS)


def starts() -> None:
    def seconds(name: str) -> list[float]:
        paths = [f"source/{name}.cl", f"ptx/{name}.clb", f"cubin/{name}.clb"]
        return [float(must(HOSTS / "checksums", "--time", BUILD / path).split()[-1])
                for path in paths]

    # Of the others, one has printf and so no cubin, and one spends its time making images.
    small = set(names_in("test/cases")) - {"unroll_nest", "ptx_missing_builtins", "image_select"}
    medians = [statistics.median(column) for column in zip(*(seconds(name) for name in small))]
    print("\n| time to first result | source | PTX | cubin | source over cubin |")
    print("|---" * 5 + "|")
    for title, times in [(f"median of {len(small)} small cases", medians),
                         ("unroll_nest.cl", seconds("unroll_nest"))]:
        print(f"| {title} | " + " | ".join(f"{t * 1e3:.1f} ms" for t in times)
              + f" | {times[0] / times[2]:.0f}x |")


def speed() -> None:
    print("\n| speed over NVIDIA's build | NVIDIA's time | PTX | cubin |\n" + "|---" * 4 + "|")
    table = []
    for name in names_in("kernels"):
        lines = must(HOSTS / "references", "gpu", name, BUILD / f"source/{name}.cl",
                     *(BUILD / f"{form}/{name}.clb" for form in FORMS))
        theirs, *ours = (float(line.split()[-1]) for line in lines.splitlines())
        table.append([theirs / time for time in ours])
        print(f"| {name} | {theirs * 1e3:.3f} ms | {table[-1][0]:.2f} | {table[-1][1]:.2f} |")
    print("| geometric mean | | "
          + " | ".join(f"{statistics.geometric_mean(column):.2f}" for column in zip(*table)) + " |")


def maths() -> None:
    nvidia_maths.values(BUILD / "maths_exact.cl", BUILD / "maths_exact.ptx")
    nvidia_maths.speed(BUILD / "maths_loops.cl", BUILD / "maths_loops.ptx")


def served(env: dict[str, str], test: Path) -> Iterator[tuple[str, str]]:
    ours, output = piglit.results(env, CLPIPE, "exec", "-q", "--strict",
                                  f"--bundles={BUILD}/piglit", "--", piglit.TESTER, test)
    if ours[""] == "pass":
        yield "passed", ""
    else:
        theirs = piglit.results(env, piglit.TESTER, test)[0]
        yield piglit.judge(test.name, "nvidia", ours, output, theirs)


def piglit_tests() -> None:
    check_all("piglit from bundles", partial(served, dict(os.environ)), corpora.piglit_tests())


def main() -> None:
    if sys.argv[1:2] == ["pack"] and len(sys.argv) == 4:
        return pack(Path(sys.argv[2]).resolve(), sys.argv[3])
    if sys.argv[1:2] != ["run"]:
        raise SystemExit(__doc__)
    devices = must(CLPIPE, "devices")
    print(devices)
    if "NVIDIA" not in devices.splitlines()[1]:
        raise SystemExit("the first platform is not NVIDIA's")
    parts = {"values": values, "starts": starts, "speed": speed, "maths": maths,
             "piglit": piglit_tests,
             "features": nvidia_features.features}
    for name in sys.argv[3:] or parts:
        parts[name]()
    finish()


if __name__ == "__main__":
    main()
