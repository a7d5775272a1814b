"""Lays out checks as a program with its inputs and right values, and judges what it gave.

A program is the files NAME.cl, NAME.launches and NAME.in, which test/host/outputs.c describes,
NAME.right with the right output, and NAME.json, which says what each part of that is. None of them
depends on a compiler or a device.
"""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Sequence

from exact_types import SCALARS, UINT, Scalar

GROUP = 8  # work-items. Small groups give a uniform operand many values
FILLER = 0xa5  # each byte of the output, before a launch
# What a check may need, beside extensions.
OPENCL_2, GENERIC = "CL2.0", "__opencl_c_generic_address_space"
HEAD = ("kernel void {name}(global uchar *out, global const uchar *in, constant uchar *table)\n"
        "{{\nuint id = get_global_id(0), group = get_group_id(0);\n")
Record = dict[str, Any]


@dataclass
class Column:
    """A row of `lanes` values for each work-item, or for each group if it is uniform."""
    scalar: Scalar
    lanes: int
    values: list[int]
    is_uniform: bool = False
    is_array: bool = False  # the code gets a pointer to the row, and not a vector
    is_constant: bool = False  # the address space. Only from there does AMD load scalar registers
    holds: Scalar | None = None  # what the values are, if the code cannot name that type

    @property
    def stride(self) -> int:
        return 4 if self.lanes == 3 and not self.is_array else self.lanes

    def packed(self) -> bytes:
        values = self.values
        if self.stride != self.lanes:
            values = [x for at in range(0, len(values), 3) for x in (*values[at:at + 3], 0)]
        return self.scalar.pack(values)

    def place(self, pointer: str, offset: int) -> str:
        """The work-item's row, or its address if it is an array."""
        index = "group" if self.is_uniform else "id"
        space = {"out": "global", "in": "global const", "table": "constant"}[pointer]
        if self.is_array:
            return f"({space} {self.scalar.name} *)({pointer} + {offset}) + {index} * {self.lanes}"
        return f"(({space} {self.scalar.vector(self.lanes)} *)({pointer} + {offset}))[{index}]"


@dataclass
class Check:
    topic: str  # by which failures are grouped
    code: str  # an expression, or statements that fill `result` if that is an array
    operands: dict[str, Column]
    result: Column
    before: str = ""  # statements that come first
    after: str = ""
    outermost: str = ""  # declarations that only a kernel's outermost block may have

    @property
    def items(self) -> int:
        return len(self.result.values) // self.result.lanes


@dataclass
class Files:
    """A program as it grows."""
    source: str = ""
    launches: str = ""
    inputs: bytearray = field(default_factory=bytearray)
    right: bytearray = field(default_factory=bytearray)
    checks: list[Record] = field(default_factory=list)

    def write(self, stem: Path, flags: Sequence[str], needs: Sequence[str] = ()) -> None:
        """The index comes last, so that a program that has one is whole."""
        # For a build from source. PoCL takes only OpenCL C 3.0 in the place of 2.0.
        options = "-cl-std=CL3.0" if f"-cl-std={OPENCL_2}" in flags else ""
        stem.with_suffix(".cl").write_text(self.source, encoding="utf-8")
        stem.with_suffix(".launches").write_text(f"{options}\n{self.launches}", encoding="utf-8")
        stem.with_suffix(".in").write_bytes(self.inputs)
        stem.with_suffix(".right").write_bytes(self.right)
        stem.with_suffix(".json").write_text(
            json.dumps({"flags": flags, "needs": needs, "checks": self.checks}))


def append(buffer: bytearray, column: Column) -> int:
    """Gives the column's offset, which suits a vector of any width."""
    buffer += bytes([FILLER]) * (-len(buffer) % (16 * column.scalar.size))
    offset = len(buffer)
    buffer += column.packed()
    return offset


def record(column: Column, offset: int) -> Record:
    return {"type": (column.holds or column.scalar).name, "lanes": column.lanes,
            "stride": column.stride, "at": offset, "is_uniform": column.is_uniform}


def declaration(name: str, column: Column, pointer: str, offset: int) -> str:
    place = column.place(pointer, offset)
    if column.is_array:
        pointer_type = place[1:place.index(")")]
        return f"{pointer_type}{name} = {place};"
    return f"{column.scalar.vector(column.lanes)} {name} = {place};"


def add_kernel(files: Files, name: str, checks: list[Check]) -> None:
    # OpenCL has no empty buffers.
    buffers = {"out": bytearray(), "in": bytearray(1), "table": bytearray(1)}
    items = max(check.items for check in checks)
    lines = [check.outermost for check in checks]
    inputs: list[tuple[str, Record]] = []
    for check in checks:
        assert check.items % GROUP == 0
        lines.append("{" if check.items == items else f"if (id < {check.items}) {{")
        operands = {}
        for operand, column in check.operands.items():
            pointer = "table" if column.is_constant else "in"
            offset = append(buffers[pointer], column)
            lines.append(declaration(operand, column, pointer, offset))
            operands[operand] = record(column, offset)
            inputs.append((pointer, operands[operand]))
        offset = append(buffers["out"], check.result)
        if check.result.is_array:
            lines += [declaration("result", check.result, "out", offset), check.before, check.code]
        else:
            lines += [check.before, f"{check.result.place('out', offset)} = {check.code};"]
        lines += [check.after, "}"]
        files.checks.append({"topic": check.topic, "code": check.code, "kernel": name,
                             "items": check.items, "operands": operands,
                             "result": record(check.result, len(files.right) + offset)})
    starts = {"in": len(files.inputs), "table": len(files.inputs) + len(buffers["in"])}
    for pointer, each in inputs:
        each["at"] += starts[pointer]
    sizes = " ".join(str(len(buffer)) for buffer in buffers.values())
    files.source += HEAD.format(name=name) + "\n".join(filter(None, lines)) + "\n}\n"
    files.launches += f"{name} {items} {GROUP} {sizes}\n"
    files.inputs += buffers["in"] + buffers["table"]
    files.right += buffers["out"]


def write_checks(stem: Path, kernels: list[list[Check]], needs: Sequence[str] = ()) -> None:
    extensions = [need for need in needs if need.startswith("cl_")]
    files = Files("".join(f"#pragma OPENCL EXTENSION {name} : enable\n" for name in extensions))
    for number, checks in enumerate(kernels):
        add_kernel(files, f"k{number}", checks)
    language = OPENCL_2 if OPENCL_2 in needs or GENERIC in needs else "CL1.2"
    files.write(stem, [f"-cl-std={language}", *(f"-cl-ext=+{name}" for name in extensions)], needs)


def write_cases(stem: Path, source: str, checksums: dict[str, str], flags: Sequence[str]) -> None:
    """A program whose kernels are launched as test/cases/README.md says."""
    files = Files(source)
    for kernel, checksum in checksums.items():
        column = Column(UINT, 1, [int(checksum, 16)])
        files.launches += f"{kernel}\n"
        files.checks.append({"topic": stem.name, "code": "the checksum", "kernel": kernel,
                             "items": 1, "operands": {},
                             "result": record(column, len(files.right))})
        files.right += column.packed()
    files.write(stem, flags)


def index_of(stem: Path) -> Record:
    index: Record = json.loads(stem.with_suffix(".json").read_text())
    return index


def row(data: bytes, column: Record, item: int) -> list[int]:
    scalar = SCALARS[column["type"]]
    number = item // GROUP if column["is_uniform"] else item
    start = column["at"] + number * column["stride"] * scalar.size
    return scalar.unpack(data[start:start + column["lanes"] * scalar.size])


def shown(data: bytes, column: Record, item: int) -> str:
    scalar = SCALARS[column["type"]]
    text = ", ".join(map(scalar.show, row(data, column, item)))
    return f"({scalar.vector(column['lanes'])})({text})"


def wrong_places(check: Record, got: bytes, right: bytes) -> list[tuple[int, int]]:
    """Work-items and lanes. Any NaN stands for any other, and padding may hold anything."""
    result = check["result"]
    scalar = SCALARS[result["type"]]
    part = slice(result["at"], result["at"] + check["items"] * result["stride"] * scalar.size)
    if got[part] == right[part]:
        return []
    pairs = enumerate(zip(scalar.unpack(got[part]), scalar.unpack(right[part])))
    return [divmod(at, result["stride"]) for at, pair in pairs
            if pair[0] != pair[1] and at % result["stride"] < result["lanes"]
            and not all(math.isnan(scalar.number(value)) for value in pair)]


def faults(stem: Path, got: bytes) -> Iterator[tuple[str, str]]:
    """The topic of each check, and what is wrong with its values, or nothing."""
    right, inputs = stem.with_suffix(".right").read_bytes(), stem.with_suffix(".in").read_bytes()
    assert len(got) == len(right)
    for check in index_of(stem)["checks"]:
        wrong = wrong_places(check, got, right)
        if not wrong:
            yield check["topic"], ""
            continue
        operands = "".join(f", {'uniform ' * column['is_uniform']}{name} = "
                           + shown(inputs, column, wrong[0][0])
                           for name, column in check["operands"].items())
        result, (item, lane) = check["result"], wrong[0]
        ours, wanted = (SCALARS[result["type"]].show(row(data, result, item)[lane])
                        for data in (got, right))
        where = f" in element {lane}" if result["lanes"] > 1 else ""
        yield check["topic"], (
            f"{check['code']} gives {ours} and not {wanted}{where}{operands}; {len(wrong)} of "
            f"{check['items'] * result['lanes']} values are wrong in {check['kernel']}")
