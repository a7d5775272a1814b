"""What tuning gains for whole applications, and what guards and recording cost."""

import os
import re
import shutil
import statistics
from pathlib import Path

from applications import application_env
from gpu_vendors import VENDORS, find_gpu
from measure import heading, least, medians, must, row, span, wall
from runtimes import CLPIPE, HOSTS, INTEL, POCL3, POCL7, ROOT, Runtime, installed
from suite import Word, run

LAUNCHES = HOSTS / "launches"
BUDGET = os.environ.get("BENCH_BUDGET", "30")
SCRIPTS = {
    "product": "floats a 65536\nfloats b 65536\nfloats c 65536\nproduct 256,256/32,8 a b c 256",
    "row_sums": "floats m 4194304\nfloats w 2048\nfloats s 2048\nrow_sums 2048/64 m w s 2048",
    "box": "floats a 1100000\nfloats b 1100000\nbox 1024,1024/16,16 a b 1040 2",
    "transpose": "buffer a 1000000\nbuffer b 1000000\ntranspose 1000000 a b 1000",
    "add": "floats a 4194304\nfloats b 4194304\nadd 4194304 a b",
}
# Kernels whose work-items load the same values: the launch, and its side on a CPU and on a GPU.
SHARING = {
    "product": ("product {side},{side}/32,8 a b c {side}", 256, 2048),
    "covariance": ("covariance {side},{side}/32,8 a b c {side}", 256, 1024),
    "sharpen": ("sharpen {side},{side}/32,8 a b {side}", 1024, 4096),
}


def device_time(command: list[Word], env: dict[str, str], *flags: str) -> float:
    shutil.rmtree("timed", ignore_errors=True)
    done = run(CLPIPE, "exec", "--record=timed", "--record-limit=0", *flags, "--", *command,
               env=env)
    return float(re.findall(r"([\d.]+) ms .* in all", done.stderr)[0]) / 1e3


def tuned_speed(command: list[Word], env: dict[str, str], rounds: int = 7) -> float:
    """Device time without the result over that with it. Where nothing was kept, both are the same
    code, and the ratio is 1 with no runs."""
    shutil.rmtree("tuned", ignore_errors=True)
    if "No kernel was made faster" in must(CLPIPE, "tune", f"--budget={BUDGET}", "--", *command,
                                           env=env):
        return 1
    plain, tuned = medians(rounds, lambda: device_time(command, env),
                           lambda: device_time(command, env, "--bundles=tuned"))
    return plain / tuned


def tuned_applications() -> None:
    runtimes = installed([POCL3, POCL7, INTEL])
    heading("Applications after tuning: speed in device time", "application",
            *(runtime.title for runtime in runtimes))
    commands: dict[str, list[Word]] = {}
    for name, script in SCRIPTS.items():
        Path(name).write_text(script + "\nagain 40\n")
        commands[name] = [LAUNCHES, ROOT / "test/bench/plain.cl", name]
    table = []
    for name, command in commands.items():
        table.append([tuned_speed(command, {**application_env(runtime, "cache"),
                                            "POCL_KERNEL_CACHE": "1"}) for runtime in runtimes])
        row(name, *(f"{ratio:.2f}" for ratio in table[-1]))
    row("geometric mean", *(f"{statistics.geometric_mean(column):.2f}" for column in zip(*table)))


def sharing_speed(name: str, runtime: Runtime) -> float:
    launch, cpu_side, gpu_side = SHARING[name]
    side = gpu_side if runtime.name == "gpu" else cpu_side
    buffers = [f"floats {word} {side * side}" for word in launch.split() if len(word) == 1]
    Path(name).write_text("\n".join([*buffers, launch.format(side=side), "again 40\n"]))
    env = {**application_env(runtime, "cache"), "POCL_KERNEL_CACHE": "1"}
    return tuned_speed([LAUNCHES, ROOT / "test/bench/plain.cl", name], env, rounds=3)


def dense_and_stencil() -> None:
    runtimes = installed([POCL3, POCL7, INTEL])
    gpu = find_gpu(VENDORS)
    if gpu:
        driver, arch = gpu
        runtimes.append(Runtime("gpu", arch, Path(driver)))
    else:
        print("SKIP: no GPU was found")
    heading("Dense and stencil kernels after tuning: speed in device time", "kernel",
            *(runtime.title for runtime in runtimes))
    for name in SHARING:
        row(name, *(f"{sharing_speed(name, runtime):.2f}" for runtime in runtimes))


def enqueue_time(command: list[Word], env: dict[str, str]) -> float:
    return float(re.findall(r"(\S+) s to enqueue", run(*command, env=env).stderr)[0])


def launch_costs() -> None:
    heading("100,000 small launches", "runtime", "to enqueue one", "guarded", "more by",
            "the whole run", "recorded", "ratio")
    memory = "buffer a 8192\nbuffer b 8192\nk 64/8 a b 1\n"
    Path("once").write_text(memory)
    Path("often").write_text(memory + "again 100000\n")
    Path("held").write_text(memory + "held 20000\n")
    slow = ROOT / "test/data/guarded.cl"
    Path("quick.cl").write_text(slow.read_text().replace("i < 2000", "i < 1"))
    for runtime in installed([POCL3, POCL7, INTEL]):
        env = {**application_env(runtime, "cache"), "POCL_KERNEL_CACHE": "1"}
        must(CLPIPE, "tune", "--budget=0", "--", LAUNCHES, slow, "once", env=env)
        quick: list[Word] = ["--", LAUNCHES, "quick.cl", "often"]
        guarded: list[Word] = [CLPIPE, "exec", "--bundles=tuned", "--", LAUNCHES, slow, "held"]
        if "guarded launches 20001" not in run(*guarded, env=env).stderr:
            raise SystemExit(f"the launches on {runtime.title} are not guarded")
        plain, with_guard = least(5, lambda: enqueue_time([LAUNCHES, "quick.cl", "held"], env),
                                  lambda: enqueue_time(guarded, env))
        # Both come from the cache, so that no build dilutes the ratio.
        prefix: list[Word] = ["env", *map("=".join, env.items()), CLPIPE, "exec"]
        whole, recorded = medians(7, lambda: wall([*prefix, *quick]),
                                  lambda: wall([*prefix, "--record=recorded", *quick]))
        row(runtime.title, *(f"{seconds * 1e6:.2f} µs"
                             for seconds in (plain, with_guard, with_guard - plain)),
            span(whole), span(recorded), f"{recorded / whole:.2f}x")
