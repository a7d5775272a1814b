"""Checks of vloadn, vstoren and their forms for halves, in every address space.

Each work-item has a row of memory, in which it loads or stores vector 0 or 1 from a pointer that
has no more alignment than the builtin asks. A store's whole row is compared, so that a byte too
many is seen.
"""

import random
import re
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Iterator

from exact_builtins import Overload, filled, needs_of, title_of
from exact_programs import FILLER, GENERIC, GROUP, Check, Column
from exact_types import (DOUBLE, FLOAT, HALF, ROUNDINGS, SCALARS, UCHAR, USHORT, WIDTHS, Scalar,
                         conversion_edges, edges, suffix, to_real)

WRITABLE_SPACES = ["global", "local", "private", "generic"]


@dataclass(frozen=True)
class Access:
    stem: str  # the builtin's name, up to its width
    scalar: Scalar  # of the vector
    lanes: int
    space: str
    rounding: str = ""

    @property
    def name(self) -> str:
        return self.stem + suffix(self.lanes) + self.rounding

    @property
    def is_of_halves(self) -> bool:
        return self.stem.endswith("_half")

    @property
    def is_aligned(self) -> bool:
        return self.stem.endswith("a_half")

    @property
    def element(self) -> Scalar:
        """Of the row. Without cl_khr_fp16, a program can have only pointers to half."""
        return USHORT if self.is_of_halves else self.scalar

    @property
    def step(self) -> int:
        return 4 if self.is_aligned and self.lanes == 3 else self.lanes

    @property
    def margin(self) -> int:
        return self.step if self.is_aligned else 1

    @property
    def length(self) -> int:
        return 2 * (self.margin + self.step)

    @property
    def title(self) -> str:
        return title_of(self.name, self.scalar.vector(self.lanes), self.space)

    def start(self, item: int) -> int:
        """Where in its row the work-item's vector is."""
        return self.margin + item % 2 * self.step

    def arguments(self, row: str) -> str:
        """The offset and the pointer."""
        pointee = "half" if self.is_of_halves else self.scalar.name
        return f"id % 2, ({self.space} {pointee} *){row} + {self.margin}"

    def own_row(self) -> tuple[str, str]:
        """Declares `row` in local or private memory: in the check, and in the outermost block."""
        element, aligned = self.element.name, f"aligned({self.margin * self.element.size})"
        if self.space == "private":
            return f"{element} row[{self.length}] __attribute__(({aligned}));", ""
        rows = re.sub(r"\W+", "_", self.title)
        return (f"local {element} *row = {rows} + get_local_id(0) * {self.length};",
                f"local {element} {rows}[{GROUP * self.length}] __attribute__(({aligned}));")

    def copy(self, target: str, source: str) -> str:
        """Between `row` and a global row. Halves go as bytes, since a ushort may not alias one."""
        unit = UCHAR if self.is_of_halves else self.element
        target, source = (f"(({self.space if name == 'row' else 'global'} {unit.name} *){name})[i]"
                          for name in (target, source))
        count = self.length * self.element.size // unit.size
        return f"for (int i = 0; i < {count}; i++) {target} = {source};"


def load_check(access: Access) -> Check:
    values = conversion_edges(HALF) if access.is_of_halves else edges(access.scalar)
    items = len(filled([(value,) for value in values], access.lanes)) // access.lanes
    memory = random.Random(0).choices(values, k=items * access.length)
    loaded = [values[i % len(values)] for i in range(items * access.lanes)]
    for item in range(items):
        at = item * access.length + access.start(item)
        memory[at:at + access.lanes] = loaded[item * access.lanes:(item + 1) * access.lanes]
    if access.is_of_halves:
        loaded = [converted(HALF, FLOAT, "_rte", value) for value in loaded]
    operand = Column(access.element, access.length, memory, is_array=True,
                     is_constant=access.space == "constant")
    check = Check(access.stem, f"{access.name}({access.arguments('x')})", {"x": operand},
                  Column(access.scalar, access.lanes, loaded))
    if access.space not in ("global", "constant"):
        declaration, check.outermost = access.own_row()
        check.before = f"{declaration}\n{access.copy('row', 'x')}"
        check.code = f"{access.name}({access.arguments('row')})"
    return check


@cache
def converted(source: Scalar, target: Scalar, rounding: str, value: int) -> int:
    return to_real(target, source.number(value), rounding)


def store_check(access: Access) -> Check:
    scalar, element = access.scalar, access.element
    values = conversion_edges(scalar) if access.is_of_halves else edges(scalar)
    given = [value for value, in filled([(value,) for value in values], access.lanes)]
    stored = given
    if access.is_of_halves:
        stored = [converted(scalar, HALF, access.rounding or "_rte", value) for value in given]
    items = len(given) // access.lanes
    memory = element.unpack(bytes([FILLER]) * (items * access.length * element.size))
    for item in range(items):
        at = item * access.length + access.start(item)
        memory[at:at + access.lanes] = stored[item * access.lanes:(item + 1) * access.lanes]
    result = Column(element, access.length, memory, is_array=True,
                    holds=HALF if access.is_of_halves else None)
    check = Check(access.stem, f"{access.name}(x, {access.arguments('result')});",
                  {"x": Column(scalar, access.lanes, given)}, result)
    if access.space != "global":
        declaration, check.outermost = access.own_row()
        check.before = f"{declaration}\n{access.copy('row', 'result')}"
        check.code = f"{access.name}(x, {access.arguments('row')});"
        check.after = access.copy("result", "row")
    return check


def accesses() -> Iterator[Access]:
    for scalar, lanes in product(SCALARS.values(), WIDTHS[1:]):
        yield from (Access("vload", scalar, lanes, each) for each in [*WRITABLE_SPACES, "constant"])
        yield from (Access("vstore", scalar, lanes, each) for each in WRITABLE_SPACES)
    for form, lanes in product(["_half", "a_half"], WIDTHS):
        if form == "a_half" and lanes == 1:
            continue
        for space in [*WRITABLE_SPACES, "constant"]:
            yield Access(f"vload{form}", FLOAT, lanes, space)
        for real, space, rounding in product([FLOAT, DOUBLE], WRITABLE_SPACES, ["", *ROUNDINGS]):
            yield Access(f"vstore{form}", real, lanes, space, rounding)


def memory_overloads() -> Iterator[Overload]:
    for access in accesses():
        check = load_check if access.stem.startswith("vload") else store_check
        needs = needs_of(access.scalar, other=GENERIC if access.space == "generic" else "")
        yield Overload("memory", access.title, needs, access.length, partial(check, access))
