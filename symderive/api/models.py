"""Formulas that stand for array code, as `lambdify` and the assertions read them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import sympy as sp

from symderive import terms as t
from symderive.api.derivation import Derivation, reader_for
from symderive.api.inputs import Inputs, listed, read_inputs
from symderive.errors import SymderiveError
from symderive.latex.elaborate.clues import clues_in
from symderive.latex.elaborate.scope import ArrayCode
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of, name_of, slots_of
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node, Unreadable, items_of
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.numeric.labels import Labels, with_labels
from symderive.publish.macros import expanded
from symderive.terms import Context, Equation, Fact, Size, Term

_MEMBERSHIP = re.compile(
    r"\$?((?:[^\s,;$]|,(?=\S*\}))+?)\s*\\in\s*(\\\{.*?\\\}|\[[^,\]]*\])\$?\s*[,;]?"
)
_CHANCE = re.compile(r"\\sim\b|random|(?:Var|Cov|E)\}?\s*[(\[][^=]*[)\]]\s*=")


class Model(NamedTuple):
    inputs: Inputs
    labels: dict[str, Labels]


def read_model(
    formulas: Sequence[Any], arguments: Sequence[Any], assume: Any, *, by_spelling: bool = True
) -> Model:
    """The SymPy symbols among `arguments` lend their shapes to formulas in LaTeX.

    If `by_spelling`, an undeclared capital is a matrix. Free indices become the axes of the result.
    """
    if not formulas:
        raise SymderiveError("there is no formula")
    declared: dict[str, Labels] = {}
    assumptions = [_without_labels(item, declared) for item in listed(assume)]
    assumptions = [item for item in assumptions if not isinstance(item, str) or item]
    # A definition may broadcast, which goes by the shapes that the other assumptions declare.
    assumptions.sort(key=_is_definition)
    names, sides = zip(*map(_name_and_value, formulas), strict=True)
    symbolic = [item for item in arguments if isinstance(item, sp.MatrixSymbol | sp.Symbol)]
    said = " ".join(item for item in assumptions if isinstance(item, str))
    labels = frozenset(declared) | _only_subscripts(arguments, sides)
    indices = INDEX_LETTERS.intersection(x for name in names for x in _subscripts(name))
    code = ArrayCode(labels, indices, by_spelling, statistics=not _CHANCE.search(said))
    try:
        read, context, known = read_inputs([*sides, *symbolic], assumptions, code=code)
    except SymderiveError:
        # Read by itself, a definition says what is wrong with it.
        for place, item in enumerate(assumptions):
            if _is_definition(item) and item.count(":=") == 1 and not re.search(r"[$;]", item):
                read_inputs([item.partition(":=")[2]], assumptions[:place], code=code)
        raise
    terms = [
        _stacked(term, name) if isinstance(side, str) else term
        for term, name, side in zip(read, names, sides, strict=False)
    ]
    terms, context, found = with_labels(terms, context, declared)
    return Model(Inputs(tuple(terms), context, known), found)


def model_of(derivation: Derivation, assume: Any) -> Model:
    """Its results, under its assumptions and the conditions that it found."""
    if derivation.result is None:
        raise SymderiveError("the derivation has no closed form to compile; print it to see why")
    worked = derivation.worked
    conditions = [item for item in worked.assumes if isinstance(item, Fact | Equation)]
    known = [Context(worked.context.facts, worked.context.definitions), *conditions]
    names = reader_for((), derivation).names
    return Model(read_inputs(worked.results, [*listed(assume), *known], names=names), {})


def model_under(formulas: Sequence[Any], assume: Any) -> Model:
    """Formulas in the symbols, and with the definitions, of a derivation among the assumptions."""
    reader = reader_for(assume)
    terms = [reader.expression(formula) for formula in formulas]
    return Model(Inputs(tuple(map(reader.updated, terms)), reader.context, reader.names), {})


def as_written(term: Term) -> str:
    """LaTeX in which the axes of the result are free indices again."""
    names = []
    while isinstance(term, t.Stack):
        names.append(term.index.name)
        term = term.body
    return latex(term) + rf" \text{{ over all }} {', '.join(names)}" * bool(names)


def _is_definition(assumption: Any) -> bool:
    return isinstance(assumption, str) and ":=" in assumption


def _tree(text: str) -> Node | None:
    with suppress(Unreadable):
        return parse_text(expanded(text))
    return None


def _name_and_value(formula: Any) -> tuple[str, Any]:
    """On the board, a formula comes with a name for its value: all before its first sign."""
    if not isinstance(formula, str):
        return "", formula
    text, depth = formula.strip("$ "), 0
    for place, character in enumerate(text.partition("\\begin")[0]):
        depth += (character in "{([") - (character in "})]")
        if character == "=" and depth == 0:
            return text[:place], text[place + 1 :]
    return "", text


def _subscripts(name: str) -> list[str]:
    return re.findall(r"\\[A-Za-z]+|[A-Za-z]'*", re.sub(r"^[^_^]*", "", name))


def _stacked(term: Term, name: str) -> Term:
    """A row for each value of the first free index, in the order in which `name` has them."""
    letters = _subscripts(name)
    order = {letter: place for place, letter in reversed(list(enumerate(letters)))}
    indices = sorted(t.free_indices(term), key=lambda i: (order.get(i.name, len(letters)), i.name))
    match indices:
        case []:
            return term
        case [index] if term.shape.is_vector:
            return t.Stack(index, term if term.shape.rows == t.ONE else t.Transpose(term), "down")
        case [row, column] if term.shape.is_scalar:
            return t.Stack(row, t.Stack(column, term, "across"), "down")
    listing = ", ".join(index.name for index in indices)
    raise SymderiveError(f"with {listing} free, the result would have more than two axes")


def _without_labels(assumption: Any, declared: dict[str, Labels]) -> Any:
    """Move each statement such as y_i ∈ {1, …, K} from the text into `declared`."""

    def moved(statement: re.Match[str]) -> str:
        subject, values = _tree(statement[1]), _tree(statement[2])
        name = subject and name_of(subject)
        if not name or name in INDEX_LETTERS or not values or not (labels := _labels_in(values)):
            return statement[0]
        declared[head_of(name)] = labels
        return ""

    if not isinstance(assumption, str):
        return assumption
    rest = _MEMBERSHIP.sub(moved, assumption)
    return assumption if rest == assumption else rest.strip(" ,;")


def _labels_in(values: Node) -> Labels | None:
    """{0, 1} is left to the reader, for which it is a property."""
    items = items_of(values.parts[0])
    if values.text == "[":
        return Labels(1, (count,)) if (count := read_size(items[0])) else None
    if not items[0].text.isdigit() or [item.text for item in items] == ["0", "1"]:
        return None
    first, last = int(items[0].text), read_size(items[-1])
    written = [item.text for item in items]
    if any(item.kind == "dots" for item in items):
        written = written[: [item.kind for item in items].index("dots")]
    if last is None or written != [str(first + k) for k in range(len(written))]:
        return None
    return Labels(first, (last.minus(Size.of(first)).plus(1),))


def _only_subscripts(arguments: Sequence[Any], formulas: Sequence[Any]) -> frozenset[str]:
    """An argument that the formulas use only as a subscript, as in z_y, is a label."""
    trees = [tree for text in formulas if isinstance(text, str) and (tree := _tree(text))]
    scripts = [part.parts[1] for tree in trees for part in tree.walk() if part.kind == "sub"]
    subscripts = {slot.text for script in scripts for slot in slots_of(script)}
    clues = frozenset().union(*map(clues_in, trees))
    others = {head_of(name) for _, name in clues} | INDEX_LETTERS
    return frozenset(x for x in arguments if isinstance(x, str) and x in subscripts - others)
