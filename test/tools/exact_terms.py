"""Integer expressions of OpenCL C that know their text, their type and their value in each row."""

import operator
from dataclasses import dataclass
from functools import partial
from typing import Sequence

from exact_integers import BUILTINS, OPERATORS, Model
from exact_types import INT, LONG, UINT, ULONG, Scalar, integer

ROWS = 64
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
               "==": operator.eq, "!=": operator.ne}


@dataclass
class Term:
    text: str
    scalar: Scalar
    lanes: int
    values: Sequence[int | None]  # row by row, and None where it is undefined


def apply(text: str, scalar: Scalar, model: Model, *terms: Term) -> Term:
    values = [None if None in operands else model(*operands)
              for operands in zip(*(term.values for term in terms))]
    return Term(text, scalar, terms[0].lanes, values)


def literal(scalar: Scalar, lanes: int, value: int) -> Term:
    value = scalar.wrap(value)
    ending = {INT: "", UINT: "u", LONG: "L", ULONG: "UL"}.get(scalar, "")
    text = (str(value) if abs(value) < 256 else f"{value:#x}") + ending
    if value < 0 and value == scalar.least:  # its digits alone would have another type
        text = f"({value + 1:#x}{ending} - 1)"
    if lanes > 1 or scalar.bits < 32:
        text = f"({scalar.vector(lanes)})({text})"
    return Term(text, scalar, lanes, [value] * (ROWS * lanes))


def cast(term: Term, scalar: Scalar) -> Term:
    if term.scalar == scalar:
        return term
    if term.lanes == 1:
        return apply(f"({scalar.name}){term.text}", scalar, scalar.wrap, term)
    return apply(f"convert_{scalar.vector(term.lanes)}({term.text})", scalar, scalar.wrap, term)


def promoted(term: Term) -> Scalar:
    return INT if term.lanes == 1 and term.scalar.bits < 32 else term.scalar


def common_type(left: Term, right: Term) -> Scalar:
    """C's usual arithmetic conversions. Vectors must have one type already."""
    return max(promoted(left), promoted(right), key=lambda each: (each.bits, not each.is_signed))


def binary(left: Term, sign: str, right: Term) -> Term:
    text = f"({left.text} {sign} {right.text})"
    scalar = promoted(left) if sign in ("<<", ">>") else common_type(left, right)
    operands = cast(left, scalar), cast(right, scalar)
    if sign in OPERATORS:
        return apply(text, scalar, partial(OPERATORS[sign], scalar), *operands)
    result, true = (INT, 1) if left.lanes == 1 else (integer(scalar.bits, True), -1)
    return apply(text, result, lambda x, y: true * COMPARISONS[sign](x, y), *operands)


def with_literal(term: Term, sign: str, value: int) -> Term:
    scalar = INT if sign in ("<<", ">>") and term.lanes == 1 else promoted(term)
    return binary(term, sign, literal(scalar, term.lanes, value))


def call(name: str, *terms: Term) -> Term:
    builtin, scalar = BUILTINS[name], terms[0].scalar
    return apply(f"{name}({', '.join(term.text for term in terms)})", builtin.result(scalar),
                 partial(builtin.model, scalar), *terms)


def swizzle(term: Term, chosen: list[int]) -> Term:
    values = [term.values[row * term.lanes + lane] for row in range(ROWS) for lane in chosen]
    return Term(f"({term.text}).s{''.join(map(str, chosen))}", term.scalar, len(chosen), values)


def reinterpret(term: Term, scalar: Scalar) -> Term:
    """The same bytes, in little-endian order."""
    lanes = term.lanes * term.scalar.bits // scalar.bits
    values: list[int | None] = []
    for at in range(0, len(term.values), term.lanes):
        row = [value for value in term.values[at:at + term.lanes] if value is not None]
        if len(row) == term.lanes:
            values += scalar.unpack(term.scalar.pack(row))
        else:
            values += [None] * lanes
    return Term(f"as_{scalar.vector(lanes)}({term.text})", scalar, lanes, values)
