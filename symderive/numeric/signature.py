"""The statements that read a function's arguments, find its sizes and check its assumptions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.terms import Fact, Property, Size, Term

# What a routine or a rewrite may rely on, because it is checked on the way in.
_CHECKS = {
    Property.SYMMETRIC: "is_symmetric({})",
    Property.POSITIVE_DEFINITE: "is_symmetric({0}) and {0}.diagonal().min() > 0",
    Property.POSITIVE_SEMIDEFINITE: "is_symmetric({0}) and {0}.diagonal().min() >= 0",
    Property.DIAGONAL: "is_diagonal({})",
    Property.UPPER_TRIANGULAR: "not np.tril({}, -1).any()",
    Property.LOWER_TRIANGULAR: "not np.triu({}, 1).any()",
    Property.ORTHOGONAL: "has_orthonormal_columns({})",
    Property.POSITIVE: "{} > 0",
    Property.NONNEGATIVE: "{} >= 0",
}


class Parameter(NamedTuple):
    """`term` is a Symbol, or the SizeValue of a letter. `label` is its name in messages."""

    term: Term
    variable: str
    label: str


def usable_facts(facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """Those that are checked: on the way in, or by the Cholesky factorisation that uses them."""
    return tuple(
        fact
        for fact in facts
        if _is_checked(fact)
        or (fact.property is Property.POSITIVE_DEFINITE and not fact.term.shape.is_scalar)
    )


def _is_checked(fact: Fact) -> bool:
    if not isinstance(fact.term, t.Symbol) or fact.term.positions or fact.property not in _CHECKS:
        return False
    shape = fact.term.shape
    is_entrywise = fact.property in (Property.POSITIVE, Property.NONNEGATIVE)
    return is_entrywise or (shape.is_square and not shape.is_scalar)


def axes_of(symbol: t.Symbol, formulas: Sequence[Term]) -> list[Size]:
    """A family has an axis for each subscript, before those of its members."""
    members = (part for formula in formulas for part in t.subterms(formula))
    for member in (*members, symbol):
        if isinstance(member, t.Symbol) and member.name == symbol.name:
            sizes = [index.size for index in member.positions if isinstance(index, t.Index)]
            if len(sizes) == len(member.positions):
                return [*sizes, *symbol.shape]
    raise t.Unsupported(f"nothing says how many members the family {symbol.name} has")


def reading(
    parameters: Sequence[Parameter],
    formulas: Sequence[Term],
    facts: Sequence[Fact],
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
    for term, variable, label in parameters:
        for fact in (fact for fact in facts if fact.term == term and _is_checked(fact)):
            claim = f"{label} is {fact.property.value}"
            yield f"require({_CHECKS[fact.property].format(variable)}, {claim!a})"


def batch_sizes(formulas: Sequence[Term]) -> set[Size]:
    """Unnamed counts of columns that pass straight to a result, as with the B of a bare A⁻¹B.

    The author may have meant a vector there.
    """
    rows = {term.shape.rows for term in (*formulas, *t.free_symbols(*formulas))}
    columns = {formula.shape.columns for formula in formulas if not formula.shape.is_vector}
    return {size for size in columns - rows if (size.letter or "").startswith("?")}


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
