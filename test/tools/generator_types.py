"""Random types for the memory of a kernel: vectors, arrays, structs and unions.

A union has one live member, which alone is written and read. The others only shape it. So no
padding is ever read, although the live member may lie where another has padding.
"""

from dataclasses import dataclass
from typing import Callable, Optional, Union

from generator_values import BITS, INTEGERS, Dice, bits

UNSIGNED = {size // 8: f"u{name}" for name, size in BITS.items()}
REALS = {"small": 2, "float": 4, "double": 8}
# `small` is half where there is one. It holds only integers, so that float gives the same results.
SMALL_TYPES = """\
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define SMALL(lanes) typedef half##lanes small##lanes;
#else
#define SMALL(lanes) typedef float##lanes small##lanes;
#endif
SMALL() SMALL(2) SMALL(3) SMALL(4) SMALL(8) SMALL(16)
"""
ELEMENTS = [*INTEGERS, *REALS]
# With these bits set and the quiet bit clear, a float of that size is a signalling NaN.
NAN_BITS = {4: ("0x7f800001U", "0x400000U"), 8: ("0x7ff0000000000001UL", "0x8000000000000UL")}


def size_of(element: str) -> int:
    return REALS.get(element) or bits(element) // 8


@dataclass(frozen=True)
class Number:
    """A scalar or a vector."""
    element: str
    lanes: int = 1
    has_nan_bits: bool = False

    @property
    def name(self) -> str:
        return self.element + (str(self.lanes) if self.lanes > 1 else "")

    def lane_from(self, word: str) -> str:
        """Makes one lane of a uint, exactly."""
        if self.has_nan_bits:
            signalling, quiet = NAN_BITS[size_of(self.element)]
            return f"(({word} | {signalling}) & ~{quiet})"
        if self.element in REALS:
            return f"({self.element})({word} & 1023)"
        if self.element == "bool":
            return f"({word} & 2) != 0"
        spread = " * 0x100000001UL" if size_of(self.element) == 8 else ""
        return f"({self.element})({word}{spread})"

    def value(self, word: Callable[[], str]) -> str:
        """Beyond four lanes, each quarter of a vector repeats one value."""
        if self.lanes == 1:
            return self.lane_from(word())
        quarter = f"({self.element}{self.lanes // 4})" if self.lanes > 4 else ""
        parts = [f"{quarter}({self.lane_from(word())})" for _ in range(min(self.lanes, 4))]
        return f"({self.name})({', '.join(parts)})"

    def word_from(self, lane: str) -> str:
        """Makes a uint of all the bits of one lane."""
        if self.element in ("float", "double"):
            lane = f"as_{UNSIGNED[size_of(self.element)]}({lane})"
        if self.element != "bool" and size_of(self.element) == 8:
            return f"(uint)((ulong){lane} * 0x100000001UL >> 32)"
        return f"(uint){lane}"


@dataclass(frozen=True)
class Array:
    item: "Type"
    count: int


@dataclass(frozen=True)
class Record:
    """A struct, or with `live` a union. Its members are m0, m1 and so on."""
    name: str
    members: tuple["Type", ...]
    live: Optional[int] = None


Type = Union[Number, Array, Record]
Named = Union[Number, Record]  # what can be assigned, passed and returned


def declare(kind: Type, name: str) -> str:
    if isinstance(kind, Array):
        return declare(kind.item, f"{name}[{kind.count}]")
    return f"{kind.name} {name}"


def parts(kind: Union[Array, Record]) -> list[tuple[str, Type]]:
    """The designator and the type of each part that holds a value."""
    if isinstance(kind, Array):
        return [(f"[{i}]", kind.item) for i in range(kind.count)]
    return [(f".m{i}", member) for i, member in enumerate(kind.members) if kind.live in (None, i)]


def leaves(kind: Type, place: str) -> list[tuple[str, Number]]:
    if isinstance(kind, Number):
        return [(place, kind)]
    return [leaf for designator, part in parts(kind) for leaf in leaves(part, place + designator)]


def can_default(kind: Type) -> bool:
    """Without an initialiser, only a union's first member is sure to be zero."""
    if isinstance(kind, Number):
        return True
    if isinstance(kind, Record) and kind.live:
        return False
    return all(can_default(part) for _, part in parts(kind))


def initialiser(dice: Dice, kind: Type, word: Callable[[], str]) -> str:
    """It may stop early, or skip a part by naming the next."""
    if isinstance(kind, Number):
        return kind.value(word)
    given = parts(kind)
    is_designated = isinstance(kind, Record) and bool(kind.live)
    if len(given) > 1 and dice.random() < 0.25:
        skipped = dice.choice([0, -1, -1])
        if can_default(given[skipped][1]):
            del given[skipped]
            is_designated = skipped == 0
    texts = [(f"{designator} = " if is_designated else "") + initialiser(dice, part, word)
             for designator, part in given]
    return "{" + ", ".join(texts) + "}"


def digest(dice: Dice, kind: Type, place: str) -> str:
    """A uint that depends on every leaf, and on up to four lanes of each vector."""
    words = []
    for leaf, number in leaves(kind, place):
        last = number.lanes - 1
        lanes = [*sorted(dice.sample(range(last), min(last, 3))), last]
        words += [number.word_from(f"{leaf}.s{lane:x}" if last else leaf) for lane in lanes]
    return " + ".join(f"{word} * {2 * i + 3}" for i, word in enumerate(words))


class Types:
    """Makes types, and gives the typedef of each record to `define`."""

    def __init__(self, dice: Dice, suffix: str, define: Callable[[str], None]) -> None:
        self.dice, self.pick, self.suffix, self.define = dice, dice.choice, suffix, define

    def record(self, members: list[Type], live: Optional[int] = None, layout: str = "") -> Record:
        keyword = "struct" if live is None else "union"
        name = self.dice.name(keyword) + self.suffix
        body = " ".join(declare(member, f"m{i}") + ";" for i, member in enumerate(members))
        attribute = f" __attribute__(({layout}))" if layout else ""
        self.define(f"typedef {keyword}{attribute} {{ {body} }} {name};")
        return Record(name, tuple(members), live)

    def scalar(self) -> Number:
        return Number(self.pick([*ELEMENTS, "bool"]))

    def triple(self) -> Number:
        return Number(self.pick(ELEMENTS), 3)

    def wide(self) -> Number:
        return Number(self.pick([*ELEMENTS, "long"]), self.pick([8, 16]))

    def dense(self, size: int, widest: int) -> Type:
        """Has `size` bytes and no padding, in elements of at most `widest` bytes."""
        step = self.pick([n for n in UNSIGNED if size // 8 <= n <= widest])
        item, count = Number(UNSIGNED[step]), size // step
        if count == 1:
            return item
        return Array(item, count) if self.dice.random() < 0.6 else self.record([item] * count)

    def overlaid(self) -> tuple[Type, Type]:
        """A type that does not keep all its bits when it is copied as a value, and a type of no
        greater alignment that needs them."""
        what = self.pick(["padding", "padding", "padding", "lane", "lane", "bool", "nan"])
        if what == "padding":
            narrow, wide = sorted(self.dice.sample(list(UNSIGNED), 2))
            members: list[Type] = [Number(UNSIGNED[narrow]), Number(UNSIGNED[wide])]
            self.dice.shuffle(members)
            return self.record(members), self.dense(2 * wide, wide)
        if what == "lane":
            triple = self.triple()
            lane = UNSIGNED[size_of(triple.element)]
            fours: list[Type] = [Number(lane, 4), Array(Number(lane), 4)]
            return triple, self.pick(fours)
        if what == "bool":
            count = self.pick([1, 2, 4])
            return Array(Number("bool"), count), self.dense(count, 1)
        real = self.pick(["float", "double"])
        return Number(real), Number(UNSIGNED[size_of(real)], has_nan_bits=True)

    def union(self) -> Record:
        lossy, needy = self.overlaid()
        members, live = self.pick([([lossy, needy], 1), ([lossy, needy], 1), ([needy, lossy], 0),
                                   ([needy, lossy], 1), ([lossy, self.triple(), needy], 2)])
        return self.record(members, live)

    def member(self, depth: int) -> Type:
        makers: list[Callable[[], Type]] = [
            self.scalar, self.scalar, self.scalar, self.triple, self.triple,
            lambda: Array(self.scalar(), self.pick([2, 3]))]
        if depth > 0:
            makers += [self.union, lambda: self.struct(depth - 1), lambda: Array(self.triple(), 2),
                       self.wide]
        return self.pick(makers)()

    def struct(self, depth: int = 1) -> Record:
        members = [self.member(depth), *(self.member(0) for _ in range(self.pick([1, 1, 2])))]
        self.dice.shuffle(members)
        layout = self.pick(["", "", "", "packed", "aligned(32)", "packed, aligned(4)"])
        return self.record(members, layout=layout)
