"""What the cache saves at a second start, and what it costs at the first."""

import shutil
import statistics
import time
from functools import partial
from pathlib import Path

import corpora
from compiling import KERNELS
from measure import heading, medians, must, row, span
from running import first_result
from runtimes import BENCHED_RUNTIMES, CLPIPE, HOSTS, INTEL, POCL3, ROOT, Runtime, installed
from suite import run

SOURCE = ROOT / "test/cases/block_order.cl"


def fresh(runtime: Runtime, name: str, **more: str) -> dict[str, str]:
    """An environment with both caches on, and empty."""
    folder = Path(name).resolve()
    shutil.rmtree(folder, ignore_errors=True)
    return runtime.env(**{"CLPIPE_CACHE": "1", "CLPIPE_CACHE_DIR": f"{folder}/clpipe",
                          "POCL_KERNEL_CACHE": "1", "POCL_CACHE_DIR": f"{folder}/pocl", **more})


def extract_binary(env: dict[str, str]) -> str:
    entry = next(Path(env["CLPIPE_CACHE_DIR"]).glob("*.clc")).read_bytes()
    at = entry.index(b"data\0\0\0\0") + 16
    Path("own.bin").write_bytes(entry[at:at + int.from_bytes(entry[at - 8:at], "little")])
    return "own.bin"


def second_start(title: str, env: dict[str, str], others: int = 0) -> None:
    binary = extract_binary(env)
    for number in range(others):
        Path(env["CLPIPE_CACHE_DIR"], f"{number:032x}.clc").write_bytes(b"x")
    source, bare, mine = medians(21, lambda: first_result(SOURCE, env, "checksums-plain"),
                                 lambda: first_result(binary, env, "checksums-plain"),
                                 lambda: first_result(SOURCE, env))
    row(title, span(source), span(bare), span(mine), f"{source / mine:.0f}x", f"{mine / bare:.2f}x")


def starts() -> None:
    heading("Time to first result on a second start, one kernel", "runtime", "source",
            "bare binary", "clpipe", "sooner than source", "over the bare binary")
    for runtime in installed(BENCHED_RUNTIMES):
        env = fresh(runtime, "cache")
        first_result(SOURCE, env)
        second_start(runtime.title, env)
        if runtime is INTEL:
            second_start("Intel, among 10,000 entries", env, 10000)
        if runtime is POCL3:
            env = fresh(runtime, "cache", POCL_KERNEL_CACHE="0")
            must(HOSTS / "loads", "save", SOURCE, env=env)
            second_start("PoCL 3.1, its cache off, after `clpipe_cache_save`", env)


def many_kernels() -> None:
    heading("Load time of darktable's basic.cl", "runtime", "start", "plain", "clpipe", "ratio")
    options = f"-w -I{corpora.DARKTABLE}"

    def load(host: str, env: dict[str, str]) -> float:
        printed = must(HOSTS / host, "--build", corpora.DARKTABLE / "basic.cl", env=env)
        return float(printed.split()[-1])

    for runtime in installed(BENCHED_RUNTIMES):
        first = medians(
            3, lambda: load("checksums-plain", fresh(runtime, "a", HOST_OPTIONS=options)),
            lambda: load("checksums", fresh(runtime, "b", HOST_OPTIONS=options)))
        env = fresh(runtime, "a", HOST_OPTIONS=options)
        load("checksums", env)
        later = medians(1 if runtime is INTEL else 151,
                        lambda: load("checksums-plain", env), lambda: load("checksums", env))
        rows = [("first", first), ("later", later)]
        if runtime is not INTEL:
            must(CLPIPE, "cache", "warm", "-w", f"-I{corpora.DARKTABLE}",
                 corpora.DARKTABLE / "basic.cl", env=env)
            rows.append(("later, after `clpipe cache warm`", medians(
                7, lambda: load("checksums-plain", env), lambda: load("checksums", env))))
        for start, (plain, mine) in rows:
            row(runtime.title, start, span(plain), span(mine), f"{mine / plain:.2f}x")


def speed_of_hit(source: Path, env: dict[str, str]) -> float:
    """Over a copy that differs by a comment, and so is built from source in the same process."""
    must(HOSTS / "checksums", "--build", source, env=env)
    Path("copy.cl").write_text(source.read_text() + "// a copy\n")
    done = run(HOSTS / "references", "cpu", source.stem, "copy.cl", source,
               env={**env, "CLPIPE_LOG": "1"})
    if done.returncode or "copy.cl: miss" not in done.stderr or f"{source}: hit" not in done.stderr:
        raise SystemExit(f"{source} did not run from both a miss and a hit:\n{done.stderr}")
    built, cached = (float(line.split()[-1]) for line in done.stdout.splitlines())
    return built / cached


def cached_speed() -> None:
    heading("Speed of kernels/ from the cache, over that from source", "runtime",
            "geometric mean", "lowest", "highest")
    for runtime in installed(BENCHED_RUNTIMES):
        ratios = [speed_of_hit(source, fresh(runtime, "cache")) for source in KERNELS]
        figures = [statistics.geometric_mean(ratios), min(ratios), max(ratios)]
        row(runtime.title, *(f"{figure:.2f}" for figure in figures))


def guarded_headers(count: int) -> Path:
    for n in range(count):
        Path(f"h{n}.h").write_text(f"#ifndef H{n}\n#define H{n}\n#define V{n} {n}\n#endif\n")
    source = Path(f"k{count}.cl")
    source.write_text("".join(f'#include "h{n}.h"\n' for n in range(count)) +
                      "kernel void k(global uint *out, global uint *in) { *out = V1; }\n")
    return source


def headers() -> None:
    heading("Ten times the guarded headers", "work", "1,000", "10,000", "ratio")
    few, many = guarded_headers(1000), guarded_headers(10000)
    env = fresh(installed(BENCHED_RUNTIMES)[0], "cache")

    def load(source: Path) -> float:
        return float(must(HOSTS / "checksums", "--build", source, env=env).split()[-1])

    def bundle(source: Path) -> float:
        start = time.perf_counter()
        must(CLPIPE, "--emit=source", source, "-o", "k.clb")
        return time.perf_counter() - start

    for title, work in (("a load from the cache", load), ("a source image", bundle)):
        work(few)
        work(many)
        small, large = medians(3, partial(work, few), partial(work, many))
        row(title, span(small), span(large), f"{large / small:.1f}x")
