"""A member of a sequence, read as what its recurrence makes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt, Value, kind_of, outside
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.positions import shift_in, shifted
from symderive.latex.elaborate.ranges import Range
from symderive.latex.syntax.names import is_counter, letter_in, slots_of
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import Size

# In the step of a recurrence, the member before.
STATE = "\\underline{s}"


def member_of_sequence(at: Attempt, node: Node, wanted: str) -> Value:
    """It prints as the author wrote it."""
    term, shape = _unrolled(at, node, wanted) if node.parts[1:] else at.value(node.parts[0], wanted)
    inputs = (part for part in t.subterms(term) if isinstance(part, t.Call))
    at.arbitrary.update(one.name for one in inputs if not t.free_names(one))
    return Value(t.Call(node.text, (), (), term, shape), shape)


def _unrolled(at: Attempt, node: Node, wanted: str) -> Value:
    letter, step, first, steps = node.parts
    start = at.value(first, wanted)
    state = t.Symbol(STATE + "'" * len(at.parameters), start.shape)
    index = t.Index(letter.text, at.sizes.unknown())
    outer = at.parameters, at.bound
    at.parameters = at.parameters | {STATE: Value(state, start.shape)}
    at.bound = at.bound | {letter.text: index}
    body = at.value(step, kind_of(start.shape))
    at.parameters, at.bound = outer
    at.same_shape(start, body, "a step of the recurrence takes {} to {}")
    return Value(t.Unrolled(index, body.term, state, start.term, _count(at, steps)), start.shape)


def _count(at: Attempt, steps: Node) -> t.Position:
    letter = letter_in(steps) or ""
    if letter in at.bound:
        return shifted(at.bound[letter], shift_in(steps))
    if (size := read_size(steps)) is None:
        raise outside("this step of a recurrence", steps)
    at.written_sizes.append(size)
    return size


def counted_forwards(at: Attempt, ranges: Sequence[Range], body: Node) -> Node:
    """Returns the body of Σ β^j g_{t-j} with its terms in the opposite order, as a recurrence has
    them. Any other body stays as it is."""
    if not at.clues.has("unrolled") or len(ranges) > 1:
        return body
    letter, first, last = ranges[0][:3]
    ends = [_size_of(end) for end in (first, last)]
    if ends[0] is None or ends[1] is None or ranges[0] != Range(letter, first, last):
        return body
    total, changes = ends[0].plus(ends[1]), {}
    for script in _steps_in(body):
        if letter in letters_in(script):
            # With j for first + last - j, the position must come to j and a number.
            size = read_size(script)
            shift = None if size is None else size.plus(Size.of(letter)).minus(total).constant
            if shift is None:
                return body
            changes[script] = _sum_at(script, letter, shift)
    if not changes or first is None or last is None:
        return body

    def changed(node: Node) -> Node:
        if node in changes:
            return changes[node]
        if node.kind == "name" and node.text == letter:
            terms = last[0], first[0], spanning("negate", "", node)
            return Node(
                "group", "(", (Node("sum", "", terms, node.start, node.end),), node.start, node.end
            )
        is_power = node.kind == "sup" and not is_counter(node.parts[1])
        parts = [changed(part) for part in node.parts]
        if is_power and is_counter(parts[1]):
            parts[1] = parts[1].parts[0]
        return Node(node.kind, node.text, tuple(parts), node.start, node.end)

    return changed(body)


def _steps_in(body: Node) -> Iterator[Node]:
    """Yields the subscripts, counters and lone arguments of the names in a tree."""
    for node in body.walk():
        if node.kind == "sub" or node.kind == "sup" and is_counter(node.parts[1]):
            yield from slots_of(node.parts[1])
        for head, bracket in pairwise(node.parts if node.kind == "product" else ()):
            if head.kind == "name" and bracket.kind == "group" and read_size(bracket.parts[0]):
                yield bracket.parts[0]


def _sum_at(place: Node, letter: str, shift: int) -> Node:
    name = Node("name", letter, (), place.start, place.end)
    digits = Node("number", str(abs(shift)), (), place.start, place.end)
    step = digits if shift > 0 else spanning("negate", "", digits)
    return spanning("sum", "", name, step) if shift else name


def _size_of(end: tuple[Node, int] | None) -> Size | None:
    if end is None or end[1]:
        return None
    return Size.of(0) if end[0].text == "0" else read_size(end[0])
