"""Fails if the product's files use each other in a circle, as their objects' symbols show."""

import subprocess
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from runtimes import BUILD, ROOT


def source_of(built: Path) -> Path:
    """CMake puts the object of FOLDER/FILE at FOLDER/CMakeFiles/TARGET.dir/FILE.o."""
    parts = built.relative_to(BUILD).with_suffix("").parts
    at = parts.index("CMakeFiles")
    return Path(*parts[:at], *parts[at + 2:])


def main() -> None:
    objects = [built for top in ("driver", "passes", "runtime")
               for built in (BUILD / top).rglob("*.o") if (ROOT / source_of(built)).exists()]
    listing = subprocess.run(["nm", "--portability", "--print-file-name", "--extern-only",
                              *objects], check=True, capture_output=True, text=True).stdout
    definers: dict[str, set[Path]] = defaultdict(set)
    users: dict[str, set[Path]] = defaultdict(set)
    for line in listing.splitlines():
        built, entry = line.rsplit(": ", 1)
        symbol, kind = entry.split()[:2]
        if kind in "UTDBR":
            (users if kind == "U" else definers)[symbol].add(source_of(Path(built)))
    uses: dict[Path, dict[Path, str]] = defaultdict(dict)
    for symbol, files in users.items():
        # The layer defines OpenCL's own functions, which the rest takes from the loader.
        if not (symbol.startswith("cl") and symbol[2].isupper()):
            for user in files:
                uses[user].update({definer: symbol for definer in definers[symbol]})
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        sys.exit("A circle:\n" + "\n".join(f"  {user} uses {uses[user][used]} of {used}"
                                           for user, used in zip(circle, circle[1:])))
    if not uses:
        sys.exit(f"{BUILD} has no objects")
    print(f"No circle among {len(objects)} objects")


if __name__ == "__main__":
    main()
