"""Notation in a string that could mean two things: settled by what is declared, or refused.

A document is read with guesses, which its report lists. A function call has no such report.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from symderive import terms as t
from symderive.latex.elaborate.arbitrary import is_named_function
from symderive.latex.elaborate.matrix_functions import UNSETTLED, holds_entries, of_whole
from symderive.latex.print.printer import latex
from symderive.latex.syntax.typed import with_greek
from symderive.latex.syntax.vocabulary import CALLED_WORDS, OPERATORS
from symderive.numeric.chains import chain_of
from symderive.numeric.structure import Structure
from symderive.publish.macros import expanded
from symderive.terms import Context, Property, Term, Unsupported

_SCIENTIFIC = re.compile(r"(?<![\w.^])(\d+(?:\.\d*)?|\.\d+)[eE]([-+]?\d{1,3})(?![\d.^_])")
_DEFINITE = (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)


def as_tex(text: str, is_beside_typed: bool = False) -> str:
    """Numbers and letters as a program writes them, which TeX would cut into a product."""
    text = with_greek(text) if is_beside_typed and "\\" not in text else expanded(text)
    return _SCIENTIFIC.sub(lambda number: format(Decimal(number[0]), "f"), text)


def with_operator_names(assumption: str) -> str:
    """In a definition, the mean of mean(X) is a function, and no word of the sentence."""

    def marked(call: re.Match[str]) -> str:
        is_function = call[0].lower() in OPERATORS or call[0] in CALLED_WORDS
        return rf"\operatorname{{{call[0]}}}" if is_function else call[0]

    name, sign, value = assumption.partition(":=")
    return name + sign + re.sub(r"(?<![\\\w{])[A-Za-z]{3,}(?=\()", marked, value)


def with_matrix_functions(terms: Sequence[Term], context: Context) -> tuple[list[Term], Context]:
    """Each exp, log and sqrt of a matrix, as that of the whole matrix or of each entry."""
    structure = Structure(context.facts)

    def settled(term: Term, is_entrywise: bool = False) -> Term:
        if not t.holds(term, t.Call):
            return term
        if isinstance(term, t.Call) and term.name in UNSETTLED:
            operand = settled(term.arguments[0])
            value = t.unfold(operand, context.definitions)
            return _meaning(UNSETTLED[term.name], operand, value, is_entrywise, structure)
        by_entries = isinstance(term, t.Hadamard | t.Inner | t.Entry)
        return t.map_children(term, lambda part: settled(part, by_entries))

    context = context.changed(
        facts=tuple(fact.changed(term=settled(fact.term)) for fact in context.facts),
        definitions=tuple(one.changed(value=settled(one.value)) for one in context.definitions),
        premises=tuple(t.Equation(*map(settled, one.values)) for one in context.premises),
    )
    return list(map(settled, terms)), context


def _meaning(
    function: t.Elementwise, operand: Term, value: Term, is_entrywise: bool, structure: Structure
) -> Term:
    """`value` is the operand with its definitions written out."""
    shape, symbols = value.shape, t.free_symbols(value)
    if shape.is_square and _is_operator(function, value, structure):
        return of_whole(function, operand)
    # An undeclared matrix may be square at the call, where a product of two seldom is.
    may_be_square = not is_entrywise and any(shape == symbol.shape for symbol in symbols)
    is_named = not any(letter[0] == "?" for size in shape for letter in size.letters)
    if shape.is_vector or holds_entries(value):
        return t.Apply(function, operand)
    if not shape.is_square and (is_named or not may_be_square):
        return t.Apply(function, operand)
    text = latex(operand)
    written = rf"\sqrt{{{text}}}" if function == "sqrt" else rf"\{function}({text})"
    each = rf"({text})^{{\odot 1/2}}" if function == "sqrt" else rf"\{function}^{{\odot}}({text})"
    raise Unsupported(
        f"`{written}` may be a function of the whole matrix or of each entry: write "
        rf"`\operatorname{{{function}m}}({text})` for the first, or `{each}` for the second"
        + ("" if shape.is_square else "; or declare a shape that is not square")
    )


def _is_operator(function: str, matrix: Term, structure: Structure) -> bool:
    """Whether the matrix is declared to be of a kind that has such a function."""
    if function == "sqrt":
        return structure.is_semidefinite(matrix)
    if function == "exp":
        factors = chain_of(matrix).matrices
        return len(factors) == 1 and structure.has(factors[0], *_DEFINITE, Property.SKEW)
    is_declared = any(structure.has(part, *_DEFINITE) for part in t.subterms(matrix))
    return is_declared and structure.is_semidefinite(matrix)


def doubts_about(terms: Sequence[Term], assumed: str) -> Iterator[str]:
    """Reasons why a counterexample may be one to a misreading. `assumed` is all that was said."""
    names = {symbol.name: symbol for symbol in t.free_symbols(*terms)}
    for name, symbol in names.items():
        plain = name.removesuffix("'")
        if plain != name and plain in names and name not in assumed and not symbol.shape.is_scalar:
            yield f"{name} is read as a symbol of its own; write {plain}^T if it is a transpose"
    for part in (part for term in terms for part in t.subterms(term)):
        if isinstance(part, t.Call) and part.body is None and is_named_function(part.name):
            yield f"{latex(part)} is no function that is known here; define it in `assume`"
