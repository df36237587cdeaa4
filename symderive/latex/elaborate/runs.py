"""The general term of a run written with dots, such as x_1, x_2, …, x_n."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symderive.latex.elaborate.attempt import Attempt, Misfit, Value
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.positions import split_slots
from symderive.latex.syntax.names import letter_in
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node, Unreadable, replaced
from symderive.terms import Index, Shifted, Size

_SPARE_LETTERS = "ijklrsab"
_MOST_SHOWN = 6
_ONE = Node("number", "1")
_MIDDLE = frozenset("ijkl")


class Run(NamedTuple):
    """The items from `start` up to `end` are `general`, as `letter` goes from `first` to `last`.

    `last` is None if the items are all alike, so that nothing shows how many there are.
    """

    start: int
    end: int
    general: Node
    letter: str
    first: int = 1
    last: Size | None = None


def is_dots(node: Node) -> bool:
    """Dots, or a row of nothing else."""
    if node.kind == "row":
        kinds = {cell.kind for cell in node.parts}
        return "dots" in kinds and kinds <= {"dots", "empty"}
    return node.kind == "dots" or node.kind == "negate" and node.parts[0].kind == "dots"


def run_in(at: Attempt, items: Sequence[Node]) -> Run | None:
    """The first run among the items, if they hold dots."""
    place = next((place for place, item in enumerate(items) if is_dots(item)), None)
    if place is None:
        return None
    failure = Unreadable("the pattern that these dots continue is not plain", items[place].start)
    if not 0 < place < len(items) - 1:
        raise failure
    end = _past_middle_terms(items, place)
    last = items[end - 1]
    taken = letters_in(last).union(at.bound)
    letter = next((x for x in _SPARE_LETTERS if x not in taken), None)
    if letter is None:
        raise failure
    if items[place - 1] == last:
        start = place - 1
        while start and items[start - 1] == last:
            start -= 1
        return Run(start, end, last, letter)
    run = _by_instances(items, place, end, letter)
    for start in range(place - 1, -1, -1) if run is None else ():
        ends: set[tuple[Node, Node]] = set()
        general = _general(items[start], last, letter, ends)
        first, final = ends.pop() if len(ends) == 1 else (last, last)
        size = read_size(final)
        if general is None or not (first.text.isdigit() and len(first.text) < 4) or size is None:
            break
        if run and (general, int(first.text) + 1, size) != (run.general, run.first, run.last):
            break
        run = Run(start, end, general, letter, int(first.text), size)
    if run and (_skips(run, items, place) or not _are_members(run, items[place + 1 : end - 1])):
        run = None
    if run is None or run.last and run.last.letters & at.bound.keys():
        raise failure
    return run


def _by_instances(items: Sequence[Node], place: int, end: int, letter: str) -> Run | None:
    """A run from whose first items a 0 or a 1 has dropped out: a_0 + a_1 x + … + a_d x^d."""
    last, before = items[end - 1], items[place - 1]
    counts = letters_in(last) - letters_in(before)
    finals = (x for x in last.walk() if counts and letters_in(x) == counts and letter_in(x))
    final = next(finals, None)
    size = read_size(final) if final else None
    if final is None or size is None:
        return None
    general = replaced(last, {final: Node("name", letter, (), final.start, final.end)})
    count = next((n for n in range(_MOST_SHOWN) if _instance(general, letter, n) == before), None)
    if count is None or not counts.isdisjoint(letters_in(general)):
        return None
    start = place - 1
    while start and count and _instance(general, letter, count - 1) == items[start - 1]:
        start, count = start - 1, count - 1
    return Run(start, end, general, letter, count, size) if count <= 1 else None


def _instance(node: Node, letter: str, number: int) -> Node:
    """The tree with a number for the letter, as it would be written: x for x^1, and a for 1a."""
    if not node.parts:
        return Node("number", str(number)) if node.text == letter else node
    parts = tuple(_instance(part, letter, number) for part in node.parts)
    if node.kind == "sup" and node.parts[1].text == letter and number < 2:
        return parts[0] if number else _ONE
    if node.kind == "product" and letter in letters_in(node):
        parts = tuple(part for part in parts if part != _ONE) or (_ONE,)
        if len(parts) == 1:
            return parts[0]
    return Node(node.kind, node.text, parts)


def _past_middle_terms(items: Sequence[Node], place: int) -> int:
    """The end of the run in x_1, …, x_i, …, x_n, or in x_1, …, x_{n-1}, x_n."""
    end = place + 2
    while end < len(items):
        step = 2 if is_dots(items[end]) and end + 1 < len(items) else 1
        pair = _difference(items[end - 1], items[end + step - 1])
        sizes = [read_size(one) for one in pair or ()]
        if not (sizes and sizes[0] and sizes[1] and sizes[1].letters):
            break
        if not (pair and pair[0].text in _MIDDLE if step == 2 else sizes[0].plus(1) == sizes[1]):
            break
        end += step
    return end


def _difference(one: Node, other: Node) -> tuple[Node, Node] | None:
    """The one pair of sizes or letters in which two trees differ, however often."""
    if one.kind == other.kind and one.text == other.text and len(one.parts) == len(other.parts):
        pairs = zip(one.parts, other.parts, strict=True)
        found = {_difference(a, b) for a, b in pairs if a != b}
        if one.parts:
            return found.pop() if len(found) == 1 else None
    return (one, other) if one != other else None


def _skips(run: Run, items: Sequence[Node], place: int) -> bool:
    """Whether the run goes in longer steps, as 1 + 3 + … + n does, or alternates in sign."""
    if items[place].kind == "negate" and run.general.kind != "negate":
        return True
    earlier = range(min(run.first - 1, _MOST_SHOWN)) if run.start else ()
    return any(_instance(run.general, run.letter, n) == items[run.start - 1] for n in earlier)


def _are_members(run: Run, items: Sequence[Node]) -> bool:
    pairs = (_difference(run.general, item) for item in items if not is_dots(item))
    return all(pair is None or pair[0].text == run.letter for pair in pairs)


def _general(first: Node, last: Node, letter: str, ends: set[tuple[Node, Node]]) -> Node | None:
    """The tree that both are, with the letter where they differ."""
    if first == last:
        return first
    ones, others = first.parts, last.parts
    if first.kind == last.kind == "sub" and len(slots := split_slots(others[1])) == 2:
        ones = (ones[0], Node("list", ",", split_slots(ones[1])))
        others = (others[0], Node("list", ",", slots))
    if first.kind == "number":
        ends.add((first, last))
        return Node("name", letter, (), first.start, first.end)
    if (first.kind, first.text, len(ones)) != (last.kind, last.text, len(others)):
        return None
    parts = [_general(one, other, letter, ends) for one, other in zip(ones, others, strict=True)]
    if not all(parts):
        return None
    return Node(first.kind, first.text, tuple(filter(None, parts)), first.start, last.end)


def over(at: Attempt, run: Run, read: Callable[[Node], Value]) -> tuple[Index, Value]:
    """Read the general term, with an index that counts the items from 1."""
    index = Index(run.letter, at.sizes.unknown())
    outer = at.bound
    at.bound = outer | {run.letter: index if run.first == 1 else Shifted(index, run.first - 1)}
    value = read(run.general)
    at.bound = outer
    if run.last is not None:
        count = run.last.plus(1 - run.first)
        at.written_sizes.append(count)
        complaint = f"the dots stand for {count} items, which does not fit {{}}"
        try:
            at.same(index.size, count, complaint, value)
        except Misfit as misfit:
            # The count of a run may differ from one member of a family to the next.
            misfit.excusable = True
            raise
    return index, value
