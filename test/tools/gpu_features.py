"""gpu_features.py NAME: prints one of the programs that test halves, groups and atomics.

gpu.py packs and runs them. The host computes their values; random kernels get Intel's.
"""

import random
import struct
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

import generator
import gpu_groups
import gpu_halves
from gpu_vendors import Vendor, vendor_of
from random_trials import Bench, Trial
from runtimes import BUILD, CLPIPE, HOSTS, INTEL, ROOT
from suite import Word, check_all, run, skip

Outcomes = Iterator[tuple[str, str]]
FLAGS = ["-cl-std=CL2.0", "-cl-ext=+cl_khr_fp16,+cl_khr_subgroups," + ",".join(
    f"+cl_khr_subgroup_{name}" for name in
    "extended_types non_uniform_vote ballot non_uniform_arithmetic shuffle shuffle_relative "
    "clustered_reduce".split()),
    "-cl-ext=+cl_khr_integer_dot_product,+__opencl_c_integer_dot_product_input_4x8bit"]
LEVELS = ["-O0", "-O2"]
RANDOM_BATCHES = 40


def programs() -> dict[str, str]:
    texts = {"atomics": (ROOT / "test/data/features/atomics.cl").read_text()}
    texts.update({f"groups_{name}": gpu_groups.source(name) for name in gpu_groups.TYPES})
    texts.update({f"halves_{lanes}": gpu_halves.source(lanes) for lanes in gpu_halves.LANES})
    return texts


def write_sources(folder: Path) -> None:
    """Beside each random program is a file with Intel's checksums."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in programs().items():
        (folder / f"{name}.cl").write_text(text)
    if not INTEL.is_installed():
        return skip(f"random kernels need {INTEL.title}")
    with tempfile.TemporaryDirectory() as scratch:
        for first in range(0, RANDOM_BATCHES * generator.BATCH, generator.BATCH):
            trial = Trial(range(first, first + generator.BATCH), ())
            values = Bench(INTEL, scratch).reference(trial)
            if values:
                (folder / f"random_{first}.cl").write_text(trial.sources(1)[0])
                (folder / f"random_{first}.txt").write_text(
                    "".join(f"{kernel} {value}\n" for kernel, value in values.items()))


def build(arch: str, item: tuple[Path, str]) -> Outcomes:
    source, level = item
    vendor = vendor_of(arch)
    if level == "-O0" and vendor.oldest:  # so that the code for older GPUs runs too
        arch = vendor.oldest
    done = run(CLPIPE, "--strict", "-w", *FLAGS, level, f"--emit={vendor.own_form}",
               f"--arch={arch}", source, "-o", source.with_name(f"{source.stem}{level}.clb"))
    yield ("refused", done.stderr) if done.returncode else ("passed", "")


def pack(folder: Path, arch: str) -> None:
    write_sources(folder / "features")
    sources = [path for path in sorted((folder / "features").glob("*.cl"))
               if vendor_of(arch).has_groups_of_32 or not path.name.startswith("groups_")]
    check_all("features", partial(build, arch), [(s, level) for s in sources for level in LEVELS])


def launch(bundle: Path, inputs: list[int], count: int, *sizes: Word) -> list[int]:
    """Runs k(out, in), whose buffers hold ulong."""
    with tempfile.TemporaryDirectory() as folder:
        given, got = Path(folder, "in"), Path(folder, "out")
        given.write_bytes(struct.pack(f"{len(inputs)}Q", *inputs))
        done = run(CLPIPE, "run", bundle, "k", "--repeat=0", *sizes, f"out:ulong:{count}=@{got}",
                   f"in:ulong=@{given}", limit=120)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return list(struct.unpack(f"{count}Q", got.read_bytes()))


def atomic_cells(code: str, inputs: list[int]) -> bytes:
    bits = 8 * struct.calcsize(code)
    lowest = -(1 << bits - 1) if code.islower() else 0

    def wrap(x: int) -> int:
        return (x - lowest) % (1 << bits) + lowest

    some = parity = 0
    for x in inputs:
        some, parity = some | x & 0x1248, parity ^ x
    values = [0, *map(wrap, inputs)]
    cells = [sum(values), -sum(values), some, parity, min(values), max(values), parity, 0]
    return struct.pack(f"8{code}", *map(wrap, cells)).ljust(64, b"\0")


def atomics(bundle: Path) -> Outcomes:
    inputs = [random.Random(i).getrandbits(64) for i in range(4096)]
    right = b"".join(atomic_cells(code, part) for code in "iIqQ" for part in (inputs, inputs[:64]))
    right += struct.pack("ffdQQdQQQQQ", 64, 0, 64, 0, sum(range(0, 4096, 64)), 3, 2,
                         80001, 81010, 80100, 0)
    got = launch(bundle, inputs, len(right) // 8, "--global=4096", "--local=64")
    for i, (ours, wanted) in enumerate(zip(got, struct.unpack(f"{len(got)}Q", right))):
        yield ("passed", "") if ours == wanted else ("failed", f"{bundle.name}[{i}]: {ours:#x}")


def groups(bundle: Path, name: str, shape: tuple[int, int, int]) -> Outcomes:
    size = shape[0] * shape[1] * shape[2]
    inputs = [random.Random(i).getrandbits(64) for i in range(size)]
    sizes = ",".join(map(str, shape))
    got = launch(bundle, inputs, size * len(gpu_groups.checks(name)), f"--global={sizes}",
                 f"--local={sizes}")
    for fault in gpu_groups.faults(name, inputs, got):
        yield ("failed", f"{bundle.name} in {sizes}: {fault}") if fault else ("passed", "")


def halves(bundle: Path, lanes: int) -> Outcomes:
    inputs = gpu_halves.inputs()
    got = launch(bundle, inputs, len(inputs) * len(gpu_halves.checks(lanes)),
                 f"--global={len(inputs)}", "--local=64")
    for fault in gpu_halves.faults(lanes, inputs, got):
        yield ("failed", f"{bundle.name}: {fault}") if fault else ("passed", "")


def random_kernels(folder: Path, level: str, batches: list[Path]) -> Outcomes:
    bundles = [folder / f"{path.stem}{level}.clb" for path in batches]
    done = run(HOSTS / "checksums", *bundles, limit=120)
    lines = done.stdout.splitlines()
    for path, bundle in zip(batches, bundles):
        for right in path.read_text().splitlines():
            is_right = f"{bundle} {right}" in lines
            yield ("passed", "") if is_right else ("failed", f"{bundle.name} {right} {done.stderr}")


def outcomes_of(job: Callable[[], Outcomes]) -> Outcomes:
    try:
        yield from job()
    except RuntimeError as error:
        yield "failed", f"{job}: {error}"


def features(vendor: Vendor) -> None:
    folder = BUILD / "features"
    jobs: list[Callable[[], Outcomes]] = []
    if not vendor.has_groups_of_32:
        skip("the checks of group functions, which need sub-groups of 32")
    for level in LEVELS:
        jobs.append(partial(atomics, folder / f"atomics{level}.clb"))
        jobs += [partial(halves, folder / f"halves_{lanes}{level}.clb", lanes)
                 for lanes in gpu_halves.LANES]
        shapes = [(7, 5, 3)] if level == "-O0" else [(7, 5, 3), (32, 8, 1), (5, 1, 1)]
        jobs += [partial(groups, folder / f"groups_{name}{level}.clb", name, shape)
                 for name in gpu_groups.TYPES for shape in shapes if vendor.has_groups_of_32]
    check_all("halves, groups and atomics", outcomes_of, jobs)
    batches = sorted(folder.glob("random_*.txt"))
    check_all("random kernels", outcomes_of,
              [partial(random_kernels, folder, level, batches[i:i + 2])
               for level in LEVELS for i in range(0, len(batches), 2)])


if __name__ == "__main__":
    print(programs()[sys.argv[1]])
