"""older_glibc.py LIBRARY OUTPUT

Copies a shared library of a newer Debian, so that the copy loads on the C library of Debian 12.

From glibc 2.38 on, a call of strtol is compiled as one of __isoc23_strtol, which differs only in
that it also reads the prefix 0b. The copy asks for the plain functions, at their first version. A
library that needs anything else of glibc 2.38 is refused.
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

NEW_VERSION, FIRST_VERSION = b"GLIBC_2.38", b"GLIBC_2.2.5"
PREFIX = b"__isoc23_"

# Of 64-bit ELF: the types of three sections, and the records in a file.
SYMBOLS, NEEDED_VERSIONS, SYMBOL_VERSIONS = 11, 0x6FFFFFFE, 0x6FFFFFFF
FILE_HEADER = struct.Struct("<40xQ12xH")  # where the sections' headers are, and how many
SECTION = struct.Struct("<4xI16xQQII16x")
NEEDED_FILE = struct.Struct("<2xH4xII")  # how many versions, and the steps to them and to the next
NEEDED_VERSION = struct.Struct("<IHHII")
SYMBOL_SIZE = 24
SYMBOL_NAME, SYMBOL_VERSION = struct.Struct("<I"), struct.Struct("<H")


class Section(NamedTuple):
    type: int
    start: int
    size: int
    link: int
    files: int  # in the section of needed versions


class Version(NamedTuple):
    hash: int
    flags: int
    number: int  # by which a symbol names it
    name: int
    step: int  # to the next


class Library:
    def __init__(self, path: Path) -> None:
        self.data = bytearray(path.read_bytes())
        start, count = FILE_HEADER.unpack_from(self.data)
        sections = [Section(*SECTION.unpack_from(self.data, start + i * SECTION.size))
                    for i in range(count)]
        self.sections = {section.type: section for section in sections}
        self.strings = sections[self.sections[SYMBOLS].link].start

    def string(self, offset: int) -> bytes:
        start = self.strings + offset
        return bytes(self.data[start:self.data.index(0, start)])

    def needed_versions(self) -> Iterator[tuple[int, Version]]:
        """Each with its place in the file."""
        section = self.sections[NEEDED_VERSIONS]
        file = section.start
        for _ in range(section.files):
            count, to_versions, to_next_file = NEEDED_FILE.unpack_from(self.data, file)
            place = file + to_versions
            for _ in range(count):
                version = Version(*NEEDED_VERSION.unpack_from(self.data, place))
                yield place, version
                place += version.step
            file += to_next_file

    def drop_prefixes(self, version: Version) -> None:
        """Makes the name of each symbol of that version start after the prefix."""
        symbols = self.sections[SYMBOLS]
        for i in range(symbols.size // SYMBOL_SIZE):
            place = self.sections[SYMBOL_VERSIONS].start + i * SYMBOL_VERSION.size
            if SYMBOL_VERSION.unpack_from(self.data, place)[0] != version.number:
                continue
            place = symbols.start + i * SYMBOL_SIZE
            name, = SYMBOL_NAME.unpack_from(self.data, place)
            if not self.string(name).startswith(PREFIX + b"strto"):
                raise SystemExit(f"the library needs glibc 2.38 for {self.string(name).decode()}")
            SYMBOL_NAME.pack_into(self.data, place, name + len(PREFIX))


def main() -> None:
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    library = Library(Path(sys.argv[1]))
    versions = {library.string(version.name): (place, version)
                for place, version in library.needed_versions()}
    if NEW_VERSION in versions:
        place, new = versions[NEW_VERSION]
        _, first = versions[FIRST_VERSION]
        library.drop_prefixes(new)
        NEEDED_VERSION.pack_into(library.data, place,
                                 *new._replace(hash=first.hash, name=first.name))
    Path(sys.argv[2]).write_bytes(library.data)


if __name__ == "__main__":
    main()
