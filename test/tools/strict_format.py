"""A lit format in which any command that fails, fails the test.

lit's own joins the RUN lines with &&, and inside that bash ignores `set -e`. Here they are the
lines of one script, so a loop or a function may also span several.
"""

import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test
import lit.TestRunner as runner

HELPERS = Path(__file__).with_name("helpers.sh")


# bash forgets the status of a $(...) or a <(...) among a command's arguments, so a failure in one
# leaves a file instead. Nothing else can fail without ending the script.
PRELUDE = """
source {helpers}
shopt -s inherit_errexit
trap {note_failure} ERR
set -Eeux -o pipefail
"""


def hides_failure(line: str) -> bool:
    """Whether the line has `a && b` or `! a`, where `set -e` lets `a` go either way."""
    bare = re.sub(r"""'[^']*'|"[^"]*"|\[\[.*?\]\]|\(\(.*?\)\)""", "", line)
    return bool(re.search(r"&&|(^|;|\bdo|\bthen)\s*! ", bare))


def unpack(source: Path, folder: Path) -> None:
    """Writes each part that follows a line `#--- NAME` to that file."""
    parts = re.split(r"^#--- (.+)\n", source.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for name, text in zip(parts[1::2], parts[2::2]):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


class StrictShell(lit.formats.FileBasedTest):  # type: ignore[misc]
    def execute(self, test: Any, _: Any) -> Any:
        lines = runner.parseIntegratedTestScript(test)
        if isinstance(lines, lit.Test.Result):
            return lines
        parent, base = runner.getTempPaths(test)
        folder = Path(base + ".tmp")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        unpack(Path(test.getSourcePath()), folder)
        lines = runner.applySubstitutions(lines, runner.getDefaultSubstitutions(test, parent, base))
        lines = [re.sub(r"%dbg\((.*?)\)", r": '\1';", line) for line in lines]
        for line in filter(hides_failure, lines):
            return lit.Test.Result(lit.Test.FAIL, f"use ; for && and `not` for !: {line}")
        failures = Path(base + ".failures")
        failures.unlink(missing_ok=True)
        note = f'echo "failed: $BASH_COMMAND" >>{shlex.quote(str(failures))}'
        script = [PRELUDE.format(helpers=shlex.quote(str(HELPERS)), note_failure=shlex.quote(note))]
        script += lines
        # lit's workers ignore SIGINT, and a test would inherit that.
        shell = ["env", "--default-signal=INT", "timeout", "1800", "bash", "-c"]
        done = subprocess.run(
            [*shell, "\n".join(script)], cwd=folder, text=True,
            errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**test.config.environment, "XDG_CACHE_HOME": f"{folder}/xdg",
                 "TMPDIR": str(folder)})
        if not done.returncode and failures.exists():
            lost = failures.read_text(encoding="utf-8", errors="replace")
            return lit.Test.Result(lit.Test.FAIL, done.stdout + lost)
        return lit.Test.Result(lit.Test.FAIL if done.returncode else lit.Test.PASS, done.stdout)
