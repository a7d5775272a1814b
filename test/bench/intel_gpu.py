"""The time to load a program on Intel's GPU driver, with no GPU."""

import os
from functools import partial
from pathlib import Path

import corpora
from compiling import SAXPY
from measure import heading, medians, must, row, span
from runtimes import CLPIPE, HOSTS, OCLOC, has_ocloc, intel_gpu_variables


def load_seconds(host: str, path: Path, options: str = "") -> float:
    """The first load of a new process. The driver's own cache has no folder here."""
    env = {**os.environ, **intel_gpu_variables(), "CLPIPE_CACHE": "0", "HOST_OPTIONS": options}
    return float(must(HOSTS / host, "--build", path, env=env).split()[-1])


def intel_loads() -> None:
    if not has_ocloc():
        return print("SKIP: Intel's GPU driver is missing; 'scripts/download ocloc' gets it")
    heading("Loads on Intel's GPU driver, for tgllp", "work", "source", "bundle", "ratio",
            "least ratio")
    for title, rounds, programs in [("saxpy.cl", 21, [corpora.Program("saxpy", SAXPY, [])]),
                                    ("darktable, 36 programs", 3, corpora.darktable())]:
        times = []
        for program in programs:
            must(CLPIPE, "--strict", "--arch=intel-tgllp", f"--ocloc={OCLOC}", *program.options,
                 program.path, "-o", "k.clb")
            times.append(medians(
                rounds,
                partial(load_seconds, "checksums-plain", program.path, " ".join(program.options)),
                partial(load_seconds, "checksums", Path("k.clb"))))
        source, bundle = map(sum, zip(*times))
        row(title, span(source), span(bundle), f"{source / bundle:.0f}x",
            f"{min(theirs / ours for theirs, ours in times):.0f}x")
