"""generator_items.py SEED: prints a random kernel that can be coarsened, with its launch and flags.

Its work-items never wait for each other. Each writes only its own words, but for atomics whose
order does not matter. Conditions and bounds depend on nothing, on some of the three ids, or on
data, so that the copies of a coarsened kernel stay in step in some places and part in others.
"""

import math
import sys
from dataclasses import dataclass

from generator import PRELUDE, Kernel, files, function
from generator_groups import REGIONS
from generator_memory import Memory
from generator_values import Arithmetic, Dice, Work

MOST_ITEMS, LONGEST_SIDE = 1024, 200
IN_WORDS, OUT_WORDS = 16384, 20480
# The regions of `out`, in words. A work-item has four words of ROWS, and one of most others.
ITEM_REGIONS = """\
enum { RESULTS = 0, OWN = 1024, TICKETS = 2048, REALS = 3072, ROWS = 4096, COUNTERS = 8192,
       MOVES = 8448 };
#if __OPENCL_C_VERSION__ < 200
#define PLACE(d) (get_global_id(d) - get_global_offset(d))
#define get_global_linear_id() \\
    ((PLACE(2) * get_global_size(1) + PLACE(1)) * get_global_size(0) + PLACE(0))
#define get_local_linear_id() \\
    ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))
#define get_enqueued_local_size get_local_size
#endif
"""
PARAMETERS = ("global uint *out, global uint *again, global const uint *in, "
              "global const float *reals, uint n, int width")
OF_LAUNCH = ["get_global_id", "get_global_size", "get_global_offset"]
OF_GROUPS = ["get_local_id", "get_local_size", "get_group_id", "get_num_groups",
             "get_enqueued_local_size"]


def listed(sizes: list[int]) -> str:
    return ",".join(map(str, sizes))


@dataclass
class Launch:
    factors: list[int]
    group: list[int]
    size: list[int]
    offset: list[int]
    n: int
    width: int


def random_launch(dice: Dice, most_copies: int) -> Launch:
    dimensions = dice.choice([1, 2, 2, 3])
    while True:
        factors = dice.choices([1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 7, 8, 16], k=dimensions)
        group = dice.choices([1, 1, 2, 3, 4, 8, 16], k=dimensions)
        size = [each * across * dice.randint(1, 3) for each, across in zip(factors, group)]
        if (1 < math.prod(factors) <= most_copies and math.prod(size) <= MOST_ITEMS
                and max(size) <= LONGEST_SIDE):
            break
    has_offset = dice.random() < 0.5
    offset = [dice.choice([0, 2 * each, dice.randrange(30)]) if has_offset else 0
              for each in factors]
    return Launch(factors, group, size, offset, dice.choice([1, 4, 5, 8, 12, 13, 16]),
                  dice.choice([4, 7, 8, 16, 18, 32]))


class ItemKernel(Kernel):
    """The kernel kSEED, whose coarsening and facts are in `flags`."""

    def write_kernel(self) -> None:
        dice = self.dice
        self.pick = dice.choice
        is_heavy = self.chance(0.25)
        self.work = Arithmetic(dice, self.record_helper()) if is_heavy else Work(dice)
        self.launch = random_launch(dice, 6 if is_heavy else self.pick([8, 8, 16, 16, 64]))
        self.sees_groups, self.may_alias = self.chance(0.5), self.chance(0.5)
        self.gives_group = self.sees_groups or self.chance(0.5)
        self.counters: list[str] = []
        self.flags = self.choose_flags()
        depth = 2 if math.prod(self.launch.factors) <= 16 else 1
        parts = [self.statement(depth) for _ in range(dice.randint(2, 4))]
        if self.chance(0.2):
            parts.append(self.memory_statement(PrivateMemory(self.work, self, self.seed)))
        parts += [dice.optional(make()) for make in (self.struct_call, self.table_lookup)
                  if self.chance(0.15)]
        dice.shuffle(parts)
        results = [f"sum = sum * 31 + (uint)((ulong)({value}) * 0x100000001UL >> 32);"
                   for value in self.work.results()]
        body = "\n".join(["uint sum = in[id], same = in[300];", "float total = 0;",
                          self.work.declarations(), *parts, *results,
                          "out[RESULTS + id] = sum + same + as_uint(total);"])
        self.definitions.append(function(
            f"kernel {self.attribute()}void k{self.seed}({PARAMETERS})", *self.variables,
            self.ids(), self.checked(body), before="\n".join(self.statics)))

    def choose_flags(self) -> list[str]:
        launch = self.launch
        facts = [f"aligned={self.pick([8, 16, 16, 64])}", f"n={launch.n}", f"width={launch.width}",
                 f"global={listed(launch.size)}", f"global-offset={listed(launch.offset)}"]
        facts += [] if self.may_alias else ["noalias"]
        facts += [f"local={listed(launch.group)}"] if self.gives_group else []
        share = self.pick([0, 0.4, 0.7, 1])
        return [f"--coarsen=k{self.seed}:{listed(launch.factors)}",
                *(f"--assume=k{self.seed}:{fact}" for fact in facts if self.chance(share))]

    def script_line(self, is_divided: bool) -> str:
        """The launch, for test/host/launches.c."""
        launch, out = self.launch, f"out{self.seed}"
        size = [whole // factor if is_divided else whole
                for whole, factor in zip(launch.size, launch.factors)]
        group = f"/{listed(launch.group)}" if self.gives_group else ""
        return (f"k{self.seed} {listed(size)}{group}+{listed(launch.offset)} {out} "
                f"{out if self.may_alias else 'null'} in reals {launch.n} {launch.width}")

    def attribute(self) -> str:
        if not self.chance(0.1) or not self.gives_group:
            return ""
        return f"__attribute__((reqd_work_group_size({listed([*self.launch.group, 1, 1][:3])}))) "

    def ids(self) -> str:
        """`id` numbers the work-items from 0. The other generators need `lid` and `group`, which
        here tell nothing of the real groups."""
        kind, launch = self.pick(["int", "int", "uint", "size_t"]), self.launch
        places = [f"({name} - {offset})" for name, offset in zip("xyz", launch.offset)]
        spelt = places[-1]
        for place, size in zip(places[-2::-1], launch.size[-2::-1]):
            spelt = f"({spelt} * {size} + {place})"
        return (f"{kind} x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n"
                f"uint id = {self.pick([spelt, 'get_global_linear_id()'])};\n"
                "uint lid = id & 63, group = id >> 6;\nbool lead = lid == 0;")

    def checked(self, body: str) -> str:
        """Puts the body behind bounds checks, which the last work-items of a dimension fail."""
        tests = [f"{name} < {offset + size - self.pick([0, 1, 3]) - self.launch.n} + (int)n"
                 for name, offset, size in zip("xyz", self.launch.offset, self.launch.size)
                 if size > 3 and self.chance(0.6)]
        tests += [f"{self.pick('xy')} > 0"] if self.chance(0.1) and self.launch.size[1:] else []
        if not tests:
            return body
        return self.pick([f"if ({' && '.join(tests)}) {{\n{body}\n}}",
                          "".join(f"if (!({test})) return;\n" for test in tests) + body])

    def query(self) -> str:
        """A call of a work-item function, perhaps inside a helper."""
        name = self.pick(OF_LAUNCH + OF_GROUPS if self.sees_groups else OF_LAUNCH)
        dimension = self.pick(["0", "0", "1", "2", "n % 3", "sum % 3", "(uint)x % 3"])
        if self.chance(0.15):
            linear = "get_local_linear_id()" if self.sees_groups else "get_global_linear_id()"
            return f"(uint){self.pick(['get_work_dim()', linear])}"
        if self.chance(0.7):
            return f"(uint){name}({dimension})"
        helper = f"{self.dice.name('ask')}_{self.seed}"
        self.add_helper(f"uint {helper}(uint d)", f"return {name}(d) * 3 + {name}(0);")
        return f"{helper}({dimension})"

    def uniform(self) -> str:
        counter = self.pick(self.counters or ["n"])
        return self.pick(["n", "(uint)width", "in[n]", "same", f"(uint){counter}",
                          f"in[{counter} + 7]"])

    def word(self) -> str:
        """A number that depends on nothing, on one id, on two, or on data."""
        one, other = self.pick("xyz"), self.pick("xyz")
        return self.dice.one_of(
            self.uniform, self.uniform, self.uniform, self.query, self.work.value,
            lambda: f"((uint){one} + {self.uniform()})", lambda: f"in[{one} + {other}]")

    def condition(self) -> str:
        return self.dice.one_of(lambda: f"{self.word()} & {self.pick('124')}",
                                lambda: f"{self.word()} % 5 < {self.pick('124')}",
                                lambda: f"{self.word()} % 7 == 3")

    def bound(self) -> str:
        return self.dice.one_of(lambda: "(int)n", lambda: "width", lambda: self.pick("38"),
                                lambda: f"(int)({self.uniform()} % 6)",
                                lambda: f"(int)({self.word()} % 6)")

    def element(self, buffer: str) -> str:
        """As a dense kernel or a stencil would index."""
        k, one = self.pick(self.counters or ["1"]), self.pick("xxyz")
        index = self.pick([f"{one} * width + {k}", f"{k} * width + {one}", f"{one} + {k}", k,
                           f"y * width + x + {self.pick('012')}", f"4 * id + {self.pick('0123')}"])
        return f"{buffer}[{index}]"

    def product(self) -> str:
        a, b = self.element("reals"), self.element("reals")
        return self.pick([f"total += {a} * {b};", f"total = fma({a}, {b}, total);",
                          f"total = total * 0.3f + {a} - {b};",
                          f"sum += {self.element('in')} * {self.element('in')};"])

    def store(self) -> str:
        other = "again" if self.may_alias else "out"
        return self.pick([
            f"out[OWN + id] += {self.element('in')};", f"out[OWN + id] = {self.word()};",
            f"{other}[OWN + id] ^= sum;\nsum += out[OWN + id];",
            "for (int j = 0; j < 4; j++) out[ROWS + 4 * id + j] += in[4 * x + j] ^ sum;",
            "vstore4(vload4(x, in) + sum, id, out + ROWS);",
            f"{{\nglobal float *p = (global float *)out + REALS + id;\n*p = total;\n"
            f"for (int j = 0; j < n; j++) *p += reals[y * width + j] * {self.element('reals')};\n"
            "}"])

    def atomic(self) -> str:
        """Each counter has one operation. Only the result for a work-item's own word is used."""
        place, name = self.pick(list(enumerate(["add", "max", "xor", "or", "min"])))
        if not self.counters and self.chance(0.2):
            return "sum += atomic_inc(&out[TICKETS + id]);"
        return self.pick([
            f"atomic_{name}(&out[COUNTERS + {4 * place} + ({self.word()} & 3)], {self.word()});",
            "atomic_inc(&out[COUNTERS + 32]);"])

    def private_array(self) -> str:
        return (f"{{\nuint kept[8] = {{{self.word()}, 2, 3}};\n"
                f"for (int j = 0, end = {self.bound()}; j < end; j++)\n"
                f"kept[({self.word()} + j) & 7] += {self.word()};\n"
                f"sum += kept[{self.word()} & 7];\n}}")

    def leave(self) -> str:
        ways = ["return;", "{ out[OWN + id] ^= sum; return; }"]
        if self.counters:
            ways += ["break;", "continue;"] * 3
        return f"if ({self.condition()}) {self.pick(ways)}"

    def loop(self, depth: int) -> str:
        k, bound = self.dice.name("c"), self.bound()
        self.counters.append(k)
        body = self.block(depth - 1)
        self.counters.pop()
        hint = self.pick(["", "", "", "", "#pragma unroll 2\n", "#pragma nounroll\n"])
        return f"{{\nint {k}, end = {bound};\n" + self.pick([
            f"{hint}for ({k} = 0; {k} < end; {k}++) {{\n{body}\n}}",
            f"{hint}for ({k} = 0; {k} < end; {k}++) {{\n{body}\n}}\nsum += {k};",
            f"for ({k} = end; {k} > 0; {k} -= 2) {{\n{body}\n}}",
            f"{k} = 0;\ndo {{\n{body}\n}} while (++{k} < end);"]) + "\n}"

    def switch(self, depth: int) -> str:
        arms = [f"{label}: {{\n{self.block(depth - 1)}\n}} {self.pick(['break;', 'break;', ''])}"
                for label in self.dice.sample(["case 0", "case 1", "case 3", "default"], 3)]
        return f"switch ({self.word()} & 3) {{\n" + "\n".join(arms) + "\n}"

    def jump(self, depth: int) -> str:
        """Skips ahead, leaves a loop, or enters a loop in its middle."""
        to, test = self.dice.name("label"), self.condition()
        first, second = self.block(depth - 1), self.plain()
        return "{\n" + self.pick([
            f"if ({test}) goto {to};\n{first}\n{to}:;",
            f"for (int j = 0; j < n; j++) {{\n{second}\nif (j > 1 && ({test})) goto {to};\n}}\n"
            f"{first}\n{to}:;",
            f"int turns = 0;\nif ({test}) goto {to};\n{to}_top:;\n{first}\n{to}:;\n{second}\n"
            f"if (++turns < n % 4) goto {to}_top;"]) + "\n}"

    def plain(self) -> str:
        return self.dice.one_of(self.product, self.product, self.product, self.store, self.store,
                                self.work.step, self.work.step,
                                lambda: f"sum = sum * 31 + {self.query()};",
                                lambda: f"sum = sum * 31 + {self.query()};")

    def statement(self, depth: int) -> str:
        makers = [*[self.plain] * 5, self.leave, self.pick([self.atomic, self.private_array])]
        if depth > 0:
            makers = [self.pick(makers), self.pick(makers), *[lambda: self.loop(depth)] * 4,
                      self.pick([lambda: self.switch(depth), lambda: self.jump(depth)]),
                      lambda: f"if ({self.condition()}) {{\n{self.block(depth - 1)}\n}} else {{\n"
                              f"{self.block(0)}\n}}"]
        if depth > 0 and isinstance(self.work, Arithmetic):
            arithmetic = self.work
            makers += [lambda: f"{{\n{arithmetic.statement(depth)}\n}}"] * 4
        return self.dice.optional(self.dice.one_of(*makers))

    def block(self, depth: int) -> str:
        return "\n".join(self.statement(depth) for _ in range(self.dice.randint(1, 2)))


class PrivateMemory(Memory):
    """Has no local memory, which would keep the kernel from being coarsened."""
    spaces = ["private", "private", "global", "global"]

    through_local = Memory.selection


def program(kernels: list[ItemKernel]) -> str:
    return files([*kernels], 1, False, PRELUDE.replace(REGIONS, ITEM_REGIONS))[0]


def script(kernels: list[ItemKernel], divided: set[int]) -> str:
    """Launches each kernel once. Those with the seeds in `divided` get the divided size."""
    return "\n".join([f"buffer in {IN_WORDS}", f"floats reals {IN_WORDS}",
                      *(f"buffer out{kernel.seed} {OUT_WORDS}" for kernel in kernels),
                      *(kernel.script_line(kernel.seed in divided) for kernel in kernels), ""])


def described(kernel: ItemKernel) -> str:
    return (f"// flags: {' '.join(kernel.flags)}\n// undivided: {kernel.script_line(False)}\n"
            + program([kernel]))


if __name__ == "__main__":
    print(described(ItemKernel(int(sys.argv[1]))))
