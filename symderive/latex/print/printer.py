"""Terms as LaTeX that a person would write, and that reads back with the same value."""

from __future__ import annotations

from collections.abc import Iterable

from symderive import terms as t
from symderive.latex.print.algebra import algebra, leaf, named
from symderive.latex.print.analysis import analysis
from symderive.latex.print.base import AS_WRITTEN, Printer, Spelling, Style
from symderive.latex.print.indexed import indexed
from symderive.terms import Claim, Fact, Term

_RULES = (named, leaf, algebra, indexed, analysis)
_TWO_VALUES = {t.Property.BINARY: "0, 1", t.Property.SIGN: "-1, 1"}


def latex(term: Term, style: Style = AS_WRITTEN, written: Spelling | None = None) -> str:
    """`written` may give the author's own text for a part, which then binds as that part does."""
    return Printer(_RULES, style, term, written).of(term).text


def sentence(
    statement: Fact | Claim | t.Curvature | str, style: Style = AS_WRITTEN, math: str = ""
) -> str:
    """Such as "A^T A is invertible". `math` goes on both sides of each formula: "$" in prose."""
    if isinstance(statement, Fact) and math and statement.property in _TWO_VALUES:
        values, (rows, columns) = _TWO_VALUES[statement.property], statement.term.shape
        size = rows if columns == t.ONE else rf"{rows} \times {columns}"
        power = "" if statement.term.shape.is_scalar else f"^{{{size}}}"
        return rf"{math}{latex(statement.term, style)} \in \{{{values}\}}{power}{math}"
    if isinstance(statement, Fact):
        return f"{math}{latex(statement.term, style)}{math} is {statement.property.value}"
    if isinstance(statement, Claim):
        left, right = (latex(side, style) for side in statement.sides)
        return f"{math}{left} {statement.relation.latex} {right}{math}"
    if isinstance(statement, t.Curvature):
        name, constant = statement.function.partition("(")[0], statement.constant
        modulus = "" if constant is None else f"{math}{latex(constant, style)}{math}-"
        return f"{math}{name}{math} is {modulus}{statement.kind}"
    return statement


def prose(
    parts: Iterable[str | Term | Fact | Claim | t.Curvature],
    style: Style = AS_WRITTEN,
    math: str = "$",
) -> str:
    """Words and the terms that they mention, run together."""
    return "".join(
        math + latex(part, style) + math if isinstance(part, Term) else sentence(part, style, math)
        for part in parts
    )
