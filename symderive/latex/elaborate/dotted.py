"""Factors with dots between them: a product of numbers, or columns that stand side by side."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from symderive import terms as t
from symderive.latex.elaborate import calls
from symderive.latex.elaborate.arithmetic import divided, multiplied
from symderive.latex.elaborate.attempt import COLUMN, Attempt, Value, kind_of, outside
from symderive.latex.elaborate.clues import is_bracket, letters_in
from symderive.latex.elaborate.factors import Item, node_of
from symderive.latex.elaborate.runs import Run, over, run_in
from symderive.latex.syntax.names import name_of, unscripted
from symderive.latex.syntax.tree import Node, Unreadable, replaced

_WIDEST = 4
_MIDDLE = frozenset("ijkl")


def with_dots(at: Attempt, node: Node, items: Sequence[Item]) -> Value:
    factors, middle = _without_middle(_factors(at, items))
    factors, run = _in_rounds(at, factors)
    signs = {item for item in items if not isinstance(item, Node)}
    if run is None or run.last is None or not signs <= {"cdot", "times"}:
        raise outside("this product with dots", node)
    index, (term, shape) = over(at, run, at.value)
    before, after = factors[: run.start], factors[run.end :]
    if kind_of(shape) == COLUMN and not (signs or before or after or middle):
        # Columns cannot be multiplied.
        return Value(t.Stack(index, term, "across"), t.Shape(shape.rows, index.size))
    if not shape.is_scalar:
        raise outside("a product of matrices with dots", node)
    value = Value(t.ProductOver(index, term), shape)
    for factor in middle:
        value = _with_exception(at, value, run, factor, distinct=len(middle) > 1)
    if before:
        value = multiplied(at, at.value(node_of(before)), value)
    return multiplied(at, value, at.value(node_of(after))) if after else value


def _factors(at: Attempt, items: Sequence[Item]) -> list[Node]:
    """A call is one factor."""
    factors: list[Node] = []
    for item in (item for item in items if isinstance(item, Node)):
        is_argument = is_bracket(item) and factors and name_of(factors[-1])
        if is_argument and (
            factors[-1].text == "\\Gamma" or calls.is_call(at, factors[-1], unscripted(item)[0])
        ):
            factors[-1] = node_of([factors[-1], item])
        else:
            factors.append(item)
    return factors


def _without_middle(factors: list[Node]) -> tuple[list[Node], list[Node]]:
    """Takes the b_j out of a_1 ⋯ b_j ⋯ a_n."""
    dots = [place for place, factor in enumerate(factors) if factor.kind == "dots"]
    if len(dots) < 2 or dots != list(range(dots[0], dots[-1] + 1, 2)):
        return factors, []
    return [*factors[: dots[0]], *factors[dots[-1] :]], factors[dots[0] + 1 : dots[-1] : 2]


def _with_exception(at: Attempt, value: Value, run: Run, factor: Node, *, distinct: bool) -> Value:
    """The factor takes the place of the member with its own index."""
    letters = letters_in(factor) - (letters_in(run.general) - {run.letter})
    if len(letters) != 1 or not letters <= _MIDDLE:
        raise Unreadable("the pattern that these dots continue is not plain", factor.start)
    member = replaced(run.general, {Node("name", run.letter): Node("name", min(letters))})
    if member == factor:
        return value
    if distinct:
        at.doubt("the factors between the dots are at different places")
    at.indexing.letters.update(letters)
    return divided(at, multiplied(at, value, at.value(factor)), at.value(member))


def _in_rounds(at: Attempt, factors: list[Node]) -> tuple[list[Node], Run | None]:
    """Each item of A x_1 A x_2 ⋯ A x_n is two factors."""
    try:
        return factors, run_in(at, factors)
    except Unreadable:
        place = next(place for place, factor in enumerate(factors) if factor.kind == "dots")
        before, after = factors[:place], factors[place + 1 :]
        for width in range(2, min(_WIDEST, len(before), len(after)) + 1):
            starts = range(place % width, place, width)
            rounds = [*before[: place % width], *(node_of(before[n : n + width]) for n in starts)]
            rounds += [factors[place], node_of(after[:width]), *after[width:]]
            with suppress(Unreadable):
                run = run_in(at, rounds)
                # What is left over might belong to the items as well.
                if run and (run.start, run.end) == (0, len(rounds)):
                    return rounds, run
        raise
