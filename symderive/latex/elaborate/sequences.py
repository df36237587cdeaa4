"""A member of a sequence, read as what its recurrence makes it."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt, Value, kind_of, outside
from symderive.latex.elaborate.positions import shift_in, shifted
from symderive.latex.syntax.names import letter_in
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node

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
