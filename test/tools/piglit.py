"""piglit.py [api | RUNTIME:LEVEL]... [NAME_PART...]

Runs piglit's program tests through the layer, where a spy makes sure that the driver gets no
source, and its API tests with and without the layer. A program test that does not pass is run again
from source, and counts as a failure only if it does better there.
"""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

from corpora import PIGLIT, piglit_tests
from runtimes import CLPIPE, HOSTS, INTEL, Runtime
from suite import FULL, Word, check_all, finish, run, sample, skip, usable_runtimes

TESTER = PIGLIT / "bin/cl-program-tester"
# What passes from source and cannot pass through clpipe. docs/conformance.md has the causes.
EXCEPTIONS = Path(__file__).with_name("piglit_exceptions.txt")


def results(env: dict[str, str], *command: Word) -> tuple[dict[str, str], str]:
    """The result of each subtest, with that of the whole under "", and the output."""
    env = {**env, "LD_LIBRARY_PATH": f"{PIGLIT}/lib:{env.get('LD_LIBRARY_PATH', '')}",
           "PIGLIT_SOURCE_DIR": str(PIGLIT)}
    done = run(*command, env=env, cwd=PIGLIT, limit=600)
    found = dict(re.findall(r'"subtest": \{"(.*)" : "(\w+)"', done.stdout))
    whole = re.findall(r'"result": "(\w+)"', done.stdout)
    return {**found, "": whole[-1] if whole else "crash"}, done.stdout + done.stderr


def is_exception(place: str, name: str) -> bool:
    return f"{place} {name}" in EXCEPTIONS.read_text().splitlines()


def judge(name: str, place: str, ours: dict[str, str], output: str,
          theirs: dict[str, str]) -> tuple[str, str]:
    worse = [part for part in theirs if theirs[part] == "pass" and ours.get(part) != "pass"]
    if not worse:
        return f"{theirs['']} from source too", ""
    if is_exception(place, name):
        return "known exception", ""
    clues = re.findall(r".*(?:rror|clpipe|spy|Expect|bundle|SPIR).*", output)
    return "failed", f"{place} {name}: {worse[0]}: " + " | ".join(clues[:3])


def through_layer(runtime: Runtime, level: str, test: Path) -> Iterator[tuple[str, str]]:
    ours, output = results(runtime.env(OPENCL_LAYERS=str(HOSTS / "libspy.so")), CLPIPE, "exec",
                           "-q", "--strict", f"--flags={level}", "--", *runtime.host(TESTER), test)
    if "spy: " in output:
        yield "failed", f"{test.name}: the driver got source"
    elif ours[""] == "pass":
        yield "passed", ""
    else:
        theirs = results(runtime.env(), *runtime.host(TESTER), test)[0]
        yield judge(test.name, f"{runtime.name}:{level}", ours, output, theirs)


def same_api(runtime: Runtime, test: Path) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        env = runtime.env(CLPIPE_CACHE="1", CLPIPE_CACHE_DIR=folder)
        command = runtime.host(test)
        plain = results(env, *command)[0]
        cold, warm = (results(env, CLPIPE, "exec", "-q", "--", *command)[0] for _ in range(2))
    if plain == cold == warm:
        yield "passed", ""
    elif is_exception(runtime.name, test.name) and cold == warm == {"": "pass"}:
        yield "known exception", ""
    else:
        yield "failed", f"{test.name}: {plain}, cold {cold}, warm {warm}"


def main() -> None:
    if not TESTER.exists():
        skip(f"{TESTER} is missing; scripts/test downloads it")
        finish()
    chosen = [word for word in sys.argv[1:] if word == "api" or ":" in word]
    parts = [word for word in sys.argv[1:] if word not in chosen]
    tests = [test for test in piglit_tests() if any(part in str(test) for part in parts)]
    api = sorted(PIGLIT.glob("bin/cl-api-*"))
    for runtime in usable_runtimes():
        for level in ["-O2", "-O0", "-O3"] if runtime is INTEL and (FULL or chosen) else ["-O2"]:
            if not chosen or f"{runtime.name}:{level}" in chosen:
                check_all(f"piglit on {runtime.title} at {level}",
                          partial(through_layer, runtime, level),
                          tests or sample(piglit_tests(), 40 if runtime is INTEL else 170))
        if "api" in chosen or (not chosen and (FULL or runtime is INTEL)):
            check_all(f"piglit's API tests on {runtime.title}", partial(same_api, runtime),
                      [test for test in api if FULL or re.search("program|kernel", test.name)])
    finish()


if __name__ == "__main__":
    main()
