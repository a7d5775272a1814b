"""generator.py SEED: prints a random program that has no races and no undefined behaviour.

Its kernels are launched as test/cases/README.md says, and are compiled with FLAGS.
"""

import random
import sys
from dataclasses import dataclass

from generator_groups import REGIONS, Group
from generator_memory import Memory
from generator_types import SMALL_TYPES
from generator_values import TYPES, Arithmetic, Dice, Work

LANGUAGE = "-cl-std=CL2.0"
FLAGS = [LANGUAGE, "--spirv-version=1.3",
         "-cl-ext=+cl_khr_subgroups,+cl_khr_subgroup_ballot,+cl_khr_subgroup_shuffle,"
         "+cl_khr_subgroup_non_uniform_arithmetic,+cl_khr_fp16"]
# So many seeds in a row have the same overloads, so that they can share a program.
BATCH = 10
PRELUDE = ("#pragma OPENCL FP_CONTRACT OFF\n" + TYPES + SMALL_TYPES + REGIONS
           + "typedef struct { uint word; ushort pair[2]; float real; } notice;\n")
BUFFERS = "global uint *out, global const uint *in"
IDS = ("uint id = get_global_id(0), lid = get_local_id(0), group = get_group_id(0);\n"
       "bool lead = lid == 0;")


@dataclass(frozen=True)
class Definition:
    """What may go in any file of a program, since every file declares it."""
    declaration: str
    text: str


def function(head: str, *body: str, before: str = "") -> Definition:
    return Definition(f"{head};", "\n".join(filter(None, [before, head + " {", *body, "}"])))


# Each has a call to it. The first five add a signature to a builtin's name, the next four replace
# a builtin, and the last only begin as builtins do.
OVERLOADS = [
    ("float max(float a, int b)", "a > b ? a + 1 : b", "(uint)max((float)(x & 255), 77)"),
    ("uint min(uint a, uint b, uint c)", "min(min(a, b), c)", "min(x, y, x ^ y)"),
    ("uint clz(notice n)", "clz(n.word) + 1", "clz((notice){x})"),
    ("uint hadd(global const uint *p)", "p != 0", "hadd((global const uint *)0)"),
    ("uint barrier(uint a, uint b)", "a - b", "barrier(x, y)"),
    ("uint rotate(uint a, uint n)", "a >> (n & 31) | a << (-n & 31)", "rotate(x, y)"),
    ("uint mul_hi(uint a, uint b)", "(a >> 16) * (b >> 16)", "mul_hi(x, y)"),
    ("uint popcount(uint a)", "a % 33", "popcount(x)"),
    ("float fdim(float a, float b)", "a + b", "(uint)fdim((float)(x & 63), 9.0f)"),
    ("uint atomic_mix(uint a)", "a * 5", "atomic_mix(x)"),
    ("uint work_group_size(uint a)", "a + 64", "work_group_size(y)"),
    ("uint convert_colour(uint a)", "a >> 8", "convert_colour(x)"),
    ("uint read_image_row(uint a)", "a ^ 9", "read_image_row(y)"),
    ("uint vload_pair(uint a, uint b)", "a + 2 * b", "vload_pair(x, y)"),
]


def overloads(seed: int, is_wanted: bool) -> list[Definition]:
    """The overloads of a seed's batch, and the function `overloads`, which calls them."""
    dice = random.Random(f"overloads {seed // BATCH}")
    chosen = dice.sample(OVERLOADS, 4) if is_wanted and seed // BATCH % 3 == 1 else []
    hints = ["", "", "__attribute__((noinline)) "]
    return [*(function(f"{dice.choice(hints)}__attribute__((overloadable)) {head}",
                       f"return {result};") for head, result, _ in chosen),
            function("uint overloads(uint x, uint y)",
                     f"return {' + '.join(['(x ^ y)', *(call for _, _, call in chosen)])};")]


class Kernel:
    """The kernel kSEED with what it calls, less the statements whose numbers are `omitted`."""

    def __init__(self, seed: int, omitted: frozenset[int] = frozenset()) -> None:
        self.seed = seed
        self.dice = Dice(seed)
        self.dice.omitted = omitted
        self.has_sub_groups = self.chance(0.2)
        self.definitions: list[Definition] = []
        self.statics: list[str] = []
        self.variables: list[str] = []  # in local and constant memory, at the top of the kernel
        self.write_kernel()

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def add_helper(self, head: str, *body: str) -> None:
        hint = self.dice.choice(["", "", "__attribute__((noinline)) "])
        if self.chance(0.4):
            self.statics.append(function(f"static {hint}{head}", *body).text)
        else:
            self.definitions.append(function(hint + head, *body))

    def add_type(self, typedef: str) -> None:
        self.definitions.append(Definition(typedef, ""))

    def add_table(self, head: str, values: str) -> None:
        self.definitions.append(Definition(f"extern {head};", f"{head} = {values};"))

    def add_variable(self, declaration: str) -> None:
        self.variables.append(declaration)

    def memory_statement(self, memory: Memory) -> str:
        """A statement that is left out takes its types, helpers and variables with it."""
        before = self.definitions[:], self.statics[:], self.variables[:]
        statement = self.dice.optional(memory.statement())
        if not statement:
            self.definitions, self.statics, self.variables = before
        return statement

    def group_helper(self) -> str:
        """Adds a function with barriers in it, and gives a call."""
        name, group = f"together{self.seed}", Group(Work(self.dice), self.has_sub_groups)
        leave = self.dice.choice(["", f"if ({group.uniform_test()}) return sum + 1;"])
        self.add_helper(f"uint {name}({BUFFERS}, local uint *shared, local notice *board, "
                        "uint sum, uint same)", IDS, leave,
                        group.statement(self.dice.randint(0, 1)), "return sum ^ same;")
        return f"sum += {name}(out, in, shared, board, sum, same);"

    def record_helper(self) -> str:
        name = f"mix{self.seed}"
        self.add_helper(
            f"uint {name}(record *r, uint x)",
            f"for (int i = 0; i < {self.dice.choice('234')}; i++) r->words[i] += x >> r->words[i];",
            "return r->words[x & 3] + r->tag++;")
        return name

    def struct_call(self) -> str:
        """Passes and returns a struct by value."""
        name = f"turned{self.seed}"
        self.add_helper(f"notice {name}(notice n, char by)",
                        "return (notice){n.word + by, {n.pair[1], n.pair[0]}, n.real * 0.5f};")
        return (f"{{\nnotice n = {name}((notice){{sum, {{id, 7}}, lid}}, (char)(lid - 30));\n"
                "sum ^= n.word + n.pair[1] + (uint)n.real;\n}")

    def table_lookup(self) -> str:
        words = ", ".join(str(self.dice.randrange(9999)) for _ in range(4))
        self.add_table(f"constant uint table{self.seed}[4]", f"{{{words}}}")
        return f"sum += table{self.seed}[sum & 3];"

    def kernel_call(self) -> str:
        name, work = f"k{self.seed}_called", Work(self.dice)
        self.definitions.append(function(f"kernel void {name}({BUFFERS})", IDS, "uint sum = id;",
                                         work.step(), "out[OWN + id] += sum;"))
        return f"{name}(out, in);"

    def write_kernel(self) -> None:
        dice = self.dice
        work = Arithmetic(dice, self.record_helper()) if self.chance(0.25) else Work(dice)
        group = Group(work, self.has_sub_groups)
        if isinstance(work, Arithmetic):
            parts = [work.block(3), group.statement(0)]
        elif self.chance(0.45):
            memory = Memory(work, self, self.seed)
            parts = [self.memory_statement(memory) for _ in range(3)]
        else:
            group.calls = [self.group_helper()] if self.chance(0.3) else []
            parts = [group.statement(dice.randint(0, 2)), work.step(),
                     dice.optional(group.calls[0]) if group.calls else group.statement(0)]
        parts += [dice.optional(make()) for make in
                  (self.struct_call, self.table_lookup, self.kernel_call) if self.chance(0.2)]
        dice.shuffle(parts)
        results = [f"sum = sum * 31 + (uint)((ulong)({value}) * 0x100000001UL >> 32);"
                   for value in work.results()]
        self.definitions.append(function(
            f"kernel void k{self.seed}({BUFFERS})",
            "local uint shared[64];\nlocal notice boards[1];\nlocal notice *board = boards;",
            *self.variables, IDS, "uint sum = in[id], same = in[group + 300];",
            work.declarations(), *parts, *results,
            "out[RESULTS + id] = sum + same;", before="\n".join(self.statics)))


def files(kernels: list[Kernel], count: int = 1, with_overloads: bool = True,
          prelude: str = PRELUDE) -> list[str]:
    """A program of these kernels, in `count` files. A definition's name alone picks its file."""
    definitions = overloads(kernels[0].seed, with_overloads)
    definitions += [definition for kernel in kernels for definition in kernel.definitions]
    texts = [prelude + "".join(each.declaration + "\n" for each in definitions)] * count
    for each in definitions:
        if each.text:
            texts[random.Random(each.declaration).randrange(count)] += each.text + "\n"
    return texts


def program(seeds: range) -> str:
    return files([Kernel(seed) for seed in seeds])[0]


if __name__ == "__main__":
    print(program(range(int(sys.argv[1]), int(sys.argv[1]) + 1)))
