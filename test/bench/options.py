"""How the time grows with the number of build options."""

import os
from pathlib import Path
from typing import Sequence

from measure import heading, medians, must, row, span, wall
from runtimes import CLPIPE, HOSTS, INTEL
from suite import Word

COUNTS = (1000, 10000)


def macros(count: int) -> list[str]:
    return [f"-DM{i}" for i in range(count)]


def load_seconds(command: Sequence[Word], count: int) -> float:
    variables = {**os.environ, **INTEL.variables(), "HOST_OPTIONS": " ".join(macros(count)),
                 "CLPIPE_CACHE_DIR": os.path.abspath("cache")}
    return float(must(*command, env=variables).split()[-1])


def defines() -> None:
    heading("1,000 and 10,000 -D options", "work", "time", "ratio")
    Path("k.cl").write_text("kernel void k(global int *out) { *out = M1; }\n")

    def compile_seconds(count: int) -> float:
        return wall([CLPIPE, "--strict", *macros(count), "k.cl", "-o", f"{count}.clb"])

    def library_seconds(count: int) -> float:
        return load_seconds(["env", "CLPIPE_CACHE=0", HOSTS / "checksums", "--build",
                             f"{count}.clb"], count)

    def layer_seconds(count: int) -> float:
        return load_seconds([CLPIPE, "exec", "--strict", "--flags=-O2", "--",
                             HOSTS / "checksums-plain", "--build", "k.cl"], count)

    for title, measure in [("the command, to a bundle", compile_seconds),
                           ("the loader, with no cache", library_seconds),
                           ("the layer with `--flags=-O2`, warm", layer_seconds)]:
        short, long = medians(3, lambda: measure(COUNTS[0]), lambda: measure(COUNTS[1]))
        row(title, f"{span(short)}, {span(long)}", f"{long / short:.1f}x")
