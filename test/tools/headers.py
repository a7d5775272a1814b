"""headers.py [FOLDER]...

Checks every C file of this build against other releases of OpenCL's headers: those of Debian 12, 13
and sid, or each FOLDER that has a folder CL.
"""

import json
import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Iterator

from runtimes import BUILD, DOWNLOADS, is_there
from suite import check_all, finish, run, skip


def commands() -> list[list[str]]:
    """One for each file, with the flags that the build gives it."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    by_file = {entry["file"]: shlex.split(entry["command"]) for entry in entries}
    return [words for file, words in by_file.items() if file.endswith(".c")]


def check(folder: Path, command: list[str]) -> Iterator[tuple[str, str]]:
    """They are system headers, as in a build, and go before this system's."""
    done = run(command[0], "-isystem", folder, "-fsyntax-only", *command[1:], cwd=BUILD)
    yield ("failed", done.stderr) if done.returncode else ("passed", "")


def main() -> None:
    releases = [DOWNLOADS / f"headers{name}/usr/include" for name in ["12", "13", "-sid"]]
    for folder in [Path(word).resolve() for word in sys.argv[1:]] or releases:
        if is_there("a release of OpenCL's headers", folder / "CL/cl.h"):
            check_all(f"C files with {folder}", partial(check, folder), commands())
        else:
            skip(f"compiling with {folder}")
    finish()


if __name__ == "__main__":
    main()
