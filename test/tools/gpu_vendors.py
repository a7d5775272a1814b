"""What scripts/gpu knows of each vendor, and how it finds a GPU's driver."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator

from runtimes import CLPIPE
from suite import run


@dataclass(frozen=True)
class Vendor:
    title: str
    prefix: str  # of its names for --arch
    library: str  # its driver, which a container often has with no .icd file
    forms: list[str]  # the last starts soonest
    own_form: str  # the first of them that the driver takes as a binary
    oldest: str = ""  # an architecture whose code all its GPUs run
    has_groups_of_32: bool = False  # sub-groups, which gpu_groups.py assumes


VENDORS = [
    Vendor("NVIDIA", "sm_", "libnvidia-opencl.so.1", ["ptx", "cubin"], "ptx", "sm_50", True),
    Vendor("AMD", "gfx", "libamdocl64.so", ["hsaco"], "hsaco"),
    Vendor("Intel", "intel-", "libigdrcl.so", ["spirv", "intel"], "intel"),
]


def vendor_of(arch: str) -> Vendor:
    for vendor in VENDORS:
        if arch.startswith(vendor.prefix):
            return vendor
    raise SystemExit(f"{arch} is no architecture of a GPU; 'clpipe targets' lists them")


def through_opencl_c(vendor: Vendor) -> Vendor:
    return replace(vendor, forms=["opencl-c"], own_form="opencl-c")


def drivers() -> Iterator[str]:
    """Values for OCL_ICD_VENDORS that each name one driver."""
    place = Path(os.environ.get("OCL_ICD_VENDORS") or "/etc/OpenCL/vendors")
    yield from map(str, sorted(place.glob("*.icd")) if place.is_dir() else [place])
    yield from (vendor.library for vendor in VENDORS)


def find_gpu(vendors: list[Vendor]) -> tuple[str, str] | None:
    """The driver and the architecture of the first GPU of these vendors, if there is one."""
    prefixes = tuple(vendor.prefix for vendor in vendors)
    for driver in drivers():
        done = run(CLPIPE, "devices", "--json", env={**os.environ, "OCL_ICD_VENDORS": driver})
        arch: str = "" if done.returncode else json.loads(done.stdout)["devices"][0]["arch"]
        if arch.startswith(prefixes):
            return driver, arch
    return None


def choose_driver(vendors: list[Vendor]) -> str:
    """Makes the first GPU of these vendors the only platform's first device, and names it."""
    found = find_gpu(vendors)
    if found:
        os.environ["OCL_ICD_VENDORS"], arch = found
        return arch
    raise SystemExit(f"no GPU of {' or '.join(vendor.title for vendor in vendors)} was found; "
                     "install its OpenCL driver, or name that in OCL_ICD_VENDORS")
