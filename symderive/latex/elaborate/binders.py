"""Sums and products over an index."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from symderive import terms as t
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, Misfit, Value, outside
from symderive.latex.elaborate.clues import clues_in, free_letters, letters_in
from symderive.latex.elaborate.compounds import indices_in
from symderive.latex.elaborate.conditions import weight_under_sum
from symderive.latex.elaborate.positions import free_index, index_in, shift_in, shifted
from symderive.latex.elaborate.ranges import Range
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.elaborate.sets import is_weighted, over_members, size_of, tie_limit
from symderive.latex.syntax.names import (
    head_of,
    letter_in,
    spelt,
    stem,
    unscripted,
)
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node, replaced, spanning
from symderive.terms import ONE, Index, Position, Shifted, Size

# What holds of the first N terms for every N holds in the limit.
_ENDLESS = Size.of("\\infty")


def _end(at: Attempt, end: tuple[Node, int], index: Index) -> Position:
    node, step = end
    if node.kind == "mark" and node.text == "inf":
        at.assumes["the infinite sums converge"] = None
        at.doubt("an infinite sum is checked term by term only, and the terms differ")
        return _ENDLESS
    letter = letter_in(node)
    if letter and (letter in at.bound or letter in ("i", "j") or letter in at.indexing.letters):
        position = at.bound.get(letter) or free_index(at, letter)
        if at.sizes.unify(index_in(position).size, index.size):
            return shifted(position, shift_in(node) + step)
    size = read_size(node)
    if size is None or indices_in(at, node) or not at.members.keys().isdisjoint(letters_in(node)):
        raise outside(f"the limit {spelt(node)}", node)
    return size.plus(step)


def summed(
    at: Attempt, operator: Node, ranges: Sequence[Range], read: Callable[[], Value]
) -> Value:
    """`read` gives the body, once the indices are bound."""
    if not ranges:
        return read()
    own = ranges[0]
    inner = partial(summed, at, operator, ranges[1:], read)
    if own.members and own.collection:
        index, body, weight = over_members(at, own.members, own.collection, inner)
        return _bound(operator, index, body, [weight] if weight else [])
    letter, lower, upper = own.letter, own.first, own.last
    index, written = Index(letter, at.sizes.unknown()), Node("name", letter)
    conditions = [own.condition] if own.condition else []
    if upper and not letter_in(upper[0]) and indices_in(at, upper[0]):
        if upper[1] or lower and (lower[0].text, lower[1]) != ("1", 0):
            raise outside(f"the limit {spelt(upper[0])}", upper[0])
        tie_limit(at, upper[0])
        conditions.append(spanning("relation", "<=", written, upper[0]))
        lower = upper = None
    first, last = (end and _end(at, end, index) for end in (lower, upper))
    position: Index | Shifted = index
    if isinstance(first, Size) and first.constant is not None and first.constant < 1:
        by = 1 - first.constant
        position, first = Shifted(index, -by), ONE
        if last is not None and last != _ENDLESS:
            last = last.plus(by) if isinstance(last, Size) else shifted(last, by)
    left_out = own.skipped and _end(at, (own.skipped, 0), index)
    if own.collection and (upper or lower or is_weighted(at, own.collection)):
        conditions.append(spanning("relation", "in", written, own.collection))
    elif own.collection:
        last = size_of(own.collection)
        at.sets.append((index, own.collection))
        if own.collection.kind == "group":
            at.doubt(f"the members of {spelt(own.collection)} are not read", GuessKind.TIE)
    outer, at.bound = at.bound, at.bound | {letter: position}
    at.counted.discard(letter)
    written_before = len(at.written_sizes)
    body = inner()
    _require_fixed_sizes(letter, at.written_sizes[written_before:], operator)
    weights: list[t.Term] = [weight_under_sum(at, condition, index) for condition in conditions]
    at.bound = outer
    if letter in at.counted and (own.collection or own.first is None and own.last is None):
        raise outside(f"a sum over the values of {letter}", operator)
    if conditions and position != index:
        raise outside("a condition on a sum that does not start at 1", operator)
    if isinstance(last, Size):
        at.limits.append((index, last))
    elif last is None:
        at.unlimited.append(index)
        if lower is not None:
            at.doubt(f"the sum over {letter} does not say where it ends")
    if left_out:
        weights.append(t.subtract(t.number(1), t.Delta(position, left_out)))
    return _bound(operator, index, body, weights, None if first == ONE else first, last)


def diagonal_of_entries(at: Attempt, entry: Node) -> Value | None:
    """diag(w_i) has every w_i, if the index stands nowhere else in the equation."""
    letters = {tag[3:] for tag, _ in clues_in(entry) if tag.startswith("at ")} & free_letters(entry)
    if len(letters) != 1 or not letters <= {"i", "j", "n"} - at.bound.keys() or at.calling:
        return None
    (letter,), blank = letters, {entry: Node("empty")}
    if any(letter in free_letters(replaced(side, blank)) for side in at.sides):
        return None
    index, outer = Index(letter, at.sizes.unknown()), at.bound
    at.bound = outer | {letter: index}
    term, shape = at.value(entry, SCALAR_KIND)
    at.bound = outer
    square = t.Shape(index.size, index.size)
    return Value(t.Diag(t.Stack(index, term, "down")), square) if shape.is_scalar else None


def _require_fixed_sizes(letter: str, sizes: Sequence[Size], operator: Node) -> None:
    """A size is one number in all the terms of a sum, which the n_i of I_{n_i} is not."""
    for name in (name for size in sizes for name in size.letters):
        if letter in re.findall(r"\\[A-Za-z]+|[A-Za-z]", name[len(head_of(name)) :]):
            raise outside(f"a sum whose terms have the varying size {name}", operator)


def _bound(
    operator: Node, index: Index, body: Value, weights: Sequence[t.Term], *ends: Position | None
) -> Value:
    term = body.term
    if unscripted(operator)[0].text == "sum":
        for weight in weights:
            term = t.Product(weight, term)
        return Value(t.SumOver(index, term, *ends), body.shape)
    if not body.shape.is_scalar:
        raise Misfit("a product over an index is read for scalars, not {}", body, excusable=True)
    if weights:
        raise outside("a product that leaves out some factors", operator)
    return Value(t.ProductOver(index, term, *ends), body.shape)


def is_whole_space(space: Node) -> bool:
    """Whether the set holds every real array of its shape, as ℝⁿ does and ℤⁿ, 𝕊ⁿ and ℝ₊ do not."""
    base, scripts = unscripted(space)
    is_real = base.kind == "name" and stem(base.text) == "R"
    return is_real and all(kind == "sup" and script.kind != "mark" for kind, script in scripts)
