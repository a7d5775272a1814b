"""The part of a random kernel that copies aggregates, reads tables and moves memory.

Each statement has types and memory of its own, writes all that it reads, and adds it to `sum`. It
must stand where every work-item reaches it exactly once.
"""

from typing import Callable, Protocol

from generator_groups import LOCAL
from generator_types import (Array, Named, Number, Types, declare, digest, initialiser, leaves,
                             size_of)
from generator_values import INTEGERS, Work

# So many work-items of a group move local or global memory, each within so many words.
MOVERS, MOVER_WORDS = 4, 96


class Scope(Protocol):
    """Takes what a statement needs outside itself."""

    def add_type(self, typedef: str) -> None: ...

    def add_helper(self, head: str, *body: str) -> None: ...

    def add_table(self, head: str, values: str) -> None: ...

    def add_variable(self, declaration: str) -> None: ...


class Memory:
    spaces = ["private", "local", "global", "global"]  # in which memory is moved

    def __init__(self, work: Work, scope: Scope, seed: int) -> None:
        self.work, self.dice, self.pick, self.scope = work, work.random, work.pick, scope
        self.types = Types(self.dice, f"_{seed}", scope.add_type)
        # Global memory keeps one type throughout the kernel, for C's rules on aliasing.
        self.moved_element = self.pick([*["ulong", "long", "double"] * 3, "float", *INTEGERS])

    def name(self, stem: str) -> str:
        return self.dice.name(stem) + self.types.suffix

    def literal(self) -> str:
        return f"{self.dice.getrandbits(self.pick([7, 16, 32]))}U"

    def words_from(self, *names: str) -> Callable[[], str]:
        return lambda: f"({self.pick(names)} + {self.dice.randrange(1, 999)})"

    def index(self, count: int) -> str:
        word = self.pick(["id", "sum", f"in[id + {self.dice.randrange(9)}]"])
        return f"{word} % {count}"

    def maker(self, kind: Named) -> str:
        """Adds a function that returns a new value, and gives a call."""
        name, word = self.name("make"), self.words_from("x", "y")
        if self.dice.random() < 0.5:
            body = [f"{kind.name} v = {initialiser(self.dice, kind, word)};"]
        else:
            body = [f"{kind.name} v;",
                    *(f"{leaf} = {number.value(word)};" for leaf, number in leaves(kind, "v"))]
        self.scope.add_helper(f"{kind.name} {name}(uint x, uint y)", *body, "return v;")
        return f"{name}(sum, in[id + {self.dice.randrange(9)}])"

    def use(self, kind: Named, place: str) -> str:
        """Reads a value where it is, or in a function that takes a copy."""
        if self.dice.random() < 0.5:
            return f"sum = sum * 5 + {digest(self.dice, kind, place)};"
        name = self.name("digest")
        self.scope.add_helper(f"uint {name}(char by, {kind.name} v)",
                              f"return by + {digest(self.dice, kind, 'v')};")
        return f"sum = sum * 5 + {name}(lid, {place});"

    def changed_copy(self, kind: Named) -> str:
        """The function writes to its parameter, which must not change `a`."""
        name = self.name("change")
        leaf, number = self.pick(leaves(kind, "v"))
        self.scope.add_helper(f"{kind.name} {name}({kind.name} v, uint x)",
                              f"if (x & 4) {leaf} = {number.value(self.words_from('x'))};",
                              "return v;")
        return f"{kind.name} b = {name}(a, sum);\nif ({self.work.test()}) a = b;"

    def selection(self, kind: Named) -> str:
        other = f"{kind.name} b = {initialiser(self.dice, kind, self.words_from('id', 'same'))};"
        if self.dice.random() < 0.5:
            return f"{other}\na = ({self.work.test()}) ? a : b;"
        name = self.name("choose")
        self.scope.add_helper(f"{kind.name} {name}({kind.name} a, bool is_a, {kind.name} b)",
                              "return is_a ? a : b;")
        return f"{other}\na = {name}(a, {self.work.test()}, b);"

    def through_local(self, kind: Named) -> str:
        slots = self.name("slots")
        self.scope.add_variable(f"local {kind.name} {slots}[4];")
        return f"if (lid < 4) {slots}[lid] = a;\n{LOCAL}\na = {slots}[{self.index(4)}];"

    def by_value(self) -> str:
        types = self.types
        makers: list[Callable[[], Named]] = [types.union, types.union, types.union, types.struct,
                                             types.struct, types.triple, types.wide]
        kind = self.pick(makers)()
        start = f"{kind.name} a = {self.maker(kind)};"
        copiers = [self.changed_copy, self.selection, self.selection, self.through_local]
        copy = self.pick(copiers)(kind) if self.dice.random() < 0.8 else ""
        return f"{start}\n{copy}\n{self.use(kind, 'a')}"

    def table(self) -> str:
        """An array with an initialiser, in one of the places where it can be."""
        types = self.types
        makers: list[Callable[[], Named]] = [types.triple, types.triple, types.triple, types.union,
                                             types.struct, lambda: types.struct(0), types.wide]
        item, name = self.pick(makers)(), self.name("table")
        kind = Array(item, self.pick([2, 3, 4]))
        place = self.pick(["program", "program", "kernel", "kernel", "const", "private"])
        word = self.literal
        if place == "private" and self.dice.random() < 0.5:
            word = self.words_from("id", "sum")
        head, values = declare(kind, name), initialiser(self.dice, kind, word)
        lines = []
        if place == "program":
            self.scope.add_table(f"constant {head}", values)
        elif place == "kernel":
            self.scope.add_variable(f"constant {head} = {values};")
        elif place == "const":
            lines = [f"const {head} = {values};"]
        else:
            leaf, number = self.pick(leaves(item, f"{name}[{self.index(kind.count)}]"))
            lines = [f"{head} = {values};", f"{leaf} = {number.value(self.words_from('sum'))};"]
        lines.append(f"uint at = {self.index(kind.count)};")
        if self.dice.random() < 0.5:
            return "\n".join([*lines, self.use(item, f"{name}[at]")])
        return "\n".join([*lines, f"{item.name} a = {name}[at];", self.use(item, "a")])

    def lanes(self) -> str:
        """Writes some lanes of a vector in an array, which must leave the others alone."""
        kind = self.pick([self.types.triple, self.types.wide])()
        pairs = [("xz", "zy"), ("y", "x"), ("zxy", "xyz")]
        if kind.lanes > 3:
            pairs = [("odd", "lo"), ("hi", "even"), ("s174", "s520"), ("lo.hi", "odd.even")]
        to, source = self.pick(pairs)
        values = initialiser(self.dice, Array(kind, 2), self.words_from("id", "sum"))
        return (f"{kind.name} row[2] = {values};\n"
                f"row[{self.index(2)}].{to} = row[{self.index(2)}].{source};\n"
                f"{kind.name} a = row[{self.index(2)}];\n{self.use(kind, 'a')}")

    def vector_move(self) -> tuple[str, int]:
        """Each kind of move gives a statement on the array `p`, and how many elements it needs."""
        lanes = self.pick([3, 4, 8, 16, 16, 16, 16])
        shift = self.pick(["1", "3", f"1 + {self.index(3)}", self.index(4)])
        ends = self.pick([("p", f"p + {shift}"), ("p", f"p + {shift}"), (f"p + {shift}", "p"),
                          ("p + 2", f"p + {shift}")])
        return f"vstore{lanes}(vload{lanes}(0, {ends[0]}), 0, {ends[1]});", lanes + 3

    def loop_move(self) -> tuple[str, int]:
        count, gap = self.pick(["7", "16", f"({self.index(17)})"]), self.pick("123")
        loop = self.pick([f"for (uint j = 0; j < n; j++) p[j] = p[j + {gap}];",
                          f"for (int j = n - 1; j >= 0; j--) p[j + {gap}] = p[j];",
                          f"for (uint j = 0; j < n; j++) p[j + {gap}] = p[j];"])
        return f"uint n = {count};\n{loop}", 19

    def struct_move(self, space: str) -> tuple[str, int]:
        """The two sides are the same object or do not overlap, as C demands."""
        count = self.pick([5, 16, 17])
        block = self.types.record([Array(Number(self.moved_element), count)]).name
        return (f"{space} {block} *blocks = ({space} {block} *)p;\n"
                f"blocks[{self.index(2)}] = blocks[{self.index(2)}];"), 2 * count

    def move(self) -> str:
        element, space = self.moved_element, self.pick(self.spaces)
        makers: list[Callable[[], tuple[str, int]]] = [
            *[self.vector_move] * 3, self.loop_move, lambda: self.struct_move(space)]
        move, count = self.pick(makers)()
        assert count * size_of(element) <= MOVER_WORDS * 4
        guard, start = f"if (lid < {MOVERS}) ", f"{element} p[{count}];"
        if space == "private":
            guard = ""
        elif space == "local":
            rows = self.name("rows")
            self.scope.add_variable(f"local {element} {rows}[{MOVERS}][{count}];")
            start = f"local {element} *p = {rows}[lid];"
        else:
            start = (f"global {element} *p = (global {element} *)"
                     f"(out + MOVES + (group * {MOVERS} + lid) * {MOVER_WORDS});")
        number, each = Number(element), f"for (uint j = 0; j < {count}; j++)"
        return (f"{guard}{{\n{start}\n{each} p[j] = {number.lane_from('in[id + j]')};\n{move}\n"
                f"{each} sum = sum * 3 + {number.word_from('p[j]')};\n}}")

    def self_index(self) -> str:
        """Every element is an index into its own array."""
        element, count = self.pick([*["uint", "int"] * 6, *INTEGERS]), self.pick([4, 8, 8, 16])
        at = self.index(count)
        use = self.pick([
            f"sum += next[next[{at}]];", f"sum += next[next[next[{at}]]];",
            f"next[next[{at}]] = lid % {count};\nsum += next[next[{self.index(count)}]];",
            f"{element} at = {at};\nfor (int j = 0; j < 3; j++) at = next[at];\nsum += at;"])
        return (f"{element} next[{count}];\n"
                f"for (int j = 0; j < {count}; j++) next[j] = (in[id + j] >> 9) % {count};\n{use}")

    def statement(self) -> str:
        return "{\n" + self.dice.one_of(
            self.by_value, self.by_value, self.by_value, self.by_value, self.table, self.table,
            self.table, self.lanes, self.move, self.move, self.move, self.self_index,
            self.self_index) + "\n}"
