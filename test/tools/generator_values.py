"""The part of a random kernel that one work-item does alone.

Signed arithmetic either goes through unsigned types or has operands too small to overflow. Divisors
are positive, indexes are masked, and floats stay finite and use only exactly rounded operations.
"""

import random
from typing import Callable

BITS = {"char": 8, "short": 16, "int": 32, "long": 64}
INTEGERS = [sign + name for name in BITS for sign in ("", "u")]
TYPES = """\
typedef struct { uchar tag; short pair[2]; uint words[4]; long wide; } record;
typedef union { ulong whole; uint words[2]; ushort halves[4]; uchar bytes[8]; } overlay;
"""
PLACES = [("r.tag", "uchar"), ("r.pair[{} & 1]", "short"), ("r.words[{} & 3]", "uint"),
          ("r.wide", "long"), ("s.words[{} & 3]", "uint"), ("s.wide", "long"),
          ("u.whole", "ulong"), ("u.words[{} & 1]", "uint"), ("u.halves[{} & 3]", "ushort"),
          ("u.bytes[{} & 7]", "uchar")]


def bits(kind: str) -> int:
    return BITS[kind.lstrip("u")]


class Dice(random.Random):
    """The choices for one kernel. Its statements are numbered, and any may be left out with no
    effect on the others or on the absence of races, which is how a kernel is reduced."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.omitted: frozenset[int] = frozenset()
        self.statements = 0
        self.names = 0

    def one_of(self, *makers: Callable[[], str]) -> str:
        return self.choice(makers)()

    def optional(self, statement: str) -> str:
        self.statements += 1
        return "" if self.statements in self.omitted else statement

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"


class Work:
    """Short work on `sum` alone, which a driver compiles quickly."""

    def __init__(self, dice: Dice) -> None:
        self.random, self.pick, self.one_of = dice, dice.choice, dice.one_of

    def declarations(self) -> str:
        return ""

    def results(self) -> list[str]:
        return []

    def value(self) -> str:
        n = self.random.randint(1, 29)
        builtin = self.pick(["min", "max", "rotate", "mul_hi", "hadd", "abs_diff", "overloads"])
        return self.pick(["sum", f"(sum ^ {n})", f"(sum >> {n % 8})", f"(sum * {n} + lid)",
                          f"in[id + {n}]", "in[sum & 4095]", f"{builtin}(sum, in[id + {n}])",
                          f"(uint)((sum & 1023) * {n / 4}f + 0.5f)"])

    def test(self) -> str:
        """A condition on which work-items differ."""
        return self.pick(["lead", "lead", "!lead", f"lid < {self.pick([1, 5, 32, 48])}",
                          f"lid & {self.pick('123')}", f"{self.value()} & {self.pick('124')}"])

    def step(self) -> str:
        return self.random.optional(self.one_of(
            lambda: f"sum += {self.value()};", lambda: f"sum = sum * 3 ^ {self.value()};",
            lambda: f"if ({self.test()}) sum += {self.value()};",
            lambda: f"if ({self.test()}) out[OWN + id] += {self.value()};"))


class Arithmetic(Work):
    """Work on every integer type, vectors, floats, structs and unions, in loops and switches."""

    def __init__(self, dice: Dice, helper: str) -> None:
        super().__init__(dice)
        self.helper = helper
        self.scalars = [(f"a{i}", self.pick(INTEGERS)) for i in range(5)]
        self.lanes = self.pick([2, 3, 4, 4, 8, 16])
        self.element = self.pick(["uchar", "ushort", "uint", "ulong"])
        self.vector_type = f"{self.element}{self.lanes}"
        self.counters: list[str] = []
        self.loops = 0

    def constant(self, kind: str) -> str:
        top = 1 << self.random.randint(1, bits(kind))
        value = self.pick([0, 1, 2, 3, 7, top - 1, top // 2, self.random.randrange(top)])
        return f"({kind}){value}UL"

    def place(self) -> tuple[str, str]:
        name, kind = self.pick(self.scalars * 3 + PLACES)
        index = self.pick([*self.counters, self.pick(self.scalars)[0], "0", "1", "3"])
        return name.format(index), kind

    def lane(self) -> str:
        return f"v{self.pick('01')}.s{self.random.randrange(self.lanes):x}"

    def leaf(self, kind: str) -> str:
        return f"({kind})" + self.one_of(
            lambda: self.place()[0], lambda: self.place()[0], self.lane,
            lambda: self.constant(kind), lambda: self.pick(self.counters or ["id"]),
            lambda: f"in[{self.pick([*self.counters, 'a0', 'id'])} & 4095]")

    def integer(self, kind: str, depth: int) -> str:
        if depth <= 0:
            return self.leaf(kind)
        a, b = (self.integer(kind, depth - self.pick([1, 1, 2])) for _ in range(2))
        wide, width = ("ulong", 64) if bits(kind) == 64 else ("uint", 32)
        turn = self.random.randrange(1, width)
        return f"({kind})(" + self.one_of(
            lambda: f"({wide}){a} {self.pick('+-*')} ({wide}){b}",
            lambda: f"({wide}){a} {self.pick('+-*')} ({wide}){b}",
            lambda: f"(short){a} {self.pick('+-*')} (char){b}",
            lambda: f"{a} {self.pick('&|^')} {b}",
            lambda: f"{a} {self.pick('/%')} (({b} & 63) + 1)",
            lambda: f"{a} >> {b}", lambda: f"({wide}){a} << {b}",
            lambda: f"({wide}){a} << {turn} | ({wide}){self.pick([a, b])} >> {width - turn}",
            lambda: f"{self.condition(depth - 1)} ? {a} : {b}",
            lambda: self.pick([f"{a} > {b} ? ({wide}){a} - ({wide}){b} : 0",
                               f"({wide}){a} + ({wide}){b} < ({wide}){a}",
                               f"(ushort){a} >> 8 | (ushort){a} << 8"]),
            lambda: f"{self.pick(['min', 'max', 'rotate', 'mul_hi', 'hadd'])}({a}, {b})",
            lambda: f"{self.pick(['clz', 'popcount', '~', '!'])}({a})",
            lambda: self.integer(self.pick(INTEGERS), depth),
            lambda: f"(int)clamp({self.real(min(depth, 2))}, -1e9f, 1e9f)") + ")"

    def real(self, depth: int) -> str:
        if depth <= 0:
            return self.one_of(lambda: "f", lambda: f"{self.random.randint(-99, 99) / 8}f",
                               lambda: f"(float){self.leaf('short')}")
        a, b = self.real(depth - 1), self.real(depth - 1)
        return self.one_of(lambda: f"({a} {self.pick('+-*')} {b})",
                           lambda: f"{self.pick(['fmin', 'fmax'])}({a}, {b})",
                           lambda: f"{self.pick(['fabs', 'floor', '-'])}(({a}) + 0.5f)",
                           lambda: f"({self.condition(0)} ? {a} : {b})")

    def vector(self, depth: int) -> str:
        if depth <= 0:
            swizzle = "".join(f"{self.random.randrange(self.lanes):x}" for _ in range(self.lanes))
            return self.pick(["v0", "v1", f"v{self.pick('01')}.s{swizzle}",
                              f"({self.vector_type})({self.leaf(self.element)})"])
        a, b = self.vector(depth - 1), self.vector(depth - 1)
        other = self.pick(["uchar", "ushort", "uint"])
        return self.one_of(
            lambda: f"({a} {self.pick(['+', '-', '*', '^', '&', '>>', '<<'])} {b})",
            lambda: f"({a} {self.pick(['+', '-', '*', '^', '|'])} {b})",
            lambda: f"(v0 < {a} ? {b} : v1)", lambda: f"({self.condition(0)} ? {a} : {b})",
            lambda: f"{self.pick(['min', 'max'])}({a}, {b})",
            lambda: f"convert_{self.vector_type}(convert_{other}{self.lanes}({a}))")

    def condition(self, depth: int) -> str:
        kind, test = self.pick(INTEGERS), self.pick(["<", "<=", "==", "!=", ">"])
        plain = f"({self.integer(kind, depth)} {test} {self.integer(kind, depth)})"
        if depth <= 0:
            return self.pick([plain, f"({self.leaf(kind)} & {self.pick('1248')})"])
        return self.one_of(
            lambda: plain, lambda: f"({plain} {self.pick(['&&', '||'])} {self.condition(0)})",
            lambda: f"({self.real(1)} {test} {self.real(0)})",
            lambda: f"{self.pick(['any', 'all'])}({self.vector(0)} {test} {self.vector(0)})")

    def assignment(self) -> str:
        place, kind = self.place()
        return self.one_of(
            lambda: f"{place} = {self.integer(kind, 3)};",
            lambda: f"{place} ^= {self.integer(kind, 2)};",
            lambda: f"sum += {self.integer('uint', 2)};",
            lambda: f"f = clamp({self.real(2)}, -3e4f, 3e4f);",
            lambda: f"v{self.pick('01')} += {self.vector(2)};",
            lambda: f"{self.lane()} = {self.integer(self.element, 2)};",
            lambda: self.pick(["s = r;", "r = s;", f"sum ^= {self.helper}(&r, sum);"]))

    def loop(self, depth: int) -> str:
        self.loops += 1
        i = f"i{self.loops}"
        bound = self.pick(["3", "4", "7", f"(in[id + {self.loops}] & 7)"])
        hint = self.pick(["", "", "", "#pragma unroll\n", "#pragma unroll 2\n",
                          "#pragma nounroll\n"])
        self.counters.append(i)
        body = self.block(depth - 1)
        if self.random.random() < 0.5:
            leave = self.pick(["break", "continue"])
            body += f"\nif {'(' + self.condition(1) + ')'} {leave};\n{self.assignment()}"
        self.counters.pop()
        return self.pick([
            f"{hint}for (int {i} = 0; {i} < {bound}; {i}++) {{\n{body}\n}}",
            f"{hint}for (uchar {i} = {bound}; {i} > 0; {i}--) {{\n{body}\n}}",
            f"uint {i} = 0;\n{hint}do {{\n{body}\n}} while (++{i} < {bound});",
            f"for (uint {i} = 0; {i} < (sum & 15) && {i} < 9; {i}++) a0 ^= {i} * {i};",
            f"for (uint {i} = 0; {i} < (in[id] & 31); {i}++) sum += {i} * {self.pick([i, '3'])};"])

    def switch(self, depth: int) -> str:
        mask, target = self.pick([3, 7, 15]), self.pick(self.scalars)
        is_table = self.random.random() < 0.4
        arms = [f"case {label}: " + (f"{target[0]} = {self.constant(target[1])}; break;" if is_table
                                     else f"{{\n{self.block(depth - 2)}\n}} "
                                     + self.pick(["break;", "break;", ""]))
                for label in self.random.sample(range(mask + 1), 4 if is_table else 3)]
        return f"switch ({self.integer('uint', 1)} & {mask}) {{\n" + "\n".join(arms) + "\n}"

    def statement(self, depth: int) -> str:
        if depth <= 0:
            return self.assignment()
        return self.one_of(
            self.assignment, lambda: self.loop(depth), lambda: self.switch(depth),
            lambda: f"if ({self.condition(1)}) {{\n{self.block(depth - 1)}\n}} else {{\n"
                    f"{self.block(depth - 2)}\n}}")

    def block(self, depth: int) -> str:
        return "\n".join(self.random.optional(self.statement(depth))
                         for _ in range(self.random.randint(1, 2)))

    def value(self) -> str:
        return f"({self.integer('uint', 1)})"

    def step(self) -> str:
        return self.random.optional(self.assignment())

    def declarations(self) -> str:
        return "\n".join([
            "float f = id;",
            *(f"{kind} {name} = in[id + {256 * i}] * 0x100000001UL;"
              for i, (name, kind) in enumerate(self.scalars)),
            f"{self.vector_type} v0 = "
            f"vload{self.lanes}(id % 64, (global const {self.element} *)in);",
            f"{self.vector_type} v1 = v0 * v0 + ({self.element})3;",
            "record r = {id, {1, -2}, {in[id], 4, 5, id}, -7}, s = {0};",
            "overlay u = {in[id ^ 1]};"])

    def results(self) -> list[str]:
        return ["(int)(f * 64)", "u.whole", "r.tag", "r.wide", "r.pair[0] ^ r.pair[1]",
                "r.words[id & 3]", "s.words[id & 3] ^ s.wide", *(n for n, _ in self.scalars),
                " ^ ".join(f"v{v}.s{lane:x}" for v in "01" for lane in range(self.lanes))]
