"""Checks of the integer, relational, conversion and shuffle builtins, for every type and width."""

import math
import random
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Callable, Iterator, Sequence

from exact_integers import BUILTINS, Model
from exact_programs import GROUP, OPENCL_2, Check, Column
from exact_types import (INT, INTEGERS, REALS, ROUNDINGS, SCALARS, WIDTHS, Scalar, conversion_edges,
                         convert, distinct, edges, integer, least_normal)

Row = tuple[int, ...]
NAMES = "xyz"


@dataclass(frozen=True)
class Overload:
    """One check, whose values are computed only if it is chosen."""
    family: str
    title: str
    needs: tuple[str, ...]
    cost: int  # roughly, the scalar operations that it gives the compiler
    check: Callable[[], Check]


def needs_of(*scalars: Scalar, other: str = "") -> tuple[str, ...]:
    needs = {scalar.extension for scalar in scalars} | {other}
    return tuple(sorted(needs - {""}))


def title_of(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(arguments)})"


def filled(rows: Sequence[Row], lanes: int) -> list[Row]:
    """Repeats the first rows, up to whole groups of whole vectors."""
    count = len(rows) + -len(rows) % (GROUP * lanes)
    return [rows[i % len(rows)] for i in range(count)]


def with_results(model: Model, rows: Sequence[Row]) -> list[Row]:
    """Those that have a result, with it at their end. They are shuffled, so that lanes differ."""
    table = [(*row, result) for row in rows if (result := model(*row)) is not None]
    random.Random(0).shuffle(table)
    return table


def lane_by_lane(name: str, scalars: Sequence[Scalar], lanes: int, table: Sequence[Row],
                 topic: str = "") -> Check:
    """`scalars` and each row of the table are for the operands and then the result."""
    *operands, result = (Column(scalar, lanes, list(values))
                         for scalar, values in zip(scalars, zip(*filled(table, lanes))))
    named = dict(zip(NAMES, operands))
    return Check(topic or name, title_of(name, *named), named, result)


def triples(scalar: Scalar, pairs: list[Row]) -> list[Row]:
    """Each pair with extreme addends, and those that take its product just past a limit."""
    rows: list[Row] = []
    for x, y in pairs:
        to_limits = [limit - x * y + step for limit in (scalar.least, scalar.most)
                     for step in (-1, 0, 1)]
        addends = [0, 1, -1, scalar.least, scalar.most, *map(scalar.saturate, to_limits)]
        rows += [(x, y, z) for z in distinct(scalar, addends)]
    return rows


@cache
def integer_table(name: str, scalar: Scalar) -> list[Row]:
    values, arity = edges(scalar), BUILTINS[name].arity
    if name.endswith("24"):
        values = distinct(scalar, [*values, *(x >> 8 for x in values)])
    rows: list[Row] = list(product(values, repeat=min(arity, 2)))
    if arity == 1:
        powers = [(1 << bit) - step for bit in range(scalar.bits) for step in (0, 1)]
        rows += [(x,) for x in distinct(scalar, [*powers, *(~x for x in powers)])]
    elif name.startswith("mad"):
        rows = triples(scalar, rows)
    elif arity == 3:
        rows = list(product(values[:11] + values[-3:], repeat=3))
    return with_results(partial(BUILTINS[name].model, scalar), rows)


def integer_check(name: str, scalar: Scalar, lanes: int) -> Check:
    builtin = BUILTINS[name]
    scalars = [*[scalar] * builtin.arity, builtin.result(scalar)]
    return lane_by_lane(name, scalars, lanes, integer_table(name, scalar))


def scalar_argument_check(name: str, scalar: Scalar, lanes: int) -> Check:
    """min, max or clamp of a vector, with scalar limits."""
    builtin, values = BUILTINS[name], edges(scalar)
    limits = [row for row in product(values, repeat=builtin.arity - 1) if row[0] <= row[-1]]
    repeats = math.ceil(len(values) / lanes) if builtin.arity == 2 else 1
    limits = filled([row for row in limits for _ in range(repeats)], 1)
    vectors = [values[i % len(values)] for i in range(len(limits) * lanes)]
    results = [builtin.model(scalar, x, *limits[i // lanes]) for i, x in enumerate(vectors)]
    columns = [Column(scalar, lanes, vectors),
               *(Column(scalar, 1, list(each)) for each in zip(*limits))]
    named = dict(zip(NAMES, columns))
    return Check(name, title_of(name, *named), named,
                 Column(scalar, lanes, [x for x in results if x is not None]))


def upsample_check(scalar: Scalar, lanes: int) -> Check:
    low, wide = integer(scalar.bits, False), integer(2 * scalar.bits, scalar.is_signed)
    table = with_results(lambda x, y: x << scalar.bits | y,
                         list(product(edges(scalar), edges(low))))
    return lane_by_lane("upsample", [scalar, low, wide], lanes, table)


def integer_overloads() -> Iterator[Overload]:
    for name, scalar, lanes in product([*BUILTINS, "upsample"], SCALARS.values(), WIDTHS):
        if scalar.precision and name != "bitselect" or name.endswith("24") and scalar.bits != 32:
            continue
        needs = needs_of(scalar, other=OPENCL_2 if name == "ctz" else "")
        vector = scalar.vector(lanes)
        if name in BUILTINS:
            yield Overload("integer", title_of(name, vector), needs, 2 * lanes,
                           partial(integer_check, name, scalar, lanes))
        elif scalar.bits < 64:
            yield Overload("integer", title_of(name, vector), needs, lanes,
                           partial(upsample_check, scalar, lanes))
        if name in ("min", "max", "clamp") and lanes > 1:
            yield Overload("integer", title_of(name, vector, scalar.name), needs, lanes,
                           partial(scalar_argument_check, name, scalar, lanes))


RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "isequal": lambda x, y: x == y, "isnotequal": lambda x, y: x != y,
    "isgreater": lambda x, y: x > y, "isgreaterequal": lambda x, y: x >= y,
    "isless": lambda x, y: x < y, "islessequal": lambda x, y: x <= y,
    "islessgreater": lambda x, y: x < y or x > y,
    "isordered": lambda x, y: not (math.isnan(x) or math.isnan(y)),
    "isunordered": lambda x, y: math.isnan(x) or math.isnan(y)}
CLASSES: dict[str, Callable[[Scalar, float], bool]] = {
    "isfinite": lambda _, x: math.isfinite(x), "isinf": lambda _, x: math.isinf(x),
    "isnan": lambda _, x: math.isnan(x), "signbit": lambda _, x: math.copysign(1, x) < 0,
    "isnormal": lambda real, x: least_normal(real) <= abs(x) < math.inf}


def relation_check(name: str, real: Scalar, lanes: int) -> Check:
    result, true = (INT, 1) if lanes == 1 else (integer(real.bits, True), -1)
    arity = 2 if name in RELATIONS else 1
    test: Model = RELATIONS.get(name) or partial(CLASSES[name], real)
    table = with_results(lambda *row: true * test(*map(real.number, row)),
                         list(product(edges(real), repeat=arity)))
    return lane_by_lane(name, [*[real] * arity, result], lanes, table)


def any_or_all_check(name: str, scalar: Scalar, lanes: int) -> Check:
    """No lane, every lane, and each lane alone has its top bit set or clear."""
    dice = random.Random(lanes)
    kinds = [[x for x in edges(scalar) if (x < 0) == is_set] for is_set in (False, True)]
    rows = [tuple(dice.choice(kinds[usual != (lane == odd)]) for lane in range(lanes))
            for usual in (False, True) for odd in range(-1, lanes) for _ in range(4)]
    rows = filled(rows, 1)
    results = [int({"any": any, "all": all}[name](x < 0 for x in row)) for row in rows]
    operand = Column(scalar, lanes, [x for row in rows for x in row])
    return Check(name, f"{name}(x)", {"x": operand}, Column(INT, 1, results))


def select_check(scalar: Scalar, mask: Scalar, lanes: int) -> Check:
    """A scalar is chosen by the whole of its condition, and a lane by the top bit."""
    def select(x: int, y: int, z: int) -> int:
        return y if (z if lanes == 1 else z >> mask.bits - 1) else x

    values = edges(scalar)
    rows: list[Row] = [(x, y, z) for x, y in zip(values, values[1:] + values) for z in edges(mask)]
    return lane_by_lane("select", [scalar, scalar, mask, scalar], lanes, with_results(select, rows))


def relational_overloads() -> Iterator[Overload]:
    for name, real, lanes in product([*RELATIONS, *CLASSES], REALS, WIDTHS):
        yield Overload("relational", title_of(name, real.vector(lanes)), needs_of(real), lanes,
                       partial(relation_check, name, real, lanes))
    for name, scalar, lanes in product(["any", "all"], INTEGERS, WIDTHS):
        if scalar.is_signed:
            yield Overload("relational", title_of(name, scalar.vector(lanes)), (), lanes,
                           partial(any_or_all_check, name, scalar, lanes))
    for scalar, is_signed, lanes in product(SCALARS.values(), (True, False), WIDTHS):
        mask = integer(scalar.bits, is_signed)
        yield Overload("relational", title_of("select", scalar.vector(lanes), mask.vector(lanes)),
                       needs_of(scalar), lanes, partial(select_check, scalar, mask, lanes))


@cache
def conversion_table(source: Scalar, target: Scalar, saturates: bool, rounding: str) -> list[Row]:
    return with_results(partial(convert, source, target, saturates, rounding),
                        [(value,) for value in conversion_edges(source)])


def conversion_check(source: Scalar, target: Scalar, saturation: str, rounding: str,
                     lanes: int) -> Check:
    table = conversion_table(source, target, bool(saturation), rounding)
    return lane_by_lane(f"convert_{target.vector(lanes)}{saturation}{rounding}", [source, target],
                        lanes, table, f"convert_{target.name}{saturation}({source.name})")


def reinterpretation_check(source: Scalar, lanes: int, target: Scalar, width: int) -> Check:
    operand = Column(source, lanes, [x for x, in filled([(x,) for x in edges(source)], lanes)])
    values = target.unpack(operand.packed())
    if width == 3:
        del values[3::4]
    return Check("as_T", f"as_{target.vector(width)}(x)", {"x": operand},
                 Column(target, width, values))


def can_reinterpret(source: Scalar, lanes: int, target: Scalar, width: int) -> bool:
    """A 3-vector's padding has no value, so it must stay padding."""
    if 3 in (lanes, width):
        return width == 3 and lanes in (3, 4) and source.bits == target.bits
    return source.bits * lanes == target.bits * width


def conversion_overloads() -> Iterator[Overload]:
    for target, source in product(SCALARS.values(), repeat=2):
        needs = needs_of(source, target)
        saturations = [""] if target.precision else ["", "_sat"]
        for saturation, rounding, lanes in product(saturations, ["", *ROUNDINGS], WIDTHS):
            name = f"convert_{target.vector(lanes)}{saturation}{rounding}"
            yield Overload("conversion", title_of(name, source.vector(lanes)), needs, lanes,
                           partial(conversion_check, source, target, saturation, rounding, lanes))
        for lanes, width in product(WIDTHS, repeat=2):
            if can_reinterpret(source, lanes, target, width):
                yield Overload("conversion", f"as_{target.vector(width)}({source.vector(lanes)})",
                               needs, lanes,
                               partial(reinterpretation_check, source, lanes, target, width))


def shuffle_check(name: str, scalar: Scalar, lanes: int, width: int) -> Check:
    """Only the low bits of each lane of the mask count, so the others are random."""
    dice, mask, items = random.Random(lanes), integer(scalar.bits, False), 4 * GROUP
    vectors = [[x for _ in range(items) for x in dice.sample(edges(scalar), lanes)]
               for _ in range(2 if name == "shuffle2" else 1)]
    picks = [dice.getrandbits(mask.bits) for _ in range(items * width)]
    results = [vectors[pick // lanes % len(vectors)][i // width * lanes + pick % lanes]
               for i, pick in enumerate(picks)]
    columns = [*(Column(scalar, lanes, values) for values in vectors), Column(mask, width, picks)]
    named = dict(zip(NAMES, columns))
    return Check(name, title_of(name, *named), named, Column(scalar, width, results))


def shuffle_overloads() -> Iterator[Overload]:
    widths = [2, 4, 8, 16]
    for name, scalar, lanes, width in product(["shuffle", "shuffle2"], SCALARS.values(), widths,
                                              widths):
        mask = integer(scalar.bits, False).vector(width)
        yield Overload("shuffle", title_of(name, scalar.vector(lanes), mask), needs_of(scalar),
                       lanes * width // 2, partial(shuffle_check, name, scalar, lanes, width))
