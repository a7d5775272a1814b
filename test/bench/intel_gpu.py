"""The time to load a program on Intel's GPU driver, with no GPU."""

import os
from functools import partial
from pathlib import Path

import corpora
from compiling import SAXPY
from measure import heading, medians, must, row, span
from runtimes import CLPIPE, HOSTS, INTEL_GPU22, INTEL_GPU26, IntelDriver


def load_seconds(driver: IntelDriver, gpu: str, host: str, path: Path, options: str = "") -> float:
    """The first load of a new process, with the driver's own cache off."""
    env = {**os.environ, **driver.variables(gpu), "CLPIPE_CACHE": "0", "NEO_CACHE_PERSISTENT": "0",
           "HOST_OPTIONS": options}
    return float(must(driver.start, HOSTS / host, "--build", path, env=env).split()[-1])


def loads_on(driver: IntelDriver, gpu: str) -> None:
    heading(f"Loads on {driver.title}, for {gpu}", "work", "source", "bundle", "ratio",
            "least ratio")
    load = partial(load_seconds, driver, gpu)
    for title, rounds, programs in [("saxpy.cl", 21, [corpora.Program("saxpy", SAXPY, [])]),
                                    ("darktable, 36 programs", 3, corpora.darktable())]:
        times = []
        for program in programs:
            must(CLPIPE, "--strict", f"--arch=intel-{gpu}", f"--ocloc={driver.ocloc}",
                 *program.options, program.path, "-o", "k.clb")
            times.append(medians(
                rounds, partial(load, "checksums-plain", program.path, " ".join(program.options)),
                partial(load, "checksums", Path("k.clb"))))
        source, bundle = map(sum, zip(*times))
        row(title, span(source), span(bundle), f"{source / bundle:.0f}x",
            f"{min(theirs / ours for theirs, ours in times):.0f}x")


def intel_loads() -> None:
    for driver, gpu in [(INTEL_GPU22, "tgllp"), (INTEL_GPU26, "bmg-g21")]:
        if driver.is_there():
            loads_on(driver, gpu)
