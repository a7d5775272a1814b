"""Timing and tables for the benchmarks. The things compared always take turns in one run."""

import resource
import statistics
import subprocess
import time
from pathlib import Path
from typing import Callable, Optional, Sequence

from suite import Word, run


def must(*words: Word, env: Optional[dict[str, str]] = None, cwd: Optional[Path] = None) -> str:
    done = run(*words, env=env, cwd=cwd)
    if done.returncode:
        raise SystemExit(f"{done.args} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def wall(*commands: Sequence[Word], may_fail: bool = False) -> float:
    """Seconds for the commands, one after another."""
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, check=not may_fail, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def cpu(command: Sequence[Word]) -> float:
    """The CPU seconds of the command and its children, which a busy machine changes less."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    must(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def peak_mib(command: Sequence[Word]) -> float:
    return int(run("time", "-f", "%M", *command).stderr.split()[-1]) / 1024


def medians(rounds: int, *measures: Callable[[], float]) -> list[float]:
    samples = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples)]


def least(rounds: int, *measures: Callable[[], float]) -> list[float]:
    samples = [[measure() for measure in measures] for _ in range(rounds)]
    return [min(column) for column in zip(*samples)]


def span(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
