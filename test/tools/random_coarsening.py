"""random_coarsening.py [--reduce=FOLDER] [COUNT [FIRST_SEED]]

Coarsens random kernels, launches them divided, and holds their bits against those of Intel's
unoptimised build of the source. The batches take turns among the runtimes, forms and levels.
`generator_items.py SEED` prints a kernel, and --reduce writes the least of it that still differs.
"""

import argparse
import re
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, Optional

from generator import BATCH
from generator_items import ItemKernel, described, program, script
from random_trials import NO_OPTIMISER
from runtimes import CLPIPE, HOSTS, INTEL, OPENCL_C, POCL3, POCL7, Runtime, installed
from suite import FULL, check_all, counts, finish, run

Values = dict[int, str]  # the checksum for each seed; empty if a launch failed
WAYS = [(INTEL, ".spv", "CL2.0"), (POCL3, ".bc", "CL1.2"), (INTEL, OPENCL_C, "CL2.0"),
        (POCL7, ".spv", "CL1.2"), (INTEL, ".bc", "CL1.2"), (INTEL, ".spv", "CL1.2"),
        (POCL7, OPENCL_C, "CL1.2")]
# The second is how the tuner compiles a copy.
PIPELINES = ["-O2", "-O2 --copy=exact --effects", "-O3", "-O2 -g", "-O0", "-O2", "-O1", "-O2"]
REMARKS = ["-Rpass=coarsen|vectorise-aligned", "-Rpass-missed=coarsen"]
# Words of those remarks, which are counted to show that the kernels put the passes to work.
TALLIED = ["loop fused", "loop not fused", "vectors cut"]
tally: Counter[str] = Counter()


@dataclass(frozen=True)
class Trial:
    seeds: range
    runtime: Runtime
    ending: str
    language: str
    pipeline: str
    omitted: frozenset[int] = frozenset()

    def kernels(self) -> list[ItemKernel]:
        return [ItemKernel(seed, self.omitted) for seed in self.seeds]


@dataclass
class Result:
    values: Values
    divided: set[int]
    messages: str


def launch(trial: Trial, path: Path, divided: set[int], options: str = "") -> Result:
    commands = path.with_name("script")
    commands.write_text(script(trial.kernels(), divided))
    env = trial.runtime.env(HOST_OPTIONS=f"-cl-std={trial.language} {options}")
    done = run(HOSTS / "launches", path, commands, env=env, limit=60 + 30 * len(trial.seeds))
    sums = re.findall(r"^out(\d+) checksum (\w+)", done.stdout, re.M)
    has_run = done.stdout.count(": error 0,") == len(trial.seeds)
    return Result({int(seed): each for seed, each in sums if has_run}, divided, done.stderr)


def reference(trial: Trial) -> Values:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "k.cl")
        source.write_text(program(trial.kernels()))
        return launch(replace(trial, runtime=INTEL), source, set(), NO_OPTIMISER).values


def ours(trial: Trial, coarsens: bool = True, options: str = "") -> Result:
    """The remarks tell which launches are to be divided."""
    flags = [flag for kernel in trial.kernels() for flag in kernel.flags
             if coarsens or not flag.startswith("--coarsen")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "k.cl").write_text(program(trial.kernels()))
        done = run(CLPIPE, "--strict", "-w", "--time-limit=60", f"-cl-std={trial.language}",
                   "-cl-ext=-cl_khr_fp16", *trial.pipeline.split(), *REMARKS, *flags, "k.cl",
                   "-o", f"ours{trial.ending}", cwd=folder)
        if done.returncode:
            errors = [line for line in done.stderr.splitlines() if "[-Rpass" not in line]
            return Result({}, set(), "\n".join(errors))
        divided = {int(seed) for seed in re.findall(r"k(\d+) coarsened by", done.stderr)}
        result = launch(trial, folder / f"ours{trial.ending}", divided, options)
    return replace(result, messages=done.stderr) if result.values else result


def is_wrong(trial: Trial) -> bool:
    expected = reference(trial)
    return bool(expected) and ours(trial).values != expected


def reduced(trial: Trial) -> Trial:
    """Outer statements have the higher numbers, so they go first."""
    for number in range(trial.kernels()[0].dice.statements, 0, -1):
        smaller = replace(trial, omitted=trial.omitted | {number})
        if program(smaller.kernels()) == program(trial.kernels()) or is_wrong(smaller):
            trial = smaller
    return trial


def blame(trial: Trial, expected: Values) -> str:
    """Why a wrong value is the driver's fault, or nothing if that cannot be shown. It takes two
    witnesses: another runtime that gets the same file right, and Intel with no optimiser."""
    pocl = POCL3 if trial.ending == POCL3.ending else POCL7
    other = pocl if trial.runtime is INTEL else INTEL
    if not other.is_installed() or ours(replace(trial, runtime=other)).values != expected:
        return ""
    # The host gives SPIR no options.
    on_intel = replace(trial, runtime=INTEL, ending=INTEL.ending if pocl is POCL3 else trial.ending)
    if ours(on_intel, options=NO_OPTIMISER).values != expected:
        return ""
    return f"it is right on {other.title}, and with Intel's optimiser off"


def explain(trial: Trial, expected: Values, got: Result, folder: Optional[Path]) -> tuple[str, str]:
    seed = trial.seeds[0]
    where = (f"seed {seed} on {trial.runtime.title}, as {trial.ending}, with "
             f"-cl-std={trial.language} {trial.pipeline}")
    if not expected:
        return "failed", f"seed {seed}: Intel does not run the source"
    is_right_plain = ours(trial, coarsens=False).values == expected
    where += f" differs, {'but not' if is_right_plain else 'and also'} without --coarsen"
    proof = blame(trial, expected)
    if proof:
        return "the driver's fault", f"{where}: {proof}"
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"seed{seed}.cl").write_text(described(reduced(trial).kernels()[0]))
    return "failed", f"{where}\n{'' if got.values else got.messages}"


def check(trial: Trial, folder: Optional[Path]) -> Iterator[tuple[str, str]]:
    """A kernel that differs is tried alone, as a crash loses the others' values too."""
    expected, got = reference(trial), ours(trial)
    is_alone = len(trial.seeds) == 1
    if got.values and expected:
        tally.update({words: got.messages.count(words) for words in TALLIED})
    for seed in trial.seeds:
        if expected and got.values.get(seed) == expected[seed]:
            yield ("passed" if seed in got.divided else "left alone"), ""
        elif is_alone:
            yield explain(trial, expected, got, folder)
        else:
            outcome = next(check(replace(trial, seeds=range(seed, seed + 1)), folder))
            if outcome[0] == "passed" and got.values and expected:
                outcome = "failed", f"seed {seed} differs only in its batch"
            yield outcome


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--reduce", type=Path)
    parser.add_argument("count", type=int, nargs="?", default=1100 if FULL else BATCH)
    parser.add_argument("first", type=int, nargs="?", default=0)
    args = parser.parse_args()
    runtimes, end = installed([INTEL, POCL3, POCL7]), args.first + args.count
    trials = []
    for at in range(args.first - args.first % BATCH, end, BATCH):
        runtime, ending, language = WAYS[at // BATCH % len(WAYS)]
        trials.append(Trial(range(max(at, args.first), min(at + BATCH, end)),
                            runtime if runtime in runtimes else INTEL, ending, language,
                            PIPELINES[at // BATCH % len(PIPELINES)]))
    if INTEL in runtimes:
        check_all("random kernels, coarsened", lambda trial: check(trial, args.reduce), trials)
        print(", ".join(f"{words} {count}" for words, count in tally.items()))
        if args.count >= BATCH and (counts["passed"] < args.count / 2 or not tally["loop fused"]):
            print("FAILED: too few kernels were coarsened, or no loop was fused")
            counts["failed"] += 1
    finish()


if __name__ == "__main__":
    main()
