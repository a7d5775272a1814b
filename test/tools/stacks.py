"""Holds the source to the stacks of folders that docs/architecture.md draws.

Includes are read from the text, and calls from the symbols of the built objects. Both must stay in
their folder or go to a lower one, and no files may call each other in a circle.
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from runtimes import BUILD, ROOT

PARTS = ("driver", "passes", "runtime")
# A system's folder defines what its parent's headers declare, so the two are one folder here.
SAME_FOLDER = {Path("runtime", parent, system): Path("runtime", parent)
               for parent in ("os", "api")
               for system in ("posix", "system", "tools", "unlinked", "windows")}
# The library and the layer each define the table by which the folders below them reach OpenCL. The
# layer also defines OpenCL's own functions, which the rest takes from the ICD loader.
SUPPLIED_FROM_ABOVE = re.compile(r"clp_cl|cl[A-Z]\w*")


class Use(NamedTuple):
    user: Path
    used: Path
    how: str


def drawn_depths() -> dict[Path, int]:
    """Each folder's line in the drawing. A folder may use those with a greater number."""
    page = (ROOT / "docs/architecture.md").read_text()
    drawing = page.split("## The folders")[1].split("```")[1]
    depths = {}
    part = Path()
    for depth, line in enumerate(drawing.splitlines()[1:]):
        names = line.strip().split("  ")[0].split()
        if line.startswith(" "):
            depths.update({part / name: depth for name in names})
        elif names:
            part = Path(names[0])
    return depths


def includes() -> Iterator[Use]:
    for part in PARTS:
        for source in sorted((ROOT / part).rglob("*.[ch]*")):
            if source.suffix not in (".c", ".h", ".cpp", ".hpp"):
                continue
            for name in re.findall(r'^#\s*include "([^"]+\.h(?:pp)?)"', source.read_text(), re.M):
                places = [source.parent / name, *(ROOT / top / name for top in PARTS)]
                header = next(place for place in places if place.exists())
                yield Use(source.relative_to(ROOT), header.relative_to(ROOT), "includes")


def source_of(built: Path) -> Path:
    """CMake puts the object of FOLDER/FILE at FOLDER/CMakeFiles/TARGET.dir/FILE.o."""
    parts = built.relative_to(BUILD).with_suffix("").parts
    at = parts.index("CMakeFiles")
    return Path(*parts[:at], *parts[at + 2:])


def calls() -> Iterator[Use]:
    objects = [built for part in PARTS
               for built in (BUILD / part).rglob("*.o") if (ROOT / source_of(built)).exists()]
    if not objects:
        sys.exit(f"{BUILD} has no objects")
    listing = subprocess.run(["nm", "--portability", "--print-file-name", "--extern-only",
                              *objects], check=True, capture_output=True, text=True).stdout
    definers: dict[str, set[Path]] = defaultdict(set)
    users: dict[str, set[Path]] = defaultdict(set)
    for line in listing.splitlines():
        built, entry = line.rsplit(": ", 1)
        symbol, kind = entry.split()[:2]
        if kind == "U":
            users[symbol].add(source_of(Path(built)))
        elif kind in "TDBR":
            definers[symbol].add(source_of(Path(built)))
    for symbol, files in users.items():
        if not SUPPLIED_FROM_ABOVE.fullmatch(symbol):
            yield from (Use(user, definer, f"uses {symbol} of")
                        for user in files for definer in definers[symbol])


def faults_of_direction(uses: list[Use], depths: dict[Path, int]) -> Iterator[str]:
    for use in uses:
        upper, lower = (SAME_FOLDER.get(file.parent, file.parent) for file in (use.user, use.used))
        missing = [folder for folder in (upper, lower) if folder not in depths]
        if missing:
            yield f"{missing[0]} has no place in the drawing"
        elif upper != lower and depths[lower] <= depths[upper]:
            yield f"{use.user} {use.how} {use.used}, which is not below it"


def faults_of_circles(uses: list[Use]) -> Iterator[str]:
    graph: dict[Path, dict[Path, str]] = defaultdict(dict)
    for use in uses:
        graph[use.user][use.used] = use.how
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield "A circle:\n" + "\n".join(f"  {user} {graph[user][used]} {used}"
                                        for user, used in zip(circle, circle[1:]))


def main() -> None:
    depths = drawn_depths()
    uses = [*includes(), *calls()]
    faults = {*faults_of_direction(uses, depths), *faults_of_circles(uses),
              *(f"{folder} is drawn, and is not there"
                for folder in depths if not (ROOT / folder).is_dir())}
    if faults:
        sys.exit("\n".join(sorted(faults)))
    print(f"{len(uses)} includes and calls run one way, among {len(depths)} folders")


if __name__ == "__main__":
    main()
