"""odd_ir.py: writes odd.ll and odd.expected.

The module applies each integer operation and intrinsic at widths and vector lengths that OpenCL
lacks. The expected checksums come from Python's own integers.
"""

from pathlib import Path
from typing import Callable

WIDTHS = [1, 3, 8, 24, 32, 33, 48, 64, 65, 128]
SHAPES = [(width, 1) for width in WIDTHS] + [(1, 4), (5, 4), (8, 6), (16, 32), (32, 5), (64, 2)]
Rule = Callable[[int, int, int], int]  # of two unsigned operands and the width


def signed(a: int, w: int) -> int:
    return a - (a >> w - 1 << w)


def fit(a: int, w: int) -> int:
    return max(-(1 << w - 1), min(a, (1 << w - 1) - 1))


def quotient(a: int, b: int) -> int:
    return abs(a) // b * (-1 if a < 0 else 1)


# `d` is a positive divisor and `s` a shift below the width, both made from b.
OPERATORS: dict[str, Rule] = {
    "add %a, %b": lambda a, b, w: a + b, "sub %a, %b": lambda a, b, w: a - b,
    "mul %a, %b": lambda a, b, w: a * b, "xor %a, %b": lambda a, b, w: a ^ b,
    "udiv %a, %d": lambda a, b, w: a // (b >> 1 | 1),
    "urem %a, %d": lambda a, b, w: a % (b >> 1 | 1),
    "sdiv %a, %d": lambda a, b, w: quotient(signed(a, w), b >> 1 | 1),
    "shl %a, %s": lambda a, b, w: a << shift(b, w), "lshr %a, %s": lambda a, b, w: a >> shift(b, w),
    "ashr %a, %s": lambda a, b, w: signed(a, w) >> shift(b, w),
}
INTRINSICS: dict[str, Rule] = {
    "umin a b": lambda a, b, w: min(a, b),
    "smax a b": lambda a, b, w: max(signed(a, w), signed(b, w)),
    "uadd.sat a b": lambda a, b, w: min(a + b, (1 << w) - 1),
    "usub.sat a b": lambda a, b, w: max(a - b, 0),
    "sadd.sat a b": lambda a, b, w: fit(signed(a, w) + signed(b, w), w),
    "ssub.sat a b": lambda a, b, w: fit(signed(a, w) - signed(b, w), w),
    "fshl a b s": lambda a, b, w: (a << w | b) << shift(b, w) >> w,
    "fshr a b s": lambda a, b, w: (a << w | b) >> shift(b, w),
    "ctpop a": lambda a, b, w: bin(a).count("1"),
    "ctlz a false": lambda a, b, w: w - a.bit_length(),
    "cttz a false": lambda a, b, w: (a & -a).bit_length() - 1 if a else w,
    "abs a false": lambda a, b, w: abs(signed(a, w)),
    "bitreverse a": lambda a, b, w: int(f"{a:0{w}b}"[::-1], 2),
    "bswap a": lambda a, b, w: int.from_bytes(a.to_bytes(w // 8, "little"), "big"),
}
INPUT = [(i * 2654435761 ^ i >> 3) & 0xffffffff for i in range(4096)]


def shift(b: int, w: int) -> int:
    return b & (1 << w.bit_length() - 1) - 1


def applies(rule: str, width: int) -> bool:
    return not (rule.startswith("bswap") and width % 16 or rule.startswith("sdiv") and width == 1)


def operands(item: int, lane: int, width: int) -> list[int]:
    words = [INPUT[item + 64 * lane + 300 * k] for k in range(2)]
    return [word * 0x9e3779b97f4a7c15f39cc0605cedc835 % (1 << 128) >> 128 - width for word in words]


def expected(rules: list[Rule], width: int, lanes: int) -> int:
    total = 0
    for item in range(4096):
        word = 0
        for rule in rules if item < 256 else []:
            folded = 0
            for lane in range(lanes):
                a, b = operands(item, lane, width)
                folded ^= rule(a, b, width) % (1 << width)
            word = word * 33 + (folded ^ folded >> 32 ^ folded >> 64 ^ folded >> 96)
        total = (total * 31 + word) % (1 << 32)
    return total


def load_operands(width: int, lanes: int, kind: str) -> list[str]:
    lines = []
    for k, name in enumerate("ab"):
        for lane in range(lanes):
            v = f"%{name}{lane}"
            lines += [f"{v}.i = add i64 %id, {64 * lane + 300 * k}",
                      f"{v}.p = getelementptr i32, i32 addrspace(1)* %in, i64 {v}.i",
                      f"{v}.l = load i32, i32 addrspace(1)* {v}.p",
                      f"{v}.z = zext i32 {v}.l to i128",
                      f"{v}.m = mul i128 {v}.z, {0x9e3779b97f4a7c15f39cc0605cedc835}",
                      f"{v}.h = lshr i128 {v}.m, {128 - width}",
                      f"{v} = {'trunc' if width < 128 else 'bitcast'} i128 {v}.h to i{width}"]
            if lanes > 1:
                before = f"%{name}{lane - 1}.v" if lane else "undef"
                lines.append(f"{v}.v = insertelement {kind} {before}, i{width} {v}, i32 {lane}")
        lines.append(f"%{name} = freeze {kind} %{name}{lanes - 1}{'.v' if lanes > 1 else ''}")
    return lines


def kernel(name: str, rules: list[str], width: int, lanes: int, declared: set[str]) -> str:
    one = f"i{width}"
    kind, suffix = (f"<{lanes} x {one}>", f"v{lanes}{one}") if lanes > 1 else (one, one)

    def splat(value: int) -> str:
        return f"<{', '.join([f'{one} {value}'] * lanes)}>" if lanes > 1 else str(value)

    def call(function: str, result: str, arguments: list[str]) -> str:
        types = ", ".join(argument.rsplit(" ", 1)[0] for argument in arguments)
        declared.add(f"declare {result} @llvm.{function}.{suffix}({types})")
        return f"call {result} @llvm.{function}.{suffix}({', '.join(arguments)})"

    lines = ["%id = call spir_func i64 @_Z13get_global_idj(i32 0)",
             *load_operands(width, lanes, kind),
             f"%half = lshr {kind} %b, {splat(min(1, width - 1))}",
             f"%d = or {kind} %half, {splat(1)}", f"%s = and {kind} %b, {splat(shift(-1, width))}",
             "%w0 = add i32 0, 0"]
    for i, rule in enumerate(rules):
        word, *rest = rule.split()
        value = f"{word} {kind} {' '.join(rest)}" if rule in OPERATORS else call(
            word, kind, ["i1 false" if a == "false" else f"{kind} %{a}" for a in rest])
        folded = f"freeze {one} %r{i}" if lanes == 1 else call(
            "vector.reduce.xor", one, [f"{kind} %r{i}"])
        declared.add("declare i32 @llvm.vector.reduce.xor.v4i32(<4 x i32>)")
        lines += [f"%r{i} = {value}", f"%f{i} = {folded}",
                  f"%z{i} = {'zext' if width < 128 else 'bitcast'} {one} %f{i} to i128",
                  f"%q{i} = bitcast i128 %z{i} to <4 x i32>",
                  f"%x{i} = call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> %q{i})",
                  f"%m{i} = mul i32 %w{i}, 33", f"%w{i + 1} = add i32 %m{i}, %x{i}"]
    lines += ["%to = getelementptr i32, i32 addrspace(1)* %out, i64 %id",
              f"store i32 %w{len(rules)}, i32 addrspace(1)* %to", "ret void"]
    return (f"define spir_kernel void @{name}(i32 addrspace(1)* %out, i32 addrspace(1)* %in) {{\n  "
            + "\n  ".join(lines) + "\n}\n")


def main() -> None:
    declared = {"declare spir_func i64 @_Z13get_global_idj(i32)"}
    kernels, sums = [], []
    for width, lanes in SHAPES:
        for group, table in [("op", OPERATORS), ("call", INTRINSICS)]:
            name = f"{group}_{lanes}x{width}"
            # Long division of 128 bits is large, and 65 bits take the same path.
            rules = [r for r in table if applies(r, width) and not (width > 65 and "%d" in r)]
            kernels.append(kernel(name, rules, width, lanes, declared))
            sums.append(f"{name} {expected([table[r] for r in rules], width, lanes):08x}\n")
    Path("odd.ll").write_text("\n".join(kernels + sorted(declared)) + "\n")
    Path("odd.expected").write_text("".join(sorted(sums)))


if __name__ == "__main__":
    main()
