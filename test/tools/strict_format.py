"""A lit format in which any command that fails, fails the test.

lit's own joins the RUN lines with &&, and inside that bash ignores `set -e`.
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
        script = [f"source {shlex.quote(str(HELPERS))}", "set -eux -o pipefail"]
        script += [re.sub(r"%dbg\((.*?)\)", r": '\1';", line) for line in lines]
        done = subprocess.run(
            ["timeout", "1800", "bash", "-c", "\n".join(script)], cwd=folder, text=True,
            errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**test.config.environment, "XDG_CACHE_HOME": f"{folder}/xdg",
                 "TMPDIR": str(folder)})
        return lit.Test.Result(lit.Test.FAIL if done.returncode else lit.Test.PASS, done.stdout)
