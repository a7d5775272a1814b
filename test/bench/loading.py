"""What it costs a load that its bundle has many variants."""

import os
import random
import shutil
import string
from functools import partial
from pathlib import Path

from caching import fresh
from measure import heading, medians, must, row, span
from runtimes import CLPIPE, HOSTS, INTEL, POCL3, POCL7, installed

VARIANTS = [f"-DA={a} -DB={b} -DC={c}" for a in range(1, 9) for b in range(8) for c in range(5)]
SMALL = "kernel void k(global uint *out, global uint *in) { *out = *in * A + B * 8 + C; }\n"


def large_program() -> str:
    """Its size is in tables, so the driver builds it quickly and hides little of the load."""
    letters = "".join(random.Random(0).choices(string.ascii_letters, k=64000))
    return (f'constant char TABLE[] = "{letters}";\n' +
            SMALL.replace("*in * A", "TABLE[*in] * A"))


def write_bundles(name: str, source: str) -> None:
    Path(f"{name}.cl").write_text(source)
    for ending, variants in ("one", VARIANTS[-1:]), ("many", VARIANTS):
        must(CLPIPE, "--strict", f"{name}.cl", "-o", f"{name}-{ending}.clb",
             *(f"--variant={variant}" for variant in variants))


def load(mode: str, bundle: str, outcome: str, env: dict[str, str]) -> float:
    if outcome == "miss":
        shutil.rmtree(env["CLPIPE_CACHE_DIR"], ignore_errors=True)
    words = must(HOSTS / "loads", mode, bundle, env=env).split()
    if words[0] != outcome:
        raise SystemExit(f"the load of {bundle} was no {outcome}")
    return float(words[-1])


def compare(title: str, name: str, env: dict[str, str]) -> None:
    """PoCL's own cache is warm for the misses, which makes them as short as they can be."""
    bundles = [f"{name}-one.clb", f"{name}-many.clb"]
    size = f"{os.path.getsize(bundles[1]) / 1e6:.1f} MB"
    for outcome, rounds in ("miss", 5), ("hit", 21):
        for bundle in bundles:
            must(HOSTS / "loads", "file", bundle, env=env)
        for mode in "file", "memory":
            one, many = medians(rounds, *(partial(load, mode, bundle, outcome, env)
                                          for bundle in bundles))
            row(title, size, outcome, mode, span(one), span(many), f"{many / one:.2f}x")


def variant_loads() -> None:
    heading(f"A load of the last of {len(VARIANTS)} variants, in a new process", "runtime",
            "bundle", "cache", "from", "one variant", "all", "ratio")
    for name, source in ("small", SMALL), ("large", large_program()):
        write_bundles(name, source)
        for runtime in installed([INTEL, POCL3, POCL7]):
            compare(runtime.title, name, fresh(runtime, "cache", HOST_OPTIONS=VARIANTS[-1]))
