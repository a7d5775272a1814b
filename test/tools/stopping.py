"""Signals a command once a descendant has a given name, and checks that nothing is left.

usage: stopping.py NAME COMMAND...      each signal goes to the command
       stopping.py --worker COMMAND...  its first child is killed, and its status is passed on
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Callable


def read(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def descendants(pid: int) -> list[int]:
    parents = {int(p): read(int(p), "stat").rpartition(")")[2].split()[1:2]
               for p in os.listdir("/proc") if p.isdigit()}
    found = [pid]
    for parent in found:
        found += [child for child in parents if parents[child] == [str(parent)]]
    return found[1:]


def is_running(pid: int) -> bool:
    return read(pid, "stat").rpartition(")")[2].split()[:1] not in ([], ["Z"])


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stop(name: str, words: list[str], number: signal.Signals) -> None:
    before = sorted(Path().glob("*clpipe-*"))
    command = subprocess.Popen(words, env={**os.environ, "TMPDIR": os.getcwd()},
                               preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    try:
        wait_until(lambda: any(read(p, "comm") == name + "\n" for p in descendants(command.pid)))
        started = descendants(command.pid)
        command.send_signal(number)
        assert command.wait(60) == -number
    finally:
        command.kill()
    wait_until(lambda: not any(map(is_running, started)))
    assert sorted(Path().glob("*clpipe-*")) == before


def main() -> None:
    if sys.argv[1] == "--worker":
        command = subprocess.Popen(sys.argv[2:])
        wait_until(lambda: descendants(command.pid))
        os.kill(descendants(command.pid)[0], signal.SIGKILL)
        sys.exit(command.wait())
    for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
        stop(sys.argv[1], sys.argv[2:], number)


if __name__ == "__main__":
    main()
