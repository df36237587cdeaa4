"""The statements that read a function's arguments and find its sizes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.latex.syntax.names import head_of
from symderive.terms import Size, Term


class Parameter(NamedTuple):
    """`term` is a Symbol, or the SizeValue of a letter. `label` is its name in messages."""

    term: Term
    variable: str
    label: str


def axes_of(symbol: t.Symbol, formulas: Sequence[Term]) -> list[Size]:
    """A family has an axis for each subscript, before those of its members."""
    members = (part for formula in formulas for part in t.subterms(formula))
    for member in (*members, symbol):
        if isinstance(member, t.Symbol) and member.name == symbol.name:
            sizes = [index.size for index in member.positions if isinstance(index, t.Index)]
            if len(sizes) == len(member.positions):
                return [*sizes, *symbol.shape]
    raise t.Unsupported(
        f"nothing says how many members the family {head_of(symbol.name)} has; "
        "number them from 1, as in a sum from 1 to n"
    )


def reading(
    parameters: Sequence[Parameter],
    formulas: Sequence[Term],
    variables: dict[str, str],
    needed: set[str],
) -> Iterator[str]:
    """`needed` holds the size letters that the rest of the function uses."""
    sizes: list[Size] = []
    batches = batch_sizes(formulas)
    for term, variable, label in parameters:
        if isinstance(term, t.SizeValue):
            sizes.append(term.size)
            yield f"given.size({_text(term.size, variables)!a}, {variable})"
            continue
        assert isinstance(term, t.Symbol)
        if term.shape.is_scalar and not term.positions:
            yield f"{variable} = given.scalar({label!a}, {variable})"
            continue
        axes = axes_of(term, formulas)
        sizes += axes
        shape = ", ".join(ascii(size.constant or _text(size, variables)) for size in axes)
        option = ", or_column=True" * (axes[-1] in batches and not term.positions)
        yield f"{variable} = given.matrix({label!a}, {variable}, {shape}{option})"
    yield from _sizes(list(dict.fromkeys(sizes)), variables, needed)


def batch_sizes(formulas: Sequence[Term]) -> set[Size]:
    """Unnamed counts of columns that pass straight to a result, as with the B of a bare A⁻¹B.

    The author may have meant a vector there, unless the formula works along rows.
    """
    if any(t.holds(formula, t.Stack) for formula in formulas):
        return set()
    rows = {term.shape.rows for term in (*formulas, *t.free_symbols(*formulas))}
    columns = {formula.shape.columns for formula in formulas if not formula.shape.is_vector}
    parts = (part for formula in formulas for part in t.subterms(formula))
    counted = {part.size for part in parts if isinstance(part, t.SizeValue)}
    return {size for size in columns - rows - counted if (size.letter or "").startswith("?")}


def _text(size: Size, variables: dict[str, str]) -> str:
    """As a Python expression."""
    parts = (
        " * ".join([str(count)] * (count != 1 or not letters) + [variables[x] for x in letters])
        for letters, count in size.monomials
    )
    return " + ".join(parts).replace("+ -", "- ")


def _sizes(sizes: list[Size], variables: dict[str, str], needed: set[str]) -> Iterator[str]:
    compound = [size for size in sizes if size.letters and not size.letter]
    wanted = needed.union(*(s.letters for s in compound))
    found = {size.letter for size in sizes if size.letter}
    for letter in sorted(found & wanted):
        yield f"{variables[letter]} = given.sizes[{variables[letter]!a}]"
    for size in sorted(compound, key=lambda size: len(size.letters - found)):
        text, unknown = _text(size, variables), sorted(size.letters - found)
        if not unknown:
            yield f"given.agree({text!a}, {text}, 'the other arguments')"
        elif (
            len(unknown) == 1
            and unknown[0] not in (rest := size.minus(Size.of(unknown[0]))).letters
        ):
            found.add(unknown[0])
            yield f"{variables[unknown[0]]} = given.sizes[{text!a}] - ({_text(rest, variables)})"
    if missing := sorted(needed - found):
        raise SymderiveError(f"no argument has the size {missing[0]}: make it an argument too")
