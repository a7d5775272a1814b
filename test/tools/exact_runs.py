"""Compiles programs whose right values are known, runs many in a process, and reports."""

import json
import os
import shutil
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Sequence, TypeVar

from exact_programs import GENERIC, faults, index_of
from runtimes import CLPIPE
from suite import Word, counts, run

T = TypeVar("T")
R = TypeVar("R")
LEVELS = ["-O0", "-O2"]
JOBS = int(os.environ.get("CLPIPE_JOBS", os.cpu_count() or 1))
SECONDS_FOR_FILE = int(os.environ.get("HOST_FILE_SECONDS", 120))
SHOWN_TOPICS, SHOWN_CHARACTERS = 12, 400


@dataclass(frozen=True)
class Build:
    stem: Path  # of the program
    path: Path  # of what is loaded. With the ending .cl, that is the source
    flags: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.stem.name.split("_")[0]

    def beside(self, ending: str) -> Path:
        return self.path.with_name(self.path.name + ending)


@dataclass(frozen=True)
class Device:
    host: list[Path]  # the command of test/host/outputs.c
    env: dict[str, str]
    lacks: frozenset[str]  # of what programs need


@dataclass(frozen=True)
class Outcome:
    build: Build
    passed: int = 0
    failures: Sequence[tuple[str, str]] = ()  # each with its topic
    lost: int = 0  # checks that gave no value, beyond the one failure that says why
    skipped: int = 0


def in_processes(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Threads would share one core for the work that Python does itself."""
    with ProcessPoolExecutor(JOBS) as pool:
        return list(pool.map(work, items))


def at_each_level(stems: list[Path], folder: Path, ending: str, *flags: str) -> list[Build]:
    return [Build(stem, folder / f"{stem.name}{level}{ending}", (level, *flags))
            for level in LEVELS for stem in stems]


def compile_one(build: Build) -> None:
    """Leaves the compiled file, or the reason beside its place."""
    build.path.parent.mkdir(parents=True, exist_ok=True)
    build.path.unlink(missing_ok=True)
    source = build.stem.with_suffix(".cl")
    if build.path.suffix == ".cl":
        shutil.copy(source, build.path)
        return
    done = run(CLPIPE, "--strict", "-w", *index_of(build.stem)["flags"], *build.flags, source,
               "-o", build.path)
    if done.returncode:
        build.beside(".error").write_text(f"clpipe exits with {done.returncode}: {done.stderr}")


def missing_features(clpipe: Sequence[Word], env: dict[str, str]) -> frozenset[str]:
    """Of those that programs may need, on the first device."""
    device = json.loads(run(*clpipe, "devices", "--json", env=env).stdout)["devices"][0]
    return frozenset(name for name in ("cl_khr_fp16", "cl_khr_fp64", GENERIC)
                     if name not in device["extensions"])


def launch_all(device: Device, builds: list[Build]) -> None:
    """Leaves each build's output or error. A crash or a hang costs only the build that had it."""
    env = {**device.env, "HOST_FILE_SECONDS": str(SECONDS_FOR_FILE)}
    while builds:
        words = [word for build in builds for word in (build.path, build.stem)]
        done = run(*device.host, *words, env=env, limit=SECONDS_FOR_FILE * (len(builds) + 1))
        lines = done.stdout.splitlines()
        builds = [build for build in builds
                  if not any(line.endswith(f" {build.path}") for line in lines)]
        if builds:
            stopped = builds.pop(0)
            stopped.beside(".out").unlink(missing_ok=True)
            stopped.beside(".error").write_text(
                f"the host program exits with {done.returncode}: {done.stderr[-1000:]}")


def judge(device: Device, build: Build) -> Outcome:
    index, output = index_of(build.stem), build.beside(".out")
    if device.lacks.intersection(index["needs"]):
        return Outcome(build, skipped=len(index["checks"]))
    if not output.exists():
        reason = build.beside(".error").read_text(errors="replace").strip()
        return Outcome(build, failures=[(build.stem.name, reason)], lost=len(index["checks"]) - 1)
    failures = [each for each in faults(build.stem, output.read_bytes()) if each[1]]
    output.unlink()
    return Outcome(build, len(index["checks"]) - len(failures), failures)


def run_share(device: Device, builds: list[Build]) -> list[Outcome]:
    for build in builds:
        build.beside(".out").unlink(missing_ok=True)
    launch_all(device, [build for build in builds if build.path.exists()
                        and not device.lacks.intersection(index_of(build.stem)["needs"])])
    return [judge(device, build) for build in builds]


def run_all(device: Device, builds: list[Build]) -> list[Outcome]:
    """Starting a driver takes seconds, so each job starts it once."""
    shares = in_processes(partial(run_share, device), [builds[i::JOBS] for i in range(JOBS)])
    return [outcome for share in shares for outcome in share]


def print_failures(outcomes: list[Outcome]) -> list[str]:
    """Prints the shortest failure of some topics, and gives them all."""
    topics = defaultdict(list)
    for outcome in outcomes:
        for topic, text in outcome.failures:
            topics[topic].append(f"{topic}: {text} [{outcome.build.path.name}]")
    shortest = sorted(topics, key=lambda topic: min(map(len, topics[topic])))
    for topic in shortest[:SHOWN_TOPICS]:
        line = " ".join(min(topics[topic], key=len).split())
        print(f"FAILED ({len(topics[topic])}): {line[:SHOWN_CHARACTERS]}")
    if len(topics) > SHOWN_TOPICS:
        print(f"FAILED: {len(topics) - SHOWN_TOPICS} more")
    return [line for topic in shortest for line in topics[topic]]


def report(title: str, device: Device, outcomes: list[Outcome], details: Path) -> None:
    """Counts each check at each level. `details` gets every failure in full."""
    lines = []
    for kind in sorted({outcome.build.kind for outcome in outcomes}):
        chosen = [outcome for outcome in outcomes if outcome.build.kind == kind]
        lines += print_failures(chosen)
        sums: Counter[str] = Counter()
        for each in chosen:
            sums.update(passed=each.passed, failed=len(each.failures) + each.lost,
                        skipped=each.skipped)
        if sums["skipped"]:
            print(f"SKIP: {kind} that need {' or '.join(sorted(device.lacks))}")
        print(f"{kind} {title}: " + ", ".join(f"{what} {count}" for what, count in sums.items()),
              flush=True)
        counts.update(sums)
    details.unlink(missing_ok=True)
    if lines:
        details.write_text("\n".join(lines) + "\n", encoding="utf-8")
        print(f"Every failure is in {details}", flush=True)
