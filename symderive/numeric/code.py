"""Python expressions as data, and their layout as statements that compute each value once."""

from __future__ import annotations

import builtins
import keyword
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum

from symderive.terms import Frozen

_WIDTH = 64


class Level(IntEnum):
    SUM = 1
    PRODUCT = 2
    SIGN = 3
    POWER = 4
    ATOM = 5


class Code(Frozen):
    """`pieces` are text, and operands with the level below which they need brackets.

    A `lazy` value is an Operator. One with a `title` gets a statement of its own, under that
    name. `indices` are the loop variables that it needs.
    """

    pieces: tuple[str | tuple[Code, Level], ...]
    level: Level = Level.ATOM
    lazy: bool = False
    title: str = ""
    indices: frozenset[str] = frozenset()

    @property
    def operands(self) -> list[Code]:
        return [piece[0] for piece in self.pieces if not isinstance(piece, str)]


def composed(*pieces: str | Code | tuple[Code, Level], level: Level = Level.ATOM) -> Code:
    filled = tuple((piece, Level.SUM) if isinstance(piece, Code) else piece for piece in pieces)
    indices = (piece[0].indices for piece in filled if not isinstance(piece, str))
    return Code(filled, level, indices=frozenset().union(*indices))


def literal(value: object) -> Code:
    """The only way that the user's text enters the code."""
    return composed(ascii(value))


def listed(opening: str, items: Iterable[Code], closing: str) -> Code:
    return composed(opening, *[piece for item in items for piece in (", ", item)][1:], closing)


def call(function: str, *arguments: Code, **named: Code) -> Code:
    keywords = (composed(f"{name}=", value) for name, value in named.items())
    pieces = [piece for item in keywords for piece in (", ", *item.pieces)]
    return composed(*listed(f"{function}(", arguments, "").pieces, *pieces, ")")


def suffixed(value: Code, *suffix: str | Code | tuple[Code, Level]) -> Code:
    return composed((value, Level.ATOM), *suffix)


def negated(value: Code) -> Code:
    return composed("-", (value, Level.SIGN), level=Level.SIGN)


def binary(left: Code, sign: str, right: Code) -> Code:
    if sign == "**":
        return composed((left, Level.ATOM), " ** ", (right, Level.SIGN), level=Level.POWER)
    level = Level.SUM if sign in "+-" else Level.PRODUCT
    return composed((left, level), f" {sign} ", (right, Level(level + 1)), level=level)


class Identifiers:
    """Python names that hide nothing that the module needs."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self.taken = {*reserved, *keyword.kwlist, *vars(builtins)}

    def fresh(self, name: str) -> str:
        """`name` must be made of ASCII letters, digits and underscores."""
        name = name if name[0].isalpha() else f"v{name}"
        numbered = (f"{name}_{k}" for k in range(2, len(self.taken) + 3))
        choices = [name + "_"] if keyword.iskeyword(name) else [name]
        name = next(x for options in (choices, numbered) for x in options if x not in self.taken)
        self.taken.add(name)
        return name


def statements(checks: list[Code], result: Code, identifiers: Identifiers) -> list[str]:
    """The checks and then the return, after assignments for what is shared or long."""
    uses: Counter[Code] = Counter()
    pending = [*checks, result]
    while pending:
        uses[value := pending.pop()] += 1
        pending += value.operands if uses[value] == 1 else []
    lines: list[str] = []
    written: dict[Code, tuple[str, Level]] = {}

    def operand(value: Code, least: Level) -> str:
        if value not in written:
            written[value] = place(value, text(value))
        words, level = written[value]
        return words if level >= least else f"({words})"

    def text(value: Code) -> str:
        return "".join(x if isinstance(x, str) else operand(*x) for x in value.pieces)

    def place(value: Code, words: str) -> tuple[str, Level]:
        is_free = words.removesuffix(".T").removesuffix(".fit").isidentifier() or not value.operands
        is_free = is_free or words.lstrip("-").isdigit()
        is_wanted = value.title or uses[value] > 1 or len(words) > _WIDTH
        if is_free or value.indices or not is_wanted:
            return words, value.level
        name = identifiers.fresh(value.title or "part")
        lines.append(f"{name} = {words}")
        return name, Level.ATOM

    for check in checks:
        line = text(check)
        lines.append(line)
    last = text(result)
    return [*lines, f"return {last}"]
