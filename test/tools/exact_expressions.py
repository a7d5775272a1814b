"""Random integer expressions with their exact values, in the shapes that back ends match.

Each term carries its value in every row. So nothing guards a divisor or a signed sum, which would
hide the shape from the compiler: a row in which any term is undefined is replaced by another.
"""

import random
from functools import cache, partial
from typing import Callable, Sequence, TypeVar

from exact_integers import BUILTINS, OPERATORS
from exact_programs import GROUP, Check, Column
from exact_terms import (COMPARISONS, ROWS, Term, apply, binary, call, cast, common_type, literal,
                         promoted, reinterpret, swizzle, with_literal)
from exact_types import INT, INTEGERS, LONG, SHORT, UINT, ULONG, USHORT, Scalar, edges, integer

T = TypeVar("T")
# Numbers of bits at which a back end changes its method.
BOUNDARIES = [1, 4, 7, 8, 9, 15, 16, 17, 22, 23, 24, 25, 30, 31, 32, 33, 40, 48, 56, 60, 62, 63]
DIVISORS = [1, 2, 3, 5, 6, 7, 10, 11, 13, 24, 60, 100, 127, 255, 641, 1000, 65535, 1000003]
USUAL_TYPES = [*INTEGERS, *[INT, UINT, LONG, ULONG] * 2]


@cache
def operand_values(scalar: Scalar) -> list[int]:
    """Edges, neighbours of powers of two, and random numbers of every length."""
    dice = random.Random(scalar.name)
    values = edges(scalar) * 12 + DIVISORS * 4
    values += [sign * (1 << bits) + step for bits in BOUNDARIES if bits < scalar.bits
               for sign in (1, -1) for step in (-2, -1, 0, 1)] * 2
    values += [dice.getrandbits(scalar.bits) for _ in range(400)]
    values += [dice.choice([1, -1]) * dice.getrandbits(dice.randint(1, scalar.bits))
               for _ in range(300)]
    return [scalar.wrap(value) for value in values]


class Expression:
    """Each shape takes a type, lanes and a depth. It gives those lanes, of about that type."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.operands: dict[str, Column] = {}
        self.terms: list[Term] = []  # the operands that there are, to use again
        self.uniform_share = dice.choice([0, 0, 0, 0.3, 1])

    def pick(self, *choices: T) -> T:
        return self.dice.choice(choices)

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def bit_count(self, scalar: Scalar) -> int:
        if self.chance(0.25):
            return self.dice.randrange(1, scalar.bits)
        return self.dice.choice([bits for bits in BOUNDARIES if bits < scalar.bits])

    def constant(self, scalar: Scalar, lanes: int) -> Term:
        power = 1 << self.bit_count(scalar)
        value = self.pick(power, -power, power - 1, power + 1, self.dice.choice(DIVISORS),
                          -self.dice.choice(DIVISORS), self.dice.choice(operand_values(scalar)))
        return literal(scalar, lanes, value)

    def operand(self, scalar: Scalar, lanes: int) -> Term:
        known = [term for term in self.terms if term.lanes == lanes]
        if known and self.chance(0.25):
            return cast(self.dice.choice(known), scalar)
        is_uniform = self.chance(self.uniform_share)
        # AMD's scalar loads take whole words.
        loaded = integer(max(scalar.bits, 32), scalar.is_signed) if is_uniform else scalar
        repeats = GROUP if is_uniform else 1
        values = self.dice.choices(operand_values(loaded), k=ROWS // repeats * lanes)
        if is_uniform:
            values = [x for at in range(0, len(values), lanes)
                      for x in values[at:at + lanes] * repeats]
        name = f"x{len(self.operands)}"
        self.operands[name] = Column(loaded, lanes, values, is_uniform, is_constant=is_uniform)
        self.terms.append(Term(name, loaded, lanes, values))
        return cast(self.terms[-1], scalar)

    def term(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """Has exactly this type."""
        if depth <= 0:
            return self.operand(scalar, lanes)
        inner = self.dice.choice(USUAL_TYPES) if self.chance(0.3) else scalar
        return cast(self.shape(inner, lanes, depth - self.pick(1, 1, 2)), scalar)

    def shape(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        return self.dice.choice(SHAPES)(self, scalar, lanes, depth)

    def second(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        if self.chance(0.35):
            return self.constant(scalar, lanes)
        return self.term(scalar, lanes, depth - self.pick(0, 1))

    def mixed(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """A second operand of an operator, which may leave the conversion to C's rules."""
        is_other = lanes == 1 and self.chance(0.3)
        return self.second(self.dice.choice(INTEGERS) if is_other else scalar, lanes, depth)

    def narrow(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        bits = self.pick(scalar.bits // 2, scalar.bits // 2, scalar.bits // 4)
        return cast(self.term(integer(max(bits, 8), self.chance(0.6)), lanes, depth), scalar)

    def ranged(self, scalar: Scalar, lanes: int, depth: int, bits: int = 0) -> Term:
        """A value of which the compiler can see that it has only some significant bits."""
        way = self.pick("narrow", "mask", "shift", "extend", "ones", "from one", "near", "below")
        if way == "narrow":
            return self.narrow(scalar, lanes, depth)
        bits = bits or self.bit_count(scalar)
        spare, low = scalar.bits - bits, (1 << min(bits, self.pick(3, 8))) - 1
        steps = {"mask": [("&", (1 << bits) - 1)], "shift": [(">>", spare)],
                 "extend": [("<<", spare), (">>", spare)], "ones": [("|", -1 << bits)],
                 "from one": [("&", (1 << bits) - 1), ("+", 1)],
                 "near": [("&", low), ("+", (1 << bits) - low // 2)],
                 "below": [("&", low), ("^", (1 << bits) - 1)]}[way]
        term = self.term(scalar, lanes, depth)
        for sign, value in steps:
            term = cast(with_literal(term, sign, value), scalar)
        return term

    def arithmetic(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        return binary(self.term(scalar, lanes, depth), self.pick(*"++--*&|^"),
                      self.mixed(scalar, lanes, depth))

    def negation(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        term = self.term(scalar, lanes, depth)
        wide = promoted(term)
        if self.chance(0.5):
            return apply(f"(~{term.text})", wide, lambda x: wide.wrap(~x), term)
        return apply(f"(- {term.text})", wide, partial(OPERATORS["-"], wide, 0), term)

    def shift(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        term, sign = self.term(scalar, lanes, depth), self.pick("<<", ">>")
        if self.chance(0.5):
            return with_literal(term, sign, self.bit_count(scalar))
        return binary(term, sign, self.mixed(scalar, lanes, depth))

    def bit_field(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """The mask may reach past the bits that the shift leaves."""
        start, mask = self.bit_count(scalar), (1 << self.bit_count(scalar)) - 1
        if self.chance(0.3):
            start = scalar.bits - self.pick(1, 2, 4, 7, min(scalar.bits - 1, 12))
        term = self.term(scalar, lanes, depth)
        for sign, value in self.pick(
                [(">>", start), ("&", mask)], [(">>", start), ("&", mask)],
                [("&", mask << start), (">>", start)], [("&", mask), ("<<", start)],
                [("&", mask << self.bit_count(scalar)), (">>", start)],
                [(">>", start), ("&", mask << self.bit_count(scalar))],
                [("<<", self.bit_count(scalar)), (">>", start)]):
            term = with_literal(term, sign, value)
        return term

    def variable_field(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        start, length = self.second(scalar, lanes, 0), self.operand(scalar, lanes)
        mask = with_literal(binary(literal(scalar, lanes, 1), "<<", length), "-", 1)
        return binary(binary(self.term(scalar, lanes, depth), ">>", start), "&", mask)

    def insertion(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        start = self.bit_count(scalar)
        mask = (1 << self.bit_count(scalar)) - 1 << start
        field = with_literal(self.term(scalar, lanes, depth - 1), "<<", start)
        return binary(with_literal(self.term(scalar, lanes, depth), "&", ~mask), "|",
                      with_literal(field, "&", mask))

    def funnel(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        high = self.term(scalar, lanes, depth)
        low = high if depth <= 0 and self.chance(0.5) else self.operand(scalar, lanes)
        count = self.pick(literal(scalar, lanes, self.bit_count(scalar)),
                          with_literal(self.operand(scalar, lanes), "&", scalar.bits - 1))
        rest = binary(literal(scalar, lanes, scalar.bits), "-", count)
        return binary(binary(high, "<<", count), self.pick(*"||^"), binary(low, ">>", rest))

    def widening(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """A product or a shift of values that have half the bits, perhaps with a sum."""
        scalar = integer(max(scalar.bits, 32 if lanes == 1 else 16), scalar.is_signed)
        half, term = scalar.bits // 2, self.narrow(scalar, lanes, depth)
        way = self.pick("shift", "shift", "literal", "narrow", "ranged")
        if way == "shift":
            term = with_literal(term, "<<", half + self.pick(-2, -1, -1, -1, 0, 1))
        elif way == "literal":
            factor = self.pick(1, -1) * (1 << half - self.pick(0, 1)) + self.pick(-1, 0, 0, 1)
            term = with_literal(term, "*", factor)
        elif way == "narrow":
            term = binary(term, "*", self.narrow(scalar, lanes, depth - 1))
        else:
            term = binary(term, "*", self.ranged(scalar, lanes, depth - 1))
        if self.chance(0.25):
            term = binary(term, self.pick(*"+-"), self.second(scalar, lanes, 0))
        return with_literal(term, ">>", half) if self.chance(0.2) else term

    def short_product(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """AMD has multiplications of 24 bits, which the builtins of that name ask for."""
        scalar = integer(max(scalar.bits, 32), scalar.is_signed)
        x, y = (self.ranged(scalar, lanes, each, self.pick(8, 16, 23, 23, 24, 24, 25))
                for each in (depth, 0))
        if scalar.bits == 64 or self.chance(0.5):
            return binary(x, "*", y)
        terms = [x, y, self.second(scalar, lanes, 0)] if self.chance(0.5) else [x, y]
        term = call("mad24" if len(terms) == 3 else "mul24", *terms)
        # The specification does not say that a signed product wraps.
        return apply(term.text, scalar, lambda value, _: value, term, binary(x, "*", y))

    def division(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        def part(level: int, literal_share: float) -> Term:
            if self.chance(literal_share):
                return self.constant(scalar, lanes)
            if self.chance(0.15):
                return self.term(scalar, lanes, level)
            bits = self.pick(0, 0, 8, 22, 23, 24, 25, 31, 32)
            return self.ranged(scalar, lanes, level, bits if bits < scalar.bits else 0)

        return binary(part(depth, 0.1), self.pick(*"/%"), part(depth - 1, 0.3))

    def comparison(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        return binary(self.term(scalar, lanes, depth), self.pick(*COMPARISONS),
                      self.mixed(scalar, lanes, depth))

    def choice(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """Often between what it compares, as a minimum or a saturation is written."""
        x, y = self.term(scalar, lanes, depth - 1), self.second(scalar, lanes, 0)
        test = binary(x, self.pick(*COMPARISONS), y)
        yes = self.pick(x, y) if self.chance(0.5) else self.second(scalar, lanes, depth)
        no = self.pick(x, y) if self.chance(0.5) else self.second(scalar, lanes, 0)
        return apply(f"({test.text} ? {yes.text} : {no.text})", common_type(yes, no),
                     lambda is_true, a, b: a if is_true else b, test, yes, no)

    def builtin(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """ctz is left to the sweep, since OpenCL C 1.2 lacks it."""
        name = self.pick(*(name for name in BUILTINS if name not in ("ctz", "mul24", "mad24")))
        if self.chance(0.3):
            first = self.ranged(scalar, lanes, depth)
        else:
            first = self.term(scalar, lanes, depth)
        return call(name, first,
                    *(self.second(scalar, lanes, depth) for _ in range(BUILTINS[name].arity - 1)))

    def bounded(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        term = self.term(scalar, lanes, depth)
        if self.chance(0.4):
            target = self.dice.choice(INTEGERS)
            return apply(f"convert_{target.vector(lanes)}_sat({term.text})", target,
                         target.saturate, term)
        first, second = (self.second(scalar, lanes, 0) for _ in range(2))
        return call(self.pick("min", "max"), call(self.pick("min", "max"), term, first), second)

    def upsample(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        bits = max(scalar.bits // 2, 8)
        high = self.term(integer(bits, scalar.is_signed), lanes, depth)
        low = self.second(integer(bits, False), lanes, depth)
        return apply(f"upsample({high.text}, {low.text})", integer(2 * bits, scalar.is_signed),
                     lambda x, y: x << bits | y, high, low)

    def permutation(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """Bytes of two values, moved by shifts and masks."""
        scalar = integer(max(scalar.bits, 16), scalar.is_signed)
        sources = [self.operand(scalar, lanes) for _ in range(self.pick(1, 2))]
        places = self.dice.sample(range(0, scalar.bits, 8), min(scalar.size, self.pick(2, 3, 4, 4)))
        parts: list[Term] = []
        for place in places:
            source = self.dice.choice(sources) if parts else self.term(scalar, lanes, depth)
            distance = place - self.dice.randrange(0, scalar.bits, 8)
            moved = with_literal(source, "<<" if distance > 0 else ">>", abs(distance))
            parts.append(with_literal(moved, "&", 0xff << place))
        for part in parts[1:]:
            parts[0] = binary(parts[0], "|", part)
        return parts[0]

    def through_vector(self, scalar: Scalar, lanes: int, depth: int) -> Term:
        """Work on a small vector, of which some lanes or all the bytes are taken."""
        element = self.pick(*INTEGERS[:6], SHORT, USHORT)
        width = self.pick(2, 2, 3, 4, 4) if element.bits > 8 else self.pick(2, 3, 4, 4, 4, 8)
        bits = element.bits * width
        is_packed = lanes == 1 and bits in (16, 32, 64)
        if is_packed and self.chance(0.4):
            whole = self.term(integer(bits, scalar.is_signed), 1, depth)
            vector = reinterpret(whole, element)
        else:
            vector = cast(self.shape(element, width, depth - 1), element)
        if is_packed and self.chance(0.6):
            vector = swizzle(vector, self.dice.choices(range(width), k=width))
            return reinterpret(vector, integer(bits, scalar.is_signed))
        return swizzle(vector, self.dice.choices(range(width), k=lanes))


SHAPES: list[Callable[[Expression, Scalar, int, int], Term]] = [
    *[Expression.division] * 5, *[Expression.arithmetic, Expression.builtin] * 4,
    *[Expression.bit_field, Expression.widening] * 3,
    *[Expression.shift, Expression.choice, Expression.through_vector] * 2,
    Expression.negation, Expression.ranged, Expression.variable_field, Expression.insertion,
    Expression.funnel, Expression.short_product, Expression.comparison, Expression.bounded,
    Expression.upsample, Expression.permutation]


def defined_rows(term: Term) -> list[int]:
    """For each row, one to take its place, or nothing if too few are defined.

    The rows of a group stay in one group, as they share the uniform operands."""
    good = [row for row in range(ROWS)
            if None not in term.values[row * term.lanes:(row + 1) * term.lanes]]
    if len(good) < ROWS // 4:
        return []
    groups = [[row for row in good if row // GROUP == group] for group in range(ROWS // GROUP)]
    groups = [rows for rows in groups if rows] * len(groups)
    return [row for rows in groups[:ROWS // GROUP] for row in (rows * GROUP)[:GROUP]]


def values_in(rows: list[int], lanes: int, values: Sequence[int | None]) -> list[int]:
    return [value for row in rows for value in values[row * lanes:(row + 1) * lanes]
            if value is not None]


def expression(seed: int) -> Check:
    dice = random.Random(seed)
    while True:
        maker = Expression(dice)
        lanes = dice.choice([2, 2, 3, 4]) if maker.chance(0.08) else 1
        term = maker.shape(dice.choice(USUAL_TYPES), lanes, dice.choice([0, 0, 1, 1, 2]))
        rows = defined_rows(term)
        result = Column(term.scalar, lanes, values_in(rows, lanes, term.values))
        if len(set(result.values)) > 1:
            break
    operands = {name: column for name, column in maker.operands.items() if name in term.text}
    for column in operands.values():
        step = GROUP if column.is_uniform else 1
        column.values = values_in(rows[::step], column.lanes, column.values)
    return Check(f"expression {seed}", term.text, operands, result)
