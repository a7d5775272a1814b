"""Real applications under the layer, and what tuning gains."""

import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from caching import fresh
from compiling import KERNELS
from measure import heading, must, row, span
from runtimes import BUILD, CLPIPE, DOWNLOADS, HOSTS, INTEL, POCL3, ROOT, Runtime, installed
from suite import Word

# PyOpenCL 2022 does not run on Intel's runtime, and darktable asks for every binary, which takes
# PoCL many minutes. Both are so without the layer too.
APPLICATIONS: list[tuple[str, list[Word], list[Runtime]]] = [
    ("PyOpenCL", ["/usr/bin/python3", ROOT / "test/data/pyopencl_app.py"], [POCL3]),
    ("CLBlast's AXPY test", ["clblast_test_xaxpy", "-q"], [POCL3, INTEL]),
    ("darktable-cltest", ["darktable-cltest"], [INTEL]),
]


def application_env(runtime: Runtime, name: str) -> dict[str, str]:
    """A C++ program must have the newer libstdc++ that Intel's runtime needs."""
    preload = str(DOWNLOADS / "intel/lib/libstdc++.so.6") if runtime is INTEL else ""
    return fresh(runtime, name, PYOPENCL_NO_CACHE="1", LD_PRELOAD=preload,
                 SPY_TIMES=str(Path("times").resolve()))


def start(command: list[Word], env: dict[str, str]) -> tuple[float, float]:
    """Seconds for the whole run, and inside clBuildProgram, with no cache of its own."""
    shutil.rmtree("home/cache", ignore_errors=True)
    os.makedirs("home/cache")
    Path("times").write_text("")
    home = str(Path("home").resolve())
    begin = time.perf_counter()
    must(*command, env={**env, "HOME": home, "XDG_CACHE_HOME": f"{home}/cache"})
    return time.perf_counter() - begin, sum(map(float, Path("times").read_text().split()))


def layer() -> None:
    heading("Applications: the whole run, and in brackets the time spent building", "application",
            "runtime", "start", "plain", "with the cache", "with `--flags=-O2`")
    # The spy lies above clpipe's layer, so that is set by its variables and not by `clpipe exec`.
    spy = f"{HOSTS}/libspy.so"
    both = f"{BUILD}/lib/libclpipe-layer.so:{spy}"
    modes = [{"OPENCL_LAYERS": spy}, {"OPENCL_LAYERS": both},
             {"OPENCL_LAYERS": both, "CLPIPE_FLAGS": "-O2"}]
    for title, command, runtimes in APPLICATIONS:
        if not shutil.which(command[0]):
            print(f"SKIP: {command[0]} is not installed; scripts/test --full installs it")
            continue
        for runtime in installed(runtimes):
            if "darktable" in title:
                start(["bash", "-c", 'source "$0"; let_darktable_use_cpu',
                       ROOT / "test/tools/helpers.sh"], application_env(runtime, "setup"))
            runs = [(command, {**application_env(runtime, f"cache{i}"), **mode})
                    for i, mode in enumerate(modes)]
            cold = [start(*run) for run in runs]
            samples = [[start(*run) for run in runs]
                       for _ in range(1 if cold[0][0] > 10 else 3)]
            warm = [sorted(column)[len(column) // 2] for column in zip(*samples)]
            for name, times in [("cold", cold), ("warm", warm)]:
                row(title, runtime.title, name,
                    *(f"{span(whole)} ({span(building)})" for whole, building in times))


def until_self_test(prefix: list[Word], env: dict[str, str]) -> float:
    """Seconds until hashcat has passed its self-test, with no cache of its own."""
    shutil.rmtree("home", ignore_errors=True)
    os.makedirs("home")
    home = str(Path("home").resolve())
    Path("words").write_text("word\n")
    command = [*prefix, "hashcat", "--hash-type=900", "-O", "-D1", "--force", "--hwmon-disable",
               "--attack-mode=1", "--backend-vector-width=1", "-n1", "-u1",
               "0" * 32, "words", "words"]
    begin, seconds = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env={
            **env, "HOME": home, "XDG_CACHE_HOME": home, "XDG_DATA_HOME": home}) as process:
        assert process.stdout
        seen = b""
        while more := os.read(process.stdout.fileno(), 4096):
            seen += more
            if not seconds and b"Finished self-test" in seen:
                seconds = time.perf_counter() - begin
    if not seconds or b"Exhausted" not in seen:
        raise SystemExit(f"hashcat failed:\n{seen.decode()}")
    return seconds


def hashcat() -> None:
    if not shutil.which("hashcat"):
        print("SKIP: hashcat is not installed; scripts/test --full installs it")
        return
    heading("hashcat, to the end of its self-test", "runtime", "plain", "first under `exec`",
            "over plain", "second", "sooner than plain")
    for runtime in installed([INTEL]):
        layered: list[Word] = [CLPIPE, "exec", "--quiet", "--"]
        prefixes: list[list[Word]] = [[], layered, layered]
        samples = []
        for _ in range(3):
            env = application_env(runtime, "cache")
            samples.append([until_self_test(each, env) for each in prefixes])
        plain, first, second = (statistics.median(times) for times in zip(*samples))
        row(runtime.title, span(plain), span(first), f"{first / plain:.2f}x", span(second),
            f"{plain / second:.1f}x")


def tuned(runtime: Runtime, source: Path, words: list[str]) -> float:
    Path("best.json").unlink(missing_ok=True)
    must(CLPIPE, "tune", source, *words, f"--budget={os.environ.get('BENCH_BUDGET', 5)}",
         env=runtime.env(POCL_KERNEL_CACHE="1"))
    return float(json.loads(Path("best.json").read_text())["best"]["speed_over_driver"])


def tuning() -> None:
    runtimes = installed([POCL3, INTEL])
    heading("Tuned speed over the driver's own build", "kernel",
            *(f"{r.title}, {what}" for r in runtimes for what in ("pipeline", "with sizes")))
    table = []
    for source in KERNELS:
        line = re.findall(r"clpipe run \S+ (.*?)\n\n", source.read_text(), flags=re.DOTALL)[0]
        words = shlex.split(line.replace("\\\n//", ""))
        free = [word for word in words if not word.startswith("--local")]
        if "TILE" in source.read_text():
            free.append("--vary=TILE=16,8,32")
        if any(word.startswith("local:") for word in words):
            free = words  # its buffers are sized for one group size
        if free == words and not any(word.startswith("--local") for word in words):
            words = [*words, "--local=16,16" if "," in words[1] else "--local=64"]
        table.append([tuned(runtime, source, each)
                      for runtime in runtimes for each in (words, free)])
        row(source.stem, *(f"{ratio:.2f}" for ratio in table[-1]))
    row("geometric mean", *(f"{statistics.geometric_mean(column):.2f}" for column in zip(*table)))
