"""Limits, evaluation between two limits, and infinite sums whose index is only a number."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, Value, outside
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.integrals import limit_of, note_hidden_meanings
from symderive.latex.elaborate.ranges import Range
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.bars import likely_variables
from symderive.latex.syntax.names import is_counter, name_of, spelt, stem, unscripted
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS

_COUNTS = frozenset("nNkKmMtT")


def _variable(at: Attempt, node: Node) -> t.Symbol:
    term, shape = at.value(node, SCALAR_KIND)
    if not (isinstance(term, t.Symbol) and shape.is_scalar):
        raise outside(f"a limit for {spelt(node)}", node)
    at.varied[term.name] = node
    return term


def between_of(at: Attempt, node: Node, wanted: str) -> Value:
    options = likely_variables(node)
    known = [one for one in options if at.clues.has("integrated", spelt(one))]
    known += [one for one in options if one == at.scope.variable]
    if not options:
        raise Unreadable("this bar does not say which variable takes the limits", node.start)
    written = (known or options)[0]
    if not known and len(options) > 1:
        at.presume(f"the limits are those of {spelt(written)}", GuessKind.NOTATION, spelt(written))
    variable, body = _variable(at, written), at.value(node.parts[0], wanted)
    lower, upper = (limit_of(at, end, written) for end in node.parts[1:])
    note_hidden_meanings(at, variable, body.term)
    return Value(t.Between(variable, body.term, (lower, upper)), body.shape)


def approached(at: Attempt, operator: Node, body: Node, wanted: str) -> Value:
    under = dict(unscripted(operator)[1]).get("sub")
    if under is None or (under.kind, under.text) != ("relation", "to"):
        raise Unreadable("this limit does not say what tends to what", operator.start)
    written, point = under.parts
    side = 0
    if point.kind in ("sup", "sub") and point.parts[1].text in ("+", "-"):
        point, side = point.parts[0], int(point.parts[1].text + "1")
    if written.text not in letters_in(body) or _is_label(written.text, body):
        raise outside("the limit of what has no formula", operator)
    variable, value = _variable(at, written), at.value(body, wanted)
    end = limit_of(at, point, written)
    others = [one for one in t.free_symbols(value.term) if one != variable]
    # The X of XᵀX/n grows with n, and so may a count or a mean.
    may_grow = any(not one.shape.is_scalar or one.name != stem(one.name) for one in others)
    if may_grow and t.infinite_sign(end) and stem(variable.name) in _COUNTS:
        raise outside(f"a limit in which other symbols may change with {variable.name}", body)
    if t.holds(value.term, t.Expectation, t.Covariance):
        raise outside("the limit of a moment", operator)
    note_hidden_meanings(at, variable, value.term)
    return Value(t.Limit(variable, value.term, end, side), value.shape)


def _is_label(letter: str, body: Node) -> bool:
    """Whether the letter picks a member of something, or limits a sum."""
    for part in body.walk():
        if part.kind in ("sub", "sup") and letter in letters_in(part.parts[1]):
            is_limit = unscripted(part)[0].text in ("sum", "prod")
            if part.kind == "sub" or is_counter(part.parts[1]) and name_of(part) or is_limit:
                return True
    return False


def series_of(at: Attempt, ranges: Sequence[Range], body: Node, wanted: str) -> Value | None:
    """Any other infinite sum is read as one of arbitrary length."""
    own = ranges[0]
    if len(ranges) > 1 or not (own.first and own.last) or own.last[0].text != "inf":
        return None
    first = read_size(own.first[0]) if own.first[0].text != "0" else t.Size.of(0)
    if first is None or own != Range(own.letter, own.first, own.last):
        return None
    is_abstract = any(
        at.clues.has("called", name) or stem(name) in {*FUNCTION_LETTERS, "P", "Pr"}
        for name in at.clues.tagged("given " + own.letter) - {"\\Gamma"}
        if not at.scope.functions.get(name)
    )
    is_placed = bool(at.clues.tagged("at " + own.letter)) or _is_label(own.letter, body)
    if is_abstract or is_placed or not first.letters.isdisjoint({*at.bound, *"ij"}):
        return None
    index = t.Index(own.letter, t.ONE)
    outer, at.bound = at.bound, at.bound | {own.letter: index}
    value = at.value(body, wanted)
    at.bound = outer
    at.written_sizes.append(first)
    at.assumes["the infinite sums converge"] = None
    return Value(t.Series(index, value.term, first.plus(own.first[1])), value.shape)
