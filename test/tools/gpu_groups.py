"""A kernel that calls the sub-group and work-group functions for one type, and its right values."""

import math
import operator
import struct
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Callable, Iterator, Optional

TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I",
         "long": "q", "ulong": "Q", "half": "e", "float": "f", "double": "d"}
REALS = ["half", "float", "double"]
WARP = 32
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add, "mul": operator.mul, "min": min, "max": max,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor}


@dataclass
class Item:
    """What one work-item's result depends on. The lists are for the whole group."""
    id: int
    values: dict[str, list[Any]]  # by their names in the kernel
    is_active: list[bool]

    def warp(self) -> range:
        first = self.id - self.id % WARP
        return range(first, min(first + WARP, len(self.is_active)))

    def active(self) -> list[int]:
        return [i for i in self.warp() if self.is_active[i]]

    def x_at(self, lane: int) -> Any:
        return self.values["x"][self.warp()[lane]] if 0 <= lane < len(self.warp()) else None

    def mask(self, wanted: Callable[[int], Any]) -> int:
        return sum(1 << i % WARP for i in self.warp() if wanted(i))


# An expression, whether only the active work-items reach it, and its value or None for any.
Check = tuple[str, bool, Callable[[Item], Any]]


def wrap(name: str, x: Any) -> Any:
    if name in REALS:
        return x
    size = struct.calcsize(TYPES[name])
    return struct.unpack(TYPES[name], (x % (1 << 8 * size)).to_bytes(size, "little"))[0]


def identity(name: str, operation: str) -> Any:
    bits = 8 * struct.calcsize(TYPES[name])
    limits = (-math.inf, math.inf) if name in REALS else (
        (0, (1 << bits) - 1) if name[0] == "u" else (-(1 << bits - 1), (1 << bits - 1) - 1))
    return {"mul": 1, "min": limits[1], "max": limits[0], "and": -1}.get(operation, 0)


def fold(name: str, group: str, kind: str, operation: str, operand: str, item: Item) -> Any:
    members = {"work_group": list(range(len(item.is_active))), "sub_group": list(item.warp()),
               "sub_group_non_uniform": item.active(),
               "sub_group_clustered": [i for i in item.active() if i // 4 == item.id // 4]}[group]
    end = {"reduce": math.inf, "scan_inclusive": item.id + 1, "scan_exclusive": item.id}[kind]
    values = [item.values[operand][i] for i in members if i < end]
    plain = operation.removeprefix("logical_")
    if plain != operation:
        return reduce(OPERATIONS[plain], map(bool, values), plain == "and")
    return wrap(name, reduce(OPERATIONS[plain], values, identity(name, plain)))


def folds(name: str) -> Iterator[Check]:
    bitwise = [] if name in REALS else ["and", "or", "xor"]
    logical = [f"logical_{each}" for each in bitwise if name == "int"]
    for group in ["work_group", "sub_group", "sub_group_non_uniform", "sub_group_clustered"]:
        is_uniform, is_clustered = group.endswith("group"), group.endswith("clustered")
        if group == "work_group" and TYPES[name] in "bBhH":
            continue
        for kind in ["reduce", "scan_inclusive", "scan_exclusive"][:1 if is_clustered else 3]:
            for operation in ["add", "min", "max"] + ([] if is_uniform else
                                                      ["mul", *bitwise, *logical]):
                operand = "odd" if operation == "mul" else "few" if operation in logical else "x"
                yield (f"{group}_{kind}_{operation}({operand}{', 4u' if is_clustered else ''})",
                       not is_uniform, partial(fold, name, group, kind, operation, operand))


def movers(name: str) -> list[Check]:
    return [
        ("sub_group_broadcast(x, 3u)", False, lambda w: w.x_at(3)),
        (f"sub_group_broadcast(({name}3)(odd, odd, x), 2u).z", False, lambda w: w.x_at(2)),
        (f"sub_group_non_uniform_broadcast(({name}16)(x), 1u).sf", False, lambda w: w.x_at(1)),
        ("sub_group_broadcast_first(x)", True, lambda w: w.values["x"][w.active()[0]]),
        ("sub_group_shuffle(x, id % 5)", False, lambda w: w.x_at(w.id % 5)),
        ("sub_group_shuffle_xor(x, 5u)", False, lambda w: w.x_at(w.id % WARP ^ 5)),
        ("sub_group_shuffle_up(x, 2u)", False, lambda w: w.x_at(w.id % WARP - 2)),
        ("sub_group_shuffle_down(x, 3u)", False, lambda w: w.x_at(w.id % WARP + 3)),
        ("sub_group_non_uniform_all_equal(x)", True,
         lambda w: len({w.values["x"][i] for i in w.active()}) == 1),
        (f"sub_group_non_uniform_all_equal(({name})is_active)", True, lambda w: 1)]


def queries() -> list[Check]:
    """Those that do not depend on a type."""
    def votes(w: Item, end: int = WARP) -> int:
        return w.mask(lambda i: w.is_active[i] and i % WARP < end)

    def related(relation: str, w: Item) -> int:
        return w.mask(lambda i: getattr(operator, relation)(i, w.id))

    ballot = "(sub_group_ballot(is_active))"
    masks: list[Check] = [(f"get_sub_group_{name}_mask().x", False, partial(related, name))
                          for name in ["eq", "lt", "le", "gt", "ge"]]
    return masks + [
        ("get_sub_group_size()", False, lambda w: len(w.warp())),
        ("get_max_sub_group_size()", False, lambda w: WARP),
        ("get_sub_group_id() * 32 + get_sub_group_local_id()", False, lambda w: w.id),
        ("get_num_sub_groups()", False, lambda w: math.ceil(len(w.is_active) / WARP)),
        ("sub_group_elect()", True, lambda w: w.id == w.active()[0]),
        ("sub_group_any(id == 33)", False, lambda w: 33 in w.warp()),
        ("sub_group_all(id != 33)", False, lambda w: 33 not in w.warp()),
        ("work_group_any(id == 33)", False, lambda w: len(w.is_active) > 33),
        ("work_group_all(2 * (id != 33))", False, lambda w: len(w.is_active) <= 33),
        ("sub_group_non_uniform_any(!is_active)", True, lambda w: 0),
        ("sub_group_non_uniform_all(is_active)", True, lambda w: 1),
        ("sub_group_ballot(1).x", True, votes),
        (f"sub_group_inverse_ballot{ballot}", False, lambda w: w.is_active[w.id]),
        (f"sub_group_ballot_bit_extract({ballot}, 0u)", False, lambda w: votes(w) & 1),
        ("sub_group_ballot_bit_count((uint4)(-1))", False, lambda w: len(w.warp())),
        (f"sub_group_ballot_inclusive_scan{ballot}", False,
         lambda w: votes(w, w.id % WARP + 1).bit_count()),
        (f"sub_group_ballot_exclusive_scan{ballot}", False,
         lambda w: votes(w, w.id % WARP).bit_count()),
        (f"sub_group_ballot_find_lsb{ballot}", False, lambda w: w.active()[0] % WARP),
        (f"sub_group_ballot_find_msb{ballot}", False, lambda w: w.active()[-1] % WARP),
        ("through_memory(slots, id)", False, lambda w: w.warp()[-1])]


def checks(name: str) -> list[Check]:
    last = ", ".join(f"get_local_size({d}) - 1" for d in range(3))
    broadcasts: list[Check] = [
        ("work_group_broadcast(x, (size_t)4)", False, lambda w: w.values["x"][4]),
        (f"work_group_broadcast(x, {last})", False, lambda w: w.values["x"][-1])]
    return [*folds(name), *movers(name), *(broadcasts if TYPES[name] not in "bBhH" else []),
            *(queries() if name == "uint" else [])]


def source(name: str) -> str:
    """Reals are small integers, so that the order of a fold does not matter."""
    is_real = name in REALS
    store = "as_ulong((double)({}))" if is_real else "{}"
    lines = [f"    {'if (is_active) ' if is_guarded else ''}out[{i} * size + id] = "
             f"{store.format(text)};" for i, (text, is_guarded, _) in enumerate(checks(name))]
    return "\n".join([
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable",
        "#pragma OPENCL EXTENSION cl_khr_subgroups : enable",
        "uint through_memory(local uint *slots, uint id) {",
        "    slots[id] = id;",
        "    sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);",
        "    return slots[id - get_sub_group_local_id() + get_sub_group_size() - 1];",
        "}",
        "kernel void k(global ulong *out, global const ulong *in) {",
        "    local uint slots[256];",
        "    uint id = get_local_linear_id();",
        "    uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);",
        "    int is_active = in[id] >> 40 & 3, few = in[id] >> 44 & 6;",
        f"    {name} x = {'(int)(in[id] & 15) - 8' if is_real else 'in[id]'};",
        f"    {name} odd = {'(int)(in[id] & 2) - 1' if is_real else 'in[id] | 1'};",
        "    is_active = is_active != 0;",
        *lines, "}", ""])


def faults(name: str, inputs: list[int], got: list[int]) -> Iterator[Optional[str]]:
    """For each check, its first wrong value."""
    is_real = name in REALS
    values = {"x": [(n & 15) - 8 if is_real else wrap(name, n) for n in inputs],
              "odd": [(n & 2) - 1 if is_real else wrap(name, n | 1) for n in inputs],
              "few": [n >> 44 & 6 for n in inputs]}
    is_active = [n >> 40 & 3 != 0 for n in inputs]
    code = "d" if is_real else "Q" if name[0] == "u" else "q"
    results = struct.unpack(f"{len(got)}{code}", struct.pack(f"{len(got)}Q", *got))
    for row, (text, is_guarded, value) in enumerate(checks(name)):
        triples = ((i, results[row * len(inputs) + i], value(Item(i, values, is_active)))
                   for i in range(len(inputs)) if is_active[i] or not is_guarded)
        yield next((f"{text} is {ours} for work-item {i}, not {right}"
                    for i, ours, right in triples if right is not None and ours != right), None)
